"""A decision asks for its effects, and goes on from their results."""

import copy

import pytest
from desk import TABLE, Desk, wish

from uniconv_hf.agent.acts import Confirm, Failure, Handed, Standing
from uniconv_hf.agent.moves import Affirm, Book, Change, HandOff
from uniconv_hf.agent.picking import last
from uniconv_hf.decide.conclusion import conclude
from uniconv_hf.decide.effects import BookEffect, CancelEffect, HandoffEffect, Result, Terms

BOOKED = Result("done", values={"ref": "NEW1", "no such slot": "x"})


def run(desk, moves, *results):
    """The effects and the decision. There must be one result for each effect."""
    desk._consider(moves)
    given = copy.deepcopy((desk.record, [situation.acts for situation in desk.situations]))
    deciding = conclude(desk.situations, desk.record, Terms(can_cancel=True, can_hand_off=True))
    effects = [deciding.send(result) for result in (None, *results[:-1])]
    with pytest.raises(StopIteration) as end:
        deciding.send(results[-1])
    assert (desk.record, [situation.acts for situation in desk.situations]) == given
    return effects, end.value.value


@pytest.fixture
def offered():
    desk = Desk()
    desk.cancel = lambda _: None
    desk.say(TABLE)
    return desk


@pytest.mark.parametrize(
    ("result", "act", "kept"),
    [
        (BOOKED, Confirm, [("booked", {"ref": "NEW1"})]),
        (Result("refused", "It is full."), Failure, []),
        (Result("unknown"), Standing, [("unknown", {})]),
    ],
)
def test_a_booking_is_an_effect_whose_result_decides_the_acts_and_the_memory(offered, result, act, kept):
    [effect], decision = run(offered, [Affirm()], result)
    assert (type(effect), effect.attempt.status, effect.slots["booktime"]) == (BookEffect, "unknown", "19:00")
    assert last(act, decision.situations[-1].acts)
    assert [(booked.status, booked.values) for booked in decision.record.bookings] == kept
    assert offered.requests == []


@pytest.mark.parametrize(
    ("results", "kinds", "statuses"),
    [
        ([BOOKED, Result("done")], [BookEffect, CancelEffect], ["cancelled", "booked"]),
        ([BOOKED, Result("unknown")], [BookEffect, CancelEffect], ["cancel_unknown", "booked"]),
        ([BOOKED, Result("refused")], [BookEffect, CancelEffect], ["booked", "booked"]),
        ([Result("refused")], [BookEffect], ["booked"]),
        ([Result("unknown")], [BookEffect], ["booked", "unknown"]),
    ],
)
def test_a_change_cancels_only_once_the_new_booking_is_made(offered, results, kinds, statuses):
    offered.say(Book())
    offered.say(Change(), wish(booktime="20:00"))
    effects, decision = run(offered, [Affirm()], *results)
    assert (list(map(type, effects)), effects[0].replaces) == (kinds, "REF1")
    assert [booked.status for booked in decision.record.bookings] == statuses


def test_a_hand_off_is_an_effect(offered):
    effects, decision = run(offered, [HandOff()], Result("done", "Ann will ring."))
    assert (effects, last(Handed, decision.situations[-1].acts).note) == ([HandoffEffect()], "Ann will ring.")
