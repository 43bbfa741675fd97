"""Answers queries on a small school with loops and lists. It shares no code with the compiler, which it checks.

A joined row is a mapping of tables to their rows' numbers. Under a list column it also has the item in hand.
"""

import itertools
import math
import operator
import statistics
from dataclasses import replace
from datetime import date

from uniconv_hf.query import tree as t

KINDS = {
    "house": {"code": "code", "colour": "category", "funds": "number"},
    "pupil": {"name": "name", "house": "code", "age": "number", "born": "date", "colour": "category", "pets": "list"},
    "entry": {"code": "code", "pupil": "category", "race": "code", "points": "number"},
    "race": {"code": "code", "colour": "category", "held": "date", "metres": "number"},
}
KEYS = {"house": "code", "pupil": "name", "entry": "code", "race": "code"}
CHAIN = ["house", "pupil", "entry", "race"]
LINKS = [("pupil", "house", "house", "code"), ("entry", "pupil", "pupil", "name"), ("entry", "race", "race", "code")]
TESTS = {"at_least": operator.ge, "more_than": operator.gt, "at_most": operator.le, "less_than": operator.lt}
TESTS |= {"in": operator.eq, "not_in": operator.ne}
SIGNS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
STATISTICS = {"sum": sum, "mean": statistics.fmean, "median": statistics.median, "lowest": min, "highest": max}
OF_GROUPS = t.Count | t.Aggregate | t.Share


def parts(node):
    """Itself and what is within it, short of nested queries and the filters of shares."""
    yield node
    if not isinstance(node, t.Query | t.Linked | t.Share | t.Where | t.Field | float | str):
        for part in node if isinstance(node, tuple) else vars(node).values():
            yield from parts(part) if not isinstance(part, bool | None) else ()


def named(*nodes):
    found = [part for part in parts(nodes) if isinstance(part, t.Field | t.Where | t.Count)]
    return {part.rows_of if isinstance(part, t.Count) else part.table for part in found}


def meaning(cell, kind):
    if cell is None:
        return None
    return float(cell) if kind == "number" else date.fromisoformat(cell) if kind == "date" else cell.lower()


def last_if_empty(value):
    return (value is None, 0 if value is None else value)


class Evaluator:
    def __init__(self, tables):
        self.tables = tables

    def answer(self, query, itemised=()):
        """The result's rows, with text in lower case and dates as dates."""
        select = query.select or tuple(t.Field(query.domain, column) for column in KINDS[query.domain])
        return [tuple(self.value(term, group, query) for term in select) for group in self.result(query, itemised)]

    def result(self, query, itemised=()):
        """A group of joined rows for each of its rows."""
        groups = self.groups(query, itemised)
        selected = [query.domain, *sorted(named(query.select) - {query.domain})]
        if query.groups:
            groups.sort(key=lambda g: [last_if_empty(self.value(term, g, query)) for term in query.groups])
        elif groups and groups[0]:
            groups.sort(key=lambda group: self.position(group[0], selected))
        ranks = [t.Rank(t.Field(query.domain, query.sort.column), query.sort.descending)] if query.sort else []
        for rank in reversed([*ranks, *query.ranks]):
            known = [group for group in groups if self.value(rank.term, group, query) is not None]
            rest = [group for group in groups if self.value(rank.term, group, query) is None]
            groups = sorted(known, key=lambda g: self.value(rank.term, g, query), reverse=rank.descending) + rest
        if query.groups:
            groups.sort(key=lambda group: all(self.value(term, group, query) is None for term in query.groups))
        is_cut = query.per is not None and (query.limit is not None or query.offset)
        seen, places, kept = set(), {}, []
        for at, group in enumerate(groups):
            per = self.value(query.per, group, query) if is_cut else None
            if query.distinct and query.select:
                identity = tuple(self.value(term, group, query) for term in query.select)
            elif self.is_grouped(query):
                identity = at
            else:
                tables = sorted({*selected, *named(query.per or 0.0)})
                identity = (*(group[0][table] for table in tables), group[0].get("item"))
            if (identity, per) not in seen:
                seen.add((identity, per))
                place = places[per] = places.get(per, -1) + 1
                if query.offset <= place < query.offset + (math.inf if query.limit is None else query.limit):
                    kept.append(group)
        return kept

    def position(self, row, first):
        return [*(row[table] for table in [*first, *sorted(row.keys() - {"item"})]), last_if_empty(row.get("item"))]

    def is_grouped(self, query):
        return query.groups or any(isinstance(p, OF_GROUPS) for p in parts((query.select, query.having, query.ranks)))

    def groups(self, query, itemised=(), hand=None):
        mentioned = (query.select, query.filters, query.groups, query.having, query.ranks, query.per or 0.0)
        rows = self.joined({query.domain, *named(*mentioned), *(hand or ())})
        filters = [*(t.Where(query.domain, condition) for condition in query.conditions), *query.filters]
        rows = [row for row in rows if all(row[table] == number for table, number in (hand or {}).items())]
        counted = [p.of for p in parts(mentioned) if isinstance(p, t.Aggregate) and p.statistic == "distinct_count"]
        apart = [*query.groups, query.per, *counted, *itemised, *(query.select if query.distinct else ())]
        if (pets := t.Field("pupil", "pets")) in apart:
            rows = [row | {"item": item} for row in rows for item in self.items(row, pets) or [None]]
        rows = [row for row in rows if all(self.holds(node, [row], query) for node in filters)]
        rows.sort(key=lambda row: self.position(row, [query.domain]))
        if not self.is_grouped(query):
            return [[row] for row in rows]
        if query.select and not query.groups and all(isinstance(term, OF_GROUPS) for term in query.select):
            return [rows]
        groups = {}
        for row in rows:
            key = tuple(self.value(term, [row], query) for term in query.groups)
            groups.setdefault(key or hand is not None or (row[query.domain],), []).append(row)
        return [group for group in groups.values() if all(self.holds(node, group, query) for node in query.having)]

    def joined(self, tables):
        places = [CHAIN.index(table) for table in tables]
        tables = CHAIN[min(places) : max(places) + 1]
        links = [(t.Field(a, x), t.Field(b, y)) for a, x, b, y in LINKS if a in tables and b in tables]
        numbers = itertools.product(*(range(len(self.tables[table])) for table in tables))
        rows = [dict(zip(tables, own, strict=True)) for own in numbers]
        return [row for row in rows if all(self.cell(row, a) == self.cell(row, b) for a, b in links)]

    def cell(self, row, field):
        cell = self.tables[field.table][row[field.table]].get(field.column)
        return meaning(cell, KINDS[field.table][field.column])

    def items(self, row, field):
        cell = self.cell(row, field)
        return [] if cell is None else cell.split("; ") if KINDS[field.table][field.column] == "list" else [cell]

    def value(self, term, group, query):
        match term:
            case float():
                return term
            case t.Field():
                return group[0]["item"] if term.column == "pets" and "item" in group[0] else self.cell(group[0], term)
            case t.DatePart():
                day = self.cell(group[0], term.of)
                return day and (day.year if term.part == "year" else f"{day:%Y-%m}")
            case t.Query():
                return next(iter(self.values(term)), None)
            case t.Count():
                return len({row[term.rows_of] for row in group})
            case t.Share():
                return self.share(term.meeting, group, query)
            case t.Aggregate():
                once = {
                    (
                        *(row[table] for table in sorted(named(term.of))),
                        row.get("item") if term.statistic == "distinct_count" else 0,
                    ): row
                    for row in group
                }
                values = [value for row in once.values() if (value := self.value(term.of, [row], query)) is not None]
                if term.statistic == "distinct_count":
                    return len(set(values))
                return rounded(STATISTICS[term.statistic](values)) if values else None
        left, right = self.value(term.left, group, query), self.value(term.right, group, query)
        if left is None or right is None or (term.sign == "/" and not right):
            return None
        return (left - right).days if isinstance(left, date) else rounded(SIGNS[term.sign](left, right))

    def values(self, query):
        return [row[0] for row in self.answer(query, query.select)]

    def share(self, meeting, group, query):
        if group and not named(meeting) <= group[0].keys():
            meeting = t.Linked(t.Query(query.domain, filters=(meeting,)))
        part = {row[query.domain] for row in group if self.holds(meeting, [row], query)}
        return rounded(100 * len(part) / len({row[query.domain] for row in group})) if group else None

    def holds(self, node, group, query):
        match node:
            case t.AnyOf():
                return any(self.holds(part, group, query) for part in node.options)
            case t.AllOf():
                return all(self.holds(part, group, query) for part in node.parts)
            case t.Not():
                return not self.holds(node.negated, group, query)
            case t.Where():
                return self.meets(group[0], t.Field(node.table, node.condition.column), node.condition)
            case t.Linked():
                return self.is_linked(node.to, {query.domain: group[0][query.domain]})
        left = self.value(node.left, group, query)
        if isinstance(node.right, t.Query) and node.operator in ("in", "not_in"):
            return left is not None and (left in self.values(node.right)) == (node.operator == "in")
        right = self.value(node.right, group, query)
        return left is not None and right is not None and TESTS[node.operator](left, right)

    def is_linked(self, query, hand):
        if query.limit is None and not query.offset:
            return bool(self.groups(replace(query, ranks=(), per=None), hand=hand))
        found = {group[0][query.domain] for group in self.result(query)}
        return any(row[query.domain] in found for [row] in self.groups(t.Query(query.domain), hand=hand))

    def meets(self, row, field, condition):
        cell, name = self.cell(row, field), condition.operator
        values = [meaning(value, KINDS[field.table][field.column]) for value in condition.values]
        if name in ("has_words", "lacks_words"):
            words = {*(cell or "").replace(";", "").split()}
            return any({*value.split()} <= words for value in values) == (name == "has_words")
        if cell is None or name in ("is_empty", "is_filled"):
            return name == ("is_empty" if cell is None else "is_filled")
        if name in ("in", "not_in"):
            return any(item in values for item in self.items(row, field)) == (name == "in")
        letters = {"contains": operator.contains, "starts_with": str.startswith, "ends_with": str.endswith}
        return any((TESTS | letters)[name](cell, value) for value in values)


def rounded(value):
    return round(value, 9) if isinstance(value, float) else value
