"""Keeps the two ends of a trip sound. A trip is any domain with two slots of the kind `place`."""

import re
from collections.abc import Mapping

from uniconv_hf.agent import english
from uniconv_hf.agent.hearing import heard_values, named_rows
from uniconv_hf.database import Database
from uniconv_hf.dialogue import DONTCARE
from uniconv_hf.schema import Schema
from uniconv_hf.times import rewrite_times

Pair = tuple[str, str]


def separate_ends(
    schema: Schema, before: Mapping[Pair, str], state: dict[Pair, str], utterance: str, venues: Mapping[str, str]
) -> None:
    """One place or time fills one end: the end just set, or the one that the words before it point to.

    A place that the utterance neither names nor refers to stays at the end that it had.
    """
    text = rewrite_times(utterance).lower()
    for kind in ("place", "time"):
        for ends in _ends(schema, kind):
            values = {state.get(end) for end in ends}
            new = [end for end in ends if state.get(end) != before.get(end)]
            if len(values) == 1 and new and (value := values.pop()) and value != DONTCARE:
                lead = _words_before(schema, value, text, venues)
                if lead is None and kind == "place" and len(new) == 1:
                    [other] = new
                else:
                    kept = max(new, key=lambda end: _last_cue(schema, end, text if lead is None else lead))
                    [other] = set(ends) - {kept}
                state[other] = before.get(other, "") if other in new else ""


def resolve_venues(
    schema: Schema, before: Mapping[Pair, str], state: dict[Pair, str], utterance: str, venues: Mapping[str, str]
) -> None:
    """Fills an open end from the conversation's venues, by domain: "from the hotel", "between the two"."""
    text = utterance.lower()
    for ends in _ends(schema, "place"):
        domain = ends[0][0]
        is_spoken_of = any(state.get(pair) != before.get(pair) for pair in state if pair[0] == domain)
        if schema.domains[domain].key or not is_spoken_of:
            continue
        for owner, name in venues.items():
            if found := _reference(schema, owner, text):
                _fill_open_end(schema, ends, state, text[: found.start()].split()[-3:], name)
        held = [state[end] for end in ends if state.get(end)]
        others = [name for name in venues.values() if name not in held]
        if english.BOTH_PLACES.search(text) and len(held) == len(others) == 1:
            state[next(end for end in ends if not state.get(end))] = others[0]
        elif english.GOES_THERE.search(text) and len(others) == 1:
            _fill_open_end(schema, ends, state, ["to"], others[0])


def hear_ends(database: Database, domain: str, state: dict[Pair, str], utterance: str) -> None:
    """Gives an end of the trip in focus the known place that a cue leads up to: "from Oxbury".

    An end that is filled already changes only for words that leave no doubt.
    """
    schema = database.schema
    if not (ends := _ends_of(schema, domain, "place")):
        return
    has_table = schema.domains[domain].key
    stated: dict[Pair, list[str]] = {}
    places = list(heard_values(utterance, ends, database) if has_table else named_rows(utterance, database))
    for place in places:
        lead, name = utterance[: place.span.start].lower(), place.name.lower()
        is_start = any(utterance[place.span.stop : other.span.start].lower() == " to " for other in places)
        if is_start and not english.NAMES_AN_END.search(lead):  # "Oxbury to Larkfield"
            lead += "from "
        if (found := english.NAMES_AN_END.search(lead)) and not english.NEGATION.search(re.split("[,.;]", lead)[-1]):
            stated.setdefault(max(ends, key=lambda end: _last_cue(schema, end, found[1])), []).append(name)
        if has_table:
            _fill_open_end(schema, ends, state, lead.split()[-1:], name)
    moved = {end: state.get(end) for end in ends} | {end: names[0] for end, names in stated.items() if len(names) == 1}
    if len(set(moved.values())) == len(ends):
        state |= {end: name for end, name in moved.items() if name}


def place_time(
    schema: Schema, domain: str, before: Mapping[Pair, str], state: dict[Pair, str], reply: str, utterance: str
) -> None:
    """A new time that no word ties to its end corrects the time that is there, or else "at 10pm" is a departure."""
    ends = _ends_of(schema, domain, "time")
    new = [end for end in ends if state.get(end, "") not in ("", DONTCARE, before.get(end))]
    if len(new) != 1 or before.get(new[0]) or _last_cue(schema, new[0], f"{reply} {utterance}".lower()):
        return
    [end], [other], text = new, set(ends) - set(new), rewrite_times(utterance).lower()
    is_correction = before.get(other, DONTCARE) != DONTCARE and english.CORRECTS.search(text)
    is_others = "at {}" in schema.slot(*other).phrases and not state.get(other) and english.ONLY_AT.match(text)
    if is_correction or is_others:
        state[other], state[end] = state[end], ""


def hear_free_ends(schema: Schema, domain: str, state: dict[Pair, str], reply: str, utterance: str) -> None:
    """A trip without a table may end at a place that is nobody's name: "to the airport", or that alone as an answer."""
    ends = _ends_of(schema, domain, "place")
    if not ends or schema.domains[domain].key:
        return
    text, nouns = utterance.lower(), {noun for spec in schema.domains.values() for noun in spec.nouns}
    for found in english.SOME_PLACE.finditer(text):
        lead = text[: found.start()].split()[-1:]
        is_answer = not lead and english.ASKS_FOR_A_PLACE.search(reply)
        if (is_answer or lead in (["from"], ["to"])) and found[1].split()[-1] not in nouns:
            _fill_open_end(schema, ends, state, reply.lower().split() if is_answer else lead, found[1])


def _words_before(schema: Schema, value: str, text: str, venues: Mapping[str, str]) -> str | None:
    """The text up to where it names a value, or refers to it as "the hotel" or "there"."""
    lead, named, _ = text.partition(value.split()[0])
    if named:
        return lead
    mentions = [_reference(schema, owner, text) for owner, name in venues.items() if name == value]
    found = next(filter(None, mentions), None) or english.THAT_PLACE.search(text)
    return text[: found.start()] if found else None


def _reference(schema: Schema, domain: str, text: str) -> re.Match[str] | None:
    return re.search(rf"\b(?:the|my|our) {re.escape(schema.noun(domain))}\b", text)


def _fill_open_end(schema: Schema, ends: list[Pair], state: dict[Pair, str], lead: list[str], name: str) -> None:
    end = max(ends, key=lambda end: _last_cue(schema, end, " ".join(lead)))
    if _last_cue(schema, end, " ".join(lead)) and not state.get(end) and name not in map(state.get, ends):
        state[end] = name


def _ends(schema: Schema, kind: str) -> list[list[Pair]]:
    return [ends for domain in schema.domains if (ends := _ends_of(schema, domain, kind))]


def _ends_of(schema: Schema, domain: str, kind: str) -> list[Pair]:
    """A domain's slots of this kind, if it has just two."""
    ends = [(domain, name) for name, slot in schema.domains[domain].slots.items() if slot.kind == kind]
    return ends if len(ends) == 2 else []


def _last_cue(schema: Schema, end: Pair, text: str) -> int:
    cue = schema.slot(*end).cue
    return max((found.end() for found in re.finditer(cue, text)), default=0) if cue else 0
