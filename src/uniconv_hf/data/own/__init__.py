"""A user's own dialogues and tables: readers make a draft, which is then given a schema and checked against it."""
