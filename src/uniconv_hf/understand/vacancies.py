"""A message's moves where it is about a time to book: a question of what is free, a stretch of time, or a choice.

Only a bookable table has a day and a time. So a wish that the parser put to the staff or the opening hours is put to
the table that is booked, and days and parts of the day are read by their grammars.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from uniconv_hf.agent import moves as m
from uniconv_hf.agent.acts import Openings
from uniconv_hf.agent.picking import every, last
from uniconv_hf.language import grammar
from uniconv_hf.language.date_grammar import date_phrases
from uniconv_hf.language.dates import WEEKDAYS, said_period
from uniconv_hf.language.text import CLOCK
from uniconv_hf.language.times import parse_time, rewrite_times
from uniconv_hf.query.program import Program
from uniconv_hf.query.tree import Condition, Field, Where
from uniconv_hf.schema import Domain, Schema
from uniconv_hf.understand.choices import chosen
from uniconv_hf.understand.scene import Heard

_LOWER, _UPPER = (">", ">="), ("<", "<=")
_SHORT_DAYS = frozenset("mon tue tues wed thu thur thurs fri sat sun".split())
_BOUNDS = re.compile(r"(?i)\b(?:after|before|by|from|until)\b")


def taken_up(heard: Heard) -> m.TakeUp | None:
    """By its number, by a yes, by its time, or by words that only it has."""
    offer, message = last(Openings, heard.record.acts), heard.message
    if offer is None:
        return None
    bare = re.sub(r"(?i)^(?:the|at) |,? (?:one|please|then)\b|[.!]+$", "", message.strip())
    is_a_place = bare.isdecimal() and len(bare) < 3 and int(bare) <= len(offer.choices)
    if not is_a_place and re.fullmatch(r"(?i)[\d:. ]+(?:[ap]m)?", bare) and (time := parse_time(bare, "07:00")):
        fitting = [at for at, one in enumerate(offer.openings) if one.start and f"{one.start:%H:%M}" == time]
        at = fitting[0] if len(fitting) == 1 else None
    else:
        at = chosen(message, heard.reading, offer)
    return None if at is None else m.TakeUp(at, domain=offer.domain, span=(0, len(message)))


def booked_domain(domain: str, schema: Schema, heard: Heard) -> str:
    """The table that a booking is of, when a message asks for one of another: the one in hand, or the only one."""
    bookable = [name for name, spec in schema.domains.items() if spec.booking is not None]
    if domain in bookable:
        return domain
    linked = [name for name in bookable if _column_for(domain, schema.domains[name])] or bookable
    return next((name for name in linked if name == heard.record.domain or not linked[1:]), domain)


def with_times(
    moves: Sequence[m.Move], program: Program, source: str, domain: str, schema: Schema, heard: Heard, is_booking: bool
) -> list[m.Move]:
    """`moves` are of the `source` table, and come out as those of the bookable `domain`."""
    spec, whole = schema.domains[domain], (0, len(heard.message))
    if spec.booking is None:
        return list(moves)
    kept = [own for move in moves if (own := _put_to(move, source, spec, schema) if source != domain else move)]
    day = spec.day_slot if spec.day_slot and spec.slots[spec.day_slot].filter == "none" else None
    time = next((name for name, slot in spec.slots.items() if slot.kind == "time" and slot.filter == "none"), None)
    kept = [_as_a_day(move, day, heard) for move in kept] if day and is_booking else kept
    window = m.Window()
    for wish in program.wishes if source == domain else ():
        text, value = " ".join(v.text for v in wish.values), next((c.values for c in wish.conditions), ("",))
        if wish.field.column == time and wish.relation in (*_LOWER, *_UPPER) and value[0]:
            is_lower = wish.relation in _LOWER
            window = replace(window, earliest=value[0]) if is_lower else replace(window, latest=value[0])
        elif wish.field.column == day and not wish.conditions and (period := said_period(text, heard.today)):
            window = replace(window, days=(str(period.first), str(period.last)))
    is_timed = any(move.condition.column == time for move in every(m.Constrain, kept))
    clocks = [":".join(clock) for clock in CLOCK.findall(rewrite_times(heard.message))]
    is_lost = source != domain and len(clocks) == 1 and not (is_timed or _BOUNDS.search(heard.message))
    if is_lost and time and (at := grammar.parse_clock(clocks[0], heard.message, spec.slots[time].earliest)):
        kept, is_timed = [*kept, m.Constrain(Condition(time, "in", (at,)), is_sure=False, span=whole)], True
    said = " ".join(value.text for wish in program.wishes if _is_of_time(wish.field, schema) for value in wish.values)
    has_clock = any(slot.kind == "time" for slot in spec.slots.values())
    if (
        has_clock
        and not (is_timed or CLOCK.search(rewrite_times(said)))
        and (part := _part_of_day(heard.message, program, schema))
    ):
        window = replace(window, earliest=part[0], latest=part[1])
    spent = {time if window.has_times else "", day if window.days else ""}
    kept = [move for move in kept if _column_of(move) not in spent]
    kept += [replace(window, span=whole)] if window != m.Window() else []
    if program.kind == "free":
        kept = [move for move in kept if not isinstance(move, m.Ask | m.List)]
        kept.append(m.Free(program.scope != "same", span=whole))
    elif any(move.column in (day, time) and move.column for move in every(m.Ask, kept)) and not heard.record.bookings:
        kept = [*(move for move in kept if not isinstance(move, m.Ask)), m.Free(span=whole)]  # No cell holds a time.
    return kept


def _part_of_day(message: str, program: Program, schema: Schema) -> tuple[str | None, str | None] | None:
    """Not that of a greeting, or of a cell such as Afternoon Tea."""
    for wish in program.wishes:
        cells = " ".join(value for condition in wish.conditions for value in condition.values)
        if not _is_of_time(wish.field, schema) and not wish.is_absent and grammar.part_of_day(cells):
            return None
    return grammar.part_of_day(re.sub(r"(?i)\b(?:good|not(?: in)?(?: the)?) \w+|^\w+[,!]", "", message))


def _is_of_time(field: Field, schema: Schema) -> bool:
    return schema.slot(field.table, field.column).kind in ("time", "date")


def _column_of(move: m.Move) -> str | None:
    return (
        move.condition.column if isinstance(move, m.Constrain) else move.column if isinstance(move, m.Unclear) else None
    )


def _column_for(table: str, spec: Domain) -> str | None:
    return next((name for name, slot in spec.slots.items() if (slot.refers_to or "").startswith(f"{table}.")), None)


def _put_to(move: m.Move, source: str, spec: Domain, schema: Schema) -> m.Move | None:
    match move:
        case m.Constrain(condition=condition):
            is_linked = _column_for(source, spec) or _is_of_weekdays(condition)
            return m.Narrow(Where(source, condition), span=move.span) if is_linked else None
        case m.Narrow(filter=Where(table=table, condition=condition)) if schema.domains[table] is spec:
            is_worded = condition.operator == "has_words"
            return None if is_worded else m.Constrain(condition, span=move.span)
        case m.Unclear():
            return replace(move, reason="wish", column=None, guess=None)
        case m.Drop() if move.column == schema.domains[source].key and (column := _column_for(source, spec)):
            return replace(move, column=column)
    return move if isinstance(move, m.Search) else None


def _is_of_weekdays(condition: Condition) -> bool:
    return condition.operator == "in" and all(value in WEEKDAYS or value in _SHORT_DAYS for value in condition.values)


def _as_a_day(move: m.Move, day: str, heard: Heard) -> m.Move:
    """A weekday that was put to somebody's working days is the booking's day, which `with_dates` then reads."""
    wish = move.filter if isinstance(move, m.Narrow) else move
    if isinstance(wish, Where | m.Constrain) and wish.condition.column != day and _is_of_weekdays(wish.condition):
        found = next(iter(date_phrases(heard.message)), None)
        return m.Unclear(found[0], "value", day, span=found.span()) if found else move
    return move
