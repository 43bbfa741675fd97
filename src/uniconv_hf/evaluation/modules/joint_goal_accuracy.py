"""An `evaluate` module. Its loader takes the first class of this file's namespace, so others stay in their modules."""

from typing import Any

from uniconv_hf.data import rows
from uniconv_hf.evaluation.modules import base
from uniconv_hf.metrics import predictions as reading
from uniconv_hf.metrics.state import count_states
from uniconv_hf.schema import Schema, multiwoz_schema


class JointGoalAccuracy(base.JsonMetric):
    """Percentages, from one predicted and one true state for each turn. `schema` defaults to MultiWOZ's."""

    def score(self, predictions: list[Any], references: list[Any], schema: Schema | None = None) -> dict[str, Any]:
        schema = schema or multiwoz_schema()
        raw = {"predictions": predictions, "references": references}
        read = reading.parse_predictions({k: [*map(_turn, v)] for k, v in raw.items()}, schema, "The states")
        counts = count_states(((a.state or {}, b.state or {}) for a, b in zip(*read.values(), strict=True)), schema)
        return {name: getattr(counts, name) for name in ("joint_goal_accuracy", "slot_accuracy", "slot_f1")}


def _turn(state: Any) -> dict[str, Any]:
    """A state may also be a prepared dataset's list of records."""
    is_records = isinstance(state, list) and all(
        isinstance(record, dict) and record.keys() >= {"domain", "slot", "value"} for record in state
    )
    return {"state": rows.to_state(state) if is_records else state}
