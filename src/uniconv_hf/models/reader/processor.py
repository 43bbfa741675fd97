"""Messages and columns as the reader's arrays."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from tokenizers import Tokenizer

from uniconv_hf.errors import UniConvError
from uniconv_hf.language.text import split_words
from uniconv_hf.models.batch import MAX_EXCHANGE_TOKENS, PAD, padded
from uniconv_hf.models.inputs import token_id
from uniconv_hf.reading import Column, Context, Hint, Kind

_TOKENIZER = "tokenizer.json"
_MAX_PHRASE_TOKENS = 14
_QUOTES = str.maketrans("‘’`´“”–—", "''''\"\"--")


@dataclass(frozen=True)
class Question:
    """One message, with all that the reader sees beside it."""

    words: Sequence[str]
    hints: Sequence[Hint]
    context: Context
    columns: Sequence[Column]
    asked: int | None = None
    """The column that the assistant asked for."""


@dataclass
class Columns:
    """The columns that a batch's messages may speak of, as arrays or as tensors."""

    labels: Any  # [B, C, D]
    cells: Any  # [B, C, D]
    label_ids: Any  # [B, C, tokens]
    traits: Any  # [B, C]: the kind, and whether it is a booking's detail and was asked for; -1 pads


class ReaderProcessor:
    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer = tokenizer
        self._open, self._close, unknown = (token_id(tokenizer, mark) for mark in ("[CLS]", "[SEP]", "[UNK]"))
        self._ids = lru_cache(1 << 15)(
            lambda word: tokenizer.encode(word.translate(_QUOTES), add_special_tokens=False).ids or [unknown]
        )

    @classmethod
    def from_pretrained(cls, folder: str | Path) -> Self:
        try:
            return cls(Tokenizer.from_file(str(Path(folder) / _TOKENIZER)))
        except Exception as error:  # The library raises no narrower class.
            raise UniConvError(f"The reader's vocabulary in {folder} is damaged ({error}); copy it again.") from None

    def save_pretrained(self, folder: str | Path) -> None:
        self.tokenizer.save(str(Path(folder) / _TOKENIZER), pretty=False)

    def is_word(self, key: str) -> bool:
        """Whether it is common enough in English to be one token."""
        return self.tokenizer.token_to_id(key) is not None

    def phrases(self, texts: Sequence[str]) -> np.ndarray:
        """The input of `embed`."""
        return padded([[self._open, *self._phrase(text), self._close] for text in texts], PAD)

    def pieces(self, lists: Sequence[Sequence[str]]) -> np.ndarray:
        """The input of `spell`: the tokens of each list of phrases, with no marks around them."""
        return padded([[id for text in texts for id in self._phrase(text)] for texts in lists], PAD)

    def __call__(self, questions: Sequence[Question], embed: Callable[[Sequence[str]], np.ndarray]) -> dict[str, Any]:
        """The inputs of `forward`."""
        return self.tokens(questions) | {"columns": self._columns(questions, embed)}

    def tokens(self, questions: Sequence[Question]) -> dict[str, np.ndarray]:
        """The words that do not fit the encoder are left out."""
        ids, types, hints, owners = zip(*map(self._tokens, questions), strict=True)
        return {
            "input_ids": padded(ids, PAD),
            "token_type_ids": padded(types, 0),
            "hints": padded(hints, Hint.NONE),
            "token_words": padded(owners, -1),
        }

    def _phrase(self, text: str) -> list[int]:
        return [id for word in split_words(text[:200]) for id in self._ids(word.text)][:_MAX_PHRASE_TOKENS]

    def _tokens(self, question: Question) -> tuple[list[int], list[int], list[int], list[int]]:
        asked = "" if question.asked is None else question.columns[question.asked].label
        ids = [self._open, *self._ids(question.context.value)[:1], *self._phrase(asked), self._close]
        lead = len(ids)
        hints: list[int] = [Hint.NONE] * lead
        owners = [-1] * lead
        for number, (word, hint) in enumerate(zip(question.words, question.hints, strict=True)):
            pieces = self._ids(word)[:_MAX_PHRASE_TOKENS]
            if len(ids) + len(pieces) >= MAX_EXCHANGE_TOKENS:
                break
            ids += pieces
            hints += [hint] * len(pieces)
            owners += [number] * len(pieces)
        return [*ids, self._close], [0] * lead + [1] * (len(ids) + 1 - lead), [*hints, Hint.NONE], [*owners, -1]

    def _columns(self, questions: Sequence[Question], embed: Callable[[Sequence[str]], np.ndarray]) -> Columns:
        distinct = list(dict.fromkeys(column for question in questions for column in question.columns))
        texts = list(dict.fromkeys(text for column in distinct for text in (column.label, *column.cells)))
        vectors = dict(zip(texts, embed(texts), strict=True))
        labels = np.stack([vectors[column.label] for column in distinct])
        cells = np.stack([sum(vectors[cell] for cell in column.cells or [column.label]) for column in distinct])
        cells /= np.linalg.norm(cells, axis=1, keepdims=True)
        place = {column: number for number, column in enumerate(distinct)}
        rows = padded([[place[column] for column in question.columns] for question in questions], 0)
        traits = [
            [c.kind + len(Kind) * (c.is_detail + 2 * (n == question.asked)) for n, c in enumerate(question.columns)]
            for question in questions
        ]
        label_ids = padded([self._phrase(column.label) for column in distinct], PAD)
        return Columns(labels[rows], cells[rows], label_ids[rows], padded(traits, -1))
