"""Conversations in SQLite. A turn is on disk before its reply is sent."""

import json
import sqlite3
import threading
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.database.sqlite_file import STORE_ID
from uniconv_hf.dialogue import State
from uniconv_hf.errors import UniConvError

FORMAT_VERSION = 1
_TABLES = f"""
BEGIN;
CREATE TABLE store (id TEXT NOT NULL, erasures INTEGER NOT NULL);
CREATE TABLE conversations (id TEXT PRIMARY KEY, record TEXT NOT NULL, turns INTEGER NOT NULL);
CREATE TABLE turns (
    conversation TEXT NOT NULL, number INTEGER NOT NULL, user TEXT NOT NULL, reply TEXT NOT NULL, state TEXT NOT NULL,
    at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')), PRIMARY KEY (conversation, number)
);
PRAGMA application_id = {STORE_ID};
PRAGMA user_version = {FORMAT_VERSION};
"""


@dataclass(frozen=True)
class StoredTurn:
    number: int
    user: str
    reply: str
    state: State
    at: str
    """In UTC."""


@dataclass(frozen=True)
class StoredConversation:
    id: str
    state: State
    turn_count: int
    turns: list[StoredTurn]


class Store:
    def __init__(self, file: Path) -> None:
        if file.is_dir():
            raise UniConvError(f"{file} is a folder; give --store the path of a file.")
        file.parent.mkdir(parents=True, exist_ok=True)
        self._lock, self._owner = threading.Lock(), FileLock(f"{file.resolve()}.lock", thread_local=False)
        try:
            self._owner.acquire(blocking=False)
        except Timeout:
            raise UniConvError(f"Another server is using {file}; stop it, or give --store another file.") from None
        if not file.exists():
            file.touch(mode=0o600)
        self._connection = sqlite3.connect(file, check_same_thread=False)
        try:
            self._prepare(file)
        except (sqlite3.Error, UniConvError) as error:
            self.close()
            problem = f"{file} cannot be used as a store ({error}); give --store another file."
            raise UniConvError(str(error) if isinstance(error, UniConvError) else problem) from None

    def _prepare(self, file: Path) -> None:
        run = self._connection.execute
        if not run("SELECT count(*) FROM sqlite_master").fetchone()[0]:
            self._connection.executescript(_TABLES)
            run("INSERT INTO store VALUES (?, 0)", (uuid.uuid4().hex,))
            self._connection.commit()
        if run("PRAGMA application_id").fetchone()[0] != STORE_ID:
            raise UniConvError(f"{file} is another program's database; give --store another file.")
        if (version := run("PRAGMA user_version").fetchone()[0]) > FORMAT_VERSION:
            raise UniConvError(f"{file} has format version {version}, which is newer than this release; upgrade it.")
        for setting in ("journal_mode = WAL", "synchronous = FULL", "secure_delete = ON"):
            run(f"PRAGMA {setting}")

    def record(self, id: str) -> ConversationRecord:
        """A new sender's salt comes from the store, so it is another after an erasure."""
        with self._lock:
            if found := self._connection.execute("SELECT record FROM conversations WHERE id = ?", (id,)).fetchone():
                return ConversationRecord.from_json(found[0])
            [salt] = self._connection.execute("SELECT id || '-' || erasures FROM store").fetchone()
            return ConversationRecord(id=id, salt=salt)

    def note(self, record: ConversationRecord) -> None:
        """A record in the middle of a turn, before its callback runs. A new sender's salt is then kept too."""
        with self._lock, self._connection as connection:
            connection.execute(
                "INSERT INTO conversations VALUES (?, ?, 0) ON CONFLICT (id) DO UPDATE SET record = excluded.record",
                (record.id, record.to_json()),
            )

    def add(self, turns: Sequence[tuple[ConversationRecord, str, str]]) -> None:
        """Each is the record after a turn, the user's message and the reply. All are stored, or none."""
        with self._lock, self._connection as connection:
            for record, user, reply in turns:
                connection.execute(
                    "INSERT INTO conversations VALUES (?, ?, 1) "
                    "ON CONFLICT (id) DO UPDATE SET record = excluded.record, turns = turns + 1",
                    (record.id, record.to_json()),
                )
                connection.execute(
                    "INSERT INTO turns (conversation, number, user, reply, state) "
                    "SELECT id, turns, ?, ?, ? FROM conversations WHERE id = ?",
                    (user, reply, json.dumps(record.state), record.id),
                )

    def read(self, id: str, limit: int, before: int | None = None) -> StoredConversation | None:
        """The last `limit` turns, or the last before the turn of that number."""
        with self._lock:
            run = self._connection.execute
            if not (found := run("SELECT record, turns FROM conversations WHERE id = ?", (id,)).fetchone()):
                return None
            rows = run(
                "SELECT number, user, reply, state, at FROM turns WHERE conversation = ? AND number < ? "
                "ORDER BY number DESC LIMIT ?",
                (id, min(before or found[1] + 1, found[1] + 1), limit),
            ).fetchall()
        turns = [StoredTurn(number, user, reply, json.loads(state), at) for number, user, reply, state, at in rows]
        return StoredConversation(id, ConversationRecord.from_json(found[0]).state, found[1], turns[::-1])

    def erase(self, id: str) -> bool:
        """Whether there was such a conversation. Its text is overwritten, in the write-ahead log too."""
        with self._lock:
            with self._connection as connection:
                if not connection.execute("DELETE FROM conversations WHERE id = ?", (id,)).rowcount:
                    return False
                connection.execute("DELETE FROM turns WHERE conversation = ?", (id,))
                connection.execute("UPDATE store SET erasures = erasures + 1")
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            return True

    def close(self) -> None:
        with self._lock:
            self._connection.close()
        self._owner.release()
