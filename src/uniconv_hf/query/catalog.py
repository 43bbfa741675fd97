"""What the compiler must know of the tables, and what it asks of them in return.

DuckDB holds no text. A column is given to it as several arrays of numbers, its views, and a condition on text is first
looked up among the column's distinct cells. So matching follows the cell index, and replies keep each cell's spelling.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from uniconv_hf.query.tree import Condition, Field, Link

Family = Literal["number", "date", "time", "month", "step", "boolean", "text"]
"""A step is one of a scale, such as small, medium and large."""


@dataclass(frozen=True)
class Kind:
    """Of a term's values."""

    family: Family
    unit: str = ""
    cells_of: Field | None = None
    """The column whose cells they are, unless they are worked out."""


@dataclass(frozen=True)
class View:
    """A number for each row, which is NULL for an empty cell.

    - `cell`: its place among the distinct cells, and 0 for an empty one.
    - `key`: the place of the first cell that means the same.
    - `number`: its amount, its day, its minute or its step; `day`, `month` and `year` are parts of a date.
    - `order`: its number, or else its place in the alphabet.
    - `link`: the `cell` that it refers to.
    """

    name: Literal["cell", "key", "number", "day", "month", "year", "order", "link"]
    like: Field | None = None
    """The column whose keys, order or cells it is given in, so that two columns can be compared."""


@dataclass(frozen=True)
class Relation:
    """A table's rows, or one row for each item of one of its list columns."""

    table: str
    items_of: str = ""


@dataclass(frozen=True)
class Lookup:
    """The distinct cells that meet a condition, or those that do not, whichever are fewer."""

    cells: list[int]
    is_negated: bool


class Catalog(Protocol):
    @property
    def links(self) -> Sequence[Link]: ...

    def columns(self, table: str) -> list[str]:
        """Those that have cells. This and `kind` raise `UniConvError` for an unknown name."""

    def kind(self, field: Field) -> Kind: ...

    def key(self, table: str) -> str: ...

    def label(self, field: Field) -> str: ...

    def noun(self, table: str) -> str: ...

    def is_list(self, field: Field) -> bool: ...

    def is_to_one(self, link: Link, towards: str) -> bool:
        """Whether a row meets at most one row of the table at this end of the link."""

    def bounded(self, table: str) -> list[str]:
        """The columns in which the rows nearest to a bound come first."""

    def look_up(self, table: str, condition: Condition) -> Lookup | float:
        """For a bound, its `number`, which is NaN if it has none."""
