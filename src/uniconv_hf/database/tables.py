"""Reads and writes a folder of tables, one CSV or JSON file a domain."""

import csv
import io
import json
import logging
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from uniconv_hf.dialogue import Row
from uniconv_hf.errors import UniConvError
from uniconv_hf.schema import Schema
from uniconv_hf.text import identifier

logger = logging.getLogger(__name__)

MAX_TABLE_BYTES = 256 << 20
MAX_TITLE_LINES = 20
_SEPARATORS = ",;\t|"
_UNKNOWN = re.compile(r"|\?|-|(?i:#?n/a)|NaN|nan|NULL|null|#[A-Z/0]+[!?]")  # The last is a spreadsheet's error.
_NOT_TEXT = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_TOTALS = {"total", "totals", "subtotal", "grandtotal"}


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


def read_tables(folder: Path, schema: Schema) -> dict[str, list[Row]]:
    """The table of each domain that has one: `hotel.csv`, `Hotels.csv`, `hotel.json` or `hotel_db.json`."""
    if not folder.is_dir():
        raise UniConvError(f"No folder of tables at {str(folder)!r}; give a folder with one CSV or JSON file a domain.")
    keys = {name: domain.key for name, domain in schema.domains.items() if domain.key}
    try:
        tables = {domain: _read_table(file, keys[domain]) for domain, file in _table_files(folder, keys).items()}
    except OSError as error:
        raise UniConvError(f"{error.filename} cannot be read ({error.strerror}); make it a readable file.") from None
    if not tables:
        raise UniConvError(f"{folder} has no table; name a file after a domain: {', '.join(f'{k}.csv' for k in keys)}.")
    return tables


def write_tables(tables: Mapping[str, list[Row]], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for domain, file in _table_files(folder, tables).items():
        if file.name != f"{domain}.json":
            raise UniConvError(f"{file} is already a table of {domain}; remove it, or save to another folder.")
    for domain, rows in tables.items():
        lines = ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
        (folder / f"{domain}.json").write_text(f"[\n{lines}\n]\n", encoding="utf-8")


def _table_files(folder: Path, domains: Collection[str]) -> dict[str, Path]:
    stems = {identifier(name + ending): name for ending in ("s", "db", "") for name in domains}
    files: dict[str, Path] = {}
    for file in sorted(folder.iterdir()):
        domain = stems.get(identifier(file.stem))
        if domain and file.suffix.lower() in (".csv", ".tsv", ".json") and not file.name.startswith((".", "~")):
            if domain in files:
                raise UniConvError(f"{files[domain]} and {file} are both tables of {domain}; remove one.")
            files[domain] = file
    return files


def _read_table(file: Path, key: str) -> list[Row]:
    if file.stat().st_size > MAX_TABLE_BYTES:
        raise UniConvError(f"{file} is over the limit of {MAX_TABLE_BYTES >> 20} MiB for a table; shorten it.")
    try:
        text = file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UniConvError(f"{file} is not UTF-8 text; save it again as UTF-8 (in Excel, 'CSV UTF-8').") from None
    try:
        return _json_rows(file, text) if file.suffix.lower() == ".json" else _csv_rows(file, text, key)
    except (json.JSONDecodeError, csv.Error, RecursionError) as error:
        raise UniConvError(f"{file} cannot be read ({error}); correct it there.") from None


def _json_rows(file: Path, text: str) -> list[Row]:
    rows = json.loads(text, parse_float=str, parse_int=str, parse_constant=lambda _: None)
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise UniConvError(f"{file} must hold a list of objects, one for each row.")
    return [cleaned for row in rows if (cleaned := clean_row(row))]


def _csv_rows(file: Path, text: str, key: str) -> list[Row]:
    lines = io.StringIO(text).readlines()
    start, separator = _find_header(file, lines, key)
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True, strict=True)
    header = [identifier(cell) for cell in next(reader)]
    if twice := [column for column in header if column and header.count(column) > 1]:
        raise UniConvError(f"{file} has two columns called {twice[0]!r}; rename or remove one.")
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
        if _is_note(row, identifier(key), sum(map(bool, header))):
            logger.warning("%s, line %d, looks like a note or a total and is left out.", file, start + reader.line_num)
        else:
            rows.append(row)
    return rows


def _is_note(row: Row, key: str, width: int) -> bool:
    """Whether a line is one of a spreadsheet's headings, footnotes or totals, which must not be offered as a row."""
    return (len(row) == 1 and width > 2) or (identifier(row.get(key, "")) in _TOTALS and len(row) < width)


def _find_header(file: Path, lines: list[str], key: str) -> tuple[int, str]:
    """The header is the first line that has the key column under some separator; what is above it is a title."""
    for number, line in enumerate(lines[:MAX_TITLE_LINES]):
        for separator in sorted(_SEPARATORS, key=line.count, reverse=True):
            if identifier(key) in map(identifier, next(csv.reader([line], delimiter=separator), [])):
                return number, separator
    raise UniConvError(f"{file} has no header with a column {key!r}, which names each row; add one.")
