"""Beam search over replies, batched across dialogues, with a key-value cache."""

from dataclasses import dataclass

import torch
from torch import Tensor

from uniconv_hf.models.batch import END, PAD, START, UNKNOWN
from uniconv_hf.models.generator import ActAndResponseGenerator, Conditions
from uniconv_hf.models.layers import BlockCache, KeysValues, Memory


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
    bias = torch.zeros(dialogues, generator.output.out_features, device=device)
    bias[:, [PAD, UNKNOWN, START]] = -torch.inf
    bias = first_bias = bias if search.token_bias is None else bias + search.token_bias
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


def _keep_dialogues(rows: list[int], conditions: Conditions, caches: list[BlockCache]) -> Conditions:
    """Leaves the finished dialogues out of the memories, so that one long reply does not hold up a whole batch."""
    kept = torch.tensor(rows, device=conditions.memories[0].states.device)
    for cache in caches:
        cache.memories = [_select(memory, kept) for memory in cache.memories]
    memories = [Memory(name, states[kept], bias[kept]) for name, states, bias in conditions.memories]
    return Conditions(memories, None if conditions.focus is None else conditions.focus[kept])


def _select(keys_values: KeysValues, rows: Tensor) -> KeysValues:
    return keys_values[0].index_select(0, rows), keys_values[1].index_select(0, rows)
