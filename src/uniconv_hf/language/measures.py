"""A number with its unit, as a cell or a user writes it, and the same number in another unit."""

import math
import re
from typing import NamedTuple

from uniconv_hf.language.amounts import parse_amount

MULTIPLES = {"thousand": 1e3, "million": 1e6, "billion": 1e9}
"""A header may put all of a column's numbers in these. The unit is then such as "million $", or "million" alone."""
_DOLLARS = {"A$": "aud au$", "C$": "cad ca$", "NZ$": "nzd", "HK$": "hkd", "S$": "sgd", "MX$": "mxn", "R$": "brl"}
_OTHER_MONEY = "CHF SEK NOK DKK PLN CZK HUF ZAR AED CNY kr zł Kč ₩ ₽ ₺ ₪ ₦ ₱ ฿ ₴ ₫".split()
MONEY = ("£", "$", "€", "¥", "₹", *_DOLLARS, *_OTHER_MONEY)
_TABLE: dict[str, dict[str, float]] = {
    "£": {"£ gbp pound pounds quid": 1, "p pence": 0.01},
    "$": {"$ us$ usd dollar dollars bucks": 1, "cents cent": 0.01},
    "€": {"€ eur euro euros": 1},
    "¥": {"¥ jpy yen": 1},
    "₹": {"₹ inr rupees": 1},
    **{sign: {f"{sign} {_DOLLARS.get(sign, '')}": 1} for sign in (*_DOLLARS, *_OTHER_MONEY)},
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
    "volume": {"ml": 1, "cc": 1, "cl": 10, "l litre litres liter liters": 1000},
    "data": {"mb": 0.001, "gb gig gigs": 1, "tb": 1000},
    "energy": {"kcal cal cals calories": 1},
}


class _Unit(NamedTuple):
    name: str
    dimension: str
    size: float


_UNITS = {
    word.lower(): _Unit(words.split()[0], dimension, size)
    for dimension, units in _TABLE.items()
    for words, size in units.items()
    for word in words.split()
}
_UNITS |= {
    f"{scale} {sign}".lower(): _Unit(f"{scale} {sign}", sign, size)
    for scale, size in MULTIPLES.items()
    for sign in MONEY
}
CURRENCY_SIGN = r"(?:(?<![A-Za-z])(?i:us|au?|ca?|nz|hk|mx|s|r))?\$|[£€¥₹₩₽₺₪₦₱฿₴₫]"
_CODES = "|".join(["gbp usd eur jpy inr aud cad nzd hkd sgd mxn brl".replace(" ", "|"), *_OTHER_MONEY])
_CELL = re.compile(
    rf"(?i)(?P<about>from |about |approx\.? |c\. ?|~)?(?P<minus>[-−(])?"
    rf"(?:(?P<lead>{CURRENCY_SIGN}|{_CODES})(?:(?<=kr)\.)?)? ?(?P<late>-)?"
    r"(?P<digits>\d{1,3}(?:[, '’]\d{3})+(?:\.\d+)?|\d{1,2}(?:,\d\d)+,\d{3}|\d{1,15}(?:\.\d+)?(?:e[-+]?\d\d?)?"
    r"|\.\d+)\)?(?: ?(?P<times>k|bn|million|billion|(?(lead)m|mn))\b)?(?P<plus>\+)?(?: ?/ ?(?:5|10|100))?"
    rf"(?:(?P<gap> ?)(?P<unit>{CURRENCY_SIGN}|[%*★\"]|°[cf]?|[^\W\d_]+[²³]?\.?))?"
    r"(?P<rest>(?: ?/ ?| )[^\W\d_]+(?: [^\W\d_]+)?)?"
)
_DECADE = re.compile(r"[12]\d\d0s")
ORDINAL = re.compile(r"(?i)\d+(?:st|nd|rd|th)")
_HOURS_AND_MINUTES = re.compile(r"(?i)(\d+) ?h[a-z]*,? ?(\d\d?) ?(?:m[a-z]*)?")
_CLOCK = re.compile(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d))?")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_MOST_PLACES = 8
_TIMES = {"k": 1e3, "m": 1e6, "mn": 1e6, "million": 1e6, "bn": 1e9, "billion": 1e9}
_TOKEN = re.compile(rf"{CURRENCY_SIGN}|%|[^\W\d_]+")


class Measure(NamedTuple):
    number: float
    unit: str = ""

    def to(self, unit: str) -> float | None:
        """None if the two units measure different things. A missing or unknown unit is taken for the other."""
        if self.unit == unit:
            return self.number
        own, other = _UNITS.get(self.unit.lower()), _UNITS.get(unit.lower())
        if own is None or other is None:
            return self.number
        if own.name == "£" and other.dimension == "mass":
            own = _UNITS["lb"]
        if own.name == "$" and other.dimension in _DOLLARS:  # Whoever has such prices says "dollars" for them.
            own = _UNITS[other.dimension.lower()]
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
    if (found := _CELL.fullmatch(cell)) and not _DECADE.fullmatch(cell):
        number = float(re.sub("[, '’]", "", found["digits"])) * _TIMES.get((found["times"] or "").lower(), 1)
        unit = found["lead"] or (found["unit"] or "").rstrip(".")
        return Measure(-number if found["minus"] or found["late"] else number, unit_of(unit) or unit)
    if found := _HOURS_AND_MINUTES.fullmatch(cell):
        return Measure(60 * int(found[1]) + int(found[2]), "min")
    if found := _CLOCK.fullmatch(cell):
        first, second, third = (int(part or 0) for part in found.groups())
        return Measure(60 * first + second + third / 60, "min") if found[3] else Measure(first + second / 60)
    return Measure(0.0) if cell.lower() in ("free", "none") else None


def number_in(text: str, unit: str) -> float | None:
    """A cell's or a wish's number in a column's unit. Room 224B has none, since it is not room 224."""
    if (measure := cell_measure(text)) is None:
        return None
    is_foreign = measure.unit.isalpha() and not unit_of(measure.unit) and not _is_alike(measure.unit, unit)
    scale = MULTIPLES.get(unit.partition(" ")[0])
    if (is_foreign or scale) and (found := _CELL.fullmatch(text)):
        if is_foreign and not found["gap"] and not ORDINAL.fullmatch(text):
            return None
        if scale and found["times"] and not unit_of(measure.unit):
            return measure.number / scale
    return measure.to(unit)


def says_more(cell: str, unit: str) -> bool:
    """Whether its number in its column's unit would not tell all of it: "from £40", "£200 pw", "72*", "3:45"."""
    if not (found := _CELL.fullmatch(cell.translate(_FULL_WIDTH))):
        return not _HOURS_AND_MINUTES.fullmatch(cell)
    own = (found["unit"] or "").rstrip(".")
    is_told = not own or _is_alike(own, unit) or bool(unit and unit_of(own) and not found["lead"])
    return not is_told or any(found[part] for part in ("about", "plus", "rest"))


def _is_alike(unit: str, other: str) -> bool:
    return dimension_of(unit) == dimension_of(other)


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


def with_unit(digits: str, unit: str) -> str:
    """Such as "-£9.50", "CHF 40", "$11.06 million" and "3.5 kg"."""
    scale, _, sign = unit.rpartition(" ")
    if sign in MONEY and (not scale or scale in MULTIPLES):
        minus = "-" * digits.startswith("-")
        return f"{minus}{sign}{' ' * sign.isalpha()}{digits.removeprefix('-')} {scale}".rstrip()
    return f"{digits}{' ' * unit[:1].isalpha()}{unit}"


def written(number: float, unit: str = "") -> str:
    """For a reply: "£1,250", "£9.50", "£1.459", "3.5 kg", "2018". Only a longer fraction, as of a mean, is rounded."""
    size, is_money = abs(number), unit in MONEY
    if 0 < size < 0.01:
        places = min(2 - math.floor(math.log10(size)), _MOST_PLACES)
    else:
        places = 4 if size < 1 and not is_money else 3 if round(size, 3) == round(size, _MOST_PLACES) else 2
    whole, _, part = f"{number:{',' * (is_money or size >= 10_000)}.{places}f}".rstrip("0").partition(".")
    return with_unit(f"{whole}.{part.ljust(2 * is_money, '0')}" if part else whole, unit)
