"""A booking's day on the calendar, and the bounds that the schema sets on its details."""

from datetime import date, timedelta

from uniconv_hf.agent.moves import Constrain, Drop, Fault, Move, Unclear, When
from uniconv_hf.agent.picking import every, last
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.decide.situation import Situation
from uniconv_hf.language.dates import WEEKDAYS, in_words
from uniconv_hf.schema import Slot

_LIMITS = {"count": ("1", "50"), "time": ("00:00", "24:00")}
_DAYS_AHEAD = ("0", "365")


def limits(slot: Slot | None) -> tuple[str, str]:
    """The least and the most: a count, a time, or for any other slot the days from today."""
    least, most = _LIMITS.get(slot.kind if slot else "", _DAYS_AHEAD)
    least, most = (slot.minimum or least, slot.maximum or most) if slot else (least, most)
    return (least.zfill(5), most.zfill(5)) if ":" in least else (least, most)


def within_bounds(situation: Situation, today: date | None) -> list[Move]:
    """The moves, where a detail that is out of bounds only takes the earlier value away and is asked for again."""
    spec, moves, when = situation.spec, situation.moves, last(When, situation.moves)
    faults: dict[str | None, tuple[Move, str, Fault]] = {}
    for move in (move for move in every(Constrain, moves) if move.condition.values):
        column, value = move.condition.column, move.condition.values[0]
        slot = spec.slots[column]
        if column == spec.day_slot and today and when is None and slot.filter == "none":
            meant = value if slot.kind == "date" else _next(value, today)
            when = When(str(meant), domain=move.domain, span=move.span) if meant else None
        elif slot.filter == "none" and slot.kind in _LIMITS and not is_within(value, *limits(slot)):
            faults[column] = move, value, "out_of_bounds"
    if when and today:
        day = date.fromisoformat(when.date)
        if not is_within(str((day - today).days), *limits(spec.slots.get(spec.day_slot or ""))):
            faults[spec.day_slot] = when, in_words(day), "past" if day < today else "out_of_bounds"
    kept = [
        move
        for move in moves
        if not (isinstance(move, Constrain) and move.condition.column in faults)
        and not (isinstance(move, When) and spec.day_slot in faults)
    ]
    for name, (source, text, fault) in faults.items():
        kept.append(Unclear(text, "value", name, fault=fault, domain=source.domain, span=source.span))
        kept += [Drop(name, domain=source.domain, span=source.span)] if name else []
    return kept


def is_within(value: str, least: str, most: str) -> bool:
    if ":" not in least:
        return not value.lstrip("-").isdecimal() or int(least) <= int(value) <= int(most)
    return least <= value <= most if least <= most else value >= least or value <= most  # Open past midnight


def _next(weekday: str, today: date) -> date | None:
    return today + timedelta((WEEKDAYS.index(weekday) - today.weekday()) % 7) if weekday in WEEKDAYS else None


def settle_day(situation: Situation, record: ConversationRecord, today: date | None) -> None:
    """A weekday alone is the next one, unless it was taken over from another booking, whose date it then has."""
    domain, spec, when = situation.domain, situation.spec, last(When, situation.moves)
    before, name = record.dates.pop(domain, None), spec.day_slot
    value = situation.values.get(name or "", "")
    day = date.fromisoformat(when.date) if when else before
    if name and spec.slots[name].kind == "date":
        day = date.fromisoformat(value) if value[:1].isdecimal() else None
    elif name and not when and (name in situation.changed or not (day and WEEKDAYS[day.weekday()] == value)):
        others = [
            other for other in record.dates.values() if WEEKDAYS[other.weekday()] == value and today and other >= today
        ]
        day = others[-1] if others else _next(value, today) if today else None
        if before and today and value in WEEKDAYS and before - today >= timedelta(7):  # "Saturday instead"
            day = before + timedelta((WEEKDAYS.index(value) - before.weekday() + 3) % 7 - 3)
        if day and today and day != _next(value, today):
            situation.moves.append(When(str(day), is_sure=False, domain=domain))
    elif not name and any(move.column is None for move in every(Drop, situation.moves)):
        day = None
    if day and today and day < today:  # The conversation has lasted past it.
        day = _next(value, today)
        situation.moves += [When(str(day), is_sure=False, domain=domain)] if day else []
    if day:
        record.dates[domain] = day
    if day != before and name and when and name not in situation.changed:
        situation.changed.append(name)
    situation.date, situation.is_redated = day, bool(when) and day != before
