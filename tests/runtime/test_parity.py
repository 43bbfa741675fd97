"""ONNX Runtime answers as PyTorch does."""

import numpy as np
import pytest

from uniconv_hf import Agent
from uniconv_hf.models.search import Search
from uniconv_hf.models.transcript import Example, Prior
from uniconv_hf.runtime.loading import load_network

EXCHANGES = [("", "a cheap hotel please"), ("which area ?", "in the north , with parking for two nights")]
MESSAGES = [
    "I'm looking for a cheap restaurant in the centre of town.",
    "Italian food would be good.",
    "What is the address and the phone number?",
    "Please book a table for four on Friday at 7pm.",
    "I also need a guesthouse in the north with parking.",
    "And a train from Kestrel Bay to Wrenmouth on Friday, arriving by 17:00.",
    "Thank you, that is all.",
]


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"paper": True},
        {"paper": True, "task": "dst", "slot_tokens": True, "value_head": "pgn", "tie_value_embeddings": True},
        {"value_head": "span", "csg_scheme": "enc", "copy_names": False},
        {"value_head": "pointer", "csg_scheme": "cat", "copy_names": False, "merge_memories": False},
    ],
    ids=range(5),
)
def test_a_small_model_of_any_design_gives_the_same_numbers(make_model, tmp_path, fields):
    """Its matrices are too small for eight bits, so nothing is rounded."""
    for part in make_model(max_reply_length=6, storage_dtype="float32", **fields):
        part.save_pretrained(tmp_path)
    results = []
    for network in (load_network(tmp_path, runtime) for runtime in ("torch", "onnx")):
        exchanges = EXCHANGES[-network.design.max_history_turns :]
        examples = [Example(exchanges, [Prior({"hotel": {"pricerange": "cheap"}})]), Example(EXCHANGES[:1], [Prior()])]
        tracked, replies = network.track(examples, [{}, {}], None), []
        if network.design.replies:
            found = network.respond(tracked, [{"hotel": 3}, {}], Search.of(network.design), [1, 0], [True, True])
            replies = [hypothesis for own in found for hypothesis in own.hypotheses]
        numbers = [*np.ravel(tracked.tracking.request_logits.tolist()), *(reply.score for reply in replies)]
        results.append(((tracked.states, [reply.ids for reply in replies]), numbers))
    assert results[0][0] == results[1][0]
    assert results[0][1] == pytest.approx(results[1][1], abs=1e-3)


def test_the_packaged_agent_understands_the_same(agent):
    said = []
    for own in (agent, Agent.from_pretrained(runtime="torch")):
        chat, turns = own.conversation(id="a"), []
        for at, message in enumerate(MESSAGES):
            turns.append(own.conversation(chat.record).say(message))
            chat.observe(message, said[0][at].reply if said else turns[-1].reply)
        said.append(turns)
    ours, theirs = ([(t.state, t.query, t.requested, t.booking, t.unclear) for t in turns] for turns in said)
    assert ours == theirs
    assert sum(a.reply == b.reply for a, b in zip(*said, strict=True)) >= len(MESSAGES) - 2


def test_a_batch_on_several_threads_answers_as_each_alone(agent, monkeypatch):
    alone = [agent.conversation(id="a").say(message) for message in MESSAGES]
    monkeypatch.setenv("OMP_NUM_THREADS", "3")
    assert agent.say([agent.conversation(id="a") for _ in MESSAGES], MESSAGES) == alone


def test_pytorch_words_some_turns_of_a_batch_as_it_words_them_among_all():
    agent = Agent.from_pretrained(runtime="torch")
    messages = ["A museum, please.", "A cheap hotel in the north", "I need a train to Oxbury"]
    understanding = agent.understand([agent.conversation() for _ in messages], messages)
    everyone, _ = agent.finish(drafts := agent.draft(understanding))
    assert any(turn.source != "fallback" for turn in everyone[1:])
    assert agent.finish(drafts[1:])[0] == everyone[1:]
