"""Reads each visible sheet of a workbook as the text that Excel shows.

Calamine reads the values, many times faster than openpyxl, and `layout` the rest. Hidden rows and sheets are set
aside here. A hidden column is only marked, since a schema may publish it.
"""

import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile, is_zipfile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from uniconv_hf.errors import UniConvError
from uniconv_hf.language.measures import MONEY, unit_of, with_unit
from uniconv_hf.tables.grid import Grid, sheet_of
from uniconv_hf.tables.layout import Layout, read_layouts
from uniconv_hf.tables.sheet import CLOCK_FORMAT, Sheet

logger = logging.getLogger(__name__)

MAX_UNPACKED_BYTES = 1 << 30
_SAMPLED_ROWS = 1000
_INVISIBLE = ";;;"
"""The number format with which people hide a single cell."""
_FORMAT_PART = re.compile(
    r'"([^"]*)"|\\(.)|\[\$([^-\]]*)[^\]]*\]|\[[^\]]*\]|[_*].|(General|[0#?][0#?,.]*(?:E[-+]0+)?)|(.)'
)
"""A number format's quoted text, escaped letter, currency, colour, padding, digits, or any other character."""
_DEFAULT_NAME = re.compile(r"(?i)(?:sheet|table|tabelle|feuil|hoja) ?\d*")


def read_workbook(file: Path) -> list[Sheet]:
    try:
        _check_unpacked_size(file)
        layouts = read_layouts(file)
        _check_area(file, layouts)
        with CalamineWorkbook.from_path(file) as book:
            grids, hidden = list[Grid](), list[Sheet]()
            for own in (own for own in book.sheets_metadata if own.typ == SheetTypeEnum.WorkSheet):
                grid = _grid(file, book.get_sheet_by_name(own.name, load_merged_cells=False), layouts[own.name])
                if own.visible == SheetVisibleEnum.Visible:
                    grids.append(grid)
                    continue
                with suppress(UniConvError):  # A hidden sheet need not be a table.
                    hidden.append(sheet_of(grid))
    except UniConvError:
        raise
    except (CalamineError, BadZipFile, ExpatError, KeyError, ValueError, SyntaxError) as error:
        raise UniConvError(
            f"{file} cannot be read as a workbook ({error}); save it again from Excel, with no password."
        ) from None
    grids = [grid for grid in grids if any(map(any, grid.records))]
    sheets = list(_tables(grids)) if grids[1:] else list(map(sheet_of, grids))
    if not sheets:
        raise UniConvError(f"{file} is empty; give it a header and rows.")
    sheets[0] = replace(sheets[0], hidden_sheets=tuple(hidden))
    if len(sheets) == 1 and (_DEFAULT_NAME.fullmatch(sheets[0].name) or len(grids) == 1):
        return [replace(sheets[0], name=file.stem, other_name=sheets[0].name)]
    return sheets


def _tables(grids: list[Grid]) -> Iterator[Sheet]:
    for grid in grids:
        if sum(sum(map(bool, record)) > 1 for record in grid.records[:_SAMPLED_ROWS]) > 1:
            yield sheet_of(grid)
        else:
            logger.warning("%s holds no table and is left out.", grid.place)


def _check_unpacked_size(file: Path) -> None:
    if is_zipfile(file):
        with ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise UniConvError(f"{file} unpacks to over the limit of {MAX_UNPACKED_BYTES >> 30} GiB; shorten it.")


def _check_area(file: Path, layouts: dict[str, Layout]) -> None:
    """Calamine keeps every cell up to the last one that holds a value."""
    for name, layout in layouts.items():
        row, column = layout.corner
        if row * column > MAX_UNPACKED_BYTES // 8:
            raise UniConvError(
                f"{file}, sheet {name!r}, has values as far as row {row + 1:,} and column {column + 1:,}, "
                "which is over the limit; clear those outside the table."
            )


def _grid(file: Path, sheet: CalamineSheet, layout: Layout) -> Grid:
    place, values = f"{file}, sheet {sheet.name!r}", sheet.to_python(skip_empty_area=False)
    records, clocks = [], set[int]()
    for row, cells in enumerate(values):
        forms = layout.formats.get(row, {})
        texts = [
            cell if isinstance(cell, str) else _text(cell, forms.get(at, ""), (row, at) in layout.formulas)
            for at, cell in enumerate(cells)
        ]
        for at, form in forms.items():
            if at < len(texts) and form == _INVISIBLE:
                texts[at] = ""
            elif at < len(texts) and isinstance(cells[at], time):
                clocks.add(at)
        records.append(texts)
    for rows, columns in layout.merged:
        for record in records[rows.start + 1 : rows.stop]:  # A cell that spans rows holds for each of them.
            if columns.start < len(record):
                record[columns.start] = records[rows.start][columns.start]
    if layout.formulas and not any("".join(records[r][c : c + 1]) for r, c in layout.formulas if r < len(records)):
        logger.warning(
            "%s, row %d, has a formula with no saved value, which is unknown; open the file in Excel and save it.",
            place,
            min(layout.formulas)[0] + 1,
        )
    if hidden := [row for row, record in enumerate(records) if row in layout.hidden_rows and any(record)]:
        which = f"row {hidden[0] + 1}" + f" and {len(hidden) - 1:,} more" * bool(hidden[1:])
        logger.warning("%s has %s hidden or filtered out; only the rows that it shows are read.", place, which)
    shown = [row for row in range(len(records)) if row not in layout.hidden_rows]
    lines = [row + 1 for row in shown]
    return Grid(
        sheet.name,
        place,
        [records[row] for row in shown],
        lines,
        hidden=frozenset(layout.hidden_columns),
        hidden_records=[records[row] for row in hidden],
        units=dict.fromkeys(clocks, CLOCK_FORMAT),
        spans=[(row + 1, columns) for rows, columns in layout.merged if columns[1:] for row in rows[: len(records)]],
    )


def _text(cell: object, form: str, is_formula: bool) -> str:
    match cell:
        case bool():
            return "yes" if cell else "no"
        case datetime():
            return f"{cell.date()} {cell:%H:%M}".removesuffix(" 00:00")
        case date():
            return cell.isoformat()
        case time():
            return f"{cell:%H:%M:%S}" if cell.second or "mm:ss" in form[:6] else f"{cell:%H:%M}"
        case timedelta():
            return f"{round(cell.total_seconds() / 60, 2):.15g} min"
        case int() | float():
            return _number(cell, _format(form), is_formula)
    return str(cell)


class _Format(NamedTuple):
    prefix: str
    unit: str
    factor: int
    """100 for a percentage. A `%` that is quoted or escaped is only a unit."""
    decimals: int
    zeros: int


def _number(number: float, form: _Format, is_formula: bool) -> str:
    """With its format's unit and leading zeros. Money that was worked out is rounded, and what was typed is not."""
    if form.unit in MONEY:
        rounded = round(number, max(form.decimals, 2)) or number
        is_typed = not is_formula and round(number, 4) == round(number, 9)
        whole, _, part = f"{number if is_typed else rounded:,.8f}".rstrip("0").partition(".")
        return with_unit(f"{whole}.{part:0<2}" if part else whole, form.unit)
    digits = f"{number * form.factor:.15g}"
    return form.prefix + with_unit(digits.zfill(form.zeros) if digits.isdecimal() else digits, form.unit)


@lru_cache(256)
def _format(form: str) -> _Format:
    before, after, digits, factor = "", "", "", 1
    for quoted, escaped, currency, own, other in _FORMAT_PART.findall(form):
        if other == ";":
            break
        factor = 100 if other == "%" else factor
        if own:
            digits, after = digits + own, ""
        elif digits:
            after += quoted + escaped + currency + other
        else:
            before += quoted + escaped + currency + other
    before, after = before.strip(" (+"), after.strip(" )")
    currency = next((unit for word in (before, *after.split()) if (unit := unit_of(word.rstrip("."))) in MONEY), "")
    if not currency and "[$" + before in form and before:  # A currency that has no name here follows its number.
        before, after = "", before
    is_cut = digits.endswith(",")  # The format shows thousands or millions, and its unit says so.
    unit = "%" if factor > 1 else "" if is_cut or not re.match(r"[^\W\d]|[%°]", after) else after
    zeros = len(digits) if not digits.strip("0") else 0
    prefix = before if any(map(str.isalpha, before)) else ""
    return _Format(prefix, currency or unit, factor, len(digits.partition(".")[2]), zeros)
