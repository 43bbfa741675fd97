"""Days and hours as owners write them in their sheets.

A row may have a column for each weekday, a column of days beside one of hours or a pair of times, or both in one cell.
Hours are minutes from midnight, and those that run past midnight count on.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta

from uniconv_hf.diary.lengths import DAY, HOUR
from uniconv_hf.language.dates import weekday_of

Spans = tuple[tuple[int, int], ...]
Week = dict[int, Spans]
"""From 0 for Monday. A day that it lacks is closed."""

ALL_DAY: Spans = ((0, DAY),)
_GROUPS = {"weekday": range(5), "weekend": (5, 6), "daily": range(7), "everyday": range(7)}
_TIME = r"(?:\d{1,2}(?:[:.h]?[0-5]\d)?(?::00)? ?(?:[ap]\.?m\.?)?|noon|midday|midnight)"
_TO = r" ?(?:-|–|—|\bto\b|\buntil\b|\btill?\b|\bthrough\b|\bthru\b) ?"
_RANGE = re.compile(rf"(?<![\d:/-])({_TIME}){_TO}({_TIME})(?![\d/-])")
_PARTS = re.compile(r"(\d{1,2}?)(?:[:.h]?([0-5]\d))?(?::00)? ?(?:([ap])\.?m\.?)?")
_ALWAYS = re.compile(r"24 ?(?:h|/7)|all day|^(?:yes|y|x|true|1|open|in|on|working|✓|✔)$")
_OPENS = re.compile(r"(?:^|_)(?:opens?|opening|from|starts?|begins?)(?:_|$)")
CLOSES = re.compile(r"(?:^|_)(?:closes?|closing|to|until|till|ends?|finish(?:es)?)(?:_|$)")
_DAYS = re.compile(r"day|work|avail|open|when|schedule|rota|hours|shift")
_HOURS = re.compile(r"hours|times?|open|shift|avail|schedule|lunch|dinner|breakfast|morning|afternoon|evening|^[ap]m$")
_OFF = re.compile(r"(?:^|_)(?:off|closed|unavailable|not)(?:_|$)")
_BREAK = re.compile(r"break|closed")
_EARLIEST = 6 * HOUR
"""An opening time before this, with no a.m. and no leading zero, is in the afternoon."""


@dataclass(frozen=True)
class Hours:
    week: Week | None = None
    """None where nothing is said of the days of the week."""
    dates: Mapping[date, Spans] = field(default_factory=dict)
    """The days that are closed, or have hours of their own."""

    def on(self, day: date) -> Spans:
        usual = ALL_DAY if self.week is None else self.week.get(day.weekday(), ())
        return self.dates.get(day, usual)

    def around(self, day: date) -> Spans:
        """With what runs into the day from the night before, and out of it into the next."""
        spans = [
            (first + step * DAY, last + step * DAY)
            for step in (-1, 0, 1)
            for first, last in self.on(day + timedelta(step))
        ]
        return joined(spans)

    def covers(self, day: date, first: int, last: int) -> bool:
        return any(start <= first and last <= end for start, end in self.around(day))

    @property
    def has_times(self) -> bool:
        return any(spans not in ((), ALL_DAY) for spans in (self.week or {}).values())


def joined(spans: Iterable[tuple[int, int]]) -> Spans:
    merged: list[tuple[int, int]] = []
    for first, last in sorted(spans):
        if merged and first <= merged[-1][1]:
            first, last = merged[-1][0], max(last, merged.pop()[1])
        merged.append((first, last))
    return tuple(merged)


def days_in(text: str) -> frozenset[int]:
    """Of "Tue; Thu", "Mon-Fri", "weekends" or "daily except Sunday"."""
    text, *excepted = re.split(r"\b(?:except|but|not)\b", re.sub(r"every ?day|all week|7 days", "daily", text.lower()))
    days: set[int] = set()
    previous, end = None, 0
    for found in re.finditer("[a-z]+", text):
        if (day := weekday_of(found[0])) is not None:
            if previous is not None and re.fullmatch(rf"\.?{_TO}", text[end : found.start()]):
                days |= {(previous + step) % 7 for step in range((day - previous) % 7)}
            days.add(day)
            previous, end = day, found.end()
        days.update(_GROUPS.get(found[0].removesuffix("s"), ()))
    return frozenset(days.difference(*map(days_in, excepted)))


def spans_in(text: str) -> Spans:
    """Of "9am-5:30pm" or "12-3, 6-10pm". A later range starts after an earlier one."""
    spans: list[tuple[int, int]] = []
    for found in _RANGE.finditer(text.lower()):
        spans += _span(found[1], found[2], spans[-1][1] if spans else _EARLIEST)
    return joined(spans)


def _readings(text: str) -> list[int]:
    text = text.strip().lower()
    if text in ("noon", "midday", "midnight"):
        return [0 if text == "midnight" else 12 * HOUR]
    if not (found := _PARTS.fullmatch(text)) or int(found[1]) > 24:
        return []
    hour, minute = int(found[1]), int(found[2] or 0)
    if hour > 12 or (found[1].startswith("0") and not found[3]):
        return [hour % 24 * HOUR + minute]
    return [(hour % 12 + half) * HOUR + minute for half, mark in ((0, "a"), (12, "p")) if found[3] in (None, mark)]


def _span(opens: str, closes: str, after: int = _EARLIEST) -> list[tuple[int, int]]:
    """Of the readings of two times, the shortest that starts late enough."""
    spans = [(first, first + ((last - first) % DAY or DAY)) for first in _readings(opens) for last in _readings(closes)]
    if re.fullmatch(r"1[0-2]:\d\d", opens.strip()) and len(_readings(closes)) == 1:  # "11:00-01:00" is on one clock.
        return spans[opens.strip().startswith("12") :][:1]
    spans = [span for span in spans if span[0] >= after] or spans
    lengths = [last - first for first, last in spans]
    return [spans[lengths.index(min(lengths))]] if spans else []


def times_of(row: Mapping[str, str]) -> Spans | None:
    """The hours in a row, whatever its days are. None if it has no cell for them."""
    cells = {name: cell for name, cell in row.items() if not _BREAK.search(name)}
    opens = [cell for name, cell in cells.items() if _OPENS.search(name) and not CLOSES.search(name)]
    closes = [cell for name, cell in cells.items() if CLOSES.search(name)]
    pairs = [f"{first}-{last}" for first, last in zip(opens, closes, strict=False)]
    texts = [*pairs, *(cell for name, cell in cells.items() if _HOURS.search(name))]
    spans = spans_in(", ".join(texts))
    for first, last in spans_in(", ".join(cell for name, cell in row.items() if _BREAK.search(name))):
        parts = [part for start, end in spans for part in ((start, min(end, first)), (max(start, last), end))]
        spans = joined((start, end) for start, end in parts if start < end)
    if spans:
        return spans
    if any(re.search(r"(?i)24 ?(?:h|/7)|all day", text) for text in texts):
        return ALL_DAY
    return () if any(re.fullmatch(r"(?i)closed|off|shut", cell) for cell in (*opens, *texts)) else None


def week_of(row: Mapping[str, str]) -> Week | None:
    """None if the row says nothing of days or hours."""
    times = times_of(row)
    by_day = {day: cell for name, cell in row.items() for day in weekday_columns([name])}
    if by_day:
        return {day: spans for day in by_day if (spans := _of_a_day(row, day, times))}
    off = frozenset().union(*(days_in(cell) for name, cell in row.items() if _OFF.search(name)))
    cells = [cell for name, cell in row.items() if _DAYS.search(name) and not _OFF.search(name) and days_in(cell)]
    if not (cells or off or times is not None):
        return None
    week: Week = {}
    for cell in cells or ["daily"]:
        for part in re.split(
            r"(?i)(?:(?<=\d)|(?<=\d[ap]m)|(?<=\d [ap]m)|(?<=closed))[;,|/\s]+(?=[mtwfs][a-z]{2})", cell
        ):
            own = spans_in(part) or (() if re.search(r"(?i)\b(?:closed|off)\b", part) else times)
            week |= dict.fromkeys(days_in(part) - off, ALL_DAY if own is None else own)
    return week


def weekday_columns(names: Iterable[str]) -> list[int]:
    """The days that columns such as `mon` or `monday_start` are for."""
    parts = (name.split("_") for name in names)
    own = (words[0] for words in parts if not words[1:] or re.search(r"hours|open|clos|start|end|from|to", words[1]))
    return [day for day in map(weekday_of, own) if day is not None]


def _of_a_day(row: Mapping[str, str], day: int, usual: Spans | None) -> Spans:
    cells = [cell for name, cell in row.items() if weekday_columns([name]) == [day]]
    is_marked = _ALWAYS.search(cells[0].lower())
    return spans_in("-".join(cells)) or ((usual or ALL_DAY) if is_marked else ())


def merged_weeks(weeks: Iterable[Week]) -> Week:
    merged: Week = {}
    for week in weeks:
        merged |= {day: joined([*merged.get(day, ()), *spans]) for day, spans in week.items()}
    return merged


def as_clock(minutes: int) -> str:
    return f"{minutes // HOUR % 24:02d}:{minutes % HOUR:02d}"
