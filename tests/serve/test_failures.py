"""Whatever breaks, the conversation and the ledger agree, or the user is told that the result is not known."""

import asyncio
import signal
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import httpx
import pytest
from fastapi.testclient import TestClient
from server_process import serving

from uniconv_hf import Agent, Ledger
from uniconv_hf.serve.api import create_app
from uniconv_hf.serve.dispatcher import Dispatcher
from uniconv_hf.serve.jobs import Overloaded
from uniconv_hf.serve.store import Store

BOOK = "Book Izmir Grill for 4 people on Friday at 7pm"
STEPS = {"book": [BOOK], "change": [BOOK, "Make it 8pm instead", "Yes"], "cancel": [BOOK, "Cancel my booking", "Yes"]}
TIMES = {"book": ["19:00"], "change": ["20:00"], "cancel": []}
SLOW = """
import pathlib, time
from uniconv_hf import Ledger

def book(request):
    booking = Ledger("ledger.db").book(request)
    if not pathlib.Path("go").exists():
        pathlib.Path("entered").touch()
        while not pathlib.Path("go").exists():
            time.sleep(0.05)
    return booking
"""


class Office:
    """A dispatcher over a ledger. `after`, if set, runs in each callback once the ledger has been written."""

    def __init__(self, agent, folder, stack):
        self.ledger, self.folder, self.stack, self.after, self.calls = Ledger(folder / "ledger"), folder, stack, None, 0
        book, cancel = (self._callback(self.ledger.book), self._callback(self.ledger.cancel))
        self.agent = Agent(agent.network, None, agent.database, book, cancel=cancel)

    def _callback(self, write):
        def callback(request):
            self.calls += 1
            result = write(request)
            return (self.after and self.after()) or result

        return callback

    def start(self, seconds=60):
        self.store = Store(self.folder / "store")
        self.desk = self.stack.enter_context(closing(Dispatcher(self.agent, self.store, seconds)))

    def say(self, message, sender="ann"):
        return self.desk.say(sender, message).result(60).reply

    def lead_up_to(self, step):
        for message in STEPS[step][:-1]:
            self.say(message)
        return STEPS[step][-1]

    @property
    def times(self):
        return [entry.slots["booktime"] for entry in self.ledger.entries() if not entry.cancelled]

    def agrees(self):
        references = {entry.reference for entry in self.ledger.entries() if not entry.cancelled}
        return references == {booked.values["ref"] for booked in self.store.record("ann").standing}


@pytest.fixture
def office(agent, tmp_path):
    with ExitStack() as stack:
        yield Office(agent, tmp_path, stack)


def broken(*_):
    raise sqlite3.OperationalError("database or disk is full")


async def cancelled():
    raise asyncio.CancelledError


@pytest.mark.parametrize("step", STEPS)
def test_a_store_that_cannot_be_written_stops_the_callback(office, monkeypatch, step):
    office.start()
    message = office.lead_up_to(step)
    calls = office.calls
    with monkeypatch.context() as patch:
        patch.setattr(office.store, "note", broken)
        with pytest.raises(Overloaded, match="nothing was done"):
            office.say(message)
    assert office.calls == calls
    office.say(message)
    assert (office.times, office.agrees()) == (TIMES[step], True)


@pytest.mark.parametrize("step", STEPS)
def test_a_result_that_was_not_stored_is_told_and_a_repeat_changes_nothing_more(office, monkeypatch, step):
    office.start()
    message = office.lead_up_to(step)
    with monkeypatch.context() as patch:
        patch.setattr(office.store, "add", lambda turns: turns and broken())
        assert "I have" in office.say(message)
    assert "unknown" in office.store.record("ann").bookings[-1].status
    office.say(message)
    assert (office.times, office.agrees()) == (TIMES[step], True)


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("fault", ["hangs", "is cancelled"])
def test_a_callback_with_no_result_is_told_as_unknown(office, step, fault):
    office.start(seconds=2)
    message, released = office.lead_up_to(step), threading.Event()
    office.after = (lambda: released.wait(60)) if fault == "hangs" else cancelled
    assert "don't know whether" in office.say(message)
    released.set()
    office.after = None
    for again in ["Cancel my booking"] * (step == "cancel") + ["Yes"]:
        office.say(again)
    assert (office.times, office.agrees()) == (TIMES[step], True)


def test_callbacks_that_hang_hold_up_nobody_else(office):
    office.start()
    entered, released = threading.Semaphore(0), threading.Event()
    office.after = lambda: entered.release() or (released.wait(60) and None)
    waiting = [office.desk.say(f"user {number}", BOOK) for number in range(6)]
    assert all(entered.acquire(timeout=60) for _ in waiting)
    assert office.say("A museum, please.")
    assert not any(future.done() for future in waiting)
    released.set()
    assert all("I have booked" in future.result(60).reply for future in waiting)
    assert office.calls == 6


@pytest.mark.parametrize("step", STEPS)
def test_a_turn_with_effects_is_understood_once(office, monkeypatch, step):
    heard, understand = [], Agent.understand
    monkeypatch.setattr(
        Agent, "understand", lambda a, chats, texts, **o: heard.extend(texts) or understand(a, chats, texts, **o)
    )
    office.start()
    office.say(office.lead_up_to(step))
    assert (heard, office.times) == (STEPS[step], TIMES[step])


def test_each_turn_of_a_batch_with_bookings_gets_the_reply_it_gets_alone(office):
    messages = ["A museum, please.", BOOK, "", "A cheap hotel in the north", BOOK.replace("7pm", "6pm")]
    office.start()
    with office.desk._networks:  # The worker must wait until all are there, so that they make one batch.
        waiting = [office.desk.say(f"user {number}", message) for number, message in enumerate(messages)]
    together = [future.result(60) for future in waiting]
    assert sorted(office.times) == ["18:00", "19:00"]
    for number, (message, turn) in enumerate(zip(messages, together, strict=True)):
        alone = office.desk.say(f"alone {number}", message).result(60)
        references = [(own.booking or {}).get("ref", "") for own in (turn, alone)]
        assert (turn.reply.replace(*references), turn.state) == (alone.reply, alone.state)


def test_metadata_reaches_the_callback_over_http(office, tmp_path):
    metadata = {"customer": "c17", "tags": [1, None]}
    with TestClient(create_app(office.agent, tmp_path / "other", page=False)) as client:
        client.post("/webhooks/rest/webhook", json={"sender": "ann", "message": BOOK, "metadata": metadata})
    assert office.ledger.entries()[0].metadata == metadata


def post(address, sender, message):
    body = {"sender": sender, "message": message}
    return httpx.post(f"{address}/webhooks/rest/webhook", json=body, timeout=90, trust_env=False)


def wait_for(file):
    assert any(file.exists() or threading.Event().wait(0.05) for _ in range(1200))


def test_a_kill_during_a_new_senders_booking_books_once_and_sigterm_lets_one_finish(tmp_path):
    (tmp_path / "slow.py").write_text(SLOW)
    options = "--book=slow:book", "--no-page", "--callback-seconds=60"
    with ThreadPoolExecutor(1) as pool:
        with serving(tmp_path, *options) as (process, address):
            first = pool.submit(post, address, "ann", BOOK)
            wait_for(tmp_path / "entered")
            assert [post(address, "bob", message).status_code for message in ("hi", "/restart")] == [200, 200]
        with suppress(httpx.TransportError):
            first.result()
        (tmp_path / "entered").unlink()
        with serving(tmp_path, *options) as (process, address):
            again = pool.submit(post, address, "ann", BOOK)
            wait_for(tmp_path / "entered")
            process.send_signal(signal.SIGTERM)
            threading.Event().wait(6)
            (tmp_path / "go").touch()
            [entry] = Ledger(tmp_path / "ledger.db").entries()
            assert entry.reference in again.result().json()[0]["text"]
            process.wait(60)
