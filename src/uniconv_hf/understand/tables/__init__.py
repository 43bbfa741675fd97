"""Reads a message about a table that no model was trained on, from the reader's labels and the table's cells."""
