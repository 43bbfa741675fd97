"""A message's moves, from its clauses, its spans and the tracker's changes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from uniconv_hf.agent import moves as m
from uniconv_hf.agent.acts import Failure, Propose, Request
from uniconv_hf.agent.picking import every, has, last
from uniconv_hf.agent.understand import grammar
from uniconv_hf.agent.understand.focus import Focus
from uniconv_hf.agent.understand.hints import tracked_wishes, vacated_ends
from uniconv_hf.agent.understand.reader import Clause
from uniconv_hf.agent.understand.scene import IDLE, Scene
from uniconv_hf.agent.understand.spans import ORDERING, Link, link
from uniconv_hf.agent.understand.tidying import reconciled
from uniconv_hf.agent.understand.wishes import is_a_topic, said_wishes, where_of
from uniconv_hf.query import Condition, Order
from uniconv_hf.reading import Intent, Kind, Role
from uniconv_hf.schema import REFERENCE
from uniconv_hf.text import split_words

PLAIN_REQUEST, PLAIN_YES = 0.9, 0.7
"""How sure the reader must be of consent: to book at once, and to take a yes for one. Chosen on validation cases."""
_FAINT_REQUEST, _PLAIN_QUESTION = 0.05, 0.995
_DOUBTS = frozenset({Intent.HEDGE, Intent.MUSE, Intent.DECLINE, Intent.CANCEL, Intent.UNDO})
_OF_A_DOMAIN = frozenset({Intent.FIND, Intent.ASK, Intent.PICK, Intent.ANOTHER})
_ANSWERS = frozenset(
    {
        Intent.FIND,
        Intent.BOOK,
        Intent.CHANGE,
        Intent.YES,
        Intent.NO,
        Intent.CHAT,
        Intent.THANKS,
        Intent.STATUS,
        Intent.PICK,
    }
)
_BARE: dict[Intent, m.Move] = {
    Intent.MUSE: m.Suppose(),
    Intent.NO: m.Deny(),
    Intent.DECLINE: m.Deny(of_booking=True),
    Intent.ANOTHER: m.Select(is_other=True),
    Intent.UNDO: m.Undo(),
    Intent.CLEAR: m.Drop(),
    Intent.LIST: m.List(),
    Intent.COUNT: m.List(only_count=True),
    Intent.CHANGE: m.Change(),
    Intent.CANCEL: m.Cancel(),
    Intent.STATUS: m.Status(),
    Intent.HUMAN: m.HandOff(),
    Intent.HELP: m.Greet(),
    Intent.THANKS: m.Close(),
    Intent.BYE: m.Close(is_final=True),
    Intent.FIND: m.Search(),
    Intent.PICK: m.Select(),
}


@dataclass(frozen=True)
class Meaning:
    domain: str
    moves: list[m.Move]


def meaning_of(scene: Scene) -> Meaning:
    scene = reconciled(scene)
    focus, reading = Focus(scene), scene.reading
    if foreign := _foreign_clauses(scene, focus):
        clauses = {
            clause: replace(clause, intent=Intent.OTHER) if clause in foreign else clause for clause in reading.clauses
        }
        spans = [replace(span, clause=clauses[span.clause]) for span in reading.spans]
        return meaning_of(replace(scene, reading=replace(reading, clauses=list(clauses.values()), spans=spans)))
    links = [
        link(span, focus.of_span(span), scene)
        for span in reading.spans
        if span.role not in (Role.THING, Role.NTH) and span.clause.intent not in IDLE
    ]
    compared = [found for found in links if found.span.clause.intent == Intent.COMPARE]
    said = said_wishes([found for found in links if found not in compared], scene)
    moves = [*said, *tracked_wishes(links, said, focus.domain, scene)]
    moves += vacated_ends(moves, scene)
    for clause in reading.clauses:
        own = [found for found in links if found.span.clause == clause]
        span, domain = (clause.start, clause.end), focus.of_clause(clause)
        moves += [
            replace(move, domain=move.domain or domain, span=move.span or span)
            for move in _of_clause(clause, own, domain, scene)
        ]
    moves += _tracked_questions(moves, focus.domain, scene)
    moves += _implied_request(moves, focus.domain, scene)
    moves = _with_leftovers_doubted(moves, scene)
    return Meaning(focus.domain, sorted(moves, key=lambda move: move.span or (-1, -1)))


def _foreign_clauses(scene: Scene, focus: Focus) -> list[Clause]:
    """Those that seek a thing which is in no domain, and which the tracker cannot place either: "book me a flight"."""
    foreign = [
        c for c in scene.reading.clauses if c.intent in _OF_A_DOMAIN and not (focus.is_backed or scene.reading.spans)
    ]
    for clause in scene.reading.clauses:
        things = [s for s in scene.reading.spans if s.clause == clause and s.role == Role.THING and s.chance > 0.8]
        is_placed = (
            any(span.clause == clause for span in focus.anchors) or max(scene.tracks.focus.values(), default=1) > 0.95
        )
        is_sought = things and clause.intent in (Intent.FIND, Intent.BOOK, Intent.MUSE) and not is_placed
        if is_sought and all(scene.values.is_foreign(thing.text, focus.domain) for thing in things):
            foreign.append(clause)
    return foreign


def _of_clause(clause: Clause, links: Sequence[Link], domain: str, scene: Scene) -> Iterator[m.Move]:
    intent, reading = clause.intent, scene.reading
    shown = len(scene.record.shown.get(domain, ()))
    counted = [span for span in reading.spans if span.clause == clause and span.role == Role.NTH]
    positions = tuple(dict.fromkeys(at for span in counted for at in grammar.parse_positions(span.text, shown)))
    names = tuple(
        str(k.value) for k in links if k.value and scene.values.columns[k.domain, str(k.column)].kind == Kind.NAME
    )
    if intent == Intent.COMPARE:
        spelt = scene.values.names(scene.message[clause.start : clause.end])
        names = tuple(dict.fromkeys([*names, *(entry.value.lower() for entry in spelt if entry.domain == domain)]))
    if intent == Intent.COMPARE or (intent == Intent.ASK and len(positions) + len(names) > 1):
        yield from _comparison(links, positions, names, scene)
        return
    if _asks_for_reference(clause, domain, scene):
        yield m.Status()
        links = [found for found in links if found.column]
        if intent in (Intent.LIST, Intent.ASK, Intent.OTHER, Intent.FIND) and not links:
            return
    if positions and intent not in IDLE:
        yield m.Select(positions[-1], span=(counted[0].start, counted[-1].end))
        if len(positions) > 1:
            yield m.Unclear(scene.message[counted[0].start : counted[-1].end])
    questions = [
        _question(found, scene)
        for found in links
        if found.span.role in (Role.ASK, Role.CHECK) or is_a_topic(found, scene)
    ]
    yield from questions
    is_plain = reading.intents.isdisjoint(_DOUBTS)
    if intent == Intent.BOOK:
        is_answer = has(Request, scene.record.acts) and domain in scene.record.wants_booking
        yield m.Book(
            is_plain and reading.consent >= PLAIN_REQUEST and (not is_answer or _is_plain_answer(scene)),
            is_answer,
            not is_plain or reading.consent < _FAINT_REQUEST,
        )
    elif intent == Intent.YES:
        yield m.Affirm(is_plain and reading.consent >= PLAIN_YES)
        if scene.asked and scene.values.columns[scene.asked].kind == Kind.YESNO and not reading.spans:
            yield m.Constrain(Condition(scene.asked[1], "in", ("yes",)), domain=scene.asked[0])
    elif intent == Intent.ASK and not questions:
        yield m.Ask()
    elif intent == Intent.UNDO and domain != scene.record.domain:
        yield m.Search()  # "Back to the restaurant" changes the subject, and nothing in it.
    elif intent == Intent.OTHER:
        yield m.Unclear(scene.message[clause.start : clause.end], "off_topic")
    elif intent in _BARE and not (intent == Intent.PICK and positions):
        yield _BARE[intent]


def _asks_for_reference(clause: Clause, domain: str, scene: Scene) -> bool:
    """The reference is no column that the reader sees, so the tracker and the schema's own words for it decide."""
    is_tracked = any(REFERENCE in slots for slots in scene.tracks.requested.values())
    is_open = clause.intent not in (Intent.STATUS, Intent.DECLINE, Intent.CANCEL, Intent.MUSE)
    has_one = REFERENCE in scene.values.schema.domains[domain].slots
    return (
        is_tracked
        and is_open
        and has_one
        and scene.values.is_about(scene.message[clause.start : clause.end], (domain, REFERENCE))
    )


def _is_plain_answer(scene: Scene) -> bool:
    """A bare value is easily given in passing: "I can't do Saturday". So an answer has to be a usual one, too."""
    needed = _PLAIN_QUESTION if "?" in scene.message and Intent.ASK not in scene.reading.intents else PLAIN_REQUEST
    return scene.reading.is_usual_answer and scene.reading.consent >= needed


def _question(found: Link, scene: Scene) -> m.Ask:
    span, column = found.span, found.column
    where = where_of(found)
    if column is None or is_a_topic(found, scene):
        return m.Ask(topic=span.text, **where)
    kind = scene.values.columns[found.domain, column].kind
    is_checked = span.role == Role.CHECK and found.value and kind in (Kind.CATEGORY, Kind.DAY, Kind.PLACE)
    if span.role == Role.CHECK and kind == Kind.CATEGORY and (found.value is None or not found.is_sure):
        return m.Ask(topic=span.text, **where)
    return m.Ask(column, whether=Condition(column, "in", (str(found.value),)) if is_checked else None, **where)


def _comparison(
    links: Sequence[Link], positions: tuple[int, ...], names: tuple[str, ...], scene: Scene
) -> Iterator[m.Move]:
    order, columns = None, []
    for found in links:
        if found.column is None:
            yield m.Ask(topic=found.span.text, span=(found.span.start, found.span.end))
        elif found.span.role in ORDERING and scene.values.database.is_ordered(found.domain, found.column):
            order = Order(found.column, found.span.role in (Role.HIGH, Role.HIGHER))
        elif found.value not in names:
            columns.append(found.column)
    if order or columns or all(found.column for found in links):
        yield m.Compare(order, tuple(dict.fromkeys(columns)), positions, names)


def _tracked_questions(moves: Sequence[m.Move], domain: str, scene: Scene) -> list[m.Move]:
    """The tracker's requests, unless the reader has a better account of the question."""
    asks = every(m.Ask, moves)
    has_other_account = any(ask.topic or ask.whether for ask in asks) or has(m.Sort, moves) or has(m.Compare, moves)
    if has_other_account or scene.reading.intents <= IDLE | {Intent.UNDO, Intent.MUSE}:
        return []
    known = {ask.column for ask in asks} | {move.condition.column for move in every(m.Constrain, moves)} | {REFERENCE}
    slots = scene.values.schema.domains[domain].slots
    requested = [slot for other in scene.tracks.requested.values() for slot in other if slot in slots]
    return [m.Ask(slot, domain=domain) for slot in dict.fromkeys(requested) if slot not in known]


def _implied_request(moves: Sequence[m.Move], domain: str, scene: Scene) -> list[m.Move]:
    """A request that no clause states: an answer, a retry with other details, or one that both models hear."""
    record, reading, request = scene.record, scene.reading, last(Request, scene.record.acts)
    if has(m.Book, moves) or has(Propose, record.acts) or not reading.intents <= _ANSWERS | {Intent.ASK}:
        return []
    given = [move for move in every(m.Constrain, moves) if move.domain == domain and move.span]
    details = [move for move in given if scene.values.columns[domain, move.condition.column].is_detail]
    is_sure, is_tracked = reading.consent >= PLAIN_REQUEST, REFERENCE in scene.tracks.requested.get(domain, ())
    span = given[0].span if given else (0, len(scene.message))
    if request and request.for_booking and request.domain == domain:
        return [m.Book(_is_plain_answer(scene), is_answer=True, domain=domain, span=span)] if given else []
    if domain in record.wants_booking and (details or (is_tracked and not has(Failure, record.acts))):
        is_retry = is_sure or (len(details) == len(given) and not has(m.Ask, moves))
        return [m.Book(is_retry and reading.is_usual_answer, is_answer=True, domain=domain, span=span)]
    return [m.Book(domain=domain, span=span)] if details and is_sure and is_tracked else []


def _with_leftovers_doubted(moves: Sequence[m.Move], scene: Scene) -> list[m.Move]:
    """A number that no span accounts for, or that needs working out, may be a second reading of a detail."""
    spans = [(span.start, span.end) for span in scene.reading.spans]
    spans += [move.span for move in every(m.Constrain, moves) if move.span]
    asking = [clause for clause in scene.reading.clauses if clause.intent in (Intent.BOOK, Intent.FIND, Intent.CHANGE)]
    is_left = any(
        any(map(str.isdecimal, word.key))
        and word.text.lower() != "one"
        and not any(a <= word.start < b for a, b in spans)
        for word in split_words(scene.message)
        if any(clause.start <= word.start < clause.end for clause in asking)
    )
    is_left |= any(grammar.has_arithmetic(scene.message[clause.start : clause.end]) for clause in asking)
    return [
        replace(move, is_plain=False) if is_left and isinstance(move, m.Book | m.Affirm) else move for move in moves
    ]
