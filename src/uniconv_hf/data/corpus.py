"""A corpus: a schema, its tables and its dialogues."""

from dataclasses import dataclass

from uniconv_hf.dialogue import Dialogue, Row
from uniconv_hf.errors import UniConvError
from uniconv_hf.schema import Schema


@dataclass(frozen=True)
class Corpus:
    schema: Schema
    tables: dict[str, list[Row]]
    splits: dict[str, list[Dialogue]]
    fingerprint: str
    """A hash of the content of the files that it was read from."""

    def split(self, name: str) -> list[Dialogue]:
        if not self.splits.get(name):
            present = ", ".join(split for split, dialogues in self.splits.items() if dialogues)
            raise UniConvError(f"The data has no dialogues in a split {name!r}; it has {present or 'none at all'}.")
        return self.splits[name]
