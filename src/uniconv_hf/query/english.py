"""Any query in plain English, so that a user can check a search or choose between readings.

Two queries that can give different results read differently: brackets show what belongs together, and a column of
another table is named with that table. The words are finished text, which a reply must never read as a template.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from uniconv_hf.language.measures import written
from uniconv_hf.language.nouns import plural
from uniconv_hf.query.operators import OPERATORS
from uniconv_hf.query.parts import filters_of, gives_one, is_count, is_measure
from uniconv_hf.query.tree import (
    Aggregate,
    AllOf,
    AnyOf,
    Arithmetic,
    Compared,
    Condition,
    Count,
    DatePart,
    Field,
    Filter,
    Linked,
    Not,
    Operator,
    Query,
    Rank,
    Share,
    Statistic,
    Term,
    Where,
)
from uniconv_hf.schema import Schema

Spellings = Callable[[str, str], Mapping[str, str]]
"""For a table and a column, each value's canonical form and how the table spells it."""

_STATISTICS: dict[Statistic, str] = {
    "sum": "total",
    "mean": "average",
    "median": "median",
    "lowest": "lowest",
    "highest": "highest",
}
_SIGNS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
_SPANS = {"date": "days", "time": "minutes"}
_QUOTED: tuple[Operator, ...] = ("has_words", "lacks_words", "contains", "starts_with", "ends_with")
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_EXACT_DIGITS = 6


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)


def related(operator: Operator, values: str, kind: str) -> str:
    """What follows a column of this kind, such as "at most £900" or "before 09:00"."""
    words = OPERATORS[operator]
    return ((kind in _SPANS and words.of_times) or words.english).replace("{}", values)


def ranks_of(query: Query) -> tuple[Rank, ...]:
    """All its orders, with `sort` as the first."""
    first = [Rank(Field(query.domain, query.sort.column), query.sort.descending)] if query.sort else []
    return (*first, *query.ranks)


class English:
    """Speaks from one table, whose own columns need no more than their labels."""

    def __init__(self, schema: Schema, domain: str, spellings: Spellings | None = None) -> None:
        self._schema, self._domain, self._spellings = schema, domain, spellings

    def query(self, query: Query) -> str:
        """Such as "the average price of cars with fuel Diesel, for each make"."""
        own = self._of(query.domain)
        wishes = own.filters(filters_of(query))
        return ", ".join([own._head(query) + f" with {wishes}" * bool(wishes), *own._clauses(query)])

    def filters(self, filters: Sequence[Filter], is_alone: bool = True) -> str:
        """To follow "with". Without `is_alone`, other wishes stand beside them."""
        return " and ".join(self._filter(one, is_alone and len(filters) == 1) for one in filters)

    def paths(self, via: Sequence[Field]) -> str:
        return f"by way of the {listed([self._field(field) for field in via])}" if via else ""

    def term(self, term: Term) -> str:
        """Without an article."""
        match term:
            case Field():
                return self._field(term)
            case Count():
                return f"number of {plural(self._noun(term.rows_of))}"
            case Aggregate(statistic="distinct_count"):
                return f"number of different {self._operand(term.of)} values"
            case Aggregate():
                return f"{self.statistic(term)} {self._operand(term.of)}"
            case Share():
                return f"percentage (with {self.filters([term.meeting])})"
            case DatePart():
                return f"{term.part} of the {self._field(term.of)}"
            case Arithmetic():
                return f"{self._operand(term.left)} {_SIGNS[term.sign]} {self._operand(term.right)}"
            case Query():
                return self._operand(term)
        return _exactly(term)

    def statistic(self, term: Aggregate) -> str:
        """Such as "average", or "latest" for the highest date."""
        word = _STATISTICS[term.statistic]
        return {"lowest": "earliest", "highest": "latest"}.get(word, word) if self._kind(term.of) in _SPANS else word

    def value(self, term: Term, value: str | float | None) -> str:
        """One of a term's values, with its unit. A cell's number keeps its digits, and a computed one is rounded."""
        if value is None or isinstance(value, str):
            return "unknown" if value is None else value
        if is_count(term):
            return f"{value:,.0f}"
        return (_exactly if isinstance(term, Field) else written)(value, self._unit(term))

    def placed(self, rank: Rank, offset: int) -> str:
        """Such as "second highest price"."""
        return f"{f'{_ordinal(offset)} ' * bool(offset)}{self.extreme(rank)}"

    def extreme(self, rank: Rank) -> str:
        """Such as "lowest price"."""
        kind = self._kind(rank.term)
        if kind in _SPANS:
            words = "earliest", "latest"
        elif kind in ("name", "place", "code", "prose", "list") or (kind == "category" and not self._has_steps(rank)):
            words = "alphabetically first", "alphabetically last"
        else:
            words = "lowest", "highest"
        return f"{words[rank.descending]} {self._operand(rank.term)}"

    def _of(self, domain: str) -> "English":
        return English(self._schema, domain, self._spellings)

    def _head(self, query: Query) -> str:
        nouns = plural(self._noun(query.domain))
        terms = [term for term in query.select if term not in query.groups]
        if not query.select:
            return "different " * query.distinct + nouns
        if not terms:
            return f"each {listed([self.term(term) for term in query.select])} of {nouns}"
        if gives_one(query) and not any(map(is_measure, terms)):
            return listed([self.term(term) for term in terms]) + f", for {nouns}" * bool(filters_of(query))
        terms.sort(key=lambda term: term == Count(query.domain))
        named = [self.term(term) for term in terms]
        head = f"each different {listed(named)}" if query.distinct else listed([f"the {name}" for name in named])
        return head if terms[-1] == Count(query.domain) else f"{head} of {nouns}"

    def _clauses(self, query: Query) -> list[str]:
        """All that follows the wishes: the groups, their conditions, the order and the paths."""
        is_headed = bool(query.select) and all(term in query.groups for term in query.select)
        told = [self.term(term) for term in query.groups if term in query.select and not is_headed]
        untold = [self.term(term) for term in query.groups if term not in query.select]
        clauses = [
            f"for each {listed(told)}" * bool(told),
            f"grouped by {listed(untold)}" * bool(untold),
            f"only groups with {self.filters(query.having)}" * bool(query.having),
            self._order(query),
            self.paths(query.via),
        ]
        return [clause for clause in clauses if clause]

    def _order(self, query: Query) -> str:
        limit, offset, ranks = query.limit, query.offset, ranks_of(query)
        extremes = ", then the ".join(self.extreme(rank) for rank in ranks)
        within = f" within each {self.term(query.per)}" if query.per is not None else ""
        if limit == 1 and offset < len(_ORDINALS):
            place = f"one with the {f'{_ordinal(offset)} ' * bool(offset)}{extremes}" if ranks else _ordinal(offset)
            return f"taking the {place}{within}"
        skipped = f"after the first {offset:,}" * bool(offset)
        if limit is None:
            return " ".join(filter(None, [f"starting with the {extremes}" * bool(ranks), skipped])) + within
        taken = f"{limit:,} with the {extremes}" if ranks else f"{'next' if offset else 'first'} {limit:,}"
        return f"taking the {taken} {skipped}".rstrip() + within

    def _filter(self, filter: Filter, is_alone: bool) -> str:
        match filter:
            case Where():
                return self._condition(filter.table, filter.condition)
            case Compared():
                return self._compared(filter)
            case Linked():
                return f"at least one {self._linked(filter.to)}"
            case Not(negated=Linked() as linked):
                return f"no {self._linked(linked.to)}"
            case Not():
                return f"anything but {self._filter(filter.negated, False)}"
        is_any = isinstance(filter, AnyOf)
        parts = filter.parts if isinstance(filter, AllOf) else filter.options
        text = (" or " if is_any else " and ").join(self._filter(part, False) for part in parts)
        return text if is_alone else f"({text})"

    def _linked(self, query: Query) -> str:
        own = self._of(query.domain)
        details = [*filter(None, [own.filters(filters_of(query))]), *own._clauses(replace(query, select=()))]
        return self._noun(query.domain) + f" ({', '.join(details)})" * bool(details)

    def _condition(self, table: str, condition: Condition) -> str:
        field, operator = Field(table, condition.column), condition.operator
        values = [f'"{value}"' if operator in _QUOTED else self._stated(field, value) for value in condition.values]
        return f"{self._field(field)} {related(operator, listed(values, 'or'), self._kind(field))}"

    def _compared(self, compared: Compared) -> str:
        left, right = compared.left, compared.right
        if isinstance(right, float | int):
            other = f"{right:,g}" if is_count(left) else _exactly(right, self._unit(left))
        else:
            other = self._operand(right) if isinstance(right, Query) else f"the {self._operand(right)}"
        if compared.operator == "in":
            other = f"{'among' if isinstance(right, Query) and _has_several(right) else 'equal to'} {other}"
        return f"{self.term(left)} {related(compared.operator, other, self._kind(left))}"

    def _operand(self, term: Term) -> str:
        if isinstance(term, Query):
            is_bare = term == Query(term.domain, select=term.select)
            return self.query(term) if is_bare else f"({self.query(term)})"
        return f"({self.term(term)})" if isinstance(term, Arithmetic) else self.term(term)

    def _stated(self, field: Field, value: str) -> str:
        """A wish's value, with its unit or as its column spells it."""
        slot = self._schema.slot(field.table, field.column)
        if slot.kind == "number":
            is_bare = value.removeprefix("-").replace(".", "", 1).isdecimal()
            return _exactly(float(value), slot.unit) if is_bare else value
        known = self._spellings(field.table, field.column) if self._spellings and value.islower() else {}
        cell = known.get(self._schema.spelling(value), value)
        value = cell if cell.lower() == value else value
        return f'"{value}"' if any(joint in value for joint in (" or ", " and ", ", ", "(")) else value

    def _field(self, field: Field) -> str:
        label = self._schema.label(field.table, field.column)
        return label if field.table == self._domain else f"{self._noun(field.table)}'s {label}"

    def _noun(self, table: str) -> str:
        return self._schema.noun(table) if table in self._schema.domains else table

    def _kind(self, term: Term) -> str:
        if isinstance(term, Aggregate) and term.statistic in ("lowest", "highest"):
            return self._kind(term.of)
        if isinstance(term, Field):
            return self._schema.slot(term.table, term.column).kind
        return "date" if isinstance(term, DatePart) else "number"

    def _has_steps(self, rank: Rank) -> bool:
        return not isinstance(rank.term, Field) or bool(self._schema.slot(rank.term.table, rank.term.column).values)

    def _unit(self, term: Term) -> str:
        match term:
            case Field():
                return self._schema.slot(term.table, term.column).unit
            case Aggregate() if not is_count(term):
                return self._unit(term.of)
            case Share():
                return "%"
            case Query() if term.select:
                return self._unit(term.select[0])
            case Arithmetic(sign="-") if self._kind(term.left) in _SPANS and not isinstance(term.left, DatePart):
                return _SPANS[self._kind(term.left)]
            case Arithmetic():
                left, right = self._unit(term.left), self._unit(term.right)
                if term.sign in "+-":
                    return left if left == right or isinstance(term.right, float | int) else ""
                return left if isinstance(term.right, float | int | Count) else ""
        return ""


def _ordinal(offset: int) -> str:
    return _ORDINALS[offset] if offset < len(_ORDINALS) else f"no. {offset + 1:,}"


def _has_several(query: Query) -> bool:
    return query.limit != 1 and not gives_one(query)


def _exactly(number: float, unit: str = "") -> str:
    """As `written`, but with the digits that it would round away."""
    if round(number, 2) == round(number, _EXACT_DIGITS):
        return written(number, unit)
    return written(1, unit).replace("1", f"{number:.{_EXACT_DIGITS}f}".rstrip("0"), 1)
