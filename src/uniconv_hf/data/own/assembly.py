"""Makes a corpus of a draft: its schema, its tables and its checked dialogues."""

import hashlib
import logging
from collections.abc import Collection, Mapping
from pathlib import Path

from uniconv_hf.data.corpus import SPLITS, Corpus
from uniconv_hf.data.own.checking import Conformer, check_misspelt_names, check_repeats, check_requests
from uniconv_hf.data.own.draft import Draft
from uniconv_hf.data.own.inference import infer_schema, labels_of
from uniconv_hf.data.own.wording import with_wording
from uniconv_hf.dialogue import Dialogue, Row
from uniconv_hf.errors import UniConvError
from uniconv_hf.language.text import identifier
from uniconv_hf.schema import Schema
from uniconv_hf.tables import Database
from uniconv_hf.tables.folder import table_files
from uniconv_hf.tables.sheets import Sheet, read_sheet

logger = logging.getLogger(__name__)

_WORTH_A_NOTICE = 2000


def assemble(draft: Draft, name: str) -> Corpus:
    if not draft.entries:
        errors = [problem.message for problem in draft.problems]
        raise UniConvError(errors[0] if errors else f"{name} has no dialogues; write some in train.jsonl.")
    if len(draft.entries) > _WORTH_A_NOTICE:
        logger.info("Checking %d dialogues.", len(draft.entries))
    schema, labels = draft.schema, labels_of(draft)
    tabled = {domain: spec.slots for domain, spec in schema.domains.items() if spec.key} if schema else labels
    sheets = _sheets(draft, tabled)
    if schema is None:
        schema = infer_schema(draft, labels, {domain: sheet for domain, (_, sheet) in sheets.items()})
        if not draft.declared:
            check_misspelt_names(draft, labels)
            check_requests(draft, {domain: sheet.columns for domain, (_, sheet) in sheets.items()})
    tables = _tables(draft, schema, sheets)
    splits: dict[str, list[Dialogue]] = {split: [] for split in SPLITS}
    for entry in draft.entries:
        splits[entry.split].append(Conformer(entry, schema, draft).dialogue())
    check_repeats(draft)
    files = [*draft.sources, *(file for file, _ in sheets.values())]
    digest = hashlib.sha256(b"".join(f.name.encode() + hashlib.sha256(f.read_bytes()).digest() for f in files))
    schema = with_wording(schema, splits["train"])
    return Corpus(schema, tables, splits, digest.hexdigest(), name, draft.problems, draft.schema is None)


def _sheets(draft: Draft, slots: Mapping[str, Collection[str]]) -> dict[str, tuple[Path, Sheet]]:
    """Each domain's table, by its file's name. An ontology's tables may have any name, and go by their columns."""
    domain_of = {file: domain for domain, file in table_files(draft.table_files, slots).items()}
    sheets: dict[str, tuple[Path, Sheet]] = {}
    for file in draft.table_files:
        domain = domain_of.get(file)
        try:
            if domain or draft.declared:
                sheet = read_sheet(file, draft.schema.key_columns(domain) if draft.schema and domain else ())
                free = {d: names for d, names in slots.items() if d not in sheets and d not in domain_of.values()}
                domain = domain or _best_fit(sheet, free)
        except UniConvError as error:
            (draft.error if domain and not draft.declared else draft.warn)(file, str(error).removeprefix(f"{file} "))
            continue
        if domain is None:
            names = ", ".join(f"{name}{file.suffix}" for name in slots) or "a domain that has a key in schema.yaml"
            draft.warn(file, f"the table fits no domain and is left out; name it after one: {names}.")
        elif not sheet.rows:
            draft.warn(file, "the table has no rows and is left out; add some.")
        else:
            sheets[domain] = file, sheet
    return sheets


def _best_fit(sheet: Sheet, slots: Mapping[str, Collection[str]]) -> str | None:
    columns = set(map(identifier, sheet.columns))
    shares = {domain: len(columns.intersection(map(identifier, names))) / len(names) for domain, names in slots.items()}
    best = max(shares, key=shares.__getitem__, default=None)
    return best if best and shares[best] > 0.5 else None


def _tables(draft: Draft, schema: Schema, sheets: Mapping[str, tuple[Path, Sheet]]) -> dict[str, list[Row]]:
    tables = {}
    for domain, (file, sheet) in sheets.items():
        place, slots = f"{file}, line {sheet.line}", schema.match_columns(domain, sheet.columns)
        for column in sheet.columns:
            if identifier(column) not in slots and not draft.declared:
                draft.warn(place, f"the column {column!r} matches no slot of {domain}; rename it, or add the slot.")
        for name, slot in schema.domains[domain].slots.items():
            if slot.filters and name not in slots.values():
                draft.warn(place, f"no column holds {name!r}, so nothing matches it; add one, or set filter: none.")
        try:
            tables[domain] = Database({domain: sheet.rows}, schema).rows(domain)
        except UniConvError as error:
            draft.error(file, str(error))
    for domain, spec in schema.domains.items():
        if spec.key and domain not in sheets:
            draft.warn(draft.sources[0], f"{domain} has a key but no table; add tables/{domain}.csv.")
    return tables
