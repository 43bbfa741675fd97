"""Dates and parties, in the words around them."""

from datetime import date

import pytest

from uniconv_hf.language.date_grammar import as_weekdays, date_phrases, day_of
from uniconv_hf.language.grammar import parse_party

MONDAY = date(2027, 1, 4)


@pytest.mark.parametrize(
    ("message", "day"),
    [
        ("for 2 on Friday 8 January at 7", "01-08"),
        ("the Friday after next", "01-15"),
        ("on the 3rd, please", "02-03"),
        ("in two weeks", "01-18"),
        ("a week on Friday", "01-15"),
        ("9 days from today", "01-13"),
        ("on 3/4", "04-03"),
        ("on 12/25", "12-25"),
        ("March 4 for 6 people", "03-04"),
        ("on friday 4 people", "01-08"),
        ("a Friday in March", "03-05"),
        ("the last Saturday of January", "01-30"),
        ("the day before 14 February", "02-13"),
        ("the day after tomorrow", "01-06"),
        ("New Year's Eve", "12-31"),
        ("last friday", "01-01"),
    ],
)
def test_a_message_has_one_date(message, day):
    assert [day_of(found[0], MONDAY) for found in date_phrases(message)] == [date.fromisoformat(f"2027-{day}")]


@pytest.mark.parametrize(
    "message", ["may 4 people come with both of us", "at 7.30 in the north", "a month is too long"]
)
def test_other_words_are_none(message):
    assert date_phrases(message) == []


def test_the_tracker_sees_a_date_as_its_weekday():
    assert as_weekdays("the 2nd one on 12 February for 2", MONDAY) == "the 2nd one on friday for 2"


@pytest.mark.parametrize(
    ("message", "span", "count"),
    [
        ("5 adults 6 children", "6 children", 11),
        ("one adult, with a baby", "one adult", 2),
        ("me and my son and daughter", None, 3),
    ],
)
def test_a_party_is_all_its_parts(message, span, count):
    start = message.index(span or message)
    assert parse_party(message, start, start + len(span or message)) == count
