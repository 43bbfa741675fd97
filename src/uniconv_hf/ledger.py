"""Bookings in a SQLite file, for a builder who has no booking system."""

import json
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from uniconv_hf.agent.booking import Booking, BookingRefused, BookingRequest, CancelRequest
from uniconv_hf.database.sqlite_file import LEDGER_ID
from uniconv_hf.dialogue import Row
from uniconv_hf.errors import UniConvError

FORMAT_VERSION = 1
_LETTERS = "ACDEFHJKMNPRTWXY"
_DIGITS = "23456789"
"""None is easily heard or read as another."""
_NOW = "strftime('%Y-%m-%dT%H:%M:%SZ')"
_TABLE = f"""
CREATE TABLE bookings (
    reference TEXT PRIMARY KEY, key TEXT NOT NULL UNIQUE, conversation TEXT NOT NULL, domain TEXT NOT NULL,
    date TEXT, replaces TEXT, request TEXT NOT NULL, made TEXT NOT NULL DEFAULT ({_NOW}), cancelled TEXT
)
"""


@dataclass(frozen=True)
class Entry:
    reference: str
    conversation_id: str
    domain: str
    date: str | None
    replaces: str | None
    made: str
    """In UTC, as `cancelled` is."""
    cancelled: str | None
    what: str
    """The row's name."""
    row: Row | None
    slots: dict[str, str]
    contact: dict[str, str]
    metadata: Any


class Ledger:
    """`book` and `cancel` are ready callbacks. Threads and processes may share the file."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser().absolute()
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(mode=0o600)
            with closing(sqlite3.connect(self.path)) as connection:
                is_new = not connection.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]
            with self._transaction("IMMEDIATE" if is_new else "") as run:
                if not run("SELECT count(*) FROM sqlite_master").fetchone()[0]:
                    for statement in (
                        _TABLE,
                        f"PRAGMA application_id = {LEDGER_ID}",
                        f"PRAGMA user_version = {FORMAT_VERSION}",
                    ):
                        run(statement)
                [owner], [version] = run("PRAGMA application_id").fetchone(), run("PRAGMA user_version").fetchone()
        except (sqlite3.Error, OSError) as error:
            raise UniConvError(f"{path} cannot be used as a ledger ({error}); give another file.") from None
        if owner != LEDGER_ID:
            raise UniConvError(f"{path} is another program's database; give the ledger a file of its own.")
        if version > FORMAT_VERSION:
            raise UniConvError(f"{path} has format version {version}, which is newer than this release; upgrade it.")

    def book(self, request: BookingRequest) -> Booking:
        """A request whose key it has seen gets the same reference, and no second entry."""
        rest = {name: getattr(request, name) for name in ("row", "slots", "contact", "metadata")} | {
            "what": request.name
        }
        fields = request.idempotency_key, request.conversation_id, request.domain, request.date and str(request.date)
        with self._transaction("IMMEDIATE") as run:
            while not (found := run("SELECT reference FROM bookings WHERE key = ?", fields[:1]).fetchone()):
                run(
                    "INSERT INTO bookings (reference, key, conversation, domain, date, replaces, request) "
                    "VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (reference) DO NOTHING",
                    (_reference(), *fields, request.replaces, json.dumps(rest, default=str)),
                )
        return Booking(found[0])

    def cancel(self, request: CancelRequest) -> None:
        """Only the conversation that made a booking can. The entry stays, marked as cancelled."""
        with self._transaction("IMMEDIATE") as run:
            sql = (
                f"UPDATE bookings SET cancelled = coalesce(cancelled, {_NOW}) WHERE reference = ? AND conversation = ?"
            )
            if not run(sql, (request.reference, request.conversation_id)).rowcount:
                raise BookingRefused("There is no such booking.")

    def entries(self) -> list[Entry]:
        """All of them, oldest first."""
        with self._transaction() as run:
            columns = "reference, conversation, domain, date, replaces, made, cancelled, request"
            rows = run(f"SELECT {columns} FROM bookings ORDER BY rowid").fetchall()
        return [Entry(*row[:-1], **json.loads(row[-1])) for row in rows]

    @contextmanager
    def _transaction(self, mode: str = "") -> Iterator[Any]:
        with closing(sqlite3.connect(f"{self.path.as_uri()}?mode=rw", timeout=10, uri=True)) as connection, connection:
            connection.execute(f"BEGIN {mode}")
            yield connection.execute


def _reference() -> str:
    return "".join(secrets.choice(marks) for marks in (_LETTERS, _DIGITS) * 3)
