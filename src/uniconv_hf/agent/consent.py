"""When the booking callback may run, and what comes of it."""

import logging
import re

from uniconv_hf.agent import english
from uniconv_hf.agent.booking import Book, Booking, BookingRefused, BookingRequest
from uniconv_hf.agent.record import Booked, ConversationRecord
from uniconv_hf.agent.situation import Situation
from uniconv_hf.schema import REFERENCE

logger = logging.getLogger(__name__)


def note_consent(situation: Situation, record: ConversationRecord) -> bool:
    """Whether the user wants a booking now. The wish is remembered until it is met or withdrawn."""
    domain, message = situation.domain, situation.message
    waiting = domain in record.wants_booking
    record.wants_booking = [other for other in record.wants_booking if other != domain]
    if situation.spec.booking is None or situation.booking or english.DECLINES.search(message):
        return False
    if situation.wants_another or situation.has_unfit_id:
        return False
    asks = _asks_to_book(situation, record, waiting)
    if asks or waiting:
        record.wants_booking.append(domain)
    return asks


def _asks_to_book(situation: Situation, record: ConversationRecord, waiting: bool) -> bool:
    """Either the user says so outright, or the model thinks so and the words bear it out."""
    spec, message = situation.spec, situation.message
    proposal = _proposal(situation)
    if (
        proposal
        and " or " not in proposal
        and english.AGREES.fullmatch(message)
        and not english.ONLY_THANKS.fullmatch(message)
    ):
        return True
    model_agrees = REFERENCE in situation.requested
    if english.ASKS_TO_BOOK.search(message):
        is_new_domain = len(situation.changed) == len(situation.values)
        if english.BOOKS_IT.search(message) and is_new_domain and not situation.is_offered:
            return spec.key in situation.values  # "It" is something of the domain before.
        if model_agrees or situation.is_offered or spec.key is None or spec.key in situation.values:
            return True
    if english.ONLY_ENQUIRES.match(message):
        return False
    needed = [slot for need in spec.needs + (spec.booking or []) for slot in need.split("|")]
    details = needed + situation.tells_apart if waiting else needed
    gives_details = bool(set(details).intersection(situation.changed))
    searches = any(slot != spec.key and spec.slots[slot].filters for slot in situation.changed)
    if searches and not (gives_details or situation.is_offered or english.SPEAKS_OF_BOOKING.search(message)):
        return False  # A new wish has led to another row, which the user should hear of first.
    if waiting and (gives_details or model_agrees):
        return True
    if any(booked.domain == situation.domain for booked in record.bookings):  # A second one takes a clear yes.
        is_retry = gives_details and bool(english.APOLOGY.search(situation.last_reply))
        is_yes = bool(proposal and (english.SAYS_YES.match(message) or english.SPEAKS_OF_BOOKING.search(message)))
        return model_agrees and (is_yes or is_retry) and not _asks_for_reference(situation)
    if spec.key is None:  # Asking for such a service is asking to book it.
        return gives_details or bool(situation.requested)
    reply, cues = (
        situation.last_reply.lower(),
        (spec.slots[slot].cue for slot in needed if not spec.slots[slot].filters),
    )
    was_asked = english.ABOUT_BOOKING.search(reply) or any(cue and re.search(cue, reply) for cue in cues)
    is_for_known_row = gives_details and (situation.is_offered or spec.key in situation.values)
    return model_agrees and bool(was_asked or is_for_known_row or english.SPEAKS_OF_BOOKING.search(message))


def _proposal(situation: Situation) -> str | None:
    """The question about a booking that the last reply ended with."""
    question = re.split(r"[.!] ", situation.last_reply.lower())[-1]
    return question if question.endswith("?") and english.ABOUT_BOOKING.search(question) else None


def _has_described_row(situation: Situation) -> bool:
    """A wish like "book me a cheap one" leaves the choice to the agent; "book that" needs a row to have been named."""
    key = str(situation.spec.key)
    is_ambiguous = situation.spec.slots[key].kind == "name" and situation.matches and situation.matches.count > 1
    return bool(situation.constraints) and not (is_ambiguous and english.BOOKS_IT.search(situation.message))


def _asks_for_reference(situation: Situation) -> bool:
    return bool(english.ASKS_FOR_REFERENCE.search(situation.message))


def try_booking(situation: Situation, record: ConversationRecord, book: Book) -> None:
    """Runs the callback if the user wants it and nothing is missing; otherwise notes what to ask or to recall."""
    spec, earlier = situation.spec, [booked for booked in record.bookings if booked.domain == situation.domain]
    wanted = note_consent(situation, record)
    if not wanted and _asks_for_reference(situation) and not situation.booking:
        references = [b.values.get(REFERENCE) for b in (record.bookings if spec.booking is None else earlier)]
        situation.recalled = references[-1] if references else None
    if situation.finds_nothing or situation.is_unavailable:
        return
    if situation.row is None and (wanted or situation.requested):
        situation.missing = spec.unmet(spec.needs, situation.values)
    if not wanted:
        is_unanswered = (situation.is_idle and _proposal(situation)) or english.ASKS_IF_BOOKED.search(situation.message)
        is_open = (is_unanswered or situation.details.keys() & set(situation.changed)) and not situation.booking
        is_ready = (situation.row or not spec.key) and spec.booking and not spec.unmet(spec.booking, situation.wishes)
        is_unwanted = english.DECLINES.search(situation.message) or situation.takes_leave
        situation.proposes = bool(is_open and is_ready and not is_unwanted)
        situation.has_other_booking = situation.proposes and bool(earlier)
        return
    situation.missing = situation.missing + situation.undecided + spec.unmet(spec.booking or [], situation.wishes)
    if situation.missing and english.SAYS_GOODBYE.search(situation.message) and not situation.changed:
        situation.missing, situation.requested = [], []  # The user has left it unfinished.
        return
    if situation.missing or (spec.key and situation.row is None):
        return
    if spec.key and not situation.is_offered and not _has_described_row(situation):
        situation.proposes = True
        return
    key = record.booking_key(situation.domain, situation.row, situation.details)
    row = situation.row and dict(situation.row)
    result = _call(book, BookingRequest(record.id, key, situation.domain, row, situation.wishes))
    if isinstance(result, str):
        situation.failure = result
        return
    fields = {slot: str(value) for slot, value in result.fields.items() if slot in spec.slots and value}
    values = fields | {REFERENCE: str(result.reference)}
    situation.booking = Booked(key=key, domain=situation.domain, row=situation.row, values=values, note=result.note)
    situation.just_booked, situation.has_other_booking = True, bool(earlier)
    record.add_booking(situation.booking)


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
