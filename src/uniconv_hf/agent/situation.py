"""The facts of one turn, which every reply must agree with: the matches, the row, the requests and the booking."""

import re
from dataclasses import dataclass, field

from uniconv_hf.agent import english
from uniconv_hf.agent.hearing import named_rows
from uniconv_hf.agent.record import MAX_PASSED_OVER, Booked, ConversationRecord
from uniconv_hf.agent.scope import offered_domains
from uniconv_hf.database import Database, Matches
from uniconv_hf.dialogue import DONTCARE, Row
from uniconv_hf.schema import REFERENCE, Domain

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
    offered_domains: list[str]
    is_off_topic: bool = False
    """Nothing says that the user means this domain, or any."""

    constraints: dict[str, str] = field(default_factory=dict)
    """What the table was asked for."""
    set_aside: list[str] = field(default_factory=list)
    """Earlier wishes that the row which the user has since named does not meet."""
    unchecked: list[str] = field(default_factory=list)
    """Wishes that the table has no column for."""
    matches: Matches | None = None
    """None where there is no table."""
    row: Row | None = None
    """The row to speak of. None if nothing matches, or if too little is known to choose."""
    is_offered: bool = False
    """Whether the user has already been told of this row."""
    tells_apart: list[str] = field(default_factory=list)
    """The slots in which rows of this name differ, as a film's showings do in day and time."""
    undecided: list[str] = field(default_factory=list)
    """Those of them that the user has yet to choose among."""
    wants_another: bool = False
    no_other: bool = False
    has_unfit_id: bool = False
    """The user gave a row's id, and no match has it."""

    missing: list[str] = field(default_factory=list)
    """The slots to ask for before the user's request can be met."""
    booking: Booked | None = None
    """The booking of exactly these details."""
    just_booked: bool = False
    proposes: bool = False
    """A booking is ready, but the user has yet to agree to it."""
    recalled: str | None = None
    """The reference of an earlier booking, of other details, which the user asks for."""
    has_other_booking: bool = False
    has_cancellation: bool = False
    """The user wants a booking cancelled, which the agent cannot do."""
    failure: str | None = None
    """Set if a booking failed in this turn: the reason to tell, which may be empty."""

    @property
    def finds_nothing(self) -> bool:
        return self.matches is not None and self.matches.count == 0

    @property
    def is_unavailable(self) -> bool:
        return self.domain not in self.offered_domains

    @property
    def is_idle(self) -> bool:
        """Whether the message gave the agent nothing to act on."""
        return not (self.changed or self.requested or self.wants_another or self.missing or self.just_booked)

    @property
    def takes_leave(self) -> bool:
        return bool(english.CLOSES.search(self.message)) and not english.GOES_ON.search(self.message)

    @property
    def is_closing(self) -> bool:
        return self.is_idle and self.takes_leave

    @property
    def says_goodbye(self) -> bool:
        return self.is_closing and bool(english.SAYS_GOODBYE.search(self.message))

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

    @property
    def particulars(self) -> dict[str, str]:
        """What a user must hear, beside the row's name, to know what is booked."""
        facts = self.facts
        return {slot: facts[slot] for slot in (*self.spec.needs, *self.tells_apart) if slot in facts} | self.details


def assess(
    record: ConversationRecord,
    domain: str,
    message: str,
    requested: list[str],
    database: Database,
    offered: list[str] | None = None,
) -> Situation:
    """Looks the state up and settles on a row. `record` holds this turn's state, which may lose an outdated value."""
    spec = database.schema.domains[domain]
    values = record.state.get(domain, {})
    changed = [slot for slot in values if record.ages.get(domain, {}).get(slot) == 0]
    offered = offered_domains(database) if offered is None else offered
    situation = Situation(domain, spec, message, record.last_reply, values, changed, list(requested), offered)
    if spec.key and domain in offered:
        named = [row.name for row in named_rows(message, database) if row.domain == domain and not row.is_aside]
        _hear_questions(situation, record, database.find(domain, {}, named[0]) if named else None)
        _look_up(situation, record, database, says_name=bool(named))
        _choose_row(situation, record, database, named)
        _compare_namesakes(situation, database)
        _hear_acceptance(situation)
    situation.has_cancellation = bool(record.bookings and english.CANCELS.search(message))
    situation.booking = record.booking(record.booking_key(domain, situation.row, situation.details))
    return situation


def _forget(situation: Situation, record: ConversationRecord, slot: str) -> None:
    """`situation.values` is the record's own dictionary, so the value leaves the state too."""
    del situation.values[slot]
    record.ages.get(situation.domain, {}).pop(slot, None)
    situation.changed = [other for other in situation.changed if other != slot]
    if not situation.values:
        del record.state[situation.domain]


def _hear_questions(situation: Situation, record: ConversationRecord, named: Row | None) -> None:
    """Questions about the named or offered row that name a slot. "Does it have parking?" must not rule that row out."""
    offered, message = named or record.offers.get(situation.domain), situation.message.lower()
    if not offered or situation.takes_leave:
        return
    asks_yes_no = english.ASKS_WHETHER if named else english.ASKS_ABOUT_IT
    for name, slot in situation.spec.slots.items():
        if not slot.cue or not re.search(slot.cue, message):
            continue
        is_yes_no = slot.kind == "boolean" and asks_yes_no.search(message)
        if is_yes_no and name in situation.changed and offered.get(name) != situation.values[name]:
            _forget(situation, record, name)
        is_fact = not slot.tracked and name != REFERENCE and english.ASKS.search(message)
        if (is_yes_no or is_fact) and name not in situation.requested:
            situation.requested.append(name)


def _hear_acceptance(situation: Situation) -> None:
    """A yes to "Would you like the address?" asks for it, and a bare yes to "more information" for the row's facts."""
    offer = english.OFFERS_TO_TELL.search(situation.last_reply.lower())
    if not (offer and situation.row and english.SAYS_YES.match(situation.message)):
        return
    if english.ABOUT_BOOKING.search(offer[0]) or english.ANYTHING_ELSE.search(offer[0]):
        return
    facts = {name: slot for name, slot in situation.spec.slots.items() if not slot.tracked and name in situation.row}
    wanted = [name for name, slot in facts.items() if slot.cue and re.search(slot.cue, offer[0])]
    is_content = not (situation.requested or situation.wants_another or set(situation.changed) - {situation.spec.key})
    if not wanted and is_content and english.MORE_ABOUT_IT.search(offer[0]):
        wanted = list(facts)
    situation.requested += [name for name in wanted if name not in situation.requested]


def _look_up(situation: Situation, record: ConversationRecord, database: Database, says_name: bool) -> None:
    """When a name and another wish exclude each other, the newer wins, and the state or the reply shows it."""
    domain, key = situation.domain, str(situation.spec.key)
    constraints = {slot: value for slot, value in situation.wishes.items() if situation.spec.slots[slot].filters}
    situation.unchecked = [slot for slot in constraints if not database.values(domain, slot)]
    constraints = {slot: value for slot, value in constraints.items() if slot not in situation.unchecked}
    if key in constraints:
        name = {key: constraints[key]}
        conflicts = [slot for slot in constraints if not database.count(domain, name | {slot: constraints[slot]})]
        is_typed = key in situation.changed and (
            says_name or key in conflicts or name[key] in situation.message.lower()
        )
        is_outdated = any(slot != key and slot in situation.changed for slot in conflicts)
        is_offered = name[key] == record.offers.get(domain, {}).get(key, "").lower()
        is_passed_over = name[key] in map(str.lower, record.passed_over.get(domain, ())) and not is_offered
        goes_back = record.passed_over.get(domain) and english.GOES_BACK.search(situation.message)
        if not is_typed and (is_outdated or is_passed_over or _asks_for_another(situation) or goes_back):
            if is_outdated and not is_passed_over:  # Or the tracker would recover it from the history.
                record.passed_over[domain] = [*record.passed_over.get(domain, []), name[key]][-MAX_PASSED_OVER:]
            _forget(situation, record, key)
            del constraints[key]
        elif key not in conflicts:
            situation.set_aside = conflicts
            constraints = {slot: value for slot, value in constraints.items() if slot not in conflicts}
    situation.constraints = constraints
    situation.matches = database.query(domain, constraints, MAX_MATCHES)


def _compare_namesakes(situation: Situation, database: Database) -> None:
    domain, slots, key = situation.domain, situation.spec.slots, str(situation.spec.key)
    if not (situation.row and slots[key].tracked) or database.count(domain, name := {key: situation.row[key]}) < 2:
        return
    known = [slot for slot in situation.row if slots[slot].filters and slots[slot].kind != "boolean"]
    situation.tells_apart = [slot for slot in known if not database.shared(domain, name, slot)]
    situation.undecided = [
        slot
        for slot in situation.tells_apart
        if slot not in situation.values and not database.shared(domain, situation.constraints | name, slot)
    ]


def _asks_for_another(situation: Situation) -> bool:
    """Not where the other thing is a second choice: "if that is full, try another"."""
    message = re.sub(r"(?i)\bif\b[^.?!]*", "", situation.message)
    return bool(english.ASKS_FOR_ANOTHER.search(message)) and not english.LEAVES.search(message)


def _choose_row(situation: Situation, record: ConversationRecord, database: Database, named: list[str]) -> None:
    """The offered row stays until the constraints exclude it, a bound moves, or the user asks for another."""
    domain, spec, key = situation.domain, situation.spec, str(situation.spec.key)
    assert situation.matches is not None
    offered = record.offers.get(domain)
    if named and not spec.slots[key].tracked and (row := database.find(domain, situation.constraints, named[0])):
        situation.row, situation.is_offered = row, row == offered
        return
    pattern = None if spec.slots[key].tracked else spec.slots[key].pattern
    typed = [found[0] for found in re.finditer(pattern, situation.message)] if pattern else []
    rejects_offer = offered and [name.lower() for name in typed] == [offered[key].lower()] and not named
    situation.has_unfit_id = not spec.slots[key].tracked and bool(named or typed) and not rejects_offer
    rows = situation.matches.rows
    kept = offered if offered in rows else offered and database.find(domain, situation.constraints, offered[key])
    if any(spec.slots[slot].filter in ("at_least", "at_most") for slot in situation.changed):
        kept = None
    if not kept and (situation.finds_nothing or spec.unmet(spec.needs, situation.values)):
        return
    passed = record.passed_over.get(domain, [])
    if (
        passed
        and english.GOES_BACK.search(situation.message)
        and (row := database.find(domain, situation.constraints, passed[-1]))
    ):
        record.passed_over[domain], situation.row, situation.is_offered = passed[:-1], row, True
        return
    if key in situation.constraints:
        passed = record.passed_over[domain] = [name for name in passed if name.lower() != situation.constraints[key]]
    elif kept and (rejects_offer or _asks_for_another(situation)):
        situation.wants_another = True
        passed = record.passed_over[domain] = [*passed, kept[key]][-MAX_PASSED_OVER:]
    others = [row for row in rows if row[key] not in passed] or [row for row in rows if row != kept]
    situation.no_other = situation.wants_another and not others
    situation.row = others[0] if others and (situation.wants_another or not kept) else kept or None
    situation.is_offered = situation.row == offered
