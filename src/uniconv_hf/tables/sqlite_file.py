"""Reads the tables and views of a user's SQLite file, which is opened read-only."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from uniconv_hf.errors import UniConvError
from uniconv_hf.tables.sheet import MAX_ROWS, ForeignKey, Sheet

STORE_ID, LEDGER_ID = int.from_bytes(b"UCnv"), int.from_bytes(b"UClg")
"""The `application_id` of our own files, which hold users' conversations and bookings and are never tables."""


@contextmanager
def _connected(file: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True)) as connection:
            yield connection
    except sqlite3.Error as error:
        raise UniConvError(
            f"{file} cannot be read as SQLite ({error}); give a CSV, TSV, JSON, Excel or SQLite file, or a folder."
        ) from None


def application_id(file: Path) -> int:
    with _connected(file) as connection:
        return connection.execute("PRAGMA application_id").fetchone()[0]


def is_own_file(file: Path) -> bool:
    with suppress(UniConvError):
        return application_id(file) in (STORE_ID, LEDGER_ID)
    return False


def table_names(file: Path) -> list[str]:
    if is_own_file(file):
        return []
    with _connected(file) as connection:
        names = connection.execute("SELECT name FROM sqlite_master WHERE type IN ('table', 'view') ORDER BY name")
        return [name for (name,) in names if not name.startswith("sqlite_")]


def column_names(file: Path, table: str) -> list[str]:
    with _connected(file) as connection:
        return [name for (name,) in connection.execute("SELECT name FROM pragma_table_info(?)", (table,))]


def read_sqlite(file: Path, is_wanted: Callable[[str], bool]) -> dict[str, list[dict[str, object]]]:
    """The rows of each table whose name is wanted."""
    with _connected(file) as connection:
        return {name: _rows(connection, name, file) for name in table_names(file) if is_wanted(name)}


def read_sqlite_sheets(file: Path, is_wanted: Callable[[str], bool]) -> list[Sheet]:
    tables = read_sqlite(file, is_wanted).items()
    sheets = [Sheet.of_records(name, f"{file}, table {name!r}", rows).without_empty_rows() for name, rows in tables]
    with _connected(file) as connection:
        return [replace(sheet, foreign_keys=_foreign_keys(connection, sheet.name)) for sheet in sheets]


def _foreign_keys(connection: sqlite3.Connection, table: str) -> tuple[ForeignKey, ...]:
    """A key that names no column refers to its table's primary key."""
    statement = """
        SELECT k.id, k."from", k."table",
            coalesce(k."to", (SELECT name FROM pragma_table_info(k."table") WHERE pk = k.seq + 1), '')
        FROM pragma_foreign_key_list(?) k ORDER BY k.id DESC, k.seq
    """
    parts = connection.execute(statement, (table,)).fetchall()
    numbers = [number for number, *_ in parts]
    return tuple(ForeignKey(own, other, target, numbers.count(number) > 1) for number, own, other, target in parts)


def _rows(connection: sqlite3.Connection, table: str, file: Path) -> list[dict[str, object]]:
    quoted = table.replace('"', '""')  # A table's name cannot be a parameter.
    cursor = connection.execute(f'SELECT * FROM "{quoted}"')
    rows, columns = cursor.fetchmany(MAX_ROWS + 1), [column for column, *_ in cursor.description]
    if len(rows) > MAX_ROWS:
        raise UniConvError(f"{table} in {file} is over the limit of {MAX_ROWS:,} rows; give a view of fewer.")
    return [dict(zip(columns, row, strict=True)) for row in rows]
