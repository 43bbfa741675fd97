"""A corpus: a schema, its tables and its dialogues."""

from dataclasses import dataclass, field

from uniconv_hf.dialogue import Dialogue, Row
from uniconv_hf.errors import UniConvError
from uniconv_hf.schema import Schema

SPLITS = ("train", "validation", "test")


@dataclass(frozen=True)
class Problem:
    """Something wrong with a user's data. The message names its file and line, and the fix."""

    message: str
    is_error: bool
    """Otherwise it only warns: training can go on."""


@dataclass(frozen=True)
class Corpus:
    schema: Schema
    tables: dict[str, list[Row]]
    splits: dict[str, list[Dialogue]]
    fingerprint: str
    """A hash of the content of the files that it was read from."""
    name: str = ""
    problems: list[Problem] = field(default_factory=list)
    schema_is_inferred: bool = False
    withheld: frozenset[str] = frozenset()
    """The words that no vocabulary may hold, in an out-of-vocabulary config."""

    def split(self, name: str) -> list[Dialogue]:
        if not self.splits.get(name):
            present = ", ".join(split for split, dialogues in self.splits.items() if dialogues)
            raise UniConvError(f"The data has no dialogues in a split {name!r}; it has {present or 'none at all'}.")
        return self.splits[name]
