"""What a message meant. `understand/` writes these, and `decide/` reads nothing else of the message."""

import dataclasses
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import PlainSerializer, PlainValidator, TypeAdapter

from uniconv_hf.query.tree import Condition, Filter, Order, Query

Fault = Literal["past", "out_of_bounds", "two_dates"]


@dataclass(frozen=True)
class Move:
    kind: str = dataclasses.field(init=False, repr=False, default="")
    """The class's name, which tells moves apart in JSON."""
    domain: str = dataclasses.field(kw_only=True, default="")
    span: tuple[int, int] | None = dataclasses.field(kw_only=True, default=None)
    """The characters that it came from; None if the tracker drew it from earlier turns."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "kind", type(self).__name__)


@dataclass(frozen=True)
class Search(Move):
    """Seeks a row of the domain, or advice on one."""

    scope: Literal["narrowed", "either", "whole"] = "narrowed"
    """Whether it is put to the matches so far, or to the whole table. `either` needs no earlier wish to make sense."""


@dataclass(frozen=True)
class Constrain(Move):
    """A wish, or a detail of a booking. A bound with no value is measured against the row in hand."""

    condition: Condition
    adds: bool = False
    """Its values join the earlier ones, instead of replacing them."""
    is_sure: bool = True
    """False if the words had another reading, so that a booking must be shown first."""
    vague: str = ""
    """The words, such as "cheap", if its bound is only the meaning that they were given."""


@dataclass(frozen=True)
class Narrow(Move):
    """A wish that is no plain condition on an own column. It replaces an earlier one about the same columns."""

    filter: Filter


@dataclass(frozen=True)
class Drop(Move):
    """Withdraws the wishes about a column, a `table.column` or a linked `table`; or without one the whole search."""

    column: str | None = None
    is_indifferent: bool = False


@dataclass(frozen=True)
class Undo(Move):
    pass


@dataclass(frozen=True)
class Sort(Move):
    order: Order


@dataclass(frozen=True)
class List(Move):
    only_count: bool = False
    limit: int | None = None


@dataclass(frozen=True)
class Summarise(Move):
    """A column over all the matches: its average, its sum, or its different values."""

    column: str
    how: Literal["mean", "total", "kinds"]
    by: str | None = None
    """A column for each of whose values the average or the sum is wanted."""


@dataclass(frozen=True)
class Compute(Move):
    """The shape of a question. Its conditions and filters are left empty, and the domain's wishes fill them in."""

    query: Query


@dataclass(frozen=True)
class Doubt(Move):
    """The message has these readings, likeliest first, and none is sure. It changes nothing until one is chosen."""

    readings: tuple[tuple["StoredMove", ...], ...]
    queries: tuple[Query, ...]
    """The whole query of each reading."""


@dataclass(frozen=True)
class Compare(Move):
    """Of the rows that are named or counted off, or else of those that were shown."""

    order: Order | None = None
    columns: tuple[str, ...] = ()
    positions: tuple[int, ...] = ()
    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Select(Move):
    """Chooses a row by its place among those shown, or by its name. With neither, it takes the one in hand."""

    position: int | None = None
    """From 0, or from -1 for the last."""
    name: str | None = None
    is_other: bool = False
    """Any but the one in hand."""


@dataclass(frozen=True)
class Ask(Move):
    """About the row in hand: a column, a `topic` that no column holds, or with neither the row as a whole."""

    column: str | None = None
    topic: str = ""
    whether: Condition | None = None


@dataclass(frozen=True)
class Affirm(Move):
    is_plain: bool = True
    """It comes with no doubt or condition."""


@dataclass(frozen=True)
class Deny(Move):
    of_booking: bool = False
    """It wants no booking, whatever the last question was."""


@dataclass(frozen=True)
class Book(Move):
    is_plain: bool = True
    """It comes with no doubt or condition."""
    is_answer: bool = False
    """It only carries an earlier request on, so a doubt about that one still stands."""
    is_hedged: bool = False
    """Its doubt outlasts this turn, as a condition does."""


@dataclass(frozen=True)
class Suppose(Move):
    """Speaks of a booking without asking for it."""


@dataclass(frozen=True)
class When(Move):
    """The calendar date of a booking, where the words say more than its weekday."""

    date: str
    """As `YYYY-MM-DD`."""
    is_sure: bool = True


@dataclass(frozen=True)
class Free(Move):
    """Asks what is free to book."""

    is_new: bool = True
    """It owes nothing to the time that was last spoken of."""


@dataclass(frozen=True)
class Window(Move):
    """A stretch in which any start would do, such as next week or the morning."""

    days: tuple[str, str] | None = None
    """The first and the last, as `YYYY-MM-DD`."""
    earliest: str | None = None
    latest: str | None = None
    """The first time that is too late, as `HH:MM`."""

    @property
    def has_times(self) -> bool:
        return bool(self.earliest or self.latest)


@dataclass(frozen=True)
class TakeUp(Move):
    """Chooses among the openings that the last reply offered."""

    position: int


@dataclass(frozen=True)
class Contact(Move):
    """A name, a phone number or an email, as it was typed."""

    field: str
    value: str


@dataclass(frozen=True)
class OfBookings(Move):
    bookings: tuple[str, ...] | None = None
    """The keys of those that the words fit; None if the words do not narrow them."""
    means_all: bool = False


@dataclass(frozen=True)
class Change(OfBookings):
    pass


@dataclass(frozen=True)
class Cancel(OfBookings):
    pass


@dataclass(frozen=True)
class Status(OfBookings):
    pass


@dataclass(frozen=True)
class HandOff(Move):
    pass


@dataclass(frozen=True)
class Greet(Move):
    pass


@dataclass(frozen=True)
class Close(Move):
    is_final: bool = False
    """A goodbye, and not only thanks."""


@dataclass(frozen=True)
class Unclear(Move):
    """A part that seems to matter and fits no move."""

    text: str
    reason: Literal["wish", "value", "off_topic", "beyond"] = "wish"
    """A wish has no column, a value is none of its `column`'s, and no query expresses a question that is `beyond`."""
    column: str | None = None
    guess: Condition | None = None
    fault: Fault | None = None
    """Why a booking cannot have a value that was understood."""
    dates: tuple[str, ...] = ()
    """The readings of a date whose weekday is another's."""


@cache
def _adapter(kind: str) -> TypeAdapter[Move]:
    found = globals().get(kind)
    if not (isinstance(found, type) and issubclass(found, Move)):
        raise ValueError(f"there is no move called {kind!r}")
    return TypeAdapter(found)


def _read(stored: Any) -> Move:
    if isinstance(stored, Move):
        return stored
    if not isinstance(stored, dict):
        raise ValueError("a move must be an object with a kind")
    return _adapter(str(stored.get("kind"))).validate_python({k: v for k, v in stored.items() if k != "kind"})


def _written(move: Move) -> Any:
    return _adapter(move.kind).dump_python(move, mode="json")


StoredMove = Annotated[Move, PlainValidator(_read), PlainSerializer(_written)]
"""A move of any kind in a record, which its `kind` brings back from JSON."""
StoredWindow = Annotated[Window, PlainValidator(_read), PlainSerializer(_written)]
