"""What a reader finds in a user's files, before any of it is checked against a schema."""

from dataclasses import dataclass, field
from pathlib import Path

from uniconv_hf.data.corpus import Problem
from uniconv_hf.dialogue import Dialogue, Pair
from uniconv_hf.schema import Schema

MAX_TURNS = 200
MALFORMED = (ValueError, KeyError, TypeError, AttributeError, RecursionError)
"""What JSON of another shape raises as it is read."""


@dataclass(frozen=True)
class Entry:
    place: str
    """Its file, and its line or position there."""
    split: str
    dialogue: Dialogue


@dataclass(frozen=True)
class Declared:
    """What an ontology says of a slot."""

    tracked: bool
    closed_values: list[str]


@dataclass
class Draft:
    entries: list[Entry] = field(default_factory=list)
    schema: Schema | None = None
    declared: dict[Pair, Declared] = field(default_factory=dict)
    table_files: list[Path] = field(default_factory=list)
    sources: list[Path] = field(default_factory=list)
    """The files of its dialogues and its schema."""
    problems: list[Problem] = field(default_factory=list)

    def error(self, place: object, message: str) -> None:
        self.problems.append(Problem(f"{place}: {message}", is_error=True))

    def warn(self, place: object, message: str) -> None:
        self.problems.append(Problem(f"{place}: {message}", is_error=False))

    def add(self, place: str, split: str, dialogue: Dialogue) -> None:
        if len(dialogue.turns) > MAX_TURNS:
            self.error(place, f"the dialogue is over the limit of {MAX_TURNS} turns; split it.")
        elif not dialogue.turns:
            self.warn(place, "the dialogue has no turns and is left out; give it some, or remove it.")
        else:
            self.entries.append(Entry(place, split, dialogue))
