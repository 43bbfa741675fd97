"""Words that point at a row or a value from earlier in the conversation."""

import pytest

from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.agent.references import turn_to_referent
from uniconv_hf.agent.repair import StateRepair

HELD = {"attraction": {"name": "clockwork gallery"}, "hotel": {"name": "linnet lodge"}}


@pytest.fixture
def repair(small_database):
    def repaired(domain, before, message, decoded, reply=""):
        record = ConversationRecord(state=HELD | ({domain: before} if before else {}), domain=domain)
        return StateRepair(small_database)(record, HELD | {domain: decoded}, ["", reply, message], {})[domain]

    return repaired


@pytest.mark.parametrize("decoded", [{"departure": "linnet lodge", "destination": "museum"}, {"leaveat": "17:00"}])
def test_a_kind_of_place_means_the_row_of_that_kind(repair, decoded):
    taxi = repair("taxi", {}, "A taxi from the guesthouse to the museum, leaving 17:00", decoded)
    assert (taxi["departure"], taxi["destination"]) == ("linnet lodge", "clockwork gallery")


@pytest.mark.parametrize(
    ("message", "area"),
    [
        ("Italian food, in the same part of town as the hotel", "north"),
        ("Italian food in the same area as the museum", "centre"),
        ("Italian food in the same area", None),
    ],
)
def test_the_same_area_is_that_of_the_row_that_is_meant(repair, message, area):
    assert repair("restaurant", {}, message, {"food": "italian"}).get("area") == area


@pytest.mark.parametrize(
    ("message", "destination"),
    [
        ("No, the destination is Marlow Court", "marlow court"),
        ("I don't want to go to Marlow Court", "amber spoon"),
        ("Is it close to Marlow Court?", "amber spoon"),
    ],
)
def test_a_filled_end_moves_only_for_clear_words(repair, message, destination):
    trip = {"departure": "linnet lodge", "destination": "amber spoon"}
    assert repair("taxi", trip, message, trip) == trip | {"destination": destination}


@pytest.mark.parametrize(
    ("before", "message", "times"),
    [
        ({}, "A taxi at 10pm", {"leaveat": "22:00"}),
        ({}, "I must be there at 10pm", {"arriveby": "22:00"}),
        ({"leaveat": "21:00"}, "Change that to 10pm", {"leaveat": "22:00"}),
        ({"leaveat": "21:00"}, "And arrive by 10pm instead", {"leaveat": "21:00", "arriveby": "22:00"}),
    ],
)
def test_a_time_that_was_decoded_as_the_arrival_goes_where_the_words_put_it(repair, before, message, times):
    taxi = repair("taxi", before, message, before | {"arriveby": "22:00"})
    assert {slot: taxi[slot] for slot in ("leaveat", "arriveby") if slot in taxi} == times


@pytest.mark.parametrize(
    ("message", "domain"),
    [("The phone number of the hotel?", "hotel"), ("The museum's phone?", "attraction"), ("The phone number?", None)],
)
def test_a_question_goes_to_the_row_that_it_names(small_database, message, domain):
    record = ConversationRecord(state=HELD, domain="taxi")
    assert turn_to_referent(record, HELD, message, {"taxi": ["phone"]}, small_database) == domain
    assert list(record.offers) == ([domain] if domain else [])


@pytest.mark.parametrize(
    ("message", "destination"),
    [("A taxi there from Amber Spoon", "linnet lodge"), ("Is there a taxi from Amber Spoon?", None)],
)
def test_there_is_the_one_venue_in_question(small_database, message, destination):
    record = ConversationRecord(state={"hotel": HELD["hotel"]}, domain="hotel")
    state = StateRepair(small_database)(
        record, record.state | {"taxi": {"departure": "amber spoon"}}, ["", message], {}
    )
    assert state["taxi"].get("destination") == destination


@pytest.mark.parametrize("reply", ["Where to?", "What is your destination?"])
def test_the_train_station_is_a_place_and_no_wish_for_a_train(repair, reply):
    trip = {"departure": "linnet lodge"}
    assert repair("taxi", trip, "The train station", trip, reply) == trip | {"destination": "train station"}


def test_one_place_to_another_gives_both_ends(repair):
    trip = {"departure": "oxbury", "destination": "wrenmouth"}
    turned = repair("train", trip, "No, the other way: Wrenmouth to Oxbury", trip | {"destination": "oxbury"})
    assert turned == {"departure": "wrenmouth", "destination": "oxbury"}
