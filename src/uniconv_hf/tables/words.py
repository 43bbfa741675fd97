"""Finds the texts that hold some words, in a time that does not grow with the texts that do not."""

from functools import cached_property, reduce

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from uniconv_hf.language.text import stem, value_keys
from uniconv_hf.tables.cells import Cells

FILLERS = frozenset("a an and at by for in is it its of on or that the to with".split())
"""They need not be in a text that holds a phrase's other words."""


def search_words(text: str) -> list[str]:
    keys = value_keys(text)
    return [key for key in keys if key not in FILLERS] or keys


class WordIndex:
    def __init__(self, texts: list[str]) -> None:
        """`texts` are words' keys, joined by single spaces."""
        words = Cells.of(" ".join(texts).split()).changed(stem)
        owners = np.repeat(np.arange(len(texts), dtype=np.int32), [text.count(" ") + bool(text) for text in texts])
        self._stems = {word: place for place, word in enumerate(words.distinct)}
        self._owners = owners[np.argsort(words.codes, kind="stable")]
        self._starts = np.concatenate([[0], np.cumsum(words.counts)])

    def __contains__(self, key: str) -> bool:
        return stem(key) in self._stems

    def holders(self, text: str) -> np.ndarray:
        """The places of the texts that have all its words."""
        places = [self._stems.get(stem(key), 0) for key in search_words(text)]
        lists = sorted((self._owners[self._starts[at] : self._starts[at + 1]] for at in places), key=len)
        if not lists or not len(lists[0]):
            return np.empty(0, np.int32)
        found = reduce(lambda few, many: few[many[np.searchsorted(many, few).clip(max=len(many) - 1)] == few], lists)
        return found[np.diff(found, prepend=-1) > 0]

    def corrected(self, key: str) -> str | None:
        """The stem that a word is one slip from, or two if it is long."""
        if len(key) < 4 or not key.isalpha():
            return None
        alike = [word for change in (-2, -1, 0, 1) for word in self._alike.get((key[0], len(key) + change), ())]
        found = process.extractOne(stem(key), alike, scorer=OSA.distance, score_cutoff=1 + (len(key) > 8))
        return found[0] if found else None

    @cached_property
    def _alike(self) -> dict[tuple[str, int], list[str]]:
        """The stems by their first letter and their length."""
        groups: dict[tuple[str, int], list[str]] = {}
        for word in filter(str.isalpha, self._stems):
            groups.setdefault((word[0], len(word)), []).append(word)
        return groups
