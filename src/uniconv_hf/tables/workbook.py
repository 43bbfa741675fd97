"""Reads each visible sheet of a workbook as the text that Excel shows.

Calamine reads the values, many times faster than openpyxl. It knows nothing of number formats or formulas, so openpyxl
reads those from the first rows, and the rows below take their column's last format.
"""

import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from pathlib import Path
from zipfile import BadZipFile, ZipFile, is_zipfile

import openpyxl
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from uniconv_hf.errors import UniConvError
from uniconv_hf.tables.grid import Grid, sheet_of
from uniconv_hf.tables.sheet import MAX_COLUMNS, Sheet, check_size

logger = logging.getLogger(__name__)

MAX_UNPACKED_BYTES = 1 << 30
_FORMATTED_ROWS = 1000
_DEFAULT_NAME = re.compile(r"(?i)(?:sheet|table|tabelle|feuil|hoja) ?\d*")

_Formats = dict[tuple[int, int], str]
"""By row and column, from 0. A formula's is led by `=`."""


def read_workbook(file: Path) -> list[Sheet]:
    try:
        _check_unpacked_size(file)
        formats = _formats(file) if file.suffix.lower() in (".xlsx", ".xlsm") else {}
        with CalamineWorkbook.from_path(file) as book:
            shown = [
                sheet.name
                for sheet in book.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
            ]
            grids = [_grid(file, book.get_sheet_by_name(name), formats.get(name, {})) for name in shown]
    except UniConvError:
        raise
    except (
        CalamineError,
        BadZipFile,
        KeyError,
        ValueError,
        SyntaxError,
        TypeError,
    ) as error:  # openpyxl lets these by.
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
        if sum(sum(map(bool, record)) > 1 for record in grid.records[:_FORMATTED_ROWS]) > 1:
            yield sheet_of(grid)
        else:
            logger.warning("%s holds no table and is left out.", grid.place)


def _check_unpacked_size(file: Path) -> None:
    if is_zipfile(file):
        with ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise UniConvError(f"{file} unpacks to over the limit of {MAX_UNPACKED_BYTES >> 30} GiB; shorten it.")


def _formats(file: Path) -> dict[str, _Formats]:
    with warnings.catch_warnings(action="ignore"), closing(openpyxl.load_workbook(file, read_only=True)) as book:
        for sheet in book.worksheets:
            if (sheet.max_row or 0) * (sheet.max_column or 0) > MAX_UNPACKED_BYTES // 8:  # Calamine fills it all.
                check_size(f"{file}, sheet {sheet.title!r},", 0, MAX_COLUMNS + 1)
        return {
            sheet.title: {
                (cell.row - 1, cell.column - 1): "=" * (cell.data_type == "f") + cell.number_format
                for row in sheet.iter_rows(max_row=_FORMATTED_ROWS)
                for cell in row
                if cell.value is not None
            }
            for sheet in book.worksheets
        }


def _grid(file: Path, sheet: CalamineSheet, formats: _Formats) -> Grid:
    place, values = f"{file}, sheet {sheet.name!r}", sheet.to_python(skip_empty_area=False)
    last = {column: form for (_, column), form in formats.items()}
    records = [
        [
            cell if isinstance(cell, str) else _text(cell, formats.get((row, column)) or last.get(column, ""))
            for column, cell in enumerate(cells)
        ]
        for row, cells in enumerate(values)
    ]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for record in records[top + 1 : bottom + 1]:  # A cell that spans rows holds for each of them.
            if left < len(record):
                record[left] = records[top][left]
    formulas = [(row, column) for (row, column), form in formats.items() if form.startswith("=")]
    if formulas and not any("".join(records[r][c : c + 1]) for r, c in formulas if r < len(records)):
        logger.warning(
            "%s, row %d, has a formula with no saved value, which is unknown; open the file in Excel and save it.",
            place,
            formulas[0][0] + 1,
        )
    return Grid(sheet.name, place, records, range(1, len(records) + 1))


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
    form = re.sub(r"\[\$([^-\]]*)[^\]]*\]", r"\1", form.removeprefix("=").partition(";")[0])
    currency, quoted = (
        re.search("[£$€¥₹]", re.sub("_.", "", form)),
        re.search(r'[0#](?:\\? )?"( ?[^\W\d][\w /]*)"', form),
    )
    unit = f" {quoted[1].strip()}" if quoted else "%" if "%" in form else ""
    return currency[0] if currency else "", unit, form.count("0") if re.fullmatch(r"[0\\ -]+", form) else 0
