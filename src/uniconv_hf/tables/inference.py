"""Infers a table's domain: a slot for each column, the column that names a row, and what a list of rows shows."""

from collections.abc import Mapping

from uniconv_hf.language.measures import MONEY
from uniconv_hf.language.nouns import singular
from uniconv_hf.language.text import identifier, plain_name
from uniconv_hf.schema import COUNT, REFERENCE
from uniconv_hf.tables.headers import noun_of
from uniconv_hf.tables.kinds import Fields, Profile
from uniconv_hf.tables.sheet import Sheet

PRICE_WORDS = frozenset("price cost fee fare rent rate charge".split())
_NAMING = ("name", "title", "model", "item", "product")
_FIRST_PARTS = {
    "model": ("make", "brand", "manufacturer", "maker"),
    "last name": ("first name",),
    "surname": ("first name", "forename", "name"),
    "family name": ("given name",),
}
_COLLECTIONS = ("menu", "stock", "inventory", "catalogue", "catalog", "price", "pricelist")
_SHOWN = 3


def slot_name(header: str, domain: str) -> str:
    name = plain_name(header)
    return f"{domain}_{name}" if name in (COUNT, REFERENCE) else name


def nouns_of(sheet: Sheet) -> list[str]:
    """By its name, or else by a header such as "Course name"."""
    headers = (Profile(sheet, header).words for header in sheet.cells)
    named = [singular(words[0]) for words in headers if words[1:] in (["name"], ["title"])]
    named = [noun for noun in named if noun not in ("first", "last", "full", "job", "contact", "given", "family")]
    nouns = [noun_of(sheet.name) or noun_of(sheet.other_name), *named[:1]]
    if nouns[0].rpartition(" ")[2] in _COLLECTIONS:  # A row of a menu is no menu, but a dish.
        first = Profile(sheet, next(iter(sheet.cells)))
        is_noun = first.kind == "category" and first.variety > 0.8 and first.label not in ("name", "title")
        nouns.insert(0, named[0] if named else singular(first.label) if is_noun else "item")
    return list(dict.fromkeys(filter(None, nouns))) or ["item"]


def key_of(profiles: Mapping[str, Profile], nouns: list[str]) -> str:
    """The column that best names a row. One with gaps is chosen only if its header says that it names one."""

    def merit(name: str) -> float:
        profile = profiles[name]
        label, is_full = profile.label, profile.cells.filled == len(profile.cells)
        own = {*nouns, *(noun.split()[-1] for noun in nouns)}
        is_words = profile.kind in ("category", "list") or (profile.kind == "prose" and profile.words[-1] in _NAMING)
        if label in _FIRST_PARTS and any(other.label in _FIRST_PARTS[label] for other in profiles.values()):
            return 5.5 if is_full else 0
        if label in ("name", "full name") or any(label in (f"{noun} name", f"{noun} title") for noun in own):
            return 6 if 2 * profile.cells.filled > len(profile.cells) else 0
        if is_words and (label in _NAMING or label in own) and profile.cells.filled >= 0.9 * len(profile.cells):
            return 4 + profile.variety - 0.2 * (not is_full)
        if not is_full:
            return 3.8 * (label == "title" and profile.variety > 0.9)
        if profile.kind == "code" and (label in _NAMING or label in own):
            return 4 + profile.variety
        if is_words and profile.variety > (0.2 if profile.words[-1] in _NAMING else 0.8):
            return 3.5 if profile.words[-1] in _NAMING else 3 if name in list(profiles)[:3] else 1.5
        if profile.kind == "code" and profile.variety == 1:
            return 2 if name == next(iter(profiles)) else 1.2
        return 0.5 + profile.variety / 2 if profile.kind in ("category", "place", "prose") else 0.1

    return max(profiles, key=merit)


def title_of(profiles: Mapping[str, Profile], key: str) -> list[str]:
    leads = _FIRST_PARTS.get(profiles[key].label, ())
    return next(([name, key] for name, profile in profiles.items() if profile.label in leads), [])


def is_price(fields: Fields) -> bool:
    return fields.get("unit") in MONEY or not PRICE_WORDS.isdisjoint(fields.get("label", "").split())


def shown_of(profiles: Mapping[str, Profile], slots: Mapping[str, Fields], named: list[str]) -> list[str]:
    """The first price, and the first other columns that tell rows apart in a few words."""
    telling = [
        name
        for name, profile in profiles.items()
        if name not in named and len(profile.sample) > 1 and slots[name].get("kind") not in ("code", "prose", "boolean")
    ]
    prices = [name for name in telling if is_price(slots[name]) and "deposit" not in slots[name].get("label", "")][:1]
    first = [name for name in telling if slots[name].get("kind") in ("date", "time", "place")][:_SHOWN]
    first = (
        first if any(slots[name].get("kind") != "date" or slots[name].get("label") == "date" for name in first) else []
    )
    numbers = [name for name in telling if slots[name].get("kind") == "number"]
    single = [name for name in telling if slots[name].get("kind") != "list"]
    chosen = list(dict.fromkeys([*prices, *first, *single[:1], *numbers, *single, *telling]))[
        : max(_SHOWN, len(prices + first))
    ]
    return [name for name in telling if name in chosen]


def detail_fields(name: str) -> Fields | None:
    """The slot of something that a booking needs, as far as its name tells."""
    words, label = set(name.split("_")), name.replace("_", " ")
    if words & {"date", "day"} or identifier(name) == "checkin":
        return {"kind": "date", "filter": "none", "phrases": ["on {}"], "questions": [f"What {label} would you like?"]}
    if "time" in words:
        return {"kind": "time", "filter": "none", "earliest": "07:00", "phrases": ["at {}"]}
    if name.endswith("s") or words & {"people", "quantity", "party"}:
        things = "people" if "party" in words else "" if "quantity" in words else label.removeprefix("number of ")
        fields = {"phrases": [f"for {{}} {things}".strip()], "questions": [f"How many {things}".strip() + "?"]}
        return {"kind": "count", "filter": "none", "label": f"number of {things}" if things else label} | fields
    return None
