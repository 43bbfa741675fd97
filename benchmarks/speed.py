"""Times the packaged model beside t5-small, in one run. Use idle cores, and read the ratios rather than the times.

    python benchmarks/speed.py [--data MULTIWOZ]

With `--data`, it also times training and the evaluation of the test split. It downloads google-t5/t5-small.
"""

import argparse
import itertools
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from random import Random

import torch
from transformers import AutoModelForSeq2SeqLM

from uniconv_hf import Agent, Database, pretrained_path
from uniconv_hf.agent.understand.values import Values
from uniconv_hf.data.loading import load_corpus
from uniconv_hf.data.renaming import invent_word
from uniconv_hf.evaluation.evaluate import evaluate, load_agent
from uniconv_hf.training.run import train

CONVERSATION = [
    "I'm looking for a cheap restaurant in the centre of town.",
    "Italian food would be good.",
    "What is the address and the phone number?",
    "Please book a table for four on Friday at 7pm.",
    "I also need a guesthouse in the north with parking.",
    "Does it have wifi?",
    "And a train from Kestrel Bay to Wrenmouth on Friday, arriving by 17:00.",
    "How much is a ticket?",
    "Is there a museum in the centre?",
    "Thank you, that is all.",
]
ROUNDS = 5
PEAK_AFTER_ONE_TURN = """
import re
from uniconv_hf import Agent
Agent.from_pretrained().conversation().say("A cheap hotel, please.")
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - start)


def start_up() -> dict[str, float]:
    start = time.perf_counter()
    peak = subprocess.run([sys.executable, "-c", PEAK_AFTER_ONE_TURN], capture_output=True, check=True).stdout
    return {"seconds_to_first_reply": time.perf_counter() - start, "peak_memory_mb": int(peak) / 1024}


def beside_t5(agent: Agent) -> dict[str, float]:
    """A peer's turn reads 150 tokens once, and greedily decodes 25 tokens of state and 25 of reply."""
    t5 = AutoModelForSeq2SeqLM.from_pretrained("google-t5/t5-small").eval()
    ids = torch.randint(3, 30_000, (1, 150), generator=torch.Generator().manual_seed(0))

    @torch.inference_mode()
    def t5_turn() -> None:
        encoded = t5.get_encoder()(input_ids=ids)
        for _ in range(2):
            t5.generate(encoder_outputs=encoded, min_new_tokens=25, max_new_tokens=25, do_sample=False, num_beams=1)

    ours, theirs = [], []
    for _ in range(1 + ROUNDS):  # In turns, so that a noisy machine slows both alike. The first round warms up.
        chat = agent.conversation()
        ours.append(statistics.mean(milliseconds(chat.say, message) for message in CONVERSATION))
        theirs.append(statistics.mean(milliseconds(t5_turn) for _ in range(2)))
    turn, t5_small = statistics.median(ours[1:]), statistics.median(theirs[1:])
    return {"turn_ms": turn, "t5_small_turn_ms": t5_small, "times_faster": t5_small / turn}


def long_conversation(agent: Agent) -> dict[str, float]:
    chat, times, memory = agent.conversation(), [], []
    for message in itertools.islice(itertools.cycle(CONVERSATION), 1000):
        times.append(milliseconds(chat.say, message))
        memory.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
    return {
        "turns_901_to_1000_over_21_to_120": statistics.mean(times[900:]) / statistics.mean(times[20:120]),
        "memory_growth_mb_after_turn_120": memory[-1] - memory[119],
    }


def large_table(agent: Agent, turn_ms: float) -> dict[str, float]:
    """Each look-up is new to the database: a search, and a mistyped name to find."""
    rng, samples = Random(0), agent.database.rows("restaurant")
    rows = [
        rng.choice(samples) | {"name": f"{invent_word(rng)} {invent_word(rng)} {invent_word(rng)}"}
        for _ in range(100_000)
    ]
    database = Database({"restaurant": rows})
    values = Values(database, agent.reader)

    def look_up(row: dict[str, str]) -> None:
        typed = row["name"][:-1]
        values.mentions(f"I am looking for a restaurant called {typed}")
        name = match.value if (match := values.match(typed, ("restaurant", "name"))) else typed
        for constraints in ({"name": name}, {slot: row[slot] for slot in ("area", "food", "pricerange")}):
            database.query("restaurant", constraints, 100)
            database.counts({"restaurant": constraints})

    lookup_ms = statistics.mean(milliseconds(look_up, row) for row in rng.sample(rows, 30))
    return {"lookup_ms_in_100000_rows": lookup_ms, "lookup_share_of_a_turn": lookup_ms / turn_ms}


def on_corpus(data: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        settings = ["max_steps=40", "train_dialogues=1000", "validation_dialogues=1"]
        progress = train(data, folder, assignments=settings, init=pretrained_path())
    corpus = load_corpus(data)
    seconds = evaluate(load_agent(pretrained_path(), corpus), corpus).figures["seconds"]
    return {"training_turns_a_second": progress.turns / progress.seconds, "seconds_to_evaluate_test": seconds}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="a MultiWOZ archive, folder or official name")
    data = parser.parse_args().data
    agent = Agent.from_pretrained()
    figures = start_up() | long_conversation(agent) | beside_t5(agent)
    figures |= large_table(agent, figures["turn_ms"]) | (on_corpus(data) if data else {})
    print(json.dumps({name: round(value, 2) for name, value in figures.items()}, indent=2))


if __name__ == "__main__":
    main()
