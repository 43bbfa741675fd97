"""`uniconv review`, `uniconv test` and `--wording`."""

import json
from contextlib import closing

import pytest
from pages import ROOT

from uniconv_hf import Agent, UniConvError
from uniconv_hf.respond.phrasebook import read_phrasebook
from uniconv_hf.serve.dispatcher import Dispatcher
from uniconv_hf.serve.store import open_store

CARS = f"--database={ROOT}/examples/cars.csv"
TALKS = {
    "fine": ["A diesel, please.", "Under £8,000.", "Thanks."],
    "lost": ["An electric Ford?"],
    "lost too": ["Do you have a Ford that is electric?", "A petrol one, then."],
    "misread": ["A red car.", "No, I meant blue."],
    "helpless": ["Can I talk to a person?"],
    "vague": ["A diesel with a good crash rating."],
}


def test_review_ranks_what_went_wrong_and_exports_it(agent, place, uniconv, tmp_path):
    own = Agent.from_model(agent.network, None, ROOT / "examples" / "cars.csv", handoff=lambda _: None)
    with closing(Dispatcher(own, open_store(place))) as desk:
        for sender, messages in TALKS.items():
            for message in messages:
                desk.say(sender, message).result(60)
        groups = json.loads(uniconv("review", place, "--json")[1])
    assert [(group["kind"], [turn["conversation"] for turn in group["turns"]]) for group in groups] == [
        ("no match", ["lost", "lost too"]),
        ("corrected", ["misread"]),
        ("handed off", ["helpless"]),
        ("unclear", ["vague"]),
    ]
    output = uniconv("review", place, "--output", tmp_path / "out", CARS)[1]
    assert ("you> A red car." in output, "5 of 10 turn(s)" in output) == (True, True)
    exported = list(map(json.loads, (tmp_path / "out" / "train.jsonl").read_text().splitlines()))
    assert {d["id"]: [turn["user"] for turn in d["turns"]] for d in exported} | {"fine": TALKS["fine"]} == TALKS
    assert "0 error(s), 0 warning(s)" in uniconv("check", tmp_path / "out")[1]
    assert "exists already" in uniconv("review", place, "--output", tmp_path / "out")[2]


def test_the_examples_own_conversations_pass_and_book_nothing(uniconv, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("UNICONV_LEDGER", "ledger")
    code, output, _ = uniconv("test", ROOT / "examples" / "bistro" / "conversations.yaml")
    assert (code, output.splitlines()[-1], list(tmp_path.iterdir())) == (0, "2 passed, 0 failed", [])


def test_a_difference_is_shown_and_fails(uniconv, tmp_path):
    (tmp_path / "t.yaml").write_text(
        "- name: hybrids\n  turns:\n  - Hello\n  - say: Any hybrids?\n    rows: [Kia Ceed]\n    first: Kia Ceed\n"
        "    count: 2\n    words: sorry\n    never: yaris\n    bookings: [{what: Kia Ceed}]\n"
    )
    code, output, _ = uniconv("test", tmp_path / "t.yaml", CARS)
    assert (code, output.splitlines()[0]) == (1, "FAILED  hybrids, turn 2")
    assert [line.partition("! ")[2].strip() for line in output.splitlines() if "! " in line] == [
        "count: expected 2, got 1",
        "first: expected Kia Ceed, got Toyota Yaris",
        "rows: missing Kia Ceed",
        "rows: not expected Toyota Yaris",
        'words: the reply lacks "sorry"',
        'never: the reply has "yaris"',
        "bookings: expected what: Kia Ceed",
        "got none",
    ]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("", "must have fields"),
        ("- turns: [Hello]", "conversation 1: no turn expects anything"),
        ("- turns: [Hello, {say: Hi, word: a}]", "conversation 1, turn 2: 'word' is no field; use words"),
        ("- turns:\n  - say: Hi\n    words: a\n    say: Ho", "'say' is given twice"),
        ("- turns: [{say: Hi, count: many}]", "turn 1: count"),
        ("today: 03/04/2027\nconversations: [{turns: [{say: Hi, words: a}]}]", "today: '03/04/2027' is ambiguous"),
        ("format_version: 2", "upgrade"),
    ],
)
def test_a_faulty_test_file_names_its_fault(uniconv, tmp_path, text, named):
    (tmp_path / "t.yaml").write_text(text)
    code, _, error = uniconv("test", tmp_path / "t.yaml")
    assert (code, named in error) == (2, True), error


def test_the_printed_wording_changes_nothing_until_it_is_edited(uniconv, tmp_path):
    (file := tmp_path / "words.yaml").write_text(printed := uniconv("wording")[1])
    assert read_phrasebook(file) == {}
    file.write_text(printed.replace("Sorry, I found no {noun} {wishes}.", "Alas: no {noun} [here] {wishes}!"))
    output = uniconv("chat", CARS, "--wording", file, lines="An electric Ford?\n")[1]
    assert "Alas: no car [here] with make Ford and fuel Electric!" in output


@pytest.mark.parametrize(
    ("wording", "named"),
    [
        ({"greeting": "Hi {name}"}, "no placeholder {name}"),
        ({"greting": "Hi"}, "did you mean greeting"),
        ({"propose": "Shall I?"}, "must keep {booking}"),
        ({"goodbye": "Bye {"}, "brace"),
    ],
)
def test_a_faulty_wording_is_an_error_at_the_start(agent, wording, named):
    with pytest.raises(UniConvError, match=named):
        Agent(agent.network, None, agent.database, wording=wording)
