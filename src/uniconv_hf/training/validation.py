"""What a run measures on the validation split."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import torch
from accelerate import Accelerator
from accelerate.utils import gather_object, send_to_device

from uniconv_hf.dialogue import Dialogue
from uniconv_hf.evaluation.tracking import network_states
from uniconv_hf.metrics.state import wrong_slots
from uniconv_hf.models.modeling import UniConvForDialogue
from uniconv_hf.models.processor import UniConvProcessor
from uniconv_hf.training.batches import count_turns, group, pieces, to_example

_BATCH_TURNS, _GPU_BATCH_TURNS = 160, 800


@torch.no_grad()
def validate(
    model: UniConvForDialogue, processor: UniConvProcessor, dialogues: Sequence[Dialogue], accelerator: Accelerator
) -> dict[str, float]:
    """The losses, teacher-forced, and the joint goal accuracy of the network alone, on its own previous states."""
    model.eval()
    totals: dict[str, float] = defaultdict(float)
    share = dialogues[accelerator.process_index :: accelerator.num_processes]
    size = _BATCH_TURNS if model.device.type == "cpu" else _GPU_BATCH_TURNS
    for examples in group([to_example(dialogue) for dialogue in share], size):
        totals["turns"] += count_turns(examples)
        cut = list(pieces(examples, model.config.max_history_turns))
        for batch in [[piece] for piece in cut] if len(cut) > len(examples) else [cut]:
            for name, part in model(**send_to_device(processor.collate(batch), model.device)).items():
                if name.endswith("loss"):
                    totals[name] += part.item() * count_turns(batch)
        if model.config.tracks:
            with accelerator.autocast():
                tracked = network_states(model, processor, [example.exchanges for example in examples])
            for example, states in zip(examples, tracked, strict=True):
                for turn, state in zip(example.turns or (), states, strict=True):
                    totals["joint_goal_accuracy"] += 100 * (not wrong_slots(state, turn.state, processor.schema))
    model.train()
    return per_turn(totals)


def per_turn(totals: Mapping[str, float]) -> dict[str, float]:
    """The means over all processes, from each one's sums and its number of `turns`."""
    shares = gather_object([dict(totals)])
    sums = {name: sum(share.get(name, 0) for share in shares) for own in shares for name in own}
    turns = sums.pop("turns", 0)
    return {name: total / turns for name, total in sums.items()} if turns else {}
