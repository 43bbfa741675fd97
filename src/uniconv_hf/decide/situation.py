"""The facts of one domain in one turn, which every reply must agree with: the matches, the row and the booking."""

import datetime
from collections.abc import Container
from dataclasses import dataclass, field

from uniconv_hf.agent.acts import Act, Confirm, Propose
from uniconv_hf.agent.booked import Booked
from uniconv_hf.agent.moves import Cancel, Close, Deny, HandOff, Move
from uniconv_hf.agent.picking import every, has
from uniconv_hf.dialogue import DONTCARE, Row
from uniconv_hf.diary.holds import Hold
from uniconv_hf.diary.plan import Option, Plan
from uniconv_hf.query.tree import Answer, Condition, Query
from uniconv_hf.schema import Domain
from uniconv_hf.tables import Matches


@dataclass(frozen=True)
class Prospects:
    """The rows and people that a booking could have, whatever the diary says of them."""

    plan: Plan
    wanted: list[Option]
    """Those that meet every wish."""
    others: list[Option]
    """Those to offer if none of them can be had."""
    is_fixed: bool
    """The customer has settled on the row in hand, so no other is taken in its place."""
    is_question: bool
    """The message asks what is free."""
    people: list[str]
    """Those whom the customer has asked for, if anybody."""
    day: datetime.date | None
    """The one that a timetable was searched for."""


@dataclass
class Situation:
    domain: str
    spec: Domain
    moves: list[Move]
    offered_domains: list[str]
    acts: list[Act] = field(default_factory=list)
    """What the reply has to do."""
    is_untrained: bool = False
    """The model knows nothing of the domain. Its rows are then listed, and its replies are plain."""
    confidence: float = 1.0
    """The chance that the moves are what the message meant."""

    values: dict[str, str] = field(default_factory=dict)
    """The domain's part of the state."""
    changed: list[str] = field(default_factory=list)
    """The columns and details whose wishes the message changed."""
    is_narrowed: bool = False
    """Whether it changed the filters."""
    is_afresh: bool = False
    """Whether it is put to the whole table, and owes nothing to the rows that were shown."""
    is_halted: bool = False
    """It was not acted on, and all that is remembered of the domain stays."""
    requested: list[str] = field(default_factory=list)
    query: Query | None = None
    """None where there is no table."""
    is_in_state: bool = True
    """Whether the state expresses the whole query, which is all that the generator sees of it."""
    matches: Matches | None = None
    question: Query | None = None
    """The whole query that the reply answers."""
    answer: Answer | None = None
    sql: str | None = None
    row: Row | None = None
    """The row to speak of. None if nothing matches, or if too little is known to choose."""
    is_offered: bool = False
    """Whether it was the row in hand before this message."""
    is_picked: bool = False
    """Whether the user has singled it out: by its name, or among rows that were shown."""
    tells_apart: list[str] = field(default_factory=list)
    """The slots in which rows of this name differ, as a film's showings do in day and time."""
    undecided: list[str] = field(default_factory=list)
    """Those of them that the user has yet to choose among."""

    missing: list[str] = field(default_factory=list)
    """The slots to ask for before the user's request can be met."""
    has_loose_end: bool = False
    """Some part of the message, in whichever domain, was unclear or only a supposition."""
    wants_booking: bool = False
    was_booking: bool = False
    """Whether it was wanted before this message."""
    was_changing: bool = False
    booking: Booked | None = None
    """The booking of exactly these details."""
    date: datetime.date | None = None
    is_redated: bool = False
    replaces: Booked | None = None
    """The booking that the one in hand is a change of."""
    prospects: Prospects | None = None
    """Set where the table has a diary and the turn may be about a booking."""
    hold: Hold | None = None
    """What the booking in hand would take up, once that is known to be free."""
    is_closing: bool = False
    """The message only thanks or takes leave."""
    says_goodbye: bool = False

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return self.query.conditions if self.query else ()

    def conditions_on(self, columns: Container[str], others: bool = False) -> list[Condition]:
        return [condition for condition in self.conditions if (condition.column in columns) != others]

    @property
    def constraints(self) -> dict[str, str]:
        """The part of the query that is in the state."""
        columns = {condition.column for condition in self.conditions}
        return {slot: value for slot, value in self.wishes.items() if slot in columns}

    @property
    def is_searched(self) -> bool:
        """Whether the message changed the search, and not only a booking's details."""
        return self.is_narrowed or any(self.spec.slots[column].filter != "none" for column in self.changed)

    @property
    def finds_nothing(self) -> bool:
        return self.matches is not None and self.matches.count == 0

    @property
    def is_unavailable(self) -> bool:
        return self.domain not in self.offered_domains

    @property
    def just_booked(self) -> bool:
        return any(act.is_new for act in every(Confirm, self.acts))

    @property
    def proposes(self) -> bool:
        return has(Propose, self.acts)

    @property
    def declines(self) -> bool:
        return has(Deny | Cancel | HandOff, self.moves) and not self.wants_booking

    @property
    def is_idle(self) -> bool:
        """Whether the message gave the agent nothing to act on."""
        return not (self.changed or self.is_narrowed or self.requested or self.acts or self.is_redated)

    @property
    def thanks(self) -> bool:
        return has(Close, self.moves)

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
