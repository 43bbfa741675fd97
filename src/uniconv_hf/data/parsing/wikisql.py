"""WikiSQL's questions as examples, which teach the linking of words to columns.

No rows come with them, so a table is the union of what its questions name, and a column with few cells borrows some
from columns of the same label. The corpus's aggregates are not used: one is read from the words where they leave no
doubt, and a question that may or may not have one is dropped.
"""

import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from uniconv_hf.data.parsing.example import Example, Invented
from uniconv_hf.data.parsing.locating import places_of
from uniconv_hf.data.parsing.pointing import written
from uniconv_hf.data.parsing.sets import Unconvertible
from uniconv_hf.data.reading.phrasings import Field, Table
from uniconv_hf.language.dates import month_of
from uniconv_hf.language.text import plain_name
from uniconv_hf.query import tree
from uniconv_hf.query.program import Invalid
from uniconv_hf.reading import Kind

TABLES = 3000
_FEWEST_COLUMNS = 4
_FEWEST_CELLS = 3
_NOUNS = ("record", "entry", "row", "item", "result", "listing", "table", "sheet")
_PLACES_IN_A_SERIES = ("year", "season", "week", "game", "round", "rank", "pick", "position")
_OPERATORS: dict[str, tree.Operator] = {"=": "in", ">": "more_than", "<": "less_than"}
_NUMBER = re.compile(r"[-$£€]?(?:\d[\d,]*\.?\d*|\.\d+)%?")
_STATISTICS: dict[tree.Statistic, str] = {
    "mean": "average|mean|avg",
    "sum": "sum|total(?! number)(?! amount)",
    "highest": "highest|largest|greatest|biggest|maximum|max|most recent|most|latest",
    "lowest": "lowest|smallest|least|fewest|minimum|min|earliest",
}
_COMPUTING = re.compile(
    rf"\b(?:{'|'.join(_STATISTICS.values())}|total|how many|number of|amount of|count|best|worst|top|first|last)\b"
)
_INEXACT = re.compile(r"(?i)at least|at most|\bor (?:more|less|fewer|\w+er|above|below)\b|\bnot?\b|n't|other than")

Line = dict[str, Any]


def wikisql_examples(file: Path) -> Iterator[Example]:
    """Of the tables that have the most questions."""
    by_table: dict[str, list[Line]] = defaultdict(list)
    by_label: dict[str, list[str]] = defaultdict(list)
    for line in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
        by_table[line["table"]].append(line)
        for label, _, cell in line["conditions"]:
            by_label[label].append(cell)
    wide = [name for name, lines in by_table.items() if len(_cells(lines)) >= _FEWEST_COLUMNS]
    for name in sorted(wide, key=lambda name: -len(by_table[name]))[:TABLES]:
        table = _table(by_table[name], by_label, random.Random(name))
        tables = Invented({table.nouns[0]: table})
        for line in by_table[name]:
            with suppress(Unconvertible, Invalid):
                message = " ".join(line["question"].split())
                example = Example(tables, message, f"new {written(_query(line, message, table), message)}")
                example.check()
                yield example


def _cells(lines: list[Line]) -> dict[str, list[str]]:
    cells: dict[str, list[str]] = {line["asked"]: [] for line in lines}
    for label, _, cell in (condition for line in lines for condition in line["conditions"]):
        if cell.lower() not in map(str.lower, cells.setdefault(label, [])):
            cells[label].append(cell)
    return {label: own for label, own in cells.items() if plain_name(label)}


def _table(lines: list[Line], by_label: dict[str, list[str]], chance: random.Random) -> Table:
    table, columns = Table([chance.choice(_NOUNS)]), list(_cells(lines).items())
    chance.shuffle(columns)
    for label, cells in columns:
        others = chance.sample(by_label[label], min(len(by_label[label]), 12))
        kinds = Counter(map(_kind, cells or others))
        kind = kinds.most_common(1)[0][0] if kinds else _kind_by_questions(label, lines)
        borrowed = [cell for cell in others if _kind(cell) == kind and cell.lower() not in map(str.lower, cells)]
        cells = list(dict.fromkeys([*cells, *borrowed]))[: max(len(cells), _FEWEST_CELLS)]
        chance.shuffle(cells)
        table.fields.setdefault(plain_name(label), Field(kind, [label], cells))
    return table


def _kind(cell: str) -> Kind:
    words = re.findall(r"\w+", cell.lower())
    if _NUMBER.fullmatch(cell):
        return Kind.NUMBER
    if len(words) <= 4 and any(map(month_of, words)) and any(word[0].isdigit() for word in words):
        return Kind.DAY
    return Kind.NAME if len(words) > 1 and all(map(str.isalpha, words)) else Kind.CATEGORY


def _kind_by_questions(label: str, lines: list[Line]) -> Kind:
    asking = " ".join(line["question"].lower() for line in lines if line["asked"] == label)
    return Kind.NUMBER if re.search(rf"\b(?:{'|'.join(_STATISTICS.values())}|how much)\b", asking) else Kind.CATEGORY


def _query(line: Line, message: str, table: Table) -> tree.Query:
    name, filters = table.nouns[0], []
    for label, sign, cell in line["conditions"]:
        is_number = _field(table, label).kind == Kind.NUMBER
        if sign != "=" and (not is_number or _INEXACT.search(message)):
            raise Unconvertible("a bound is unclear")
        if not places_of(cell.lower(), message):
            raise Unconvertible("the message lacks a value")
        filters.append(tree.Where(name, tree.Condition(plain_name(label), _OPERATORS[sign], (cell.lower(),))))
    return tree.Query(name, select=(_selected(line, message, table),), filters=tuple(filters))


def _field(table: Table, label: str) -> Field:
    if (field := table.fields.get(plain_name(label))) is None or field.labels != [label]:
        raise Unconvertible("a label gives no name of its own")
    return field


def _selected(line: Line, message: str, table: Table) -> tree.Term:
    """The asked column's label is marked, and other labels and cells are hidden, as "total" may be one."""
    field, kind = tree.Field(table.nouns[0], plain_name(line["asked"])), _field(table, line["asked"]).kind
    text = message.lower()
    marks = [(said.lower(), "·") for label, _, cell in line["conditions"] for said in (cell, label)]
    marks += [(line["asked"], "§"), (re.sub(r" ?\(.*", "", line["asked"]).removesuffix("s"), "§")]
    for said, mark in sorted(marks, key=lambda one: -len(one[0])):
        text = re.sub(rf"(?<!\w){re.escape(said)}s?(?!\w)", mark, text) if said else text
    cues = _COMPUTING.findall(text)
    is_amount = kind == Kind.NUMBER and line["asked"] not in _PLACES_IN_A_SERIES and "how many times" not in text
    if not cues or (cues == ["how many"] and is_amount):
        return field
    if cues == ["how many"] and "how many times" in text and "§" not in text:
        return tree.Count(field.table)
    if cues == ["how many"] and re.search("how many (different|distinct|unique) §", text):
        return tree.Aggregate("distinct_count", field)
    for statistic, words in _STATISTICS.items():
        found = re.search(rf"\b(?:{words}) (?:(?:number|amount|value) of |of (?:all )?(?:the )?)?§", text)
        is_fit = kind == Kind.NUMBER or (kind == Kind.DAY and statistic in ("lowest", "highest"))
        if found and is_fit and not _COMPUTING.search(text.replace(found[0], "")):
            return tree.Aggregate(statistic, field)
    raise Unconvertible("an aggregate is unclear")
