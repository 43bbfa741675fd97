"""BLEU's references: the corpus's replies, delexicalised by the corpus's own spans.

A span's indexes count spaCy's tokens in a text that later releases corrected, so they can be a little off. A span is
therefore found by its value, and its indexes choose between repeats and rescue a value whose spelling has changed.
"""

import re
from bisect import bisect_left

from rapidfuzz import fuzz

from uniconv_hf.dialogue import DONTCARE, Span
from uniconv_hf.language.text import identifier, value_keys
from uniconv_hf.metrics.names import Names

_TOKEN = re.compile(r"\d+(?:[:.,]\d+)+|\w+(?=n['’]t\b)|n['’]t\b|['’](?:s|m|d|ll|re|ve)\b|\w+|\S", re.IGNORECASE)
"""Close enough to spaCy's tokens to tell two mentions of a value apart."""
_MIN_RESPELLING_RATIO = 75

_Extent = tuple[int, int]


def reference(text: str, spans: list[Span], names: Names) -> str:
    """The reply with a placeholder for each span. Of spans that overlap, the longer one is kept."""
    tokens = [found.span() for found in _TOKEN.finditer(text)]
    placed: dict[_Extent, str] = {}
    for span in sorted(spans, key=lambda span: -len(span.value)):
        if identifier(span.value) in ("", DONTCARE):
            continue
        extent = _by_value(text, span, tokens) or _by_indexes(text, span, tokens)
        if extent and not any(extent[0] < end and start < extent[1] for start, end in placed):
            placed[extent] = names.placeholder(span.slot)
    for (start, end), placeholder in sorted(placed.items(), reverse=True):
        text = f"{text[:start]}[{placeholder}]{text[end:]}"
    return text


def _by_value(text: str, span: Span, tokens: list[_Extent]) -> _Extent | None:
    letters = r"\s*".join(map(re.escape, "".join(span.value.split())))
    whole_words = rf"(?<!\w)(?<!\d[:.]){letters}(?!\w|[:.]\d)"
    mentions = [found.span() for found in re.finditer(whole_words, text, re.IGNORECASE)]
    return min(mentions, key=lambda mention: abs(bisect_left(tokens, (mention[0], 0)) - span.start), default=None)


def _by_indexes(text: str, span: Span, tokens: list[_Extent]) -> _Extent | None:
    if not 0 <= span.start <= span.end < len(tokens):
        return None
    start, end = tokens[span.start][0], tokens[span.end][1]
    written, marked = ("".join(value_keys(value)) for value in (text[start:end], span.value))
    return (start, end) if fuzz.ratio(written, marked) >= _MIN_RESPELLING_RATIO else None
