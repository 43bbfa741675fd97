"""Compiles the terms and filters of one SELECT, whose tables are already joined.

A term is compiled for a view, since a cell is shown by one number, grouped by another and ordered by a third.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence

from sqlglot import exp

from uniconv_hf.errors import UniConvError
from uniconv_hf.language.measures import Measure
from uniconv_hf.query import tree
from uniconv_hf.query.catalog import Kind, Relation, View
from uniconv_hf.query.joins import in_order, ways
from uniconv_hf.query.terms import aggregations, heading, kind_of, tables_in
from uniconv_hf.query.tree import BOUNDS, Field, Filter, Query, Term
from uniconv_hf.query.writers import Sql, Writer, applied, call, negated, relation_name

CELL, KEY, NUMBER, ORDER = View("cell"), View("key"), View("number"), View("order")
_SIGNS = {"+": exp.Add, "-": exp.Sub, "*": exp.Mul, "/": exp.Div}
_FUNCTIONS = {"sum": "SUM", "mean": "AVG", "median": "MEDIAN", "lowest": "MIN", "highest": "MAX"}
_MEASURED = ("number", "date", "time", "month")
_CONVERTED = 1e9
"""A conversion keeps six decimals, so its factor is taken from a large amount."""


class Scope(ABC):
    """`in_group` says that a node is read for a group, where a plain column gives its first row's cell."""

    def __init__(self, writer: Writer, query: Query, tables: Sequence[str], lists: Collection[Field]) -> None:
        """Each of the `lists` is taken item by item."""
        self.writer, self.catalog, self.query, self.lists = writer, writer.catalog, query, lists
        for table in tables:
            self.catalog.key(table)
        links = tuple(self.catalog.links)
        self.steps = in_order(ways(links, tuple(tables), query.via)[0], query.domain, links)
        self.tables = [query.domain, *(table for table, _ in self.steps)]

    @abstractmethod
    def nested(self, query: Query, view: View, is_first: bool) -> Sql:
        """A subquery for a query's values, or for its first."""

    @abstractmethod
    def linked(self, query: Query) -> Sql:
        """Whether the row in hand is linked to one that a query finds."""

    def repeats(self, tables: Collection[str]) -> bool:
        """Whether the joins may give the same rows of these tables more than once."""
        settled = set(tables)
        for _ in self.steps:
            for _, link in self.steps:
                ends = {link.source.table, link.target.table}
                settled |= {end for end in ends if ends & settled and self.catalog.is_to_one(link, end)}
        return bool(self.lists) or settled != set(self.tables)

    def rows(self, tables: Collection[str] = ()) -> list[Sql]:
        """The numbers of the joined rows, with those of these tables first."""
        others = sorted(self.tables[1:], key=lambda table: (table not in tables, table))
        return [self.writer.row(table) for table in (self.query.domain, *others)]

    def term(self, term: Term, view: View, in_group: bool = False) -> Sql:
        kind = kind_of(term, self.catalog)
        match term:
            case Field():
                relation = Relation(term.table, term.column if term in self.lists else "")
                return self.of_first_row(self.writer.column(relation, term.column, view), in_group)
            case tree.DatePart():
                return self.term(term.of, View(term.part), in_group)
            case Query():
                return self.nested(term, view, is_first=True)
            case tree.Arithmetic():
                return self.writer.rounded(self._arithmetic(term, kind, in_group))
            case float() | int():
                return self.writer.number(term)
        if not in_group:
            raise UniConvError(f"{heading(term, self.catalog)!r} is of many rows; use it in `having` or in a query.")
        match term:
            case tree.Count():
                return self._count(term.rows_of)
            case tree.Share():
                return self.writer.rounded(self._share(term.meeting))
        return self._aggregate(term, kind, view)

    def filter(self, node: Filter, in_group: bool = False) -> Sql:
        match node:
            case tree.Where():
                return self.of_first_row(self.writer.condition(node.table, node.condition), in_group)
            case tree.Linked():
                return self.of_first_row(self.linked(node.to), in_group)
            case tree.Compared():
                return self._compared(node, in_group)
            case tree.AnyOf(parts) | tree.AllOf(parts):
                tests, needs_all = [self.filter(part, in_group) for part in parts], isinstance(node, tree.AllOf)
                return (
                    (exp.and_ if needs_all else exp.or_)(*tests, copy=False) if tests else exp.Boolean(this=needs_all)
                )
            case tree.Not():
                sql = self.filter(node.negated, in_group)
                return exp.Not(this=sql) if isinstance(node.negated, tree.Linked) else negated(sql)
        raise UniConvError(f"{node!r} is no filter; give a `Where`, a `Compared`, a `Linked` or a mix of them.")

    def of_first_row(self, sql: Sql, in_group: bool) -> Sql:
        return self.writer.first(sql, self.rows()) if in_group else sql

    def _count(self, table: str) -> Sql:
        is_repeated = self.repeats([table])
        return call("COUNT", exp.Distinct(expressions=[self.writer.row(table)]) if is_repeated else exp.Star())

    def _share(self, meeting: Filter) -> Sql:
        domain = self.query.domain
        if not {*tables_in(meeting)} <= {*self.tables}:
            meeting = tree.Linked(Query(domain, filters=(meeting,), via=self.query.via))
        part = exp.Filter(this=self._count(domain), expression=exp.Where(this=self.filter(meeting)))
        return _divided(exp.Mul(this=exp.Literal.number(100), expression=part), self._count(domain))

    def _aggregate(self, term: tree.Aggregate, kind: Kind, view: View) -> Sql:
        if term.statistic == "distinct_count":
            return call("COUNT", exp.Distinct(expressions=[self.term(term.of, KEY)]))
        name, tables = _FUNCTIONS[term.statistic], tables_in(term.of)
        if kind.cells_of and self.writer.is_run:
            order = exp.Ordered(this=self.term(term.of, ORDER), desc=name == "MAX", nulls_first=False)
            is_known = exp.Where(this=applied("is_filled", self.term(term.of, ORDER)))
            return exp.Filter(
                this=self.writer.first(self.term(term.of, view), [order, *self.rows()]), expression=is_known
            )
        value = self.term(term.of, NUMBER)
        if name in ("MIN", "MAX"):
            return call(name, value)
        if not self.repeats(tables):
            return self.writer.rounded(call(name, value))
        # A map from each row to its value holds it once.
        entry = call("ROW", call("LIST_VALUE", *map(self.writer.row, tables)), value)
        values = call("MAP_VALUES", call("MAP_FROM_ENTRIES", call("LIST", exp.Distinct(expressions=[entry]))))
        return self.writer.rounded(call(f"LIST_{name}", values))

    def _arithmetic(self, term: tree.Arithmetic, kind: Kind, in_group: bool) -> Sql:
        left = self.term(term.left, NUMBER, in_group)
        right = self._in_unit(term.right, kind.unit if term.sign in "+-" else "", in_group)
        left, right = (exp.Paren(this=sql) if isinstance(sql, exp.Binary) else sql for sql in (left, right))
        return _divided(left, right) if term.sign == "/" else _SIGNS[term.sign](this=left, expression=right)

    def _in_unit(self, term: Term, unit: str, in_group: bool, takes_all: bool = False) -> Sql:
        own = kind_of(term, self.catalog)
        amount = Measure(_CONVERTED, own.unit if own.family == "number" else "").to(unit)
        if amount is None or (takes_all and amount != _CONVERTED):
            raise UniConvError(f"{heading(term, self.catalog)!r} is in {own.unit}, so it cannot be set against {unit}.")
        if takes_all and isinstance(term, Query):
            return self.nested(term, NUMBER, is_first=False)
        sql = self.term(term, NUMBER, in_group)
        if amount == _CONVERTED:
            return sql
        return self.writer.rounded(
            exp.Mul(this=exp.Paren(this=sql), expression=self.writer.number(amount / _CONVERTED))
        )

    def _compared(self, node: tree.Compared, in_group: bool) -> Sql:
        left, right = kind_of(node.left, self.catalog), kind_of(node.right, self.catalog)
        takes_all = isinstance(node.right, Query) and node.operator not in BOUNDS
        is_equality = node.operator in ("in", "not_in")
        is_measured = left.family == right.family and left.family in _MEASURED
        is_measured |= {left.family, right.family} == {"number", "boolean"}
        is_alike = left.cells_of and right.cells_of and (is_equality or left.family == right.family)
        if not (is_equality or node.operator in BOUNDS) or not (is_measured or is_alike):
            names = heading(node.left, self.catalog), heading(node.right, self.catalog)
            raise UniConvError(f"{names[0]!r} cannot be compared with {names[1]!r} by {node.operator!r}.")
        if is_measured:
            cell = self.term(node.left, NUMBER, in_group)
            value = self._in_unit(node.right, left.unit if left.family == "number" else "", in_group, takes_all)
            return _tested(node.operator, cell, value, takes_all)
        if is_equality and self._is_whole_list(node.right) and not self._is_whole_list(node.left):
            return self._compared(tree.Compared(node.right, node.operator, node.left), in_group)
        view = View("key" if is_equality else "order", right.cells_of)
        if takes_all and isinstance(node.right, Query):
            value = self.nested(node.right, view, is_first=False)
        else:
            value = self.term(node.right, view, in_group)
        if is_equality and isinstance(node.left, Field) and self._is_whole_list(node.left):
            if aggregations(node.right) or in_group:
                raise UniConvError(f"{heading(node.left, self.catalog)!r} is a list; compare it in `filters`.")
            return self._has_item(node.left, node.operator, view, value, takes_all)
        return _tested(node.operator, self.term(node.left, view, in_group), value, takes_all)

    def _is_whole_list(self, term: Term) -> bool:
        return isinstance(term, Field) and self.catalog.is_list(term) and term not in self.lists

    def _has_item(self, field: Field, operator: tree.Operator, view: View, value: Sql, takes_all: bool) -> Sql:
        items = Relation(field.table, field.column)
        test = _tested("in", self.writer.column(items, field.column, view), value.copy(), takes_all)
        holders = exp.select(self.writer.row(relation_name(items))).from_(self.writer.table(items)).where(test)
        sql = exp.In(this=self.writer.row(field.table), query=exp.Subquery(this=holders))
        if operator == "in":
            return sql
        known = [self.term(field, KEY), *([] if takes_all else [value])]
        return exp.and_(*(applied("is_filled", side) for side in known), exp.Not(this=sql), copy=False)


def _tested(operator: tree.Operator, cell: Sql, value: Sql, takes_all: bool) -> Sql:
    if not takes_all:
        return applied(operator, cell, value)
    found = exp.In(this=cell, query=value)
    return found if operator == "in" else exp.and_(applied("is_filled", cell.copy()), negated(found), copy=False)


def _divided(left: Sql, right: Sql) -> Sql:
    return exp.Div(this=left, expression=call("NULLIF", right, exp.Literal.number(0)))
