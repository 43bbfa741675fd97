import logging

import pytest

from uniconv_hf import Agent
from uniconv_hf.evaluation import meter as meters
from uniconv_hf.evaluation.evaluate import evaluate_agent, evaluate_network
from uniconv_hf.evaluation.meter import meter


@pytest.fixture(autouse=True)
def into_a_log(caplog, monkeypatch):
    caplog.set_level(logging.INFO, meters.__name__)
    monkeypatch.delenv("FORCE_COLOR", raising=False)


def test_a_log_gets_a_line_each_time_500_more_turns_are_done(caplog):
    with meter("Predicting", 1200) as advance:
        for turns in (499, 1, 0, 490, 32, 178):
            advance(turns)
    assert caplog.messages == ["Predicting: 500 of 1200 turns.", "Predicting: 1022 of 1200 turns."]


def test_a_terminal_gets_a_bar_and_no_lines(caplog, capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    with meter("Predicting", 1000) as advance:
        advance(500)
    assert "50%" in capsys.readouterr().err
    assert not caplog.messages


def test_both_kinds_of_evaluation_count_every_turn(agent, small_corpus, small_database, caplog, monkeypatch):
    monkeypatch.setattr(meters, "_TURNS_A_LINE", 1)
    total = sum(len(dialogue.turns) for dialogue in small_corpus.splits["test"][:2])
    evaluate_agent(Agent(agent.network, None, small_database), small_corpus, limit=2)
    evaluate_network(agent.network, small_database, small_corpus, limit=2)
    assert f"Predicting test with the agent: {total} of {total} turns." in caplog.messages
    assert f"Predicting test with the network: {total} of {total} turns." in caplog.messages
