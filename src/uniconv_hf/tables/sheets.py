"""Reads a file's tables as people and spreadsheets save them."""

import csv
import io
import json
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from uniconv_hf.errors import UniConvError
from uniconv_hf.tables.cells import clean_row, flattened
from uniconv_hf.tables.grid import Grid, sheet_of
from uniconv_hf.tables.sheet import MAX_ROWS, NoRows, Sheet, check_size

__all__ = ["SUFFIXES", "Sheet", "clean_row", "read_sheet", "read_sheets"]

SUFFIXES = (".csv", ".tsv", ".json")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
DATABASES = (".db", ".sqlite", ".sqlite3")
MAX_TABLE_BYTES = 256 << 20
_SEPARATORS = ",;\t|"
_SAMPLED_LINES = 60
_NOT_SPACE = re.compile(r"\S")


def read_sheets(file: Path) -> list[Sheet]:
    """The tables of a text file or a workbook."""
    suffix = file.suffix.lower()
    with _reading(file):
        if suffix in WORKBOOKS:
            from uniconv_hf.tables.workbook import read_workbook

            return read_workbook(file)
        return _json_sheets(file) if suffix in (".json", ".jsonl") else [sheet_of(_grid(file))]


def read_sheet(file: Path, keys: Sequence[str] = ()) -> Sheet:
    """One CSV or JSON table. `keys` are the names that the column which names a row may have, the usual one first."""
    with _reading(file):
        return _json_sheets(file)[0] if file.suffix.lower() == ".json" else sheet_of(_grid(file), keys)


@contextmanager
def _reading(file: Path) -> Iterator[None]:
    try:
        if file.stat().st_size > MAX_TABLE_BYTES:
            raise UniConvError(f"{file} is over the limit of {MAX_TABLE_BYTES >> 20} MiB for a table; shorten it.")
        yield
    except OSError as error:
        raise UniConvError(f"{file} cannot be read ({error.strerror or error}); make it a readable file.") from None
    except (json.JSONDecodeError, RecursionError) as error:
        raise UniConvError(f"{file} cannot be read as JSON ({error}); correct it there.") from None


def _text(file: Path) -> str:
    """Excel saves "CSV" as Windows-1252, and "Unicode text" as UTF-16.

    The library's own `best()` takes some valid UTF-8, such as "km²", for Windows-1252, so that reading comes last.
    """
    readings = from_bytes(file.read_bytes(), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf)
    if not readings:
        raise UniConvError(f"{file} is not text in UTF-8, UTF-16 or Windows-1252; save it again as 'CSV UTF-8'.")
    return str(min(readings, key=lambda reading: reading.encoding == "cp1252"))


def holds_table(file: Path) -> bool:
    """Whether a `.txt` file is a table and not notes: three lines or more, nearly all cut alike by one separator."""
    with suppress(OSError):
        return _holds_table(file, file.stat().st_mtime_ns, file.stat().st_size)
    return False


@lru_cache(256)
def _holds_table(file: Path, *_version: int) -> bool:
    """A live folder is listed every few seconds, so a file is judged once for each version of it."""
    with suppress(UniConvError), _reading(file):
        lines = [line[:20_000] for line in _text(file).splitlines()[:_SAMPLED_LINES] if line.strip()]
        for separator in _SEPARATORS:
            cut = [len(next(csv.reader([line], delimiter=separator))) for line in lines]
            if any(length > 1 and count > max(2, 0.7 * len(lines)) for length, count in Counter(cut).items()):
                return True
    return False


def _json_sheets(file: Path) -> list[Sheet]:
    """A list of objects, or an object that holds such lists."""
    text, decoder = _text(file), json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None)
    if not text.strip():
        raise NoRows(f"{file} is empty; give it a list of objects, one for each row.")
    is_lines = file.suffix.lower() == ".jsonl" and not text.lstrip().startswith("[")
    found = list(_json_values(text, decoder)) if is_lines else decoder.decode(text)
    lists: dict[str, Any] = (
        {name: rows for name, rows in found.items() if rows} if isinstance(found, dict) else {"": found}
    )
    lists = {n: rows for n, rows in lists.items() if isinstance(rows, list) and all(isinstance(r, dict) for r in rows)}
    if not lists:
        raise UniConvError(f"{file} must hold a list of objects, one for each row.")
    return [
        Sheet.of_records(name if len(lists) > 1 else file.stem, str(file), flattened(rows)).without_empty_rows()
        for name, rows in lists.items()
    ]


def _json_values(text: str, decoder: json.JSONDecoder) -> Iterator[object]:
    """They are decoded in place, so that an error gives the file's own line."""
    end = 0
    while start := _NOT_SPACE.search(text, end):
        value, end = decoder.raw_decode(text, start.start())
        yield value


def _grid(file: Path) -> Grid:
    lines = io.StringIO(_text(file), newline=None).readlines()
    stated = re.fullmatch(r"(?i)sep=(.)\s*", lines[0]) if lines else None
    lines[: bool(stated)] = ["\n"] * bool(stated)
    sample = [line[:20_000] for line in lines[:_SAMPLED_LINES] if line.strip()]
    separator = stated[1] if stated else max(_SEPARATORS, key=lambda mark: _regularity(sample, mark))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    records: list[list[str]] = []
    ends = [0]
    try:
        for record in reader:
            records.append(record)
            ends.append(reader.line_num)
            if len(records) > MAX_ROWS + _SAMPLED_LINES:
                check_size(str(file), len(records), 0)
    except csv.Error as error:
        cause = "a cell is over the limit" if "limit" in str(error) else "a quote is not closed, or text follows it"
        raise UniConvError(f"{file}, line {ends[-1] + 1}, cannot be read ({cause}); correct it there.") from None
    return Grid(file.stem, str(file), records, [end + 1 for end in ends[:-1]], separator)


def _regularity(lines: list[str], separator: str) -> tuple[int, int]:
    """How many lines a separator cuts into one number of cells, and that number. A list within cells varies."""
    lengths = Counter(len(next(csv.reader([line], delimiter=separator), ())) for line in lines)
    return max(((count * min(length, 3), length) for length, count in lengths.items() if length > 1), default=(0, 0))
