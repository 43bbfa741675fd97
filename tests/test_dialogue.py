import pytest

from uniconv_hf.dialogue import changed_domain, changes, flatten, nest, next_ages

STATE = {"hotel": {"area": "north", "stars": "4"}, "taxi": {"leaveat": "09:00"}}


def test_nest_undoes_flatten():
    assert flatten(STATE)["hotel", "stars"] == "4"
    assert nest(flatten(STATE)) == STATE


def test_empty_values_and_domains_are_left_out():
    assert nest({("hotel", "area"): "", ("taxi", "leaveat"): "09:00"}) == {"taxi": {"leaveat": "09:00"}}


def test_changes_are_new_and_altered_values_but_not_removals():
    state = {"hotel": {"area": "south", "stars": "4", "parking": "yes"}}
    assert changes(STATE, state) == {"hotel": {"area": "south", "parking": "yes"}}


def test_a_kept_value_ages_and_a_changed_one_starts_again():
    ages = {"hotel": {"area": 2, "stars": 1}, "taxi": {"leaveat": 0}}
    assert next_ages(STATE, ages, {"hotel": {"area": "north", "stars": "5"}}) == {"hotel": {"area": 3, "stars": 0}}


def test_an_unknown_age_stays_unknown():
    assert next_ages(STATE, {}, STATE) == {}


@pytest.mark.parametrize(
    ("previous", "current", "focus"),
    [(STATE, "train", "train"), (STATE, None, None), ({}, "taxi", "taxi"), ({}, "train", "hotel")],
)
def test_focus_moves_only_when_other_domains_alone_changed(previous, current, focus):
    assert changed_domain(previous, STATE, current) == focus
