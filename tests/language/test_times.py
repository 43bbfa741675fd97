import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from uniconv_hf.language.times import parse_time, rewrite_times

quick = settings(derandomize=True, deadline=None, max_examples=100)


@pytest.mark.parametrize(
    ("typed", "clock"),
    [
        ("7pm", "19:00"),
        ("7 P.M.", "19:00"),
        ("7:30\u202fPM", "19:30"),
        ("7:30:15 PM", "19:30"),
        ("7 30 pm", "19:30"),
        ("19:30:00", "19:30"),
        ("1730", "17:30"),
        ("1730hrs", "17:30"),
        ("17.30", "17:30"),
        ("17h30", "17:30"),
        ("9", "09:00"),
        ("12am", "00:00"),
        ("12 noon", "12:00"),
        ("midnight", "24:00"),
        ("24:55", "24:55"),
        ("1 at night", "01:00"),
        ("11 at night", "23:00"),
        ("seven thirty pm", "19:30"),
        ("two o'clock in the afternoon", "14:00"),
        ("half past six", "06:30"),
        ("half 7pm", "19:30"),
        ("a quarter after six", "06:15"),
        ("quarter to one", "12:45"),
        ("quarter to 12 pm", "11:45"),
        ("quarter to noon", "11:45"),
        ("ten to midnight", "23:50"),
        ("half past midnight", "00:30"),
        ("after 11:45", "11:45"),
        ('5 o"clock in the evening', "17:00"),
        ("nine in the night", "21:00"),
        ("evening 6", "18:00"),
        ("morning, 11", "11:00"),
        ("afternoon 2:45", "14:45"),
        ("afternoon 12:45", "12:45"),
    ],
)
def test_a_time_is_read_as_typed(typed, clock):
    assert parse_time(typed) == clock


@pytest.mark.parametrize("typed", ["", "soon", "15 minutes", "9:75", "99:00", "123:45", "9:00 or 10:00", "at s\u0131x"])
def test_what_is_not_one_time_is_none(typed):
    assert parse_time(typed) is None


@pytest.mark.parametrize(
    ("typed", "clock"),
    [("6:30", "18:30"), ("half six", "18:30"), ("06:30", "06:30"), ("half past 6 am", "06:30"), ("11", "11:00")],
)
def test_only_an_open_time_moves_to_the_evening(typed, clock):
    assert parse_time(typed, earliest="10:00") == clock


@pytest.mark.parametrize(
    ("message", "rewritten"),
    [
        ("For 4 at 7 on Friday", "For 4 at 7:00 on Friday"),
        ("Friday evening 6:30 for 4", "Friday evening 18:30 for 4"),
        ("tomorrow morning 12:15 pm", "tomorrow morning 12:15"),
        ("for 2 10am", "for 2 10:00"),
        ("for 2 at 7 tonight", "for 2 at 19:00 tonight"),
        ("for 7:30 tonight", "for 19:30 tonight"),
        ("Screen 7 tonight at the Midnight Kitchen", "Screen 7 tonight at the Midnight Kitchen"),
        ("Leave after 9.15 and arrive by noon.", "Leave after 9:15 and arrive by 12:00."),
    ],
)
def test_times_in_a_message_are_rewritten_in_place(message, rewritten):
    assert rewrite_times(message) == rewritten


@pytest.mark.parametrize(
    "message",
    [
        "a table for 2 tonight",
        "a party of six this evening",
        "about 4 or 5 people",
        "five to six people",
        "change it from five to six",
        "at 12.40 pounds",
        "at 10 Mill Road",
        "half an hour",
        "Saturday evening 4 please",
        "good evening 7:30 please",
    ],
)
def test_other_numbers_are_left_alone(message):
    assert rewrite_times(message) == message


@quick
@given(st.times())
def test_both_clocks_agree(time):
    twelve_hour = f"{time.hour % 12 or 12}:{time.minute:02d} {'am' if time.hour < 12 else 'pm'}"
    assert parse_time(twelve_hour, "10:00") == parse_time(f"{time:%H:%M}", "10:00") == f"{time:%H:%M}"


@quick
@given(st.lists(st.sampled_from(["at", "half", "to", "past", "ten", "0", "12", "24", "30", "pm", "noon", "f\u0130ve"])))
def test_a_parsed_time_parses_to_itself(words):
    clock = parse_time(" ".join(words))
    assert clock is None or parse_time(clock) == clock
