"""The tables that a phrasing's example is put among. They are a bounded pool, since each is indexed once."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

from uniconv_hf.data.parsing.example import Invented
from uniconv_hf.data.reading.phrasings import Field, Phrasing, Table
from uniconv_hf.reading import Kind, Role

TOWN = ("restaurant", "hotel", "attraction", "train", "taxi")
_WORDED = (Kind.NAME, Kind.PLACE, Kind.CATEGORY)
_NO_CELL = re.compile(r"(?i)(?:the [a-z ]+$|(?:my|our|your|an?|there|here|home|that|this|some\w*|any\w*|no|not)\b)")
_LISTED_SHARE = 0.8
_OPEN_CATEGORY = 15
"""A town's category with fewer cells than this lists them all."""


def add_said_cells(
    tables: Mapping[str, Table], phrasings: Sequence[Phrasing], synonyms: Mapping[str, list[str]], rng: Random
) -> None:
    """A real table holds most of the names that its users say, where an invented one lists only a few."""
    town, seen = [tables[name] for name in TOWN], set()
    for phrasing in phrasings:
        for piece in phrasing.pieces:
            field, key = (
                phrasing.table.fields.get(piece.column or ""),
                (phrasing.table, piece.column, piece.text.lower()),
            )
            if (
                not field
                or field.kind not in _WORDED
                or piece.role not in (Role.IS, Role.NOT, Role.CHECK)
                or key in seen
            ):
                continue
            seen.add(key)
            is_closed = phrasing.table in town and field.kind == Kind.CATEGORY and len(field.cells) < _OPEN_CATEGORY
            if not is_closed and _is_a_new_cell(piece.text, field, synonyms) and rng.random() < _LISTED_SHARE:
                is_titled = field.cells[0][0].isupper() and piece.text.islower()
                field.cells.append(" ".join(map(str.capitalize, piece.text.split())) if is_titled else piece.text)


def _is_a_new_cell(text: str, field: Field, synonyms: Mapping[str, list[str]]) -> bool:
    words = text.lower().split()
    if field.is_detail or len(words) > (2 if field.kind == Kind.CATEGORY else 5):
        return False
    if field.kind != Kind.NAME and _NO_CELL.match(text):
        return False
    stems = {word[:4] for word in words if word != "the"}
    return not any(
        text.lower() in synonyms.get(cell, ()) or stems <= {word[:4] for word in cell.split()} or cell in text.lower()
        for cell in map(str.lower, field.cells)
    )


class Surroundings:
    def __init__(self, tables: Mapping[str, Table], rng: Random) -> None:
        self._rng, self._tables = rng, tables
        self._alone = {name: Invented({name: table}) for name, table in tables.items()}
        self._town = Invented({name: tables[name] for name in TOWN})
        self._reduced = {name: self._reductions(name, table) for name, table in tables.items()}
        self._groups: dict[str, list[Invented]] = {name: [] for name in tables}
        for name in tables:
            group = self._group(name)
            for member in group.tables:
                self._groups[member].append(group)

    def alone(self, name: str) -> Invented:
        return self._alone[name]

    def reduced(self, name: str) -> Invented:
        """The table alone, without a few of its columns or without a booking's details."""
        return self._rng.choice(self._reduced[name] or [self._alone[name]])

    def among_others(self, name: str) -> Invented:
        return self._town if name in TOWN and self._rng.random() < 0.85 else self._rng.choice(self._groups[name])

    def _reductions(self, name: str, table: Table) -> list[Invented]:
        details = {column for column, field in table.fields.items() if field.is_detail}
        others = [column for column, field in table.fields.items() if field.kind != Kind.NAME and column not in details]
        gone = [set(self._rng.sample(others, min(3, len(others) // 3))) for _ in range(4 if name in TOWN else 1)]
        gone += [details] if len(others) > 2 else []
        kept = [{column: f for column, f in table.fields.items() if column not in some} for some in gone if some]
        return [Invented({name: replace(table, fields=fields)}) for fields in kept]

    def _group(self, name: str) -> Invented:
        """No two of its tables share a word of their nouns."""
        members = [name]
        for other in self._rng.sample(list(self._tables), self._rng.randint(1, 3)):
            if all(_noun_words(self._tables[other]).isdisjoint(_noun_words(self._tables[one])) for one in members):
                members.append(other)
        self._rng.shuffle(members)
        return Invented({member: self._tables[member] for member in members})


def _noun_words(table: Table) -> set[str]:
    return {word for noun in table.nouns for word in noun.lower().split()}
