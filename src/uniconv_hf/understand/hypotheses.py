"""Runs a message's programs. Those that come to the same answer lend each other their chances."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from uniconv_hf.errors import QueryTooLarge, UniConvError
from uniconv_hf.query.following import followed
from uniconv_hf.query.parts import columns_of, is_plain, order_of
from uniconv_hf.query.program import Program, Value
from uniconv_hf.query.tree import Count, Field, Query
from uniconv_hf.tables import Database
from uniconv_hf.understand.beams import Written
from uniconv_hf.understand.catalogue import Catalogue

_UNREAD_ODDS, _EMPTY_ODDS = 0.1, 0.3
"""People seldom give a column a value of another kind, or ask for what is not there. These only order the readings."""
_SPARE_COLUMNS, _ROWS_COMPARED = 2, 200
_OWN_SHARE = 0.15
"""So a reading with a further column wins over a likelier one without, unless it is a long shot."""


@dataclass(frozen=True)
class Hypothesis:
    written: Written
    query: Query | None
    """The whole one, with what it keeps of the previous query."""
    carried: Query | None
    """The previous query, if this one can build on it."""
    chance: float
    columns: tuple[frozenset[object], ...] | None = None
    """The values in each column of its result. None if it was not run."""
    support: float = 0.0
    """The summed chance of the readings whose answer it gives."""
    paths: int = 1
    """In how many ways its tables can be joined."""

    @property
    def program(self) -> Program:
        return self.written.program

    @property
    def is_empty(self) -> bool:
        return self.columns is not None and all(values <= {None, 0} for values in self.columns)

    @property
    def values(self) -> set[Value]:
        """Those that its query holds."""
        left_out = {*self.program.unknown, *self.program.topics}
        return {token for token in self.written.tokens if isinstance(token, Value)} - left_out

    @cached_property
    def aside(self) -> object:
        """All that it says beside its result."""
        program, searched = self.program, {*self.query.conditions} if self.query else set()
        wishes = [wish.conditions or wish.field for wish in program.wishes if searched.isdisjoint(wish.conditions)]
        checks = [wish.conditions for wish in program.checks]
        kind = "rows" if program.query else program.kind
        compares = program.compares and not (program.query and program.query.ranks)
        return kind, wishes, checks, compares, program.picks, bool(program.unknown), bool(program.topics)


def hypotheses_of(
    found: Sequence[Written], previous: Query | None, catalogue: Catalogue, database: Database
) -> list[Hypothesis]:
    """The best comes first, and no later one gives the answer of an earlier one."""
    previous = previous and _without_absent(previous, catalogue, database)
    each = [one for written in found for one in _run(written, previous, catalogue, database)]
    each = [replace(one, support=sum(other.chance for other in each if _gives(one, other))) for one in each]
    kept: list[Hypothesis] = []
    for one in sorted(each, key=lambda one: -(one.support + _OWN_SHARE * one.chance) * _odds(one, each)):
        if not any(_gives(other, one) for other in kept):
            kept.append(one)
    return kept


def _without_absent(query: Query, catalogue: Catalogue, database: Database) -> Query:
    """After "do you have a Tesla?" has been told that there is none, the search goes on without it."""
    kept = [
        condition
        for condition in query.conditions
        if not catalogue[Field(query.domain, condition.column)].is_worded
        or condition.operator not in ("in", "has_words")
        or database.count(query.domain, [condition])
    ]
    return replace(query, conditions=tuple(kept))


def _run(written: Written, previous: Query | None, catalogue: Catalogue, database: Database) -> list[Hypothesis]:
    """One for each way to join its tables, and none if it makes no sense."""
    program, chance = written.program, math.exp(written.log_chance)
    if program.query is None:
        return [Hypothesis(written, None, None, chance)]
    carried = previous if previous and catalogue.are_linked(previous.domain, program.query.domain) else None
    query = followed(carried, program)
    assert query is not None
    searched = [c for c in query.conditions if catalogue[Field(query.domain, c.column)].cells is not None]
    query = replace(query, conditions=tuple(c for c in searched if c.values or c.operator.startswith("is_")))
    asked = [term for term in query.select if not (isinstance(term, Field) and catalogue[term].cells is None)]
    if query.domain not in database.domains:
        return [Hypothesis(written, query, carried, chance)]
    try:
        paths = database.readings(query)
        limit = 1 if program.compares and query.ranks else query.limit  # "Which is cheaper?" is answered by one row.
        results = [_columns(replace(own, select=tuple(asked), limit=limit), database) for own in paths]
    except QueryTooLarge:
        return [Hypothesis(written, query, carried, chance)]
    except UniConvError:
        return []
    return [
        Hypothesis(written, own, carried, chance / len(paths), columns, paths=len(paths))
        for own, columns in zip(paths, results, strict=True)
    ]


def _columns(query: Query, database: Database) -> tuple[frozenset[object], ...]:
    """Rows are told by their names. A search or a count is run as decide/ will run it, so that its result is reused."""
    spec = database.schema.domains[query.domain]
    names = tuple(Field(query.domain, name) for name in spec.title or [str(spec.key)])
    query = query if query.select or query.groups else replace(query, select=names)
    searched = Query(query.domain, query.conditions, filters=query.filters)
    if query == replace(searched, select=(Count(query.domain),)):
        return (frozenset([database.search(searched, 0).count]),)
    if is_plain(query):
        rows = database.search(replace(searched, sort=order_of(query)), query.limit or _ROWS_COMPARED).rows
        return tuple(frozenset(row.get(column) for row in rows) for column in columns_of(query))
    answer = database.run(query, _ROWS_COMPARED)
    return tuple(frozenset(row[at] for row in answer.rows) for at in range(len(answer.columns)))


def _gives(one: Hypothesis, other: Hypothesis) -> bool:
    """Two readings that both find nothing may do so for any reason, so that is no agreement."""
    if one.aside != other.aside:
        return False
    if one.columns is None or other.columns is None or one.is_empty or other.is_empty:
        return _search(one.query) == _search(other.query)
    if _goes_on(one) and _goes_on(other):
        return _search(one.query) == _search(other.query)
    own, others = ([{str(value) for value in values} for values in columns] for columns in (one.columns, other.columns))
    return len(own) - len(others) <= _SPARE_COLUMNS and all(values in own for values in others)


def _goes_on(one: Hypothesis) -> bool:
    """After "the cheapest", a further wish may list the matches in that order or name the first, to the same end."""
    query, before = one.query, one.carried
    if query is None or before is None or query.select or before.select or not is_plain(query):
        return False
    return order_of(query) is not None and order_of(query) == order_of(before) and query.limit in (None, 1)


def _search(query: Query | None) -> object:
    return query and (query.domain, {*query.conditions}, {*query.filters}, query.via)


def _odds(one: Hypothesis, rivals: Sequence[Hypothesis]) -> float:
    """A reading that finds nothing gives way only to one that uses all of its values."""
    is_unread = any(not wish.conditions for wish in one.program.wishes)
    is_outdone = one.is_empty and any(
        not rival.is_empty and rival.program.scope == one.program.scope and rival.values >= one.values
        for rival in rivals
        if rival.query
    )
    return (_UNREAD_ODDS if is_unread else 1) * (_EMPTY_ODDS if is_outdone else 1)
