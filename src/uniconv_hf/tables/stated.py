"""Finds and reads a builder's schema.yaml. A slip in it must never show what it was meant to hide."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from uniconv_hf.errors import UniConvError, first_problem
from uniconv_hf.language.text import plain_name
from uniconv_hf.schema import FORMAT_VERSION, Schema, merged, read_yaml

SCHEMA_FILE = "schema.yaml"
_NAMES = re.compile(r"(?i)schema\.ya?ml(?:\.txt)?")
"""Notepad adds the last part, and Windows does not show it."""


@dataclass(frozen=True)
class Stated:
    """A builder's schema.yaml, in which any field may be missing."""

    place: str = SCHEMA_FILE
    domains: dict[str, dict[str, Any]] = field(default_factory=dict)
    variants: dict[str, str] = field(default_factory=dict)
    is_complete: bool = False
    """Whether what it does not list stays out."""

    @property
    def only_publishes(self) -> bool:
        """Such a file does not choose among a database's tables, as any other does."""
        parts = [part for own in self.domains.values() for part in (own, *own["slots"].values())]
        is_bare = all(part.keys() <= {"hidden", "table", "slots"} and not part.get("hidden") for part in parts)
        return is_bare and any("hidden" in part for part in parts) and not self.is_complete


class _Outline(BaseModel):
    """The shape of a builder's file. Its fields are checked once the inferred ones have joined them."""

    class Slot(BaseModel):
        model_config = ConfigDict(extra="allow")
        kind: str = ""
        unit: str = ""
        label: str = ""
        hidden: bool = False
        columns: list[str] = []

    class Domain(BaseModel):
        model_config = ConfigDict(extra="allow")
        key: str = ""
        hidden: bool = False
        nouns: list[str] = []
        booking: list[str] = []
        title: list[str] = []
        shown: list[str] = []
        slots: dict[str, "_Outline.Slot"] = {}

    model_config = ConfigDict(extra="forbid")
    format_version: int = 1
    complete: bool = False
    domains: dict[str, Domain]
    variants: dict[str, str] = {}
    acts: list[str] = []
    local_words: list[str] = []


def is_schema_file(file: Path) -> bool:
    return bool(_NAMES.fullmatch(file.name))


def schemas_in(folder: Path) -> list[Path]:
    try:
        return sorted(file for file in folder.iterdir() if is_schema_file(file) and file.is_file())
    except OSError:  # It is a file, or a folder that may be entered but not listed.
        return [file for name in (SCHEMA_FILE, "schema.yml") if (file := folder / name).is_file()]


def schemas_beside(path: Path) -> list[Path]:
    """Those in a folder, or else in the one above."""
    return schemas_in(path) or schemas_in(path.absolute().parent)


def hides_anything(file: Path) -> bool:
    return bool(re.search(rb"(?m)^[^#]*?\b(?:hidden|complete)\W+(?i:true|yes)", file.read_bytes()))


def read_stated(file: Path, trained: Schema) -> tuple[Schema, Stated]:
    """A whole schema of version 1 takes the trained one's place. Any other only corrects what is inferred."""
    raw = _without_blanks(read_yaml(file))
    try:
        outline = _Outline.model_validate(raw)
    except ValidationError as error:
        raise UniConvError(f"{file}: {first_problem(error)}") from None
    if outline.format_version > FORMAT_VERSION:
        raise UniConvError(f"{file}: version {outline.format_version} is newer than this release; upgrade uniconv-hf.")
    domains: dict[str, dict[str, Any]] = {}
    for name, domain in outline.domains.items():
        domains = merged(domains, {plain_name(name): _plainly_named(domain.model_dump(exclude_unset=True))})
    hides = any(fields.get("hidden") for own in domains.values() for fields in (own, *own["slots"].values()))
    stated = Stated(str(file), domains, outline.variants, outline.complete)
    if outline.format_version == 1 and not (hides or outline.complete) and any("key" in d for d in domains.values()):
        with suppress(ValidationError):
            return Schema.model_validate(raw), Stated(str(file))
    return trained, stated


def _plainly_named(own: dict[str, Any]) -> dict[str, Any]:
    """ "Cost price" and `cost_price` are one slot."""
    slots: dict[str, Any] = {}
    for name, slot in own.get("slots", {}).items():
        slots = merged(slots, {plain_name(name): slot})
    own |= {part: list(map(plain_name, own[part])) for part in ("title", "shown") if part in own}
    own |= {"key": plain_name(own["key"])} if "key" in own else {}
    own |= {"booking": ["|".join(map(plain_name, n.split("|"))) for n in own["booking"]]} if "booking" in own else {}
    return own | {"slots": slots}


def _without_blanks(raw: Any) -> Any:
    """A domain or a slot with nothing under it, which YAML reads as empty text, has no fields."""
    if isinstance(raw, dict) and isinstance(raw.get("domains"), dict):
        for name, own in raw["domains"].items():
            own = raw["domains"][name] = own or {}
            if isinstance(own, dict) and isinstance(slots := own.get("slots") or {}, dict):
                own["slots"] = {slot: fields or {} for slot, fields in slots.items()}
    return raw
