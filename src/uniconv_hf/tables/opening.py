"""Reads the tables at a path or a URL for an audience, under the schema.yaml that speaks of them, again and again."""

import logging
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from uniconv_hf.errors import UniConvError
from uniconv_hf.language.text import identifier, plain_name
from uniconv_hf.schema import Schema
from uniconv_hf.tables.audience import Audience, Gate, Reason, Withheld
from uniconv_hf.tables.fitting import Fitted, fit, fits_domain
from uniconv_hf.tables.folder import domain_of
from uniconv_hf.tables.headers import noun_of
from uniconv_hf.tables.postgres import PostgresTables
from uniconv_hf.tables.schema_mark import check_schema_mark
from uniconv_hf.tables.sheet import NoRows, Sheet
from uniconv_hf.tables.sheets import DATABASES, SUFFIXES, WORKBOOKS, holds_table, read_sheets
from uniconv_hf.tables.sqlite_file import column_names, read_sqlite_sheets, table_names
from uniconv_hf.tables.stated import SCHEMA_FILE, Stated, is_schema_file, read_stated, schemas_beside, schemas_in

logger = logging.getLogger(__name__)

MAX_TABLES = 100


class Opener:
    def __init__(
        self, place: Path | PostgresTables, trained: Schema, schema: Schema | Path | None, audience: Audience
    ) -> None:
        """Without a `schema`, whole or in a file, one is looked for beside the path."""
        if isinstance(schema, Path) and not schema.is_file():
            raise UniConvError(f"No schema at {str(schema)!r}; give the {SCHEMA_FILE} that `uniconv init` wrote.")
        self.place, self._given, self._gate = place, schema, Gate(audience)
        self._model = schema if isinstance(schema, Schema) else trained
        self._trained, self._stated = self._model, Stated()
        """What the last good schema said."""
        if isinstance(schema, Schema) and schema.complete:
            self._stated = Stated(is_complete=True)
            for name, spec in schema.domains.items():
                self._stated.domains[name] = {"slots": {slot: {} for slot in spec.slots}}
        self._file: Path | None = None
        self._unread: list[Withheld] = []
        self._hidden: list[Sheet] = []
        """The tables of a folder's databases that the schema hides, of which another file may be an export."""
        self._whole: list[str] = []
        """The workbooks, databases and tables of the last reading that cannot have been cut short."""
        self._last: list[Sheet] = []
        """The tables of the last reading that succeeded, as their files had them."""

    def read(self) -> Fitted:
        place, self._unread, self._hidden, self._whole = self.place, [], [], []
        self.read_schema()
        if isinstance(place, Path) and not place.exists():
            raise UniConvError(f"No folder of tables at {str(place)!r}, and no file; give a table or a folder of them.")
        sheets = self._folder(place) if isinstance(place, Path) else self._server(place)
        self._whole += [sheet.place for sheet in sheets if len(sheet)]
        fitted = fit(sheets, self._trained, self._stated, self._gate, self._unread, self._hidden)
        self._last = sheets
        return fitted

    def read_with(self, workbooks: Mapping[Path, list[Sheet]]) -> Fitted:
        """The last good tables, but for those of some workbooks."""
        places = tuple(f"{file}, " for file in workbooks)
        sheets = [sheet for sheet in self._last if not sheet.place.startswith(places)]
        sheets += [sheet for own in workbooks.values() for sheet in own]
        return fit(sheets, self._trained, self._stated, self._gate, self._unread, self._hidden)

    def is_cut_short(self, place: str) -> bool:
        """Of a table that the last reading lacked. A file with no rows is likelier half written than meant."""
        return not any(place.startswith(whole) for whole in self._whole)

    @property
    def hidden(self) -> list[tuple[str, str | None]]:
        """The domains and slots that the last good schema hides, with None for a whole table."""
        parts = [(name, {None: own, **own["slots"]}) for name, own in self._stated.domains.items()]
        return [(name, slot) for name, own in parts for slot, fields in own.items() if fields.get("hidden")]

    def schema_files(self) -> list[Path]:
        """Once one is in force, another folder's never takes its place."""
        if self._given is not None or not isinstance(self.place, Path):
            return [self._given] if isinstance(self._given, Path) and self._given.is_file() else []
        return schemas_in(self._file.parent) if self._file else schemas_beside(self.place)

    def read_schema(self) -> None:
        files = self.schema_files()
        if files[1:]:
            raise UniConvError(f"{files[0]} and {files[1].name} are both schemas; merge them into one.")
        if files:
            self._trained, self._stated = read_stated(files[0], self._model)
            self._file = files[0]
        elif self._file:
            logger.warning("%s is missing. What it said stays in force; put it back before a restart.", self._file)
        if self._gate.is_public and not isinstance(self._given, Schema):
            place = str(self.place.resolve()) if isinstance(self.place, Path) else self.place.place
            check_schema_mark(place, self._file, self._stated.is_complete or bool(self.hidden))

    @property
    def _known(self) -> list[str]:
        known = [*self._stated.domains, *(name for name, spec in self._trained.domains.items() if spec.key)]
        return known + [str(own["table"]) for own in self._stated.domains.values() if "table" in own]

    @property
    def _lists_tables(self) -> bool:
        return self._file is not None and not self._stated.only_publishes

    def _folder(self, path: Path) -> list[Sheet]:
        """A file that cannot be read is only left out if it is not called after a known domain, or is not in use."""
        files, known = table_paths(path), self._known
        if len(files) > MAX_TABLES:
            raise UniConvError(f"{path} is over the limit of {MAX_TABLES} tables; give a folder with fewer.")
        has_known = any(domain_of(file.stem, known) for file in files)
        sheets = []
        for file in files:
            suffix = file.suffix.lower()
            try:
                is_stored = suffix not in (*SUFFIXES, *WORKBOOKS, ".txt", ".jsonl")
                sheets += self._stored(file, has_known, len(files) == 1) if is_stored else read_sheets(file)
                self._whole += [f"{file}, "] * (is_stored or suffix in WORKBOOKS)
            except UniConvError as error:
                is_spare = has_known or (isinstance(error, NoRows) and len(files) > 1)
                if (not is_spare or domain_of(file.stem, known)) and not self._gate.is_unused(str(file)):
                    raise
                logger.warning("%s It is left out.", error)
        if not sheets and not self._unread:
            raise UniConvError(
                f"{path} has no table; give a CSV, TSV, JSON, Excel or SQLite file, or a folder with one."
            )
        return sheets

    def _stored(self, file: Path, has_known: bool, is_alone: bool) -> list[Sheet]:
        only_known, names = has_known and not (is_alone or self._stated.only_publishes), table_names(file)
        wanted = self._wanted(file, names, partial(column_names, file), only_known)
        if self._gate.is_public and not is_alone:
            for name in (name for name in names if self._choice(name, self._known)[1]):
                with suppress(UniConvError):
                    self._hidden += read_sqlite_sheets(file, {name}.__contains__)
        return read_sqlite_sheets(file, wanted.__contains__)

    def _server(self, server: PostgresTables) -> list[Sheet]:
        wanted = self._wanted(server.place, server.names(), server.columns, self._lists_tables)
        if len(wanted) > MAX_TABLES or not (wanted or self._unread):
            problem = f"over {MAX_TABLES} tables" if wanted else "no table"
            raise UniConvError(f"{server.place} has {problem} that this user may read; grant SELECT on those to offer.")
        server.read = wanted
        self._whole.append(server.place)
        return server.sheets()

    def _wanted(
        self, place: object, names: list[str], columns_of: Callable[[str], list[str]], only_known: bool
    ) -> list[str]:
        """A program's database holds more than its users should see. So where some tables are known, the rest stay out.

        If only the trained schema knows them, one of them must have its domain's columns as well as its name.
        """
        known, trained = self._known, self._trained
        wanted = [name for name in names if domain_of(name, known)]
        if not (self._lists_tables or only_known):
            domains = {name: domain for name in wanted if (domain := domain_of(name, known)) in trained.domains}
            is_meant = any(fits_domain(columns_of(name), str(domain), trained) for name, domain in domains.items())
            wanted = wanted if is_meant else []
        wanted = wanted or ([] if only_known else names)
        if others := [name for name in names if name not in wanted]:
            logger.warning("%s also has %s; to use a table, list it in %s.", place, ", ".join(others), SCHEMA_FILE)
        return [name for name in wanted if not self._is_withheld(name, known)]

    def _is_withheld(self, table: str, known: Collection[str]) -> bool:
        """Such a table's size and its cells cannot stop the others from being read."""
        domain, hidden = self._choice(table, known)
        reason = Reason.SCHEMA if hidden else self._gate.by_name(table) if hidden is None else None
        self._unread += [Withheld(domain, None, reason)] if reason else []
        return reason is not None

    def _choice(self, table: str, known: Collection[str]) -> tuple[str, bool | None]:
        """A table's domain, and the schema's `hidden` for it."""
        stated = self._stated.domains
        domain = next(
            (name for name in stated if identifier(str(stated[name].get("table"))) == identifier(table)), None
        )
        domain = domain or domain_of(table, known) or plain_name(noun_of(table) or table)
        return domain, stated.get(domain, {}).get("hidden", getattr(self._trained.domains.get(domain), "hidden", None))


def table_paths(path: Path) -> list[Path]:
    """Without hidden files and spreadsheets' lock files."""
    if not path.is_dir():
        return [path]
    suffixes = (*SUFFIXES, *WORKBOOKS, *DATABASES)
    files = [file for file in sorted(path.iterdir()) if not (file.name.startswith((".", "~")) or is_schema_file(file))]
    return [f for f in files if f.suffix.lower() in suffixes or (f.suffix.lower() == ".txt" and holds_table(f))]
