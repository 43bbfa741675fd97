"""Finds each domain's table in a folder or a SQLite file, and writes a folder of tables."""

import json
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from uniconv_hf.dialogue import Row
from uniconv_hf.errors import UniConvError
from uniconv_hf.language.text import identifier
from uniconv_hf.schema import Schema
from uniconv_hf.tables.headers import noun_of
from uniconv_hf.tables.sheets import SUFFIXES, clean_row, read_sheet
from uniconv_hf.tables.sqlite_file import read_sqlite


def read_tables(path: Path, schema: Schema) -> dict[str, list[Row]]:
    """The rows of the tables that are named after a schema's domains, with nothing inferred."""
    domains = [name for name, domain in schema.domains.items() if domain.key]
    if not path.exists():
        raise UniConvError(f"No folder of tables at {str(path)!r}; give one with a file a domain, or a SQLite file.")
    if path.is_dir() or path.suffix.lower() in SUFFIXES:
        files = table_files(sheet_files(path) if path.is_dir() else [path], domains)
        return {domain: read_sheet(file, schema.key_columns(domain)).rows for domain, file in files.items()}
    stored = read_sqlite(path, lambda name: domain_of(name, domains) is not None)
    names = _by_domain({name: name for name in stored}, domains)
    return {domain: list(filter(None, map(clean_row, stored[name]))) for domain, name in names.items()}


def write_tables(tables: Mapping[str, list[Row]], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for domain, file in table_files(sheet_files(folder), tables).items():
        if file.name != f"{domain}.json":
            raise UniConvError(f"{file} is already a table of {domain}; remove it, or save to another folder.")
    for domain, rows in tables.items():
        lines = ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
        (folder / f"{domain}.json").write_text(f"[\n{lines}\n]\n", encoding="utf-8")


def sheet_files(folder: Path) -> list[Path]:
    """Without hidden files and spreadsheets' lock files."""
    files = sorted(folder.iterdir()) if folder.is_dir() else []
    return [file for file in files if file.suffix.lower() in SUFFIXES and not file.name.startswith((".", "~"))]


def table_files(files: Iterable[Path], domains: Collection[str]) -> dict[str, Path]:
    found = _by_domain({str(file): file.stem for file in files}, domains)
    return {domain: Path(file) for domain, file in found.items()}


def domain_of(name: str, domains: Collection[str]) -> str | None:
    """The domain that a table is named after: `hotel`, `Hotels`, `hotel_db` or `hotels (1)`."""
    stems = {identifier(domain + ending): domain for ending in ("es", "s", "db", "") for domain in domains}
    return stems.get(identifier(name)) or stems.get(identifier(noun_of(name)))


def _by_domain(names: Mapping[str, str], domains: Collection[str]) -> dict[str, str]:
    """`names` has each table's place and its bare name."""
    places: dict[str, str] = {}
    for place, name in names.items():
        if (domain := domain_of(name, domains)) and places.setdefault(domain, place) != place:
            raise UniConvError(f"{places[domain]} and {place} are both tables of {domain}; remove one.")
    return places
