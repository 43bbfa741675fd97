"""How often the agent answers people's questions about unseen databases rightly, and how often it is wrong and sure.

    python benchmarks/questions.py --data FOLDER --set spider-dev [--every N] [--output FILE.jsonl]

FOLDER holds spider.zip and wiki.zip. `uniconv_hf.metrics.answers` has the rule, which is looser than Spider's own.
"""

import argparse
import json
import logging
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile

from uniconv_hf import Agent, AgentTurn, Database
from uniconv_hf.data.parsing.spider import HELD_OUT
from uniconv_hf.evaluation.answers import Question, is_sure, replayed, sql_questions, wtq_questions
from uniconv_hf.metrics.answers import is_right

REPORTED_ONLY = ("spider-dev", "sparc-dev", "cosql-dev")
"""Their questions are not written out, so that nothing is tuned on them."""
SETS = (*REPORTED_ONLY, "spider-held-out", "cosql-held-out", "wtq")


def questions_of(name: str, data: Path, folder: Path, every: int) -> Iterator[Question]:
    with ZipFile(data / ("wiki.zip" if name == "wtq" else "spider.zip")) as archive:
        archive.extractall(folder)
    if name == "wtq":
        return wtq_questions(folder, every=every)
    file = folder / f"{name.replace('held-out', 'train')}.jsonl"
    return sql_questions(file, None if name in REPORTED_ONLY else HELD_OUT, every)


def outcome(question: Question, turn: AgentTurn | None, is_shown: bool) -> dict[str, Any]:
    line = {
        "follows": bool(question.before),
        "confidence": turn.confidence if turn else 0.0,
        "sure": is_sure(turn),
        "right": is_right(question.gold_rows, turn.answer if turn else None),
    }
    shown = {"database": question.database.stem, "before": question.before, "question": question.question}
    return line | shown | {"gold": question.gold_rows, "sql": turn and turn.sql} if is_shown else line


def figures(outcomes: list[dict[str, Any]]) -> dict[str, float | None]:
    """In percent. Precision is of the sure answers, and the others are of all questions."""

    def share(part: int, whole: int) -> float | None:
        return round(100 * part / whole, 1) if whole else None

    sure = [one["right"] for one in outcomes if one["sure"]]
    return {
        "questions": len(outcomes),
        "right_and_sure": share(sum(sure), len(outcomes)),
        "precision": share(sum(sure), len(sure)),
        "wrong_and_sure": share(len(sure) - sum(sure), len(outcomes)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--set", choices=SETS, required=True)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="Only every Nth question or conversation.")
    parser.add_argument("--output", type=Path, help="A file for one line of JSON a question.")
    parser.add_argument("--never-ask", action="store_true", help="Answer at any confidence, for precision_plot.py.")
    parser.add_argument("--runtime", default="auto", help="auto, torch or onnx")
    options = parser.parse_args()
    if options.every < 1:
        parser.error("--every is 1 or more.")
    logging.getLogger("uniconv_hf").setLevel(logging.ERROR)
    base = Agent.from_pretrained(runtime=options.runtime)
    if options.never_ask:
        base.reader.network.config["sure_from"] = 0.0
    with TemporaryDirectory() as folder:
        questions = questions_of(options.set, options.data, Path(folder), options.every)
        turns = replayed(questions, lambda file: Agent(base.network, None, Database.open(file)))
        outcomes = [outcome(question, turn, options.set not in REPORTED_ONLY) for question, turn in turns]
    if options.output:
        options.output.write_text("".join(f"{json.dumps(one, default=str)}\n" for one in outcomes), encoding="utf-8")
    follow_ups = [one for one in outcomes if one["follows"]]
    print(json.dumps({options.set: figures(outcomes)} | ({"follow-ups": figures(follow_ups)} if follow_ups else {})))


if __name__ == "__main__":
    main()
