"""A search, as data. The database runs it."""

from dataclasses import dataclass
from typing import Literal

from uniconv_hf.schema import Slot

Operator = Literal["in", "not_in", "at_least", "more_than", "at_most", "less_than", "has_words", "lacks_words"]
LOWER_BOUNDS: tuple[Operator, ...] = ("at_least", "more_than")
UPPER_BOUNDS: tuple[Operator, ...] = ("at_most", "less_than")
BOUNDS = LOWER_BOUNDS + UPPER_BOUNDS
_SIGNS = {"in": "=", "not_in": "!=", "at_least": ">=", "more_than": ">", "at_most": "<=", "less_than": "<"}
_SIGNS |= {"has_words": "~", "lacks_words": "!~"}


def state_operator(slot: Slot) -> Operator:
    """What a slot's value means in a state."""
    return "at_least" if slot.filter == "at_least" else "at_most" if slot.filter == "at_most" else "in"


@dataclass(frozen=True)
class Condition:
    column: str
    operator: Operator
    values: tuple[str, ...]
    """`in` is met by any of them, and `not_in` by a known cell that is none of them. A bound has one.

    `has_words` is met by a cell that holds all the words of any of them, and `lacks_words` by every other row.
    """


def in_signs(condition: Condition) -> str:
    """Such as `price<10000`."""
    return f"{condition.column}{_SIGNS[condition.operator]}{'|'.join(condition.values)}"


@dataclass(frozen=True)
class Order:
    column: str
    descending: bool = False


@dataclass(frozen=True)
class Query:
    domain: str
    conditions: tuple[Condition, ...] = ()
    """A row matches if it meets them all."""
    sort: Order | None = None
    """Without one, the rows nearest to a bound come first, and the rest keep the table's order."""
