"""Batches for `transformers.Trainer`."""

from collections.abc import Sequence
from typing import Any

from uniconv_hf.dialogue import Dialogue
from uniconv_hf.errors import UniConvError
from uniconv_hf.models.processor import UniConvProcessor
from uniconv_hf.training.batches import to_example


class DialogueCollator:
    """Takes whole dialogues, as `with_targets` gives them. It does no augmentation."""

    def __init__(self, processor: UniConvProcessor) -> None:
        self.processor = processor

    def __call__(self, dialogues: Sequence[Dialogue]) -> dict[str, Any]:
        if not all(isinstance(dialogue, Dialogue) for dialogue in dialogues):
            raise UniConvError(
                "A dataset's rows lack the replies' targets; give Trainer with_targets(load_corpus(folder), split), "
                "from uniconv_hf.data.loading."
            )
        return self.processor.collate([to_example(dialogue) for dialogue in dialogues])
