"""How long a booking lasts, and how large its party is, as far as the names of its cells and details tell.

That is all there is to go by for a booking that was made with no schema at hand, such as one in an old ledger.
"""

import re
from collections.abc import Mapping
from datetime import date, datetime, time, timedelta

from uniconv_hf.language.text import CLOCK

HOUR, DAY = 60, 24 * 60
LENGTH = re.compile(r"(?:^|_)(?:duration|length|lasts|takes|minutes|mins?$|time_(?:needed|taken))")
PARTY = re.compile(r"people|party|guests|persons|adults|children|players|diners|covers|tickets|places|seats|quantity")
_UNITS = (("week", 7 * DAY), ("night", DAY), ("day", DAY), ("hour", HOUR), ("hr", HOUR), ("min", 1))
_PART = re.compile(r"(\d+(?:\.\d+)?) ?(w|d|n|h|m(?=in|\b))?[a-z]*")
_LETTERS = {"w": 7 * DAY, "d": DAY, "n": DAY, "h": HOUR, "m": 1}
_IDENTIFIER = re.compile(r"(?:^|_)(?:id|code|ref|reg|registration|sku|vin|stock_(?:no|number))$")
_LONGEST = 3660 * DAY


def unit_minutes(name: str) -> int | None:
    """Of the unit in a name such as `nights` or `duration_min`."""
    words = re.findall("[a-z]+", name.lower())
    return next((size for unit, size in _UNITS for word in words if re.fullmatch(f"{unit}(?:ute)?s?", word)), None)


def minutes_of(text: str, unit: int | None = None) -> int | None:
    """Of "90", "1h 30m", "1.5 hours" or "1:30". Of a range such as "45-60 min", the longer."""
    text = re.split(r"(?<=[\d\w]) ?(?:-|–| to ) ?(?=\d)", text.lower())[-1]
    if clock := CLOCK.search(text):
        return int(clock[1]) * HOUR + int(clock[2]) or None
    parts = _PART.findall(text)
    total = sum(float(n) * (_LETTERS.get(letter) or (1 if at else unit or 1)) for at, (n, letter) in enumerate(parts))
    return round(total) if 1 <= total <= _LONGEST else None


def party_of(details: Mapping[str, str]) -> int:
    return sum(int(value) for name, value in details.items() if PARTY.search(name) and value.isdecimal()) or 1


def clock_minutes(text: str) -> int | None:
    found = CLOCK.fullmatch(text)
    return int(found[1]) * HOUR + int(found[2]) if found else None


def moment(day: date, minutes: int = 0) -> datetime:
    return datetime.combine(day, time()) + timedelta(minutes=minutes)


def likely_span(
    day: date | None, row: Mapping[str, str], slots: Mapping[str, str]
) -> tuple[datetime, datetime] | tuple[None, None]:
    """Whole days for a stay or where there is no time, and otherwise an hour unless something says more."""
    details = {name: value for name, value in slots.items() if name not in row}
    dated = [cell for name, cell in row.items() if re.fullmatch(r"\d{4}-\d\d-\d\d.*", cell) and "date" in name]
    if day is None and len(dated) == 1:
        day = _day(dated[0])
    if day is None:
        return None, None
    lengths = [minutes_of(v, unit_minutes(n)) for n, v in details.items() if unit_minutes(n) and v.isdecimal()]
    lengths += [minutes_of(cell, unit_minutes(name)) for name, cell in row.items() if LENGTH.search(name)]
    length = next(filter(None, lengths), None)
    cells = [cell.removeprefix(f"{day} ") for name, cell in row.items() if not LENGTH.search(name)]
    start = next((at for at in map(clock_minutes, [*details.values(), *cells]) if at is not None), None)
    if start is None or (length and length % DAY == 0):
        return moment(day), moment(day, max(length or 0, DAY))
    return moment(day, start), moment(day, start + (length or HOUR))


def likely_id(row: Mapping[str, str]) -> str:
    return next((cell for name, cell in row.items() if _IDENTIFIER.search(name)), "")


def _day(cell: str) -> date | None:
    try:
        return date.fromisoformat(cell[:10])
    except ValueError:
        return None
