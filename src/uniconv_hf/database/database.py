"""The database: real SQLite, with parameterised queries driven by the schema.

Each table keeps a row's cells as JSON, for replies, beside one indexed column of canonical values for each slot that
filters, and unindexed ones for the other slots and for their order. Tables and columns are named
by their position, so no text of a user's ever becomes SQL.
"""

import json
import logging
import re
import sqlite3
import threading
import weakref
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Self

from rapidfuzz import fuzz, process

from uniconv_hf.amounts import cell_amount, parse_amount, scale_of
from uniconv_hf.database.sheets import clean_row
from uniconv_hf.database.tables import read_tables, write_tables
from uniconv_hf.dialogue import DONTCARE, Pair, Row, State
from uniconv_hf.errors import UniConvError
from uniconv_hf.query import LOWER_BOUNDS, Condition, Operator, Query
from uniconv_hf.schema import REFERENCE, Schema, Slot, multiwoz_schema
from uniconv_hf.text import value_keys
from uniconv_hf.times import parse_time

logger = logging.getLogger(__name__)

SNAP_SIMILARITY = 88
"""How close, out of 100, a typed value must be to a table's to be taken for it."""
_OPERATORS = {"equal": "=", "at_most": "<=", "at_least": ">=", "less_than": "<", "more_than": ">"}
_DAY_MINUTES = 24 * 60
_WHOLE_NUMBER = re.compile(r"(\w{1,17})(?:\.00?)?")
_AMOUNT = re.compile(r"[^\d-]*?(-?(?:\d+(?:\.\d+)?|\.\d+))\D*")

_Key = str | float | None
Constraints = Mapping[str, str] | Sequence[Condition]
"""A domain's part of a state, or a query's conditions."""


@dataclass(frozen=True)
class Matches:
    count: int
    rows: list[Row]
    """The first of them, best first."""


class Database:
    def __init__(self, tables: Mapping[str, list[Row]], schema: Schema | None = None) -> None:
        self.schema = schema or multiwoz_schema()
        self._connection = sqlite3.connect(":memory:", check_same_thread=False)
        weakref.finalize(self, self._connection.close)
        self._lock = threading.RLock()
        self._names: dict[str, str] = {}
        self._columns: dict[str, dict[str, str]] = {}
        self._cells: dict[str, dict[str, str]] = {}
        self._ranks: dict[str, dict[str, str]] = {}
        self._ordered: set[Pair] = set()
        self.revision = 0
        """Grows whenever rows are added."""
        self._spellings: dict[Pair, dict[str, str]] = {}
        self._cached = lru_cache(maxsize=1024)(self._run)
        for domain, rows in tables.items():
            self._create(domain)
            self.add(domain, *rows)
            if missing := [slot for slot in self._columns[domain] if not self._spellings[domain, slot]]:
                logger.warning("The %s table has no %s: asking for one finds nothing.", domain, " or ".join(missing))

    @classmethod
    def open(cls, path: str | Path, schema: Schema | None = None) -> Self:
        """Opens a folder of tables or a SQLite file. The schema defaults to one in or beside it, then to MultiWOZ's."""
        folder = Path(path).expanduser()
        if schema is None:
            places = (folder, folder.absolute().parent)
            files = [file for place in places if (file := place / "schema.yaml").is_file()]
            schema = Schema.load(files[0]) if files else multiwoz_schema()
        return cls(read_tables(folder, schema), schema)

    def save(self, folder: Path) -> None:
        write_tables({domain: self.rows(domain) for domain in self.domains}, folder)

    @property
    def domains(self) -> list[str]:
        """The domains that have a table."""
        return list(self._names)

    def has_rows(self, domain: str) -> bool:
        return domain in self._names and bool(self.values(domain, str(self.schema.domains[domain].key)))

    def add(self, domain: str, *rows: Mapping[str, object]) -> None:
        """Adds rows, which can be asked for at once. The files that the database came from are not changed."""
        table = self._table(domain)
        spec = self.schema.domains[domain]
        canonical = cache(lambda slot, cell: self.schema.canonical(domain, slot, cell))
        key = cache(lambda slot, cell: self._key(domain, slot, cell))
        rank = cache(lambda slot, cell: self.rank(domain, slot, cell, is_cell=True))
        cleaned = [clean_row(row) for row in rows]
        slots = self.schema.match_columns(domain, dict.fromkeys(column for row in cleaned for column in row))
        cleaned = [{slots.get(column, column): cell for column, cell in row.items()} for row in cleaned]
        records = []
        for number, row in enumerate(cleaned, 1):
            self._tidy(domain, row, number)
            keys = {slot: key(slot, row[slot]) for slot in row if slot in self._cells[domain]}
            self._wrap_midnight(domain, keys)
            ranks = [rank(slot, row[slot]) if slot in row else None for slot in self._ranks[domain]]
            records.append([json.dumps(row), *(keys.get(slot) for slot in self._cells[domain]), *ranks])
        with self._lock, self._connection:
            marks = ", ?" * (len(self._cells[domain]) + len(self._ranks[domain]))
            self._connection.executemany(f"INSERT INTO {table} VALUES (?{marks})", records)
            self._connection.execute(f"ANALYZE {table}")
            for slot in spec.slots:
                spellings = dict(self._spellings[domain, slot])  # Another thread may be reading the old one.
                for cell in (row[slot] for row in cleaned if slot in row):
                    spellings.setdefault(canonical(slot, cell), cell)
                self._spellings[domain, slot] = spellings
                is_ordered = 2 * sum(rank(slot, cell) is not None for cell in spellings.values()) > len(spellings)
                (self._ordered.add if is_ordered else self._ordered.discard)((domain, slot))
            self.revision += 1
            self._cached.cache_clear()

    def rows(self, domain: str) -> list[Row]:
        return [json.loads(cells) for (cells,) in self._run(f"SELECT cells FROM {self._table(domain)}", ())]

    def values(self, domain: str, slot: str) -> Mapping[str, str]:
        """A column's distinct values: each canonical form, and how the table spells it."""
        return self._spellings.get((domain, slot), {})

    def query(self, domain: str, constraints: Mapping[str, str], limit: int = 20, offset: int = 0) -> Matches:
        """The rows that meet every constraint. Under a bound, the nearest to it come first."""
        where, parameters = self._where(domain, constraints)
        order = [
            self._columns[domain][slot] + (" DESC" if spec.filter == "at_most" else "")
            for slot, spec in self.schema.domains[domain].slots.items()
            if _is_bounded(spec) and constraints.get(slot, DONTCARE) != DONTCARE
        ]
        sql = f"SELECT cells FROM {where} ORDER BY {', '.join([*order, 'rowid'])} LIMIT ? OFFSET ?"
        found = self._execute(sql, (*parameters, limit, offset))
        return Matches(self.count(domain, constraints), [json.loads(cells) for (cells,) in found])

    def search(self, query: Query, limit: int = 20, offset: int = 0) -> Matches:
        """The rows that meet a query, in its order. Rows without the cell that they are sorted by come last."""
        where, parameters = self._where(query.domain, query.conditions)
        domain, slots = query.domain, self.schema.domains[query.domain].slots
        order = [(query.sort.column, query.sort.descending)] if query.sort else []
        bounds = [c for c in query.conditions if c.operator not in ("in", "not_in") and _is_bounded(slots[c.column])]
        bounds.sort(key=lambda c: (list(slots).index(c.column), c.operator not in LOWER_BOUNDS))
        order += [(bound.column, bound.operator not in LOWER_BOUNDS) for bound in bounds]
        keys = [f"{self._rank_column(domain, slot)} {'DESC' if down else 'ASC'} NULLS LAST" for slot, down in order]
        sql = f"SELECT cells FROM {where} ORDER BY {', '.join([*keys, 'rowid'])} LIMIT ? OFFSET ?"
        found = self._execute(sql, (*parameters, limit, offset))
        return Matches(self.count(domain, query.conditions), [json.loads(cells) for (cells,) in found])

    def is_ordered(self, domain: str, slot: str) -> bool:
        """Whether most of a column's cells are times, numbers, amounts or steps of a scale."""
        return (domain, slot) in self._ordered

    def rank(self, domain: str, slot: str, value: str, is_cell: bool = False) -> float | None:
        """Where a value stands in its column's order, if it has a place there."""
        spec = self.schema.slot(domain, slot)
        if spec.kind in ("time", "count") or _is_bounded(spec):
            key = self._key(domain, slot, value)
            if not isinstance(key, str) and (key is not None or spec.kind != "count"):
                return key
        if spec.kind not in ("text", "choice", "count"):
            return None
        if scale := scale_of(spec.values):
            steps = [self.schema.spelling(step) for step in scale]
            return steps.index(step) if (step := self.schema.spelling(value)) in steps else None
        return cell_amount(value) if is_cell else parse_amount(value)

    def count(self, domain: str, constraints: Constraints) -> int:
        where, parameters = self._where(domain, constraints)
        return int(self._execute(f"SELECT count(*) FROM {where}", parameters)[0][0])

    def counts(self, state: State) -> dict[str, int]:
        """The number of matches in each domain that has a table: the `lookup` of `generate()`."""
        for domain, slots in state.items():
            for slot in slots:
                self.schema.slot(domain, slot)
        return {domain: self.count(domain, state.get(domain, {})) for domain in self._names}

    def find(self, domain: str, constraints: Constraints, name: str) -> Row | None:
        """The first row of this name that meets the constraints."""
        where, parameters = self._where(domain, constraints)
        key = str(self.schema.domains[domain].key)
        sql = f"SELECT cells FROM {where} AND {self._columns[domain][key]} = ? LIMIT 1"
        found = self._execute(sql, (*parameters, self._key(domain, key, name)))
        return json.loads(found[0][0]) if found else None

    def shared(self, domain: str, constraints: Constraints, slot: str) -> bool:
        """Whether all the matching rows have one and the same known value for a slot."""
        where, parameters = self._where(domain, constraints)
        if slot not in self._columns[domain]:
            return False
        found = self._execute(f"SELECT DISTINCT {self._columns[domain][slot]} FROM {where} LIMIT 2", parameters)
        return len(found) == 1 and found[0][0] is not None

    def snap(self, domain: str, slot: str, value: str) -> str | None:
        """The table's spelling of a value, if one is very close to it and no other is as close."""
        spellings = self.values(domain, slot)
        canonical = self.schema.canonical(domain, slot, value)
        if canonical in spellings:
            return spellings[canonical]
        if self.schema.slot(domain, slot).kind in ("time", "count", "code", "boolean"):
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

    def _create(self, domain: str) -> None:
        spec = self.schema.domains.get(domain)
        if spec is None or spec.key is None:
            tabled = ", ".join(name for name, known in self.schema.domains.items() if known.key)
            raise UniConvError(f"The schema has no table called {domain!r}; use one of {tabled}.")
        table = self._names[domain] = f"t{len(self._names)}"
        indexed = [name for name, slot in spec.slots.items() if slot.filters or name == spec.key]
        columns = self._columns[domain] = {slot: f"c{number}" for number, slot in enumerate(indexed)}
        self._spellings |= {(domain, slot): {} for slot in spec.slots}
        others = [name for name, slot in spec.slots.items() if not slot.tracked and name not in (*columns, REFERENCE)]
        cells = self._cells[domain] = columns | {slot: f"u{number}" for number, slot in enumerate(others)}
        ranked = [name for name in cells if spec.slots[name].kind in ("text", "choice")]
        ranks = self._ranks[domain] = {s: f"r{n}" for n, s in enumerate(ranked) if not _is_bounded(spec.slots[s])}
        self._connection.execute(f"CREATE TABLE {table} (cells TEXT, {', '.join([*cells.values(), *ranks.values()])})")
        for column in columns.values():
            others = [other for other in columns.values() if other != column]  # Counting never leaves the index.
            self._connection.execute(f"CREATE INDEX {table}{column} ON {table} ({', '.join([column, *others])})")

    def _tidy(self, domain: str, row: Row, number: int) -> None:
        """Writes a row's times, counts and yes/no cells in their one form, and refuses those that have none."""
        spec = self.schema.domains[domain]
        if spec.key not in row:
            raise UniConvError(f"Row {number} of the {domain} table has no {spec.key}; give every row one.")
        for name, slot in spec.slots.items():
            if name not in row:
                continue
            cell: str | None = row[name]
            if slot.kind == "time":
                cell, example = parse_time(row[name]), "a time such as 19:30 or 7:30 PM"
            elif slot.kind == "count":
                count = self._key(domain, name, row[name])
                cell, example = None if count is None else str(count), "a whole number"
            elif slot.kind == "boolean":
                answer = self.schema.canonical(domain, name, row[name])
                cell, example = answer if answer in ("yes", "no") else None, "yes or no"
            elif _is_bounded(slot) and self._key(domain, name, row[name]) is None:
                cell, example = None, f"one of {', '.join(slot.values)}" if slot.values else "an amount such as 1250.50"
            if cell is None:
                raise UniConvError(
                    f"Row {number} of the {domain} table has {row[name]!r} for {name}; write {example}, or nothing."
                )
            row[name] = cell

    def _key(self, domain: str, slot: str, value: str) -> _Key:
        """What SQL compares. A time, count or amount that is none is NULL, which matches no row."""
        spec = self.schema.slot(domain, slot)
        if spec.kind == "time":
            clock = parse_time(value)
            return int(clock[:2]) * 60 + int(clock[3:]) if clock else None
        if spec.kind == "count":
            whole = _WHOLE_NUMBER.fullmatch(value.strip())
            digits = self.schema.canonical(domain, slot, whole[1]) if whole else ""
            return int(digits) if digits.isdecimal() else None
        canonical = self.schema.canonical(domain, slot, value)
        if _is_bounded(spec) and spec.values:
            ranks = [self.schema.canonical(domain, slot, known) for known in spec.values]
            return ranks.index(canonical) if canonical in ranks else None
        if _is_bounded(spec) and spec.kind == "text":
            amount = _AMOUNT.fullmatch(value)
            return float(amount[1]) if amount else None
        return canonical

    def _wrap_midnight(self, domain: str, keys: dict[str, _Key]) -> None:
        """A row that ends before it starts ends on the next day, so it does not arrive "by 09:00"."""
        slots = self.schema.domains[domain].slots
        times = {slots[slot].filter: slot for slot in keys if slots[slot].kind == "time"}
        if "at_least" in times and "at_most" in times:
            start, end = keys[times["at_least"]], keys[times["at_most"]]
            if isinstance(start, int) and isinstance(end, int) and end < start:
                keys[times["at_most"]] = end + _DAY_MINUTES

    def _table(self, domain: str) -> str:
        if domain not in self._names:
            raise UniConvError(f"The database has no table {domain!r}; it has {', '.join(self._names) or 'none'}.")
        return self._names[domain]

    def _cell_column(self, domain: str, slot: str) -> str:
        self.schema.slot(domain, slot)
        if slot not in self._cells[domain]:
            raise UniConvError(f"{slot!r} belongs to a booking of {domain}, not to its rows; search by a column.")
        return self._cells[domain][slot]

    def _rank_column(self, domain: str, slot: str) -> str:
        return self._ranks[domain].get(slot) or self._cell_column(domain, slot)

    def _test(self, domain: str, slot: str, operator: Operator, values: Sequence[str]) -> tuple[str, list[_Key]]:
        """Amounts are equal by their number, so "5" finds "5 pounds"."""
        spec, is_listed = self.schema.slot(domain, slot), operator in ("in", "not_in")
        if operator not in ("in", "not_in", *_OPERATORS) or not (is_listed or len(values) == 1):
            raise UniConvError(f"{operator!r} with {len(values)} values is no condition; a bound takes one value.")
        by_rank = not is_listed or (spec.kind == "text" and self.is_ordered(domain, slot))
        ranks: list[_Key] = [self.rank(domain, slot, value) for value in values] if by_rank else [None]
        if None in ranks and (is_listed or slot not in self._ranks[domain]):
            column, keys = self._cell_column(domain, slot), [self._key(domain, slot, value) for value in values]
        else:
            column, keys = self._rank_column(domain, slot), ranks
        if not is_listed:
            return f"{column} {_OPERATORS[operator]} ?", keys
        keys = [key for key in keys if key is not None]
        test = "IN" if operator == "in" else "NOT IN"
        return f"{column} IS NOT NULL AND {column} {test} ({', '.join('?' * len(keys))})", keys

    def _where(self, domain: str, constraints: Constraints) -> tuple[str, tuple[_Key, ...]]:
        clauses: list[str] = [f"{self._table(domain)} WHERE 1"]
        parameters: list[_Key] = []
        if not isinstance(constraints, Mapping):
            for condition in constraints:
                test, keys = self._test(domain, condition.column, condition.operator, condition.values)
                clauses.append(test)
                parameters += keys
            return " AND ".join(clauses), tuple(parameters)
        for slot, value in sorted(constraints.items()):
            spec = self.schema.slot(domain, slot)
            options = str(value).split("|")
            if spec.filter == "none" or DONTCARE in map(self.schema.spelling, options):
                continue
            if slot not in self._columns[domain]:
                raise UniConvError(f"Rows of {domain} cannot be filtered by {slot!r}; track that slot in the schema.")
            test = f"{self._columns[domain][slot]} {_OPERATORS[spec.filter]} ?"
            clauses.append(f"({' OR '.join([test] * len(options))})")
            parameters += [self._key(domain, slot, option) for option in options]
        return " AND ".join(clauses), tuple(parameters)

    def _execute(self, sql: str, parameters: tuple[_Key, ...]) -> list[tuple[str, ...]]:
        with self._lock:  # Held while the result is stored, or one from before an `add` could outlive it.
            return self._cached(sql, parameters)

    def _run(self, sql: str, parameters: tuple[_Key, ...]) -> list[tuple[str, ...]]:
        with self._lock:
            return self._connection.execute(sql, parameters).fetchall()


def _is_bounded(slot: Slot) -> bool:
    return slot.filters and slot.filter != "equal"
