import pytest

from uniconv_hf.agent.days import keep_days
from uniconv_hf.agent.hearing import Speller
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.agent.repair import StateRepair


@pytest.mark.parametrize(
    ("message", "decoded", "state"),
    [
        ("Ambr Spoon", {"restaurant": {"name": "ambr spoon"}}, {"restaurant": {"name": "amber spoon"}}),
        ("The Linnet", {"hotel": {"name": "linnet"}}, {"hotel": {"name": "linnet lodge"}}),
        ("Amber Hall", {"restaurant": {"name": "amber hall"}}, {"restaurant": {"name": "amber hall"}}),
        ("Marlow Court", {"restaurant": {"name": "marlow court"}}, {"hotel": {"name": "marlow court"}}),
        ("Tell me about Marlow Court", {}, {"hotel": {"name": "marlow court"}}),
        ("Anything but not Marlow Court", {}, {}),
        ("To the marlow", {"taxi": {"destination": "marlow"}}, {"taxi": {"destination": "marlow court"}}),
        (
            "To Oxbury",
            {"train": {"departure": "cambridge", "destination": "oxbury"}},
            {"train": {"destination": "oxbury"}},
        ),
        (
            "To Oxbury",
            {"train": {"departure": "oxbury", "destination": "oxbury"}},
            {"train": {"destination": "oxbury"}},
        ),
        (
            "From Oxbury",
            {"train": {"departure": "oxbury", "destination": "oxbury"}},
            {"train": {"departure": "oxbury"}},
        ),
        ("Book a table", {"restaurant": {"bookpeople": "1"}}, {}),
        ("A table for four", {"restaurant": {"bookpeople": "4"}}, {"restaurant": {"bookpeople": "4"}}),
        ("My wife and I", {"restaurant": {"bookpeople": "2"}}, {"restaurant": {"bookpeople": "2"}}),
        ("Me and my wife", {"restaurant": {"bookpeople": "1"}}, {}),
        ("7.30", {"restaurant": {"booktime": "19:00"}}, {"restaurant": {"booktime": "19:30"}}),
        ("Leaving 1745", {"train": {"leaveat": "17:45"}}, {"train": {"leaveat": "17:45"}}),
        ("In the evening", {"train": {"leaveat": "17:45"}}, {}),
        ("Book 0 seats", {"train": {"bookpeople": "0"}}, {}),
        ("A train to Oxbury", {}, {"train": {"destination": "oxbury"}}),
        ("Today", {"hotel": {"bookday": "today"}}, {}),
        ("Eastern", {"hotel": {"area": "eastern"}}, {"hotel": {"area": "east"}}),
        ("Leaving at 24:30", {"train": {"leaveat": "leaving"}}, {"train": {"leaveat": "24:30"}}),
        ("Linnet. Book it", {"hotel": {"name": "linnet room"}}, {"hotel": {"name": "linnet lodge"}}),
        ("Where is that museum?", {"attraction": {"name": "museum"}}, {}),
        (
            "From Oxbury to Larkfield",
            {"train": {"departure": "oxbury to larkfield", "destination": "larkfield"}},
            {"train": {"departure": "oxbury", "destination": "larkfield"}},
        ),
        ("After lunch", {"train": {"leaveat": "lunch", "bookpeople": "lunch"}}, {}),
    ],
)
def test_a_decoded_state_is_brought_into_line(small_database, message, decoded, state):
    assert StateRepair(small_database)(ConversationRecord(), decoded, ["", message], {}) == state


@pytest.mark.parametrize(
    ("before", "message", "decoded", "state"),
    [
        (
            {"destination": "oxbury"},
            "No, from Oxbury",
            {"destination": "oxbury", "departure": "oxbury"},
            {"departure": "oxbury"},
        ),
        ({"day": "monday"}, "Make it Friday, not Monday", {"day": "monday"}, {"day": "friday"}),
        ({}, "Any day except Monday", {"day": "monday"}, {}),
        ({"destination": "london"}, "Oxbury then", {"destination": "london"}, {"destination": "oxbury"}),
        ({}, "To London on Friday", {"destination": "london on to london"}, {"destination": "london"}),
        (
            {},
            "From Wrenmouth to Oxbury",
            {"departure": "wrenmouth"},
            {"departure": "wrenmouth", "destination": "oxbury"},
        ),
        ({}, "Whenever", {"day": "monday"}, {}),
    ],
)
def test_an_unsure_update_follows_what_was_said(small_database, before, message, decoded, state):
    record, updated = ConversationRecord(state={"train": before}), {("train", slot): 0.6 for slot in decoded}
    assert StateRepair(small_database)(record, {"train": decoded}, ["", message], updated).get("train", {}) == state


def test_an_open_end_is_filled_from_the_conversations_venues(small_database):
    record = ConversationRecord(
        state={"hotel": {"name": "linnet lodge"}}, offers={"restaurant": {"name": "Amber Spoon"}}
    )
    message = "A taxi between the two, leaving the restaurant at 21:00"
    state = StateRepair(small_database)(record, record.state | {"taxi": {"leaveat": "21:00"}}, ["", message], {})
    assert state["taxi"] == {"leaveat": "21:00", "departure": "amber spoon", "destination": "linnet lodge"}


@pytest.mark.parametrize(
    ("before", "reply", "message", "state"),
    [
        ({}, "", "A taxi from there to the train station", ("amber spoon", "train station")),
        ({}, "", "From the restaurant to the airport, please", ("amber spoon", "airport")),
        ({}, "", "To the restaurant from the harbour at 9", ("harbour", "amber spoon")),
        ({}, "", "From the restaurant to the hotel", ("amber spoon", None)),
        ({"departure": "amber spoon"}, "Where are you going?", "The airport.", ("amber spoon", "airport")),
        ({"departure": "amber spoon"}, "Where are you going?", "Thanks, bye!", ("amber spoon", None)),
        ({"departure": "amber spoon"}, "What time?", "The usual", ("amber spoon", None)),
    ],
)
def test_a_venue_decoded_at_both_ends_keeps_the_one_it_was_meant_for(small_database, before, reply, message, state):
    held = {"restaurant": {"name": "amber spoon"}}
    record = ConversationRecord(state=held | {"taxi": before}, domain="taxi")
    decoded = held | {"taxi": {"departure": "amber spoon", "destination": "amber spoon"}}
    taxi = StateRepair(small_database)(record, decoded, ["Amber Spoon", reply, message], {})["taxi"]
    assert (taxi.get("departure"), taxi.get("destination")) == state


@pytest.mark.parametrize(
    ("typed", "corrected"),
    [
        ("a chep resturant", "a cheap restaurant"),
        ("from Wrenmuoth to Oxbry", "from wrenmouth to oxbury"),
        ("itallian on Wendsday", "italian on wednesday"),
        ("a chat about museums at Otter Pantry", "a chat about museums at Otter Pantry"),
    ],
)
def test_only_an_unknown_word_near_a_closed_value_is_corrected(small_database, typed, corrected):
    assert Speller(small_database, knows={"chat", "about"}.__contains__)(typed) == corrected


@pytest.mark.parametrize(("message", "area"), [("Anything in the north?", "north"), ("Is it in the north?", "centre")])
def test_a_new_wish_that_the_tracker_missed_is_heard(small_database, message, area):
    record = ConversationRecord(state={"hotel": {"area": "centre"}}, domain="hotel")
    assert StateRepair(small_database)(record, record.state, ["", message], {}) == {"hotel": {"area": area}}


@pytest.mark.parametrize(("earlier", "state"), [("A train tomorrow", {"train": {"day": "sunday"}}), ("A train", {})])
def test_a_day_that_came_from_tomorrow_is_kept(small_database, earlier, state):
    decoded = {}
    keep_days({"train": {"day": "sunday"}}, decoded, [earlier], small_database.schema)
    assert decoded == state


def test_too_expensive_is_no_wish_for_expensive(small_database):
    decoded, updated = {"hotel": {"pricerange": "expensive"}}, {("hotel", "pricerange"): 0.9}
    assert StateRepair(small_database)(ConversationRecord(), decoded, ["", "Too expensive"], updated) == {}


@pytest.mark.parametrize(
    ("domain", "before", "message", "decoded"),
    [
        ("restaurant", {"area": "centre"}, "North Indian, if possible", {"area": "centre", "food": "north indian"}),
        ("hotel", {"type": "hotel"}, "It has to be a hotel, not a guesthouse", {"type": "hotel"}),
        ("hotel", {"type": "hotel"}, "A hotel rather than a guest house", {"type": "hotel"}),
        ("hotel", {"pricerange": "cheap"}, "Which is the least expensive?", {"pricerange": "cheap"}),
    ],
)
def test_a_value_that_is_said_but_not_wished_for_changes_nothing(small_database, domain, before, message, decoded):
    record = ConversationRecord(state={domain: before}, domain=domain)
    assert StateRepair(small_database)(record, {domain: decoded}, ["", message], {}) == {domain: decoded}


@pytest.mark.parametrize(
    ("message", "price"),
    [
        ("Any will do", "dontcare"),
        ("Actually, any will do", "dontcare"),
        ("Actually, with parking", None),
        ("Whichever is cheapest", "cheap"),
    ],
)
def test_indifference_has_to_be_meant(small_database, message, price):
    decoded, updated = {"hotel": {"pricerange": "dontcare"}}, {("hotel", "pricerange"): 0.9}
    state = StateRepair(small_database)(ConversationRecord(), decoded, ["What price?", message], updated)
    assert state.get("hotel", {}).get("pricerange") == price
