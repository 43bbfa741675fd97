"""A table whose rows are numbered from 1, so that any count in a message is also a cell."""

import csv

import pytest
from pages import ROOT

from uniconv_hf import Agent, Database, pretrained_path


@pytest.fixture(scope="module")
def last_turn(agent):
    files = {"car": ROOT / "examples" / "cars.csv", "hotel": pretrained_path() / "tables" / "hotel.csv"}
    agents = {}
    for domain, file in files.items():
        rows = csv.DictReader(file.read_text(encoding="utf-8").splitlines())
        numbered = [{"id": str(number), **row} for number, row in enumerate(rows, 1)]
        agents[domain] = Agent(agent.network, None, Database({domain: numbered}))

    def say(domain, messages):
        chat = agents[domain].conversation()
        return [chat.say(message) for message in messages][-1]

    return say


@pytest.mark.parametrize(
    ("domain", "messages", "state"),
    [
        ("car", ["I have 3 kids and want an automatic"], {"gearbox": "automatic"}),
        ("car", ["I have three kids and want an automatic"], {"gearbox": "automatic"}),
        ("car", ["a petrol car, we are 4"], {"fuel": "petrol"}),
        ("car", ["diesels", "are any of the 7 automatic?"], {"fuel": "diesel", "gearbox": "automatic"}),
        ("hotel", ["I need a guesthouse with a star rating of 3."], {"type": "guesthouse", "stars": "3"}),
        (
            "hotel",
            ["a guesthouse please", "book it", "There is going to be 7 of us"],
            {"type": "guesthouse", "bookpeople": "7"},
        ),
    ],
)
def test_a_count_is_no_id(last_turn, domain, messages, state):
    wishes = last_turn(domain, messages).state[domain]
    assert {slot: value for slot, value in wishes.items() if slot != "name"} == state


@pytest.mark.parametrize(
    ("message", "ids"),
    [
        ("7", [7]),
        ("show me car 7", [7]),
        ("a diesel with id 3", [3]),
        ("cars 3 and 5", [3, 5]),
        ("how much is 7?", [7]),
        ("is 7 automatic?", [7]),
        ("anything but 3", [1, 2, *range(4, 13)]),
    ],
)
def test_a_row_is_found_by_its_id(last_turn, message, ids):
    assert [int(row["id"]) for row in last_turn("car", [message]).matches] == ids
