from dataclasses import replace

import pytest

from uniconv_hf.dialogue import Dialogue, Goal, Span, Turn
from uniconv_hf.errors import UniConvError
from uniconv_hf.metrics import Prediction, score
from uniconv_hf.schema import multiwoz_schema

SCHEMA = multiwoz_schema()
TABLES = {"hotel": [{"name": "Elm", "area": "north"}, {"name": "Oak", "area": "south"}]}
STATE = {"hotel": {"area": "north"}}
TURN = Turn("North, please.", STATE, "You could try Elm.", spans=[Span("Hotel-Inform", "Name", "Elm", 3, 3)])
DIALOGUES = [Dialogue(id, [TURN, TURN], {"hotel": Goal(STATE["hotel"], [], False)}) for id in "ab"]
RIGHT = Prediction("you could try [name] .", STATE)
WRONG = replace(RIGHT, state={"hotel": {"area": "south"}})


def figures(predictions, dialogues=DIALOGUES, tables=TABLES, **options):
    return score(predictions, dialogues, tables, SCHEMA, **options).as_dict()


def absent(scores):
    return [name for name, value in scores.items() if value is None]


def test_every_figure(caplog):
    scores = figures({"a": [RIGHT, RIGHT], "B.json": [RIGHT, WRONG]})
    intervals = scores.pop("intervals")
    assert scores.pop("left_out") == {}
    states = {"joint_goal_accuracy": 75, "slot_accuracy": 100 * 119 / 120, "slot_f1": 75}
    replies = {"inform": 50, "success": 50, "bleu": 100, "combined": 150}
    sizes = {"mean_length": 4, "distinct_trigrams": 2, "dialogues": 2, "turns": 4}
    assert scores == pytest.approx(states | replies | sizes)
    assert list(intervals) == [*states, *replies]
    assert intervals["joint_goal_accuracy"] == [50, 100]
    assert intervals["combined"] == pytest.approx([100, 200])
    assert not caplog.messages


def test_intervals_are_seeded_and_as_wide_as_a_binomials():
    dialogues = [replace(DIALOGUES[0], id=str(number)) for number in range(100)]
    predictions = {str(number): [Prediction(state=STATE if number % 2 else {})] * 2 for number in range(100)}
    intervals = figures(predictions, dialogues)["intervals"]
    assert intervals["joint_goal_accuracy"] == pytest.approx([40, 60], abs=1)
    assert figures(predictions, dialogues)["intervals"] == intervals
    assert figures(predictions, dialogues, intervals=False)["intervals"] == {}


def test_context_to_text_has_no_state_figures():
    scores = figures({"a": [Prediction(RIGHT.response)] * 2})
    assert absent(scores) == ["joint_goal_accuracy", "slot_accuracy", "slot_f1"]
    assert scores["inform"] == 100


def test_states_alone_have_no_reply_figures():
    scores = figures({"a": [Prediction(state=STATE)] * 2})
    assert absent(scores) == ["inform", "success", "bleu", "combined", "mean_length", "distinct_trigrams"]


@pytest.mark.parametrize(
    ("dialogue", "tables", "left_out", "reason"),
    [
        (replace(DIALOGUES[0], turns=[replace(TURN, spans=None)] * 2), TABLES, ["bleu", "combined"], "spans"),
        (replace(DIALOGUES[0], turns=[TURN, replace(TURN, spans=None)]), TABLES, [], "1 of 2 replies"),
        (replace(DIALOGUES[0], goals=None), TABLES, ["inform", "success", "combined"], "no goal"),
        (DIALOGUES[0], {}, ["inform", "success", "combined"], "no table for hotel"),
    ],
)
def test_what_the_data_cannot_support_is_left_out_with_the_reason(caplog, dialogue, tables, left_out, reason):
    assert absent(figures({"a": [RIGHT, RIGHT]}, [dialogue], tables)) == left_out
    [warning] = caplog.messages
    assert reason in warning


def test_incomplete_predictions_are_scored_and_said_first(caplog):
    scores = figures({"z": [RIGHT], "a": [replace(RIGHT, response="[wombat] [wombat] [emu]")], "b": []})
    assert (scores["dialogues"], scores["turns"], scores["joint_goal_accuracy"]) == (1, 1, 100)
    incomplete, extra, unknown = caplog.messages
    assert "1 of 2 dialogues and 1 of 4 turns" in incomplete
    assert "'z'" in extra
    assert "[emu], [wombat]." in unknown


@pytest.mark.parametrize(
    ("predictions", "message"),
    [
        ({"z": [RIGHT]}, "No prediction is for a dialogue of the data"),
        ({"a": [RIGHT] * 3}, "3 predictions for 2 user turns"),
        ({"a": [RIGHT, replace(RIGHT, state=None)]}, "'a', turn 2, has no state"),
        ({"a": [RIGHT], "b": [replace(RIGHT, response=None)]}, "'b', turn 1, has no response"),
        ({"a": [Prediction()]}, "neither responses nor states"),
    ],
)
def test_predictions_that_cannot_be_scored_are_refused(predictions, message):
    with pytest.raises(UniConvError, match=message):
        figures(predictions)


@pytest.mark.parametrize(
    ("slot", "true", "tokenised"),
    [
        ("leaveat", "17:15", "17 : 15"),
        ("leaveat", "17:15", "17 :15"),
        ("leaveat", "17:15", "17: 15"),
        ("leaveat", "17:15", "5 : 15 p . m ."),
        ("departure", "alpha-milton", "alpha - milton"),
        ("departure", "king's lynn", "king 's lynn"),
        ("departure", "alpha-milton|ely", "alpha - milton | ely"),
    ],
)
def test_a_tokenised_value_scores_as_the_plain_one(slot, true, tokenised, caplog):
    trains = [("t1", "18:00", "alpha-milton"), ("t2", "18:30", "king's lynn"), ("t3", "09:00", "norwich")]
    tables = {"train": [dict(zip(("trainid", "leaveat", "departure"), row, strict=True)) for row in trains]}
    dialogue = Dialogue("a", [Turn("", {"train": {slot: true}})], {"train": Goal({slot: true}, ["trainid"], False)})
    scores = figures({"a": [Prediction("[trainid]", {"train": {slot: tokenised}})]}, [dialogue], tables)
    assert (scores["joint_goal_accuracy"], scores["success"], "match nothing" in caplog.text) == (100, 100, False)


def test_values_that_match_nothing_are_warned_of(caplog):
    figures({id: [replace(RIGHT, state={"hotel": {"area": "area_n"}})] * 2 for id in "ab"})
    assert "hotel area (4 of 4, such as 'area_n')" in caplog.text
