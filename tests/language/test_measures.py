import pytest

from uniconv_hf.language.measures import Measure, cell_measure, said_measure, written


@pytest.mark.parametrize(
    ("cell", "number", "unit"),
    [
        ("£10,000", 10_000, "£"),
        ("45k", 45_000, ""),
        ("$1.2m", 1_200_000, "$"),
        ("1.2 m", 1.2, "m"),
        ("3 min", 3, "min"),
        ("1h 30m", 90, "min"),
        ("3:45", 3.75, ""),
        ("£950 pcm", 950, "£"),
        ("12.50 EUR", 12.5, "€"),
        ("-4.5", -4.5, ""),
        ("(£20)", -20, "£"),
        ("4.5/5", 4.5, ""),
        ("15%", 15, "%"),
        ("1 250", 1250, ""),
        ("Free", 0, ""),
    ],
)
def test_a_cell_is_a_number_and_its_unit(cell, number, unit):
    assert cell_measure(cell) == (number, unit)


@pytest.mark.parametrize("cell", ["POA", "£10-£20", "nan", "inf", "1.2.3", "88 Minster Row East End", "²"])
def test_other_cells_are_none(cell):
    assert cell_measure(cell) is None


@pytest.mark.parametrize(
    ("said", "unit", "number"),
    [
        ("2 hours", "min", 120),
        ("an hour and a half", "h", 1.5),
        ("ten grand", "£", 10_000),
        ("50p", "£", 0.5),
        ("500g", "kg", 0.5),
        ("2 pounds", "lb", 2),
        ("40k miles", "", 40_000),
        ("a year", "months", 12),
        ("$20", "£", None),
        ("3 kg", "min", None),
    ],
)
def test_what_a_user_says_is_converted_to_the_columns_unit(said, unit, number):
    assert said_measure(said).to(unit) == number


def test_a_number_is_written_as_people_read_it():
    shown = [
        written(*measure) for measure in (Measure(9500, "£"), Measure(9.5, "$"), Measure(2018), Measure(1.5, "kg"))
    ]
    assert shown == ["£9,500", "$9.50", "2018", "1.5 kg"]
