"""Bookings in a SQLite file or in PostgreSQL, for a builder who has no booking system."""

import json
import secrets
import sqlite3
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from uniconv_hf.agent.booking import Booking, BookingRefused, BookingRequest, CancelRequest
from uniconv_hf.dialogue import Row
from uniconv_hf.errors import UniConvError
from uniconv_hf.sql import Postgres, Result, Run, Sqlite, check_sqlite, is_postgres, sqlite_uri, utc_stamp
from uniconv_hf.tables.sqlite_file import LEDGER_ID

FORMAT_VERSION = 1
_LETTERS = "ACDEFHJKMNPRTWXY"
_DIGITS = "23456789"
"""None is easily heard or read as another."""
_COLUMNS = "reference, key, conversation, domain, date, replaces, request, made, cancelled"
_TABLE = """
CREATE TABLE bookings (
    reference TEXT PRIMARY KEY, key TEXT NOT NULL UNIQUE, conversation TEXT NOT NULL, domain TEXT NOT NULL,
    date TEXT, replaces TEXT, request TEXT NOT NULL, made TEXT NOT NULL, cancelled TEXT{}
)
"""
_INSERT = f"INSERT INTO bookings ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING 1"
_CANCEL = "UPDATE bookings SET cancelled = coalesce(cancelled, ?) WHERE reference = ? AND conversation = ? RETURNING 1"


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
    """`book` and `cancel` are ready callbacks. Threads and processes may share the file or the database."""

    def __init__(self, path: str | Path, *, must_exist: bool = False) -> None:
        """`path` is a SQLite file, or a PostgreSQL URL."""
        self._shared = Postgres(str(path)) if is_postgres(path) else None
        if self._shared:
            table = _TABLE.format(", rowid BIGINT GENERATED ALWAYS AS IDENTITY")
            self._shared.prepare("ledger", FORMAT_VERSION, [table], must_exist)
            return
        if "://" in str(path):
            raise UniConvError("A ledger's URL must start with postgresql://; for SQLite, give the path of a file.")
        if must_exist and not Path(path).expanduser().is_file():
            raise UniConvError(f"No ledger at {str(path)!r}; give the file that --ledger named.")
        check_sqlite()
        self.path = Path(path).expanduser().absolute()
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch(mode=0o600)
            owner, version = self._transact(_prepared, writes=self._transact(_is_new, writes=False))
        except (sqlite3.Error, OSError) as error:
            raise UniConvError(f"{path} cannot be used as a ledger ({error}); give another file.") from None
        if owner != LEDGER_ID:
            raise UniConvError(f"{path} is another program's database; give the ledger a file of its own.")
        if version > FORMAT_VERSION:
            raise UniConvError(f"{path} has format version {version}, which is newer than this release; upgrade it.")

    def book(self, request: BookingRequest) -> Booking:
        """A request whose key it has seen gets the same reference, and no second entry."""
        rest = {name: getattr(request, name) for name in ("row", "slots", "contact", "metadata")}
        fields = request.idempotency_key, request.conversation_id, request.domain, request.date and str(request.date)
        text = json.dumps(rest | {"what": request.name}, default=str)

        def reference(run: Run) -> str:
            while not (found := run("SELECT reference FROM bookings WHERE key = ?", fields[0])):
                run(_INSERT, _reference(), *fields, request.replaces, text, utc_stamp(), None)
            return found[0][0]

        return Booking(self._transact(reference))

    def cancel(self, request: CancelRequest) -> None:
        """Only the conversation that made a booking can. The entry stays, marked as cancelled."""
        if not self._transact(lambda run: run(_CANCEL, utc_stamp(), request.reference, request.conversation_id)):
            raise BookingRefused("There is no such booking.")

    def entries(self) -> list[Entry]:
        """All of them, oldest first."""
        return [Entry(row[0], *row[2:6], *row[7:], **json.loads(row[6])) for row in self._rows()]

    def take(self, other: "Ledger") -> tuple[int, int]:
        """Copies another's entries. Gives how many were new, and how many were here already."""
        rows = other._rows()
        new = self._transact(lambda run: sum(len(run(_INSERT, *row)) for row in rows))
        return new, len(rows) - new

    def _rows(self) -> list[tuple[Any, ...]]:
        return self._transact(lambda run: run(f"SELECT {_COLUMNS} FROM bookings ORDER BY rowid"), writes=False)

    def _transact(self, work: Callable[[Run], Result], writes: bool = True) -> Result:
        if self._shared:
            return self._shared.transact(work)
        with closing(Sqlite(sqlite3.connect(sqlite_uri(self.path, "rw"), timeout=10, uri=True))) as file:
            return file.transact(work, writes)


def _is_new(run: Run) -> bool:
    return not run("SELECT 1 FROM sqlite_master")


def _prepared(run: Run) -> tuple[int, int]:
    """A file's owner and version, which are ours if it was empty."""
    if _is_new(run):
        run(_TABLE.format(""))
        run(f"PRAGMA application_id = {LEDGER_ID}")
        run(f"PRAGMA user_version = {FORMAT_VERSION}")
    return run("PRAGMA application_id")[0][0], run("PRAGMA user_version")[0][0]


def _reference() -> str:
    return "".join(secrets.choice(marks) for marks in (_LETTERS, _DIGITS) * 3)
