"""Joint goal accuracy, slot accuracy and slot F1."""

from collections.abc import Iterable
from typing import NamedTuple

from uniconv_hf.dialogue import Pair, State, flatten
from uniconv_hf.metrics.names import UNSCORED_DOMAINS
from uniconv_hf.schema import Schema


class StateCounts(NamedTuple):
    """Counts that add up over dialogues. Its figures are percentages."""

    turns: int
    right_turns: int
    slots: int
    wrong_slots: int
    predicted_values: int
    true_values: int
    right_values: int

    @property
    def joint_goal_accuracy(self) -> float:
        return 100 * self.right_turns / self.turns

    @property
    def slot_accuracy(self) -> float:
        return 100 * (1 - self.wrong_slots / self.slots) if self.slots else 100.0

    @property
    def slot_f1(self) -> float:
        values = self.predicted_values + self.true_values
        return 200 * self.right_values / values if values else 100.0


def wrong_slots(predicted: State, true: State, schema: Schema) -> list[Pair]:
    """The (domain, slot) pairs that are missing, wrong or extra: the schema's in its order, then unknown ones."""
    values, labels = _scored(predicted, true, schema), flatten(true)
    wrong = [pair for pair in schema.tracked_pairs if not _is_right(pair, values.get(pair), labels.get(pair), schema)]
    return wrong + [pair for pair in values if pair not in schema.tracked_pairs]


def count_states(states: Iterable[tuple[State, State]], schema: Schema) -> StateCounts:
    """Counts over pairs of a predicted state and the true one."""
    size = len(schema.tracked_pairs)
    turns = right_turns = errors = predicted_values = true_values = right_values = 0
    for predicted, true in states:
        wrong, values = wrong_slots(predicted, true, schema), _scored(predicted, true, schema)
        turns += 1
        right_turns += not wrong
        errors += min(len(wrong), size)  # Unknown slots could otherwise take the accuracy below zero.
        predicted_values += len(values)
        true_values += len(flatten(true).keys() & schema.tracked_pairs)
        right_values += len(values.keys() - wrong)
    return StateCounts(turns, right_turns, turns * size, errors, predicted_values, true_values, right_values)


def _scored(predicted: State, true: State, schema: Schema) -> dict[Pair, str]:
    """The predicted values that count. `none` is a right way to say that a slot is empty."""
    return {
        (domain, slot): value
        for (domain, slot), value in flatten(predicted).items()
        if value
        and (value.lower() != "none" or true.get(domain, {}).get(slot))
        and (domain in schema.domains or domain not in UNSCORED_DOMAINS)
    }


def _is_right(pair: Pair, value: str | None, label: str | None, schema: Schema) -> bool:
    if not value or not label:
        return not value and not label
    if value == label:
        return True
    # Only the label may offer alternatives: a prediction of `a|b` is right only for the label `a|b` or `b|a`.
    ours, options = ({schema.canonical(*pair, option) for option in text.split("|")} for text in (value, label))
    return ours == options or schema.canonical(*pair, value) in {schema.canonical(*pair, label), *options}
