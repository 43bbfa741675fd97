"""The compiler against a plain evaluator, on random linked tables with empty cells, and random trees of every node."""

from dataclasses import replace
from datetime import date

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from plain_evaluator import CHAIN, KEYS, KINDS, LINKS, Evaluator, named

from uniconv_hf import Database
from uniconv_hf.query import tree as t
from uniconv_hf.schema import Schema

CELLS = {
    "number": ["0", "1", "2", "2.00", "3.5", "-4"],
    "date": ["2025-12-31", "2026-01-01", "2026-01-20", "2026-03-02"],
    "category": ["red", "Red", "dark red", "blue", "Green"],
    "list": ["cat", "cat; dog", "Dog; newt", "newt; cat; dog"],
}
BOUNDS = ["at_least", "more_than", "at_most", "less_than"]
FIELDS = [t.Field(table, column) for table in KINDS for column in KINDS[table]]
PETS = t.Field("pupil", "pets")
REFERS = {(table, column): f"{target}.{key}" for table, column, target, key in LINKS}
SCHEMA = Schema(
    domains={
        table: {
            "key": KEYS[table],
            "slots": {name: {"kind": kind, "refers_to": REFERS.get((table, name))} for name, kind in kinds.items()},
        }
        for table, kinds in KINDS.items()
    }
)


def school(rng):
    """Some links dangle, and some names are given twice, so that a link may also lead to several rows."""
    tables = {}
    for table in CHAIN:
        tables[table] = rows = []
        for at in range(rng.choice([0, 2, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5]) + 2 * (table == "entry")):
            row = {column: rng.choice(CELLS.get(kind, [""])) for column, kind in KINDS[table].items()}
            row |= {c: f"{rng.choice([c[0], c[0].upper()])}{rng.randrange(4)}" for own, c in REFERS if own == table}
            name = f"{table[0]}{at if rng.random() < 0.9 else 0}"
            rows.append({column: cell for column, cell in row.items() if rng.random() < 0.85} | {KEYS[table]: name})
    return tables


class Trees:
    """Makes random queries that make sense."""

    def __init__(self, rng):
        self.rng, self.pick = rng, rng.choice

    def some(self, make, *counts):
        return tuple(make() for _ in range(self.pick(counts)))

    def field(self, domain, *kinds):
        fields = [field for field in FIELDS if not kinds or KINDS[field.table][field.column] in kinds]
        return self.pick(fields + 4 * [field for field in fields if field.table == domain])

    def plain(self, domain, kind=None, depth=0):
        """A term of one row."""
        kind, chance = kind or self.pick(["number", "date", "category", "month"]), self.rng.random()
        if kind == "month" or (kind == "number" and chance < 0.1):
            return t.DatePart("month" if kind == "month" else "year", self.field(domain, "date"))
        if kind == "number" and chance < 0.15:
            return t.Arithmetic("-", self.field(domain, "date"), self.field(domain, "date"))
        if kind == "number" and chance < 0.3:
            right = self.pick([2.0, self.field(domain, kind), self.nested(kind, depth - 1) if depth > 0 else 0.5])
            return t.Arithmetic(self.pick("+-*/"), self.plain(domain, kind), right)
        return self.field(domain, kind, *["name"] * (kind == "category"))

    def aggregate(self, domain, kind="number", depth=0):
        chance = self.rng.random()
        if kind != "number" or chance < 0.15:
            return t.Aggregate(self.pick(["lowest", "highest"]), self.plain(domain, kind))
        if chance < 0.5:
            return t.Aggregate(self.pick(["sum", "mean", "median"]), self.plain(domain, kind))
        if chance < 0.65:
            return t.Aggregate("distinct_count", self.field(domain))
        return t.Count(self.pick(CHAIN)) if chance < 0.85 else t.Share(self.filter(domain, depth))

    def condition(self, field):
        kind = KINDS[field.table][field.column]
        others = (
            BOUNDS
            if kind in ("number", "date")
            else ["has_words", "lacks_words", "contains", "starts_with", "ends_with"]
        )
        operator = self.pick(["in", "not_in", "not_in", "is_empty", "is_filled", *others])
        values = {"list": ["CAT", "dog", "ewt"]}.get(kind) or CELLS.get(kind) or ["p1", "H0", "r2", "e1"]
        counts = (0,) if operator.startswith("is_") else (1,) if operator in BOUNDS else (1, 2, 3)
        return t.Condition(field.column, operator, self.some(lambda: self.pick(values), *counts))

    def filter(self, domain, depth):
        chance, kind = self.rng.random(), self.pick(["number", "number", "date", "category", "month"])
        if chance < 0.15:
            return t.Not(self.filter(domain, depth))
        if chance < 0.3 and depth > 0:
            return self.pick([t.AnyOf, t.AnyOf, t.AllOf])(self.some(lambda: self.filter(domain, depth - 1), 0, 2, 2, 3))
        if chance < 0.5 and depth > 0:
            return t.Linked(self.linked(depth - 1))
        if chance < 0.7:
            right = self.nested(kind, depth - 1) if depth > 0 and self.pick([0, 1, 1]) else self.plain(domain, kind)
            return t.Compared(self.plain(domain, kind), self.pick([*BOUNDS, "in", "in", "not_in"]), right)
        return t.Where((field := self.field(domain)).table, self.condition(field))

    def having(self, domain, depth):
        test = t.Compared(self.aggregate(domain, depth=depth), self.pick([*BOUNDS, "not_in"]), self.pick([1.0, 2.0]))
        return self.pick([test, test, t.Not(test), t.AnyOf((test, self.filter(domain, 0)))])

    def search(self, depth):
        domain = self.pick(CHAIN)
        own = [field for field in FIELDS if field.table == domain]
        conditions = self.some(lambda: self.condition(self.pick(own)), 0, 0, 0, 1)
        return t.Query(domain, conditions, filters=self.some(lambda: self.filter(domain, depth), 0, 0, 1, 1))

    def paged(self, query, term):
        ranks = self.some(lambda: t.Rank(term(), self.pick([True, False])), 0, 1, 1, 2)
        sort = self.pick([None, None, t.Order(self.pick([c for c in KINDS[query.domain] if c != "pets"]), True)])
        page = {"limit": self.pick([None, None, None, None, 0, 1, 1, 2, 3]), "offset": self.pick([0, 0, 0, 0, 1])}
        return replace(query, sort=sort, ranks=ranks, per=self.pick([None, None, term()]), **page)

    def linked(self, depth):
        query = self.search(depth)
        if self.pick([0, 1]):
            return self.pick([query, self.paged(query, lambda: self.plain(query.domain))])
        groups = self.some(lambda: self.plain(query.domain), 0, 1)
        return replace(query, groups=groups, having=(self.having(query.domain, 0),))

    def nested(self, kind, depth):
        query = self.search(depth)
        if self.pick([0, 1]):
            return replace(query, select=(self.aggregate(query.domain, kind),))
        query = replace(query, select=(self.plain(query.domain, kind),), distinct=self.pick([False, True]))
        return self.paged(query, lambda: self.plain(query.domain))

    def rows(self):
        query = self.search(2)
        select = self.some(lambda: self.pick([self.plain(query.domain, depth=1), self.field(query.domain)]), 0, 1, 2)
        query = replace(query, select=select, distinct=self.pick([False, False, True]))
        return self.paged(query, lambda: self.plain(query.domain))

    def summary(self):
        query = self.search(2)
        kinds = ["number", "number", "number", "date", "category", "month"]
        return replace(query, select=self.some(lambda: self.aggregate(query.domain, self.pick(kinds), 1), 1, 2, 3))

    def grouped(self):
        query = self.summary()
        groups = self.some(lambda: self.pick([self.plain(query.domain), self.field(query.domain), PETS]), 1, 1, 2)
        select = (*groups, *query.select, *self.some(lambda: self.plain(query.domain), 0, 1))
        having = self.some(lambda: self.having(query.domain, 1), 0, 0, 1)
        query = replace(query, select=select, groups=groups, having=having)
        return self.paged(query, lambda: self.pick([self.aggregate(query.domain), self.plain(query.domain)]))

    def for_each_row(self):
        query = self.search(1)
        while not named(term := self.aggregate(self.pick(CHAIN))) - {query.domain}:
            pass
        select = self.pick([(), (t.Field(query.domain, KEYS[query.domain]), term)])
        return replace(query, select=select, ranks=(t.Rank(term, True),), limit=self.pick([None, 2]))


def comparable(rows):
    def cell(value):
        text = value.isoformat() if isinstance(value, date) else value
        return text.lower() if isinstance(text, str) else None if text is None else round(text, 6)

    return [tuple(map(cell, row)) for row in rows]


@pytest.mark.parametrize("shape", [Trees.rows, Trees.summary, Trees.grouped, Trees.for_each_row])
@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(rng=st.randoms(use_true_random=True))
def test_a_query_agrees_with_a_plain_evaluator(shape, rng):
    tables, query = school(rng), shape(Trees(rng))
    database, plain = Database(tables, SCHEMA), Evaluator(tables)
    found, expected = database.run(query), plain.answer(query)
    if not query.select:  # A column without any cell is not given.
        given_columns = [list(KINDS[query.domain]).index(column) for column in found.columns]
        expected = [[row[at] for at in given_columns] for row in expected]
    assert comparable(found.rows) == comparable(expected), (query, tables)
    assert duckdb.extract_statements(database.sql(query))
    if shape is Trees.rows:
        whole = replace(query, select=(), distinct=False, limit=None, offset=0, per=None)
        assert database.search(query, -1).rows == [
            tables[query.domain][g[0][query.domain]] for g in plain.result(whole)
        ]
