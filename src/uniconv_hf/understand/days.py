"""A booking's days as calendar dates. The reader says which words are about the day, and their grammar which day."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from uniconv_hf.agent import moves as m
from uniconv_hf.agent.acts import Request
from uniconv_hf.agent.picking import last
from uniconv_hf.language.amounts import parse_amount
from uniconv_hf.language.date_grammar import NTH, date_phrases, day_of, period_start
from uniconv_hf.language.dates import WEEKDAYS, month_of, weekday_of
from uniconv_hf.language.grammar import is_range
from uniconv_hf.query.tree import Condition
from uniconv_hf.reading import Intent, Role
from uniconv_hf.schema import Domain, Schema
from uniconv_hf.understand.reader import Reading
from uniconv_hf.understand.scene import IDLE, Heard
from uniconv_hf.understand.wishes import Where

_ENDS_A_STAY = re.compile(
    r"(?i)\b(?:until|till?|through|leav\w+|check(?:ing)?[- ]?out|depart\w*)(?: on| is)?(?: the)? $"
)
_TWO_READINGS = re.compile(
    r"(?i)\bnext (?!week|year)|after next|day (?:in|of) |\bweek\b(?<!next week)|^(?:0?\d|1[0-2])[/.-](?:0?\d|1[0-2])\b"
)
_QUALIFIED = re.compile(r"(?i)\b(?:one after|following|week|fortnight|month|year|every)\b")
_SHORT_YEAR = re.compile(r"(?i) ['’]?(\d\d)(?=$|[,.!?](?!\d)| (?:at|for|from|please|with)\b)")
_YEARS_AHEAD = 5
_REMEMBERED_TURNS = 3
_AFTER_A_CUT = 0.2
"""How much the reader's column still counts for the part that was cut off."""
_NOT_WISHED = (Role.OLD, Role.NOT, Role.ASK, Role.CHECK, Role.ANY)
_OF_EARLIER = (Intent.CANCEL, Intent.STATUS)


@dataclass(frozen=True)
class _Phrase:
    text: str
    start: int
    end: int
    domain: str


def apart_from_dates(reading: Reading, message: str) -> Reading:
    """A number that shares a span with a date is a span of its own: "for [2] [tomorrow]"."""
    spans, phrases = [], date_phrases(message)
    for span in reading.spans:
        found = next((one for one in phrases if span.start < one.start() < span.end), None)
        lead = re.sub(r"(?i)(?:,| on| from)? *$", "", message[span.start : found.start()]) if found else ""
        if found and parse_amount(lead) is not None:
            spans.append(replace(span, text=lead, end=span.start + len(lead), columns=span.columns * _AFTER_A_CUT))
            span = replace(span, text=message[found.start() : span.end], start=found.start())
        spans.append(span)
    return replace(reading, spans=spans)


def with_dates(moves: Sequence[m.Move], focus: str, schema: Schema, heard: Heard) -> list[m.Move]:
    """The moves, with those about a booking's day made anew from the whole date that their words are part of."""
    kept = list(moves)
    if heard.today is None:
        return kept
    phrases = [
        phrase for found in date_phrases(heard.message) if (phrase := _of_a_booking(found, moves, focus, schema, heard))
    ]
    for domain in dict.fromkeys(phrase.domain for phrase in phrases):
        own, spec = [phrase for phrase in phrases if phrase.domain == domain], schema.domains[domain]
        if spec.day_slot and spec.slots[spec.day_slot].filters and all(_is_a_weekday(p.text) for p in own) and own[1:]:
            continue  # "Monday or Tuesday" is a search.
        made = _moves(own, spec, heard, heard.today)
        columns = {spec.day_slot, *(move.condition.column for move in made if isinstance(move, m.Constrain))}
        kept = [move for move in kept if not _is_superseded(move, own, columns)] + made
    return kept


def _is_a_weekday(text: str) -> bool:
    return weekday_of(text) is not None


def _overlaps(span: tuple[int, int] | None, start: int, end: int) -> bool:
    return span is not None and span[0] < end and start < span[1]


def _of_a_booking(
    found: re.Match[str], moves: Sequence[m.Move], focus: str, schema: Schema, heard: Heard
) -> _Phrase | None:
    start, end = found.span()
    spans = [span for span in heard.reading.spans if _overlaps((span.start, span.end), start, end)]
    clause = next((clause for clause in heard.reading.clauses if start < clause.end), heard.reading.clauses[-1])
    own = [move for move in moves if isinstance(move, m.Constrain | m.Unclear) and _overlaps(move.span, start, end)]
    domain = next((move.domain for move in own if move.domain), focus)
    spec = schema.domains[domain]
    is_asked = heard.asked == (domain, spec.day_slot)
    is_answer = is_asked and len(heard.message.split()) <= len(found[0].split()) + 2  # Not "lovely weather today, no?"
    if spec.booking is None or clause.intent in _OF_EARLIER or (clause.intent in IDLE and not is_answer):
        return None
    if any(span.role in _NOT_WISHED for span in spans) or (spec.key and not spec.day_slot):
        return None
    columns = {move.condition.column for move in own if isinstance(move, m.Constrain)} - {spec.day_slot}
    if any(spec.slots[column].filters and spec.slots[column].kind not in ("time", "count") for column in columns):
        return None  # A search by a column of dates, or a row called "Sun Inn".
    is_an_ordinal = re.fullmatch(rf"(?i)(?:the )?(?:{NTH})", found[0])
    is_led = re.search(r"(?i)\b(?:on|from|until|till?)(?: the)? $", heard.message[:start])
    if (
        is_an_ordinal
        and (heard.message[end:].startswith(" one") or any(s.role == Role.NTH for s in spans))
        and not (is_asked or is_led)
    ):
        return None
    is_wanted = (
        own
        or spans
        or is_asked
        or (clause.intent in (Intent.BOOK, Intent.CHANGE) and len(found[0]) > 4 and not is_an_ordinal)
    )
    return _Phrase(found[0], start, end, domain) if is_wanted else None


def _is_superseded(move: m.Move, phrases: Sequence[_Phrase], columns: set[str | None]) -> bool:
    column = (
        move.condition.column if isinstance(move, m.Constrain) else move.column if isinstance(move, m.Unclear) else None
    )
    is_within = move.span and any(
        p.start - len("the ") <= move.span[0] and p.start < move.span[1] <= p.end for p in phrases
    )
    is_day = column is not None and column in columns and move.domain in ("", phrases[0].domain)
    is_loose = (
        isinstance(move, m.Unclear)
        and move.reason != "off_topic"
        and any(_overlaps(move.span, p.start, p.end) for p in phrases)
    )
    return is_day or is_loose or (bool(is_within) and isinstance(move, m.Constrain | m.Unclear | m.Select))


def _moves(phrases: list[_Phrase], spec: Domain, heard: Heard, today: date) -> list[m.Move]:
    nights = next(
        (n for n, slot in spec.slots.items() if slot.filter == "none" and "nights" in f"{n} {slot.label}"), None
    )
    first, final, message = phrases[0], phrases[-1], heard.message
    ends = [phrase for phrase in phrases if _ENDS_A_STAY.search(message[: phrase.start])]
    if ends == [first] and not re.search(r"(?i)\b(?:to|until|till?)\b", message[first.end : final.start]):
        first, final = final, first  # "Leaving on the 12th, arriving on the 10th"
    is_stay = nights and len(phrases) == 2 and (ends or is_range(message[first.end : final.start]))
    held = heard.record.dates.get(final.domain)
    if nights and held and len(phrases) == 1 and _ENDS_A_STAY.search(message[: final.start]):
        return _stay(final, held, nights, today)
    said = first if is_stay else final
    month = next(filter(None, map(month_of, re.findall("[a-z]+", final.text.lower()))), None)
    has_month = any(map(month_of, re.findall("[a-z]+", said.text.lower()))) or not re.search(r"\d", said.text)
    start = _reckoned_from(said, heard, today)
    day = _chosen(said.text, heard) or day_of(said.text, start or today)
    if is_stay and month and not has_month and (end := day_of(final.text, today)):  # "From the 3rd to the 6th of May"
        day = next((d for back in range(1, 32) if day_of(said.text, d := end - timedelta(back)) == d), day)
    where: Where = {"domain": said.domain, "span": (said.start, said.end)}
    year = _SHORT_YEAR.match(message, said.end) if month else None
    if year and 0 <= 2000 + int(year[1]) - today.year <= _YEARS_AHEAD:
        day = day_of(f"{said.text} 20{year[1]}", today)
    if day is None:
        readings = _readings(said.text, today)
        return [
            m.Unclear(
                said.text, "value", spec.day_slot, fault="two_dates" if readings else None, dates=readings, **where
            )
        ]
    others = {day_of(phrase.text, today) for phrase in phrases} - {day}
    is_qualified = start or _QUALIFIED.search(f"{message[: first.start]} {message[final.end :]}")
    is_sure = not (_TWO_READINGS.search(said.text) or is_qualified) and (bool(is_stay) or not others)
    moves: list[m.Move] = []
    if spec.day_slot:
        value = str(day) if spec.slots[spec.day_slot].kind == "date" else WEEKDAYS[day.weekday()]
        moves.append(m.Constrain(Condition(spec.day_slot, "in", (value,)), is_sure=is_sure, **where))
    is_bare = _is_a_weekday(said.text) and not (start or _chosen(said.text, heard))
    if not (is_bare and spec.day_slot and spec.slots[spec.day_slot].kind != "date"):
        moves.append(m.When(str(day), is_sure, **where))
    return moves + (_stay(final, day, nights, today) if is_stay and nights else [])


def _reckoned_from(phrase: _Phrase, heard: Heard, today: date) -> date | None:
    """A bare "Friday" or "the 5th" lies in a month or a week that was named a moment ago, or beside the day in hand."""
    is_ordinal = re.fullmatch(rf"(?i)(?:the )?(?:{NTH})", phrase.text)
    if not (is_ordinal or _is_a_weekday(phrase.text)):
        return None
    held = heard.record.dates.get(phrase.domain)
    earlier = [user for user, _ in heard.record.turns[-_REMEMBERED_TURNS:]] if heard.asked and not held else []
    is_alone = len(date_phrases(heard.message)) == 1
    named = period_start(" ".join([*earlier, heard.message * is_alone]), today)
    beside = max(held.replace(day=1), today) if held and is_ordinal else None
    return next((start for start in (named, beside) if start and start != today), None)


def _stay(end: _Phrase, start: date, nights: str, today: date) -> list[m.Move]:
    is_relative = re.search(r"(?i)tomorrow|\bin\b|next|week", end.text)
    day = day_of(end.text, today if is_relative else start + timedelta(1))
    span = end.start, end.end
    if day is None:
        return [m.Unclear(end.text, "value", nights, domain=end.domain, span=span)]
    return [m.Constrain(Condition(nights, "in", (str((day - start).days),)), domain=end.domain, span=span)]


def _readings(text: str, today: date) -> tuple[str, ...]:
    """Of "Friday 9 January" when that is a Saturday: the Friday beside it, and the 9th."""
    lead, _, rest = text.partition(" ")
    weekday, day = weekday_of(lead.rstrip(",")), day_of(rest, today)
    if weekday is None or day is None:
        return ()
    return tuple(sorted(map(str, (day, day + timedelta((weekday - day.weekday() + 3) % 7 - 3)))))


def _chosen(text: str, heard: Heard) -> date | None:
    """Of the dates that the last reply offered, the one that these words fit."""
    request = last(Request, heard.record.acts)
    fitting = [day for day in (request.dates if request else ()) if day_of(text, day) == day]
    return fitting[0] if len(fitting) == 1 else None
