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
    """Whether the user wants a booking now: the model has to think so, and their words have to bear it out."""
    domain, spec, message = situation.domain, situation.spec, situation.message
    waiting = domain in record.wants_booking
    record.wants_booking = [other for other in record.wants_booking if other != domain]
    if spec.booking is None or situation.booking or english.DECLINES.search(message):
        return False
    needed = {slot for need in spec.needs + spec.booking for slot in need.split("|")}
    gives_details = bool(needed.intersection(situation.changed))
    if spec.key is None:  # Asking for such a service is asking to book it.
        asks = gives_details or REFERENCE in situation.requested
    else:
        spoken_of = english.SPEAKS_OF_BOOKING.search(message) or _asked_for_booking(situation)
        in_so_many_words = english.ASKS_TO_BOOK.search(message) and (
            situation.is_offered or spec.key in situation.values
        )
        asks = bool(
            (REFERENCE in situation.requested and (spoken_of or waiting))
            or (in_so_many_words and not situation.wants_another)
            or (waiting and gives_details)
        )
    if asks or waiting:
        record.wants_booking.append(domain)
    return asks


def _asked_for_booking(situation: Situation) -> bool:
    """Whether the last reply proposed a booking, or asked for one of its details."""
    reply = situation.last_reply.lower()
    cues = [situation.spec.slots[slot].cue for need in situation.spec.booking or () for slot in need.split("|")]
    return bool(english.ABOUT_BOOKING.search(reply) or any(cue and re.search(cue, reply) for cue in cues))


def try_booking(situation: Situation, record: ConversationRecord, book: Book) -> None:
    """Runs the callback if the user wants it and nothing is missing; otherwise notes what to ask for."""
    spec = situation.spec
    if situation.finds_nothing or situation.lacks_table:
        return
    wanted = note_consent(situation, record)
    if situation.row is None and (wanted or situation.requested):
        situation.missing = spec.unmet(spec.needs, situation.values)
    if not wanted:
        return
    situation.missing = situation.missing + spec.unmet(spec.booking or [], situation.values)
    if situation.missing or (spec.key and situation.row is None):
        return
    key = record.booking_key(situation.domain, situation.row, situation.details)
    row = situation.row and dict(situation.row)
    result = _call(book, BookingRequest(record.id, key, situation.domain, row, situation.wishes))
    if isinstance(result, str):
        situation.failure = result
        return
    fields = {slot: str(value) for slot, value in result.fields.items() if slot in spec.slots and value}
    values = fields | {REFERENCE: str(result.reference)}
    situation.has_other_booking = any((b.domain, b.row) == (situation.domain, situation.row) for b in record.bookings)
    situation.booking = Booked(key=key, domain=situation.domain, row=situation.row, values=values, note=result.note)
    situation.just_booked = True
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
