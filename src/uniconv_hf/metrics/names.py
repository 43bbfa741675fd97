"""The leaderboard's names for slots and placeholders, and other systems' spellings of them."""

import re
from collections.abc import Iterable

from uniconv_hf.language.text import identifier
from uniconv_hf.schema import Schema

PLACEHOLDER = re.compile(r"\[([\w ]+)\]")
"""Wider than the project's own placeholders: other systems put spaces in theirs."""

UNSCORED_DOMAINS = ("police", "hospital", "bus")
"""MultiWOZ labels these, and its standard metrics leave them out."""

_CLASS_MEMBERS = {
    "TIME": "time booktime leaveat arriveby duration",
    "DAY": "day bookday",
    "PLACE": "departure destination",
    "PRICE": "price pricerange entrancefee",
    "COUNT": "count choice stars bookpeople bookstay",
    "TYPE": "type car",
    "NAME": "name",
    "ADDRESS": "address",
    "AREA": "area",
    "FOOD": "food",
    "PHONE": "phone",
    "POST": "postcode",
    "REFERENCE": "ref",
    "TRAINID": "trainid",
    "DEPARTMENT": "department",
    "OPEN": "openhours",
}
CLASSES = {member: name for name, members in _CLASS_MEMBERS.items() for member in members.split()}
"""Placeholder to the word that stands for it in BLEU."""

_ALIASES = {
    "addr": "address",
    "arrive": "arriveby",
    "cartype": "car",
    "day": "bookday",
    "depart": "departure",
    "dest": "destination",
    "fee": "entrancefee",
    "id": "trainid",
    "leave": "leaveat",
    "open": "openhours",
    "people": "bookpeople",
    "post": "postcode",
    "price": "pricerange",
    "reference": "ref",
    "stay": "bookstay",
    "ticket": "price",
    "time": "booktime",
}
"""Tried only where the name itself is not known: a train has a `day`, and a hotel's `day` is its `bookday`."""


class Names:
    """Respells names as a schema does. A name that is not known is kept."""

    def __init__(self, schema: Schema) -> None:
        self._prefixes = ["", "value", "booking", *map(identifier, schema.domains), *UNSCORED_DOMAINS]
        self._domains = _spellings(schema.domains)
        self._placeholders = _spellings([*CLASSES, *schema.slot_names])
        self._slots = {
            domain: _spellings(name for name, slot in spec.slots.items() if slot.tracked)
            for domain, spec in schema.domains.items()
        }

    def domain(self, name: str) -> str:
        return self._domains.get(identifier(name), identifier(name))

    def slot(self, domain: str, name: str) -> str:
        return self._resolve(name, self._slots.get(domain, {}))

    def placeholder(self, name: str) -> str:
        return self._resolve(name, self._placeholders)

    def _resolve(self, name: str, spellings: dict[str, str]) -> str:
        key = identifier(name)
        for prefix in self._prefixes:
            bare = key.removeprefix(prefix)
            if found := spellings.get(bare) or spellings.get(_ALIASES.get(bare, bare)):
                return found
        return name


def _spellings(names: Iterable[str]) -> dict[str, str]:
    return {identifier(name): name for name in names}
