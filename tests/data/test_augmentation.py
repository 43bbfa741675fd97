from collections import Counter
from random import Random

from uniconv_hf import Database
from uniconv_hf.data.mentions import Lexicon
from uniconv_hf.data.questions import corpus_questions
from uniconv_hf.data.renaming import invent_names, rename
from uniconv_hf.data.simulation import Simulation
from uniconv_hf.data.typing_noise import type_carelessly
from uniconv_hf.dialogue import DONTCARE, Dialogue, Turn, changes, flatten
from uniconv_hf.schema import Schema


def test_a_name_changes_in_text_and_labels_alike(small_database):
    state = {"restaurant": {"name": "amber spoon", "food": "italian"}, "taxi": {"destination": "amber spoon|oxbury"}}
    dialogue = Dialogue("d", [Turn("To Amber-Spoon, the Italian", state, "AMBER SPOON it is.")])
    [turn] = rename(dialogue, {"amberspoon": "zed quo"}, Lexicon.of(small_database), small_database.schema).turns
    assert (turn.user, turn.system) == ("To zed quo, the Italian", "zed quo it is.")
    assert turn.state == {
        "restaurant": {"name": "zed quo", "food": "italian"},
        "taxi": {"destination": "zed quo|oxbury"},
    }


def test_a_name_that_is_labelled_before_it_is_said_keeps_its_spelling(small_database):
    state = {"train": {"departure": "wrenmouth", "destination": "oxbury"}}
    dialogue = Dialogue("d", [Turn("To Oxbury", state, "From Wrenmouth?"), Turn("Yes", state)])
    assert list(invent_names(dialogue, Lexicon.of(small_database), small_database.schema, Random(0), [])) == ["oxbury"]


def test_careless_typing_spares_names_times_and_labels(small_database):
    state = {"restaurant": {"name": "amber spoon", "pricerange": "cheap", "booktime": "18:30"}}
    dialogue = Dialogue("d", [Turn("Amber Spoon, which is cheap, for 2 at 18:30?", state)])
    turns = [type_carelessly(dialogue, small_database.schema, Random(seed)).turns[0] for seed in range(50)]
    assert all(turn.state == state and "Amber Spoon" in turn.user and "18:30" in turn.user for turn in turns)
    for lost in ("cheap", "?", " 2 "):
        assert 0 < sum(lost not in turn.user for turn in turns) < 50


def test_every_simulated_value_was_said_and_no_reply_is_a_target(small_database):
    schema, checked = small_database.schema, 0
    for seed in range(150):
        previous, said = {}, ""
        for turn in Simulation([], small_database, Random(seed), ["willow"]).run("d", 6).turns:
            said += f" {turn.user}"
            assert turn.template is None
            assert "{" not in turn.user + (turn.system or "")
            for pair, value in flatten(changes(previous, turn.state)).items():
                assert value in said or value == DONTCARE or schema.slot(*pair).kind == "boolean"
                checked += 1
            previous, said = turn.state, f"{said} {turn.system}"
    assert checked > 500


def asked(question, answer, template=None):
    return Dialogue("d", [Turn("Hi", {}, question, template=template or question), Turn("x", {"train": answer})])


def test_a_corpus_question_is_kept_under_the_slot_that_it_asks_for():
    dialogues = [
        *[asked("Sure. Where are you going?", {"destination": "ely"})] * 9,
        asked("Where are you going?", {"day": "monday"}),
        *[asked("Which day, and what time?", {"day": "monday"})] * 9,
        *[asked("When do you leave Ely?", {"day": "monday"}, "when do you leave [departure] ?")] * 9,
    ]
    assert corpus_questions(dialogues) == {("train", "destination"): ["where are you going?"] * 9}


def test_a_text_with_no_table_is_simulated_with_the_corpus_values():
    schema = Schema.model_validate({"domains": {"cinema": {"slots": {"date": {"kind": "text", "tracked": True}}}}})
    labels = {("cinema", "date"): ["tonight", "next monday|monday", DONTCARE]}
    dialogues = [Simulation([], Database({}, schema), Random(n), [], None, labels).run("d", 4) for n in range(100)]
    dates = Counter(flatten(dialogue.turns[-1].state).get(("cinema", "date")) for dialogue in dialogues)
    del dates[None], dates[DONTCARE]
    assert {date for date, _ in dates.most_common(2)} == {"tonight", "next monday"}
    assert 0.75 < (dates["tonight"] + dates["next monday"]) / dates.total() < 1
