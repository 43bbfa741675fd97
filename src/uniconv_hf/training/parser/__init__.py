"""Trains the parser. scripts/train_parser.py is its command."""
