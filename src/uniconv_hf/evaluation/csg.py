"""Scores a CSG tracker as its paper does: on the turns in which one of its slots has a value."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from accelerate.utils import send_to_device

from uniconv_hf.data.corpus import Corpus
from uniconv_hf.data.oov import Sample, samples, value_words
from uniconv_hf.dialogue import DONTCARE, Dialogue, State, Turn, flatten
from uniconv_hf.errors import UniConvError
from uniconv_hf.metrics import Prediction, Predictions, score, wrong_slots
from uniconv_hf.models.csg.modeling import CSGForStateTracking
from uniconv_hf.models.csg.processor import CSGProcessor

UNKNOWN_COUNTS = ("none", "one", "several")
LONGEST = 5
"""Values of this many words and more are counted together."""
_BATCH_TURNS = 64


def by_length(turns: Sequence[Sample], size: int = _BATCH_TURNS) -> list[list[Sample]]:
    ordered = sorted(turns, key=lambda sample: sum(map(len, sample.history)))
    return [ordered[first : first + size] for first in range(0, len(ordered), size)]


def track(
    model: CSGForStateTracking, processor: CSGProcessor, turns: Sequence[Sample]
) -> Iterator[tuple[Sample, State]]:
    """Each turn with its predicted state, the shortest first. The model sees the text alone."""
    for batch in by_length(turns):
        inputs = send_to_device(processor.collate([sample.history for sample in batch]), model.device)
        states: Any = processor.decode(model.generate(**inputs))
        yield from zip(batch, states, strict=True)


def evaluate_tracker(
    model: CSGForStateTracking, processor: CSGProcessor, corpus: Corpus, split: str = "test", limit: int | None = None
) -> dict[str, Any]:
    """The state metrics, and the share of right values by their number of unknown words and by their length."""
    return tracker_evaluation(model, processor, corpus, split, limit)[0]


def tracker_evaluation(
    model: CSGForStateTracking, processor: CSGProcessor, corpus: Corpus, split: str = "test", limit: int | None = None
) -> tuple[dict[str, Any], Predictions, list[Dialogue]]:
    """Those figures, with the predictions and the dialogues that they are of. These hold only the scored turns."""
    schema, started = processor.schema, time.perf_counter()
    if not (turns := list(samples(corpus.split(split)[:limit], schema.pairs))):
        raise UniConvError(f"No turn of the {split} split has a value for this model's slots; give other data.")
    predictions: dict[str, list[Prediction]] = defaultdict(list)
    labels: dict[str, list[Turn]] = defaultdict(list)
    rights: dict[str, list[bool]] = defaultdict(list)
    for sample, state in sorted(track(model.eval(), processor, turns), key=lambda found: found[0].turn):
        if own := labels[sample.dialogue]:
            own[-1] = replace(own[-1], system=sample.history[-2])
        predictions[sample.dialogue].append(Prediction(state=state))
        labels[sample.dialogue].append(Turn(sample.history[-1], sample.state))
        wrong = wrong_slots(state, sample.state, schema)
        for pair, value in flatten(sample.state).items():
            if value != DONTCARE:
                words = value_words(value)
                unknown = sum(word not in processor.vocabulary.ids for word in words)
                for group in (UNKNOWN_COUNTS[min(unknown, 2)], str(min(len(words), LONGEST))):
                    rights[group].append(pair not in wrong)

    def shares(groups: Sequence[str]) -> dict[str, dict[str, float]]:
        return {
            g: {"accuracy": 100 * sum(found) / len(found), "values": len(found)} for g in groups if (found := rights[g])
        }

    dialogues = [Dialogue(id, own) for id, own in labels.items()]
    figures: dict[str, Any] = {
        "scored": "network",
        **score(predictions, dialogues, {}, schema).as_dict(),
        "by_unknown_words": shares(UNKNOWN_COUNTS),
        "by_length": shares([str(length) for length in range(1, LONGEST + 1)]),
        "split": split,
        "seconds": time.perf_counter() - started,
    }
    return figures, dict(predictions), dialogues
