"""A conversation's whole memory, as one versioned JSON record whose size is bounded."""

import datetime
import hashlib
import json
import uuid
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from uniconv_hf.agent.acts import Act
from uniconv_hf.agent.booked import Booked
from uniconv_hf.agent.moves import StoredWindow
from uniconv_hf.dialogue import Ages, Row, State
from uniconv_hf.errors import UniConvError, first_problem
from uniconv_hf.query.tree import Condition, Filter, Order, Query
from uniconv_hf.query.tree import Field as Column

FORMAT_VERSION = 4
MAX_BOOKINGS = 100
MAX_PASSED_OVER = 50
MAX_UNDO = 10


class Earlier(BaseModel):
    """One domain's search as it stood before a change."""

    domain: str
    values: dict[str, str]
    conditions: list[Condition]
    sort: Order | None
    offer: Row | None
    is_chosen: bool
    filters: list[Filter] = []
    via: list[Column] = []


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

    conditions: dict[str, list[Condition]] = {}
    """The wishes that `state` cannot express."""
    sorts: dict[str, Order] = {}
    chosen: list[str] = []
    """The domains in which the name in `state` is a choice among the matches, and no condition of the search."""
    shown: dict[str, list[Row]] = {}
    """The rows that "the second one" counts through: the last list, or the offers since the search changed."""
    in_doubt: dict[str, list[str]] = {}
    """Why a domain's next booking must be shown first: its unsure details, and `ref` for the request itself."""
    earlier: list[Earlier] = []
    overruled: State = {}
    """What the tracker holds and the agent did not take. Shown its own values again, it does not bring them back."""
    acts: list[Act] | None = None
    """The last reply's. None in a record of version 1, whose last reply is then read as an observed one."""

    dates: dict[str, datetime.date] = {}
    """Each domain's day on the calendar, of which the state has only the weekday."""
    contact: dict[str, str] = {}
    changing: dict[str, str] = {}
    """The key of the booking that a domain's next one is to replace."""
    misses: int = 0
    """How many messages in a row were not understood."""

    filters: dict[str, list[Filter]] = {}
    """The wishes that are no plain condition on a column of the domain."""
    via: dict[str, list[Column]] = {}
    """The paths that those go by, where several join two tables."""
    question: Query | None = None
    """The whole query that the last turn about a table answered, or the likeliest reading of one in doubt."""
    windows: dict[str, StoredWindow] = {}
    """The stretch of time in which a domain's booking is wanted."""

    @field_validator("format_version")
    @classmethod
    def _migrated(cls, version: int) -> int:
        """Each version only adds fields, whose defaults are right for the earlier ones."""
        return FORMAT_VERSION if version in (1, 2, 3) else version

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        try:
            raw = json.loads(text)
            if isinstance(raw, dict) and (version := raw.get("format_version", 1)) not in (1, 2, 3, FORMAT_VERSION):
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

    def booking_key(self, domain: str, row: Row | None, details: dict[str, str], *more: str | None) -> str:
        """`more` tells apart bookings of the same row and details."""
        parts = [self.id, self.salt, domain, row, details, *more]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]

    def booking(self, key: str) -> Booked | None:
        return next((booked for booked in self.bookings if booked.key == key), None)

    def same_booking(
        self, domain: str, row: Row | None, details: dict[str, str], date: datetime.date | None
    ) -> Booked | None:
        """The one of exactly this, unless it was cancelled. One of version 1 is known only by its key."""
        key = self.booking_key(domain, row, details)
        for booked in (booked for booked in reversed(self.bookings) if booked.status != "cancelled"):
            is_alike = booked.key == key or (booked.domain, booked.row, booked.details) == (domain, row, details)
            if is_alike and (booked.date == date or (booked.date is None and row is not None)):
                return booked
        return None

    def is_booking(self, domain: str) -> bool:
        """Whether a booking is wanted, or has just been proposed."""
        return domain in self.wants_booking or any(
            act.kind == "Propose" and act.domain == domain for act in self.acts or ()
        )

    @property
    def standing(self) -> list[Booked]:
        return [booked for booked in self.bookings if booked.stands]

    def note_booking(self, booked: Booked) -> None:
        """In the place of what was known under its key."""
        own = {other.key: other for other in self.bookings} | {booked.key: booked}
        self.bookings = list(own.values())[-MAX_BOOKINGS:]

    def add_booking(self, booked: Booked) -> None:
        self.note_booking(booked)
        self.stop_booking(booked.domain)

    def stop_booking(self, domain: str) -> None:
        self.wants_booking = [other for other in self.wants_booking if other != domain]
        self.changing.pop(domain, None)
        self.windows.pop(domain, None)
