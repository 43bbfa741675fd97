"""Finds the links between tables, and writes each into its slot's `refers_to`, so that the schema carries them.

What the builder stated comes first, then the source's foreign keys, then inference. A wrong link gives wrong answers
and a missing one only a refusal, so inference asks for much: numbers link only where the headers agree.
"""

import logging
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from uniconv_hf.language.nouns import singular
from uniconv_hf.language.text import identifier
from uniconv_hf.query.tree import Field
from uniconv_hf.schema import NO_LINK
from uniconv_hf.tables.cells import Cells
from uniconv_hf.tables.column import items_of
from uniconv_hf.tables.folder import domain_of
from uniconv_hf.tables.sheet import Origin, Sheet

logger = logging.getLogger(__name__)

_WHOLE = re.compile(r"0*(\d+?)(?:\.0+)?")
_IDENTIFYING = ("id", "code", "number", "key", "ref", "reference", "sku", "name")
_LINKABLE = ("code", "name", "category", "place", "text", "number", "list")
_SAMPLED = 200
_FOUND = 0.8
"""The share of a column's cells that must be keys where the headers agree, since some rows may have been deleted."""


def loose_key(cell: str) -> str:
    """The form in which cells link if none is spelt alike: without case, and 7 for 007 and 7.0."""
    whole = _WHOLE.fullmatch(cell)
    return whole[1] if whole else cell.casefold()


def find_field(origins: Mapping[str, Origin], table: str, column: str) -> Field | None:
    """By the source's names or the schema's, in any case."""
    if (domain := find_domain(origins, table)) is None:
        return None
    headers = origins[domain].headers
    slots = {identifier(slot): slot for slot in headers} | {identifier(header): s for s, header in headers.items()}
    return Field(domain, slots[identifier(column)]) if identifier(column) in slots else None


def find_domain(origins: Mapping[str, Origin], table: str) -> str | None:
    names = {identifier(domain): domain for domain in origins}
    names |= {identifier(origin.table): domain for domain, origin in origins.items()}
    return names.get(identifier(table))


def add_links(domains: Mapping[str, dict[str, Any]], tables: Mapping[str, Sheet], fixed: Collection[Field]) -> None:
    """Sets `refers_to` in the domains' fields. No link is inferred from a `fixed` slot."""
    origins = {domain: sheet.origin for domain, sheet in tables.items() if sheet.origin}
    columns = {
        Field(domain, slot): _Column(Field(domain, slot), domains[domain], cells)
        for domain, sheet in tables.items()
        for slot, cells in sheet.cells.items()
    }
    stated = {field: column.slot["refers_to"] for field, column in columns.items() if "refers_to" in column.slot}
    links = _declared(tables, origins, columns)
    for field, name in stated.items():
        links.pop(field, None)
        table, _, column = str(name).rpartition(".")
        if target := find_field(origins, find_domain(origins, table) or domain_of(table, origins) or "", column):
            links[field] = target
        elif name != NO_LINK:
            logger.warning("%s refers to %r, which is no `table.column` in use; correct it.", field.column, name)
    joined = {frozenset((source.table, target.table)) for source, target in links.items()}
    targets = [column for column in columns.values() if len(tables) > 1 and column.identifies]
    sources = [column for field, column in columns.items() if not (field in links or field in stated or field in fixed)]
    for source, found in _inferred(sources, targets, joined):
        links[source] = found
    for source, target in links.items():
        columns[source].slot["refers_to"] = f"{target.table}.{target.column}"
        for end in (columns[source], columns[target]):
            if end.slot.get("kind") == "list" and (end.field == target or end.is_among(columns[target])):
                end.slot["kind"] = "category"  # "Quill, Ada" is one name.
            if end.slot.get("kind") == "boolean" and {*end.cells.distinct} <= {"", "0", "1"}:
                end.slot["kind"] = "code"


@dataclass
class _Column:
    field: Field
    domain: dict[str, Any]
    cells: Cells

    @property
    def slot(self) -> dict[str, Any]:
        return self.domain["slots"][self.field.column]

    @cached_property
    def words(self) -> list[str]:
        return (self.slot.get("label") or self.field.column.replace("_", " ")).split()

    @cached_property
    def nouns(self) -> list[str]:
        return [identifier(noun) for noun in (self.field.table, *self.domain.get("nouns", ()))]

    @property
    def is_unique(self) -> bool:
        return 0 < self.cells.filled == len(self.cells.distinct) - 1

    @property
    def is_linkable(self) -> bool:
        return self.slot.get("kind", "text") in _LINKABLE and not self.slot.get("unit") and self.cells.filled > 0

    @property
    def is_called_a_key(self) -> bool:
        return self.words[-1] in _IDENTIFYING or "".join(self.words) in [f"{noun}id" for noun in self.nouns]

    @property
    def identifies(self) -> bool:
        is_key = self.field.column == self.domain["key"] or self.slot.get("kind") == "code"
        is_single = self.slot.get("kind") != "list"
        return self.is_linkable and is_single and (is_key or self.is_called_a_key) and self.is_unique

    @cached_property
    def keys(self) -> set[str]:
        return set(map(loose_key, self.cells.distinct[1:]))

    def is_among(self, other: "_Column") -> bool:
        return all(loose_key(cell) in other.keys for cell in self.cells.distinct[1:])

    @cached_property
    def sample(self) -> list[str]:
        cells = self.cells.distinct[1 :: len(self.cells.distinct) // _SAMPLED + 1]
        cells = [item for cell in cells for item in items_of(cell)] if self.slot.get("kind") == "list" else cells
        return list(dict.fromkeys(map(loose_key, cells)))


def _declared(
    tables: Mapping[str, Sheet], origins: Mapping[str, Origin], columns: Mapping[Field, _Column]
) -> dict[Field, Field]:
    """One column of a key of several would join rows that the whole key does not, unless it is unique by itself."""
    links: dict[Field, Field] = {}
    for domain, sheet in tables.items():
        for key in sheet.foreign_keys:
            source = find_field({domain: origins[domain]}, domain, key.column)
            target = find_field(origins, key.table, key.target)
            if source and target and source != target and (not key.is_part or columns[target].is_unique):
                links.setdefault(source, target)
    return links


def _inferred(
    sources: Sequence[_Column], targets: Sequence[_Column], joined: Collection[frozenset[str]]
) -> list[tuple[Field, Field]]:
    """Each column's best target. Two tables are linked only by the best evidence that there is between them."""
    found = [
        (evidence, source.field, target.field)
        for target in targets
        for source in sources
        if source.field.table != target.field.table and {source.field.table, target.field.table} not in joined
        if source.is_linkable and (evidence := _evidence(source, target))
    ]
    links: dict[Field, Field] = {}
    best: dict[frozenset[str], tuple[int, Field]] = {}
    for evidence, start, end in sorted(found, key=lambda link: -link[0]):
        if start in links or end in links:
            continue
        if best.setdefault(frozenset((start.table, end.table)), (evidence, end)) == (evidence, end):
            links[start] = end
    return list(links.items())


def _evidence(source: _Column, target: _Column) -> int:
    """3 if the header names the target's table, 2 if the headers are one, 1 for cells alone, and 0 for too little."""
    header, own = "".join(source.words), "".join(target.words)
    endings = ("", own, *_IDENTIFYING)
    tails = {"".join(source.words[at:]) for at in range(len(source.words))}
    tails |= {singular(header)} if source.slot.get("kind") == "list" else set()
    names_table = any(noun + ending in tails for noun in target.nouns for ending in endings)
    is_own_key = source.is_unique and any(noun + ending == header for noun in source.nouns for ending in endings)
    is_alike = header == own and header not in _IDENTIFYING
    if all(key.replace(".", "").lstrip("-").isdecimal() for key in source.sample):
        is_the_key = own in _IDENTIFYING or any(own == noun + end for noun in target.nouns for end in _IDENTIFYING)
        names_table &= is_the_key or is_alike
        is_alike &= target.is_called_a_key
        if not (names_table or is_alike):
            return 0
    share = sum(key in target.keys for key in source.sample) / len(source.sample)
    if names_table or is_alike:
        return 0 if share < _FOUND or is_own_key else 2 + names_table
    return int(share == 1 and len(source.sample) > 1 and max(map(len, source.sample)) > 1 and not is_own_key)
