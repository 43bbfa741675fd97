"""The wishes and details that the reader found, as moves."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypedDict

from uniconv_hf.agent.moves import Constrain, Drop, Move, Select, Sort, Unclear
from uniconv_hf.agent.picking import every
from uniconv_hf.dialogue import DONTCARE, Pair, flatten
from uniconv_hf.language import grammar
from uniconv_hf.language.dates import WEEKDAYS
from uniconv_hf.query.tree import LOWER_BOUNDS, UPPER_BOUNDS, Condition, Operator, Order, state_operator
from uniconv_hf.reading import Intent, Kind, Role
from uniconv_hf.understand.scene import Scene
from uniconv_hf.understand.spans import ORDERING, Link, has_unit

OPERATORS: dict[Role, Operator] = {
    Role.IS: "in",
    Role.ALSO: "in",
    Role.SAME: "in",
    Role.CHECK: "in",
    Role.NOT: "not_in",
}
OPERATORS |= {Role.MIN: "at_least", Role.OVER: "more_than", Role.MAX: "at_most", Role.UNDER: "less_than"}
SURE_ALONE = 0.8
"""How sure the reader must be of a span that the tracker did not notice."""


class Where(TypedDict):
    domain: str
    span: tuple[int, int]


def said_wishes(links: Sequence[Link], scene: Scene) -> list[Move]:
    """What the reader found."""
    moves = _with_stay([move for link in links for move in _wish(link, links, scene)], scene)
    merged: dict[object, Move] = {}
    for number, move in enumerate(moves):
        if not isinstance(move, Constrain) or move.condition.operator not in ("in", "not_in"):
            merged[number] = move
            continue
        key = move.domain, move.condition.column, move.condition.operator
        earlier = merged.get(key)
        merged[key] = _either(earlier, move, scene) if isinstance(earlier, Constrain) else move
    return [_unless_all(move, scene) for move in merged.values()]


def _unless_all(move: Move, scene: Scene) -> Move:
    """ "A hotel or a guesthouse" leaves the type open."""
    if not isinstance(move, Constrain) or move.condition.operator != "in" or not move.condition.values[1:]:
        return move
    is_all = len(move.condition.values) >= len(scene.values.cells((move.domain, move.condition.column))) > 0
    return (
        Drop(move.condition.column, domain=move.domain, span=move.span)
        if is_all and scene.values.schema.slot(move.domain, move.condition.column).values
        else move
    )


def _with_stay(moves: list[Move], scene: Scene) -> list[Move]:
    """Two days of one booking are its first and its last, where it has a number of nights."""
    days = [
        m
        for m in every(Constrain, moves)
        if (c := scene.values.columns[m.domain, m.condition.column]).kind == Kind.DAY and c.is_detail
    ]
    nights = [
        pair for pair, column in scene.values.columns.items() if column.is_detail and "nights" in column.label.split()
    ]
    if (
        len(days) != 2
        or not (days[0].span and days[1].span)
        or not (pair := next((p for p in nights if p[0] == days[0].domain), None))
    ):
        return moves
    if not grammar.is_range(scene.message[days[0].span[1] : days[1].span[0]]):
        return moves
    first, end = (WEEKDAYS.index(day.condition.values[0]) for day in days)
    stay = replace(days[1], condition=Condition(pair[1], "in", (str((end - first) % 7 or 7),)))
    return [stay if move is days[1] else move for move in moves]


def _either(first: Constrain, second: Constrain, scene: Scene) -> Constrain:
    """Two values of a search are alternatives. A booking takes one, mostly the later, and is in doubt."""
    assert first.span and second.span
    values = tuple(dict.fromkeys(first.condition.values + second.condition.values))
    column = scene.values.columns[first.domain, first.condition.column]
    if column.is_detail and column.kind == Kind.NUMBER and grammar.is_a_sum(scene.message, first.span, second.span):
        total = str(sum(int(move.condition.values[0]) for move in (first, second)))
        return replace(first, condition=replace(first.condition, values=(total,)), span=(first.span[0], second.span[1]))
    if column.is_detail or column.kind in (Kind.YESNO, Kind.TIME):
        tracked = scene.tracks.changes.get((first.domain, first.condition.column))
        is_added = column.kind == Kind.PLACE or " and " in scene.message[first.span[1] : second.span[1]]
        is_stretch = column.kind == Kind.TIME and grammar.is_range(scene.message[first.span[1] : second.span[0]])
        kept = first if is_stretch or (is_added and first.condition.values == (tracked,)) else second
        return replace(kept, is_sure=second.is_sure and len(values) == 1)
    condition, span = replace(first.condition, values=values), (first.span[0], second.span[1])
    return replace(first, condition=condition, span=span, is_sure=first.is_sure and second.is_sure)


def _wish(link: Link, links: Sequence[Link], scene: Scene) -> Iterator[Move]:
    span, domain, role = link.span, link.domain, link.span.role
    where = where_of(link)
    if role in (Role.ASK, Role.CHECK) or is_a_topic(link, scene) or _is_a_reference(link, scene):
        return
    if link.column is None:
        if (
            role not in (Role.ANY, Role.OLD, Role.SAME)
            and span.chance >= SURE_ALONE
            and not any(map(scene.is_known, scene.tracked_at(span)))
        ):
            yield Unclear(span.text, **where)
        return
    pair = domain, link.column
    column, slot = scene.values.columns[pair], scene.values.schema.slot(*pair)
    held, tracked = scene.record.state.get(domain, {}).get(link.column, ""), scene.tracks.changes.get(pair)
    if role in ORDERING:
        is_vague = role in (Role.LOWER, Role.HIGHER) and tracked and domain not in scene.record.offers
        yield from [] if is_vague else [_ordering(link, scene)]
    elif role == Role.ANY:
        yield from _indifference(link, scene)
    elif role == Role.OLD:
        is_replaced = any(other.column == link.column and other.span.role != Role.OLD for other in links)
        if not is_replaced and link.value in held.split("|"):
            yield Drop(link.column, **where)
        elif not is_replaced and link.value and link.value == tracked:
            yield Constrain(Condition(link.column, state_operator(slot), (link.value,)), is_sure=False, **where)
    elif role == Role.SAME and (tracked or link.value is None):
        return  # The tracker's value is taken below, with the rest of its own.
    elif link.value is None:
        yield from _unread(link, links, scene)
    elif scene.values.is_noun(span.text, domain) and role == Role.IS and not _is_a_kind(link, links, scene):
        return  # "A hotel" is any place to stay, unless the tracker takes it for the type.
    elif not tracked and not _is_spelt_wish(link, scene):
        return
    elif column.kind == Kind.NAME and not slot.tracked and role == Role.IS:
        yield Select(name=link.value, **where)
    elif name := _named_by_its_time(link, scene):
        yield Select(name=name, **where)
    elif condition := _condition(link, scene):
        is_disputed = (
            tracked not in (None, "", DONTCARE, link.value) and pair in scene.tracked_places and column.is_detail
        )
        is_sure = link.is_sure and not is_disputed and not (column.is_detail and role == Role.ALSO)
        yield Constrain(condition, role == Role.ALSO, is_sure, **where)
        if link.guess:
            yield Unclear(span.text, "value", link.column, replace(condition, values=(link.guess,)), **where)
    elif role != Role.NOT or not column.is_detail:
        yield Unclear(span.text, "value", link.column, **where) if column.is_detail else Unclear(span.text, **where)
    elif link.value == held:
        yield Drop(link.column, **where)


def where_of(link: Link) -> Where:
    return {"domain": link.domain, "span": (link.span.start, link.span.end)}


def is_a_topic(link: Link, scene: Scene) -> bool:
    """In a question about a row, words that are no cell are what is asked about: "is there a vegan menu?"."""
    span, is_cell = link.span, link.value is not None and link.is_sure
    if span.clause.intent not in (Intent.ASK, Intent.HEDGE) or span.role != Role.IS or _is_a_reference(link, scene):
        return False
    return not is_cell and link.domain in scene.record.offers


def _is_a_reference(link: Link, scene: Scene) -> bool:
    """Words that only say what is sought or in which town, or point to an earlier row: "as the museum"."""
    span, column = link.span, scene.values.columns.get((link.domain, link.column or ""))
    if span.role not in (Role.IS, Role.SAME) or (link.value and column and column.kind != Kind.NAME):
        return False
    if link.value is None and scene.mentions_in(span) and scene.values.is_home(span.text):
        return True
    follows_same = any(other.role == Role.SAME and other.end <= span.start for other in scene.reading.spans)
    is_noun = scene.values.domain_of(span.text) in (link.domain, *scene.venues) and not (
        column and column.kind == Kind.CATEGORY
    )
    is_noun &= not (column and column.kind == Kind.NAME and span.text.split()[-1].istitle())
    return (follows_same and scene.referent(span.text) is not None) or (link.value is None and is_noun)


def _is_a_kind(link: Link, links: Sequence[Link], scene: Scene) -> bool:
    pair = link.domain, str(link.column)
    is_one_of_two = " or " in scene.message and sum(other.column == link.column for other in links) > 1
    return scene.tracks.changes.get(pair) == link.value or pair == scene.asked or is_one_of_two


def _is_bare_number(link: Link, scene: Scene) -> bool:
    """One that nothing ties to its column, as in "any of the 29"."""
    pair = link.domain, str(link.column)
    is_tied = has_unit(scene.message, pair, scene) or pair == scene.asked or scene.values.columns[pair].is_detail
    return link.span.role == Role.IS and link.span.text.isdecimal() and not is_tied


def _is_spelt_wish(link: Link, scene: Scene) -> bool:
    """A cell in a question is a wish if no row is in hand to be described by it, and a name always is."""
    is_name = scene.values.columns[link.domain, str(link.column)].kind == Kind.NAME
    pair = link.domain, str(link.column)
    if scene.values.columns[pair].kind == Kind.NUMBER and _is_bare_number(link, scene):
        return False
    if (
        link.span.clause.intent == Intent.ASK
        and scene.values.columns[pair].kind == Kind.PLACE
        and link.domain in scene.record.state
    ):
        return False
    is_description = link.span.clause.intent == Intent.ASK and link.domain in scene.record.offers and not is_name
    return not is_description and (bool(scene.mentions_in(link.span)) or link.span.chance >= SURE_ALONE)


def _named_by_its_time(link: Link, scene: Scene) -> str | None:
    """Once a time is wished for, "the 10:34" picks the match that has it."""
    domain, columns, database = link.domain, scene.values.columns, scene.values.database
    times = [
        slot for (owner, slot), c in columns.items() if owner == domain and c.kind == Kind.TIME and not c.is_detail
    ]
    state, key = scene.record.state.get(domain, {}), scene.values.schema.domains[domain].key
    if link.column not in times or link.span.role not in (Role.IS, Role.MAX) or domain not in scene.offered:
        return None
    was_shown = link.span.role == Role.IS or str(link.value).removeprefix("0") in scene.record.last_reply
    is_narrowed = was_shown and state.keys() & times and not scene.tracked_at(link.span)
    rows = database.query(domain, state).rows if is_narrowed else []
    rows += (
        scene.record.shown.get(domain, [])
        if scene.record.shown.get(domain, [])[1:] and link.span.role == Role.IS
        else []
    )
    return next(
        (row[str(key)].lower() for slot in (link.column, *times) for row in rows if row.get(slot) == link.value), None
    )


def is_worth_noting(pair: Pair, scene: Scene) -> bool:
    """That one time does not matter goes without saying where the other does."""
    columns = scene.values.columns
    given = [
        other
        for other, value in (flatten(scene.record.state) | scene.tracks.changes).items()
        if value not in ("", DONTCARE)
    ]
    has_other = any(other != pair and other[0] == pair[0] and columns[other].kind == Kind.TIME for other in given)
    return columns[pair].kind != Kind.TIME or not has_other or pair[1] in scene.record.state.get(pair[0], {})


def _indifference(link: Link, scene: Scene) -> Iterator[Move]:
    """The state says `dontcare` where the tracker agrees, where it replaces a wish, or where a value is needed."""
    domain, column, record = link.domain, str(link.column), scene.record
    spec = scene.values.schema.domains[domain]
    is_set = column in record.state.get(domain, {}) or any(
        c.column == column for c in record.conditions.get(domain, ())
    )
    is_set |= domain in record.sorts and record.sorts[domain].column == column
    is_needed = (domain, column) == scene.asked and column in "|".join(spec.needs + (spec.booking or [])).split("|")
    is_tracked = scene.tracks.changes.get((domain, column)) and is_worth_noting((domain, column), scene)
    if is_tracked or (link.span.chance >= SURE_ALONE and (is_set or is_needed)):
        yield Drop(column, is_indifferent=True, **where_of(link))


def _ordering(link: Link, scene: Scene) -> Move:
    span, column = link.span, str(link.column)
    where = where_of(link)
    if not scene.values.database.is_ordered(link.domain, column):
        return Unclear(span.text, **where)
    if span.role in (Role.LOW, Role.HIGH):
        return Sort(Order(column, span.role == Role.HIGH), **where)
    return Constrain(Condition(column, "more_than" if span.role == Role.HIGHER else "less_than", ()), **where)


def _unread(link: Link, links: Sequence[Link], scene: Scene) -> Iterator[Move]:
    """The words belong to a column, and are none of its values."""
    span, pair, where = link.span, (link.domain, str(link.column)), where_of(link)
    column = scene.values.columns[pair]
    if column.kind == Kind.TIME and not column.is_detail and (part := grammar.part_of_day(span.text)):
        bounds: list[tuple[Operator, str | None]] = [("at_least", part[0]), ("less_than", part[1])]
        if pair not in scene.tracked_places and not any(
            grammar.parse_clock(k.span.text, "", None) for k in links if k.value
        ):
            yield from (Constrain(Condition(pair[1], op, (time,)), **where) for op, time in bounds if time)
        return
    is_tracked = scene.tracks.changes.get(pair) and pair not in scene.tracks.unsaid and not link.guess
    is_tracked = is_tracked and not (column.kind == Kind.NUMBER and grammar.is_signed(scene.message, span.start))
    if span.chance < SURE_ALONE or is_tracked or span.text.lower() in ("me", "one", "us"):
        return
    is_given = column.kind == Kind.NUMBER and any(other.column == link.column and other.value for other in links)
    operator = OPERATORS[span.role]
    guess = Condition(pair[1], operator, (link.guess,)) if link.guess and operator in ("in", "not_in") else None
    if column.kind in (Kind.TEXT, Kind.NAME) or (
        column.kind == Kind.PLACE and (grammar.parse_day(span.text, scene.today) or grammar.parse_count(span.text))
    ):
        yield Unclear(span.text, **where)
    elif not (scene.values.is_noun(span.text, link.domain) or is_given):
        yield Unclear(span.text, "value", pair[1], guess, **where)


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
