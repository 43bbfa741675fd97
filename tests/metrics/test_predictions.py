import json

import pytest

from uniconv_hf.errors import UniConvError
from uniconv_hf.metrics import Prediction, read_predictions, write_predictions
from uniconv_hf.schema import multiwoz_schema


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "out.json"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return read_predictions(path, multiwoz_schema())

    return read


def test_what_is_written_reads_back_without_its_absent_parts(tmp_path):
    predictions = {
        "a": [Prediction("there are [choice] [type] -s .", {"hotel": {"bookday": "monday"}}, ["hotel"])],
        "b": [Prediction(state={})],
    }
    path = tmp_path / "new" / "out.json"
    write_predictions(predictions, path)
    assert read_predictions(path, multiwoz_schema()) == predictions
    assert json.loads(path.read_text())["b"] == [{"state": {}}]


def test_ids_ignore_case_and_the_json_ending(read):
    assert list(read({"SNG01.json": [], "mul02": []})) == ["sng01", "mul02"]


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("value_id", "trainid"),
        ("train_trainID", "trainid"),
        ("train_id", "trainid"),
        ("hotel_reference", "ref"),
        ("Price Range", "pricerange"),
        ("value_price", "price"),
        ("value_day", "day"),
        ("value_leave", "leaveat"),
        ("hospital_phone", "phone"),
        ("value_wombat", "value_wombat"),
    ],
)
def test_placeholders_are_respelt(read, theirs, ours):
    assert read({"a": [{"response": f"it is [{theirs}] ."}]})["a"] == [Prediction(f"it is [{ours}] .")]


def test_states_are_respelt_and_keep_unknown_slots(read):
    state = {
        "Hotel": {"day": "monday", "book people": 2, "area": "do n't care", "name": "not mentioned", "pets": "yes"},
        "train": {"day": "friday", "leaveAt": "1715", "train-arrive": "19:00"},
        "taxi": {"departure": "", "destination": None},
    }
    assert read({"a": [{"state": state}]})["a"][0].state == {
        "hotel": {"bookday": "monday", "bookpeople": "2", "area": "dontcare", "pets": "yes"},
        "train": {"day": "friday", "leaveat": "1715", "arriveby": "19:00"},
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"a": [', "not valid JSON.*line 1"),
        (b'{"\xff": []}', "not UTF-8"),
        ([], "object from dialogue id"),
        ({"a": {}}, "dialogue 'a': give a list"),
        ({"a": [], "A.json": []}, "listed twice"),
        ({"a": [{"state": {}}, "hello"]}, "dialogue 'a', turn 2"),
        ({"a": [{"reply": "hello"}]}, "a response, a state or both"),
        ({"a": [{"response": ["hello"]}]}, "'response' must be one string"),
        ({"a": [{"state": {"hotel-area": "north"}}]}, "nest slots in domains"),
        ({"a": [{"state": {"hotel": {"area": ["north"]}}}]}, "'area' must be one string"),
        ({"a": [{"state": {"hotel": {"stay": "1", "bookstay": "2"}}}]}, "two spellings"),
        ({"a": [{"state": {}, "active_domains": "taxi"}]}, "list of names"),
    ],
)
def test_a_malformed_file_is_refused_in_one_line(read, content, message):
    with pytest.raises(UniConvError, match=rf"out\.json.*{message}") as error:
        read(content)
    assert "\n" not in str(error.value)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(UniConvError, match=r"Cannot read .*absent\.json"):
        read_predictions(tmp_path / "absent.json", multiwoz_schema())


def test_an_oversized_file_is_refused(read, monkeypatch):
    monkeypatch.setattr("uniconv_hf.metrics.predictions.MAX_PREDICTIONS_BYTES", 5)
    with pytest.raises(UniConvError, match="over the limit"):
        read({"a": []})


def test_an_unwritable_path_is_refused(tmp_path):
    with pytest.raises(UniConvError, match="Cannot write"):
        write_predictions({}, tmp_path)
