"""One table's rules for bookings: what each takes up, for how long, and when the sheets allow it.

A plan knows nothing of the bookings that were made. It holds what it needs of the tables, so it can be used on any
thread, and after they have changed.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Literal, get_args

from uniconv_hf.dialogue import Row
from uniconv_hf.diary.holds import Hold, Limit
from uniconv_hf.diary.hours import ALL_DAY, Hours, Spans, days_in, week_of, weekday_columns
from uniconv_hf.diary.lengths import DAY, HOUR, clock_minutes, minutes_of, moment, party_of, unit_minutes
from uniconv_hf.language.amounts import cell_amount
from uniconv_hf.schema import UNLIMITED, Availability, Domain
from uniconv_hf.tables.column import items_of

Obstacle = Literal[
    "passed", "closed", "outside_hours", "overruns", "too_small", "not_served", "off", "taken", "full", "none"
]
OBSTACLES: tuple[Obstacle, ...] = get_args(Obstacle)
"""Each is met only by a wish that has cleared those before it. The last is that no time in a stretch is free."""

_OF_A_CLOCK = re.compile(r"(?i)\d:\d\d|\d ?[ap]\.?m\b")
_GONE = re.compile(
    r"(?i)\b(?:booked|taken|reserved|full|sold|cancell?ed|unavailable|closed|blocked|busy|occupied|confirmed|not)\b"
)


@dataclass(frozen=True)
class Option:
    """A row, and who would serve it where it needs somebody."""

    row: Row
    person: str = ""

    @cached_property
    def own_hours(self) -> Hours:
        """Other ranges in a row, such as "2-3" hours or ages from 5 to 12, are no times of day."""
        cells = {n: c for n, c in self.row.items() if _OF_A_CLOCK.search(c) or days_in(c) or weekday_columns([n])}
        return Hours(week_of(cells))

    @cached_property
    def own_days(self) -> Hours:
        """For a row whose time is its start, and no opening time."""
        week = self.own_hours.week
        return Hours(week and dict.fromkeys(week, ALL_DAY))


@dataclass(frozen=True)
class Plan:
    domain: str
    spec: Domain
    availability: Availability
    """With all that was inferred."""
    day_detail: str | None = None
    time_detail: str | None = None
    date_column: str | None = None
    """Of rows that are each on a day of their own, as slots are."""
    weekday_column: str | None = None
    """Of rows that come round each week."""
    time_column: str | None = None
    end_column: str | None = None
    status_column: str | None = None
    id_column: str | None = None
    namesakes: frozenset[str] = frozenset()
    apart: tuple[str, ...] = ()
    """The columns that tell those from one another."""
    hours: Hours = field(default_factory=Hours)
    staff: str | None = None
    """The table of those whom a row needs."""
    rotas: Mapping[str, Hours] = field(default_factory=dict)
    """The hours of each person or row that has some in another table, by the name in lower case."""

    @property
    def is_timetabled(self) -> bool:
        """Whether the rows say when they are, so that a customer picks among them."""
        return bool(self.date_column or self.weekday_column)

    @property
    def has_days(self) -> bool:
        return bool(self.day_detail or self.is_timetabled)

    @property
    def describing(self) -> list[str]:
        """The columns that say what a timetable's row is, where its name is only a code."""
        slots = self.spec.slots
        worded = [name for name in slots if slots[name].kind in ("category", "name") and slots[name].filters]
        return [name for name in worded if name not in (self.status_column, self.weekday_column)][:2]

    def options(self, row: Row) -> list[Option]:
        people = items_of(row.get(self.availability.needs or "", ""))
        return [Option(row, person) for person in people] or [Option(row)]

    def date_of(self, row: Row) -> date | None:
        with suppress(ValueError):
            return date.fromisoformat(row.get(self.date_column or "", "")[:10])
        return None

    def time_of(self, row: Row) -> int | None:
        """Where the row has a start of its own."""
        own = row.get(self.time_column or "") or row.get(self.date_column or "", "")[11:]
        return None if self.time_detail else clock_minutes(own)

    def minutes(self, row: Row, details: Mapping[str, str]) -> int:
        """A length that is yet to be given counts as one of its unit."""
        lasts, start = self.availability.lasts or "", self.time_of(row)
        if slot := self.spec.slots.get(lasts):
            cell = details.get(lasts, "1") if slot.filter == "none" else row.get(lasts, "")
            length = minutes_of(cell, unit_minutes(slot.unit) or unit_minutes(lasts) or unit_minutes(slot.label))
        else:
            length = minutes_of(lasts)
        if not length and start is not None and (end := clock_minutes(row.get(self.end_column or "", ""))) is not None:
            length = (end - start) % DAY
        return length or (HOUR if self.time_detail or start is not None else DAY)

    def hold(self, option: Option, day: date | None, time: int | None, details: Mapping[str, str]) -> Hold:
        """A stay, and a booking without a time, take whole days."""
        row, name, stated = option.row, self.spec.name_of(option.row), self.availability
        length, own_time = self.minutes(row, details), self.time_of(row)
        time = time if own_time is None else own_time
        if time is None or length % DAY == 0:
            time, length = 0, -(-length // DAY) * DAY
        start, end = (moment(day, time), moment(day, time + length)) if day else (None, None)
        apart = {c: row.get(c, "") for c in self.apart} if row[str(self.spec.key)].casefold() in self.namesakes else {}
        if day is None and (self.day_detail or self.weekday_column):  # Without a calendar, no two Fridays differ.
            limit = Limit(None, column=stated.needs or "")
        elif option.person:
            limit = Limit(column=stated.needs or "")
        elif stated.places:
            limit = Limit(_number(row.get(stated.places, "")) or 0, party_of(details), apart=apart)
        else:
            cell = row.get(stated.capacity or "", stated.capacity or "")
            capacity = _number(cell)
            limit = Limit(None if cell == UNLIMITED else 1 if capacity is None else capacity, apart=apart)
        row_id = row.get(self.id_column or "") or ", ".join(filter(None, apart.values()))
        return Hold(start, end, option.person or name, limit, row_id)

    def largest_party(self, row: Row) -> int | None:
        return _number(row.get(self.availability.fits or "", ""))

    def is_gone(self, row: Row) -> bool:
        """Whether the sheet itself says that it cannot be had."""
        column = self.status_column or ""
        if (cell := row.get(column, "")).lower() in ("yes", "no"):
            return (cell.lower() == "yes") == bool(_GONE.search(column.replace("_", " ")))
        return bool(_GONE.search(cell)) and not re.search(r"(?i)\b(?:not|almost|nearly) (?:booked|taken|full)", cell)

    def calendars(self, option: Option) -> list[Hours]:
        """The business's hours, and then those of the row and the person. A timetable is its own authority on hours."""
        if self.is_timetabled or self.time_column:
            business = Hours(None, {day: () for day, spans in self.hours.dates.items() if not spans})
            return [business, *([] if self.date_column else [option.own_days])]
        names = (self.spec.name_of(option.row), option.person)
        return [self.hours, option.own_hours, *(self.rotas[n] for n in map(str.casefold, names) if n in self.rotas)]

    def obstacle(self, option: Option, hold: Hold, party: int, now: datetime | None) -> Obstacle | None:
        """What the sheets and the clock have against a booking."""
        is_whole = is_whole_days(hold)
        if hold.start and now and (hold.start.date() < now.date() if is_whole else hold.start < now):
            return "passed"
        business, *others = self.calendars(option)
        if hold.start and hold.end and not _allows(business, hold):
            day, first = hold.start.date(), hold.start.hour * HOUR + hold.start.minute
            if not is_whole and business.covers(day, first, first + 1):
                return "overruns"
            return "closed" if is_whole or not business.on(day) else "outside_hours"
        if party > (self.largest_party(option.row) or party):
            return "too_small"
        if hold.start and not all(_allows(hours, hold) for hours in others):
            return "off"
        return "taken" if self.is_gone(option.row) else None

    def open_spans(self, option: Option, day: date) -> Spans:
        """When the business, the row and the person are all there."""
        shared: Spans = ((0, 2 * DAY),)
        for hours in self.calendars(option):
            parts = [(max(a, first), min(b, last)) for a, b in shared for first, last in hours.around(day)]
            shared = tuple((first, last) for first, last in parts if first < min(last, DAY))
        return shared


def is_whole_days(hold: Hold) -> bool:
    return bool(hold.start and hold.end and hold.start.time() == hold.end.time() == datetime.min.time())


def _allows(hours: Hours, hold: Hold) -> bool:
    """A stay needs its first day to be an open one, and none of its nights to be a closed date."""
    assert hold.start and hold.end
    day, length = hold.start.date(), (hold.end - hold.start) // timedelta(minutes=1)
    if is_whole_days(hold):
        return bool(hours.on(day)) and all(hours.dates.get(day + timedelta(n), True) for n in range(length // DAY))
    first = hold.start.hour * HOUR + hold.start.minute
    return hours.covers(day, first, first + length)


def _number(cell: str) -> int | None:
    """Of a range such as "2-4", the larger."""
    amount = cell_amount(re.split(r"(?<=\d) ?(?:-|–|to) ?(?=\d)", cell)[-1]) if cell else None
    return None if amount is None else int(amount)
