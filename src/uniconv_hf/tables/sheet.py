"""One table as its file has it, and the limits on its size."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from uniconv_hf.dialogue import Row
from uniconv_hf.errors import UniConvError
from uniconv_hf.language.text import identifier
from uniconv_hf.tables.cells import Cells, as_text, clean_text, rows_of

MAX_ROWS = 2_000_000
MAX_COLUMNS = 500
MAX_CELL_CHARACTERS = 32_767
"""As in Excel."""
CLOCK_FORMAT = "h:mm"
"""Among a sheet's `units`: the cells are times of day, or else hours and minutes."""


@dataclass(frozen=True)
class ForeignKey:
    """In the source's own names."""

    column: str
    table: str
    target: str
    is_part: bool = False
    """Whether the key has other columns too."""


@dataclass(frozen=True)
class Origin:
    """What the source calls a domain's table, and each slot's column."""

    table: str
    headers: Mapping[str, str]


class NoRows(UniConvError):
    """A file, or every table, is empty."""


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    place: str
    """Its file, for messages."""
    cells: dict[str, Cells]
    """By header, as the file spells it."""
    lines: Sequence[int] | np.ndarray
    """Where each row is, counted in `unit`."""
    unit: str = "row"
    line: int = 1
    """The header's."""
    other_name: str = ""
    """That of a workbook's only sheet, where `name` is the file's."""
    foreign_keys: tuple[ForeignKey, ...] = ()
    reads: frozenset[tuple[str, str]] = frozenset()
    """Of a database's view: each table and column that it reads. The column is empty where it only counts rows."""
    hidden: frozenset[str] = frozenset()
    """The headers of the columns that are hidden in a workbook, or that only number the rows."""
    hidden_rows: Mapping[str, Cells] = field(default_factory=dict)
    """By header, the cells of the rows that a workbook hides. They serve only to know its copies."""
    hidden_sheets: tuple["Sheet", ...] = ()
    """Likewise the tables that its workbook hides, which the first visible one carries."""
    units: Mapping[str, str] = field(default_factory=dict)
    """By header, those that a row of units or a workbook's formats give."""
    short_headers: Mapping[str, str] = field(default_factory=dict)
    """For each header of two rows, the part by which a schema may also know it: `Summer` for `Summer Price`."""
    separator: str = ""
    """Of a text file, whose numbers are in the notation of whoever saved it."""
    origin: Origin | None = None
    """Set once the table has its domain, when `name` and `cells` go by the schema's names."""

    def __post_init__(self) -> None:
        for header, cells in self.cells.items():
            if len(longest := max(cells.distinct, key=len)) > MAX_CELL_CHARACTERS:
                raise UniConvError(
                    f"{self.where(cells.first_row(longest))} has over {MAX_CELL_CHARACTERS:,} characters for "
                    f"{header}, the limit for a cell; shorten it."
                )

    @classmethod
    def of_records(cls, name: str, place: str, records: Sequence[Mapping[str, object]]) -> Self:
        """Keys that differ only in case or punctuation are one column."""
        spellings: dict[str, list[str]] = {}
        for key in dict.fromkeys(key for record in records for key in record):
            spellings.setdefault(identifier(str(key)), []).append(key)
        check_size(place, len(records), len(spellings))
        cells = {}
        for first, *others in (keys for column, keys in spellings.items() if column):
            raw = [record.get(first) for record in records]
            for other in others:
                raw = [record.get(other) if cell is None else cell for cell, record in zip(raw, records, strict=True)]
            cells[str(first)] = Cells.of(list(map(as_text, raw))).changed(clean_text)
        return cls(name, place, cells, range(1, len(records) + 1))

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def columns(self) -> list[str]:
        return list(self.cells)

    @cached_property
    def rows(self) -> list[Row]:
        return rows_of({identifier(header): cells for header, cells in self.cells.items()}, np.arange(len(self)))

    @cached_property
    def filled(self) -> np.ndarray:
        """How many known cells each row has."""
        return sum((cells.codes > 0 for cells in self.cells.values()), np.zeros(len(self), int))

    def where(self, row: int) -> str:
        if not self.place:
            return f"Row {self.lines[row]} of the {self.name} table"
        return f"{self.place}, {self.unit} {self.lines[row]},"

    def kept(self, is_kept: np.ndarray) -> "Sheet":
        if is_kept.all():
            return self
        cells = {header: cells.kept(is_kept) for header, cells in self.cells.items()}
        return replace(self, cells=cells, lines=np.asarray(self.lines)[is_kept])

    def without_empty_rows(self) -> "Sheet":
        return self.kept(self.filled > 0)


def check_size(place: str, rows: int, columns: int) -> None:
    for count, limit, what in ((rows, MAX_ROWS, "rows"), (columns, MAX_COLUMNS, "columns")):
        if count > limit:
            raise UniConvError(f"{place or 'The table'} is over the limit of {limit:,} {what}; give fewer.")
