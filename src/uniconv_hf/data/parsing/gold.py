"""One database of a corpus, which chooses among the readings of SQL by running them against SQLite's rows.

A reading that gives other rows is kept only where the corpus is at fault: its SQL finds nothing, cuts through a tie,
puts empty cells first, or orders numbers and dates as text.
"""

import sqlite3
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from uniconv_hf.data.parsing.sets import Unconvertible
from uniconv_hf.data.parsing.sql import queries_of
from uniconv_hf.errors import UniConvError
from uniconv_hf.language.text import stem, value_keys
from uniconv_hf.metrics.answers import Rows, is_empty, is_right, rows_of
from uniconv_hf.query.following import query_tokens
from uniconv_hf.query.tree import Answer, Field, Linked, Query, Where
from uniconv_hf.tables.database import Database

_MOST_ROWS = 100_000
_ORDERING = ("<", "<=", ">", ">=", "asc", "desc", "min", "max", "sum", "mean")

Verdict = Literal["verified", "empty", "tie", "untyped"]


@dataclass(frozen=True)
class Gold:
    query: Query
    rows: Rows
    verdict: Verdict


class Corpus:
    def __init__(self, file: Path) -> None:
        self.file, self.database = file, Database.open(file)
        self.links = self.database.links
        domains = self.database.schema.domains
        slots = {Field(d, name): slot for d in self.database.domains for name, slot in domains[d].slots.items()}
        self.dates = {field for field, slot in slots.items() if slot.kind == "date"}
        self._untyped = set(self._not_numbers())
        self._known: dict[str, Gold | Unconvertible] = {}

    def gold(self, sql: str) -> Gold:
        if sql not in self._known:
            try:
                self._known[sql] = self._chosen(sql)
            except Unconvertible as error:
                self._known[sql] = error
        if isinstance(found := self._known[sql], Unconvertible):
            raise found
        return found

    def gives(self, query: Query, rows: Rows) -> bool:
        return self._holds(query, self._answer(query), rows)

    def plainest(self, gold: Gold, message: str) -> Query:
        """SQL about one named row often joins a table that the words never speak of, to no effect."""
        query, said = gold.query, {stem(key) for key in value_keys(message)}
        idle = [
            one
            for one in query.filters
            if isinstance(one, Linked) and one.to == Query(one.to.domain)
            if said.isdisjoint(map(stem, {*one.to.domain.split("_")} - {*query.domain.split("_")}))
        ]
        plain = replace(query, filters=tuple(one for one in query.filters if one not in idle))
        is_named = any(isinstance(one, Where) and one.condition.operator == "in" for one in query.filters)
        return plain if idle and is_named and self.gives(plain, gold.rows) else query

    def _chosen(self, sql: str) -> Gold:
        try:
            rows = rows_of(self.file, sql)
        except sqlite3.Error:
            raise Unconvertible("SQLite cannot run the SQL") from None
        runnable = []
        for query in queries_of(sql, self.database, self.links):
            if (answer := self._answer(query)) is None:
                continue
            if is_empty(rows):
                return Gold(query, rows, "empty")
            if self._holds(query, answer, rows):
                return Gold(query, rows, "verified")
            if self._is_tied(query, rows):
                return Gold(query, rows, "tie")
            runnable.append(query)
        if runnable and self._orders_text(runnable[0]):
            return Gold(runnable[0], rows, "untyped")
        raise Unconvertible("the query gives other rows" if runnable else "the query cannot run")

    def _answer(self, query: Query) -> Answer | None:
        select = query.select or (Field(query.domain, str(self.database.schema.domains[query.domain].key)),)
        try:
            return self.database.as_spelt(self.database.run(replace(query, select=select), _MOST_ROWS), select)
        except UniConvError:
            return None

    def _holds(self, query: Query, answer: Answer | None, rows: Rows) -> bool:
        """`select *` has the columns of every joined table, so only the rows' names are compared."""
        if query.select:
            return is_right(rows, answer)
        return any(is_right([(cell,) for cell in column], answer) for column in zip(*rows, strict=True))

    def _is_tied(self, query: Query, rows: Rows) -> bool:
        """Whether the rows are among the first, counting all that rank with the last of those."""
        if not query.limit or not query.select or query.per:
            return False
        width, ranked = len(query.select), tuple(rank.term for rank in query.ranks)
        whole = self._answer(replace(query, select=(*query.select, *ranked), limit=None))
        if whole is None or len(whole.rows) <= query.limit:
            return False
        last = whole.rows[query.limit - 1][width:]
        first = [row[:width] for at, row in enumerate(whole.rows) if at < query.limit or row[width:] == last]
        return all(any(is_right([row], Answer(whole.columns, [own])) for own in first) for row in rows)

    def _orders_text(self, query: Query) -> bool:
        tokens = list(query_tokens(query))
        return any(
            token in self._untyped and any(near in _ORDERING for near in tokens[at - 1 : at + 2])
            for at, token in enumerate(tokens)
        )

    def _not_numbers(self) -> Iterator[Field]:
        """The columns in which SQLite has text or empty cells."""
        columns = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'"
        for table, column in rows_of(self.file, columns):
            odd = f"""SELECT 1 FROM "{table}" WHERE typeof("{column}") IN ('text', 'null') LIMIT 1"""
            if (field := self.database.origin(str(table), str(column))) and rows_of(self.file, odd):
                yield field
