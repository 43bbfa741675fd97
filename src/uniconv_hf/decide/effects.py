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


@dataclass(frozen=True)
class Terms:
    """What the builder's settings allow and require."""

    confirm: Confirmation = "doubtful"
    contact: Sequence[str] = ()
    """The details of the user that a booking needs."""
    today: datetime.date | None = None
    can_cancel: bool = False
    can_hand_off: bool = False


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
class HandoffEffect:
    """Passes the conversation to a person."""


@dataclass(frozen=True)
class Result:
    status: Literal["done", "refused", "unknown"]
    text: str = ""
    """What the user is to be told: a note on what was done, or the reason for a refusal."""
    values: Mapping[str, str] = field(default_factory=dict)
    """A new booking's reference and further fields, by slot."""


Effect = BookEffect | CancelEffect | HandoffEffect
Value = TypeVar("Value")
Deciding = Generator[Effect, Result, Value]
