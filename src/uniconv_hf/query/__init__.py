"""A question to the tables as a tree, its operators, and its compiler to SQL."""
