"""A table that no model knows, from moves to replies."""

import pytest
from desk import Desk, where

from uniconv_hf import Database, Order
from uniconv_hf.agent.moves import Affirm, Ask, Book, Compare, List, Search, Select, Sort, Summarise, Unclear

CARS = """Make,Model,Year,Price,Fuel,Extras,Notes
Kia,Rio,2016,"£4,500",Petrol,sat nav; tow bar; alarm,One owner
Kia,Rio,2020,"£9,000",Diesel,sat nav; alarm; radio,New tyres and a sunroof
Ford,Ka,2015,"£2,100",Petrol,alarm; radio; sat nav,[price] {0} \\1
Ford,Focus,2019,"£9,000",Diesel,tow bar; radio; alarm,
Fiat,Panda,2018,,Petrol,radio; alarm; tow bar,Sunroof leaks
Seat,Leon,2021,"£12,400",Diesel,sat nav; radio; alarm,
Mini,One,2017,"£6,000",Petrol,radio; sat nav; alarm,
"""
DIESEL, CHEAPEST = where("fuel", "in", "diesel"), Sort(Order("price"))


@pytest.fixture
def desk(tmp_path):
    (tmp_path / "cars.csv").write_text(CARS, encoding="utf-8")
    (tmp_path / "schema.yaml").write_text("domains: {car: {booking: [date], shown: [year, price]}}")
    return Desk(Database.open(tmp_path), untrained=True)


def test_a_search_is_answered_with_its_conditions_and_numbered_rows(desk):
    assert desk.say(DIESEL, where("price", "less_than", "10000")) == (
        "There are 2 cars with fuel Diesel and price below £10,000: "
        "(1) Kia Rio (year 2020, price £9,000); (2) Ford Focus (year 2019, price £9,000)."
    )


def test_a_long_list_goes_on_where_it_stopped(desk):
    desk.database.add("car", {"Model": "Up"}, {"Model": "Zoe"})
    assert desk.say(Search()).endswith("(5) Fiat Panda (year 2018); and 4 more.")
    assert desk.say(Select(is_other=True)).startswith("Next are: (1) Seat Leon")
    assert desk.say(Select(1), Ask("year")) == "For Mini One, the year is 2017."


def test_an_extreme_says_when_others_share_it(desk):
    assert "Kia Rio (year 2020) has the lowest price, £9,000, as does 1 more." in desk.say(DIESEL, CHEAPEST)


def test_the_first_few_are_only_those(desk):
    assert desk.say(CHEAPEST, List(limit=2)).endswith("(2) Kia Rio (year 2016, price £4,500).")


def test_an_average_leaves_out_rows_without_a_number_and_says_so(desk):
    assert desk.say(where("fuel", "in", "petrol"), Summarise("price", "mean")) == (
        "The average price of the 3 cars with fuel Petrol is £4,200, leaving out 1 without one."
    )
    assert desk.say(Search("whole"), Summarise("price", "total")).count("£43,000") == 1
    assert "Petrol (4) and Diesel (3)" in desk.say(Summarise("fuel", "kinds"))


def test_a_question_about_several_rows_is_answered_for_each(desk):
    assert desk.say(where("model", "in", "rio"), Ask("fuel")).count("fuel ") == 2


def test_items_of_a_list_add_up_and_words_are_found_in_prose(desk):
    desk.say(where("extras", "in", "sat nav"))
    desk.say(where("extras", "in", "tow bar"))
    assert desk.matches == ["Rio"]
    desk.say(Search("whole"), where("notes", "has_words", "sunroof"))
    assert desk.matches == ["Rio", "Panda"]


def test_a_new_question_that_fits_no_earlier_match_starts_afresh_and_says_so(desk):
    desk.say(DIESEL)
    assert desk.say(where("make", "in", "fiat")).startswith("Sorry, I found no car")
    desk.say(Search("whole"), DIESEL)
    assert desk.say(Search("either"), where("make", "in", "fiat")).startswith("None of the earlier matches fits")
    assert desk.matches == ["Panda"]


def test_a_row_that_was_asked_about_by_name_does_not_narrow_the_next_search(desk):
    desk.say(where("model", "in", "leon"), Ask("price"))
    desk.say(DIESEL)
    assert desk.matches == ["Rio", "Focus", "Leon"]


def test_a_name_that_the_table_lacks_is_not_answered_from_another_row(desk):
    desk.say(where("model", "in", "leon"))
    assert desk.say(Unclear("Zonda", "value", "model"), Ask("price")) == 'I found no car called "Zonda".'


def test_the_row_that_was_asked_about_is_the_one_that_is_booked_among_namesakes(desk):
    desk.say(where("make", "in", "kia"))
    desk.say(Compare(positions=(0, 1)))
    desk.say(Select(1), Ask("fuel"))
    proposal = desk.say(Book(is_plain=False), where("date", "in", "2027-01-08"))
    assert all(words in proposal for words in ("Kia Rio", "Friday 8 January 2027", "2020"))
    desk.say(Affirm())
    assert [(request.row["year"], request.slots["date"]) for request in desk.requests] == [("2020", "2027-01-08")]


def test_a_row_that_was_only_listed_is_proposed_and_not_booked(desk):
    desk.say(DIESEL)
    assert "Shall I book Kia Rio" in desk.say(Book(), where("date", "in", "2027-01-08"))
    assert desk.requests == []


def test_a_cell_is_no_template(desk):
    assert desk.say(where("model", "in", "ka"), Ask("notes")) == "For Ford Ka, the notes are [price] {0} \\1."
