"""The two ways in which the compiler writes a query's leaves: to be run, and to be read.

Both get the same tables, joins, filters, groups and orders. What runs reads the columns' views, binds every value and
settles every tie. What is read names the columns, shows the values, and is never run.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, cast

import sqlglot
from sqlglot import exp

from uniconv_hf.query.catalog import Catalog, Relation, View
from uniconv_hf.query.operators import OPERATORS
from uniconv_hf.query.tree import Condition, Field, Operator

Sql = Any
"""A SQLGlot expression. Its releases disagree on their base class."""
Value = float | list[int] | None

ROW = "rowid"
_FEW_CELLS = 32
"""Up to so many are looked through for each row, and more are joined."""
_DECIMALS = 9
_DOUBLE = exp.DataType.Type.DOUBLE
_NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(?:\.\d+)?")


def call(name: str, *arguments: Sql) -> Sql:
    return exp.Anonymous(this=name, expressions=list(arguments))


def applied(operator: Operator, cell: Sql, value: Sql = None) -> Sql:
    sql = _template(operator).copy()
    for slot in list(sql.find_all(exp.Placeholder)):
        slot.replace(cell if slot.name == "cell" else value)
    return sql


@cache
def _template(operator: Operator) -> Sql:
    return sqlglot.parse_one(OPERATORS[operator].sql)


def negated(sql: Sql) -> Sql:
    """SQL's own NOT would leave a test of an empty cell unknown."""
    return exp.Not(this=call("COALESCE", sql, exp.false()))


def relation_name(relation: Relation) -> str:
    return f"{relation.table} {relation.items_of}".strip()


def view_name(column: str, view: View) -> str:
    return f"{column} {view.name}" + (f" {view.like.table} {view.like.column}" if view.like else "")


@dataclass(frozen=True)
class Test:
    """All that a condition's SQL depends on, beside its column and its operator."""

    view: View
    form: Literal["bound", "one", "few", "many"]
    is_negated: bool = False


def tested(catalog: Catalog, table: str, condition: Condition) -> tuple[Test, Value]:
    """A condition's test, and the one value that it binds."""
    found = catalog.look_up(table, condition)
    if isinstance(found, float):
        is_date = catalog.kind(Field(table, condition.column)).family == "date"
        bound = None if math.isnan(found) else found // 1 if is_date else found
        return Test(View("day" if is_date else "number"), "bound"), bound
    if len(found.cells) <= 1:
        return Test(View("cell"), "one", found.is_negated), next(iter(found.cells), -1)
    return Test(View("cell"), "few" if len(found.cells) <= _FEW_CELLS else "many", found.is_negated), found.cells


class RunWriter:
    is_run = True

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.values: dict[str, Value] = {}
        self.views: dict[Relation, set[tuple[str, View]]] = {}
        self.scans: list[Relation] = []

    def table(self, relation: Relation, alias: str = "") -> Sql:
        self.views.setdefault(relation, set())
        self.scans.append(relation)
        table = exp.Table(this=exp.to_identifier(relation_name(relation), quoted=True))
        return exp.alias_(table, alias, table=True, quoted=True) if alias else table

    def row(self, name: str) -> Sql:
        return exp.column(ROW, name, quoted=True)

    def column(self, relation: Relation, column: str, view: View, alias: str = "") -> Sql:
        self.views.setdefault(relation, set()).add((column, view))
        return exp.column(view_name(column, view), alias or relation_name(relation), quoted=True)

    def number(self, value: float | None) -> Sql:
        return exp.Cast(
            this=self._bound(None if value is None or math.isnan(value) else float(value)),
            to=exp.DataType(this=_DOUBLE),
        )

    def condition(self, table: str, condition: Condition) -> Sql:
        test, value = tested(self.catalog, table, condition)
        cell = self.column(Relation(table), condition.column, test.view)
        if test.form == "bound":
            return applied(condition.operator, cell, self.number(cast(float | None, value)))
        if test.form == "one":
            sql: Sql = exp.EQ(this=cell, expression=self._bound(value))
        elif test.form == "few":
            sql = call("LIST_CONTAINS", self._bound(value), cell)
        else:
            cells = exp.Select(expressions=[call("UNNEST", self._bound(value))])
            sql = exp.In(this=cell, query=exp.Subquery(this=cells))
        return exp.Not(this=exp.Paren(this=sql)) if test.is_negated else sql

    def first(self, sql: Sql, order: Sequence[Sql]) -> Sql:
        return call("FIRST", exp.Order(this=sql, expressions=list(order)))

    def rounded(self, sql: Sql) -> Sql:
        """So that 0.1 + 0.2 is 0.3 in a comparison and in a tie."""
        return call("ROUND", sql, exp.Literal.number(_DECIMALS))

    def _bound(self, value: Value) -> Sql:
        self.values[name := f"v{len(self.values)}"] = value
        return exp.Placeholder(this=name)


class ReadWriter:
    is_run = False

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog

    def table(self, relation: Relation, alias: str = "") -> Sql:
        table = exp.Table(this=exp.to_identifier(relation_name(relation)))
        return exp.alias_(table, alias, table=True) if alias else table

    def row(self, name: str) -> Sql:
        return exp.column(ROW, name)

    def column(self, relation: Relation, column: str, view: View, alias: str = "") -> Sql:
        sql = exp.column(column, alias or relation_name(relation))
        return call(view.name.upper(), sql) if view.name in ("year", "month") else sql

    def number(self, value: float) -> Sql:
        return exp.Literal.number(f"{value:.15g}")

    def condition(self, table: str, condition: Condition) -> Sql:
        self.catalog.look_up(table, condition)  # It refuses what could not run.
        field, operator = Field(table, condition.column), condition.operator
        is_number = self.catalog.kind(field).family == "number"
        values = [exp.Literal(this=v, is_string=not (is_number and _NUMBER.fullmatch(v))) for v in condition.values]
        cell, needs_all = exp.column(field.column, table), OPERATORS[operator].needs_all
        if ":value" not in OPERATORS[operator].sql:
            return applied(operator, cell)
        if operator in ("in", "not_in") and self.catalog.is_list(field):
            tests = [call("HAS_ITEM", cell.copy(), value) for value in values]
            tests = [exp.Not(this=test) for test in tests] if needs_all else tests
        elif operator in ("in", "not_in") and len(values) > 1:
            tests = [exp.not_(cell.isin(*values)) if needs_all else cell.isin(*values)]
        else:
            tests = [applied(operator, cell.copy(), value) for value in values]
        return (exp.and_ if needs_all else exp.or_)(*tests) if tests else exp.Boolean(this=needs_all)

    def first(self, sql: Sql, order: Sequence[Sql]) -> Sql:
        return sql

    def rounded(self, sql: Sql) -> Sql:
        return sql


Writer = RunWriter | ReadWriter
