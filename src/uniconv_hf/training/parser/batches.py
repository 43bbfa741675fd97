"""Examples as the parser's inputs and targets, and their loss."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import accumulate
from random import Random
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from uniconv_hf.data.parsing.example import SEEKING, Example
from uniconv_hf.data.parsing.notation import tokens_of
from uniconv_hf.language.text import split_words
from uniconv_hf.models.batch import IGNORE, padded
from uniconv_hf.models.parser.inputs import MAX_PROGRAM_TOKENS, Candidate, Positions
from uniconv_hf.models.parser.modeling import ParserOutput
from uniconv_hf.models.reader.processor import Question, ReaderProcessor
from uniconv_hf.query.following import query_tokens
from uniconv_hf.query.program import KEYWORDS, Token, Value
from uniconv_hf.training.parser.catalogues import varied_catalogue
from uniconv_hf.understand.candidates import candidates, hints_of
from uniconv_hf.understand.layout import Descriptions, Layout

_MAX_WORDS = 60
_HIDDEN_VALUES = 0.05
"""How often a value's cell is kept from the parser, as when a user has other words for it or the table lacks it."""
_TAG_WEIGHT = 0.3


@dataclass(frozen=True)
class Shown:
    example: Example
    question: Question
    layout: Layout
    program: list[Token]


def present(example: Example, processor: ReaderProcessor, rng: Random) -> Shown | None:
    """None if it is too long, or speaks of what its tables lack."""
    program = tokens_of(example.program, example.message)
    values = [token.span for token in program if isinstance(token, Value) and token.span]
    message = _retyped(example.message, values, rng)
    earlier = list(query_tokens(example.previous)) if example.previous else []
    catalogue = varied_catalogue(example.tables, {*program, *earlier, *filter(None, [example.asked])}, rng)
    words = split_words(message)
    if not 0 < len(words) <= _MAX_WORDS or len(program) + len(values) > MAX_PROGRAM_TOKENS:
        return None
    found = candidates(message, words, catalogue, processor.is_word)
    layout = Layout(message, words, catalogue, found, example.previous, example.asked)
    try:
        list(layout.numbers(program, len(layout)))
    except (KeyError, ValueError, IndexError):
        return None
    if values and rng.random() < _HIDDEN_VALUES:
        run = layout.words_of(rng.choice(values))
        found[run] *= found[run] < Candidate.LIKE_CELL
    asked = [catalogue[example.asked].column] if example.asked and example.asked in catalogue.places else []
    question = Question(
        [w.text for w in words], hints_of(found, catalogue), example.context, asked, 0 if asked else None
    )
    return Shown(example, question, layout, program)


def _retyped(message: str, values: list[tuple[int, int]], rng: Random) -> str:
    """As people type. Each character keeps its place, so that the values keep theirs."""

    def outside(pattern: str, change: Any) -> str:
        def changed(found: re.Match[str]) -> str:
            is_value = any(start < found.end() and found.start() < end for start, end in values)
            return found[0] if is_value else change(found[0])

        return re.sub(pattern, changed, message)

    def swapped(word: str) -> str:
        at = rng.randrange(1, len(word) - 1)
        return word[:at] + word[at + 1] + word[at] + word[at + 2 :] if rng.random() < 0.2 else word

    if rng.random() < 0.5:
        message = outside(r"""["“”]|(?<!\w)'|'(?!\w)""", lambda _: " ")
    if rng.random() < 0.3:
        message = outside(r"[?.!]$", lambda _: " ")
    if rng.random() < 0.06:
        message = outside(r"[a-z]{5,}", swapped)
    return message.lower() if rng.random() < 0.35 and len(message.lower()) == len(message) else message


def collate(
    batch: Sequence[Shown], processor: ReaderProcessor, describe: Descriptions
) -> tuple[dict[str, Any], np.ndarray]:
    """The inputs of `parse`, and each word's two tags [B, N, 2]."""
    inputs: dict[str, Any] = processor.tokens([shown.question for shown in batch])
    size, token_words = max(len(shown.layout) for shown in batch), inputs.pop("token_words")
    each = [shown.layout.positions(own, describe) for shown, own in zip(batch, token_words, strict=True)]
    positions = Positions(*(_stacked([getattr(own, field.name) for own in each]) for field in fields(Positions)))
    programs = [list(shown.layout.numbers(shown.program, size)) for shown in batch]
    anchors = [
        list(accumulate(own[:-1], lambda last, n: last if n < len(KEYWORDS) else (n - len(KEYWORDS)) % size, initial=0))
        for own in programs
    ]
    inputs |= {"positions": positions, "program": padded(programs, IGNORE), "anchors": padded(anchors, 0)}
    return inputs, np.stack([_tags(shown, size) for shown in batch])


def _stacked(arrays: list[np.ndarray]) -> np.ndarray:
    stacked = np.zeros((len(arrays), *map(max, zip(*(own.shape for own in arrays), strict=True))), arrays[0].dtype)
    for row, own in enumerate(arrays):
        stacked[row][tuple(slice(length) for length in own.shape)] = own
    return stacked


def _tags(shown: Shown, size: int) -> np.ndarray:
    tags, layout = np.full((size, 2), -1, np.float32), shown.layout
    if shown.program[0] not in ("cannot", "policy"):  # Those may have values, which their programs do not point at.
        tags[1 : layout.first_node, 0] = 0
    for token in shown.program:
        if isinstance(token, Value) and token.span:
            tags[[1 + at for at in layout.words_of(token.span)], 0] = 1
    for at, word in enumerate(layout.words, 1):
        possible = next(own for start, own in reversed(shown.example.clauses) if start <= word.start or not start)
        tags[at, 1] = 1 if possible <= SEEKING else 0 if possible.isdisjoint(SEEKING) else -1
    return tags


def losses(output: ParserOutput, program: np.ndarray, tags: np.ndarray) -> tuple[Tensor, Tensor, Tensor]:
    """For each message: the loss of its program and of its tags, and whether every token was the likeliest."""
    wanted, marks = (torch.as_tensor(own, device=output.word_logits.device) for own in (program, tags))
    logits = output.program_logits.transpose(1, 2)
    by_word = F.binary_cross_entropy_with_logits(output.word_logits, marks.clamp(min=0), reduction="none")
    is_right = ((logits.argmax(1) == wanted) | (wanted == IGNORE)).all(1)
    by_token = F.cross_entropy(logits, wanted, reduction="none")
    return by_token.sum(1), _TAG_WEIGHT * (by_word * (marks >= 0)).sum((1, 2)), is_right
