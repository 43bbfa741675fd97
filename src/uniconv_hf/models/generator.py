"""The Joint Dialogue Act and Response Generator (UniConv, section 3.3)."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from uniconv_hf.models.batch import Mark
from uniconv_hf.models.config import UniConvConfig
from uniconv_hf.models.encoder import Encoding, age_bias
from uniconv_hf.models.layers import (
    AttentionMaps,
    BlockCache,
    Dropout,
    Embedding,
    FeedForward,
    Memory,
    Stack,
    hide,
    plain_memory,
    sinusoids,
)

BUCKETS = 6


class DatabasePointer(nn.Module):
    """Each domain's number of matches as a one-hot vector of six buckets, embedded bit by bit."""

    def __init__(self, config: UniConvConfig) -> None:
        super().__init__()
        self.bounds = [[0, *domain.buckets] for domain in config.read_schema().domains.values()]
        self.bits = Embedding(2, config.hidden_size)
        self.buckets = Embedding(BUCKETS, config.hidden_size)
        self.norm = nn.LayerNorm(config.hidden_size)

    def one_hot(self, counts: Tensor) -> Tensor:
        """[N, M] -> [N, M, 6], all zeros for a domain without a table."""
        reached = (counts[..., None] >= torch.tensor(self.bounds, device=counts.device)).sum(2)
        return F.one_hot(reached, BUCKETS + 1)[..., 1:]

    def forward(self, bits: Tensor, domains: Tensor) -> Tensor:
        """A bit's position is its bucket and its domain's name, so it fits any schema: -> [N, M, 6, D]"""
        return self.norm(self.bits(bits) + self.buckets(torch.arange(BUCKETS, device=bits.device)) + domains[:, None])


@dataclass
class Conditions:
    """What a reply is conditioned on."""

    memories: list[Memory]
    focus: Tensor | None  # [N, 1, D]: the domain in focus and its bucket, added to every position


class ActAndResponseGenerator(nn.Module):
    def __init__(self, config: UniConvConfig) -> None:
        super().__init__()
        size, self.merge = config.hidden_size, config.merge_memories
        self.age_bias = age_bias(config, config.num_attention_heads)
        self.database = DatabasePointer(config)
        # A gate leaves a kept value's vector saying little; without one, the vectors hold the whole state.
        self.marks = Embedding(len(Mark), size) if config.tracks and config.slot_gate else None
        self.focus = nn.Linear(size, size) if config.tracks and config.focus_head else None
        self.embedding = Embedding(config.reply_vocab_size, size)
        self.act_latent = Embedding(1, size)
        self.norm = nn.LayerNorm(size)
        self.dropout = Dropout(config.dropout)
        self.stack = Stack(config, "reply", config.num_generator_layers, 2 if self.merge else 4)
        self.output = nn.Linear(size, config.reply_vocab_size)
        self.act_weights = FeedForward(size, size) if config.act_loss_weight else None

    def condition(
        self, encoding: Encoding, state: Memory, counts: Tensor, marks: Tensor | None, focus: Tensor | None
    ) -> Conditions:
        """`state` is the tracker's pair vectors, or the true state's text. `focus` [N] is negative where unknown."""
        if self.marks is not None and marks is not None:
            state = state._replace(states=state.states + self.marks(marks))
        bits = self.database.one_hot(counts)
        results = self.database(bits, encoding.domains)
        focused = None
        if self.focus is not None and focus is not None:
            turns, domains = torch.arange(len(focus), device=focus.device), focus.clamp(min=0)
            summary = (results[turns, domains] * bits[turns, domains, :, None]).sum(1) + encoding.domains[domains]
            focused = self.focus(summary * (focus >= 0)[:, None])[:, None]
        database = plain_memory("database", results.flatten(1, 2))
        facts = [state, database]
        if self.merge:
            states = torch.cat([state.states, database.states], 1)
            facts = [Memory("facts", states, torch.cat([state.bias, database.bias], 3))]
        return Conditions([*encoding.memories(self.age_bias, self.merge), *facts], focused)

    def forward(
        self,
        ids: Tensor,
        conditions: Conditions,
        maps: AttentionMaps | None = None,
        caches: list[BlockCache] | None = None,
    ) -> Tensor:
        """Hidden states for `ids` [N, K]. Unless the caches already hold it, the act latent comes first."""
        seen = caches[0].own[0].size(2) if caches and caches[0].own else 0
        hidden = self.embedding(ids)
        if not seen:
            hidden = torch.cat([self.act_latent(ids.new_zeros(len(ids), 1)), hidden], 1)
        positions = torch.arange(seen + hidden.size(1), device=ids.device)
        hidden = hidden + sinusoids(positions[seen:], hidden.size(2)).to(hidden.dtype)
        if (focus := conditions.focus) is not None:
            hidden = hidden + (focus if len(focus) == 1 else focus.repeat_interleave(len(ids) // len(focus), 0))
        causal = hide(positions[seen:, None] >= positions)[None, None] if hidden.size(1) > 1 else None
        return self.stack(self.dropout(self.norm(hidden)), conditions.memories, maps, causal, caches)

    def act_logits(self, latent: Tensor, acts: Tensor) -> Tensor | None:
        """Each act's row of the paper's W_act is computed from its name: [N, D], [A, D] -> [N, A]"""
        if self.act_weights is None:
            return None
        return latent @ self.act_weights(acts).T * latent.size(1) ** -0.5
