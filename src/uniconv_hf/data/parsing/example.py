"""One training message with its program, and the tables that it is about."""

from dataclasses import dataclass, field
from pathlib import Path

from uniconv_hf.data.parsing.notation import as_written, tokens_of
from uniconv_hf.data.reading.lesson import Intents
from uniconv_hf.data.reading.phrasings import Table
from uniconv_hf.query.following import followed, query_tokens
from uniconv_hf.query.program import Invalid, Value
from uniconv_hf.query.program import Table as TableToken
from uniconv_hf.query.tree import Field, Link, Query
from uniconv_hf.reading import SEEKING, Context


@dataclass(frozen=True, eq=False)
class Invented:
    """Tables of which only the columns and some cells are known. Examples on the same tables share one of these."""

    tables: dict[str, Table]
    links: list[Link] = field(default_factory=list)


@dataclass(frozen=True)
class Example:
    tables: Invented | Path
    """A path is opened as a user's database is, and its domains' and slots' names are those of the programs."""
    message: str
    program: str
    previous: Query | None = None
    """The whole query that was last answered: the `query` of the example before."""
    context: Context = Context.START
    asked: Field | None = None
    """The column that the last reply asked for."""
    clauses: tuple[tuple[int, Intents], ...] = ((0, SEEKING),)
    """Where each run of characters starts, and what its words may be doing."""

    @property
    def query(self) -> Query | None:
        """The whole one after this message, with its values as they are written."""
        return followed(self.previous, as_written(self.program, self.message))

    def check(self) -> None:
        """Raises `Invalid` if a program breaks the grammar, or points at what is not there."""
        as_written(self.program, self.message)
        earlier = list(query_tokens(self.previous)) if self.previous else []
        for token in (*tokens_of(self.program, self.message), *earlier):
            if isinstance(token, Value) and token.span is None and token not in earlier:
                raise Invalid(f"the previous query lacks {token.text!r}")
            if isinstance(self.tables, Invented) and isinstance(token, Field | TableToken):
                table = self.tables.tables.get(token.table if isinstance(token, Field) else token.name)
                if table is None or (isinstance(token, Field) and token.column not in table.fields):
                    raise Invalid(f"there is no {token}")
