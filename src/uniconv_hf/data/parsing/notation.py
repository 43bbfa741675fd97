"""Programs as text, as docs/programs.md writes them."""

import re
from dataclasses import dataclass

from uniconv_hf.language.grammar import parse_positions
from uniconv_hf.language.measures import said_measure
from uniconv_hf.query.program import (
    COMPARISONS,
    END,
    KEYWORDS,
    OF_LETTERS,
    Invalid,
    Program,
    Table,
    Token,
    Value,
    Wish,
    read_program,
)
from uniconv_hf.query.tree import Condition, Field, Operator, Term

_TOKEN = re.compile(r"\[([^\[\]]+)\](?:#(\d))?|\{([^{}]+)\}|\S+")
_UNSPOKEN: dict[str, tuple[Operator, tuple[str, ...]]] = {
    "yes": ("in", ("yes",)),
    "no": ("in", ("no",)),
    "empty": ("is_empty", ()),
    "filled": ("is_filled", ()),
    "little": ("at_most", ("1",)),
    "lower": ("less_than", ("1",)),
    "much": ("at_least", ("1",)),
    "higher": ("more_than", ("1",)),
}


def tokens_of(program: str, message: str | None) -> list[Token]:
    """With the end added. Without a message, values have no place."""
    tokens: list[Token] = []
    tables: list[str] = []  # The table of each bracket that is open.
    for found in _TOKEN.finditer(program):
        word = found[0]
        if found[3] or (found[1] and message is None):
            tokens.append(Value((found[3] or found[1]).lower()))
        elif found[1]:
            tokens.append(_located(found[1], int(found[2] or 1), str(message)))
        elif word.startswith("@"):
            if not tokens or tokens[-1] != "count":
                tables[-1:] = [word[1:]]
            tokens.append(Table(word[1:]))
        elif "." in word and tables:
            table, _, column = word.partition(".")
            tokens.append(Field(table or tables[-1], column))
        elif word in KEYWORDS:
            tables = tables + tables[-1:] if word == "(" else tables[:-1] if word == ")" else tables
            tokens.append(word)
        else:
            raise Invalid(f"{word!r} is no keyword")
    return [*tokens, END]


def quoted(message: str, start: int, end: int) -> str:
    """The notation for these very characters, which should be whole words."""
    text = message[start:end]
    earlier = sum(found.start() < start for found in _occurrences(text, message))
    return f"[{text}]" + f"#{earlier + 1}" * bool(earlier)


def as_written(program: str, message: str | None = None) -> Program:
    """What a program says if its values are taken as they stand. It raises `Invalid` if it breaks the grammar."""
    return read_program(tokens_of(program, message), _AsWritten())


def _occurrences(text: str, message: str) -> list[re.Match[str]]:
    before, after = (r"(?<![^\W_])" if text[0].isalnum() else ""), (r"(?![^\W_])" if text[-1].isalnum() else "")
    return list(re.finditer(before + re.escape(text) + after, message, re.IGNORECASE))


def _located(text: str, nth: int, message: str) -> Value:
    if len(found := _occurrences(text, message)) < nth:
        raise Invalid(f"the message lacks the words {text!r}")
    return Value(found[nth - 1][0], found[nth - 1].span())


@dataclass(frozen=True)
class _AsWritten:
    def wish(self, field: Field, relation: str, values: tuple[Value, ...]) -> Wish:
        said = (COMPARISONS | OF_LETTERS).get(relation, "in"), tuple(value.text.lower() for value in values)
        return Wish(field, relation, values, (Condition(field.column, *_UNSPOKEN.get(relation, said)),))

    def number(self, value: Value, of: Term) -> float:
        measure = said_measure({"once": "1", "twice": "2", "single": "1"}.get(value.text.lower(), value.text))
        if measure is None:
            raise Invalid(f"{value.text!r} is no number")
        return measure.number

    def place(self, value: Value) -> int:
        if len(places := parse_positions(value.text, 0)) != 1:
            raise Invalid(f"{value.text!r} is no place")
        return places[0]

    def check(self, term: Term) -> None:
        """The columns' kinds are not known here."""
