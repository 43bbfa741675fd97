"""Conversations in PostgreSQL, which any number of servers share.

A server claims a conversation for a turn. The claim is a row, since a pooler keeps no lock between transactions. It
lapses unless it is renewed, and on a direct connection also when that closes. As a claim may thus be lost, a write
checks that the conversation is as the server read it. So a turn is never written over another.
"""

import threading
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
CLAIM_SECONDS = 10.0
_CLAIMS = "CREATE UNLOGGED TABLE claims (id BIGINT PRIMARY KEY, server TEXT NOT NULL, backend INT, until TIMESTAMPTZ)"
_CLAIM = """
INSERT INTO claims VALUES (
    hashtextextended(?, 0), ?, CASE WHEN pg_backend_pid() = ? THEN pg_backend_pid() END,
    clock_timestamp() + make_interval(secs => ?)
)
ON CONFLICT (id) DO UPDATE SET server = excluded.server, backend = excluded.backend, until = excluded.until
WHERE claims.server = excluded.server OR claims.until < clock_timestamp()
    OR (claims.backend IS NOT NULL AND claims.backend NOT IN (SELECT pid FROM pg_stat_activity))
RETURNING 1
"""
_RELEASE = "DELETE FROM claims WHERE id = hashtextextended(?, 0) AND server = ?"


class SharedStore(Conversations):
    is_shared = True
    _database: Postgres

    def __init__(self, url: str, must_exist: bool = False) -> None:
        self._claimed: dict[str, tuple[Any, ...] | None] = {}
        """Each conversation's record and number of turns, as last read or written."""
        self._server, self._closed = uuid.uuid4().hex, threading.Event()
        super().__init__(Postgres(url, on_connect=self._renew))
        first = f"INSERT INTO store VALUES ('{uuid.uuid4().hex}', 0, 0)"
        self._database.prepare("store", FORMAT_VERSION, [*_TABLES, first], must_exist)
        self._renewer = threading.Thread(target=self._keep_renewing, daemon=True)
        if not must_exist:
            self._database.prepare("claims", FORMAT_VERSION, [_CLAIMS])
            self._renewer.start()

    def claim(self, ids: Sequence[str]) -> list[str]:
        claimed = self._database.transact(lambda run: {id: self._stored(run, id) for id in self._claim(run, ids)})
        self._claimed |= claimed
        return list(claimed)

    def release(self, id: str) -> None:
        with suppress(KeyError, StorageError):  # A claim that cannot be given up lapses.
            del self._claimed[id]
            self._database.transact(lambda run: run(_RELEASE, id, self._server), waits=False)

    def close(self) -> None:
        self._closed.set()
        if self._renewer.is_alive():
            self._renewer.join()
        super().close()

    def note(self, record: ConversationRecord) -> None:
        count = self._database.transact(lambda run: self._put(run, record, 0))
        if record.id in self._claimed:
            self._claimed[record.id] = (record.to_json(), count)

    def _claim(self, run: Run, ids: Sequence[str]) -> list[str]:
        """In one order on every server, so that no two wait for each other."""
        return [id for id in sorted(ids) if run(_CLAIM, id, self._server, self._database.backend, CLAIM_SECONDS)]

    def _renew(self, run: Run) -> None:
        self._claim(run, list(self._claimed))

    def _keep_renewing(self) -> None:
        while not self._closed.wait(CLAIM_SECONDS / 5):
            with suppress(StorageError):
                if self._claimed:
                    self._database.transact(self._renew, waits=False)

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
