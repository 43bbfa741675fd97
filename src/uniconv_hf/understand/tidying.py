"""Brings the reader's spans into line with the cells that the message spells out, and with the tracker."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from uniconv_hf.data.mentions import Mention
from uniconv_hf.language.grammar import parse_clock, parse_positions
from uniconv_hf.language.text import split_words
from uniconv_hf.reading import Intent, Kind, Role
from uniconv_hf.understand.reader import Clause, Reading, Span
from uniconv_hf.understand.scene import ASIDE, Scene

_QUALIFIED = frozenset({Role.NOT, Role.MIN, Role.MAX, Role.OLD, Role.ANY})
_BOUNDS = frozenset({Role.MIN, Role.OVER, Role.MAX, Role.UNDER})
_NO_PLAIN_WISH = frozenset({Role.NOT, Role.OLD, Role.ALSO, Role.CHECK})
_SURE_OF_ROLE = 0.6
_ARTICLES = frozenset("a an the my our that this".split())


def tidied(reading: Reading, message: str, mentions: Sequence[Mention], tracked: Iterable[str]) -> Reading:
    """A cell or a `tracked` value is one span, two cells are two, and an article belongs to the span after it."""
    for value in dict.fromkeys(tracked):
        found = re.search(re.escape(value), message, re.IGNORECASE) if " " in value else None
        overlaps = [m for m in mentions if found and m.start < found.end() and found.start() < m.end]
        is_within = found and all(found.start() <= m.start and m.end <= found.end() for m in overlaps)
        if found and is_within and (len(overlaps) < 2 or len(value.split()) == 2):
            others = (mention for mention in mentions if mention not in overlaps)
            mentions = sorted([Mention(*found.span(), []), *others], key=lambda mention: mention.start)
    spans: list[Span] = []
    for span in (part for whole in reading.spans for part in _split(whole, message, mentions)):
        before = spans[-1] if spans else None
        if before and _is_one(before, span, message, mentions):
            role = span.role if before.role == Role.THING else before.role
            columns = (
                span.columns if _is_article(before) and span.role != Role.THING else (before.columns + span.columns) / 2
            )
            columns = before.columns if span.role == Role.THING else columns
            text, chance = message[before.start : span.end], max(before.chance, span.chance)
            spans[-1] = replace(before, role=role, text=text, end=span.end, chance=chance, columns=columns)
        else:
            spans.append(span)
    return replace(reading, spans=[span for span in spans if not _is_article(span)])


def _is_article(span: Span) -> bool:
    return span.text.lower() in _ARTICLES


def _is_one(first: Span, second: Span, message: str, mentions: Sequence[Mention]) -> bool:
    if any(mention.start < first.end and second.start < mention.end for mention in mentions):
        return True
    if first.end == second.start and first.role == second.role:
        return True
    if message[first.end : second.start].strip():
        return False
    if first.role == second.role and first.text.isdecimal() and len(second.text) == 2 and second.text.isdecimal():
        return parse_clock(f"{first.text}:{second.text}", "", None) is not None
    is_spelt = any(m.start < span.end and span.start < m.end for m in mentions for span in (first, second))
    is_alike = first.role == second.role and first.columns.argmax() == second.columns.argmax()
    return _is_article(first) or (is_alike and not is_spelt and not any(map(str.isdigit, first.text + second.text)))


def _split(span: Span, message: str, mentions: Sequence[Mention]) -> Iterator[Span]:
    inside = [mention for mention in mentions if span.start <= mention.start and mention.end <= span.end]
    spelt = sum(len(split_words(message[mention.start : mention.end])) for mention in inside)
    if len(inside) < 2 or spelt < sum(
        word.key not in ("", "and", "or", "vs", "the") for word in split_words(span.text)
    ):
        yield span
    else:
        yield from (replace(span, text=message[m.start : m.end], start=m.start, end=m.end) for m in inside)


def reconciled(scene: Scene) -> Scene:
    """The roles of the spans, where the context or the tracker speaks against the reader's."""
    spans = [replace(span, role=_role(span, scene)) for span in scene.reading.spans]
    return replace(scene, reading=_led_by_tracker(replace(scene.reading, spans=spans), scene.led_places.values()))


def _led_by_tracker(reading: Reading, places: Collection[tuple[int, int]]) -> Reading:
    """A clause with one of these values is on topic, and the value is a wish unless it is refused or asked about."""
    if not places:
        return reading

    def has_value(part: Span | Clause) -> bool:
        return any(start < part.end and part.start < end for start, end in places)

    off_topic = [clause for clause in reading.clauses if clause.intent in ASIDE and has_value(clause)]
    spans = [span for span in reading.spans if span.role in _NO_PLAIN_WISH or not has_value(span)]
    return replace(reading, spans=spans).with_intent(Intent.FIND, off_topic)


def _role(span: Span, scene: Scene) -> Role:
    if span.role in (Role.LITTLE, Role.MUCH):  # A trained column has its own words for these, such as "cheap".
        return Role.IS
    if span.role in (Role.MEAN, Role.TOTAL, Role.KINDS):
        return Role.ASK
    shown = len(scene.record.shown.get(scene.record.domain or "", ()))
    column = [None, *scene.values.columns.values()][int(span.columns.argmax())]
    is_name = span.role == Role.IS and column is not None and column.kind == Kind.NAME and not scene.mentions_in(span)
    if is_name and shown > 1 and len(span.text.split()) <= 3 and parse_positions(span.text, shown):
        return Role.NTH  # After a list, "the fourth" is no row's name.
    orders = [other for other in scene.reading.spans if other.role in (Role.LOW, Role.HIGH)]
    if span in orders[:-1] and span.clause.intent == Intent.COMPARE and len(parse_positions(span.text, shown)) > 1:
        return Role.NTH
    is_in_hand = span.clause.intent == Intent.ASK and scene.record.domain in scene.record.offers
    if is_in_hand and span.role in _BOUNDS and column and column.kind == Kind.NUMBER and not scene.tracked_at(span):
        return Role.CHECK
    if span.role in (Role.ASK, Role.THING) and scene.values.names(span.text):
        return Role.IS  # A row's name says which row a question is about.
    is_unsure = span.role in _QUALIFIED and span.role_chance < _SURE_OF_ROLE
    return Role.IS if is_unsure and scene.tracked_at(span) else span.role
