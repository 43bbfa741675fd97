"""Beam search and sampling with the PyTorch generator, batched across dialogues, with a key-value cache."""

import numpy as np
import torch
from torch import Tensor

from uniconv_hf.models.batch import END, START
from uniconv_hf.models.generator import ActAndResponseGenerator, Conditions
from uniconv_hf.models.layers import BlockCache, KeysValues, Memory
from uniconv_hf.models.search import Hypothesis, Search, search_beams


def beam_search(
    generator: ActAndResponseGenerator, conditions: Conditions, search: Search
) -> tuple[list[list[Hypothesis]], Tensor]:
    """Each dialogue's finished replies, best first, and its act latent [B, D]."""
    dialogues, device = len(conditions.memories[0].states), conditions.memories[0].states.device
    caches = [BlockCache() for _ in generator.stack.blocks]

    def next_token(hidden: Tensor) -> np.ndarray:
        return generator.output(hidden[:, -1]).detach().float().log_softmax(1).cpu().numpy()

    def advance(so_far: np.ndarray, parents: np.ndarray, going: list[int]) -> np.ndarray:
        nonlocal conditions
        if len(going) < len(conditions.memories[0].states):
            conditions = _keep_dialogues(going, conditions, caches)
        ids = torch.from_numpy(so_far).to(device)
        if not search.use_cache:
            return next_token(generator(ids, conditions))
        for cache in caches:
            cache.own = cache.own and _select(cache.own, torch.from_numpy(parents).to(device))
        return next_token(generator(ids[:, -1:], conditions, caches=caches))

    hidden = generator(torch.full((dialogues, 1), START, device=device), conditions, caches=caches)
    return search_beams(next_token(hidden), advance, search), hidden[:, 0]


def sample(
    generator: ActAndResponseGenerator, conditions: Conditions, search: Search
) -> tuple[list[list[Hypothesis]], Tensor]:
    """Independent draws for each dialogue, in the order drawn, and its act latent [B, D]."""
    dialogues, draws = len(conditions.memories[0].states), search.num_return_sequences or search.num_beams
    caches = [BlockCache() for _ in generator.stack.blocks]
    device = generator.output.weight.device
    bias = torch.from_numpy(search.bias(dialogues, generator.output.out_features)).to(device, torch.float)
    bias = bias.repeat_interleave(draws, 0)
    once = None if search.once is None else torch.as_tensor(search.once, device=device)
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
        if once is not None:
            bias.scatter_(1, tokens, bias.gather(1, tokens).masked_fill(once[tokens], -torch.inf))
        if (ids == END).any(1).all():
            break
    replies = [row[1 : [*row, END].index(END)] for row in ids.tolist()]
    found = [Hypothesis(r, search.score(t, len(r) + 1)) for r, t in zip(replies, totals.tolist(), strict=True)]
    return [found[first : first + draws] for first in range(0, len(found), draws)], latent


def _keep_dialogues(rows: list[int], conditions: Conditions, caches: list[BlockCache]) -> Conditions:
    """Leaves the finished dialogues out of the memories, so that one long reply does not hold up a whole batch."""
    kept = torch.tensor(rows, device=conditions.memories[0].states.device)
    for cache in caches:
        cache.memories = [_select(memory, kept) for memory in cache.memories]
    memories = [Memory(memory.name, memory.states[kept], memory.bias[kept]) for memory in conditions.memories]
    return Conditions(memories, None if conditions.focus is None else conditions.focus[kept])


def _select(keys_values: KeysValues, rows: Tensor) -> KeysValues:
    return keys_values[0].index_select(0, rows), keys_values[1].index_select(0, rows)
