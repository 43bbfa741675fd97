"""Where a database came from, so that it can be read again when that changes."""

import logging
import threading
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, Self, TypeVar

from uniconv_hf.errors import UniConvError
from uniconv_hf.schema import Schema
from uniconv_hf.sql import StorageError
from uniconv_hf.tables.audience import Withheld
from uniconv_hf.tables.fitting import Fitted
from uniconv_hf.tables.opening import Opener, table_paths
from uniconv_hf.tables.postgres import PostgresTables
from uniconv_hf.tables.sheet import NoRows, Origin, Sheet
from uniconv_hf.tables.sheets import DATABASES, WORKBOOKS, read_sheets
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
    withheld: tuple[Withheld, ...]

    @property
    def domains(self) -> list[str]: ...

    def has_rows(self, domain: str) -> bool: ...

    def with_rows_of(self, other: Self | None, keeping: Collection[str] = ()) -> Self: ...

    def without(self, hidden: Collection[tuple[str, str | None]]) -> Self: ...


Loaded = TypeVar("Loaded", bound=_Tables)


class Source(Generic[Loaded]):
    def __init__(self, opener: Opener, load: Callable[[Fitted], Loaded]) -> None:
        self._opener, self._place, self._load, self._lock = opener, opener.place, load, threading.Lock()
        self._places: dict[str, str] = {}
        """Where each domain's table was last found."""
        self._origins: dict[str, Origin] = {}
        self.problem: str | None = None
        """Why the tables in use are not the latest."""
        self._good = self._files()
        self._seen: object = self._good if isinstance(opener.place, Path) else None
        self._ended = {file for file in self._good if _tail(file).endswith((b"\n", b"\r"))}
        self.database = self._read()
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
                self._hide()
            return self.database

    def _hide(self) -> None:
        """What the schema or a workbook now hides goes even from the last good tables."""
        with suppress(UniConvError, OSError):
            self._opener.read_schema()
        workbooks = self._changed_workbooks()
        with suppress(UniConvError):
            self.database = self.database.without([*self._opener.hidden, *self._hidden_in(workbooks)])
        with suppress(UniConvError):  # Rows cannot be followed into a workbook that is itself at fault.
            if places := tuple(f"{file}, " for file in workbooks):
                new = self._load(self._opener.read_with(workbooks))
                others = [d for d, place in self._places.items() if not place.startswith(places) and new.has_rows(d)]
                self.database = self.database.with_rows_of(new, others)
        self.database.source = self

    def _changed_workbooks(self) -> dict[Path, list[Sheet]]:
        """Those in use that can be read."""
        found = {}
        with suppress(OSError):
            for file, now in self._files().items():
                is_used = any(place.startswith(f"{file}, ") for place in self._places.values())
                if file.suffix.lower() in WORKBOOKS and is_used and now != self._good.get(file):
                    with suppress(UniConvError):
                        found[file] = read_sheets(file)
        return found

    def _hidden_in(self, workbooks: dict[Path, list[Sheet]]) -> list[tuple[str, str | None]]:
        hidden = {sheet.place: sheet.hidden for sheets in workbooks.values() for sheet in sheets}
        slots = self.database.schema.pairs
        return [
            (domain, slot)
            for domain, origin in self._origins.items()
            for slot, header in origin.headers.items()
            if header in hidden.get(self._places[domain], ())
            and (domain, slot) in slots
            and self.database.schema.slot(domain, slot).hidden is not False
        ]

    def _read(self) -> Loaded:
        fitted = self._opener.read()
        self._places |= {domain: sheet.place for domain, sheet in fitted.sheets.items()}
        self._origins |= {domain: sheet.origin for domain, sheet in fitted.sheets.items() if sheet.origin}
        return self._load(fitted)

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
        database, problem = self._whole([file for file in files if files[file] != self._good.get(file)])
        if self._files() == files:
            for withheld in (own for own in database.withheld if own not in self.database.withheld):
                logger.warning("%s", withheld)
            database.source, self.database, self._good, self.problem = self, database, files, problem
            self._ended = {file for file in files if _tail(file).endswith((b"\n", b"\r"))}
            if problem:
                logger.warning("%s Its last good rows stay in use.", problem)
            elif seen is not None:
                logger.info("The tables were read again.")

    def _whole(self, changed: list[Path]) -> tuple[Loaded, str | None]:
        """With why some table is not the latest. One that is cut short does not hold back a change to another."""
        old = self.database
        try:
            new = self._read()
        except NoRows:
            if any(self._opener.is_cut_short(self._places[domain]) for domain in filter(old.has_rows, old.domains)):
                raise
            return old.with_rows_of(None), None
        was_shown = {*old.schema.pairs, *((domain, None) for domain in old.domains)}
        has_lost = any((own.domain, own.slot) in was_shown for own in set(new.withheld).difference(old.withheld))
        if has_lost or any(file in changed for file in self._opener.schema_files()):
            return new, None
        emptied = [domain for domain in old.domains if old.has_rows(domain) and not new.has_rows(domain)]
        if cut := [domain for domain in emptied if self._opener.is_cut_short(self._places[domain])]:
            problem = f"The {cut[0]} table has lost all its rows; restart if that is meant."
            others = [self._places[domain] for domain in old.domains if domain not in cut]
            if not any(place.startswith(str(file)) for place in others for file in changed):
                raise UniConvError(problem)
            return old.with_rows_of(new, keeping=cut), problem
        keys = {domain: old.schema.domains[domain].key for domain in old.domains}
        is_alike = all(
            new.has_rows(d) and new.schema.domains[d].key == key for d, key in keys.items() if old.has_rows(d)
        )
        if is_alike and {*old.schema.pairs} <= {*new.schema.pairs}:
            return new, None
        for domain in filter(new.has_rows, keys):
            if keys[domain] not in new.schema.domains[domain].slots:
                raise UniConvError(f"The {domain} table has lost its column {keys[domain]}; restart if that is meant.")
        return old.with_rows_of(new), None  # Conversations under way speak of the old columns.

    def _check_end(self, file: Path, now: _File) -> None:
        before = self._good.get(file)
        if now == before or not (tail := _tail(file)) or tail.endswith((b"\n", b"\r")):
            return
        *_, earlier, last = [b"", *tail.splitlines()]
        is_short = sum(map(last.count, b",;\t")) < max(map(earlier.count, b",;\t")) and b'"' not in earlier
        if is_short or (before and file in self._ended and now.size < before.size):
            raise UniConvError(f"{file} stops in the middle of a line; if it is whole, end it with a line break.")

    def _files(self) -> dict[Path, _File]:
        paths, found = table_paths(self._place) if isinstance(self._place, Path) else [], {}
        paths = [path for path in paths if path.suffix.lower() not in DATABASES or not is_own_file(path)]
        logs = [Path(f"{path}-wal") for path in paths if path.suffix.lower() in DATABASES]
        for path in (*paths, *logs, *self._opener.schema_files()):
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
        return opened.read().replace(b"\0", b"")  # UTF-16 has one beside each line break.
    return b""
