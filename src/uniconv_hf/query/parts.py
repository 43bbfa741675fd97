"""What a query, a filter or a term is made of."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass

from uniconv_hf.query.tree import (
    Aggregate,
    Arithmetic,
    Count,
    DatePart,
    Field,
    Filter,
    Order,
    Query,
    Share,
    Term,
    Where,
)


def nodes(tree: object, nested: bool = True) -> Iterator[object]:
    """Every node of a tree, or of a tuple of them. Without `nested`, a query's own parts are left out."""
    if isinstance(tree, tuple):
        for part in tree:
            yield from nodes(part, nested)
    elif is_dataclass(tree):
        yield tree
        if nested or not isinstance(tree, Query):
            yield from nodes(tuple(getattr(tree, field.name) for field in fields(tree)), nested)


def columns_in(tree: object) -> set[Field]:
    found: set[Field] = set()
    for node in nodes(tree):
        if isinstance(node, Field):
            found.add(node)
        elif isinstance(node, Where):
            found.add(Field(node.table, node.condition.column))
        elif isinstance(node, Query):
            found |= {Field(node.domain, part.column) for part in (*node.conditions, node.sort) if part}
    return found


def subject(filter: Filter) -> tuple[str, ...]:
    """What a filter is about: each `table` that it links to or queries, and each `table.column`."""
    tables = {node.domain for node in nodes(filter) if isinstance(node, Query)}
    return tuple(sorted(tables | {f"{field.table}.{field.column}" for field in columns_in(filter)}))


def is_measure(term: Term) -> bool:
    """Whether it makes one value of many rows."""
    return any(isinstance(node, Count | Aggregate | Share) for node in nodes(term, nested=False))


def is_count(term: Term) -> bool:
    return isinstance(term, Count) or (isinstance(term, Aggregate) and term.statistic == "distinct_count")


def gives_rows(query: Query) -> bool:
    """Whether each row of its result is of one row of its domain."""
    return not (query.groups or query.distinct) and (not query.select or any(map(_reads_a_row, query.select)))


def gives_one(query: Query) -> bool:
    """Whether its result is a single row, which speaks of all the matches."""
    return bool(query.select) and not query.groups and not any(map(_reads_a_row, query.select))


def _reads_a_row(term: Term) -> bool:
    if isinstance(term, Arithmetic):
        return _reads_a_row(term.left) or _reads_a_row(term.right)
    return isinstance(term, Field | DatePart)


def is_plain(query: Query) -> bool:
    """Whether it only asks for its own table's columns, in at most one order."""
    terms = (*query.select, *(rank.term for rank in query.ranks))
    is_shaped = query.groups or query.having or query.distinct or query.offset or query.per or query.via
    return not (is_shaped or query.ranks[1:]) and all(is_own(term, query) for term in terms)


def is_own(term: Term, query: Query) -> bool:
    return isinstance(term, Field) and term.table == query.domain


def columns_of(query: Query) -> tuple[str, ...]:
    return tuple(term.column for term in query.select if isinstance(term, Field))


def order_of(query: Query) -> Order | None:
    ranks = [Order(rank.term.column, rank.descending) for rank in query.ranks if isinstance(rank.term, Field)]
    return query.sort or next(iter(ranks), None)


def filters_of(query: Query) -> tuple[Filter, ...]:
    """All that its rows must meet."""
    return (*(Where(query.domain, condition) for condition in query.conditions), *query.filters)
