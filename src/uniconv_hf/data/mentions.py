"""Finds the tables' values in text, whatever their case, spacing and punctuation."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Self

from uniconv_hf.dialogue import DONTCARE, Dialogue, flatten
from uniconv_hf.language.text import split_words, value_keys
from uniconv_hf.schema import Schema
from uniconv_hf.tables import Database

_MAX_WORDS = 10
_ENDINGS = ("ly", "s", "es", "")
_COMMON_IN_NAMES = 3
"""A word that is in this many names, like "college", does not tell them apart."""


@dataclass(frozen=True)
class Entry:
    domain: str
    slot: str
    value: str
    partial: bool = False
    """Matched by the distinctive part of a name only."""


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    entries: list[Entry]
    ending: str = ""


def untabled_names(dialogues: Iterable[Dialogue], database: Database) -> list[Entry]:
    """The labels of the name slots that have no column, which are then all that is known of such names."""
    schema = database.schema
    pairs = {pair for pair in schema.tracked_pairs if schema.slot(*pair).kind == "name" and not database.values(*pair)}
    states = (flatten(turn.state) for dialogue in (dialogues if pairs else ()) for turn in dialogue.turns)
    labels = {(*pair, name) for state in states for pair in pairs & state.keys() for name in state[pair].split("|")}
    return [Entry(*label) for label in sorted(labels) if label[2] != DONTCARE]


class Lexicon:
    def __init__(self, schema: Schema, entries: Iterable[Entry]) -> None:
        self._schema = schema
        self._entries: dict[str, list[Entry]] = defaultdict(list)
        names = []
        for entry in entries:
            self._entries[schema.spelling(entry.value)].append(entry)
            if schema.slot(entry.domain, entry.slot).kind == "name":
                names.append(entry)
        for core, entry in self._cores(names):
            self._entries.setdefault(core, [Entry(entry.domain, entry.slot, entry.value, partial=True)])
        self._variants = {"".join(value_keys(old)): schema.spelling(old) for old in schema.variants}
        self._everyday = {key for spec in schema.domains.values() for noun in spec.nouns for key in value_keys(noun)}

    @classmethod
    def of(cls, database: Database, extra: Iterable[Entry] = ()) -> Self:
        """The values of the tables and of the schema's closed sets, but for those too short to match safely."""
        schema = database.schema
        entries = [
            Entry(domain, slot, value)
            for domain, slot in schema.pairs
            if (spec := schema.slot(domain, slot)).kind not in ("time", "count", "boolean")
            for value in dict.fromkeys([*spec.values, *database.values(domain, slot).values()])
        ]
        return cls(schema, [*entries, *extra])

    def find(self, text: str) -> Iterator[Mention]:
        """Mentions from left to right, each the longest that starts there."""
        words = [word for word in split_words(text) if word.key]
        first = 0
        while first < len(words):
            found, joined = None, ""
            for last in range(first, min(first + _MAX_WORDS, len(words))):
                joined += words[last].key
                for ending in _ENDINGS:
                    if joined.endswith(ending) and (entries := self._look_up(joined.removesuffix(ending))):
                        found = last, Mention(words[first].start, words[last].end, entries, ending)
                        break
            if found:
                yield found[1]
            first = found[0] + 1 if found else first + 1

    def _look_up(self, key: str) -> list[Entry]:
        entries = self._entries.get(self._variants.get(key, key), [])
        if entries and key in self._everyday:  # A venue called "The Place" is not in every sentence with "place".
            return [entry for entry in entries if self._schema.slot(entry.domain, entry.slot).kind != "name"]
        return entries

    @staticmethod
    def _cores(names: list[Entry]) -> Iterator[tuple[str, Entry]]:
        """Names without their common ends, where what is left belongs to one name alone."""
        keys = [value_keys(entry.value) for entry in names]
        uses = Counter(key for name in keys for key in set(name))
        common = {key for key, count in uses.items() if count >= _COMMON_IN_NAMES}
        cores: dict[str, list[Entry]] = defaultdict(list)
        for entry, name in zip(names, keys, strict=True):
            while len(name) > 1 and name[-1] in common:
                name = name[:-1]
                if not common.issuperset(name) and (len(name) > 1 or uses[name[0]] == 1):
                    cores["".join(name)].append(entry)
        return ((core, entries[0]) for core, entries in cores.items() if len(entries) == 1 and len(core) > 3)
