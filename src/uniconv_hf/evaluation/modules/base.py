"""What the `evaluate` modules share."""

import json
from typing import Any

import datasets
import evaluate


class JsonMetric(evaluate.Metric):
    """Takes nested values as they are. They are stored as JSON, since Arrow would pad each mapping with nulls."""

    def _info(self) -> evaluate.MetricInfo:
        features = datasets.Features({"predictions": datasets.Value("string"), "references": datasets.Value("string")})
        return evaluate.MetricInfo(description=self.__doc__ or "", citation="", features=features)

    def add_batch(self, *, predictions: Any = None, references: Any = None) -> None:
        """Adds predictions and their references."""
        super().add_batch(predictions=[*map(json.dumps, predictions)], references=[*map(json.dumps, references)])

    def add(self, *, prediction: Any = None, reference: Any = None) -> None:
        """Adds one prediction and its reference."""
        self.add_batch(predictions=[prediction], references=[reference])

    def _compute(self, predictions: list[str], references: list[str], **options: Any) -> dict[str, Any]:
        return self.score([*map(json.loads, predictions)], [*map(json.loads, references)], **options)

    def score(self, predictions: list[Any], references: list[Any], *args: Any, **options: Any) -> dict[str, Any]:
        raise NotImplementedError
