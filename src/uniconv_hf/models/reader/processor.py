"""Messages and columns as the reader's tensors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from uniconv_hf.errors import UniConvError
from uniconv_hf.models.batch import PAD
from uniconv_hf.models.encoder import MAX_EXCHANGE_TOKENS
from uniconv_hf.models.reader.modeling import Columns
from uniconv_hf.models.targets import pad
from uniconv_hf.reading import Column, Context, Hint, Kind
from uniconv_hf.text import split_words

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


class ReaderProcessor:
    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer = tokenizer
        self._open, self._close, unknown = (tokenizer.get_vocab()[mark] for mark in ("[CLS]", "[SEP]", "[UNK]"))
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

    def phrases(self, texts: Sequence[str]) -> Tensor:
        """The input of `embed`."""
        return pad([[self._open, *self._phrase(text), self._close] for text in texts], PAD)

    def __call__(self, questions: Sequence[Question], embed: Callable[[Sequence[str]], Tensor]) -> dict[str, Any]:
        """The inputs of `forward`. The words that do not fit the encoder are left out."""
        ids, types, hints, owners = zip(*map(self._tokens, questions), strict=True)
        return {
            "input_ids": pad(ids, PAD),
            "token_type_ids": pad(types, 0),
            "hints": pad(hints, Hint.NONE),
            "token_words": pad(owners, -1),
            "columns": self._columns(questions, embed),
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

    def _columns(self, questions: Sequence[Question], embed: Callable[[Sequence[str]], Tensor]) -> Columns:
        distinct = list(dict.fromkeys(column for question in questions for column in question.columns))
        texts = list(dict.fromkeys(text for column in distinct for text in (column.label, *column.cells)))
        vectors = dict(zip(texts, embed(texts).cpu(), strict=True))
        labels = torch.stack([vectors[column.label] for column in distinct])
        cells = pad_sequence(
            [torch.stack([vectors[cell] for cell in column.cells or [column.label]]) for column in distinct], True
        ).sum(1)
        place = {column: number for number, column in enumerate(distinct)}
        rows = pad([[place[column] for column in question.columns] for question in questions], 0)
        traits = [
            [c.kind + len(Kind) * (c.is_detail + 2 * (n == question.asked)) for n, c in enumerate(question.columns)]
            for question in questions
        ]
        label_ids = pad([self._phrase(column.label) for column in distinct], PAD)
        return Columns(labels[rows], torch.nn.functional.normalize(cells)[rows], label_ids[rows], pad(traits, -1))
