"""Trains the reader. scripts/train_reader.py is its command."""
