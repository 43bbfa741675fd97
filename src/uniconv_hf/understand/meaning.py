"""A message's moves, from its clauses, its spans and the tracker's changes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from uniconv_hf.agent import moves as m
from uniconv_hf.agent.picking import every, has
from uniconv_hf.language import grammar
from uniconv_hf.query.tree import Condition, Order
from uniconv_hf.reading import Intent, Kind, Role
from uniconv_hf.schema import REFERENCE
from uniconv_hf.understand.days import with_dates
from uniconv_hf.understand.focus import Focus
from uniconv_hf.understand.hints import tracked_wishes, vacated_ends
from uniconv_hf.understand.parse import BARE_MOVES, Parse
from uniconv_hf.understand.reader import Clause
from uniconv_hf.understand.requests import agreement, implied_request, stated_request, with_leftovers_doubted
from uniconv_hf.understand.scene import IDLE, Scene
from uniconv_hf.understand.spans import ORDERING, Link, link
from uniconv_hf.understand.tidying import reconciled
from uniconv_hf.understand.wishes import is_a_topic, said_wishes, where_of

_SURE_OF_A_SUMMARY = 0.8
_OF_A_DOMAIN = frozenset({Intent.FIND, Intent.ASK, Intent.PICK, Intent.ANOTHER})


def sums_up(scene: Scene) -> bool:
    """Whether a message asks for an average, for a column's values, or for the first few rows in some order."""
    roles = {span.role for span in scene.reading.spans if span.chance * span.role_chance > _SURE_OF_A_SUMMARY}
    is_listed = Role.KINDS in roles and scene.reading.intents <= {Intent.LIST, Intent.COUNT}
    return Role.MEAN in roles or is_listed or (Role.TOP in roles and not roles.isdisjoint(ORDERING))


def meaning_of(scene: Scene) -> Parse:
    scene = reconciled(scene)
    focus, reading = Focus(scene), scene.reading
    if foreign := _foreign_clauses(scene, focus):
        return meaning_of(replace(scene, reading=reading.with_intent(Intent.OTHER, foreign)))
    links = [
        link(span, focus.of_span(span), scene)
        for span in reading.spans
        if span.role not in (Role.THING, Role.NTH, Role.TOP, Role.WHOLE) and span.clause.intent not in IDLE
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
    spec, requested = scene.values.schema.domains[focus.domain], scene.tracks.requested.get(focus.domain, ())
    moves = with_dates(_apart_from_contacts(moves, scene), focus.domain, scene.values.schema, scene)
    moves += implied_request(moves, focus.domain, spec, scene, REFERENCE in requested)
    moves = with_leftovers_doubted(moves, scene)
    return Parse(focus.domain, sorted(moves, key=lambda move: move.span or (-1, -1)), scene.reading)


def _apart_from_contacts(moves: list[m.Move], scene: Scene) -> list[m.Move]:
    """The tracker knows of no contact, so it may take a name for a venue's, or a phone number's digits for a party."""
    places = [contact.span for contact in scene.contacts if contact.span]
    is_only_contact = bool(places) and not scene.reading.spans
    return [
        move
        for move in moves
        if not isinstance(move, m.Constrain | m.Select | m.Drop | m.Ask)
        or not (
            is_only_contact
            or (move.span and any(a <= move.span[0] < b for a, b in places) and not isinstance(move, m.Ask))
        )
    ] + [*scene.contacts]


def _foreign_clauses(scene: Scene, focus: Focus) -> list[Clause]:
    """Those that seek a thing which is in no domain, and which the tracker cannot place either: "book me a flight"."""
    is_empty = not (focus.is_backed or scene.reading.spans or scene.led_places)
    foreign = [clause for clause in scene.reading.clauses if clause.intent in _OF_A_DOMAIN and is_empty]
    for clause in scene.reading.clauses:
        things = [s for s in scene.reading.spans if s.clause == clause and s.role == Role.THING and s.chance > 0.8]
        is_placed = (
            any(span.clause == clause for span in focus.anchors) or max(scene.tracks.focus.values(), default=1) > 0.95
        )
        is_placed |= any(clause.start <= at < clause.end for at, _ in scene.led_places.values())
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
    if intent == Intent.BOOK:
        yield stated_request(domain, scene)
    elif intent == Intent.YES:
        yield agreement(scene)
        if scene.asked and scene.values.columns[scene.asked].kind == Kind.YESNO and not reading.spans:
            yield m.Constrain(Condition(scene.asked[1], "in", ("yes",)), domain=scene.asked[0])
    elif intent == Intent.ASK and not questions:
        yield m.Ask()
    elif intent == Intent.UNDO and domain != scene.record.domain:
        yield m.Search()  # "Back to the restaurant" changes the subject, and nothing in it.
    elif intent == Intent.OTHER:
        yield m.Unclear(scene.message[clause.start : clause.end], "off_topic")
    elif intent in BARE_MOVES and not (intent == Intent.PICK and positions):
        yield BARE_MOVES[intent]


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
