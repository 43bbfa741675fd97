"""One slot's distinct cells, indexed by value, by their order and by their words. The engine finds their rows."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from functools import cached_property
from itertools import islice

import numpy as np

from uniconv_hf.errors import UniConvError
from uniconv_hf.language.amounts import cell_amount, parse_amount, scale_of
from uniconv_hf.language.measures import number_in
from uniconv_hf.language.text import bulk_keys
from uniconv_hf.language.times import parse_time
from uniconv_hf.query.tree import Operator
from uniconv_hf.schema import Schema, Slot
from uniconv_hf.tables.cells import Cells
from uniconv_hf.tables.words import WordIndex

_OF_LETTERS = {"contains": str.__contains__, "starts_with": str.startswith, "ends_with": str.endswith}
_WHOLE_NUMBER = re.compile(r"(\w{1,17})(?:\.00?)?")
_AMOUNT = re.compile(r"[^\d-]*?(-?(?:\d+(?:\.\d+)?|\.\d+))\D*")
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,8})(?:\.\d+)?")  # A longer one is a phone number or the like.
_ITEM_END = re.compile(r" ?[;|] ?|,(?!\d{3}| (?:Inc|Ltd|LLC|Jr)\b) ?| / |(?<=[^\W\d]{2})/(?=[^\W\d]{2})")
_RANKED = ("time", "count", "number", "date")
DAY_MINUTES = 24 * 60


def items_of(cell: str) -> list[str]:
    return [item for item in _ITEM_END.split(cell) if item]


def is_bounded(slot: Slot) -> bool:
    return slot.filters and slot.filter != "equal"


class Column:
    """Each index is built when it is first needed. A list's cell stands for each of its items."""

    def __init__(self, schema: Schema, domain: str, name: str, cells: Cells) -> None:
        self.schema, self.pair, self.slot, self.cells = schema, (domain, name), schema.slot(domain, name), cells

    def prepare(self, by_value: bool, by_words: bool) -> None:
        """Builds the indexes that searches will need."""
        needed = ["is_ordered", *["spellings", "_key_hashes"] * by_value, *["words"] * by_words]
        for index in needed:
            getattr(self, index)

    @cached_property
    def _items(self) -> tuple[Cells, np.ndarray]:
        """The items of all distinct cells, and the cell that each is in."""
        if self.slot.kind != "list":
            places = np.arange(len(self.cells.distinct))
            return Cells(self.cells.distinct, places), places
        split = [items_of(cell) for cell in self.cells.distinct]
        return Cells.of([item for items in split for item in items]), np.repeat(
            range(len(split)), list(map(len, split))
        )

    @property
    def items(self) -> list[str]:
        """The distinct ones, after an empty one."""
        return self._items[0].distinct

    @property
    def items_per_cell(self) -> float:
        return len(self._items[1]) / len(self.cells.distinct)

    @cached_property
    def _word_keys(self) -> list[str]:
        return bulk_keys(self.items)

    @cached_property
    def keys(self) -> list[str]:
        """Each item's canonical form."""
        if self.slot.kind in (*_RANKED, "boolean"):
            return [self.schema.canonical(*self.pair, item) for item in self.items]
        return self.schema.spellings(self.items, self._word_keys)

    @cached_property
    def spellings(self) -> dict[str, str]:
        """Each canonical form, and how the table first spells it."""
        found = dict(zip(self.keys[1:], self.items[1:], strict=True))
        if len(found) < len(self.items) - 1:
            found.update(zip(self.keys[:0:-1], self.items[:0:-1], strict=True))
        return found

    @cached_property
    def synonyms(self) -> dict[str, list[str]]:
        """The cells that each other word means, by its spelling."""
        found: dict[str, list[str]] = {}
        for cell, words in self.slot.synonyms.items():
            for word in words:
                found.setdefault(self.schema.spelling(word), []).append(cell)
        return found

    @cached_property
    def _key_hashes(self) -> np.ndarray:
        return np.fromiter(map(hash, self.keys), np.int64, len(self.keys))

    @cached_property
    def words(self) -> WordIndex:
        return WordIndex(self._word_keys)

    @cached_property
    def _scale(self) -> dict[str, int]:
        """Each step's place, by its spelling and by that of the cells that are other words for it."""
        is_listed = is_bounded(self.slot) or self.slot.kind == "category"
        steps = self.slot.values if is_listed else scale_of(self.slot.values) or []
        places = {self.schema.spelling(step): place for place, step in enumerate(steps)}
        alike = {self.schema.spelling(c): places[word] for word in places for c in self.synonyms.get(word, ())}
        return alike | places

    @property
    def has_scale(self) -> bool:
        return bool(self._scale)

    def rank(self, value: str, is_cell: bool = False) -> float | None:
        """Where a value stands in the column's order, if it has a place there."""
        kind = self.slot.kind
        if kind == "number":
            return number_in(value, self.slot.unit)
        if kind == "date":
            with suppress(ValueError):
                return date.fromisoformat(value[:10]).toordinal() + (_minutes(value[11:]) or 0) / DAY_MINUTES
            return None
        if kind == "time":
            return _minutes(value)
        if kind == "count" and (whole := _WHOLE_NUMBER.fullmatch(value.strip())):
            digits = self.schema.canonical(*self.pair, whole[1])
            return int(digits) if digits.isdecimal() else None
        if self._scale and kind != "count":
            return self._scale.get(self.schema.spelling(value))
        if is_bounded(self.slot) and kind == "text":
            amount = _AMOUNT.fullmatch(value)
            return float(amount[1]) if amount else None
        if is_bounded(self.slot) and kind != "count":
            key = self.schema.canonical(*self.pair, value)
            return bisect_left(self._alphabet, key) - 0.5 * (key not in self.spellings)
        if kind not in ("text", "choice", "count"):
            return parse_amount(value) if self.is_numeric and not is_cell else self._plain_number(value)
        return cell_amount(value) if is_cell else parse_amount(value)

    def _plain_number(self, cell: str) -> float | None:
        return float(cell) if self.is_numeric and _PLAIN_NUMBER.fullmatch(cell) else None

    @cached_property
    def is_numeric(self) -> bool:
        """Whether it is of codes or names that are all plain numbers, as those of rooms are."""
        cells = self.cells.distinct
        is_words = self.slot.kind in ("code", "name") and self.slot.tracked
        return is_words and len(cells) > 1 and all(map(_PLAIN_NUMBER.fullmatch, islice(cells, 1, None)))

    @cached_property
    def _alphabet(self) -> list[str]:
        return sorted(self.spellings)

    @cached_property
    def cell_ranks(self) -> np.ndarray:
        """For each distinct cell; NaN where it has none."""
        is_ranked = self.slot.kind in (*_RANKED, "text", "choice") or self._scale or is_bounded(self.slot)
        if not is_ranked and not self.is_numeric:
            return np.full(len(self.cells.distinct), np.nan)
        return np.array([None, *(self.rank(cell, is_cell=True) for cell in self.cells.distinct[1:])], float)

    @cached_property
    def ranks(self) -> np.ndarray:
        """For each row."""
        return self.cell_ranks[self.cells.codes]

    @cached_property
    def is_ordered(self) -> bool:
        known = int((~np.isnan(self.cell_ranks)).sum())
        is_alphabetical = is_bounded(self.slot) and self.slot.kind not in (*_RANKED, "text") and not self._scale
        return bool(known) and not is_alphabetical and (self.slot.kind == "number" or 2 * known >= len(self.cell_ranks))

    @cached_property
    def sorted_ranks(self) -> np.ndarray:
        """Of the rows that have one."""
        return np.sort(self.ranks[~np.isnan(self.ranks)])

    @cached_property
    def item_rows(self) -> tuple[np.ndarray, "Column"]:
        """Of a list: the row of each item in the table, and those items as a column of single cells."""
        items, owners = self._items
        lengths = np.bincount(owners.astype(int), minlength=len(self.cells.distinct))
        own = lengths[self.cells.codes]
        rows = np.repeat(np.arange(len(own), dtype=np.int32), own)
        places = (np.cumsum(lengths)[self.cells.codes] - np.cumsum(own))[rows] + np.arange(len(rows))
        column = Column(self.schema, *self.pair, Cells(items.distinct, items.codes[places]))
        column.slot = self.slot.model_copy(update={"kind": "category"})
        return rows, column

    def cells_meeting(self, operator: Operator, values: Sequence[str]) -> np.ndarray:
        """For each distinct cell, whether it meets a condition that is no bound."""
        is_filled = np.arange(len(self.cells.distinct)) > 0
        if operator in ("is_empty", "is_filled"):
            return is_filled == (operator == "is_filled")
        if operator in ("has_words", "lacks_words"):
            found = self._cells_with([item for value in values for item in self.words.holders(value).tolist()])
            return found == (operator == "has_words")
        if operator in _OF_LETTERS:
            test, parts = _OF_LETTERS[operator], [value.casefold() for value in values]
            texts = map(str.casefold, self.cells.distinct)
            return is_filled & np.array([any(test(text, part) for part in parts) for text in texts])
        if operator not in ("in", "not_in"):
            raise UniConvError(f"{operator!r} with {len(values)} values is no condition; a bound takes one value.")
        return is_filled & (self._cells_among(values) == (operator == "in"))

    def _cells_among(self, values: Sequence[str]) -> np.ndarray:
        """Amounts are equal by their number, so "5" finds "5 pounds", and dates by their day."""
        if self.slot.kind in _RANKED or (self.slot.kind == "text" and self.is_ordered):
            own, ranks = self.cell_ranks, np.array([self.rank(value) for value in values], float)
            if not np.isnan(ranks).any():
                return np.isin(np.floor(own), np.floor(ranks)) if self.slot.kind == "date" else np.isin(own, ranks)
        return self._cells_with(self._items_like(values))

    def _items_like(self, values: Sequence[str]) -> list[int]:
        if self.slot.kind == "count":  # "-3" has the spelling of 3.
            values = [value for value in values if _WHOLE_NUMBER.fullmatch(value.strip())]
        keys = {self.schema.canonical(*self.pair, value) for value in values}
        keys |= {self.schema.spelling(cell) for key in keys for cell in self.synonyms.get(key, ())}
        places = [place for key in keys for place in (self._key_hashes == hash(key)).nonzero()[0].tolist()]
        return [place for place in places if place and self.keys[place] in keys]

    def _cells_with(self, places: list[int]) -> np.ndarray:
        items, owners = self._items
        is_item, is_cell = np.zeros(len(items.distinct), bool), np.zeros(len(self.cells.distinct), bool)
        is_item[places] = True
        if self.slot.kind != "list":
            return is_item
        is_cell[owners[is_item.take(items.codes)].astype(int)] = True
        return is_cell


def _minutes(value: str) -> int | None:
    clock = parse_time(value) if value else None
    return int(clock[:2]) * 60 + int(clock[3:]) if clock else None
