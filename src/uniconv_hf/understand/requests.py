"""Whether a message asks for a booking or agrees to one, and how plainly."""

from collections.abc import Sequence
from dataclasses import replace

from uniconv_hf.agent import moves as m
from uniconv_hf.agent.acts import Failure, Propose, ProposeCancel, Request
from uniconv_hf.agent.picking import every, has, last
from uniconv_hf.agent.questions import is_detail
from uniconv_hf.language import grammar
from uniconv_hf.language.text import split_words
from uniconv_hf.reading import Context, Intent
from uniconv_hf.schema import Domain
from uniconv_hf.understand.scene import Heard, context_of

PLAIN_REQUEST, PLAIN_YES = 0.995, 0.99
"""How sure the reader must be of consent: to book at once, and to take a yes for one. Chosen on validation cases."""
_PLAIN_BESIDE_A_QUESTION, _CLEAR_CLAUSE = 0.98, 0.95
"""A question about the row lowers the score of a request that is plain in itself."""
_PLAIN_RETRY = 0.9
"""After a refusal, the request itself still stands, and only a detail is new."""
_FAINT_REQUEST, _PLAIN_QUESTION = 0.05, 0.999
_DOUBTS = frozenset({Intent.HEDGE, Intent.MUSE, Intent.DECLINE, Intent.CANCEL, Intent.UNDO})
_PLAIN_VALUE = 0.9
"""For an answer that is the value and one word more: "at 7pm"."""
_PLAIN_CANCEL = 0.9
_AGREEING = frozenset({Intent.YES, Intent.CANCEL, Intent.THANKS, Intent.CHAT, Intent.BYE})
_ANSWERS = frozenset(Intent[name] for name in "FIND BOOK CHANGE YES NO CHAT THANKS STATUS PICK".split())


def stated_request(domain: str, scene: Heard) -> m.Book:
    reading = scene.reading
    is_hedged = not reading.intents.isdisjoint(_DOUBTS) or reading.consent < _FAINT_REQUEST
    is_answer = has(Request, scene.record.acts) and domain in scene.record.wants_booking
    is_clear = all(c.chance >= _CLEAR_CLAUSE for c in reading.clauses) and reading.intents == {Intent.BOOK, Intent.ASK}
    needed = _PLAIN_BESIDE_A_QUESTION if is_clear else PLAIN_REQUEST
    is_sure = _is_plain_answer(scene) if is_answer else reading.consent >= needed
    if has(Failure, scene.record.acts) and domain in scene.record.wants_booking and not is_sure:
        is_sure, is_answer = reading.is_usual_answer and reading.consent >= _PLAIN_RETRY, True
    return m.Book(is_sure and not is_hedged, is_answer, is_hedged)


def agreement(scene: Heard) -> m.Affirm:
    """A yes to a proposal books, so it has to be a usual one: "yes, I'll do it later" is asked again."""
    reading, is_final = scene.reading, context_of(scene.record.acts) == Context.PROPOSE
    if has(ProposeCancel, scene.record.acts):
        return m.Affirm(reading.intents <= _AGREEING and reading.consent >= _PLAIN_CANCEL)
    needed = _PLAIN_QUESTION if is_final and Intent.ASK in reading.intents else PLAIN_YES
    is_usual = reading.is_usual_answer or not is_final
    return m.Affirm(is_usual and reading.intents.isdisjoint(_DOUBTS) and reading.consent >= needed)


def _is_plain_answer(scene: Heard) -> bool:
    """A bare value is easily given in passing: "I can't do Saturday". So an answer has to be a usual one, too."""
    needed = _PLAIN_QUESTION if "?" in scene.message and Intent.ASK not in scene.reading.intents else PLAIN_REQUEST
    beside = len(scene.message.split()) - sum(len(span.text.split()) for span in scene.reading.spans)
    needed = _PLAIN_VALUE if beside <= 1 and "?" not in scene.message else needed
    return scene.reading.is_usual_answer and scene.reading.consent >= needed


def implied_request(
    moves: Sequence[m.Move], domain: str, spec: Domain, scene: Heard, is_tracked: bool = False
) -> list[m.Move]:
    """A request that no clause states: an answer, a retry with other details, or one that the tracker hears too."""
    record, reading, request = scene.record, scene.reading, last(Request, scene.record.acts)
    if (
        has(m.Book, moves)
        or has(Propose | ProposeCancel, record.acts)
        or not reading.intents <= _ANSWERS | {Intent.ASK}
    ):
        return []
    given = [move for move in every(m.Constrain, moves) if move.domain == domain and move.span]
    details = [move for move in given if is_detail(move.condition.column, spec)]
    is_sure = reading.consent >= PLAIN_REQUEST
    span = given[0].span if given else (0, len(scene.message))
    if request and request.for_booking and request.domain == domain:
        return [m.Book(_is_plain_answer(scene), is_answer=True, domain=domain, span=span)] if given else []
    if domain in record.wants_booking and (details or (is_tracked and not has(Failure, record.acts))):
        is_retry = is_sure or (len(details) == len(given) and not has(m.Ask, moves))
        return [m.Book(is_retry and reading.is_usual_answer, is_answer=True, domain=domain, span=span)]
    return [m.Book(domain=domain, span=span)] if details and is_sure and is_tracked else []


def with_leftovers_doubted(moves: Sequence[m.Move], scene: Heard) -> list[m.Move]:
    """A number that no span accounts for, or that needs working out, may be a second reading of a detail."""
    spans = [(span.start, span.end) for span in scene.reading.spans]
    spans += [move.span for move in moves if isinstance(move, m.Constrain | m.When | m.Contact) and move.span]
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
