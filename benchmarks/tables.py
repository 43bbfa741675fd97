"""How often the agent finds the right rows of a table that it has never seen. docs/results.md has the method.

    python benchmarks/tables.py --data FOLDER [--split validation] [--only PART] [--every N] [--failures]

FOLDER holds table-questions/ and table-conversations/ for the test split, and sgd.zip for validation.
"""

import argparse
import json
import logging
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from table_cases import Case, Suite, own, published, services

from uniconv_hf import Agent, AgentTurn, Database
from uniconv_hf.evaluation.answers import is_sure
from uniconv_hf.understand.reader import Reader

SEARCHES_A_SERVICE = 60
COUNTED = ("wrong", "flagged", "asked", "wrong_and_sure", "foreign")
NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")


def key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def is_right(case: Case, turn: AgentTurn, rows: dict[str, dict[str, str]]) -> bool:
    if turn.awaiting == "choice":  # The matches are then those of the search before.
        return False
    found, allowed = [row["id"] for row in turn.matches], {*case.must, *case.may}
    requested = {key(column) for columns in turn.requested.values() for column in columns}
    for column in case.asked:
        cell = rows[found[0]][column] if found else ""
        if key(column) not in requested and not (cell and re.search(rf"(?<!\w){re.escape(cell)}(?!\w)", turn.reply)):
            return False
    if case.first is not None:
        return bool(found) and found[0] in case.first
    if (turn.match_count or 0) > len(found):
        return len(case.must) <= (turn.match_count or 0) <= len(allowed) and allowed.issuperset(found)
    return turn.match_count is not None and set(case.must) <= set(found) <= allowed


def foreign_facts(case: Case, turn: AgentTurn, rows: dict[str, dict[str, str]]) -> list[str]:
    """The reply's numbers and capitalised words that are in no matching row, no header and nothing the user said.

    The numbers of rows, a list's numbering and the query's own bounds are no facts of a row.
    """
    said = [case.question, *(turn if isinstance(turn, str) else turn[0] for turn in case.before)]
    wished = [value for condition in (turn.query.conditions if turn.query else ()) for value in condition.values]
    cells = [cell for row in [*turn.matches, turn.offered or {}] for cell in rows.get(row.get("id", ""), {}).values()]
    if " can be " in turn.reply or "Did you mean" in turn.reply or " values: " in turn.reply or not turn.matches:
        cells = [cell for row in rows.values() for cell in row.values()]
    known = " ".join([*said, *wished, *cells, *next(iter(rows.values()))]).lower()
    numbers = {float(number.replace(",", "")) for number in NUMBER.findall(known)}
    text = re.sub(r"\(\d+\)|[\d,]+ more|(?:are|is|of the) [\d,]+ (?=[a-z])", " ", turn.reply, flags=re.IGNORECASE)
    names = [word for word in re.findall(r"(?<![.?!] )(?<!^)\b[A-Z]\w+", text) if word.lower() not in known]
    is_summary = any(move.kind in ("Summarise", "Compute") for move in turn.moves)
    return names + [n for n in NUMBER.findall(text) if float(n.replace(",", "")) not in numbers and not is_summary]


def answered(case: Case, agent: Agent) -> AgentTurn:
    chat = agent.conversation()
    for earlier in case.before:
        chat.say(earlier) if isinstance(earlier, str) else chat.observe(*earlier)
    return chat.say(case.question)


def score(suite: Suite, base: Agent, reader: Reader, shows_failures: bool) -> dict[str, float]:
    agent = Agent(base.network, None, Database.open(suite.file), today=suite.today, reader=reader)
    rows, tally = suite.rows, Counter()
    for case in suite.cases:
        turn = answered(case, agent)
        right, foreign = is_right(case, turn, rows), foreign_facts(case, turn, rows)
        tally.update(right=right, wrong=not right, flagged=not right and bool(turn.unclear), foreign=len(foreign))
        tally.update(asked=turn.awaiting == "choice", wrong_and_sure=not right and is_sure(turn))
        if shows_failures and (foreign or not right):
            found = [(c.column, c.operator, *c.values) for c in turn.query.conditions] if turn.query else None
            print(f"{suite.file.stem}: {case.before or ''} {case.question}\n  wanted {case.conditions} {case.asked}")
            print(f"  found {found} {turn.query and turn.query.sort} {turn.requested} {turn.unclear} {foreign}")
    return {"cases": len(suite.cases), "accuracy": round(100 * tally["right"] / len(suite.cases), 1)} | {
        name: tally[name] for name in COUNTED
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--split", choices=["validation", "test"], default="test")
    parser.add_argument("--only", choices=["questions", "conversations"])
    parser.add_argument("--every", type=int, default=1, metavar="N", help="Only every Nth case of each table.")
    parser.add_argument("--failures", action="store_true", help="Of the validation split alone.")
    parser.add_argument("--runtime", default="auto", help="auto, torch or onnx")
    parser.add_argument("--reader", help="Default: the packaged one.")
    options = parser.parse_args()
    if options.failures and options.split == "test":
        parser.error("The test split's failures are not shown, so that nothing is tuned on them.")
    logging.getLogger("uniconv_hf").setLevel(logging.ERROR)
    base = Agent.from_pretrained(runtime=options.runtime)
    reader = Reader.from_pretrained(options.reader, base.runtime) if options.reader else base.reader
    with TemporaryDirectory() as folder:
        parts = {part: published(options.data / f"table-{part}") for part in ("questions", "conversations")}
        if options.split == "validation":
            searches = services(options.data / "sgd.zip", Path(folder), SEARCHES_A_SERVICE)
            parts = {"questions": own(), "conversations": searches}
        for part in [options.only] if options.only else parts:
            suites = [replace(suite, cases=suite.cases[:: options.every]) for suite in parts[part] if suite.cases]
            scores = {suite.file.stem: score(suite, base, reader, options.failures) for suite in suites}
            total = {name: sum(one[name] for one in scores.values()) for name in ("cases", *COUNTED)}
            total["mean"] = round(fmean(one["accuracy"] for one in scores.values()), 1)
            print(json.dumps({part: total | {name: one["accuracy"] for name, one in scores.items()}}))


if __name__ == "__main__":
    main()
