"""UniConv in ONNX Runtime: the loops between the steps of `steps.py`."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from uniconv_hf.dialogue import State
from uniconv_hf.models.batch import Gate
from uniconv_hf.models.design import Design, read_design
from uniconv_hf.models.folder import WEIGHTS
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
    from uniconv_hf.models.modeling import UniConvForDialogue
    from uniconv_hf.models.processor import UniConvProcessor
    from uniconv_hf.runtime.pytorch import TorchNetwork


logger = logging.getLogger(__name__)


class OnnxNetwork:
    """Attention maps and sampling are left to PyTorch, which is loaded when first needed."""

    runtime = "onnx"

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self.design: Design = read_design(folder)
        if not self.design.tracks:
            raise NoGraph("A context-to-text model is only for evaluation, which needs no graph.")
        self.inputs = Inputs.read(folder, self.design)
        self._graphs, self._schema = open_graphs(folder), self.inputs.schema
        self._named = np.array(named_pairs(self._schema))
        self._weights_stamp = _stamp(self.folder / WEIGHTS)
        self._copy_digest: str | None = None

    @property
    def model(self) -> "UniConvForDialogue":
        return self._copy.model

    @cached_property
    def processor(self) -> "UniConvProcessor":
        from uniconv_hf.models.processor import UniConvProcessor

        return UniConvProcessor.from_pretrained(str(self.folder))

    def save_pretrained(self, folder: Path) -> None:
        if self._copy.digest() != self._copy_digest:
            logger.warning(
                "agent.model was changed, and is saved as it now is, but this agent answered without the change. "
                'To try changes before saving them, load the agent with runtime="torch".'
            )
        self.model.save_pretrained(folder)
        self.processor.save_pretrained(folder)
        self._copy_digest = self._copy.digest()  # Saving writes to the config, which is no change of the user's.

    @cached_property
    def _copy(self) -> "TorchNetwork":
        """What is handed out is apart from `_torch`, so that a change to it shows in no reply, rather than in some."""
        copy = self._load()
        self._copy_digest = copy.digest()
        return copy

    @cached_property
    def _torch(self) -> "TorchNetwork":
        return self._load()

    def _load(self) -> "TorchNetwork":
        from uniconv_hf.runtime.pytorch import TorchNetwork

        if _stamp(self.folder / WEIGHTS) != self._weights_stamp:
            logger.warning(
                "The weights of %s have changed since this agent was loaded. PyTorch gets the new ones, "
                "while ONNX Runtime answers with the old; load the agent again.",
                self.folder,
            )
        return TorchNetwork.load(str(self.folder))

    def track(self, examples: Sequence[Example], caches: list[EncodingCache], maps: dict[str, Any] | None) -> Tracked:
        if maps is not None:
            return self._torch.track(examples, [{} for _ in caches], maps)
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
            again = self._torch.track(tracked.batch, [{} for _ in counts], None)
            tracked = replace(again, previous=tracked.previous, states=tracked.states)
        if not isinstance(tracked.encoding, tuple):
            return self._torch.respond(tracked, counts, search, focus, wanted)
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


def _stamp(file: Path) -> tuple[int, int] | None:
    return (file.stat().st_size, file.stat().st_mtime_ns) if file.is_file() else None
