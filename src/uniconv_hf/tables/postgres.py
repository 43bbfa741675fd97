"""Reads the tables and views of a builder's PostgreSQL database, on a connection that cannot write.

What cannot be read is left out and said, so that one broken view or odd cell does not cost the rest.
"""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from uniconv_hf.sql import OWN_SCHEMA, Postgres, Run, shown
from uniconv_hf.tables.cells import as_text, flattened
from uniconv_hf.tables.sheet import MAX_ROWS, ForeignKey, Sheet, check_size

logger = logging.getLogger(__name__)

Result = TypeVar("Result")

_BROKEN = ("0A", "21", "2F", "38", "42", "55000", "HV", "P0", "08001")
"""The SQLSTATEs of a view or a foreign table that fails. A lock or a timeout passes, so it is none of them."""
_TABLES = f"""
SELECT relname, oid::regclass::text FROM pg_class
WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT relispartition AND pg_table_is_visible(oid)
    AND relnamespace::regnamespace::text NOT IN ('pg_catalog', 'information_schema', '{OWN_SCHEMA}')
    AND has_any_column_privilege(oid, 'SELECT')
ORDER BY relname
"""
"""Those on the search path that the user may read, each with its name as the server quotes it."""
_COLUMNS = """
SELECT attname, quote_ident(attname), has_column_privilege(attrelid, attnum, 'SELECT'),
    coalesce(nullif(typbasetype, 0), atttypid) = ANY('{date, timestamp, timestamptz}'::regtype[])
FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
WHERE attrelid = ?::text::regclass AND attnum > 0 AND NOT attisdropped
ORDER BY attnum
"""
"""Each column's name, that name quoted, whether the user may read it, and whether it holds dates."""
_FOREIGN_KEYS = """
SELECT own.attname, other.relname, target.attname, cardinality(k.conkey) > 1
FROM pg_constraint k CROSS JOIN unnest(k.conkey, k.confkey) AS part(own, target)
    JOIN pg_class other ON other.oid = k.confrelid AND pg_table_is_visible(other.oid)
    JOIN pg_attribute own ON own.attrelid = k.conrelid AND own.attnum = part.own
    JOIN pg_attribute target ON target.attrelid = k.confrelid AND target.attnum = part.target
WHERE k.contype = 'f' AND k.conrelid = ?::text::regclass
ORDER BY k.oid
"""
_READS = """
WITH RECURSIVE reads(relation, number) AS (
    SELECT ?::text::regclass::oid, -1
    UNION
    SELECT refobjid, refobjsubid FROM reads
        JOIN pg_rewrite ON ev_class = relation AND ev_type = '1'
        JOIN pg_depend ON classid = 'pg_rewrite'::regclass AND objid = pg_rewrite.oid
    WHERE refclassid = 'pg_class'::regclass AND refobjid <> relation
)
SELECT relname, coalesce(attname, '') FROM reads JOIN pg_class ON pg_class.oid = relation
    LEFT JOIN pg_attribute ON attrelid = relation AND attnum = number
WHERE number >= 0
"""
"""The tables and columns that a view reads, also through other views."""


class PostgresTables:
    def __init__(self, url: str) -> None:
        self._database, self.place = Postgres(url, is_own=False), shown(url)
        self.read: list[str] = []
        """The tables in use."""
        self._sound: set[str] = set()
        """Those that were once read. If one of them breaks, that is an error, and the last good rows stay in use."""

    def names(self) -> list[str]:
        return [name for name, _ in self._database.transact(lambda run: run(_TABLES), waits=False)]

    def columns(self, table: str) -> list[str]:
        def read(run: Run) -> list[str]:
            found = (run(_COLUMNS, quoted) for name, quoted in run(_TABLES) if name == table)
            return [column for columns in found for column, _, is_granted, _ in columns if is_granted]

        return self._database.transact(read, waits=False)

    def sheets(self) -> list[Sheet]:
        def sheet(run: Run, name: str, quoted: str) -> Sheet:
            place = f"{self.place}, table {name!r}"
            columns, rows = self._database.table(_selection(run, quoted), MAX_ROWS + 1)
            check_size(place, len(rows), len(columns))
            if denied := [column for column, _, is_granted, _ in run(_COLUMNS, quoted) if not is_granted]:
                logger.warning("%s is read without %s, which this user may not read.", place, ", ".join(denied))
            found = Sheet.of_records(name, place, _records(place, columns, rows))
            self._sound.add(name)
            keys = tuple(ForeignKey(*key) for key in run(_FOREIGN_KEYS, quoted))
            reads = frozenset((table, column) for table, column in run(_READS, quoted))
            return replace(found.without_empty_rows(), foreign_keys=keys, reads=reads)

        def read(run: Run) -> list[Sheet]:
            sheets = []
            for name, quoted in run(_TABLES):
                found = self._attempt(run, name, partial(sheet, run, name, quoted)) if name in self.read else None
                if isinstance(found, str):
                    logger.warning("%s, table %r, cannot be read (%s) and is left out.", self.place, name, found)
                elif found is not None:
                    sheets.append(found)
            return sheets

        return self._database.transact(read, waits=False)

    def stamp(self) -> object:
        """It changes with any table's name, and any cell in use. The server works it out, so no row travels."""

        def sums(run: Run) -> object:
            def of(quoted: str) -> object:
                rows = _selection(run, quoted)
                return run(f"SELECT count(*), sum(hashtextextended(ROW(t.*)::text, 0)) FROM ({rows}) t")

            tables = run(_TABLES)
            found = {n: self._attempt(run, n, partial(of, quoted)) for n, quoted in tables if n in self.read}
            return [(name, found.get(name)) for name, _ in tables]

        return self._database.transact(sums, waits=False)

    def _attempt(self, run: Run, table: str, work: Callable[[], Result]) -> Result | str:
        """The work's result, or the kind of error if the table is broken. The error's own text may quote a cell."""
        from psycopg import DataError, Error

        run("SAVEPOINT one_table")
        try:
            result: Result | str = work()
        except Error as error:
            is_broken = isinstance(error, DataError) or (error.sqlstate or "").startswith(_BROKEN)
            if table in self._sound or not is_broken:
                raise
            run("ROLLBACK TO SAVEPOINT one_table")
            result = type(error).__name__
        run("RELEASE SAVEPOINT one_table")
        return result


def _selection(run: Run, table: str) -> str:
    """Dates come as JSON spells them, since Python has none for `infinity` or a year BC."""
    columns = [
        f"to_jsonb({quoted}) #>> '{{}}' AS {quoted}" if is_date else quoted
        for _, quoted, is_granted, is_date in run(_COLUMNS, table)
        if is_granted
    ]
    return f"SELECT {', '.join(columns)} FROM {table}"


def _records(place: str, columns: list[str], rows: Sequence[tuple[Any, ...]]) -> list[dict[str, object]]:
    """JSON objects become columns, and arrays lists."""
    records, lost = flattened([dict(zip(columns, row, strict=True)) for row in rows]), dict[str, None]()
    for record in records:
        for column, cell in record.items():
            if isinstance(cell, list) and not any(isinstance(item, list | dict | bytes) for item in cell):
                record[column] = "; ".join(filter(None, map(as_text, cell)))
            elif isinstance(cell, list | dict | bytes):
                lost[column] = None
    if lost:
        logger.warning("%s has binary or nested cells in %s, which are left out.", place, ", ".join(lost))
    return records
