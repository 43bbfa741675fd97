"""What the processor hands to the model, and the ids that both agree on."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from torch import Tensor

MAX_EXCHANGE_TOKENS = 512
IGNORE = -100
PAD, UNKNOWN, END, START = range(4)
"""The first rows of the value and reply vocabularies. In the value vocabulary, the fourth is `dontcare`."""
SENTINELS = 2
"""Each dialogue's words begin with END and `dontcare`, so that a pointer can choose them too."""
AGE_BUCKETS = 9
"""0: no value; 1: set at an unknown time or out of view; then 0 to 6 or more turns ago."""


class Gate(IntEnum):
    KEEP = 0
    UPDATE = 1
    DONTCARE = 2
    DELETE = 3


class Mark(IntEnum):
    """What the generator is told of each pair's value after this turn."""

    EMPTY = 0
    KEPT = 1
    NEW = 2
    DONTCARE = 3


@dataclass
class Batch:
    """A dialogue's tokens are its exchanges one after another, each `[CLS] last reply [SEP] utterance [SEP]`."""

    input_ids: Tensor  # [B, L]
    token_type_ids: Tensor  # [B, L]: 1 for the user's tokens
    token_turns: Tensor  # [B, L]: -1 for padding
    token_words: Tensor  # [B, L]: the word that a token is part of, 0 for none
    word_ids: Tensor  # [B, W]: in the value vocabulary, extended by the dialogue's unknown words
    turns: Tensor  # [B, T]: the turns to answer, -1 for padding
    domain_name_ids: Tensor  # [M, tokens]
    slot_name_ids: Tensor  # [S, tokens]
    act_name_ids: Tensor  # [A, tokens]

    previous_state_ids: Tensor | None = None  # [N, tokens]: the state as text
    previous_value_ids: Tensor | None = None  # [distinct values, tokens]
    previous_values: Tensor | None = None  # [N, P]: rows of `previous_value_ids`
    previous_ages: Tensor | None = None  # [N, P]
    state_ids: Tensor | None = None  # [N, tokens]: the true state as text, for context-to-text

    marks: Tensor | None = None  # [N, P]
    counts: Tensor | None = None  # [N, M]: -1 where there is no table
    gate_labels: Tensor | None = None  # [N, P]
    value_rows: Tensor | None = None  # [R]: ascending indexes into N * P
    value_labels: Tensor | None = None  # [R, V]: word ids, or positions for a pointer or span head
    request_labels: Tensor | None = None  # [N, P]
    focus_labels: Tensor | None = None  # [N]
    act_labels: Tensor | None = None  # [N, A]
    labels: Tensor | None = None  # [N, K]: the reply


def given(tensor: Tensor | None) -> Tensor:
    """A tensor that this variant of the model cannot do without."""
    if tensor is None:
        raise ValueError("The inputs lack a tensor that this model needs; make them with the model's own processor.")
    return tensor


def padded(rows: Sequence[Sequence[int]], value: int, width: int = 1) -> np.ndarray:
    width = max([width, *map(len, rows)])
    return np.array([[*row, *[value] * (width - len(row))] for row in rows], dtype=np.int64).reshape(-1, width)
