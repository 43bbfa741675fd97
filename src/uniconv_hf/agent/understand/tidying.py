"""Brings the reader's spans into line with the cells that the message spells out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from uniconv_hf.agent.understand.reader import Reading, Span
from uniconv_hf.data.mentions import Mention
from uniconv_hf.reading import Role
from uniconv_hf.text import split_words

_ARTICLES = frozenset("a an the my our that this".split())


def tidied(reading: Reading, message: str, mentions: Sequence[Mention], tracked: Iterable[str]) -> Reading:
    """A cell or a `tracked` value is one span, two cells are two, and an article belongs to the span after it."""
    wholes = [Mention(at, at + len(v), []) for v in tracked if " " in v and (at := message.lower().find(v)) >= 0]
    wholes = [
        w
        for w in wholes
        if sum(w.start <= m.start and m.end <= w.end for m in mentions) < 2
        or len(split_words(message[w.start : w.end])) == 2
    ]
    mentions = [*wholes, *(m for m in mentions if not any(w.start <= m.start and m.end <= w.end for w in wholes))]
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
