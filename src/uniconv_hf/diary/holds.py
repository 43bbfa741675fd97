"""What a booking takes up, and whether that leaves room for another. The ledger and the offers use this one rule.

A stretch of time includes its start and not its end, so one guest may arrive as another leaves. A thing is known by
its name, and by other cells only while it has namesakes, so that an edit to its row frees none of its bookings.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from uniconv_hf.dialogue import Row
from uniconv_hf.tables.column import items_of


@dataclass(frozen=True)
class Limit:
    capacity: int | None = 1
    """How many bookings the resource takes at once, or how many places it has. None is no limit."""
    places: int | None = None
    """How many places this booking takes, where parties share them."""
    column: str = ""
    """The row's column that lists the resource. Empty if the resource is the row itself."""
    apart: dict[str, str] = field(default_factory=dict)
    """The cells that tell the row from others of its name."""


@dataclass(frozen=True)
class Hold:
    start: datetime | None = None
    """On the local clock, as `end` is. Both are None for a booking without a day."""
    end: datetime | None = None
    resource: str | None = None
    limit: Limit = field(default_factory=Limit)
    row_id: str = ""

    @property
    def person(self) -> str:
        """The resource, if it is not the row itself."""
        return (self.resource or "") if self.limit.column else ""


@dataclass(frozen=True)
class Taken:
    """A booking that stands, with nothing of whose it is."""

    key: str
    domain: str
    what: str
    row: Row
    slots: dict[str, str]
    start: datetime | None
    end: datetime | None
    resource: str | None
    """None if it was booked without one, as all were in a ledger of version 1."""
    places: int


def room_left(hold: Hold, domain: str, bookings: Iterable[Taken]) -> int | None:
    """How many more bookings or places the resource has at the busiest moment of the hold. None is no limit."""
    if hold.resource is None or hold.limit.capacity is None:
        return None
    first, last = hold.start or datetime.min, hold.end or datetime.max
    steps = []
    for taken in bookings:
        start, end = taken.start or datetime.min, taken.end or datetime.max
        if start < last and first < end and (taken.start or not hold.start) and takes_up(taken, hold, domain):
            size = 1 if hold.limit.places is None else taken.places
            steps += [(start, size), (end, -size)]
    load = peak = 0
    for _, step in sorted(steps):
        load += step
        peak = max(peak, load)
    return max(hold.limit.capacity - peak, 0)


def has_room(hold: Hold, domain: str, bookings: Iterable[Taken]) -> bool:
    left = room_left(hold, domain, bookings)
    return left is None or left >= (hold.limit.places or 1)


def takes_up(taken: Taken, hold: Hold, domain: str) -> bool:
    """One that was booked with nobody in particular holds everybody who could serve it."""
    name, column = (hold.resource or "").casefold(), hold.limit.column
    if column and taken.resource is None:
        listed = taken.slots.get(column) or taken.row.get(column, "")
        return name in map(str.casefold, items_of(listed))
    if name != (taken.resource or taken.what).casefold():
        return False
    if column or taken.resource not in (None, taken.what):
        return True
    is_same = all(taken.row.get(own, cell).casefold() == cell.casefold() for own, cell in hold.limit.apart.items())
    return taken.domain == domain and is_same
