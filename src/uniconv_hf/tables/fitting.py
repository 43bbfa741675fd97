"""Gives each table its domain: what the builder stated, over what a model was trained on, over what is inferred."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count, pairwise
from typing import Any

from pydantic import ValidationError

from uniconv_hf.errors import UniConvError, first_problem
from uniconv_hf.language.dates import WEEKDAYS, weekday_of
from uniconv_hf.language.text import identifier, plain_name, value_keys
from uniconv_hf.query.tree import Field
from uniconv_hf.schema import FORMAT_VERSION, REFERENCE, Schema
from uniconv_hf.tables.column import Column
from uniconv_hf.tables.folder import domain_of
from uniconv_hf.tables.inference import detail_fields, key_of, nouns_of, shown_of, slot_name, title_of
from uniconv_hf.tables.kinds import Fields, Profile
from uniconv_hf.tables.links import add_links
from uniconv_hf.tables.sheet import NoRows, Origin, Sheet
from uniconv_hf.tables.table import tidy_form

logger = logging.getLogger(__name__)

_PRICE_STEPS = {
    "cheap": "£ $ € budget inexpensive low affordable",
    "moderate": "££ $$ €€ mid midrange medium average moderatelypriced",
    "expensive": "£££ $$$ €€€ ££££ $$$$ €€€€ luxury premium high pricey upscale finedining veryexpensive",
}


@dataclass(frozen=True)
class Stated:
    """A builder's schema.yaml, in which any field may be missing."""

    place: str = "schema.yaml"
    domains: dict[str, dict[str, Any]] = field(default_factory=dict)
    variants: dict[str, str] = field(default_factory=dict)


def fit(sheets: Sequence[Sheet], trained: Schema, stated: Stated | None = None) -> tuple[Schema, dict[str, Sheet]]:
    """The schema, and each domain's table under its slots' names. The cells of a hidden column are in neither."""
    stated = stated or Stated()
    domains: dict[str, Fields] = {}
    tables: dict[str, Sheet] = {}
    uses_trained, trained_slots = not sheets, set[Field]()
    for name, sheet in _named(sheets, trained, stated).items():
        own = dict(stated.domains.get(name, {}))
        own.pop("table", None)
        if name not in stated.domains:
            sheet = _without_hidden(sheet, stated)
        if str(own.pop("hidden", "")).lower() in ("true", "yes"):
            continue
        is_trained = name in trained.domains and _fits(sheet, name, trained)
        if not is_trained and not len(sheet):
            logger.warning("%s has no rows and is left out.", sheet.place or f"The {name} table")
            continue
        uses_trained |= is_trained
        trained_slots |= {Field(name, slot) for slot in trained.domains[name].slots} if is_trained else set()
        domains[name], tables[name] = _domain(sheet, name, trained if is_trained else None, own, stated.place)
    if sheets and not tables:
        raise NoRows(f"{sheets[0].place or 'The database'} has no rows to answer from; give a table with some.")
    add_links(domains, tables, trained_slots)
    fields = trained.model_dump(exclude_defaults=True) if uses_trained else {"domains": {}}
    is_new = any(fields["domains"].get(name) != domain for name, domain in domains.items())
    if not is_new and not stated.variants:
        return trained, tables
    fields["domains"] |= domains
    fields |= {"format_version": FORMAT_VERSION, "variants": fields.get("variants", {}) | stated.variants}
    try:
        return Schema.model_validate(fields), tables
    except ValidationError as error:
        raise UniConvError(f"{stated.place}: {first_problem(error)}") from None


def _named(sheets: Sequence[Sheet], trained: Schema, stated: Stated) -> dict[str, Sheet]:
    """A stated domain takes the table that it names or, if the file was renamed, the one that has its columns."""
    known = [*stated.domains, *(name for name, spec in trained.domains.items() if spec.key)]
    by_table = {identifier(str(own["table"])): name for name, own in stated.domains.items() if "table" in own}
    names = [
        by_table.get(identifier(sheet.name)) or domain_of(sheet.name, known) or domain_of(nouns_of(sheet)[0], known)
        for sheet in sheets
    ]
    named: dict[str, Sheet] = {}
    for name, sheet in zip(names, sheets, strict=True):
        free = [other for other in stated.domains if other not in (*names, *named)]
        if name not in stated.domains:
            name = next((other for other in free if _has_columns(sheet, stated.domains[other])), name)
        name = name or plain_name(nouns_of(sheet)[0])
        if (first := named.get(name)) is not None:
            is_trained = name in trained.domains and _fits(first, name, trained) and _fits(sheet, name, trained)
            if is_trained or name in stated.domains or identifier(first.name) == identifier(sheet.name):
                raise UniConvError(f"{first.place} and {sheet.place} are both tables of {name}; remove one.")
            others = chain([plain_name(sheet.name)], (f"{name}_{number}" for number in count(2)))
            name = next(other for other in others if other and other not in (*named, *names))
        named[name] = sheet
    return named


def _without_hidden(sheet: Sheet, stated: Stated) -> Sheet:
    """A table that the schema does not list may be a copy of one that it does."""
    slots = [(name, own) for domain in stated.domains.values() for name, own in domain.get("slots", {}).items()]
    hidden = {identifier(n) for name, own in slots if "hidden" in own for n in (name, *own.get("columns", ()))}
    if found := [header for header in sheet.columns if identifier(header) in hidden]:
        logger.warning("%s is not in %s, but %s is hidden there too.", sheet.place, stated.place, ", ".join(found))
    return replace(sheet, cells={h: cells for h, cells in sheet.cells.items() if h not in found}) if found else sheet


def _has_columns(sheet: Sheet, stated: Fields) -> bool:
    slots, columns = stated.get("slots", {}), set(map(identifier, sheet.columns))
    found = [name for name in slots if identifier(name) in columns]
    return 3 * len(found) > 2 * len(slots) or any("hidden" in slots[name] for name in found)


def _fits(sheet: Sheet, domain: str, trained: Schema) -> bool:
    return not len(sheet) or fits_domain(sheet.columns, domain, trained)


def fits_domain(columns: Collection[str], domain: str, trained: Schema) -> bool:
    """They have the domain's key, and half of them are the domain's, or two of them are searched there."""
    spec, slots = trained.domains[domain], trained.match_columns(domain, columns).values()
    searched = [slot for slot in slots if spec.slots[slot].filters and slot != spec.key]
    return spec.key in slots and (2 * len(slots) >= len(columns) or len(searched) > 1)


def _domain(sheet: Sheet, name: str, trained: Schema | None, stated: Fields, place: str) -> tuple[Fields, Sheet]:
    base: Fields = (
        trained.domains[name].model_dump(exclude_defaults=True) if trained else {"nouns": nouns_of(sheet), "slots": {}}
    )
    own: dict[str, Fields] = {slot: dict(fields) for slot, fields in stated.pop("slots", {}).items()}
    headers = _headers(sheet, name, trained, own, place)
    hidden = {slot for slot, fields in own.items() if str(fields.pop("hidden", "")).lower() in ("true", "yes")}
    if stated.get("key", base.get("key")) in hidden or hidden >= headers.keys() > set():
        raise UniConvError(f"{place} hides the column that names a {name}; give another as its `key`.")
    profiles = {
        slot: Profile(sheet, header)
        for slot, header in headers.items()
        if slot not in hidden and (sheet.cells[header].filled or slot in base["slots"] or slot in own)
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
        if slot not in profiles and slot not in hidden and "|" not in slot:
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
    found |= {
        part: [slot for slot in found[part] if slot not in hidden] for part in ("title", "shown") if part in found
    }
    slots |= {slot: {"hidden": True, "tracked": False} for slot in sorted(hidden) if slot not in slots}
    cells = {slot: profile.cells for slot, profile in profiles.items()}
    return found, replace(sheet, name=name, cells=cells, origin=Origin(sheet.name, {s: headers[s] for s in cells}))


def _headers(
    sheet: Sheet, domain: str, trained: Schema | None, own: Mapping[str, Fields], place: str
) -> dict[str, str]:
    """Each slot's header. On a trained domain, other columns keep the names that rows have always had for them."""
    slots = trained.match_columns(domain, sheet.columns) if trained else {}
    slots = {identifier(n): slot for slot, fields in own.items() for n in (slot, *fields.get("columns", ()))} | slots
    headers = {
        slots.get(identifier(header)) or slot_name(identifier(header) if trained else header, domain): header
        for header in sheet.columns
    }
    if lost := [slot for slot, fields in own.items() if "hidden" in fields and slot not in headers]:
        raise UniConvError(f"{place} hides {lost[0]!r}, which {sheet.place} lacks; it has {', '.join(headers)}.")
    for slot in (slot for slot, fields in own.items() if "hidden" in fields):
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
