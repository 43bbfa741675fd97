"""A number with its unit, as a cell or a user writes it, and the same number in another unit."""

import re
from typing import NamedTuple

from uniconv_hf.language.amounts import parse_amount

MONEY = ("£", "$", "€", "¥", "₹")
_TABLE: dict[str, dict[str, float]] = {
    "£": {"£ gbp pound pounds quid": 1, "p pence": 0.01},
    "$": {"$ usd dollar dollars bucks": 1, "cents": 0.01},
    "€": {"€ eur euro euros": 1},
    "¥": {"¥ jpy yen": 1},
    "₹": {"₹ inr rupees": 1},
    "%": {"% percent pct": 1},
    "time": {
        "ms": 1 / 60_000,
        "s sec secs second seconds": 1 / 60,
        "min mins minute minutes": 1,
        "h hr hrs hour hours": 60,
        "days day": 1440,
        "weeks week wk wks": 7 * 1440,
        "months month mo mos": 43_830,
        "years year yr yrs": 12 * 43_830,
    },
    "length": {
        "mm": 0.001,
        "cm centimetres centimeters": 0.01,
        "m metre metres meter meters": 1,
        "km kms kilometre kilometres kilometer kilometers": 1000,
        "inches inch": 0.0254,
        "ft foot feet": 0.3048,
        "miles mile mi": 1609.344,
    },
    "mass": {
        "g gram grams": 1,
        "kg kgs kilo kilos kilogram kilograms": 1000,
        "lb lbs": 453.59237,
        "oz ounces": 28.3495,
    },
    "volume": {"ml cc": 1, "cl": 10, "l litre litres liter liters": 1000},
    "data": {"mb": 0.001, "gb gig gigs": 1, "tb": 1000},
    "energy": {"kcal cal cals calories": 1},
}


class _Unit(NamedTuple):
    name: str
    dimension: str
    size: float


_UNITS = {
    word: _Unit(words.split()[0], dimension, size)
    for dimension, units in _TABLE.items()
    for words, size in units.items()
    for word in words.split()
}
_SIGN = "[£$€¥₹]"
_CELL = re.compile(
    rf"(?i)(?:from |about |approx\.? |c\. ?|~)?(?P<minus>[-−(])?"
    rf"(?P<lead>{_SIGN}|(?:us|[ac])\$|gbp|usd|eur)? ?(?P<late>-)?"
    r"(?P<digits>\d{1,3}(?:[, ']\d{3})+(?:\.\d+)?|\d{1,2}(?:,\d\d)+,\d{3}|\d{1,15}(?:\.\d+)?(?:e[-+]?\d\d?)?|\.\d+)\)?"
    rf"(?: ?(?P<times>k|bn|million|billion|(?(lead)m|mn))\b)?\+?(?: ?/ ?(?:5|10|100))?"
    rf"(?: ?(?P<unit>{_SIGN}|[%*★\"]|°[cf]?|[^\W\d_]+[²³]?\.?))?(?P<rest>(?: ?/ ?| )[^\W\d_]+(?: [^\W\d_]+)?)?"
)
_HOURS_AND_MINUTES = re.compile(r"(?i)(\d+) ?h[a-z]*,? ?(\d\d?) ?(?:m[a-z]*)?")
_CLOCK = re.compile(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d))?")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_TIMES = {"k": 1e3, "m": 1e6, "mn": 1e6, "million": 1e6, "bn": 1e9, "billion": 1e9}
_TOKEN = re.compile(rf"{_SIGN}|%|[^\W\d_]+")


class Measure(NamedTuple):
    number: float
    unit: str = ""

    def to(self, unit: str) -> float | None:
        """None if the two units measure different things. A missing or unknown unit is taken for the other."""
        if self.unit == unit:
            return self.number
        own, other = _UNITS.get(self.unit), _UNITS.get(unit.lower())
        if own is None or other is None:
            return self.number
        if own.name == "£" and other.dimension == "mass":
            own = _UNITS["lb"]
        return round(self.number * own.size / other.size, 6) if own.dimension == other.dimension else None


def unit_of(word: str) -> str:
    """The usual way to write a known unit, or nothing."""
    return _UNITS[word.lower()].name if word.lower() in _UNITS else ""


def dimension_of(unit: str) -> str:
    """An unknown unit is a dimension of its own."""
    return _UNITS[unit.lower()].dimension if unit.lower() in _UNITS else unit.lower().removesuffix("s")


def cell_measure(cell: str) -> Measure | None:
    """Only for a cell that is one number and its unit: "£1,250 pcm", "45k", "3 min", "1h 30m", "4.5/5", "free"."""
    if cell.isascii() and cell.replace(".", "", 1).isdecimal() and len(cell) < 30:
        return Measure(float(cell))
    cell = cell if cell.isascii() else cell.translate(_FULL_WIDTH)
    if found := _CELL.fullmatch(cell):
        minus, lead, late, digits, times, unit, _ = found.groups("")
        number = float(digits.replace(",", "").replace(" ", "").replace("'", "")) * _TIMES.get(times.lower(), 1)
        unit = (lead[-1] if lead.endswith("$") else lead) or unit.rstrip(".")
        return Measure(-number if minus or late else number, unit_of(unit) or unit)
    if found := _HOURS_AND_MINUTES.fullmatch(cell):
        return Measure(60 * int(found[1]) + int(found[2]), "min")
    if found := _CLOCK.fullmatch(cell):
        first, second, third = (int(part or 0) for part in found.groups())
        return Measure(60 * first + second + third / 60, "min") if found[3] else Measure(first + second / 60)
    return Measure(0.0) if cell.lower() in ("free", "none") else None


def said_measure(text: str) -> Measure | None:
    """The one number that a phrase states, in digits or in words, with its unit if that is a known one."""
    if (exact := cell_measure(text.strip())) and (not exact.unit or unit_of(exact.unit)) and "half" not in text:
        return exact
    units = [unit for token in _TOKEN.findall(text.lower()) if (unit := unit_of(token)) and token != "s"]
    number = parse_amount(text)
    if number is None and units and re.match(r"(?i)an? ", text):
        number = 1.0
    return None if number is None else Measure(number, "min" if "h" in units else next(iter(units), ""))


def plain_number(number: float) -> str:
    return f"{number:.6f}".rstrip("0").removesuffix(".")


def written(number: float, unit: str = "") -> str:
    """For a reply: "£1,250", "£9.50", "3.5 kg", "2018"."""
    if unit in MONEY:
        return f"{'-' * (number < 0)}{unit}{abs(number):,.2f}".removesuffix(".00")
    digits = f"{number:{',' * (abs(number) >= 10_000)}.{2 if abs(number) >= 1 else 4}f}".rstrip("0").removesuffix(".")
    return f"{digits}{' ' * unit[:1].isalpha()}{unit}"
