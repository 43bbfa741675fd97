"""Where a database came from, so that it can be read again when that changes."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, Self, TypeVar

from uniconv_hf.errors import UniConvError
from uniconv_hf.schema import Schema
from uniconv_hf.sql import StorageError
from uniconv_hf.tables.opening import schema_beside, table_paths
from uniconv_hf.tables.postgres import PostgresTables
from uniconv_hf.tables.sheet import NoRows
from uniconv_hf.tables.sheets import DATABASES
from uniconv_hf.tables.sqlite_file import is_own_file

logger = logging.getLogger(__name__)

QUIET_SECONDS = 0.5
"""A file is read only once it has not changed for so long."""
_TAIL_BYTES = 1 << 16


class _File(NamedTuple):
    size: int
    changed: int
    inode: int


class _Tables(Protocol):
    """What a source needs of a `Database`."""

    schema: Schema
    source: Any

    @property
    def domains(self) -> list[str]: ...

    def has_rows(self, domain: str) -> bool: ...

    def with_rows_of(self, other: Self | None) -> Self: ...


Loaded = TypeVar("Loaded", bound=_Tables)


class Source(Generic[Loaded]):
    def __init__(self, place: Path | PostgresTables, schema_file: Path | None, read: Callable[[], Loaded]) -> None:
        self._place, self._schema_file, self._read, self._lock = place, schema_file, read, threading.Lock()
        self.problem: str | None = None
        """Why the tables in use are not the latest."""
        self._good = self._files()
        self._seen: object = self._good if isinstance(place, Path) else None
        self._ended = {file for file in self._good if _tail(file).endswith((b"\n", b"\r"))}
        self.database = read()
        self.database.source = self

    def latest(self) -> Loaded:
        """The last good one, if the source is broken, half written or out of reach. That is logged once."""
        with self._lock:
            try:
                self._refresh()
            except (UniConvError, OSError) as error:
                if self.problem != str(error):
                    logger.warning("%s The last good tables stay in use.", error)
                self.problem = str(error)
                if isinstance(error, StorageError | OSError):  # It may pass with no further change.
                    self._seen = None
            return self.database

    def _refresh(self) -> None:
        files = self._files()
        stamp = (files, self._place.stamp()) if isinstance(self._place, PostgresTables) else files
        seen, self._seen = self._seen, stamp
        if stamp == seen:
            return
        if files != self._good:
            time.sleep(QUIET_SECONDS)
            if self._files() != files:
                return
        for file in files:
            self._check_end(file, files[file])
        database = self._whole(schema_changed=any(files.get(f) != self._good.get(f) for f in self._schema_files()))
        if self._files() == files:
            database.source, self.database, self._good, self.problem = self, database, files, None
            self._ended = {file for file in files if _tail(file).endswith((b"\n", b"\r"))}
            if seen is not None:
                logger.info("The tables were read again.")

    def _whole(self, schema_changed: bool) -> Loaded:
        """A file that lost all its rows is likelier cut short than meant. A database means it."""
        old, place = self.database, self._place
        is_stored = isinstance(place, PostgresTables) or place.suffix.lower() in DATABASES
        try:
            new = self._read()
        except NoRows:
            if not is_stored:
                raise
            return old.with_rows_of(None)
        if schema_changed:
            return new
        if not is_stored and (emptied := [d for d in old.domains if old.has_rows(d) and not new.has_rows(d)]):
            raise UniConvError(f"The {emptied[0]} table has lost all its rows; restart if that is meant.")
        keys = {domain: old.schema.domains[domain].key for domain in old.domains}
        is_alike = all(
            new.has_rows(d) and new.schema.domains[d].key == key for d, key in keys.items() if old.has_rows(d)
        )
        if is_alike and {*old.schema.pairs} <= {*new.schema.pairs}:
            return new
        for domain in filter(new.has_rows, keys):
            if keys[domain] not in new.schema.domains[domain].slots:
                raise UniConvError(f"The {domain} table has lost its column {keys[domain]}; restart if that is meant.")
        return old.with_rows_of(new)  # Conversations under way speak of the old columns.

    def _check_end(self, file: Path, now: _File) -> None:
        before = self._good.get(file)
        if now == before or not (tail := _tail(file)) or tail.endswith((b"\n", b"\r")):
            return
        *_, earlier, last = [b"", *tail.splitlines()]
        is_short = sum(map(last.count, b",;\t")) < max(map(earlier.count, b",;\t")) and b'"' not in earlier
        if is_short or (before and file in self._ended and now.size < before.size):
            raise UniConvError(f"{file} stops in the middle of a line; if it is whole, end it with a line break.")

    def _schema_files(self) -> list[Path]:
        file = self._schema_file or (schema_beside(self._place) if isinstance(self._place, Path) else None)
        return [file] if file else []

    def _files(self) -> dict[Path, _File]:
        paths, found = table_paths(self._place) if isinstance(self._place, Path) else [], {}
        paths = [path for path in paths if path.suffix.lower() not in DATABASES or not is_own_file(path)]
        logs = [Path(f"{path}-wal") for path in paths if path.suffix.lower() in DATABASES]
        for path in (*paths, *logs, *self._schema_files()):
            with suppress(OSError):
                if (status := path.stat()).st_size or path not in logs:  # Reading may leave an empty log.
                    found[path] = _File(status.st_size, status.st_mtime_ns, status.st_ino)
        return found


def _tail(file: Path) -> bytes:
    """Of a file of lines. Any other kind cannot be read at all when it is cut short."""
    if file.suffix.lower() not in (".csv", ".tsv", ".txt") or not file.is_file():
        return b""
    with suppress(OSError), file.open("rb") as opened:
        opened.seek(max(0, file.stat().st_size - _TAIL_BYTES))
        return opened.read()
    return b""
