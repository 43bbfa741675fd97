"""The previous query as the parser reads it, and the whole query that a program makes of it."""

from collections.abc import Iterator
from dataclasses import replace

from uniconv_hf.query import tree
from uniconv_hf.query.parts import filters_of
from uniconv_hf.query.program import COMPARISONS, OF_LETTERS, STATISTICS, Program, Table, Token, Value
from uniconv_hf.query.tree import Condition, Field, Filter, Query, Term, Where

_RELATIONS: dict[str, str] = {operator: keyword for keyword, operator in (COMPARISONS | OF_LETTERS).items()}
_RELATIONS |= {"has_words": "is", "lacks_words": "isnt", "is_empty": "empty", "is_filled": "filled"}
_STATISTICS = {statistic: keyword for keyword, statistic in STATISTICS.items()}
_OPPOSITE_BOUNDS = ({">", "<"}, {">", "<="}, {">=", "<"}, {">=", "<="})


def followed(previous: Query | None, program: Program) -> Query | None:
    """A program that has no query leaves the previous one as it is."""
    if (query := program.query) is None:
        return previous
    if previous is None or program.scope != "same":
        return query
    gone, stated = {*program.dropped, *program.indifferent}, filters_of(query)
    kept = [
        old
        for old in filters_of(previous)
        if gone.isdisjoint(tokens_of(old)) and not any(_replaces(new, old) for new in stated)
    ]
    own = [old for old in kept if isinstance(old, Where) and old.table == query.domain]
    return replace(
        query,
        conditions=(*(old.condition for old in own), *query.conditions),
        filters=(*(old for old in kept if old not in own), *query.filters),
        via=query.via or (previous.via if kept else ()),
    )


def _replaces(new: Filter, old: Filter) -> bool:
    """A filter takes the place of one about the same columns, unless the two are the ends of a range."""
    if {_RELATIONS[one.condition.operator] for one in (new, old) if isinstance(one, Where)} in _OPPOSITE_BOUNDS:
        return False
    new_subjects, old_subjects = ({t for t in tokens_of(one) if isinstance(t, Field | Table)} for one in (new, old))
    return new_subjects == old_subjects


def tokens_of(node: Term | Filter) -> Iterator[Token]:
    """As a program would write it."""
    match node:
        case Field():
            yield node
        case Query():
            yield from ("(", *query_tokens(node), ")")
        case tree.Count():
            yield from ("count", Table(node.rows_of))
        case tree.Aggregate():
            yield from (_STATISTICS[node.statistic], *tokens_of(node.of))
        case tree.Share():
            yield from ("share", *tokens_of(node.meeting))
        case tree.DatePart():
            yield from (node.part, node.of)
        case tree.Arithmetic():
            yield from (node.sign, *tokens_of(node.left), *tokens_of(node.right))
        case Where():
            yield from _condition_tokens(node.table, node.condition)
        case tree.Compared():
            is_among = isinstance(node.right, Query) and node.operator in ("in", "not_in")
            relation = node.operator.replace("_", "") if is_among else _RELATIONS[node.operator]
            yield from (*tokens_of(node.left), relation, *tokens_of(node.right))
        case tree.Not(tree.Linked(query)):
            yield from ("lacks", *tokens_of(query))
        case tree.Linked():
            yield from ("has", *tokens_of(node.to))
        case tree.Not():
            yield from ("not", *tokens_of(node.negated))
        case tree.AnyOf(parts) | tree.AllOf(parts):
            yield from ("or" if isinstance(node, tree.AnyOf) else "and", "(")
            yield from (*(token for part in parts for token in tokens_of(part)), ")")
        case _:
            yield Value(f"{node:.15g}")


def query_tokens(query: Query) -> Iterator[Token]:
    yield Table(query.domain)
    yield from _clause(("select", "distinct") if query.distinct else ("select",), query.select)
    yield from _clause(("where",), filters_of(query))
    yield from _clause(("group",), query.groups)
    yield from _clause(("having",), query.having)
    sorts = [tree.Rank(Field(query.domain, order.column), order.descending) for order in [query.sort] if order]
    for at, rank in enumerate([*sorts, *query.ranks]):
        yield from (*["order"] * (at == 0), "desc" if rank.descending else "asc", *tokens_of(rank.term))
    if query.offset:
        yield from ("place", Value(str(query.offset + 1)))
    elif query.limit:
        yield from ("limit", "one" if query.limit == 1 else Value(str(query.limit)))
    yield from _clause(("per",), (query.per,) if query.per else ())
    yield from _clause(("via",), query.via)


def _clause(keywords: tuple[str, ...], nodes: tuple[Term | Filter, ...]) -> list[Token]:
    return [*keywords, *(token for node in nodes for token in tokens_of(node))] if nodes else []


def _condition_tokens(table: str, condition: Condition) -> list[Token]:
    field = Field(table, condition.column)
    if condition.operator == "in" and condition.values in (("yes",), ("no",)):
        return [field, condition.values[0]]
    return [field, _RELATIONS[condition.operator], *map(Value, condition.values)]
