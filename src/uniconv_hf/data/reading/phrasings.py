"""Reads the files of labelled messages that phrasings/README.md describes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from uniconv_hf.errors import UniConvError
from uniconv_hf.reading import Context, Intent, Kind, Role

NO_COLUMN = "?"
CONTACT = "contact"
"""Any table's column for the name that a booking is for."""
ANY_CONTEXT = "any"
_MARK = re.compile(r"<(\w+)> ?|\[([^\[\]]+)\]\((\w+)(?: ([\w?]+))?\)")


@dataclass(frozen=True)
class Field:
    """A column of an invented table."""

    kind: Kind
    labels: list[str]
    cells: list[str]
    is_detail: bool = False


@dataclass(eq=False)
class Table:
    nouns: list[str]
    fields: dict[str, Field] = field(default_factory=dict)
    is_a_service: bool = False
    """It has a column for all that its users say, as few tables do."""


@dataclass(frozen=True)
class Piece:
    """A run of words with one label."""

    text: str
    intent: Intent
    role: Role = Role.NONE
    column: str | None = None


@dataclass(frozen=True)
class Phrasing:
    table: Table
    context: str
    asked: str | None
    """The column that the assistant asked for."""
    pieces: list[Piece]


def read_phrasings(*files: Path) -> tuple[dict[str, Table], list[Phrasing]]:
    """A table must be declared before it is used."""
    tables: dict[str, Table] = {}
    phrasings, table = [], Table([])
    for file in files:
        for number, line in enumerate(map(str.strip, file.read_text(encoding="utf-8").splitlines()), 1):
            command, _, rest = line.partition(" ")
            parts = [part.strip() for part in rest.split("|")]
            try:
                if command == "@table":
                    table = tables[parts[0]] = Table(parts[1].split(", "))
                elif command == "@column":
                    name, kind, labels, cells = parts
                    table.fields[name] = Field(
                        Kind[kind.lstrip("+").upper()], labels.split(", "), cells.split("; "), kind.startswith("+")
                    )
                elif command == "@use":
                    table = tables[rest]
                elif line and not line.startswith("#"):
                    phrasings.append(parse(line, table))
            except (KeyError, ValueError, IndexError) as error:
                raise UniConvError(f"{file}, line {number}, cannot be read ({error}); see its README.") from None
    return tables, phrasings


def parse(line: str, table: Table) -> Phrasing:
    head, text = line.split(" :: ")
    context, _, asked = head.partition(" ")
    pieces = list(_pieces(text))
    if context != ANY_CONTEXT and (Context(context) in (Context.ASK, Context.NEED)) != bool(asked):
        raise ValueError("only ask and need take a column")
    if unknown := {asked, *(piece.column for piece in pieces)} - {*table.fields, NO_COLUMN, CONTACT, None, ""}:
        raise ValueError(f"no column {unknown.pop()}")
    return Phrasing(table, context, asked or None, pieces)


def _pieces(text: str) -> Iterator[Piece]:
    if not text.startswith("<") or re.search(r"[\[\]]", _MARK.sub("", text)):
        raise ValueError("it needs a first move and whole spans")
    intent, at = Intent.CHAT, 0
    for mark in _MARK.finditer(text):
        if mark.start() > at:
            yield Piece(text[at : mark.start()], intent)
        at = mark.end()
        if mark[1]:
            intent = Intent[mark[1].upper()]
            continue
        role = Role[mark[3].upper()]
        if (role in (Role.NTH, Role.THING, Role.TOP, Role.WHOLE)) == bool(mark[4]):
            raise ValueError("every role but nth, thing, top and whole takes a column")
        yield Piece(mark[2], intent, role, mark[4])
    if text[at:]:
        yield Piece(text[at:], intent)


def read_synonyms(file: Path) -> dict[str, list[str]]:
    synonyms: dict[str, list[str]] = {}
    for line in file.read_text(encoding="utf-8").splitlines():
        if line.strip() and not line.startswith("#"):
            cell, _, others = line.partition("\t")
            synonyms.setdefault(cell, []).extend(other.strip() for other in others.split(";"))
    return synonyms
