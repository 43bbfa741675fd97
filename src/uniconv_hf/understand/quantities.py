"""The conditions that a value's words state on a column of numbers, dates or times. None if they state none."""

import re
from dataclasses import dataclass
from datetime import date

from uniconv_hf.language import grammar
from uniconv_hf.language.dates import WEEKDAYS, Period, month_of, said_period
from uniconv_hf.language.measures import MULTIPLES, Measure, plain_number, said_measure
from uniconv_hf.models.parser.inputs import Trait
from uniconv_hf.query.program import Value
from uniconv_hf.query.tree import Condition, Operator
from uniconv_hf.tables.column import Column as Cells
from uniconv_hf.understand.catalogue import Node

_DECADE = re.compile(r"(?i)(?:the )?'?(1\d|20)?(\d0)'?s")
_DECADES = {f"{tens}ties": f"{n}0s" for n, tens in enumerate("twen thir for fif six seven eigh nine".split(), 2)}
_ROUGHLY = re.compile(r"(?i)\b(?:around|(?<!what )(?<!how )about|roughly|approximately) \W?\d|\d\w?-?ish\b")
_ROUGH_SHARE, _LEAST_ROUGH_SPREAD = 0.15, 30
_OLDEST = 500
"""A smaller number in a column of years is an age."""
_MULTIPLE = re.compile(rf"(?i)\dk\b|{'|'.join(MULTIPLES)}")
_TIMES = {"once": 1, "single": 1, "twice": 2, "thrice": 3}
_PARTS_OF_A_WEEK = {"weekday": WEEKDAYS[:5], "weekend": WEEKDAYS[5:]}
_TURNED: dict[Operator, Operator] = {"at_least": "at_most", "more_than": "less_than"}
_TURNED |= {high: low for low, high in _TURNED.items()}
Conditions = tuple[Condition, ...] | None


@dataclass(frozen=True)
class Said:
    """A value with the words around it, which may hold its sign, its unit or its month."""

    text: str
    before: str
    after: str
    today: date | None

    @classmethod
    def of(cls, value: Value, message: str, today: date | None) -> "Said":
        start, end = value.span or (0, len(message))
        return cls(value.text, message[:start], message[end:], today)

    @property
    def measure(self) -> Measure | None:
        if self.text.lower() in _TIMES:
            return Measure(_TIMES[self.text.lower()])
        if re.search(r"(?i)\d ?[ap]m\b", self.text):
            return None
        sign = re.search(r"(?:(?<!\S)-)?[£$€¥₹]? ?$", self.before)
        unit = re.match(r" ?(?:%|[^\W\d]+)", self.after) if self.text[-1].isdigit() else None
        lead = sign[0].strip() if sign and sign[0] != "- " else ""
        longer = said_measure(f"{lead}{self.text}{unit[0]}") if unit else None
        is_scaled = unit and unit[0].strip().lower() in ("k", "grand", "thousand", "million")
        if longer and (longer.unit or is_scaled):
            return longer
        if (found := said_measure(lead + self.text)) is None and (places := grammar.parse_positions(self.text, 0)):
            return Measure(places[0] + 1) if places[0] >= 0 else None
        return found

    def amount(self, unit: str) -> float | None:
        """In a column of millions, "10 million" is 10."""
        measure, scale = self.measure, MULTIPLES.get(unit.partition(" ")[0])
        if measure and scale and not measure.unit and _MULTIPLE.search(self.text + "".join(self.after.split()[:1])):
            return measure.number / scale
        return measure and measure.to(unit)


def third(cells: Cells, is_low: bool) -> Conditions:
    """Little is the lowest third of a column's rows, and much the highest."""
    if not len(ranks := cells.sorted_ranks):
        return None
    rank = ranks[(len(ranks) - 1) // 3 if is_low else -1 - (len(ranks) - 1) // 3]
    cell = cells.cells.distinct[int((cells.cell_ranks == rank).argmax())]
    value = plain_number(rank) if cells.slot.kind == "number" else cell.lower()
    return (Condition(cells.pair[1], "at_most" if is_low else "at_least", (value,)),)


def number(said: Said, operator: Operator, node: Node, cells: Cells) -> Conditions:
    name, ranks = cells.pair[1], cells.sorted_ranks
    if Trait.YEARS in node.traits and (years := _years(said, operator, name)):
        return years
    if (amount := said.amount(cells.slot.unit)) is None:
        return None
    is_before_thousands = re.match(r"(?i) ?(?:and|to|-|–) ?\W?[\d.]+ ?(?:k|grand|thousand)\b", said.after)
    if is_before_thousands and len(ranks) and 0 < 100 * amount < ranks[-1]:  # "Between 5 and 10k"
        amount *= 1000
    is_rough = _ROUGHLY.search(" ".join([*said.before.split()[-2:], said.text]))
    if is_rough and operator == "in" and len(ranks) and ranks[-1] - ranks[0] > _LEAST_ROUGH_SPREAD:
        return _stretch(name, "in", *(plain_number(amount * (1 + side * _ROUGH_SHARE)) for side in (-1, 1)))
    return (Condition(name, operator, (plain_number(amount),)),)


def _years(said: Said, operator: Operator, name: str) -> Conditions:
    if decade := _DECADE.fullmatch(_DECADES.get(said.text.lower().removeprefix("the "), said.text)):
        first = int((decade[1] or ("19" if decade[2] > "20" else "20")) + decade[2])
        return _stretch(name, operator, str(first), str(first + 9))
    measure, period = said.measure, said_period(said.text, said.today)
    if period and re.search(r"(?i)\byear\b|\b\d{4}\b|\bago\b|\b(?:last|past)\b", said.text):
        return _stretch(name, operator, str(period.first.year), str(period.last.year))
    if (start := re.search(r"(?i)\b(\d\d)\d\d ?(?:to|-|–) ?$", said.before)) and re.fullmatch(r"\d\d", said.text):
        return _stretch(name, operator, start[1] + said.text, start[1] + said.text)  # "1960-69"
    is_age = measure and (measure.unit == "years" or (said.text.isdecimal() and operator in _TURNED))
    if measure and is_age and said.today and 0 < measure.number < _OLDEST:
        year = str(said.today.year - round(measure.number))
        return _stretch(name, _TURNED.get(operator, operator), year, year)
    return None


def _stretch(name: str, operator: Operator, first: str, last: str) -> Conditions:
    """After March is after its last day, and in March is within it."""
    if operator in _TURNED:
        return (Condition(name, operator, (first if operator in ("at_least", "less_than") else last,)),)
    if first == last:
        return (Condition(name, operator, (first,)),)
    return (Condition(name, "at_least", (first,)), Condition(name, "at_most", (last,))) if operator == "in" else None


def calendar_day(said: Said, operator: Operator, cells: Cells) -> Conditions:
    ranks, name, measure = cells.sorted_ranks, cells.pair[1], said.measure
    within = Period(date.fromordinal(int(ranks[0])), date.fromordinal(int(ranks[-1]))) if len(ranks) else None
    if years := _years(said, "in", name) if _DECADE.fullmatch(said.text) else None:
        return _stretch(name, operator, f"{years[0].values[0]}-01-01", f"{years[-1].values[0]}-12-31")
    month = re.match(r"(?i)(?:st|nd|rd|th)? ?(?:and|to|-|–) ?(?:the )?\d\w* (?:of )?([a-z]+)", said.after)
    text = f"{said.text} {month[1]}" if month and month_of(month[1]) else said.text  # "Between 15 and 18 March"
    is_bare = text.isdecimal() and int(text) < _OLDEST
    is_age = operator in _TURNED and (is_bare or (measure and measure.unit in ("years", "months", "weeks", "days")))
    if is_age and not re.search(r"(?i)\b(?:last|past|next|ago|in)\b", text):
        period = said_period(f"{text}{' years' * is_bare} ago", said.today)
        return period and _stretch(name, _TURNED[operator], str(period.first), str(period.last))
    period = said_period(text, said.today, within)
    return period and _stretch(name, operator, str(period.first), str(period.last))


def weekdays(said: Said, operator: Operator, name: str) -> Conditions:
    period, weekday = said_period(said.text, said.today), grammar.parse_day(said.text, said.today)
    days = _PARTS_OF_A_WEEK.get(said.text.lower().rpartition(" ")[2].removesuffix("s"), ())
    if not days and period and (length := (period.last - period.first).days) < 3:
        days = tuple(WEEKDAYS[(period.first.weekday() + step) % 7] for step in range(length + 1))
    days = days or ((weekday[0],) if weekday else ())
    return (Condition(name, operator, days),) if days and operator not in _TURNED else None


def clock(said: Said, operator: Operator, name: str, earliest: str) -> Conditions:
    """A time with no half of the day is late if it would be before `earliest`."""
    time = grammar.parse_clock(said.text, said.before + said.text + said.after, earliest)
    if time is not None and time <= "24:59":
        return (Condition(name, operator, (time,)),)
    if operator != "in" or not (part := grammar.part_of_day(said.text)):
        return None
    bounds: list[tuple[Operator, str | None]] = [("at_least", part[0]), ("less_than", part[1])]
    return tuple(Condition(name, bound, (at,)) for bound, at in bounds if at)
