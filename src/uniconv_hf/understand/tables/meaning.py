"""A message's moves, from its clauses and its linked spans."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from uniconv_hf.agent import moves as m
from uniconv_hf.agent.acts import Comparison, Listing
from uniconv_hf.agent.picking import every, has, last
from uniconv_hf.language import grammar
from uniconv_hf.language.amounts import parse_amount
from uniconv_hf.language.text import value_keys
from uniconv_hf.query.tree import Condition, Order
from uniconv_hf.reading import Intent, Kind, Role
from uniconv_hf.tables.words import search_words
from uniconv_hf.understand.bounds import bound_beside
from uniconv_hf.understand.clauses import BARE_MOVES, Meaning
from uniconv_hf.understand.days import with_dates
from uniconv_hf.understand.reader import Clause, Span
from uniconv_hf.understand.requests import agreement, implied_request, stated_request, with_leftovers_doubted
from uniconv_hf.understand.scene import IDLE, Heard
from uniconv_hf.understand.tables.catalogue import FUNCTION_WORDS, Catalogue
from uniconv_hf.understand.tables.linking import ORDERING, Link, linked
from uniconv_hf.understand.tables.quantities import directed
from uniconv_hf.understand.tables.spotting import BOUNDS
from uniconv_hf.understand.tables.wishes import SURE_ALONE, against_a_row, passed_over, said_wishes, stray_numbers

_OF_NO_COLUMN = (Role.THING, Role.NTH, Role.TOP, Role.WHOLE, Role.SAME)
_SUMMARIES = {Role.MEAN: "mean", Role.TOTAL: "total", Role.KINDS: "kinds"}
_POINTS_BACK = re.compile(
    r"(?i)\b(?:th[eo]se|them|th(?:at|is)(?= \w+$)|other|another|more|else|same|different|ones?)\b"
)
_GUESS_SCORE = 2.5
_SEEKING = frozenset({Intent.FIND, Intent.LIST, Intent.COUNT, Intent.ASK})


def table_meaning(heard: Heard, catalogue: Catalogue) -> Meaning:
    domain, reading = catalogue.domain, heard.reading
    places = [contact.span for contact in heard.contacts if contact.span]
    spans = [span for span in reading.spans if not any(start <= span.start < end for start, end in places)]
    spans = [_with_role(span, heard, catalogue) for span in spans if span.clause.intent not in IDLE]
    heard = replace(heard, reading=replace(reading, spans=spans))
    links = linked([span for span in spans if span.role not in _OF_NO_COLUMN], heard, catalogue)
    links = [_in_context(link, links, heard, catalogue) for link in links]
    links = [link for link in links if link.span.chance > 0 or _is_borne_out(link, links, catalogue)]
    links = against_a_row(links, heard, catalogue)
    compared = {clause for clause in reading.clauses if _is_comparison(clause, links, heard, catalogue)}
    wishes = [link for link in links if link.span.clause not in compared]
    moves = said_wishes(wishes, heard, catalogue)
    for clause in reading.clauses:
        own = [link for link in links if link.span.clause == clause]
        found = (
            _comparison(clause, own, heard, catalogue)
            if clause in compared
            else _of_clause(clause, own, heard, catalogue)
        )
        moves += [replace(move, span=move.span or (clause.start, clause.end)) for move in found]
    moves += [*_scope(moves, heard, catalogue), *stray_numbers(heard), *passed_over(moves, heard, catalogue)]
    moves = with_dates([replace(move, domain=domain) for move in moves], domain, catalogue.schema, heard)
    moves = [
        move for move in moves if not (isinstance(move, m.Unclear) and any(_is_in(move, c) for c in heard.contacts))
    ]
    moves += heard.contacts
    moves = with_leftovers_doubted(moves + implied_request(moves, domain, catalogue.spec, heard), heard)
    return Meaning(domain, sorted(moves, key=lambda move: move.span or (-1, -1)), heard.reading, is_untrained=True)


def _is_in(move: m.Move, other: m.Move) -> bool:
    return bool(move.span and other.span and other.span[0] <= move.span[0] < other.span[1])


def _with_role(span: Span, heard: Heard, catalogue: Catalogue) -> Span:
    """A noun that is not the table's may be a kind of row, and is only a guess at one."""
    is_position = bool(grammar.parse_positions(span.text, 2))
    has_number = any(key[0].isdecimal() for key in value_keys(span.text))
    if has_number and span.role in (Role.IS, *BOUNDS):
        span = replace(span, role=bound_beside(heard.message[: span.start], heard.message[span.end :]) or span.role)
    if span.role in (Role.IS, Role.CHECK) and _is_done_without(span, heard, catalogue):
        return replace(span, role=Role.NOT if span.role == Role.IS else Role.ASK, end=span.end + len(" free"))
    if span.role in (Role.THING, Role.IS) and (kind := _kind_of_row(span, catalogue)):
        return replace(span, role=Role.IS, text=kind, end=span.start + len(kind))
    if (
        span.role == Role.THING
        and not catalogue.is_noun(span.text)
        and not FUNCTION_WORDS.issuperset(value_keys(span.text))
    ):
        return replace(span, role=Role.IS, chance=0.0)
    if span.role == Role.TOP and (span.clause.intent == Intent.COMPARE or "last" in span.text.lower()):
        is_first = span.text.lower() in ("two", "three") and heard.message[: span.start].lower().endswith("first ")
        return replace(span, role=Role.NTH, text=f"first {span.text}" if is_first else span.text)
    if span.role == Role.ASK and not any(catalogue.likeness(span.text, name) for name in catalogue.columns):
        keys = search_words(span.text)
        homes = (
            set.intersection(*(set(catalogue.holders(key)) for key in keys)) - {catalogue.spec.key} if keys else set()
        )
        if (
            homes
            and not FUNCTION_WORDS.issuperset(keys)
            and (span.columns.argmax() == 0 or any(map(catalogue.is_rare, keys)))
        ):
            return replace(span, role=Role.CHECK)  # "Has it got a sunroof?", where the notes of some row say so.
    if span.role == Role.NTH and not is_position:
        return replace(span, role=Role.IS, chance=0.0)
    if span.role in (Role.IS, Role.ASK) and catalogue.is_noun(span.text) and len(span.text.split()) == 1:
        is_cell = any(catalogue.exact(span.text, name) for name in catalogue.named if name != catalogue.spec.key)
        return span if is_cell else replace(span, role=Role.THING)
    return span


def _is_done_without(span: Span, heard: Heard, catalogue: Catalogue) -> bool:
    """Whether "free" is a suffix, as in "nut-free", and does not begin a wish of its own, as in "free parking"."""
    after = re.match(r"(?i)([ -])free\b ?(\w*)", heard.message[span.end :])
    is_item = any(_is_list(n, catalogue) and catalogue.exact(span.text, n) for n in catalogue.named)
    return bool(after and is_item and not (after[1] == " " and catalogue.is_label(f"free {after[2]}")))


def _is_list(name: str, catalogue: Catalogue) -> bool:
    return catalogue.spec.slots[name].kind == "list"


def _kind_of_row(span: Span, catalogue: Catalogue) -> str:
    """The words before the table's noun, as in "evening classes", unless a label or a cell has the noun too."""
    kind = span.text.rpartition(" ")[0]
    if not catalogue.is_noun(span.text) or FUNCTION_WORDS.issuperset(value_keys(kind)) or catalogue.is_label(span.text):
        return ""
    return "" if any(len(catalogue.cells[name].words.holders(span.text)) for name in catalogue.named) else kind


def _is_borne_out(link: Link, links: Sequence[Link], catalogue: Catalogue) -> bool:
    """A span that is only a guess has to fit its column, and to be the message's only word on it."""
    if link.conditions and link.column and catalogue.spec.slots[link.column].kind == "prose":
        marked = [
            c for other in links if other.span.chance > 0 for c in other.conditions if c.column in catalogue.cells
        ]
        if not catalogue.database.count(catalogue.domain, [*link.conditions, *marked]):
            return False
    others = [other for other in links if other is not link and other.column == link.column]
    is_second = any(other.span.chance > 0 or other.score > link.score for other in others)
    is_item = link.column in catalogue.named and link.conditions and all(other.conditions for other in others)
    is_name = link.column == catalogue.spec.key and any(other.conditions for other in links if other.span.chance > 0)
    return link.score > _GUESS_SCORE * (1 + is_name) and (
        not is_second or bool(is_item and link.score > 2 * _GUESS_SCORE)
    )


def _is_singled_out(links: Sequence[Link], heard: Heard, catalogue: Catalogue) -> bool:
    """Whether the message itself means one row, which then has no average and no several values."""
    named = [c for link in links if link.column == catalogue.spec.key for c in link.conditions]
    is_counted = any(span.role == Role.NTH for span in heard.reading.spans)
    is_in_hand = catalogue.domain in heard.record.offers and "it" in value_keys(heard.message)
    return is_counted or is_in_hand or bool(named and catalogue.database.count(catalogue.domain, named) == 1)


def _is_of_one_row(links: Sequence[Link], heard: Heard, catalogue: Catalogue) -> bool:
    is_named = any(link.column == catalogue.spec.key and link.conditions for link in links)
    is_counted = any(span.role == Role.NTH for span in heard.reading.spans)
    return is_named or is_counted or catalogue.domain in heard.record.offers


def _in_context(link: Link, links: Sequence[Link], heard: Heard, catalogue: Catalogue) -> Link:
    """With no row to ask about, "is it red?" seeks the red ones. With one, a yes/no column in a question is asked."""
    span, role = link.span, link.span.role
    kind = catalogue.columns[link.column].kind if link.column else None
    is_of_one, is_question = _is_of_one_row(links, heard, catalogue), span.clause.intent == Intent.ASK
    if role == Role.CHECK and (kind == Kind.NAME or not (is_of_one and is_question)):
        role = Role.IS
    elif role in _SUMMARIES and (_is_singled_out(links, heard, catalogue) or kind == Kind.TEXT):
        role = Role.ASK
    elif role == Role.ASK and kind is None and not is_question:
        role = Role.IS
    elif (role == Role.NOT and is_question and is_of_one and link.column and _is_list(link.column, catalogue)) or (
        role == Role.IS and is_question and is_of_one and kind in (Kind.YESNO, None)
    ):
        role = Role.ASK
    elif role in (Role.IS, Role.NOT) and not span.chance and kind != Kind.YESNO and catalogue.is_label(span.text):
        return (
            linked([replace(span, role=Role.ASK)], heard, catalogue)[0]
            if is_question or is_of_one
            else replace(link, score=0.0)
        )
    elif role == Role.ASK and kind == Kind.YESNO and link.column and not (is_of_one or is_question):
        return linked([replace(span, role=Role.IS)], heard, catalogue)[0]
    return replace(link, span=replace(span, role=role))


def _positions(clause: Clause, heard: Heard, catalogue: Catalogue) -> tuple[int, ...]:
    shown = len(heard.record.shown.get(catalogue.domain, ()))
    counted = [span for span in heard.reading.spans if span.clause == clause and span.role == Role.NTH]
    return tuple(dict.fromkeys(at for span in counted for at in grammar.parse_positions(span.text, shown)))


def _names(links: Sequence[Link], catalogue: Catalogue) -> tuple[str, ...]:
    conditions = [c for link in links for c in link.conditions if c.column == catalogue.spec.key and c.operator == "in"]
    return tuple(dict.fromkeys(condition.values[0] for condition in conditions))


def _is_comparison(clause: Clause, links: Sequence[Link], heard: Heard, catalogue: Catalogue) -> bool:
    own = [link for link in links if link.span.clause == clause]
    rows = len(_positions(clause, heard, catalogue)) + len(_names(own, catalogue))
    is_ranking = not rows and any(link.span.role in (Role.LOW, Role.HIGH) for link in own)
    is_of_shown = bool(heard.record.shown.get(catalogue.domain, [])[1:]) and not any(link.conditions for link in own)
    page = last(Listing, heard.record.acts)
    is_cut_short = page is not None and len(page.rows) < page.count and not page.is_as_asked
    if not rows and any(link.conditions for link in own):
        return False
    is_ordering = any(link.span.role in ORDERING for link in own)
    if is_ordering and is_of_shown and has(Comparison, heard.record.acts) and clause.intent in _SEEKING:
        return not any(span.role in (Role.WHOLE, Role.TOP) for span in heard.reading.spans)
    if clause.intent == Intent.COMPARE:
        return not is_ranking or (is_of_shown and not is_cut_short)
    return clause.intent == Intent.ASK and rows > 1


def _comparison(clause: Clause, links: Sequence[Link], heard: Heard, catalogue: Catalogue) -> Iterator[m.Move]:
    order, columns = None, []
    for link in links:
        where = link.span.start, link.span.end
        if link.span.role in ORDERING and link.column:
            order = Order(link.column, directed(link.span, link.column, heard, catalogue) in (Role.HIGH, Role.HIGHER))
        elif link.span.role == Role.ASK and link.column:
            columns.append(link.column)
        elif not link.conditions and link.span.chance >= SURE_ALONE:
            yield m.Unclear(link.span.text, span=where)
    yield m.Compare(
        order, tuple(dict.fromkeys(columns)), _positions(clause, heard, catalogue), _names(links, catalogue)
    )


def _of_clause(clause: Clause, links: Sequence[Link], heard: Heard, catalogue: Catalogue) -> Iterator[m.Move]:
    intent, positions = clause.intent, _positions(clause, heard, catalogue)
    tops = [parse_amount(s.text) for s in heard.reading.spans if s.clause == clause and s.role == Role.TOP]
    if positions == tuple(range(len(positions))) and positions[1:]:
        tops, positions = [len(positions)], ()
    if positions:
        yield m.Select(positions[-1])
    questions = [question for link in links for question in _question(link, catalogue)]
    yield from _grouped(questions)
    ordered = [
        ask.column
        for ask in every(m.Ask, questions)
        if ask.column and catalogue.database.is_ordered(catalogue.domain, ask.column)
    ]
    if tops and ordered and not any(link.span.role in ORDERING for link in links):
        yield m.Sort(Order(ordered[0], descending=True))  # "The top three by weight"
    if tops and tops[0] and tops[0] > 1:
        yield m.List(limit=int(tops[0]))
    elif has(m.Summarise, questions):
        return
    elif intent == Intent.BOOK:
        yield stated_request(catalogue.domain, heard)
    elif intent == Intent.YES:
        yield agreement(heard)
    elif intent == Intent.ASK and not questions:
        yield m.Ask()
    elif intent == Intent.OTHER:
        yield m.Unclear(heard.message[clause.start : clause.end], "off_topic")
    elif intent in BARE_MOVES and not (intent == Intent.PICK and positions):
        yield BARE_MOVES[intent]


def _grouped(questions: list[m.Move]) -> list[m.Move]:
    """Beside an average or a sum, a column whose values are wanted is the one to group by."""
    summaries = every(m.Summarise, questions)
    kinds, numbers = ([move for move in summaries if (move.how == "kinds") == wanted] for wanted in (True, False))
    if not (kinds and numbers):
        return questions
    return [replace(move, by=kinds[0].column) for move in numbers]


def _question(link: Link, catalogue: Catalogue) -> Iterator[m.Move]:
    span, column, where = link.span, link.column, (link.span.start, link.span.end)
    if span.role not in (Role.ASK, Role.CHECK, *_SUMMARIES):
        return
    if column is None or (span.role == Role.CHECK and not link.conditions):
        yield from [m.Ask(topic=span.text, span=where)] if span.chance >= SURE_ALONE / 2 else []
    elif span.role == Role.ASK and link.score < 0:  # The whole row is told, rather than a cell that is a long shot.
        return
    elif span.role == Role.KINDS and column == catalogue.spec.key and span.clause.intent == Intent.COUNT:
        return  # It counts rows.
    elif span.role in _SUMMARIES:
        yield m.Summarise(column, _SUMMARIES[span.role], span=where)  # type: ignore[arg-type]
    elif column != catalogue.spec.key or catalogue.spec.title:
        is_checked = span.role == Role.CHECK and len(link.conditions) == 1 and column in catalogue.cells
        whether: Condition | None = (
            link.conditions[0] if is_checked and catalogue.spec.slots[column].kind not in ("boolean", "prose") else None
        )
        yield m.Ask(column, whether=whether, span=where)


def _scope(moves: Sequence[m.Move], heard: Heard, catalogue: Catalogue) -> list[m.Move]:
    """A message that has the table's noun, and no word that points back, may be a new question."""
    spans, where = heard.reading.spans, (0, len(heard.message))
    if any(span.role == Role.WHOLE for span in spans) and not _POINTS_BACK.search(heard.message):
        return [m.Search("whole", span=where)]
    leads = [heard.message[: span.end] for span in spans if span.role == Role.THING and span.clause.intent in _SEEKING]
    is_definite = any(re.search(r"(?i)(?<!all )(?<!of )\bthe \w+$", lead) for lead in leads)
    is_added = any(move.adds for move in every(m.Constrain, moves)) or has(m.Select | m.Drop, moves) or heard.asked
    stands_alone = leads and not (is_definite or is_added or any(map(_POINTS_BACK.search, leads)))
    return [m.Search("either", span=where)] if stands_alone else []
