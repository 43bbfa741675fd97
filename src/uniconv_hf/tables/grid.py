"""Finds the table in a grid of cells: below its title, above its notes, and with no cell out of place."""

import logging
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, zip_longest

import numpy as np

from uniconv_hf.errors import UniConvError
from uniconv_hf.language.text import identifier
from uniconv_hf.tables.cells import Cells, clean_text, holds_values, is_value
from uniconv_hf.tables.exports import row_numbers, with_variants_filled
from uniconv_hf.tables.sheet import NoRows, Sheet, check_size
from uniconv_hf.tables.tiers import read_tiers

logger = logging.getLogger(__name__)

MAX_TITLE_LINES = 20
_SAMPLED_ROWS = 200
_MAX_FOOTER_ROWS = 5
_WARNINGS = 5
_TOTAL = re.compile(r"(?i)(?:sub ?|grand )?totals?:?|sum:?|average:?")
_REMARK = re.compile(
    r"(?i)(?:last )?(?:updated|modified|revised|generated|exported|printed|prepared|source|notes?|as of|page)"
    r"(?: (?:on|at|by))?|.*:|(?:[*†‡¹²³]+|\[\w\]|(?:notes?|source|n\.?b\.?):) ?\w.* .*"
)


@dataclass(frozen=True)
class Grid:
    name: str
    place: str
    records: list[list[str]]
    lines: Sequence[int]
    separator: str = ""
    """Of a text file, whose records may differ in length."""
    hidden: frozenset[int] = frozenset()
    """The columns that are hidden in a workbook, from 0."""
    units: Mapping[int, str] = field(default_factory=dict)
    """By column, those that a workbook's formats give."""
    spans: Sequence[tuple[int, range]] = ()
    """The line and the columns of each cell that is merged across."""
    hidden_records: Sequence[list[str]] = ()
    """The rows that are hidden in a workbook, which `records` lacks."""


def sheet_of(grid: Grid, keys: Sequence[str] = ()) -> Sheet:
    """`keys` are the names that the column which names a row may have, the usual one first."""
    start = _keyed_header(grid, keys) if keys else _header(grid)
    header, units = [clean_text(cell) for cell in grid.records[start]], dict[int, str]()
    one_row = header
    if not keys:
        header, start, units = read_tiers(grid.records, start)
        _check_is_header(grid, header, start)
    body = _unmerged(grid, start + 1)
    if not keys:
        header, one_row = _numbered(header, grid.place), _numbered(one_row)
    names = [identifier(cell) for cell in header]
    if twice := [name for name, count in Counter(names).items() if name and count > 1]:
        raise UniConvError(f"{grid.place} has two columns called {twice[0]!r}; rename or remove one.")
    check_size(grid.place, len(body), sum(map(bool, names)))
    lines, unit = grid.lines[start + 1 :], "line" if grid.separator else "row"
    columns = [Cells.of(texts).changed(clean_text) for texts in islice(zip_longest(*body, fillvalue=""), len(header))]
    columns += [Cells.of([""] * len(body))] * (len(header) - len(columns))
    cells = {cell: column for cell, name, column in zip(header, names, columns, strict=True) if name}
    hidden = frozenset(cell for at, cell in enumerate(header) if at in grid.hidden and cell in cells)
    named_units = {header[at]: own for at, own in {**grid.units, **units}.items() if at < len(header)}
    sheet = Sheet(grid.name, grid.place, cells, lines, unit, grid.lines[start], separator=grid.separator)
    short = {whole: part for whole, part in zip(header, one_row, strict=False) if part and part != whole}
    unseen = zip(header, zip_longest(*grid.hidden_records, fillvalue=""), strict=False)
    hidden_rows = {cell: Cells.of(texts).changed(clean_text) for cell, texts in unseen if cell in cells}
    sheet = replace(sheet, hidden=hidden, hidden_rows=hidden_rows, units=named_units, short_headers=short)
    for number, (name, column) in enumerate(zip(names, columns, strict=True), 1):
        if column.filled and not name:
            logger.warning("%s has no header for column %d, which is left out.", grid.place, number)
    is_kept = (sheet.filled > 0) & ~_repeated_headers(sheet)
    notes = [row for row in _possible_notes(sheet, is_kept) if _is_note(sheet, row, is_kept)]
    _warn(sheet, notes, "looks like a note or a total and is left out.")
    is_kept[notes] = False
    if grid.separator:
        _check_lengths(sheet, body, columns, is_kept, grid.separator)
    sheet = sheet.kept(is_kept)
    return sheet if keys else replace(with_variants_filled(sheet), hidden=hidden | row_numbers(sheet))


def _unmerged(grid: Grid, start: int) -> list[list[str]]:
    """A cell that is merged across holds for each column, unless it leads its row, as a heading or "Total" does."""
    body = grid.records[start:]
    rows = {line: at for at, line in enumerate(grid.lines[start:])} if grid.spans else {}
    for line, columns in grid.spans:
        if line in rows and any((record := body[rows[line]])[: columns.start]):
            body[rows[line]] = [record[columns.start] if at in columns else cell for at, cell in enumerate(record)]
    return body


def _numbered(header: list[str], place: str = "") -> list[str]:
    """A second column called Score is `Score (2)`, which is said if a place is given."""
    seen: Counter[str] = Counter()
    numbered = []
    for cell in header:
        seen[name := identifier(cell)] += 1
        numbered.append(f"{cell} ({seen[name]})" if name and seen[name] > 1 else cell)
        if place and numbered[-1] != cell:
            logger.warning("%s has two columns called %r; the later is read as %r.", place, cell, numbered[-1])
    return numbered


def _keyed_header(grid: Grid, keys: Sequence[str]) -> int:
    for key in keys:
        for number, record in enumerate(grid.records[:MAX_TITLE_LINES]):
            names = list(filter(None, map(identifier, record)))
            if identifier(key) in names and (key == keys[0] or len(names) > 1):  # "Hotel" alone is a title.
                return number
    raise UniConvError(f"{grid.place} has no header with a column {keys[0]!r}, which names each row; add one.")


def _header(grid: Grid) -> int:
    """The first row that is about as wide as the table, unless a fuller one of words alone follows it."""
    used = ((at, record) for at, record in enumerate(grid.records) if any(map(str.strip, record)))
    rows = {at: [clean_text(cell) for cell in record] for at, record in islice(used, _SAMPLED_ROWS)}
    widths = {at: sum(map(bool, row)) for at, row in rows.items()}
    if not any(identifier(cell) for row in rows.values() for cell in row):
        raise NoRows(f"{grid.place} is empty; give it a header and rows.")
    usual = sorted(widths.values())[3 * len(widths) // 4]
    wide = [at for at in rows if 2 * widths[at] > usual and any(map(identifier, rows[at]))] or list(rows)
    start = wide[0]
    for other in wide[1:3]:
        below = list(zip_longest(*(row for at, row in rows.items() if at > other), fillvalue=""))
        is_apart = other - 1 not in rows or any(map(holds_values, below))
        if widths[other] > widths[start] and is_apart and not any(map(is_value, rows[other])):
            is_ragged = grid.separator and len(rows[other]) > max(map(len, (rows[at] for at in wide if at != other)))
            start = start if is_ragged else other
    return start


def _check_is_header(grid: Grid, header: list[str], start: int) -> None:
    """Years and rounds may head columns. A word above numbers shows a header, even if its cells recur below."""
    rows = [[clean_text(cell) for cell in record] for record in grid.records[start + 1 : start + 1 + _SAMPLED_ROWS]]
    below = list(zip_longest(*rows, fillvalue=""))
    values = [cell for cell, column in zip(header, below, strict=False) if cell and holds_values(column)]
    numbers = list(filter(is_value, values))
    is_years = len(numbers) > 1 and all(re.fullmatch(r"(?:1[6-9]|20)\d\d(?:\W\d\d)*", cell) for cell in numbers)
    is_counting = ",1,2,3,4," in f",{','.join(header)},"
    recurring = [cell for cell, column in zip(header, below, strict=False) if cell and cell in column]
    is_repeated = header in rows or len(values) > len(numbers)
    if (2 * len(numbers) > len(values) and not (is_years or is_counting)) or (recurring[1:] and not is_repeated):
        raise UniConvError(
            f"{grid.place} has no header: line {grid.lines[start]} looks like a row of data; "
            "add a line above it that names the columns."
        )


def _repeated_headers(sheet: Sheet) -> np.ndarray:
    is_header = np.ones(len(sheet), bool)
    for header, cells in sheet.cells.items():
        is_header &= np.isin(cells.codes, [cells.distinct.index(header)] if header in cells.distinct else [])
        if not is_header.any():
            break
    return is_header


def _possible_notes(sheet: Sheet, is_kept: np.ndarray) -> list[int]:
    first = next(iter(sheet.cells.values()))
    totals = [code for code, cell in enumerate(first.distinct) if len(cell) < 13 and _TOTAL.fullmatch(cell)]
    is_odd = is_kept & ((sheet.filled == 1) | np.isin(first.codes, totals))
    return sorted({*is_odd.nonzero()[0].tolist(), *is_kept.nonzero()[0][-_MAX_FOOTER_ROWS:].tolist()})


def _is_note(sheet: Sheet, row: int, is_kept: np.ndarray) -> bool:
    """Whether it is a heading, a total or a footer, which must not be offered as a row."""
    known = [(cells[row], cells) for cells in sheet.cells.values() if cells[row]]
    width, first = len(sheet.cells), known[0][0]
    if len(known) == 1 and width > 2:
        return True
    if _TOTAL.fullmatch(first):
        return len(known) < width or not is_kept[row + 1 :].any()
    if len(known) > 2 or row == 0:
        return False
    is_odd = any(is_value(cell) and not holds_values(cells.distinct[:_SAMPLED_ROWS]) for cell, cells in known[1:])
    is_apart = not is_kept[row - 1] and is_kept[:row].mean() > 0.7
    return bool(_REMARK.fullmatch(first)) or (2 * len(known) <= width and bool(is_odd or is_apart))


def _check_lengths(
    sheet: Sheet, body: list[list[str]], columns: list[Cells], is_kept: np.ndarray, separator: str
) -> None:
    """A record of another length than the header is taken only if each of its cells looks at home in its column."""
    lengths = np.fromiter(map(len, body), int, len(body))
    usual = max(len(columns), int(np.median(lengths[is_kept])) if is_kept.any() else 0)
    for row in (is_kept & (lengths > len(columns))).nonzero()[0].tolist():
        if any(map(str.strip, body[row][len(columns) :])):
            raise _misfit(sheet, row, True, separator)
    named = max((at for at, column in enumerate(columns, 1) if column.filled), default=0)
    odd = (is_kept & ((lengths < named) | (lengths > usual))).nonzero()[0].tolist()
    whole = np.setdiff1d(is_kept.nonzero()[0], odd)[:_SAMPLED_ROWS]
    seen = [set(column.at(whole)) - {""} for column in columns] if odd else []
    numeric = [holds_values(list(known)) for known in seen]
    for row in odd:
        for at, (column, known) in enumerate(zip(columns, seen, strict=True)):
            if (cell := column[row]) and known and cell not in known:
                beside = seen[at + 1 : at + 2] if lengths[row] < usual else seen[at - 1 : at]
                if is_value(cell) != numeric[at] or any(cell in other for other in beside):
                    raise _misfit(sheet, row, lengths[row] > usual, separator)
    _warn(sheet, odd, "has another number of cells than the header; they are read from the left.")


def _misfit(sheet: Sheet, row: int, is_long: bool, separator: str) -> UniConvError:
    fix = (
        f"put quotes around a cell that holds {separator!r}" if is_long else f"keep the {separator!r} of an empty cell"
    )
    return UniConvError(f"{sheet.where(row)} has {'more' if is_long else 'fewer'} cells than the header; {fix}.")


def _warn(sheet: Sheet, rows: Sequence[int], problem: str) -> None:
    for row in rows[:_WARNINGS]:
        logger.warning("%s %s", sheet.where(row), problem)
    if len(rows) > _WARNINGS:
        logger.warning("%s has %d more like that.", sheet.place, len(rows) - _WARNINGS)
