import json
import zipfile

import pytest

from uniconv_hf import UniConvError
from uniconv_hf.data.loading import load_corpus, read_corpus, with_targets


def dialogue(id, title="arrival", **slots):
    state = {"film": {"title": title, "tickets": 2} | slots}
    first = {"user": f"Two for {title} at 7:30 pm", "state": state, "system": "Arrival costs £9. Shall I book it?"}
    return {"id": id, "turns": [first, {"user": f"Yes, I am {id}", "state": state, "system": "It is booked."}]}


@pytest.fixture
def folder(tmp_path):
    def write(table="Title;Genre;Ticket Price\nArrival;drama;£9\nUp;comedy;£7\n", schema=None, **splits):
        for split, lines in ({"train": [dialogue("a", start="7:30 PM"), dialogue("b", "up")]} | splits).items():
            text = "\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
            (tmp_path / f"{split}.jsonl").write_text(text, encoding="utf-8")
        (tmp_path / "tables").mkdir(exist_ok=True)
        (tmp_path / "tables" / "Films.csv").write_text(table, encoding="utf-8")
        if schema:
            (tmp_path / "schema.yaml").write_text(schema)
        return tmp_path

    return write


SCHEMA = """
domains:
  film:
    key: title
    slots: {title: {kind: name}, genre: {}, tickets: {kind: count, filter: none}, start: {kind: time, filter: none}}
"""


def test_the_schema_is_inferred_from_dialogues_and_tables(folder):
    corpus = load_corpus(folder())
    film = corpus.schema.domains["film"]
    assert (film.key, film.booking, corpus.problems) == ("title", ["tickets"], [])
    assert {name: (slot.kind, slot.tracked, slot.filters) for name, slot in film.slots.items()} == {
        "title": ("name", True, True),
        "tickets": ("count", True, False),
        "start": ("time", True, False),
        "genre": ("text", False, False),
        "ticket_price": ("text", False, False),
        "ref": ("code", False, False),
    }
    turn = with_targets(corpus, "train")[0].turns[0]
    assert turn.state == {"film": {"title": "arrival", "tickets": "2", "start": "19:30"}}
    assert (turn.requested, turn.acts, turn.counts) == (None, None, {"film": 1})
    assert turn.template == "[title] costs [ticket_price] . shall i book it ?"


def saying(id, start):
    return {"id": id, "turns": [{"user": f"A film at {start}, please", "state": {"film": {"start": start}}}]}


def test_times_in_words_make_a_time_slot(folder):
    spoken = {"7 pm": "19:00", "half past 6 in the evening": "18:30", "noon": "12:00", "evening 8:15": "20:15"}
    corpus = load_corpus(folder(train=[saying(clock, start) for start, clock in spoken.items()]))
    assert (corpus.schema.slot("film", "start").kind, corpus.problems) == ("time", [])
    assert [d.turns[0].state["film"]["start"] for d in corpus.splits["train"]] == list(spoken.values())


def test_a_time_in_another_kind_of_slot_is_not_blamed_on_its_label(folder):
    (problem,) = load_corpus(folder(train=[saying("a", "7 pm"), saying("b", "sunset")])).problems
    assert "'7 pm', which the model reads as a time" in problem.message


def test_evaluating_on_data_without_the_models_tables_says_where_they_go(uniconv, folder):
    code, _, error = uniconv("evaluate", "--data", folder(), "--split", "train")
    assert code == 2
    assert "tables/restaurant.csv" in error


def test_score_gives_each_reason_once(uniconv, folder, caplog):
    data = folder()
    (data / "mine.json").write_text(json.dumps({id: [{"state": {}, "response": "ok"}] * 2 for id in "ab"}))
    _, output, _ = uniconv("score", data / "mine.json", "--data", data, "--split", "train")
    assert (output + caplog.text).lower().count("left out") == 2  # For want of goals, and of spans.


def test_a_written_schema_reads_back_the_same_and_is_never_overwritten(uniconv, folder):
    data = folder()
    inferred = load_corpus(data).schema
    assert uniconv("check", data, "--write-schema")[0] == 0
    assert (load_corpus(data).schema, load_corpus(data).schema_is_inferred) == (inferred, False)
    assert uniconv("check", data, "--write-schema")[0] == 2


@pytest.mark.parametrize(
    ("files", "code", "words"),
    [
        ({"schema": SCHEMA, "test": ["", dialogue("c", genra="x")]}, 2, ["test.jsonl, line 2", "'genra'", "'genre'"]),
        ({"test": [dialogue("c", tickets=5)]}, 0, ["warning", "test.jsonl, line 1", "'5'", "nobody says"]),
        ({"schema": SCHEMA}, 0, ["warning", "Films.csv, line 1", "'Ticket Price' matches no slot"]),
        ({"test": [dialogue("b", "up")]}, 2, ["test.jsonl, line 1", "two splits", "train.jsonl, line 2"]),
        ({"test": [dialogue("c"), "{'id': 1}"]}, 2, ["test.jsonl, line 2", "not valid JSON"]),
        ({"test": [{"turns": [{"user": "Hi"}]}]}, 2, ["test.jsonl, line 1", "state"]),
        ({"test": ['{"turns": ' + "[" * 100_000]}, 2, ["test.jsonl, line 1", "too deep"]),
        ({"test": [{"turns": [{"user": "Hi", "state": {"a": "b"}}]}]}, 2, ["line 1, turn 1", '{"DOMAIN": {"SLOT"']),
        (
            {"test": [{"turns": [{"user": "Hi", "state": {}, "requested": {"film": ["cost"]}}]}]},
            0,
            ["test.jsonl, line 1", "'cost' is requested", "Ticket Price"],
        ),
        (
            {
                "train": [dialogue(id) for id in "abcd"],
                "test": [{"turns": [{"user": "Up", "state": {"films": {"title": "up"}}}]}],
            },
            0,
            ["test.jsonl, line 1", "'films' is rare", "'film'"],
        ),
        ({"testing": [dialogue("c")]}, 0, ["testing.jsonl", "not read"]),
    ],
)
def test_check_names_each_problem_with_its_place_and_its_fix(uniconv, folder, files, code, words):
    data = folder(**files)
    found, output, _ = uniconv("check", data)
    assert found == code
    assert any(all(word in line for word in words) for line in output.splitlines()), output
    if code:
        with pytest.raises(UniConvError, match=words[0]):
            load_corpus(data)
    else:
        assert load_corpus(data).problems


def test_a_table_that_fits_no_domain_only_warns(folder):
    (folder() / "tables" / "staff.csv").write_text("name,role\nAnn,usher\n")
    [problem] = load_corpus(folder()).problems
    assert ("staff.csv" in problem.message, problem.is_error) == (True, False)


def test_a_file_as_windows_saves_it_reads_like_a_clean_one(folder):
    data = folder()
    clean = load_corpus(data).splits
    text = (data / "train.jsonl").read_text(encoding="utf-8").replace('"film"', '"Film"').replace("\n", "\r\n\r\n")
    (data / "train.jsonl").write_bytes(b"\xef\xbb\xbf" + text.encode())
    assert load_corpus(data).splits == clean


def convlab_files():
    def turn(speaker, utterance, **fields):
        return {"speaker": speaker, "utterance": utterance, "dialogue_acts": {"binary": []}} | fields

    slots = {"price range": {"is_categorical": True, "possible_values": ["low", "high"]}, "dish": {}}
    turns = [
        turn("system", "Welcome."),
        turn("user", "Hello.", state={"diner": {"price range": "", "dish": ""}}),
        turn("system", "Yes?"),
        turn("user", "Low prices, soup or stew.", state={"diner": {"price range": "low", "dish": "soup|stew"}}),
    ]
    return {
        "ontology.json": {"domains": {"diner": {"slots": slots}}, "state": {"diner": dict.fromkeys(slots, "")}},
        "dialogues.json": [{"dialogue_id": "d1", "data_split": "train", "goal": {}, "turns": turns}],
    }


def test_convlab_without_acts_goals_or_tables_reads_from_an_archive_and_a_folder(tmp_path):
    with zipfile.ZipFile(tmp_path / "data.zip", "w") as archive:
        for name, content in convlab_files().items():
            archive.writestr(f"data/{name}", json.dumps(content))
        archive.extractall(tmp_path / "unpacked")
    corpus = load_corpus(tmp_path / "data.zip")
    [read] = corpus.splits["train"]
    assert [(turn.user, turn.system, turn.acts) for turn in read.turns][:2] == [
        ("", "Welcome.", None),
        ("Hello.", "Yes?", None),
    ]
    assert [turn.state for turn in read.turns] == [{}, {}, {"diner": {"price_range": "low", "dish": "soup|stew"}}]
    assert (corpus.tables, read.goals, corpus.schema.slot("diner", "price_range").values) == ({}, None, ["high", "low"])
    assert load_corpus(tmp_path / "unpacked").splits == corpus.splits


def test_camrest_and_movies(real_data):
    camrest, movies = read_corpus(real_data / "camrest.zip"), read_corpus(real_data / "movies")
    assert [len(dialogues) for dialogues in camrest.splits.values()] == [406, 135, 135]
    assert (len(camrest.tables["restaurant"]), camrest.schema.domains["restaurant"].key) == (110, "name")
    assert [len(dialogues) for dialogues in movies.splits.values()] == [384, 120, 264]
    assert [movies.schema.slot("cinema", s).kind for s in ("movie", "time", "num_tickets")] == ["name", "time", "count"]
    assert not any(problem.is_error for problem in camrest.problems + movies.problems)


def test_evaluation_says_which_metrics_the_data_cannot_support(uniconv, folder, tmp_path_factory):
    data, model = folder(test=[dialogue("c")]), tmp_path_factory.mktemp("model")
    assert uniconv("train", "--data", data, "--output", model, "--preset=tiny", "--set=max_steps=1")[0] == 0
    assert (model / "schema.yaml").is_file()
    figures = json.loads(uniconv("evaluate", "--data", data, "--model", model, "--json")[1])
    assert figures["left_out"].keys() == {"inform", "success", "bleu", "combined"}
    assert (figures["turns"], figures["bleu"], type(figures["joint_goal_accuracy"])) == (2, None, float)
    assert "has no goal in the data: inform, success" in uniconv("evaluate", "--data", data, "--model", model)[1]


@pytest.mark.parametrize("reference", ["EV7931", "AB-100", "48210", "7QX2K"])
def test_a_reference_leaves_no_part_of_itself_in_the_template(folder, reference):
    booked = dialogue("a")
    booked["turns"][1]["system"] = f"It is booked. Your reference is {reference}."
    [found] = with_targets(load_corpus(folder(train=[booked])), "train")
    assert found.turns[1].template == "it is booked . your reference is [ref] ."
