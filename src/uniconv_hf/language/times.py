"""Times of day as people type them.

`6:30` is left open between morning and evening; `06:30` and `18:30` are definite. A slot settles the open ones.
"""

import re

from uniconv_hf.language.text import CLOCK, NUMBERS

_MINUTE_WORDS = {"five": 5, "ten": 10, "fifteen": 15, "quarter": 15, "twenty": 20, "twentyfive": 25, "half": 30}
_MINUTE_WORDS |= {"thirty": 30, "thirtyfive": 35, "forty": 40, "fortyfive": 45, "fifty": 50, "fiftyfive": 55}

_LAST_HOUR = 47
"""A timetable may count on past 24:00 for the next day."""

# Number words match as ASCII, `(?a:…)`: ignoring case in Unicode would take a dotless i for an i.
_HOUR_WORDS = "|".join(word for word, number in NUMBERS.items() if 1 <= number <= 12)
_HOUR = rf"(?<![\w:.£$])(?P<hour>2[0-4]|[01]?\d|(?a:{_HOUR_WORDS}))"
_HALF_OF_DAY = r"[ap]\.m\b\.?|[ap] ?m\b|in the (?:morning|afternoon|evening|night)|at night|tonight|this evening"
_PART_OF_DAY = r"(?P<half>morning|afternoon|evening|night)"
_OCLOCK = r"""o['’" ]?clock"""
_NO_UNIT = r"(?!(?: (?:or|to) \w+)? ?(?:pounds?|gbp|people|persons?|nights?|minutes?|stars?|tickets?|of us)\b)"
_NO_PARTY = r"(?!(?:(?<=for )|(?<=of ))(?:\d\d?|[a-z]+) (?:1[0-2]|tonight|this|at|in))"  # "for 2 tonight", "for 2 10am"
_NO_RANGE = r"(?!(?<=from )(?:five|ten|twenty) to)"
_NAME = r"(?:12(?::00)? )?(?P<name>noon|(?a:midday|midnight))\b"
_BEFORE_TIME = r"(?P<lead>\b(?:at|by|after|before|around|about|until) )"
_AFTER_TIME = r"(?=\s*(?:$|[,;!?]|\.(?!\d)|(?:on|for|from|to|please|and|instead|then|tomorrow|today|or|\w+day)\b))"

_RELATIVE = re.compile(
    rf"\b(?:a )?{_NO_RANGE}(?P<minutes>(?a:half|quarter|twenty[- ]five|twenty|ten|five)|[12]?\d(?= (?:minutes|past)))"
    r"(?: minutes)? (?P<side>past|to|(?<=quarter )after|(?<=half )(?=\w)) ?"
    rf"(?:{_NAME}|{_HOUR}(?: {_OCLOCK})?(?: ?(?P<half>{_HALF_OF_DAY})|\b(?!:){_NO_UNIT}))",
    re.IGNORECASE,
)
_FORMS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_HOUR} (?P<minute>(?a:fifteen|(?:twenty|thirty|forty|fifty)(?:[- ]five)?))\b{_NO_UNIT}",
        rf"{_HOUR} ?{_OCLOCK}\b",
        rf"{_NO_PARTY}{_HOUR}(?:[:. ]?(?P<minute>[0-5]\d)(?::[0-5]\d)?)? ?(?P<half>{_HALF_OF_DAY})",
        rf"(?P<lead>\b(?<!good ){_PART_OF_DAY} )(?!0|12){_HOUR}:(?P<minute>[0-5]\d)\b",
        rf"(?=\d{{4}}){_HOUR}(?P<minute>[0-5]\d) ?(?:hrs|hours)\b",
        rf"{_BEFORE_TIME}{_HOUR}[.h](?P<minute>[0-5]\d)\b{_NO_UNIT}",
        rf"(?P<lead>^|\b(?:\w+day|tomorrow|tonight|said),? ){_HOUR}\.(?P<minute>[0-5]\d){_AFTER_TIME}",
        rf"{_BEFORE_TIME}{_HOUR}(?P<minute>[0-5]\d)?{_NO_UNIT}{_AFTER_TIME}",
    )
]
_NAMED = re.compile(
    rf"{_BEFORE_TIME}?\b{_NAME}(?(lead)|(?:{_AFTER_TIME}|(?= (?:is|would|will|works)\b)))", re.IGNORECASE
)
"""Not in "Midnight Kitchen"."""
_LEADS_UP = re.compile(rf"(?:^|[,.] |{_BEFORE_TIME}|\b(?:it|for|say) )$", re.IGNORECASE)
_WHOLE_CLOCK = re.compile(rf"(?<![\d:]){CLOCK.pattern}(?!\d)")
_WHOLE_VALUE = re.compile(rf"(?:{_PART_OF_DAY},? )?{_HOUR}(?:[:.h ]?(?P<minute>[0-5]\d))?(?::00)?", re.IGNORECASE)
"""Only a value takes "evening 6" for a time: in a message, the 6 may be a party."""
_TOKENISED = re.compile(
    r"(?<=\d) (?=[:.] ?\d)|(?<=\d[:.]) (?=\d)|(?<=\d [:.]) (?=\d)|(?<=[ap]) (?=\. ?m)|(?<=[ap] \.) "
)
"""The spaces that a tokeniser leaves in a time: "17 : 15", "5 p . m"."""


def _number(text: str) -> int:
    word = re.sub("[- ]", "", text.lower())
    return int(word) if word.isdecimal() else (NUMBERS | _MINUTE_WORDS)[word]


def _hour(parts: dict[str, str]) -> tuple[int, bool]:
    """The hour on the clock, and whether the words make it definite."""
    if name := parts.get("name"):
        return 24 if name.lower() == "midnight" else 12, True
    hour, half = _number(parts["hour"]), parts.get("half", "").lower()
    if half and hour <= 12:
        morning = re.fullmatch(r"a\W?m\.?|(?:in the )?morning", half) or (hour % 12 < 4 and "night" in half)
        hour = hour % 12 + (0 if morning else 12)
    return hour, bool(half) or parts["hour"].startswith("0")


def _clock(hour: int, minute: int, definite: bool) -> str:
    return f"{hour:02d}:{minute:02d}" if definite else f"{hour or 12}:{minute:02d}"


def _relative(found: re.Match[str]) -> str:
    hour, definite = _hour(found.groupdict(""))
    minutes = _number(found["minutes"]) * (-1 if found["side"].lower() == "to" else 1)
    hour, minute = divmod(hour * 60 + minutes, 60)
    return _clock(hour % 24, minute, definite or hour == 24)


def _absolute(found: re.Match[str]) -> str:
    parts = found.groupdict("")
    day = f" {parts['half']}" if parts.get("half", "").lower() in ("tonight", "this evening") else ""
    if day and not (parts["minute"] or _LEADS_UP.search(found.string[: found.start()])):
        return found[0]  # "Screen 7 tonight"
    hour, definite = _hour(parts)
    return parts.get("lead", "") + _clock(hour, _number(parts.get("minute") or "0"), definite) + day


def rewrite_times(text: str) -> str:
    """Writes every time in a message on the clock: "7pm" as 19:00, "half past six" as 6:30. Spacing is evened."""
    text = _RELATIVE.sub(_relative, " ".join(text.split()))
    text = _NAMED.sub(_absolute, text)
    for form in _FORMS:
        text = form.sub(_absolute, text)
    return text


def is_time(value: str) -> bool:
    """Whether a value is a time and nothing else. A bare number is not."""
    text = rewrite_times(value)
    return bool(CLOCK.fullmatch(text) or ((whole := _WHOLE_VALUE.fullmatch(text)) and whole["half"]))


def parse_time(value: str, earliest: str | None = None) -> str | None:
    """A value as `HH:MM`, or None if it is not one time. An open time before `earliest` is taken as p.m."""
    text = rewrite_times(_TOKENISED.sub("", value))
    if whole := _WHOLE_VALUE.fullmatch(text):
        text = _absolute(whole)
    found = _WHOLE_CLOCK.findall(text)
    if len(found) != 1 or int(found[0][0]) > _LAST_HOUR:
        return None
    hour, minute = found[0]
    if earliest and len(hour) == 1 and f"0{hour}:{minute}" < earliest:
        return f"{int(hour) + 12}:{minute}"
    return f"{int(hour):02d}:{minute}"
