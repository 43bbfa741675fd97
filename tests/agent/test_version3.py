"""What commit 5941916 wrote still opens and carries on."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from desk import Desk

from uniconv_hf import Database
from uniconv_hf.agent.moves import Summarise, Undo
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.respond.phrasebook import read_phrasebook
from uniconv_hf.respond.wording import word
from uniconv_hf.schema import read_yaml
from uniconv_hf.serve.store import Store

RELEASED = Path(__file__).parents[1] / "fixtures" / "released" / "version3"
SUMMED = (RELEASED / "summed.json").read_text(encoding="utf-8")


@pytest.fixture
def desk():
    desk = Desk(Database.open(Path(__file__).parents[2] / "examples" / "cars.csv"), untrained=True)
    desk.record = ConversationRecord.from_json(SUMMED)
    return desk


def test_a_record_with_a_summary_opens_whole_and_carries_on(desk):
    assert desk.record.model_dump(mode="json", exclude_unset=True) == json.loads(SUMMED) | {"format_version": 4}
    assert [act.kind for act in desk.record.acts] == ["Summary"]
    assert desk.turn(Summarise("price_gbp", "mean")).reply == json.loads(SUMMED)["turns"][-1][1]
    assert desk.turn(Undo()).match_count == 7


def test_a_store_opens_whole(tmp_path):
    with closing(sqlite3.connect(tmp_path / "store.db")) as connection:
        connection.executescript((RELEASED / "store.sql").read_text(encoding="utf-8"))
    with closing(Store(tmp_path / "store.db")) as store:
        assert store.record("summed") == ConversationRecord.from_json(SUMMED)


@pytest.mark.parametrize("move", [Summarise("price_gbp", "total"), Summarise("make", "kinds")])
def test_every_released_sentence_can_still_be_reworded(desk, move):
    released = read_yaml(RELEASED / "wording.yaml")
    phrasebook = read_phrasebook({name: f"Aye! {text}" for name, text in released.items() if name != "format_version"})
    desk.decide(move)
    assert word(desk.situations, [], "", desk.policy, desk.database, phrasebook).text.startswith("Aye! ")
