"""The options of a search for replies, and the beam search itself, which any runtime's decoder can drive."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np

from uniconv_hf.errors import UniConvError
from uniconv_hf.models.batch import END, PAD, START, UNKNOWN
from uniconv_hf.models.design import Design

Advance = Callable[[np.ndarray, np.ndarray, list[int]], np.ndarray]
"""The next token's log-probabilities for each beam. It takes the beams' ids so far, the place that each one's parent
had at the step before, and the places of the dialogues that are still searching.
"""


def generation_options(
    generation_config: Any = None, return_dict_in_generate: bool | None = None, **options: Any
) -> dict[str, Any]:
    """The options that are set, directly or else in a `GenerationConfig`."""
    if return_dict_in_generate is False:
        raise UniConvError("return_dict_in_generate cannot be False, as the output holds a state; leave it out.")
    stored = {} if generation_config is None else generation_config.to_diff_dict()
    stored.pop("transformers_version", None)
    stored.pop("return_dict_in_generate", None)
    return stored | {name: option for name, option in options.items() if option is not None}


@dataclass(frozen=True)
class Search:
    num_beams: int
    max_new_tokens: int
    length_penalty: float
    use_cache: bool = True
    token_bias: Any = None
    """[B, vocabulary], added to the log-probabilities while searching: -inf forbids a token."""
    once: Any = None
    """[vocabulary]: the tokens that a reply may hold only once."""
    num_return_sequences: int | None = None
    """By default, `num_beams`."""
    do_sample: bool = False
    temperature: float = 1.0
    top_k: int = 50
    top_p: float = 1.0
    length_bonus: float = 0.0
    """What each token adds to a finished reply's score."""

    @classmethod
    def of(cls, config: Design, **options: Any) -> Self:
        """The config's search, changed by the options that are not None."""
        options = generation_options(**options)
        if unknown := options.keys() - (known := [field.name for field in fields(cls)]):
            usual = ", ".join(name for name in known if name not in ("token_bias", "once"))
            raise UniConvError(f"Unknown generation option {min(unknown)!r}; use one of {usual}.")
        longest = config.max_search_length or config.max_reply_length
        own = cls(config.num_beams, longest, config.length_penalty, length_bonus=config.length_bonus)
        return replace(own, **options)

    def score(self, total: float, length: int) -> float:
        return total / length**self.length_penalty + self.length_bonus * length

    def bias(self, dialogues: int, words: int) -> np.ndarray:
        bias = np.zeros((dialogues, words), np.float32)
        bias[:, [PAD, UNKNOWN, START]] = -np.inf
        return bias if self.token_bias is None else bias + _array(self.token_bias)

    def __post_init__(self) -> None:
        returned = self.num_beams if self.num_return_sequences is None else self.num_return_sequences
        if min(self.num_beams, self.max_new_tokens, returned) < 1:
            raise UniConvError("num_beams, max_new_tokens and num_return_sequences must be 1 or more.")
        if returned > self.num_beams and not self.do_sample:
            raise UniConvError(f"num_return_sequences cannot be {returned}; raise num_beams, or set do_sample=True.")
        if not (self.temperature > 0 and self.top_k >= 0 and 0 < self.top_p <= 1):
            raise UniConvError("temperature must be above 0, top_k 0 or more, and top_p above 0 and at most 1.")


@dataclass(frozen=True)
class Hypothesis:
    ids: list[int]
    score: float
    """The model's own log-probability, without any bias, divided by a power of the length, plus its bonus."""


def search_beams(steps: np.ndarray, advance: Advance, search: Search) -> list[list[Hypothesis]]:
    """Each dialogue's finished replies, best first. `steps` [B, vocabulary] are the first token's log-probabilities."""
    dialogues, words = steps.shape
    ids = np.full((dialogues, 1), START, np.int64)  # One beam each at first, then num_beams.
    totals = np.zeros((dialogues, 1), np.float32)
    bias = first_bias = search.bias(dialogues, words)
    once = None if search.once is None else _array(search.once)
    finished: list[list[Hypothesis]] = [[] for _ in range(dialogues)]
    best_ending = [-np.inf] * dialogues
    rows = list(range(dialogues))  # The dialogue of each row that is still searching.

    for length in range(1, search.max_new_tokens + 2):
        beams = totals.shape[1]
        scores = steps + bias + totals.reshape(-1, 1)
        endings = scores[:, END].reshape(-1, beams).tolist()
        scores[:, END] = -np.inf
        totals, best = _top(scores.reshape(len(rows), -1), search.num_beams)

        going, is_last = [], length > search.max_new_tokens
        for row, (dialogue, continuations) in enumerate(zip(rows, totals.tolist(), strict=True)):
            for beam, total in enumerate(endings[row] if length > 1 else ()):
                # A reply ends when ending it is among the best continuations, or when it may grow no longer.
                if total > -np.inf and (is_last or total >= continuations[-1]):
                    reply = ids[row * beams + beam, 1:]
                    own = total - float(first_bias[dialogue, reply].sum())
                    finished[dialogue].append(Hypothesis(reply.tolist(), search.score(own, length)))
                    best_ending[dialogue] = max(best_ending[dialogue], search.score(total, length))
            may_improve = best_ending[dialogue] < search.score(continuations[0], length)
            if len(finished[dialogue]) < search.num_beams or may_improve:
                going.append(row)
        if is_last or not going:
            break

        parents, tokens = np.divmod(best, words)
        if len(rows) > 1:
            parents += np.arange(len(rows))[:, None] * beams
            rows, totals, parents, tokens = [rows[row] for row in going], totals[going], parents[going], tokens[going]
        parents, tokens = parents.ravel(), tokens.ravel()
        ids, bias = np.concatenate([ids[parents], tokens[:, None]], 1), bias[parents]
        if once is not None and (spent := once[tokens]).any():
            bias[spent, tokens[spent]] = -np.inf
        steps = advance(ids, parents, going)
    return [sorted(found, key=lambda hypothesis: -hypothesis.score) for found in finished]


def _top(scores: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's highest scores in order, and their places. For a few, this is faster than partitioning."""
    rows, count = np.arange(len(scores)), min(count, scores.shape[1])
    values, places = np.empty((len(scores), count), scores.dtype), np.empty((len(scores), count), np.int64)
    for rank in range(count):
        places[:, rank] = best = scores.argmax(1)
        values[:, rank], scores[rows, best] = scores[rows, best], -np.inf
    return values, places


def _array(values: Any) -> np.ndarray:
    """Also of a tensor, on any device."""
    return values if isinstance(values, np.ndarray) else np.array(values.tolist())
