"""One training message. A public corpus says little about each word, so a label is the set of what it may be."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from uniconv_hf.data.reading.phrasings import Table
from uniconv_hf.language.text import split_words
from uniconv_hf.reading import Context, Intent, Role

Intents = frozenset[Intent]
Roles = frozenset[Role]

NO_ROLE, ANY_ROLE = frozenset({Role.NONE}), frozenset(Role)
ANY_BOUND = frozenset({Role.IS, Role.MIN, Role.OVER, Role.MAX, Role.UNDER})
_SMALL_WORDS = re.compile(
    r"(?i)(\b(?:free(?= (?:parking|wi|internet))|for me|near \w+(?: \w+)?|(?:in )?(?:cambridge|town)(?=[.,?])|"
    r"food|priced|in|on|at|to|from|for|with|that|is|it|i|you|please|need|like|looking|would|can|be|have|has|also|thanks)\b)"
)
_PLAIN_SHARE = 0.35
_SENTENCE_END = re.compile(r"(?<=[.?!]) +")


def intents(names: str) -> Intents:
    return frozenset(Intent[name] for name in names.upper().split())


def roles(names: str) -> Roles:
    return frozenset(Role[name] for name in names.upper().split())


@dataclass(frozen=True)
class Part:
    text: str
    intents: Intents
    roles: Roles = NO_ROLE
    column: str | None = None
    """None where it is not known."""
    is_cell: bool = False
    """A real table would hold these very words, though the lesson's may not list them."""

    @property
    def is_span(self) -> bool:
        return Role.NONE not in self.roles


@dataclass(frozen=True)
class Lesson:
    table: Table
    context: Context
    asked: str | None
    parts: list[Part]
    consents: bool | None
    """Whether it tells the assistant, without a doubt or a condition, to book now."""
    shows: Intents = frozenset()
    """What some word has to be labelled, where it is not known which."""

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.parts)


@dataclass(frozen=True)
class Mark:
    start: int
    end: int
    roles: Roles
    column: str | None = None
    is_cell: bool = False


def cut(text: str, marks: Sequence[Mark], rest: Roles, allowed: Callable[[str, list[Mark]], Intents]) -> list[Part]:
    """Of marks that overlap, the first counts. `rest` is the other words' role."""
    kept: list[Mark] = []
    for mark in marks:
        if all(mark.end <= other.start or other.end <= mark.start for other in kept):
            kept.append(mark)
    stops = [found.end() for found in _SENTENCE_END.finditer(text)]
    stops = [stop for stop in stops if not any(mark.start < stop < mark.end for mark in kept)]
    parts = []
    for first, last in pairwise([0, *stops, len(text)]):
        own = sorted((mark for mark in kept if first <= mark.start < last), key=lambda mark: mark.start)
        possible, at = allowed(text[first:last], own), first
        for mark in own:
            parts += _between(text[at : mark.start], possible, rest)
            parts.append(Part(text[mark.start : mark.end], possible, mark.roles, mark.column, mark.is_cell))
            at = mark.end
        parts += _between(text[at:last], possible, rest)
    return [part for part in parts if part.text]


def _between(text: str, possible: Intents, rest: Roles) -> list[Part]:
    """Where the labels leave the roles open, the small words still have none."""
    return [Part(piece, possible, NO_ROLE if n % 2 else rest) for n, piece in enumerate(_SMALL_WORDS.split(text))]


def find(pattern: str, text: str, possible: Roles, column: str | None = None) -> list[Mark]:
    return [
        Mark(*found.span(), possible, column) for found in re.finditer(rf"(?i)(?<![\w:])(?:{pattern})(?![\w:])", text)
    ]


def answer_words(lessons: Iterable[Lesson]) -> list[str]:
    """The words beside the values of answers that carry a booking on."""
    contexts = (Context.NEED, Context.FAILED)
    return _usual_words(one for one in lessons if one.context in contexts and any(part.is_span for part in one.parts))


def yes_words(lessons: Iterable[Lesson]) -> list[str]:
    """The words of replies that accept a proposal."""
    return _usual_words(lesson for lesson in lessons if lesson.context == Context.PROPOSE)


def _usual_words(lessons: Iterable[Lesson]) -> list[str]:
    """Those of the lessons that consent, less the ones that mostly stand in the others."""
    counts: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
    for lesson in lessons:
        if lesson.consents is not None:
            rest = " ".join(part.text for part in lesson.parts if not part.is_span)
            counts[lesson.consents].update({word.key for word in split_words(rest) if word.key})
    plain, other = counts[True], counts[False]
    return sorted(word for word, count in plain.items() if count > 1 and count >= _PLAIN_SHARE * (count + other[word]))
