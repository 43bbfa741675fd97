"""The wishes that only the tracker found: those that the reader passed over, and those from earlier turns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from uniconv_hf.agent.moves import Constrain, Drop, Move, Select, Sort, Unclear
from uniconv_hf.agent.picking import every
from uniconv_hf.dialogue import DONTCARE, Pair
from uniconv_hf.query.tree import Condition, state_operator
from uniconv_hf.reading import Intent, Kind, Role
from uniconv_hf.understand.scene import IDLE, Scene
from uniconv_hf.understand.spans import Link
from uniconv_hf.understand.wishes import SURE_ALONE, is_a_topic, is_worth_noting

_UNKNOWN_TO_IT = frozenset({Intent.UNDO, Intent.CLEAR, Intent.COMPARE, Intent.CANCEL})
"""The tracker was never shown such messages, so what it reads into them is noise."""
_QUESTIONS = (Role.ASK, Role.CHECK)


def tracked_wishes(links: Sequence[Link], said: Sequence[Move], domain: str, scene: Scene) -> list[Move]:
    intents = scene.reading.intents
    if intents <= IDLE - {Intent.CHAT, Intent.DECLINE} or intents & _UNKNOWN_TO_IT:
        return []
    taken = {(move.domain, move.condition.column) for move in every(Constrain, said) if not _leaves_open(move, scene)}
    taken |= {(move.domain, str(move.column)) for move in said if isinstance(move, Drop | Unclear)}
    taken |= {(move.domain, move.order.column) for move in every(Sort, said)}
    is_lost = Intent.OTHER in intents or any(
        (link.column is None and link.span.role in _QUESTIONS and link.span.chance >= SURE_ALONE)
        or is_a_topic(link, scene)
        for link in links
    )
    moves = [
        move
        for pair, value in scene.tracks.changes.items()
        if pair not in taken and (pair[0] in scene.offered or pair[0] == domain)
        for move in _tracked(pair, value, links, is_lost, scene)
    ]
    doubled = [move for move in every(Constrain, moves) if _is_the_other_end(move, [*said, *moves], scene)]
    return [move for move in moves if move not in doubled] + [
        other for move in doubled for other in _other_venue(move, scene)
    ]


def vacated_ends(moves: Sequence[Move], scene: Scene) -> list[Move]:
    """A place or time that the user gives to one end of a trip leaves the other: "no, from Oxbury"."""
    given, columns = (
        {(move.domain, move.condition.column): move for move in every(Constrain, moves)},
        scene.values.columns,
    )
    return [
        Drop(slot, domain=domain, span=move.span)
        for (domain, column), move in given.items()
        for slot, value in scene.record.state.get(domain, {}).items()
        if move.span
        and (domain, slot) not in given
        and (value,) == move.condition.values == (scene.tracks.changes.get((domain, column)),)
        if columns[domain, slot].kind == columns[domain, column].kind
        and columns[domain, slot].kind in (Kind.PLACE, Kind.TIME)
    ]


def _leaves_open(move: Constrain, scene: Scene) -> bool:
    """In "a hotel, not a guesthouse" the tracker may have what is wanted, where the reader has only what is not."""
    pair = move.domain, move.condition.column
    is_other = scene.tracks.changes.get(pair) not in move.condition.values
    return move.condition.operator == "not_in" and is_other and pair in scene.tracked_places


def _other_venue(move: Constrain, scene: Scene) -> list[Move]:
    """A trip "between the two" is decoded with one venue at both ends. The other end is the other venue."""
    schema, column = scene.values.schema, scene.values.columns[move.domain, move.condition.column]
    names = {row[str(schema.domains[owner].key)].lower() for owner, row in scene.venues.items()}
    others = names - {*move.condition.values}
    is_open = move.condition.column not in scene.record.state.get(move.domain, {})
    if not (column.kind == Kind.PLACE and column.is_detail and is_open and len(names) == 2 and len(others) == 1):
        return []
    return [
        replace(
            move, condition=replace(move.condition, values=tuple(others)), is_sure=_points_back("", scene), span=None
        )
    ]


def _tracked(pair: Pair, value: str, links: Sequence[Link], is_lost: bool, scene: Scene) -> Iterator[Move]:
    """`is_lost` says that the message speaks of something that the tracker has no slot for."""
    (domain, slot), record, column = pair, scene.record, scene.values.columns[pair]
    held = record.state.get(domain, {}).get(slot, "")
    if "|" in held or any(condition.column == slot for condition in record.conditions.get(domain, ())):
        return
    if not value:
        is_changing = not is_lost and any(link.span.role not in _QUESTIONS for link in links)
        if (
            is_changing
            and held
            and (column.kind == Kind.TIME or (column.kind == Kind.NAME and domain in record.chosen))
        ):
            yield Drop(slot, domain=domain)
        return
    if value == DONTCARE:
        if not is_lost and column.kind != Kind.NAME and _is_indifferent(pair, bool(held), links, scene):
            yield Drop(slot, is_indifferent=True, domain=domain)
        return
    condition, span = (
        Condition(slot, state_operator(scene.values.schema.slot(*pair)), (value,)),
        scene.tracked_places.get(pair),
    )
    if any(link.column == slot and link.domain == domain and link.span.role in _QUESTIONS for link in links):
        if span and not is_lost and _holds(condition, domain, scene):
            yield Constrain(condition, domain=domain)
    elif span:
        clause = next((clause for clause in scene.reading.clauses if span[0] < clause.end), None)
        rivals = [
            link
            for link in links
            if link.span.start < span[1] and span[0] < link.span.end and link.span.role != Role.SAME
        ]
        is_taken = any(
            (link.column and link.value) or link.span.role != Role.IS or is_a_topic(link, scene) for link in rivals
        )
        is_taken |= not scene.is_known(pair) and any(link.column is None for link in rivals)
        is_taken |= any(s.role == Role.NTH and s.start < span[1] and span[0] < s.end for s in scene.reading.spans)
        if not (
            is_taken
            or (clause and clause.intent in IDLE and clause.chance >= SURE_ALONE)
            or (is_lost and clause and clause.intent == Intent.ASK)
        ):
            yield Constrain(condition, domain=domain, span=span)
    elif is_lost or scene.reading.intents <= IDLE or _is_invented(pair, links, scene):
        return
    elif column.kind == Kind.NAME:
        yield Select(name=value, domain=domain)
    else:
        yield Constrain(condition, is_sure=not column.is_detail or _points_back(value, scene), domain=domain)


def _is_invented(pair: Pair, links: Sequence[Link], scene: Scene) -> bool:
    """A value that nobody said may stand for a hint at one of a closed set, or for "the same"."""
    is_hinted = bool(scene.values.schema.slot(*pair).values) and not links
    is_unsaid = pair in scene.tracks.unsaid and scene.values.columns[pair].kind == Kind.CATEGORY
    return is_unsaid and not is_hinted and not any(link.span.role == Role.SAME for link in links)


def _is_indifferent(pair: Pair, is_held: bool, links: Sequence[Link], scene: Scene) -> bool:
    """A user who gives another wish has passed over the question, not answered it."""
    is_said = any(link.span.role == Role.ANY for link in links)
    is_answer = not is_held and (Intent.NO in scene.reading.intents or not any(link.value for link in links))
    return (is_said or is_answer or pair in scene.tracks.leading) and is_worth_noting(pair, scene)


def _points_back(value: str, scene: Scene) -> bool:
    """Whether some words ask for a value from earlier: "the same day", "both places", or "the hotel" for its name."""
    schema, spans = scene.values.schema, scene.reading.spans
    meant = {scene.referent(span.text) for span in spans if span.role in (Role.THING, Role.IS)}
    names = {row[str(schema.domains[owner].key)].lower() for owner, row in scene.venues.items() if owner in meant}
    return value in names or any(span.role == Role.SAME for span in spans)


def _holds(condition: Condition, domain: str, scene: Scene) -> bool:
    """A question is also a wish, unless that would rule out the row that it is about."""
    row, schema = scene.record.offers.get(domain), scene.values.schema
    cell, [value] = (row or {}).get(condition.column, ""), condition.values
    return row is None or schema.canonical(domain, condition.column, cell) == schema.canonical(
        domain, condition.column, value
    )


def _is_the_other_end(move: Move, moves: Sequence[Move], scene: Scene) -> bool:
    """One place or time fills one end of a trip. The tracker's gives way to a said or an earlier one."""
    if not isinstance(move, Constrain):
        return False
    columns, pair = scene.values.columns, (move.domain, move.condition.column)
    ends: dict[Pair, tuple[str, ...]] = {
        (move.domain, slot): (value,)
        for slot, value in scene.record.state.get(move.domain, {}).items()
        if not move.span
    }
    ends |= {
        (other.domain, other.condition.column): other.condition.values
        for other in every(Constrain, moves[: moves.index(move)])
    }
    return columns[pair].kind in (Kind.PLACE, Kind.TIME) and any(
        other != pair
        and other[0] == pair[0]
        and columns[other].kind == columns[pair].kind
        and values == move.condition.values
        for other, values in ends.items()
    )
