"""A booking's time where the words do not give it on the business's own clock.

It may be a step from the time in hand, in another zone, or in the small hours of tonight. Each is shown before it is
booked.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

from uniconv_hf.agent import moves as m
from uniconv_hf.agent.picking import every, last
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.language.dates import WEEKDAYS
from uniconv_hf.language.steps import said_step
from uniconv_hf.language.zones import said_zone
from uniconv_hf.query.tree import Condition
from uniconv_hf.schema import Domain

_SMALL_HOURS_END = "05:00"


def on_the_local_clock(
    moves: Sequence[m.Move], message: str, record: ConversationRecord, domain: str, spec: Domain, zone: tzinfo | None
) -> list[m.Move]:
    """`zone` is the business's, or None for the machine's."""
    kept = list(moves)
    clock = next((name for name, slot in spec.slots.items() if slot.kind == "time" and slot.filter == "none"), None)
    if spec.booking is None:
        return kept
    change, when = last(m.Change, moves), last(m.When, moves)
    booked = (
        record.booking(change.bookings[0]) if change and change.bookings and not record.is_booking(domain) else None
    )
    held, day = (booked.details, booked.date) if booked else (record.state.get(domain, {}), record.dates.get(domain))
    given = [move for move in every(m.Constrain, moves) if move.condition.column == clock and move.span]
    unread = [move for move in every(m.Unclear, moves) if move.column and move.column in (clock, spec.day_slot)]
    day = date.fromisoformat(when.date) if when else day
    time = given[-1].condition.values[0] if given and given[-1].condition.values else held.get(clock or "", "")
    start = _moment(day, time)
    if unread and start and (step := said_step(message)) and (time or not step.seconds):
        return _put(
            [move for move in kept if move not in unread], start + step, start, domain, spec, clock if time else None
        )
    if not (given and clock):
        return kept
    if named := said_zone(message):
        with suppress(KeyError):  # The machine may have no table of zones.
            if start:
                there = start.replace(tzinfo=ZoneInfo(named))
                return _put(kept, there.astimezone(zone).replace(tzinfo=None), start, domain, spec, clock)
        unknown = m.Unclear(
            message[slice(*given[-1].span or (0, 0))], "value", clock, domain=domain, span=given[-1].span
        )
        return [*(move for move in kept if move not in given), unknown]
    if start and time < _SMALL_HOURS_END and re.search(r"(?i)\b(?:tonight|(?:day|tomorrow) night)\b", message):
        return _put(kept, start + timedelta(1), start, domain, spec, clock)
    return kept


def _moment(day: date | None, time: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(f"{day} {time or '00:00'}")
    return None


def _put(
    moves: list[m.Move], new: datetime, old: datetime, domain: str, spec: Domain, clock: str | None
) -> list[m.Move]:
    values = {clock: f"{new:%H:%M}"} if clock else {}
    is_redated = new.date() != old.date()
    if is_redated and spec.day_slot:
        values[spec.day_slot] = str(new.date()) if spec.slots[spec.day_slot].kind == "date" else WEEKDAYS[new.weekday()]
    made: list[m.Move] = [m.Constrain(Condition(name, "in", (value,)), is_sure=False) for name, value in values.items()]
    made += [m.When(str(new.date()), is_sure=False)] * is_redated
    kept = [
        move
        for move in moves
        if not (isinstance(move, m.Constrain) and move.condition.column in values)
        and not (isinstance(move, m.When) and is_redated)
    ]
    return kept + [replace(move, domain=domain, span=(0, 1)) for move in made]
