"""Calendar dates, as cells hold them and as people say them."""

import re
from calendar import monthrange
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import NamedTuple

from uniconv_hf.language.amounts import parse_amount
from uniconv_hf.language.times import parse_time

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = tuple("january february march april may june july august september october november december".split())
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
).split()
_CELL = re.compile(
    r"(?i)(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?\.?[-/. ]"
    r"(\d{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?\.?,?[-/. ](\d{1,4})(?:(?:,? |t)(\d{1,2}:\d\d)(?::\d\d[.\d]*)?( ?[ap]m)?"
    r"(?: ?(z|utc|gmt|[-+]\d\d(?::?\d\d)?))?)?",
    re.ASCII,
)
_DAYS_AHEAD = {"day after tomorrow": 2, "tomorrow": 1, "yesterday": -1, "today": 0, "tonight": 0}
_DAYS_AHEAD |= {f"this {part}": 0 for part in ("morning", "afternoon", "evening")}
_WORD = re.compile(r"(?:twenty|thirty)[- ][a-z]+(?:st|nd|rd|th)\b|\w+", re.ASCII)
_LENGTHS = {"day": 1, "week": 7, "fortnight": 14, "month": 30, "year": 365}
_SHIFTS = {"next": 1, "last": -1, "previous": -1}


class Period(NamedTuple):
    first: date
    last: date


def month_of(word: str) -> int | None:
    word = word.lower()
    return next((n for n, month in enumerate(MONTHS, 1) if len(word) > 2 and month.startswith(word)), None)


def weekday_of(word: str) -> int | None:
    """From 0 for Monday, also of "Tues" and "Fridays"."""
    word = word.lower().rstrip(".")
    stem = word.removesuffix("s") if len(word) > 3 else word
    return next((n for n, day in enumerate(WEEKDAYS) if len(stem) > 2 and day.startswith(stem)), None)


def is_date_word(word: str) -> bool:
    """Whether a word in lower case is a date, or the main part of one. "May" and "sat" are more often not."""
    return word in (*WEEKDAYS, *MONTHS, *_DAYS_AHEAD, "weekend") and word != "may"


def cell_date(cell: str, day_first: bool | None = None) -> str | None:
    """As `YYYY-MM-DD`, with `HH:MM` if it has a time. "03/04/2027" is a date only if `day_first` is settled.

    A time that states its zone is moved to this machine's, in which "today" and bookings are too.
    """
    if not (found := _CELL.fullmatch(cell)):
        return None
    first, second, third, clock, half, zone = found.groups("")
    if first.isdecimal() and len(first) == 4:
        year, month, day = first, second, third
    elif first.isalpha() or second.isalpha():
        year, (month, day) = third, (first, second) if first.isalpha() else (second, first)
    elif day_first is None and int(first) != int(second) and max(int(first), int(second)) <= 12:
        return None
    else:
        is_day_first = int(first) > 12 if day_first is None else day_first
        year, (month, day) = third, (second, first) if is_day_first else (first, second)
    if len(year) not in (2, 4):
        return None
    century = 0 if len(year) == 4 else 1900 if int(year) > 68 else 2000  # As POSIX reads a year of two digits.
    try:
        text = date(century + int(year), month_of(month) or int(month), int(day)).isoformat()
    except ValueError:
        return None
    time = parse_time(clock + half) if clock else None
    if time and zone:
        with suppress(ValueError, OverflowError, OSError):
            moment = datetime.fromisoformat(f"{text}T{time}{'Z' if zone.isalpha() else zone}").astimezone()
            text, time = moment.date().isoformat(), f"{moment:%H:%M}"
    return f"{text} {time}" if time and time != "00:00" else text


def states_zone(cell: str) -> bool:
    return bool((found := _CELL.fullmatch(cell)) and found[6])


def lacks_century(cell: str) -> bool:
    return bool((found := _CELL.fullmatch(cell)) and len(found[3]) == 2 and not re.fullmatch(r"\d{4}", found[1]))


def serial_date(cell: str) -> str | None:
    """A spreadsheet's count of days, between the years 1954 and 2091."""
    return str(date(1899, 12, 30) + timedelta(int(cell))) if re.fullmatch(r"[2-6][0-9]{4}", cell) else None


def in_words(day: date) -> str:
    return f"{WEEKDAYS[day.weekday()].title()} {day.day} {MONTHS[day.month - 1].title()} {day.year}"


def said_period(text: str, today: date | None, within: Period | None = None) -> Period | None:
    """The days that a phrase means. Without a year it takes the next such days, or those that lie `within`."""
    text = text.lower().strip(" .,?!")
    if exact := cell_date(text.removeprefix("the ")):
        day = date.fromisoformat(exact[:10])
        return _day(day) if weekday_of(text.replace(",", " ").split()[0]) in (None, day.weekday()) else None
    words = [_as_day(word) for word in _WORD.findall(re.sub(r"\d+:\d\d|\d+ ?[ap]m\b|in the \w+", "", text))]
    with suppress(ValueError, OverflowError):  # "30 February", "in a million years"
        if re.search(r"\d[/.]\d", text):
            return _numeric(text, today, within)
        return _by_calendar(words, today, within) or (_by_today(words, today) if today else None)
    return None


def _as_day(word: str) -> str:
    """An ordinal in the form "21st", whichever way it came."""
    tens, _, last = word.replace("-", " ").rpartition(" ")
    if last in _ORDINALS or last == "thirtieth":
        units = _ORDINALS.index(last) + 1 if last in _ORDINALS else 30
        return f"{units + 20 * (tens == 'twenty') + 30 * (tens == 'thirty')}th"
    return word


def _day(day: date) -> Period:
    return Period(day, day)


def _month(year: int, month: int) -> Period:
    year, month = divmod(12 * year + month - 1, 12)
    return Period(date(year, month + 1, 1), date(year, month + 1, monthrange(year, month + 1)[1]))


def _numeric(text: str, today: date | None, within: Period | None) -> Period | None:
    """ "25/12" has one reading, and "3/4" none that is safe."""
    exact = cell_date(f"{text}/2000")
    return _by_calendar([MONTHS[int(exact[5:7]) - 1], exact[8:10]], today, within) if exact else None


def _by_calendar(words: list[str], today: date | None, within: Period | None) -> Period | None:
    if not {"ago", *_LENGTHS, *(f"{unit}s" for unit in _LENGTHS)}.isdisjoint(set(words) - {"month", "year"}):
        return None
    year = next((int(word) for word in words if re.fullmatch(r"[12]\d{3}", word)), None)
    month = next(filter(None, map(month_of, words)), None)
    days = [match for word in words if (match := re.fullmatch(r"(\d\d?)(st|nd|rd|th)?", word))]
    day = next((int(found[1]) for found in days if month or found[2] or "the" in words), None)
    shift = next((_SHIFTS[word] for word in words if word in _SHIFTS), 0 if "this" in words else None)
    if month is None and day is None:
        return Period(date(year, 1, 1), date(year, 12, 31)) if year else None
    if today is None and not (year and month):
        return None
    now = today or date.min
    if month is None:
        steps = [shift] if shift is not None else [0, 1, 2]
        months = [_month(now.year, now.month + step) for step in steps]
    else:
        near = [now.year + shift] if shift is not None and "year" in words else range(now.year - 1, now.year + 5)
        months = [_month(one, month) for one in ([year] if year else near)]
    options = [_day(m.first.replace(day=day)) if day else m for m in months if (day or 1) <= m.last.day]
    ahead, behind = [p for p in options if p.last >= now], [p for p in reversed(options) if p.last < now]
    options = behind + ahead if shift == -1 else ahead + behind
    found = min(options, key=lambda p: bool(within and (p.last < within.first or within.last < p.first)), default=None)
    weekday = next((n for n in map(weekday_of, words) if n is not None), None)
    if found is None or (day and weekday not in (None, found.first.weekday())):
        raise ValueError("no such day")
    return found


def _by_today(words: list[str], today: date) -> Period | None:
    text, shift = " ".join(words), next((_SHIFTS[word] for word in words if word in _SHIFTS), 0)
    monday = today - timedelta(today.weekday()) + timedelta(7 * (shift + ("after next" in text)))
    if (weekday := next((n for n in map(weekday_of, words) if n is not None), None)) is not None:
        if "after next" in text:
            return _day(today + timedelta((weekday - today.weekday() - 1) % 7 + 8))
        if shift == 1 or (shift and "week" in words):
            return _day(monday + timedelta(weekday))
        ahead = (weekday - today.weekday()) % 7
        return _day(today + timedelta(ahead - 7 if shift else ahead))
    if (days := next((n for phrase, n in _DAYS_AHEAD.items() if phrase in text), None)) is not None:
        return _day(today + timedelta(days))
    if "weekend" in words:
        return Period(monday + timedelta(5), monday + timedelta(6))
    unit = next((word.removesuffix("s") for word in words if word.removesuffix("s") in _LENGTHS), None)
    count = parse_amount(text) or float(not {"a", "past"}.isdisjoint(words) or unit == "fortnight")
    if unit and count:
        is_back = shift < 0 or not {"ago", "past"}.isdisjoint(words)
        other = today + timedelta(round(count * _LENGTHS[unit]) * (-1 if is_back else 1))
        return Period(min(today, other), max(today, other)) if shift or "past" in words else _day(other)
    if unit == "week":
        return Period(monday, monday + timedelta(6))
    if unit == "month":
        return _month(today.year, today.month + shift)
    return Period(date(today.year + shift, 1, 1), date(today.year + shift, 12, 31)) if unit == "year" else None
