"""What the reader is shown and what it answers in. Its weights depend on the order of each enumeration."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum, StrEnum

from uniconv_hf.language.text import value_keys

CELLS_SHOWN = 4

Intent = IntEnum(
    "Intent",
    "FIND ASK BOOK MUSE DECLINE HEDGE YES NO PICK ANOTHER UNDO CLEAR LIST COUNT COMPARE CHANGE CANCEL STATUS HUMAN "
    "HELP THANKS BYE CHAT OTHER",
    start=0,
)
"""What a clause does. phrasings/README.md defines each."""

SEEKING = frozenset(Intent[name] for name in ("FIND", "ASK", "LIST", "COUNT", "COMPARE"))
"""The clauses that put a question to the tables."""
Role = IntEnum(
    "Role",
    "NONE IS ALSO NOT MIN OVER MAX UNDER OLD ANY SAME ASK CHECK LOW HIGH LOWER HIGHER NTH THING "
    "LITTLE MUCH MEAN TOTAL KINDS TOP WHOLE",
    start=0,
)
"""What a span does. phrasings/README.md defines each."""

Kind = IntEnum("Kind", "NAME PLACE CATEGORY YESNO NUMBER TIME DAY TEXT", start=0)

Hint = IntEnum("Hint", "NONE CELL LABEL NOUN", start=0)
"""What the tables say of a word: it is part of a cell, of a column's label, or of a noun for a row."""


class Context(StrEnum):
    """What the assistant last did."""

    START = "start"
    OFFER = "offer"
    LIST = "list"
    NOMATCH = "nomatch"
    ASK = "ask"
    INVITE = "invite"
    NEED = "need"
    PROPOSE = "propose"
    BOOKED = "booked"
    MORE = "more"
    FAILED = "failed"
    CANCEL = "cancel"


@dataclass(frozen=True)
class Column:
    """All that the reader knows of a column, so that no weight depends on a table."""

    label: str
    kind: Kind
    cells: tuple[str, ...] = ()
    """A few of them."""
    is_detail: bool = False
    """It belongs to a booking, not to the rows."""


CONTACT_COLUMN = Column("your name", Kind.NAME, ("Sam Taylor", "Priya", "Okafor", "Maria Rossi"), is_detail=True)
"""It joins a table's columns where a booking is made in someone's name."""


def word_hints(
    keys: Sequence[str], in_cells: Container[int], labels: Container[str], nouns: Container[str]
) -> list[Hint]:
    """`keys` are a message's words, `in_cells` the places of those that spell a cell, and the rest `hint_keys`."""
    stems = [key.removesuffix("s") for key in keys]
    return [
        Hint.CELL if at in in_cells else Hint.NOUN if stem in nouns else Hint.LABEL if stem in labels else Hint.NONE
        for at, stem in enumerate(stems)
    ]


def hint_keys(texts: Iterable[str]) -> set[str]:
    return {key.removesuffix("s") for text in texts for key in value_keys(text) if len(key) > 2}
