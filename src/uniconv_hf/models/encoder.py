"""Encoders (UniConv, section 3.1), optionally with transformer layers, which may be a pretrained BERT's.

Each exchange (last reply and utterance) is encoded once and on its own, so later turns reuse it and none can leak back.
"""

from dataclasses import dataclass
from typing import Protocol

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from uniconv_hf.models.batch import MAX_EXCHANGE_TOKENS, PAD, SENTINELS, Batch
from uniconv_hf.models.config import UniConvConfig
from uniconv_hf.models.layers import (
    AgeBias,
    Attention,
    Dropout,
    Embedding,
    FeedForward,
    Memory,
    hide,
    plain_memory,
    sinusoids,
)
from uniconv_hf.models.tracked import EncodingCache

_BERT_EPSILON = 1e-12


class FrozenEmbedding(nn.Module):
    """Pretrained word embeddings, which are not trained, in eight bits with a scale for each row."""

    codes: Tensor
    scales: Tensor

    def __init__(self, rows: int, size: int) -> None:
        super().__init__()
        self.register_buffer("codes", torch.zeros(rows, size, dtype=torch.int8))
        self.register_buffer("scales", torch.ones(rows, 1))

    def fill(self, weight: Tensor) -> None:
        self.scales = (weight.abs().amax(1, keepdim=True) / 127).clamp(min=1e-6)
        self.codes = (weight / self.scales).round().to(torch.int8)

    def forward(self, ids: Tensor) -> Tensor:
        return self.codes[ids] * self.scales[ids]


class LayerSizes(Protocol):
    """The fields of a config that size an encoder's layer. Those of the encoder win where they are set."""

    encoder_attention_heads: int | None
    encoder_intermediate_size: int | None
    num_attention_heads: int
    intermediate_size: int
    dropout: float


class EncoderLayer(nn.Module):
    """A BERT layer over packed tokens: only the attention itself sees padding."""

    def __init__(self, config: LayerSizes, size: int) -> None:
        super().__init__()
        self.attention = Attention(size, config.encoder_attention_heads or config.num_attention_heads)
        self.attention_norm = nn.LayerNorm(size, _BERT_EPSILON)
        self.feed_forward = FeedForward(size, config.encoder_intermediate_size or config.intermediate_size)
        self.output_norm = nn.LayerNorm(size, _BERT_EPSILON)
        self.dropout = Dropout(config.dropout)

    def forward(self, hidden: Tensor, places: Tensor | None = None, bias: Tensor | None = None) -> Tensor:
        """`places` says where each packed token lies in the padded [exchanges, longest]. One exchange needs none."""

        def pad(packed: Tensor) -> Tensor:
            if places is None or bias is None:
                return packed[None]
            exchanges, longest = bias.size(0), bias.size(3)
            padded = packed.new_zeros(exchanges * longest, packed.size(1)).index_copy_(0, places, packed)
            return padded.view(exchanges, longest, -1)

        memory = self.attention.split(pad(self.attention.key_value(hidden)))
        mixed, _ = self.attention.mix(pad(self.attention.query(hidden)), memory, bias, weigh=False)
        update = self.attention.output(mixed[0] if places is None else mixed.flatten(0, 1).index_select(0, places))
        hidden = self.attention_norm(hidden + self.dropout(update))
        return self.output_norm(hidden + self.dropout(self.feed_forward(hidden)))


@dataclass
class Encoding:
    tokens: Tensor  # [B, L, D]
    types: Tensor  # [B, L]
    ages: Tensor  # [B, T, L]: turns since each token was said
    visible: Tensor  # [B, T, L]
    domains: Tensor  # [M, D]
    slots: Tensor  # [S, D]
    by_turn: bool = False
    """Whether a memory may hold just each turn's own tokens. That is faster, but its maps do not fit `tokens`."""

    def memories(self, age_bias: AgeBias | None, merge: bool) -> list[Memory]:
        """The dialogue as one memory, or as the paper's two: the context, and the current utterance."""
        bias = 0 if age_bias is None else age_bias(self.ages, self.types)
        if merge:
            return [Memory("dialogue", self.tokens, bias + hide(self.visible)[:, None])]
        utterance = (self.ages == 0) & (self.types[:, None] == 1)
        if self.by_turn and age_bias is None:
            return [
                self._packed("context", self.visible & ~utterance),
                self._packed("utterance", self.visible & utterance),
            ]
        return [
            Memory("context", self.tokens, bias + hide(self.visible & ~utterance)[:, None]),
            Memory("utterance", self.tokens, hide(self.visible & utterance)[:, None]),
        ]

    def _packed(self, name: str, visible: Tensor) -> Memory:
        """A group for each turn, of the tokens that `visible` [B, T, L] marks."""
        dialogues, _, tokens = visible.nonzero().unbind(1)
        lengths = visible.sum(2).flatten()
        offsets = torch.arange(int(lengths.max()), device=lengths.device)
        places = ((lengths.cumsum(0) - lengths)[:, None] + offsets).clamp(max=len(tokens) - 1)
        return Memory(name, self.tokens[dialogues, tokens], hide(offsets < lengths[:, None])[:, None, None], places)

    def words(self, batch: Batch, age_bias: AgeBias | None) -> Memory:
        """What a value can be copied from: each word as the mean of its tokens."""
        owners, empty = batch.token_words, torch.zeros_like(batch.word_ids)
        sums = self.tokens.new_zeros(*empty.shape, self.tokens.size(2))
        sums = sums.scatter_add(1, owners[..., None].expand_as(self.tokens), self.tokens)
        states = sums / empty.scatter_add(1, owners, torch.ones_like(owners)).clamp(min=1)[..., None]
        bias = hide(self.visible)[:, None]
        if age_bias is not None:
            bias = bias + age_bias(self.ages, self.types)
        tokens = torch.arange(owners.size(1), device=owners.device).expand_as(owners)
        last_token = empty.scatter_reduce(1, owners, tokens, "amax")
        bias = bias.gather(3, last_token[:, None, None].expand(*bias.shape[:3], -1))
        bias = bias + hide(batch.word_ids != PAD)[:, None, None]
        return Memory("words", states[:, SENTINELS:], bias[..., SENTINELS:])


def age_bias(config: UniConvConfig, heads: int) -> AgeBias | None:
    """With one turn in view, as in the paper, there are no ages to tell apart."""
    return AgeBias(config.max_history_turns, heads) if config.max_history_turns > 1 else None


class Encoder(nn.Module):
    def __init__(self, config: UniConvConfig) -> None:
        super().__init__()
        self.max_history_turns = config.max_history_turns
        self.pretrained = config.pretrained_encoder is not None
        size = config.encoder_hidden_size or config.hidden_size
        self.words = (FrozenEmbedding if self.pretrained else Embedding)(config.vocab_size, size)
        self.positions = nn.Embedding(MAX_EXCHANGE_TOKENS, size) if self.pretrained else None
        self.types = nn.Embedding(2, size) if self.pretrained or config.num_encoder_layers else None
        self.norm = nn.LayerNorm(size, _BERT_EPSILON)
        self.dropout = Dropout(config.dropout)
        self.layers = nn.ModuleList(EncoderLayer(config, size) for _ in range(config.num_encoder_layers))
        self.to_hidden, self.name_to_hidden = (
            nn.Sequential(nn.Linear(size, config.hidden_size), nn.LayerNorm(config.hidden_size))
            if self.pretrained or size != config.hidden_size
            else nn.Identity()
            for _ in range(2)
        )

    def forward(self, batch: Batch, caches: list[EncodingCache] | None = None) -> Encoding:
        real = batch.token_turns >= 0
        dialogues = torch.arange(len(real), device=real.device)[:, None]
        exchanges = (dialogues * real.size(1) + batch.token_turns)[real]
        lengths = torch.unique_consecutive(exchanges, return_counts=True)[1]
        ids, types = batch.input_ids[real], batch.token_type_ids[real]
        if caches is None:
            packed = self._encode(ids, types, lengths)
        else:
            owners = dialogues.expand_as(real)[real][lengths.cumsum(0) - 1].tolist()
            packed = self._encode_cached(ids, types, lengths, [caches[owner] for owner in owners])
        tokens = packed.new_zeros(*real.shape, packed.size(1))
        tokens[real] = packed
        return self.view(batch, tokens)

    def view(self, batch: Batch, tokens: Tensor) -> Encoding:
        """The encoded `tokens` [B, L, D] as each turn sees them."""
        ages = batch.turns.clamp(min=0)[:, :, None] - batch.token_turns[:, None]
        visible = (batch.token_turns >= 0)[:, None] & (ages >= 0) & (ages < self.max_history_turns)
        domains, slots = self.names(batch.domain_name_ids), self.names(batch.slot_name_ids)
        return Encoding(tokens, batch.token_type_ids, ages, visible, domains, slots)

    def names(self, ids: Tensor) -> Tensor:
        """One vector for each name or value, from the embeddings of its tokens: [names, tokens] -> [names, D]"""
        total = (self.words(ids) * (ids != PAD)[..., None]).sum(1)
        return self.name_to_hidden(F.layer_norm(total, self.norm.normalized_shape))

    def state(self, name: str, ids: Tensor) -> Memory:
        """A state written as text, with embeddings and positions alone."""
        embedded = self._embed(ids, torch.arange(ids.size(1), device=ids.device))
        return plain_memory(name, self.name_to_hidden(self.dropout(self.norm(embedded))), ids != PAD)

    def exchange(self, ids: Tensor, types: Tensor) -> Tensor:
        """One exchange alone, which needs no padding: [tokens] -> [tokens, D]"""
        hidden = self._begin(ids, types, torch.arange(ids.size(0), device=ids.device), (1 - types).sum())
        for layer in self.layers:
            hidden = layer(hidden)
        return self.to_hidden(hidden)

    def _begin(self, ids: Tensor, types: Tensor, offsets: Tensor, reply_lengths: Tensor) -> Tensor:
        if self.types is None:  # The paper encodes reply and utterance apart, so each counts from zero.
            return self.dropout(self.norm(self._embed(ids, offsets - types * reply_lengths)))
        return self.dropout(self.norm(self._embed(ids, offsets) + self.types(types)))

    def _embed(self, ids: Tensor, positions: Tensor) -> Tensor:
        words = self.words(ids)
        if self.positions is None:
            return words + sinusoids(positions, words.size(-1)).to(words.dtype)
        return words + self.positions(positions)

    def _encode(self, ids: Tensor, types: Tensor, lengths: Tensor) -> Tensor:
        """Packed exchanges: [tokens] -> [tokens, D]"""
        exchanges = torch.repeat_interleave(lengths)
        offsets = torch.arange(len(ids), device=ids.device) - (lengths.cumsum(0) - lengths)[exchanges]
        hidden = self._begin(
            ids, types, offsets, torch.zeros_like(lengths).index_add(0, exchanges, 1 - types)[exchanges]
        )
        longest = int(lengths.max())
        bias = hide(torch.arange(longest, device=ids.device) < lengths[:, None])[:, None, None]
        for layer in self.layers:
            hidden = layer(hidden, exchanges * longest + offsets, bias)
        return self.to_hidden(hidden)

    def _encode_cached(self, ids: Tensor, types: Tensor, lengths: Tensor, caches: list[EncodingCache]) -> Tensor:
        """`caches` has the cache of each exchange's dialogue."""
        keys = [tuple(part.tolist()) for part in ids.split(lengths.tolist())]
        states = {key: torch.as_tensor(cache[key]) for key, cache in zip(keys, caches, strict=True) if key in cache}
        new = torch.tensor([key not in states for key in keys], device=ids.device)
        if new.any():
            tokens = new.repeat_interleave(lengths)
            encoded = self._encode(ids[tokens], types[tokens], lengths[new]).split(lengths[new].tolist())
            states |= zip([key for key in keys if key not in states], map(torch.clone, encoded), strict=True)
        for cache in caches:
            cache.clear()
        for key, cache in zip(keys, caches, strict=True):
            cache[key] = states[key]
        return torch.cat([states[key] for key in keys])
