"""The cells of one column that some words mean: by spelling, by being part of them, by a slip, or by meaning."""

from dataclasses import dataclass
from enum import IntEnum

from uniconv_hf.language.amounts import SCALES
from uniconv_hf.language.text import identifier, value_keys
from uniconv_hf.tables.words import search_words
from uniconv_hf.understand.tables.catalogue import FUNCTION_WORDS, Catalogue

_MAX_CLOSED_VALUES = 300
"""The cells of a column with more are not compared by meaning or by their initials."""
_FEW_CELLS = 3
_TITLES = frozenset("dr mr mrs ms miss prof sir".split())
_SAME_MEANING, _LIKE_MEANING, _RELATED, _CLEAR_LEAD, _CLOSER_THAN_KIN = 0.8, 0.6, 0.45, 0.07, 0.15
"""Cosines, chosen on the validation tables. A make that the table lacks is only as near to one as its others are."""


class Fit(IntEnum):
    GUESS = 0
    """Near enough to ask about."""
    MEANING = 1
    SLIP = 2
    PART = 3
    EXACT = 4


@dataclass(frozen=True)
class Match:
    values: tuple[str, ...]
    fit: Fit
    by_words: bool = False
    """The value is words that several cells hold, and no cell itself."""


def match(text: str, name: str, catalogue: Catalogue, by_meaning: bool = True) -> Match | None:
    cells, kind = catalogue.cells[name], catalogue.spec.slots[name].kind
    if kind != "prose" and (found := catalogue.exact(text, name)):
        spelling = catalogue.schema.spelling(text)
        if listed := [value for value in cells.slot.values if catalogue.schema.spelling(value) == spelling]:
            return Match((listed[0],), Fit.EXACT)
        is_inflected = name == catalogue.spec.key and spelling not in cells.spellings
        return Match(tuple(dict.fromkeys(found)), Fit.PART if is_inflected else Fit.EXACT)
    keys = search_words(text)
    if kind == "code" or not keys or FUNCTION_WORDS.issuperset(keys):
        return None
    own = [key for key in keys if not (key in FUNCTION_WORDS or key in _TITLES or catalogue.is_label(key))]
    for words in dict.fromkeys((text, " ".join(own))) if own else ():
        if part := _holding(words, words, name, catalogue, Fit.PART):
            return part
    if own and all(fixed := [key if key in cells.words else _corrected(key, name, catalogue) for key in own]):
        words = " ".join(map(str, fixed))
        if slip := _holding(words, words, name, catalogue, Fit.SLIP):
            return slip
    if kind == "prose" and not catalogue.is_address(name):  # "Wasp problems" finds "wasps nearby".
        telling = [key for key in own if key in cells.words and catalogue.is_rare(key)]
        words = " ".join(telling)
        return _holding(words, words, name, catalogue, Fit.MEANING) if 2 * len(telling) >= len(own) > 0 else None
    if kind == "prose" or len(cells.items) > _MAX_CLOSED_VALUES:
        return None
    if short := _abbreviated(text, cells.items[1:], catalogue) or _on_scale(text, name, catalogue):
        return Match(short, Fit.SLIP)
    if not by_meaning or name == catalogue.spec.key:
        return None
    near = (_by_meaning(words, name, catalogue) for words in dict.fromkeys((text, " ".join(own) or text)))
    return max(filter(None, near), key=lambda found: found.fit, default=None)


def _holding(words: str, said: str, name: str, catalogue: Catalogue, fit: Fit) -> Match | None:
    cells = catalogue.cells[name]
    places = cells.words.holders(words)
    if not len(places):
        return None
    if cells.slot.kind == "prose" or len(places) > (1 if name == catalogue.spec.key else _FEW_CELLS):
        return Match((said,), fit, by_words=True)
    found = [cells.items[place] for place in places.tolist()]
    whole = [cell for cell in found if len(search_words(cell)) == len(search_words(words))]
    return Match(tuple(whole or found), fit)


def _corrected(key: str, name: str, catalogue: Catalogue) -> str | None:
    """A real word is no slip for another: Danish is not Spanish."""
    return None if catalogue.is_word(key) else catalogue.cells[name].words.corrected(key)


def _abbreviated(text: str, cells: list[str], catalogue: Catalogue) -> tuple[str, ...]:
    """By initials, either way round, or by the start of each word: "LA", "United Kingdom", "San Fran"."""
    said = value_keys(text)
    letters = "".join(said)
    found = []
    for cell in cells:
        keys = search_words(cell) or [cell]
        is_initials = len(keys) > 1 and "".join(key[0] for key in keys) in (letters, letters[:-1] * (len(letters) == 3))
        is_spelt_out = len(said) > 1 and cell.isupper() and "".join(key[0] for key in search_words(text)) == keys[0]
        is_cut = len(said) == len(keys) and len(letters) > 3 and all(map(str.startswith, keys, said))
        is_cut &= len(said) > 1 or not catalogue.is_word(letters) or len(keys[0]) < len(letters) + 4
        is_cut |= (
            len(keys) == 1 and len(keys[0]) > 3 and letters in (keys[0] + end for end in ("y", "en", "ern", "ish", "n"))
        )
        found += [cell] * (is_initials or is_spelt_out or is_cut)
    return tuple(found) if len(found) == 1 else ()


def _on_scale(text: str, name: str, catalogue: Catalogue) -> tuple[str, ...]:
    """Another of the price scale's words for a step: "cheap" where the table says "budget"."""
    steps = SCALES[0]
    thirds = [steps[: steps.index("moderate")], steps[steps.index("moderate") : steps.index("pricey")]]
    third = next((own for own in (*thirds, steps[steps.index("pricey") :]) if identifier(text) in own), [])
    return tuple(
        cell for cell in catalogue.cells[name].items if identifier(cell) in third and identifier(text) != "free"
    )


def _by_meaning(text: str, name: str, catalogue: Catalogue) -> Match | None:
    if not catalogue.cells[name].spellings:
        return None
    cell, nearness, lead, kinship = catalogue.nearest_cell(text, name)
    is_closer_than_kin = nearness >= _RELATED and nearness - kinship >= _CLOSER_THAN_KIN
    if lead >= _CLEAR_LEAD and (nearness >= _SAME_MEANING or is_closer_than_kin):
        return Match((cell,), Fit.MEANING)
    return Match((cell,), Fit.GUESS) if nearness >= _LIKE_MEANING and lead >= _CLEAR_LEAD / 2 else None
