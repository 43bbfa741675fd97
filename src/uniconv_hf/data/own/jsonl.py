"""Reads the project's own format: a folder with one JSONL file a split, and optionally a schema and tables."""

import difflib
import json
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from uniconv_hf.data.corpus import SPLITS
from uniconv_hf.data.own.draft import Draft
from uniconv_hf.data.sources import read_text
from uniconv_hf.dialogue import Dialogue, Turn, flatten, nest
from uniconv_hf.errors import UniConvError, first_problem
from uniconv_hf.schema import Schema
from uniconv_hf.tables.folder import sheet_files

SPLIT_NAMES = {split: split for split in SPLITS} | dict.fromkeys(("dev", "valid", "val"), "validation")
_EXAMPLE = '{"id": "d1", "turns": [{"user": "...", "state": {"DOMAIN": {"SLOT": "value"}}}]}'
_FIXES = {
    "state": 'write it like {"DOMAIN": {"SLOT": "value"}}, with "a|b" where either value is right',
    "requested": 'write it like {"DOMAIN": ["SLOT"]}',
    "acts": 'write it like ["DOMAIN-act"]',
}


def _as_value(value: object) -> object:
    return "" if value is None else ("yes" if value else "no") if isinstance(value, bool) else value


class _Record(BaseModel):
    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)


class _Turn(_Record):
    user: str
    state: dict[str, dict[str, Annotated[str, BeforeValidator(_as_value)]]]
    requested: dict[str, list[str]] | None = None
    system: str | None = None
    acts: list[str] | None = None


class _Line(_Record):
    id: str | None = None
    turns: list[_Turn]


def read_jsonl(folder: Path) -> Draft:
    draft = Draft()
    files: dict[str, Path] = {}
    for file in sorted(path for path in folder.iterdir() if not path.name.startswith(".")):
        name, suffix = file.stem.lower(), file.suffix.lower()
        if suffix == ".jsonl" and name not in SPLIT_NAMES:
            draft.warn(file, "it is not read; name it train.jsonl, validation.jsonl or test.jsonl.")
        elif suffix == ".jsonl" and files.setdefault(SPLIT_NAMES[name], file) != file:
            draft.error(file, f"{files[SPLIT_NAMES[name]].name} is the same split; keep one.")
        elif name == "schema" and suffix in (".yaml", ".yml"):
            draft.schema = Schema.load(file)
            draft.sources.append(file)
        elif name == "tables" and file.is_dir():
            draft.table_files = sheet_files(file)
            for other in sorted(file.glob("[!.~]*.xls*")):
                draft.warn(other, "workbooks are not read; save it as 'CSV UTF-8'.")
        elif suffix in (".csv", ".tsv"):
            draft.warn(file, "it is not read; move it into tables/.")
    for split in (split for split in SPLITS if split in files):
        draft.sources.append(files[split])
        _read_split(files[split], split, draft)
    return draft


def _read_split(file: Path, split: str, draft: Draft) -> None:
    text = read_text(file)
    if text.lstrip().startswith(("[", "{\n")):
        raise UniConvError(f"{file} is one JSON document; write one dialogue a line, such as {_EXAMPLE}.")
    for number, line in enumerate(text.split("\n"), 1):
        place = f"{file}, line {number}"
        try:
            if line.strip():
                draft.add(place, split, _dialogue(_Line.model_validate(json.loads(line)), place, draft, split, number))
        except ValidationError as error:
            match error.errors()[0]["loc"]:
                case ("turns", int(turn), str(field), *_):
                    problem = first_problem(error).removeprefix(f"turns.{turn}.")
                    draft.error(f"{place}, turn {turn + 1}", f"{problem}; {_FIXES.get(field, 'write it as text')}.")
                case _:
                    draft.error(place, f"{first_problem(error)}; write a line like {_EXAMPLE}.")
        except (ValueError, RecursionError) as error:
            draft.error(place, f"not valid JSON ({getattr(error, 'msg', 'too deep')}); write a line like {_EXAMPLE}.")


def _dialogue(line: _Line, place: str, draft: Draft, split: str, number: int) -> Dialogue:
    for field in sorted({field for turn in line.turns for field in turn.model_extra or ()}):
        if close := difflib.get_close_matches(field.lower(), _Turn.model_fields, 1):
            draft.warn(place, f"the field {field!r} is not read; did you mean {close[0]!r}?")
    turns = [Turn(t.user, nest(flatten(t.state)), t.system or None, t.requested, t.acts) for t in line.turns]
    return Dialogue(line.id or f"{split}-{number}", turns)
