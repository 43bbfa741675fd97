"""The parser writes a program of keywords and pointers, for any tables.

As in UniConv, tables and columns attend to the message, and the previous state is an input. As in CSG, the decoder
points, and what it pointed at is fed back as its contextual vector. The reader under it is frozen, so that teaching
the parser cannot weaken consent.

Shapes: B messages, N positions, S steps, H heads, D the encoder's size, P the parser's, K keywords.
A token's number is a keyword's, or K + n for position n, or K + N + n for the word n that ends a value.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers.utils import ModelOutput

from uniconv_hf.models.batch import PAD
from uniconv_hf.models.encoder import EncoderLayer, FrozenEmbedding
from uniconv_hf.models.layers import BlockCache, Dropout, FeedForward, Memory, Stack, hide
from uniconv_hf.models.parser.config import ParserConfig
from uniconv_hf.models.parser.inputs import FEATURES, MAX_PROGRAM_TOKENS, RELATIONS, Positions, Relation
from uniconv_hf.models.reader.modeling import ReaderForUnderstanding, through
from uniconv_hf.query.program import KEYWORDS

LIKENESSES = 4
"""A word is compared with a column's label and with its cells, both as it is spelt and as it is used."""
_VECTOR_SCALE = 12.0
"""It brings the elements of a unit vector near to unit variance."""


@dataclass
class ParserOutput(ModelOutput):
    program_logits: Any = None  # [B, S, K + 2N]
    word_logits: Any = None  # [B, N, 2]: whether a word is part of a value, and of a question to the tables


@dataclass
class _Sizes:
    hidden_size: int
    num_attention_heads: int
    intermediate_size: int
    dropout: float


class LinkingBlock(nn.Module):
    """Self-attention with a learned key and value for each relation between two positions (Wang et al. 2020)."""

    def __init__(self, sizes: _Sizes) -> None:
        super().__init__()
        size, self.heads = sizes.hidden_size, sizes.num_attention_heads
        self.head_size = size // self.heads
        self.project, self.output = nn.Linear(size, 3 * size), nn.Linear(size, size)
        self.relation_keys = nn.Parameter(torch.zeros(self.head_size, RELATIONS))
        self.relation_values = nn.Parameter(torch.zeros(RELATIONS, self.head_size))
        self.relation_bias = nn.Parameter(torch.zeros(self.heads, 1, RELATIONS))
        self.likeness_bias = nn.Parameter(torch.zeros(self.heads, LIKENESSES))
        self.feed_forward, self.dropout = FeedForward(size, sizes.intermediate_size), Dropout(sizes.dropout)
        self.norms = nn.ModuleList(nn.LayerNorm(size) for _ in range(2))

    def forward(self, hidden: Tensor, relations: Tensor, likeness: Tensor, padding: Tensor) -> Tensor:
        """relations [B, H, N, N], likeness [B, LIKENESSES, N * N], padding [B, 1, 1, N]"""
        projected = self.project(self.norms[0](hidden)).reshape(len(hidden), -1, 3 * self.heads, self.head_size)
        queries, keys, values = projected.transpose(1, 2).split([self.heads] * 3, 1)
        queries = queries * self.head_size**-0.5
        by_relation = queries @ self.relation_keys + self.relation_bias  # [B, H, N, relations]
        scores = queries @ keys.transpose(2, 3) + by_relation.gather(3, relations)
        weights = (scores + (self.likeness_bias @ likeness).view_as(scores) + padding).softmax(3)
        mixed = (
            weights @ values + torch.zeros_like(by_relation).scatter_add(3, relations, weights) @ self.relation_values
        )
        hidden = hidden + self.dropout(self.output(mixed.transpose(1, 2).flatten(2)))
        return hidden + self.dropout(self.feed_forward(self.norms[1](hidden)))


class Linker(nn.Module):
    """Gives each word, table, column and token of the previous query a vector that knows of all the others."""

    def __init__(self, config: ParserConfig, sizes: _Sizes) -> None:
        super().__init__()
        outer, size = config.hidden_size, sizes.hidden_size
        self.layers = nn.ModuleList(EncoderLayer(config, outer) for _ in range(config.own_layers))
        self.word, self.column = nn.Linear(outer, size), nn.Linear(2 * outer, size)
        self.to_label = nn.Linear(outer, outer)
        self.features, self.keywords = nn.Linear(FEATURES + LIKENESSES, size), nn.Embedding(1 + len(KEYWORDS), size)
        self.blocks = nn.ModuleList(LinkingBlock(sizes) for _ in range(config.linking_layers))
        self.norm, self.dropout = nn.LayerNorm(size), Dropout(3 * sizes.dropout)
        self.heads = sizes.num_attention_heads

    def forward(self, tokens: Tensor, spelt: Tensor, given: Positions) -> Tensor:
        """`tokens` [B, tokens, D] have been through `layers`, and `spelt` are their word embeddings. -> [B, N, P]"""
        numbers = torch.arange(given.keywords.size(1), device=tokens.device)
        owns = (given.owners[:, None] == numbers[:, None]).to(tokens.dtype)  # [B, N, tokens]
        owns = owns / owns.sum(2, keepdim=True).clamp(min=1)
        as_spelt, as_used = (
            F.normalize(owns @ own, dim=2, eps=1e-6) for own in (spelt, tokens + self.to_label(tokens))
        )
        pairs = (as_spelt, given.spellings), (as_spelt, given.cells), (as_used, given.labels), (as_used, given.cells)
        likeness = torch.stack([words @ columns.transpose(1, 2) for words, columns in pairs], 1)
        likeness = likeness + likeness.transpose(2, 3)  # [B, LIKENESSES, N, N]
        features = torch.cat([given.features, 2 * likeness.amax(3).transpose(1, 2)], 2)
        columns = self.column(self.dropout(torch.cat([given.labels, given.cells], 2) * _VECTOR_SCALE))
        hidden = owns @ self.word(tokens) + columns + self.features(features) + self.keywords(given.keywords)
        relations, padding = given.relations[:, None].expand(-1, self.heads, -1, -1), padding_of(given)[:, None, None]
        for block in self.blocks:
            hidden = block(hidden, relations, likeness.flatten(2), padding)
        return self.norm(hidden)


class Decoder(nn.Module):
    def __init__(self, config: ParserConfig, sizes: _Sizes) -> None:
        super().__init__()
        size = sizes.hidden_size
        self.keywords, self.steps = nn.Embedding(len(KEYWORDS), size), nn.Embedding(MAX_PROGRAM_TOKENS, size)
        self.feed_back, self.ending = nn.Linear(size, size), nn.Parameter(torch.zeros(size))
        self.stack = Stack(sizes, "program", config.decoder_layers, memories=1)
        self.choose, self.point = nn.Linear(size, len(KEYWORDS)), nn.Linear(size, 2 * size)
        self.by_relation = nn.Linear(size, 2 * RELATIONS)

    def inputs(self, memory: Tensor) -> Tensor:
        """What each token is fed back as. [B, N, P] -> [B, K + 2N, P]"""
        pointed = self.feed_back(memory)
        return torch.cat([self.keywords.weight.expand(len(memory), -1, -1), pointed, pointed + self.ending], 1)

    def forward(
        self, fed: Tensor, memory: Memory, own_bias: Tensor | None = None, caches: list[BlockCache] | None = None
    ) -> Tensor:
        return self.stack(fed, [memory], own_bias=own_bias, caches=caches)

    def logits(self, hidden: Tensor, keys: Tensor, relations: Tensor, padding: Tensor) -> Tensor:
        """`keys` [B, P, N] are the memory, and `relations` [B, S, N] those of the position last pointed at."""
        pointers = [
            query @ keys * hidden.size(2) ** -0.5 + related.gather(2, relations) + padding
            for query, related in zip(self.point(hidden).chunk(2, 2), self.by_relation(hidden).chunk(2, 2), strict=True)
        ]
        return torch.cat([self.choose(hidden), *pointers], 2)


class Parser(nn.Module):
    def __init__(self, config: ParserConfig) -> None:
        super().__init__()
        sizes = _Sizes(config.parser_size, config.parser_heads, config.parser_intermediate_size, config.parser_dropout)
        self.linker, self.decoder = Linker(config, sizes), Decoder(config, sizes)
        self.tags = nn.Linear(config.parser_size, 2)


class ParserForQueries(ReaderForUnderstanding):
    config_class = ParserConfig
    config: ParserConfig

    def __init__(self, config: ParserConfig) -> None:
        super().__init__(config)
        self.parser = Parser(config)
        self.post_init()

    @property
    def shared_layers(self) -> nn.ModuleList:
        return self.encoder.layers[: len(self.encoder.layers) - self.config.own_layers]

    def parse(
        self, input_ids: Any, token_type_ids: Any, hints: Any, positions: Positions, program: Any, anchors: Any
    ) -> ParserOutput:
        """Scores each token of `program` [B, S] given those before it. `anchors` is the position last pointed at."""
        tensor = partial(torch.as_tensor, device=self.device)
        ids, given = tensor(input_ids), Positions(*map(tensor, vars(positions).values()))
        with torch.no_grad():
            shared = through(
                self.shared_layers, self.encoder.begin(ids, tensor(token_type_ids), tensor(hints)), ids != PAD
            )
        linker, decoder = self.parser.linker, self.parser.decoder
        memory = linker(through(linker.layers, shared, ids != PAD), self.encoder.words(ids), given)
        before = F.pad(tensor(program)[:, :-1].clamp(min=0), (1, 0))  # The keyword that ends a program also starts it.
        steps, padding = before.size(1), padding_of(given)[:, None]
        fed = _rows(decoder.inputs(memory), before) + decoder.steps.weight[:steps]
        causal = hide(torch.ones(steps, steps, dtype=torch.bool, device=self.device).tril())[None, None]
        hidden = decoder(fed, Memory("positions", memory, padding[:, None]), causal)
        logits = decoder.logits(hidden, memory.transpose(1, 2), _rows(given.relations, tensor(anchors)), padding)
        return ParserOutput(program_logits=logits, word_logits=self.parser.tags(memory))


def spell(words: FrozenEmbedding, ids: Tensor) -> Tensor:
    """Phrases as the means of their word embeddings, at unit length. [B, tokens] -> [B, D]"""
    return F.normalize((words(ids) * (ids != PAD)[..., None]).sum(1), dim=1, eps=1e-6)


def padding_of(given: Positions) -> Tensor:
    return hide(given.relations[:, 0] != int(Relation.PAD))


def _rows(table: Tensor, numbers: Tensor) -> Tensor:
    return table.gather(1, numbers[..., None].expand(-1, -1, table.size(2)))
