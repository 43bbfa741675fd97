"""Finds again the words behind a corpus's labels, which say what a message changed and not where.

What these patterns cannot settle is left open. None of them runs when the agent does.
"""

import re

from uniconv_hf.data.reading.lesson import (
    roles,
)
from uniconv_hf.language.text import NUMBERS

BOOKS = re.compile(r"(?i)\b(?:book(?!ed|ing)|reserve\b|buy|purchase|make (?:\w+ ){1,2}(?:reservation|booking|appoint))")
OF_BOOKING = re.compile(r"(?i)book|reserv|ticket|seat|table|room|buy|purchase|appointment|visit|rent|taxi|cab|ride")
DOUBTS = re.compile(r"(?i)\b(?:if|whether|availab\w+|not?|\w+n'?t|maybe|later|might|before|without|yet|see)\b")
UNMARKED = roles("none thing nth")
_WORDS = {str(number): word for word, number in NUMBERS.items()}
_SPELLINGS = {
    "centre": "(?:city |town )?cent(?:re|er|ral(?:ly)?)|downtown",
    "moderate": "moderate(?:ly)?",
    "cheap": "cheap(?:ly)?|inexpensive",
    "expensive": "expensive(?:ly)?|upscale",
    "guesthouse": "guest ?houses?",
    "theatre": "theat(?:re|er)s?",
    "nightclub": "night ?clubs?",
}
COLUMN_WORDS = {
    "phone": "(?:tele)?phone(?: number)?|contact (?:number|information)",
    "address": "(?:street )?ad+res+",
    "postcode": "post ?(?:al )?code|zip code",
    "entrancefee": "(?:entrance |admission |entry )?fees?|how much|admission|cost",
    "openhours": "hours",
    "trainid": "(?:train )?id|train number",
    "price": "how much|price|cost|fare",
    "duration": "travel time|how long|duration",
    "leaveat": "departure times?",
    "arriveby": "arrival times?",
    "car": "car type|(?:type|kind) of car",
    "area": "area|part of town|side of town|location",
    "pricerange": "price range|price",
    "food": "type of food|food type|cuisine",
    "type": "type",
    "stars": "star rating|stars|rating",
    "parking": "parking",
    "internet": "internet|wi-?fi",
    "day": "day",
    "bookday": "day",
    "bookpeople": "group(?: of people)?|(?:number of )?people",
    "rating": "rating|rated",
    "rent": "rent|how much|cost",
    "fare": "how much|price|cost|fare",
}


def value_pattern(value: str) -> str:
    if re.fullmatch(r"\d\d:\d\d", value):
        return f"0?{value.removeprefix('0')}"
    if value in _WORDS:
        return rf"(?:{value}|{_WORDS[value]})(?:[ -](?:stars?|people|nights?|days?|tickets?|persons?|seats?))?"
    return _SPELLINGS.get(value, rf"{re.escape(value)}(?:s|ern)?")
