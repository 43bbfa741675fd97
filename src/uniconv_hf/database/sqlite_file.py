"""Reads the tables and views of a user's SQLite file, which is opened read-only."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from uniconv_hf.errors import UniConvError

MAX_ROWS = 2_000_000


def read_sqlite(file: Path, is_wanted: Callable[[str], bool]) -> dict[str, list[dict[str, object]]]:
    """The rows of each table whose name is wanted."""
    try:
        with closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True)) as connection:
            connection.row_factory = sqlite3.Row
            names = connection.execute("SELECT name FROM sqlite_master WHERE type IN ('table', 'view') ORDER BY name")
            return {name: _rows(connection, name, file) for (name,) in names.fetchall() if is_wanted(name)}
    except sqlite3.Error as error:
        raise UniConvError(
            f"{file} cannot be read as SQLite ({error}); give a database or a folder of tables."
        ) from None


def _rows(connection: sqlite3.Connection, table: str, file: Path) -> list[dict[str, object]]:
    quoted = table.replace('"', '""')  # A table's name cannot be a parameter.
    rows = connection.execute(f'SELECT * FROM "{quoted}"').fetchmany(MAX_ROWS + 1)
    if len(rows) > MAX_ROWS:
        raise UniConvError(f"{table} in {file} is over the limit of {MAX_ROWS:,} rows; give a view of fewer.")
    return [dict(row) for row in rows]
