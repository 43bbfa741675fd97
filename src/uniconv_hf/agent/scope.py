"""Which domains an agent offers, and which of them its model was trained on."""

from collections.abc import Collection

from uniconv_hf.errors import UniConvError
from uniconv_hf.schema import Domain, Schema
from uniconv_hf.tables import Database


def offered_domains(database: Database, chosen: Collection[str] | None = None) -> list[str]:
    """A domain with a key needs rows, with the columns that it `needs`.

    One without, such as taxis, is offered where it is `chosen`, or where every table of the schema is there.
    """
    domains = database.schema.domains
    tabled = [
        name
        for name, spec in domains.items()
        if database.has_rows(name)
        and all(any(database.has_cells(name, s) or not spec.slots[s].filters for s in n.split("|")) for n in spec.needs)
    ]
    serves = chosen is not None or all(name in tabled for name, spec in domains.items() if spec.key)
    able = [name for name, spec in domains.items() if name in tabled or (spec.key is None and serves)]
    if unable := [name for name in chosen or () if name not in able]:
        raise UniConvError(f"The domain {unable[0]!r} is unknown or lacks its table; choose among {', '.join(able)}.")
    return [name for name in able if chosen is None or name in chosen]


def tracked_schema(database: Database, trained: Schema) -> Schema | None:
    """The part of the database's schema that the model's tracker and generator know, if there is one.

    A domain is in it while its slots are of the trained kinds. Its table may have further columns, unless it also
    lacks one that the model would search by.
    """
    domains: dict[str, Domain] = {}
    for name, known in trained.domains.items():
        spec = database.schema.domains.get(name)
        if spec is None or spec.key != known.key or spec.booking != known.booking:
            continue
        own = {slot: spec.slots[slot] for slot in known.slots if slot in spec.slots}
        is_same = len(own) == len(known.slots) and all(own[slot].kind == known.slots[slot].kind for slot in own)
        is_whole = not spec.key or all(database.has_cells(name, slot) for slot in own if own[slot].filters)
        if is_same and (is_whole or len(own) == len(spec.slots)):
            domains[name] = spec.model_copy(update={"slots": own, "title": [], "shown": []})
    fields = {field: getattr(database.schema, field) for field in ("acts", "variants", "local_words")}
    return Schema(domains=domains, **fields) if domains else None
