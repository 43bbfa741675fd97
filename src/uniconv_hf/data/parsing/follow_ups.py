"""Writes a turn of a conversation, whose SQL stands alone, as a program that leans on the previous query."""

import re
from collections.abc import Iterator
from dataclasses import replace

from uniconv_hf.data.parsing.gold import Corpus, Gold
from uniconv_hf.data.parsing.locating import places_of
from uniconv_hf.data.parsing.pointing import values_in, written
from uniconv_hf.data.parsing.sets import Unconvertible, each_of
from uniconv_hf.metrics.answers import counts
from uniconv_hf.query import tree
from uniconv_hf.query.following import followed, tokens_of
from uniconv_hf.query.parts import filters_of
from uniconv_hf.query.program import Program
from uniconv_hf.query.tree import Field, Filter, Query, Where

_LEANING = re.compile(
    r"(?i)\b(?:(?:what|how) about|these|them|he|she|him|his|her|it|its|instead|of those|(?:this|that) (?:one|list))\b"
    r"|^\W*(?:and|what (?:is|are) their)\b|\b(?:of|for|in|is|was|does|did|do|are) (?:that|this|those|they)\b"
)


def leans(message: str) -> bool:
    """Whether it has words that point back at the last turn."""
    return bool(_LEANING.search(message))


def remembered(query: Query) -> Query:
    """As a conversation holds it, with the conditions on its own table apart."""
    own = [one for one in query.filters if isinstance(one, Where) and one.table == query.domain]
    others = tuple(one for one in query.filters if one not in own)
    return replace(query, conditions=tuple(one.condition for one in own), filters=others)


def follow_up(corpus: Corpus, previous: Query, gold: Gold, message: str) -> tuple[str, Query]:
    """The program, and the whole query that it makes."""
    known = values_in(previous)
    unsaid = [
        one
        for one in gold.query.filters
        if isinstance(one, Where) and one.condition.operator == "in" and one not in previous.filters
        if any(value not in (*known, "0") and not places_of(value, message) for value in values_in(one))
    ]
    if not unsaid:
        return _program(corpus, previous, gold.query, message), gold.query
    rest = replace(gold.query, filters=tuple(one for one in gold.query.filters if one not in unsaid))
    for query in _about_the_answer(previous, rest, unsaid[0]):
        if counts(gold.rows) and corpus.gives(query, gold.rows):
            return _program(corpus, previous, query, message, is_leaning=True), query
    if all(values_in(one) == ["1"] for one in unsaid) and not leans(message):
        return _program(corpus, previous, gold.query, message), gold.query
    raise Unconvertible("a value comes from an earlier answer")


def _about_the_answer(previous: Query, rest: Query, named: Where) -> Iterator[Query]:
    """Ways to reach the rows of the last answer, which the SQL names by a cell that nobody said."""
    kept = replace(rest, filters=each_of((*previous.filters, *rest.filters)), via=rest.via or previous.via)
    if previous.filters and not (previous.limit or previous.having):
        yield kept
    elif previous.limit or previous.having:
        if all(isinstance(term, Field) for term in rest.select) and not (rest.groups or rest.ranks or rest.filters):
            yield replace(previous, select=rest.select)
        field = Field(named.table, named.condition.column)
        given = (
            field if field in previous.select or field.table == previous.domain else next(iter(previous.select), field)
        )
        among = tree.Compared(field, "in", replace(previous, select=(given,), distinct=False))
        yield replace(rest, filters=(among, *rest.filters))


def _program(corpus: Corpus, previous: Query, query: Query, message: str, is_leaning: bool = False) -> str:
    def is_said(one: Filter) -> bool:
        return bool(values := values_in(one)) and all(places_of(value, message) for value in values)

    def text(stated: Query) -> str:
        return written(stated, message, values_in(previous), corpus.dates)

    if not previous.filters:
        return f"{'same' if query.domain == previous.domain else 'new'} {text(query)}"
    is_leaning = is_leaning or leans(message)
    kept = [one for one in query.filters if one in previous.filters and not is_said(one)]
    stated = replace(query, filters=tuple(one for one in query.filters if one not in kept))
    program = Program("rows", "same", remembered(stated))
    extra = [one for one in _filters_after(previous, program) if one not in query.filters]
    dropped = [next((token for token in tokens_of(one) if isinstance(token, Field)), None) for one in extra]
    fields = tuple(dict.fromkeys(field for field in dropped if field))
    is_whole = {*_filters_after(previous, replace(program, dropped=fields))} == {*query.filters}
    if is_whole and (kept or (is_leaning and not extra)):
        names = [f"{field.table * (field.table != query.domain)}.{field.column}" for field in fields]
        return " ".join(["same", text(stated), *["drop"] * bool(names), *names])
    return f"new {text(query)}"


def _filters_after(previous: Query, program: Program) -> tuple[Filter, ...]:
    return filters_of(followed(remembered(previous), program) or previous)
