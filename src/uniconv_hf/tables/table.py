"""One domain's rows, held by column. A table never changes: adding rows makes another."""

import logging
import re
from collections.abc import Mapping
from datetime import date
from functools import cached_property

import numpy as np

from uniconv_hf.dialogue import Row
from uniconv_hf.errors import UniConvError
from uniconv_hf.language.dates import cell_date, lacks_century, serial_date, states_zone
from uniconv_hf.language.measures import CURRENCY_SIGN, MULTIPLES
from uniconv_hf.language.text import identifier
from uniconv_hf.language.times import parse_time
from uniconv_hf.schema import Schema, Slot
from uniconv_hf.tables.cells import Cells, rows_of
from uniconv_hf.tables.column import DAY_MINUTES, Column, is_bounded
from uniconv_hf.tables.sheet import Sheet

logger = logging.getLogger(__name__)

_COMMA_NUMBER = re.compile(r"\d[\d. ]*(?:,\d+)?(?<![. ])")
_WHOLE_FLOAT = re.compile(r"-?\d+\.0")
_BARE_MONEY = re.compile(rf"(?:{CURRENCY_SIGN}) ?([\d,.]+)")
_MIDNIGHT = re.compile(r"(.{8,}?)(?:T00:00:00(?:\.0+)?Z| 00:00:00(?: ?\+00:?00| UTC))")
"""How JSON and pandas spell a day."""
_BIRTH_WORDS = frozenset("born birth birthday birthdate dob".split())
PAST_WORDS = _BIRTH_WORDS | frozenset(
    "built founded established opened joined hired died death married released published registered created since "
    "bought purchased acquired sold made".split()
)
NEAR_YEARS = 15
"""A year of two digits that is no further ahead is of this century."""
_RESPELT = ("date", "time", "boolean")
_EXAMPLES = {
    "time": "a time such as 19:30 or 7:30 PM",
    "count": "a whole number",
    "boolean": "yes or no",
    "date": "a date such as 2027-03-14",
}


class Table:
    def __init__(self, schema: Schema, domain: str, cells: Mapping[str, Cells], size: int) -> None:
        self.schema, self.domain, self.cells, self.size = schema, domain, dict(cells), size
        self.spellings: dict[str, dict[str, str]] = {}
        """For each column that was tidied, how the source first spelt each tidy form."""
        slots, self._unknown = schema.domains[domain].slots, Cells([""], np.zeros(size, np.int32))
        self.columns = {name: Column(schema, domain, name, cells.get(name, self._unknown)) for name in slots}
        times = {slot.filter: name for name, slot in slots.items() if slot.kind == "time" and slot.filters}
        if "at_least" in times and "at_most" in times:  # A row that ends before it starts ends on the next day.
            start, end = self.columns[times["at_least"]], self.columns[times["at_most"]]
            end.ranks = end.ranks + DAY_MINUTES * (end.ranks < start.ranks)

    @classmethod
    def of(cls, schema: Schema, domain: str, sheet: Sheet, is_strict: bool = False) -> "Table":
        """Times, dates, counts and yes/no cells get their one form, and those that have none are refused.

        A tolerant slot keeps them as they are, unless `is_strict`.
        """
        spec, slots = schema.domains[domain], schema.match_columns(domain, sheet.columns)
        cells = {slots.get(identifier(header), identifier(header)): own for header, own in sheet.cells.items()}
        cells = {name: own for name, own in cells.items() if not (name in spec.slots and spec.slots[name].hidden)}
        names = cells.get(str(spec.key))
        if len(sheet) and (names is None or names.filled < len(sheet)):
            row = 0 if names is None else names.first_row("")
            problem = f"{sheet.where(row)} has no {spec.key}; give every row one."
            _object(problem, names is not None and spec.slots[str(spec.key)].tolerant and not is_strict)
        tidy = {n: _tidied(Column(schema, domain, n, cells[n]), sheet, is_strict) for n in cells if n in spec.slots}
        table = cls(schema, domain, cells | tidy, len(sheet))
        changed = [name for name in tidy if tidy[name] is not cells[name] and spec.slots[name].kind in _RESPELT]
        table.spellings = {name: _spellings(cells[name], tidy[name], spec.slots[name].kind) for name in changed}
        return table

    def joined(self, other: "Table") -> "Table":
        cells = {
            name: self.cells.get(name, self._unknown).joined(other.cells.get(name, other._unknown))
            for name in self.cells | other.cells
        }
        table = Table(self.schema, self.domain, cells, self.size + other.size)
        table.spellings = {name: other.spellings.get(name, {}) | self.spellings.get(name, {}) for name in cells}
        return table

    @cached_property
    def names(self) -> Column:
        """The key's column, in which a row without a name has one such as "unnamed plot 3". Queries see it empty."""
        column = self.columns[str(self.schema.domains[self.domain].key)]
        if column.cells.filled == self.size:
            return column
        noun, cells = self.schema.noun(self.domain), column.cells.at(np.arange(self.size))
        names = [cell or f"unnamed {noun} {row}" for row, cell in enumerate(cells, 1)]
        return Column(self.schema, *column.pair, Cells.of(names))

    def named(self, name: str, places: np.ndarray) -> np.ndarray:
        """Those of some rows that have this name, in the table's order."""
        return np.sort(places[self.names.cells_meeting("in", (name,))[self.names.cells.codes[places]]])

    def same_as(self, row: Row, places: np.ndarray) -> np.ndarray:
        """Those of some rows that have just these cells."""
        for name, cells in self._shown.items():
            codes = np.unique(cells.codes[places]).tolist()
            same = next((code for code in codes if cells.distinct[code] == row.get(name, "")), -1)
            places = places[cells.codes[places] == same]
        return places

    @property
    def _shown(self) -> dict[str, Cells]:
        return self.cells | {self.names.pair[1]: self.names.cells}

    def records(self) -> list[Row]:
        """All rows, with no name made up."""
        return rows_of(self.cells, np.arange(self.size))

    def rows(self, places: np.ndarray) -> list[Row]:
        return rows_of(self._shown, places)


def _object(problem: str, is_tolerated: bool) -> None:
    if not is_tolerated:
        raise UniConvError(problem)
    logger.warning("%s", problem)


def _tidied(column: Column, sheet: Sheet, is_strict: bool) -> Cells:
    slot = column.slot
    if slot.kind == "number":
        return _tidy_numbers(column.cells, slot)
    if slot.kind in ("code", "name") and not is_bounded(slot):
        return _without_point(column.cells)
    if slot.kind == "date" and all(map(_MIDNIGHT.fullmatch, column.cells.distinct[1:])):
        column = Column(column.schema, *column.pair, column.cells.changed(lambda cell: _MIDNIGHT.sub(r"\1", cell)))
    if slot.kind not in _EXAMPLES and not is_bounded(slot):
        return column.cells

    forms = {cell: tidy_form(column, cell) for cell in column.cells.distinct[1:]}
    if odd := next((cell for cell, form in forms.items() if form is None), None):
        listed = f"one of {', '.join(slot.values)}" if slot.values else "an amount such as 1250.50"
        problem = (
            f"{sheet.where(column.cells.first_row(odd))} has {odd!r} for {column.pair[1]}; "
            f"write {_EXAMPLES.get(slot.kind, listed)}, or nothing."
        )
        _object(problem, slot.tolerant and not is_strict)
    return column.cells.changed(lambda cell: forms[cell] or cell)


def _tidy_numbers(cells: Cells, slot: Slot) -> Cells:
    cells = cells.changed(with_point) if slot.decimal == "comma" else _without_point(cells)
    if slot.unit.partition(" ")[0] in MULTIPLES:  # Under "USD billions", $469 is not 469 dollars.
        return cells.changed(lambda cell: found[1] if (found := _BARE_MONEY.fullmatch(cell)) else cell)
    return cells


def _without_point(cells: Cells) -> Cells:
    """Programs store the year 2009 as 2009.0. Beside 4.5, a 4.0 is as it was meant."""
    if all(_WHOLE_FLOAT.fullmatch(cell) for cell in cells.distinct if "." in cell):
        return cells.changed(lambda cell: cell.removesuffix(".0"))
    return cells


def _spellings(source: Cells, tidy: Cells, kind: str) -> dict[str, str]:
    """A spreadsheet's serial number is no spelling of a date, nor is one in another zone or without its century."""
    places = np.zeros(len(tidy.distinct), np.int32)
    places[tidy.codes[::-1]] = source.codes[::-1]
    spelt = zip(tidy.distinct, (source.distinct[place] for place in places.tolist()), strict=True)
    unclear = (serial_date, states_zone, lacks_century) if kind == "date" else ()
    return {form: cell for form, cell in spelt if cell != form and not any(test(cell) for test in unclear)}


def _in_its_century(day: str, label: str) -> str:
    """Nobody was born in 2055, and nothing was built then."""
    words, today = label.split(), date.today()
    if not _BIRTH_WORDS.isdisjoint(words):
        is_ahead = day[:10] > today.isoformat()
    else:
        is_ahead = not PAST_WORDS.isdisjoint(words) and int(day[:4]) > today.year + NEAR_YEARS
    return f"{int(day[:4]) - 100}{day[4:]}" if is_ahead else day


def tidy_form(column: Column, cell: str) -> str | None:
    """None if the cell is not of its column's kind."""
    slot = column.slot
    if slot.kind == "time":
        return parse_time(cell) or (cell if slot.filter == "equal" and not any(map(str.isdigit, cell)) else None)
    if slot.kind == "date":
        day = cell_date(cell, slot.dates and slot.dates == "day_first") or serial_date(cell)
        if day and lacks_century(cell):
            return _in_its_century(day, column.schema.label(*column.pair))
        return day or (None if any(map(str.isdigit, cell)) else cell)  # "TBC" stays, and has no place in the order.
    if slot.kind == "count":
        count = column.rank(cell) if re.fullmatch(r"\w+(?:\.00?)?", cell) else None
        return None if count is None else str(count)
    if slot.kind == "boolean":
        answer = column.schema.canonical(*column.pair, cell)
        return answer if answer in ("yes", "no") else None
    return cell if not is_bounded(slot) or column.rank(cell) is not None else None


def with_point(cell: str) -> str:
    """A number that has a decimal comma, such as "1.234,50 €", with a decimal point instead."""
    return _COMMA_NUMBER.sub(lambda found: re.sub("[. ]", "", found[0]).replace(",", "."), cell)
