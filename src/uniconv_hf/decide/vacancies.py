"""Finds the times that can be had. The sheets are read first, and the diary is asked only about what they allow.

The earliest start of any free stretch is an opening time, the end of a booking, or the present, so trying those beside
the half hours misses none.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta

from uniconv_hf.decide.details import is_within, limits
from uniconv_hf.decide.effects import Deciding, FreeEffect, LookEffect, Terms
from uniconv_hf.diary.holds import Hold, Taken, has_room, room_left
from uniconv_hf.diary.hours import as_clock
from uniconv_hf.diary.lengths import DAY, HOUR, clock_minutes, moment, party_of
from uniconv_hf.diary.plan import Obstacle, Option, Plan, is_whole_days

MAX_QUESTIONS = 40
"""How often one turn calls a builder's `free`."""
_STEP, _ROUNDED = 30, 5


@dataclass(frozen=True)
class Vacancy:
    option: Option
    hold: Hold

    @property
    def start(self) -> datetime:
        return self.hold.start or datetime.min


@dataclass
class Finder:
    """It lasts for one turn, and asks the diary once about each stretch of days."""

    plan: Plan
    terms: Terms
    details: Mapping[str, str]
    own: frozenset[str]
    """The keys of the bookings that the one in hand replaces or repeats, which are not in its way."""
    question: Callable[[Vacancy], FreeEffect]
    is_blind: bool = False
    """The diary failed, or was asked as often as it may be, so nothing more can be called free or taken."""
    _seen: dict[tuple[datetime | None, datetime | None], list[Taken]] = field(default_factory=dict)
    _asked: int = 0

    def at(self, option: Option, day: date | None, time: int | None) -> Vacancy:
        return Vacancy(option, self.plan.hold(option, day, time, self.details))

    def obstacle(self, vacancy: Vacancy) -> Deciding[Obstacle | None]:
        hold = vacancy.hold
        if obstacle := self.plan.obstacle(vacancy.option, hold, party_of(self.details), self.terms.now):
            return obstacle
        taken = [] if hold.limit.capacity is None else (yield from self._taken(hold.start, hold.end))
        if not has_room(hold, self.plan.domain, taken):
            return "taken" if hold.limit.places is None else "full"
        if self.terms.can_ask_free and not self.is_blind:
            self._asked += 1
            result = yield self.question(vacancy)
            self.is_blind = result.status == "unknown" or self._asked >= MAX_QUESTIONS
            return "taken" if result.status == "refused" else None
        return None

    def places_left(self, hold: Hold) -> Deciding[int]:
        return room_left(hold, self.plan.domain, (yield from self._taken(hold.start, hold.end))) or 0

    def first(self, count: int, groups: Iterable[Sequence[Vacancy]]) -> Deciding[list[Vacancy]]:
        """The first that is free of each group, until there are enough."""
        found: list[Vacancy] = []
        for group in groups:
            for vacancy in group:
                if len(found) >= count or self.is_blind:
                    return found
                if not (yield from self.obstacle(vacancy)) and not self.is_blind:
                    found.append(vacancy)
                    break
        return found

    def on(
        self, day: date, options: Sequence[Option], first: int = 0, last: int = DAY
    ) -> Deciding[list[list[Vacancy]]]:
        """What might be had on a day, in groups by their start. The rows of a timetable are each a group."""
        plan, now = self.plan, self.terms.now
        if not plan.time_detail or all(is_whole_days(self.at(option, day, 1).hold) for option in options[:1]):
            own = [o for o in options if not plan.date_column or plan.date_of(o.row) == day]
            own = [o for o in own if (time := plan.time_of(o.row)) is None or first <= time < last]
            return [[one] for one in sorted((self.at(o, day, None) for o in own), key=lambda one: one.start)]
        midnight, minute = moment(day), timedelta(minutes=1)
        bounds = limits(plan.spec.slots[plan.time_detail])
        ends = [
            (one.end - midnight) // minute for one in (yield from self._taken(midnight, moment(day, DAY))) if one.end
        ]
        present = [-((midnight - now) // (_ROUNDED * minute)) * _ROUNDED] if now else []
        edges = {first, clock_minutes(bounds[0]) or 0, *ends, *present}
        starts: dict[int, list[Vacancy]] = {}
        for option in options:
            length = plan.minutes(option.row, self.details)
            for opens, closes in plan.open_spans(option, day):
                for time in {opens, *edges, *range(0, DAY, _STEP)}:
                    is_open = max(opens, first, *present) <= time < min(last, DAY) and time + length <= closes
                    if is_open and is_within(as_clock(time), *bounds):
                        starts.setdefault(time, []).append(self.at(option, day, time))
        return [starts[time] for time in sorted(starts)]

    def _taken(self, start: datetime | None, end: datetime | None) -> Deciding[list[Taken]]:
        if not self.terms.can_look:
            return []
        if start and end:
            start, end = moment(start.date()), moment((end - timedelta(minutes=1)).date(), DAY)
        if (start, end) not in self._seen:
            result = yield LookEffect(start, end)
            self.is_blind |= result.status != "done"
            self._seen[start, end] = [taken for taken in result.taken if taken.key not in self.own]
        return self._seen[start, end]


def spread(groups: list[list[Vacancy]], count: int) -> list[list[Vacancy]]:
    """In an order whose first few cover the whole day, with the half hours before any other time."""
    round_ones = [group for group in groups if group[0].start.minute % _STEP == 0]
    places = {round(at * (len(round_ones) - 1) / max(count - 1, 1)) for at in range(count)} if round_ones else set()
    leading = [round_ones[at] for at in sorted(places)]
    rest = [group for group in groups if not any(group is other for other in leading)]
    return leading + sorted(rest, key=lambda group: group[0].start.minute % _STEP != 0)


def minutes_into_day(vacancy: Vacancy) -> int:
    return vacancy.start.hour * HOUR + vacancy.start.minute
