"""Puts a whole search to the database, with its filters and the paths that they go by."""

from collections.abc import Sequence
from dataclasses import replace

from uniconv_hf.dialogue import Row
from uniconv_hf.query.tree import Compared, Condition, Field, Query
from uniconv_hf.tables import Database

_MAX_NAMESAKES = 1000


def count(database: Database, query: Query, conditions: Sequence[Condition]) -> int:
    """How many rows match, with these conditions in the place of the query's."""
    if query.via:
        return database.search(replace(query, conditions=tuple(conditions)), 0).count
    return database.count(query.domain, [*conditions, *query.filters])


def count_numbers(database: Database, query: Query, column: str) -> int:
    """How many matches have a number in a column."""
    if not query.via:
        return len(database.numbers(query.domain, [*query.conditions, *query.filters], column))
    cell = Field(query.domain, column)
    return count(database, replace(query, filters=(*query.filters, Compared(cell, "at_least", cell))), query.conditions)


def find(database: Database, query: Query, name: str) -> Row | None:
    """The first match of this name."""
    if query.via:
        return next(iter(_namesakes(database, query, name)), None)
    return database.find(query.domain, [*query.conditions, *query.filters], name)


def holds(database: Database, query: Query, row: Row) -> bool:
    """Whether this very row matches."""
    if query.via:
        return row in _namesakes(database, query, row.get(str(database.schema.domains[query.domain].key), ""))
    return database.holds(query.domain, [*query.conditions, *query.filters], row)


def as_edited(database: Database, domain: str, row: Row) -> Row | None:
    """What a row has become, if only its figures, notes or status have changed and no namesake could be it."""
    spec = database.schema.domains[domain]
    steady = [n for n, slot in spec.slots.items() if slot.kind not in ("number", "count", "prose") and n != "status"]
    named = _namesakes(database, Query(domain), row.get(str(spec.key), ""))
    alike = [other for other in named if all(other.get(name) == row.get(name) for name in steady)]
    return alike[0] if len(alike) == 1 else None


def _namesakes(database: Database, query: Query, name: str) -> list[Row]:
    named = Condition(str(database.schema.domains[query.domain].key), "in", (name,))
    return database.search(replace(query, conditions=(*query.conditions, named)), _MAX_NAMESAKES).rows
