"""The one attention layer (UniConv, equations 1 to 5), and the pre-norm block that every level is made of."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import torch
from torch import Tensor, nn
from torch.nn import functional as F

KeysValues = tuple[Tensor, Tensor]
AttentionMaps = dict[str, Tensor]


class Memory(NamedTuple):
    """Something to attend to. Consecutive groups of queries share one: a dialogue's turns, or a turn's beams."""

    name: str
    states: Tensor  # [G, L, D]
    bias: Tensor  # [G, H or 1, T or 1, L]: -inf hides a position
    places: Tensor | None = None  # [G, L]: if given, `states` is packed as [tokens, D], and these index it


def hide(visible: Tensor) -> Tensor:
    """A mask as an attention bias."""
    return torch.zeros(visible.shape, device=visible.device).masked_fill(~visible, -math.inf)


def plain_memory(name: str, states: Tensor, visible: Tensor | None = None) -> Memory:
    bias = states.new_zeros(states.shape[:2]) if visible is None else hide(visible)
    return Memory(name, states, bias[:, None, None])


def sinusoids(positions: Tensor, size: int) -> Tensor:
    rates = torch.exp(torch.arange(0, size, 2, device=positions.device) * (-math.log(10_000) / size))
    angles = positions[..., None] * rates
    return torch.stack([angles.sin(), angles.cos()], dim=-1).flatten(-2)


class Embedding(nn.Embedding):
    """Small weights scaled up to unit variance, so that Adam moves them as fast as the layers."""

    def forward(self, input: Tensor) -> Tensor:
        return super().forward(input) * math.sqrt(self.embedding_dim)


class Dropout(nn.Dropout):
    """Draws one byte an element on a CPU, where torch's own dropout costs as much as the layer before it."""

    def forward(self, input: Tensor) -> Tensor:
        if not self.training or self.p == 0:
            return input
        if input.device.type != "cpu":
            return super().forward(input)
        noise = torch.empty(-(-input.numel() // 8), dtype=torch.int64).random_(-(2**63), None).view(torch.uint8)
        threshold = min(round(self.p * 256), 255)
        kept = noise[: input.numel()].view(input.shape) >= threshold
        return input * kept.to(input.dtype).mul_(256 / (256 - threshold))


class AgeBias(nn.Module):
    """A learned attention bias for how many turns ago a token was said, and by whom."""

    SCALE = 4.0

    def __init__(self, turns: int, heads: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(2 * turns, heads))

    def initial(self) -> Tensor:
        """From heads that see all turns alike to heads that see only the current one."""
        rows, heads = self.weight.shape
        slopes = 7 * torch.linspace(0.25 if heads == 1 else 0, 1, heads) ** 2
        return -(torch.arange(rows) // 2).log1p()[:, None] * slopes / self.SCALE

    def forward(self, ages: Tensor, types: Tensor) -> Tensor:
        """ages [B, T, L], types [B, L] -> [B, H, T, L]"""
        rows = 2 * ages.clamp(0, len(self.weight) // 2 - 1) + types[:, None]
        return F.embedding(rows, self.weight * self.SCALE).permute(0, 3, 1, 2).contiguous()


class Attention(nn.Module):
    def __init__(self, size: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(size, size)
        self.key_value = nn.Linear(size, 2 * size)
        self.output = nn.Linear(size, size)

    def split(self, keys_values: Tensor) -> KeysValues:
        """[G, L, 2 * D] -> twice [G, H, L, D / H]"""
        keys, values = keys_values.view(*keys_values.shape[:2], 2, self.heads, -1).permute(2, 0, 3, 1, 4)
        return keys, values

    def remember(self, states: Tensor, places: Tensor | None = None) -> KeysValues:
        projected = self.key_value(states)
        return self.split(projected if places is None else F.embedding(places, projected))

    def mix(
        self, queries: Tensor, memory: KeysValues, bias: Tensor | None, weigh: bool
    ) -> tuple[Tensor, Tensor | None]:
        """Attends with projected queries [N, Q, D]; with `weigh`, also returns the weights [N, H, Q, L].

        The bias's third dimension divides a group's queries evenly: by turn, or one by one for a causal mask.
        """
        keys, values = memory
        groups, heads, length, head_size = keys.shape
        grouped = queries.reshape(groups, -1, heads, head_size).transpose(1, 2)  # [G, H, T * Q, D / H]
        weights = None
        if not (self.training or weigh) and (bias is None or bias.size(2) == 1):
            mixed = F.scaled_dot_product_attention(grouped, keys, values, None if bias is None else bias.to(keys.dtype))
        else:
            scores = (grouped * head_size**-0.5) @ keys.transpose(2, 3)
            if bias is not None:
                by_turn = scores.view(groups, heads, bias.size(2), -1, length) + bias.to(scores.dtype).unsqueeze(3)
                scores = by_turn.view_as(scores)
            probabilities = scores.softmax(-1)
            mixed = probabilities @ values
            if weigh:
                weights = probabilities.unflatten(2, (-1, queries.size(1))).transpose(1, 2).flatten(0, 1)
        return mixed.transpose(1, 2).reshape(queries.shape), weights

    def forward(
        self, hidden: Tensor, memory: KeysValues, bias: Tensor | None, weigh: bool = False
    ) -> tuple[Tensor, Tensor | None]:
        mixed, weights = self.mix(self.query(hidden), memory, bias, weigh)
        return self.output(mixed), weights


class FeedForward(nn.Module):
    def __init__(self, size: int, intermediate_size: int) -> None:
        super().__init__()
        self.up = nn.Linear(size, intermediate_size)
        self.down = nn.Linear(intermediate_size, size)

    def forward(self, hidden: Tensor) -> Tensor:
        return self.down(F.gelu(self.up(hidden)))


@dataclass
class BlockCache:
    """The keys and values of a block's own earlier positions, and of its memories."""

    own: KeysValues | None = None
    memories: list[KeysValues] = field(default_factory=list)


class BlockSizes(Protocol):
    hidden_size: int
    num_attention_heads: int
    intermediate_size: int
    dropout: float


class Block(nn.Module):
    """Self-attention, then attention on each memory in turn, then a feed-forward layer."""

    def __init__(self, config: BlockSizes, memories: int) -> None:
        super().__init__()
        size = config.hidden_size
        self.attentions = nn.ModuleList(Attention(size, config.num_attention_heads) for _ in range(1 + memories))
        self.feed_forward = FeedForward(size, config.intermediate_size)
        self.norms = nn.ModuleList(nn.LayerNorm(size) for _ in range(2 + memories))
        self.dropout = Dropout(config.dropout)

    def forward(
        self, hidden: Tensor, own_bias: Tensor | None, memories: Sequence[Memory], cache: BlockCache, weigh: bool
    ) -> tuple[Tensor, AttentionMaps]:
        own, *others = attentions = [attention for attention in self.attentions if isinstance(attention, Attention)]
        *norms, last_norm = self.norms
        if not cache.memories:
            cache.memories = [other.remember(m.states, m.places) for other, m in zip(others, memories, strict=True)]
        normed = norms[0](hidden)
        keys, values = own.remember(normed)
        if cache.own is not None:
            keys, values = torch.cat([cache.own[0], keys], 2), torch.cat([cache.own[1], values], 2)
        cache.own = keys, values
        sources = [("self", cache.own, own_bias)]
        sources += [(memory.name, kept, memory.bias) for memory, kept in zip(memories, cache.memories, strict=True)]
        maps = {}
        for attention, norm, (name, kept, bias) in zip(attentions, norms, sources, strict=True):
            update, weights = attention(normed if attention is own else norm(hidden), kept, bias, weigh)
            hidden = hidden + (self.dropout(update) if self.training else update)
            if weights is not None:
                maps[name] = weights
        update = self.feed_forward(last_norm(hidden))
        return hidden + (self.dropout(update) if self.training else update), maps


class Stack(nn.Module):
    """Blocks that refine their queries over the same memories."""

    def __init__(self, config: BlockSizes, name: str, layers: int, memories: int) -> None:
        super().__init__()
        self.name = name
        self.blocks = nn.ModuleList(Block(config, memories) for _ in range(layers))
        self.norm = nn.LayerNorm(config.hidden_size)

    def forward(
        self,
        hidden: Tensor,
        memories: Sequence[Memory],
        maps: AttentionMaps | None = None,
        own_bias: Tensor | None = None,
        caches: list[BlockCache] | None = None,
    ) -> Tensor:
        """Fills `maps`, if given, under keys such as `slot.0.utterance`."""
        for number, block in enumerate(self.blocks):
            cache = caches[number] if caches else BlockCache()
            hidden, found = block(hidden, own_bias, memories, cache, maps is not None)
            if maps is not None:
                maps |= {f"{self.name}.{number}.{name}": weights for name, weights in found.items()}
        return self.norm(hidden)
