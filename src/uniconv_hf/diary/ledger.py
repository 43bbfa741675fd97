"""Bookings in a SQLite file or in PostgreSQL, for a builder who has no booking system.

The transaction that writes a booking also checks its slot and cancels what it replaces. Writers take turns, so no two
of them can both find the last place free.
"""

import datetime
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
from uniconv_hf.diary.holds import Hold, Taken, has_room
from uniconv_hf.diary.lengths import DAY, likely_id, likely_span, moment, party_of
from uniconv_hf.errors import UniConvError
from uniconv_hf.sql import Postgres, Result, Run, Sqlite, check_sqlite, is_postgres, sqlite_uri, utc_stamp
from uniconv_hf.tables.sqlite_file import LEDGER_ID

FORMAT_VERSION = 2
"""Version 2 adds each booking's slot."""
_LETTERS = "ACDEFHJKMNPRTWXY"
_DIGITS = "23456789"
"""None is easily heard or read as another."""
_TABLE = """
CREATE TABLE bookings (
    reference TEXT PRIMARY KEY, key TEXT NOT NULL UNIQUE, conversation TEXT NOT NULL, domain TEXT NOT NULL,
    date TEXT, replaces TEXT, request TEXT NOT NULL, made TEXT NOT NULL, cancelled TEXT{}
)
"""
_SLOT = {"starts": "TEXT", "ends": "TEXT", "minutes": "BIGINT", "resource": "TEXT", "places": "BIGINT"}
_COLUMNS = f"reference, key, conversation, domain, date, replaces, request, made, cancelled, {', '.join(_SLOT)}"
_INSERT = f"INSERT INTO bookings ({_COLUMNS}) VALUES ({', '.join('?' * 14)}) ON CONFLICT DO NOTHING RETURNING 1"
_CANCEL = "UPDATE bookings SET cancelled = coalesce(cancelled, ?) WHERE reference = ? AND conversation = ? RETURNING 1"
_STANDING = "SELECT key, domain, request, starts, ends, resource, places FROM bookings WHERE cancelled IS NULL"
_TAKE_TURNS = "SELECT pg_advisory_xact_lock(0, hashtext('uniconv_hf.bookings'))"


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
    start: datetime.datetime | None = None
    """On the local clock, as `end` is."""
    end: datetime.datetime | None = None
    resource: str | None = None
    places: int = 1
    row_id: str = ""


class Ledger:
    """`book` and `cancel` are ready callbacks. Threads and processes may share the file or the database."""

    def __init__(self, path: str | Path, *, must_exist: bool = False) -> None:
        """`path` is a SQLite file, or a PostgreSQL URL. One of an earlier format is brought up to date."""
        self._shared = Postgres(str(path)) if is_postgres(path) else None
        if self._shared:
            table = _TABLE.format(", rowid BIGINT GENERATED ALWAYS AS IDENTITY")
            self._shared.prepare("ledger", FORMAT_VERSION, [table], must_exist, _add_slots)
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
            is_behind = self._transact(lambda run: _is_new(run) or _format(run) == (LEDGER_ID, 1), writes=False)
            owner, version = self._transact(_prepared, writes=is_behind)
        except (sqlite3.Error, OSError) as error:
            raise UniConvError(f"{path} cannot be used as a ledger ({error}); give another file.") from None
        if owner != LEDGER_ID:
            raise UniConvError(f"{path} is another program's database; give the ledger a file of its own.")
        if version > FORMAT_VERSION:
            raise UniConvError(f"{path} has format version {version}, which is newer than this release; upgrade it.")

    def book(self, request: BookingRequest) -> Booking:
        """Refuses a slot that has no room. A key that it has seen gets the same reference, and no second entry."""
        rest = {name: getattr(request, name) for name in ("row", "slots", "contact", "metadata", "row_id")}
        key, conversation, domain = request.idempotency_key, request.conversation_id, request.domain
        text = json.dumps(rest | {"what": request.name}, default=str)
        fields = key, conversation, domain, request.date and str(request.date), request.replaces, text
        likely = likely_span(request.date, request.row or {}, request.slots)
        is_stated = request.resource is not None or request.start is not None
        hold = Hold(*((request.start, request.end) if is_stated else likely), request.resource, request.limit)
        slot = _slot(hold, request.limit.places or party_of(request.slots))

        def work(run: Run) -> Booking:
            if self._shared:
                run(_TAKE_TURNS)
            found = run("SELECT reference FROM bookings WHERE key = ?", key)
            has_replaced = bool(request.replaces) and (request.replaces,) not in found
            has_replaced = has_replaced and bool(run(_CANCEL, utc_stamp(), request.replaces, conversation))
            if not found and hold.resource and not has_room(hold, domain, _taken(run, hold.start, hold.end)):
                raise BookingRefused("That is no longer free.")  # It rolls the cancellation back too.
            while not (found := run("SELECT reference FROM bookings WHERE key = ?", key)):
                run(_INSERT, _reference(), *fields, utc_stamp(), None, *slot)
            return Booking(found[0][0], has_replaced=has_replaced)

        return self._transact(work)

    def cancel(self, request: CancelRequest) -> None:
        """Only the conversation that made a booking can. The entry stays, marked as cancelled."""
        if not self._transact(lambda run: run(_CANCEL, utc_stamp(), request.reference, request.conversation_id)):
            raise BookingRefused("There is no such booking.")

    def taken(self, start: datetime.datetime | None, end: datetime.datetime | None) -> list[Taken]:
        """The bookings that stand and overlap a stretch of time. Without one, all that stand."""
        return self._transact(lambda run: _taken(run, start, end), writes=False)

    def entries(self, on: datetime.date | None = None) -> list[Entry]:
        """All of them, oldest first; or those that take up some of one day, by their start."""
        if on is None:
            return list(map(_entry, self._rows()))
        statement = f"SELECT {_COLUMNS} FROM bookings WHERE starts < ? AND ends > ? ORDER BY starts, rowid"
        bounds = _stamp(moment(on, DAY)), _stamp(moment(on))
        return list(map(_entry, self._transact(lambda run: run(statement, *bounds), writes=False)))

    def entry(self, idempotency_key: str) -> Entry | None:
        statement = f"SELECT {_COLUMNS} FROM bookings WHERE key = ?"
        return next(map(_entry, self._transact(lambda run: run(statement, idempotency_key), writes=False)), None)

    def check(self) -> None:
        """Writes, and so raises if a booking could not be written."""
        if self._shared:
            statement = "UPDATE formats SET version = version WHERE part = 'ledger'"
            self._shared.transact(lambda run: run(statement), waits=False)
        else:
            self._transact(lambda run: run(f"PRAGMA user_version = {_format(run)[1]}"))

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


def _taken(run: Run, start: datetime.datetime | None, end: datetime.datetime | None) -> list[Taken]:
    if start and end:  # The longest booking bounds how far back the index is read.
        longest = run("SELECT max(minutes) FROM bookings WHERE cancelled IS NULL")[0][0] or 0
        bounds = start - datetime.timedelta(minutes=longest), end, start
        rows = run(f"{_STANDING} AND starts >= ? AND starts < ? AND ends > ?", *map(_stamp, bounds))
    else:
        rows = run(_STANDING)
    return [
        Taken(key, domain, own["what"], own["row"] or {}, own["slots"], _moment(starts), _moment(ends), *held)
        for key, domain, text, starts, ends, *held in rows
        for own in [json.loads(text)]
    ]


def _entry(row: tuple[Any, ...]) -> Entry:
    slot = {"start": _moment(row[9]), "end": _moment(row[10]), "resource": row[12], "places": row[13]}
    reference, _, conversation, domain, day, replaces, text, made, cancelled = row[:9]
    rest = json.loads(text) | slot
    rest.setdefault("row_id", likely_id(rest["row"] or {}))
    return Entry(reference, conversation, domain, day, replaces, made, cancelled, **rest)


def _slot(hold: Hold, places: int) -> tuple[Any, ...]:
    if not (hold.start and hold.end):
        return None, None, None, hold.resource, places
    minutes = (hold.end - hold.start) // datetime.timedelta(minutes=1) + 1
    return _stamp(hold.start), _stamp(hold.end), minutes, hold.resource, places


def _stamp(when: datetime.datetime) -> str:
    return when.isoformat(" ", "minutes")


def _moment(stamp: str | None) -> datetime.datetime | None:
    return datetime.datetime.fromisoformat(stamp) if stamp else None


def _add_slots(run: Run) -> None:
    """Makes a table of version 1 one of version 2. Its bookings get the slots that their details tell."""
    for column, kind in _SLOT.items():
        run(f"ALTER TABLE bookings ADD COLUMN {column} {kind}")
    for reference, day, text in run("SELECT reference, date, request FROM bookings"):
        own = json.loads(text)
        span = likely_span(day and datetime.date.fromisoformat(day[:10]), own["row"] or {}, own["slots"])
        slot = _slot(Hold(*span), party_of(own["slots"]))
        run(f"UPDATE bookings SET {' = ?, '.join(_SLOT)} = ? WHERE reference = ?", *slot, reference)
    for column in ("starts", "minutes"):
        run(f"CREATE INDEX bookings_by_{column} ON bookings ({column}) WHERE cancelled IS NULL")


def _is_new(run: Run) -> bool:
    return not run("SELECT 1 FROM sqlite_master")


def _format(run: Run) -> tuple[int, int]:
    return run("PRAGMA application_id")[0][0], run("PRAGMA user_version")[0][0]


def _prepared(run: Run) -> tuple[int, int]:
    """A file's owner and version, which are ours if it was empty."""
    if is_new := _is_new(run):
        run(_TABLE.format(""))
        run(f"PRAGMA application_id = {LEDGER_ID}")
    if is_new or _format(run) == (LEDGER_ID, 1):
        _add_slots(run)
        run(f"PRAGMA user_version = {FORMAT_VERSION}")
    return _format(run)


def _reference() -> str:
    return "".join(secrets.choice(marks) for marks in (_LETTERS, _DIGITS) * 3)
