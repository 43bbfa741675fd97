"""UniConv in ONNX Runtime: the loops between the steps of `steps.py`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from uniconv_hf.dialogue import State
from uniconv_hf.models.batch import Gate
from uniconv_hf.models.design import Design, read_design
from uniconv_hf.models.inputs import Inputs
from uniconv_hf.models.search import Search, search_beams
from uniconv_hf.models.tracked import (
    EncodingCache,
    Tracked,
    Tracking,
    domain_counts,
    filled_pairs,
    named_pairs,
    read_values,
    state_marks,
    update_chances,
)
from uniconv_hf.models.transcript import Example, StateReader, Transcript
from uniconv_hf.runtime.network import NoGraph, Replies
from uniconv_hf.runtime.sessions import Arrays, for_each, open_graphs

if TYPE_CHECKING:
    from uniconv_hf.runtime.pytorch import TorchNetwork


class OnnxNetwork:
    """Attention maps and sampling are left to PyTorch, which is loaded when first needed.

    One that `gives_way` leaves all to it once the modules are handed out, so that it runs whatever is made of them.
    """

    def __init__(self, folder: Path, gives_way: bool = False) -> None:
        self.runtime, self._gives_way = "onnx", gives_way
        self.folder = folder.absolute()
        self.design: Design = read_design(folder)
        if not self.design.tracks:
            raise NoGraph("A context-to-text model is only for evaluation, which needs no graph.")
        self.inputs = Inputs.read(folder, self.design)
        self._graphs, self._schema = open_graphs(folder), self.inputs.schema
        self._named = np.array(named_pairs(self._schema))
        self._torch: TorchNetwork | None = None

    def in_torch(self, is_handed_out: bool = False) -> "TorchNetwork":
        if self._torch is None:
            from uniconv_hf.runtime.pytorch import TorchNetwork

            self._torch = TorchNetwork.load(str(self.folder))
        if is_handed_out and self._gives_way:
            self.runtime, self.design, self.inputs = self._torch.runtime, self._torch.design, self._torch.inputs
        return self._torch

    def track(self, examples: Sequence[Example], caches: list[EncodingCache], maps: dict[str, Any] | None) -> Tracked:
        if maps is not None or self.runtime == "torch":
            return self.in_torch().track(examples, caches if self.runtime == "torch" else [{} for _ in caches], maps)
        rows, states = zip(*for_each(self._track, examples, caches), strict=True)
        stacked = (
            np.concatenate([r[name] for r in rows]) if name in rows[0] else None for name in Tracking.__annotations__
        )
        updated = [
            update_chances(self._schema, row["gates"][0].tolist(), row["chances"][0].tolist())
            if "gate_logits" in row
            else {}
            for row in rows
        ]
        previous = [example.priors[-1].state for example in examples]
        return Tracked(examples, rows, Tracking(*stacked), previous, list(states), updated)

    def respond(
        self, tracked: Tracked, counts: Sequence[dict[str, int]], search: Search, focus: list[int], wanted: list[bool]
    ) -> list[Replies]:
        if isinstance(tracked.encoding, tuple) and search.do_sample:
            again = self.in_torch().track(tracked.batch, [{} for _ in counts], None)
            tracked = replace(again, previous=tracked.previous, states=tracked.states)
        if not isinstance(tracked.encoding, tuple):
            return self.in_torch().respond(tracked, counts, search, focus, wanted)
        biases = search.bias(len(counts), len(self.inputs.replies))

        def reply(row: int) -> Replies:
            if not wanted[row]:
                return Replies([], None)
            facts = {
                "counts": domain_counts(self._schema, counts[row]),
                "marks": state_marks(self._schema, tracked.previous[row], tracked.states[row]),
                "domain": focus[row],
            }
            given = tracked.encoding[row] | {name: np.array([own], np.int64) for name, own in facts.items()}
            return self._reply(given, replace(search, token_bias=biases[row, None]))

        return for_each(reply, range(len(counts)))

    def _track(self, example: Example, cache: EncodingCache) -> tuple[Arrays, State]:
        given, [transcript] = self.inputs.arrays([example])
        previous = example.priors[-1].state
        given |= {"tokens": self._encode(transcript, cache), "filled": np.array([filled_pairs(self._schema, previous)])}
        given |= self._graphs["track"](given)
        rows, values = np.flatnonzero(given["gates"] == Gate.UPDATE), []
        if len(rows):
            words = [transcript.word_ids] * len(rows)
            values = read_values(
                self.design.value_head, self._choices(given, rows), words, self.design.max_value_length
            )
        reader = StateReader(self._schema, transcript, previous, None)
        return given, reader.read(given["gates"][0].tolist(), dict(zip(rows.tolist(), values, strict=True)))

    def _encode(self, transcript: Transcript, cache: EncodingCache) -> np.ndarray:
        exchanges, known = [], dict(cache)
        cache.clear()
        for _, tokens in groupby(zip(transcript.turns, transcript.ids, transcript.types, strict=True), lambda t: t[0]):
            _, ids, types = zip(*tokens, strict=True)
            if ids not in known:
                known[ids] = self._graphs["encode"](
                    {"ids": np.array(ids, np.int64), "types": np.array(types, np.int64)}
                )["tokens"]
            cache[ids] = known[ids]
            exchanges.append(known[ids])
        return np.concatenate(exchanges)[None]

    def _choices(self, given: Arrays, rows: np.ndarray) -> Iterator[list[int]]:
        given = given | {"rows": rows, "said_only": self._named[rows]}
        given |= self._graphs["begin_values"](given)
        while True:
            given |= self._graphs["next_value_word"](given)
            yield given["choice"].tolist()

    def _reply(self, given: Arrays, search: Search) -> Replies:
        kept, next_word = self._graphs["begin_reply"](given), self._graphs["next_reply_word"]

        def advance(ids: np.ndarray, parents: np.ndarray, _: list[int]) -> np.ndarray:
            kept.update(ids=ids[:, -1:].copy(), parents=parents)
            kept.update(next_word(kept))
            return kept["steps"]

        [found] = search_beams(kept["steps"], advance, search)
        return Replies(found, kept["act_logits"][0] if "act_logits" in kept else None)
