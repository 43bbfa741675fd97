"""Expands the rules of phrasings/questions.yaml, whose head explains them, into words and their meaning at once.

A wording that does not fit the table is dropped and another is drawn, so rules state no conditions.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from random import Random

from uniconv_hf.data.parsing.sampling.columns import Column, Subject, Unfit, in_plural, stems, worded
from uniconv_hf.data.renaming import invent_word

_CHOICE = re.compile(r"\(([^()]*)\)")
_VARIABLE = re.compile(r"\$(?:(\w+):)?([a-z]+)(\d?)(?:\.([a-z]+))?")
_PART = re.compile(rf"\[[^\[\]]+\]|<[a-z_]+\d?(?: [$\w:]+)?>|{_VARIABLE.pattern}")
_TRIES = 8
_ABSENT_RATE = 0.12
_SHORTEST_WORD = 5
"""A shorter label may be an abbreviation, which could stand for anything."""
_ABOUT_A_TABLE = ("thing", "things", "table", "id")


@dataclass(frozen=True)
class Wording:
    words: str
    meaning: str
    before: str
    """The meaning of the question that it follows, if any."""


@dataclass(frozen=True)
class Rule:
    wordings: list[Wording]
    cumulative_weights: list[float]


def read_rule(text: str) -> Rule:
    groups: list[tuple[float, str, list[str]]] = [(1, "...", [])]
    for line in text.splitlines():
        weight, arrow, meaning = line.partition(" => ")
        if arrow:
            groups.append((float(weight), meaning, []))
        else:
            groups[-1][2].append(line.strip())
    weighed = [
        (Wording(words, meaning.rpartition(" >> ")[2], meaning.rpartition(" >> ")[0]), weight / len(lines))
        for weight, meaning, lines in groups
        for words in lines
    ]
    return Rule([wording for wording, _ in weighed], list(accumulate(weight for _, weight in weighed)))


@dataclass
class _Scope:
    """What one wording has bound."""

    subject: Subject
    columns: dict[str, Column]
    rules: dict[str, Wording] = field(default_factory=dict)
    values: list[str] = field(default_factory=list)
    unnamed: list[str] = field(default_factory=list)


class Expansion:
    """One message in the making. In its words and meanings, `⟦n⟧` stands for `values[n]`."""

    def __init__(
        self,
        rules: Mapping[str, Rule],
        tables: Mapping[str, Subject],
        spare_cells: Mapping[str, Sequence[str]],
        rng: Random,
    ) -> None:
        """`tables` has `self` and those of `up`, `down` and `other` that exist. `spare_cells` go by label."""
        self._rules, self._tables, self._spare_cells, self._rng = rules, tables, spare_cells, rng
        self.values: list[str] = []
        self._used: list[Column] = []

    def __call__(self, name: str, subject: Subject | None = None, it: Column | None = None) -> Wording:
        rule, used, values = self._rules[name], len(self._used), len(self.values)
        for _ in range(_TRIES):
            [wording] = self._rng.choices(rule.wordings, cum_weights=rule.cumulative_weights)
            try:
                return self._filled(wording, _Scope(subject or self._tables["self"], {"it": it} if it else {}))
            except Unfit:
                del self._used[used:], self.values[values:]
        raise Unfit

    def _filled(self, wording: Wording, scope: _Scope) -> Wording:
        # Columns are bound first, so that an unfit wording fails early and inner rules take other columns.
        for table, kind, number, _ in _VARIABLE.findall(f"{wording.before} {wording.meaning}"):
            self._table(table, scope) if kind in _ABOUT_A_TABLE else self._column(table, kind, number, scope)
        before = _PART.sub(lambda part: self._meant(part, scope), wording.before)
        scope.values.clear()
        words = wording.words
        while "(" in words:
            words = _CHOICE.sub(lambda choice: self._rng.choice(choice[1].split("|")), words)
        words = _PART.sub(lambda part: self._said(part, scope, wording.meaning), words)
        meaning = _PART.sub(lambda part: self._meant(part, scope), wording.meaning)
        for number, value in enumerate(scope.values, 1):
            meaning = meaning.replace(f"V{number}", value)
        return Wording(words, meaning.replace("...", " ".join(scope.unnamed)), before)

    def _said(self, part: re.Match[str], scope: _Scope, meaning: str, form: str = "label") -> str:
        if part[0][0] == "[":
            return self._value(part[0], scope)
        if part[0][0] == "<":
            inner = self._inner(part[0], scope)
            scope.unnamed += [inner.meaning] * (part[0] not in meaning)
            return inner.words
        table, kind, number, stated = part.groups("")
        if kind in _ABOUT_A_TABLE:
            nouns = self._table(table, scope).nouns
            noun = nouns[0] if self._rng.random() < 0.5 else self._rng.choice(nouns)
            return in_plural(noun) if kind == "things" else noun
        column, form = self._column(table, kind, number, scope), stated or form
        # A cell of another table would not tell its column, unless it has its label or is a name, a town or the like.
        may_be_absent = kind in ("cat", "name") or column.classes & {"town", "portable"}
        if form == "value" and may_be_absent and self._rng.random() < _ABSENT_RATE:
            spare = self._spare_cells.get(column.words["label"][0], ())
            if len(spare) > 2 * len(column.cells):
                return self._rng.choice(spare)
            if column.cells[0].istitle() and column.classes & {"name", "town"}:
                return " ".join(invent_word(self._rng) for _ in column.cells[0].split()[:2])
        return worded(column, form, self._rng)

    def _meant(self, part: re.Match[str], scope: _Scope) -> str:
        if part[0][0] == "[":
            return self._value(part[0], scope)
        if part[0][0] == "<":
            return self._inner(part[0], scope).meaning
        table, kind, number, _ = part.groups("")
        if kind == "table":
            return f"@{self._table(table, scope).name}"
        if kind == "id":
            ends = (self._table("down", scope).name, scope.subject.name)
            links = scope.subject.database.links
            found = next(link.target for link in links if (link.source.table, link.target.table) == ends)
        else:
            found = self._column(table, kind, number, scope).field
        return f"{found.table}.{found.column}"

    def _value(self, part: str, scope: _Scope) -> str:
        for _ in range(_TRIES):
            text = _PART.sub(lambda inner: self._said(inner, scope, part, "value"), part[1:-1])
            if text not in self.values or "$" not in part:
                self.values.append(text)
                scope.values.append(f"⟦{len(self.values) - 1}⟧")
                return scope.values[-1]
        raise Unfit

    def _inner(self, part: str, scope: _Scope) -> Wording:
        if part not in scope.rules:
            name, _, argument = part[1:-1].partition(" ")
            variable = _VARIABLE.fullmatch(argument)
            it = self._column(variable[1] or "", variable[2], variable[3], scope) if variable else None
            scope.rules[part] = self(name.rstrip("0123456789"), self._table("" if it else argument, scope), it)
        return scope.rules[part]

    def _table(self, name: str, scope: _Scope) -> Subject:
        if name and (name not in self._tables or scope.subject is not self._tables["self"]):
            raise Unfit
        return self._tables[name] if name else scope.subject

    def _column(self, table: str, kind: str, number: str, scope: _Scope) -> Column:
        if (key := table + kind + number) not in scope.columns:
            columns = self._table(table, scope).columns
            if kind == "peer":
                like = next(iter(scope.columns.values()))
                fitting = [column for column in columns.get("ordered", []) if _are_alike(column, like)]
            else:
                fitting = columns.get(kind, [])
            # A column of another table must not be one that the words could also mean in this one.
            if table == "other":
                fitting = [column for column in fitting if _is_foreign(column, scope.subject)]
            if not (fitting := [column for column in fitting if column not in self._used]):
                raise Unfit
            scope.columns[key] = self._rng.choice(fitting)
            self._used.append(scope.columns[key])
        return scope.columns[key]


def _are_alike(one: Column, other: Column) -> bool:
    """Whether it makes sense to set their cells against each other."""
    shared = one.classes & other.classes
    if "num" not in shared or one.unit != other.unit:
        return bool(shared & {"date", "time", "year"})
    return bool(one.unit or "tally" in shared or stems(one.words["label"][0]) & stems(other.words["label"][0]))


def _is_foreign(column: Column, subject: Subject) -> bool:
    if column.classes & {"common", "scale"} or min(map(len, column.words["label"])) < _SHORTEST_WORD:
        return False
    return stems(" ".join((*column.words["label"], *column.cells * ("cat" in column.classes)))).isdisjoint(
        subject.words
    )
