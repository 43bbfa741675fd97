"""What tracking gives, and the way from a network's choices to states. It is the same for tensors and arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from uniconv_hf.dialogue import DONTCARE, Pair, State, flatten
from uniconv_hf.models.batch import END, SENTINELS, Gate, Mark
from uniconv_hf.schema import NAMED_KINDS, Schema

EncodingCache = dict[tuple[int, ...], Any]
"""One conversation's encoded exchanges, by their token ids. It keeps only those still in view."""


@dataclass
class Tracking:
    pairs: Any  # [N, P, D]
    request_logits: Any  # [N, P]
    gate_logits: Any  # [N, P, 4], or None
    focus_logits: Any  # [N, M], or None


@dataclass
class Tracked:
    """The first half of `generate()`: everything up to the database."""

    batch: Any
    encoding: Any
    """With `batch`, what the runtime that tracked needs for the reply."""
    tracking: Tracking | None
    previous: list[State]
    states: list[State]
    updated: list[dict[Pair, float]]
    """For each dialogue, the pairs that a slot gate opened, and how likely it found each update."""
    maps: dict[str, Any] | None = None


def filled_pairs(schema: Schema, state: State) -> list[bool]:
    return [slot in state.get(domain, {}) for domain, slot in schema.pairs]


def named_pairs(schema: Schema) -> list[bool]:
    return [schema.slot(*pair).kind in NAMED_KINDS for pair in schema.pairs]


def update_chances(schema: Schema, gates: Sequence[int], chances: Sequence[float]) -> dict[Pair, float]:
    return {
        pair: chance for pair, gate, chance in zip(schema.pairs, gates, chances, strict=True) if gate == Gate.UPDATE
    }


def read_values(kind: str, steps: Iterable[list[int]], word_ids: list[list[int]], max_length: int) -> list[list[int]]:
    """Each value's word ids, from a value head's choices at each step. No more steps are asked for than are needed."""
    values: list[list[int]] = [[] for _ in word_ids]
    for choices in steps:
        for value, words, choice in zip(values, word_ids, choices, strict=True):
            value.append(words[choice] if kind == "pointer" else choice)
        if len(values[0]) == (2 if kind == "span" else max_length) or (
            kind != "span" and all(END in v for v in values)
        ):
            break
    if kind == "span":
        values = [
            words[first : (first if first < SENTINELS else max(first, last)) + 1][:max_length]
            for words, (first, last) in zip(word_ids, values, strict=True)
        ]
    return [value[: value.index(END)] if END in value else value for value in values]


def state_marks(schema: Schema, previous: State, state: State) -> list[int]:
    before, after = flatten(previous), flatten(state)
    marks = {pair: Mark.KEPT if before.get(pair) == value else Mark.NEW for pair, value in after.items()}
    marks |= {pair: Mark.DONTCARE for pair, value in after.items() if value == DONTCARE}
    return [marks.get(pair, Mark.EMPTY) for pair in schema.pairs]


def domain_counts(schema: Schema, counts: dict[str, int]) -> list[int]:
    return [counts.get(domain, -1) for domain in schema.domains]
