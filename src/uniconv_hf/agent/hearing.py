"""Finds the tables' values in a message, and corrects the typos that would hide one from the model."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import OSA

from uniconv_hf.agent import english
from uniconv_hf.database import Database
from uniconv_hf.text import split_words, value_keys

_ENDING = re.compile("(?:s|ly|ern?|est)$")
_MAX_VALUE_WORDS = 10
_MAX_CLOSED_VALUES = 500
"""A column with more distinct values than this is no closed set."""


@dataclass(frozen=True)
class Heard:
    domain: str
    name: str
    """As the table or the schema spells it."""
    span: range
    is_aside: bool
    """Said as what the user does not want, or as a landmark: "not the Linnet", "near the Linnet"."""


def heard_values(text: str, columns: Sequence[tuple[str, str]], database: Database) -> Iterator[Heard]:
    """The values of these columns that a text holds, the longest at each place. Rows added a moment ago count too."""
    schema, words = database.schema, [word for word in split_words(text) if word.key]
    listed = {pair: {schema.spelling(value): value for value in schema.slot(*pair).values} for pair in columns}
    everyday = {key for spec in schema.domains.values() for noun in spec.nouns for key in value_keys(noun)}
    tabled = {pair: database.values(*pair) for pair in columns}
    first = 0
    while first < len(words):
        joined, found, length = "", None, 1
        for count, word in enumerate(words[first : first + _MAX_VALUE_WORDS], 1):
            joined += word.key
            # A number is a row's name only after its noun: "train 2", but not "for 2".
            if joined in everyday or (joined.isdecimal() and not (first and words[first - 1].key in everyday)):
                continue
            for pair in columns:
                closed = listed[pair] and (listed[pair].get(joined) or listed[pair].get(_ENDING.sub("", joined)))
                if value := tabled[pair].get(joined) or closed:
                    is_aside = bool(english.SETS_NEXT_ASIDE.search(text[: words[first].start]))
                    found, length = Heard(pair[0], value, range(words[first].start, word.end), is_aside), count
        if found:
            yield found
        first += length


def named_rows(text: str, database: Database) -> Iterator[Heard]:
    keys = [(domain, str(database.schema.domains[domain].key)) for domain in database.domains]
    return heard_values(text, keys, database)


class Speller:
    """Corrects a word that the model does not know and that is a slip away from one closed-set word, place or noun."""

    def __init__(self, database: Database, knows: Callable[[str], bool]) -> None:
        self._database, self._knows, schema = database, knows, database.schema
        texts = [noun for spec in schema.domains.values() for noun in spec.nouns]
        for pair in schema.tracked_pairs:
            slot, column = schema.slot(*pair), database.values(*pair)
            texts += [schema.label(*pair)] if slot.kind == "boolean" else slot.values
            is_closed = slot.kind in ("text", "choice", "place") and len(column) <= _MAX_CLOSED_VALUES
            texts += column.values() if is_closed else []
        self._words = sorted({key for text in texts for key in value_keys(text) if len(key) > 3 and key.isalpha()})

    def __call__(self, message: str) -> str:
        message = english.WEEK.sub("7 days", message)
        names = [row.span for row in named_rows(message, self._database)]
        for word in reversed(split_words(message)):
            if len(word.key) < 4 or not word.text.isalpha() or self._knows(word.key):
                continue
            if word.key.removesuffix("s") in self._words or any(word.start in span for span in names):
                continue
            alike = [known for known in self._words if known[0] == word.key[0]]
            close = process.extract(word.key, alike, scorer=OSA.distance, score_cutoff=1 + (len(word.key) > 6), limit=2)
            if close and (len(close) == 1 or close[0][1] < close[1][1]):
                message = message[: word.start] + close[0][0] + message[word.end :]
        return message
