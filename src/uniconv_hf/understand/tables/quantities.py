"""The conditions that a span states on a column of numbers, dates or times, and how well it suits that column."""

import re
from dataclasses import dataclass
from datetime import date

import numpy as np

from uniconv_hf.language import grammar
from uniconv_hf.language.amounts import SCALES
from uniconv_hf.language.dates import WEEKDAYS, Period, month_of, said_period
from uniconv_hf.language.measures import MONEY, dimension_of, plain_number, said_measure
from uniconv_hf.language.text import identifier, value_keys
from uniconv_hf.query.tree import Condition, Operator, state_operator
from uniconv_hf.reading import Role
from uniconv_hf.tables.inference import is_price
from uniconv_hf.understand.reader import Span
from uniconv_hf.understand.scene import Heard
from uniconv_hf.understand.tables.catalogue import Catalogue, is_calendar

OPERATORS: dict[Role, Operator] = {Role.MIN: "at_least", Role.OVER: "more_than", Role.NOT: "not_in"}
OPERATORS |= {Role.MAX: "at_most", Role.UNDER: "less_than"}
_OPPOSITES = {Role.MIN: Role.MAX, Role.OVER: Role.UNDER, Role.LOW: Role.HIGH, Role.LOWER: Role.HIGHER}
_OPPOSITES |= {Role.LITTLE: Role.MUCH}
_OPPOSITES |= {high: low for low, high in _OPPOSITES.items()}
_DOWNWARDS = frozenset({Role.MAX, Role.UNDER, Role.LOW, Role.LOWER, Role.LITTLE})
_AGE = re.compile(r"(?i)\b(?:(old)|new|young|recent)(?:er|est)?\b")
_INVERTED = re.compile(r"(?i)\b(?:no|not|nothing|least|less|too|\w+n't)\b")
_DECADE = re.compile(r"(?i)(?:the )?'?(19|20)?(\d0)'?s")
_DECADES = {f"{tens}ties": f"{n}0s" for n, tens in enumerate("twen thir for fif six seven eigh nine".split(), 2)}
_ABOUT = re.compile(r"(?i)\b(?:around|(?<!what )(?<!how )about|roughly|approximately) \W?\d|\d\w?-?ish\b")
_PARTS_OF_A_WEEK = {"weekday": WEEKDAYS[:5], "weekend": WEEKDAYS[5:]}
_ABOUT_SHARE = 0.15
_USUAL_COUNT = 30


@dataclass(frozen=True)
class Stated:
    conditions: tuple[Condition, ...]
    gain: float = 0.0
    """In nats: how much the value itself speaks for this column."""
    is_sure: bool = True
    is_vague: bool = False


def is_of_age(text: str, name: str, catalogue: Catalogue) -> bool:
    """Whether words such as "newest" meet a column of ages, years or dates."""
    is_timed = "age" in catalogue.columns[name].label.split() or is_calendar(catalogue.cells.get(name))
    return is_timed and bool(_AGE.search(text))


def directed(span: Span, name: str, heard: Heard, catalogue: Catalogue) -> Role:
    """Older is a lower year and a higher age. The reader cannot tell which, as its roles come before its columns."""
    role, is_age = span.role, "age" in catalogue.columns[name].label.split()
    lead = " ".join(heard.message[: span.start].split()[-3:]) if role in OPERATORS else ""
    found = _AGE.search(lead if lead else span.text)
    if role not in _OPPOSITES or not found or not (is_age or is_calendar(catalogue.cells.get(name))):
        return role
    is_downwards = (bool(found[1]) != is_age) != bool(_INVERTED.search(lead or span.text))
    return role if (role in _DOWNWARDS) == is_downwards else _OPPOSITES[role]


def vague(role: Role, name: str, catalogue: Catalogue) -> Stated | None:
    """Little is the lowest third of the column's rows, much the highest, and neither the third between."""
    cells = catalogue.cells[name]
    if not len(ranks := cells.sorted_ranks):
        return None
    low, high = (_as_value(ranks[at], name, catalogue) for at in ((len(ranks) - 1) // 3, -1 - (len(ranks) - 1) // 3))
    bounds: list[tuple[Operator, str]] = [("at_least", low), ("at_most", high)]
    if role in (Role.LITTLE, Role.MUCH):
        bounds = [("at_most", low) if role == Role.LITTLE else ("at_least", high)]
    return Stated(tuple(Condition(name, operator, (value,)) for operator, value in bounds), is_vague=True)


def _as_value(rank: float, name: str, catalogue: Catalogue) -> str:
    cells = catalogue.cells[name]
    return (
        plain_number(rank)
        if cells.slot.kind == "number"
        else cells.cells.distinct[int((cells.cell_ranks == rank).argmax())]
    )


def number(span: Span, name: str, heard: Heard, catalogue: Catalogue) -> Stated | None:
    cells, role = catalogue.cells[name], directed(span, name, heard, catalogue)
    ranks, unit = cells.sorted_ranks, cells.slot.unit
    is_money = is_price({"unit": unit, "label": catalogue.columns[name].label})
    if not len(ranks):
        return None
    if is_calendar(catalogue.cells.get(name)) and (years := _years(span, role, heard)):
        return Stated(_between(name, years[0], str(years[1]), str(years[2])), 4.0)
    said = said_measure(_with_unit(span, heard))
    if said is None or re.search(r"(?i)\d ?[ap]m\b|\d(?:st|nd|rd|th)\b", span.text):
        return None if said else _wordless(span, name, is_money, catalogue)
    amount = said.to(unit)
    if amount is None or (said.unit in MONEY and is_calendar(catalogue.cells.get(name))):
        return None
    amount = -amount if grammar.is_signed(heard.message, span.start) and amount > 0 > ranks[0] else amount
    if 0 < 100 * amount < ranks[0] and (scale := _scale_after(span, heard)):
        amount *= scale
    gain = 0.0
    if said.unit:
        is_same = dimension_of(said.unit) == dimension_of(unit) or (said.unit in MONEY and is_money and not unit)
        gain += 4.0 if is_same else -2.0 * (said.unit in MONEY)
    spread = max(ranks[-1] - ranks[0], 1.0)
    is_far = amount < ranks[0] - spread or amount > ranks[-1] + 2 * spread or 0 < 20 * amount < ranks[0]
    gain += 1.0 if ranks[0] <= amount <= ranks[-1] else -4.0 * is_far
    is_rough = _ABOUT.search(" ".join([*heard.message[: span.start].split()[-2:], span.text]))
    if is_rough and role not in OPERATORS and spread > _USUAL_COUNT:
        low, high = (plain_number(amount * (1 + side * _ABOUT_SHARE)) for side in (-1, 1))
        return Stated(_between(name, role, low, high), gain)
    operator = OPERATORS.get(role) or (state_operator(cells.slot) if role != Role.CHECK else "in")
    return Stated((Condition(name, operator, (plain_number(amount),)),), gain)


def _with_unit(span: Span, heard: Heard) -> str:
    """The reader may leave a number's sign or unit out of its span."""
    before = re.search(r"[£$€¥₹] ?$", heard.message[: span.start])
    after = re.match(r" ?(?:%|[^\W\d]+)", heard.message[span.end :]) if span.text[-1].isdigit() else None
    longer = f"{before[0] if before else ''}{span.text}{after[0] if after else ''}"
    said = said_measure(longer)
    return longer if said and (said.unit or re.search(r"(?i)\d ?(?:k|grand|thousand|million)$", longer)) else span.text


def _scale_after(span: Span, heard: Heard) -> int | None:
    """In "between 5 and 10k", the first number is in thousands too."""
    return (
        1000
        if re.match(r"(?i) ?(?:and|to|-|–) ?\W?[\d.]+ ?(?:k|grand|thousand)\b", heard.message[span.end :])
        else None
    )


def _years(span: Span, role: Role, heard: Heard) -> tuple[Role, int, int] | None:
    if decade := _DECADE.fullmatch(_DECADES.get(span.text.lower().removeprefix("the "), span.text)):
        first = int((decade[1] or ("19" if decade[2] > "20" else "20")) + decade[2])
        return role, first, first + 9
    said = said_measure(_with_unit(span, heard))
    if said and said.unit == "years" and heard.today and 0 < said.number < 500:  # "Under 5 years old"
        year = heard.today.year - round(said.number)
        has_age = role != span.role or _AGE.search(" ".join(heard.message[: span.start].split()[-3:]))
        return role if has_age else _OPPOSITES.get(role, Role.MIN if "old" not in heard.message else role), year, year
    is_year = re.search(r"(?i)\byear\b|\b\d{4}\b", span.text) and not (said and said.unit and said.unit != "years")
    period = said_period(span.text, heard.today) if is_year else None
    return (role, period.first.year, period.last.year) if period else None


def _wordless(span: Span, name: str, is_money: bool, catalogue: Catalogue) -> Stated | None:
    """A wish on a number column that has no number: "cheap", "no stops", "with a garage"."""
    steps, ranks = SCALES[0], catalogue.cells[name].sorted_ranks
    words = [key.removesuffix("ly") for key in (identifier(span.text), *value_keys(span.text))]
    if is_money and (step := next((word for word in words if word in steps), None)):
        at, is_not = steps.index(step), span.role == Role.NOT
        role = Role.LITTLE if at < steps.index("moderate") else Role.MUCH if at >= steps.index("pricey") else Role.IS
        found = vague(_OPPOSITES.get(role, role) if is_not else role, name, catalogue)
        return found and Stated(found.conditions, 3.0, is_vague=True)
    if ranks[0] != 0 or is_money or span.role not in (Role.IS, Role.NOT, Role.CHECK):
        return None
    is_named = catalogue.likeness(span.text, name) > 0
    wants_some = is_named and span.role != Role.NOT and not re.match(r"(?i)no|without", span.text)
    if not is_named and ranks[-1] > 5 and span.role != Role.NOT:
        return None
    return Stated((Condition(name, "more_than" if wants_some else "in", ("0",)),), -2.0 * (not is_named))


def _between(name: str, role: Role, first: str, last: str) -> tuple[Condition, ...]:
    """A value that is a stretch: after March is after its last day, and in March is within it."""
    if role in (Role.MIN, Role.UNDER, Role.OVER, Role.MAX):
        return (Condition(name, OPERATORS[role], (first if role in (Role.MIN, Role.UNDER) else last,)),)
    if first == last:
        return (Condition(name, OPERATORS.get(role, "in"), (first,)),)
    return () if role == Role.NOT else (Condition(name, "at_least", (first,)), Condition(name, "at_most", (last,)))


def day(span: Span, name: str, heard: Heard, catalogue: Catalogue) -> Stated | None:
    slot, cells = catalogue.spec.slots[name], catalogue.cells.get(name)
    ranks = cells.sorted_ranks if cells and slot.kind == "date" else np.empty(0)
    within = Period(date.fromordinal(int(ranks[0])), date.fromordinal(int(ranks[-1]))) if len(ranks) else None
    month = re.match(
        r"(?i)(?:st|nd|rd|th)? ?(?:and|to|-|–) ?(?:the )?\d\w* (?:of )?([a-z]+)", heard.message[span.end :]
    )
    text = f"{span.text} {month[1]}" if month and month_of(month[1]) else span.text  # "Between 15 and 18 March"
    period = said_period(text, heard.today, within)
    if slot.kind != "date":
        weekday = grammar.parse_day(span.text, heard.today)
        if cells and (part := _PARTS_OF_A_WEEK.get(span.text.lower().rpartition(" ")[2].removesuffix("s"))):
            days = list(part)
        elif period and cells and (length := (period.last - period.first).days) < 3:
            days = [WEEKDAYS[(period.first.weekday() + step) % 7] for step in range(length + 1)]
        else:
            days = [weekday[0]] if weekday else []
        operator: Operator = "not_in" if span.role == Role.NOT else "in"
        is_sure = cells is not None or bool(weekday and weekday[1])
        return Stated((Condition(name, operator, tuple(days)),), 3.0, is_sure) if days else None
    if period is None:
        return None
    if cells is None:
        is_possible = period.first == period.last and not (heard.today and period.first < heard.today)
        is_open = bool(re.search(r"(?i)\bnext\b", span.text))
        return Stated(_between(name, Role.IS, *[str(period.first)] * 2), 3.0, not is_open) if is_possible else None
    conditions = _between(name, directed(span, name, heard, catalogue), str(period.first), str(period.last))
    is_near = within and within.first.year - 1 <= period.first.year <= within.last.year + 1
    return Stated(conditions, 4.0 if is_near else 0.0) if conditions else None


def time(span: Span, name: str, heard: Heard, catalogue: Catalogue) -> Stated | None:
    slot, cells = catalogue.spec.slots[name], catalogue.cells.get(name)
    opening = cells.sorted_ranks[0] if cells and len(cells.sorted_ranks) else 0
    earliest = slot.earliest or f"{min(max(int(opening) // 60 - 1, 5), 10):02d}:00"
    clock = grammar.parse_clock(span.text, heard.message, earliest)
    if clock is None or clock > "24:59":
        part = grammar.part_of_day(span.text) if cells else None
        bounds: list[tuple[Operator, str | None]] = [("at_least", part[0]), ("less_than", part[1])] if part else []
        return Stated(tuple(Condition(name, op, (at,)) for op, at in bounds if at), 5.0) if part else None
    is_plain = bool(re.search(r"(?i):|[ap]\.?m\b|clock|noon|past|night", span.text))
    operator = "in" if cells is None else OPERATORS.get(span.role) or state_operator(slot)
    return Stated((Condition(name, operator, (clock,)),), 4.0 if is_plain else 0.0)


def party(span: Span, name: str, heard: Heard) -> Stated | None:
    """A booking's count."""
    if grammar.is_signed(heard.message, span.start) or re.search(r"(?i)\d:\d|\d ?[ap]m\b", span.text):
        return None
    is_idiom = span.text.lower() in ("me", "one") and (heard.asked or ("", ""))[1] != name  # "Book one for me"
    count = None if is_idiom else grammar.parse_party(heard.message, span.start, span.end)
    is_exact = span.role not in OPERATORS
    return Stated((Condition(name, "in", (str(count),)),), 1.0, count <= _USUAL_COUNT) if count and is_exact else None
