"""Batches for `transformers.Trainer`."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from torch.nn import functional as F

from uniconv_hf.data.corpus import Corpus
from uniconv_hf.data.loading import load_corpus, target_maker
from uniconv_hf.data.rows import Record, to_dialogue
from uniconv_hf.dialogue import Dialogue
from uniconv_hf.errors import UniConvError
from uniconv_hf.models.batch import IGNORE
from uniconv_hf.models.processor import UniConvProcessor
from uniconv_hf.training.batches import pieces, to_example

logger = logging.getLogger(__name__)


class DialogueCollator:
    """Takes whole dialogues, from `with_targets` or as a prepared dataset's rows. It does no augmentation.

    A row's reply becomes a target through the tables, which `data` has. Without it, rows teach no replies.
    With `by_dialogue`, labels and logits have a row for each dialogue, which `Trainer.predict` takes for granted.
    Otherwise a long dialogue is cut into pieces, which have the same loss and need far less memory.
    """

    def __init__(
        self, processor: UniConvProcessor, data: str | Path | Corpus | None = None, by_dialogue: bool = False
    ) -> None:
        self.processor, self.by_dialogue = processor, by_dialogue
        corpus = load_corpus(data) if isinstance(data, str | Path) else data
        self._add_targets, self._has_warned = corpus and target_maker(corpus), False

    def __call__(self, dialogues: Sequence[Dialogue | Record]) -> dict[str, Any]:
        examples = [to_example(self._dialogue(one)) for one in dialogues]
        if not self.by_dialogue:
            return self.processor.collate(list(pieces(examples, self.processor.config.max_history_turns)))
        inputs = self.processor.collate(examples)
        # `Trainer` joins batches that differ in their number of turns, but in no later dimension.
        spare = self.processor.config.max_reply_length - inputs["labels"].size(1)
        inputs["labels"] = F.pad(inputs["labels"], (0, spare), value=IGNORE).unflatten(0, (len(dialogues), -1))
        return inputs

    def _dialogue(self, given: Dialogue | Record) -> Dialogue:
        if isinstance(given, Dialogue):
            return given
        if not {"id", "turns", "goals"} <= given.keys():
            raise UniConvError("A row must be a whole dialogue; load the config 'default', and keep its columns.")
        if not (self._add_targets or self._has_warned):
            self._has_warned = True
            logger.warning("These rows teach no replies; give DialogueCollator the dataset's folder or id as data=.")
        return self._add_targets(to_dialogue(given)) if self._add_targets else to_dialogue(given)
