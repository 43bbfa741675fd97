"""Conversations in PostgreSQL, which any number of servers share.

A server locks a conversation for a turn, and the lock goes with its connection. As a connection may break, a write
also checks that the conversation is as the server read it. So a turn is never written over another.
"""

import uuid
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.serve.conversations import Conversations
from uniconv_hf.sql import Postgres, Run, StorageError

FORMAT_VERSION = 1
_TABLES = (
    "CREATE TABLE store (id TEXT NOT NULL, erasures BIGINT NOT NULL, checks BIGINT NOT NULL)",
    "CREATE TABLE conversations (id TEXT PRIMARY KEY, record TEXT NOT NULL, turns INTEGER NOT NULL, "
    'updated TEXT COLLATE "C" NOT NULL)',
    'CREATE TABLE turns (conversation TEXT NOT NULL, number INTEGER NOT NULL, "user" TEXT NOT NULL, '
    "reply TEXT NOT NULL, state TEXT NOT NULL, at TEXT NOT NULL, message_id TEXT, troubles TEXT, "
    "PRIMARY KEY (conversation, number))",
    "CREATE INDEX ages ON conversations (updated)",
    "CREATE INDEX messages ON turns (conversation, message_id)",
)
_LOCK = "SELECT pg_try_advisory_lock(hashtextextended(?, 0))"


class SharedStore(Conversations):
    is_shared = True
    _database: Postgres

    def __init__(self, url: str, must_exist: bool = False) -> None:
        self._claimed: dict[str, tuple[Any, ...] | None] = {}
        """Each conversation's record and number of turns, as last read or written."""
        super().__init__(Postgres(url, on_connect=lambda run: [run(_LOCK, id) for id in list(self._claimed)]))
        first = f"INSERT INTO store VALUES ('{uuid.uuid4().hex}', 0, 0)"
        self._database.prepare("store", FORMAT_VERSION, [*_TABLES, first], must_exist)

    def claim(self, ids: Sequence[str]) -> list[str]:
        def work(run: Run) -> dict[str, tuple[Any, ...] | None]:
            return {id: self._stored(run, id) for id in ids if run(_LOCK, id)[0][0]}

        try:
            claimed = self._database.transact(work)
        except StorageError:
            self._database.close()  # Locks outlast a transaction that fails.
            raise
        self._claimed |= claimed
        return list(claimed)

    def release(self, id: str) -> None:
        with suppress(KeyError):
            del self._claimed[id]
            try:
                unlock = "SELECT pg_advisory_unlock(hashtextextended(?, 0))"
                self._database.transact(lambda run: run(unlock, id), waits=False)
            except StorageError:
                self._database.close()

    def note(self, record: ConversationRecord) -> None:
        count = self._database.transact(lambda run: self._put(run, record, 0))
        if record.id in self._claimed:
            self._claimed[record.id] = (record.to_json(), count)

    def _row(self, run: Run, id: str) -> tuple[Any, ...] | None:
        found = self._stored(run, id)
        if id in self._claimed:
            self._claimed[id] = found
        return found

    def _stored(self, run: Run, id: str) -> tuple[Any, ...] | None:
        return super()._row(run, id)

    def _put(self, run: Run, record: ConversationRecord, more: int) -> int:
        run("SELECT pg_advisory_xact_lock(1, hashtext(?))", record.id)
        found = self._stored(run, record.id)
        is_repeat = not more and found is not None and found[0] == record.to_json()
        if found != self._claimed.get(record.id, found) and not is_repeat:
            raise StorageError("Another server has answered this conversation meanwhile.")
        return super()._put(run, record, more)
