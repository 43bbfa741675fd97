"""The database: each domain's table in memory, searched as its schema says. No text of a user's is ever run."""

import logging
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self, cast

import numpy as np
from rapidfuzz import fuzz, process

from uniconv_hf.dialogue import DONTCARE, Row, State
from uniconv_hf.errors import UniConvError
from uniconv_hf.language.text import value_keys
from uniconv_hf.query.tree import BOUNDS, LOWER_BOUNDS, Condition, Field, Link, Order, Query, state_operator
from uniconv_hf.schema import Schema, multiwoz_schema
from uniconv_hf.sql import is_postgres
from uniconv_hf.tables.cells import Cells
from uniconv_hf.tables.column import Column, is_bounded
from uniconv_hf.tables.fitting import fit
from uniconv_hf.tables.folder import write_tables
from uniconv_hf.tables.links import find_domain, find_field
from uniconv_hf.tables.opening import open_tables
from uniconv_hf.tables.postgres import PostgresTables
from uniconv_hf.tables.sheet import Origin, Sheet
from uniconv_hf.tables.source import Source
from uniconv_hf.tables.table import Table

logger = logging.getLogger(__name__)

SNAP_SIMILARITY = 88
"""How close, out of 100, a typed value must be to a table's to be taken for it."""

Constraints = Mapping[str, str] | Sequence[Condition]
"""A domain's part of a state, or a query's conditions."""


@dataclass(frozen=True)
class Matches:
    count: int
    rows: list[Row]
    """The first of them, best first."""


class Database:
    def __init__(
        self, tables: Mapping[str, Sequence[Mapping[str, object]] | Sheet], schema: Schema | None = None
    ) -> None:
        """A schema is followed as it stands. Without one, it is inferred as for files."""
        sheets = {
            name: rows if isinstance(rows, Sheet) else Sheet.of_records(name, "", rows) for name, rows in tables.items()
        }
        self.schema, sheets = (schema, sheets) if schema else fit(list(sheets.values()), multiwoz_schema())
        self.revision = 0
        """Grows whenever rows are added."""
        self.source: Source[Database] | None = None
        """Set if it was opened from files or a server."""
        self._lock = threading.Lock()
        self._tables: dict[str, Table] = {}
        self._origins: dict[str, Origin] = {}
        for domain, sheet in sheets.items():
            spec = self.schema.domains.get(domain)
            if spec is None or spec.key is None:
                tabled = ", ".join(name for name, known in self.schema.domains.items() if known.key)
                raise UniConvError(f"The schema has no table called {domain!r}; use one of {tabled}.")
            self._tables[domain] = Table.of(self.schema, domain, sheet)
            self._origins[domain] = sheet.origin or Origin(domain, {slot: slot for slot in spec.slots})
            searched = [name for name, slot in spec.slots.items() if slot.filters and not slot.hidden]
            if len(sheet) and (missing := [name for name in searched if not self.has_cells(domain, name)]):
                logger.warning(
                    "The %s table has no %s, so it cannot be searched by that.", domain, " or ".join(missing)
                )

    @classmethod
    def open(
        cls,
        path: str | Path,
        schema: Schema | None = None,
        *,
        trained: Schema | None = None,
        schema_file: str | Path | None = None,
    ) -> Self:
        """Opens a file, a folder of them or a PostgreSQL URL, and infers what no schema says of its tables.

        Without `schema`, the `schema_file` or else a schema.yaml in or beside the path is used, over the `trained`
        one, which defaults to MultiWOZ's.
        """
        place = PostgresTables(str(path)) if is_postgres(path) else Path(path).expanduser()
        file = Path(schema_file).expanduser() if schema_file else None

        def read() -> Database:
            found, sheets = open_tables(place, schema or trained or multiwoz_schema(), schema is None, file)
            return cls(sheets, found)

        return cast(Self, Source(place, file, read).database)

    def with_rows_of(self, other: "Database | None") -> "Database":
        """This schema, with another's rows. A table that the other lacks is empty."""
        return Database({d: other.rows(d) if other and other.has_rows(d) else [] for d in self.domains}, self.schema)

    def save(self, folder: Path) -> None:
        write_tables({domain: self.rows(domain) for domain in self.domains}, folder)

    @property
    def domains(self) -> list[str]:
        """The domains that have a table."""
        return list(self._tables)

    @property
    def links(self) -> list[Link]:
        """The slots' `refers_to`, where both ends are columns of this database."""
        slots = {Field(d, name): slot for d in self._tables for name, slot in self.schema.domains[d].slots.items()}
        fields = {f"{field.table}.{field.column}": field for field, slot in slots.items() if not slot.hidden}
        return [Link(field, fields[name]) for field in fields.values() if (name := slots[field].refers_to) in fields]

    def domain_of(self, table_name: str) -> str | None:
        """The domain of a table, by the source's name for it in any case. None if it was left out."""
        return find_domain(self._origins, table_name)

    def origin(self, table_name: str, column_name: str) -> Field | None:
        """The domain and slot of a column, by the source's names in any case. None if it was left out."""
        return find_field(self._origins, table_name, column_name)

    def has_rows(self, domain: str) -> bool:
        return domain in self._tables and self._tables[domain].size > 0

    def has_cells(self, domain: str, slot: str) -> bool:
        return domain in self._tables and len(self.column(domain, slot).cells.distinct) > 1

    def add(self, domain: str, *rows: Mapping[str, object]) -> None:
        """Adds rows, which can be asked for at once. The files that the database came from are not changed."""
        self._table(domain)
        added = Table.of(self.schema, domain, Sheet.of_records(domain, "", rows), is_strict=True)
        with self._lock:
            self._tables[domain] = self._tables[domain].joined(added)
            self.revision += 1

    def rows(self, domain: str) -> list[Row]:
        table = self._table(domain)
        return table.rows(np.arange(table.size))

    def column(self, domain: str, slot: str) -> Column:
        self.schema.slot(domain, slot)
        return self._table(domain).columns[slot]

    def values(self, domain: str, slot: str) -> Mapping[str, str]:
        """A column's distinct values: each canonical form, and how the table spells it."""
        column = self._tables[domain].columns.get(slot) if domain in self._tables else None
        return column.spellings if column else {}

    def query(self, domain: str, constraints: Mapping[str, str], limit: int = 20, offset: int = 0) -> Matches:
        """The rows that meet every constraint. Under a bound, the nearest to it come first."""
        return self.search(Query(domain, tuple(self._conditions(domain, constraints))), limit, offset)

    def search(self, query: Query, limit: int = 20, offset: int = 0) -> Matches:
        """The rows that meet a query, in its order. Rows without the cell that they are sorted by come last."""
        table = self._table(query.domain)
        is_match, slots = table.matching(query.conditions), self.schema.domains[query.domain].slots
        bounds = [c for c in query.conditions if c.operator in BOUNDS and is_bounded(slots[c.column])]
        bounds.sort(key=lambda c: (list(slots).index(c.column), c.operator not in LOWER_BOUNDS))
        orders = [query.sort] if query.sort else []
        places = table.places(is_match, orders + [Order(c.column, c.operator not in LOWER_BOUNDS) for c in bounds])
        return Matches(len(places), table.rows(places[max(offset, 0) :][: limit if limit >= 0 else None]))

    def is_ordered(self, domain: str, slot: str) -> bool:
        """Whether most of a column's cells are times, dates, numbers, amounts or steps of a scale."""
        return domain in self._tables and self.column(domain, slot).is_ordered

    def rank(self, domain: str, slot: str, value: str, is_cell: bool = False) -> float | None:
        """Where a value stands in its column's order, if it has a place there."""
        column = (
            self.column(domain, slot) if domain in self._tables else Column(self.schema, domain, slot, Cells.of([]))
        )
        return column.rank(value, is_cell)

    def count(self, domain: str, constraints: Constraints) -> int:
        return int(np.count_nonzero(self._table(domain).matching(self._conditions(domain, constraints))))

    def counts(self, state: State) -> dict[str, int]:
        """The number of matches in each domain that has a table: the `lookup` of `generate()`."""
        for domain, slots in state.items():
            for slot in slots:
                self.schema.slot(domain, slot)
        return {domain: self.count(domain, state.get(domain, {})) for domain in self._tables}

    def numbers(self, domain: str, constraints: Constraints, slot: str) -> np.ndarray:
        """The matching rows' numbers in a column, in its unit. A row without one is left out."""
        table = self._table(domain)
        ranks = table.columns[slot].ranks[table.matching(self._conditions(domain, constraints))]
        return ranks[~np.isnan(ranks)]

    def tally(self, domain: str, constraints: Constraints, slot: str) -> tuple[int, list[tuple[str, int]]]:
        """How many different values the matching rows have, and the hundred commonest with their numbers of rows."""
        table = self._table(domain)
        return table.columns[slot].tally(table.matching(self._conditions(domain, constraints)))

    def find(self, domain: str, constraints: Constraints, name: str) -> Row | None:
        """The first row of this name that meets the constraints."""
        table = self._table(domain)
        named = Condition(str(self.schema.domains[domain].key), "in", (name,))
        places = table.places(table.matching([*self._conditions(domain, constraints), named]))
        return next(iter(table.rows(places[:1])), None)

    def holds(self, domain: str, constraints: Constraints, row: Row) -> bool:
        """Whether this very row is among the matches, and not only another of its name."""
        table = self._table(domain)
        key = str(self.schema.domains[domain].key)
        named = Condition(key, "in", (row.get(key, ""),))
        places = table.places(table.matching([*self._conditions(domain, constraints), named]))
        for name, cells in table.cells.items():
            codes = np.unique(cells.codes[places]).tolist()
            same = next((code for code in codes if cells.distinct[code] == row.get(name, "")), -1)
            places = places[cells.codes[places] == same]
        return len(places) > 0

    def shared(self, domain: str, constraints: Constraints, slot: str) -> bool:
        """Whether all the matching rows have one and the same known value for a slot."""
        table, spec = self._table(domain), self.schema.domains[domain]
        is_match = table.matching(self._conditions(domain, constraints))
        if slot not in spec.slots or not (spec.slots[slot].filters or slot == spec.key) or not is_match.any():
            return False
        first = table.columns[slot].cells[int(is_match.argmax())]
        return bool(first) and bool(table.columns[slot].test("in", (first,))[is_match].all())

    def snap(self, domain: str, slot: str, value: str) -> str | None:
        """The table's spelling of a value, if one is very close to it and no other is as close."""
        spellings = self.values(domain, slot)
        canonical = self.schema.canonical(domain, slot, value)
        if canonical in spellings:
            return spellings[canonical]
        if self.schema.slot(domain, slot).kind in ("time", "count", "code", "boolean", "number", "date"):
            return None
        close = process.extract(canonical, spellings.keys(), scorer=fuzz.ratio, score_cutoff=SNAP_SIMILARITY, limit=2)
        if not close or (len(close) == 2 and close[0][1] == close[1][1]):
            return None
        same_numbers = [c for c in canonical if c.isdigit()] == [c for c in close[0][0] if c.isdigit()]
        return spellings[close[0][0]] if same_numbers else None

    def complete(self, domain: str, slot: str, value: str) -> str | None:
        """The only value of a column that has these words in it, as "gonville" is in "Gonville Hotel"."""
        part, words = self.schema.canonical(domain, slot, value), f" {' '.join(value_keys(value))} "
        holders = (cell for canonical, cell in self.values(domain, slot).items() if part in canonical)
        whole = (cell for cell in holders if words in f" {' '.join(value_keys(cell))} ")
        first = next(whole, None)
        return first if next(whole, None) is None else None

    def _table(self, domain: str) -> Table:
        if domain not in self._tables:
            raise UniConvError(f"The database has no table {domain!r}; it has {', '.join(self._tables) or 'none'}.")
        return self._tables[domain]

    def _conditions(self, domain: str, constraints: Constraints) -> Sequence[Condition]:
        if not isinstance(constraints, Mapping):
            return constraints
        conditions = []
        for name, value in constraints.items():
            slot, options = self.schema.slot(domain, name), tuple(str(value).split("|"))
            if slot.filter == "none" or DONTCARE in map(self.schema.spelling, options):
                continue
            if not slot.tracked and name != self.schema.domains[domain].key:
                raise UniConvError(f"Rows of {domain} cannot be filtered by {name!r}; track that slot in the schema.")
            if is_bounded(slot):  # Of several bounds, the loosest holds.
                ranked = sorted((r, option) for option in options if (r := self.rank(domain, name, option)) is not None)
                options = (ranked[0 if slot.filter == "at_least" else -1][1],) if ranked else options[:1]
            conditions.append(Condition(name, state_operator(slot), options))
        return conditions
