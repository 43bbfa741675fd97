"""The cells of one column that some words may mean: by spelling, by being part of them, by a slip, or by meaning."""

import re
from dataclasses import dataclass

import numpy as np

from uniconv_hf.language.amounts import SCALES
from uniconv_hf.language.function_words import FUNCTION_WORDS
from uniconv_hf.language.text import identifier, stem, value_keys
from uniconv_hf.models.parser.inputs import Trait
from uniconv_hf.tables.column import Column as Cells
from uniconv_hf.tables.words import search_words
from uniconv_hf.understand.candidates import forms_of
from uniconv_hf.understand.catalogue import MAX_CLOSED_VALUES, Node
from uniconv_hf.understand.reader import Reader
from uniconv_hf.understand.values import Fit

_FEW_CELLS = 3
_ADJECTIVE_ENDINGS = ("", "y", "en", "ern", "ish", "an", "ean", "ian", "ese")
_NEGATION = re.compile(r"^(?:(?:non?|not)\b|un(?!i|der)|in(?=act|compl|elig|val)|dis(?=abl|sat|cont))|.(?:free|less)$")
_SAME_MEANING, _NEARLY_THE_SAME, _LIKE_MEANING, _CLEAR_LEAD = 0.82, 0.75, 0.55, 0.07
"""Cosines. Below the first, a cell is only asked about: two towns, or two makes, can be as near as 0.7."""


@dataclass(frozen=True)
class Matched:
    values: tuple[str, ...]
    fit: Fit
    by_words: bool = False
    """The value is words that several cells hold, and no cell itself."""


def match(text: str, node: Node, table: Node, reader: Reader) -> Matched | None:
    """The words may include the column's label or the table's noun, as "Thai food" does."""
    assert node.cells is not None
    cells, kind = node.cells, node.cells.slot.kind
    if found := _spelt(text, cells):
        return found
    keys = search_words(text)
    if not keys or (kind == "code" and any(map(str.isdigit, text))):
        return None
    labels = {part for label in node.label_stems + table.label_stems for part in label}
    own = [key for key in keys if key not in FUNCTION_WORDS and stem(key) not in labels]
    for words in dict.fromkeys((text, " ".join(own))) if own else ():
        if found := _spelt(words, cells) or _holding(words, node, Fit.EXACT):
            return found
    fixed = [key if key in cells.words or reader.processor.is_word(key) else cells.words.corrected(key) for key in own]
    if own and all(fixed) and (found := _holding(" ".join(map(str, fixed)), node, Fit.SLIP)):
        return found
    if kind == "prose" or len(cells.items) > MAX_CLOSED_VALUES or not cells.spellings:
        return None
    if short := _abbreviated(text, node, reader) or _on_scale(text, cells):
        return Matched(short, Fit.SLIP)
    return _by_meaning(" ".join(own) or text, cells, reader, is_name=text.istitle())


def _spelt(text: str, cells: Cells) -> Matched | None:
    """Also in the plural or the singular, or by a word that the schema gives for a cell."""
    spelling = cells.schema.spelling(text)
    if listed := [value for value in cells.slot.values if cells.schema.spelling(value) == spelling]:
        return Matched((listed[0],), Fit.EXACT)
    for key in forms_of(spelling) if cells.slot.kind != "prose" else ():
        if found := [*([cells.spellings[key]] if key in cells.spellings else []), *cells.synonyms.get(key, ())]:
            return Matched(tuple(dict.fromkeys(found)), Fit.EXACT)
    return None


def _holding(words: str, node: Node, fit: Fit) -> Matched | None:
    assert node.cells is not None
    places, is_key = node.cells.words.holders(words), Trait.KEY in node.traits
    if not len(places):
        return None
    fit = Fit.SLIP if is_key else fit  # Part of a name may be another row's, so a booking shows it first.
    if node.cells.slot.kind == "prose" or len(places) > (1 if is_key else _FEW_CELLS):
        return Matched((words,), fit, by_words=True)
    found = [node.cells.items[place] for place in places.tolist()]
    whole = [cell for cell in found if len(search_words(cell)) == len(search_words(words))]
    return Matched(tuple(whole or found), fit)


def _abbreviated(text: str, node: Node, reader: Reader) -> tuple[str, ...]:
    """By initials, either way round, or by the start of each word: "LA", "United Kingdom", "San Fran", "female"."""
    assert node.cells is not None
    said = search_words(text)
    letters = "".join(said)
    if cell := node.initials.get(letters) or (len(letters) == 3 and node.initials.get(letters[:-1])):
        return (cell,)
    found = []
    for cell in node.cells.spellings.values():
        keys = search_words(cell) or [cell]
        is_spelt_out = cell.isupper() and "".join(key[0] for key in said) in (keys[0], keys[0][:-1] * (len(said) > 1))
        is_spelt_out &= len(said) > 1 or len(node.cells.spellings) <= _FEW_CELLS
        is_cut = len(said) == len(keys) and len(letters) > 3 - text.isupper() and all(map(str.startswith, keys, said))
        is_cut &= len(said) > 1 or not reader.processor.is_word(letters) or len(keys[0]) < len(letters) + 4
        root = "".join(keys).rstrip("aeoy")
        is_adjective = len(root) > 3 and letters.removesuffix("s") in (root + end for end in _ADJECTIVE_ENDINGS)
        found += [cell] * (is_spelt_out or is_cut or is_adjective)
    return tuple(found) if len(found) == 1 else ()


def _on_scale(text: str, cells: Cells) -> tuple[str, ...]:
    """Another of the price scale's words for a step: "cheap" where the table says "budget"."""
    steps = SCALES[0]
    middle, high = steps.index("moderate"), steps.index("pricey")
    said = {identifier(text), *(key.removesuffix("ly") for key in value_keys(text))} - {"free"}
    third = next((own for own in (steps[:middle], steps[middle:high], steps[high:]) if not said.isdisjoint(own)), [])
    return tuple(cell for cell in cells.items if identifier(cell) in third)


def _by_meaning(text: str, cells: Cells, reader: Reader, is_name: bool) -> Matched | None:
    """Another town, make or colour is near to all of a column's cells, where a synonym is near only to its own."""
    known = list(cells.spellings.values())
    vectors = reader.embed([text.lower(), *(cell.lower() for cell in known)])
    best = int((vectors[1:] @ vectors[0]).argmax())
    said, cell, others = vectors[0], vectors[1 + best], np.delete(vectors[1:], best, 0)
    nearness, lead = said @ cell, said @ cell - (others @ said).max(initial=0.3)
    if _is_negated(text) != _is_negated(known[best]) or nearness < _LIKE_MEANING:
        return None
    if nearness >= _SAME_MEANING and lead >= _CLEAR_LEAD:
        return Matched((known[best],), Fit.MEANING)
    is_a_sibling = is_name or (others @ (said - cell)).sum() > 0
    return None if is_a_sibling and nearness < _NEARLY_THE_SAME else Matched((known[best],), Fit.GUESS)


def _is_negated(text: str) -> bool:
    """Opposites such as "paid" and "unpaid" lie as close together as synonyms do."""
    return bool(_NEGATION.search(text.lower()))
