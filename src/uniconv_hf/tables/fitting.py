"""Gives each table its domain: what the builder stated, over what a model was trained on, over what is inferred."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, pairwise

from pydantic import ValidationError

from uniconv_hf.errors import UniConvError, first_problem
from uniconv_hf.language.dates import WEEKDAYS, weekday_of
from uniconv_hf.language.text import identifier, plain_name, value_keys
from uniconv_hf.query.tree import Field
from uniconv_hf.schema import FORMAT_VERSION, NO_LINK, REFERENCE, Schema
from uniconv_hf.tables.audience import Choices, Gate, NothingLeft, Reason, Withheld, without
from uniconv_hf.tables.column import Column
from uniconv_hf.tables.folder import domain_of
from uniconv_hf.tables.headers import noun_of
from uniconv_hf.tables.inference import detail_fields, key_of, nouns_of, shown_of, slot_name, title_of
from uniconv_hf.tables.kinds import Fields, Profile
from uniconv_hf.tables.links import add_links
from uniconv_hf.tables.sheet import NoRows, Origin, Sheet
from uniconv_hf.tables.stated import Stated
from uniconv_hf.tables.table import tidy_form
from uniconv_hf.tables.twins import Candidate, are_namesakes, full_name, is_marked, plain_copies, showing_more

logger = logging.getLogger(__name__)

_UNCHOSEN = (Reason.UNLISTED, Reason.NEW)
"""These say nothing of the cells, so a view of them may be public."""
_PRICE_STEPS = {
    "cheap": "£ $ € budget inexpensive low affordable",
    "moderate": "££ $$ €€ mid midrange medium average moderatelypriced",
    "expensive": "£££ $$$ €€€ ££££ $$$$ €€€€ luxury premium high pricey upscale finedining veryexpensive",
}


@dataclass(frozen=True)
class Fitted:
    schema: Schema
    sheets: dict[str, Sheet]
    """Each domain's table, under its slots' names."""
    withheld: tuple[Withheld, ...]
    """What is in neither."""


def fit(
    sheets: Sequence[Sheet],
    trained: Schema,
    stated: Stated | None = None,
    gate: Gate | None = None,
    unread: Sequence[Withheld] = (),
    hidden: Sequence[Sheet] = (),
) -> Fitted:
    """Only what passes the gate is inferred from. `unread` are the tables that were withheld by their names alone.

    `hidden` are those of them that were read after all, only to know their copies.
    """
    stated, gate, withheld = stated or Stated(), gate or Gate(), list(unread)
    tabled = {identifier(str(own["table"])) for own in stated.domains.values() if "table" in own}
    sheets = [
        replace(sheet, name=full_name(sheet)) if identifier(full_name(sheet)) in tabled else gate.as_first_named(sheet)
        for sheet in sheets
    ]
    recognised = {sheet: gate.recognised(sheet) for sheet in sheets}
    copies = _copies(recognised, hidden, trained, stated, gate)
    withheld += copies.values()
    recognised = {sheet: cut for sheet, cut in recognised.items() if sheet not in copies}
    domains: dict[str, Fields] = {}
    tables: dict[str, Sheet] = {}
    uses_trained, trained_slots, passed = not (sheets or unread), set[Field](), []
    named = _named(recognised, trained, stated, gate)
    _check_hidden_tables(named, unread, stated)
    kept_back: dict[str, Collection[str] | None] = {
        table: None
        for sheet in sheets
        for table, _ in sheet.reads
        if any(domain_of(table, [own.domain]) for own in unread)
    }
    kept_back |= {copy.name: None for copy, own in copies.items() if own.reason == Reason.TWIN}
    for name, sheet in sorted(named.items(), key=lambda item: len(item[1].reads)):  # A view follows what it reads.
        kept_back[sheet.name] = None
        base = trained if name in trained.domains and _fits(sheet, name, trained) else None
        own: Fields = {"slots": {}, **stated.domains.get(name, {})}
        if own.get("hidden"):
            withheld.append(Withheld(name, None, Reason.SCHEMA))
            continue
        headers = _headers(sheet, name, base, own["slots"], stated.place)
        choices = _choices(sheet, name, headers, base, stated)
        reason = gate.table(sheet, choices)
        if reason in (None, Reason.NEW):  # A view that never passed is not new for that.
            reason = gate.view(sheet, choices, kept_back) or reason
        if reason:
            if reason in _UNCHOSEN:
                del kept_back[sheet.name]
            withheld.append(Withheld(name, None, reason, "" if domain_of(sheet.name, [name]) else sheet.name))
            continue
        cut = gate.columns(sheet, recognised[sheet], choices)
        kept_back[sheet.name] = [header for header, reason in cut.items() if reason not in _UNCHOSEN]
        gone = {slot: cut[header] for slot, header in headers.items() if header in cut}
        withheld += [Withheld(name, slot, reason) for slot, reason in gone.items()]
        key = own.get("key") or (base.domains[name].key if base else None)
        if gone.get(key or "") == Reason.SCHEMA:
            raise UniConvError(f"{stated.place} hides the column that names a {name}; give another as its `key`.")
        base, headers = None if key in gone else base, {s: h for s, h in headers.items() if s not in gone}
        passed.append(sheet := without(sheet, set(sheet.columns).difference(headers.values())))
        if not base and not len(sheet):
            logger.warning("%s has no rows and is left out.", sheet.place or f"The {name} table")
            continue
        uses_trained |= base is not None
        trained_slots |= {Field(name, slot) for slot in base.domains[name].slots} if base else set()
        domains[name], tables[name] = _domain(sheet, name, headers, base, _without_slots(own, gone), stated.place)
    if not tables and withheld:
        raise NothingLeft(withheld)
    if sheets and not tables:
        raise NoRows(f"{sheets[0].place or 'The database'} has no rows to answer from; give a table with some.")
    tables = {name: tables[name] for name in named if name in tables}
    domains = {name: domains[name] for name in tables}
    _unlink(domains, withheld)
    add_links(domains, tables, trained_slots)
    schema = _schema(domains, trained, uses_trained, stated)
    gate.remember(passed)
    return Fitted(schema, tables, tuple(withheld))


def _schema(domains: Mapping[str, Fields], trained: Schema, uses_trained: bool, stated: Stated) -> Schema:
    fields = trained.model_dump(exclude_defaults=True) if uses_trained else {"domains": {}}
    is_new = any(fields["domains"].get(name) != domain for name, domain in domains.items())
    if not is_new and not stated.variants:
        return trained
    fields["domains"] |= domains
    fields |= {"format_version": FORMAT_VERSION, "variants": fields.get("variants", {}) | stated.variants}
    try:
        return Schema.model_validate(fields)
    except ValidationError as error:
        raise UniConvError(f"{stated.place}: {first_problem(error)}") from None


def _copies(
    recognised: Mapping[Sheet, Mapping[str, Reason]],
    hidden: Sequence[Sheet],
    trained: Schema,
    stated: Stated,
    gate: Gate,
) -> dict[Sheet, Withheld]:
    """They go before the domains are given out, so that none of them can take one."""
    domains = {sheet: name for name, sheet in _named(recognised, trained, stated, gate, allows_rivals=True).items()}
    tables = [_candidate(sheet, name, recognised[sheet], stated, gate) for sheet, name in domains.items()]
    unseen = [*hidden, *(own for sheet in domains for own in sheet.hidden_sheets)]
    tables += [Candidate(sheet, is_hidden=True) for sheet in unseen]
    is_wary = gate.is_public or stated.is_complete
    stale = showing_more(tables) if is_wary else {}
    found = {}
    for sheet, twin in (plain_copies(tables, stale, is_wary) | stale).items():
        is_alone = not any(other is not sheet and are_namesakes(sheet, other) for other in (twin, *domains))
        table = sheet.name if is_alone else full_name(sheet)
        is_stated = _is_called(sheet, domains[sheet], stated) and is_alone
        reason = Reason.TWIN if sheet in stale else Reason.COPY
        found[sheet] = Withheld(
            domains[sheet] if is_stated else plain_name(table), None, reason, table, full_name(twin)
        )
    for sheet in domains:
        if earlier := gate.copies.get(sheet.place or sheet.name):
            own = stated.domains.get(earlier.domain, {})
            is_meant = own.get("hidden") is not None or (earlier.reason == Reason.COPY and "table" in own)
            found |= {} if is_meant or sheet in found else {sheet: earlier}
    gate.copies |= {sheet.place or sheet.name: own for sheet, own in found.items()}
    return found


def _candidate(sheet: Sheet, domain: str, recognised: Collection[str], stated: Stated, gate: Gate) -> Candidate:
    own: Fields = {"slots": {}, **stated.domains.get(domain, {})}
    chosen = {identifier(header): True for header in _hidden_elsewhere(sheet, stated) if _is_bare(own)}
    for slot, fields in own["slots"].items():
        chosen |= {identifier(n): fields["hidden"] for n in (slot, *fields.get("columns", ())) if "hidden" in fields}
    in_workbook = {*map(identifier, sheet.hidden)}
    columns, is_listed = frozenset(map(identifier, sheet.columns)), _is_called(sheet, domain, stated)
    return Candidate(
        sheet,
        is_hidden=bool(own.get("hidden")),
        hidden=frozenset(column for column in columns if chosen.get(column, column in in_workbook)),
        shown=columns.difference(chosen, map(identifier, recognised)),
        is_listed=is_listed,
        is_published=is_listed and own.get("hidden") is False,
        is_new=gate.is_new(sheet),
    )


def _is_called(sheet: Sheet, domain: str, stated: Stated) -> bool:
    """Whether the schema names this very table, and not only one like it."""
    if domain not in stated.domains:
        return False
    table = stated.domains[domain].get("table")
    return identifier(sheet.name) in map(identifier, [str(table)] if table else [domain, f"{domain}s", f"{domain}es"])


def _is_bare(own: Fields) -> bool:
    """Whether what is stated of a domain describes none of its columns."""
    return own.keys() <= {"hidden", "table", "slots"} and all(s == {"hidden": False} for s in own["slots"].values())


def _named(
    recognised: Mapping[Sheet, Collection[str]],
    trained: Schema,
    stated: Stated,
    gate: Gate,
    allows_rivals: bool = False,
) -> dict[str, Sheet]:
    """A stated domain takes the table that it names or, if the file was renamed, the one that has its columns.

    A table that came later, or whose name only adds to another's, never takes that one's domain.
    """
    known = [*stated.domains, *(name for name, spec in trained.domains.items() if spec.key)]
    by_table = {identifier(str(own["table"])): name for name, own in stated.domains.items() if "table" in own}
    nouns = {sheet: _noun(sheet, {*cut, *_hidden_elsewhere(sheet, stated)}) for sheet, cut in recognised.items()}
    names = {
        sheet: by_table.get(identifier(sheet.name)) or domain_of(sheet.name, known) or domain_of(noun, known)
        for sheet, noun in nouns.items()
    }
    stems = {identifier(sheet.name) for sheet in names}

    def lateness(sheet: Sheet) -> tuple[bool, ...]:
        own = identifier(sheet.name)
        is_longer = any(stem in own for stem in stems - {own})
        return (
            gate.is_new(sheet),
            is_marked(sheet),
            own not in by_table,
            is_longer,
            allows_rivals and bool(sheet.separator),
        )

    named: dict[str, Sheet] = {}
    for sheet in sorted(names, key=lateness):
        name, free = names[sheet], [other for other in stated.domains if other not in (*names.values(), *named)]
        if name not in stated.domains:
            name = next((other for other in free if _has_columns(sheet, stated.domains[other])), name)
        name = name or plain_name(nouns[sheet])
        if (first := named.get(name)) is not None:
            is_trained = name in trained.domains and _fits(first, name, trained) and _fits(sheet, name, trained)
            is_rival = is_trained or name in stated.domains or identifier(first.name) == identifier(sheet.name)
            is_settled = identifier(first.name) in by_table and identifier(sheet.name) not in by_table
            is_sequel = len(first.name) + 2 < len(sheet.name) and first.name in sheet.name  # Not a mere plural.
            is_settled |= gate.is_public and is_sequel and not stated.domains.get(name, {}).get("hidden")
            if is_rival and not (allows_rivals or is_settled or gate.is_new(sheet)):
                raise UniConvError(f"{first.place} and {sheet.place} are both tables of {name}; remove one.")
            others = chain([plain_name(sheet.name)], (f"{name}_{number}" for number in count(2)))
            name = next(other for other in others if other and other not in (*named, *names.values()))
        named[name] = sheet
    return {name: sheet for own in names for name, sheet in named.items() if sheet is own}


def _check_hidden_tables(named: Mapping[str, Sheet], unread: Sequence[Withheld], stated: Stated) -> None:
    """A column's line that is indented too little reads as a table's. So does a table's whose file was renamed."""
    found = {*named, *(own.domain for own in unread)}
    for name in (name for name, own in stated.domains.items() if own.get("hidden") and name not in found):
        if home := next((d for d, sheet in named.items() if identifier(name) in map(identifier, sheet.columns)), None):
            raise UniConvError(
                f"{stated.place} hides a table {name!r}, and there is none, but {named[home].place or home} has such a "
                f'column. If that is the table or a copy of it, add `table: "{named[home].name}"` to {name}; if you '
                f"mean the column, put it in {home}'s `slots`; or else remove {name}."
            )
        logger.warning("%s hides a table %r, and there is none; check its spelling.", stated.place, name)


def _noun(sheet: Sheet, withheld: Collection[str]) -> str:
    bare = without(sheet, withheld)
    return nouns_of(bare)[0] if bare.cells else noun_of(sheet.name) or "item"


def _choices(sheet: Sheet, domain: str, headers: Mapping[str, str], trained: Schema | None, stated: Stated) -> Choices:
    own: Fields = {"slots": {}, **stated.domains.get(domain, {})}
    base: Fields = trained.domains[domain].model_dump(exclude_defaults=True) if trained else {"slots": {}}
    slots = [*base["slots"].items(), *own["slots"].items()]
    columns = {headers[slot]: fields["hidden"] for slot, fields in slots if "hidden" in fields and slot in headers}
    if _is_bare(own):
        columns = dict.fromkeys(_hidden_elsewhere(sheet, stated), True) | columns
    named = {*own["slots"], own.get("key"), *own.get("title", ()), *own.get("shown", ())}
    listed = [header for slot, header in headers.items() if slot in named]
    is_whole = not stated.is_complete or (own.get("hidden") is False and not listed)
    return Choices(own.get("hidden", base.get("hidden")), columns, None if is_whole else listed)


def _hidden_elsewhere(sheet: Sheet, stated: Stated) -> list[str]:
    """A table that the schema does not describe may be a copy of one that it does."""
    slots = [(name, own) for domain in stated.domains.values() for name, own in domain.get("slots", {}).items()]
    hidden = {identifier(n) for name, own in slots if own.get("hidden") for n in (name, *own.get("columns", ()))}
    return [header for header in sheet.columns if identifier(header) in hidden]


def _without_slots(stated: Fields, gone: Collection[str]) -> Fields:
    """What is stated of a domain, with no trace of some slots. Its key is inferred again if it is one of them."""
    own = {part: value for part, value in stated.items() if part != "table" and not (part == "key" and value in gone)}
    own |= {
        part: [slot for slot in own[part] if slot not in gone] for part in ("title", "shown", "needs") if part in own
    }
    return own | {"slots": {slot: fields for slot, fields in own["slots"].items() if slot not in gone}}


def _unlink(domains: Mapping[str, Fields], withheld: Sequence[Withheld]) -> None:
    for slot in (slot for domain in domains.values() for slot in domain["slots"].values() if "refers_to" in slot):
        table, _, column = str(slot["refers_to"]).rpartition(".")
        if any(domain_of(table, [own.domain]) and own.slot in (None, plain_name(column)) for own in withheld):
            slot["refers_to"] = NO_LINK


def _has_columns(sheet: Sheet, stated: Fields) -> bool:
    """A table that the schema publishes must be the very one that it names."""
    slots = {name: own for name, own in stated.get("slots", {}).items() if own != {"hidden": False}}
    found = [name for name in slots if identifier(name) in map(identifier, sheet.columns)]
    is_like = 3 * len(found) > 2 * len(slots) and stated.get("hidden") is not False
    return is_like or any(slots[name].get("hidden") for name in found)


def _fits(sheet: Sheet, domain: str, trained: Schema) -> bool:
    return not len(sheet) or fits_domain(sheet.columns, domain, trained)


def fits_domain(columns: Collection[str], domain: str, trained: Schema) -> bool:
    """They have the domain's key, and half of them are the domain's, or two of them are searched there."""
    spec, slots = trained.domains[domain], trained.match_columns(domain, columns).values()
    searched = [slot for slot in slots if spec.slots[slot].filters and slot != spec.key]
    return spec.key in slots and (2 * len(slots) >= len(columns) or len(searched) > 1)


def _domain(
    sheet: Sheet, name: str, headers: Mapping[str, str], trained: Schema | None, stated: Fields, place: str
) -> tuple[Fields, Sheet]:
    base: Fields = (
        trained.domains[name].model_dump(exclude_defaults=True) if trained else {"nouns": nouns_of(sheet), "slots": {}}
    )
    own: dict[str, Fields] = {slot: dict(fields) for slot, fields in stated.pop("slots").items()}
    profiles = {
        slot: Profile(sheet, header)
        for slot, header in headers.items()
        if sheet.cells[header].filled or slot in base["slots"] or slot in own
    }
    slots: dict[str, Fields] = dict(base["slots"])
    key = stated.get("key") or base.get("key") or key_of(profiles, [*stated.get("nouns", ()), *base["nouns"]])
    for slot, profile in profiles.items():
        if trained and slot in slots:
            slots[slot] = _trained_slot(profile, trained, name, slot, own.get(slot, {}))
        else:
            is_name = slot == key and profile.kind in ("category", "list", "prose", "number")
            slots[slot] = profile.fields(({"kind": "name"} if is_name else {}) | own.get(slot, {}))
            is_inferred = slots[slot]["kind"] == profile.kind and profile.kind in ("date", "time", "boolean")
            if is_inferred or (slot == key and profile.cells.filled):
                slots[slot].setdefault("tolerant", True)
    for slot in [*(stated.get("booking") or ()), *own]:
        if slot not in profiles and "|" not in slot:
            slots[slot] = _detail(
                slot, slots.get(slot), own.get(slot, {}), slot in (stated.get("booking") or ()), place
            )
        elif slot in (stated.get("booking") or ()):
            raise UniConvError(f"{place}: {slot!r} is a column of {name}; call the booking's own `booking_{slot}`.")
    if "booking" in stated:
        slots.setdefault(REFERENCE, {"kind": "code", "tracked": False, "label": "reference number"})
    found = base | {"key": key, "slots": slots}
    if key in profiles and slots != base["slots"]:
        title = title_of(profiles, key)
        found |= {"title": title, "shown": shown_of(profiles, slots, [key, *title])}
    found |= stated
    cells = {slot: profile.cells for slot, profile in profiles.items()}
    return found, replace(sheet, name=name, cells=cells, origin=Origin(sheet.name, {s: headers[s] for s in cells}))


def _headers(
    sheet: Sheet, domain: str, trained: Schema | None, own: Mapping[str, Fields], place: str
) -> dict[str, str]:
    """Each slot's header. On a trained domain, other columns keep the names that rows have always had for them."""
    slots = trained.match_columns(domain, sheet.columns) if trained else {}
    slots = {identifier(n): slot for slot, fields in own.items() for n in (slot, *fields.get("columns", ()))} | slots
    for header, short in sheet.short_headers.items():  # Not if it is hidden, when it may mean a whole group.
        if (slot := plain_name(short)) in own and not own[slot].get("hidden") and short not in sheet.cells:
            slots.setdefault(identifier(header), slot)
    headers = {
        slots.get(identifier(header)) or slot_name(identifier(header) if trained else header, domain): header
        for header in sheet.columns
    }
    if lost := [slot for slot, fields in own.items() if fields.get("hidden") and slot not in headers]:
        raise UniConvError(f"{place} hides {lost[0]!r}, which {sheet.place} lacks; it has {', '.join(headers)}.")
    for slot in (slot for slot, fields in own.items() if fields.get("hidden")):
        if f"{headers[slot]} (2)" in sheet.cells:
            raise UniConvError(f"{place} hides {slot!r}, of which {sheet.place} has two; rename or remove one.")
    return headers


def _detail(slot: str, known: Fields | None, stated: Fields, is_needed: bool, place: str) -> Fields:
    """A slot that has no column."""
    if known is not None or slot == REFERENCE or stated.get("filter") == "none":
        return (known or {}) | stated
    if not is_needed:
        logger.warning("%s has %r, which is no column of its table.", place, slot)
        return stated
    if (fields := detail_fields(slot)) is None and "kind" not in stated:
        raise UniConvError(
            f"{place}: a booking needs {slot!r}; add it to the slots, of kind date, time, count or choice."
        )
    is_alike = fields and stated.get("kind", fields["kind"]) == fields["kind"]
    return (fields if fields and is_alike else {"filter": "none"}) | stated


def _trained_slot(profile: Profile, trained: Schema, domain: str, name: str, stated: Fields) -> Fields:
    """The model's own slot, with other words for the cells that need them; or a new one, if the cells are others."""
    slot = trained.slot(domain, name)
    fields, column = slot.model_dump(exclude_defaults=True), Column(trained, domain, name, profile.cells)
    listed = set(map(trained.spelling, slot.values)) if slot.kind == "choice" else set()
    outside = [cell for cell in profile.sample if listed and trained.spelling(cell) not in listed]
    synonyms = {cell: [value] for cell in outside if (value := _listed_value(cell, slot.values, trained))}
    unknown = [cell for cell in outside if cell not in synonyms]
    is_other = profile.share(lambda cell: cell in unknown or tidy_form(column, cell) is None) > 0.5
    is_other |= slot.kind == "count" and profile.kind == "number" and profile.share(lambda c: tidy_form(column, c)) < 1
    is_other |= slot.kind in ("text", "choice") and slot.filters and profile.kind == "list"
    if stated.get("kind", profile.kind if is_other else slot.kind) != slot.kind:
        return {"columns": slot.columns, "tracked": slot.tracked} | profile.fields(stated)
    if unknown and not stated.get("synonyms"):
        values = ", ".join(slot.values)
        profile.warn(unknown[0], f"which is none of {values}; it is found by its own words, or by its `synonyms`.")
    return fields | ({"synonyms": synonyms} if synonyms else {}) | stated


def _listed_value(cell: str, values: list[str], schema: Schema) -> str | None:
    """The one that a cell means: "Mon" is monday, "City Centre" centre and "££" moderate."""
    if (day := weekday_of(cell)) is not None and WEEKDAYS[day] in values:
        return WEEKDAYS[day]
    keys = value_keys(cell)
    parts = {schema.spelling(part) for part in (*keys, *map("".join, pairwise(keys)))}
    found = [value for value in values if schema.spelling(value) in parts and "not" not in keys]
    found = found or [value for value in values if schema.spelling(cell) in _PRICE_STEPS.get(value, "").split()]
    return found[0] if len(found) == 1 else None
