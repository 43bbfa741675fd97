"""Tables in SQLite, queried by the schema."""

from uniconv_hf.tables.database import Database, Matches

__all__ = ["Database", "Matches"]
