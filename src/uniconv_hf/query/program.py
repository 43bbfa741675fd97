"""What the parser writes: keywords, and pointers at tables, columns and words. docs/programs.md defines it.

The grammar is this one recursive reader. It also reads an unfinished program, which is how the search is constrained.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Protocol, TypeVar, cast

from uniconv_hf.query import tree
from uniconv_hf.query.tree import Condition, Field, Filter, Operator, Query, Statistic, Term

END = "end"
SCOPES = ("new", "same", "either")
WITHOUT_QUERY = ("none", "cannot", "policy")
STATISTICS: dict[str, Statistic] = {"kinds": "distinct_count", "sum": "sum", "mean": "mean", "median": "median"}
STATISTICS |= {"min": "lowest", "max": "highest"}
COMPARISONS: dict[str, Operator] = {"is": "in", "isnt": "not_in", ">": "more_than", ">=": "at_least"}
COMPARISONS |= {"<": "less_than", "<=": "at_most"}
OF_LETTERS: dict[str, Operator] = {"contains": "contains", "starts": "starts_with", "ends": "ends_with"}
WITHOUT_VALUE = ("yes", "no", "empty", "filled", "little", "much", "lower", "higher")
CONSTANTS = {"zero": 0.0, "one": 1.0}
_SIGNS = ("+", "-", "*", "/")
_OPEN_A_TERM = ("count", "share", "year", "month", "(", *STATISTICS, *_SIGNS)
_OPEN_A_FILTER = ("or", "and", "not", "has", "lacks", *_OPEN_A_TERM)
KEYWORDS = (
    END, *SCOPES, *WITHOUT_QUERY, "free", "hours", "compare", "select", "distinct", "all", "where", "check", "group",
    "having", "order", "asc", "desc", "limit", "place", "per", "via", "pick", "drop", "any", "unknown", "topic", ")",
    "also", "in", "notin", *COMPARISONS, *OF_LETTERS, *WITHOUT_VALUE, *CONSTANTS, *_OPEN_A_FILTER,
)  # fmt: skip
"""The parser's weights depend on this order."""


@dataclass(frozen=True)
class Table:
    name: str


@dataclass(frozen=True)
class Value:
    text: str
    span: tuple[int, int] | None = None
    """Its characters in the message; None for a constant, or a value of the previous query."""


Token = str | Table | Field | Value
_Item = TypeVar("_Item")


class Unfinished(Exception):
    """The tokens are the start of a program."""


class Invalid(ValueError):
    """No program starts with these tokens."""


@dataclass(frozen=True)
class Wish:
    """What some words state of one column."""

    field: Field
    relation: str
    values: tuple[Value, ...]
    conditions: tuple[Condition, ...]
    is_sure: bool = True
    """False if the words only resemble the cell that they were taken for."""
    is_vague: bool = False
    """The conditions are only the meaning that the words were given, as with "cheap"."""
    is_absent: bool = False
    """The words are no cell of the column."""
    guess: str = ""
    """A cell that is near enough to them to ask about."""


class Values(Protocol):
    """Reads the words that a program points at. Each method raises `Invalid` if they are not of that kind."""

    def wish(self, field: Field, relation: str, values: tuple[Value, ...]) -> Wish: ...

    def number(self, value: Value, of: Term) -> float: ...

    def place(self, value: Value) -> int:
        """From 0 for "first"."""

    def check(self, term: Term) -> None:
        """Whether its column is of a kind that it can be worked out from."""


@dataclass(frozen=True)
class Program:
    kind: Literal["none", "cannot", "policy", "rows", "free", "hours"]
    scope: str = "same"
    query: Query | None = None
    """With only the filters that the message itself states."""
    wishes: tuple[Wish, ...] = ()
    """Those behind the query's own `conditions`."""
    inner_wishes: tuple[Wish, ...] = ()
    """Those behind all its other filters."""
    checks: tuple[Wish, ...] = ()
    compares: bool = False
    asks_all: bool = False
    picks: tuple[Value, ...] = ()
    dropped: tuple[Field, ...] = ()
    indifferent: tuple[Field, ...] = ()
    unknown: tuple[Value, ...] = ()
    topics: tuple[Value, ...] = ()


def read_program(tokens: Sequence[Token], values: Values) -> Program:
    """The last token of a whole program is `END`."""
    reader = _Reader(tokens, values)
    program = reader.program()
    reader.expect(END)
    if reader.at < len(tokens):
        raise Invalid("tokens follow the end")
    return program


class _Reader:
    def __init__(self, tokens: Sequence[Token], values: Values) -> None:
        self.tokens, self.values, self.at = tokens, values, 0
        self.inner: list[Wish] = []

    def program(self) -> Program:
        if kind := self.take(*WITHOUT_QUERY):
            return Program(cast(Literal["none"], kind))
        scope, kind = self.expect(*SCOPES), self.take("free", "hours") or "rows"
        head = self.query(Query(self.pointer(Table).name), is_inner=False)
        return replace(
            head,
            kind=cast(Literal["rows"], kind),
            scope=scope,
            picks=self.pointers("pick", Value),
            dropped=self.pointers("drop", Field),
            indifferent=self.pointers("any", Field),
            unknown=self.pointers("unknown", Value),
            topics=self.pointers("topic", Value),
            inner_wishes=tuple(self.inner),
        )

    def query(self, query: Query, is_inner: bool) -> Program:
        compares, asks_all, checks = not is_inner and bool(self.take("compare")), False, ()
        if self.take("select") and not (asks_all := not is_inner and bool(self.take("all"))):
            query = replace(query, distinct=bool(self.take("distinct")), select=self.terms())
        stated = self.several(lambda: self.wish_or_filter(False), self.opens_filter) if self.take("where") else ()
        own = tuple(one for one in stated if isinstance(one, Wish) and one.field.table == query.domain)
        if is_inner:
            for wish in own:
                self.as_filter(wish)
        conditions = tuple(condition for wish in own for condition in wish.conditions)
        query = replace(query, conditions=conditions, filters=tuple(self.as_filter(f) for f in stated if f not in own))
        if not is_inner and self.take("check"):
            checks = self.several(self.checked, lambda: isinstance(self.peek(), Field))  # type: ignore[assignment]
        if self.take("group"):
            query = replace(query, groups=self.terms())
        if self.take("having"):
            query = replace(query, having=self.filters(of_groups=True))
        query = replace(self.ordered(query), via=self.pointers("via", Field))
        return Program("rows", query=query, wishes=own, checks=checks, compares=compares, asks_all=asks_all)

    def ordered(self, query: Query) -> Query:
        if self.take("order"):
            query = replace(query, ranks=self.several(self.rank, lambda: self.peek() in ("asc", "desc")))
        if self.take("limit"):
            limit = 1 if self.take("one") else self.values.number(self.pointer(Value), tree.Count(query.domain))
            if limit < 1 or limit != int(limit):
                raise Invalid("a limit is a whole number")
            query = replace(query, limit=int(limit))
        if query.ranks and self.take("place"):
            query = replace(query, offset=self.values.place(self.pointer(Value)), limit=query.limit or 1)
        return replace(query, per=self.term()) if query.ranks and query.limit and self.take("per") else query

    def rank(self) -> tree.Rank:
        descending = self.expect("asc", "desc") == "desc"
        return tree.Rank(self.term(), descending)

    def terms(self) -> tuple[Term, ...]:
        return self.several(self.term, lambda: isinstance(self.peek(), Field) or self.peek() in _OPEN_A_TERM)

    def term(self) -> Term:
        term: Term
        if isinstance(self.peek(), Field):
            return self.pointer(Field)
        match self.expect(*_OPEN_A_TERM):
            case "count":
                term = tree.Count(self.pointer(Table).name)
            case "share":
                term = tree.Share(self.as_filter(self.wish_or_filter(False)))
            case "year" | "month" as part:
                term = tree.DatePart(cast(Literal["year"], part), self.pointer(Field))
            case "(":
                term = self.inner_query()
                if len(term.select) != 1:
                    raise Invalid("a nested query gives one value")
            case "+" | "-" | "*" | "/" as sign:
                left = self.term()
                term = tree.Arithmetic(cast(Literal["+"], sign), left, self.operand(left))
            case statistic:
                term = tree.Aggregate(STATISTICS[statistic], self.term())
        self.values.check(term)
        return term

    def operand(self, left: Term) -> Term:
        if constant := self.take(*CONSTANTS):
            return CONSTANTS[constant]
        return self.values.number(self.pointer(Value), left) if isinstance(self.peek(), Value) else self.term()

    def inner_query(self) -> Query:
        query = self.query(Query(self.pointer(Table).name), is_inner=True).query
        self.expect(")")
        return cast(Query, query)

    def opens_filter(self) -> bool:
        return isinstance(self.peek(), Field) or self.peek() in _OPEN_A_FILTER

    def filters(self, of_groups: bool) -> tuple[Filter, ...]:
        return tuple(map(self.as_filter, self.several(lambda: self.wish_or_filter(of_groups), self.opens_filter)))

    def checked(self) -> Wish:
        if not isinstance(wish := self.wish_or_filter(False), Wish):
            raise Invalid("only a column's value is checked")
        return wish

    def wish_or_filter(self, of_groups: bool) -> Wish | Filter:
        if joint := self.take("or", "and"):
            self.expect("(")
            parts = self.filters(of_groups)
            self.expect(")")
            return tree.AnyOf(parts) if joint == "or" else tree.AllOf(parts)
        if self.take("not"):
            return tree.Not(self.as_filter(self.wish_or_filter(of_groups)))
        if side := self.take("has", "lacks"):
            self.expect("(")
            linked = tree.Linked(self.inner_query())
            return linked if side == "has" else tree.Not(linked)
        left = self.term()
        if not of_groups and isinstance(left, tree.Aggregate | tree.Count | tree.Share):
            raise Invalid("only a group has an aggregate")
        if side := self.take("in", "notin"):
            if not isinstance(right := self.term(), Query):
                raise Invalid("only a query has several values")
            return tree.Compared(left, "in" if side == "in" else "not_in", right)
        if isinstance(left, Field):
            return self.of_column(left, of_groups)
        return self.compared(left, self.expect(*COMPARISONS), of_groups)

    def of_column(self, field: Field, of_groups: bool) -> Wish | Filter:
        relation = self.expect(*WITHOUT_VALUE, *COMPARISONS, *OF_LETTERS, "also")
        if relation in WITHOUT_VALUE:
            return self.values.wish(field, relation, ())
        if constant := self.take(*CONSTANTS):
            return self.values.wish(field, relation, (Value(f"{CONSTANTS[constant]:.0f}"),))
        if relation in COMPARISONS and not isinstance(self.peek(), Value):
            return self.compared(field, relation, of_groups)
        values = (self.pointer(Value),)
        wish = self.values.wish(field, relation, values)
        while relation not in (">", ">=", "<", "<=") and isinstance(self.peek(), Value):
            values += (self.pointer(Value),)  # type: ignore[assignment]
            wish = self.values.wish(field, relation, values)
        return wish

    def compared(self, left: Term, relation: str, of_groups: bool) -> Filter:
        """Among rows, an aggregate on the right is taken over its whole table: "above average"."""
        right = self.operand(left)
        if not of_groups and isinstance(right, tree.Aggregate) and isinstance(right.of, Field):
            right = Query(right.of.table, select=(right,))
        return tree.Compared(left, COMPARISONS[relation], right)

    def as_filter(self, stated: Wish | Filter) -> Filter:
        if not isinstance(stated, Wish):
            return stated
        if stated.relation in ("lower", "higher", "also"):
            raise Invalid("only a plain wish can lean on the conversation")
        if not stated.conditions:
            raise Invalid("only a plain wish can be asked for again")
        self.inner.append(stated)
        parts = tuple(tree.Where(stated.field.table, condition) for condition in stated.conditions)
        return parts[0] if len(parts) == 1 else tree.AllOf(parts)

    def several(self, read: Callable[[], _Item], goes_on: Callable[[], bool]) -> tuple[_Item, ...]:
        items = [read()]
        while goes_on():
            if (item := read()) in items:
                raise Invalid("an item is repeated")
            items.append(item)
        return tuple(items)

    def pointers(self, keyword: str, kind: type[_Item]) -> tuple[_Item, ...]:
        if not self.take(keyword):
            return ()
        return self.several(lambda: self.pointer(kind), lambda: isinstance(self.peek(), kind))

    def pointer(self, kind: type[_Item]) -> _Item:
        if not isinstance(token := self.peek(), kind):
            raise Invalid(f"a {kind.__name__.lower()} is due, not {token!r}")
        self.at += 1
        return token

    def peek(self) -> Token:
        if self.at == len(self.tokens):
            raise Unfinished
        return self.tokens[self.at]

    def take(self, *keywords: str) -> str | None:
        if not isinstance(token := self.peek(), str) or token not in keywords:
            return None
        self.at += 1
        return token

    def expect(self, *keywords: str) -> str:
        if (token := self.take(*keywords)) is None:
            raise Invalid(f"one of {' '.join(keywords)} is due, not {self.peek()!r}")
        return token
