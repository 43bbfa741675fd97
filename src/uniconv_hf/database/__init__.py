"""Tables in SQLite, queried by the schema."""

from uniconv_hf.database.database import Database, Matches

__all__ = ["Database", "Matches"]
