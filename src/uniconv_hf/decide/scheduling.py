"""Whether the booking in hand can be had, and what is free when it cannot or when the customer asks.

A refusal says why, and offers the nearest times or somebody else. Nothing here knows whose a booking is. The ledger has
the last word, since a slot may go between this look and the booking.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta

from uniconv_hf.agent import acts as a
from uniconv_hf.agent import moves as m
from uniconv_hf.agent.picking import every, last
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.decide.details import limits
from uniconv_hf.decide.effects import Deciding, FreeEffect, Terms
from uniconv_hf.decide.rows import MAX_LISTED
from uniconv_hf.decide.situation import Prospects, Situation
from uniconv_hf.decide.vacancies import Finder, Vacancy, minutes_into_day, spread
from uniconv_hf.diary.hours import as_clock
from uniconv_hf.diary.lengths import DAY, HOUR, clock_minutes, likely_span, party_of
from uniconv_hf.diary.plan import OBSTACLES, Obstacle, Option, Plan, is_whole_days
from uniconv_hf.language.dates import WEEKDAYS, in_words
from uniconv_hf.schema import REFERENCE

MAX_OFFERED, MAX_NEAREST = 6, 3
DAYS_SEARCHED = 60
_USUAL_HOURS = 9 * HOUR, 18 * HOUR
"""Where no sheet or bound gives any hours, times within these are offered first."""
_OF_A_SEARCH = a.Offer | a.Listing | a.NoMatch | a.Differs | a.Inform


@dataclass(frozen=True)
class _Wish:
    days: tuple[date, date] | None
    time: int | None
    times: tuple[int, int]
    """The first start that would do, and the first that is too late."""

    @property
    def day(self) -> date | None:
        return self.days[0] if self.days and self.days[0] == self.days[1] else None

    @property
    def is_bounded(self) -> bool:
        return self.times != (0, DAY)


def settle_time(situation: Situation, record: ConversationRecord, terms: Terms, is_pursued: bool) -> Deciding[bool]:
    """Whether that is the whole reply. If not, a booking that can be had has its `hold`."""
    prospects, offer = situation.prospects, last(a.Openings, record.acts)
    if offer and offer.domain == situation.domain and {type(move) for move in situation.moves} == {m.Affirm}:
        situation.acts.append(offer)  # A yes picks none of several.
        return True
    if prospects is None:
        return is_pursued and _refuse_the_past(situation, terms)
    is_unread = any(move.column or move.fault for move in every(m.Unclear, situation.moves))
    if not (is_pursued or prospects.is_question) or is_unread or not (prospects.wanted or prospects.others):
        return False
    if not (prospects.wanted or prospects.plan.is_timetabled or (situation.row and prospects.people)):
        return False
    return (yield from _Scheduler(situation, record, terms, prospects).settle())


def _refuse_the_past(situation: Situation, terms: Terms) -> bool:
    """A directory of venues has no diary, but none of them takes a time that has gone by."""
    slots, row = situation.spec.slots, situation.row or {}
    is_complete = situation.spec.booking is not None and not situation.spec.unmet(
        situation.spec.booking, situation.wishes
    )
    times = {name: value for name, value in situation.facts.items() if name in slots and slots[name].kind == "time"}
    is_chosen = situation.wants_booking and is_complete and (bool(row) or not situation.spec.key)
    start = likely_span(situation.date, {}, dict(sorted(times.items(), key=lambda pair: pair[1])))[0]
    if not (is_chosen and times and start and terms.now and start < terms.now):
        return False
    _drop_search(situation)
    when = f"{start:%H:%M} on {in_words(start.date())}"
    situation.acts.append(a.Unavailable(domain=situation.domain, obstacle="passed", when=when))
    situation.missing = [min(times, key=times.__getitem__)]
    return True


def _drop_search(situation: Situation) -> None:
    """What the diary says takes the place of what the search would have told."""
    situation.acts = [act for act in situation.acts if not isinstance(act, _OF_A_SEARCH)]


class _Scheduler:
    def __init__(self, situation: Situation, record: ConversationRecord, terms: Terms, prospects: Prospects) -> None:
        self.situation, self.record, self.terms, self.prospects = situation, record, terms, prospects
        self.plan, self.wish = prospects.plan, _wish(situation, record, prospects)
        attempt = record.same_booking(situation.domain, situation.row, situation.details, situation.date)
        self.attempt = attempt if attempt and attempt.status == "unknown" else None
        own = frozenset(booked.key for booked in (situation.replaces, self.attempt) if booked)
        asking = replace(terms, can_ask_free=terms.can_ask_free and not self.attempt)
        self.finder = Finder(self.plan, asking, situation.details, own, self._question)
        self.is_unnamed = bool(self.plan.availability.needs) and not prospects.is_fixed
        self.wanted = _shortest(prospects.wanted, self.plan) if self.is_unnamed else self._in_order(prospects.wanted)

    def settle(self) -> Deciding[bool]:
        plan, wish, is_question = self.plan, self.wish, self.prospects.is_question
        if self.is_unnamed and not is_question:
            return self._ask_which()
        if plan.is_timetabled:
            return (yield from self._from_the_timetable())
        is_stay = bool(self.wanted) and is_whole_days(self.finder.at(self.wanted[0], date.min, 1).hold)
        is_exact = wish.day and (wish.time is not None or is_stay or not plan.time_detail)
        if is_exact or not (plan.has_days and self._lacking):
            return (yield from self._one_of([self.finder.at(option, wish.day, wish.time) for option in self.wanted]))
        if not self.wanted:
            return (yield from self._refuse("not_served", []))
        if not (is_question or wish.days or wish.is_bounded) or not (wish.days or self.terms.today):
            return self._leave_open()
        if not (found := (yield from self._within_the_wish())):
            return (yield from self._refuse(self._why_none(), []))
        if is_question or wish.is_bounded or not wish.day:
            return self._offer(found, "free" if wish.days else "next", False)
        return self._leave_open()

    def _leave_open(self) -> bool:
        """A detail is yet to be asked for, and a table is not chosen for a party before then."""
        if self.plan.availability.fits and not self.prospects.is_fixed:
            self.situation.acts = [act for act in self.situation.acts if not isinstance(act, a.Offer)]
        return False

    def _from_the_timetable(self) -> Deciding[bool]:
        plan, wish, today = self.plan, self.wish, self.terms.today
        if plan.date_column:
            wished = [self.finder.at(option, plan.date_of(option.row), None) for option in self.wanted]
        elif wish.day or not today:
            wished = [self.finder.at(option, wish.day, None) for option in self.wanted]
        else:
            wished = [self._next_sitting(option, today) for option in self.wanted]
        wished = [one for one in wished if wish.times[0] <= minutes_into_day(one) < wish.times[1]]
        return (yield from self._one_of(sorted(wished, key=lambda one: one.start)))

    def _next_sitting(self, option: Option, today: date) -> Vacancy:
        coming = [self.finder.at(option, today + timedelta(step), None) for step in range(DAYS_SEARCHED)]
        ahead = (one for one in coming if self.plan.obstacle(option, one.hold, 1, self.terms.now) in (None, "taken"))
        return next(ahead, coming[0])

    def _one_of(self, wished: list[Vacancy]) -> Deciding[bool]:
        """Takes the first that is free, unless the customer is to choose among those that are."""
        prospects, free, obstacles = self.prospects, list[Vacancy](), list[Obstacle]()
        is_listed = not prospects.is_fixed and (prospects.is_question or self.plan.is_timetabled)
        for vacancy in wished:
            if obstacle := (yield from self.finder.obstacle(vacancy)):
                obstacles.append(obstacle)
            elif self.finder.is_blind and is_listed and prospects.is_question:
                return self._offer(free, "free", False)
            else:
                free.append(vacancy)
            if len(free) > MAX_OFFERED * is_listed:
                break
        if not free:
            lack: Obstacle = "not_served" if self.plan.availability.needs else "none"
            return (yield from self._refuse(max(obstacles, key=OBSTACLES.index, default=lack), wished))
        is_one_time = len({one.start for one in free}) == 1 and not prospects.is_question
        if is_listed and not is_one_time:
            return self._offer(free[:MAX_OFFERED], "free", len(free) <= MAX_OFFERED)
        self._take(free[0])
        return False

    def _take(self, vacancy: Vacancy) -> None:
        situation, row = self.situation, vacancy.option.row
        is_lacking = self._lacking
        if row != situation.row or (is_lacking and not self.prospects.is_fixed):
            _drop_search(situation)
            situation.row, situation.is_offered, situation.is_picked = row, False, False
        situation.hold = vacancy.hold
        if self.plan.is_timetabled and vacancy.hold.start:
            situation.date = vacancy.hold.start.date()
        if self.prospects.is_question:
            is_sure = self._sees and not is_lacking
            reason: a.Reason = "is_free" if is_sure else "may_be_free" if self._sees else "no_availability"
            situation.acts.append(a.Notice(domain=situation.domain, reason=reason))
            situation.missing = is_lacking

    def _within_the_wish(self) -> Deciding[list[Vacancy]]:
        """Times that are spread over one day, or else the first ones."""
        wish, stated = self.wish, self.plan.availability
        times = wish.times if wish.time is None else (wish.time, wish.time + 1)
        if self.wanted[1:] and not (stated.needs or stated.fits):  # Each room or car is offered at its first time.
            found: list[Vacancy] = []
            for option in self.wanted:
                if len(found) < MAX_OFFERED:
                    found += yield from self._coming([option], self._days(wish.days), 1, times)
            return sorted(found, key=lambda one: one.start)
        if wish.day is None:
            count = MAX_OFFERED if wish.days else MAX_NEAREST
            return (yield from self._coming(self.wanted, self._days(wish.days), count, times))
        for times in self._first_the_usual(wish.times):
            groups = yield from self.finder.on(wish.day, self.wanted, *times)
            if found := (yield from self.finder.first(MAX_OFFERED, spread(groups, MAX_OFFERED))):
                return sorted(found, key=lambda one: one.start)
        return []

    def _first_the_usual(self, times: tuple[int, int]) -> list[tuple[int, int]]:
        slot = self.plan.spec.slots.get(self.plan.time_detail or "")
        calendars = [hours for option in self.wanted[:1] for hours in self.plan.calendars(option)]
        if slot is None or slot.minimum or slot.maximum or any(hours.has_times for hours in calendars):
            return [times]
        asked = self.wish.time if self.wish.time is not None else times[0] or _USUAL_HOURS[0]
        usual = max(times[0], min(_USUAL_HOURS[0], asked)), min(times[1], max(_USUAL_HOURS[1], asked + 3 * HOUR))
        return list(dict.fromkeys([usual, times]))

    def _days(self, within: tuple[date, date] | None) -> list[date]:
        """Those that a booking may have."""
        today = self.terms.today
        if self.plan.date_column:
            dates = sorted({day for option in self.prospects.others if (day := self.plan.date_of(option.row))})
            return dates[:DAYS_SEARCHED]
        first, final = within or (date.min, date.max)
        if today:
            least, most = (
                today + timedelta(int(n)) for n in limits(self.plan.spec.slots.get(self.plan.day_detail or ""))
            )
            first, final = max(first, least), min(final, most)
        return [first + timedelta(step) for step in range(min((final - first).days + 1, DAYS_SEARCHED))]

    def _coming(
        self, options: Sequence[Option], days: list[date], count: int, times: tuple[int, int] = (0, DAY)
    ) -> Deciding[list[Vacancy]]:
        found: list[Vacancy] = []
        for own in self._first_the_usual(times):
            for day in days:
                if len(found) >= count or self.finder.is_blind:
                    break
                found += yield from self.finder.first(
                    count - len(found), (yield from self.finder.on(day, options, *own))
                )
            if found:
                break
        return found

    def _why_none(self) -> Obstacle:
        day, today = self.wish.day, self.terms.today
        if day and today and day < today:
            return "passed"
        calendars = [self.plan.calendars(option) for option in self.wanted]
        if day and not calendars[0][0].on(day):
            return "closed"
        if day and all(any(not hours.on(day) for hours in own) for own in calendars):
            return "off"
        return "too_small" if self._are_too_small else "none"

    @property
    def _are_too_small(self) -> bool:
        party = party_of(self.situation.details)
        return all((self.plan.largest_party(option.row) or party) < party for option in self.wanted)

    def _refuse(self, obstacle: Obstacle, wished: list[Vacancy]) -> Deciding[bool]:
        situation, plan, wish = self.situation, self.plan, self.wish
        if self.finder.is_blind and obstacle == "none":
            return self._offer([], "free", False)
        names = {one.hold.resource for one in wished} or {o.person or plan.spec.name_of(o.row) for o in self.wanted}
        names = set(self.prospects.people) if obstacle == "not_served" else names
        only = wished[0] if len(wished) == 1 or (wished and not plan.is_timetabled) else None
        day = only.start.date() if only and only.hold.start else wish.day or self.prospects.day
        time = minutes_into_day(only) if only and only.hold.start and not is_whole_days(only.hold) else wish.time
        options = self.wanted or self.prospects.others
        spans = plan.calendars(options[0])[0].on(day) if day else ()
        is_away = (
            obstacle == "off" and len(names) == 1 and day and not all(h.on(day) for h in plan.calendars(options[0]))
        )
        number = max((plan.largest_party(option.row) or 0 for option in options), default=0)
        for one in wished if obstacle == "full" else ():
            number = max(number, (yield from self.finder.places_left(one.hold)))
        is_code = plan.id_column == plan.spec.key and plan.is_timetabled
        when = _when(day, None if obstacle == "closed" or is_away else time, wish)
        if only and only.hold.end and is_whole_days(only.hold) and (only.hold.end - only.start).days > 1:
            when = f"from {in_words(only.start.date())} to {in_words(only.hold.end.date())}"
        refusal = a.Unavailable(
            domain=situation.domain,
            obstacle=obstacle,
            who="" if len(names) != 1 or is_code else names.pop() or "",
            what=plan.spec.name_of(situation.row) if situation.row and self.prospects.is_fixed else "",
            when=when,
            hours=[f"{as_clock(first)} to {as_clock(end)}" for first, end in spans],
            number=number,
        )
        nearest = yield from self._nearest(day, time, wished)
        _drop_search(situation)
        situation.acts.append(refusal)
        return self._offer(nearest, "instead", False) if nearest else self._keep_the_row()

    def _nearest(self, day: date | None, time: int | None, wished: list[Vacancy]) -> Deciding[list[Vacancy]]:
        """Somebody or something else at that time, then the closest times of that day, and then of the next ones."""
        plan, finder, wish = self.plan, self.finder, self.wish
        others = _shortest(self.prospects.others, plan) if self.is_unnamed else self.prospects.others
        found: list[Vacancy] = []
        if (wished or time is not None or not plan.has_days) and not plan.is_timetabled:
            alike = [[finder.at(option, day, time)] for option in others if option not in self.wanted]
            found = yield from finder.first(2 if self.wanted else MAX_NEAREST, alike)
        if not plan.has_days or not (day or self.terms.today) or (found and not self.wanted):
            return found
        options = others if plan.is_timetabled or self._are_too_small else self.wanted
        days, nearest = self._days((day, date.max) if day else None), list[Vacancy]()
        if day and day in days:
            aim = time if time is not None else wish.times[0] or min(wish.times[1], 12 * HOUR)
            groups = yield from finder.on(day, options, *self._first_the_usual((0, DAY))[0])
            held = self.situation.replaces and self.situation.replaces.hold
            groups = [group for group in groups if not (held and group[0].hold.start == held.start)]
            groups.sort(key=lambda group: abs(minutes_into_day(group[0]) - aim))
            nearest = yield from finder.first(MAX_NEAREST, groups)
        later = [other for other in days if not day or other > day]
        for times in [(0, DAY)] if time is None else [(time, time + 1), (0, DAY)]:
            if not nearest:
                nearest = yield from self._coming(options, later[:7] if times[1] < DAY else later, MAX_NEAREST, times)
        if not nearest and plan.date_column:
            nearest = yield from self._coming(options, days, MAX_NEAREST)
        return found + sorted((one for one in nearest if one not in found), key=lambda one: one.start)

    def _offer(self, found: list[Vacancy], why: a.Why, are_all: bool) -> bool:
        situation = self.situation
        _drop_search(situation)
        is_sure = self.terms.can_look or self.terms.can_ask_free
        if not found:
            situation.acts.append(a.Notice(domain=situation.domain, reason="no_availability"))
            return self._keep_the_row()
        openings = list(map(self._opening, found))
        is_one_row = self.prospects.is_fixed and all(one.row == situation.row for one in openings)
        act = a.Openings(
            domain=situation.domain,
            openings=openings,
            choices=[self._in_english(one, is_one_row) for one in openings],
            why=why if is_sure else "unchecked",
            are_all=are_all,
        )
        situation.acts.append(act)
        return self._keep_the_row()

    def _keep_the_row(self) -> bool:
        """A row that the customer has not chosen is not the one in hand."""
        if not self.prospects.is_fixed:
            self.situation.row = None
        return True

    def _ask_which(self) -> bool:
        """Services differ in length and in who does them, so none is taken for granted."""
        situation = self.situation
        if situation.matches is None or not situation.wants_booking:
            return False
        listing = a.Listing(
            domain=situation.domain, count=situation.matches.count, rows=situation.matches.rows[:MAX_LISTED]
        )
        _drop_search(situation)
        situation.acts.append(listing)
        situation.row, situation.missing = None, [str(situation.spec.key)]
        return True

    @property
    def _lacking(self) -> list[str]:
        return self.plan.spec.unmet(self.plan.spec.booking or [], self.situation.wishes)

    @property
    def _sees(self) -> bool:
        return (self.terms.can_look or self.terms.can_ask_free) and not self.finder.is_blind

    def _in_order(self, options: list[Option]) -> list[Option]:
        """Whoever was last proposed, tried or booked comes first, so that a yes books the person who was named."""
        earlier = (self.attempt, last(a.Propose, self.record.acts), self.situation.replaces)
        person = next((one.hold.person for one in earlier if one and one.hold), "")
        return sorted(options, key=lambda option: option.person != person)

    def _opening(self, vacancy: Vacancy) -> a.Opening:
        row, is_timed = None if self.is_unnamed else vacancy.option.row, not is_whole_days(vacancy.hold)
        return a.Opening(row=row, start=vacancy.hold.start, is_timed=is_timed, person=vacancy.option.person)

    def _in_english(self, opening: a.Opening, is_one_row: bool) -> str:
        plan, row, start = self.plan, opening.row, opening.start
        name = plan.spec.name_of(row) if row and not (is_one_row and start) else ""
        if row and plan.is_timetabled and plan.id_column == plan.spec.key:
            name = ", ".join(row[column] for column in plan.describing if column in row)
        elif row and name and row[str(plan.spec.key)].casefold() in plan.namesakes and not plan.is_timetabled:
            name += f" ({', '.join(row[column] for column in plan.apart if column in row)})"
        day = in_words(start.date()).rpartition(" ")[0] if start else ""
        when = f"{start:%H:%M} on {day}" if start and opening.is_timed else day
        lead = f"{name} {'at' if opening.is_timed else 'on'} " if name and when else name
        return f"{lead}{when}" + (f" with {opening.person}" if opening.person else "")

    def _question(self, vacancy: Vacancy) -> FreeEffect:
        plan, hold, replaces = self.plan, vacancy.hold, self.situation.replaces
        slots = dict(self.situation.details)
        if hold.start and plan.day_detail:
            is_dated = plan.spec.slots[plan.day_detail].kind == "date"
            slots[plan.day_detail] = str(hold.start.date()) if is_dated else WEEKDAYS[hold.start.weekday()]
        if hold.start and plan.time_detail and not is_whole_days(hold):
            slots[plan.time_detail] = f"{hold.start:%H:%M}"
        name, reference = plan.spec.name_of(vacancy.option.row), replaces.values.get(REFERENCE) if replaces else None
        return FreeEffect(plan.domain, vacancy.option.row, name, slots, hold, reference)


def _wish(situation: Situation, record: ConversationRecord, prospects: Prospects) -> _Wish:
    plan, window, day = prospects.plan, record.windows.get(situation.domain, m.Window()), situation.date
    with suppress(ValueError):  # The conversation may have lasted past its date, which is then refused.
        day = day or date.fromisoformat(situation.details.get(plan.day_detail or "", ""))
    days = window.days and (date.fromisoformat(window.days[0]), date.fromisoformat(window.days[1]))
    time = clock_minutes(situation.details.get(plan.time_detail or "", ""))
    times = clock_minutes(window.earliest or "") or 0, clock_minutes(window.latest or "") or DAY
    return _Wish((day, day) if day and not plan.date_column else days or None, time, times)


def _shortest(options: list[Option], plan: Plan) -> list[Option]:
    """Each person's shortest service, which is free whenever they are."""
    ranked = sorted(options, key=lambda option: plan.minutes(option.row, {}), reverse=True)
    return sorted({option.person: option for option in ranked}.values(), key=lambda option: option.person)


def _when(day: date | None, time: int | None, wish: _Wish) -> str:
    first, end = wish.times
    span = f"from {as_clock(first)} " * (first > 0) + f"before {as_clock(end)} " * (end < DAY)
    span = f"at {as_clock(time)} " if time is not None else span.replace(" before", " to")
    if day is None and wish.days:
        return f"{span}from {in_words(wish.days[0])} to {in_words(wish.days[1])}"
    return f"{span}on {in_words(day)}" if day else span.strip()
