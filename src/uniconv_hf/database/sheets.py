"""Reads one CSV or JSON file as people and spreadsheets save it."""

import csv
import io
import json
import logging
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from uniconv_hf.dialogue import Row
from uniconv_hf.errors import UniConvError
from uniconv_hf.text import identifier

logger = logging.getLogger(__name__)

SUFFIXES = (".csv", ".tsv", ".json")
MAX_TABLE_BYTES = 256 << 20
MAX_TITLE_LINES = 20
_SEPARATORS = ",;\t|"
_UNKNOWN = re.compile(r"|\?|-|(?i:#?n/a)|NaN|nan|NULL|null|#[A-Z/0]+[!?]")  # The last is a spreadsheet's error.
_NOT_TEXT = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_TOTALS = {"total", "totals", "subtotal", "grandtotal"}


@dataclass(frozen=True)
class Sheet:
    columns: list[str]
    """As the file spells them."""
    rows: list[Row]
    line: int = 1
    """The header's."""


def clean_row(raw: Mapping[str, object]) -> Row:
    """Cells as text, under their columns' identifiers. Empty cells, marks like `?` and nested values are unknown."""
    row = {}
    for column, cell in raw.items():
        if isinstance(cell, bool):
            cell = "yes" if cell else "no"
        if cell is None or (isinstance(cell, Collection) and not isinstance(cell, str)):
            continue
        if not _UNKNOWN.fullmatch(text := " ".join(_NOT_TEXT.sub(" ", str(cell)).split())):
            row[identifier(column)] = text
    return row


def read_sheet(file: Path, keys: Sequence[str] = ()) -> Sheet:
    """`keys` are the names that the column which names a row may have, the usual one first."""
    try:
        if file.stat().st_size > MAX_TABLE_BYTES:
            raise UniConvError(f"{file} is over the limit of {MAX_TABLE_BYTES >> 20} MiB for a table; shorten it.")
        text = file.read_text(encoding="utf-8-sig")
        return _json_sheet(file, text) if file.suffix.lower() == ".json" else _csv_sheet(file, text, keys)
    except OSError as error:
        raise UniConvError(f"{file} cannot be read ({error.strerror}); make it a readable file.") from None
    except UnicodeDecodeError:
        raise UniConvError(f"{file} is not UTF-8 text; save it again as UTF-8 (in Excel, 'CSV UTF-8').") from None
    except (json.JSONDecodeError, csv.Error, RecursionError) as error:
        raise UniConvError(f"{file} cannot be read ({error}); correct it there.") from None


def _json_sheet(file: Path, text: str) -> Sheet:
    rows = json.loads(text, parse_float=str, parse_int=str, parse_constant=lambda _: None)
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise UniConvError(f"{file} must hold a list of objects, one for each row.")
    columns = {identifier(column): column for row in rows for column in row}
    return Sheet(list(columns.values()), [cleaned for row in rows if (cleaned := clean_row(row))])


def _csv_sheet(file: Path, text: str, keys: Sequence[str]) -> Sheet:
    lines = io.StringIO(text).readlines()
    start, separator = _find_header(file, lines, keys)
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True, strict=True)
    columns = [cell.strip() for cell in next(reader)]
    header = [identifier(cell) for cell in columns]
    if twice := [column for column in header if column and header.count(column) > 1]:
        raise UniConvError(f"{file} has two columns called {twice[0]!r}; rename or remove one.")
    key = next((key for key in map(identifier, keys) if key in header), header[0])
    rows = []
    for cells in reader:
        if any(cell.strip() for cell in cells[len(header) :]):
            raise UniConvError(
                f"{file}, line {start + reader.line_num}, has more cells than the header; "
                f"put quotes around a cell that holds {separator!r}."
            )
        row = clean_row({column: cell for column, cell in zip(header, cells, strict=False) if column})
        if not row or [identifier(cell) for cell in cells] == header:
            continue
        if _is_note(row, key, sum(map(bool, header))):
            logger.warning("%s, line %d, looks like a note or a total and is left out.", file, start + reader.line_num)
        else:
            rows.append(row)
    return Sheet([column for column in columns if identifier(column)], rows, start + 1)


def _is_note(row: Row, key: str, width: int) -> bool:
    """Whether a line is one of a spreadsheet's headings, footnotes or totals, which must not be offered as a row."""
    return (len(row) == 1 and width > 2) or (identifier(row.get(key, "")) in _TOTALS and len(row) < width)


def _find_header(file: Path, lines: list[str], keys: Sequence[str]) -> tuple[int, str]:
    """The first line that has the key column or, with no key to go by, the most cells. What is above is a title."""
    readings = list(_readings(lines))
    for key in keys:
        for number, separator, cells in readings:
            if identifier(key) in cells and (key == keys[0] or len(cells) > 1):  # "Hotel" alone is a title.
                return number, separator
    if keys:
        raise UniConvError(f"{file} has no header with a column {keys[0]!r}, which names each row; add one.")
    if not any(cells for _, _, cells in readings):
        raise UniConvError(f"{file} is empty; give it a header and rows.")
    separator = max(_SEPARATORS, key=lambda mark: sum(len(cells) > 1 for _, used, cells in readings if used == mark))
    widths = {number: len(cells) for number, used, cells in readings if used == separator}
    return next(number for number, width in widths.items() if 2 * width > max(widths.values())), separator


def _readings(lines: list[str]) -> Iterator[tuple[int, str, list[str]]]:
    """The first lines' filled cells under each separator, the commonest first."""
    for number, line in enumerate(lines[:MAX_TITLE_LINES]):
        for separator in sorted(_SEPARATORS, key=line.count, reverse=True):
            cells = next(csv.reader([line], delimiter=separator), [])
            yield number, separator, list(filter(None, map(identifier, cells)))
