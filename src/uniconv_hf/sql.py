"""Transactions on SQLite and on PostgreSQL, for the statements that the two have in common.

A pooler may hand a PostgreSQL session to the owner's own program after any transaction. So nothing is set, prepared
or locked for longer than one.
"""

import re
import sqlite3
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import PurePath
from typing import Any, TypeVar

from uniconv_hf.errors import UniConvError

OWN_SCHEMA = "uniconv_hf"
"""Where conversations and bookings are in PostgreSQL, apart from the builder's tables."""
PATIENCE_SECONDS = 10.0
"""How long a database that has gone away is waited for."""
OLDEST_SQLITE = (3, 35)
"""The first with `RETURNING`."""
_OWN = f"SET LOCAL search_path = {OWN_SCHEMA}; SET LOCAL statement_timeout = '20s'"
_THEIRS = "SET TRANSACTION READ ONLY; SET LOCAL lock_timeout = '5s'"

Result = TypeVar("Result")
Run = Callable[..., list[tuple[Any, ...]]]
"""Runs a statement, with a value for each `?`, and gives its rows."""


class StorageError(UniConvError):
    """A database cannot be reached, read or written."""


def is_postgres(place: object) -> bool:
    return isinstance(place, str) and place.lower().startswith(("postgresql://", "postgres://"))


def shown(place: object) -> str:
    """For messages: a URL without its password and its options."""
    return re.sub(r"(?<=://).*@", "", str(place)).partition("?")[0] if is_postgres(place) else str(place)


def utc_stamp(days_ago: float = 0) -> str:
    return (datetime.now(UTC) - timedelta(days=days_ago)).strftime("%Y-%m-%dT%H:%M:%SZ")


def check_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise UniConvError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and stores and ledgers need 3.35; "
            "use a newer Python, or a PostgreSQL URL."
        )


def sqlite_uri(file: PurePath, mode: str) -> str:
    """Of an absolute path. SQLite refuses a host, so that of a network share is made part of the path."""
    return f"{re.sub('^file://(?=[^/])', 'file:////', file.as_uri())}?mode={mode}"


class Sqlite:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection, self._lock = connection, threading.Lock()

    def transact(self, work: Callable[[Run], Result], writes: bool = True) -> Result:
        with self._lock, self._connection as connection:
            connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
            return work(lambda statement, *values: connection.execute(statement, values).fetchall())

    def run(self, statement: str) -> list[tuple[Any, ...]]:
        """Outside any transaction, as a pragma must be."""
        with self._lock:
            return self._connection.execute(statement).fetchall()

    def close(self) -> None:
        with self._lock:
            self._connection.close()


class Postgres:
    """One connection. If it breaks, the work is done again on a new one, so all work must be safe to repeat."""

    def __init__(self, url: str, is_own: bool = True, on_connect: Callable[[Run], object] | None = None) -> None:
        """One that is not of our `own` tables can only read."""
        try:
            import psycopg
        except ImportError:
            raise UniConvError("PostgreSQL needs psycopg; install the package's extra, as uniconv-hf[serve].") from None
        self._library, self._url, self._is_own, self._on_connect = psycopg, url, is_own, on_connect
        self._lock = threading.RLock()
        self._connection: Any = None
        self._gone_since: float | None = -PATIENCE_SECONDS  # One that was never reached is not waited for.

    def transact(self, work: Callable[[Run], Result], writes: bool = True, waits: bool = True) -> Result:
        with self._lock:
            while True:
                was_open = self._connection is not None
                try:
                    self._connection = self._connection or self._connect()
                    result = self._within_transaction(work)
                    self._gone_since = None
                    return result
                except self._library.Error as error:
                    is_gone = self._connection is None or self._connection.broken
                    if is_gone:
                        self.close()
                        self._gone_since = self._gone_since or time.monotonic()
                    is_late = not waits or time.monotonic() > (self._gone_since or 0) + PATIENCE_SECONDS
                    if not is_gone or (is_late and not was_open):
                        raise StorageError(f"{shown(self._url)} cannot be used ({self._reason(error)}).") from None
                    time.sleep(0 if was_open else 0.2)

    @property
    def backend(self) -> int:
        """Within `transact`: the number that the server gave for its process. A pooler makes one up."""
        return self._connection.info.backend_pid

    def table(self, statement: str, limit: int) -> tuple[list[str], Sequence[tuple[Any, ...]]]:
        """Within `transact`: the names of a query's columns, and its first rows as they are."""
        cursor = self._connection.execute(f"{statement} LIMIT {limit}")
        return [column.name for column in cursor.description], cursor.fetchall()

    def prepare(
        self,
        part: str,
        version: int,
        tables: Sequence[str],
        must_exist: bool = False,
        upgrade: Callable[[Run], None] = lambda _: None,
    ) -> None:
        """Makes our tables for a part of the product, once, however many servers start together.

        `upgrade` brings them to `version`, from `tables` or from an earlier version.
        """

        def work(run: Run) -> int:
            run("SELECT pg_advisory_xact_lock(0, hashtext(?))", OWN_SCHEMA)
            has_formats = run("SELECT to_regclass('formats')")[0][0]
            if has_formats and (known := run("SELECT version FROM formats WHERE part = ?", part)):
                if known[0][0] < version:
                    upgrade(run)
                    run("UPDATE formats SET version = ? WHERE part = ?", version, part)
                return known[0][0]
            if must_exist:
                raise UniConvError(f"{shown(self._url)} has no {part}; give the URL that --{part} named.")
            if not run("SELECT 1 FROM pg_namespace WHERE nspname = ?", OWN_SCHEMA):
                run(f"CREATE SCHEMA {OWN_SCHEMA}")
            run("CREATE TABLE IF NOT EXISTS formats (part TEXT PRIMARY KEY, version INTEGER NOT NULL)")
            run("INSERT INTO formats VALUES (?, ?)", part, version)
            for statement in tables:
                run(statement)
            upgrade(run)
            return version

        if (found := self.transact(work)) > version:
            raise UniConvError(f"The {part} in {shown(self._url)} has format version {found}; upgrade uniconv-hf.")

    def close(self) -> None:
        with self._lock:
            if self._connection is not None:
                self._connection.close()
            self._connection = None

    def _connect(self) -> Any:
        options = {"connect_timeout": "5", "tcp_user_timeout": "15000", "client_encoding": "utf8"}
        options |= self._library.conninfo.conninfo_to_dict(self._url)  # type: ignore[arg-type]
        self._connection = self._library.connect(autocommit=True, prepare_threshold=None, **options)  # type: ignore[arg-type]
        if self._on_connect:
            self._within_transaction(self._on_connect)
        return self._connection

    def _within_transaction(self, work: Callable[[Run], Result]) -> Result:
        with self._connection.transaction():
            self._connection.execute(_OWN if self._is_own else _THEIRS)
            return work(self._run)

    def _run(self, statement: str, *values: Any) -> list[tuple[Any, ...]]:
        """PostgreSQL's text cannot hold a NUL, so that and the character that escapes it are escaped."""
        escaped = [v.replace("\1", "\1b").replace("\0", "\1a") if isinstance(v, str) else v for v in values]
        cursor = self._connection.execute(statement.replace("?", "%s") if values else statement, escaped or None)
        return [
            tuple(v.replace("\1a", "\0").replace("\1b", "\1") if isinstance(v, str) else v for v in row)
            for row in (cursor.fetchall() if cursor.description else ())
        ]

    def _reason(self, error: Any) -> str:
        """Without the details, which quote rows. A URL that cannot be parsed is quoted too, password and all."""
        with suppress(self._library.ProgrammingError):
            self._library.conninfo.conninfo_to_dict(self._url)
            return error.diag.message_primary or str(error).partition("\n")[0]
        return "the URL is malformed; percent-encode any special character of the password"
