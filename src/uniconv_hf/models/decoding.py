"""Beam search and sampling over replies, batched across dialogues, with a key-value cache."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

import torch
from torch import Tensor
from transformers import GenerationConfig

from uniconv_hf.errors import UniConvError
from uniconv_hf.models.batch import END, PAD, START, UNKNOWN
from uniconv_hf.models.config import UniConvConfig
from uniconv_hf.models.generator import ActAndResponseGenerator, Conditions
from uniconv_hf.models.layers import BlockCache, KeysValues, Memory


def generation_options(
    generation_config: GenerationConfig | None = None, return_dict_in_generate: bool | None = None, **options: Any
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
    token_bias: Tensor | None = None
    """[B, vocabulary], added to the log-probabilities while searching: -inf forbids a token."""
    once: Tensor | None = None
    """[vocabulary]: the tokens that a reply may hold only once."""
    num_return_sequences: int | None = None
    """By default, `num_beams`."""
    do_sample: bool = False
    temperature: float = 1.0
    top_k: int = 50
    top_p: float = 1.0

    @classmethod
    def of(cls, config: UniConvConfig, **options: Any) -> Self:
        """The config's search, changed by the options that are not None."""
        options = generation_options(**options)
        if unknown := options.keys() - (known := [field.name for field in fields(cls)]):
            usual = ", ".join(name for name in known if name not in ("token_bias", "once"))
            raise UniConvError(f"Unknown generation option {min(unknown)!r}; use one of {usual}.")
        own = cls(config.num_beams, config.max_reply_length, config.length_penalty)
        return replace(own, **options)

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
    """The model's own log-probability, without any bias, divided by a power of the length."""


def beam_search(
    generator: ActAndResponseGenerator, conditions: Conditions, search: Search
) -> tuple[list[list[Hypothesis]], Tensor]:
    """Each dialogue's finished replies, best first, and its act latent [B, D]."""
    dialogues, device = len(conditions.memories[0].states), conditions.memories[0].states.device
    caches = [BlockCache() for _ in generator.stack.blocks]
    ids = torch.full((dialogues, 1), START, device=device)  # One beam each at first, then num_beams.
    totals = torch.zeros(dialogues, 1, device=device)
    bias = first_bias = _bias(generator, dialogues, search)
    finished: list[list[Hypothesis]] = [[] for _ in range(dialogues)]
    best_ending = [-torch.inf] * dialogues
    rows = list(range(dialogues))  # The dialogue of each row that is still searching.

    for length in range(1, search.max_new_tokens + 2):
        hidden = generator(ids[:, -1:], conditions, caches=caches) if search.use_cache else generator(ids, conditions)
        if length == 1:
            latent = hidden[:, 0]
        steps = generator.output(hidden[:, -1]).float().log_softmax(1) + bias
        scores = totals[..., None] + steps.view(len(rows), totals.size(1), -1)
        _, beams, words = scores.shape
        endings = scores[..., END].tolist()
        scores[..., END] = -torch.inf
        totals, best = scores.flatten(1).topk(min(search.num_beams, beams * words))

        going, divisor, is_last = [], length**search.length_penalty, length > search.max_new_tokens
        for row, (dialogue, continuations) in enumerate(zip(rows, totals.tolist(), strict=True)):
            for beam, total in enumerate(endings[row] if length > 1 else ()):
                # A reply ends when ending it is among the best continuations, or when it may grow no longer.
                if total > -torch.inf and (is_last or total >= continuations[-1]):
                    reply = ids[row * beams + beam, 1:]
                    score = (total - first_bias[dialogue, reply].sum().item()) / divisor
                    finished[dialogue].append(Hypothesis(reply.tolist(), score))
                    best_ending[dialogue] = max(best_ending[dialogue], total / divisor)
            if len(finished[dialogue]) < search.num_beams or best_ending[dialogue] < continuations[0] / divisor:
                going.append(row)
        if not going:
            break

        parents = torch.arange(len(rows), device=device)[:, None] * beams + best // words
        if len(going) < len(rows):
            rows, totals, parents, best = [rows[row] for row in going], totals[going], parents[going], best[going]
            conditions = _keep_dialogues(going, conditions, caches)
        parents, tokens = parents.flatten(), (best % words).view(-1, 1)
        ids, bias = torch.cat([ids.index_select(0, parents), tokens], 1), bias.index_select(0, parents)
        if search.once is not None:
            bias.scatter_(1, tokens, bias.gather(1, tokens).masked_fill(search.once[tokens], -torch.inf))
        for cache in caches:
            cache.own = cache.own and _select(cache.own, parents)
    return [sorted(found, key=lambda hypothesis: -hypothesis.score) for found in finished], latent


def sample(
    generator: ActAndResponseGenerator, conditions: Conditions, search: Search
) -> tuple[list[list[Hypothesis]], Tensor]:
    """Independent draws for each dialogue, in the order drawn, and its act latent [B, D]."""
    dialogues, draws = len(conditions.memories[0].states), search.num_return_sequences or search.num_beams
    caches = [BlockCache() for _ in generator.stack.blocks]
    bias = _bias(generator, dialogues, search).repeat_interleave(draws, 0)
    ids, totals = torch.full((len(bias), 1), START, device=bias.device), bias.new_zeros(len(bias))
    for length in range(search.max_new_tokens):
        hidden = generator(ids[:, -1:], conditions, caches=caches) if search.use_cache else generator(ids, conditions)
        if not length:
            latent = hidden[::draws, 0]
        steps = generator.output(hidden[:, -1]).float().log_softmax(1)
        scores = (steps + bias) / search.temperature
        if not length:
            scores[:, END] = -torch.inf
        best, words = scores.topk(min(search.top_k or scores.size(1), scores.size(1)))
        chances = best.softmax(1)
        tokens = words.gather(1, torch.multinomial(chances * (chances.cumsum(1) - chances < search.top_p), 1))
        going = (ids != END).all(1)
        ids, totals = torch.cat([ids, tokens], 1), totals + steps.gather(1, tokens)[:, 0] * going
        if search.once is not None:
            bias.scatter_(1, tokens, bias.gather(1, tokens).masked_fill(search.once[tokens], -torch.inf))
        if (ids == END).any(1).all():
            break
    replies = [row[1 : [*row, END].index(END)] for row in ids.tolist()]
    found = [
        Hypothesis(r, t / (len(r) + 1) ** search.length_penalty) for r, t in zip(replies, totals.tolist(), strict=True)
    ]
    return [found[first : first + draws] for first in range(0, len(found), draws)], latent


def _bias(generator: ActAndResponseGenerator, dialogues: int, search: Search) -> Tensor:
    bias = torch.zeros(dialogues, generator.output.out_features, device=generator.output.weight.device)
    bias[:, [PAD, UNKNOWN, START]] = -torch.inf
    return bias if search.token_bias is None else bias + search.token_bias


def _keep_dialogues(rows: list[int], conditions: Conditions, caches: list[BlockCache]) -> Conditions:
    """Leaves the finished dialogues out of the memories, so that one long reply does not hold up a whole batch."""
    kept = torch.tensor(rows, device=conditions.memories[0].states.device)
    for cache in caches:
        cache.memories = [_select(memory, kept) for memory in cache.memories]
    memories = [Memory(memory.name, memory.states[kept], memory.bias[kept]) for memory in conditions.memories]
    return Conditions(memories, None if conditions.focus is None else conditions.focus[kept])


def _select(keys_values: KeysValues, rows: Tensor) -> KeysValues:
    return keys_values[0].index_select(0, rows), keys_values[1].index_select(0, rows)
