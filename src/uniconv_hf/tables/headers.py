"""What a header or a table's name says in plain words: "numDoors", "Price (GBP)", "cars_export (1)"."""

import re
from typing import NamedTuple

from uniconv_hf.language.measures import CURRENCY_SIGN, MONEY, unit_of
from uniconv_hf.language.nouns import singular

_WORD_BREAK = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z\d])(?=[A-Z][a-z]{2})|(?<=[a-z]{3})(?=\d)|(?<=[a-z])(?=ID\b)")
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?|[£$€¥₹%#]")
_BRACKETS = re.compile(r"[(\[]([^)\]]*)[)\]]")
_SIGN = re.compile(CURRENCY_SIGN)
_MULTIPLES = {
    "thousand": r"thousands|(?<![\d.])(?<!\d,)000s?|x ?1,?000",
    "million": r"millions?|mln|mn|mio",
    "billion": r"billions?|bln|bn",
}
_MULTIPLES_OF_MONEY = {"thousand": "thousand|thou|k", "million": "m"}
"""Without a currency, `m` is metres."""
_PER = re.compile(r"(?i)(?:(?<=[£$€¥₹]) ?/ ?|/(?=(?:wk|week|day|night|hr|hour|mo|month|yr|year)\b))([a-z]+)")
_PERIODS = {"wk": "week", "hr": "hour", "h": "hour", "mo": "month", "yr": "year"}
_SHORT = {"qty": "quantity", "dept": "department", "desc": "description", "avg": "average", "tel": "phone"}
_SHORT |= {"amt": "amount", "addr": "address", "yr": "year", "mfr": "manufacturer", "dob": "date of birth"}
_COUNTING = ("num", "no", "n", "nr", "#", "number")
_ALSO_WORDS = frozenset("day days week month year hours minutes miles calories second s p".split())
"""Units that may be part of the label itself, as in "release year" and "opening hours"."""
_COMPOUND = re.compile(
    r"(?i)(?<=\w)(?<!\bper)(?<!_per)[ _(\[]+"
    r"(?P<unit>(?:sq|square|cu|cubic)[._ ]{0,2}(?:k?m|cm|ft|feet|yds?|met\w+|mi\w*)"
    r"|(?:[ck]?m|ft)[²³23]|(?P<over>[a-z]+)/(?:100 ?)?(?P<under>[a-z]+))[)\]]?$"
)
_NO_SUBJECT = frozenset(
    "all backup book copy csv current data database dataset db download export file final latest list master my new of "
    "our records results rows sample sheet table test updated workbook".split()
)


class Header(NamedTuple):
    label: str
    unit: str


def words_of(name: str) -> list[str]:
    return _WORD.findall(_WORD_BREAK.sub(" ", name).lower())


def _compound_unit(header: str) -> re.Match[str] | None:
    """Square metres and kilometres an hour are no lengths."""
    found = _COMPOUND.search(header)
    if found and found["over"] and (unit_of(found["over"].lower()) or "£") in MONEY:
        return None
    return found if found and (not found["under"] or unit_of(found["under"].lower())) else None


def read_header(header: str) -> Header:
    """A unit such as "million $" comes of "Damage_millions_USD", "Sales (£000)" or "Fee, €m"."""
    label, unit = _label_and_unit(header)
    if unit not in MONEY and unit:
        return Header(label, unit)
    for multiple, signs in _MULTIPLES.items():
        signs += f"|{_MULTIPLES_OF_MONEY[multiple]}" if unit and multiple in _MULTIPLES_OF_MONEY else ""
        word = rf"(?<![a-z\d])(?:{signs})(?![a-z\d²])"
        text = _WORD_BREAK.sub(" ", header).lower().replace("_", " ")
        if (found := re.search(word, text)) and not re.search(r"(?:per|/|\d) ?$", text[: found.start()]):
            return Header(re.sub(rf"(?: in)? {word}", "", label) if unit else label, f"{multiple} {unit}".strip())
    return Header(label, unit)


def _label_and_unit(header: str) -> Header:
    if found := _compound_unit(header):
        return Header(_label_and_unit(header[: found.start()]).label, found["unit"].lower().replace("_", " "))
    header = _PER.sub(lambda found: f" per {_PERIODS.get(found[1].lower(), found[1])}", header)
    if sign := _SIGN.search(header):
        return Header(_label_and_unit(_SIGN.sub(" ", header).replace("( )", "")).label or "price", unit_of(sign[0]))
    header = re.sub(r"(?<=[a-z])(?<!ime)\(s\)", "", header)  # "Year(s)" are no seconds.
    notes = [words_of(note) for note in _BRACKETS.findall(header)]
    units = [
        unit_of(word) or "inches"
        for note in notes
        for word in note
        if note[:2] != ["e", "g"]
        if note == ["in"] or (unit_of(word) and "per" not in note[: note.index(word)])
    ]
    bare = _BRACKETS.sub(" ", header) if units or any(note in (["y", "n"], ["yes", "no"]) for note in notes) else header
    words = [_SHORT.get(word, word) for word in words_of(bare) or words_of(header)]
    is_counted_in = words[-2:-1] == ["in"] and words[-1].endswith("s")  # Not "move in year".
    if words[1:] and unit_of(words[-1]) and words[-2] != "per" and (words[-1] not in _ALSO_WORDS or is_counted_in):
        units.append(unit_of(words.pop()))
        words = words[:-1] if words[1:] and words[-1] == "in" else words
    elif (
        words
        and "per" not in words
        and words[-1] in ("hours", "minutes", "miles", "calories", "days", "weeks", "months", "years")
    ):
        units.append(unit_of(words[-1]))
    if words[1:] and words[0] in _COUNTING and (words[0] != "no" or words[1] == "of" or "." in header):
        words = ["number", "of", *words[1 + (words[1] == "of") :]]
    elif words[1:] and words[-1] in ("no", "#", "num"):
        words[-1] = "number"
    units += [word for word in words if not word[0].isalnum() and unit_of(word)]
    return Header(" ".join(word for word in words if word[0].isalnum()), next(iter(units), ""))


def noun_of(name: str) -> str:
    """What a table of this name has one of in each row; empty if the name does not say."""
    words = [word for word in words_of(_BRACKETS.sub(" ", name)) if word.isalpha() and word != "v"]
    return singular(" ".join(word for word in words if word not in _NO_SUBJECT))
