"""The spans of a fully labelled lesson, and the filters that they state.

Cues are looked for in the message as it was written, and pointers are made at the message as it was mistyped.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from uniconv_hf.data.parsing.draft import Unsure, pointer
from uniconv_hf.data.reading.lesson import Lesson
from uniconv_hf.data.reading.phrasings import CONTACT, Field, Table
from uniconv_hf.language.measures import said_measure
from uniconv_hf.reading import Intent, Kind, Role

RELATIONS = {Role.IS: "is", Role.ALSO: "also", Role.NOT: "isnt", Role.MIN: ">=", Role.OVER: ">", Role.MAX: "<="}
RELATIONS |= {Role.UNDER: "<", Role.LITTLE: "little", Role.MUCH: "much", Role.LOWER: "lower", Role.HIGHER: "higher"}
_OR = re.compile(
    r"(?i)^ ?/ ?$|\bor\b(?! (?:more|less|fewer|so|under|over|above|below|better|higher|lower|later|earlier|after|"
    r"before|up|\w{3,}er|thereabouts|rather|not|whatever|something)\b)"
)
_BOTH = re.compile(r"(?i)\b(?:both|jointly|together|as well as|meets|straddling|plus)\b")
_HAVING = re.compile(r"(?i)\b(?:with|has|have|got|offers?|offering|does|do|needs?|speaks?|covers?)(?: an?)? $")
_ZERO = re.compile(
    r"(?i)\b(?:no|don't|non-?stop|never|nothing|free|direct|straight|unanswered|out of|fully booked|full up)\b"
)
_AMOUNT = re.compile(r"(?i)\b(?:single|solo|pair|couple|once|twice|twins|triplets|dozen|dual|triple|me|year)\b")
_CHECKED_BOUNDS = {
    ">=": r"at least|no less than|no fewer than",
    "<=": r"at most|no more than|within|up to",
    "<": r"under|below|before|(?:less|fewer|lighter|cheaper|shorter|smaller|lower|earlier) than",
    ">": r"over|above|after|(?:more|heavier|dearer|longer|bigger|larger|higher|later|taller) than",
}


@dataclass(frozen=True, eq=False)
class Span:
    text: str
    role: Role
    intent: Intent
    column: str | None
    field: Field | None
    """None where the table has no such column."""
    start: int
    message: str
    pointer: str

    @property
    def before(self) -> str:
        return self.message[: self.start]

    @property
    def after(self) -> str:
        return self.message[self.start + len(self.text) :]

    @property
    def kind(self) -> Kind | None:
        return self.field.kind if self.field else None

    def up_to(self, later: "Span") -> str:
        return self.message[self.start + len(self.text) : later.start]


def spans_of(lesson: Lesson, typed: Lesson, table: Table) -> list[Span]:
    """Without a booking's contact. `table` may lack some of the lesson's columns."""
    spans, start, typed_start, message, typed_message = [], 0, 0, lesson.text, typed.text
    for part, typed_part in zip(lesson.parts, typed.parts, strict=False):
        [role], [intent], typed_end = part.roles, part.intents, typed_start + len(typed_part.text)
        if part.is_span and part.column != CONTACT:
            field, quote = table.fields.get(part.column or ""), pointer(typed_message, typed_start, typed_end)
            spans.append(Span(part.text, role, intent, part.column, field, start, message, quote))
        start, typed_start = start + len(part.text), typed_end
    return spans


def filters(spans: Sequence[Span], table: str) -> tuple[str, ...]:
    """In the order of the message."""
    stated = [span for span in spans if span.field and span.role in RELATIONS]
    against = {span: row for span, row in pairwise(stated) if _is_against(span, row)}
    runs: list[list[Span]] = []
    for span in stated:
        if span in against.values():
            continue
        if run := next((run for run in runs if _is_alternative(run[-1], span)), None):
            run.append(span)
        else:
            runs.append([span])
    options: list[list[str]] = []
    for before, run in zip([None, *runs], runs, strict=False):
        text = _against(run[0], against[run[0]], table) if run[0] in against else _filter(run)
        if before and _is_option(before[-1], run[0]):
            options[-1].append(text)
        else:
            options.append([text])
    return tuple(f"or ( {' '.join(texts)} )" if texts[1:] else texts[0] for texts in options)


def checks(spans: Sequence[Span]) -> tuple[str, ...]:
    """A yes/no column is selected, and not checked."""
    found: dict[str, list[Span]] = {}
    for span in spans:
        if span.role == Role.CHECK and span.kind not in (None, Kind.YESNO):
            found.setdefault(str(span.column), []).append(replace(span, role=_checked_role(span)))
    if any(run[1:] and {span.role for span in run} != {Role.IS} for run in found.values()):
        raise Unsure("a range is checked")
    return tuple(map(_filter, found.values()))


def _checked_role(span: Span) -> Role:
    if span.kind not in (Kind.NUMBER, Kind.TIME):
        return Role.IS
    for role, relation in RELATIONS.items():
        if relation in _CHECKED_BOUNDS and re.search(rf"(?i)\b(?:{_CHECKED_BOUNDS[relation]}) $", span.before):
            return role
    if re.search(r"(?i)\b(?:than|till|until|by|past|since) $", span.before) or re.match(r" or \w", span.after):
        raise Unsure("a checked value may be a bound")
    return Role.IS


def _is_against(span: Span, row: Span) -> bool:
    is_comparative = span.role in (Role.LOWER, Role.HIGHER)
    return is_comparative and row.kind == Kind.NAME and bool(re.search(r"\bthan\b", span.text + span.up_to(row)))


def _against(span: Span, row: Span, table: str) -> str:
    sign, end = ("<", "min") if span.role == Role.LOWER else (">", "max")
    return f".{span.column} {sign} ( @{table} select {end} .{span.column} where .{row.column} is {row.pointer} )"


def _is_alternative(first: Span, second: Span) -> bool:
    """Whether two values belong to one filter. It is false for two that a row must both have."""
    sides = {first.role, second.role}
    if first.column != second.column or not (sides == {Role.NOT} or sides <= {Role.IS, Role.ALSO}):
        return False
    if first.kind == Kind.YESNO or sides != {Role.IS} or second.intent == Intent.COMPARE:
        return True
    gap, field = first.up_to(second), first.field
    if _OR.search(gap) or (gap.strip() == "," and _OR.search(second.after)):
        return True
    if field is None or field.is_detail or len(gap.split()) > 3 or not re.search(r"\band\b|&|^, $", gap):
        if first.kind == Kind.TEXT or (first.kind == Kind.CATEGORY and _BOTH.search(first.message)):
            return False
        raise Unsure("two values of a column are neither alternatives nor a list")
    if field.kind == Kind.CATEGORY:
        is_of_tags = field.labels[0].endswith("s") or _HAVING.search(first.before)
        return not (_BOTH.search(first.message) or (is_of_tags and first.intent != Intent.LIST))
    return field.kind != Kind.TEXT


def _is_option(first: Span, second: Span) -> bool:
    gap = first.up_to(second)
    if not _OR.search(gap) or (first.role == second.role == Role.NOT) or second.intent == Intent.COMPARE:
        return False
    if re.search(r"(?i)\b(?:not|can'?t|\w+n't|never)\b", first.before):
        return False
    if first.role == Role.NOT or len(gap.split()) > 5 or re.search(r"[.?!]", gap):
        raise Unsure("the reach of an 'or' is unknown")
    return True


def _filter(run: Sequence[Span]) -> str:
    span = run[0]
    column, relation = f".{span.column}", RELATIONS[span.role]
    if span.role in (Role.LITTLE, Role.MUCH, Role.LOWER, Role.HIGHER):
        return f"{column} {relation}"
    if span.kind == Kind.YESNO:
        if span.role not in (Role.IS, Role.NOT):
            raise Unsure("a yes/no column has no bounds")
        return f"{column} {'yes' if span.role == Role.IS else 'no'}"
    is_amount = span.kind == Kind.NUMBER and span.field and not span.field.is_detail
    if is_amount and span.role in (Role.IS, Role.NOT) and (wordless := _without_a_number(span)):
        if run[1:]:
            raise Unsure("a wish without a number has an alternative")
        return f"{column} {wordless}"
    values = {one.text.lower(): one.pointer for one in run}
    if len(values) < len(run):
        raise Unsure("a value is said twice")
    return f"{column} {relation} {' '.join(values.values())}"


def _without_a_number(span: Span) -> str | None:
    """What "no stops" or "with lambs" asks of a number column. It is None for words that give an amount."""
    text, labels = span.text.lower(), " ".join(span.field.labels if span.field else ()).lower()
    if span.role == Role.IS and _ZERO.search(text) and not re.search(r"\d", text):
        return "is zero"
    if said_measure(text) or _AMOUNT.search(text) or re.search(r"\d", text):
        return None
    if span.role == Role.NOT and text != "free":
        return "is zero"
    if span.role == Role.IS and (vague := {"cheap": "little", "expensive": "much"}.get(text)):
        return vague
    is_label = len(text.split()) < 3 and any(word[:4] in labels for word in text.split() if len(word) > 3)
    if span.role == Role.NOT or "some" in text or is_label:
        return "> zero"
    raise Unsure(f"{text!r} gives no amount")
