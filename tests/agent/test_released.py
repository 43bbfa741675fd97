"""What commit 6b538cc wrote still opens and carries on. tests/fixtures/released/README.md says how it was made."""

import json
import pkgutil
import shutil
import sqlite3
from contextlib import closing
from copy import copy
from pathlib import Path

import pytest

import uniconv_hf
from uniconv_hf import Agent, Booking
from uniconv_hf.agent.record import FORMAT_VERSION, ConversationRecord
from uniconv_hf.models.folder import READER, pretrained_path
from uniconv_hf.serve.dispatcher import Dispatcher
from uniconv_hf.serve.store import Store

RELEASED = Path(__file__).parents[1] / "fixtures" / "released"
KEYS = json.loads((RELEASED / "keys.json").read_text())
TABLE = {"bookpeople": "4", "bookday": "friday", "booktime": "19:00"}


def written(name):
    return (RELEASED / f"{name}.json").read_text()


@pytest.fixture
def keys():
    return []


@pytest.fixture
def clerk(agent, keys):
    """The packaged agent, with a callback that notes each booking's key."""
    clerk = copy(agent)
    clerk.book = lambda request: keys.append(request.idempotency_key) or Booking("NEW1")
    return clerk


@pytest.fixture
def store(tmp_path):
    with closing(sqlite3.connect(tmp_path / "store.db")) as connection:
        connection.executescript((RELEASED / "store.sql").read_text())
    with closing(Store(tmp_path / "store.db")) as store:
        yield store


@pytest.mark.parametrize("name", ["searching", "offered", "proposed", "asked", "booked"])
def test_a_record_opens_whole(name):
    old, record = json.loads(written(name)), ConversationRecord.from_json(written(name))
    assert (old.pop("format_version"), record.format_version) == (1, FORMAT_VERSION)
    assert record.model_dump(mode="json", exclude_unset=True, exclude={"format_version"}) == old
    assert ConversationRecord.from_json(record.to_json()) == record


@pytest.mark.parametrize("name", ["offered", "proposed", "asked", "booked"])
def test_idempotency_keys_are_unchanged(name):
    record = ConversationRecord.from_json(written(name))
    assert record.booking_key("restaurant", record.offers["restaurant"], TABLE) == KEYS[name]


def test_a_store_opens_whole(store):
    stored = store.read("stored-booked", 10)
    assert (stored.turn_count, stored.state) == (2, json.loads(written("booked"))["state"])
    assert [(turn.user, turn.reply) for turn in stored.turns] == store.record("stored-booked").turns
    assert [booked.key for booked in store.record("stored-booked").bookings] == [KEYS["stored-booked"]]


@pytest.mark.packaged
def test_a_search_carries_on(agent):
    turn = agent.conversation(written("searching")).say("On monday, please.")
    assert turn.state == {"train": {"departure": "wrenmouth", "destination": "alder cross", "day": "monday"}}


@pytest.mark.packaged
@pytest.mark.parametrize(
    ("name", "message", "words", "books"),
    [
        ("offered", "What is their phone number?", "01632 960042", False),
        ("offered", "Book it for 4 people on friday at 7pm.", "NEW1", True),
        ("proposed", "Yes please.", "NEW1", True),
        ("proposed", "No thanks.", "", False),
        ("asked", "At 7pm.", "NEW1", True),
        ("booked", "What was my reference number?", "OLD1", False),
        ("booked", "Book it for 4 people on friday at 7pm.", "OLD1", False),
    ],
)
def test_a_conversation_carries_on_with_the_released_key(clerk, keys, name, message, words, books):
    assert words in clerk.conversation(written(name)).say(message).reply
    assert keys == [KEYS[name]] * books


@pytest.mark.packaged
def test_a_store_carries_on(clerk, keys, store):
    with closing(Dispatcher(clerk, store)) as server:
        assert "NEW1" in server.say("stored-proposed", "Yes please.").result(60).reply
        assert "OLD1" in server.say("stored-booked", "What was my reference number?").result(60).reply
        assert [turn.number for turn in store.read("stored-booked", 10).turns] == [1, 2, 3]
    assert keys == [KEYS["stored-proposed"]]


@pytest.mark.packaged
def test_a_model_folder_without_a_reader_loads_and_chats(tmp_path):
    folder = shutil.copytree(pretrained_path(), tmp_path / "model", ignore=shutil.ignore_patterns(READER))
    turn = Agent.from_pretrained(folder).conversation().say("I'm looking for a cheap italian restaurant in the centre.")
    assert turn.state == {"restaurant": {"food": "italian", "pricerange": "cheap", "area": "centre"}}
    assert "Casa Lucia" in turn.reply


@pytest.mark.packaged
def test_a_reader_of_version_1_gives_way_to_the_packaged_one(tmp_path, caplog):
    folder = shutil.copytree(pretrained_path(), tmp_path / "model")
    shutil.copy(RELEASED / "version3" / "reader.json", folder / READER / "config.json")
    chat = Agent.from_pretrained(folder, database=Path(__file__).parents[2] / "examples" / "cars.csv").conversation()
    assert (chat.say("how many diesels are there?").match_count, "packaged one is used" in caplog.text) == (7, True)


@pytest.mark.parametrize(
    "name",
    [
        *uniconv_hf.__all__,
        *(f"agent.moves.{move}" for move in ("Search", "Constrain", "Drop", "Undo", "Sort", "List", "Summarise")),
        *(f"metrics.{function}" for function in ("read_predictions", "write_predictions", "score")),
        "cli.main",
        "data.builder.DialogueBuilder",
        "data.loading.load_corpus",
        "data.loading.with_targets",
        "evaluation.modules.metric_path",
        "schema.Schema.load",
        "serve.api.create_app",
        "training.collator.DialogueCollator",
    ],
)
def test_a_documented_name_is_where_the_released_docs_say(name):
    assert callable(pkgutil.resolve_name(f"uniconv_hf.{name}"))


def test_every_constructor_takes_the_options_of_an_agent(agent):
    options = {"confirm": "always", "contact": "name", "today": None, "cancel": print, "handoff": repr}
    for built in (
        Agent(agent.network, None, agent.database, **options),
        Agent.from_model(agent.network, **options),
        Agent.from_pretrained(runtime="onnx", local_files_only=True, **options),
    ):
        assert {name: getattr(built, name) for name in options} == options | {"contact": ("name",)}
    with pytest.raises(TypeError, match="confrim"):
        Agent.from_model(agent.network, confrim="always")
