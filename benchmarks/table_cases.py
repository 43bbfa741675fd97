"""The cases of benchmarks/tables.py: each is a question about a table, with the rows that answer it."""

import csv
import json
import operator
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from zipfile import ZipFile

import yaml

from uniconv_hf.data.reading.sgd import HELD_OUT

OWN = Path(__file__).parent / "cases" / "tables"
SGD_TODAY, OWN_TODAY = date(2019, 3, 1), date(2027, 3, 1)
SERVICES = {
    "Buses_2": "buses",
    "Events_2": "events",
    "Flights_2": "flights",
    "Hotels_1": "lodgings",
    "Hotels_2": "houses",
    "Media_1": "films",
    "Music_2": "tracks",
    "Restaurants_1": "eateries",
    "Services_1": "salons",
    "Services_3": "doctors",
}
"""Those of Schema-Guided Dialogue's training split that serve for validation, and their tables' names."""
NO_COLUMN = re.compile("passengers|group_size|number_of_(?:rooms|adults)|^return_|^inbound|dropoff|pickup_time")
"""What a service only echoes of a request."""
TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


@dataclass
class Case:
    question: str
    must: list[str] = field(default_factory=list)
    may: list[str] = field(default_factory=list)
    first: list[str] | None = None
    asked: list[str] = field(default_factory=list)
    before: list = field(default_factory=list)
    """Earlier turns: a message to say, or a message and a reply to observe."""
    conditions: list = field(default_factory=list)


@dataclass
class Suite:
    file: Path
    today: date
    cases: list[Case]

    @property
    def rows(self) -> dict[str, dict[str, str]]:
        with self.file.open(encoding="utf-8", newline="") as lines:
            return {row["ID"]: row for row in csv.DictReader(lines)}


def published(folder: Path) -> Iterator[Suite]:
    for file in sorted(folder.glob("*.csv")):
        entries = map(json.loads, file.with_suffix(".jsonl").read_text(encoding="utf-8").splitlines())
        cases = [Case(**{key: e[key] for key in Case.__annotations__ if e.get(key) is not None}) for e in entries]
        yield Suite(file, SGD_TODAY, cases)


def own() -> Iterator[Suite]:
    for file in sorted(OWN.glob("*.csv")):
        suite = Suite(file, OWN_TODAY, [])
        rows = suite.rows
        for entry in yaml.safe_load(file.with_suffix(".yaml").read_text(encoding="utf-8")):
            case = Case(entry["question"], asked=entry.get("asked", []), before=entry.get("before", []))
            case.conditions = entry["conditions"]
            found = [id for id, row in rows.items() if all(meets(row[c], op, v) for c, op, v in case.conditions)]
            case.may = [id for id in found if any(not rows[id][column] for column, *_ in case.conditions)]
            case.must = [id for id in found if id not in case.may]
            if sort := entry.get("sort"):
                ranks = {id: rank(rows[id][sort[0]]) for id in found if rows[id][sort[0]]}
                best = (max if sort[1] == "desc" else min)(ranks.values())
                case.first = [id for id in ranks if ranks[id] == best]
            suite.cases.append(case)
        yield suite


def rank(cell: object) -> float | str:
    """The benchmark's own reading of a cell, so that the product's does not score itself."""
    found = re.fullmatch(r"[£$]?([\d,.]+) ?(k|m|million)?", str(cell), re.IGNORECASE)
    return (
        float(found[1].replace(",", "")) * {"k": 1e3, "": 1}.get((found[2] or "").lower(), 1e6) if found else str(cell)
    )


def meets(cell: str, test: str, value: object) -> bool:
    if test in TESTS:
        return bool(cell) and TESTS[test](rank(cell), rank(value))
    wanted = value if isinstance(value, list) else [value]
    if test == "~":
        return any(str(words).lower() in cell.lower() for words in wanted)
    items = {rank(item.lower()) for item in (cell, *re.split("[,;] ", cell))}
    return any(rank(str(one).lower()) in items for one in wanted) == (test == "=")


def services(archive: Path, folder: Path, most: int) -> Iterator[Suite]:
    """Each search in the dialogues that the reader was not trained on, over the rows that its service returned."""
    rows: dict[str, dict[str, dict]] = {service: {} for service in SERVICES}
    searches: dict[str, list[tuple[list, str, dict]]] = {service: [] for service in SERVICES}
    with ZipFile(archive) as files:
        schema = json.loads(files.read("train/schema.json"))
        finds = {(s["service_name"], i["name"]) for s in schema for i in s["intents"] if not i["is_transactional"]}
        for file in sorted(name for name in files.namelist() if name.startswith("train/dialogues")):
            for dialogue in json.loads(files.read(file))[::HELD_OUT]:
                service, turns = dialogue["turns"][0]["frames"][0]["service"], dialogue["turns"]
                for at in range(0, len(turns), 2):
                    if service not in SERVICES or any(frame["service"] != service for frame in turns[at]["frames"]):
                        break
                    frame = turns[at + 1]["frames"][0]
                    if (call := frame.get("service_call")) and (service, call["method"]) not in finds:
                        break
                    if call and len(searches[service]) < most and frame["service_results"]:
                        before = [[turns[n]["utterance"], turns[n + 1]["utterance"]] for n in range(0, at, 2)]
                        searches[service].append((before, turns[at]["utterance"], call["parameters"]))
                        for result in frame["service_results"]:
                            row = {slot: cell for slot, cell in result.items() if not NO_COLUMN.search(slot)}
                            rows[service][json.dumps(row)] = row
    for service, name in SERVICES.items():
        table = {f"R{number}": row for number, row in enumerate(rows[service].values(), 1000)}
        slots = sorted({slot for row in table.values() for slot in row})
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as out:
            header = ["ID", *(slot.replace("_", " ").capitalize() for slot in slots)]
            csv.writer(out).writerows([header, *([id, *map(row.get, slots)] for id, row in table.items())])
        cases = []
        for before, question, wishes in searches[service]:
            wished = [(slot, value) for slot, value in wishes.items() if slot in slots]
            must = [id for id, row in table.items() if all(row.get(slot) == value for slot, value in wished)]
            cases += [Case(question, must, before=before, conditions=wished)] if must else []
        yield Suite(folder / f"{name}.csv", SGD_TODAY, cases)
