import pytest

from uniconv_hf.metrics.state import count_states, wrong_slots
from uniconv_hf.schema import multiwoz_schema

SCHEMA = multiwoz_schema()


@pytest.mark.parametrize(
    ("slot", "value", "label", "right"),
    [
        ("name", "The Blue  Heron's", "blue herons", True),
        ("name", "blue hero", "blue heron", False),
        ("area", "center", "centre", True),
        ("booktime", "0915", "9:15", True),
        ("booktime", "21:15", "9:15", False),
        ("food", "thai", "greek|thai", True),
        ("food", "greek|thai", "thai", False),
        ("food", "thai | greek", "greek|thai", True),
        ("food", "thai|greek|welsh", "greek|thai", False),
        ("area", "dontcare", "", False),
        ("area", "", "dontcare", False),
        ("area", "none", "", True),
        ("area", "none", "north", False),
        ("pets", "yes", "", False),
        ("phone", "123", "", False),
    ],
)
def test_values_are_compared_exactly_in_canonical_form(slot, value, label, right):
    wrong = wrong_slots({"restaurant": {slot: value}}, {"restaurant": {slot: label}}, SCHEMA)
    assert wrong == ([] if right else [("restaurant", slot)])


def test_multiwozs_other_domains_are_ignored_but_an_unknown_one_is_an_error():
    assert wrong_slots({"bus": {"day": "monday"}, "boat": {"day": "monday"}}, {}, SCHEMA) == [("boat", "day")]


def test_accuracies_and_f1():
    true = {"hotel": {"area": "north", "stars": "4", "bookday": "monday"}}
    counts = count_states([(true, true), ({"hotel": {"area": "north", "stars": "3"}}, true)], SCHEMA)
    assert counts.joint_goal_accuracy == 50
    assert counts.slot_accuracy == pytest.approx(100 * 58 / 60)
    assert counts.slot_f1 == pytest.approx(100 * 2 * 4 / (5 + 6))


def test_empty_states_are_right():
    counts = count_states([({}, {})], SCHEMA)
    assert (counts.joint_goal_accuracy, counts.slot_accuracy, counts.slot_f1) == (100, 100, 100)
