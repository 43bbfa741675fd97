"""The network's own states, as in the UniConv paper: from its own previous ones, without the agent's repairs."""

from collections.abc import Sequence

from accelerate.utils import send_to_device

from uniconv_hf.dialogue import Dialogue, State, next_ages
from uniconv_hf.evaluation.predict import BATCH_DIALOGUES
from uniconv_hf.metrics import Prediction, Predictions
from uniconv_hf.models.encoder import EncodingCache
from uniconv_hf.models.modeling import UniConvForDialogue
from uniconv_hf.models.processor import UniConvProcessor
from uniconv_hf.models.transcript import Example, Prior, corpus_exchanges


def bare_predictions(
    model: UniConvForDialogue, processor: UniConvProcessor, dialogues: Sequence[Dialogue]
) -> Predictions:
    predictions, by_length = {}, sorted(dialogues, key=lambda dialogue: len(dialogue.turns))
    for first in range(0, len(by_length), BATCH_DIALOGUES):
        batch = by_length[first : first + BATCH_DIALOGUES]
        for dialogue, states in zip(batch, bare_states(model, processor, [*map(corpus_exchanges, batch)]), strict=True):
            predictions[dialogue.id] = [Prediction(state=state) for state in states]
    return predictions


def bare_states(
    model: UniConvForDialogue, processor: UniConvProcessor, dialogues: Sequence[Sequence[tuple[str, str]]]
) -> list[list[State]]:
    """Each dialogue's state after each of its exchanges."""
    priors = [Prior() for _ in dialogues]
    caches: list[EncodingCache] = [{} for _ in dialogues]
    found: list[list[State]] = [[] for _ in dialogues]
    for turn in range(max(map(len, dialogues))):
        going = [number for number, dialogue in enumerate(dialogues) if turn < len(dialogue)]
        in_view = slice(max(0, turn + 1 - model.config.max_history_turns), turn + 1)
        inputs = processor.collate([Example(dialogues[n][in_view], [priors[n]]) for n in going])
        states = model.track(**send_to_device(inputs, model.device), caches=[caches[n] for n in going]).states
        for n, state in zip(going, states, strict=True):
            priors[n] = Prior(state, next_ages(priors[n].state, priors[n].ages, state))
            found[n].append(state)
    return found
