"""Decodes slot values word by word: UniConv's State Generator (3.2.4), and the CSG paper's decoder (3.1).

`generate` picks words from a vocabulary; `pointer` picks a position for each word; `span` picks the first and the last;
`pgn` mixes generating and copying. Under a CSG scheme, the next input holds the chosen word's encoder state, so the
decoder can tell two unknown words apart.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from uniconv_hf.models.batch import IGNORE, PAD, SENTINELS, UNKNOWN, given
from uniconv_hf.models.layers import Dropout, Embedding
from uniconv_hf.models.tracked import read_values

_LEAST_PROBABILITY = 1e-12


@dataclass
class Source:
    """The words that values are copied from."""

    states: Tensor  # [B, W - SENTINELS, D]
    ids: Tensor  # [B, W]
    dialogues: Tensor  # [R]: each value's dialogue, ascending
    bias: Tensor  # [R, W - SENTINELS]: -inf hides a word
    said_only: Tensor | None = None  # [R]: the values for which `pgn` may generate no word that is out of view
    embeddings: Tensor | None = None  # [vocabulary, D]: the host's, for a plain or a tied head
    hidden: Tensor | None = None  # [R, D]: the decoder's first state, if it is not its first input
    query_shift: Tensor | None = None  # [R, D]

    def select(self, rows: Tensor) -> "Source":
        names = ("dialogues", "bias", "said_only", "hidden", "query_shift")
        return replace(self, **{name: whole[rows] for name in names if (whole := getattr(self, name)) is not None})


@dataclass
class Step:
    probabilities: Tensor  # [R, vocabulary or W]
    choice: Tensor  # [R]
    next_input: Tensor
    hidden: list[Tensor]


class ValueHead(nn.Module):
    """`plain` is the CSG paper's decoder to the letter: it reads and scores words with its host's embeddings, attends
    by a bare dot product, and under `pgn` takes the context from the top position, whichever word was chosen.
    `tied` takes only the embeddings from the host.
    """

    def __init__(
        self,
        kind: str,
        scheme: str,
        size: int,
        vocab_size: int,
        layers: int,
        dropout: float,
        lookback: bool = False,
        plain: bool = False,
        tied: bool = False,
    ) -> None:
        super().__init__()
        self.kind, self.scheme, self.vocab_size, self.plain = kind, scheme, vocab_size, plain
        input_size = 2 * size if scheme == "cat" else size
        self.embedding = None if scheme == "enc" or plain or tied else Embedding(vocab_size, size)
        self.input_scale = size**0.5 if tied else 1.0
        self.cells = nn.ModuleList(nn.GRUCell(size if layer else input_size, size) for layer in range(layers))
        self.dropout = Dropout(dropout)
        self.vocabulary = nn.Linear(size, vocab_size) if kind in ("generate", "pgn") and not (plain or tied) else None
        self.switch = nn.Linear(2 * size + input_size, 1) if kind == "pgn" else None
        copies = kind != "generate"
        self.sentinels = (nn.Embedding if plain else Embedding)(SENTINELS, size) if copies else None
        self.query = nn.Linear(size, size) if copies and not plain else None
        self.lookback = nn.Linear(size, size, bias=False) if copies and lookback else None

    def loss(
        self, start: Tensor, source: Source, labels: Tensor, forcing: bool = True, smoothing: float = 0.0
    ) -> Tensor:
        """The summed negative log-likelihood of `labels` [R, V], from the vectors `start` [R, D].

        A value that has ended leaves the batch, since without a gate most rows are empty slots, which end at once.
        """
        pointer = None if self.kind == "generate" else self.pointer(source)
        fed, hidden = self.begin(start, source)
        total = start.new_zeros((), dtype=torch.float)
        while True:
            wanted = labels[:, 0].clamp(min=0)
            step = self.step(fed, hidden, pointer, source, wanted if forcing else None)
            scores = (step.probabilities.gather(1, wanted[:, None])[:, 0] + _LEAST_PROBABILITY).log()
            if smoothing:
                spread = (step.probabilities[:, : self.vocab_size] + _LEAST_PROBABILITY).log().mean(1)
                scores = scores.lerp(spread, smoothing)
            total = total - (scores * (labels[:, 0] != IGNORE)).sum()
            going = (labels[:, 1:] != IGNORE).any(1).nonzero()[:, 0]
            if not len(going):  # The next input stays in the graph, which distributed training waits on.
                return total + 0 * step.next_input.sum()
            labels, fed, hidden = labels[going, 1:], step.next_input[going], [state[going] for state in step.hidden]
            source, pointer = source.select(going), pointer and pointer.select(going)

    def first_read(self, start: Tensor, source: Source) -> Tensor:
        """What the first step attends to, for a slot gate: [R, D]"""
        pointer = self.pointer(source)
        return pointer.read(self._first_attention(pointer, start, source))

    def first_attention(self, start: Tensor, source: Source) -> Tensor:
        """Where the first step points: [R, W]"""
        return self._first_attention(self.pointer(source), start, source)

    def decode(self, start: Tensor, source: Source, max_length: int) -> list[list[int]]:
        """Each value's word ids, greedily."""
        choices = (step.choice.tolist() for step in self.steps(start, source, max(2, max_length)))
        return read_values(self.kind, choices, source.ids[source.dialogues].tolist(), max_length)

    def steps(self, start: Tensor, source: Source, count: int, forced: Tensor | None = None) -> Iterator[Step]:
        pointer = None if self.kind == "generate" else self.pointer(source)
        fed, hidden = self.begin(start, source)
        for number in range(count):
            yield (step := self.step(fed, hidden, pointer, source, None if forced is None else forced[:, number]))
            fed, hidden = step.next_input, step.hidden

    def step(
        self, fed: Tensor, hidden: list[Tensor], pointer: "Pointer | None", source: Source, forced: Tensor | None
    ) -> Step:
        ids = source.ids[source.dialogues]  # [R, W]
        hidden = self._recur(fed, hidden)
        output, switch, context = hidden[-1], None, None
        attention = None if pointer is None else self._attend(pointer, output, source)
        if self.kind in ("generate", "pgn"):
            probabilities = self._word_probabilities(output, source)
        if pointer is not None and attention is not None and self.switch is not None:
            switch = self.switch(torch.cat([output, pointer.read(attention), fed], 1)).float().sigmoid()
            generated = F.pad(switch * probabilities, (0, ids.size(1)))
            probabilities = generated.scatter_add(1, ids, (1 - switch) * attention)
            if source.said_only is not None:
                said = torch.zeros_like(probabilities).scatter_add(1, ids, pointer.visible.float()) > 0
                probabilities = probabilities * (said | ~source.said_only[:, None])
        elif attention is not None:
            probabilities = attention
        choice = word = probabilities.argmax(1) if forced is None else forced
        if pointer is not None and attention is not None:
            if self.kind != "pgn":
                position, word = choice, ids.gather(1, choice[:, None])[:, 0]
            elif self.plain:
                position = attention.argmax(1)
            else:  # Where the word is most attended to; for a word not there, the top position.
                position = (attention + (ids == choice[:, None]) * (attention > 0)).argmax(1)
            context = pointer.states[source.dialogues, position]
        return Step(probabilities, choice, self.combine(word, context, switch, source.embeddings).to(fed.dtype), hidden)

    def combine(
        self, word: Tensor, context: Tensor | None, switch: Tensor | None, embeddings: Tensor | None = None
    ) -> Tensor:
        """The context utilisation schemes (CSG, section 3.2)."""
        if self.scheme == "enc":
            return given(context)
        word = word.masked_fill(word >= self.vocab_size, UNKNOWN)
        embedded = self.embedding(word) if self.embedding else F.embedding(word, given(embeddings)) * self.input_scale
        if self.scheme == "none" or context is None:
            return embedded
        if self.scheme == "cat":
            return torch.cat([embedded, context], 1)
        if self.scheme == "pws" and switch is not None:
            return switch * embedded + (1 - switch) * context
        return embedded + context

    def _word_probabilities(self, output: Tensor, source: Source) -> Tensor:
        scores = self.vocabulary(output) if self.vocabulary else F.linear(output, given(source.embeddings))
        return scores.float().softmax(1)

    def begin(self, start: Tensor, source: Source) -> tuple[Tensor, list[Tensor]]:
        """The first input, and each layer's first state."""
        fed = torch.cat([start, start], 1) if self.scheme == "cat" else start
        return fed, [start if source.hidden is None else source.hidden] * len(self.cells)

    def _recur(self, fed: Tensor, hidden: list[Tensor]) -> list[Tensor]:
        outputs = [fed]
        for cell, state in zip(self.cells, hidden, strict=True):
            outputs.append(cell(self.dropout(outputs[-1]), state))
        return outputs[1:]

    def _first_attention(self, pointer: "Pointer", start: Tensor, source: Source) -> Tensor:
        return self._attend(pointer, self._recur(*self.begin(start, source))[-1], source)

    def _attend(self, pointer: "Pointer", output: Tensor, source: Source) -> Tensor:
        queries = self.query(output) * output.size(1) ** -0.5 if self.query else output
        return pointer.attend(queries if source.query_shift is None else queries + source.query_shift)

    def pointer(self, source: Source) -> "Pointer":
        assert self.sentinels is not None
        sentinels = self.sentinels(torch.arange(SENTINELS, device=source.ids.device))
        states = keys = torch.cat([sentinels.expand(len(source.states), -1, -1), source.states], 1)
        if self.lookback is not None:  # A key that holds the word before makes "the next word" easy to ask for.
            keys = states + F.pad(self.lookback(states[:, :-1]), (0, 0, 1, 0))
        bias = F.pad(source.bias, (SENTINELS, 0)).masked_fill(source.ids[source.dialogues] == PAD, -torch.inf)
        return Pointer(states, keys, bias, source.dialogues)


class Pointer:
    """Attention of each value over its own dialogue's words, without copying those words for each value."""

    def __init__(self, states: Tensor, keys: Tensor, bias: Tensor, dialogues: Tensor) -> None:
        self.states, self.keys, self.bias, self._dialogues = states, keys, bias, dialogues
        self.visible = bias > -torch.inf
        if len(states) > 1:
            self._ranks = torch.arange(len(dialogues), device=bias.device) - torch.searchsorted(dialogues, dialogues)
            self._most = int(self._ranks.max()) + 1

    def select(self, rows: Tensor) -> "Pointer":
        return Pointer(self.states, self.keys, self.bias[rows], self._dialogues[rows])

    def attend(self, queries: Tensor) -> Tensor:
        """[R, D] -> [R, W]"""
        scores = self._times(queries, self.keys.transpose(1, 2))
        return (scores.float() + self.bias).softmax(1)

    def read(self, attention: Tensor) -> Tensor:
        """[R, W] -> [R, D]"""
        return self._times(attention, self.states)

    def _times(self, rows: Tensor, matrices: Tensor) -> Tensor:
        if len(matrices) == 1:
            return rows.to(matrices.dtype) @ matrices[0]
        grouped = matrices.new_zeros(len(matrices), self._most, rows.size(1))
        grouped[self._dialogues, self._ranks] = rows.to(matrices.dtype)
        return (grouped @ matrices)[self._dialogues, self._ranks]
