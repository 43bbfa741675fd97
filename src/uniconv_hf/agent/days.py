"""Reads "tomorrow" and its like as a day of the week, for a domain that has a slot for one."""

import re
from collections.abc import Sequence
from datetime import date

from uniconv_hf.agent import english
from uniconv_hf.dialogue import State, changes
from uniconv_hf.schema import Schema

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAYS_AHEAD = {"day after tomorrow": 2, "tomorrow": 1, "today": 0, "tonight": 0, "this evening": 0, "this afternoon": 0}
_RELATIVE = re.compile(rf"\b(?:{'|'.join(_DAYS_AHEAD)})\b", re.IGNORECASE)


def hear_day(previous: State, state: State, domain: str, message: str, today: date, schema: Schema) -> None:
    """Writes the day into `state`. "That's all for today" and "a museum today" ask for none."""
    specs, slots = schema.domains[domain].slots, _day_slots(schema, domain)
    found = _RELATIVE.search(message)
    if not found or len(slots) != 1 or english.WEEKDAY.search(message.lower()):
        return
    changed = changes(previous, state).get(domain, {}).keys() - set(slots)
    has_details = any(specs[name].kind in ("time", "place") or not specs[name].filters for name in changed)
    is_filler = (
        found[0].lower() == "today" and len(message.split()) > 3 and not english.SPEAKS_OF_BOOKING.search(message)
    )
    if has_details or not (is_filler or english.CLOSES.search(message)):
        state.setdefault(domain, {})[slots[0]] = _WEEKDAYS[(today.weekday() + _DAYS_AHEAD[found[0].lower()]) % 7]


def keep_days(previous: State, state: State, messages: Sequence[str], schema: Schema) -> None:
    """Puts back a day that the tracker dropped because it finds no weekday in the user's earlier `messages`."""
    if not any(map(_RELATIVE.search, messages)):
        return
    for domain, values in previous.items():
        for slot in values.keys() & _day_slots(schema, domain):
            state.setdefault(domain, {}).setdefault(slot, values[slot])


def _day_slots(schema: Schema, domain: str) -> list[str]:
    slots = schema.domains[domain].slots
    return [name for name, slot in slots.items() if slot.tracked and set(_WEEKDAYS) <= set(slot.values)]
