"""Counts and times that the tracker reads too literally, or fails to change."""

import re
from collections.abc import Mapping

from uniconv_hf.agent import english
from uniconv_hf.agent.trips import Pair
from uniconv_hf.schema import Schema
from uniconv_hf.text import CLOCK, word_key
from uniconv_hf.times import parse_time


def hear_counts(
    schema: Schema, domain: str, before: Mapping[Pair, str], state: dict[Pair, str], utterance: str
) -> None:
    """A count that is said with its unit replaces a booking's old one, and "me and two friends" are three."""
    for name, slot in schema.domains[domain].slots.items():
        pair = domain, name
        if slot.kind != "count" or slot.filters or not state.get(pair):
            continue
        party = english.ME_AND_OTHERS.search(utterance) if "people" in schema.label(*pair) else None
        if party and (others := _number(party)):
            if state[pair] == others:
                state[pair] = str(int(others) + 1)
        elif slot.pattern and state[pair] == before.get(pair) and not english.WONDERS.search(utterance):
            said = [
                _number(found)
                for found in re.finditer(slot.pattern, utterance)
                if not english.REJECTS_NEXT.search(utterance[: found.start()])
            ]
            if said and set(said) - {state[pair], "", "0"} == {said[-1]}:
                state[pair] = said[-1]


def settle_half_of_day(schema: Schema, before: Mapping[Pair, str], state: dict[Pair, str], utterance: str) -> None:
    """A new "8" is 20:00 beside the word "evening", or where another domain holds 20:00, as a taxi's table does."""
    for pair, value in state.items():
        if schema.slot(*pair).kind != "time" or value == before.get(pair) or not CLOCK.fullmatch(value):
            continue
        late, said = parse_time(value.removeprefix("0"), "12:00"), parse_time(utterance, "12:00")
        is_held = any(held == late for other, held in state.items() if other[0] != pair[0])
        is_late = english.LATE_IN_THE_DAY.search(utterance) and "morning" not in utterance.lower()
        if late and ((is_held and said in (late, None)) or (is_late and said == late)):
            state[pair] = late


def _number(found: re.Match[str]) -> str:
    """The digits of the group that matched; empty if it is no number."""
    key = word_key(found[found.lastindex or 0])
    return key if key.isdecimal() else ""
