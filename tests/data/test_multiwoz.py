import json
import zipfile

import pytest
from invented_corpus import Script, corpus_files, write_corpus

from uniconv_hf.data import sources
from uniconv_hf.data.loading import read_corpus
from uniconv_hf.data.multiwoz import read_multiwoz
from uniconv_hf.data.multiwoz_requests import derive_requests
from uniconv_hf.dialogue import Goal, Span, Turn
from uniconv_hf.errors import UniConvError
from uniconv_hf.tables import Database


@pytest.fixture(autouse=True)
def no_downloads(monkeypatch):
    monkeypatch.setattr(sources, "OFFICIAL", {})


@pytest.fixture
def corpus(tmp_path):
    return read_multiwoz(write_corpus(tmp_path / "corpus.zip"))


@pytest.fixture
def script():
    return Script()


@pytest.fixture
def turns(tmp_path):
    def turns(script, layout="2.1"):
        files = corpus_files(layout, {"train": {"ONE.json": script.entry()}})
        return read_multiwoz(write_corpus(tmp_path / "one.zip", layout, files)).split("train")[0].turns

    return turns


def chat(script):
    script.say("Hello there.", "Hello to you.", "general-greet")
    return script


@pytest.mark.parametrize("layout", ["2.0", "2.1", "2.4"])
def test_every_layout_gives_the_same_dialogues(tmp_path, layout):
    corpus = read_multiwoz(write_corpus(tmp_path / "corpus.zip", layout))
    assert {name: len(split) for name, split in corpus.splits.items()} == {"train": 12, "validation": 3, "test": 3}
    dialogue = corpus.split("train")[0]
    first, second, _ = dialogue.turns
    assert dialogue.id == "trn0000"
    assert dialogue.goals == {"restaurant": Goal({"food": "italian", "area": "centre"}, [], books=True)}
    assert first.state == {"restaurant": {"food": "italian", "area": "centre"}}
    assert (first.acts, first.booked, first.requested) == (["restaurant-recommend"], {}, {})
    assert (second.acts, second.domain, second.requested) == (["booking-book"], "restaurant", {"restaurant": ["ref"]})
    assert second.state["restaurant"]["booktime"] == "18:30"
    assert second.booked == {"restaurant": [{"name": "amber spoon", "ref": "RS00K7QX"}]}
    assert second.spans == ([Span("Booking-Book", "Ref", "RS00K7QX", 7, 7)] if layout == "2.1" else None)


def test_a_folder_reads_like_its_archive(tmp_path, corpus):
    with zipfile.ZipFile(tmp_path / "corpus.zip") as archive:
        archive.extractall(tmp_path / "unpacked")
    unpacked = read_multiwoz(tmp_path / "unpacked")
    assert (unpacked.splits, unpacked.fingerprint) == (corpus.splits, corpus.fingerprint)


def test_the_fingerprint_follows_the_content(tmp_path, corpus):
    files = corpus_files() | {"valListFile.txt": "\ufeffVAL0012.json\r\n"}
    changed = read_multiwoz(write_corpus(tmp_path / "changed.zip", files=files))
    assert [dialogue.id for dialogue in changed.split("validation")] == ["val0012"]
    assert changed.fingerprint != corpus.fingerprint


def test_a_copy_without_tables_takes_those_of_2_1(tmp_path, monkeypatch, corpus):
    files = {name: text for name, text in corpus_files("2.4").items() if "_db" not in name}
    path = write_corpus(tmp_path / "bare.zip", "2.4", files)
    with pytest.raises(UniConvError, match=r"no \*_db\.json tables"):
        read_multiwoz(path)
    monkeypatch.setenv("UNICONV_CACHE", str(tmp_path))
    monkeypatch.setattr(sources, "OFFICIAL", {"multiwoz21": "already cached"})
    write_corpus(tmp_path / "multiwoz21.zip")
    assert read_multiwoz(path).tables == corpus.tables


def test_tables_keep_repeated_ids_and_late_arrivals_but_not_question_marks(corpus):
    assert list(corpus.tables) == ["restaurant", "hotel", "attraction", "train"]
    assert [row["arriveby"] for row in corpus.tables["train"] if row["trainid"] == "TR1001"] == ["09:55", "24:20"]
    assert corpus.tables["attraction"][0]["entrancefee"] == "free"
    assert "openhours" not in corpus.tables["attraction"][0]


@pytest.mark.parametrize(
    ("domain", "slot", "label", "value"),
    [
        *[("hotel", "area", label, None) for label in ("", "not mentioned", "none")],
        *[("hotel", "area", label, "dontcare") for label in ("dontcare", "dont care", "don't care", "do n't care")],
        ("hotel", "stars", "4|5", "4|5"),
        ("hotel", "stars", "4|none", "4"),
        ("hotel", "pricerange", "cheap>moderate", "cheap|moderate"),
        ("train", "day", "monday<friday", "monday|friday"),
        ("hotel", "name", "Linnet Lodge", "linnet lodge"),
        ("hotel", "type", "guest house", "guesthouse"),
        ("attraction", "type", "night club", "nightclub"),
        ("attraction", "type", "concerthall", "concert hall"),
        ("train", "leaveAt", "9:15", "09:15"),
        ("train", "leaveAt", "5:45pm", "17:45"),
        ("train", "trainID", "TR1001", None),
    ],
)
def test_labels_are_normalised(script, turns, domain, slot, label, value):
    script.set(domain, **{slot: label})
    assert turns(chat(script))[0].state == ({domain: {slot.lower(): value}} if value else {})


def test_a_bus_and_a_last_turn_without_a_reply_are_dropped(script, turns):
    script.metadata["bus"] = {"semi": {"day": "monday"}, "book": {"booked": []}}
    chat(script).log.append({"text": "Still there?", "metadata": {}})
    assert [turn.state for turn in turns(script)] == [{}]


@pytest.mark.parametrize("layout", ["2.0", "2.1"])
def test_missing_acts_are_unknown_and_empty_ones_are_none(script, turns, layout):
    chat(chat(chat(script)))
    del script.log[1]["dialog_act"]
    script.log[3]["dialog_act"] = {}
    assert [turn.acts for turn in turns(script, layout)] == [None, [], ["general-greet"]]


def test_a_police_dialogue_has_a_state_but_no_reply_to_learn(script, turns):
    script.goal["police"] = {"reqt": ["phone"]}
    (turn,) = turns(chat(script))
    assert (turn.state, turn.acts, turn.domain) == ({}, None, None)


def test_requests_come_from_text_and_goals(corpus):
    assert corpus.split("train")[2].turns[1].requested == {"attraction": ["phone", "postcode"]}
    taxi = corpus.split("train")[4]
    assert taxi.goals["taxi"].requests == ["car", "phone"]
    assert taxi.turns[2].booked["taxi"] == [{"car": "blue skoda", "phone": "07700900123"}]


@pytest.mark.parametrize(
    ("domain", "slot", "asks", "does_not"),
    [
        ("attraction", "entrancefee", "What about entry?", "Something in the centre."),
        ("hotel", "stars", "Stars?", "Starting on Monday."),
        ("train", "leaveat", "And its departure?", "Departing from Oxbury."),
    ],
)
def test_a_goals_request_is_not_heard_in_a_word_that_only_resembles_it(domain, slot, asks, does_not):
    goals = {domain: Goal({}, [slot], books=False)}
    assert derive_requests(Turn(asks, {}, domain=domain), Turn("", {}), goals) == {domain: [slot]}
    assert derive_requests(Turn(does_not, {}, domain=domain), Turn("", {}), goals) == {}


def test_the_schema_lists_only_acts_seen_in_training(tmp_path):
    held_out = Script()
    held_out.say("Goodbye.", "Farewell.", "general-bye")
    files = corpus_files(splits={"train": {"A.json": chat(Script()).entry()}, "test": {"B.json": held_out.entry()}})
    assert read_multiwoz(write_corpus(tmp_path / "a.zip", files=files)).schema.acts == ["general-greet"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("data.json", None, "has no data.json"),
        ("hotel_db.json", None, "has no hotel_db.json"),
        ("testListFile.txt", None, "lists the test dialogues"),
        ("data.json", '{"A.json": {', "data.json in .* not in MultiWOZ's format"),
        ("data.json", '{"A.json": {"log": []}}', "data.json in .* not in MultiWOZ's format"),
        ("train_db.json", '{"a": 1}', "train_db.json in .* not in MultiWOZ's format"),
    ],
)
def test_a_missing_or_faulty_file_is_named(tmp_path, name, text, message):
    files = {name: text for name, text in (corpus_files() | {name: text}).items() if text is not None}
    with pytest.raises(UniConvError, match=message):
        read_multiwoz(write_corpus(tmp_path / "a.zip", files=files))


def test_the_real_corpus_has_its_splits_and_tables(multiwoz):
    sizes = {name: (len(split), sum(len(d.turns) for d in split)) for name, split in multiwoz.splits.items()}
    assert sizes == {"train": (8397, 56641), "validation": (999, 7365), "test": (1000, 7372)}
    assert Database(multiwoz.tables).counts({}) == {"restaurant": 110, "hotel": 33, "attraction": 79, "train": 2828}


def with_values(tmp_path, convert):
    files = corpus_files()
    data = json.loads(files["data.json"])
    for turn in (turn for entry in data.values() for turn in entry["log"]):
        for part in (part for domain in turn["metadata"].values() for part in domain.values()):
            part |= {slot: convert(value) for slot, value in part.items() if slot != "booked"}
    return read_corpus(write_corpus(tmp_path / "changed.zip", files=files | {"data.json": json.dumps(data)}))


def test_values_may_be_lists_as_in_a_converted_2_2(tmp_path, corpus):
    assert with_values(tmp_path, lambda value: [value] if value else []).splits == corpus.splits


@pytest.mark.parametrize("wrap", [lambda value: {"value": value}, lambda value: [[value]]])
def test_a_value_that_is_not_text_is_an_error(tmp_path, wrap):
    with pytest.raises(UniConvError, match="not text"):
        with_values(tmp_path, wrap)


def test_a_corpus_with_no_state_is_an_error(tmp_path):
    with pytest.raises(UniConvError, match="has a state"):
        with_values(tmp_path, lambda _: "")
