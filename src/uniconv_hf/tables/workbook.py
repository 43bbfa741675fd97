"""Reads each visible sheet of a workbook as the text that Excel shows.

Calamine reads the values, many times faster than openpyxl, and `layout` the rest. A hidden row is left out here. A
hidden column is only marked, since a schema may publish it.
"""

import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from pathlib import Path
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile, is_zipfile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from uniconv_hf.errors import UniConvError
from uniconv_hf.tables.grid import Grid, sheet_of
from uniconv_hf.tables.layout import Layout, read_layouts
from uniconv_hf.tables.sheet import Sheet

logger = logging.getLogger(__name__)

MAX_UNPACKED_BYTES = 1 << 30
_SAMPLED_ROWS = 1000
_INVISIBLE = ";;;"
"""The number format with which people hide a single cell."""
_DEFAULT_NAME = re.compile(r"(?i)(?:sheet|table|tabelle|feuil|hoja) ?\d*")


def read_workbook(file: Path) -> list[Sheet]:
    try:
        _check_unpacked_size(file)
        layouts = read_layouts(file)
        _check_area(file, layouts)
        with CalamineWorkbook.from_path(file) as book:
            shown = [
                sheet.name
                for sheet in book.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
            ]
            grids = [
                _grid(file, book.get_sheet_by_name(name, load_merged_cells=False), layouts[name]) for name in shown
            ]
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
    records = []
    for row, cells in enumerate(values):
        forms = layout.formats.get(row, {})
        texts = [cell if isinstance(cell, str) else _text(cell, forms.get(at, "")) for at, cell in enumerate(cells)]
        records.append(["" if forms.get(at) == _INVISIBLE else text for at, text in enumerate(texts)])
    for rows, columns in layout.merged:
        for record in records[rows.start + 1 : rows.stop]:  # A cell that spans rows holds for each of them.
            if columns.start < len(record):
                record[columns.start] = records[rows.start][columns.start]
    if layout.formulas and not any("".join(records[r][c : c + 1]) for r, c in layout.formulas if r < len(records)):
        logger.warning(
            "%s, row %d, has a formula with no saved value, which is unknown; open the file in Excel and save it.",
            place,
            layout.formulas[0][0] + 1,
        )
    if hidden := [row for row, record in enumerate(records) if row in layout.hidden_rows and any(record)]:
        which = f"row {hidden[0] + 1}" + f" and {len(hidden) - 1:,} more" * bool(hidden[1:])
        logger.warning("%s has %s hidden or filtered out; only the rows that it shows are read.", place, which)
    shown = [row for row in range(len(records)) if row not in layout.hidden_rows]
    lines = [row + 1 for row in shown]
    return Grid(sheet.name, place, [records[row] for row in shown], lines, hidden=frozenset(layout.hidden_columns))


def _text(cell: object, form: str) -> str:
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
            return f"{round(cell.total_seconds() / 60, 2):g} min"
        case int() | float():
            return _number(cell, form)
    return str(cell)


def _number(number: float, form: str) -> str:
    """With the format's currency, unit and leading zeros, but not rounded to its decimals, except for money."""
    currency, unit, zeros = _parts(form)
    if currency:
        return f"{'-' * (number < 0)}{currency}{abs(number):,.2f}".removesuffix(".00")
    digits = f"{number * (100 if unit == '%' else 1):.15g}"
    return (digits.zfill(zeros) if digits.isdecimal() else digits) + unit


@lru_cache(256)
def _parts(form: str) -> tuple[str, str, int]:
    form = re.sub(r"\[\$([^-\]]*)[^\]]*\]", r"\1", form.partition(";")[0])
    currency, quoted = (
        re.search("[£$€¥₹]", re.sub("_.", "", form)),
        re.search(r'[0#](?:\\? )?"( ?[^\W\d][\w /]*)"', form),
    )
    unit = f" {quoted[1].strip()}" if quoted else "%" if "%" in form else ""
    return currency[0] if currency else "", unit, form.count("0") if re.fullmatch(r"[0\\ -]+", form) else 0
