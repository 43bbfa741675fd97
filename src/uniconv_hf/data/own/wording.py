"""Fills in what a schema leaves unsaid of its acts and its wording, from the slots' names and the training split."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from uniconv_hf.dialogue import Dialogue, Pair, flatten
from uniconv_hf.language.text import NUMBERS, identifier, value_keys
from uniconv_hf.language.times import rewrite_times
from uniconv_hf.schema import REFERENCE, Schema, Slot, multiwoz_schema

_VAGUE = {"name", "num", "number", "no", "n", "of", "id", "book", "booking", "is", "has", "at", "by", "the"}
_PREPOSITIONS = {"about", "at", "by", "called", "for", "from", "in", "on", "to", "with"}
_NUMBER = "|".join([r"\d+", *NUMBERS])
_REFERENCE = (
    r"\b(?=[A-Z\d-]*\d)(?=[\d-]*[A-Z])[A-Z\d][A-Z\d-]{3,}\b|(?i:reference|confirmation)\D{0,16}(?<![\w-])(\d{3,})\b"
)
_SYNONYMS = {"price": r"price|\bcost|\bfee\b|how much", "date": r"\bdate\b|\bday\b", "day": r"\bdate\b|\bday\b"}


def with_wording(schema: Schema, train: Sequence[Dialogue]) -> Schema:
    fields = schema.model_dump(exclude_defaults=True)
    fields["acts"] = list(
        dict.fromkeys([*schema.acts, *sorted({a for d in train for t in d.turns for a in t.acts or ()})])
    )
    for domain, slot in schema.pairs:
        slots = fields["domains"][domain]["slots"]
        slots[slot] |= {name: v for name, v in _wording(schema, domain, slot, train).items() if name not in slots[slot]}
    return Schema.model_validate(fields)


def _wording(schema: Schema, domain: str, name: str, train: Sequence[Dialogue]) -> dict[str, Any]:
    slot, label = schema.slot(domain, name), schema.label(domain, name).lower()
    words = [word for word in label.split() if word not in _VAGUE] or label.split()
    if name == schema.domains[domain].key:
        return {"phrases": ["called {}"]}
    wording: dict[str, Any] = {"cue": _SYNONYMS.get(name) or "|".join(rf"\b{re.escape(_stem(word))}" for word in words)}
    if known := _familiar(name):
        wording |= {"cue": known.cue} | ({"label": known.label} if known.label else {})
    if name == REFERENCE:
        wording["pattern"] = _REFERENCE
    if not slot.tracked:
        return wording | ({"cue": f"{wording['cue']}|what time"} if slot.kind == "time" else {})

    before, after = _neighbours((domain, name), train)
    lead = next((word for word, _ in before.most_common(3) if word in _PREPOSITIONS), None)
    thing = " ".join(words)
    if slot.kind == "count":
        unit = next((word for word, _ in after.most_common(2) if re.fullmatch(r"[a-z]{3,}s|people", word)), thing)
        wording["pattern"] = rf"(?i)\b({_NUMBER})(?= (?:[a-z]+ )?{re.escape(_stem(unit))})"
        wording["phrases"] = [f"{lead or 'for'} {{}} {unit}", *(["for {}"] if not slot.filters else [])]
        wording["cue"] = rf"how many|number of {re.escape(_stem(unit))}"
        return wording | {"questions": [f"How many {unit}?"]}
    if slot.kind == "boolean":
        return wording | {"phrases": [f"with {thing}"], "questions": [f"Do you need {thing}?"]}
    wording["phrases"] = [f"{lead} {{}}"] if lead else [f"with {thing} {{}}"]
    return wording | {"questions": [f"{'What' if slot.kind == 'time' else 'Which'} {thing} would you like?"]}


def _stem(word: str) -> str:
    """Enough of a word to match its plural and, as with theatre and theater, its other spelling."""
    return re.sub(r"(?<=\w{4})(?:re|er|s)$", "", word)


def _familiar(name: str) -> Slot | None:
    """The packaged schema's slot of this name, if it is one that any domain may have, such as a phone number."""
    slots = next(iter(multiwoz_schema().domains.values())).slots
    for own, slot in slots.items():
        if slot.cue and slot.kind not in ("time", "count") and identifier(name) in map(identifier, (own, slot.label)):
            return slot
    return None


def _keys(text: str) -> list[str]:
    return [key for key in value_keys(text) if key != "the"]


def _neighbours(pair: Pair, train: Sequence[Dialogue]) -> tuple[Counter[str], Counter[str]]:
    """The words just before and just after the slot's value, where either side says it."""
    before, after = Counter[str](), Counter[str]()
    for turn in (turn for dialogue in train[:2000] for turn in dialogue.turns):
        if value := _keys(flatten(turn.state).get(pair, "")):
            for text in (turn.user, turn.system or ""):
                keys = ["", *_keys(rewrite_times(text)), ""]
                for first in (at for at in range(1, len(keys) - len(value)) if keys[at : at + len(value)] == value):
                    before[keys[first - 1]] += 1
                    after[keys[first + len(value)]] += 1
    del before[""], after[""]
    return before, after
