"""Decodes slot values word by word: UniConv's State Generator (3.2.4), and the CSG paper's decoder (3.1).

`generate` picks words from a vocabulary; `pointer` picks a position for each word; `span` picks the first and the last;
`pgn` mixes generating and copying. Under a CSG scheme, the next input holds the chosen word's encoder state, so the
decoder can tell two unknown words apart.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from uniconv_hf.models.batch import END, IGNORE, PAD, SENTINELS, UNKNOWN, given
from uniconv_hf.models.layers import Dropout, Embedding

_LEAST_PROBABILITY = 1e-12


@dataclass
class Source:
    """The words that values are copied from."""

    states: Tensor  # [B, W - SENTINELS, D]
    ids: Tensor  # [B, W]
    dialogues: Tensor  # [R]: each value's dialogue, ascending
    bias: Tensor  # [R, W - SENTINELS]: -inf hides a word
    said_only: Tensor | None = None  # [R]: the values for which `pgn` may generate no word that is out of view
    embeddings: Tensor | None = None  # [vocabulary, D]: the host's, for a plain head
    hidden: Tensor | None = None  # [R, D]: the decoder's first state, if it is not its first input
    query_shift: Tensor | None = None  # [R, D]


@dataclass
class Step:
    probabilities: Tensor  # [R, vocabulary or W]
    choice: Tensor  # [R]
    next_input: Tensor


class ValueHead(nn.Module):
    """`plain` is the CSG paper's decoder to the letter: it reads and scores words with its host's embeddings, attends
    by a bare dot product, and under `pgn` takes the context from the top position, whichever word was chosen.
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
    ) -> None:
        super().__init__()
        self.kind, self.scheme, self.vocab_size, self.plain = kind, scheme, vocab_size, plain
        input_size = 2 * size if scheme == "cat" else size
        self.embedding = None if scheme == "enc" or plain else Embedding(vocab_size, size)
        self.cells = nn.ModuleList(nn.GRUCell(size if layer else input_size, size) for layer in range(layers))
        self.dropout = Dropout(dropout)
        self.vocabulary = nn.Linear(size, vocab_size) if kind in ("generate", "pgn") and not plain else None
        self.switch = nn.Linear(2 * size + input_size, 1) if kind == "pgn" else None
        copies = kind != "generate"
        self.sentinels = (nn.Embedding if plain else Embedding)(SENTINELS, size) if copies else None
        self.query = nn.Linear(size, size) if copies and not plain else None
        self.lookback = nn.Linear(size, size, bias=False) if copies and lookback else None

    def loss(self, start: Tensor, source: Source, labels: Tensor, forcing: bool = True) -> Tensor:
        """The summed negative log-likelihood of `labels` [R, V], from the vectors `start` [R, D]."""
        wanted = labels.clamp(min=0)
        if self.kind == "generate" and forcing:
            chosen = self._generated(start, source, labels)
        else:
            steps = self.steps(start, source, labels.size(1), wanted if forcing else None)
            chosen = torch.cat([step.probabilities.gather(1, wanted[:, n, None]) for n, step in enumerate(steps)], 1)
        return -((chosen + _LEAST_PROBABILITY).log() * (labels != IGNORE)).sum()

    def first_read(self, start: Tensor, source: Source) -> Tensor:
        """What the first step attends to, for a slot gate: [R, D]"""
        pointer = self._pointer(source)
        return pointer.read(self._first_attention(pointer, start, source))

    def first_attention(self, start: Tensor, source: Source) -> Tensor:
        """Where the first step points: [R, W]"""
        return self._first_attention(self._pointer(source), start, source)

    def decode(self, start: Tensor, source: Source, max_length: int) -> list[list[int]]:
        """Each value's word ids, greedily."""
        choices, ended = [], torch.zeros(len(start), dtype=torch.bool, device=start.device)
        ids = source.ids[source.dialogues]
        for step in self.steps(start, source, 2 if self.kind == "span" else max_length):
            choice = ids.gather(1, step.choice[:, None])[:, 0] if self.kind == "pointer" else step.choice
            choices.append(choice)
            ended |= choice == END
            if self.kind != "span" and ended.all():
                break
        values = torch.stack(choices, 1).tolist()
        if self.kind == "span":
            values = [
                words[first : (first if first < SENTINELS else max(first, last)) + 1][:max_length]
                for words, (first, last) in zip(ids.tolist(), values, strict=True)
            ]
        return [value[: value.index(END)] if END in value else value for value in values]

    def steps(self, start: Tensor, source: Source, count: int, forced: Tensor | None = None) -> Iterator[Step]:
        ids = source.ids[source.dialogues]  # [R, W]
        pointer = None if self.kind == "generate" else self._pointer(source)
        fed, hidden = self._begin(start, source)
        for number in range(count):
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
            choice = word = probabilities.argmax(1) if forced is None else forced[:, number]
            if pointer is not None and attention is not None:
                if self.kind != "pgn":
                    position, word = choice, ids.gather(1, choice[:, None])[:, 0]
                elif self.plain:
                    position = attention.argmax(1)
                else:  # Where the word is most attended to; for a word not there, the top position.
                    position = (attention + (ids == choice[:, None]) * (attention > 0)).argmax(1)
                context = pointer.states[source.dialogues, position]
            fed = self.combine(word, context, switch, source.embeddings).to(start.dtype)
            yield Step(probabilities, choice, fed)

    def combine(
        self, word: Tensor, context: Tensor | None, switch: Tensor | None, embeddings: Tensor | None = None
    ) -> Tensor:
        """The context utilisation schemes (CSG, section 3.2)."""
        if self.scheme == "enc":
            return given(context)
        word = word.masked_fill(word >= self.vocab_size, UNKNOWN)
        embedded = self.embedding(word) if self.embedding else F.embedding(word, given(embeddings))
        if self.scheme == "none" or context is None:
            return embedded
        if self.scheme == "cat":
            return torch.cat([embedded, context], 1)
        if self.scheme == "pws" and switch is not None:
            return switch * embedded + (1 - switch) * context
        return embedded + context

    def _generated(self, start: Tensor, source: Source, labels: Tensor) -> Tensor:
        """Each label's probability [R, V], as `steps` gives it. A value that has ended leaves the batch, since without
        a gate most rows are empty slots, which end at once.
        """
        rows, chosen = torch.arange(len(start), device=start.device), torch.ones_like(labels, dtype=torch.float)
        fed, hidden = self._begin(start, source)
        for number in range(labels.size(1)):
            hidden, words = self._recur(fed, hidden), labels[rows, number].clamp(min=0)
            chosen[rows, number] = self._word_probabilities(hidden[-1], source).gather(1, words[:, None])[:, 0]
            going = (labels[rows, number + 1 :] != IGNORE).any(1).nonzero()[:, 0]
            rows, hidden = rows[going], [state[going] for state in hidden]
            fed = self.combine(words[going], None, None, source.embeddings).to(start.dtype)
        return chosen

    def _word_probabilities(self, output: Tensor, source: Source) -> Tensor:
        scores = self.vocabulary(output) if self.vocabulary else F.linear(output, given(source.embeddings))
        return scores.float().softmax(1)

    def _begin(self, start: Tensor, source: Source) -> tuple[Tensor, list[Tensor]]:
        """The first input, and each layer's first state."""
        fed = torch.cat([start, start], 1) if self.scheme == "cat" else start
        return fed, [start if source.hidden is None else source.hidden] * len(self.cells)

    def _recur(self, fed: Tensor, hidden: list[Tensor]) -> list[Tensor]:
        outputs = [fed]
        for cell, state in zip(self.cells, hidden, strict=True):
            outputs.append(cell(self.dropout(outputs[-1]), state))
        return outputs[1:]

    def _first_attention(self, pointer: "_Pointer", start: Tensor, source: Source) -> Tensor:
        return self._attend(pointer, self._recur(*self._begin(start, source))[-1], source)

    def _attend(self, pointer: "_Pointer", output: Tensor, source: Source) -> Tensor:
        queries = self.query(output) * output.size(1) ** -0.5 if self.query else output
        return pointer.attend(queries if source.query_shift is None else queries + source.query_shift)

    def _pointer(self, source: Source) -> "_Pointer":
        assert self.sentinels is not None
        sentinels = self.sentinels(torch.arange(SENTINELS, device=source.ids.device))
        states = keys = torch.cat([sentinels.expand(len(source.states), -1, -1), source.states], 1)
        if self.lookback is not None:  # A key that holds the word before makes "the next word" easy to ask for.
            keys = states + F.pad(self.lookback(states[:, :-1]), (0, 0, 1, 0))
        bias = F.pad(source.bias, (SENTINELS, 0)).masked_fill(source.ids[source.dialogues] == PAD, -torch.inf)
        return _Pointer(states, keys, bias, source.dialogues)


class _Pointer:
    """Attention of each value over its own dialogue's words, without copying those words for each value."""

    def __init__(self, states: Tensor, keys: Tensor, bias: Tensor, dialogues: Tensor) -> None:
        self.states, self._keys, self._bias, self._dialogues = states, keys, bias, dialogues
        self.visible = bias.isfinite()
        self._ranks = torch.arange(len(dialogues), device=dialogues.device) - torch.searchsorted(dialogues, dialogues)
        self._most = int(self._ranks.max()) + 1

    def attend(self, queries: Tensor) -> Tensor:
        """[R, D] -> [R, W]"""
        scores = self._times(queries, self._keys.transpose(1, 2))
        return (scores.float() + self._bias).softmax(1)

    def read(self, attention: Tensor) -> Tensor:
        """[R, W] -> [R, D]"""
        return self._times(attention, self.states)

    def _times(self, rows: Tensor, matrices: Tensor) -> Tensor:
        grouped = matrices.new_zeros(len(matrices), self._most, rows.size(1))
        grouped[self._dialogues, self._ranks] = rows.to(matrices.dtype)
        return (grouped @ matrices)[self._dialogues, self._ranks]
