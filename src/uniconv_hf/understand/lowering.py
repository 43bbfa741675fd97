"""A program as the moves that decide/ takes. It translates, and never second-guesses what the parser wrote."""

from collections.abc import Iterator
from dataclasses import replace

from uniconv_hf.agent import moves as m
from uniconv_hf.agent.acts import Choose
from uniconv_hf.agent.picking import has
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.language.grammar import parse_positions
from uniconv_hf.query import tree
from uniconv_hf.query.parts import columns_of, filters_of, is_own, is_plain, order_of
from uniconv_hf.query.program import Program, Value, Wish
from uniconv_hf.query.tree import Condition, Field, Query
from uniconv_hf.schema import Domain
from uniconv_hf.understand.hypotheses import Hypothesis


def moves_of(hypothesis: Hypothesis, message: str, record: ConversationRecord, spec: Domain) -> list[m.Move]:
    """For a hypothesis that has a query. Every move has a span, as it comes from this message."""
    program, whole = hypothesis.program, hypothesis.query
    assert program.query is not None and whole is not None
    query, shown = replace(program.query, via=whole.via), len(record.shown.get(whole.domain, ()))
    places = tuple(dict.fromkeys(at for pick in program.picks for at in parse_positions(pick.text, shown)))
    names = [wish for wish in program.wishes if wish.field.column == spec.key and wish.relation == "is"]
    is_compared = (program.compares or bool(places[1:] and query.select)) and is_plain(query)
    moves = [*_scope(hypothesis, record), *map(m.Narrow, query.filters)]
    moves += [move for wish in program.wishes if not (is_compared and wish in names) for move in _wished(wish, spec)]
    moves += [m.Drop(field.column) for field in program.dropped if field.table == query.domain]
    moves += [m.Drop(field.column, True) for field in program.indifferent if field.table == query.domain]
    if is_compared:
        named = tuple(value for wish in names for condition in wish.conditions for value in condition.values)
        moves.append(m.Compare(order_of(query), columns_of(query), places, named))
    else:
        moves += [*_picked(program.picks, places), *_shape(program, query, hypothesis.carried, record)]
    moves += [_checked(wish, spec) for wish in program.checks]
    moves += [m.Unclear(value.text, span=value.span) for value in program.unknown]
    moves += [m.Ask(topic=value.text, span=value.span) for value in program.topics]
    moves += [m.Unclear(wish.values[0].text, span=_span(wish.values)) for wish in program.inner_wishes if wish.guess]
    return [replace(move, domain=query.domain, span=move.span or (0, len(message))) for move in moves]


def _scope(hypothesis: Hypothesis, record: ConversationRecord) -> Iterator[m.Move]:
    """Wishes are stated again if they come from another table's search, or from a reading that was only offered."""
    program, whole, carried = hypothesis.program, hypothesis.query, hypothesis.carried
    assert program.query is not None and whole is not None
    if program.scope == "either":
        yield m.Search("either")
    elif program.scope == "new":
        yield m.Search("whole" if record.question else "narrowed")
    elif carried:
        kept = [one for one in filters_of(whole) if one in filters_of(carried)]
        is_cut = any(one not in kept and one in carried.filters for one in filters_of(carried))
        is_cut |= record.question is not None and record.question.conditions != carried.conditions
        if carried.domain != whole.domain or is_cut or has(Choose, record.acts):
            yield m.Search("whole")
            for one in kept:
                is_own = isinstance(one, tree.Where) and one.table == whole.domain
                yield m.Constrain(one.condition) if isinstance(one, tree.Where) and is_own else m.Narrow(one)
        elif whole.select and (program.query.conditions or program.query.filters):
            yield m.Search()  # It is asked of all the matches, and not only of those that were shown.


def _wished(wish: Wish, spec: Domain) -> Iterator[m.Move]:
    column, span = wish.field.column, _span(wish.values)
    text = " or ".join(value.text for value in wish.values)
    if wish.guess or not wish.conditions:
        guess = Condition(column, wish.conditions[0].operator, (wish.guess,)) if wish.guess else None
        yield m.Unclear(text, "value", column, guess, span=span)
        return
    vague = (text or _VAGUE_WORDS[wish.relation].format(column.replace("_", " "))) if wish.is_vague else ""
    is_sure = wish.is_sure or (column != spec.key and spec.slots[column].filters and not wish.is_absent)
    for condition in wish.conditions:
        yield m.Constrain(condition, wish.relation == "also", is_sure, vague, span=span)


_VAGUE_WORDS = {"little": "low {}", "much": "high {}"}


def _checked(wish: Wish, spec: Domain) -> m.Ask:
    column = wish.field.column
    is_told = (
        len(wish.conditions) != 1 or not wish.conditions[0].values or spec.slots[column].kind in ("boolean", "prose")
    )
    return m.Ask(column, whether=None if is_told else wish.conditions[0], span=_span(wish.values))


def _picked(picks: tuple[Value, ...], places: tuple[int, ...]) -> Iterator[m.Move]:
    if places[1:] and places == tuple(range(len(places))):
        yield m.List(limit=len(places), span=_span(picks))
    elif len(places) == 1:
        yield m.Select(places[0], span=_span(picks))
    elif picks:
        yield m.Unclear(" and ".join(pick.text for pick in picks), span=_span(picks))


def _shape(program: Program, query: Query, carried: Query | None, record: ConversationRecord) -> Iterator[m.Move]:
    """What is wanted of the matching rows."""
    bare = replace(query, conditions=(), filters=())
    if bare == Query(query.domain, select=(tree.Count(query.domain),)):
        yield m.List(only_count=True)
    elif summary := _summary(bare):
        yield summary
    elif not is_plain(query):
        yield m.Compute(bare)
    else:
        yield from map(m.Ask, columns_of(query))
        yield from [m.Ask()] * program.asks_all
        yield from _ordered(program, query, carried if program.scope == "same" else None, record)


def _ordered(program: Program, query: Query, before: Query | None, record: ConversationRecord) -> Iterator[m.Move]:
    """A program restates the previous order where that still holds, which is no new move if nothing else is new."""
    order, is_searched = order_of(query), bool(query.conditions or query.filters or program.dropped)
    is_restated = before is not None and (order_of(before), before.limit) == (order, query.limit)
    if is_restated and query.limit == 1 and query.domain in record.offers and not is_searched:
        return
    if order:
        yield m.Sort(order)
    is_widened = before is not None and before.limit and not query.limit and query.select and not program.picks
    if query.limit and not (order and query.limit == 1):
        yield m.List(limit=query.limit)
    elif not query.limit and ((order and not program.picks) or is_widened):
        yield m.List()


def _summary(query: Query) -> m.Summarise | None:
    """The questions that have a move of their own: a column's values, and its mean or sum, perhaps for each group."""
    own = [term.column for term in (*query.select, *query.groups) if is_own(term, query) and isinstance(term, Field)]
    if own[:1] and query == Query(query.domain, select=query.select[:1], distinct=True):
        return m.Summarise(own[0], "kinds")
    match query.select[len(query.groups) :]:
        case (tree.Aggregate("mean" | "sum" as statistic, Field() as field),) if field.table == query.domain:
            is_simple = query == Query(query.domain, select=query.select, groups=query.select[:-1][:1])
            if is_simple and len(own) == 2 * len(query.groups):
                return m.Summarise(field.column, "mean" if statistic == "mean" else "total", next(iter(own), None))
    return None


def _span(values: tuple[Value, ...]) -> tuple[int, int] | None:
    spans = [value.span for value in values if value.span]
    return (min(spans)[0], max(spans)[1]) if spans else None
