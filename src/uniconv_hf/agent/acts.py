"""What a reply does. `decide/` writes these, `respond/` words them, and the record keeps the last ones."""

import datetime
from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from uniconv_hf.agent.booked import Booked
from uniconv_hf.agent.moves import Fault, StoredMove
from uniconv_hf.dialogue import Row
from uniconv_hf.diary.holds import Hold
from uniconv_hf.diary.plan import Obstacle
from uniconv_hf.query.tree import Condition, Filter, Order, Query, Term


class _Act(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    domain: str = ""


class Offer(_Act):
    kind: Literal["Offer"] = "Offer"
    row: Row
    order: Order | None = None
    """The order in which it has just come first."""
    ties: int = 0
    """How many other matches come first with it."""


class Listing(_Act):
    """The matches from `first` on. Without rows, only how many there are."""

    kind: Literal["Listing"] = "Listing"
    count: int
    rows: list[Row] = []
    first: int = 0
    is_as_asked: bool = False
    """The user asked for just this many rows."""
    columns: list[str] = []


class Comparison(_Act):
    kind: Literal["Comparison"] = "Comparison"
    rows: list[Row]
    columns: list[str]
    order: Order | None = None
    """If set, the rows are in this order."""
    is_tie: bool = False


class Result(_Act):
    """The first rows of a question's result, of which there are `count`."""

    kind: Literal["Result"] = "Result"
    question: Query
    terms: tuple[Term, ...]
    """Those that were asked for, and then any that explain them."""
    values: list[tuple[str | float | None, ...]]
    count: int
    rows: list[Row] = []
    """The row of the domain that each is of, unless they are aggregates or groups."""
    ties: int = 0
    """How many others rank with the last one."""
    gaps: int = 0
    """How many matches an aggregate leaves out, as they have no number."""


class Summary(_Act):
    """What records of version 3 hold in the place of a `Result`. It is read, and never written."""

    kind: Literal["Summary"] = "Summary"
    column: str
    how: Literal["mean", "total", "kinds"]
    count: int
    number: float | None = None
    values: list[tuple[str, float]] = []
    by: str | None = None


class Gloss(_Act):
    """Says which bounds some vague words were taken for."""

    kind: Literal["Gloss"] = "Gloss"
    text: str
    conditions: list[Condition]


class Inform(_Act):
    """Cells of the row or the booking. One that is empty is said to be unknown."""

    kind: Literal["Inform"] = "Inform"
    columns: list[str]
    holds: bool | None = None
    """The answer, if the user asked whether something is so."""
    quantity: int | None = None
    """The number for which a price is added up."""


class Differs(_Act):
    """The row that the user named does not meet these earlier wishes."""

    kind: Literal["Differs"] = "Differs"
    row: Row
    columns: list[str]


class Request(_Act):
    kind: Literal["Request"] = "Request"
    column: str
    """Empty if an observed reply asked for something that is no column."""
    for_booking: bool = False
    guess: Condition | None = None
    """What a yes would mean."""
    dates: list[datetime.date] = []
    """Those to choose between."""


class Choose(_Act):
    """Asks which of these readings was meant; or, of a single one, whether it was."""

    kind: Literal["Choose"] = "Choose"
    readings: tuple[tuple[StoredMove, ...], ...]
    queries: tuple[Query, ...]
    choices: list[str]
    """Each reading in English."""


class AskContact(_Act):
    kind: Literal["AskContact"] = "AskContact"
    field: str


class Invite(_Act):
    """Asks whether to go on to a booking, whose details are not complete; or, with columns, whether to tell those."""

    kind: Literal["Invite"] = "Invite"
    columns: list[str] = []


class Propose(_Act):
    """States every detail of a booking, and waits for a yes."""

    kind: Literal["Propose"] = "Propose"
    row: Row | None
    details: dict[str, str]
    has_earlier: bool = False
    date: datetime.date | None = None
    contact: dict[str, str] = {}
    replaces: Booked | None = None
    hold: Hold | None = None


class Confirm(_Act):
    kind: Literal["Confirm"] = "Confirm"
    row: Row | None
    details: dict[str, str]
    values: dict[str, str]
    """The callback's reference and further fields."""
    note: str = ""
    is_new: bool = True
    has_earlier: bool = False
    date: datetime.date | None = None
    contact: dict[str, str] = {}
    hold: Hold | None = None


class Unavailable(_Act):
    """Says why a wish for a time cannot be met."""

    kind: Literal["Unavailable"] = "Unavailable"
    obstacle: Obstacle
    who: str = ""
    """The person or the row that was asked for, if there was just one."""
    what: str = ""
    when: str = ""
    hours: list[str] = []
    """The opening hours of that day."""
    number: int = 0
    """The largest party that fits, or the places that are left."""


class Opening(BaseModel):
    row: Row | None
    """None while the customer has yet to say what it is for."""
    start: datetime.datetime | None
    is_timed: bool
    person: str = ""


Why = Literal["free", "next", "instead", "unchecked"]


class Openings(_Act):
    """Offers times to choose among. They are `unchecked` if the sheets allow them and no diary can be seen."""

    kind: Literal["Openings"] = "Openings"
    openings: list[Opening]
    choices: list[str]
    """Each in English."""
    why: Why
    are_all: bool = False


class Failure(_Act):
    kind: Literal["Failure"] = "Failure"
    reason: str = ""


class Which(_Act):
    """Asks which of these bookings is to be changed or cancelled."""

    kind: Literal["Which"] = "Which"
    bookings: list[Booked]
    purpose: Literal["change", "cancel"]


class ProposeCancel(_Act):
    kind: Literal["ProposeCancel"] = "ProposeCancel"
    bookings: list[Booked]


class Standing(_Act):
    """Says how a booking stands, by its `status`."""

    kind: Literal["Standing"] = "Standing"
    booking: Booked
    is_new: bool = False
    """It came to that in this turn; or, if it is still booked, a cancellation has just failed."""
    reason: str = ""


class Handed(_Act):
    """The conversation has gone to a person."""

    kind: Literal["Handed"] = "Handed"
    note: str = ""


class NoMatch(_Act):
    kind: Literal["NoMatch"] = "NoMatch"
    conditions: list[Condition] = []
    loosen: list[str] = []
    """The columns without whose wishes something would match."""
    filters: list[Filter] = []


class NotKnown(_Act):
    """The table lacks what was asked about or wished for: a `topic` in the user's words, or these columns."""

    kind: Literal["NotKnown"] = "NotKnown"
    topic: str = ""
    columns: list[str] = []


class NotUnderstood(_Act):
    """A part that was left out of the search or the booking."""

    kind: Literal["NotUnderstood"] = "NotUnderstood"
    text: str
    column: str | None = None
    fault: Fault | None = None


Reason = Literal[
    "off_topic", "no_table", "no_booking", "no_cancel", "no_change", "no_person", "no_undo", "no_other", "no_such_row",
    "too_few", "no_further", "not_booked", "no_availability", "declined", "cleared", "capabilities", "afresh",
    "no_more", "no_such_booking", "kept", "handoff_failed", "needs_reference", "none_booked", "may_stand",
    "one_at_a_time", "gone", "beyond", "too_large", "cannot_run", "rephrase", "is_free", "may_be_free", "just_taken",
]  # fmt: skip


class Notice(_Act):
    """A fixed statement of what the agent can do, or has not done."""

    kind: Literal["Notice"] = "Notice"
    reason: Reason


def has_notice(acts: Iterable[object], *reasons: Reason) -> bool:
    return any(isinstance(act, Notice) and act.reason in reasons for act in acts)


class Prompt(_Act):
    """Hands the turn back: with an open question, with "anything else?", with an offer, or with a goodbye."""

    kind: Literal["Prompt"] = "Prompt"
    how: Literal["open", "more", "goodbye", "change", "person"] = "more"


Question = Propose | Request | AskContact | Which | ProposeCancel | Choose | Openings
"""A reply has at most one of these."""

Act = Annotated[
    Offer | Listing | Comparison | Inform | Differs | Request | Invite | Propose | Confirm | Failure | NoMatch
    | NotKnown | NotUnderstood | Notice | Prompt | Summary | Gloss | Choose | Result
    | AskContact | Which | ProposeCancel | Standing | Handed | Unavailable | Openings,
    Field(discriminator="kind"),
]  # fmt: skip
