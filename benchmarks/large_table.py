"""What a large table costs: the time to open it beside pandas, a turn beside one on 100 rows, and memory.

    python benchmarks/large_table.py [--rows 100000]

Run it on idle cores. Opening is reading the file, inferring its schema and building every index that a turn needs.
"""

import argparse
import csv
import gc
import json
import time
import tracemalloc
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import pandas as pd
import torch

from uniconv_hf import Agent, Database
from uniconv_hf.data.renaming import invent_word

CONVERSATIONS = [
    [
        "the cheapest diesel under £10,000 that isn't a Ford",
        "any newer than 2018?",
        "how many are automatic?",
        "compare the first two",
        "what's the mileage on the second one?",
    ],
    ["a red or blue car with heated seats", "what's the average price?", "which towns are they in?", "the newest one"],
    ["anything that mentions a sunroof", "with low mileage", "a Toyotta instead", "tell me about the first one"],
]
REPEATS = 5


def write_table(file: Path, count: int) -> None:
    """20 columns, of which six have nearly a cell of their own for each row."""
    rng = Random(0)
    words = [invent_word(rng).lower() for _ in range(3000)] + ["sunroof", "service", "history", "owner"] * 100
    features = ["heated seats", "sat nav", "tow bar", "bluetooth", "cruise control", "parking sensors"]
    cells: dict[str, Callable[[int], object]] = {
        "ID": lambda row: f"C{row:07d}",
        "Name": lambda _: " ".join(rng.choices(words[:3000], k=2)).title(),
        "Make": lambda _: rng.choice(["Ford", "Kia", "Toyota", "Skoda", "Honda"]),
        "Year": lambda _: rng.randint(2012, 2026),
        "Price": lambda _: f"£{rng.randint(1000, 20_000):,}",
        "Mileage": lambda _: rng.randint(100, 150_000),
        "Fuel": lambda _: rng.choice(["Diesel", "Petrol"]),
        "Gearbox": lambda _: rng.choice(["Manual", "Automatic"]),
        "Colour": lambda _: rng.choice(["Red", "Blue", "Black", "White", "Grey"]),
        "Doors": lambda _: rng.choice([3, 5]),
        "Engine (cc)": lambda _: rng.randrange(1000, 3000, 100),
        "MPG": lambda _: round(rng.uniform(25, 70), 1),
        "Town": lambda _: rng.choice(words[:200]).title(),
        "Listed": lambda _: date(2026, 1, 1) + timedelta(rng.randrange(365)),
        "Warranty": lambda _: rng.choice(["yes", "no"]),
        "Owners": lambda _: rng.randint(1, 5),
        "Features": lambda _: "; ".join(rng.sample(features, 3)),
        "Phone": lambda row: f"01632 {row:06d}",
        "Link": lambda row: f"https://example.com/cars/{row}",
        "Notes": lambda _: " ".join(rng.choices(words, k=8)).capitalize(),
    }
    with file.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows([cells, *([cell(row) for cell in cells.values()] for row in range(count))])


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=100_000)
    rows = parser.parse_args().rows
    torch.set_num_threads(1)
    base = Agent.from_pretrained()

    def opened(file: Path) -> Agent:
        return Agent(base.network, None, Database.open(file), reader=base.reader)

    with TemporaryDirectory() as folder:
        files = {count: Path(folder) / f"cars {count}.csv" for count in (100, rows // 4, rows // 2, rows)}
        for count, file in files.items():
            write_table(file, count)
        works = (lambda: pd.read_csv(files[rows]), lambda: opened(files[rows]))
        theirs, ours = (median(timed(work) for _ in range(3)) for work in works)
        turns: dict[int, list[float]] = {100: [], rows: []}
        for _ in range(REPEATS):
            agents = {count: opened(files[count]) for count in turns}  # Anew, so that no search is a cached one.
            gc.collect()
            for messages in CONVERSATIONS:
                chats = {count: agent.conversation() for count, agent in agents.items()}
                for message in messages:
                    for count, chat in chats.items():
                        turns[count].append(timed(lambda chat=chat, message=message: chat.say(message)))
        memory = {}
        for count in list(files)[1:]:
            tracemalloc.start()
            agent = opened(files[count])
            gc.collect()
            memory[count] = dict(
                zip(("held", "peak"), (size >> 20 for size in tracemalloc.get_traced_memory()), strict=True)
            )
            tracemalloc.stop()
            del agent
        small, large = (1000 * sum(times) / len(times) for times in turns.values())
        figures = {"file MiB": files[rows].stat().st_size >> 20, "pandas s": round(theirs, 2), "open s": round(ours, 2)}
        figures |= {"open ratio": round(ours / theirs, 1), "turn ms": [round(small, 1), round(large, 1)]}
        print(json.dumps(figures | {"turn ratio": round(large / small, 2), "memory MiB": memory}))


if __name__ == "__main__":
    main()
