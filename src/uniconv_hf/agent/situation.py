"""The facts of one turn, which every reply must agree with: the matches, the row, the requests and the booking."""

import logging
import re
from dataclasses import dataclass, field

from uniconv_hf.agent import english
from uniconv_hf.agent.booking import Book, Booking, BookingRefused, BookingRequest
from uniconv_hf.agent.record import MAX_PASSED_OVER, Booked, ConversationRecord
from uniconv_hf.agent.repair import named_rows
from uniconv_hf.database import Database, Matches
from uniconv_hf.dialogue import DONTCARE, Row
from uniconv_hf.schema import REFERENCE, Domain

logger = logging.getLogger(__name__)

MAX_MATCHES = 100
"""How many of the matching rows a turn carries."""


@dataclass
class Situation:
    domain: str
    spec: Domain
    message: str
    last_reply: str
    values: dict[str, str]
    """The domain's part of the state."""
    changed: list[str]
    requested: list[str]

    constraints: dict[str, str] = field(default_factory=dict)
    """What the table was asked for."""
    set_aside: list[str] = field(default_factory=list)
    """Earlier wishes that the row which the user has since named does not meet."""
    matches: Matches | None = None
    """None where there is no table."""
    row: Row | None = None
    """The row to speak of. None if nothing matches, or if too little is known to choose."""
    is_offered: bool = False
    """Whether the user has already been told of this row."""
    wants_another: bool = False
    no_other: bool = False

    missing: list[str] = field(default_factory=list)
    """The slots to ask for before the user's request can be met."""
    booking: Booked | None = None
    """The booking of exactly these details."""
    just_booked: bool = False
    has_other_booking: bool = False
    has_cancellation: bool = False
    """The user wants a booking cancelled, which the agent cannot do."""
    failure: str | None = None
    """Set if a booking failed in this turn: the reason to tell, which may be empty."""

    @property
    def finds_nothing(self) -> bool:
        return self.matches is not None and self.matches.count == 0

    @property
    def lacks_table(self) -> bool:
        return self.matches is None and self.spec.key is not None

    @property
    def wishes(self) -> dict[str, str]:
        return {slot: value for slot, value in self.values.items() if value != DONTCARE}

    @property
    def facts(self) -> dict[str, str]:
        """Every value that a reply may state about the row or the booking."""
        own = {
            slot: value for slot, value in self.wishes.items() if not (self.spec.key and self.spec.slots[slot].filters)
        }
        return own | (self.row or {}) | (self.booking.values if self.booking else {})

    @property
    def details(self) -> dict[str, str]:
        """The slots that tell one booking of a row from another."""
        slots = {slot for need in self.spec.booking or () for slot in need.split("|")}
        return {slot: value for slot, value in self.wishes.items() if slot in slots}


def assess(
    record: ConversationRecord, domain: str, message: str, requested: list[str], database: Database
) -> Situation:
    """Looks the state up and settles on a row. `record` already holds this turn's state."""
    spec = database.schema.domains[domain]
    values = record.state.get(domain, {})
    changed = [slot for slot in values if record.ages.get(domain, {}).get(slot) == 0]
    situation = Situation(domain, spec, message, record.last_reply, values, changed, requested)
    if domain in database.domains:
        _look_up(situation, record, database)
        _choose_row(situation, record, database)
    situation.has_cancellation = bool(record.bookings and english.CANCELS.search(message))
    situation.booking = record.booking(record.booking_key(domain, situation.row, situation.details))
    if situation.booking is None and REFERENCE in requested and not (changed or english.ASKS_TO_BOOK.search(message)):
        same_row = (b for b in reversed(record.bookings) if (b.domain, b.row) == (domain, situation.row))
        situation.booking = next(same_row, None)
    return situation


def _look_up(situation: Situation, record: ConversationRecord, database: Database) -> None:
    """When a name and other wishes exclude each other, the newer wins, and the reply says so."""
    domain, key = situation.domain, str(situation.spec.key)
    constraints = {slot: value for slot, value in situation.wishes.items() if situation.spec.slots[slot].filters}
    if key in constraints and not database.count(domain, constraints):
        name = {key: constraints[key]}
        conflicts = [slot for slot in constraints if not database.count(domain, name | {slot: constraints[slot]})]
        ages = record.ages.get(domain, {})
        if key not in conflicts and all(ages.get(key, 0) <= ages.get(slot, 0) for slot in conflicts):
            situation.set_aside = conflicts
            constraints = {slot: value for slot, value in constraints.items() if slot not in conflicts}
    situation.constraints = constraints
    situation.matches = database.query(domain, constraints, MAX_MATCHES)


def _choose_row(situation: Situation, record: ConversationRecord, database: Database) -> None:
    """The offered row stays until the constraints exclude it, a bound moves, or the user asks for another."""
    domain, spec, key = situation.domain, situation.spec, str(situation.spec.key)
    assert situation.matches is not None
    offered = record.offers.get(domain)
    named = [row.name for row in named_rows(situation.message, database) if row.domain == domain]
    if named and not spec.slots[key].tracked and (row := database.find(domain, situation.constraints, named[0])):
        situation.row, situation.is_offered = row, row == offered
        return
    kept = offered and database.find(domain, situation.constraints, offered[key])
    if any(spec.slots[slot].filter in ("at_least", "at_most") for slot in situation.changed):
        kept = None
    if not kept and (situation.finds_nothing or spec.unmet(spec.needs, situation.values)):
        return
    passed = record.passed_over.get(domain, [])
    if kept and key not in situation.constraints and english.ASKS_FOR_ANOTHER.search(situation.message):
        situation.wants_another = True
        passed = record.passed_over[domain] = [*passed, kept[key]][-MAX_PASSED_OVER:]
    rows = situation.matches.rows
    others = [row for row in rows if row[key] not in passed] or [row for row in rows if row != kept]
    situation.no_other = situation.wants_another and not others
    situation.row = others[0] if others and (situation.wants_another or not kept) else kept or None
    situation.is_offered = situation.row == offered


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
