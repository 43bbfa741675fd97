import json
from dataclasses import replace
from random import Random

import pytest

from uniconv_hf import Agent, AgentTurn, Database
from uniconv_hf.dialogue import Dialogue
from uniconv_hf.evaluation.audit import FAULTS, Audit
from uniconv_hf.evaluation.evaluate import evaluate_agent, evaluate_network
from uniconv_hf.evaluation.predict import predict
from uniconv_hf.evaluation.renamed import rename_venues
from uniconv_hf.evaluation.tracking import network_predictions
from uniconv_hf.metrics import score, wrong_slots


def scrambled(dialogues):
    """The same text, with every label taken from some other turn or dialogue."""
    rng, turns = Random(0), [turn for dialogue in dialogues for turn in dialogue.turns]
    return [
        Dialogue(
            dialogue.id,
            [replace(rng.choice(turns), user=turn.user, system=turn.system) for turn in dialogue.turns],
            rng.choice(dialogues).goals,
        )
        for dialogue in dialogues
    ]


@pytest.fixture(scope="module")
def cambridge_agent(agent, multiwoz):
    return Agent(agent.network, None, Database(multiwoz.tables))


@pytest.mark.slow
def test_scrambling_the_test_labels_changes_no_prediction(cambridge_agent, multiwoz):
    dialogues = multiwoz.splits["test"][:15]
    other = scrambled(dialogues)
    assert all(a.turns != b.turns for a, b in zip(dialogues, other, strict=True))
    assert predict(cambridge_agent, other) == predict(cambridge_agent, dialogues)


@pytest.mark.slow
def test_the_packaged_model_keeps_its_level(cambridge_agent, multiwoz):
    figures = evaluate_agent(cambridge_agent, multiwoz, "validation", limit=50).figures
    assert figures["joint_goal_accuracy"] >= 45
    assert figures["combined"] >= 85
    assert {fault: figures[fault] for fault in FAULTS} == dict.fromkeys(FAULTS, 0)


def test_evaluation_and_chat_take_the_same_path(agent, small_corpus, small_database):
    agent, dialogues = Agent(agent.network, None, small_database), small_corpus.splits["test"]
    outcomes = predict(agent, dialogues)
    for dialogue in dialogues:
        chat = agent.conversation(id=dialogue.id)
        for turn, outcome in zip(dialogue.turns, outcomes[dialogue.id], strict=True):
            assert agent.conversation(chat.record).say(turn.user) == outcome.turn
            chat.observe(turn.user, turn.system)


@pytest.mark.parametrize("options", [[], ["--agent"]])
def test_score_agrees_with_evaluate(uniconv, overfitted, small_archive, tmp_path, options):
    file, data = tmp_path / "new" / "predictions.json", ["--data", small_archive, "--split", "train", "--json"]
    code, output, _ = uniconv("evaluate", "--model", overfitted, "--predictions", file, *data, *options)
    evaluated, scored = json.loads(output), json.loads(uniconv("score", file, *data)[1])
    assert (code, evaluated["joint_goal_accuracy"], evaluated["inform"]) == (0, 100, 100)
    assert evaluated["intervals"].pop("joint_goal_accuracy_without_dontcare") == [100, 100]
    assert scored == {name: evaluated[name] for name in scored}


def test_an_untrained_network_gets_no_credit_for_the_agents_work(uniconv, make_model, small_archive, tmp_path):
    for part in make_model(max_reply_length=4):
        part.save_pretrained(tmp_path)
    command, figures = ["evaluate", "--model", tmp_path, "--data", small_archive], {}
    for scored, options in (("network", []), ("agent", ["--agent"])):
        outputs = ["--json", "--predictions", tmp_path / "turns.json", "--report", tmp_path]
        figures[scored] = json.loads(uniconv(*command, *options, *outputs)[1])
        assert figures[scored]["scored"] == scored
        turns = [turn for own in json.loads((tmp_path / "turns.json").read_bytes()).values() for turn in own]
        assert {turn["scored"] for turn in turns} == {scored}
        assert f"<h1>The {scored} of " in (tmp_path / "index.html").read_text(encoding="utf-8")
    assert figures["network"]["joint_goal_accuracy"] == figures["network"]["success"] == 0
    assert figures["agent"]["slot_f1"] > figures["network"]["slot_f1"]
    assert figures["agent"].keys() - figures["network"].keys() == {*FAULTS, "fallback_rate", "completed_rate"}
    assert uniconv(*command)[1].split()[:2] == ["scored", "network"]
    code, _, error = uniconv(*command, "--runtime=onnx")
    assert (code, "add --agent" in error) == (2, True)


def test_the_network_is_scored_on_the_states_and_replies_that_generate_gives(cambridge_agent, multiwoz):
    model, processor, dialogues = cambridge_agent.model, cambridge_agent.processor, multiwoz.splits["validation"][:4]
    lookup = cambridge_agent.database.counts
    tracked = network_predictions(model, processor, dialogues, lookup)
    assert network_predictions(model, processor, scrambled(dialogues), lookup) == tracked
    right = [
        not wrong_slots(p.state, t.state, multiwoz.schema)
        for d in dialogues
        for p, t in zip(tracked[d.id], d.turns, strict=True)
    ]
    evaluation = evaluate_network(cambridge_agent.network, cambridge_agent.database, multiwoz, "validation", limit=4)
    figures, own = evaluation.figures, score(tracked, dialogues, multiwoz.tables, multiwoz.schema)
    assert (figures["success"], figures["bleu"]) == (own.success, own.bleu)
    assert 0 < figures["joint_goal_accuracy"] == pytest.approx(100 * sum(right) / len(right))
    for dialogue in dialogues:
        inputs = processor([{"role": "user", "content": dialogue.turns[0].user}], previous_state={})
        generated, first = processor.decode(model.generate(**inputs, lookup=lookup)), tracked[dialogue.id][0]
        assert (first.state, first.response) == (generated.state, generated.candidates[0])
    assert evaluation.predictions == tracked


@pytest.mark.parametrize(
    ("task", "left_out"), [("dst", "inform"), ("context_to_text", "joint_goal_accuracy"), ("end_to_end", None)]
)
def test_each_of_the_papers_tasks_is_scored_on_what_it_predicts(
    make_model, small_corpus, small_database, task, left_out
):
    agent = Agent(*make_model(paper=True, task=task, max_reply_length=4), small_database)
    alone = evaluate_network(agent.network, small_database, small_corpus, limit=2)
    for figures in (alone.figures, evaluate_agent(agent, small_corpus, limit=2).figures):
        assert (figures["task"], figures["dialogues"]) == (task, 2)
        lacking = [name for name in ("inform", "joint_goal_accuracy") if figures[name] is None]
        assert lacking == [left_out] * bool(left_out)


def test_renaming_leaves_no_old_name(small_corpus):
    renamed = rename_venues(small_corpus, "test")
    old, new = (corpus.tables["restaurant"][0]["name"] for corpus in (small_corpus, renamed))
    taxi = renamed.splits["test"][0].turns[2]
    assert old in small_corpus.splits["test"][0].turns[2].user
    assert (old in taxi.user, new in taxi.user, taxi.state["taxi"]["destination"]) == (False, True, new)
    assert len(new.split()) in (2, 3)


@pytest.mark.parametrize(
    ("reply", "template", "area", "faults"),
    [
        ("There is 1 match. Amber Spoon is on 01632960011.", "[choice]", "centre", set()),
        ("Sorry, there are no such restaurants.", "", "east", {"offers_without_match"}),
        ("Try [name].", "", "centre", {"unfilled_placeholders"}),
        ("Amber Spoon is on 01632960012.", "", "centre", {"foreign_values"}),
        ("Amber Spoon is expensive.", "", "centre", {"foreign_values"}),
        ("There are 11 of them.", "[choice]", "centre", {"wrong_counts", "foreign_values"}),
        ("Sorry, there are no such restaurants.", "", "centre", {"false_no_match"}),
        ("I have booked it.", "", "centre", {"false_confirmations"}),
    ],
)
def test_the_audit_finds_each_kind_of_fault(small_corpus, reply, template, area, faults):
    row, state = small_corpus.tables["restaurant"][0], {"restaurant": {"area": area}}
    turn = AgentTurn(reply, state, domain="restaurant", offered=row, template=template)
    assert Audit(small_corpus.tables, small_corpus.schema).faults(turn, []) == faults
