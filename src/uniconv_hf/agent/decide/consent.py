"""When the booking callback may run, and what comes of it."""

import logging

from uniconv_hf.agent.acts import Confirm, Differs, Failure, Invite, Notice, NotKnown, Offer, Propose, Request
from uniconv_hf.agent.booking import Book, Booking, BookingRefused, BookingRequest, Confirmation
from uniconv_hf.agent.decide.situation import Situation
from uniconv_hf.agent.moves import Affirm, Cancel, Change, Constrain, Deny, Drop, Select, Status, Suppose, Unclear, Undo
from uniconv_hf.agent.moves import Book as BookMove
from uniconv_hf.agent.picking import every, has, last
from uniconv_hf.agent.record import Booked, ConversationRecord
from uniconv_hf.schema import REFERENCE

logger = logging.getLogger(__name__)


def note_wish(situation: Situation, record: ConversationRecord) -> None:
    """A wish to book is remembered until it is met or withdrawn, and so is a doubt about its details."""
    domain, moves = situation.domain, situation.moves
    wants = (domain in record.wants_booking and not situation.is_closing) or _agreement(situation, record) is not None
    for move in moves:
        if isinstance(move, BookMove):
            wants = True
        elif (
            isinstance(move, Cancel)
            or (isinstance(move, Deny) and move.of_booking)
            or move == Drop(domain=domain, span=move.span)
        ) or (isinstance(move, Deny) and _question(situation, record) and not situation.changed):
            wants = False
    situation.wants_booking = wants and situation.spec.booking is not None and not situation.is_unavailable
    others = [other for other in record.wants_booking if other != domain]
    record.wants_booking = others + [domain] * situation.wants_booking
    doubts = set(record.in_doubt.pop(domain, ()))
    for move in moves:
        if isinstance(move, Constrain):
            (doubts.discard if move.is_sure else doubts.add)(move.condition.column)
        elif isinstance(move, Suppose) or (isinstance(move, BookMove) and move.is_hedged):
            doubts.add(REFERENCE)
        elif isinstance(move, BookMove) and move.is_plain and not move.is_answer:
            doubts.discard(REFERENCE)
    if any(move.of_booking for move in every(Deny, moves)) and not situation.wants_booking:
        doubts.update(situation.details)  # They were taken back, so a later yes must see them first.
    if agreement := _agreement(situation, record):
        (doubts.discard if agreement.is_plain else doubts.add)(REFERENCE)
    if doubts := doubts & {REFERENCE, situation.spec.key, *situation.details}:
        record.in_doubt[domain] = sorted(doubts)


def _question(situation: Situation, record: ConversationRecord) -> Propose | Invite | Request | None:
    """The last reply's question about a booking in this domain."""
    for act in record.acts or ():
        is_of_booking = (
            isinstance(act, Propose)
            or (isinstance(act, Invite) and not act.columns)
            or (isinstance(act, Request) and act.for_booking)
        )
        if is_of_booking and act.domain == situation.domain:
            assert isinstance(act, Propose | Invite | Request)
            return act
    return None


def _agreement(situation: Situation, record: ConversationRecord) -> Affirm | None:
    return last(Affirm, situation.moves) if isinstance(_question(situation, record), Propose | Invite) else None


def has_consent(situation: Situation, record: ConversationRecord, confirm: Confirmation) -> bool:
    """Either a plain yes to exactly this booking, or a plain request that leaves nothing in doubt."""
    moves, question = situation.moves, _question(situation, record)
    asked: list[BookMove | Affirm] = [*every(BookMove, moves), *filter(None, [_agreement(situation, record)])]
    if not situation.wants_booking or not asked or not all(move.is_plain for move in asked):
        return False
    if situation.has_loose_end or has(Undo, moves) or any(move.is_other for move in every(Select, moves)):
        return False
    if any(act.reason == "no_such_row" for act in every(Notice, situation.acts)):
        return False
    if any(set(act.columns) & set(situation.changed) for act in situation.acts if isinstance(act, Differs | NotKnown)):
        return False  # The row lacks what this very message asked for, or is not known to have it.
    if isinstance(question, Propose) and (question.row, question.details) == (situation.row, situation.details):
        return not has(Deny, moves) or has(BookMove, moves)
    if isinstance(question, Propose) and not has(BookMove, moves):
        return False  # "Yes, but at eight" agrees to something that has not been stated.
    is_known = situation.spec.key is None or situation.is_offered or situation.is_picked
    is_first = not any(booked.domain == situation.domain for booked in record.bookings)
    return confirm == "doubtful" and is_known and is_first and situation.domain not in record.in_doubt


def settle_booking(situation: Situation, record: ConversationRecord, book: Book, confirm: Confirmation) -> None:
    """Books, proposes, or asks for what is missing."""
    domain, spec, moves = situation.domain, situation.spec, situation.moves
    earlier = [booked for booked in record.bookings if booked.domain == domain]
    is_asked = bool(has(BookMove, moves) or _agreement(situation, record))
    if has(Cancel, moves):
        situation.acts.append(Notice(domain=domain, reason="no_cancel" if record.bookings else "not_booked"))
        return
    if spec.booking is None or situation.finds_nothing:
        if spec.booking is None and has(BookMove, moves) and not situation.changed:
            situation.acts.append(Notice(domain=domain, reason="no_booking"))
        _recall(situation, record.bookings if spec.booking is None else earlier)
        return
    if situation.booking:
        if is_asked or has(Status, moves) or (has(Change, moves) and situation.is_idle):
            situation.acts += [Notice(domain=domain, reason="no_change")] if has(Change, moves) else []
            situation.acts.append(_confirmation(situation.booking, situation.details, is_new=False))
        record.wants_booking = [other for other in record.wants_booking if other != domain]
        situation.wants_booking = False
        return
    if not is_asked and not (situation.wants_booking and not earlier) and _recall(situation, earlier):
        return
    unmet = spec.unmet(spec.needs, situation.values) if situation.row is None else []
    unmet += situation.undecided + spec.unmet(spec.booking, situation.wishes)
    is_ready = not unmet and (situation.row is not None or spec.key is None)
    is_unread = any(move.column for move in every(Unclear, moves))
    if is_ready and has_consent(situation, record, confirm):
        _book(situation, record, book, bool(earlier))
    elif is_ready and not is_unread and _is_worth_proposing(situation):
        _propose(situation, bool(earlier))
    elif unmet and (situation.wants_booking or (spec.key is None and situation.changed)):
        situation.missing = unmet
    elif has(Suppose, moves) and not situation.requested:
        situation.acts.append(Notice(domain=domain, reason="no_availability"))
    elif not earlier and (has(Status, moves) or (has(Change, moves) and not situation.changed)):
        situation.acts.append(Notice(domain=domain, reason="not_booked"))
        _recall(situation, record.bookings)
    elif (
        situation.is_idle
        and not situation.is_closing
        and any(m.of_booking or _question(situation, record) for m in every(Deny, moves))
    ):
        situation.acts.append(Notice(domain=domain, reason="declined"))


def _recall(situation: Situation, bookings: list[Booked]) -> bool:
    if bookings and has(Status, situation.moves):
        situation.acts.append(_confirmation(bookings[-1], bookings[-1].details, is_new=False))
        return True
    return False


def _is_worth_proposing(situation: Situation) -> bool:
    if situation.is_closing or (
        any(move.of_booking for move in every(Deny, situation.moves)) and not situation.wants_booking
    ):
        return False
    is_new = not situation.details.keys().isdisjoint(situation.changed)
    is_pursued = situation.wants_booking and not all(isinstance(move, Deny | Undo | Drop) for move in situation.moves)
    return is_pursued or is_new or bool(has(Status, situation.moves) or has(Suppose, situation.moves))


def _propose(situation: Situation, has_earlier: bool) -> None:
    domain, moves = situation.domain, situation.moves
    if situation.row and not situation.is_offered and not has(Offer, situation.acts):
        situation.acts.append(Offer(domain=domain, row=situation.row))
    if has(Suppose, moves) and not situation.requested:
        situation.acts.append(Notice(domain=domain, reason="no_availability"))
    elif has(Status, moves) and not (has(BookMove, moves) or has_earlier):
        situation.acts.append(Notice(domain=domain, reason="not_booked"))
    situation.acts.append(Propose(domain=domain, row=situation.row, details=situation.details, has_earlier=has_earlier))


def _book(situation: Situation, record: ConversationRecord, book: Book, has_earlier: bool) -> None:
    domain, row = situation.domain, situation.row
    key = record.booking_key(domain, row, situation.details)
    result = _call(book, BookingRequest(record.id, key, domain, row and dict(row), situation.wishes))
    record.in_doubt.pop(domain, None)
    situation.acts = [act for act in situation.acts if not isinstance(act, Offer)]
    if isinstance(result, str):
        situation.acts.append(Failure(domain=domain, reason=result))
        return
    fields = {slot: str(value) for slot, value in result.fields.items() if slot in situation.spec.slots and value}
    values = fields | {REFERENCE: str(result.reference)}
    situation.booking = Booked(
        key=key, domain=domain, row=row, values=values, note=result.note, details=situation.details
    )
    situation.acts.append(_confirmation(situation.booking, situation.details, has_earlier=has_earlier))
    record.add_booking(situation.booking)


def _confirmation(booked: Booked, details: dict[str, str], is_new: bool = True, has_earlier: bool = False) -> Confirm:
    return Confirm(
        domain=booked.domain,
        row=booked.row,
        details=details,
        values=booked.values,
        note=booked.note,
        is_new=is_new,
        has_earlier=has_earlier,
    )


def _call(book: Book, request: BookingRequest) -> Booking | str:
    """The booking, or what the user may be told of why there is none."""
    try:
        result = book(request)
        if isinstance(result, Booking) and result.reference:
            return result
        if result is not None:
            logger.error("The booking callback returned %r; return a Booking with a reference.", result)
    except BookingRefused as refusal:
        return str(refusal)
    except Exception:
        logger.exception("The booking callback failed.")
    return ""
