"""Corpus readers, the delexicaliser and augmentation."""
