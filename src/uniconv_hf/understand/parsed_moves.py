"""A parsed message's moves: its program's, or a choice among several, beside those of its other clauses."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from uniconv_hf.agent import moves as m
from uniconv_hf.agent.acts import Choose
from uniconv_hf.agent.picking import has, last
from uniconv_hf.query.program import Program, Value
from uniconv_hf.query.tree import Query
from uniconv_hf.reading import SEEKING, Intent
from uniconv_hf.schema import Schema
from uniconv_hf.understand.choices import chosen
from uniconv_hf.understand.confidence import is_sure
from uniconv_hf.understand.days import with_dates
from uniconv_hf.understand.hypotheses import Hypothesis
from uniconv_hf.understand.lowering import moves_of
from uniconv_hf.understand.parse import BARE_MOVES, Parse
from uniconv_hf.understand.parser import Parsed
from uniconv_hf.understand.reader import Reading, clauses_of
from uniconv_hf.understand.requests import agreement, implied_request, stated_request, with_leftovers_doubted
from uniconv_hf.understand.scene import Heard
from uniconv_hf.understand.vacancies import booked_domain, taken_up, with_times

_WORTH_OFFERING = 0.04
_SURE_ENOUGH_TO_BOOK = 0.8
"""The least support for a booking that is not shown first."""
_OF_BOOKINGS = m.Book | m.Suppose | m.OfBookings | m.Contact


def parse_of(parsed: Parsed, schema: Schema, domain: str, sure_from: float) -> Parse:
    """`domain` is the one in focus so far."""
    heard, best = parsed.heard, next(iter(parsed.hypotheses), None)
    if best and _states_nothing(best.program) and heard.reading.intents.isdisjoint(SEEKING):
        best = Hypothesis(replace(best.written, program=Program("none")), None, None, best.chance, support=best.support)
    if not (best and best.program.kind == "none"):
        heard = replace(heard, reading=_with_tables_in_view(heard.reading, parsed.seeking))
    message, record = heard.message, heard.record
    if (offer := last(Choose, record.acts)) and (at := chosen(message, heard.reading, offer)) is not None:
        picked = [replace(move, span=(0, len(message))) for move in offer.readings[at]]
        return Parse(offer.queries[at].domain, picked, is_untrained=True)
    if choice := taken_up(heard):
        return Parse(choice.domain, [choice], is_untrained=True)
    domain = best.query.domain if best and best.query else domain
    others = [*_of_clauses(heard, best, domain), *heard.contacts]
    if is_timed := (best is not None and best.program.kind == "free") or has(m.Book | m.Suppose, others):
        domain = booked_domain(domain, schema, heard)
    is_booking = is_timed or has(_OF_BOOKINGS, others) or record.is_booking(domain)
    if best is None or best.query is None:
        moves = _without_query(best, heard, others) + others
    elif not (is_booking or is_sure(parsed.confidence, parsed.features, sure_from)):
        doubt = _doubt(parsed.hypotheses, heard, schema)
        return Parse(domain, [doubt], is_untrained=True, confidence=parsed.confidence)
    else:
        is_timed |= has(m.Change, others) or record.is_booking(domain)
        moves = _of_program(best, heard, schema)
        moves = with_times(moves, best.program, best.query.domain, domain, schema, heard, is_timed) + others
    moves = with_dates([replace(move, domain=domain) for move in moves], domain, schema, heard)
    moves = with_leftovers_doubted(moves + implied_request(moves, domain, schema.domains[domain], heard), heard)
    if best is None or best.support < _SURE_ENOUGH_TO_BOOK:
        moves = [replace(move, is_plain=False) if isinstance(move, m.Book) else move for move in moves]
    confidence = parsed.confidence if best is None or best.query else best.support
    moves.sort(key=lambda move: (not isinstance(move, m.Search), move.span or (-1, -1)))
    return Parse(domain, moves, heard.reading, is_untrained=True, confidence=confidence)


def _states_nothing(program: Program) -> bool:
    """Whether it only names a table. The reader then knows better whether rows are sought at all."""
    bare = Program("rows", program.scope, program.query and Query(program.query.domain))
    return replace(program, unknown=(), topics=()) == bare


def _with_tables_in_view(reading: Reading, seeking: np.ndarray) -> Reading:
    """The reader does not see the tables, so it may take "how many were cancelled?" for a cancellation.

    Its doubts about consent stand whatever the parser thinks.
    """
    labels, is_seeking = reading.labels, np.isin(np.arange(len(Intent)), list(SEEKING))
    within = labels.intents * is_seeking
    intents = (1 - seeking[:, None]) * labels.intents + seeking[:, None] * within / within.sum(1, keepdims=True)
    share = intents[:, is_seeking].sum(1) > 0.5
    if all(clause.intent in SEEKING for clause in reading.clauses if share[labels.words_of(clause)].any()):
        return reading
    intents[share] = within[share] / within[share].sum(1, keepdims=True)
    clauses = clauses_of(labels.words, intents) + [c for c in reading.clauses if c.start >= labels.words[-1].end]
    spans = [
        replace(span, clause=next((c for c in clauses if span.start < c.end), clauses[-1])) for span in reading.spans
    ]
    return replace(reading, clauses=clauses, spans=spans)


def _of_clauses(heard: Heard, best: Hypothesis | None, domain: str) -> Iterator[m.Move]:
    """What a program does not say: consent, the bookings that were made, and the course of the conversation."""
    program = best.program if best else None
    values = [t.span for t in best.written.tokens if isinstance(t, Value) and t.span] if best else []
    is_shaped = program is not None and program.query is not None and bool(program.query.ranks or program.query.select)
    for clause in heard.reading.clauses:
        intent = clause.intent
        move: m.Move | None = None
        if intent == Intent.BOOK:
            move = stated_request(domain, heard)
        elif intent == Intent.YES:
            move = agreement(heard)
        elif intent == Intent.OTHER:
            is_parsed = any(clause.start <= start < clause.end for start, _ in values) or program is None
            is_parsed |= program is not None and program.kind != "none" and not heard.reading.clauses[1:]
            move = None if is_parsed else m.Unclear(heard.message[clause.start : clause.end], "off_topic")
        elif intent in (Intent.LIST, Intent.FIND):
            move = None if is_shaped or not (program and program.query) else BARE_MOVES[intent]
        elif (
            intent in BARE_MOVES
            and intent != Intent.COUNT
            and not (intent == Intent.PICK and program and program.picks)
        ):
            move = BARE_MOVES[intent]
        yield from [replace(move, span=(clause.start, clause.end))] if move else []


def _without_query(best: Hypothesis | None, heard: Heard, others: list[m.Move]) -> list[m.Move]:
    asking = [clause for clause in heard.reading.clauses if clause.intent in SEEKING]
    span = (asking[0].start, asking[-1].end) if asking else (0, len(heard.message))
    text = heard.message[slice(*span)]
    if best and best.program.kind == "none":
        return [m.Unclear(text, "off_topic", span=span)] if asking else []
    if others and not asking and best is None:
        return []
    return [m.Unclear(text, "wish" if best and best.program.kind == "policy" else "beyond", span=span)]


def _of_program(best: Hypothesis, heard: Heard, schema: Schema) -> list[m.Move]:
    """The parser knows of no contact, so what it made of one's words gives way."""
    assert best.query is not None
    places = [contact.span for contact in heard.contacts if contact.span]
    return [
        move
        for move in moves_of(best, heard.message, heard.record, schema.domains[best.query.domain])
        if not (move.span and any(start <= move.span[0] and move.span[1] <= end for start, end in places))
    ]


def _doubt(ranked: list[Hypothesis], heard: Heard, schema: Schema) -> m.Doubt:
    offered = [one for one in ranked if one is ranked[0] or one.support > _WORTH_OFFERING]
    queries = tuple(one.query for one in offered if one.query)
    readings = tuple(tuple(_of_program(one, heard, schema)) for one in offered if one.query)
    return m.Doubt(readings, queries, domain=queries[0].domain, span=(0, len(heard.message)))
