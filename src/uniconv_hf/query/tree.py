"""A question to the tables, as data. `Query(domain, conditions, sort)` is a search, and the other fields widen it.

A term is something that has a value, and a filter something that holds or not. Both may name columns of any table:
joins follow the links. A filter on an empty cell does not hold, and `Not` turns that into true.
"""

from dataclasses import KW_ONLY, dataclass
from typing import Literal

from uniconv_hf.schema import Slot

Operator = Literal[
    "in", "not_in", "at_least", "more_than", "at_most", "less_than", "has_words", "lacks_words",
    "contains", "starts_with", "ends_with", "is_empty", "is_filled",
]  # fmt: skip
Statistic = Literal["distinct_count", "sum", "mean", "median", "lowest", "highest"]
LOWER_BOUNDS: tuple[Operator, ...] = ("at_least", "more_than")
UPPER_BOUNDS: tuple[Operator, ...] = ("at_most", "less_than")
BOUNDS = LOWER_BOUNDS + UPPER_BOUNDS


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
    `contains`, `starts_with` and `ends_with` look at letters, whatever their case. The last two take no value.
    """


@dataclass(frozen=True)
class Order:
    column: str
    descending: bool = False


@dataclass(frozen=True)
class Field:
    table: str
    column: str


@dataclass(frozen=True)
class Count:
    """How many different rows of a table there are, however often a join repeats them."""

    rows_of: str


@dataclass(frozen=True)
class Aggregate:
    """Each row counts once, however often a join repeats it. Empty cells are left out."""

    statistic: Statistic
    of: "Term"


@dataclass(frozen=True)
class Share:
    """The percentage of the domain's matching rows, or of a group's, that also meet a filter."""

    meeting: "Filter"


@dataclass(frozen=True)
class DatePart:
    part: Literal["year", "month"]
    """A month is one of a certain year."""
    of: Field


@dataclass(frozen=True)
class Arithmetic:
    """The difference of two dates is in days, and that of two times in minutes."""

    sign: Literal["+", "-", "*", "/"]
    left: "Term"
    right: "Term"


@dataclass(frozen=True)
class Where:
    """A condition on a column of any table."""

    table: str
    condition: Condition


@dataclass(frozen=True)
class Compared:
    """Of a query on the right, `in` and `not_in` take all values, and a bound takes the first."""

    left: "Term"
    operator: Operator
    right: "Term"


@dataclass(frozen=True)
class Linked:
    """Some row that this query finds is linked to the row in hand. Its groups are made of those linked rows alone."""

    to: "Query"


@dataclass(frozen=True)
class AnyOf:
    options: tuple["Filter", ...]


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Filter", ...]


@dataclass(frozen=True)
class Not:
    negated: "Filter"


@dataclass(frozen=True)
class Rank:
    term: "Term"
    descending: bool = False


@dataclass(frozen=True)
class Query:
    domain: str
    """The table whose rows it is about."""
    conditions: tuple[Condition, ...] = ()
    """On the domain's own columns. A row matches if it meets them all, and all `filters`."""
    sort: Order | None = None
    """Without one, the rows nearest to a bound come first, and the rest keep the table's order."""
    _: KW_ONLY
    filters: tuple["Filter", ...] = ()
    select: tuple["Term", ...] = ()
    """Without any, the result is the domain's rows, each once."""
    distinct: bool = False
    groups: tuple["Term", ...] = ()
    """A column that is selected beside them, and is not among them, gives its cell of a group's first row."""
    having: tuple["Filter", ...] = ()
    ranks: tuple[Rank, ...] = ()
    """Further orders, after `sort`. Empty cells come last."""
    limit: int | None = None
    offset: int = 0
    per: "Term | None" = None
    """The limit and the offset then count within each of its values: the best of each group."""
    via: tuple[Field, ...] = ()
    """Where several paths join two tables, the referring columns to go by."""


Term = Field | Count | Aggregate | Share | DatePart | Arithmetic | Query | float
"""A query stands for the first value of its result, which does not depend on the row in hand."""
Filter = Where | Compared | Linked | AnyOf | AllOf | Not


@dataclass(frozen=True)
class Link:
    """Each cell of `source` is one of `target`, as with a foreign key."""

    source: Field
    target: Field


@dataclass(frozen=True)
class Answer:
    columns: list[str]
    rows: list[tuple[str | float | None, ...]]
    """Numbers are numbers, in their column's unit. Other cells keep their spelling, and an empty one is None."""
