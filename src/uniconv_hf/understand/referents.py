"""Which of a conversation's bookings a message means. Only its own are ever among them, whatever reference is typed."""

import re
from collections.abc import Callable, Sequence
from datetime import date
from functools import partial

from uniconv_hf.agent.booked import Booked
from uniconv_hf.language.date_grammar import date_phrases, day_of
from uniconv_hf.language.dates import weekday_of
from uniconv_hf.language.grammar import parse_clock, parse_positions
from uniconv_hf.language.text import stem, value_keys
from uniconv_hf.reading import Intent, Role
from uniconv_hf.schema import REFERENCE, Schema
from uniconv_hf.understand.reader import Reading

_REFERENCE = re.compile(
    r"(?i)\b(?=\w*[a-z])(?=\w*\d)(?!\d+(?:[ap]m|st|nd|rd|th|ish|hrs?|ppl|people|nights?)\b)[a-z\d]{4,}\b|\b\d{5,}\b"
)
_BOOKED_AS = {
    "restaurant": "table meal dinner lunch",
    "hotel": "room stay accommodation",
    "train": "ticket seat journey",
    "taxi": "car ride pickup",
}
"""What English calls a booking of such a thing."""
_ALL = frozenset({"both", "all", "everything"})
_COMMON_IN_NAMES = frozenset({"the", "and", "of", "house", "hotel", "restaurant"})


def means_all(message: str) -> bool:
    return not _ALL.isdisjoint(value_keys(message))


def referents(
    message: str,
    reading: Reading,
    bookings: Sequence[Booked],
    schema: Schema,
    today: date | None,
    domain_of: Callable[[str], str | None],
    is_change: bool,
) -> list[Booked] | None:
    """None if the words do not narrow them. In a change, a day or a time is the new one unless it is marked as old."""
    keys = set(value_keys(message))
    by_reference = [booked for booked in bookings if "".join(value_keys(booked.values.get(REFERENCE, "?"))) in keys]
    if by_reference:
        return by_reference
    names = {key for booked in bookings for key in _name_keys(booked, schema)}
    is_a_row = any(span.role == Role.IS and _REFERENCE.fullmatch(span.text) for span in reading.spans) and is_change
    if any(found[0].lower() not in names for found in _REFERENCE.finditer(message)) and not is_a_row:
        return []
    found = list(bookings)
    overlaps = [len(keys & own) / len(own) if (own := _name_keys(booked, schema)) else 0 for booked in found]
    things = [span.text for span in reading.spans if span.role == Role.THING]
    domains = {domain for text in things or [message] if (domain := _domain(text, schema))}
    domains = domains or {booked.domain for booked in found if _is_booked_as(keys, booked.domain, schema)}
    domains = domains or {domain for text in things if (domain := domain_of(text))}
    is_narrowed = max(overlaps, default=0) >= 0.5 or bool(domains)
    if max(overlaps, default=0) >= 0.5:
        found = [booked for booked, overlap in zip(found, overlaps, strict=True) if overlap == max(overlaps)]
    elif domains:
        found = [booked for booked in found if booked.domain in domains]
    said = [s.text for s in reading.spans if s.role == Role.OLD] if is_change else [message]
    for test in (test for text in said for test in (partial(_has_day, text, today), partial(_has_time, text, reading))):
        fitting = list(filter(test, found))
        found, is_narrowed = fitting or found, is_narrowed or bool(fitting)
    if is_change and len(found) > 1:
        fitting = [booked for booked in found if _can_take(booked, reading, schema)]
        found, is_narrowed = fitting or found, is_narrowed or 0 < len(fitting) < len(found)
    return found if is_narrowed else None


def is_negated(message: str) -> bool:
    return bool(re.search(r"(?i)\b(?:not|keep|leave|except)\b", message))


def counted_off(message: str, reading: Reading, bookings: Sequence[Booked]) -> list[Booked]:
    """After "Which booking?": "the second one"."""
    texts = [span.text for span in reading.spans if span.role == Role.NTH] or [message] * (len(message.split()) < 4)
    places = [at for text in texts for at in parse_positions(text.removesuffix(" one"), len(bookings))]
    return [bookings[at] for at in places[:1] if -len(bookings) <= at < len(bookings)]


def _name_keys(booked: Booked, schema: Schema) -> set[str]:
    spec = schema.domains.get(booked.domain)
    return set(value_keys(spec.name_of(booked.row))) - _COMMON_IN_NAMES if spec and booked.row else set()


def _domain(text: str, schema: Schema) -> str | None:
    stems = set(map(stem, value_keys(text)))
    for name, spec in schema.domains.items():
        nouns = [name, *(noun for noun in spec.nouns if " " not in noun)]
        if spec.booking is not None and not stems.isdisjoint(map(stem, nouns)):
            return name
    return None


def _is_booked_as(keys: set[str], domain: str, schema: Schema) -> bool:
    nouns = [domain, *(schema.domains[domain].nouns if domain in schema.domains else ())]
    return any(key.removesuffix("s") in _BOOKED_AS.get(noun, "").split() for noun in nouns for key in keys)


def _has_day(text: str, today: date | None, booked: Booked) -> bool:
    phrases = [found[0] for found in date_phrases(text)]
    days = [day_of(phrase, today) for phrase in phrases if today and weekday_of(phrase) is None]
    return booked.date is not None and (booked.date in days or booked.date.weekday() in map(weekday_of, phrases))


def _has_time(text: str, reading: Reading, booked: Booked) -> bool:
    said = [span.text for span in reading.spans if span.text in text]
    return any(parse_clock(one, "", early) in booked.details.values() for one in said for early in (None, "12:00"))


def _can_take(booked: Booked, reading: Reading, schema: Schema) -> bool:
    """Whether it has a detail of each kind that the message gives: a time, or a number of nights."""
    slots = schema.domains[booked.domain].slots
    said = [span.text for span in reading.spans if span.role != Role.OLD and span.clause.intent != Intent.CHAT]
    has_time = any(re.search(r"(?i)\d:\d|\d ?[ap]\.?m\b|o'?clock|noon|half", text) for text in said)
    has_nights = any(re.search(r"(?i)\bnights?\b", text) and not date_phrases(text) for text in said)
    takes_time = any(slot.kind == "time" for slot in slots.values())
    takes_nights = any("nights" in f"{name} {slot.label}" for name, slot in slots.items())
    return (takes_time or not has_time) and (takes_nights or not has_nights)
