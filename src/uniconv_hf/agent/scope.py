"""Which of its model's domains an agent offers."""

from collections.abc import Collection

from uniconv_hf.database import Database
from uniconv_hf.errors import UniConvError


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
