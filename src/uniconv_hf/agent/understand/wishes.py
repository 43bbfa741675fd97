"""The moves that change a search or a booking's details. This is where the reader and the tracker are joined."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from uniconv_hf.agent.moves import Constrain, Drop, Move, Select, Sort, Unclear
from uniconv_hf.agent.picking import every
from uniconv_hf.agent.understand import grammar
from uniconv_hf.agent.understand.scene import IDLE, Scene
from uniconv_hf.agent.understand.spans import ORDERING, Link
from uniconv_hf.dialogue import DONTCARE, Pair
from uniconv_hf.query import LOWER_BOUNDS, UPPER_BOUNDS, Condition, Operator, Order
from uniconv_hf.reading import Intent, Kind, Role
from uniconv_hf.text import split_words, value_keys

OPERATORS: dict[Role, Operator] = {
    Role.IS: "in",
    Role.ALSO: "in",
    Role.SAME: "in",
    Role.CHECK: "in",
    Role.NOT: "not_in",
}
OPERATORS |= {Role.MIN: "at_least", Role.OVER: "more_than", Role.MAX: "at_most", Role.UNDER: "less_than"}
_SURE_ALONE = 0.8
"""How sure the reader must be of a span that the tracker did not notice."""
_TAKES_NO_HINTS = frozenset({Intent.UNDO, Intent.CLEAR, Intent.COMPARE, Intent.CANCEL})
"""The tracker was never shown such messages, so what it reads into them is noise."""


def said_wishes(links: Sequence[Link], scene: Scene) -> list[Move]:
    """What the reader found."""
    moves = [move for link in links for move in _wish(link, links, scene)]
    merged: dict[object, Move] = {}
    for number, move in enumerate(moves):
        if not isinstance(move, Constrain) or move.condition.operator not in ("in", "not_in"):
            merged[number] = move
            continue
        key = move.domain, move.condition.column, move.condition.operator
        earlier = merged.get(key)
        merged[key] = _either(earlier, move, scene) if isinstance(earlier, Constrain) else move
    return list(merged.values())


def _either(first: Constrain, second: Constrain, scene: Scene) -> Constrain:
    """Two values of a search are alternatives. A booking takes one, so it takes the later and is in doubt."""
    values = tuple(dict.fromkeys(first.condition.values + second.condition.values))
    column = scene.values.columns[first.domain, first.condition.column]
    if column.is_detail or column.kind in (Kind.YESNO, Kind.TIME):
        return replace(second, is_sure=second.is_sure and len(values) == 1)
    assert first.span and second.span
    condition, span = replace(first.condition, values=values), (first.span[0], second.span[1])
    return replace(first, condition=condition, span=span, is_sure=first.is_sure and second.is_sure)


def _wish(link: Link, links: Sequence[Link], scene: Scene) -> Iterator[Move]:
    span, domain, role = link.span, link.domain, link.span.role
    where = {"domain": domain, "span": (span.start, span.end)}
    if role in (Role.ASK, Role.CHECK):
        return
    if link.column is None:
        if (
            role not in (Role.ANY, Role.OLD, Role.SAME)
            and span.chance >= _SURE_ALONE
            and not _is_spoken_for(link, scene)
        ):
            yield Unclear(span.text, **where)
        return
    pair = domain, link.column
    column, slot, held = scene.values.columns[pair], scene.values.schema.slot(*pair), scene.record.state.get(domain, {})
    is_tracked = scene.tracks.changes.get(pair) is not None
    if role in ORDERING:
        yield _ordering(link, scene)
    elif role == Role.ANY:
        is_set = link.column in held or any(c.column == link.column for c in scene.record.conditions.get(domain, ()))
        if is_tracked or is_set or pair == scene.asked:
            yield Drop(link.column, is_indifferent=slot.tracked, **where)
    elif role == Role.OLD:
        is_replaced = any(other.column == link.column and other.span.role != Role.OLD for other in links)
        if not is_replaced and link.value in held.get(link.column, "").split("|"):
            yield Drop(link.column, **where)
    elif link.value is None:
        yield from _unread(link, scene)
    elif scene.values.is_noun(span.text, domain) and role == Role.IS and not (is_tracked or pair == scene.asked):
        return  # "A hotel" is any place to stay, unless the tracker takes it for the type.
    elif (
        span.chance < _SURE_ALONE and not is_tracked and not any(m.start <= span.start < m.end for m in scene.mentions)
    ):
        return
    elif link.column == scene.values.schema.domains[domain].key and not slot.tracked and role == Role.IS:
        yield Select(name=link.value, **where)
    elif condition := _condition(link, scene):
        is_sure = link.is_sure and (not column.is_detail or role not in (Role.ALSO, Role.NOT))
        yield Constrain(condition, role == Role.ALSO, is_sure, **where)
        if link.guess:
            yield Unclear(span.text, "value", link.column, replace(condition, values=(link.guess,)), **where)
    elif role != Role.NOT or not column.is_detail:
        yield Unclear(
            span.text, "value" if column.is_detail else "wish", link.column if column.is_detail else None, **where
        )
    elif link.value == held.get(link.column):
        yield Drop(link.column, **where)


def _is_spoken_for(link: Link, scene: Scene) -> bool:
    """Words that only say what is sought, or that the tracker has a place for."""
    keys = set(value_keys(link.span.text))
    is_tracked = any(keys & set(value_keys(value)) for value in scene.tracks.changes.values())
    return is_tracked or scene.values.domain_of(link.span.text) == link.domain


def _ordering(link: Link, scene: Scene) -> Move:
    span, column = link.span, str(link.column)
    where = {"domain": link.domain, "span": (span.start, span.end)}
    if not scene.values.database.is_ordered(link.domain, column):
        return Unclear(span.text, **where)
    if span.role in (Role.LOW, Role.HIGH):
        return Sort(Order(column, span.role == Role.HIGH), **where)
    return Constrain(Condition(column, "more_than" if span.role == Role.HIGHER else "less_than", ()), **where)


def _unread(link: Link, scene: Scene) -> Iterator[Move]:
    """The words belong to a column, and are none of its values."""
    span, column = link.span, str(link.column)
    where = {"domain": link.domain, "span": (span.start, span.end)}
    described = scene.values.columns[link.domain, column]
    if described.kind == Kind.TIME and not described.is_detail and (part := grammar.part_of_day(span.text)):
        bounds: list[tuple[Operator, str | None]] = [("at_least", part[0]), ("less_than", part[1])]
        yield from (Constrain(Condition(column, op, (time,)), **where) for op, time in bounds if time)
    elif span.role != Role.SAME and span.chance >= _SURE_ALONE and not scene.tracks.changes.get((link.domain, column)):
        operator = OPERATORS[span.role]
        guess = Condition(column, operator, (link.guess,)) if link.guess and operator in ("in", "not_in") else None
        if described.kind in (Kind.TEXT, Kind.NAME):
            yield Unclear(span.text, **where)
        elif not scene.values.is_noun(span.text, link.domain):
            yield Unclear(span.text, "value", column, guess, **where)


def _condition(link: Link, scene: Scene) -> Condition | None:
    """None where the column cannot take the operator."""
    pair, value = (link.domain, str(link.column)), str(link.value)
    column, slot, operator = scene.values.columns[pair], scene.values.schema.slot(*pair), OPERATORS[link.span.role]
    if column.kind == Kind.YESNO:
        return Condition(pair[1], "in", ("no" if operator == "not_in" else "yes",))
    if column.is_detail:
        is_exact = operator == "in" or (column.kind != Kind.NUMBER and operator != "not_in")
        return Condition(pair[1], "in", (value,)) if is_exact else None
    if column.kind == Kind.TIME and operator in ("in", "more_than", "less_than") and slot.filter != "equal":
        own = LOWER_BOUNDS if slot.filter == "at_least" else UPPER_BOUNDS
        operator = own[0] if operator == "in" or operator in own else operator  # "After 9" takes the 09:00 too.
    elif operator == "in" and slot.filter in ("at_least", "at_most"):
        operator = "at_least" if slot.filter == "at_least" else "at_most"
    if operator not in ("in", "not_in") and not scene.values.database.is_ordered(*pair):
        return Condition(pair[1], "in", (value,)) if column.kind in (Kind.DAY, Kind.PLACE) else None
    return Condition(pair[1], operator, (value,))


def tracked_wishes(links: Sequence[Link], said: Sequence[Move], domain: str, scene: Scene) -> list[Move]:
    """What only the tracker found: values that the reader passed over, and those that come from earlier turns."""
    intents, moves = scene.reading.intents, []
    if intents <= IDLE - {Intent.CHAT, Intent.DECLINE} or intents & _TAKES_NO_HINTS:
        return []
    taken = {(move.domain, move.condition.column) for move in every(Constrain, said)}
    taken |= {(move.domain, str(move.column)) for move in every(Drop, said)}
    taken |= {(move.domain, move.order.column) for move in every(Sort, said)}
    taken |= {(link.domain, str(link.column)) for link in links if link.span.role in (Role.ASK, Role.CHECK)}
    is_lost = any(link.column is None and link.span.chance >= _SURE_ALONE for link in links) or Intent.OTHER in intents
    for pair, value in scene.tracks.changes.items():
        if pair not in taken and (pair[0] in scene.offered or pair[0] == domain):
            moves += _tracked(pair, value, links, is_lost, scene)
    return moves


def _tracked(pair: Pair, value: str, links: Sequence[Link], is_lost: bool, scene: Scene) -> list[Move]:
    (domain, slot), record, column = pair, scene.record, scene.values.columns[pair]
    held = record.state.get(domain, {}).get(slot, "")
    if any(condition.column == slot for condition in record.conditions.get(domain, ())) or "|" in held:
        return []
    if not value:
        return []
    if value == DONTCARE:
        return [] if is_lost else [Drop(slot, is_indifferent=True, domain=domain)]
    span = _where_said(pair, value, scene)
    if span:
        clause = next((clause for clause in scene.reading.clauses if span[0] < clause.end), None)
        rivals = [
            link
            for link in links
            if link.span.start < span[1] and span[0] < link.span.end and link.span.role != Role.THING
        ]
        if (clause and clause.intent in IDLE) or any(
            link.column or link.span.role not in (Role.IS, Role.ASK) for link in rivals
        ):
            return []
    elif is_lost or scene.reading.intents <= IDLE:
        return []
    if column.kind == Kind.NAME and not span:
        return [Select(name=value, domain=domain)]
    spec = scene.values.schema.slot(*pair)
    operator: Operator = "at_least" if spec.filter == "at_least" else "at_most" if spec.filter == "at_most" else "in"
    is_sure = bool(span) or not column.is_detail
    return [Constrain(Condition(slot, operator, (value,)), is_sure=is_sure, domain=domain, span=span)]


def _where_said(pair: Pair, value: str, scene: Scene) -> tuple[int, int] | None:
    schema, words = scene.values.schema, [word for word in split_words(scene.message) if word.key]
    for mention in scene.mentions:
        if any(schema.spelling(entry.value) == schema.spelling(value) for entry in mention.entries):
            return mention.start, mention.end
    kind, keys = scene.values.columns[pair].kind, value_keys(value)
    for span in scene.reading.spans:
        if kind == Kind.TIME and grammar.parse_clock(span.text, "", None) in (
            value,
            f"{int(value[:2]) % 12:02d}{value[2:]}",
        ):
            return span.start, span.end
        if kind == Kind.YESNO and scene.values.is_about(span.text, pair):
            return span.start, span.end
    for first in range(len(words) - len(keys) + 1):
        if keys and [word.key for word in words[first : first + len(keys)]] == keys:
            return words[first].start, words[first + len(keys) - 1].end
    return None
