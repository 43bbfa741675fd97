"""Finds the tables at a path, and the schema.yaml that speaks of them."""

import logging
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from uniconv_hf.errors import UniConvError, first_problem
from uniconv_hf.language.text import plain_name
from uniconv_hf.schema import FORMAT_VERSION, Schema, read_yaml
from uniconv_hf.tables.fitting import Stated, fit, fits_domain
from uniconv_hf.tables.folder import domain_of
from uniconv_hf.tables.postgres import PostgresTables
from uniconv_hf.tables.sheet import NoRows, Sheet
from uniconv_hf.tables.sheets import DATABASES, SUFFIXES, WORKBOOKS, holds_table, read_sheets
from uniconv_hf.tables.sqlite_file import column_names, read_sqlite_sheets, table_names

logger = logging.getLogger(__name__)

SCHEMA_FILE = "schema.yaml"
MAX_TABLES = 100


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
    domains: dict[str, Domain]
    variants: dict[str, str] = {}
    acts: list[str] = []
    local_words: list[str] = []


def open_tables(
    place: Path | PostgresTables, trained: Schema, reads_schema: bool = True, schema_file: Path | None = None
) -> tuple[Schema, dict[str, Sheet]]:
    if isinstance(place, Path) and not place.exists():
        raise UniConvError(f"No folder of tables at {str(place)!r}, and no file; give a table or a folder of them.")
    if schema_file and not schema_file.is_file():
        raise UniConvError(f"No schema at {str(schema_file)!r}; give the {SCHEMA_FILE} that `uniconv init` wrote.")
    file = schema_file or (schema_beside(place) if reads_schema and isinstance(place, Path) else None)
    trained, stated = _read_schema(file, trained) if file else (trained, Stated())
    known = [*stated.domains, *(name for name, spec in trained.domains.items() if spec.key)]
    known += [str(own["table"]) for own in stated.domains.values() if "table" in own]
    unstated = None if file else trained
    if isinstance(place, Path):
        return fit(find_sheets(place, known, unstated), trained, stated)
    wanted = place.read or _wanted(place.place, place.names(), place.columns, known, unstated, file is not None)
    if not 0 < len(wanted) <= MAX_TABLES:
        problem = f"over {MAX_TABLES} tables" if wanted else "no table"
        raise UniConvError(f"{place.place} has {problem} that this user may read; grant SELECT on those to offer.")
    place.read = wanted
    return fit(place.sheets(), trained, stated)


def schema_beside(path: Path) -> Path | None:
    return next((file for place in (path, path.absolute().parent) if (file := place / SCHEMA_FILE).is_file()), None)


def table_paths(path: Path) -> list[Path]:
    """Without hidden files and spreadsheets' lock files."""
    if not path.is_dir():
        return [path]
    suffixes = (*SUFFIXES, *WORKBOOKS, *DATABASES)
    files = [file for file in sorted(path.iterdir()) if not file.name.startswith((".", "~"))]
    return [f for f in files if f.suffix.lower() in suffixes or (f.suffix.lower() == ".txt" and holds_table(f))]


def find_sheets(path: Path, known: Collection[str], trained: Schema | None = None) -> list[Sheet]:
    """In a folder, a file that cannot be read is only left out if it is not called after a `known` domain."""
    files = table_paths(path)
    if len(files) > MAX_TABLES:
        raise UniConvError(f"{path} is over the limit of {MAX_TABLES} tables; give a folder with fewer.")
    has_known = any(domain_of(file.stem, known) for file in files)
    sheets = []
    for file in files:
        try:
            is_stored = file.suffix.lower() not in (*SUFFIXES, *WORKBOOKS, ".txt", ".jsonl")
            sheets += _stored(file, known, trained, has_known and len(files) > 1) if is_stored else read_sheets(file)
        except UniConvError as error:
            is_spare = has_known or (isinstance(error, NoRows) and len(files) > 1)
            if not is_spare or domain_of(file.stem, known):
                raise
            logger.warning("%s It is left out.", error)
    if not sheets:
        raise UniConvError(f"{path} has no table; give a CSV, TSV, JSON, Excel or SQLite file, or a folder with one.")
    return sheets


def _stored(file: Path, known: Collection[str], trained: Schema | None, only_known: bool) -> list[Sheet]:
    wanted = _wanted(file, table_names(file), partial(column_names, file), known, trained, only_known)
    return read_sqlite_sheets(file, wanted.__contains__)


def _wanted(
    place: object,
    names: list[str],
    columns_of: Callable[[str], list[str]],
    known: Collection[str],
    trained: Schema | None,
    only_known: bool,
) -> list[str]:
    """A program's database holds more than its users should see. So where some tables are known, the rest stay out.

    If it is only the `trained` schema that knows them, one of them must have its domain's columns as well as its name.
    """
    wanted = [name for name in names if domain_of(name, known)]
    if trained and not only_known:
        is_meant = any(fits_domain(columns_of(name), str(domain_of(name, known)), trained) for name in wanted)
        wanted = wanted if is_meant else []
    wanted = wanted or ([] if only_known else names)
    if others := [name for name in names if name not in wanted]:
        logger.warning("%s also has %s; to use a table, list it in %s.", place, ", ".join(others), SCHEMA_FILE)
    return wanted


def _read_schema(file: Path, trained: Schema) -> tuple[Schema, Stated]:
    """A whole schema of version 1 takes the trained one's place. Any other only corrects what is inferred."""
    raw = _without_blanks(read_yaml(file))
    try:
        outline = _Outline.model_validate(raw)
    except ValidationError as error:
        raise UniConvError(f"{file}: {first_problem(error)}") from None
    if outline.format_version > FORMAT_VERSION:
        raise UniConvError(f"{file}: version {outline.format_version} is newer than this release; upgrade uniconv-hf.")
    domains = {plain_name(name): own.model_dump(exclude_unset=True) for name, own in outline.domains.items()}
    for own in domains.values():
        own["slots"] = {plain_name(name): slot for name, slot in own.get("slots", {}).items()}
        own |= {part: list(map(plain_name, own[part])) for part in ("title", "shown") if part in own}
        own |= {"key": plain_name(own["key"])} if "key" in own else {}
        own |= (
            {"booking": ["|".join(map(plain_name, n.split("|"))) for n in own["booking"]]} if "booking" in own else {}
        )
        for fields in (own, *own["slots"].values()):
            if not fields.get("hidden"):
                fields.pop("hidden", None)
    hides = any("hidden" in fields for own in domains.values() for fields in (own, *own["slots"].values()))
    if outline.format_version == 1 and not hides and any("key" in own for own in domains.values()):
        with suppress(ValidationError):
            return Schema.model_validate(raw), Stated(str(file))
    return trained, Stated(str(file), domains, outline.variants)


def _without_blanks(raw: Any) -> Any:
    """A domain or a slot with nothing under it, which YAML reads as empty text, has no fields."""
    if isinstance(raw, dict) and isinstance(raw.get("domains"), dict):
        for name, own in raw["domains"].items():
            own = raw["domains"][name] = own or {}
            if isinstance(own, dict) and isinstance(slots := own.get("slots") or {}, dict):
                own["slots"] = {slot: fields or {} for slot, fields in slots.items()}
    return raw
