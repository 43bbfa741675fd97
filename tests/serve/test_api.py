import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest
from fastapi.testclient import TestClient

from uniconv_hf import Agent, Booking, UniConvError
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.serve import dispatcher
from uniconv_hf.serve.api import create_app
from uniconv_hf.serve.conversations import NewTurn
from uniconv_hf.serve.store import Store

WEBHOOK = "/webhooks/rest/webhook"
BOOK = "Book Izmir Grill for 4 people on Friday at 7pm"
AREAS = ["north", "south", "east", "west"]


@pytest.fixture
def serve(agent, tmp_path):
    with ExitStack() as stack:

        def start(book=None, **options):
            own = Agent(agent.network, None, agent.database, book)
            return stack.enter_context(TestClient(create_app(own, tmp_path / "store.sqlite", page=False, **options)))

        yield start


def say(client, sender, message):
    return client.post(WEBHOOK, json={"sender": sender, "message": message})


@pytest.mark.packaged
def test_details_hold_the_turns_answer(serve, agent):
    message = "List the cheap restaurants in the north."
    [reply] = serve().post(f"{WEBHOOK}?details=true", json={"sender": "ann", "message": message}).json()
    turn = agent.conversation().say(message)
    assert reply["custom"]["answer"]["rows"] == list(map(list, turn.answer.rows)) != []
    assert (reply["custom"]["sql"], reply["custom"]["choices"]) == (turn.sql, [])


def test_rasas_channel_answers_as_the_agent_does(serve, agent):
    client, chat, sender = serve(), agent.conversation(), "ann/ë 1"
    assert client.get("/webhooks/rest/").json() == client.get("/health").json() == {"status": "ok"}
    assert WEBHOOK in client.get("/openapi.json").json()["paths"]
    messages = ["A cheap restaurant, please.", "In the north."]
    for message in messages:
        assert say(client, sender, message).json() == [{"recipient_id": sender, "text": chat.say(message).reply}]
    stored = client.get(f"/conversations/{sender}").json()
    assert (stored["state"], [turn["user"] for turn in stored["turns"]]) == (chat.state, messages)
    assert [turn["number"] for turn in client.get(f"/conversations/{sender}?before=2").json()["turns"]] == [1]


def test_erasing_leaves_no_text_and_books_under_a_new_key(serve, tmp_path):
    keys = []
    client = serve(lambda request: keys.append(request.idempotency_key) or Booking("R1"))
    say(client, "bob", "A museum, please.")
    for erase in (lambda: client.delete("/conversations/annabel"), lambda: say(client, "annabel", "/restart")):
        say(client, "annabel", BOOK)
        assert erase().is_success
        assert client.get("/conversations/annabel").status_code == 404
        stored = b"".join(file.read_bytes() for file in tmp_path.iterdir())
        assert (b"Izmir" in stored, b"annabel" in stored, b"museum" in stored) == (False, False, True)
    assert (client.delete("/conversations/annabel").status_code, len(set(keys))) == (404, 2)


@pytest.mark.parametrize(
    ("body", "status", "named"),
    [
        (b'{"message": "Hi"}', 422, "sender"),
        (b'{"sender": " ", "message": "Hi"}', 422, "sender"),
        (b'{"sender": "\\ud800", "message": "Hi"}', 422, "sender"),
        (b'{"sender": "a", "message": null}', 422, "message"),
        (b'{"sender": "a", "message": "%s"}' % (b"x" * 1001), 422, "1000"),
        (b'{"sender": "a", "message": "Hi", "pad": "%s"}' % (b"x" * 70_000), 413, "64 KiB"),
        (iter([b" " * 70_000]), 413, "64 KiB"),
        (b'{"sender": "a", ', 400, "JSON"),
        (b"[1]", 400, "JSON"),
        (b"[" * 50_000, 400, "body"),
        (b"\xff\xff", 400, "body"),
    ],
    ids=range(11),
)
def test_a_bad_request_gets_its_reason_and_changes_nothing(serve, body, status, named):
    client = serve()
    response = client.post(WEBHOOK, content=body, headers={"Content-Type": "application/json"})
    assert (response.status_code, named in response.json()["detail"]) == (status, True)
    assert client.get("/conversations/a").status_code == 404


def test_the_token_and_cors(serve):
    client, site = serve(token="sesame", origins=["https://shop.example/"]), {"Origin": "https://shop.example"}
    for wrong in ("", "Bearer", "Bearer sesam", "Basic sesame", "Token sesame"):
        assert client.get("/conversations/a", headers={"Authorization": wrong}).status_code == 401
    assert [client.get(path).status_code for path in ("/health", "/docs", "/")] == [200, 401, 401]
    assert client.get("/docs", auth=("anyone", "sesame")).status_code == 200
    response = client.get("/webhooks/rest/", headers=site | {"Authorization": "Bearer sesame"})
    assert (response.status_code, response.headers["access-control-allow-origin"]) == (200, site["Origin"])
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}
    assert client.options(WEBHOOK, headers=site | asking).status_code == 200
    assert client.options(WEBHOOK, headers={"Origin": "https://other.example"} | asking).status_code == 400


def test_concurrent_senders_keep_their_own_states(serve):
    client = serve()

    def talk(number):
        say(client, number, f"A restaurant in the {AREAS[number % 4]}, please.")
        say(client, number, "It should be cheap.")
        return client.get(f"/conversations/{number}").json()["state"]

    with ThreadPoolExecutor(12) as pool:
        states = list(pool.map(talk, range(12)))
    assert states == [{"restaurant": {"area": area, "pricerange": "cheap"}} for area in AREAS * 3]


def test_a_slow_booking_holds_up_only_its_sender_whose_messages_keep_their_order(agent, tmp_path, monkeypatch):
    monkeypatch.setattr(dispatcher, "MAX_WAITING_FOR_A_SENDER", 3)
    monkeypatch.setattr(dispatcher, "_CACHED_CONVERSATIONS", 1)
    entered, released = threading.Event(), threading.Event()
    slow = Agent(agent.network, None, agent.database, lambda _: entered.set() or (released.wait(60) and None))
    with closing(dispatcher.Dispatcher(slow, Store(tmp_path / "store"))) as desk:
        messages = [BOOK, *(f"A hotel in the {area}." for area in AREAS[:3])]
        waiting = [desk.say("ann", messages[0])]
        assert entered.wait(60)
        waiting += [desk.say("ann", message) for message in messages[1:]]
        assert desk.say("bob", "A museum, please.").result(60).state == {"attraction": {"type": "museum"}}
        monkeypatch.setattr(dispatcher, "MAX_WAITING", 3)
        for sender, status in (("ann", 429), ("bob", 503)):
            with pytest.raises(dispatcher.Overloaded) as refusal:
                desk.say(sender, "Hello")
            assert refusal.value.status == status
        assert not any(future.done() for future in waiting)
        released.set()
        waiting[-1].result(60)
        assert [turn.user for turn in desk.store.read("ann", 10).turns] == messages
        assert list(desk._caches) == ["ann"]


def test_overload_is_a_503_with_retry_after(serve, monkeypatch):
    monkeypatch.setattr(dispatcher, "MAX_WAITING", 0)
    response = say(serve(), "ann", "Hello")
    assert (response.status_code, response.headers["retry-after"]) == (503, "1")


def test_another_models_conversation_is_refused_until_it_is_erased(serve, tmp_path):
    with closing(Store(tmp_path / "store.sqlite")) as store:
        store.add([NewTurn(ConversationRecord(id="ann", state={"film": {"title": "up"}}), "Up", "Yes")])
    client = serve()
    assert [say(client, "ann", text).status_code for text in ("Hello", "/restart", "Hello")] == [409, 200, 200]


@pytest.mark.parametrize(
    ("script", "named"),
    [
        ("PRAGMA user_version = 3", "version 3"),
        ("PRAGMA application_id = 0", "another program's"),
        ("", "Another server"),
    ],
)
def test_a_store_that_is_not_ours_to_use_is_left_alone(tmp_path, script, named):
    with closing(Store(tmp_path / "store")) as first:
        if script:
            first.close()
            with closing(sqlite3.connect(tmp_path / "store")) as connection:
                connection.execute(script)
        before = (tmp_path / "store").read_bytes()
        with pytest.raises(UniConvError, match=named):
            Store(tmp_path / "store")
        assert (tmp_path / "store").read_bytes() == before
