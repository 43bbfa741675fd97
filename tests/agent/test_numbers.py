"""Counts and times that the tracker got wrong."""

import pytest

from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.agent.repair import StateRepair


@pytest.mark.parametrize(
    ("message", "people", "nights"),
    [
        ("I need it for 3 people", "3", "2"),
        ("That says 2 people. Make it five people", "5", "2"),
        ("For 4 people and three nights", "4", "3"),
        ("4 people, not 3 people", "4", "2"),
        ("Me and two friends", "3", "2"),
        ("What is the price for one night?", "2", "2"),
        ("If that is full, try 1 night", "2", "2"),
        ("For 3 people or 4 people", "2", "2"),
        ("You said 3 people. It is for 2 people", "2", "2"),
        ("For 0 people", "2", "2"),
    ],
)
def test_a_count_that_the_tracker_left_follows_the_user(small_database, message, people, nights):
    record = ConversationRecord(state={"hotel": {"bookpeople": "2", "bookstay": "2"}}, domain="hotel")
    state = StateRepair(small_database)(record, record.state, ["", message], {})
    assert state == {"hotel": {"bookpeople": people, "bookstay": nights}}


@pytest.mark.parametrize(
    ("message", "decoded", "people"),
    [("Me and two friends", "2", "3"), ("4 colleagues plus myself", "4", "5"), ("Me and 2 kids", "3", "3")],
)
def test_the_speaker_is_one_of_the_party(small_database, message, decoded, people):
    state = StateRepair(small_database)(ConversationRecord(), {"train": {"bookpeople": decoded}}, ["", message], {})
    assert state == {"train": {"bookpeople": people}}


@pytest.mark.parametrize(
    ("table", "message", "arrival"),
    [
        ("20:00", "A taxi to arrive in time", "20:00"),
        ("20:00", "A taxi arriving by 8", "20:00"),
        ("20:00", "A taxi arriving by 8am", "08:00"),
        ("13:00", "A taxi arriving by 8", "08:00"),
        ("13:00", "On Friday evening, arriving by 8", "20:00"),
        ("13:00", "Good evening! A taxi arriving by 8", "08:00"),
        ("13:00", "After last night's dinner, arriving by 08:00", "08:00"),
    ],
)
def test_an_open_time_takes_its_half_of_the_day_from_the_conversation(small_database, table, message, arrival):
    record = ConversationRecord(state={"restaurant": {"booktime": table}})
    decoded = record.state | {"taxi": {"arriveby": "08:00"}}
    assert StateRepair(small_database)(record, decoded, ["A table at 8", "", message], {})["taxi"] == {
        "arriveby": arrival
    }
