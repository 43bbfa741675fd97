"""The wishes and details that linked spans state, as moves."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from uniconv_hf.agent.moves import Ask, Constrain, Drop, Move, Sort, Unclear
from uniconv_hf.agent.picking import has
from uniconv_hf.language.grammar import is_a_sum, is_range
from uniconv_hf.language.text import value_keys
from uniconv_hf.query.tree import Condition, Order, Query
from uniconv_hf.reading import Intent, Kind, Role
from uniconv_hf.understand.reader import Reading
from uniconv_hf.understand.scene import Heard
from uniconv_hf.understand.tables.catalogue import FUNCTION_WORDS, Catalogue
from uniconv_hf.understand.tables.linking import ORDERING, VAGUE, Link
from uniconv_hf.understand.tables.quantities import Stated, directed
from uniconv_hf.understand.tables.spotting import BOUNDS

SURE_ALONE = 0.7
"""How sure the reader must be of a span to tell the user that it was left out."""
_FAINT, _FAINT_BESIDE_OTHERS = 0.05, 0.4
_WANTING = (Role.IS, Role.ALSO, Role.NOT, *BOUNDS, *VAGUE)


def said_wishes(links: Sequence[Link], heard: Heard, catalogue: Catalogue) -> list[Move]:
    moves: list[Move] = []
    for move in (move for link in links for move in _wish(link, links, heard, catalogue)):
        earlier = next((other for other in reversed(moves) if _is_rival(other, move)), None)
        if isinstance(earlier, Constrain) and isinstance(move, Constrain):
            moves[moves.index(earlier) : moves.index(earlier) + 1] = _together(earlier, move, heard, catalogue)
        else:
            moves.append(move)
    return moves


def against_a_row(links: list[Link], heard: Heard, catalogue: Catalogue) -> list[Link]:
    """In "heavier than Bramble", the named row only gives the bound."""
    named = [link for link in links if link.column == catalogue.spec.key and link.conditions]
    order = next((link for link in links if link.span.role in ORDERING and link.column), None)
    if (
        len(named) != 1
        or order is None
        or "than" not in value_keys(heard.message[order.span.start : named[0].span.start])
    ):
        return links
    if order.span.clause.intent in (Intent.ASK, Intent.COMPARE) and "it" in value_keys(heard.message):
        return links
    column, rows = str(order.column), catalogue.database.search(Query(catalogue.domain, named[0].conditions), 1).rows
    if not rows or column not in rows[0]:
        return links
    is_higher = directed(order.span, column, heard, catalogue) in (Role.HIGH, Role.HIGHER)
    bound = Condition(column, "more_than" if is_higher else "less_than", (rows[0][column].lower(),))
    span = replace(order.span, role=Role.IS, end=named[0].span.end)
    owned = [link for link in links if order.span.end <= link.span.start < named[0].span.end]  # "Than the Ford Focus"
    return [
        replace(order, span=span, stated=Stated((bound,))) if link is order else link
        for link in links
        if link not in owned
    ]


def _is_rival(first: Move, second: Move) -> bool:
    if not (isinstance(first, Constrain) and isinstance(second, Constrain)):
        return False
    own, other = first.condition, second.condition
    sides = {own.operator, other.operator}
    return own.column == other.column and (sides <= {"in", "has_words"} or sides <= {"not_in", "lacks_words"})


def _together(first: Constrain, second: Constrain, heard: Heard, catalogue: Catalogue) -> list[Move]:
    """Two values of a column are alternatives, but a cell of several items can hold both. A booking takes the later."""
    assert first.span and second.span
    name, own, other = first.condition.column, first.condition, second.condition
    is_count = name not in catalogue.cells and catalogue.columns[name].kind == Kind.NUMBER
    if is_count and is_a_sum(heard.message, first.span, second.span):
        total = Condition(name, "in", (str(int(own.values[0]) + int(other.values[0])),))
        return [replace(first, condition=total, span=(first.span[0], second.span[1]))]
    if name not in catalogue.cells or catalogue.columns[name].kind == Kind.YESNO:
        is_stretch = catalogue.columns[name].kind == Kind.TIME and is_range(
            heard.message[first.span[1] : second.span[0]]
        )
        return [replace(first if is_stretch else second, is_sure=second.is_sure and own == other)]
    between = heard.message[first.span[1] :]
    is_either = re.search(r"(?i)\bor\b|/", between[: second.span[0] - first.span[1]]) or (
        between.startswith(",") and re.search(r"(?i)\bor\b", between)
    )
    holds_both = catalogue.spec.slots[name].kind in ("list", "prose") or "has_words" in (own.operator, other.operator)
    holds_both &= catalogue.spec.slots[name].kind in ("list", "prose") or not re.search(r"(?i)\band\b", between)
    if own.operator in ("in", "has_words") and holds_both and not is_either:
        return [first, second]
    operator = own.operator if own.operator.endswith("words") else other.operator
    condition = Condition(name, operator, tuple(dict.fromkeys(own.values + other.values)))
    return [
        replace(
            first, condition=condition, span=(first.span[0], second.span[1]), is_sure=first.is_sure and second.is_sure
        )
    ]


def _wish(link: Link, links: Sequence[Link], heard: Heard, catalogue: Catalogue) -> Iterator[Move]:
    span, column, role, where = link.span, link.column, link.span.role, (link.span.start, link.span.end)
    is_sure = span.chance >= SURE_ALONE and not FUNCTION_WORDS.issuperset(value_keys(span.text))
    if column is None:
        is_wish = role in (*_WANTING, *ORDERING) and not catalogue.is_noun(span.text)
        yield from [Unclear(span.text, span=where)] if is_sure and is_wish else []
    elif role in ORDERING:
        role = directed(span, column, heard, catalogue)
        bound = Condition(column, "more_than" if role == Role.HIGHER else "less_than", ())
        is_order = role in (Role.LOW, Role.HIGH)
        yield Sort(Order(column, role == Role.HIGH), span=where) if is_order else Constrain(bound, span=where)
    elif role == Role.ANY:
        yield from [Drop(column, is_indifferent=True, span=where)] if is_sure or span.chance >= SURE_ALONE else []
    elif role == Role.OLD:
        is_replaced = any(other.column == column and other.span.role != Role.OLD for other in links)
        yield from [Drop(column, span=where)] if link.conditions and not is_replaced else []
    elif role in _WANTING and link.stated:
        is_detail = column not in catalogue.cells
        for condition in link.conditions:
            if is_detail and role == Role.NOT:
                yield Unclear(span.text, "value", column, span=where)
            else:
                is_plain = link.stated.is_sure and not (is_detail and role == Role.ALSO)
                yield Constrain(condition, role == Role.ALSO, is_plain, span.text * link.stated.is_vague, span=where)
    elif role in _WANTING and is_sure and not (catalogue.is_label(span.text) or catalogue.is_like_a_noun(span.text)):
        is_open = column in catalogue.cells and catalogue.columns[column].kind in (Kind.TEXT, Kind.NUMBER)
        is_given = any(other.column == column and other.conditions for other in links)
        yield (
            Unclear(span.text, span=where)
            if is_open or is_given
            else Unclear(span.text, "value", column, link.guess, span=where)
        )


def stray_numbers(heard: Heard) -> Iterator[Move]:
    """A number in a search that no span accounts for was meant to narrow it."""
    seeking = [c for c in heard.reading.clauses if c.intent in (Intent.FIND, Intent.LIST, Intent.COUNT)]
    for found in re.finditer(r"[£$€]?\d[\d,.:]*\w*", heard.message):
        is_sought = any(clause.start <= found.start() < clause.end for clause in seeking)
        if is_sought and not any(span.start < found.end() and found.start() < span.end for span in heard.reading.spans):
            yield Unclear(found[0].rstrip(".,"), span=found.span())


def passed_over(moves: Sequence[Move], heard: Heard, catalogue: Catalogue) -> Iterator[Move]:
    """Words of a search that the reader half took for a wish, and that came to nothing."""
    reading, used = (
        heard.reading,
        [m.span for m in moves if m.span and isinstance(m, Constrain | Drop | Sort | Unclear | Ask)],
    )
    used += [
        (span.start, span.end) for span in reading.spans if span.role not in (Role.IS, Role.NOT) or span.chance > 0.9
    ]
    least, runs = _FAINT_BESIDE_OTHERS if has(Constrain | Sort, moves) else _FAINT, [[0, 0]]
    for word, roles in zip(reading.labels.words, reading.labels.roles, strict=True):
        clause = next((clause for clause in reading.clauses if word.start < clause.end), None)
        is_sought = clause and clause.intent in (Intent.FIND, Intent.LIST, Intent.COUNT) and word.key
        is_free = word.key not in FUNCTION_WORDS and not any(start <= word.start < end for start, end in used)
        if is_sought and is_free and roles[list(_WANTING)].sum() > least and not catalogue.is_label(word.text):
            is_next = not heard.message[runs[-1][1] : word.start].strip(" -") and runs[-1][1]
            runs[-1:] = [[runs[-1][0], word.end]] if is_next else [runs[-1], [word.start, word.end]]
    yield from (
        Unclear(heard.message[start:end], span=(start, end))
        for start, end in runs[1:]
        if not _trails_a_value(start, reading)
    )


def _trails_a_value(start: int, reading: Reading) -> bool:
    """Whether a word only trails a value, as the state does in "Austin, Texas"."""
    return any(span.chance > 0 and 0 <= start - span.end <= 2 for span in reading.spans if span.role in _WANTING)
