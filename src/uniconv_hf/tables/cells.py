"""A column's cells. Each distinct text is kept once, so that work on text is not repeated for every row."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from functools import cached_property
from typing import Self

import numpy as np

from uniconv_hf.dialogue import Row
from uniconv_hf.language.dates import cell_date
from uniconv_hf.language.measures import cell_measure, unit_of
from uniconv_hf.language.text import identifier

_UNKNOWN = re.compile(r"|\?|[-–—]|(?i:#?n/a)|NaN|nan|NULL|null|#[A-Z/0]+[!?]")  # The last is a spreadsheet's error.
_NOT_TEXT = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f\ud800-\udfff\u200b\ufeff]")
_LONGEST_MARK = 8
_MAX_NESTING = 3
_DURATIONS = (("days", 86400), ("hours", 3600), ("minutes", 60))


@dataclass(frozen=True, eq=False)
class Cells:
    distinct: list[str]
    """The first is empty, and stands for unknown."""
    codes: np.ndarray
    """Each row's place among them."""

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        places = {"": 0}
        codes = [places.setdefault(text, len(places)) for text in texts]
        return cls(list(places), np.array(codes, np.int32))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> str:
        return self.distinct[self.codes[row]]

    @cached_property
    def counts(self) -> np.ndarray:
        """How many rows have each distinct cell."""
        return np.bincount(self.codes, minlength=len(self.distinct))

    @property
    def filled(self) -> int:
        return len(self) - int(self.counts[0])

    def at(self, rows: np.ndarray) -> list[str]:
        return [self.distinct[code] for code in self.codes[rows].tolist()]

    def first_row(self, cell: str) -> int:
        return int((self.codes == self.distinct.index(cell)).argmax())

    def changed(self, change: Callable[[str], str]) -> "Cells":
        texts = ["", *map(change, self.distinct[1:])]
        if texts == self.distinct:
            return self
        merged = Cells.of(texts)
        return Cells(merged.distinct, merged.codes[self.codes])

    def kept(self, is_kept: np.ndarray) -> "Cells":
        used, codes = np.unique(np.append(self.codes[is_kept], 0), return_inverse=True)
        return Cells([self.distinct[code] for code in used.tolist()], codes[:-1].astype(np.int32))

    def joined(self, other: "Cells") -> "Cells":
        merged = Cells.of(self.distinct + other.distinct)
        return Cells(merged.distinct, np.concatenate([self.codes, merged.codes[other.codes + len(self.distinct)]]))


def clean_text(cell: str) -> str:
    """Without control characters and extra spaces. A mark for unknown, such as `?`, is empty."""
    if not cell.isprintable() or "  " in cell:
        cell = " ".join(_NOT_TEXT.sub(" ", cell).split())
    cell = cell.strip()
    return "" if len(cell) <= _LONGEST_MARK and _UNKNOWN.fullmatch(cell) else cell


def is_value(cell: str) -> bool:
    """Whether it is a number, an amount or a date, as a header or a name seldom is."""
    measure = cell_measure(cell.replace(",", "")) if any(map(str.isdigit, cell)) else None
    is_amount = measure is not None and (not measure.unit or bool(unit_of(measure.unit)))
    return is_amount or bool(cell_date(cell, True) or cell_date(cell, False))


def holds_values(cells: Sequence[str]) -> bool:
    known = [cell for cell in cells if cell]
    return 2 * sum(map(is_value, known)) > len(known)


def as_text(cell: object) -> str:
    """A list of texts is a cell with several items. Other nested values are unknown."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, Decimal) and cell.is_finite():  # Not 0E-10, nor 12.5000000000.
        whole, _, part = f"{cell:f}".partition(".")
        return f"{whole}.{part[:2]}{part[2:].rstrip('0')}" if part else whole
    if isinstance(cell, timedelta):
        unit, seconds = next((u for u in _DURATIONS if not cell.total_seconds() % u[1]), _DURATIONS[-1])
        return f"{cell.total_seconds() / seconds:.10g} {unit}"
    if isinstance(cell, list | tuple) and all(isinstance(item, str) and any(map(str.isalpha, item)) for item in cell):
        return "; ".join(cell)
    return "" if cell is None or isinstance(cell, Collection) else str(cell)


def flattened(records: Sequence[Mapping[str, object]]) -> list[dict[str, object]]:
    """An object within a row gives columns such as `address.city`, and `address` is then none."""

    def flat(record: Mapping[str, object], path: str, depth: int) -> dict[str, object]:
        cells: dict[str, object] = {}
        for key, cell in record.items():
            if isinstance(cell, dict) and depth < _MAX_NESTING:
                parents.add(path + key)
                cells |= flat(cell, f"{path}{key}.", depth + 1)
            else:
                cells[path + key] = cell
        return cells

    parents: set[str] = set()
    rows = [flat(record, "", 1) for record in records]
    for row in rows if parents else ():
        for key in [key for key in parents if key in row and row[key] is None]:
            del row[key]
    return rows


def clean_row(raw: Mapping[str, object]) -> Row:
    """Cells as text, under their columns' identifiers, without the unknown ones."""
    return {identifier(column): text for column, cell in raw.items() if (text := clean_text(as_text(cell)))}


def rows_of(columns: Mapping[str, Cells], places: np.ndarray) -> list[Row]:
    texts: Iterable[tuple[str, ...]] = zip(*(cells.at(places) for cells in columns.values()), strict=True)
    return [{name: cell for name, cell in zip(columns, row, strict=True) if cell} for row in texts]
