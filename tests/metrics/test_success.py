import pytest

from uniconv_hf.dialogue import Dialogue, Goal, Turn
from uniconv_hf.metrics import Prediction
from uniconv_hf.metrics.success import estimate_domains, judge
from uniconv_hf.metrics.venues import Venues
from uniconv_hf.schema import multiwoz_schema

SCHEMA = multiwoz_schema()
VENUES = Venues(
    {
        "restaurant": [
            {"name": "Blue Heron Grill", "area": "north", "food": "thai", "pricerange": "cheap"},
            {"name": "Olive Yard", "area": "north", "food": "greek", "pricerange": "cheap"},
            {"name": "Lantern", "area": "south", "food": "thai"},
        ],
        "train": [
            {"trainid": "TR1", "day": "monday", "leaveat": "09:00", "arriveby": "10:00"},
            {"trainid": "TR2", "day": "monday", "leaveat": "23:30", "arriveby": "24:30"},
        ],
    },
    SCHEMA,
)
NORTH, THAI, MONDAY = {"area": "north"}, {"food": "thai"}, {"day": "monday"}


def outcome(domain, goal, *replies, booked_from=None):
    """(inform, success) of a dialogue in one domain, from pairs of a response and that domain's state."""
    predictions = [Prediction(response, {domain: slots} if slots else {}, [domain]) for response, slots in replies]
    turns = [
        Turn("", {}, booked={domain: [{"ref": "x"}]} if booked_from is not None and at >= booked_from else {})
        for at in range(len(replies))
    ]
    return judge(predictions, Dialogue("a", turns, {domain: goal}), VENUES, SCHEMA)


@pytest.mark.parametrize(
    ("domain", "constraints", "found"),
    [
        ("restaurant", {"name": "blue heron"}, {"Blue Heron Grill"}),
        ("restaurant", {"area": "nort"}, set()),
        ("restaurant", {"area": "none"}, set()),
        ("restaurant", {"area": "dontcare", "food": "thai", "bookday": "monday"}, {"Blue Heron Grill", "Lantern"}),
        ("restaurant", {"pricerange": "expensive"}, {"Lantern"}),
        ("restaurant", {"area": "east|south"}, {"Lantern"}),
        ("train", {"leaveat": "09:00", "arriveby": "1000"}, {"TR1"}),
        ("train", {"leaveat": "09:01"}, {"TR2"}),
        ("train", {"arriveby": "09:59"}, set()),
    ],
)
def test_queries(domain, constraints, found):
    assert VENUES.query(domain, constraints) == found


@pytest.mark.parametrize(
    ("replies", "inform"),
    [
        ([("[name]", NORTH | THAI)], True),
        ([("[name]", NORTH)], False),
        ([("[phone]", THAI)], False),
        ([("[name]", {})], False),
        ([("[name]", NORTH), ("[name]", THAI)], True),
        ([("[name]", NORTH | THAI), ("[name]", NORTH)], True),
        ([("[name]", THAI), ("[name]", NORTH)], False),
        ([("[name]", THAI), ("[name]", {"food": "welsh"})], False),
    ],
)
def test_the_last_offer_must_lie_within_the_goal(replies, inform):
    assert outcome("restaurant", Goal(THAI, [], False), *replies).inform == inform


def test_a_taxi_and_a_named_venue_are_always_matched():
    assert outcome("taxi", Goal({}, ["car", "phone"], False), ("[car]", {})) == (True, False)
    assert outcome("restaurant", Goal({"name": "lantern"}, [], False), ("hello", {})) == (True, True)


def test_a_train_need_not_be_offered_unless_its_id_is_wanted():
    assert outcome("train", Goal(MONDAY, ["price"], False), ("hello", MONDAY)) == (True, True)
    assert outcome("train", Goal(MONDAY, ["trainid"], False), ("hello", MONDAY)) == (False, False)
    assert outcome("train", Goal(MONDAY, ["trainid"], False), ("[trainid]", MONDAY)) == (True, True)
    assert outcome("train", Goal({"arriveby": "10:00"}, [], False), ("[trainid]", MONDAY)) == (False, False)


def test_success_needs_a_match_and_every_wanted_contact_detail():
    goal = Goal(THAI, ["phone", "postcode", "area"], False)
    assert outcome("restaurant", goal, ("[name] [phone]", THAI)) == (True, False)
    assert outcome("restaurant", goal, ("[name] [phone]", THAI), ("[postcode]", THAI)) == (True, True)
    assert outcome("restaurant", goal, ("[phone] [postcode]", THAI)) == (False, False)


def test_a_reference_counts_only_once_the_corpus_has_booked():
    replies = ("[name] [ref]", THAI), ("goodbye", THAI)
    assert outcome("restaurant", Goal(THAI, [], True), *replies, booked_from=0).success
    assert not outcome("restaurant", Goal(THAI, [], True), *replies, booked_from=1).success


@pytest.mark.parametrize(("active", "inform"), [(None, True), (["train", "restaurant"], True), ([], False)])
def test_a_turn_counts_only_for_its_active_domains(active, inform):
    dialogue = Dialogue("a", [Turn("", {})], {"restaurant": Goal(THAI, [], False)})
    assert judge([Prediction("[name]", {"restaurant": THAI}, active)], dialogue, VENUES, SCHEMA).inform == inform


def test_true_states_are_used_only_without_predicted_ones():
    dialogue = Dialogue("a", [Turn("", {"restaurant": THAI})], {"restaurant": Goal(THAI, [], False)})
    assert judge([Prediction("[name]")], dialogue, VENUES, SCHEMA).inform
    assert not judge([Prediction("[name]", {})], dialogue, VENUES, SCHEMA).inform


def test_estimated_domains():
    both = {"train": MONDAY, "restaurant": NORTH | THAI}
    changed = {"restaurant": NORTH | {"food": "greek"}, "train": {"day": "friday"}}
    assert estimate_domains([{}, both, both, both, changed]) == [[], ["restaurant"], ["train"], ["train"], ["train"]]
