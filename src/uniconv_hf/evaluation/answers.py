"""Public questions about tables, and whether an answer to one is right and was given as sure.

An answer is right if some choice of its columns holds exactly the gold rows, with at most three columns to spare.
Order, repeats, letter case and digits past the fifth do not count. This is looser than Spider's own measure.
"""

import json
import math
import re
import sqlite3
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby, product
from pathlib import Path
from typing import TYPE_CHECKING

from uniconv_hf.errors import UniConvError
from uniconv_hf.query.tree import Answer

if TYPE_CHECKING:
    from uniconv_hf.agent.agent import Agent
    from uniconv_hf.agent.turn import AgentTurn

SPARE_COLUMNS = 3
MOST_ROWS = 100
_THOUSANDS = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?")

Rows = Sequence[Sequence[object]]


@dataclass(frozen=True)
class Question:
    database: Path
    before: tuple[str, ...]
    """The earlier messages of its conversation."""
    question: str
    gold_rows: Rows


def sql_questions(file: Path, databases: Collection[str] | None = None, every: int = 1) -> Iterator[Question]:
    """Those that count, of a file of an unpacked spider.zip. `every` takes a fixed part, in whole conversations."""
    conversation = -1
    for line in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
        if databases is not None and line["database"] not in databases:
            continue
        conversation += not line.get("before")
        if conversation % every:
            continue
        database = file.parent / "databases" / f"{line['database']}.sqlite"
        try:
            rows = rows_of(database, line["sql"])
        except sqlite3.Error:
            continue
        if counts(rows):
            yield Question(database, tuple(line.get("before", ())), line["question"], rows)


def wtq_questions(folder: Path, reported: bool = True, every: int = 1) -> Iterator[Question]:
    """Of an unpacked wiki.zip, table by table: the fifth of the tables that is reported, or the rest, to tune on."""
    lines = map(json.loads, (folder / "wtq-train.jsonl").read_text(encoding="utf-8").splitlines())
    part = [line for line in lines if (zlib.crc32(line["table"].encode()) % 5 == 0) == reported]
    for line in sorted(part, key=lambda line: line["table"])[::every]:
        rows = [(cell.replace(",", "") if _THOUSANDS.fullmatch(cell) else cell,) for cell in line["answer"]]
        if counts(rows):
            yield Question(folder / line["table"], (), line["question"], rows)


def replayed(
    questions: Iterable[Question], open_agent: "Callable[[Path], Agent]"
) -> "Iterator[tuple[Question, AgentTurn | None]]":
    """Each with the agent's turn, or None if its tables do not open. A conversation's messages are said once."""
    for database, own in groupby(questions, lambda question: question.database):
        try:
            agent = open_agent(database)
        except UniConvError:
            yield from ((question, None) for question in own)
            continue
        chat, said = agent.conversation(), tuple[str, ...]()
        for question in own:
            if question.before[: len(said)] != said:
                chat, said = agent.conversation(), ()
            for message in question.before[len(said) :]:
                chat.say(message)
            said = (*question.before, question.question)
            yield question, chat.say(question.question)


def is_sure(turn: "AgentTurn | None") -> bool:
    return turn is not None and turn.answer is not None and not turn.unclear and not turn.awaiting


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
