"""Reads the tables and views of a builder's PostgreSQL database, on a connection that cannot write."""

from dataclasses import replace

from uniconv_hf.sql import OWN_SCHEMA, Postgres, Run, shown
from uniconv_hf.tables.sheet import MAX_ROWS, ForeignKey, Sheet, check_size

_TABLES = f"""
SELECT relname, oid::regclass::text FROM pg_class
WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT relispartition AND pg_table_is_visible(oid)
    AND relnamespace::regnamespace::text NOT IN ('pg_catalog', 'information_schema', '{OWN_SCHEMA}')
    AND has_table_privilege(oid, 'SELECT')
ORDER BY relname
"""
"""Those on the search path that the user may read, each with its name as the server quotes it."""
_COLUMNS = "SELECT attname FROM pg_attribute WHERE attrelid = ?::text::regclass AND attnum > 0 AND NOT attisdropped"
_FOREIGN_KEYS = """
SELECT own.attname, other.relname, target.attname, cardinality(k.conkey) > 1
FROM pg_constraint k CROSS JOIN unnest(k.conkey, k.confkey) AS part(own, target)
    JOIN pg_class other ON other.oid = k.confrelid AND pg_table_is_visible(other.oid)
    JOIN pg_attribute own ON own.attrelid = k.conrelid AND own.attnum = part.own
    JOIN pg_attribute target ON target.attrelid = k.confrelid AND target.attnum = part.target
WHERE k.contype = 'f' AND k.conrelid = ?::text::regclass
ORDER BY k.oid
"""


class PostgresTables:
    def __init__(self, url: str) -> None:
        self._database, self.place = Postgres(url, is_own=False), shown(url)
        self.read: list[str] = []
        """The tables in use. They are chosen once, so that one made later is not offered unasked."""

    def names(self) -> list[str]:
        return [name for name, _ in self._database.transact(lambda run: run(_TABLES), waits=False)]

    def columns(self, table: str) -> list[str]:
        def read(run: Run) -> list[str]:
            return [column for name, quoted in run(_TABLES) if name == table for (column,) in run(_COLUMNS, quoted)]

        return self._database.transact(read, waits=False)

    def sheets(self) -> list[Sheet]:
        def sheet(run: Run, name: str, quoted: str) -> Sheet:
            place = f"{self.place}, table {name!r}"
            columns, rows = self._database.table(f"SELECT * FROM {quoted}", MAX_ROWS + 1)
            check_size(place, len(rows), len(columns))
            found = Sheet.of_records(name, place, [dict(zip(columns, row, strict=True)) for row in rows])
            keys = tuple(ForeignKey(*key) for key in run(_FOREIGN_KEYS, quoted))
            return replace(found.without_empty_rows(), foreign_keys=keys)

        def read(run: Run) -> list[Sheet]:
            return [sheet(run, name, quoted) for name, quoted in run(_TABLES) if name in self.read]

        return self._database.transact(read, waits=False)

    def stamp(self) -> object:
        """It changes with any cell. The server works it out, so no row travels."""

        def sums(run: Run) -> object:
            query = "SELECT count(*), sum(hashtextextended(ROW(t.*)::text, 0)) FROM {} t"
            return [(name, run(query.format(quoted))) for name, quoted in run(_TABLES) if name in self.read]

        return self._database.transact(sums, waits=False)
