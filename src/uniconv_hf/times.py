"""Times of day as people type them.

`6:30` is left open between morning and evening; `06:30` and `18:30` are definite. A slot settles the open ones.
"""

import re

from uniconv_hf.text import CLOCK, NUMBERS

_MINUTE_WORDS = {"five": 5, "ten": 10, "fifteen": 15, "quarter": 15, "twenty": 20, "twentyfive": 25, "half": 30}
_MINUTE_WORDS |= {"thirty": 30, "thirtyfive": 35, "forty": 40, "fortyfive": 45, "fifty": 50, "fiftyfive": 55}

_HOUR = r"(?<![\w:.£$])(?P<hour>2[0-4]|[01]?\d|" + "|".join(word for word, n in NUMBERS.items() if 1 <= n <= 12) + ")"
_HALF_OF_DAY = r"[ap]\.m\b\.?|[ap] ?m\b|in the (?:morning|afternoon|evening)|at night|tonight|this evening"
_NO_UNIT = r"(?!\s*(?:pounds?|gbp|people|persons?|nights?|minutes?|stars?|tickets?|of us)\b)"
_BEFORE_TIME = r"(?P<lead>\b(?:at|by|after|before|around|about|until) )"
_AFTER_TIME = r"(?=\s*(?:$|[,;!?]|\.(?!\d)|(?:on|for|from|to|please|and|instead|then|tomorrow|today|or|\w+day)\b))"

_RELATIVE = re.compile(
    r"\b(?:a )?(?P<minutes>half|quarter|twenty[- ]five|twenty|ten|five|(?:[1-2]?\d)(?= (?:minutes|past)))(?: minutes)? "
    rf"(?P<side>past|to|(?<=half )(?=\w)) ?{_HOUR}\b(?!:){_NO_UNIT}",
    re.IGNORECASE,
)
_FORMS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_HOUR} (?P<minute>fifteen|(?:twenty|thirty|forty|fifty)(?:[- ]five)?)\b{_NO_UNIT}",
        rf"{_HOUR} ?o['’ ]?clock\b",
        rf"{_HOUR}(?:[:. ]?(?P<minute>[0-5]\d))?(?::00)? ?(?P<half>{_HALF_OF_DAY})",
        rf"{_BEFORE_TIME}{_HOUR}[.h](?P<minute>[0-5]\d)\b{_NO_UNIT}",
        rf"{_BEFORE_TIME}{_HOUR}(?P<minute>[0-5]\d)?{_AFTER_TIME}",
    )
]
_NAMED = re.compile(r"\b(?:12(?::00)? )?(?:(?P<noon>noon|midday)|midnight)\b", re.IGNORECASE)
_WHOLE_VALUE = re.compile(rf"{_HOUR}(?:[:.h ]?(?P<minute>[0-5]\d))?(?::00)?", re.IGNORECASE)


def _number(text: str) -> int:
    word = re.sub("[- ]", "", text.lower())
    return int(word) if word.isdecimal() else (NUMBERS | _MINUTE_WORDS)[word]


def _relative(found: re.Match[str]) -> str:
    hour, minutes = _number(found["hour"]), _number(found["minutes"])
    if found["side"].lower() == "to":
        hour, minutes = (hour - 1) % 24 or 12, 60 - minutes
    return f"{hour}:{minutes % 60:02d}"


def _absolute(found: re.Match[str]) -> str:
    parts = found.groupdict()
    hour, minute = _number(parts["hour"]), _number(parts.get("minute") or "0")
    half = (parts.get("half") or "").lower()
    if half and hour <= 12:
        morning = re.fullmatch(r"a\W?m\.?|in the morning", half) or (hour == 12 and "night" in half)
        hour = hour % 12 + (0 if morning else 12)
    width = 2 if half or parts["hour"].startswith("0") else 1
    return f"{parts.get('lead') or ''}{hour:0{width}d}:{minute:02d}"


def rewrite_times(text: str) -> str:
    """Writes every time in a message on the clock: "7pm" as 19:00, "half past six" as 6:30."""
    text = _NAMED.sub(lambda found: "12:00" if found["noon"] else "24:00", text)
    text = _RELATIVE.sub(_relative, text)
    for form in _FORMS:
        text = form.sub(_absolute, text)
    return text


def parse_time(value: str, earliest: str | None = None) -> str | None:
    """A value as `HH:MM`, or None if it is not one time. An open time before `earliest` is taken as p.m."""
    text = rewrite_times(value.strip())
    if whole := _WHOLE_VALUE.fullmatch(text):
        text = _absolute(whole)
    found = CLOCK.findall(text)
    if len(found) != 1:
        return None
    hour, minute = found[0]
    if earliest and len(hour) == 1 and f"0{hour}:{minute}" < earliest:
        return f"{int(hour) + 12}:{minute}"
    return f"{int(hour):02d}:{minute}"
