"""Conversations in a SQLite file, which one server uses at a time."""

import sqlite3
import uuid
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout

from uniconv_hf.errors import UniConvError
from uniconv_hf.serve.conversations import Conversations
from uniconv_hf.serve.shared_store import SharedStore
from uniconv_hf.sql import Run, Sqlite, StorageError, check_sqlite, is_postgres, sqlite_uri, utc_stamp
from uniconv_hf.tables.sqlite_file import STORE_ID

FORMAT_VERSION = 2
_STEPS = (
    (
        "CREATE TABLE store (id TEXT NOT NULL, erasures INTEGER NOT NULL)",
        "INSERT INTO store VALUES ('{id}', 0)",
        "CREATE TABLE conversations (id TEXT PRIMARY KEY, record TEXT NOT NULL, turns INTEGER NOT NULL)",
        "CREATE TABLE turns (conversation TEXT NOT NULL, number INTEGER NOT NULL, user TEXT NOT NULL, "
        "reply TEXT NOT NULL, state TEXT NOT NULL, at TEXT NOT NULL, PRIMARY KEY (conversation, number))",
        f"PRAGMA application_id = {STORE_ID}",
    ),
    (
        "ALTER TABLE store ADD checks INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE conversations ADD updated TEXT NOT NULL DEFAULT '{now}'",
        "UPDATE conversations SET updated = (SELECT max(at) FROM turns WHERE conversation = id) WHERE turns",
        "ALTER TABLE turns ADD message_id TEXT",
        "ALTER TABLE turns ADD troubles TEXT",
        "CREATE INDEX ages ON conversations (updated)",
        "CREATE INDEX messages ON turns (conversation, message_id)",
    ),
)
"""From each format version to the next."""

Use = Literal["serving", "tidying", "reading"]
"""Tidying may go on beside a server. Reading works on a copy, so the file stays as it is, whatever its version."""


def open_store(place: str | Path | None, use: Use = "serving") -> Conversations:
    """A PostgreSQL URL, or a file. With neither, the conversations last as long as the process."""
    if is_postgres(place):
        return SharedStore(str(place), must_exist=use != "serving")
    if "://" in str(place):
        raise UniConvError("A store's URL must start with postgresql://; for SQLite, give the path of a file.")
    return Store(None if place is None else Path(place).expanduser(), use)


class Store(Conversations):
    _database: Sqlite

    def __init__(self, file: Path | None, use: Use = "serving") -> None:
        check_sqlite()
        self._file = file
        self._owner: FileLock | None = None
        if file and use != "serving" and not file.is_file():
            raise UniConvError(f"No store at {str(file)!r}; give the file that --store named.")
        if file and file.is_dir():
            raise UniConvError(f"{file} is a folder; give --store the path of a file.")
        is_direct = file is not None and use != "reading"
        if file and is_direct:
            self._own(file, must=use == "serving")
        connection = sqlite3.connect(file if file and is_direct else "", timeout=10, check_same_thread=False)
        super().__init__(Sqlite(connection))
        try:
            if file and not is_direct:
                with closing(sqlite3.connect(sqlite_uri(file.resolve(), "ro"), uri=True)) as original:
                    original.backup(connection)
            self._prepare(may_migrate=self._owner is not None or not is_direct)
        except (sqlite3.Error, UniConvError) as error:
            self.close()
            problem = f"{file} cannot be used as a store ({error}); give --store another file."
            raise UniConvError(str(error) if isinstance(error, UniConvError) else problem) from None
        self._opened = file.stat() if file else None

    def check(self) -> None:
        if (
            self._file
            and self._opened
            and not (self._file.exists() and self._file.stat().st_ino == self._opened.st_ino)
        ):
            raise StorageError(f"{self._file} has been removed or replaced, so new turns would be lost; restart.")
        super().check()

    def close(self) -> None:
        super().close()
        if self._owner:
            self._owner.release()

    def _own(self, file: Path, must: bool) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        with suppress(Timeout):
            (lock := _lock(file)).acquire(blocking=False)
            self._owner = lock
        if must and not self._owner:
            raise UniConvError(f"Another server is using {file}; stop it, or give --store another file.")
        if not file.exists():
            file.touch(mode=0o600)

    def _prepare(self, may_migrate: bool) -> None:
        run, file = self._database.run, self._file
        is_new = not run("SELECT 1 FROM sqlite_master")
        if not is_new and run("PRAGMA application_id")[0][0] != STORE_ID:
            raise UniConvError(f"{file} is another program's database; give --store another file.")
        if (version := 0 if is_new else run("PRAGMA user_version")[0][0]) > FORMAT_VERSION:
            raise UniConvError(f"{file} has format version {version}, which is newer than this release; upgrade it.")
        if version < FORMAT_VERSION and not may_migrate:
            raise UniConvError(f"A server of an earlier release is using {file}; stop it first.")

        def migrate(run: Run) -> None:
            for statement in (statement for step in _STEPS[version:] for statement in step):
                run(statement.format(id=uuid.uuid4().hex, now=utc_stamp()))
            run(f"PRAGMA user_version = {FORMAT_VERSION}")

        for setting in ("journal_mode = WAL", "synchronous = FULL", "secure_delete = ON"):
            run(f"PRAGMA {setting}")
        if version < FORMAT_VERSION:
            self._database.transact(migrate)

    def _wipe(self) -> None:
        self._database.run("PRAGMA wal_checkpoint(TRUNCATE)")


def is_served(file: Path) -> bool:
    if not Path((lock := _lock(file)).lock_file).exists():
        return False
    with suppress(Timeout), lock.acquire(blocking=False):
        return False
    return True


def _lock(file: Path) -> FileLock:
    return FileLock(f"{file.resolve()}.lock", thread_local=False)
