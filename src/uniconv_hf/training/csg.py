"""What the loop needs to train a CSG tracker: a new model, its batches of turns, and its validation."""

from collections.abc import Container, Sequence
from random import Random
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.utils import send_to_device

from uniconv_hf.data.oov import Sample, samples
from uniconv_hf.dialogue import Dialogue
from uniconv_hf.errors import UniConvError
from uniconv_hf.evaluation.csg import by_length, track
from uniconv_hf.metrics import wrong_slots
from uniconv_hf.models.batch import PAD, UNKNOWN
from uniconv_hf.models.csg.config import CSGConfig
from uniconv_hf.models.csg.modeling import CSGForStateTracking
from uniconv_hf.models.csg.processor import CSGProcessor, word_vocabulary
from uniconv_hf.schema import Schema
from uniconv_hf.training.settings import Settings
from uniconv_hf.training.validation import per_turn

_SORTED_TOGETHER = 50
"""How many batches' turns are sorted by length, so that a batch has little padding and is still a random one."""


def build_tracker(
    fields: dict[str, Any], schema: Schema, dialogues: Sequence[Dialogue], settings: Settings, withheld: Container[str]
) -> tuple[CSGForStateTracking, CSGProcessor]:
    config = CSGConfig(**fields, schema=schema.model_dump(exclude_defaults=True))
    longest = {sample.dialogue: sample.history for sample in samples(dialogues, config.read_schema().pairs)}
    vocabulary = word_vocabulary(
        (text for texts in longest.values() for text in texts), settings.min_word_count, withheld
    )
    config.vocab_size = len(vocabulary)
    return CSGForStateTracking(config), CSGProcessor(config, vocabulary)


class TurnBatches:
    def __init__(self, dialogues: Sequence[Dialogue], processor: CSGProcessor, settings: Settings) -> None:
        self._processor, self._settings = processor, settings
        self.samples = [s for s in samples(dialogues, processor.schema.pairs) if processor.is_said(s.history, s.state)]
        if not self.samples:
            domains = " or ".join(processor.schema.domains)
            raise UniConvError(f"No training turn has a name or a place of {domains} that was said; give more data.")

    def epoch(self, number: int) -> list[list[Sample]]:
        rng, size = Random(f"{self._settings.seed} {number}"), self._settings.batch_turns
        shuffled, step = rng.sample(self.samples, len(self.samples)), size * _SORTED_TOGETHER
        batches = [
            b for first in range(0, len(shuffled), step) for b in by_length(shuffled[first : first + step], size)
        ]
        return rng.sample(batches, len(batches))

    @staticmethod
    def turns(batch: Sequence[Sample]) -> int:
        return len(batch)

    def collate(self, batch: Sequence[Sample]) -> dict[str, Any]:
        inputs = _labelled(self._processor, batch)
        ids = inputs["input_ids"]
        dropped = (torch.rand(ids.shape) < self._settings.word_dropout) & (ids != PAD)
        return inputs | {"input_ids": ids.masked_fill(dropped, UNKNOWN)}


@torch.no_grad()
def validate_tracker(
    model: CSGForStateTracking, processor: CSGProcessor, dialogues: Sequence[Dialogue], accelerator: Accelerator
) -> dict[str, float]:
    model.eval()
    share = list(samples(dialogues[accelerator.process_index :: accelerator.num_processes], processor.schema.pairs))
    right = sum(not wrong_slots(s, turn.state, processor.schema) for turn, s in track(model, processor, share))
    loss = sum(
        len(b) * model(**send_to_device(_labelled(processor, b), model.device)).loss.item() for b in by_length(share)
    )
    model.train()
    return per_turn({"turns": len(share), "loss": loss, "joint_goal_accuracy": 100 * right})


def _labelled(processor: CSGProcessor, batch: Sequence[Sample]) -> dict[str, Any]:
    return processor.collate([sample.history for sample in batch], [sample.state for sample in batch])
