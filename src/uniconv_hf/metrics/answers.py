"""Whether an answer from tables is right.

An answer is right if some choice of its columns holds exactly the gold rows, with at most three columns to spare.
Order, repeats, letter case and digits past the fifth do not count. This is looser than Spider's own measure.
"""

import math
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from itertools import product
from pathlib import Path

from uniconv_hf.query.tree import Answer

SPARE_COLUMNS = 3
MOST_ROWS = 100

Rows = Sequence[Sequence[object]]


def counts(gold_rows: Rows) -> bool:
    """Whether a question with these rows is scored: an empty result would be met by too many wrong queries."""
    return len(gold_rows) <= MOST_ROWS and not is_empty(gold_rows)


def is_empty(rows: Rows) -> bool:
    return not any(_plain(cell) for row in rows for cell in row)


def rows_of(database: Path, sql: str) -> Rows:
    """What SQLite gives for a corpus's SQL. The file is only read."""
    with closing(sqlite3.connect(f"{database.resolve().as_uri()}?mode=ro", uri=True)) as connection:
        connection.text_factory = lambda text: text.decode(errors="replace")
        return connection.execute(sql).fetchall()


def is_right(gold_rows: Rows, answer: Answer | None) -> bool:
    if answer is None or not gold_rows or not answer.rows:
        return answer is not None and not gold_rows and not answer.rows
    gold, given = ({tuple(map(_plain, row)) for row in rows} for rows in (gold_rows, answer.rows))
    if len(answer.rows[0]) > len(gold_rows[0]) + SPARE_COLUMNS:
        return False
    columns = [set(column) for column in zip(*given, strict=True)]
    options = [[at for at, cells in enumerate(columns) if cells == set(wanted)] for wanted in zip(*gold, strict=True)]
    return any({tuple(row[at] for at in choice) for row in given} == gold for choice in product(*options))


def _plain(cell: object) -> str:
    text = "" if cell is None else " ".join(str(cell).casefold().split())
    try:
        number = float(text)
    except ValueError:
        return text
    exact = float(f"{number + 0.0:.12g}")  # The order of a sum's terms must not decide how a half is rounded.
    return f"{exact:.5g}" if math.isfinite(number) else text
