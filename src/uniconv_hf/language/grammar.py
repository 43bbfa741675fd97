"""The closed grammars of a span: counts, days, times and positions. The reader has said which one applies."""

import re
from datetime import date

from rapidfuzz import process
from rapidfuzz.distance import OSA

from uniconv_hf.language.amounts import parse_amount
from uniconv_hf.language.dates import WEEKDAYS
from uniconv_hf.language.text import NUMBERS, split_words, value_keys
from uniconv_hf.language.times import parse_time

_DAYS_AHEAD = {"day after tomorrow": 2, "tomorrow": 1, "tmrw": 1, "tmr": 1, "today": 0, "tonight": 0, "tonite": 0}
_DAYS_AHEAD |= {"this evening": 0, "this afternoon": 0, "this morning": 0}
_AROUND_A_DAY = {"on", "this", "coming", "morning", "afternoon", "evening", "night", "lunchtime", "eve"}
_PARTS_OF_DAY = {"morning": (None, "12:00"), "afternoon": ("12:00", "18:00"), "evening": ("17:00", None)}
_LATE = re.compile(r"(?i)(?<!good )\b(?:evening|afternoon|tonight)\b")
_ARITHMETIC = re.compile(
    r"(?i)\b(?:couples|pairs|dozen|families|weeks|(?:[2-9]|two|three|four|five) (?:rooms|tables|taxis|cabs)"
    r"|(?:\d|one) (?:double|twin|single|room)"
    r"|(?:days?|nights?|hours?|minutes|mins) (?:after|before|later|earlier)(?! tomorrow)|(?:until|till?) \w+day)\b"
)
_ONE_PERSON = {"me", "myself", "i", "alone", "solo", "single", "a", "an", "my", "our", "the", "overnight"}
_RELATIVES = set("wife husband partner son daughter mum mom dad mother father brother sister friend baby".split())
_PART_OF_A_PARTY = re.compile(
    rf"(?i)\b(\d+|an?|{'|'.join(NUMBERS)}) (?:little |small |young )?"
    r"(adult|child|kid|bab(?:y|ies)|infant|toddler|teen)\w*"
)
_UNITS = {"week": 7, "weeks": 7, "fortnight": 14, "couples": 2}
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()
_FROM_THE_END = {"last": -1, "final": -1, "latter": -1, "bottom": -1, "penultimate": -2}


def parse_count(text: str) -> int | None:
    """A number, a length of stay in days, or a party: "me, my wife and two friends" are four."""
    total = 0
    for term in re.split(r"(?i),| (?:and|plus|with|[&+]) ", re.split(r"(?i)\bincluding\b", text)[0]):
        keys, number = [word.key for word in split_words(term) if word.key], parse_amount(term)
        unit = next((_UNITS[key] for key in keys if key in _UNITS), 1)
        is_one = not (_ONE_PERSON | _RELATIVES).isdisjoint(keys) and not re.search(
            r"(?i)(?:[^s]s|ren|family|group|few|half|\dth|\d)\b", term
        )
        if number is None and (is_one or unit > 1):
            number = 1
        if keys and (number is None or number < 0 or number != int(number)):
            return None
        total += int(number or 0) * unit
    return total


def parse_party(message: str, start: int, end: int) -> int | None:
    """A span's count. If it is the adults or the children, the whole party, wherever the message gives the rest."""
    parts = {found[2][:2].lower().replace("ki", "ch"): found for found in _PART_OF_A_PARTY.finditer(message)}
    if len(parts) > 1 and any(found.start() < end and start < found.end() for found in parts.values()):
        return sum(parse_count(found[1]) or 0 for found in parts.values())
    return parse_count(with_unit(message, start, end))


def is_a_sum(message: str, first: tuple[int, int], second: tuple[int, int]) -> bool:
    """Whether two counts are parts of a party that `parse_party` has not added up: "my wife and I, with our sons"."""
    is_joined = re.search(r"(?i)(?:\b(?:and|plus|with)|[&+]) ?(?:our |my )?$", message[first[1] : second[0]])
    is_more = re.search(r"(?i)\b(?:our|my|friends?|others?|more)\b", message[second[0] - 4 : second[1] + 8])
    return bool(is_joined and is_more and len(_PART_OF_A_PARTY.findall(message)) < 2)


def with_unit(message: str, start: int, end: int) -> str:
    """A span of a message, and the word after it if that multiplies it: "2" and "weeks"."""
    unit = re.match(rf"(?i) (?:{'|'.join(_UNITS)})\b", message[end:])
    return message[start : end + (unit.end() if unit else 0)]


def parse_day(text: str, today: date | None) -> tuple[str, bool] | None:
    """The weekday, and whether it is all that the words say: "Friday the 8th" and "next Friday" say more."""
    keys = value_keys(text)
    for key in keys:
        stem = key.removesuffix("s") if len(key) > 3 else key
        days = [day for day in WEEKDAYS if len(stem) > 2 and day.startswith(stem)]
        if not days and len(key) > 4 and key not in _DAYS_AHEAD:
            days = [day for day, *_ in process.extract(key, WEEKDAYS, scorer=OSA.distance, score_cutoff=2, limit=1)]
        if days:
            return days[0], set(keys) - {key} <= _AROUND_A_DAY
    for words, ahead in _DAYS_AHEAD.items():
        if today and (words in " ".join(keys) or any(len(key) > 5 and OSA.distance(key, words) <= 2 for key in keys)):
            return WEEKDAYS[(today.weekday() + ahead) % 7], len(set(keys) - _AROUND_A_DAY) <= len(words.split())
    return None


def parse_clock(text: str, message: str, earliest: str | None) -> str | None:
    """A time with no half of the day is late where the message speaks of the evening."""
    is_late = _LATE.search(message) and "morning" not in message.lower()
    text = re.sub(r"(?i)-?ish$| ?h(?:rs?)?$| sharp$|^(?:about|around) ", "", text.strip(" .,?!"))
    time = parse_time(text, "12:00" if is_late else earliest)
    is_open = time and time.startswith(("10", "11")) and not re.search(r"(?i)a\.?m\b", text)
    return (
        f"{int(time[:2]) + 12}{time[2:]}"
        if time and is_late and is_open and "afternoon" not in message.lower()
        else time
    )


def is_signed(message: str, start: int) -> bool:
    """Whether a minus sign stands before the number that starts here."""
    return bool(re.search(r"(?:^|\s)-$", message[:start]) or re.match(r"-\d", message[start:]))


def has_arithmetic(text: str) -> bool:
    """Whether a count, a day or a time is given by way of another: "two tables", "an hour after eight"."""
    return bool(_ARITHMETIC.search(text))


def is_range(between: str) -> bool:
    """Whether the words between two values make them the ends of one stretch."""
    return bool(re.search(r"(?i)\b(?:to|until|till?|through|thru|leaving|out)\b|^ ?[-–] ?$", between))


def part_of_day(text: str) -> tuple[str | None, str | None] | None:
    """Its first time and the one that ends it."""
    return next((_PARTS_OF_DAY[key] for key in value_keys(text) if key in _PARTS_OF_DAY), None)


def parse_positions(text: str, shown: int) -> tuple[int, ...]:
    """Places in a list of this length, from 0, or from -1 for the last: "2nd", "number 3", "the first two"."""
    keys = ["first" if key in ("top", "former") else key for key in value_keys(text)]
    ordinals = [_ORDINALS.index(key) for key in keys if key in _ORDINALS]
    ordinals += [int(found[1]) - 1 for key in keys if (found := re.fullmatch(r"(\d{1,3})(?:st|nd|rd|th)", key))]
    numbers = [int(key) for key in keys if key.isdecimal() and len(key) < 4 and int(key)]
    ends = [_FROM_THE_END[key] for key in keys if key in _FROM_THE_END]
    several = next((number for number in numbers if number > 1), 1)
    if ends and ("but" in keys or "before" in keys or ordinals) and {"and", "or"}.isdisjoint(keys) and ordinals != [0]:
        return (-1 - (ordinals[0] if ordinals else 1),)  # "Second to last", "last but one"
    if ends:
        return (*ordinals, *range(ends[0] - several + 1, ends[0] + 1))
    if ordinals:
        return tuple(range(several)) if ordinals == [0] else tuple(ordinals)
    return (shown // 2,) if "middle" in keys else tuple(number - 1 for number in numbers[: len(keys)])
