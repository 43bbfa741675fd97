"""The reader: a small model that knows English and no domain. docs/reader.md describes it."""
