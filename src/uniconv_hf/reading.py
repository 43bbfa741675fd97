"""What the reader is shown and what it answers in. Its weights depend on the order of each enumeration."""

from dataclasses import dataclass
from enum import IntEnum, StrEnum

Intent = IntEnum(
    "Intent",
    "FIND ASK BOOK MUSE DECLINE HEDGE YES NO PICK ANOTHER UNDO CLEAR LIST COUNT COMPARE CHANGE CANCEL STATUS HUMAN "
    "HELP THANKS BYE CHAT OTHER",
    start=0,
)
"""What a clause does. phrasings/README.md defines each."""

Role = IntEnum(
    "Role", "NONE IS ALSO NOT MIN OVER MAX UNDER OLD ANY SAME ASK CHECK LOW HIGH LOWER HIGHER NTH THING", start=0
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


@dataclass(frozen=True)
class Column:
    """All that the reader knows of a column, so that no weight depends on a table."""

    label: str
    kind: Kind
    cells: tuple[str, ...] = ()
    """A few of them."""
    is_detail: bool = False
    """It belongs to a booking, not to the rows."""
