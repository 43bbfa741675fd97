"""PostgreSQL behind PgBouncer, which gives the owner's own program the very session that we have just used."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from postgres_server import execute, pooled, pooler_program
from server_process import eventually

from uniconv_hf import Agent, Database, Ledger
from uniconv_hf.serve import shared_store
from uniconv_hf.serve.dispatcher import Dispatcher
from uniconv_hf.serve.store import open_store

LEFT_BEHIND = """
    SELECT name FROM pg_settings WHERE source = 'session' AND setting <> reset_val
    UNION ALL SELECT 'lock' FROM pg_locks WHERE locktype = 'advisory' UNION ALL SELECT name FROM pg_prepared_statements
"""


@pytest.fixture
def pool(postgres, url):
    if not pooler_program():
        pytest.skip("install PgBouncer")
    with pooled(postgres, url) as own:
        yield own


def test_reading_tables_leaves_the_owners_session_as_it_was(pool):
    execute(pool, "CREATE TABLE canoes AS SELECT 'Alder' AS name, 120 AS price")
    database = Database.open(pool)
    for price in range(10, 18):
        execute(pool, f"UPDATE canoes SET price = {price}")
        assert database.source.latest().rows("canoe")[0]["price"] == str(price)
    assert execute(pool, LEFT_BEHIND) == []


def test_a_claim_holds_until_it_is_released_or_its_server_stops_renewing_it(pool, url, monkeypatch):
    monkeypatch.setattr(shared_store, "CLAIM_SECONDS", 2.0)
    with closing(open_store(pool)) as second, closing(open_store(url)) as direct:
        with closing(open_store(pool)) as first:
            assert (first.claim(["ann", "bob"]), second.claim(["ann", "cat"])) == (["ann", "bob"], ["cat"])
            assert execute(pool, LEFT_BEHIND) == []
            first.release("bob")
            time.sleep(2.5)
            assert direct.claim(["ann", "bob", "cat"]) == ["bob"]
        eventually(lambda: second.claim(["ann"]))


def test_two_servers_answer_one_sender_in_turn_and_book(agent, pool):
    own = Agent(agent.network, None, agent.database, (ledger := Ledger(pool)).book, confirm="always")
    with closing(Dispatcher(own, open_store(pool))) as first, closing(Dispatcher(own, open_store(pool))) as second:
        with ThreadPoolExecutor(4) as threads:
            list(threads.map(lambda desk: desk.say("ann", "Hello").result(60), [first, second] * 4))
        first.say("ann", "Book Izmir Grill for 4 people on Friday at 7pm").result(60)
        second.say("ann", "Yes").result(60)
        assert (first.store.read("ann", 0).turn_count, len(ledger.entries())) == (10, 1)
    assert execute(pool, LEFT_BEHIND) == []
