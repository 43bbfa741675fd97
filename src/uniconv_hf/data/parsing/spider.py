"""Spider's questions and CoSQL's conversations as examples. `folder` is an unpacked spider.zip."""

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from uniconv_hf.data.parsing.example import Example
from uniconv_hf.data.parsing.follow_ups import follow_up, leans, remembered
from uniconv_hf.data.parsing.gold import Corpus
from uniconv_hf.data.parsing.pointing import written
from uniconv_hf.data.parsing.sets import Unconvertible
from uniconv_hf.query.parts import filters_of
from uniconv_hf.query.program import Invalid
from uniconv_hf.query.tree import Query
from uniconv_hf.reading import Context

HELD_OUT = (
    "cre_Docs_and_Epenses", "csu_1", "customers_and_invoices", "department_store", "gas_company", "gymnast",
    "machine_repair", "program_share", "school_player", "storm_record", "voter_2", "wrestler",
)  # fmt: skip
"""For validation and calibration: of the databases with 30 to 90 questions, the first by the CRC-32 of `0:NAME`."""
_CHANGES_OF_SUBJECT = 0.2
_NO_QUESTION = re.compile(r"(?i)left the chat|^i am gpt$|^(?:\W|yes|no|ok|please|thanks|thank you)*$")
"""Some of CoSQL's turns have SQL, and words that ask nothing."""


def spider_examples(folder: Path) -> Iterator[Example]:
    """Each question in both its wordings. Some come again after another question, which they owe nothing to."""
    for corpus, lines in _databases(folder, "spider-train.jsonl"):
        chance = random.Random(corpus.file.stem)
        found: list[tuple[Example, Query]] = []
        for line in lines:
            for message in dict.fromkeys(map(_tidy, (line["question"], line["other_words"] or line["question"]))):
                with suppress(Unconvertible, Invalid):
                    query = corpus.plainest(corpus.gold(line["sql"]), line["question"])
                    program = f"new {written(query, message, dates=corpus.dates)}"
                    found.append((_example(corpus, message, program, None), remembered(query)))
        for example, query in found:
            yield example
            other = chance.choice(found)[1]
            is_apart = other.domain != query.domain or filters_of(other)
            if chance.random() < _CHANGES_OF_SUBJECT and is_apart and other != query:
                yield replace(example, previous=other, context=_context(other))


def cosql_examples(folder: Path) -> Iterator[Example]:
    for corpus, lines in _databases(folder, "cosql-train.jsonl"):
        answered: dict[tuple[str, ...], Query | None] = {}
        for line in lines:
            message, said = _tidy(line["question"]), (*line["before"], line["question"])
            previous, answered[said] = answered.get(said[:-1]), None
            if _NO_QUESTION.search(message) or (line["before"] and previous is None and leans(message)):
                continue
            with suppress(Unconvertible, Invalid):
                gold = corpus.gold(line["sql"])
                gold = replace(gold, query=corpus.plainest(gold, message))
                answered[said] = gold.query
                if previous is None:
                    yield _example(corpus, message, f"new {written(gold.query, message, dates=corpus.dates)}", None)
                else:
                    program, answered[said] = follow_up(corpus, previous, gold, message)
                    yield _example(corpus, message, program, remembered(previous))


def _databases(folder: Path, name: str) -> Iterator[tuple[Corpus, list[dict[str, Any]]]]:
    lines = defaultdict(list)
    for line in map(json.loads, (folder / name).read_text(encoding="utf-8").splitlines()):
        lines[line["database"]].append(line)
    for database, own in lines.items():
        yield Corpus(folder / "databases" / f"{database}.sqlite"), own


def _example(corpus: Corpus, message: str, program: str, previous: Query | None) -> Example:
    example = Example(corpus.file, message, program, previous, _context(previous))
    example.check()
    return example


def _context(previous: Query | None) -> Context:
    return Context.START if previous is None else Context.OFFER if previous.limit == 1 else Context.LIST


def _tidy(message: str) -> str:
    return " ".join(message.split())
