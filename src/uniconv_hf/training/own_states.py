"""The states that a run's initial model tracks, errors and all, so that training can teach it to repair them."""

import logging
from collections.abc import Sequence
from pathlib import Path
from random import Random

from accelerate import Accelerator

from uniconv_hf.dialogue import Dialogue, State
from uniconv_hf.errors import UniConvError
from uniconv_hf.evaluation.meter import meter
from uniconv_hf.evaluation.tracking import network_predictions
from uniconv_hf.models.architectures import load
from uniconv_hf.schema import Schema
from uniconv_hf.training.plan import Plan

logger = logging.getLogger(__name__)


def own_states(
    plan: Plan, schema: Schema, dialogues: Sequence[Dialogue], accelerator: Accelerator
) -> dict[str, list[State]]:
    """By dialogue id, for the share `own_state_rate`. They come from a fixed model, so a resumed run has the same."""
    spoken, settings = [dialogue for dialogue in dialogues if dialogue.turns], plan.settings
    chosen = Random(settings.seed).sample(spoken, round(settings.own_state_rate * len(spoken)))
    if not chosen or plan.init is None:
        return {}
    model, processor = load(Path(plan.init))
    if not model.config.tracks or set(processor.schema.tracked_pairs) != set(schema.tracked_pairs):
        raise UniConvError("own_state_rate needs an --init model that tracks this data's slots; train one first.")
    logger.info("Tracking %d dialogues with the initial model.", len(chosen))
    with accelerator.autocast(), meter("Tracking", sum(len(dialogue.turns) for dialogue in chosen)) as advance:
        tracked = network_predictions(model.to(accelerator.device), processor, chosen, advance=advance)
    return {id: [turn.state or {} for turn in turns] for id, turns in tracked.items()}
