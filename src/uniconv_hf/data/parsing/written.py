"""Reads the files of messages with programs that phrasings/README.md describes."""

import re
from collections.abc import Iterator
from pathlib import Path

from uniconv_hf.data.parsing.example import SEEKING, Example, Invented
from uniconv_hf.data.reading.lesson import intents
from uniconv_hf.data.reading.phrasings import Field, Table
from uniconv_hf.errors import UniConvError
from uniconv_hf.query import tree
from uniconv_hf.reading import Context, Kind

_INTENT = re.compile(r"<(\w+)> ")


def written_examples(file: Path) -> Iterator[Example]:
    tables, table, last = Invented({}), Table([]), None
    for number, line in enumerate(map(str.strip, file.read_text(encoding="utf-8").splitlines()), 1):
        command, _, rest = line.partition(" ")
        parts = [part.strip() for part in rest.split("|")]
        try:
            if command == "@database":
                tables, last = Invented({}), None
            elif command == "@table":
                table = tables.tables[parts[0]] = Table(parts[1].split(", "))
            elif command == "@column":
                name, kind, labels, cells = parts
                table.fields[name] = Field(
                    Kind[kind.lstrip("+").upper()], labels.split(", "), cells.split("; "), kind.startswith("+")
                )
            elif command == "@link":
                ends = [tree.Field(*end.split(".")) for end in rest.split()]
                if any(end.column not in tables.tables[end.table].fields for end in ends):
                    raise ValueError("a link has no such column")
                tables.links.append(tree.Link(*ends))
            elif line and not line.startswith("#"):
                last = _example(rest, tables, last) if command == "+" else _example(line, tables, None)
                yield last
        except (KeyError, ValueError, IndexError, TypeError) as error:
            raise UniConvError(f"{file}, line {number}, cannot be read ({error}); see its README.") from None


def _example(line: str, tables: Invented, before: Example | None) -> Example:
    message, program = line.split(" => ")
    possible = intents("other") if program == "none" else SEEKING
    if marked := _INTENT.match(message):
        message, possible = message[marked.end() :], intents(marked[1])
    previous = before.query if before else None
    is_of_one = previous is not None and previous.limit == 1
    context = Context.START if before is None else Context.OFFER if is_of_one else Context.LIST
    example = Example(tables, message, program, previous, context, clauses=((0, possible),))
    example.check()
    return example
