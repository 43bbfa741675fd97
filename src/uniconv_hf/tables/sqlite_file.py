"""Reads the tables and views of a user's SQLite file, which is opened read-only.

Search indexes and broken views are left out and said, so that they do not cost the rest.
"""

import logging
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from uniconv_hf.errors import UniConvError
from uniconv_hf.sql import sqlite_uri
from uniconv_hf.tables.sheet import MAX_ROWS, ForeignKey, Sheet

logger = logging.getLogger(__name__)

STORE_ID, LEDGER_ID = int.from_bytes(b"UCnv"), int.from_bytes(b"UClg")
"""The `application_id` of our own files, which hold users' conversations and bookings and are never tables."""
_SHADOW = re.compile(r"(.+)_(?:data|idx|content|docsize|config|segments|segdir|stat|node|parent|rowid)")
"""The tables in which a full-text or spatial index keeps its parts."""


def _open(file: Path) -> sqlite3.Connection:
    """To read a file in WAL mode, SQLite makes two more beside it, which a read-only folder does not allow.

    Without a log, nothing is writing and the file is whole, so it is then read as it stands.
    """
    uri = sqlite_uri(file.resolve(), "ro")
    with closing(sqlite3.connect(uri, uri=True)) as trial:
        try:
            trial.execute("PRAGMA schema_version")
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN")):
                raise
            if (log := Path(f"{file.resolve()}-wal")).exists() and log.stat().st_size:
                raise UniConvError(
                    f"{file} has changes in {log.name} that cannot be read in a read-only folder; "
                    "open it once with the program that writes it."
                ) from None
            uri += "&immutable=1"
    return sqlite3.connect(uri, uri=True)


@contextmanager
def _connected(file: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(_open(file)) as connection:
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
        return [name for name, is_index in _tables(connection).items() if not is_index]


def _tables(connection: sqlite3.Connection) -> dict[str, bool]:
    """Whether each is an index over others. A virtual table is taken for one unless there are no others."""
    listed = "SELECT name, sql LIKE 'CREATE VIRTUAL%' FROM sqlite_master WHERE type IN ('table', 'view') ORDER BY name"
    is_virtual = {name: bool(own) for name, own in connection.execute(listed) if not name.startswith("sqlite_")}
    parts = {name for name in is_virtual if (found := _SHADOW.fullmatch(name)) and is_virtual.get(found[1])}
    tables = {name: own for name, own in is_virtual.items() if name not in parts}
    return dict.fromkeys(tables, False) if all(tables.values()) else tables


def column_names(file: Path, table: str) -> list[str]:
    """A broken view has none."""
    with _connected(file) as connection:
        try:
            return [name for (name,) in connection.execute("SELECT name FROM pragma_table_info(?)", (table,))]
        except sqlite3.OperationalError as error:
            if not _is_broken(error):
                raise
    return []


def _is_broken(error: sqlite3.Error) -> bool:
    """Whether the statement itself fails. A lock passes, and a damaged file must not be half read."""
    return getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_ERROR


def read_sqlite(file: Path, is_wanted: Callable[[str], bool]) -> dict[str, list[dict[str, object]]]:
    """The rows of each table whose name is wanted."""
    tables = {}
    with _connected(file) as connection:
        if indexes := [name for name, is_index in _tables(connection).items() if is_index]:
            logger.warning("%s has the search index %s, which is left out.", file, ", ".join(indexes))
        for name in filter(is_wanted, table_names(file)):
            try:
                tables[name] = _rows(connection, name, file)
            except sqlite3.OperationalError as error:
                if not _is_broken(error):
                    raise
                logger.warning("%s, table %r, cannot be read (%s) and is left out.", file, name, error)
    return tables


def read_sqlite_sheets(file: Path, is_wanted: Callable[[str], bool]) -> list[Sheet]:
    tables = read_sqlite(file, is_wanted).items()
    sheets = [Sheet.of_records(name, f"{file}, table {name!r}", rows).without_empty_rows() for name, rows in tables]
    with _connected(file) as connection:
        return [
            replace(sheet, foreign_keys=_foreign_keys(connection, sheet.name), reads=_reads(connection, sheet.name))
            for sheet in sheets
        ]


def _reads(connection: sqlite3.Connection, view: str) -> frozenset[tuple[str, str]]:
    """SQLite asks leave for each column as it compiles a statement, also through other views."""
    found = set()

    def note(action: int, table: str | None, column: str | None, *_: str | None) -> int:
        if action == sqlite3.SQLITE_READ and table and table != view:
            found.add((table, column or ""))
        return sqlite3.SQLITE_OK

    connection.set_authorizer(note)
    connection.execute(f"EXPLAIN {_selection(view)}").fetchall()
    connection.set_authorizer(None)
    return frozenset(found)


def _selection(table: str) -> str:
    quoted = table.replace('"', '""')  # A table's name cannot be a parameter.
    return f'SELECT * FROM "{quoted}"'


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
    cursor = connection.execute(_selection(table))
    rows, columns = cursor.fetchmany(MAX_ROWS + 1), [column for column, *_ in cursor.description]
    if len(rows) > MAX_ROWS:
        raise UniConvError(f"{table} in {file} is over the limit of {MAX_ROWS:,} rows; give a view of fewer.")
    return [dict(zip(columns, row, strict=True)) for row in rows]
