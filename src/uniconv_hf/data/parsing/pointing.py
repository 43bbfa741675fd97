"""Writes a query as the program of a message: its values point at words, and its items follow the words' order."""

import calendar
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import TypeVar

from uniconv_hf.data.parsing.locating import Span, places_of, with_unit
from uniconv_hf.data.parsing.notation import quoted
from uniconv_hf.data.parsing.sets import Unconvertible
from uniconv_hf.language.text import split_words, stem
from uniconv_hf.query import tree
from uniconv_hf.query.following import query_tokens, tokens_of
from uniconv_hf.query.program import OF_LETTERS, Table, Token, Value
from uniconv_hf.query.tree import Field, Filter, Query, Term, Where

_Node = TypeVar("_Node", bound=Term | Filter)
_CONSTANTS = {"0": "zero", "1": "one"}
_PERIOD = re.compile(rf"(?i)\d{{4}}|{'|'.join(calendar.month_name[1:])}")
_ABOVE = re.compile(r"(?i)\b(?:(?:more|greater|higher|larger|bigger) than|above|over|after) \W?$")
_BELOW = re.compile(r"(?i)\b(?:(?:less|lesser|fewer|lower|smaller) than|below|under|before) \W?$")
_NEGATION = re.compile(r"(?i)\b(?:no|not|never|none|without|except|exclud\w+|remove)\b|n't")
_CUES = {
    "count": "many number count amount",
    "kinds": "many number count",
    "sum": "total sum",
    "mean": "average mean avg",
    "min": "minimum min lowest smallest least shortest",
    "max": "maximum max highest largest greatest biggest longest most",
}
_SAME_BOUNDS: dict[str, tuple[tree.Operator, int]] = {"more_than": ("at_least", 1), "at_least": ("more_than", -1)}
_SAME_BOUNDS |= {"less_than": ("at_most", -1), "at_most": ("less_than", 1)}


def values_in(node: Term | Filter) -> list[str]:
    return [token.text for token in tokens_of(node) if isinstance(token, Value)]


def written(query: Query, message: str, earlier: Collection[str] = (), dates: Collection[Field] = ()) -> str:
    """From its table on. `earlier` are the previous query's values, and `dates` the columns that hold dates."""
    tokens = list(query_tokens(_arranged(query, message)))
    if not query.select:
        tokens[1:1] = ["select", "all"]
    taken: list[Span] = []
    words: list[Token] = []
    field = None
    for token in tokens:
        if isinstance(token, Value):
            if field in dates and words[-1] in OF_LETTERS and _PERIOD.fullmatch(token.text):
                words[-1] = "is"
            if isinstance(words[-1], str) and _is_contradicted(words[-1], token.text, message):
                raise Unconvertible("the words give a bound the other direction")
            is_of_cells = field is not None and words[-1] != "limit"
            token = _pointer(token.text, message, taken, earlier, is_of_cells)
        elif isinstance(token, Field):
            field = None if words[-1] == "kinds" else token
        elif isinstance(token, Table):
            field = None
        words.append(token)
    return _notation(words)


def _is_contradicted(relation: str, value: str, message: str) -> bool:
    if relation not in ("<", "<=", ">", ">=") or _NEGATION.search(message):
        return False
    opposite = _ABOVE if relation.startswith("<") else _BELOW
    return bool(places := places_of(value, message)) and all(opposite.search(message[:start]) for start, _ in places)


def _pointer(value: str, message: str, taken: list[Span], earlier: Collection[str], has_unit: bool) -> str:
    places = [span for span in places_of(value, message) if not {*"[]"} & {*message[slice(*span)]}]
    if value == "1":  # In "which one", the word is no number.
        places = [span for span in places if not re.search(r"(?i)(which|the|that|each|this) $", message[: span[0]])]
    if places:
        free = [span for span in places if not any(span[0] < end and start < span[1] for start, end in taken)]
        taken.append((free or places)[0])
        return quoted(message, *(with_unit(taken[-1], message) if has_unit else taken[-1]))
    if value in earlier and value not in _CONSTANTS:
        return f"{{{value}}}"
    if value in _CONSTANTS:
        return _CONSTANTS[value]
    raise Unconvertible("the message lacks a value")


def _notation(tokens: Sequence[Token]) -> str:
    words, tables = [], [""]
    for at, token in enumerate(tokens):
        if isinstance(token, Table):
            tables[-1] = tables[-1] if at and tokens[at - 1] == "count" else token.name
            words.append(f"@{token.name}")
        elif isinstance(token, Field):
            words.append(f"{token.table * (token.table != tables[-1])}.{token.column}")
        else:
            tables = tables + tables[-1:] if token == "(" else tables[:-1] if token == ")" else tables
            words.append(str(token))
    return " ".join(words)


def _arranged(query: Query, message: str) -> Query:
    select = query.select
    mentions = [_mention(term, select, message) for term in select] if len(select) > 1 else []
    if mentions and None not in mentions:
        select = tuple(term for _, term in sorted(zip(mentions, select, strict=True), key=lambda one: one[0] or 0))
    filters, having = (_ordered(clause, message, clause is query.having) for clause in (query.filters, query.having))
    return replace(query, select=select, filters=filters, having=having)


def _ordered(filters: tuple[Filter, ...], message: str, of_groups: bool) -> tuple[Filter, ...]:
    def place(one: Filter) -> int | None:
        starts = [spans[0][0] for value in values_in(one) if (spans := places_of(value, message))]
        return min(starts) if starts else _mention(one, filters, message)

    return _sorted([_as_said(one, message, of_groups) for one in filters], place)


def _sorted(nodes: list[_Node], place: Callable[[_Node], int | None]) -> tuple[_Node, ...]:
    """What the message does not name comes first."""
    return tuple(sorted(nodes, key=lambda node: place(node) or 0) if len(nodes) > 1 else nodes)


def _as_said(one: Filter, message: str, of_groups: bool) -> Filter:
    match one:
        case Where(_, condition) if len(condition.values) > 1:
            values = sorted(condition.values, key=lambda value: places_of(value, message))
            return replace(one, condition=replace(condition, values=tuple(values)))
        case tree.AnyOf(parts) | tree.AllOf(parts):
            return type(one)(_ordered(parts, message, of_groups))
        case tree.Not(inner):
            return tree.Not(_as_said(inner, message, of_groups))
        case tree.Linked(query):
            return tree.Linked(_arranged(query, message))
        case tree.Compared(right=Query(select=(tree.Aggregate("mean", Field()) as mean,)) as query) if (
            not of_groups and one.operator in tree.BOUNDS and query == Query(query.domain, select=(mean,))
        ):
            return replace(one, right=mean)
        case tree.Compared(right=Query() as query):
            return replace(one, right=_arranged(query, message))
        case tree.Compared(tree.Count() | tree.Aggregate("distinct_count"), operator, float(number)) if (
            operator in _SAME_BOUNDS and not places_of(f"{number:.15g}", message)
        ):
            other, step = _SAME_BOUNDS[operator]  # "At least two" is `> 1` in some SQL.
            if places_of(f"{number + step:.15g}", message) or (number > 1 and number + step == 1):
                return tree.Compared(one.left, other, number + step)
    return one


def _mention(node: Term | Filter, others: Sequence[Term | Filter], message: str) -> int | None:
    """Where the message first has a word that names it and none of the others."""
    own = _naming(node).difference(*(_naming(other) for other in others if other != node))
    return next((word.start for word in split_words(message) if stem(word.key) in own), None)


def _naming(node: Term | Filter) -> set[str]:
    tokens = list(tokens_of(node))
    names = [token.column if isinstance(token, Field) else _CUES.get(str(token), "") for token in tokens]
    names += [token.name for token in tokens if isinstance(token, Table) and "count" not in tokens]
    return {stem(word) for name in names for word in re.split("[_ ]", name) if word and word not in ("of", "in")}
