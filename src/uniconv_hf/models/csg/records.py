"""What a CSG tracker and its processor hand to each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from torch import Tensor
from transformers.utils import ModelOutput

from uniconv_hf.language.text import split_words
from uniconv_hf.models.batch import PAD, UNKNOWN
from uniconv_hf.models.layers import AttentionMaps
from uniconv_hf.models.vocabulary import Vocabulary

_SEPARATOR = ";"


class SlotGate(IntEnum):
    POINT = 0
    DONTCARE = 1
    NONE = 2


@lru_cache(1 << 18)
def _read(text: str) -> tuple[tuple[str, str], ...]:
    """A message's words and punctuation, each as its key and as written."""
    return (*((word.key or word.text, word.text) for word in split_words(text)), (_SEPARATOR, _SEPARATOR))


class History:
    """The words of one history. Those that the vocabulary lacks get ids past its end, for copying."""

    def __init__(self, messages: Sequence[str], vocabulary: Vocabulary, max_words: int) -> None:
        self._vocabulary, self._words = vocabulary, [word for text in messages for word in _read(text)][-max_words:]
        self._unknown: dict[str, int] = {}
        known = vocabulary.ids
        self.ids = [
            known.get(key) or self._unknown.setdefault(key, len(known) + len(self._unknown)) for key, _ in self._words
        ]

    def extended_ids(self, keys: Sequence[str]) -> list[int]:
        return [self._vocabulary.ids.get(key) or self._unknown.get(key, UNKNOWN) for key in keys]

    def find(self, keys: list[str]) -> list[int] | None:
        """The positions of a value's last occurrence, which may have punctuation between its words."""
        places = [place for place, (key, _) in enumerate(self._words) if key[0].isalnum()]
        said = [self._words[place][0] for place in places]
        for first in reversed(range(len(said) - len(keys) + 1) if keys else ()):
            if said[first] == keys[0] and said[first : first + len(keys)] == keys:
                return places[first : first + len(keys)]
        return None

    def text(self, ids: Sequence[int]) -> str:
        """Each word as it was last written."""
        written = {id: text for id, (_, text) in zip(self.ids, self._words, strict=True)}
        words = (written.get(id) or self._vocabulary.words[id] for id in ids if id != PAD)
        return " ".join(word for word in words if any(map(str.isalnum, word)) or word == "&")


@dataclass
class CSGGeneration(ModelOutput):
    gate_logits: Tensor | None = None
    value_ids: list[list[list[int]]] | None = None  # For each history and pair, the value's word ids.
    histories: list[History] | None = None
    single: bool | None = None
    attentions: AttentionMaps | None = None
