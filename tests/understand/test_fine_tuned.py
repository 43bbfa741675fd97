"""The packaged reader beside a tracker of a domain that the reader never met. The tracker's findings are scripted."""

from dataclasses import replace

import pytest

from uniconv_hf import Agent, Database
from uniconv_hf.dialogue import DONTCARE, flatten
from uniconv_hf.schema import Schema
from uniconv_hf.training.building import build
from uniconv_hf.training.settings import Settings, read_preset
from uniconv_hf.understand.values import Values

KINDS = {"movie": "name", "theatre_name": "name", "date": "text", "time": "time", "num_tickets": "count"}
SLOTS = {slot: {"kind": kind, "tracked": True} for slot, kind in KINDS.items()}
CINEMA = Schema.model_validate({"domains": {"cinema": {"slots": SLOTS}}})


@pytest.fixture
def cinema(agent):
    model, processor = build(read_preset("tiny")["model"], CINEMA, [], Settings())
    return Agent(model, processor, Database({}, CINEMA), reader=agent.reader)


@pytest.fixture
def heard(cinema, monkeypatch):
    track = cinema.network.track

    def say(message, chance=0.99, **values):
        state = {"cinema": values}
        found = {"states": [state], "updated": [dict.fromkeys(flatten(state), chance)]}
        monkeypatch.setattr(cinema.network, "track", lambda *given: replace(track(*given), **found))
        return cinema.conversation().say(message).state.get("cinema", {})

    return say


@pytest.mark.parametrize(
    ("message", "values"),
    [
        ("buy movie tickets for ouija at the stanford theater", {"movie": "ouija", "theatre_name": "stanford theater"}),
        ("i want to buy tickets to almost christmas at angelika", {"movie": "almost christmas"}),
        ("2 tickets at amc mercado today .", {"num_tickets": "2", "theatre_name": "amc mercado", "date": "today"}),
        ("2 tickets and any time", {"num_tickets": "2", "time": DONTCARE}),
        ("amc mercado and the movie is almost christmas", {"theatre_name": "amc mercado", "movie": "almost christmas"}),
    ],
)
def test_the_trackers_sure_values_go_before_the_readers_guesses(heard, message, values):
    assert values.items() <= heard(message, **values).items()


def test_a_word_copied_from_an_off_topic_message_is_no_wish(heard):
    assert heard("how much fuel do i need to get to buffalo", movie="buffalo") == {}


def test_an_unsure_tracker_does_not_overrule_the_reader(heard):
    assert heard("buy movie tickets for ouija at the stanford theater", chance=0.6, movie="ouija") == {}


def test_a_word_copied_from_small_talk_is_no_wish(heard):
    assert heard("my sister loves christmas", movie="christmas") == {}


@pytest.mark.parametrize(("known", "state"), [(["angelika"], {"theatre_name": "angelika"}), ([], {})])
def test_a_name_alone_counts_if_training_had_it(cinema, heard, monkeypatch, known, state):
    monkeypatch.setattr(cinema.network.inputs.values, "ids", dict.fromkeys(known, 0))
    assert heard("angelika", theatre_name="angelika") == state


def test_a_name_that_no_table_lists_is_not_corrected_to_the_domains_noun(agent):
    values = Values(Database({}, CINEMA), agent.reader)
    assert values.corrected("2 tickets at cinemark 12") == "2 tickets at cinemark 12"
    assert Values(agent.database, agent.reader).corrected("a cheap resturant") == "a cheap restaurant"
