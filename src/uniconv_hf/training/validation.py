"""What a run measures on the validation split."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import torch
from accelerate import Accelerator
from accelerate.utils import gather_object, send_to_device

from uniconv_hf.dialogue import Dialogue, next_ages
from uniconv_hf.metrics.state import wrong_slots
from uniconv_hf.models.encoder import EncodingCache
from uniconv_hf.models.modeling import UniConvForDialogue
from uniconv_hf.models.processor import UniConvProcessor
from uniconv_hf.models.transcript import Example, Prior
from uniconv_hf.training.batches import count_turns, group, to_example

_BATCH_TURNS = 160


@torch.no_grad()
def validate(
    model: UniConvForDialogue, processor: UniConvProcessor, dialogues: Sequence[Dialogue], accelerator: Accelerator
) -> dict[str, float]:
    """The losses, teacher-forced, and the joint goal accuracy of the bare tracker on its own previous states."""
    model.eval()
    totals: dict[str, float] = defaultdict(float)
    share = dialogues[accelerator.process_index :: accelerator.num_processes]
    for examples in group([to_example(dialogue) for dialogue in share], _BATCH_TURNS):
        output = model(**send_to_device(processor.collate(examples), model.device))
        totals["turns"] += count_turns(examples)
        for name, part in output.items():
            if name.endswith("loss"):
                totals[name] += part.item() * count_turns(examples)
        if model.config.tracks:
            with accelerator.autocast():
                totals["joint_goal_accuracy"] += 100 * _right_states(model, processor, examples)
    model.train()
    return per_turn(totals)


def per_turn(totals: Mapping[str, float]) -> dict[str, float]:
    """The means over all processes, from each one's sums and its number of `turns`."""
    shares = gather_object([dict(totals)])
    sums = {name: sum(share.get(name, 0) for share in shares) for own in shares for name in own}
    turns = sums.pop("turns", 0)
    return {name: total / turns for name, total in sums.items()} if turns else {}


def _right_states(model: UniConvForDialogue, processor: UniConvProcessor, examples: Sequence[Example]) -> int:
    priors = [Prior() for _ in examples]
    caches: list[EncodingCache] = [{} for _ in examples]
    right = 0
    for turn in range(max(len(example.priors) for example in examples)):
        going = [number for number, example in enumerate(examples) if turn < len(example.priors)]
        in_view = slice(max(0, turn + 1 - model.config.max_history_turns), turn + 1)
        inputs = processor.collate([Example(examples[n].exchanges[in_view], [priors[n]]) for n in going])
        states = model.track(**send_to_device(inputs, model.device), caches=[caches[n] for n in going]).states
        for n, state in zip(going, states, strict=True):
            priors[n] = Prior(state, next_ages(priors[n].state, priors[n].ages, state))
            right += not wrong_slots(state, (examples[n].turns or [])[turn].state, processor.schema)
    return right
