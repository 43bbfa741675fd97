from datetime import date

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from uniconv_hf.language.grammar import (
    is_range,
    parse_clock,
    parse_count,
    parse_day,
    parse_positions,
    part_of_day,
)

MONDAY = date(2027, 1, 4)
COUNTS = {
    "4": 4, "four people": 4, "a couple": 2, "just me": 1, "me and my wife": 2, "me, my wife and two friends": 4,
    "2 adults + 3 children": 5, "six including me": 6, "a week": 7, "two weeks": 14, "a fortnight": 14,
    "a hundred and twenty": 120, "me and my friends": None, "my family": None, "a few": None, "2.5": None, "-2": None,
    "3 or 4": None,
}  # fmt: skip
DAYS = {
    "Friday": ("friday", True), "Fri": ("friday", True), "thurs": ("thursday", True), "tues": ("tuesday", True),
    "weds": ("wednesday", True), "wensday": ("wednesday", True), "saturdays": ("saturday", True),
    "this Sunday evening": ("sunday", True), "next Friday": ("friday", False), "Friday the 8th": ("friday", False),
    "today": ("monday", True), "tonight": ("monday", True), "tomorrow": ("tuesday", True),
    "tommorow": ("tuesday", True), "day after tomorrow": ("wednesday", True), "a week tomorrow": ("tuesday", False),
    "the weekend": None, "someday": None, "my birthday": None, "": None,
}  # fmt: skip
POSITIONS = {
    "the second one": (1,), "2nd": (1,), "number 3": (2,), "the top one": (0,), "the last one": (-1,),
    "the former": (0,), "the latter": (-1,), "second to last": (-2,), "last but one": (-2,), "penultimate": (-2,),
    "the first two": (0, 1), "the last two": (-2, -1), "first and third": (0, 2), "first and last": (0, -1),
    "the very last one": (-1,), "the middle one": (2,), "number 0": (), "that": (),
}  # fmt: skip


@pytest.mark.parametrize(("text", "count"), COUNTS.items())
def test_a_count_is_a_number_a_stay_or_a_party(text, count):
    assert parse_count(text) == count


@pytest.mark.parametrize(("text", "day"), DAYS.items())
def test_a_day_is_a_weekday_and_whether_that_is_all(text, day):
    assert parse_day(text, MONDAY) == day


def test_tomorrow_needs_todays_date():
    assert [parse_day("tomorrow", today) for today in (None, date(2027, 1, 10))] == [None, ("monday", True)]


@pytest.mark.parametrize(
    ("text", "message", "earliest", "time"),
    [
        ("7pm", "", None, "19:00"),
        ("7", "", None, "07:00"),
        ("7ish", "", "10:00", "19:00"),
        ("around half past six", "", "10:00", "18:30"),
        ("8 sharp", "tomorrow evening", None, "20:00"),
        ("8", "Good evening, a train at 8", None, "08:00"),
        ("8am", "I am booking tonight for 8am", None, "08:00"),
        ("10", "tonight at 10", "10:00", "22:00"),
        ("11:30", "this evening at 11:30", None, "23:30"),
        ("19h", "", None, "19:00"),
        ("teatime", "", None, None),
    ],
)
def test_a_time_takes_its_half_of_the_day_from_the_message(text, message, earliest, time):
    assert parse_clock(text, message, earliest) == time


@pytest.mark.parametrize(("between", "holds"), [(" to ", True), (" until ", True), ("–", True), (" or ", False)])
def test_a_range_has_a_word_or_a_dash_between_its_ends(between, holds):
    assert is_range(between) == holds


@pytest.mark.parametrize(
    ("text", "ends"), [("in the Morning", (None, "12:00")), ("afternoon", ("12:00", "18:00")), ("soon", None)]
)
def test_a_part_of_the_day_has_ends(text, ends):
    assert part_of_day(text) == ends


@pytest.mark.parametrize(("text", "places"), POSITIONS.items())
def test_a_position_counts_from_either_end(text, places):
    assert parse_positions(text, 5) == places


@settings(derandomize=True, deadline=None, database=None)
@given(st.text(max_size=20) | st.lists(st.sampled_from([*COUNTS, *DAYS, *POSITIONS]), max_size=3).map(" ".join))
@example("٣rd ²")
def test_no_text_raises(text):
    parse_count(text), parse_day(text, MONDAY), parse_clock(text, text, None), parse_positions(text, 3)
