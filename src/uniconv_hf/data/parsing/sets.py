"""Turns SQL's `IN`, `INTERSECT`, `EXCEPT` and `UNION` into filters of one query.

A set of keys is about linked rows, and becomes `has` or `lacks`. Any other set is about values, and stays nested.
The queries here hold all their conditions in `filters`.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from uniconv_hf.query import tree
from uniconv_hf.query.following import tokens_of
from uniconv_hf.query.program import Table
from uniconv_hf.query.tree import Field, Filter, Link, Query, Term, Where
from uniconv_hf.tables.database import Database

_NAMING = ("name", "title", "id", "details")


class Unconvertible(ValueError):
    """No program says what this SQL does with these words."""


def all_of(filters: tuple[Filter, ...]) -> Filter:
    if not filters:
        raise Unconvertible("a set is the whole table")
    return filters[0] if len(filters) == 1 else tree.AllOf(filters)


def any_of(options: Iterable[Filter]) -> Filter:
    """Options on one column become one condition with several values."""
    merged: list[Filter] = []
    for option in (part for one in options for part in (one.options if isinstance(one, tree.AnyOf) else (one,))):
        merged = _with_values(merged, option, ("in", "contains", "starts_with", "ends_with"))
    return merged[0] if len(merged) == 1 else tree.AnyOf(tuple(merged))


def each_of(filters: Iterable[Filter]) -> tuple[Filter, ...]:
    """Values that one column must not have become one condition."""
    merged: list[Filter] = []
    for one in filters:
        merged = _with_values(merged, one, ("not_in",))
    return tuple(merged)


def negated(one: Filter) -> Filter:
    match one:
        case tree.Not(inner):
            return inner
        case Where(_, condition) if condition.operator in ("in", "is_empty"):
            operator: tree.Operator = "not_in" if condition.operator == "in" else "is_filled"
            if condition.values in (("yes",), ("no",)):
                other = "no" if "yes" in condition.values else "yes"
                return replace(one, condition=replace(condition, values=(other,)))
            return replace(one, condition=replace(condition, operator=operator))
        case tree.Compared(operator="in"):
            return replace(one, operator="not_in")
    return tree.Not(one)


def tables_in(node: Term | Filter) -> list[str]:
    """The tables that it joins to the row in hand, which those of a nested query are not."""
    match node:
        case Query():
            return []
        case tree.Linked(query):
            return [query.domain]
        case tree.Not(inner) | tree.Aggregate(_, inner):
            return tables_in(inner)
        case tree.AnyOf(parts) | tree.AllOf(parts):
            return [table for part in parts for table in tables_in(part)]
        case tree.Compared(left, _, right) | tree.Arithmetic(_, left, right):
            return tables_in(left) + tables_in(right)
    return [t.table if isinstance(t, Field) else t.name for t in tokens_of(node) if isinstance(t, Field | Table)]


def _with_values(filters: list[Filter], new: Filter, operators: tuple[str, ...]) -> list[Filter]:
    if new in filters:
        return filters
    for at, old in enumerate(filters):
        if isinstance(old, Where) and isinstance(new, Where) and new.condition.operator in operators:
            both = replace(old.condition, values=tuple(dict.fromkeys(old.condition.values + new.condition.values)))
            if old.table == new.table and replace(new.condition, values=both.values) == both:
                return [*filters[:at], Where(old.table, both), *filters[at + 1 :]]
    return [*filters, new]


def _is_plain(query: Query) -> bool:
    return not (query.groups or query.having or query.limit) and all(isinstance(one, Field) for one in query.select)


@dataclass(frozen=True)
class Sets:
    database: Database
    links: list[Link]
    is_second_try: bool
    """A set that looks like one of rows is taken as one of values, and the other way round."""

    def is_unique(self, field: Field) -> bool:
        cells = self.database.column(field.table, field.column).cells
        return cells.filled == len(cells.distinct) - 1

    def is_key(self, field: Term) -> bool:
        """Whether it tells rows apart by nature. In a small table, any column may do so by chance."""
        if not isinstance(field, Field):
            return False
        is_referred_to = any(link.target == field for link in self.links)
        is_the_name = field.column == self.database.schema.domains[field.table].key
        return (is_referred_to or is_the_name or field.column.endswith(_NAMING)) and self.is_unique(field)

    def via(self, links: Iterable[Link]) -> tuple[Field, ...]:
        """The referring columns of those links that are not alone between their two tables."""
        ends = [{link.source.table, link.target.table} for link in self.links]
        return tuple(link.source for link in links if ends.count({link.source.table, link.target.table}) > 1)

    def among(self, term: Term, query: Query) -> tuple[Filter, ...]:
        """What a row must meet for the term to be one of the query's values."""
        if len(query.select) != 1:
            raise Unconvertible("a set has several columns")
        given = query.select[0]
        if isinstance(term, Field) and isinstance(given, Field) and _is_plain(query) and not self.is_second_try:
            along = [link for link in self.links if {link.source, link.target} == {term, given}]
            if along and term.table != given.table:
                return (self._linked(replace(query, via=query.via + self.via(along)), term.table),)
            if term == given and self.is_key(term):
                return self._of_rows(query)
        if isinstance(term, Field) and query.limit == 1:
            return (tree.Compared(term, "in", query),)
        return (tree.Compared(term, "in", replace(query, distinct=False, ranks=query.ranks if query.limit else ())),)

    def combined(self, operation: str, left: Query, right: Query) -> Query:
        if not left.select or not all(isinstance(term, Field) for term in left.select):
            raise Unconvertible("a set is not one of columns")
        is_alike = (left.domain, left.select) == (right.domain, right.select)
        if left.having and right.having and replace(right, having=left.having) == left and operation != "except":
            either = (any_of([all_of(left.having), all_of(right.having)]),)
            return replace(left, having=either if operation == "union" else left.having + right.having)
        left = replace(left, distinct=False)
        if operation == "union":
            if not is_alike and not self._refers(right.select[0], left.select[0]):
                raise Unconvertible("a union is of two tables")
            options = [all_of(self._side(side, left, True)) for side in (left, right)]
            return Query(left.domain, select=left.select, filters=(any_of(options),), via=left.via)
        is_linked = any(table != left.domain for one in right.filters for table in tables_in(one))
        is_of_rows = len(left.select) > 1 or any(map(self.is_key, left.select))
        is_of_rows = (is_of_rows or (is_linked and "name" in str(left.select))) != self.is_second_try
        met = self._side(right, left, is_of_rows)
        if operation == "except":
            return replace(left, filters=(*left.filters, negated(all_of(met))))
        if is_alike and is_of_rows and is_linked and _is_plain(left) and _is_plain(right):
            left = replace(left, filters=self._of_rows(left), via=())
        return replace(left, filters=each_of((*left.filters, *met)))

    def _refers(self, source: Term, target: Term) -> bool:
        return any((link.source, link.target) == (source, target) for link in self.links)

    def _side(self, side: Query, whole: Query, is_of_rows: bool) -> tuple[Filter, ...]:
        if is_of_rows and _is_plain(side) and (side.domain, side.select) == (whole.domain, whole.select):
            return self._of_rows(side)
        if len(side.select) != len(whole.select):
            raise Unconvertible("two sets differ in their columns")
        at = next((at for at, term in enumerate(whole.select) if self.is_key(term)), 0)
        side = replace(side, select=(side.select[at],))
        return (
            (tree.Compared(whole.select[at], "in", side),)
            if side.select[0] == whole.select[at]
            else (self.among(whole.select[at], side))
        )

    def _of_rows(self, query: Query) -> tuple[Filter, ...]:
        """Its filters, with those on other tables gathered so that one and the same linked row must meet them."""
        own = tuple(f for f in query.filters if {*tables_in(f)} <= {query.domain} or isinstance(f, tree.Not))
        if not (others := tuple(one for one in query.filters if one not in own)):
            return own
        if all(isinstance(one, tree.Linked) for one in others):
            return query.filters
        table = next(table for one in others for table in tables_in(one) if table != query.domain)
        return (*own, self._linked(Query(table, filters=others, via=query.via), query.domain))

    def _linked(self, query: Query, outer: str) -> Filter:
        """A table that only pairs two others is left to the links."""
        filters = tuple(one for one in query.filters if one != tree.Linked(Query(query.domain)))
        tables = {table for one in filters for table in tables_in(one)}
        is_beyond = len(tables) == 1 and outer not in tables and not any(isinstance(f, tree.Linked) for f in filters)
        return tree.Linked(Query(tables.pop() if is_beyond else query.domain, filters=filters, via=query.via))
