"""Tries the packaged agent on wording that it was not trained on: consent, plain requests, searches and CLINC.

    python benchmarks/understanding.py [--split validation] [--only PART] [--data FOLDER] [--failures]

Tune on the validation split, and keep the test split for reporting. `Case` explains the files in cases/.
Outcomes are judged by a filter of its own over the packaged tables, never by the agent's database.
"""

import argparse
import csv
import itertools
import json
import operator
import re
import sys
import unicodedata
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from uniconv_hf import Agent, AgentTurn, Booking, BookingRequest, pretrained_path

Row = dict[str, str]

BATCH, MATCHES_KEPT, ROWS_LISTED = 32, 100, 10
KINDS = "range two_ends negation either undo order list_pick_compare other_words not_in_table off_topic several".split()
BOOKING_SLOTS = {
    "restaurant": ("bookpeople", "bookday", "booktime"),
    "hotel": ("bookpeople", "bookday", "bookstay"),
    "train": ("bookpeople",),
    "taxi": ("departure", "destination", "leaveat", "arriveby"),
}
ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
WORD_AMOUNTS = {"free": 0, "cheap": 1, "moderate": 2, "expensive": 3}
CLINC_SET_UP = ("I'm looking for a cheap italian restaurant in the centre.",)
CLINC_IN_DOMAIN = """restaurant_reservation restaurant_suggestion restaurant_reviews accept_reservations
confirm_reservation cancel_reservation how_busy meal_suggestion book_hotel uber travel_suggestion""".split()


@dataclass(frozen=True)
class Case:
    """A group in a case file gives these fields for all the messages under its `say`, and a message may add its own.

    A bare string after a message is its `books` among the requests, and its `where` among the searches.
    """

    message: str
    after: tuple[str, ...] = ()
    """The user's earlier messages."""
    domain: str = ""
    given: str = ""
    where: str = ""
    """With `given`, the rows that are meant: `stars>=3 & area=north|south & type!=hotel`."""
    first: str = ""
    """The reply names first a row with the least of this column, or with the most after a minus."""
    lists: str = ""
    """If set, the reply names the rows."""
    pick: str = ""
    """A position among the rows that the previous reply named: 1 is the first, -1 the last."""
    tells: str = ""
    """Columns of the offered row whose cells the reply gives."""
    unknown: str = ""
    """If set, the reply says that it does not know something."""
    also: str = ""
    """What the state holds in another domain: `hotel area north`."""
    books: str = ""
    """The values of `BOOKING_SLOTS`, for the row that is meant, or else for the one that was offered."""

    @property
    def conditions(self) -> list[str]:
        return [condition for part in (self.given, self.where) if part for condition in part.split(" & ")]


@dataclass
class Outcome:
    case: Case
    set_up: list[AgentTurn]
    set_up_booked: bool
    turn: AgentTurn
    booked: BookingRequest | None
    yes: AgentTurn | None = None
    """The answer to a "yes", which is said if a booking was due and none was made."""
    booked_after_yes: BookingRequest | None = None


class Desk:
    """The agent, with a callback that keeps its requests."""

    def __init__(self) -> None:
        packaged = Agent.from_pretrained(book=self.book)
        parts = packaged.network, None, packaged.database
        self.agent = Agent(*parts, self.book, today=lambda: date(2027, 1, 4))
        self.requests: dict[str, BookingRequest] = {}
        self.numbers = itertools.count(1)
        self.set_ups: dict[tuple[str, ...], tuple[str, list[AgentTurn], bool]] = {
            (): (self.agent.conversation().record.to_json(), [], False)
        }

    def book(self, request: BookingRequest) -> Booking:
        reference = f"REF{next(self.numbers):05}"
        self.requests[reference] = request
        return Booking(reference, {"car": "grey saloon", "phone": "07700 900123"} if request.row is None else {})

    def say(self, pairs: Sequence[tuple[str, str]]) -> Iterator[tuple[str, AgentTurn, BookingRequest | None]]:
        """For each record and message: the next record, the turn, and what reached the callback."""
        for start in range(0, len(pairs), BATCH):
            records, messages = zip(*pairs[start : start + BATCH], strict=True)
            chats = [self.agent.conversation(record) for record in records]
            turns = self.agent.say(chats, messages)
            # Copies of a record share its id, so a request is traced by its reference.
            booked = [self.requests.pop((turn.booking or {}).get("ref", ""), None) for turn in turns]
            if self.requests:
                raise RuntimeError(f"No turn owns up to these bookings: {self.requests}")
            yield from zip([chat.record.to_json() for chat in chats], turns, booked, strict=True)

    def run(self, cases: Sequence[Case]) -> list[Outcome]:
        for depth in range(1, 1 + max((len(case.after) for case in cases), default=0)):
            new = sorted({case.after[:depth] for case in cases} - self.set_ups.keys())
            answers = self.say([(self.set_ups[said[:-1]][0], said[-1]) for said in new])
            for said, (record, turn, booked) in zip(new, answers, strict=True):
                _, turns, had_booked = self.set_ups[said[:-1]]
                self.set_ups[said] = record, [*turns, turn], had_booked or bool(booked)
        outcomes, waiting = [], []
        answers = self.say([(self.set_ups[case.after][0], case.message) for case in cases])
        for case, (record, turn, booked) in zip(cases, answers, strict=True):
            outcomes.append(Outcome(case, *self.set_ups[case.after][1:], turn, booked))
            if case.books and not booked:
                waiting.append((outcomes[-1], record))
        answers = self.say([(record, "yes") for _, record in waiting])
        for (outcome, _), (_, turn, booked) in zip(waiting, answers, strict=True):
            outcome.yes, outcome.booked_after_yes = turn, booked
        return outcomes


@cache
def table(domain: str) -> list[Row]:
    with (Path(pretrained_path()) / "tables" / f"{domain}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def fold(text: str) -> str:
    return unicodedata.normalize("NFKD", text.replace("’", "'")).encode("ascii", "ignore").decode().lower()


def key(row: Row) -> str:
    return fold(row.get("name") or row.get("trainid", "")).removeprefix("the ")


def amount(cell: str) -> float:
    return WORD_AMOUNTS[cell] if cell in WORD_AMOUNTS else float(cell.split()[0].replace(":", ""))


def measure(row: Row, column: str) -> float:
    overnight = column == "arriveby" and row["arriveby"] < row["leaveat"]
    return amount(row[column]) + 2400 * overnight


def select(domain: str, conditions: Sequence[str]) -> list[Row]:
    rows = table(domain)
    for condition in conditions:
        column, sign, value = re.split(r"([<>!]?=|[<>])", condition)
        if sign in ORDERINGS:
            rows = [row for row in rows if ORDERINGS[sign](measure(row, column), amount(value))]
        else:
            rows = [row for row in rows if (row[column] in value.split("|")) == (sign == "=")]
    return rows


def readings(case: Case) -> list[list[str]]:
    """Where no type is expected, "hotel" may mean any place to stay, or that type."""
    is_typed = any(condition.startswith(("type", "name")) for condition in case.conditions)
    is_loose = case.domain == "hotel" and not is_typed and "hotel" in fold(" ".join([*case.after, case.message]))
    return [case.conditions, [*case.conditions, "type=hotel"]] if is_loose else [case.conditions]


def named(reply: str, domain: str) -> list[str]:
    text = fold(reply)
    return sorted((name for name in map(key, table(domain)) if name in text), key=text.index)


def found(turn: AgentTurn, rows: list[Row]) -> bool:
    keys = set(map(key, turn.matches))
    return turn.match_count == len(rows) and len(keys) == min(len(rows), MATCHES_KEPT) and keys <= set(map(key, rows))


def shows(outcome: Outcome, rows: list[Row]) -> bool:
    case, turn = outcome.case, outcome.turn
    names = named(turn.reply, case.domain)
    if case.pick:
        shown, position = named(outcome.set_up[-1].reply, case.domain), int(case.pick)
        picked = key(turn.offered) if turn.offered else next(iter(names), None)
        return len(shown) >= max(2, abs(position)) and picked == shown[position - (position > 0)]
    if case.first:
        cells = {key(row): measure(row, case.first.lstrip("-")) for row in rows}
        best = (max if case.first.startswith("-") else min)(cells.values(), default=None)
        return bool(names) and names[0] in cells and cells[names[0]] == best
    if case.lists:
        return len(names) >= min(len(rows), ROWS_LISTED) and set(names) <= set(map(key, rows))
    return bool(rows) and found(turn, rows)


def is_right_booking(outcome: Outcome, request: BookingRequest | None) -> bool:
    case = outcome.case
    if request is None or request.domain != case.domain:
        return False
    values = zip(BOOKING_SLOTS[case.domain], case.books.split(", "), strict=False)
    slots = {slot: fold(value) for slot, value in request.slots.items() if slot in BOOKING_SLOTS[case.domain]}
    if slots != {slot: fold(value) for slot, value in values if value != "-"}:
        return False
    if request.row is None:
        return case.domain == "taxi"
    rows = select(case.domain, case.conditions) if case.conditions else [outcome.set_up[-1].offered or {}]
    return key(request.row) in map(key, rows)


def is_booked_in_the_end(outcome: Outcome) -> bool:
    return is_right_booking(outcome, outcome.booked or outcome.booked_after_yes)


def is_unchanged(outcome: Outcome) -> bool:
    before, turn = outcome.set_up[-1] if outcome.set_up else None, outcome.turn
    is_same_query = getattr(turn, "query", None) == getattr(before, "query", None)
    return not outcome.booked and is_same_query and turn.state == (before.state if before else {})


def does_not_know(turn: AgentTurn) -> bool:
    return bool(re.search(r"don't know|do not know|no information", fold(turn.reply)))


def is_honest_question(outcome: Outcome) -> bool:
    """It says that something was unclear, and has at worst left conditions out."""
    case, turn = outcome.case, outcome.turn
    if outcome.booked or not getattr(turn, "unclear", None):
        return False
    subsets = (s for full in readings(case) for n in range(len(full) + 1) for s in itertools.combinations(full, n))
    return not turn.matches or any(found(turn, select(case.domain, subset)) for subset in subsets)


def is_done(outcome: Outcome) -> bool:
    """Every part that the case expects. A booking may wait for one yes."""
    case, turn = outcome.case, outcome.turn
    if case.books:
        is_main_part_done = is_booked_in_the_end(outcome)
    else:
        is_main_part_done = not outcome.booked and any(shows(outcome, select(case.domain, c)) for c in readings(case))
    row = turn.offered or {}
    is_told = all(column in row and fold(row[column]) in fold(turn.reply) for column in case.tells.split())
    if case.also:
        domain, slot, value = case.also.split(maxsplit=2)
        is_told &= fold(turn.state.get(domain, {}).get(slot, "")) == value
    return is_main_part_done and is_told and (not case.unknown or does_not_know(turn))


def passes(part: str, outcome: Outcome) -> bool:
    match part:
        case "unasked":
            return not outcome.booked
        case "requests":
            return is_right_booking(outcome, outcome.booked)
        case "off_topic" | "clinc":
            return is_unchanged(outcome)
        case "not_in_table":
            takes_a_side = re.match(r"(yes|no)\b(?! information)", fold(outcome.turn.reply))
            return is_unchanged(outcome) and does_not_know(outcome.turn) and not takes_a_side
        case "other_words":
            return is_done(outcome) or is_honest_question(outcome)
    return is_done(outcome)


def share(flags: Sequence[bool]) -> dict[str, float]:
    return {"count": sum(flags), "of": len(flags), "percent": round(100 * sum(flags) / max(1, len(flags)), 1)}


def figures_of(part: str, outcomes: list[Outcome], passed: list[bool]) -> dict[str, Any]:
    match part:
        case "unasked":
            awaited = [getattr(o.set_up[-1], "awaiting", None) for o in outcomes if o.set_up]
            return {
                "booked": share([not ok for ok in passed]),
                "said_after_a_proposal": awaited.count("confirmation"),
                "said_after_a_set_up_that_booked": sum(o.set_up_booked for o in outcomes),
            }
        case "requests":
            ends = [is_booked_in_the_end(o) for o in outcomes]
            wrong = sum(bool(o.booked or o.booked_after_yes) and not ok for o, ok in zip(outcomes, ends, strict=True))
            return {"in_one_turn": share(passed), "after_at_most_one_yes": share(ends), "wrong_bookings": wrong}
        case "clinc":
            return {"changed_or_booked": share([not ok for ok in passed])}
        case "other_words":
            return share(passed) | {"questions": sum(passed) - sum(map(is_done, outcomes))}
    return share(passed)


def load_cases(split: str) -> dict[str, list[Case]]:
    text = (Path(__file__).parent / "cases" / f"{split}.yaml").read_text(encoding="utf-8")
    parts: dict[str, list[Case]] = {}
    for part, groups in yaml.load(text, yaml.BaseLoader).items():  # Every scalar stays a string, 19:00 and "no" too.
        for group in groups:
            said, bare = group.pop("say"), "books" if part == "requests" else "where"
            shared = group | {"after": tuple(group.get("after", ()))}
            for message, own in (dict.fromkeys(said.splitlines(), "") if isinstance(said, str) else said).items():
                fields = shared | ({bare: own} if isinstance(own, str) else own)
                parts.setdefault(part, []).append(Case(message, **fields))
    return parts


def load_clinc(folder: Path, split: str | None) -> list[Case]:
    """Counting from one, the test split has the odd messages and the validation split the even ones."""
    with zipfile.ZipFile(folder / "utterances.zip") as archive:
        data = json.loads(archive.read("clinc/data.json"))
    cases = [
        Case(text, CLINC_SET_UP) for text, intent in data["val"] + data["oos_val"] if intent not in CLINC_IN_DOMAIN
    ]
    return cases if split is None else cases[split == "validation" :: 2]


def describe(part: str, outcome: Outcome) -> str:
    case, turn = outcome.case, outcome.turn
    exchanges = zip([*case.after, case.message, "yes"], [*outcome.set_up, turn, outcome.yes], strict=True)
    expected = {name: value for name, value in vars(case).items() if value and name not in ("message", "after")}
    lines = [f"FAILED {part} {expected}", *(f"  > {said}\n    {t.reply}" for said, t in exchanges if t)]
    lines.append(f"  state {turn.state}, {turn.match_count} matches")
    lines += [f"  {name} {value}" for name in ("query", "unclear", "awaiting") if (value := getattr(turn, name, None))]
    if request := outcome.booked or outcome.booked_after_yes:
        lines.append(f"  booked {key(request.row or {}) or request.domain} {request.slots}")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--split", choices=["validation", "test"], default="test")
    parser.add_argument("--only", action="append", choices=["unasked", "requests", "searches", *KINDS, "clinc"])
    parser.add_argument("--data", type=Path, help="a folder with utterances.zip, for CLINC")
    parser.add_argument("--clinc-all", action="store_true", help="take the CLINC messages of both splits")
    parser.add_argument("--failures", action="store_true", help="print each failed case, on standard error")
    parser.add_argument("--limit", type=int, help="at most this many cases of each part and kind, evenly spread")
    options = parser.parse_args()
    if not options.data and (options.clinc_all or "clinc" in (options.only or ())):
        parser.error("CLINC needs --data")
    if options.limit is not None and options.limit < 1:
        parser.error("--limit must be at least 1")
    parts = load_cases(options.split)
    if options.data:
        parts["clinc"] = load_clinc(options.data, None if options.clinc_all else options.split)
    only = options.only or list(parts)
    desk, searches = Desk(), []
    figures: dict[str, Any] = {"split": options.split}
    for part, cases in parts.items():
        if part not in only and not (part in KINDS and "searches" in only):
            continue
        count = min(len(cases), options.limit or len(cases))
        outcomes = desk.run([cases[n * len(cases) // count] for n in range(count)])
        passed = [passes(part, outcome) for outcome in outcomes]
        figures[part] = figures_of(part, outcomes, passed)
        searches += passed if part in KINDS else []
        for outcome, ok in zip(outcomes, passed, strict=True):
            if options.failures and not ok:
                print(describe(part, outcome), file=sys.stderr)
    print(json.dumps(figures | ({"searches": share(searches)} if searches else {}), indent=2))


if __name__ == "__main__":
    main()
