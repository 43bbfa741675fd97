"""The database: each domain's table in memory, searched as its schema says. No text of a user's is ever run."""

import logging
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, cast
from weakref import WeakSet

import numpy as np
from rapidfuzz import fuzz, process

from uniconv_hf.dialogue import DONTCARE, Row, State
from uniconv_hf.errors import UniConvError
from uniconv_hf.language.text import identifier, value_keys
from uniconv_hf.query.joins import readings
from uniconv_hf.query.terms import aggregations
from uniconv_hf.query.tree import (
    Aggregate,
    Answer,
    Condition,
    Count,
    Field,
    Filter,
    Link,
    Query,
    Term,
    state_operator,
)
from uniconv_hf.schema import Schema, multiwoz_schema
from uniconv_hf.sql import is_postgres
from uniconv_hf.tables.audience import Audience, Gate, NothingLeft, Withheld, audience_of, narrowed
from uniconv_hf.tables.cells import Cells
from uniconv_hf.tables.column import Column, is_bounded
from uniconv_hf.tables.engine import Engine
from uniconv_hf.tables.fitting import Fitted, fit
from uniconv_hf.tables.folder import write_tables
from uniconv_hf.tables.links import find_domain, find_field
from uniconv_hf.tables.opening import Opener
from uniconv_hf.tables.postgres import PostgresTables
from uniconv_hf.tables.sheet import Origin, Sheet
from uniconv_hf.tables.source import Source
from uniconv_hf.tables.stated import SCHEMA_FILE
from uniconv_hf.tables.table import Table

logger = logging.getLogger(__name__)

SNAP_SIMILARITY = 88
"""How close, out of 100, a typed value must be to a table's to be taken for it."""

Constraints = Mapping[str, str] | Sequence[Condition | Filter]
"""A domain's part of a state, or a query's conditions and filters."""
_TALLIED = 100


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
        fitted = Fitted(schema, sheets, ()) if schema else fit(list(sheets.values()), multiwoz_schema())
        self.schema, sheets = fitted.schema, fitted.sheets
        self.withheld: tuple[Withheld, ...] = fitted.withheld
        """The tables and columns that its source has and it has not."""
        self.audience: Audience | None = None
        """The one that was chosen. With none, it holds what the owner gets."""
        self._is_inferred = schema is None
        self._reopen: Callable[[Audience], Database] | None = None
        self._added: list[tuple[str, Sequence[Mapping[str, object]]]] = []
        self._narrower = WeakSet[Database]()
        """Those made of it for visitors, which get the rows that are added to it."""
        self.revision = 0
        """Grows whenever rows are added."""
        self.source: Source[Database] | None = None
        """Set if it was opened from files or a server."""
        self._lock = threading.Lock()
        own: dict[str, Table] = {}
        self._engine = Engine(self.schema, own)
        self._origins: dict[str, Origin] = {}
        for domain, sheet in sheets.items():
            spec = self.schema.domains.get(domain)
            if spec is None or spec.key is None:
                tabled = ", ".join(name for name, known in self.schema.domains.items() if known.key)
                raise UniConvError(f"The schema has no table called {domain!r}; use one of {tabled}.")
            own[domain] = Table.of(self.schema, domain, sheet)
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
        audience: str | None = None,
    ) -> Self:
        """Opens a file, a folder of them or a PostgreSQL URL, and infers what no schema says of its tables.

        Without `schema`, the `schema_file` or else a schema.yaml in or beside the path is used, over the `trained`
        one, which defaults to MultiWOZ's. The `audience` is `owner` or `public`. By default it is the owner, until a
        server is given the database.
        """
        place = PostgresTables(str(path)) if is_postgres(path) else Path(path).expanduser()
        file, chosen = Path(schema_file).expanduser() if schema_file else None, audience and audience_of(audience)

        def load(fitted: Fitted) -> Database:
            database = cls._of(fitted, chosen or None)
            database._reopen = lambda own: cls.open(path, schema, trained=trained, schema_file=file, audience=own)
            return database

        model = schema or trained or multiwoz_schema()
        return cast(Self, Source(Opener(place, model, file or schema, chosen or "owner"), load).database)

    @classmethod
    def _of(cls, fitted: Fitted, audience: Audience | None) -> Self:
        database = cls(fitted.sheets, fitted.schema)
        database.withheld, database.audience = fitted.withheld, audience
        return database

    def for_audience(self, audience: str) -> "Database":
        """The same tables as an audience gets them. For visitors, all is inferred again from what they may see."""
        if audience_of(audience) == "owner" and self.audience == "public":
            raise UniConvError("The database was opened for the public; open it again with audience='owner'.")
        if audience == "owner" or self.audience == "public":
            return self
        if self._reopen:
            public = self._reopen("public")
            for domain, rows in (added for added in self._added if added[0] in public.domains):
                public.add(domain, *rows)
        elif (fitted := self._for_visitors()).withheld:
            public = self._of(replace(fitted, withheld=self.withheld + fitted.withheld), "public")
        else:
            return self
        self._narrower.add(public)
        return public

    def _for_visitors(self) -> Fitted:
        sheets = self._sheets()
        if not self._is_inferred:
            return Fitted(*narrowed(self.schema, sheets, "public"))
        originals = [
            replace(
                sheet,
                name=origin.table,
                origin=None,
                cells={origin.headers.get(s, s): c for s, c in sheet.cells.items()},
            )
            for sheet, origin in zip(sheets.values(), self._origins.values(), strict=True)
        ]
        return fit(originals, multiwoz_schema(), gate=Gate("public"))

    def _sheets(self) -> dict[str, Sheet]:
        return {
            name: Sheet(name, "", table.cells, range(1, table.size + 1), origin=self._origins[name])
            for name, table in self._tables.items()
        }

    def without(self, hidden: Collection[tuple[str, str | None]]) -> "Database":
        """Less some domains and slots, with None for a whole table. It is itself if it has no cells of theirs."""
        if not any(self.has_cells(domain, slot) if slot else self.has_rows(domain) for domain, slot in hidden):
            return self
        try:
            schema, sheets, withheld = narrowed(self.schema, self._sheets(), "owner", hidden)
        except NothingLeft:
            return self.with_rows_of(None)
        database = self._of(Fitted(schema, sheets, self.withheld + withheld), self.audience)
        database._reopen = self._reopen
        return database

    def with_rows_of(self, other: "Database | None", keeping: Collection[str] = ()) -> "Database":
        """This schema, with another's rows except in the domains that it is `keeping`. Any other table is empty."""
        givers = {domain: self if domain in keeping else other for domain in self.domains}
        rows = {d: giver._table(d).records() if giver and giver.has_rows(d) else [] for d, giver in givers.items()}
        database = Database(rows, self.schema)
        database._origins, database._reopen, database.audience = self._origins, self._reopen, self.audience
        database.withheld = (other or self).withheld
        return database

    def save(self, folder: Path) -> None:
        """JSON has no foreign keys, so linked tables get their schema too, unless the folder has one."""
        write_tables({domain: table.records() for domain, table in self._tables.items()}, folder)
        if self.links and not (folder / SCHEMA_FILE).exists():
            fields = self.schema.model_dump(exclude_defaults=True)
            for domain in fields["domains"].values():  # A hidden column that its table lacks would be an error.
                domain["slots"] = {name: slot for name, slot in domain["slots"].items() if not slot.get("hidden")}
            Schema.model_validate(fields).save(folder / SCHEMA_FILE)

    @property
    def domains(self) -> list[str]:
        """The domains that have a table."""
        return list(self._tables)

    @property
    def links(self) -> list[Link]:
        """The slots' `refers_to`, where both ends are columns of this database."""
        return list(self._engine.links)

    def domain_of(self, table_name: str) -> str | None:
        """The domain of a table, by the source's name for it in any case. None if it was left out."""
        return find_domain(self._origins, table_name)

    def table_name(self, domain: str) -> str:
        """What the source calls a domain's table."""
        return self._origins[self._table(domain).domain].table

    def origin(self, table_name: str, column_name: str) -> Field | None:
        """The domain and slot of a column, by the source's names in any case. None if it was left out."""
        return find_field(self._origins, table_name, column_name)

    def has_rows(self, domain: str) -> bool:
        return domain in self._tables and self._tables[domain].size > 0

    def has_cells(self, domain: str, slot: str) -> bool:
        column = self._tables[domain].columns.get(slot) if domain in self._tables else None
        return column is not None and len(column.cells.distinct) > 1

    def add(self, domain: str, *rows: Mapping[str, object]) -> None:
        """Adds rows, which can be asked for at once. The files that the database came from are not changed."""
        self._table(domain)
        cut = {identifier(own.slot) for own in self.withheld if own.domain == domain and own.slot}
        kept = [{name: cell for name, cell in row.items() if identifier(str(name)) not in cut} for row in rows]
        added = Table.of(self.schema, domain, Sheet.of_records(domain, "", kept), is_strict=True)
        with self._lock:
            self._engine = Engine(self.schema, {**self._tables, domain: self._tables[domain].joined(added)})
            self.revision += 1
            self._added += [(domain, kept)] if self._reopen else []
        for public in (own for own in self._narrower if domain in own.domains):
            public.add(domain, *kept)

    def rows(self, domain: str) -> list[Row]:
        table = self._table(domain)
        return table.rows(np.arange(table.size))

    def column(self, domain: str, slot: str) -> Column:
        return self._engine.column(Field(domain, slot))

    def values(self, domain: str, slot: str) -> Mapping[str, str]:
        """A column's distinct values: each canonical form, and how the table spells it."""
        column = self._tables[domain].columns.get(slot) if domain in self._tables else None
        return column.spellings if column else {}

    def query(self, domain: str, constraints: Mapping[str, str], limit: int = 20, offset: int = 0) -> Matches:
        """The rows that meet every constraint. Under a bound, the nearest to it come first."""
        return self.search(self._search(domain, constraints), limit, offset)

    def search(self, query: Query, limit: int = 20, offset: int = 0) -> Matches:
        """The domain's rows that meet a query, in its order, whatever it selects, groups by or limits itself to."""
        engine, rows = self._engine, Query(query.domain, _hashable(query.conditions), query.sort)
        ranks = tuple(rank for rank in query.ranks if not (query.groups and aggregations(rank.term)))
        having = () if query.groups else query.having
        places = engine.rows(replace(rows, filters=query.filters, having=having, ranks=ranks, via=query.via))
        page = places[max(offset, 0) :][: limit if limit >= 0 else None]
        return Matches(len(places), engine.table(query.domain).rows(page))

    def run(self, query: Query, limit: int = 1000) -> Answer:
        """The first rows of a query's result. Past the limit of time or memory, it raises `QueryTooLarge`."""
        return self._engine.answer(query, limit)

    def as_spelt(self, answer: Answer, terms: Sequence[Term]) -> Answer:
        """With the source's own spelling of the dates, times and yes/no cells that these terms gave."""
        fields = [t.of if isinstance(t, Aggregate) and t.statistic in ("lowest", "highest") else t for t in terms]
        known = [self._table(f.table).spellings.get(f.column, {}) if isinstance(f, Field) else {} for f in fields]
        rows = [
            tuple(own.get(cell, cell) if isinstance(cell, str) else cell for own, cell in zip(known, row, strict=False))
            for row in answer.rows
        ]
        return Answer(answer.columns, rows)

    def size(self, query: Query) -> int:
        """How many rows a query's result has."""
        return self._engine.size(query)

    def sql(self, query: Query) -> str:
        """A query as SQL for people to read, with its values in place."""
        return self._engine.sql(query)

    def readings(self, query: Query) -> list[Query]:
        """The query with each `via` that joins its tables in as few steps. The first is how it runs without one."""
        return readings(query, self._engine.links)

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
        return len(self._places(domain, constraints))

    def counts(self, state: State) -> dict[str, int]:
        """The number of matches in each domain that has a table: the `lookup` of `generate()`."""
        for domain, slots in state.items():
            for slot in slots:
                self.schema.slot(domain, slot)
        return {domain: self.count(domain, state.get(domain, {})) for domain in self._tables}

    def numbers(self, domain: str, constraints: Constraints, slot: str) -> np.ndarray:
        """The matching rows' numbers in a column, in its unit. A row without one is left out."""
        places = np.sort(self._places(domain, constraints))
        ranks = self.column(domain, slot).ranks[places]
        return ranks[~np.isnan(ranks)]

    def tally(self, domain: str, constraints: Constraints, slot: str) -> tuple[int, list[tuple[str, int]]]:
        """How many different values the matching rows have, and the hundred commonest with their numbers of rows."""
        field, engine = Field(domain, slot), self._engine
        query = replace(self._search(domain, constraints), select=(field, Count(domain)), groups=(field,))
        cells, counts = engine.numbers(query)
        cells, counts = cells[cells > 0].astype(int), counts[cells > 0]
        best = np.lexsort((cells, -counts))[:_TALLIED]
        return len(cells), [(engine.column(field).items[cells[at]], int(counts[at])) for at in best]

    def find(self, domain: str, constraints: Constraints, name: str) -> Row | None:
        """The first row of this name that meets the constraints."""
        places, table = self._places(domain, constraints), self._table(domain)
        return next(iter(table.rows(table.named(name, places)[:1])), None)

    def holds(self, domain: str, constraints: Constraints, row: Row) -> bool:
        """Whether this very row is among the matches, and not only another of its name."""
        places, table = self._places(domain, constraints), self._table(domain)
        return len(table.same_as(row, table.named(row.get(self._engine.key(domain), ""), places))) > 0

    def shared(self, domain: str, constraints: Constraints, slot: str) -> bool:
        """Whether all the matching rows have one and the same known value for a slot."""
        places, spec = self._places(domain, constraints), self.schema.domains[domain]
        if slot not in spec.slots or not (spec.slots[slot].filters or slot == spec.key) or not len(places):
            return False
        column = self.column(domain, slot)
        first = column.cells[int(places.min())]
        return bool(first) and bool(column.cells_meeting("in", (first,))[column.cells.codes[places]].all())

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

    @property
    def _tables(self) -> Mapping[str, Table]:
        return self._engine.tables

    def _table(self, domain: str) -> Table:
        return self._engine.table(domain)

    def _places(self, domain: str, constraints: Constraints) -> np.ndarray:
        """The numbers of the matching rows, in no certain order."""
        return self._engine.rows(self._search(domain, constraints), in_any_order=True)

    def _search(self, domain: str, constraints: Constraints) -> Query:
        if not isinstance(constraints, Mapping):
            conditions = _hashable([own for own in constraints if isinstance(own, Condition)])
            return Query(
                domain, conditions, filters=tuple(own for own in constraints if not isinstance(own, Condition))
            )
        return Query(domain, self._conditions(domain, constraints))

    def _conditions(self, domain: str, constraints: Mapping[str, str]) -> tuple[Condition, ...]:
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
        return tuple(conditions)


def _hashable(conditions: Sequence[Condition]) -> tuple[Condition, ...]:
    """A program may give lists for tuples."""
    return tuple(own if isinstance(own.values, tuple) else replace(own, values=tuple(own.values)) for own in conditions)
