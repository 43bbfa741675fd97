"""Describes a SQLite database as invented tables are described, so that questions can be drawn over it."""

import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

from uniconv_hf.data.parsing.example import Invented
from uniconv_hf.data.parsing.spider import HELD_OUT
from uniconv_hf.data.reading.phrasings import Field, Table
from uniconv_hf.language.nouns import singular
from uniconv_hf.query import tree
from uniconv_hf.reading import Kind

_MOST_CELLS = 12
_YES_OR_NO = {"yes", "no", "y", "n", "true", "false", "t", "f"}
_CODED = r"\b(id|phone|email|address|details?|description|password|url|zip|postcode|comments?|text)\b"


def spider_databases(folder: Path) -> list[Invented]:
    """Those of the training questions, less the ones that are held out. `folder` is the unpacked archive."""
    lines = (folder / "spider-train.jsonl").read_text(encoding="utf-8").splitlines()
    names = {json.loads(line)["database"] for line in lines} - set(HELD_OUT)
    return [described(folder / "databases" / f"{name}.sqlite") for name in sorted(names)]


def described(file: Path) -> Invented:
    database = Invented({})
    with closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True)) as connection:
        connection.text_factory = lambda text: text.decode(errors="replace")
        names = [name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        for name in names:
            rows = connection.execute(f"""SELECT * FROM "{name.replace('"', '""')}" LIMIT 200""")
            table = database.tables[_id(name)] = Table([singular(_label(name))])
            all_rows = rows.fetchall()
            for at, (column, *_) in enumerate(rows.description):
                cells = [str(row[at]).strip().removesuffix(".0") for row in all_rows if row[at] is not None]
                table.fields[_id(column)] = _field(_label(column), [cell for cell in cells if cell], table)
        for name in names:
            keys = connection.execute('SELECT "from", "table", "to" FROM pragma_foreign_key_list(?)', (name,))
            for source, parent, target in keys:
                ends = tree.Field(_id(name), _id(source)), tree.Field(_id(parent), _id(target or source))
                if all(end.column in database.tables.get(end.table, Table([])).fields for end in ends):
                    database.links.append(tree.Link(*ends))
    return database


def _label(name: str) -> str:
    return " ".join(re.findall(r"[a-z\d]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())) or "value"


def _id(name: str) -> str:
    return re.sub(r"\W", "_", name.lower())


def _field(label: str, cells: list[str], table: Table) -> Field:
    different = list(dict.fromkeys(cells))
    if not cells or re.search(_CODED, label):
        kind = Kind.TEXT
    elif all(re.match(r"\d{4}-\d\d-\d\d", cell) for cell in cells):
        kind, different = Kind.DAY, [cell[:10] for cell in different]
    elif all(re.fullmatch(r"-?\d+(\.\d+)?", cell) for cell in cells):
        kind = Kind.NUMBER
    elif len(different) > 1 and {cell.lower() for cell in different} <= _YES_OR_NO:
        kind, different = Kind.YESNO, ["yes", "no"]
    elif (re.search(r"(name|title)$", label) or label == table.nouns[0]) and len(different) > 0.8 * len(cells):
        kind = Kind.CATEGORY if any(field.kind == Kind.NAME for field in table.fields.values()) else Kind.NAME
    else:
        kind = Kind.CATEGORY if sum(map(len, cells)) < 30 * len(cells) else Kind.TEXT
    return Field(kind, [label], different[:_MOST_CELLS])
