"""What a decision needs done in the world. `decide/` calls nothing: it yields an effect, and is sent the result.

A turn may have several, and each may depend on the last: a change books first, and cancels only if that succeeded. So a
step that has effects is a generator, which whoever runs it can leave waiting for as long as a callback takes.
"""

import datetime
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeVar

from uniconv_hf.agent.booked import Booked
from uniconv_hf.agent.booking import Confirmation
from uniconv_hf.dialogue import Row
from uniconv_hf.diary.holds import Hold, Taken


@dataclass(frozen=True)
class Terms:
    """What the builder's settings allow and require."""

    confirm: Confirmation = "doubtful"
    contact: Sequence[str] = ()
    """The details of the user that a booking needs."""
    today: datetime.date | None = None
    can_cancel: bool = False
    can_hand_off: bool = False
    now: datetime.datetime | None = None
    """On the local clock. It is midnight where only the date is known."""
    can_look: bool = False
    """Whether the bookings that stand can be read."""
    can_ask_free: bool = False
    """Whether the builder has a diary of their own to ask."""


@dataclass(frozen=True)
class BookEffect:
    attempt: Booked
    """The booking as it is to be remembered until its result is known."""
    slots: Mapping[str, str]
    name: str
    """What replies call the row."""
    replaces: str | None
    """The reference of the booking that is to be cancelled if this one is made."""


@dataclass(frozen=True)
class CancelEffect:
    attempt: Booked
    """The booking as it is to be remembered until the result of cancelling it is known."""
    is_replaced: bool
    """Whether this is the second half of a change."""


@dataclass(frozen=True)
class LookEffect:
    """Reads the bookings that overlap a stretch of time."""

    start: datetime.datetime | None
    end: datetime.datetime | None


@dataclass(frozen=True)
class FreeEffect:
    """Asks the builder's own diary whether a booking could be made. It is refused if not."""

    domain: str
    row: Row
    name: str
    slots: Mapping[str, str]
    hold: Hold
    replaces: str | None


@dataclass(frozen=True)
class HandoffEffect:
    """Passes the conversation to a person."""


@dataclass(frozen=True)
class Result:
    status: Literal["done", "refused", "unknown"]
    text: str = ""
    """What the user is to be told: a note on what was done, or the reason for a refusal."""
    values: Mapping[str, str] = field(default_factory=dict)
    """A new booking's reference and further fields, by slot."""
    has_replaced: bool = False
    """The booking that a new one replaces was cancelled with it."""
    taken: Sequence[Taken] = ()


Effect = BookEffect | CancelEffect | HandoffEffect | LookEffect | FreeEffect
Value = TypeVar("Value")
Deciding = Generator[Effect, Result, Value]
