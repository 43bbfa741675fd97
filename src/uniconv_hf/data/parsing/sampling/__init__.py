"""Programs drawn at random over many tables, each with English words that mean it. They drill structure."""
