from datetime import date
from zoneinfo import ZoneInfo

import pytest
from businesses import Business

from uniconv_hf.agent.moves import Constrain, Unclear, When
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.query.tree import Condition
from uniconv_hf.understand.clocks import on_the_local_clock


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """The details that a message changes, in London, with 23:30 on 8 January in hand."""
    spec = Business(tmp_path_factory.mktemp("clocks"), "rooms").plan.spec
    record = ConversationRecord(state={"room": {"time": "23:30"}}, dates={"room": date(2027, 1, 8)})

    def read(message, *moves):
        found = on_the_local_clock(moves, message, record, "room", spec, ZoneInfo("Europe/London"))
        return {m.condition.column: m.condition.values[0] for m in found if isinstance(m, Constrain) and not m.is_sure}

    return read


def at(time):
    return Constrain(Condition("time", "in", (time,)), span=(0, 4))


@pytest.mark.parametrize(
    ("message", "details"),
    [
        ("an hour earlier", {"time": "22:30"}),
        ("bring it forward by 15 minutes", {"time": "23:15"}),
        ("push it back by half an hour", {"time": "00:00", "date": "2027-01-09"}),
        ("the day after", {"time": "23:30", "date": "2027-01-09"}),
        ("two weeks later", {"time": "23:30", "date": "2027-01-22"}),
        ("an hour", {}),
    ],
)
def test_a_step_counts_from_the_time_in_hand(read, message, details):
    assert read(message, Unclear(message, "value", "time")) == details


@pytest.mark.parametrize(
    ("message", "time", "day", "details"),
    [
        ("11am EST", "11:00", "2027-01-08", {"time": "16:00"}),
        ("11am EST", "11:00", "2027-03-19", {"time": "15:00"}),
        ("6pm (PT)", "18:00", "2027-01-08", {"time": "02:00", "date": "2027-01-09"}),
        ("11:00 UTC+2", "11:00", "2027-01-08", {"time": "09:00"}),
        ("tonight at 12:30am", "00:30", "2027-01-04", {"time": "00:30", "date": "2027-01-05"}),
        ("the best at 11am", "11:00", "2027-01-08", {}),
    ],
)
def test_a_time_is_put_on_the_local_clock(read, message, time, day, details):
    assert read(message, at(time), When(day)) == details
