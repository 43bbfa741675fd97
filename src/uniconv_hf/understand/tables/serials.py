"""Tells a row's serial number from a count. Where rows are numbered from 1, every small number is also a cell."""

import re

from uniconv_hf.language.text import stem, value_keys
from uniconv_hf.reading import Intent, Role
from uniconv_hf.understand.reader import Span
from uniconv_hf.understand.scene import Heard
from uniconv_hf.understand.tables.catalogue import Catalogue
from uniconv_hf.understand.tables.spotting import VALUES

_SMALL = re.compile(r"0|[1-9]\d?")
_EARLIER_NUMBERS = re.compile(r"(?i)(?:\d+(?:\W+(?:and|or|to)\b)?\W+)+$")
_NUMBER_SIGN = re.compile(r"(?i)(?:#|\bn[or]\.?|\bnumbers?)\s*$")


def could_count(span: Span) -> bool:
    """A leading zero or a third digit sets a number apart from a count of people or of rooms."""
    return bool(_SMALL.fullmatch("".join(value_keys(span.text))))


def is_introduced(span: Span, name: str, heard: Heard, catalogue: Catalogue) -> bool:
    """Whether it follows the column's label, the row's noun or a number sign, alone or in a list: "cars 3 and 5"."""
    before = _EARLIER_NUMBERS.sub("", heard.message[: span.start])
    words = re.split(r"[.?!;,] ", before)[-1].split()
    is_labelled = catalogue.likeness(" ".join(words[-3:]), name) > 0
    return bool(_NUMBER_SIGN.search(before)) or is_labelled or catalogue.is_noun(" ".join(words[-1:]))


def stands_for_a_row(span: Span, heard: Heard, catalogue: Catalogue) -> bool:
    """Whether it counts nothing, and is asked about, ruled out or the only wish: "how much is 7?"."""
    following = "".join(value_keys(re.split(r"[.?!;,]", heard.message[span.end :])[0])[:1])
    is_determined = value_keys(heard.message[: span.start])[-1:] in (["the"], ["these"], ["those"], ["all"])
    if is_determined or following == "of" or catalogue.is_noun(following) or _is_plural(following):
        return False
    others = [other for other in heard.reading.spans if other.role != Role.THING and not could_count(other)]
    is_singled_out = span.role == Role.NOT or span.clause.intent in (Intent.ASK, Intent.COMPARE)
    return is_singled_out or not any(other.role in VALUES for other in others)


def _is_plural(key: str) -> bool:
    return key.endswith("s") and stem(key) != key
