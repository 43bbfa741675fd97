"""Checks the tracker's changes against the tables and against what was said."""

import re
from collections.abc import Sequence

from uniconv_hf.agent import english
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.dialogue import DONTCARE, Pair, State, flatten, nest
from uniconv_hf.language.text import CLOCK, value_keys, word_key
from uniconv_hf.language.times import rewrite_times
from uniconv_hf.models.transcript import Prior
from uniconv_hf.understand.values import Values

_SURE_OF_UNSAID = 0.85
"""How sure the gate must be of a closed-set value that is in no message, as "expensive" is of "somewhere fancy"."""
_SURE_OF_NOUN = 0.7
"""The same for a kind that is also the domain's noun: "a hotel" may be any place to stay."""
_SURE_OF_IMPLIED = 0.95
"""The same for a party that no number states, as in "a ticket for myself"."""


def prior_of(record: ConversationRecord) -> Prior:
    return Prior(nest(flatten(record.state) | flatten(record.overruled)), record.ages)


def checked_changes(
    previous: State, decoded: State, chances: dict[Pair, float], texts: Sequence[str], values: Values
) -> dict[Pair, str]:
    """`texts` are the messages in view, ending with the user's. A change that nothing backs is left out."""
    before, after = flatten(previous), flatten(decoded)
    found = dict.fromkeys(before.keys() - after.keys(), "")
    for pair, value in after.items():
        checked = (
            value
            if value in (DONTCARE, before.get(pair))
            else _checked(pair, value, chances.get(pair, 1.0), texts, values)
        )
        if checked and checked != before.get(pair):
            found[pair] = checked
    return dict(sorted(found.items()))


def _checked(pair: Pair, value: str, chance: float, texts: Sequence[str], values: Values) -> str | None:
    domain, slot = values.schema.domains[pair[0]], values.schema.slot(*pair)
    if slot.kind == "time":
        return (
            value
            if CLOCK.fullmatch(value) and value < "25" and any(_holds_time(text, value) for text in texts)
            else None
        )
    if slot.kind == "count":
        is_said = any(value in re.findall(r"\d+", " ".join(value_keys(text))) for text in texts)
        is_implied = value in ("1", "2") and chance >= _SURE_OF_IMPLIED
        return value if (is_said or is_implied) and (int(value) > 0 or slot.filters) else None
    if slot.kind == "boolean":
        return value if value in ("yes", "no") else None
    if slot.kind == "choice" and chance < _SURE_OF_UNSAID and value[:4] not in " ".join(texts).lower():
        return None
    if chance < _SURE_OF_NOUN and values.is_noun(value, pair[0]):
        return None
    if match := values.match(value, pair, by_meaning=False):
        return values.schema.normalise(*pair, match.value)
    if slot.values or (slot.kind == "name" and any(entry.domain != pair[0] for entry in values.names(value))):
        return None
    # What a table lacks finds nothing, so it must be the user's present wish.
    said = _as_said(value, texts[-1:] if domain.key else texts)
    if not said or any(values.is_noun(said, other) for other in values.nouns):
        return None
    if slot.kind == "name" and any(said in other.values for other in domain.slots.values()):
        return None  # "That college" is no name.
    match = values.match(said, pair, by_meaning=False)
    return (match.value if match else said).lower()


def _holds_time(text: str, value: str) -> bool:
    hour, minute = value.split(":")
    hours = f"(?<!\\d)0?(?:{int(hour)}|{int(hour) % 12 or 12})"
    digits = rf"{hours}\D{{0,3}}{minute}" + (rf"|{hours}(?![:.]?\d)" if minute == "00" else "")
    return bool(re.search(digits, re.sub(r"[a-z]+", lambda word: word_key(word[0]), rewrite_times(text).lower())))


def _as_said(value: str, texts: Sequence[str]) -> str:
    """A value, cut off where the decoder stopped following the text."""
    said = f" {' '.join(key for text in texts for key in value_keys(text))} "
    words = value.split()
    while words and f" {' '.join(value_keys(' '.join(words)))} " not in said:
        words.pop()
    while words and words[-1] in english.SMALL_WORDS and len(words) < len(value.split()):
        words.pop()
    return " ".join(words)
