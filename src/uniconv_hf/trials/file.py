"""Reads a file of test conversations."""

import datetime
import difflib
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator, model_validator

from uniconv_hf.errors import UniConvError, first_problem
from uniconv_hf.language.dates import cell_date
from uniconv_hf.schema import read_yaml

FORMAT_VERSION = 1
MAX_BYTES = 1 << 20
MAX_CONVERSATIONS, MAX_TURNS = 1000, 200

Texts = Annotated[
    list[Annotated[str, Field(min_length=1)]], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)
]
Bookings = list[dict[str, str]]


def iso_date(text: object) -> str:
    """Of any spelling that has only one reading."""
    readings = {found[:10] for day_first in (True, False) if (found := cell_date(str(text), day_first))}
    if len(readings) != 1:
        raise ValueError(f"{text!r} is {'ambiguous' if readings else 'no date'}; write it as YYYY-MM-DD")
    return readings.pop()


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _has_known_fields(cls, raw: Any) -> Any:
        if not isinstance(raw, dict):
            raise ValueError(f"this must have fields, such as {', '.join(list(cls.model_fields)[:3])}")
        fields = {name.strip().lower(): value for name, value in raw.items()}
        if unknown := [name for name in fields if name not in cls.model_fields]:
            close = difflib.get_close_matches(unknown[0], cls.model_fields, 1)
            raise ValueError(f"{unknown[0]!r} is no field; use {', '.join(close or cls.model_fields)}")
        return fields


class Step(_Part):
    say: str = Field(min_length=1)
    rows: Texts | None = None
    """The names of all the matches, in any order."""
    first: str | None = None
    count: int | None = None
    words: Texts = []
    never: Texts = []
    bookings: Bookings | None = None
    """All those that stand after this turn, oldest first."""

    @model_validator(mode="before")
    @classmethod
    def _may_be_only_a_message(cls, raw: Any) -> Any:
        return {"say": raw} if isinstance(raw, str) else raw

    @field_validator("bookings")
    @classmethod
    def _with_iso_dates(cls, bookings: Bookings | None) -> Bookings | None:
        return bookings and [
            {n.lower(): iso_date(v) if n.lower() == "date" else v for n, v in b.items()} for b in bookings
        ]

    @property
    def expects(self) -> bool:
        return bool(self.words or self.never) or any(
            own is not None for own in (self.rows, self.first, self.count, self.bookings)
        )


class Trial(_Part):
    name: str = ""
    turns: list[Step] = Field(min_length=1, max_length=MAX_TURNS)

    @model_validator(mode="after")
    def _can_fail(self) -> Self:
        if not any(step.expects for step in self.turns):
            raise ValueError("no turn expects anything; add rows, first, count, words, never or bookings to one")
        return self


class Trials(_Part):
    """The paths are relative to the file."""

    conversations: list[Trial] = Field(min_length=1, max_length=MAX_CONVERSATIONS)
    database: str | None = None
    today: Annotated[datetime.date, BeforeValidator(iso_date)] | None = None
    contact: Texts = []
    confirm: str = "doubtful"
    wording: str | None = None
    format_version: int = FORMAT_VERSION


def read_trials(file: Path) -> Trials:
    if not file.is_file():
        raise UniConvError(f"No file at {str(file)!r}; give a YAML file of conversations.")
    if file.stat().st_size > MAX_BYTES:
        raise UniConvError(f"{file} is over the limit of {MAX_BYTES >> 20} MiB; split it.")
    raw = read_yaml(file, is_strict=True)
    if isinstance(raw, dict) and raw.get("format_version", "1") != str(FORMAT_VERSION):
        raise UniConvError(f"{file} has a format_version that this release cannot read; upgrade uniconv-hf.")
    try:
        return Trials.model_validate({"conversations": raw} if isinstance(raw, list) else raw)
    except ValidationError as error:
        parts = error.errors()[0]["loc"]
        place = ", ".join(
            f"{name.removesuffix('s')} {at + 1}"
            for name, at in pairwise(parts)
            if isinstance(name, str) and isinstance(at, int)
        )
        problem = first_problem(error).removeprefix(".".join(map(str, parts)) + ": ")
        field = f"{parts[-1]}: " if parts and isinstance(parts[-1], str) else ""
        raise UniConvError(f"{file}{', ' * bool(place)}{place}: {field}{problem}.") from None
