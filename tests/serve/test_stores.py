import json
import sqlite3
import threading
from contextlib import closing, nullcontext
from pathlib import Path
from urllib.parse import quote

import pytest
from fastapi.testclient import TestClient
from postgres_server import execute

from uniconv_hf import Agent, BookingRequest, CancelRequest, Ledger, UniConvError
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.serve import api
from uniconv_hf.serve.api import create_app
from uniconv_hf.serve.conversations import Conversations, NewTurn
from uniconv_hf.serve.dispatcher import Dispatcher
from uniconv_hf.serve.jobs import Overloaded
from uniconv_hf.serve.store import open_store
from uniconv_hf.sql import StorageError, utc_stamp

RELEASED = Path(__file__).parents[1] / "fixtures" / "released"
BOOK = "Book Izmir Grill for 4 people on Friday at 7pm"


def say(client, sender, message, **more):
    return client.post("/webhooks/rest/webhook", json={"sender": sender, "message": message, **more})


def turn(id, message="Hi"):
    return NewTurn(ConversationRecord(id=id, turns=[(message, "Hello")]), message, "Hello")


@pytest.fixture
def released(tmp_path):
    with closing(sqlite3.connect(tmp_path / "released.db")) as connection:
        connection.executescript((RELEASED / "store.sql").read_text())
    return tmp_path / "released.db"


def test_every_sender_can_be_read_and_deleted(agent, place):
    senders = ["ann", "ann\n", "a\nb", "a\0b", "a\1ab", "100%", "a?b#c", "/a//b/", "é😀", "'; --", ".."]
    with TestClient(create_app(agent, place, page=False)) as client:
        for sender in senders:
            assert say(client, sender, f"Hi {sender}").status_code == 200
        for sender in senders:
            path = f"/conversations{'?id=' if sender == '..' else '/'}{quote(sender, safe='')}"
            assert [own["user"] for own in client.get(path).json()["turns"]] == [f"Hi {sender}"]
            assert [client.delete(path).status_code, client.get(path).status_code] == [204, 404]


def test_a_message_that_is_sent_again_makes_one_turn(agent, place, tmp_path):
    ledger = Ledger(tmp_path / "ledger")
    with TestClient(create_app(Agent(agent.network, None, agent.database, ledger.book), place, page=False)) as client:
        first, again = (say(client, "ann", BOOK, message_id="m1").json() for _ in range(2))
        assert (first, client.get("/conversations/ann").json()["turn_count"], len(ledger.entries())) == (again, 1, 1)
        assert say(client, "ann", "Hello", message_id="m1").status_code == 409


def test_old_conversations_are_erased_beside_a_server_and_by_one(agent, place, uniconv, monkeypatch):
    def add(store, id, days):
        with monkeypatch.context() as patch:
            patch.setattr("uniconv_hf.serve.conversations.utc_stamp", lambda: utc_stamp(days))
            store.add([turn(id)])

    with closing(open_store(place)) as store:
        for id, days in (("old", 40), ("revived", 40), ("revived", 1), ("recent", 20)):
            add(store, id, days)
        assert uniconv("forget", place, "--older-than=30")[:2] == (0, "Erased 1 conversation(s).\n")
        assert store.counts()[0] == 3
    with TestClient(create_app(agent, place, page=False, keep_days=10)) as client:
        assert [client.get(f"/conversations/{id}").status_code for id in ("old", "recent", "revived")] == [
            404,
            404,
            200,
        ]


def test_a_released_store_is_copied_whole_and_left_as_it_is(released, url, uniconv):
    before = released.read_bytes()
    assert "Copied 2 conversation(s)" in uniconv("migrate", released, url)[1]
    assert uniconv("migrate", released, url)[:2] == (
        0,
        f"Copied 0 conversation(s) to {url.replace('tester:secret@', '')}.\n",
    )
    assert ("are not judged" in uniconv("review", released)[1], released.read_bytes()) == (True, before)
    with closing(open_store(url)) as shared, closing(open_store(released)) as own:
        for id in ("stored-booked", "stored-proposed"):
            assert shared.with_record(id, 10) == own.with_record(id, 10) is not None
        assert "stop it first" in uniconv("migrate", released, url)[2]
        shared.erase("stored-booked")
        shared.add([turn("stored-booked")])
    code, _, error = uniconv("migrate", released, url)
    assert (code, "'stored-booked', were not copied" in error) == (2, True)


def test_a_released_conversations_age_is_that_of_its_last_turn(released):
    with closing(sqlite3.connect(released)) as connection, connection:
        connection.execute(
            "UPDATE turns SET at = iif(conversation = 'stored-booked', ?, ?)", (utc_stamp(9), utc_stamp())
        )
    with closing(open_store(released)) as store:
        assert (store.forget(5), store.read("stored-booked", 1)) == (1, None)


def test_a_ledger_moves_to_postgresql_and_books_once_there(tmp_path, url, uniconv):
    request = BookingRequest("ann", "key", "table", {"name": "Oak"}, {"people": "2"}, name="Oak")
    booking = Ledger(tmp_path / "ledger").book(request)
    assert "has no ledger" in uniconv("bookings", url)[2]
    assert "Copied 1 booking(s)" in uniconv("migrate", tmp_path / "ledger", url)[1]
    assert (Ledger(url).entries(), Ledger(url).book(request)) == (Ledger(tmp_path / "ledger").entries(), booking)
    Ledger(url).cancel(CancelRequest(booking.reference, "ann", "other"))
    assert "1 booking(s), 1 of them cancelled" in uniconv("bookings", url)[1]


def test_a_server_that_lost_its_lock_does_not_write_over_anothers_turn(url):
    with closing(open_store(url)) as first, closing(open_store(url)) as second:
        assert (first.claim(["ann"]), second.claim(["ann", "bob"])) == (["ann"], ["bob"])
        others = "datname = current_database() AND pid <> pg_backend_pid()"
        execute(url, f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE {others}")
        assert second.claim(["ann"]) == ["ann"]
        second.add([turn("ann", "Second")])
        with pytest.raises(StorageError, match="Another server"):
            first.add([turn("ann", "First")])
        assert (first.claim(["bob"]), [own.user for own in first.read("ann", 9).turns]) == ([], ["Second"])


@pytest.mark.parametrize("step", ["record", "add"])
def test_a_message_that_another_server_answers_meanwhile_gets_no_other_reply(agent, url, monkeypatch, step):
    with closing(open_store(url)) as other, closing(Dispatcher(agent, open_store(url))) as desk:
        own = getattr(desk.store, step)
        monkeypatch.setattr(
            desk.store, step, lambda given: other.add([turn("ann")._replace(message_id="m1")]) or own(given)
        )
        with pytest.raises(Overloaded) if step == "add" else nullcontext():
            assert desk.say("ann", "Hi", message_id="m1").result(60).reply == "Hello"
        assert desk.say("ann", "Hi", message_id="m1").result(60).reply == "Hello"


def test_a_newer_or_unreachable_database_is_refused_without_its_password(url):
    open_store(url).close()
    execute(url, "UPDATE uniconv_hf.formats SET version = 2")
    for wrong, named in ((url, "version 2"), (f"{url}x", "does not exist"), (f"{url}?%", "malformed")):
        with pytest.raises(UniConvError, match=named) as refusal:
            open_store(wrong)
        assert "secret" not in str(refusal.value)


def test_health_fails_without_a_writable_store_or_a_worker(agent, tmp_path, monkeypatch):
    def broken(*_):
        raise sqlite3.OperationalError("database or disk is full")

    with TestClient(create_app(agent, tmp_path / "store", page=False)) as client:
        released = threading.Event()
        for check, named in ((broken, "cannot be written"), (lambda _: released.wait(60), "No worker")):
            with monkeypatch.context() as patch:
                patch.setattr(Conversations, "check", check)
                patch.setattr(api, "HEALTH_SECONDS", 0.2 if named == "No worker" else 60)
                response = client.get("/health")
                assert (response.status_code, named in response.json()["detail"]) == (503, True)
        released.set()
        assert client.get("/health").json() == {"status": "ok"}
        (tmp_path / "store").unlink()
        assert client.get("/health").status_code == 503


def test_health_fails_on_a_read_only_database(agent, url):
    with TestClient(create_app(agent, url, page=False)) as client:
        assert client.get("/health").status_code == 200
        name = url.rpartition("/")[2]
        execute(url, f"ALTER DATABASE {name} SET default_transaction_read_only = on")
        others = f"datname = '{name}' AND pid <> pg_backend_pid()"
        execute(url, f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE {others}")
        assert [client.get("/health").status_code, say(client, "ann", "Hi").status_code] == [503, 503]


def test_every_error_is_json(agent, tmp_path, monkeypatch):
    monkeypatch.setattr(Conversations, "read", lambda *_: 1 / 0)
    with TestClient(create_app(agent, tmp_path / "store"), raise_server_exceptions=False) as client:
        asking = {"Origin": "https://other.example", "Access-Control-Request-Method": "POST"}
        responses = [client.get(path) for path in ("/conversations/a", "/none", "/chat/page.txt")]
        responses += [client.put("/health"), client.options("/health", headers=asking)]
    assert [(r.status_code, list(json.loads(r.text))) for r in responses] == [
        (status, ["detail"]) for status in (500, 404, 422, 405, 400)
    ]


def test_metrics_count_turns_bookings_and_failures(agent, tmp_path):
    ledger = Ledger(tmp_path / "ledger")
    own = Agent(agent.network, None, agent.database, lambda r: ledger.book(r) if r.conversation_id == "ann" else 1 / 0)
    with TestClient(create_app(own, tmp_path / "store", page=False)) as client:
        for sender, message in (("ann", BOOK), ("bob", BOOK), ("cy", "A hotel with a gym, please.")):
            say(client, sender, message)
        values = dict(line.rsplit(" ", 1) for line in client.get("/metrics").text.splitlines())
    names = ["turns_total", "turn_seconds_count", "unclear_turns_total", "bookings_total"]
    names += ['callback_failures_total{callback="book"}']
    assert [float(values[f"uniconv_{name}"]) for name in names] == [3, 3, 1, 1, 1]
