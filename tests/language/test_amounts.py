import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from uniconv_hf.language.amounts import cell_amount, is_money, parse_amount, scale_of, with_amount

AMOUNTS = {
    "£1,250": 1250, "7.10 pounds": 7.1, ".5": 0.5, "-3": -3, "45k": 45_000, "1.5 million": 1_500_000,
    "ten grand": 10_000,
    "twenty five": 25, "twenty-five": 25, "a hundred and twenty": 120, "two thousand five hundred": 2500,
    "half a million": 500_000, "a couple": 2, "a tenner": 10, "free": 0, "zero": 0,
    "an hour": 60, "half an hour": 30, "an hour and a half": 90, "two and a half hours": 150, "1h 20m": 80,
    "a quarter of an hour": 15, "three quarters of an hour": 45, "90 minutes": 90,
    "": None, "cheap": None, "3 or 4": None, "3-4": None, "2 or 3 hours": None,
}  # fmt: skip


@pytest.mark.parametrize(("text", "amount"), AMOUNTS.items())
def test_a_phrase_states_one_number_or_none(text, amount):
    assert parse_amount(text) == amount


@pytest.mark.parametrize(
    ("cell", "amount", "money"),
    [
        ("£9.50", 9.5, True),
        (" 4 pounds ", 4, True),
        ("1,200 USD", 1200, True),
        ("-£5", -5, True),
        ("Free", 0, False),
        ("1 hour 5 minutes", 65, False),
        ("15%", 15, False),
        ("88 Minster Row", None, False),
        ("10:00 to 17:00", None, False),
        ("Pound Lane", None, False),
    ],
)
def test_a_cell_is_an_amount_only_if_it_is_a_number_and_its_unit(cell, amount, money):
    assert (cell_amount(cell), is_money(cell)) == (amount, money)


@pytest.mark.parametrize(
    ("cell", "amount", "text"),
    [("8.20 pounds", 24.6, "24.60 pounds"), ("£950", 1900, "£1,900"), ("$1,000.50", 5, "$5")],
)
def test_another_amount_keeps_the_cells_unit(cell, amount, text):
    assert with_amount(cell, amount) == text


@pytest.mark.parametrize(
    ("values", "scale"),
    [
        (["expensive", "Cheap", "moderate"], ["Cheap", "moderate", "expensive"]),
        (["hard", "moderate", "easy"], ["easy", "moderate", "hard"]),
        (["cheap", "large"], None),
        ([], None),
    ],
)
def test_a_scale_runs_from_least_to_most(values, scale):
    assert scale_of(values) == scale


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(0, 10**9))
def test_a_written_amount_reads_back(pence):
    assert cell_amount(with_amount("£1", pence / 100)) == pence / 100


@settings(derandomize=True, deadline=None, database=None)
@given(st.text(max_size=20) | st.lists(st.sampled_from(list(AMOUNTS)), max_size=3).map(" ".join))
@example("٣")
@example("²")
def test_no_text_raises(text):
    assert all(amount is None or amount == amount for amount in (parse_amount(text), cell_amount(text)))
