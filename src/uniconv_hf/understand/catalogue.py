"""A database as the parser knows it: one node for each table and each column, with their labels and links."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Protocol, Self

import numpy as np

from uniconv_hf.agent.questions import is_detail
from uniconv_hf.language.dates import weekday_of
from uniconv_hf.language.measures import MONEY
from uniconv_hf.language.nouns import plural
from uniconv_hf.language.text import stem, value_keys
from uniconv_hf.models.parser.inputs import Relation, Trait
from uniconv_hf.query.program import Table
from uniconv_hf.query.tree import Field, Link
from uniconv_hf.reading import CELLS_SHOWN, Column, Kind
from uniconv_hf.schema import REFERENCE, Schema, Slot
from uniconv_hf.tables.column import Column as Cells
from uniconv_hf.tables.inference import is_price
from uniconv_hf.tables.words import FILLERS

_KINDS = {"place": Kind.PLACE, "boolean": Kind.YESNO, "time": Kind.TIME, "count": Kind.NUMBER, "number": Kind.NUMBER}
_KINDS |= {"date": Kind.DAY, "code": Kind.TEXT, "prose": Kind.TEXT, "name": Kind.NAME}
_USUAL_CELLS = {Kind.NUMBER: ["2", "4"], Kind.TIME: ["09:15", "17:40"], Kind.DAY: ["monday", "friday"]}
_CELLS_DESCRIBED = 8
MAX_CLOSED_VALUES = 300
"""The cells of a column with more are not compared by meaning or by their initials."""


class Tables(Protocol):
    """A `Database`, or in training the columns of an invented one."""

    schema: Schema

    def has_rows(self, domain: str) -> bool: ...

    def has_cells(self, domain: str, slot: str) -> bool: ...

    def column(self, domain: str, slot: str) -> Cells: ...


@dataclass(frozen=True, eq=False)
class Node:
    token: Table | Field
    labels: tuple[str, ...]
    """The first is the one that the parser reads. A message may use any."""
    traits: tuple[Trait, ...]
    slot: Slot | None = None
    kind: Kind | None = None
    examples: tuple[str, ...] = ()
    cells: Cells | None = None
    """None for a table, and for a booking's detail."""

    @property
    def table(self) -> str:
        return self.token.name if isinstance(self.token, Table) else self.token.table

    @cached_property
    def label_stems(self) -> list[tuple[str, ...]]:
        return [stems for label in self.labels if (stems := tuple(map(stem, value_keys(label))))]

    @cached_property
    def is_worded(self) -> bool:
        """Whether its cells are found by their spelling, and not by their size."""
        is_measured = self.kind in (Kind.NUMBER, Kind.TIME, Kind.YESNO) or (self.slot and self.slot.kind == "date")
        return self.cells is not None and not is_measured

    @cached_property
    def initials(self) -> dict[str, str]:
        """The cells of several words, by their first letters, where no other cell has the same."""
        cells = self.cells.spellings.values() if self.cells and len(self.cells.items) <= MAX_CLOSED_VALUES else ()
        found: dict[str, list[str]] = {}
        for cell in cells:
            if len(keys := [key for key in value_keys(cell) if key not in FILLERS]) > 1:
                found.setdefault("".join(key[0] for key in keys), []).append(cell)
        return {letters: own[0] for letters, own in found.items() if len(own) == 1}

    @cached_property
    def column(self) -> Column:
        """As the reader is shown it."""
        return Column(self.labels[0], self.kind or Kind.NAME, self.examples[:CELLS_SHOWN], Trait.DETAIL in self.traits)


@dataclass(frozen=True, eq=False)
class Catalogue:
    """It holds for one revision of the database."""

    nodes: tuple[Node, ...]
    """Each table is followed by its columns."""
    links: tuple[Link, ...]
    variant: Callable[[str], str]
    """The spelling that another counts as."""

    @classmethod
    def of(cls, database: Tables, domains: Sequence[str], links: Sequence[Link]) -> Self:
        nodes = [node for domain in domains for node in _nodes(database, domain, links)]
        return cls(tuple(nodes), tuple(links), database.schema.variant)

    def only(self, nodes: Sequence[Node]) -> Self:
        return replace(self, nodes=tuple(nodes))

    def prepare(self) -> None:
        """Builds the indexes now, so that no user waits for one."""
        for node in self.nodes:
            if node.cells and node.slot:
                node.cells.prepare(
                    by_value=node.is_worded and node.slot.kind != "prose",
                    by_words=node.is_worded and node.slot.kind != "code",
                )

    @cached_property
    def places(self) -> dict[Table | Field, int]:
        return {node.token: place for place, node in enumerate(self.nodes)}

    def __getitem__(self, token: Table | Field) -> Node:
        return self.nodes[self.places[token]]

    def columns(self, table: str) -> list[Node]:
        return [node for node in self.nodes if node.table == table and node.slot]

    def are_linked(self, first: str, second: str) -> bool:
        """Whether they are one table, or some path of links joins them."""
        reached, ends = {first}, [{link.source.table, link.target.table} for link in self.links]
        while more := {table for pair in ends if pair & reached for table in pair} - reached:
            reached |= more
        return second in reached

    @cached_property
    def owners(self) -> np.ndarray:
        """The place of each node's table."""
        return np.array([self.places[Table(node.table)] for node in self.nodes])

    @cached_property
    def is_table(self) -> np.ndarray:
        """For each node."""
        return self.owners == np.arange(len(self.nodes))

    @cached_property
    def relations(self) -> np.ndarray:
        owners, places = self.owners, self.places
        is_table, is_same = self.is_table, owners[:, None] == owners
        found = np.where(is_same, Relation.SAME_TABLE, Relation.OTHER_TABLE)
        found[is_same & is_table], found[is_same & is_table[:, None]] = Relation.OF_TABLE, Relation.HAS_COLUMN
        for link in self.links:
            first, second = (places.get(Table(end.table)) for end in (link.source, link.target))
            if first is not None and second is not None and first != second:
                found[np.ix_(owners == first, owners == second)] = Relation.LINKED_TABLE
                found[np.ix_(owners == second, owners == first)] = Relation.LINKED_TABLE
                found[first, second], found[second, first] = Relation.TABLE_REFERS, Relation.TABLE_REFERRED
        for link in self.links:
            if link.source in places and link.target in places:
                source, target = places[link.source], places[link.target]
                found[source, target], found[target, source] = Relation.REFERS, Relation.REFERRED
        np.fill_diagonal(found, Relation.SELF)
        return found


def _nodes(database: Tables, domain: str, links: Sequence[Link]) -> list[Node]:
    schema, spec = database.schema, database.schema.domains[domain]
    nouns = list(dict.fromkeys([*spec.nouns, domain.replace("_", " ")]))
    nodes = [Node(Table(domain), tuple(dict.fromkeys([*nouns, *map(plural, nouns)])), (Trait.TABLE,))]
    is_emptied = spec.key is not None and not database.has_rows(domain)  # A live table may be so for a while.
    for name, slot in spec.slots.items():
        if name == REFERENCE or slot.hidden:
            continue
        if not (is_detail(name, spec) or is_emptied or database.has_cells(domain, name)):
            continue
        field, cells = Field(domain, name), None if is_detail(name, spec) else database.column(domain, name)
        labels = tuple(dict.fromkeys([schema.label(domain, name), *slot.words, *slot.columns]))
        examples = slot.values if cells is None else list(islice(cells.items, 1, 1 + _CELLS_DESCRIBED))
        kind = _kind(slot, cells, examples)
        traits = {
            Trait.COLUMN: True,
            Trait[kind.name]: True,
            Trait.KEY: name == spec.key,
            Trait.DETAIL: cells is None,
            Trait.REFERS: any(link.source == field for link in links),
            Trait.REFERRED: any(link.target == field for link in links),
            Trait.MONEY: slot.unit in MONEY,
            Trait.YEARS: cells is not None and _holds_years(cells, labels[0]),
            Trait.SCALE: cells is not None and cells.has_scale,
        }
        examples = ["yes", "no"] if kind == Kind.YESNO else examples or _USUAL_CELLS.get(kind, [])
        shown = tuple(_with_unit(cell, slot.unit) for cell in examples)
        nodes.append(Node(field, labels, tuple(t for t, holds in traits.items() if holds), slot, kind, shown, cells))
    return nodes


def _kind(slot: Slot, cells: Cells | None, examples: Sequence[str]) -> Kind:
    kind = _KINDS.get(slot.kind, Kind.CATEGORY)
    if kind == Kind.CATEGORY and examples and all(weekday_of(cell) is not None for cell in examples):
        return Kind.DAY
    if slot.kind == "text" and cells and not slot.values:
        return Kind.NUMBER if cells.is_ordered else kind if slot.tracked else Kind.TEXT
    return kind


def _holds_years(cells: Cells, label: str) -> bool:
    if cells.slot.kind != "number" or cells.slot.unit or is_price({"label": label}):
        return False
    ranks = cells.sorted_ranks
    return len(ranks) > 0 and ranks[0] > 1000 and ranks[len(ranks) // 2] > 1700 and ranks[-1] < 2100


def _with_unit(cell: str, unit: str) -> str:
    if not unit or not cell.replace(".", "").isdecimal():
        return cell
    return f"{unit}{cell}" if unit in MONEY else f"{cell} {unit}"
