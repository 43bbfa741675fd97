"""Joint goal accuracy under `transformers.Trainer`, as `uniconv evaluate` scores it.

A batch's logits come from the true previous states, which hide every earlier mistake. So the dialogues are tracked
again, from the network's own states. `Trainer` hands `compute_metrics` nothing but arrays, so their text and their true
states travel among the predictions as bytes.
"""

import json
from collections.abc import Sequence

import numpy as np
from torch import Tensor
from transformers import EvalPrediction
from transformers.trainer_utils import PredictionOutput

from uniconv_hf.dialogue import State
from uniconv_hf.errors import UniConvError
from uniconv_hf.evaluation.predict import BATCH_DIALOGUES
from uniconv_hf.evaluation.tracking import network_states
from uniconv_hf.metrics.state import count_states
from uniconv_hf.models.batch import IGNORE
from uniconv_hf.models.modeling import UniConvForDialogue
from uniconv_hf.models.processor import UniConvProcessor
from uniconv_hf.models.targets import pad
from uniconv_hf.models.transcript import Example


def pack(examples: Sequence[Example]) -> Tensor:
    """[dialogues, bytes], padded as `Trainer` pads."""
    texts = (json.dumps([example.exchanges, [turn.state for turn in example.turns or ()]]) for example in examples)
    return pad([text.encode() for text in texts], IGNORE).int()


class JointAccuracy:
    """A `compute_metrics` for the batches of a `DialogueCollator`."""

    def __init__(self, model: UniConvForDialogue, processor: UniConvProcessor) -> None:
        if not model.config.tracks:
            raise UniConvError("A context-to-text model tracks no state; leave out JointAccuracy.")
        self.model, self.processor = model, processor

    def __call__(self, prediction: EvalPrediction) -> dict[str, float]:
        counts = count_states((pair for turns in self.states(prediction) for pair in turns), self.processor.schema)
        return {name: getattr(counts, name) for name in ("joint_goal_accuracy", "slot_accuracy", "slot_f1")}

    def states(self, prediction: EvalPrediction | PredictionOutput) -> list[list[tuple[State, State]]]:
        """For each turn of each dialogue, the network's state and the true one."""
        if not isinstance(prediction.predictions, dict):
            raise UniConvError(
                "These predictions hold no dialogues; use DialogueCollator without by_dialogue, "
                "and keep eval_do_concat_batches."
            )
        rows = prediction.predictions["dialogues"]
        dialogues = [json.loads(row[row != IGNORE].astype(np.uint8).tobytes()) for row in rows]
        exchanges = [[(reply, utterance) for reply, utterance in own] for own, _ in dialogues]
        tracked = []
        self.model.eval()
        for first in range(0, len(exchanges), BATCH_DIALOGUES):
            tracked += network_states(self.model, self.processor, exchanges[first : first + BATCH_DIALOGUES])
        return [list(zip(ours, true, strict=True)) for ours, (_, true) in zip(tracked, dialogues, strict=True)]
