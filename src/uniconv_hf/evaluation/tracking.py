"""The network on its own, as in the UniConv paper: from its own previous states, without the agent's repairs.

A context-to-text model tracks nothing, and is given the true states.
"""

from collections.abc import Callable, Iterator, Sequence

from accelerate.utils import send_to_device

from uniconv_hf.dialogue import Dialogue, State, next_ages
from uniconv_hf.evaluation.meter import Advance
from uniconv_hf.evaluation.predict import BATCH_DIALOGUES
from uniconv_hf.metrics import Prediction, Predictions
from uniconv_hf.models.encoder import EncodingCache
from uniconv_hf.models.modeling import UniConvForDialogue
from uniconv_hf.models.processor import UniConvProcessor
from uniconv_hf.models.search import Search
from uniconv_hf.models.tracked import Tracked
from uniconv_hf.models.transcript import Example, Prior, corpus_exchanges

_Exchanges = Sequence[tuple[str, str]]


def network_predictions(
    model: UniConvForDialogue,
    processor: UniConvProcessor,
    dialogues: Sequence[Dialogue],
    lookup: Callable[[State], dict[str, int]] | None = None,
    advance: Advance | None = None,
) -> Predictions:
    """With a `lookup` of match counts, each state comes with the generator's likeliest reply to it."""
    predictions: Predictions = {dialogue.id: [] for dialogue in dialogues}
    by_length, search = sorted(dialogues, key=lambda dialogue: len(dialogue.turns)), Search.of(model.config)
    for first in range(0, len(by_length), BATCH_DIALOGUES):
        batch = by_length[first : first + BATCH_DIALOGUES]
        given = None if model.config.tracks else [[turn.state for turn in dialogue.turns] for dialogue in batch]
        for going, tracked in _turns(model, processor, [*map(corpus_exchanges, batch)], given):
            replies: Sequence[str | None] = [None] * len(going)
            if lookup:
                found, _ = model.respond(tracked, [*map(lookup, tracked.states)], search)
                replies = [processor.template(best[0].ids) if best else "" for best in found]
            for number, reply, state in zip(going, replies, tracked.states, strict=True):
                predictions[batch[number].id].append(Prediction(reply, None if given else state))
            if advance:
                advance(len(going))
    return predictions


def network_states(
    model: UniConvForDialogue, processor: UniConvProcessor, dialogues: Sequence[_Exchanges]
) -> list[list[State]]:
    """Each dialogue's state after each of its exchanges."""
    found: list[list[State]] = [[] for _ in dialogues]
    for going, tracked in _turns(model, processor, dialogues):
        for number, state in zip(going, tracked.states, strict=True):
            found[number].append(state)
    return found


def _turns(
    model: UniConvForDialogue,
    processor: UniConvProcessor,
    dialogues: Sequence[_Exchanges],
    given: Sequence[Sequence[State]] | None = None,
) -> Iterator[tuple[list[int], Tracked]]:
    """For each turn, the dialogues that have it, and what was tracked in them."""
    priors = [Prior() for _ in dialogues]
    caches: list[EncodingCache] = [{} for _ in dialogues]
    for turn in range(max(map(len, dialogues))):
        going = [number for number, dialogue in enumerate(dialogues) if turn < len(dialogue)]
        in_view = slice(max(0, turn + 1 - model.config.max_history_turns), turn + 1)
        examples = [Example(dialogues[n][in_view], [priors[n]], state=given[n][turn] if given else None) for n in going]
        inputs = processor.collate(examples)
        tracked = model.track(**send_to_device(inputs, model.device), caches=[caches[n] for n in going])
        for n, state in zip(going, tracked.states, strict=True):
            priors[n] = Prior(state, next_ages(priors[n].state, priors[n].ages, state))
        yield going, tracked
