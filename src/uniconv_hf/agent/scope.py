"""Which of its model's domains an agent offers, and what becomes of a wish that landed in another."""

import re
from collections.abc import Collection, Sequence

from uniconv_hf.database import Database
from uniconv_hf.dialogue import State, changes, flatten, nest
from uniconv_hf.errors import UniConvError
from uniconv_hf.schema import Schema


def offered_domains(database: Database, can_book: bool = True, chosen: Collection[str] | None = None) -> list[str]:
    """A domain with a key needs rows, with the columns that it `needs`. One without needs someone to book it.

    The demo booking will do only where every table is there, as in a model's own data.
    """
    domains = database.schema.domains
    tabled = [
        name
        for name, spec in domains.items()
        if database.has_rows(name)
        and all(any(database.values(name, s) or not spec.slots[s].filters for s in n.split("|")) for n in spec.needs)
    ]
    is_whole = all(name in tabled for name, spec in domains.items() if spec.key)
    serves = can_book or is_whole or chosen is not None
    able = [name for name, spec in domains.items() if name in tabled or (spec.key is None and serves)]
    if unable := [name for name in chosen or () if name not in able]:
        raise UniConvError(f"The domain {unable[0]!r} is unknown or lacks its table; choose among {', '.join(able)}.")
    return [name for name in able if chosen is None or name in chosen]


def is_named(domain: str, message: str, schema: Schema) -> bool:
    nouns = [domain, *schema.domains[domain].nouns]
    return any(re.search(rf"\b{re.escape(noun)}s?\b(?! station)", message, re.IGNORECASE) for noun in nouns)


def keep_in_scope(previous: State, state: State, message: str, offered: Sequence[str], schema: Schema) -> State:
    """To an assistant with only restaurants, "something cheap" means a restaurant, whatever the model guessed."""
    values = flatten(state)
    for domain, wishes in changes(previous, state).items():
        if domain in offered or is_named(domain, message, schema):
            continue
        homes = [home for home in offered if all(_fits(schema, home, domain, slot) for slot in wishes)]
        homes = [home for home in homes if home in previous] or homes
        for slot, value in wishes.items() if len(homes) == 1 else ():
            values[homes[0], slot], values[domain, slot] = value, previous.get(domain, {}).get(slot, "")
    return nest(values)


def _fits(schema: Schema, home: str, domain: str, slot: str) -> bool:
    own, other = schema.slot(domain, slot), schema.domains[home].slots.get(slot)
    return other is not None and other.tracked and (other.kind, other.values) == (own.kind, own.values)
