"""Beam search over replies, batched across dialogues, with a key-value cache."""

from dataclasses import dataclass

import torch
from torch import Tensor

from uniconv_hf.models.batch import END, PAD, START, UNKNOWN
from uniconv_hf.models.generator import ActAndResponseGenerator, Conditions
from uniconv_hf.models.layers import BlockCache


@dataclass(frozen=True)
class Search:
    num_beams: int
    max_new_tokens: int
    length_penalty: float
    use_cache: bool = True
    token_bias: Tensor | None = None
    """[B, vocabulary], added to the log-probabilities: -inf forbids a token."""
    once: Tensor | None = None
    """[vocabulary]: the tokens that a reply may hold only once."""


@dataclass(frozen=True)
class Hypothesis:
    ids: list[int]
    score: float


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
    bias = bias if search.token_bias is None else bias + search.token_bias
    finished: list[list[Hypothesis]] = [[] for _ in range(dialogues)]
    searching = set(range(dialogues))

    for length in range(1, search.max_new_tokens + 2):
        hidden = generator(ids[:, -1:], conditions, caches=caches) if search.use_cache else generator(ids, conditions)
        if length == 1:
            latent = hidden[:, 0]
        steps = generator.output(hidden[:, -1]).float().log_softmax(1) + bias
        scores = totals[..., None] + steps.view(dialogues, totals.size(1), -1)
        endings = scores[..., END].clone()
        scores[..., END] = -torch.inf
        totals, best = scores.flatten(1).topk(min(search.num_beams, scores[0].numel()))

        if length > 1:
            # A reply ends when ending it is among the best continuations, or when it may grow no longer.
            ends = endings >= totals[:, -1:] if length <= search.max_new_tokens else torch.ones_like(endings).bool()
            for dialogue, beam in (ends & endings.isfinite()).nonzero().tolist():
                if dialogue in searching:
                    score = endings[dialogue, beam].item() / length**search.length_penalty
                    finished[dialogue].append(Hypothesis(ids[dialogue * endings.size(1) + beam, 1:].tolist(), score))
            leaders = (totals[:, 0] / length**search.length_penalty).tolist()
            searching = {d for d in searching if not _is_done(finished[d], leaders[d], search.num_beams)}
            if not searching:
                break

        first_beams = torch.arange(dialogues, device=device)[:, None] * scores.size(1)
        parents, tokens = (first_beams + best // scores.size(2)).flatten(), (best % scores.size(2)).view(-1, 1)
        ids, bias = torch.cat([ids[parents], tokens], 1), bias[parents]
        if search.once is not None:
            bias.scatter_(1, tokens, bias.gather(1, tokens).masked_fill(search.once[tokens], -torch.inf))
        for cache in caches:
            if cache.own is not None:
                cache.own = cache.own[0].index_select(0, parents), cache.own[1].index_select(0, parents)
    return [sorted(found, key=lambda hypothesis: -hypothesis.score) for found in finished], latent


def _is_done(finished: list[Hypothesis], leader: float, num_beams: int) -> bool:
    """Enough replies have ended, and no open one now scores better than the best of them."""
    return len(finished) >= num_beams and max(hypothesis.score for hypothesis in finished) >= leader
