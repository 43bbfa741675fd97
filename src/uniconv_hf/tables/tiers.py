"""Reads a header of two rows: groups above their columns, or units below them.

A row joins the header only on evidence that it is no data: it has words where the rows below have numbers, or it names
columns that would otherwise have no name of their own.
"""

import re
from collections import Counter
from itertools import zip_longest
from typing import NamedTuple

from uniconv_hf.tables.cells import clean_text, holds_values, is_value
from uniconv_hf.tables.headers import read_header

_SAMPLED_ROWS = 50
_LONGEST_UNIT = 14
_YEAR = re.compile(r"(?:19|20)\d\d")


class Tiers(NamedTuple):
    header: list[str]
    last: int
    """The last record that belongs to the header."""
    units: dict[int, str]
    """By column."""


def read_tiers(records: list[list[str]], start: int) -> Tiers:
    """`start` is the record that looks most like a header."""
    first = max(start - 1, 0)
    sample = [list(map(clean_text, record)) for record in records[first : start + _SAMPLED_ROWS]]
    rows = [list(row) for row in zip(*zip_longest(*sample, fillvalue=""), strict=True)]
    header, body = rows[start - first], rows[start - first + 1 :]
    if start and (joined := _joined(rows[0], header, body)):
        header = joined
    elif body and (joined := _joined(header, body[0], body[1:], needs_proof=True)):
        header, body, start = joined, body[1:], start + 1
    else:
        header = header[: len(records[start])]
    units = _units(header, body)
    return Tiers(header, start + bool(units), units)


def _joined(upper: list[str], lower: list[str], body: list[list[str]], needs_proof: bool = False) -> list[str] | None:
    """Such as "Summer Price". A group reaches as far as the next one."""
    columns = list(zip(*body, strict=True))
    used = [at for at, column in enumerate(columns) if any(column)]
    lower = ["" if below == above else below for above, below in zip(upper, lower, strict=True)]  # Merged downwards.
    if not any(upper[1:]) or any(is_value(cell) and not _YEAR.fullmatch(cell) for cell in (*upper, *lower)):
        return None
    if _names_all(upper, used) or _names_all(lower, used):
        return None
    if needs_proof and sum(bool(lower[at]) and holds_values(columns[at]) for at in used) < 2:
        return None
    if needs_proof and upper[used[0]] and lower[used[0]] and any(map(is_value, lower)):
        return None
    counts, has_gaps = Counter(lower), not all(lower[at] for at in used)
    header, group = [], ""
    for above, below in zip(upper, lower, strict=True):
        group = above or (group if below else "")
        header.append(f"{group} {below}".strip() if has_gaps or counts[below] > 1 else below)
    return header if _names_all(header, used) else None


def _names_all(header: list[str], used: list[int]) -> bool:
    """Whether each column that has cells has a name of its own."""
    return len({header[at] for at in used} - {""}) == len(used)


def _units(header: list[str], body: list[list[str]]) -> dict[int, str]:
    """Those of the body's first row, if it has only short words above numbers, of which one is a known unit."""
    if not body[1:]:
        return {}
    columns = list(zip(*body[1:], strict=True))
    cells = {at: cell for at, cell in enumerate(body[0][: len(header)]) if cell and cell != header[at]}
    cells = {at: cell for at, cell in cells.items() if at or not re.fullmatch(r"(?i)\(?units?\)?:?", cell)}
    if any(len(cell) > _LONGEST_UNIT or is_value(cell) or not holds_values(columns[at]) for at, cell in cells.items()):
        return {}
    if not all(header[at] for at in cells):
        return {}
    known = {at: read_header(f"amount ({cell.strip('()[]')})").unit for at, cell in cells.items()}
    return {at: known[at] or cell.strip("()[]") for at, cell in cells.items()} if any(known.values()) else {}
