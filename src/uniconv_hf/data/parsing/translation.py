"""Turns the spans and moves of phrasings/README.md into a program. What they leave open raises `Unsure`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from uniconv_hf.data.parsing.draft import Draft, Unsure
from uniconv_hf.data.parsing.spans import RELATIONS, Span, checks, filters, spans_of
from uniconv_hf.data.reading.lesson import Intents, Lesson, intents, roles
from uniconv_hf.data.reading.phrasings import CONTACT, Table
from uniconv_hf.language.grammar import parse_positions
from uniconv_hf.reading import Intent, Kind, Role

SEARCHING = intents("find ask list count compare")
_ORDERS, _SUMS, _LEANING = roles("low high"), roles("mean total"), roles("also lower higher")
_FORGETS = re.compile(r"(?i)\b(?:forget|scratch|drop|remove|skip|scrap|never mind|ignore|lose|ditch|take \w* ?off)\b")
_AVAILABILITY = re.compile(
    r"(?i)availab|vacanc|\b(?:(?<!a )free|spaces?|room for|slots?|(?:fit|squeeze) (?:us|me|_)|"
    r"(?:_|seats|any\w*) left)\b"
)
_TELLS = re.compile(r"(?i)\b(?:tell|about|more|details?|info\w*|describe|like|know)\b")
_SORTS = re.compile(
    r"(?i)\b(?:sort(?! of)\w*|order(?:ed)? (?:\w+ )?by|in order|order of|rank|ranked by|ranking|arrange\w*|ascending|"
    r"descending|(?:low|high)\w* to|line \w+ up)\b|_ (?:\w+ )?(?:first|at the top|on top|last)\b|from _ to|\bby _"
)
_SORTED = re.compile(r"(?i)\b(?:\w+st|low|high|a) to (?:\w+st|low|high|z)\b|scending|\w first$|creasing")
_EACH = re.compile(r"(?i)\b(?:each|per|by|every|breakdown|break|split|across)\b")
_MOST = re.compile(r"(?i)\b(?:most|commonest|highest|biggest|largest|best|heaviest|longest|dearest|priciest|top)\b")
_LEAST = re.compile(r"(?i)\b(?:least|fewest|rarest|lowest|smallest|cheapest|lightest|shortest|worst)\b")
_OF_NAMES = re.compile(r"(?i)\b(?:names?|called|titles?|id|number|model)\b")
_POINTS_BACK = re.compile(r"(?i)\b(?:th[eo]se|them|their|instead|else|another|same|too|as well|now)\b")
_LEADS_BACK = re.compile(
    r"(?i)\b(?:(?:what|how) about|other|still|only|th(?:at|is)(?= \w+$))\b|^and\b|(?<!all )(?<!of )\bthe \w+$"
)
_VAGUE_NOUNS = ("one", "ones", "it", "thing", "things")


@dataclass(frozen=True)
class Translation:
    draft: Draft
    said: Intents
    spans: tuple[Span, ...]
    scope: str
    """After a query on the same table."""
    is_idle: bool
    """It says nothing of the rows, though it may name their table."""

    @property
    def names_a_row(self) -> bool:
        return any(span.kind == Kind.NAME and span.role == Role.IS for span in self.spans)

    @property
    def leans(self) -> bool:
        """Whether it has no meaning without a previous query."""
        draft = self.draft
        is_relative = any(re.search(r" (?:also \[|lower$|higher$)", stated) for stated in draft.where)
        return is_relative or bool(draft.pick or draft.drop or (draft.compares and not self.names_a_row))


def translated(lesson: Lesson, typed: Lesson, name: str, table: Table) -> Translation:
    """`typed` is the lesson as it was mistyped. `table` may lack some of its columns."""
    spans, said = spans_of(lesson, typed, table), frozenset(i for part in lesson.parts for i in part.intents)
    if any(span.role == Role.SAME for span in spans):
        raise Unsure("a value is taken from earlier")
    frame = "".join("_" if part.is_span else part.text for part in lesson.parts)
    musing = "".join(part.text for part in lesson.parts if Intent.MUSE in part.intents and not part.is_span)
    draft = Draft(
        name,
        asks_free=bool(_AVAILABILITY.search(musing)),
        where=filters(spans, name),
        check=checks(spans),
        unknown=tuple(s.pointer for s in spans if not s.field and (s.role in RELATIONS or s.role in _ORDERS)),
        topic=tuple(s.pointer for s in spans if not s.field and s.role in roles("ask check mean total kinds")),
    )
    draft = _with_order(_with_questions(_with_releases(draft, spans, frame), spans, said, frame), spans, said, frame)
    if Intent.ASK in said and not any(span.role in roles("ask check mean total kinds") for span in spans):
        draft = _with_whole_row(draft, lesson, frame)
    is_idle = draft == Draft(name) and said.isdisjoint(intents("list another"))
    if is_idle and Intent.FIND in said and not any(part.column == CONTACT for part in lesson.parts):
        is_idle = False
        if not any(span.role in (Role.THING, Role.WHOLE) for span in spans):
            raise Unsure("a search has no labelled words")
    return Translation(draft, said, tuple(spans), _scope(draft, spans, said), is_idle)


def _with_releases(draft: Draft, spans: Sequence[Span], frame: str) -> Draft:
    stated = {span.column for span in spans if span.role in RELATIONS}
    free = [span for span in spans if span.field and span.column not in stated]
    old, loose = (tuple(f".{span.column}" for span in free if span.role == role) for role in (Role.OLD, Role.ANY))
    return replace(draft, drop=old + loose) if _FORGETS.search(frame) else replace(draft, drop=old, any=loose)


def _with_whole_row(draft: Draft, lesson: Lesson, frame: str) -> Draft:
    if lesson.asked == CONTACT or draft.select or draft.compares or draft.order:
        return draft
    if not _TELLS.search(frame):
        raise Unsure("a question has no labelled words")
    return replace(draft, select=("all",))


def _with_questions(draft: Draft, spans: Sequence[Span], said: Intents, frame: str) -> Draft:
    known = [span for span in spans if span.field]
    asked = [s for s in known if s.role == Role.ASK or (s.role == Role.CHECK and s.kind == Kind.YESNO)]
    columns = tuple(f".{span.column}" for span in asked if span.kind != Kind.NAME or _OF_NAMES.search(span.text))
    sums = tuple(f"{'mean' if s.role == Role.MEAN else 'sum'} .{s.column}" for s in known if s.role in _SUMS)
    kinds = [span for span in known if span.role == Role.KINDS]
    is_counted = Intent.COUNT in said
    if not (sums or kinds or is_counted):
        return replace(draft, select=columns)
    if columns or draft.check or draft.topic or kinds[1:]:
        raise Unsure("a summary stands beside another question")
    if kinds:
        return _by_kind(draft, kinds[0], sums, is_counted, frame + " ".join(s.text for s in known if s.role in _SUMS))
    return replace(draft, select=(f"count @{draft.table}",) * is_counted + sums)


def _by_kind(draft: Draft, kind: Span, sums: tuple[str, ...], is_counted: bool, words: str) -> Draft:
    column, terms = f".{kind.column}", sums or (f"count @{draft.table}",)
    words = re.sub(r"(?i)\bat (?:least|most)\b", "", words)
    if direction := "asc" if _LEAST.search(words) else "desc" if _MOST.search(words) else None:
        return replace(draft, select=(column,), group=(column,), order=(f"{direction} {terms[0]}",), limit=("one",))
    if re.search(r"(?i)\b(?!interest|rest|west|guest|list)\w{3,}est\b", words):
        raise Unsure("the direction of a superlative is unknown")
    is_of_kinds = re.search(r"(?i)(?:how many|number of|count the)(?: \w+)? $", kind.before)
    if sums or (is_counted and not is_of_kinds and _EACH.search(words)):
        return replace(draft, select=(column, *terms), group=(column,))
    if not is_counted:
        return replace(draft, select=(f"distinct {column}",))
    if not is_of_kinds:
        raise Unsure("it may count the kinds, or the rows of each")
    return replace(draft, select=terms if kind.kind == Kind.NAME else (f"kinds {column}",))


def _with_order(draft: Draft, spans: Sequence[Span], said: Intents, frame: str) -> Draft:
    ranks = [span for span in spans if span.role in _ORDERS and span.field]
    tops, places = ([span for span in spans if span.role == role] for role in (Role.TOP, Role.NTH))
    if any(not parse_positions(span.text, 3) for span in places) or tops[1:]:
        raise Unsure("a place or a limit cannot be read")
    is_of_ranks = bool(ranks and places and not places[0].up_to(ranks[0]).strip() and places[0].start < ranks[0].start)
    is_of_ranks &= Intent.COMPARE not in said
    names = [span for span in spans if span.kind == Kind.NAME and span.role == Role.IS]
    rows = len(names) + sum(len(parse_positions(span.text, 3)) for span in places)
    compares = (Intent.COMPARE in said and bool(rows or not draft.where)) or (Intent.ASK in said and rows > 1)
    draft = replace(draft, compares=compares, pick=tuple(span.pointer for span in places[is_of_ranks:]))
    if (ranks or tops) and (draft.group or any(term[0] != "." for term in draft.select) or (compares and tops)):
        raise Unsure("an order stands beside a summary")
    if any(re.match(r"(?i)(?:second|third|2nd|3rd|next)\b", span.text) for span in ranks):
        raise Unsure("a place is inside an order's words")
    if not ranks:
        return replace(draft, limit=tuple(span.pointer for span in tops)) if tops else draft
    order = tuple({s.column: f"{'asc' if s.role == Role.LOW else 'desc'} .{s.column}" for s in ranks}.values())
    draft, rank = replace(draft, order=order), ranks[0]
    if is_of_ranks or tops:
        return replace(draft, place=(places[0].pointer,)) if is_of_ranks else replace(draft, limit=(tops[0].pointer,))
    is_sorted = _SORTS.search(frame) or _SORTED.search(rank.text)
    if compares or rank.intent == Intent.LIST or is_sorted or _is_of_several(rank, spans):
        return draft
    if not draft.select and _is_an_extreme(rank):
        return replace(draft, order=(), select=(f"{'min' if rank.role == Role.LOW else 'max'} .{rank.column}",))
    return replace(draft, limit=("one",))


def _is_of_several(rank: Span, spans: Sequence[Span]) -> bool:
    """As in "the cheapest hotels"."""
    nouns = [span.text for span in spans if span.role == Role.THING and span.start > rank.start]
    nouns = [] if re.search(r"(?i)\b(?:among\w*|of|from|in)\b", rank.after) else nouns
    return bool(re.match(r" ones\b", rank.after) or (nouns and re.search(r"(?<![sui])(?<!serie)s$", nouns[0])))


def _is_an_extreme(rank: Span) -> bool:
    """Whether it asks for the value, as "what's the lowest price?" does, and not for its row."""
    found = re.fullmatch(r"(?i)(?:lowest|highest|minimum|maximum) (.+)", rank.text)
    is_label = bool(found and rank.field and rank.kind == Kind.NUMBER and found[1].lower() in rank.field.labels)
    return is_label and bool(re.search(r"(?i)what(?:'s| is| was) (?:the|your) $", rank.before))


def _scope(draft: Draft, spans: Sequence[Span], said: Intents) -> str:
    if any(span.role == Role.WHOLE for span in spans) or Intent.CLEAR in said:
        return "new"
    nouns = [s for s in spans if s.role == Role.THING and s.intent in SEARCHING and s.text.lower() not in _VAGUE_NOUNS]
    is_added = draft.pick or draft.drop or Intent.ANOTHER in said
    if _is_about_a_named_row(spans, said) and not is_added:
        return "new"
    if (
        not nouns
        or is_added
        or draft.compares
        or any(span.role in _LEANING for span in spans if not _is_nested(span, draft))
    ):
        return "same"
    noun = nouns[0]
    if _POINTS_BACK.search(noun.message) or _LEADS_BACK.search(noun.before + noun.text):
        return "same"
    is_wished = any(span.role in RELATIONS and not (span.field and span.field.is_detail) for span in spans)
    if draft.order or Intent.LIST in said or any(term[0] != "." and term != "all" for term in draft.select):
        return "new"
    if draft.select or draft.check or draft.topic:
        return "new" if is_wished else "same"
    return "either" if is_wished or not draft.where else "same"


def _is_about_a_named_row(spans: Sequence[Span], said: Intents) -> bool:
    """The row need not meet the previous filters, so such a question stands alone."""
    names = [span for span in spans if span.kind == Kind.NAME and span.role == Role.IS]
    is_asked = any(span.intent in (Intent.ASK, Intent.COMPARE) for span in names)
    return is_asked and said.isdisjoint(intents("book muse pick change yes"))


def _is_nested(span: Span, draft: Draft) -> bool:
    return any(stated.startswith(f".{span.column} ") and "( @" in stated for stated in draft.where)
