"""The catalogue of an example's tables, as one user or another might have named and cut them."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

from uniconv_hf.data.parsing.example import Invented
from uniconv_hf.data.reading.phrasings import Field
from uniconv_hf.language.nouns import plural
from uniconv_hf.query.program import Table, Token
from uniconv_hf.query.tree import Link
from uniconv_hf.reading import Kind
from uniconv_hf.schema import Domain, Schema, Slot
from uniconv_hf.tables import Database
from uniconv_hf.tables.cells import Cells
from uniconv_hf.tables.column import Column
from uniconv_hf.tables.kinds import Profile
from uniconv_hf.tables.sheet import Sheet
from uniconv_hf.understand.catalogue import Catalogue, Node

_SLOT_KINDS = {
    Kind.NAME: ("category",),
    Kind.PLACE: ("category", "place"),
    Kind.CATEGORY: ("category", "list", "place"),
    Kind.YESNO: ("boolean",),
    Kind.NUMBER: ("number",),
    Kind.TIME: ("time",),
    Kind.DAY: ("category", "list", "date"),
    Kind.TEXT: ("prose", "code", "list"),
}
"""The first, unless another is inferred."""
_DETAIL_KINDS = {Kind.NUMBER: "count", Kind.TIME: "time", Kind.DAY: "date", Kind.PLACE: "place"}
_SIZES = (24, 32, 40, 48, 80)
"""How many nodes a large database is cut down to. Small ones make a step faster."""


class _Columns:
    """An invented database, whose cells do not line up in rows."""

    def __init__(self, invented: Invented) -> None:
        domains, self._cells = {}, dict[tuple[str, str], Cells]()
        for name, table in invented.tables.items():
            own = [column for column, field in table.fields.items() if not field.is_detail]
            key = next((column for column in own if table.fields[column].kind == Kind.NAME), next(iter(own), None))
            slots = {column: _slot(field, column == key) for column, field in table.fields.items()}
            domains[name] = Domain.model_construct(slots=slots, key=key, nouns=table.nouns)
            self._cells |= {(name, column): Cells.of(table.fields[column].cells) for column in own}
        self.schema = Schema.model_construct(domains=domains)

    def has_rows(self, domain: str) -> bool:
        return True

    def has_cells(self, domain: str, slot: str) -> bool:
        return True

    def column(self, domain: str, slot: str) -> Column:
        return Column(self.schema, domain, slot, self._cells[domain, slot])


def _slot(field: Field, is_key: bool) -> Slot:
    label, words = field.labels[0], field.labels[1:]
    if field.is_detail:
        kind = _DETAIL_KINDS.get(field.kind, "choice")
        return Slot.model_validate({"kind": kind, "filter": "none", "label": label, "words": words})
    profile = Profile(Sheet("", "", {label: Cells.of(field.cells)}, range(len(field.cells))), label)
    kind = profile.kind if profile.kind in _SLOT_KINDS[field.kind] else _SLOT_KINDS[field.kind][0]
    stated = {"kind": "name" if is_key and field.kind == Kind.NAME else kind, "words": words}
    return Slot.model_validate(profile.fields(stated) | {"label": profile.label or label})


@cache
def whole_catalogue(tables: Invented | Path) -> Catalogue:
    if isinstance(tables, Invented):
        return Catalogue.of(_Columns(tables), list(tables.tables), tables.links)
    database = Database.open(tables)
    return Catalogue.of(database, database.domains, database.links)


def varied_catalogue(tables: Invented | Path, used: set[Token], rng: Random) -> Catalogue:
    """It has what is `used`. A real column has one header, and a file may be called anything."""
    whole, size = whole_catalogue(tables), rng.choice(_SIZES)
    names = {node.table for node in whole.nodes if node.token in used}
    others = sorted({node.table for node in whole.nodes} - names)
    rng.shuffle(others)
    linked = {end.table for link in whole.links for end in (link.source, link.target) if names & _ends(link)}
    for name in sorted(others, key=lambda name: name not in linked):
        if not names or sum(node.table == name or node.table in names for node in whole.nodes) <= size:
            names.add(name)
    nodes = [node for node in whole.nodes if node.table in names]
    spare = [node for node in nodes if node.token not in used and not isinstance(node.token, Table)]
    gone = set(rng.sample(spare, min(len(spare), max(len(nodes) - size - 8, 0))))
    nodes = [node for node in nodes if node not in gone]
    if len(names) == 1 and rng.random() < 0.12:
        nodes[0] = _labelled(nodes[0], "item")
    if isinstance(tables, Invented):
        nodes = [_labelled(node, rng.choice(node.labels[:1] + node.labels[:3])) for node in nodes]
    return whole.only(nodes)


def _ends(link: Link) -> set[str]:
    return {link.source.table, link.target.table}


@cache
def _labelled(node: Node, label: str) -> Node:
    return replace(node, labels=(label, plural(label)) if isinstance(node.token, Table) else (label,))
