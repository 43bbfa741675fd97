"""Proposes what each word of a message may be of each table and column. The parser chooses among these."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

import numpy as np
from rapidfuzz.distance import OSA

from uniconv_hf.language.date_grammar import date_phrases
from uniconv_hf.language.dates import is_date_word, month_of, weekday_of
from uniconv_hf.language.function_words import FUNCTION_WORDS
from uniconv_hf.language.measures import Measure, dimension_of, said_measure
from uniconv_hf.language.text import Word, stem
from uniconv_hf.models.parser.inputs import Candidate, Trait
from uniconv_hf.query.program import Token
from uniconv_hf.reading import Hint, Kind
from uniconv_hf.understand.catalogue import Catalogue, Node

MAX_NODES = 96
"""How many tables and columns the parser is shown, which bounds a turn's cost."""
_STRENGTHS = {"CELL": 3, "LABEL": 3, "IN_LABEL": 1.5, "IN_CELL": 1, "LIKE_LABEL": 1, "LIKE_CELL": 0.5, "NONE": 0}
_EVIDENCE = np.array([_STRENGTHS.get(candidate.name, 0.3) for candidate in Candidate])
_MAX_CELL_WORDS = 12
_SIGN = re.compile(r"[+#]+|-(?!\w)")
_AMOUNT = re.compile(r"(?:[£$€¥₹] ?)?\d+(?:[,.]\d+)*(?:[ -]?(?:%|[^\W\d]+))?")
_CLOCK = re.compile(r"(?i)\b\d\d?(?::\d\d(?: ?[ap]m)?|(?:\.\d\d)? ?[ap]\.?m| o'?clock)\b|\b(?:noon|midnight)\b")
_YEAR = re.compile(r"\b(?:1[5-9]|20)\d\ds?\b|\b\d0'?s\b")
Run = tuple[int, int]
"""The first word, and the one after the last."""


def forms_of(key: str) -> tuple[str, ...]:
    """A spelling, and those of which it may be the plural, the singular or the adverb."""
    if len(key) < 3 or not key[-1].isalpha():
        return (key,)
    shorter = [key[:-3] + "y"] * key.endswith("ies") + [key.removesuffix(end) for end in ("s", "es", "ly")]
    return (key, *(form for form in shorter if form != key and len(form) > 2), key + "s")


def candidates(message: str, words: Sequence[Word], catalogue: Catalogue, is_word: Callable[[str], bool]) -> np.ndarray:
    """[words, nodes]. `is_word` knows English: a real word is no slip for another, as Danish is not for Spanish."""
    found = np.zeros((len(words), len(catalogue.nodes)), np.int64)
    spellings, amounts = _spellings(message, words, catalogue), list(_amounts(message, words))
    content = [(at, word.key) for at, word in enumerate(words) if word.key and word.key not in FUNCTION_WORDS]
    odd = {key for _, key in content if not is_word(key)}
    stems, moments = [stem(word.key) for word in words], _moments(message, words)
    cells: list[tuple[int, Run]] = []
    for place, node in enumerate(catalogue.nodes):
        own = found[:, place]
        _mark_labels(own, stems, content, node)
        if node.kind == Kind.NUMBER:
            for (first, end), measure in amounts:
                own[first:end] = np.maximum(own[first:end], _fit(measure, node))
        if when := [at for trait in node.traits for at in moments.get(trait, ())]:
            own[when] = Candidate.WHEN
        if node.is_worded and node.cells and node.slot:
            if node.slot.kind != "code":
                _mark_words(own, content, odd, node)
            if node.slot.kind != "prose":
                keys = (spellings.keys() & node.cells.spellings.keys()) | (
                    spellings.keys() & node.cells.synonyms.keys()
                )
                cells += [(place, run) for key in keys for run in spellings[key]]
    runs = {run for _, run in cells}
    inner = {run for run in runs for other in runs if other != run and other[0] <= run[0] and run[1] <= other[1]}
    for place, (first, end) in cells:
        is_slight = end - first < 3 and all(_is_slight(word, message) for word in words[first:end])
        candidate = Candidate.INNER_CELL if is_slight or (first, end) in inner else Candidate.CELL
        found[first:end, place] = np.maximum(found[first:end, place], candidate)
    return found


def hints_of(found: np.ndarray, catalogue: Catalogue) -> list[Hint]:
    """What the reader is told of each word."""
    is_named = (found == Candidate.LABEL) | (found == Candidate.IN_LABEL)
    marks = (found == Candidate.CELL).any(1), (found[:, catalogue.is_table] == Candidate.LABEL).any(1), is_named.any(1)
    return [Hint(hint) for hint in np.select(marks, [Hint.CELL, Hint.NOUN, Hint.LABEL], Hint.NONE).tolist()]


def cell_spans(words: Sequence[Word], found: np.ndarray) -> list[tuple[int, int]]:
    """The characters of each run of words that spell cells."""
    runs = groupby(zip(words, (found == Candidate.CELL).any(1), strict=True), lambda pair: pair[1])
    spelt = [[word for word, _ in run] for is_cell, run in runs if is_cell]
    return [(run[0].start, run[-1].end) for run in spelt]


def relevant(found: np.ndarray, catalogue: Catalogue, needed: Sequence[Token]) -> list[int]:
    """The places of at most `MAX_NODES` nodes: those that are `needed`, and those that the message most speaks of."""
    if len(catalogue.nodes) <= MAX_NODES:
        return list(range(len(catalogue.nodes)))
    evidence = _EVIDENCE[found].max(0) + _EVIDENCE[found].sum(0) / 10
    evidence[[catalogue.places[token] for token in needed if token in catalogue.places]] = 100
    of_tables = np.zeros(len(evidence))
    np.maximum.at(of_tables, catalogue.owners, evidence)
    of_tables += 2 * evidence
    kept: set[int] = set()
    for place in np.argsort(-(evidence + of_tables[catalogue.owners]), kind="stable").tolist():
        if len(kept) < MAX_NODES - 1:
            kept |= {place, int(catalogue.owners[place])}
    return sorted(kept)


def _is_slight(word: Word, message: str) -> bool:
    """Whether it may well be there for another reason than that some cell is spelt so."""
    is_shouted = word.text.isupper() and len(word.text) > 1 and not message.isupper()
    return not is_shouted and (word.key in FUNCTION_WORDS or len(word.key) < 2 or word.key.isdecimal())


def _spellings(message: str, words: Sequence[Word], catalogue: Catalogue) -> dict[str, list[Run]]:
    found: dict[str, list[Run]] = {}
    keyed = [(at, word) for at, word in enumerate(words) if word.key]
    for start, (first, _) in enumerate(keyed):
        joined = ""
        for last, word in keyed[start : start + _MAX_CELL_WORDS]:
            joined += word.key
            for form in forms_of(catalogue.variant(joined)):
                found.setdefault(form, []).append((first, last + 1))
            if sign := _SIGN.match(message, word.end):
                found.setdefault(joined + sign[0], []).append((first, last + 1 + len(sign[0])))
    return found


def words_within(words: Sequence[Word], start: int, end: int) -> list[int]:
    return [at for at, word in enumerate(words) if word.start < end and start < word.end]


def _amounts(message: str, words: Sequence[Word]) -> Iterator[tuple[Run, Measure]]:
    for found in _AMOUNT.finditer(message):
        if measure := said_measure(found[0]):
            is_bare = not measure.unit and found[0][-1].isalpha()
            run = words_within(
                words, found.start(), found.start() + len(found[0].split()[0]) if is_bare else found.end()
            )
            yield (run[0], run[-1] + 1), measure
    for at, word in enumerate(words):
        if word.key.isdecimal() and word.text.isalpha():
            yield (at, at + 1), Measure(float(word.key))


def _fit(measure: Measure, node: Node) -> Candidate:
    unit = node.slot.unit if node.slot else ""
    if (amount := measure.to(unit)) is None:
        return Candidate.NONE
    ranks = node.cells.sorted_ranks if node.cells else np.array([1, 10])
    is_near = len(ranks) > 0 and ranks[0] - abs(ranks[0]) / 2 <= amount <= ranks[-1] + abs(ranks[-1])
    if measure.unit and dimension_of(measure.unit) == dimension_of(unit):
        return Candidate.UNIT_IN_RANGE if is_near else Candidate.UNIT
    return Candidate.IN_RANGE if is_near else Candidate.NUMBER


def _moments(message: str, words: Sequence[Word]) -> dict[Trait, list[int]]:
    """The words that may be a value of a column of times, of years or of days."""
    clocks, years, days = (
        [at for found in matches for at in words_within(words, *found.span())]
        for matches in (_CLOCK.finditer(message), _YEAR.finditer(message), date_phrases(message))
    )
    named = [
        at
        for at, word in enumerate(words)
        if is_date_word(word.key) or (word.key != "may" and month_of(word.key)) or weekday_of(word.key) is not None
    ]
    return {Trait.TIME: clocks, Trait.YEARS: years, Trait.DAY: [*years, *days, *named]}


def _mark_labels(own: np.ndarray, stems: list[str], content: list[tuple[int, str]], node: Node) -> None:
    parts = {part for label in node.label_stems for part in label}
    for at, _ in content:
        said = stems[at]
        if said in parts:
            own[at] = Candidate.IN_LABEL
        elif any(part[:2] == said[:2] and _is_alike(part, said) for part in parts):
            own[at] = Candidate.LIKE_LABEL
    for label in node.label_stems if not parts.isdisjoint(stems) else ():
        for first in range(len(stems)):
            if stems[first] == label[0] and tuple(stems[first : first + len(label)]) == label:
                own[first : first + len(label)] = Candidate.LABEL


def _is_alike(first: str, second: str) -> bool:
    """As "bed" and "bedroom" are, or a word and a slip for it."""
    shorter = min(len(first), len(second))
    is_cut = shorter >= 3 and (first.startswith(second) or second.startswith(first))
    return is_cut or (shorter > 4 and OSA.distance(first, second) == 1)


def _mark_words(own: np.ndarray, content: list[tuple[int, str]], odd: set[str], node: Node) -> None:
    assert node.cells is not None
    index = node.cells.words
    for at, key in content:
        if own[at] in (Candidate.LABEL, Candidate.IN_LABEL):
            continue
        if key in index:
            own[at] = Candidate.IN_CELL
        elif (len(key) > 1 and key in node.initials) or (key in odd and index.corrected(key)):
            own[at] = Candidate.LIKE_CELL
