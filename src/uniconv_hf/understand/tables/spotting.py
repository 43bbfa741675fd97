"""Brings the reader's clauses and spans into line with the cells that a message spells out."""

import re
from collections.abc import Iterator
from dataclasses import replace

from uniconv_hf.language.dates import is_date_word
from uniconv_hf.language.text import Word, value_keys
from uniconv_hf.reading import Intent, Kind, Role
from uniconv_hf.understand.reader import Clause, Reading, Span
from uniconv_hf.understand.tables.catalogue import FUNCTION_WORDS, Catalogue, Spelt

BOUNDS = (Role.MIN, Role.OVER, Role.MAX, Role.UNDER)
VALUES = (Role.IS, Role.NOT, Role.ALSO, Role.OLD, Role.CHECK, Role.ANY, *BOUNDS)
_OF_A_CELL = (Role.IS, Role.NOT, Role.ALSO, Role.OLD, Role.CHECK)
_ASIDES = frozenset({Intent.OTHER, Intent.CHAT, Intent.HELP, Intent.HUMAN})
_ACTING = frozenset({Intent.FIND, Intent.ASK, Intent.LIST, Intent.COUNT, Intent.COMPARE, Intent.BOOK})
_ASKING = (Intent.FIND, Intent.ASK, Intent.LIST, Intent.COUNT)
_REGION = re.compile(r", [A-Z]{2,3}")
_FAINT = 0.05


def spotted(reading: Reading, message: str, spelt: list[Spelt], catalogue: Catalogue) -> Reading:
    clauses = [_about_the_table(clause, reading, message, spelt, catalogue) for clause in reading.clauses]
    marked = [replace(span, clause=clauses[reading.clauses.index(span.clause)]) for span in reading.spans]
    reading = replace(reading, clauses=clauses, spans=_joined(marked, message))
    seen = reading.labels.words[-1].end
    cells = [found for found in spelt if found.end <= seen and _is_meant(found, reading, message, catalogue)]
    spans = [_as_value(found, reading, message) for found in cells]
    spans += [part for span in reading.spans for part in _remainder(span, cells, reading, message, catalogue)]
    spans += _unmarked(spans, reading, message, catalogue)
    ends = {found.end for found in cells}
    spans = [
        s
        for s in spans
        if s.end in ends or not (s.start - 2 in ends and _REGION.fullmatch(message[s.start - 2 : s.end]))
    ]
    return replace(reading, spans=sorted(spans, key=lambda span: span.start))


def _about_the_table(
    clause: Clause, reading: Reading, message: str, spelt: list[Spelt], catalogue: Catalogue
) -> Clause:
    """The reader does not see the table, so it may take a question about an unusual subject for an aside."""
    cells = [s for s in spelt if clause.start <= s.start < clause.end and not s.is_everyday]
    is_background = clause.intent != Intent.OTHER and not reading.intents.isdisjoint(_ACTING)
    is_explicit = cells and any(catalogue.is_label(word.text) for word in _own(clause, reading))
    if clause.intent not in _ASIDES or (is_background and not is_explicit):
        return clause
    rest = [word for word in _own(clause, reading) if not any(s.start <= word.start < s.end for s in cells)]
    known = [w for w in rest if catalogue.is_label(w.text) or (catalogue.is_rare(w.key) and catalogue.holders(w.key))]
    dated = [w for w in rest if catalogue.has_calendar and (w.key.isdecimal() or is_date_word(w.key))]
    texts = [(message[found.start : found.end], found.columns) for found in cells]
    is_named = any(
        " " in text or (catalogue.spec.key in homes and catalogue.is_rare(text.lower())) for text, homes in texts
    )
    signs, unknown = len(cells) + len(known) + is_named, len(rest) - len(known) - len(dated)
    is_ours = (
        signs > 1 or (signs and unknown < 3 and clause.intent == Intent.OTHER) or ((signs or dated) and not unknown)
    )
    return replace(clause, intent=reading.labels.intent(clause, _ASKING)) if is_ours else clause


def _own(clause: Clause, reading: Reading) -> list[Word]:
    """A clause's words, less the small ones."""
    words = reading.labels.words
    return [
        word
        for word in words
        if clause.start <= word.start < clause.end and word.key and word.key not in FUNCTION_WORDS
    ]


def _joined(spans: list[Span], message: str) -> list[Span]:
    """Neighbours that are one phrase: they touch, or they have one role and one column, and no number each."""
    joined: list[Span] = []
    for span in spans:
        before = joined[-1] if joined else None
        gap = message[before.end : span.start].strip().lower() if before else ""
        if before and gap in ("and", "and a") and re.match(r"(?i)(?:a )?half", span.text):  # "Two and a half hours"
            joined[-1] = replace(before, text=message[before.start : span.end], end=span.end, columns=span.columns)
            continue
        if before and before.role == span.role and not gap:
            is_alike = before.columns.argmax() == span.columns.argmax()
            has_two_numbers = all(any(key[0].isdigit() for key in value_keys(s.text)) for s in (before, span))
            if before.end == span.start or (is_alike and not has_two_numbers):
                columns = (before.columns + span.columns) / 2
                joined[-1] = replace(before, text=message[before.start : span.end], end=span.end, columns=columns)
                continue
        joined.append(span)
    return joined


def _is_meant(found: Spelt, reading: Reading, message: str, catalogue: Catalogue) -> bool:
    text = message[found.start : found.end]
    over = [span for span in reading.spans if span.start < found.end and found.start < span.end]
    wider = next((s for s in over if s.start <= found.start and found.end <= s.end and s.text != text), None)
    if found.is_everyday:
        is_capitalised = text[0].isupper() and len(text) > 1 and message[: found.start].strip()[-1:].isalpha()
        is_marked = len(over) == 1 and over[0].role in _OF_A_CELL and over[0].text == text
        return is_capitalised or (is_marked and not text.isdecimal())
    if wider and wider.role in VALUES:  # "Golf GTI" is more than the cell "Golf", if some cell has it all.
        is_more = not all(
            key in FUNCTION_WORDS or catalogue.is_label(key) for key in value_keys(wider.text.replace(text, ""))
        )
        key = str(catalogue.spec.key)
        names = catalogue.cells[key].words.holders(wider.text) if key in catalogue.named else ()
        is_most_of_a_name = any(2 * len(wider.text) > len(catalogue.cells[key].items[at]) for at in names[:20])
        homes = [name for name in found.columns if name in catalogue.named]
        is_whole = is_more and (
            is_most_of_a_name or any(len(catalogue.cells[n].words.holders(wider.text)) for n in homes)
        )
        is_flag = any(
            c.kind == Kind.YESNO and catalogue.likeness(wider.text, n) == 1 for n, c in catalogue.columns.items()
        )
        if is_whole or is_flag or any(key.isdecimal() for key in value_keys(wider.text.replace(text, ""))):
            return False
    is_phrase, is_only_a_name = len(value_keys(text)) > 1, found.columns == (catalogue.spec.key,)
    if is_phrase or any(span.role in VALUES for span in over):
        return True
    if over:  # One word that the reader has another use for: "the best", "songs".
        return not is_only_a_name and (over[0].role in (Role.LITTLE, Role.MUCH, Role.THING) or over[0].text == text)
    own = reading.labels.span(message, found.start, found.end, reading.clauses)
    return own.chance > _FAINT or catalogue.is_rare(text.lower()) or not is_only_a_name


def _as_value(found: Spelt, reading: Reading, message: str) -> Span:
    span = reading.labels.span(message, found.start, found.end, reading.clauses, (*VALUES, Role.ASK))
    if span.role == Role.ASK:
        return replace(span, role=Role.CHECK)
    return span if span.chance * span.role_chance > 0.3 else replace(span, role=Role.IS)


def _remainder(span: Span, cells: list[Spelt], reading: Reading, message: str, catalogue: Catalogue) -> Iterator[Span]:
    """What the cells leave of a span. It is only as sure as a guess, since it may be "food" in "Thai food"."""
    cuts = [found for found in cells if found.start < span.end and span.start < found.end]
    if not cuts:
        yield span
        return
    edges = [span.start, *(edge for found in cuts for edge in (found.start, found.end)), span.end]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        if message[start:end].startswith(","):  # "Austin, Texas"
            continue
        words = [w for w in reading.labels.words if start <= w.start < end and w.key and w.key not in FUNCTION_WORDS]
        if words:
            part = reading.labels.span(message, words[0].start, words[-1].end, reading.clauses)
            if part.role not in VALUES or not catalogue.is_label(part.text):
                yield replace(part, chance=0.0)


def _unmarked(spans: list[Span], reading: Reading, message: str, catalogue: Catalogue) -> Iterator[Span]:
    """Guesses at the words that the reader passed over: parts of cells, dates, and the labels of columns."""
    for clause in (clause for clause in reading.clauses if clause.intent in _ACTING | {Intent.ANOTHER, Intent.PICK}):
        runs: list[tuple[set[str], list[Word]]] = []
        for word in _own(clause, reading):
            if any(span.start <= word.start < span.end for span in spans) or catalogue.is_noun(word.text):
                continue
            homes = {""} if catalogue.is_label(word.text) else set(catalogue.holders(word.key))
            if runs and runs[-1][0] & homes and not message[runs[-1][1][-1].end : word.start].strip(" -"):
                runs[-1] = runs[-1][0] & homes, [*runs[-1][1], word]
            elif homes or word.key[0].isdecimal() or (catalogue.has_calendar and is_date_word(word.key)):
                runs.append((homes, [word]))
        for homes, words in runs:
            among = (
                (Role.IS, Role.NOT, Role.ASK) if "" in homes else (Role.IS, Role.NOT) if homes else (Role.IS, *BOUNDS)
            )
            span = reading.labels.span(message, words[0].start, words[-1].end, reading.clauses, among)
            is_telling = len(words) > 1 or catalogue.is_rare(words[0].key) or not homes
            is_all = not any(other.role != Role.THING for other in spans) and len(runs) == 1
            is_described = is_all and any(catalogue.spec.slots[home].kind == "prose" for home in homes - {""})
            if "" in homes or is_described or span.chance > (_FAINT / 10 if is_telling else 3 * _FAINT):
                yield replace(span, chance=0.0)
