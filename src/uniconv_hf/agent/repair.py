"""Brings a decoded state into line with the tables and with what was really said."""

import re
from collections.abc import Sequence
from itertools import product

from rapidfuzz import fuzz, process

from uniconv_hf.agent.hearing import Heard, heard_values, named_rows
from uniconv_hf.database import Database
from uniconv_hf.dialogue import DONTCARE, State, changes, flatten, nest
from uniconv_hf.schema import NAMED_KINDS
from uniconv_hf.text import CLOCK, split_words, value_keys
from uniconv_hf.times import rewrite_times

Pair = tuple[str, str]

_NEAR_A_LISTED_VALUE = 80
"""Closed sets are small, so a looser match than the tables' is safe: "eastern" is east, and "wendsday" Wednesday."""


def known_spelling(database: Database, domain: str, slot: str, value: str) -> str | None:
    """How the tables spell a value. A place in a domain without a table may be any table's venue or place."""
    schema = database.schema
    columns = [(domain, slot)]
    kind = schema.slot(domain, slot).kind
    if kind == "place" and schema.domains[domain].key is None:
        columns = [pair for pair in schema.tracked_pairs if schema.slot(*pair).kind in NAMED_KINDS]
    for column in columns:
        if exact := database.values(*column).get(schema.canonical(*column, value)):
            return exact
    found = {spelling for column in columns if (spelling := database.snap(*column, value))}
    if not found and kind in NAMED_KINDS and not any(value in spec.nouns for spec in schema.domains.values()):
        found = {spelling for column in columns if (spelling := database.complete(*column, value))}
    return found.pop() if len(found) == 1 else None


class StateRepair:
    def __init__(self, database: Database) -> None:
        self._database, self._schema = database, database.schema

    def __call__(self, previous: State, decoded: State, texts: Sequence[str], updated: Sequence[Pair] = ()) -> State:
        """`texts` are the messages in view, ending with the last reply and the user's utterance.

        `updated` are the pairs that the gate opened, even if the same value was decoded again.
        """
        before, state = flatten(previous), flatten(decoded)
        for pair, value in flatten(changes(previous, decoded)).items():
            if value != DONTCARE:
                state[pair] = self._checked(pair, value, texts) or before.get(pair, "")
        for pair in updated:
            self._prefer_the_said(pair, before, state, texts[-1])
        for row in named_rows(texts[-1], self._database):
            self._hold_name(row, before, state, texts)
        self._separate_ends(before, state, texts[-1])
        return nest(state)

    def _checked(self, pair: Pair, value: str, texts: Sequence[str]) -> str | None:
        """The value as the tables spell it; None if it is not of its kind, or is a name that nobody said."""
        spec = self._schema.slot(*pair)
        if spec.kind == "time":
            return value if CLOCK.fullmatch(value) else None
        if spec.kind == "count":
            return value if value.isdecimal() else None
        if known := known_spelling(self._database, *pair, value):
            return known.lower()
        alike = [listed for listed in spec.values if listed[0] == value[0]]
        if listed := process.extractOne(value, alike, scorer=fuzz.ratio, score_cutoff=_NEAR_A_LISTED_VALUE):
            return listed[0]
        if stems := [listed for listed in alike if value.startswith(listed)]:
            return stems[0]
        domain = self._schema.domains[pair[0]]
        if spec.kind == "boolean" or (spec.values and pair[1] in domain.needs + (domain.booking or [])):
            return None  # The agent will ask for it again.
        said = {word.key for text in texts for word in split_words(text)}
        return value if said.issuperset(value_keys(value)) else None

    def _prefer_the_said(self, pair: Pair, before: dict[Pair, str], state: dict[Pair, str], utterance: str) -> None:
        """An update that the utterance does not hold gives way to the one new value of its slot that it does."""
        kind = self._schema.slot(*pair).kind
        if kind not in ("choice", "text", *NAMED_KINDS):
            return
        heard = list(heard_values(utterance, [pair], self._database))
        said = {found.name.lower() for found in heard if kind == "place" or not found.is_aside}
        value = state.get(pair)
        if value in said and value != before.get(pair):
            return
        taken = {held for other, held in state.items() if other[0] == pair[0] or held != before.get(other)}
        if len(fresh := said - taken - {before.get(pair)}) == 1 and (
            not value or value not in utterance.lower() or value == before.get(pair)
        ):
            state[pair] = fresh.pop()

    def _hold_name(self, row: Heard, before: dict[Pair, str], state: dict[Pair, str], texts: Sequence[str]) -> None:
        """A row that the user names belongs in the state whole, and in its own domain."""
        schema, name = self._schema, row.name.lower()
        own = row.domain, str(schema.domains[row.domain].key)
        if not schema.slot(*own).tracked:
            return
        named = [pair for pair, value in state.items() if value and schema.slot(*pair).kind in NAMED_KINDS]
        new = [pair for pair in named if state[pair] != before.get(pair)]
        words = set(value_keys(name))
        for pair in new:
            is_whole = state[pair] == name or not known_spelling(self._database, *pair, state[pair])
            if is_whole and words.intersection(value_keys(state[pair])):
                if pair != own and schema.slot(*pair).kind == "name":
                    state[pair], pair = before.get(pair, ""), own
                state[pair] = name
                return
        if not (new or row.is_aside or name in state.values() or name in texts[-2].lower() or len(words) < 2):
            state[own] = name

    def _separate_ends(self, before: dict[Pair, str], state: dict[Pair, str], utterance: str) -> None:
        """One place or time fills one end of a trip: the end just set, or the one that the words before point to."""
        for (domain, spec), kind in product(self._schema.domains.items(), ("place", "time")):
            ends = [(domain, slot) for slot in spec.slots if spec.slots[slot].kind == kind]
            values = {state.get(end) for end in ends}
            new = [end for end in ends if state.get(end) != before.get(end)]
            if len(ends) == 2 and len(values) == 1 and new and (value := values.pop()) and value != DONTCARE:
                lead = rewrite_times(utterance).lower().split(value.split()[0])[0]
                kept = max(new, key=lambda end: _last_match(self._schema.slot(*end).cue, lead))
                [other] = set(ends) - {kept}
                state[other] = before.get(other, "") if other in new else ""


def _last_match(cue: str | None, text: str) -> int:
    return max((found.end() for found in re.finditer(cue, text)), default=0) if cue else 0
