"""The contract between the agent and whatever makes real bookings."""

import datetime
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, cast, get_args

from uniconv_hf.dialogue import Row
from uniconv_hf.diary.holds import Limit
from uniconv_hf.errors import UniConvError
from uniconv_hf.schema import Schema

DEMO_NOTE = "(This is a demo: nothing was really booked.)"
CONTACT_FIELDS = ("name", "phone", "email")


@dataclass(frozen=True)
class BookingRequest:
    conversation_id: str
    idempotency_key: str
    """The same whenever this conversation asks for the same details, also after a crash."""
    domain: str
    row: Row | None
    """None in a domain without a table."""
    slots: dict[str, str]
    date: datetime.date | None = None
    """Wherever the booking has a day, and the agent knows today's date."""
    contact: dict[str, str] = field(default_factory=dict)
    metadata: Any = None
    """What the caller of `say` passed."""
    replaces: str | None = None
    """The reference of the booking that will be cancelled if this one is made."""
    name: str = ""
    """What replies call the row."""
    start: datetime.datetime | None = None
    """On the local clock, as `end` is. A stay, or a booking without a time, runs from midnight to midnight."""
    end: datetime.datetime | None = None
    resource: str | None = None
    """Who or what it takes up: a person's name, or the row's. None where there is no diary, as in a directory."""
    limit: Limit = field(default_factory=Limit)
    """How much of the resource there is. By default it is booked once at a time."""
    row_id: str = ""
    """The row's identifier, or else the cells that tell it from others of its name."""


@dataclass(frozen=True)
class CancelRequest:
    reference: str
    conversation_id: str
    idempotency_key: str
    metadata: Any = None


@dataclass(frozen=True)
class HandoffRequest:
    conversation_id: str
    turns: list[tuple[str, str]]
    """The recent messages and their replies. The last has no reply yet."""
    metadata: Any = None


@dataclass(frozen=True)
class Booking:
    reference: str
    fields: Mapping[str, str] = field(default_factory=dict)
    """Further values for the reply, by slot, such as a taxi's car and phone."""
    note: str = ""
    """A sentence that is added to the confirmation as it stands."""
    has_replaced: bool = False
    """The booking that the request `replaces` was cancelled in the same step."""


class BookingRefused(Exception):
    """A callback raises this to turn a booking or a cancellation down. Its message, if any, is told to the user."""


Book = Callable[[BookingRequest], Booking | None]
IsFree = Callable[[BookingRequest], object]
Cancel = Callable[[CancelRequest], object]
Handoff = Callable[[HandoffRequest], str | None]
Confirmation = Literal["doubtful", "always"]
"""Which bookings are stated, and wait for a yes, before the callback runs."""


def confirmation(name: str) -> Confirmation:
    if name not in get_args(Confirmation):
        raise UniConvError(f"confirm cannot be {name!r}; use doubtful or always.")
    return cast(Confirmation, name)


def contact_fields(names: Collection[str] | str | None) -> tuple[str, ...]:
    """Also from one text, such as "name,phone"."""
    parts = [
        part.strip().lower()
        for name in ([names] if isinstance(names, str) else names or ())
        for part in name.split(",")
    ]
    if unknown := [part for part in parts if part not in CONTACT_FIELDS]:
        raise UniConvError(f"contact cannot have {unknown[0]!r}; use {', '.join(CONTACT_FIELDS)}.")
    return tuple(dict.fromkeys(parts))


def demo_cancel(_: CancelRequest) -> None:
    """Goes with the demo booking, which left nothing to cancel."""


def demo_booking(schema: Schema) -> Book:
    """The default callback, which reserves nothing and says so."""

    def book(request: BookingRequest) -> Booking:
        slots = schema.domains[request.domain].slots
        fields = {name: slot.example for name, slot in slots.items() if slot.example and request.row is None}
        reference = f"DEMO{request.idempotency_key[:6].upper()}"
        return Booking(reference, fields, DEMO_NOTE)

    return book
