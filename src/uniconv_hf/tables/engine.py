"""Answers queries from one set of tables, which never changes: adding rows makes another engine.

It is the compiler's catalog, hands DuckDB the views that a statement reads, and turns the result back into cells.
SQLGlot and DuckDB are imported by the first query that needs them, since many databases are never asked one.
"""

import math
import threading
from collections.abc import Hashable, Mapping
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from uniconv_hf.errors import UniConvError
from uniconv_hf.language.measures import says_more
from uniconv_hf.query.catalog import Kind, Lookup, Relation, View
from uniconv_hf.query.tree import BOUNDS, Answer, Condition, Field, Link, Query
from uniconv_hf.schema import REFERENCE, Schema
from uniconv_hf.tables.column import DAY_MINUTES, Column, is_bounded
from uniconv_hf.tables.table import Table
from uniconv_hf.tables.views import family_of, row_view

if TYPE_CHECKING:
    from uniconv_hf.query.compiler import Output, Statement

_SMALL = 100_000
"""A statement whose relations have fewer combinations of rows cannot run for long."""
_REMEMBERED_ROWS, _REMEMBERED_SEARCHES = 8_000_000, 4096


class Engine:
    def __init__(self, schema: Schema, tables: Mapping[str, Table]) -> None:
        self.schema, self.tables, self._lock = schema, tables, threading.Lock()
        self._arrays: dict[Relation, dict[str, np.ndarray]] = {}
        self._shapes: dict[Hashable, Statement] = {}
        self._found: dict[Hashable, np.ndarray] = {}
        self._capacity = min(_REMEMBERED_SEARCHES, _REMEMBERED_ROWS // max([1, *(t.size for t in tables.values())]))

    def answer(self, query: Query, limit: int) -> Answer:
        from uniconv_hf.query.compiler import compile_answer

        statement = compile_answer(query, self, limit)
        results = self._execute(statement)
        columns = [self._cells(output, numbers) for output, numbers in zip(statement.outputs, results, strict=True)]
        return Answer([output.heading for output in statement.outputs], list(zip(*columns, strict=True)))

    def numbers(self, query: Query) -> list[np.ndarray]:
        """The result's columns as DuckDB gives them, with places among the distinct cells for cells."""
        from uniconv_hf.query.compiler import compile_answer

        return self._execute(compile_answer(query, self))

    def size(self, query: Query) -> int:
        from uniconv_hf.query.compiler import compile_answer

        statement = compile_answer(query, self)
        return int(self._execute(replace(statement, sql=f"SELECT COUNT(*) FROM ({statement.sql})"))[0][0])

    def sql(self, query: Query) -> str:
        from uniconv_hf.query.compiler import readable_sql

        return readable_sql(query, self)

    def rows(self, query: Query, in_any_order: bool = False) -> np.ndarray:
        """The numbers of the rows that a search finds. A turn asks about one search many times, so they are kept."""
        unordered = (query.domain, query.conditions, query.filters, query.having, query.via)
        if (found := self._found.get(unordered if in_any_order else query)) is not None:
            return found
        if query == Query(query.domain):
            found = np.arange(self.table(query.domain).size)
        else:
            from uniconv_hf.query.compiler import compile_rows

            found = self._execute(compile_rows(query, self, self._shapes))[0].astype(np.int32, copy=False)
        with self._lock:
            self._found |= {query: found} if query.ranks else {query: found, unordered: found}
            while len(self._found) > self._capacity:
                del self._found[next(iter(self._found))]
        return found

    def table(self, domain: str) -> Table:
        if domain not in self.tables:
            raise UniConvError(f"The database has no table {domain!r}; it has {', '.join(self.tables) or 'none'}.")
        return self.tables[domain]

    def column(self, field: Field) -> Column:
        self.schema.slot(field.table, field.column)
        return self.table(field.table).columns[field.column]

    @cached_property
    def links(self) -> tuple[Link, ...]:
        slots = {Field(d, name): slot for d in self.tables for name, slot in self.schema.domains[d].slots.items()}
        fields = {f"{field.table}.{field.column}": field for field, slot in slots.items() if not slot.hidden}
        named = ((field, slots[field].refers_to or "") for field in fields.values())
        return tuple(Link(field, fields[name]) for field, name in named if name in fields)

    def columns(self, table: str) -> list[str]:
        own = self.table(table)
        return [name for name in own.cells if name in own.columns] or [self.key(table)]

    def kind(self, field: Field) -> Kind:
        column = self.column(field)
        return Kind(family_of(column), column.slot.unit, field)

    def key(self, table: str) -> str:
        return str(self.schema.domains[self.table(table).domain].key)

    def label(self, field: Field) -> str:
        return self.schema.label(field.table, field.column)

    def noun(self, table: str) -> str:
        return self.schema.noun(self.table(table).domain)

    def is_list(self, field: Field) -> bool:
        return self.column(field).slot.kind == "list"

    def is_to_one(self, link: Link, towards: str) -> bool:
        cells = self.column(link.target).cells
        return towards == link.target.table and not self.is_list(link.source) and cells.filled < len(cells.distinct)

    def bounded(self, table: str) -> list[str]:
        return [name for name, slot in self.schema.domains[table].slots.items() if is_bounded(slot)]

    def look_up(self, table: str, condition: Condition) -> Lookup | float:
        column = self.column(Field(table, condition.column))
        is_detail = column.slot.tracked and not column.slot.filters and condition.column != self.key(table)
        if condition.column == REFERENCE or is_detail:
            raise UniConvError(
                f"{condition.column!r} belongs to a booking of {table}, not to its rows; search by a column."
            )
        if condition.operator in BOUNDS and len(condition.values) == 1:
            rank = column.rank(condition.values[0])
            return math.nan if rank is None else float(rank)
        is_met = column.cells_meeting(condition.operator, condition.values)
        is_negated = bool(2 * is_met.sum() > len(is_met))
        return Lookup((is_met != is_negated).nonzero()[0].tolist(), is_negated)

    def _execute(self, statement: "Statement") -> list[np.ndarray]:
        from uniconv_hf.query.writers import ROW, relation_name
        from uniconv_hf.tables.connection import execute

        arrays = {relation: self._relation(relation, views) for relation, views in statement.views.items()}
        is_small = math.prod(len(arrays[relation][ROW]) or 1 for relation in statement.scans) < _SMALL
        named = {relation_name(relation): own for relation, own in arrays.items()}
        return execute(statement.sql, statement.values, named, is_small)

    def _relation(self, relation: Relation, views: set[tuple[str, View]]) -> dict[str, np.ndarray]:
        """A view is worked out when first read. The mapping is replaced then, since a thread may be reading it."""
        from uniconv_hf.query.writers import ROW, view_name

        table, arrays = self.tables[relation.table], self._arrays.get(relation)
        items = table.columns[relation.items_of].item_rows if relation.items_of else None
        arrays = arrays or {ROW: items[0] if items else np.arange(table.size, dtype=np.int32)}
        for name, view in views:
            if view_name(name, view) not in arrays:
                column = items[1] if items else table.columns[name]
                like = self.column(view.like) if view.like else None
                arrays = arrays | {view_name(name, view): row_view(column, view, like)}
        self._arrays[relation] = arrays
        return arrays

    def _cells(self, output: "Output", numbers: np.ndarray) -> list[str | float | None]:
        if (field := output.kind.cells_of) is None:
            return [_worked_out(number, output.kind) if math.isfinite(number) else None for number in numbers.tolist()]
        column, places = self.column(field), np.nan_to_num(numbers).astype(int).tolist()
        texts = column.items if output.is_item else column.cells.distinct
        if column.slot.kind not in ("number", "count"):
            return [texts[place] or None for place in places]
        amounts = column.cell_ranks[places].tolist()
        if column.slot.kind == "number":
            wordy = {at for at in set(places) if says_more(texts[at], column.slot.unit)}
            amounts = [math.nan if at in wordy else own for at, own in zip(places, amounts, strict=True)]
        return [texts[at] or None if math.isnan(own) else _whole(own) for at, own in zip(places, amounts, strict=True)]


def _whole(number: float) -> float:
    return int(number) if float(number).is_integer() else number


def _worked_out(number: float, kind: Kind) -> str | float | None:
    if kind.family == "date":
        return date.fromordinal(int(number)).isoformat() if 1 <= number <= date.max.toordinal() else None
    if kind.family == "time":
        return "{:02}:{:02}".format(*divmod(round(number) % DAY_MINUTES, 60))
    return f"{int(number) // 12:04}-{int(number) % 12 + 1:02}" if kind.family == "month" else _whole(number)
