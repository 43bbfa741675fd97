"""A conversation's whole memory, as one versioned JSON record whose size is bounded."""

import hashlib
import json
import uuid
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from uniconv_hf.dialogue import Ages, Row, State
from uniconv_hf.errors import UniConvError, first_problem

FORMAT_VERSION = 1
MAX_BOOKINGS = 100
MAX_PASSED_OVER = 50


class Booked(BaseModel):
    key: str
    """The idempotency key of its details."""
    domain: str
    row: Row | None
    values: dict[str, str]
    """The reference and the further fields, by slot."""
    note: str = ""


class ConversationRecord(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format_version: int = FORMAT_VERSION
    id: str = Field(default_factory=lambda: uuid.uuid4().hex)
    salt: str = ""
    """Sets its bookings' keys apart from those of an erased conversation with the same id."""
    turns: list[tuple[str, str]] = []
    """The recent turns, each the user's words and the reply."""
    state: State = {}
    ages: Ages = {}
    domain: str | None = None
    offers: dict[str, Row] = {}
    """The row last offered in each domain."""
    passed_over: dict[str, list[str]] = {}
    """The names of the rows that the user wanted another instead of."""
    wants_booking: list[str] = []
    """The domains in which the user has asked for a booking that is not made yet."""
    bookings: list[Booked] = []

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        try:
            raw = json.loads(text)
            if isinstance(raw, dict) and (version := raw.get("format_version", FORMAT_VERSION)) != FORMAT_VERSION:
                raise UniConvError(f"The conversation record has format_version {version}; upgrade uniconv-hf.")
            return cls.model_validate(raw)
        except ValidationError as error:
            raise UniConvError(f"This is not a conversation record: {first_problem(error)}") from None
        except (json.JSONDecodeError, RecursionError) as error:
            raise UniConvError(f"A conversation record must be JSON ({error}).") from None

    def to_json(self) -> str:
        return self.model_dump_json()

    @property
    def last_reply(self) -> str:
        return self.turns[-1][1] if self.turns else ""

    def booking_key(self, domain: str, row: Row | None, details: dict[str, str]) -> str:
        return hashlib.sha256(
            json.dumps([self.id, self.salt, domain, row, details], sort_keys=True).encode()
        ).hexdigest()[:32]

    def booking(self, key: str) -> Booked | None:
        return next((booked for booked in self.bookings if booked.key == key), None)

    def add_booking(self, booked: Booked) -> None:
        self.bookings = [*self.bookings, booked][-MAX_BOOKINGS:]
        self.wants_booking = [domain for domain in self.wants_booking if domain != booked.domain]
