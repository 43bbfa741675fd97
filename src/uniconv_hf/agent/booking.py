"""The contract between the agent and whatever makes real bookings."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, cast, get_args

from uniconv_hf.dialogue import Row
from uniconv_hf.errors import UniConvError
from uniconv_hf.schema import Schema

DEMO_NOTE = "(This is a demo: nothing was really booked.)"


@dataclass(frozen=True)
class BookingRequest:
    conversation_id: str
    idempotency_key: str
    """The same whenever this conversation asks for the same details, also after a crash."""
    domain: str
    row: Row | None
    """None in a domain without a table."""
    slots: dict[str, str]


@dataclass(frozen=True)
class Booking:
    reference: str
    fields: Mapping[str, str] = field(default_factory=dict)
    """Further values for the reply, by slot, such as a taxi's car and phone."""
    note: str = ""
    """A sentence that is added to the confirmation as it stands."""


class BookingRefused(Exception):
    """A callback raises this to turn a booking down. Its message, if any, is told to the user."""


Book = Callable[[BookingRequest], Booking | None]
Confirmation = Literal["doubtful", "always"]
"""Which bookings are stated, and wait for a yes, before the callback runs."""


def confirmation(name: str) -> Confirmation:
    if name not in get_args(Confirmation):
        raise UniConvError(f"confirm cannot be {name!r}; use doubtful or always.")
    return cast(Confirmation, name)


def demo_booking(schema: Schema) -> Book:
    """The default callback, which reserves nothing and says so."""

    def book(request: BookingRequest) -> Booking:
        slots = schema.domains[request.domain].slots
        fields = {name: slot.example for name, slot in slots.items() if slot.example and request.row is None}
        reference = f"DEMO{request.idempotency_key[:6].upper()}"
        return Booking(reference, fields, DEMO_NOTE)

    return book
