"""A batch's labels, from its turns' records."""

from collections.abc import Sequence

import torch
from torch import Tensor

from uniconv_hf.dialogue import DONTCARE, Pair, State, Turn, flatten
from uniconv_hf.language.text import split_template, value_keys
from uniconv_hf.models.batch import END, IGNORE, SENTINELS, START, UNKNOWN, Gate, Mark, padded
from uniconv_hf.models.config import UniConvConfig
from uniconv_hf.models.tracked import domain_counts, state_marks
from uniconv_hf.models.transcript import Example, Transcript
from uniconv_hf.models.vocabulary import Vocabulary
from uniconv_hf.schema import Schema


def pad(rows: Sequence[Sequence[int]], value: int, width: int = 1) -> Tensor:
    return torch.from_numpy(padded(rows, value, width))


class Targets:
    def __init__(self, config: UniConvConfig, schema: Schema, values: Vocabulary, replies: Vocabulary) -> None:
        self._config, self._schema, self._values, self._replies = config, schema, values, replies
        self._tracked = set(schema.tracked_pairs)

    def __call__(self, examples: Sequence[Example], transcripts: Sequence[Transcript], width: int) -> dict[str, Tensor]:
        """`width` is T. A turn that only pads its dialogue has every label ignored."""
        schema, pairs = self._schema, len(self._schema.pairs)
        rows: dict[str, list[list[int]]] = {
            name: [[] for _ in range(len(examples) * width)]
            for name in ("gate_labels", "request_labels", "focus_labels", "act_labels", "labels", "marks", "counts")
        }
        values: dict[int, list[int]] = {}
        for dialogue, (example, transcript) in enumerate(zip(examples, transcripts, strict=True)):
            first = len(example.exchanges) - len(example.priors)
            for number, (prior, turn) in enumerate(zip(example.priors, example.turns or (), strict=True)):
                row = dialogue * width + number
                gates = rows["gate_labels"][row] = self._gates(prior.state, turn.state)
                for index, (gate, (domain, slot)) in enumerate(zip(gates, schema.pairs, strict=True)):
                    if gate == Gate.UPDATE or (gate != IGNORE and not self._config.slot_gate):
                        value = turn.state.get(domain, {}).get(slot, "").split("|")[0]
                        values[row * pairs + index] = self._value(value, transcript, first + number)
                rows["marks"][row] = state_marks(schema, prior.state, turn.state)
                rows["counts"][row] = domain_counts(schema, turn.counts)
                for name, labels in self._reply_labels(turn).items():
                    rows[name][row] = labels
        return {
            "gate_labels": pad(rows["gate_labels"], IGNORE, pairs),
            "value_rows": torch.tensor(list(values), dtype=torch.long),
            "value_labels": pad(list(values.values()), IGNORE, 2),
            "request_labels": pad(rows["request_labels"], IGNORE, pairs),
            "focus_labels": pad(rows["focus_labels"], IGNORE)[:, 0],
            "act_labels": pad(rows["act_labels"], IGNORE)[:, : len(schema.acts)].expand(-1, len(schema.acts)),
            "labels": pad(rows["labels"], IGNORE),
            "marks": pad(rows["marks"], Mark.EMPTY, pairs),
            "counts": pad(rows["counts"], -1, len(schema.domains)),
        }

    def _gates(self, previous: State, state: State) -> list[int]:
        before, after = flatten(previous), flatten(state)
        gates: dict[Pair, int] = dict.fromkeys(self._tracked, Gate.KEEP)
        for pair in before.keys() | after.keys():
            old, new = before.get(pair, ""), after.get(pair, "")
            if old != new and self._schema.canonical(*pair, old) != self._schema.canonical(*pair, new):
                gates[pair] = {"": Gate.DELETE, DONTCARE: Gate.DONTCARE}.get(new, Gate.UPDATE)
        return [gates.get(pair, IGNORE) for pair in self._schema.pairs]

    def _value(self, value: str, transcript: Transcript, turn: int) -> list[int]:
        keys = value_keys(value)[: self._config.max_value_length]
        head = self._config.value_head
        if head == "generate":
            return [*self._values.encode(keys), END]
        in_view = range(max(0, turn - self._config.max_history_turns + 1), turn + 1)
        words = [
            id if position < SENTINELS or said in in_view else None
            for position, (id, said) in enumerate(zip(transcript.word_ids, transcript.word_turns, strict=True))
        ]
        ids = transcript.extended_ids(keys)
        if head == "pgn":
            return [*(id if id < len(self._values) or id in words else UNKNOWN for id in ids), END]
        if ids in ([], [START]):  # The sentinels: no value, and dontcare.
            return [len(ids)] * 2 if head == "span" else [1] * len(ids) + [0]
        for first in reversed(range(SENTINELS, len(words))):  # Positions of the last occurrence.
            if words[first : first + len(ids)] == ids:
                return [first, first + len(ids) - 1] if head == "span" else [*range(first, first + len(ids)), 0]
        return []

    def _reply_labels(self, turn: Turn) -> dict[str, list[int]]:
        labels = {}
        if turn.requested is not None:
            labels["request_labels"] = [int(slot in turn.requested.get(d, ())) for d, slot in self._schema.pairs]
        if turn.domain is not None:
            labels["focus_labels"] = [list(self._schema.domains).index(turn.domain)]
        if turn.acts is not None:
            labels["act_labels"] = [int(act in turn.acts) for act in self._schema.acts]
        if turn.template is not None:
            words = split_template(turn.template)
            labels["labels"] = [*self._replies.encode(words), END][: self._config.max_reply_length]
        return labels
