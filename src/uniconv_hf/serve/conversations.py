"""Stored conversations, in the statements that SQLite and PostgreSQL share. A turn is stored before its reply goes."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.dialogue import State
from uniconv_hf.sql import Postgres, Run, Sqlite, StorageError, utc_stamp

Troubles = Mapping[str, Sequence[str]]
"""For each way in which a turn went wrong, what it was about."""
_TURN = 'conversation, number, "user", reply, state, at, message_id, troubles'
_NEW_TURN = f"INSERT INTO turns ({_TURN}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
_NEW_CONVERSATION = "INSERT INTO conversations (id, record, turns, updated) VALUES (?, ?, ?, ?)"


class NewTurn(NamedTuple):
    record: ConversationRecord
    """As it is after the turn."""
    user: str
    reply: str
    message_id: str | None = None
    troubles: Troubles | None = None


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


class Conversations:
    is_shared = False
    """Whether other servers answer the same conversations."""

    def __init__(self, database: Sqlite | Postgres) -> None:
        self._database = database

    def claim(self, ids: Sequence[str]) -> list[str]:
        """Those that no other server is answering. They are this one's until it releases them."""
        return list(ids)

    def release(self, id: str) -> None:
        pass

    def record(self, id: str) -> ConversationRecord:
        """A new sender's salt comes from the store, so it is another after an erasure."""

        def work(run: Run) -> ConversationRecord:
            if found := self._row(run, id):
                return ConversationRecord.from_json(found[0])
            return ConversationRecord(id=id, salt="{}-{}".format(*run("SELECT id, erasures FROM store")[0]))

        return self._database.transact(work, writes=False)

    def note(self, record: ConversationRecord) -> None:
        """A record in the middle of a turn, before its callback runs. A new sender's salt is then kept too."""
        self._database.transact(lambda run: self._put(run, record, 0))

    def add(self, turns: Sequence[NewTurn]) -> None:
        """All are stored, or none. One whose `message_id` is there already is not stored again."""

        def work(run: Run) -> None:
            for record, user, reply, message_id, troubles in turns:
                if (stored := self._answered(run, record.id, message_id)) and stored.reply != reply:
                    raise StorageError("Another server has answered this message meanwhile.")
                if not stored:
                    number, noted = self._put(run, record, 1), None if troubles is None else json.dumps(troubles)
                    state = json.dumps(record.state)
                    run(_NEW_TURN, record.id, number, user, reply, state, utc_stamp(), message_id, noted)

        if turns:
            self._database.transact(work)

    def answered(self, id: str, message_id: str) -> StoredTurn | None:
        return self._database.transact(lambda run: self._answered(run, id, message_id), writes=False)

    def read(self, id: str, limit: int, before: int | None = None) -> StoredConversation | None:
        """The last `limit` turns, or the last before the turn of that number."""
        found = self.with_record(id, limit, before)
        return found[0] if found else None

    def with_record(
        self, id: str, limit: int, before: int | None = None
    ) -> tuple[StoredConversation, ConversationRecord] | None:
        def work(run: Run) -> tuple[StoredConversation, ConversationRecord] | None:
            if not (found := run("SELECT record, turns FROM conversations WHERE id = ?", id)):
                return None
            record, count = ConversationRecord.from_json(found[0][0]), found[0][1]
            statement = f"SELECT {_TURN} FROM turns WHERE conversation = ? AND number < ? ORDER BY number DESC LIMIT ?"
            rows = run(statement, id, min(before or count + 1, count + 1), limit)
            return StoredConversation(id, record.state, count, [_turn(row) for row in rows[::-1]]), record

        return self._database.transact(work, writes=False)

    def reviewed(self) -> Iterator[tuple[str, list[tuple[StoredTurn, Troubles]]]]:
        """Each conversation in which a turn went wrong, whole."""
        statement = "SELECT DISTINCT conversation FROM turns WHERE troubles <> '{}' ORDER BY conversation"
        for [id] in self._select(statement):
            yield id, [(_turn(row), json.loads(row[-1] or "{}")) for row in self._turns(id)]

    def counts(self) -> tuple[int, int]:
        """Of all turns, and of those that were stored with no note of their troubles."""
        [(turns, noted)] = self._select("SELECT count(*), count(troubles) FROM turns")
        return turns, turns - noted

    def erase(self, id: str, keeping: ConversationRecord | None = None) -> bool:
        """Whether there was such a conversation. `keeping` is a record with which it starts again."""

        def work(run: Run) -> bool:
            was_there = self._erase(run, "id = ?", id) > 0
            if keeping:
                run(_NEW_CONVERSATION, id, keeping.to_json(), 0, utc_stamp())
            return was_there

        if was_there := self._database.transact(work):
            self._wipe()
        return was_there

    def forget(self, days: float) -> int:
        """Erases the conversations that have had no turn for so long, and counts them."""
        if erased := self._database.transact(lambda run: self._erase(run, "updated < ?", utc_stamp(days))):
            self._wipe()
        return erased

    def take(self, other: "Conversations") -> tuple[int, list[str]]:
        """Copies another's conversations, each whole. Gives how many were new, and the ids that are others' here."""
        new, clashing = 0, []
        for [id] in other._select("SELECT id FROM conversations ORDER BY id"):
            rows = other._select("SELECT id, record, turns, updated FROM conversations WHERE id = ?", id)
            if is_new := self._insert(rows, turns := other._turns(id)):
                new += 1
            if not is_new and self._turns(id)[: len(turns)] != turns:
                clashing.append(id)
        return new, clashing

    def check(self) -> None:
        """Raises an error unless it can be written."""
        self._database.transact(lambda run: run("UPDATE store SET checks = checks + 1"))

    def close(self) -> None:
        self._database.close()

    def _wipe(self) -> None:
        """Leaves no erased text behind, where the database allows it."""

    def _select(self, statement: str, *values: object) -> list[tuple[Any, ...]]:
        return self._database.transact(lambda run: run(statement, *values), writes=False)

    def _turns(self, id: str) -> list[tuple[Any, ...]]:
        return self._select(f"SELECT {_TURN} FROM turns WHERE conversation = ? ORDER BY number", id)

    def _insert(self, rows: list[tuple[Any, ...]], turns: list[tuple[Any, ...]]) -> bool:
        def work(run: Run) -> bool:
            is_new = any(run(f"{_NEW_CONVERSATION} ON CONFLICT DO NOTHING RETURNING 1", *row) for row in rows)
            for turn in turns if is_new else ():
                run(_NEW_TURN, *turn)
            return is_new

        return self._database.transact(work)

    def _row(self, run: Run, id: str) -> tuple[Any, ...] | None:
        return next(iter(run("SELECT record, turns FROM conversations WHERE id = ?", id)), None)

    def _put(self, run: Run, record: ConversationRecord, more: int) -> int:
        """Gives its number of turns, which grows by `more`."""
        changes = "record = excluded.record, turns = conversations.turns + excluded.turns, updated = excluded.updated"
        statement = f"{_NEW_CONVERSATION} ON CONFLICT (id) DO UPDATE SET {changes} RETURNING turns"
        return run(statement, record.id, record.to_json(), more, utc_stamp())[0][0]

    @staticmethod
    def _answered(run: Run, id: str, message_id: str | None) -> StoredTurn | None:
        found = run(f"SELECT {_TURN} FROM turns WHERE conversation = ? AND message_id = ?", id, message_id)
        return _turn(found[0]) if found else None

    @staticmethod
    def _erase(run: Run, condition: str, value: str) -> int:
        ids = run(f"DELETE FROM conversations WHERE {condition} RETURNING id", value)
        for [id] in ids:
            run("DELETE FROM turns WHERE conversation = ?", id)
        if ids:
            run("UPDATE store SET erasures = erasures + 1")
        return len(ids)


def _turn(row: tuple[Any, ...]) -> StoredTurn:
    return StoredTurn(row[1], row[2], row[3], json.loads(row[4]), row[5])
