"""One database of a corpus, with the query that each of its SQL statements is read as."""

from dataclasses import dataclass
from pathlib import Path

from uniconv_hf.data.parsing.sets import Unconvertible
from uniconv_hf.data.parsing.sql import queries_of
from uniconv_hf.query.tree import Field, Query
from uniconv_hf.tables.database import Database


@dataclass(frozen=True)
class Gold:
    query: Query


class Corpus:
    def __init__(self, file: Path) -> None:
        self.file, self.database = file, Database.open(file)
        self.links = self.database.links
        domains = self.database.schema.domains
        slots = {Field(d, name): slot for d in self.database.domains for name, slot in domains[d].slots.items()}
        self.dates = {field for field, slot in slots.items() if slot.kind == "date"}
        self._known: dict[str, Gold | Unconvertible] = {}

    def gold(self, sql: str) -> Gold:
        if sql not in self._known:
            try:
                self._known[sql] = Gold(next(queries_of(sql, self.database, self.links)))
            except Unconvertible as error:
                self._known[sql] = error
        if isinstance(found := self._known[sql], Unconvertible):
            raise found
        return found
