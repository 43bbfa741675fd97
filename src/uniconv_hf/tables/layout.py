"""What a workbook says beside its values: the rows and columns that are hidden, merged cells, and formats.

Calamine, which reads the values, knows little of this. The XML of .xlsx and .ods is streamed, since openpyxl shows what
is hidden only once it has loaded a whole sheet, at many times the cost. An .xls is left to xlrd.
"""

import io
import posixpath
import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile, is_zipfile

from uniconv_hf.errors import UniConvError

_MAX_SHEET_COLUMNS, _MAX_SHEET_ROWS = 16_384, 1_048_576
_TRUE = ("1", "true")
_BUILT_IN = {"9": "0%", "10": "0.00%", "20": "h:mm", "21": "h:mm:ss", "45": "mm:ss"}
_BUILT_IN |= dict.fromkeys(("5", "6", "7", "8", "42", "44"), "$0.00")
"""The formats that an .xlsx gives by number alone, as far as they change what a cell says."""


@dataclass
class Layout:
    """Of one sheet. Rows and columns count from 0."""

    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    formats: dict[int, dict[int, str]] = field(default_factory=dict)
    """By row and column, in Excel's notation."""
    formulas: set[tuple[int, int]] = field(default_factory=set)
    merged: list[tuple[range, range]] = field(default_factory=list)
    """The rows and the columns of each merged cell."""
    corner: tuple[int, int] = (0, 0)
    """The last row and the last column that hold a value."""


def read_layouts(file: Path) -> dict[str, Layout]:
    """By sheet. The file's contents tell its format, since people rename files."""
    if not is_zipfile(file):
        return _xls_layouts(file)
    with ZipFile(file) as archive:
        return _ods_layouts(archive) if "content.xml" in archive.namelist() else _xlsx_layouts(archive)


def _xlsx_layouts(archive: ZipFile) -> dict[str, Layout]:
    def part(name: str) -> ElementTree.Element:
        return ElementTree.fromstring(archive.read(name))

    targets = {
        link.get("Id"): posixpath.normpath(posixpath.join("/xl", link.get("Target", "")))[1:]
        for link in part("xl/_rels/workbook.xml.rels")
    }
    styles = part("xl/styles.xml") if "xl/styles.xml" in archive.namelist() else ElementTree.Element("none")
    codes = _BUILT_IN | {
        own.get("numFmtId", ""): own.get("formatCode", "") for own in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    forms = [codes.get(style.get("numFmtId", ""), "") for style in styles.iterfind("{*}cellXfs/{*}xf")]
    layouts = {}
    for sheet in part("xl/workbook.xml").iterfind("{*}sheets/{*}sheet"):
        if target := targets.get(next((link for key, link in sheet.items() if key.endswith("}id")), "")):
            layouts[sheet.get("name", "")] = _XlsxSheet(forms).read(archive, target)
    return layouts


@cache
def _column_of(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters.upper()))) - 1


def _is_hidden(attributes: dict[str, str], size: str) -> bool:
    """A row or column that was dragged shut is hidden too."""
    return attributes.get("hidden") in _TRUE or float(attributes.get(size) or 1) == 0


class _XlsxSheet:
    def __init__(self, forms: list[str]) -> None:
        self._forms = {str(number): form for number, form in enumerate(forms) if form not in ("", "General", "@")}
        self._layout, self._row, self._column = Layout(), -1, -1
        self._last_row = self._last_column = 0
        self._own: dict[int, str] = {}

    def read(self, archive: ZipFile, name: str) -> Layout:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start
        with archive.open(name) as xml:
            parser.ParseFile(xml)
        self._end_row()
        self._layout.corner = self._last_row, self._last_column
        return self._layout

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "c":
            place = attributes.get("r")
            self._column = _column_of(place.rstrip("0123456789")) if place else self._column + 1
            if form := self._forms.get(attributes.get("s", "0")):
                self._own[self._column] = form
        elif tag in ("v", "is"):
            self._last_row, self._last_column = self._row, max(self._column, self._last_column)
        elif tag == "f" and self._row >= 0:
            self._layout.formulas.add((self._row, self._column))
        elif tag == "row":
            self._end_row()
            self._row, self._column = int(attributes.get("r", self._row + 2)) - 1, -1
            if _is_hidden(attributes, "ht"):
                self._layout.hidden_rows.add(self._row)
        elif tag == "mergeCell":
            corners = re.findall(r"([A-Za-z]+)\$?(\d+)", attributes["ref"])
            (left, top), (right, bottom) = corners[0], corners[-1]
            rows, columns = range(int(top) - 1, int(bottom)), range(_column_of(left), _column_of(right) + 1)
            self._layout.merged.append((rows, columns))
        elif tag == "col" and "min" in attributes and _is_hidden(attributes, "width"):
            last = min(int(attributes["max"]), _MAX_SHEET_COLUMNS)
            self._layout.hidden_columns.update(range(int(attributes["min"]) - 1, last))

    def _end_row(self) -> None:
        """Rows that are formatted alike share one record."""
        above = self._layout.formats.get(self._row - 1)
        if self._own:
            self._layout.formats[self._row] = above if above == self._own else self._own
            self._own = {}


def _ods_layouts(archive: ZipFile) -> dict[str, Layout]:
    layouts: dict[str, Layout] = {}
    layout, rows, column = Layout(), range(0), 0

    def start(tag: str, qualified: dict[str, str]) -> None:
        nonlocal layout, rows, column
        tag, attributes = tag.rpartition(":")[2], {key.rpartition(":")[2]: own for key, own in qualified.items()}
        is_hidden = attributes.get("visibility", "visible") != "visible"
        if tag == "table":
            layout, rows, column = layouts.setdefault(attributes.get("name", ""), Layout()), range(0), 0
        elif tag == "table-row":
            last = min(rows.stop + int(attributes.get("number-rows-repeated", 1)), _MAX_SHEET_ROWS)
            rows, column = range(rows.stop, last), 0
            layout.hidden_rows.update(rows if is_hidden else ())
        elif tag in ("table-column", "table-cell", "covered-table-cell"):
            columns = range(column, min(column + int(attributes.get("number-columns-repeated", 1)), _MAX_SHEET_COLUMNS))
            column = columns.stop
            layout.hidden_columns.update(columns if is_hidden and tag == "table-column" else ())
            high, wide = (int(attributes.get(f"number-{part}-spanned", 1)) for part in ("rows", "columns"))
            if high * wide > 1:
                layout.merged.append((range(rows.start, rows.start + high), range(columns.start, columns.start + wide)))
            kind, currency = attributes.get("value-type"), attributes.get("currency")
            if kind and rows and columns:
                layout.corner = rows[-1], max(columns[-1], layout.corner[1])
            if form := "0%" if kind == "percentage" else f"[${currency}]0" if currency else "":
                own = layout.formats.get(rows.start, {}) | dict.fromkeys(columns, form)
                layout.formats |= dict.fromkeys(rows, own)

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    with archive.open("content.xml") as xml:
        parser.ParseFile(xml)
    return layouts


def _xls_layouts(file: Path) -> dict[str, Layout]:
    import xlrd

    try:
        book = xlrd.open_workbook(file, formatting_info=True, logfile=io.StringIO())
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError, IndexError, AssertionError) as error:
        raise UniConvError(
            f"{file} cannot be read as a workbook ({error}); save it again from Excel, with no password."
        ) from None
    forms = [book.format_map[style.format_key].format_str or "" for style in book.xf_list]
    return {
        sheet.name: Layout(
            {row for row, info in sheet.rowinfo_map.items() if info.hidden},
            {column for column, info in sheet.colinfo_map.items() if info.hidden or not info.width},
            {row: dict(enumerate(forms[cell.xf_index] for cell in sheet.row(row))) for row in range(sheet.nrows)},
            merged=[(range(top, bottom), range(left, right)) for top, bottom, left, right in sheet.merged_cells],
        )
        for sheet in book.sheets()
    }
