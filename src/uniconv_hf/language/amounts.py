"""Numbers as tables and people write them: "£1,250", "45k", "twenty five", "an hour and a half"."""

import re

from uniconv_hf.language.text import NUMBERS, identifier

_TENS = dict(zip("twenty thirty forty fifty sixty seventy eighty ninety".split(), range(20, 100, 10), strict=True))
_WORDS = NUMBERS | _TENS | {"couple": 2, "pair": 2, "both": 2, "fiver": 5, "tenner": 10}
_MULTIPLES = {"dozen": 12, "hundred": 100, "thousand": 1000, "grand": 1000, "k": 1000, "million": 10**6}
_FRACTIONS = {"half": 0.5, "quarter": 0.25, "quarters": 0.25}
_HOURS, _NOTHING = ("h", "hr", "hrs", "hour", "hours"), ("free", "nothing")
_DIGITS = r"(?:\d{1,3}(?:,\d{3})+|\d{1,15})(?:\.\d{1,6})?|\.\d{1,6}"
_TOKEN = re.compile(rf"(?:(?<![\w.])-)?(?:{_DIGITS})|[^\W\d]+", re.ASCII)
_CELL = re.compile(rf"(?i)free|-?[£$€]? ?(?:{_DIGITS}) ?(?:[a-z%£$€]+|h[a-z]* \d\d? ?m[a-z]*)?")
_MONEY = re.compile(r"(?i)[£$€]|pound|dollar|euro|gbp|usd")
SCALES = [
    scale.split()
    for scale in (
        "free cheap budget inexpensive moderate midrange pricey expensive premium veryexpensive luxury",
        "beginner intermediate advanced expert",
        "small medium large extralarge",
        "xxs xs s m l xl xxl",
        "poor fair good verygood excellent likenew new",
        "mild medium hot veryhot extrahot",
        "none low medium moderate high veryhigh urgent critical",
        "easy moderate medium hard difficult challenging",
    )
]


def parse_amount(text: str) -> float | None:
    """The one number that a phrase states, or None. A length of time is given in minutes."""
    tokens = _TOKEN.findall(re.sub(r"-([£$€])", r"\1-", text.lower()))
    at = next((at for at, token in enumerate(tokens) if token in _HOURS), None)
    if at is None:
        numbers = _numbers(tokens) or [0.0] * any(token in _NOTHING for token in tokens)
        return numbers[0] if len(numbers) == 1 else None
    hours, rest = _numbers(tokens[:at]) or [1.0], _numbers(tokens[at + 1 :]) or [0.0]
    if len(hours) > 1 or len(rest) > 1:
        return None
    return 60 * hours[0] + (rest[0] if rest[0] >= 1 else 60 * rest[0])  # "An hour and a half"


def _numbers(tokens: list[str]) -> list[float]:
    groups: list[list[float]] = []  # A number is the sum of its group: 2,000 and 500.
    last = before = ""
    for token in tokens:
        if token in _MULTIPLES:
            groups = groups or [[]]
            small = [part for part in groups[-1] if part < _MULTIPLES[token] or last[-1:].isdecimal()]
            groups[-1] = [*(part for part in groups[-1] if part not in small), (sum(small) or 1) * _MULTIPLES[token]]
        elif token in _FRACTIONS and groups and last in _WORDS and before != "and":
            groups[-1] = [sum(groups[-1]) * _FRACTIONS[token]]
        elif token in _FRACTIONS:
            groups = [*groups[:-1], [*(groups[-1] if groups else ()), _FRACTIONS[token]]]
        elif token in _WORDS and groups and (last in _TENS or last in _MULTIPLES):
            groups[-1].append(_WORDS[token])
        elif token in _WORDS or token[-1].isdecimal():
            groups.append([_WORDS[token] if token in _WORDS else float(token.replace(",", ""))])
        last, before = last if token == "and" else token, token
    return [sum(group) for group in groups]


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
    for scale in SCALES:
        if values and all(identifier(value) in scale for value in values):
            return sorted(values, key=lambda value: scale.index(identifier(value)))
    return None
