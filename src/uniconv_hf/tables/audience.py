"""Decides which tables and columns an audience gets, before anything is inferred from them.

What is withheld is cut out of the sheets, so no kind, key, link, count or message can depend on it. Visitors get only
what was public at the first reading, or what the schema publishes: a gate remembers that from one reading to the next.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Literal, cast, get_args

from uniconv_hf.errors import UniConvError
from uniconv_hf.language.text import identifier
from uniconv_hf.schema import Schema
from uniconv_hf.tables import sensitive
from uniconv_hf.tables.sheet import NoRows, Sheet

Audience = Literal["owner", "public"]


class Reason(StrEnum):
    SCHEMA = "hidden in the schema"
    WORKBOOK = "hidden in the workbook, or row numbers"
    UNLISTED = "not listed in the schema, which is `complete`"
    SECRET = "a secret"
    FIGURE = "the business's own"
    PERSONAL = "about private people"
    COPY = "a copy of another table"
    TWIN = "it shows what is hidden in a table with the same rows"
    VIEW = "a view of what is withheld"
    NEW = "new since the start"


@dataclass(frozen=True)
class Withheld:
    """A table or a column, by the names that a schema has for it. It holds no cell."""

    domain: str
    slot: str | None
    """None for a whole table."""
    reason: Reason
    table: str = ""
    """The source's name for the table, where the domain's does not lead to it."""
    twin: str = ""
    """The table that it is a copy of, or that hides what it shows."""

    @property
    def name(self) -> str:
        return f"{self.domain}.{self.slot}" if self.slot else self.table or self.domain

    @property
    def remedy(self) -> str:
        """A schema's repeated keys are merged, so the line can be added at the end of any."""
        if self.reason == Reason.SCHEMA:
            return "To publish it, change its `hidden: true` to `hidden: false`."
        own = [f'table: "{self.table}"'] if self.table else []
        own += [f"slots: {{{self.slot}: {{hidden: false}}}}" if self.slot else "hidden: false"]
        return f"To publish it, add this line to schema.yaml: domains: {{{self.domain}: {{{', '.join(own)}}}}}"

    def __str__(self) -> str:
        why = f"{self.reason}: {self.twin}" if self.twin else self.reason
        return f"Withheld: {self.name} ({why}). {self.remedy}"


class NothingLeft(NoRows):
    """Every table is withheld."""

    def __init__(self, withheld: Sequence[Withheld]) -> None:
        super().__init__(f"Nothing is left to answer from. {' '.join(map(str, withheld))}")
        self.withheld = tuple(withheld)


@dataclass(frozen=True)
class Choices:
    """What a schema says of one table. True hides, and false publishes."""

    table: bool | None
    columns: Mapping[str, bool]
    """By header."""
    listed: Collection[str] | None = None
    """The headers that a complete schema lists."""


def audience_of(name: str) -> Audience:
    if name not in get_args(Audience):
        raise UniConvError(f"The audience cannot be {name!r}; use owner or public.")
    return cast(Audience, name)


class Gate:
    def __init__(self, audience: Audience = "owner") -> None:
        self.audience, self.is_public = audience, audience == "public"
        self._first: set[str] | None = None
        """The places of the tables that the first reading gave."""
        self._passed: dict[str, tuple[str, str, frozenset[str]]] = {}
        """By its place, each table's two names and its columns' identifiers when it first passed."""
        self.copies: dict[str, Withheld] = {}
        """By place. A copy stays one when its original goes, as that does for a moment whenever Excel saves it."""

    def remember(self, passed: Sequence[Sheet]) -> None:
        """Call it with the tables of a reading that succeeded, without their withheld columns."""
        for sheet in passed:
            self._passed.setdefault(self._place(sheet), (sheet.name, sheet.other_name, _identifiers(sheet.columns)))
        if self._first is None:
            self._first = set(self._passed)

    def as_first_named(self, sheet: Sheet) -> Sheet:
        """A workbook's only sheet goes by the file's name, which it must keep when other sheets come or go."""
        name, other_name, _ = self._passed.get(sheet.place, (sheet.name, sheet.other_name, None))
        return sheet if name == sheet.name else replace(sheet, name=name, other_name=other_name)

    def is_new(self, sheet: Sheet) -> bool:
        return self.is_public and self._first is not None and self._place(sheet) not in self._first

    def is_unused(self, file: str) -> bool:
        """Whether visitors have been served without any table of a file."""
        return self.is_public and self._first is not None and not any(own.startswith(file) for own in self._passed)

    def by_name(self, name: str) -> Reason | None:
        """Why a table need not even be read."""
        if self.is_public and sensitive.is_called_private(name):
            return Reason.PERSONAL
        return Reason.FIGURE if self.is_public and sensitive.is_called_internal(name) else None

    def table(self, sheet: Sheet, choices: Choices) -> Reason | None:
        if choices.table is not None:
            return Reason.SCHEMA if choices.table else None
        if choices.listed is not None and not choices.listed:
            return Reason.UNLISTED
        return self._private(sheet, choices) or (Reason.NEW if self.is_new(sheet) else None)

    def view(self, sheet: Sheet, choices: Choices, kept_back: Mapping[str, Collection[str] | None]) -> Reason | None:
        """A view may rename or work on what it reads, so it goes whole if any of that is withheld.

        `kept_back` has the withheld headers of each table that was judged, or None for all of it. Any other is judged
        by its names.
        """

        def is_withheld(table: str, column: str) -> bool:
            if table not in kept_back:
                return bool(self.by_name(table)) or sensitive.is_called_confidential(column)
            return (headers := kept_back[table]) is None or column in headers

        is_judged = self.is_public and choices.table is None
        return Reason.VIEW if is_judged and any(is_withheld(*read) for read in sheet.reads) else None

    def recognised(self, sheet: Sheet) -> dict[str, Reason]:
        """By header, the columns that are withheld unless a schema says otherwise."""
        return {header: reason for header in sheet.columns if (reason := self._recognised(sheet, header))}

    def columns(self, sheet: Sheet, recognised: Mapping[str, Reason], choices: Choices) -> dict[str, Reason]:
        """By header. Whoever publishes a table of people means their details too, but not its secrets or figures."""
        is_of_people = choices.table is False and self._private(sheet, choices) is not None
        known = self._known(sheet) if self.is_public else None
        found: dict[str, Reason] = {}
        for header in sheet.columns:
            if header in choices.columns:
                found |= {header: Reason.SCHEMA} if choices.columns[header] else {}
            elif header in recognised and not (is_of_people and recognised[header] == Reason.PERSONAL):
                found[header] = recognised[header]
            elif choices.listed is not None and header not in choices.listed:
                found[header] = Reason.UNLISTED
            elif known is not None and identifier(header) not in known:
                found[header] = Reason.NEW
        return found

    def _recognised(self, sheet: Sheet, header: str) -> Reason | None:
        column = sensitive.Column(header, sheet.cells[header])
        if header in sheet.hidden:
            return Reason.WORKBOOK
        if sensitive.is_secret(column, sheet):
            return Reason.SECRET
        if self.is_public and sensitive.is_own_figure(column, sheet):
            return Reason.FIGURE
        return Reason.PERSONAL if self.is_public and sensitive.is_personal(column, sheet) else None

    def _private(self, sheet: Sheet, choices: Choices) -> Reason | None:
        """A table that has passed, and still has those columns, is not judged again by the ones that visitors lack."""
        if not self.is_public:
            return None
        if reason := self.by_name(sheet.name) or self.by_name(sheet.other_name):
            return reason
        unread = {*sheet.hidden, *(header for header, hides in choices.columns.items() if hides)}
        if (known := self._known(sheet)) is not None and known <= _identifiers(sheet.columns):
            unread |= {header for header in sheet.columns if identifier(header) not in known}
        return Reason.PERSONAL if sensitive.holds_private_people(sheet, unread) else None

    def _known(self, sheet: Sheet) -> frozenset[str] | None:
        found = self._passed.get(self._place(sheet))
        return found[2] if found else None

    def _place(self, sheet: Sheet) -> str:
        """A workbook's only sheet is the same table under another title, if it has the same columns."""
        if sheet.other_name and sheet.place not in self._passed:
            for place, (name, other_name, columns) in self._passed.items():
                if other_name and name == sheet.name and columns <= _identifiers(sheet.columns):
                    return place
        return sheet.place or sheet.name


def narrowed(
    schema: Schema, sheets: Mapping[str, Sheet], audience: Audience, hidden: Collection[tuple[str, str | None]] = ()
) -> tuple[Schema, dict[str, Sheet], tuple[Withheld, ...]]:
    """What an audience gets of tables that follow a schema as it stands, and have its slots' names for headers.

    `hidden` are further domains and slots to withhold, with None for a whole table.
    """
    gate, fields, kept, withheld = Gate(audience), schema.model_dump(exclude_defaults=True), {}, []
    for name, sheet in sheets.items():
        spec, own = schema.domains[name], fields["domains"][name]
        columns = {slot: fields.hidden for slot, fields in spec.slots.items() if fields.hidden is not None}
        columns |= {slot: True for slot in spec.slots if (name, slot) in hidden}
        choices = Choices((name, None) in hidden or spec.hidden, columns)
        cut = gate.columns(sheet, gate.recognised(sheet), choices)
        if reason := gate.table(sheet, choices) or cut.get(str(spec.key)):
            withheld.append(Withheld(name, None, reason))
            del fields["domains"][name]
            continue
        cut |= {slot: Reason.SCHEMA for slot, hides in choices.columns.items() if hides}
        withheld += [Withheld(name, slot, reason) for slot, reason in cut.items()]
        own["slots"] = {slot: fields for slot, fields in own["slots"].items() if slot not in cut}
        for part in own.keys() & {"title", "shown", "needs", "booking"}:
            own[part] = [need for need in own[part] if cut.keys().isdisjoint(need.split("|"))]
        kept[name] = without(sheet, cut)
    if withheld and not kept:
        raise NothingLeft(withheld)
    return Schema.model_validate(fields), kept, tuple(withheld)


def without(sheet: Sheet, headers: Collection[str]) -> Sheet:
    """A row that had nothing else goes too, or it would be counted."""
    if not headers:
        return sheet
    cells = {header: cells for header, cells in sheet.cells.items() if header not in headers}
    return replace(sheet, cells=cells, hidden=sheet.hidden.difference(headers)).without_empty_rows()


def _identifiers(headers: Collection[str]) -> frozenset[str]:
    return frozenset(map(identifier, headers))
