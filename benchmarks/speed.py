"""Times the packaged agent beside t5-small and beside the first release, in one run. Use idle cores.

    pip install ctranslate2
    python benchmarks/speed.py [--threads N] [--data MULTIWOZ]

Read the ratios rather than the times. It downloads google-t5/t5-small, and takes the release from git's history.
With `--data`, the turns beside t5-small are also those of MultiWOZ's first validation dialogues, on its own tables.
"""

import argparse
import itertools
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from load import CONVERSATIONS, converse, measure, server

from uniconv_hf import Agent, pretrained_path

ROOT, RELEASE, PEER = Path(__file__).parents[1], "6b538cc", "google-t5/t5-small"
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
OF_CARS = [
    "The cheapest diesel under £10,000 that isn't a Ford",
    "Any newer than 2018?",
    "Compare the first two",
    "How many are automatic?",
    "What's the mileage on the second one?",
]
ROUNDS, STARTS, DIALOGUES = 5, 3, 5


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - start)


def turns(agent: Agent, messages: list[str]) -> list[float]:
    chat = agent.conversation()
    return [milliseconds(chat.say, message) for message in messages]


def corpus_turns(data: str) -> Iterator[list[float]]:
    """Each round has new dialogues. A turn is answered, and then the corpus's reply is observed in its place."""
    from uniconv_hf.data.loading import load_corpus
    from uniconv_hf.evaluation.evaluate import load_agent

    corpus = load_corpus(data)
    agent, dialogues = load_agent(pretrained_path(), corpus, runtime="auto"), iter(corpus.split("validation"))
    while True:
        times = []
        for dialogue in itertools.islice(dialogues, DIALOGUES):
            chat = agent.conversation()
            for turn in dialogue.turns:
                before = chat.record
                times.append(milliseconds(chat.say, turn.user))
                chat.record = before
                chat.observe(turn.user, turn.system or "")
        yield times


def peers(folder: Path, threads: int) -> dict[str, Callable[[], object]]:
    """A peer's turn reads 150 tokens once, and greedily decodes 25 tokens of state and 25 of reply."""
    import ctranslate2
    import torch
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    t5 = AutoModelForSeq2SeqLM.from_pretrained(PEER).eval()
    ids = torch.randint(3, 30_000, (1, 150), generator=torch.Generator().manual_seed(0))
    tokens = [AutoTokenizer.from_pretrained(PEER).convert_ids_to_tokens(ids[0].tolist())]
    ctranslate2.converters.TransformersConverter(PEER).convert(str(folder), quantization="int8")
    fast = ctranslate2.Translator(str(folder), compute_type="int8", intra_threads=threads)

    @torch.inference_mode()
    def in_transformers() -> None:
        encoded = t5.get_encoder()(input_ids=ids)
        for _ in range(2):
            t5.generate(encoder_outputs=encoded, min_new_tokens=25, max_new_tokens=25, do_sample=False, num_beams=1)

    def in_ctranslate2() -> None:
        """It cannot decode twice from one encoding, so it decodes all 50 tokens at once."""
        fast.translate_batch(tokens, beam_size=1, min_decoding_length=50, max_decoding_length=50)

    return {"t5_transformers": in_transformers, "t5_ctranslate2": in_ctranslate2}


def beside_peers(folder: Path, threads: int, data: str | None) -> dict[str, float]:
    town, cars = Agent.from_pretrained(), Agent.from_pretrained(database=ROOT / "examples" / "cars.csv")
    ours = {"turn": lambda: turns(town, CONVERSATION), "own_table_turn": lambda: turns(cars, OF_CARS)}
    ours |= {"corpus_turn": corpus_turns(data).__next__} if data else {}
    theirs = {
        name: lambda run=run: [milliseconds(run) for _ in range(2)] for name, run in peers(folder, threads).items()
    }
    # In turns, so that a noisy machine slows all alike. The first round warms up.
    rounds = [{name: run() for name, run in (ours | theirs).items()} for _ in range(1 + ROUNDS)][1:]
    means = {name: statistics.median(statistics.mean(own[name]) for own in rounds) for name in rounds[0]}
    figures = {f"{name}_ms": mean for name, mean in means.items()}
    for name in ours:
        figures[f"{name}_p95_ms"] = statistics.quantiles([t for own in rounds for t in own[name]], n=20)[-1]
        figures |= {f"{name}_times_as_fast_as_{peer}": means[peer] / means[name] for peer in theirs}
    return figures


def long_conversation() -> dict[str, float]:
    """Single turns differ by their messages, so it compares windows that hold the same ones."""
    times = turns(Agent.from_pretrained(), CONVERSATION * 100)
    return {
        "turn_1000_over_turn_10": statistics.mean(times[990:]) / statistics.mean(times[10:20]),
        "turns_901_to_1000_over_21_to_120": statistics.mean(times[900:]) / statistics.mean(times[20:120]),
    }


def chat_process(environment: dict[str, str]) -> tuple[float, float]:
    """The seconds from the command to its first reply, and its peak memory in MiB after a conversation."""
    start, command = time.perf_counter(), [sys.executable, "-m", "uniconv_hf", "chat", "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment) as chat:
        replied = []
        for message in CONVERSATION:
            print(message, file=chat.stdin, flush=True)
            json.loads(chat.stdout.readline())
            replied.append(time.perf_counter() - start)
        return replied[0], int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{chat.pid}/status").read_text())[1]) / 1024


def beside_release(folder: Path) -> dict[str, float]:
    subprocess.run(["git", "archive", f"--output={folder}.tar", RELEASE, "src"], cwd=ROOT, check=True)
    shutil.unpack_archive(f"{folder}.tar", folder)
    measured = []
    for environment in (dict(os.environ), os.environ | {"PYTHONPATH": str(folder / "src")}):
        starts = [chat_process(environment) for _ in range(1 + STARTS)][1:]  # The first compiles the modules.
        with server(environment) as client:
            converse(client, "warm-up", 0)
            served = measure(client, "at once", CONVERSATIONS, CONVERSATIONS)
        seconds, memory = map(statistics.median, zip(*starts, strict=True))
        measured.append({"seconds_to_first_reply": seconds, "peak_memory_mib": memory} | served)
    ours, released = measured
    figures = ours | {f"released_{name}": value for name, value in released.items()}
    return figures | {f"{name}_over_released": ours[name] / value for name, value in released.items() if value}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--threads", type=int, default=os.cpu_count(), help="for every system; by default, all cores")
    parser.add_argument("--data", help="a MultiWOZ archive, folder or official name")
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = str(options.threads)
    with tempfile.TemporaryDirectory() as scratch:
        figures = {"threads": options.threads} | beside_release(Path(scratch) / "release") | long_conversation()
        figures |= beside_peers(Path(scratch) / "t5", options.threads, options.data)
    print(json.dumps({name: round(value, 2) for name, value in figures.items()}, indent=2))


if __name__ == "__main__":
    main()
