"""An `evaluate` module. Its loader takes the first class of this file's namespace, so others stay in their modules."""

from typing import Any

from uniconv_hf.data.loading import load_corpus
from uniconv_hf.errors import UniConvError
from uniconv_hf.evaluation.modules import base
from uniconv_hf.metrics import score
from uniconv_hf.metrics.predictions import parse_predictions


class InformSuccessBleu(base.JsonMetric):
    """The figures of `uniconv score`. A prediction is one dialogue's turns, and its reference is the dialogue's id."""

    def score(
        self, predictions: list[Any], references: list[Any], data: str = "multiwoz21", split: str = "test"
    ) -> dict[str, Any]:
        if len(set(references)) < len(references):
            raise UniConvError("A dialogue's id is among the references twice; add each dialogue once.")
        corpus = load_corpus(data)
        read = parse_predictions(dict(zip(references, predictions, strict=True)), corpus.schema, "The predictions")
        return score(read, corpus.split(split), corpus.tables, corpus.schema).as_dict()
