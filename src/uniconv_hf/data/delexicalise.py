"""Replaces the values in a reply by placeholders, by matching the tables, the state and the bookings.

No span labels are used, so the same code serves every corpus.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from uniconv_hf.data.mentions import Entry, Lexicon, Mention
from uniconv_hf.dialogue import DONTCARE, Pair, Row, State
from uniconv_hf.language.text import CLOCK, NUMBERS, split_template
from uniconv_hf.language.times import rewrite_times
from uniconv_hf.schema import COUNT, Schema
from uniconv_hf.tables import Database

_NUMBER = "|".join(word for word, number in NUMBERS.items() if number > 1)
_COUNT = re.compile(
    rf"(?<![\w.:#])(?:\d{{1,3}}(?:,?\d{{3}})?|{_NUMBER})\b(?![.:]\d| (?:min|hours?))"
    r"|\b(?:several|numerous|multiple|(?<!how )many|(?:quite )?a few(?! (?:min|mom|more|q))|a couple(?: of)?"
    r"|(?:a lot|lots|plenty|a (?:large )?number) of)\b"
    r"|(?:(?<=\bonly )|(?<=there is )|(?<=there's )|(?<=\bhave )|(?<=\bfound )|(?<=\bjust ))one\b(?! (?:mom|more|min))",
    re.IGNORECASE,
)
_REPEATED = re.compile(r"(\[address\])(?: (?:, |in |on |at |- )?\[address\])+")
_CUE_REACH = 45
_MIN_CODE_LENGTH = 6


@dataclass(frozen=True)
class Value:
    start: int
    end: int
    slot: str
    text: str
    """The table's spelling, if the value came from a table."""
    domain: str | None = None
    ending: str = ""


def values_by_pattern(text: str, schema: Schema, domain: str | None) -> Iterator[Value]:
    """A pattern that several slots share counts for the domain's own."""
    patterns: dict[str, Pair] = {}
    for owner in sorted(schema.domains, key=lambda owner: owner != domain):
        for name, slot in schema.domains[owner].slots.items():
            if slot.pattern:
                patterns.setdefault(slot.pattern, (owner, name))
    for pattern, (owner, name) in patterns.items():
        for found in re.finditer(pattern, text):
            yield Value(*found.span(found.lastindex or 0), name, found[found.lastindex or 0], owner)


class Delexicaliser:
    def __init__(self, database: Database, names: Iterable[Entry] = ()) -> None:
        """`names` are values that the tables lack."""
        self._schema = database.schema
        self._lexicon = Lexicon.of(database, names)

    def template(self, reply: str, domain: str | None, state: State, booked: list[Row]) -> str:
        """The reply in lower-case tokens, such as `there are [choice] [type] -s in the [area] .`"""
        text = rewrite_times(reply)
        for value in reversed(self.values(text, domain, state, booked)):
            ending = {"": "", "ly": " -ly"}.get(value.ending, " -s")
            text = f"{text[: value.start]} [{value.slot}]{ending} {text[value.end :]}"
        template = " ".join(split_template(text))
        return _REPEATED.sub(r"\1", template).replace("] - ", "] ")

    def values(self, text: str, domain: str | None, state: State, booked: list[Row]) -> list[Value]:
        """The values in a reply, in order. Of two that overlap, the longer wins, then the better known."""
        constraints = {slot: value for slot, value in state.get(domain or "", {}).items() if value != DONTCARE}
        mentions = list(self._lexicon.find(text))
        found = [
            *self._literal(text, [pair for booking in booked for pair in booking.items()], domain),
            *(v for m in mentions if (v := self._from_table(text, m, mentions, domain, constraints))),
            *values_by_pattern(text, self._schema, domain),
            *self._literal(text, list(constraints.items()), domain),
            *(
                Value(*time.span(), slot, time[0], domain)
                for time in CLOCK.finditer(text)
                if (slot := self._by_context("time", text, time.start(), time[0], domain, constraints))
            ),
            *(Value(*count.span(), COUNT, count[0]) for count in _COUNT.finditer(text)),
        ]
        chosen: list[Value] = []
        for value in sorted(found, key=lambda value: value.start - value.end):
            if all(value.end <= other.start or other.end <= value.start for other in chosen):
                chosen.append(value)
        return sorted(chosen, key=lambda value: value.start)

    def _literal(self, text: str, known: list[tuple[str, str]], domain: str | None) -> Iterator[Value]:
        """Values that may be in no table: a booking's, or the user's own."""
        slots = self._schema.domains[domain].slots if domain else {}
        for slot, value in known:
            if slot in slots and slots[slot].kind in ("text", "name", "place", "code") and len(value) > 2:
                for found in re.finditer(rf"(?<!\w){re.escape(value)}(?!\w)", text, re.IGNORECASE):
                    yield Value(*found.span(), slot, value, domain)

    def _from_table(
        self, text: str, mention: Mention, mentions: list[Mention], domain: str | None, constraints: dict[str, str]
    ) -> Value | None:
        entry = min(mention.entries, key=lambda entry: entry.domain != domain)
        spec, said = self._schema.slot(entry.domain, entry.slot), text[mention.start : mention.end]
        slot: str | None = entry.slot
        if entry.partial and not (said[0].isupper() or entry.value.lower() in constraints.values()):
            return None
        if not entry.partial and re.fullmatch(r"[\W\d]+", entry.value) and not entry.value.isdecimal():
            # A cell like "£12" is known by its digits, which alone are no mention of it.
            start = text.find(entry.value, max(0, mention.end - len(entry.value)), mention.start + len(entry.value))
            if start >= 0:
                return Value(start, start + len(entry.value), entry.slot, entry.value, entry.domain)
            if len(said) < _MIN_CODE_LENGTH:
                return None
        if spec.kind in ("name", "place"):
            place = self._by_context("place", text, mention.start, entry.value, domain, constraints)
            if mention.ending == "ly" or (spec.kind == "place" and not place):
                return None
            return Value(mention.start, mention.end, place or entry.slot, entry.value, entry.domain)
        if entry.domain != domain and (spec.kind == "text" or not spec.tracked) and said.isalpha():
            slot = None  # "Free" is an entrance fee only where attractions are spoken of.
        if entry.value.lower() == entry.domain and not self._is_contrasted(text, mention, mentions, entry, constraints):
            slot = None
        return Value(mention.start, mention.end, slot, entry.value, entry.domain, mention.ending) if slot else None

    @staticmethod
    def _is_contrasted(
        text: str, mention: Mention, mentions: list[Mention], entry: Entry, constraints: dict[str, str]
    ) -> bool:
        """A value that is also its domain's name, like "hotel", is a value only where another could stand."""
        others = any(e.slot == entry.slot and e.value != entry.value for m in mentions for e in m.entries)
        described = re.search(r"\b(?:is|it's) an? (?:[\w-]+,? ){0,4}$", text[: mention.start], re.IGNORECASE)
        return others or bool(described) or constraints.get(entry.slot) == entry.domain

    def _by_context(
        self, kind: str, text: str, start: int, value: str, domain: str | None, constraints: dict[str, str]
    ) -> str | None:
        """Which of a domain's time or place slots a value fills: by the state, or by the nearest cue before it."""
        if domain is None:
            return None
        slots = {name: slot for name, slot in self._schema.domains[domain].slots.items() if slot.kind == kind}
        spelling = self._schema.spelling(value)
        stated = [name for name in slots if self._schema.spelling(constraints.get(name, "")) == spelling]
        before = text[max(0, start - _CUE_REACH) : start].lower()
        cues = [(cue.end(), name) for name, slot in slots.items() if slot.cue for cue in re.finditer(slot.cue, before)]
        if stated and (kind == "place" or not cues):
            return stated[0]
        return max(cues)[1] if cues else next(iter(slots), None)
