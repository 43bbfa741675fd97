"""Batches for `transformers.Trainer`.

`Trainer` takes a batch's first dimension for its examples, and cuts the last batch to their number. So labels and
predictions have a row for each dialogue, though the model reads a long one in pieces, which need far less memory.
"""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from uniconv_hf.data.corpus import Corpus
from uniconv_hf.data.loading import load_corpus, target_maker
from uniconv_hf.data.oov import Sample
from uniconv_hf.data.rows import Record, to_dialogue
from uniconv_hf.dialogue import Dialogue
from uniconv_hf.errors import UniConvError
from uniconv_hf.models.batch import IGNORE
from uniconv_hf.models.csg.processor import CSGProcessor
from uniconv_hf.models.outputs import by_dialogue
from uniconv_hf.models.processor import UniConvProcessor
from uniconv_hf.training.batches import pieces, to_example
from uniconv_hf.training.joint_accuracy import pack

logger = logging.getLogger(__name__)


class DialogueCollator:
    """Takes whole dialogues, from `with_targets` or as a prepared dataset's rows. It does no augmentation.

    A row's reply becomes a target through the tables, which `data` has. Without it, rows teach no replies.
    With `by_dialogue`, the model's logits have a row for each dialogue, and `Trainer` keeps them all, the replies' too.
    """

    def __init__(
        self, processor: UniConvProcessor, data: str | Path | Corpus | None = None, by_dialogue: bool = False
    ) -> None:
        self.processor, self.by_dialogue = processor, by_dialogue
        corpus = load_corpus(data) if isinstance(data, str | Path) else data
        self._add_targets, self._has_warned = corpus and target_maker(corpus), False

    def __call__(self, dialogues: Sequence[Dialogue | Record]) -> dict[str, Any]:
        examples = [to_example(self._dialogue(one)) for one in dialogues]
        inputs = self.processor.collate(list(pieces(examples, self.processor.config.max_history_turns)))
        rows = (inputs["turns"].flatten() >= 0).nonzero()[:, 0].split([len(example.priors) for example in examples])
        inputs["turn_rows"] = pad_sequence(list(rows), batch_first=True, padding_value=-1)
        # `Trainer` joins batches that differ in their number of turns, but in no later dimension.
        spare = self.processor.config.max_reply_length - inputs["labels"].size(1)
        inputs["labels"] = by_dialogue(F.pad(inputs["labels"], (0, spare), value=IGNORE), inputs["turn_rows"])
        return inputs if self.by_dialogue else inputs | {"dialogues": pack(examples)}

    def _dialogue(self, given: Dialogue | Record) -> Dialogue:
        if isinstance(given, Dialogue):
            return given
        if not {"id", "turns", "goals"} <= given.keys():
            raise UniConvError("A row must be a whole dialogue; load the config 'default', and keep its columns.")
        if not (self._add_targets or self._has_warned):
            self._has_warned = True
            logger.warning("These rows teach no replies; give DialogueCollator the dataset's folder or id as data=.")
        return self._add_targets(to_dialogue(given)) if self._add_targets else to_dialogue(given)


class TurnCollator:
    """Takes a CSG tracker's turns, from `uniconv_hf.data.oov.samples`."""

    def __init__(self, processor: CSGProcessor) -> None:
        self.processor = processor

    def __call__(self, turns: Sequence[Sample]) -> dict[str, Any]:
        inputs = self.processor.collate([turn.history for turn in turns], [turn.state for turn in turns])
        # Every batch's values get one width, the longest with its end, so that `Trainer` can join their labels.
        spare = self.processor.config.max_value_length + 1 - inputs["labels"].size(2)
        return inputs | {"labels": F.pad(inputs["labels"], (0, spare), value=IGNORE)}
