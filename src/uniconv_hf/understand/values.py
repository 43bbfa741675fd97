"""For the trained domains: the cell that some words mean, by spelling, by a slip, or by meaning."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property
from itertools import islice

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from uniconv_hf.agent.acts import Invite, Prompt, Request
from uniconv_hf.agent.questions import is_detail, question_act
from uniconv_hf.data.mentions import Entry, Lexicon, Mention
from uniconv_hf.dialogue import Pair
from uniconv_hf.language.dates import WEEKDAYS
from uniconv_hf.language.text import split_words, value_keys
from uniconv_hf.reading import CELLS_SHOWN, Column, Kind, hint_keys
from uniconv_hf.schema import NAMED_KINDS, REFERENCE, Schema
from uniconv_hf.tables import Database
from uniconv_hf.understand.reader import Reader

_MAX_CLOSED_VALUES = 500
"""A column with more distinct values than this is no closed set."""
_NEAR_A_LISTED_VALUE = 80
_SAME_MEANING, _LIKE_MEANING, _CLEAR_LEAD = 0.8, 0.62, 0.08
_LIKE_A_LABEL = 0.45
"""Cosines, chosen on the validation cases."""
_KINDS = {"name": Kind.NAME, "place": Kind.PLACE, "boolean": Kind.YESNO, "time": Kind.TIME, "count": Kind.NUMBER}


class Fit(IntEnum):
    GUESS = 0
    """Near enough to ask about."""
    MEANING = 1
    SLIP = 2
    EXACT = 3


@dataclass(frozen=True)
class Match:
    value: str
    fit: Fit


class Values:
    """It holds for one revision of the database."""

    def __init__(self, database: Database, reader: Reader, schema: Schema | None = None) -> None:
        """`schema` is the part of the database's to match against."""
        self.database, self.revision, self._reader = database, database.revision, reader
        self.schema = schema or database.schema
        self._tabled = [domain for domain in database.domains if domain in self.schema.domains]
        self.columns = {pair: self._column(pair) for pair in self.schema.pairs if pair[1] != REFERENCE}
        self.nouns = {name: [name.replace("_", " "), *spec.nouns] for name, spec in self.schema.domains.items()}
        self.noun_keys = hint_keys(noun for nouns in self.nouns.values() for noun in nouns)
        searched = [
            pair
            for pair, column in self.columns.items()
            if column.kind in (Kind.NAME, Kind.PLACE, Kind.CATEGORY, Kind.DAY)
        ]
        self._lexicon = Lexicon(self.schema, (Entry(*pair, cell) for pair in searched for cell in self.cells(pair)))

    def cells(self, pair: Pair) -> list[str]:
        """The table's, then those that only the schema lists."""
        tabled = self.database.values(*pair)
        listed = [
            value for value in self.schema.slot(*pair).values if self.schema.canonical(*pair, value) not in tabled
        ]
        return [*tabled.values(), *listed]

    def mentions(self, text: str) -> list[Mention]:
        """The cells that a text spells out. A number alone is none, even if a row has it for a name."""
        found = self._lexicon.find(text)
        return [
            m for m in found if not m.entries[0].partial and not "".join(value_keys(text[m.start : m.end])).isdecimal()
        ]

    def names(self, text: str) -> list[Entry]:
        """The rows that a text names, in order."""
        entries = (entry for mention in self.mentions(text) for entry in mention.entries)
        return list(dict.fromkeys(e for e in entries if e.slot == self.schema.domains[e.domain].key))

    def owner_of_name(self, text: str) -> str | None:
        """The one domain that has a row with these words in its name."""
        keys = [(domain, str(self.schema.domains[domain].key)) for domain in self._tabled]
        owners = [pair[0] for pair in keys if self.schema.slot(*pair).kind == "name" and self.match(text, pair)]
        return owners[0] if len(owners) == 1 else None

    def asked_for(self, question: str, domain: str, known: dict[str, str]) -> Request | Invite | Prompt | None:
        return question_act(question, domain, self.schema.domains[domain], known)

    def is_home(self, text: str) -> bool:
        """Whether over a third of all trips start or end there, which makes it the town that the tables describe."""
        for domain in self._tabled:
            ends = [pair[1] for pair, column in self.columns.items() if pair[0] == domain and column.kind == Kind.PLACE]
            if 3 * sum(
                self.database.count(domain, {end: text}) for end in ends if self.schema.slot(domain, end).filters
            ) > self.database.count(domain, {}):
                return True
        return False

    def is_noun(self, text: str, domain: str) -> bool:
        return self.schema.spelling(text).removesuffix("s") in map(self.schema.spelling, self.nouns[domain])

    def domain_of(self, text: str) -> str | None:
        """The domain whose rows a noun means."""
        keys = f" {' '.join(key.removesuffix('s') for key in value_keys(text))} "
        holders = [
            name for name, nouns in self.nouns.items() if any(f" {' '.join(value_keys(n))} " in keys for n in nouns)
        ]
        if holders:
            return holders[0]
        owners = {noun: name for name, nouns in self.nouns.items() for noun in nouns[:2]}
        match = self._by_meaning(text, list(owners))
        return owners[match.value] if match and match.fit > Fit.GUESS else None

    def is_foreign(self, text: str, domain: str) -> bool:
        """Whether a noun is unlike the domain's nouns, labels and kinds of row."""
        columns = [(pair, column) for pair, column in self.columns.items() if pair[0] == domain]
        kinds = [cell for pair, column in columns if column.kind == Kind.CATEGORY for cell in self.cells(pair)[:50]]
        said, *known = self._reader.embed(
            [text.lower(), *self.nouns[domain], *(c.label for _, c in columns), *kinds, "place"]
        )
        return all(float(said @ vector) < _LIKE_MEANING for vector in known)

    def is_about(self, text: str, pair: Pair) -> bool:
        """Whether words hold the column's label, one of its other names, or its cue."""
        slot = self.schema.slot(*pair)
        names = {self.schema.spelling(name) for name in (pair[1], self.schema.label(*pair), *slot.columns, *slot.words)}
        return self.schema.spelling(text) in names or bool(slot.cue and re.search(slot.cue, text.lower()))

    def is_like_label(self, text: str, pair: Pair) -> bool:
        said, label = self._reader.embed([text.lower(), self.schema.label(*pair)])
        return float(said @ label) >= _LIKE_A_LABEL

    def match(self, text: str, pair: Pair, by_meaning: bool = True) -> Match | None:
        """A place in a domain without a table may be any table's row or place."""
        kind, columns = self.schema.slot(*pair).kind, [pair]
        if kind == "place" and self.schema.domains[pair[0]].key is None:
            columns = [other for other in self.schema.tracked_pairs if self.schema.slot(*other).kind in NAMED_KINDS]
        for column in columns:
            if exact := self.database.values(*column).get(self.schema.canonical(*column, text)):
                return Match(exact, Fit.EXACT)
        if (
            kind == "choice"
            and pair[0] in self._tabled
            and self.schema.spelling(text) in self.database.column(*pair).synonyms
        ):
            cells = self.database.column(*pair).synonyms[self.schema.spelling(text)]
            return Match(
                cells[0] if len(cells) == 1 and text.lower() not in self.schema.slot(*pair).values else text, Fit.EXACT
            )
        found = list(self._lexicon.find(text))
        own = [(mention, e) for mention in found for e in mention.entries if (e.domain, e.slot) in columns]
        whole = [e for m, e in own if len(value_keys(text[m.start : m.end])) == len(value_keys(text))]
        if whole:
            return Match(whole[0].value, Fit.SLIP if whole[0].partial else Fit.EXACT)
        is_word = kind not in NAMED_KINDS and self._reader.processor.is_word(self.schema.spelling(text))
        close = {cell for column in columns if not is_word and (cell := self.database.snap(*column, text))}
        if not close and kind in NAMED_KINDS and not any(self.is_noun(text, domain) for domain in self.nouns):
            close = {cell for column in columns if (cell := self.database.complete(*column, text))}
        close = close or {e.value for _, e in own if kind != "text" and columns == [pair] and not e.partial}
        if len(close) == 1:
            return Match(close.pop(), Fit.SLIP)
        if len(cells := [cell for column in columns for cell in self.cells(column)]) > _MAX_CLOSED_VALUES:
            return None
        if kind != "code" and (slip := self._slip(text, cells, is_closed=kind in ("choice", "place"))):
            return Match(slip, Fit.SLIP)
        return self._by_meaning(text, cells) if by_meaning and cells and kind in ("text", "choice") else None

    def corrected(self, message: str) -> str:
        """For the tracker: without the slips in words that are a closed set's, a place's or a noun's."""
        spelt = self.mentions(message)
        for word in reversed(split_words(message)):
            if len(word.key) < 4 or not word.text.isalpha() or self._reader.processor.is_word(word.key):
                continue
            if word.key.removesuffix("s") in self._closed_words or any(m.start <= word.start < m.end for m in spelt):
                continue
            alike = [known for known in self._closed_words if known[0] == word.key[0]]
            close = process.extract(word.key, alike, scorer=OSA.distance, score_cutoff=1 + (len(word.key) > 6), limit=2)
            if close and (len(close) == 1 or close[0][1] < close[1][1]):
                message = message[: word.start] + close[0][0] + message[word.end :]
        return message

    @cached_property
    def _closed_words(self) -> list[str]:
        """Where names have no table, a word near to the domain's noun may be a name: "Cinemark" is no "cinema"."""
        unlisted = {pair[0] for pair, column in self.columns.items() if column.kind == Kind.NAME and not column.cells}
        texts = [noun for domain, nouns in self.nouns.items() if domain not in unlisted for noun in nouns]
        for pair, column in self.columns.items():
            if column.kind == Kind.YESNO:
                texts.append(column.label)
            elif (
                column.kind in (Kind.CATEGORY, Kind.PLACE, Kind.DAY)
                and len(self.database.values(*pair)) <= _MAX_CLOSED_VALUES
            ):
                texts += self.cells(pair)
        return sorted({key for text in texts for key in value_keys(text) if len(key) > 3 and key.isalpha()})

    def _slip(self, text: str, cells: list[str], is_closed: bool) -> str | None:
        """A real word is no slip for another: Danish is not Spanish, nor Australian Austrian."""
        key, keys = self.schema.spelling(text), self._by_spelling(tuple(cells))
        alike = [other for other in keys if other[:1] == key[:1] and re.findall(r"\d", other) == re.findall(r"\d", key)]
        if is_closed and (stem := next((other for other in alike if len(other) > 3 and key == f"{other}ern"), None)):
            return keys[stem]
        if self._reader.processor.is_word(key):
            return None
        if slip := process.extractOne(key, alike, scorer=OSA.distance, score_cutoff=(len(key) > 3) + (len(key) > 7)):
            return keys[slip[0]]
        close = process.extractOne(key, alike, scorer=fuzz.ratio, score_cutoff=_NEAR_A_LISTED_VALUE)
        return keys[close[0]] if close and is_closed else None

    @cached_property
    def _by_spelling(self) -> Callable[[tuple[str, ...]], dict[str, str]]:
        return cache(lambda cells: {self.schema.spelling(cell): cell for cell in cells})

    def _by_meaning(self, text: str, cells: list[str]) -> Match | None:
        said, *known = self._reader.embed([text.lower(), *(cell.lower() for cell in cells)])
        ranked = sorted(((float(said @ vector), cell) for vector, cell in zip(known, cells, strict=True)), reverse=True)
        (best, cell), second = ranked[0], ranked[1][0] if ranked[1:] else 0.0
        if best >= _SAME_MEANING and best - second >= _CLEAR_LEAD:
            return Match(cell, Fit.MEANING)
        return Match(cell, Fit.GUESS) if best >= _LIKE_MEANING and best - second >= _CLEAR_LEAD else None

    def _column(self, pair: Pair) -> Column:
        slot, spec = self.schema.slot(*pair), self.schema.domains[pair[0]]
        cells = slot.values or list(islice(self.database.values(*pair).values(), 7))
        if pair[1] == spec.key:
            kind = Kind.NAME
        elif slot.kind in _KINDS:
            kind = _KINDS[slot.kind]
        elif cells and {cell.lower() for cell in cells} <= set(WEEKDAYS):
            kind = Kind.DAY
        elif slot.kind == "text" and not slot.values and self.database.is_ordered(*pair):
            kind = Kind.NUMBER
        else:
            kind = Kind.CATEGORY if slot.tracked or slot.kind == "choice" else Kind.TEXT
        cells = cells or {Kind.NUMBER: ["2", "4"], Kind.TIME: ["09:15", "17:40"]}.get(kind, [])
        return Column(self.schema.label(*pair), kind, tuple(cells[:CELLS_SHOWN]), is_detail(pair[1], spec))
