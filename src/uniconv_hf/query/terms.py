"""What can be told of a term without running it: its parts, its tables, its kind and its heading."""

from collections.abc import Iterator

from uniconv_hf.errors import UniConvError
from uniconv_hf.language.nouns import plural
from uniconv_hf.query import tree
from uniconv_hf.query.catalog import Catalog, Family, Kind
from uniconv_hf.query.tree import Field, Filter, Query, Statistic, Term

Aggregation = tree.Count | tree.Aggregate | tree.Share

_STATISTICS: dict[Statistic, str] = {"sum": "total", "mean": "average", "median": "median"}
_STATISTICS |= {"lowest": "lowest", "highest": "highest", "distinct_count": "number of different"}
_OF_TIMES = {"lowest": "earliest", "highest": "latest"}
_SIGNS = {"+": "plus", "-": "minus", "*": "times", "/": "divided by"}
_TIMES: dict[Family, str] = {"date": "days", "time": "minutes", "month": "months"}
"""The unit of a difference of two."""


def leaves(*nodes: Term | Filter) -> Iterator[Field | tree.Where | tree.Linked | Aggregation]:
    """What they read of the rows, without looking into an aggregate or a nested query."""
    for node in nodes:
        match node:
            case tree.DatePart():
                yield node.of
            case tree.Arithmetic() | tree.Compared():
                yield from leaves(node.left, node.right)
            case tree.AnyOf(parts) | tree.AllOf(parts):
                yield from leaves(*parts)
            case tree.Not():
                yield from leaves(node.negated)
            case Field() | tree.Where() | tree.Linked() | tree.Count() | tree.Aggregate() | tree.Share():
                yield node


def aggregations(*nodes: Term | Filter) -> list[Aggregation]:
    return [leaf for leaf in leaves(*nodes) if isinstance(leaf, Aggregation)]


def tables_in(*nodes: Term | Filter) -> list[str]:
    """Those that must be joined for them. A share's filter joins none, since that would change its whole."""
    tables = []
    for leaf in leaves(*nodes):
        match leaf:
            case Field(table) | tree.Where(table) | tree.Count(table):
                tables.append(table)
            case tree.Aggregate():
                tables += tables_in(leaf.of)
    return list(dict.fromkeys(tables))


def tables_of(query: Query) -> list[str]:
    """Its domain first."""
    terms = [*query.select, *query.groups, *(rank.term for rank in query.ranks), query.per or 0.0]
    return list(dict.fromkeys([query.domain, *tables_in(*terms, *query.filters, *query.having)]))


def first_term(query: Query, catalog: Catalog) -> Term:
    """What a nested query stands for."""
    return query.select[0] if query.select else Field(query.domain, catalog.key(query.domain))


def kind_of(term: Term, catalog: Catalog) -> Kind:
    """Raises `UniConvError` for a term that makes no sense."""
    match term:
        case Field():
            return catalog.kind(term)
        case Query():
            return kind_of(first_term(term, catalog), catalog)
        case tree.Aggregate():
            return _aggregate_kind(term, catalog)
        case tree.Arithmetic():
            return _arithmetic_kind(term, catalog)
        case tree.DatePart():
            if catalog.kind(term.of).family != "date":
                raise UniConvError(f"{catalog.label(term.of)!r} holds no dates, so it has no {term.part}.")
            return Kind("month" if term.part == "month" else "number")
        case tree.Count() | tree.Share() | float() | int():
            return Kind("number")
    raise UniConvError(f"{term!r} has no value; give a column, an aggregate, a query or a number.")


def _aggregate_kind(term: tree.Aggregate, catalog: Catalog) -> Kind:
    kind = kind_of(term.of, catalog)
    if term.statistic not in _STATISTICS or not tables_in(term.of) or aggregations(term.of):
        raise UniConvError(f"There is no {term.statistic} of {heading(term.of, catalog)!r}; take it of a column.")
    if term.statistic == "distinct_count":
        return Kind("number")
    if term.statistic in ("lowest", "highest") and kind.family != "number":
        return kind
    if kind.family in ("number", "boolean"):
        return Kind("number", kind.unit)
    if kind.family in _TIMES and term.statistic != "sum":
        return Kind(kind.family)
    raise UniConvError(f"{heading(term.of, catalog)!r} holds no numbers, so it has no {_STATISTICS[term.statistic]}.")


def _arithmetic_kind(term: tree.Arithmetic, catalog: Catalog) -> Kind:
    left, right = kind_of(term.left, catalog), kind_of(term.right, catalog)
    if term.sign in _SIGNS and {left.family, right.family} <= {"number", "boolean"}:
        return Kind("number", (left.unit or right.unit) if term.sign in "+-" else "")
    if term.sign == "-" and left.family == right.family and left.family in _TIMES:
        return Kind("number", _TIMES[left.family])
    if term.sign in ("+", "-") and left.family in _TIMES and right.family == "number":
        return Kind(left.family, _TIMES[left.family])
    names = heading(term.left, catalog), heading(term.right, catalog)
    raise UniConvError(f"{names[0]!r} {term.sign} {names[1]!r} cannot be worked out; use numbers, dates or times.")


def heading(term: Term, catalog: Catalog, domain: str | None = None) -> str:
    """Such as "average price". A column of another table than the `domain` has that table's noun."""
    match term:
        case Field():
            label, noun = catalog.label(term), catalog.noun(term.table)
            return label if domain in (None, term.table) or noun in label else f"{noun} {label}"
        case tree.Count():
            return f"number of {plural(catalog.noun(term.rows_of))}"
        case tree.Aggregate():
            name, word = heading(term.of, catalog, domain), _STATISTICS.get(term.statistic, term.statistic)
            word = _OF_TIMES.get(word, word) if kind_of(term.of, catalog).family in _TIMES else word
            is_singular = term.statistic == "distinct_count" and not name.endswith("s")
            return f"{word} {plural(name) if is_singular else name}"
        case tree.Share():
            return "percentage"
        case tree.DatePart():
            return term.part if catalog.label(term.of) == "date" else f"{term.part} of {catalog.label(term.of)}"
        case tree.Arithmetic():
            sign = _SIGNS.get(term.sign, term.sign)
            return f"{heading(term.left, catalog, domain)} {sign} {heading(term.right, catalog, domain)}"
        case Query():
            return heading(first_term(term, catalog), catalog, domain)
    return f"{term:.12g}"
