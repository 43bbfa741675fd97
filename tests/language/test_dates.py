from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from uniconv_hf.language.dates import Period, cell_date, said_period

WEDNESDAY = date(2027, 1, 6)


@pytest.mark.parametrize(
    "cell", ["2027-03-14", "14/03/2027", "3/14/27", "14.3.2027", "14 March 2027", "Sun, Mar 14th, 2027", "14-Mar-27"]
)
def test_a_cell_is_a_date_however_it_is_spelt(cell):
    assert cell_date(cell) == "2027-03-14"


def test_a_cell_with_two_readings_needs_the_order():
    assert [cell_date("03/04/2027", first) for first in (None, True, False)] == [None, "2027-04-03", "2027-03-04"]
    here = f"{datetime(2027, 3, 14, 18, 30, tzinfo=UTC).astimezone():%Y-%m-%d %H:%M}"
    assert [cell_date("2027-03-14T18:30:00Z"), cell_date("31/02/2027")] == [here, None]


@pytest.mark.parametrize(
    ("said", "first", "last"),
    [
        ("the day after tomorrow", "01-08", "01-08"),
        ("Friday", "01-08", "01-08"),
        ("Monday", "01-11", "01-11"),
        ("next Friday", "01-15", "01-15"),
        ("Friday next week", "01-15", "01-15"),
        ("the 3rd", "02-03", "02-03"),
        ("the 3rd of this month", "01-03", "01-03"),
        ("March twenty-first", "03-21", "03-21"),
        ("Friday 8 January", "01-08", "01-08"),
        ("25/12", "12-25", "12-25"),
        ("February", "02-01", "02-28"),
        ("this weekend", "01-09", "01-10"),
        ("next week", "01-11", "01-17"),
        ("in two weeks", "01-20", "01-20"),
        ("the last 3 days", "01-03", "01-06"),
        ("2027", "01-01", "12-31"),
    ],
)
def test_a_phrase_means_these_days(said, first, last):
    assert said_period(said, WEDNESDAY) == tuple(date.fromisoformat(f"2027-{day}") for day in (first, last))


@pytest.mark.parametrize("said", ["Friday 9 January 2027", "30 February", "3/4", "soon", "12:30 in the afternoon"])
def test_an_impossible_or_ambiguous_phrase_means_none(said):
    assert said_period(said, WEDNESDAY) is None


def test_a_month_without_a_year_is_the_one_that_the_table_has():
    assert said_period("June", WEDNESDAY, Period(date(2026, 2, 1), date(2026, 11, 1))).first == date(2026, 6, 1)


@settings(max_examples=300, derandomize=True, database=None)
@given(
    st.lists(st.sampled_from("the 31st 0 9999 next last year weeks feb sat ago 1/2 . in a million".split()), max_size=5)
)
def test_no_phrase_raises_or_ends_before_it_starts(words):
    period = said_period(" ".join(words), WEDNESDAY)
    assert period is None or period.first <= period.last
