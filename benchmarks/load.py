"""Loads `uniconv serve` on loopback with 50 conversations at once, beside one at a time. Use idle cores.

    python benchmarks/load.py

Afterwards, each stored conversation must hold its own sender's messages, replies and party size.
"""

import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx

CONVERSATIONS, IN_SEQUENCE = 50, 10


def script(number: int) -> list[str]:
    area = ("centre", "north", "south", "east", "west")[number % 5]
    return [
        f"I'm looking for a cheap restaurant in the {area}.",
        f"{('Italian', 'Chinese', 'Indian', 'British')[number % 4]} food would be good.",
        "What is the address and the phone number?",
        f"Please book a table for {1 + number % 8} on Friday at 7pm.",
        f"I also need a guesthouse in the {area} with parking.",
        f"Thank you, that is all for guest {number}.",
    ]


@contextmanager
def server(environment: dict[str, str] | None = None) -> Iterator[httpx.Client]:
    command = [sys.executable, "-m", "uniconv_hf", "serve", "--port=0", "--no-page"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True, env=environment) as process,
    ):
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"http://[\d.:]+\d", line)))
            with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
                yield client
        finally:
            process.kill()


def converse(client: httpx.Client, sender: str, number: int) -> list[tuple[str, str, float]]:
    """Each message with its reply and its seconds."""
    turns = []
    for message in script(number):
        start = time.perf_counter()
        response = client.post("/webhooks/rest/webhook", json={"sender": sender, "message": message})
        [reply] = response.raise_for_status().json()
        turns.append((message, reply["text"], time.perf_counter() - start))
    return turns


def measure(client: httpx.Client, name: str, conversations: int, at_once: int) -> dict[str, float]:
    start = time.perf_counter()
    with ThreadPoolExecutor(at_once) as pool:
        held = list(pool.map(lambda number: converse(client, f"{name}-{number}", number), range(conversations)))
    seconds, faults = time.perf_counter() - start, 0
    for number, turns in enumerate(held):
        stored = client.get(f"/conversations/{name}-{number}").json()
        is_whole = [(turn["user"], turn["reply"]) for turn in stored["turns"]] == [turn[:2] for turn in turns]
        faults += not is_whole or stored["state"]["restaurant"].get("bookpeople") != str(1 + number % 8)
    latencies = [turn[2] for turns in held for turn in turns]
    return {
        "turns_a_second": round(len(latencies) / seconds, 1),
        "p95_latency_ms": round(1000 * statistics.quantiles(latencies, n=20)[-1]),
        "conversations_with_a_lost_or_crossed_turn": faults,
    }


def main() -> None:
    with server() as client:
        converse(client, "warm-up", 0)
        sequential = measure(client, "sequential", IN_SEQUENCE, 1)
        concurrent = measure(client, "concurrent", CONVERSATIONS, CONVERSATIONS)
    ratio = round(concurrent["turns_a_second"] / sequential["turns_a_second"], 2)
    print(json.dumps({"sequential": sequential, "concurrent": concurrent, "throughput_ratio": ratio}, indent=2))


if __name__ == "__main__":
    main()
