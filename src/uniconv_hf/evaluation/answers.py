"""Public questions about tables, put to an agent."""

import json
import re
import sqlite3
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from uniconv_hf.errors import UniConvError
from uniconv_hf.metrics.answers import Rows, counts, rows_of

if TYPE_CHECKING:
    from uniconv_hf.agent.agent import Agent
    from uniconv_hf.agent.turn import AgentTurn

_THOUSANDS = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?")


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
