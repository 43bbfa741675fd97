"""Fits the parser's confidence on tables that it was not trained on, and writes it into the reader's config.

    python benchmarks/calibrate.py --data FOLDER [--reader FOLDER] [--sure-from 0.7] [--failures] [--dry-run]

FOLDER holds spider.zip, wiki.zip and sgd.zip. No question of a reported set is used. Every question is answered in its
likeliest reading, and a logistic model learns from the features of understand/confidence.py which answers were right.
"""

import argparse
import json
import logging
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import tables
from table_cases import own, services

from uniconv_hf import Agent, AgentTurn, Database, pretrained_path
from uniconv_hf.data.parsing.spider import HELD_OUT
from uniconv_hf.evaluation import answers
from uniconv_hf.metrics.answers import is_right
from uniconv_hf.models.folder import READER, read_config
from uniconv_hf.understand import parser
from uniconv_hf.understand.confidence import confidence, features_of, is_sure
from uniconv_hf.understand.reader import Reader

WEIGHTS = {"spider": 1.0, "cosql": 1.0, "wtq": 0.7, "questions": 1.5, "conversations": 1.0}
"""Of each answer of a set. Plain searches are most of what owners' customers ask, and the smallest set here."""
WTQ_EVERY, RIDGE = 20, 2.0
THRESHOLDS = (0.0, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


@dataclass(frozen=True)
class Outcome:
    source: str
    features: dict[str, float] | None
    """None if the turn gave no answer, or said that it had left something out."""
    is_right: bool


def turns(
    data: Path, folder: Path, base: Agent, reader: Reader
) -> Iterator[tuple[str, object, AgentTurn | None, bool]]:
    def agent(file: Path, **options: object) -> Agent:
        return Agent(base.network, None, Database.open(file), reader=reader, **options)

    for name in ("spider", "wiki"):
        shutil.unpack_archive(data / f"{name}.zip", folder)
    sets = {name: answers.sql_questions(folder / f"{name}-train.jsonl", HELD_OUT) for name in ("spider", "cosql")}
    for name, questions in (sets | {"wtq": answers.wtq_questions(folder, False, WTQ_EVERY)}).items():
        for question, turn in answers.replayed(questions, agent):
            yield name, question, turn, is_right(question.gold_rows, turn and turn.answer)
    suites = {"questions": own(), "conversations": services(data / "sgd.zip", folder, tables.SEARCHES_A_SERVICE)}
    for name, suite in ((name, suite) for name, some in suites.items() for suite in some if suite.cases):
        one, rows = agent(suite.file, today=suite.today), suite.rows
        for case in suite.cases:
            turn = tables.answered(case, one)
            yield name, case, turn, tables.is_right(case, turn, rows)


def outcomes_of(data: Path, reader_folder: Path, shows_failures: bool) -> list[Outcome]:
    base = Agent.from_pretrained()
    reader, latest, found = Reader.from_pretrained(reader_folder, base.runtime), {}, []
    reader.network.config["sure_from"] = 0.0

    def recorded(*arguments: object) -> dict[str, float]:
        latest.update(features_of(*arguments))
        return dict(latest)

    with TemporaryDirectory() as folder, patch.object(parser, "features_of", recorded):
        for source, question, turn, was_right in turns(data, Path(folder), base, reader):
            found.append(Outcome(source, dict(latest) if answers.is_sure(turn) else None, was_right))
            if shows_failures and not was_right:
                print(source, question, turn and (turn.confidence, turn.sql, turn.unclear), sep="\n  ")
    return found


def fitted(outcomes: list[Outcome]) -> dict[str, float]:
    """By Newton's method, with a penalty on every weight."""
    answered = [one for one in outcomes if one.features]
    names = list(answered[0].features)
    inputs = np.array([[one.features[name] for name in names] for one in answered], float)
    wanted, counts = np.array([[one.is_right, WEIGHTS[one.source]] for one in answered]).T
    weights = np.zeros(len(names))
    for _ in range(25):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        curvature = (inputs.T * counts * chances * (1 - chances)) @ inputs + RIDGE * np.eye(len(names))
        weights -= np.linalg.solve(curvature, inputs.T @ (counts * (chances - wanted)) + RIDGE * weights)
    return dict(zip(names, weights.round(3).tolist(), strict=True))


def report(outcomes: list[Outcome], weights: dict[str, float]) -> None:
    print("Right and sure; precision; from a confidence of", *THRESHOLDS)
    for source in WEIGHTS:
        own = [one for one in outcomes if one.source == source]
        scored = [(confidence(one.features, weights), one) for one in own if one.features]
        sure = ([one.is_right for chance, one in scored if is_sure(chance, one.features, at)] for at in THRESHOLDS)
        pairs = (f"{100 * sum(right) / len(own):.1f}; {100 * sum(right) / max(len(right), 1):.1f}" for right in sure)
        print(f"{source:14}{len(own):5}", *pairs, sep=" | ")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    arguments.add_argument("--data", type=Path, required=True)
    arguments.add_argument("--reader", type=Path, default=pretrained_path() / READER)
    arguments.add_argument("--sure-from", type=float, help="Default: as the config has it.")
    arguments.add_argument("--failures", action="store_true")
    arguments.add_argument("--dry-run", action="store_true", help="Leave the config as it is.")
    options = arguments.parse_args()
    logging.getLogger("uniconv_hf").setLevel(logging.ERROR)
    outcomes = outcomes_of(options.data, options.reader, options.failures)
    config = read_config(options.reader) | {"confidence_weights": fitted(outcomes)}
    config["sure_from"] = config["sure_from"] if options.sure_from is None else options.sure_from
    print(config["confidence_weights"])
    report(outcomes, config["confidence_weights"])
    if not options.dry_run:
        (options.reader / "config.json").write_text(json.dumps(config, indent=2, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
