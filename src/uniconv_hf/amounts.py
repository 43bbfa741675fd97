"""Numbers as tables and people write them: "£1,250", "45k", "twenty five", "an hour and a half"."""

import re

from uniconv_hf.text import NUMBERS, identifier

_TENS = dict(zip("twenty thirty forty fifty sixty seventy eighty ninety".split(), range(20, 100, 10), strict=True))
_WORDS = NUMBERS | _TENS | {"couple": 2, "pair": 2, "both": 2, "dozen": 12, "fiver": 5, "tenner": 10}
_MULTIPLES = {"hundred": 100, "thousand": 1000, "grand": 1000, "k": 1000, "million": 10**6}
_HOURS, _NOTHING = ("h", "hr", "hrs", "hour", "hours"), ("free", "nothing")
_DIGITS = r"(?:\d{1,3}(?:,\d{3})+|\d{1,15})(?:\.\d{1,6})?|\.\d{1,6}"
_TOKEN = re.compile(rf"(?:(?<![\w.])-)?(?:{_DIGITS})|[^\W\d]+", re.ASCII)
_CELL = re.compile(rf"(?i)free|-?[£$€]? ?(?:{_DIGITS}) ?(?:[a-z%£$€]+|h[a-z]* \d\d? ?m[a-z]*)?")
_MONEY = re.compile(r"(?i)[£$€]|pound|dollar|euro|gbp|usd")
_SCALES = [
    scale.split()
    for scale in (
        "free cheap budget inexpensive moderate midrange expensive luxury",
        "beginner intermediate advanced expert",
        "small medium large",
        "low medium high",
        "easy moderate hard",
    )
]


def parse_amount(text: str) -> float | None:
    """The one number that a phrase states, or None. A length of time is given in minutes."""
    tokens = _TOKEN.findall(text.lower())
    if hours := [at for at, token in enumerate(tokens) if token in _HOURS]:
        before, after = tokens[: hours[0]], tokens[hours[0] + 1 :]
        whole = _number(before)
        if whole is None:
            whole = 0.5 if "half" in before else 0.25 if "quarter" in before else 1
        elif "half" in before:
            whole += 0.5
        return 60 * whole + (30 if "half" in after else _number(after) or 0)
    number = _number(tokens)
    return 0 if number is None and any(token in _NOTHING for token in tokens) else number


def _number(tokens: list[str]) -> float | None:
    found: list[float] = []
    last = ""
    for token in tokens:
        if token in _MULTIPLES:
            found[-1:] = [(found[-1] if found else 1) * _MULTIPLES[token]]
        elif token in _WORDS and found and (last in _TENS or last in _MULTIPLES):
            found[-1] += _WORDS[token]
        elif token in _WORDS or token[-1].isdecimal():
            found.append(_WORDS[token] if token in _WORDS else float(token.replace(",", "")))
        last = last if token == "and" else token
    return found[0] if len(found) == 1 else None


def cell_amount(cell: str) -> float | None:
    """Only for a cell that is a number and its unit, which "88 Minster Row" is not."""
    return parse_amount(cell) if _CELL.fullmatch(cell.strip()) else None


def is_money(cell: str) -> bool:
    return bool(_MONEY.search(cell)) and cell_amount(cell) is not None


def with_amount(cell: str, amount: float) -> str:
    """Another number, written with this cell's unit."""
    digits = f"{amount:,.2f}".removesuffix(".00")
    return re.sub(_DIGITS, digits, cell, count=1)


def scale_of(values: list[str]) -> list[str] | None:
    """The values from least to most, if they are all steps of one English scale, as cheap and expensive are."""
    for scale in _SCALES:
        if values and all(identifier(value) in scale for value in values):
            return sorted(values, key=lambda value: scale.index(identifier(value)))
    return None
