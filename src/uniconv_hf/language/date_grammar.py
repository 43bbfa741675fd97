"""The phrases that name one day, found in a message, and the day that each means."""

import re
from datetime import date, timedelta

from uniconv_hf.language.dates import MONTHS, WEEKDAYS, said_period, weekday_of

_WEEKDAY = r"(?:mon|tues?|wed(?:nes|s)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b"
_MONTH = rf"(?:{'|'.join(f'{month[:3]}(?:{month[3:]})?' for month in MONTHS)}|sept)\b"
NTH = r"\d\d?(?:st|nd|rd|th)\b|(?:(?:twenty|thirty)[- ])?(?:first|second|third|[a-z]{2,9}(?<!mon)(?<!wi)(?<!bo)th)\b"
_DAY = rf"(?:{NTH}|\d\d?\b(?![:.]\d| ?(?:[ap]\.?m\b|people|persons|adults|guests|nights?\b|of us|o'?clock)))"
_COUNT = r"(?:\d{1,3}|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|a couple of)"
_YEAR = r"(?:,? (?:20\d\d\b(?!:)|next year|this year))?"
_DATE = re.compile(
    rf"(?i)\b(?:(?:day|night) (?:before|after) (?!tomorrow))?"
    rf"(?:(?:the )?(?:(?:first|second|third|fourth|last|1st|2nd|3rd|4th) )?{_WEEKDAY} "
    rf"(?:(?:in|of) {_MONTH}|(?:of )?(?:next|this) month)"
    rf"|(?:{_WEEKDAY},? )?(?:the )?(?:"
    r"\d{4}[-/]\d\d?[-/]\d\d?|\d\d?/\d\d?(?:/\d{4}|/\d\d)?\b|\d\d?[-.]\d\d?[-.]\d{4}"
    rf"|{_DAY} (?:of )?{_MONTH}{_YEAR}|{_MONTH}\.? (?:the )?{_DAY}{_YEAR}|(?:{NTH})(?: of (?:this|next) month)?)"
    rf"|(?:in )?{_COUNT} (?:days?|weeks?|fortnight)'?"
    rf"(?: time\b| (?:from |on )?(?:now|today|tomorrow|(?:this )?{_WEEKDAY}))"
    rf"|in {_COUNT} (?:days?|weeks?|fortnight)\b|next week(?:,| on)? {_WEEKDAY}"
    rf"|(?:(?:this coming|this|next|last|coming) )?{_WEEKDAY}"
    r"(?: after next|,? (?:of )?(?:next|this|last) week| week\b)?"
    r"|(?<=from )now|day after tomorrow|today|tonight|tomorrow|yesterday"
    r"|christmas (?:eve|day)|boxing day|new year'?s (?:eve|day))"
)
_FEASTS = {"now": "today", "christmas eve": "24 dec", "christmas day": "25 dec", "boxing day": "26 dec"}
_FEASTS |= {"new years eve": "31 dec", "new years day": "1 jan"}
_WITHIN = re.compile(rf"(?:the )?(?:(first|second|third|fourth|last|1st|2nd|3rd|4th) )?({_WEEKDAY}) (?:in |of )?(.+)")
_PLACES = {"second": 1, "2nd": 1, "third": 2, "3rd": 2, "fourth": 3, "4th": 3, "last": -1}
_PERIOD = re.compile(rf"(?i)\b(?:(?!may\b|mar\b){_MONTH}|(?<=in )may\b|next (?:week|month)\b)")


def date_phrases(message: str) -> list[re.Match[str]]:
    return [
        found for found in _DATE.finditer(message) if day_of(found[0], date(2000, 1, 1)) or re.search(r"\d", found[0])
    ]


def _plain(text: str) -> str:
    text = text.lower().replace("’", "'")
    return _FEASTS.get(text.replace("'", ""), text)


def day_of(text: str, today: date) -> date | None:
    """Of a date in numbers with two readings, the day comes first. The user sees it in full before it is booked."""
    text = _plain(text)
    if found := re.fullmatch(r"(?:day|night) (before|after) (?!tomorrow)(.+)", text):
        return (day := day_of(found[2], today)) and day + timedelta(1 if found[1] == "after" else -1)
    if (found := _WITHIN.fullmatch(text)) and re.fullmatch(rf"{_MONTH}|\w+ month", found[3]):
        month = said_period(found[3], today)
        days = [month.first + timedelta(at) for at in range(month.last.day)] if month else []
        days = [day for day in days if day.weekday() == weekday_of(found[2]) and (found[1] or day >= today)]
        return days[_PLACES.get(found[1], 0)] if days else None
    if found := re.fullmatch(r"(?:[a-z]+,? )*?(\d\d?)[/.-](0?[1-9]|1[0-2])(?:[/.-](?:20)?(\d\d))?", text):
        text = f"{found[1]} {MONTHS[int(found[2]) - 1]} {f'20{found[3]}' if found[3] else ''}"
    if found := re.fullmatch(
        r"(?:in )?(.+? (?:days?|weeks?|fortnight))'? (?:from |on )?(?!time)(.+)|(\w+day) week", text
    ):
        start, ahead = day_of(found[2] or found[3], today) or today, said_period(f"in {found[1] or 'a week'}", today)
        return start + (ahead.first - today) if ahead else None
    period = said_period(text, today)
    return period.first if period and period.first == period.last else None


def period_start(text: str, today: date) -> date | None:
    """The first day that is still to come of the last month or week that a text names."""
    period = said_period(found[-1], today) if (found := _PERIOD.findall(text)) else None
    return max(period.first, today) if period else None


def as_weekdays(message: str, today: date | None) -> str:
    """For the tracker, which knows only weekdays and would take a date's number for a time or a name."""
    for found in reversed(date_phrases(message)) if today else ():
        is_a_place = re.fullmatch(r"(?i)(?:the )?[1-9](?:st|nd|rd|th)", found[0])  # It may count through a list.
        if today and re.search(r"\d", found[0]) and not is_a_place and (day := day_of(found[0], today)):
            message = message[: found.start()] + WEEKDAYS[day.weekday()] + message[found.end() :]
    return message
