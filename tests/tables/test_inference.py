"""What is inferred of a table that no schema describes."""

import pytest

from uniconv_hf import Condition, Database, Order, Query
from uniconv_hf.tables.headers import noun_of, read_header

NAMES = ["Alder", "Birch", "Cedar", "Damson"]


def column(header, *cells):
    return Database({"plots": [{"Name": name, header: cell} for name, cell in zip(NAMES, cells, strict=True)]})


def found(database, *condition, sort=None):
    [domain] = database.domains
    query = Query(domain, (Condition(condition[0], condition[1], condition[2:]),) if condition else (), sort)
    return [row["name"] for row in database.search(query).rows]


@pytest.mark.parametrize(
    ("header", "cells", "kind"),
    [
        ("Price", ["10000", "12500", "99999", "45000"], "number"),
        ("Price", ["£10,000", "45k", "£900", "POA"], "number"),
        ("Built", ["2015", "2018", "1999", "2020"], "number"),
        ("Length", ["3:45", "4:10", "2:59", "5:00"], "number"),
        ("Stops", ["0", "1", "1", "0"], "number"),
        ("Zip", ["10000", "12500", "99999", "45000"], "code"),
        ("Branch", ["00123", "04410", "10021", "00007"], "code"),
        ("Contact", ["a@example.com", "b@example.com", "c@example.com", ""], "code"),
        ("Fenced?", ["Y", "n", "TRUE", "no"], "boolean"),
        ("Fenced", ["1", "0", "0", "1"], "boolean"),
        ("Opens", ["9am", "09:30", "7:15 PM", "noon"], "time"),
        ("Sown", ["14/03/2027", "01/04/2027", "2027-05-01", "TBC"], "date"),
        ("Has", ["wifi; parking", "wifi", "shed; pond", "parking"], "list"),
        ("Crops", ["beans, peas", "peas", "kale, beans", "kale"], "list"),
        ("Soil", ["clay", "loam", "clay", "chalk"], "category"),
        ("Street", ["12 Mill Lane", "3 High Street", "88 Minster Row", "7 Elm Way"], "category"),
        ("Notes", ["Sunny, with a shed", "Damp", "Near the gate", "Overgrown"], "prose"),
    ],
)
def test_a_columns_kind_comes_from_its_cells_and_its_header(header, cells, kind):
    assert list(column(header, *cells).schema.domains["plot"].slots.values())[1].kind == kind


@pytest.mark.parametrize(
    ("header", "label", "unit"),
    [
        ("Price (GBP)", "price", "£"),
        ("numDoors", "number of doors", ""),
        ("MPG.city", "mpg city", ""),
        ("weight_kg", "weight", "kg"),
        ("No. of beds", "number of beds", ""),
        ("Release year", "release year", ""),
        ("Cost per day ($)", "cost per day", "$"),
        ("Hire £/wk", "hire per week", "£"),
        ("Vegan (Y/N)", "vegan", ""),
    ],
)
def test_a_header_is_read_as_people_write_it(header, label, unit):
    assert read_header(header) == (label, unit)


def test_a_tables_name_gives_its_noun():
    names = ["cars (1)", "Used_Cars_2027_final", "people", "Movies", "classes", "bakeries", "data"]
    assert list(map(noun_of, names)) == ["car", "used car", "person", "movie", "class", "bakery", ""]


def test_amounts_are_compared_as_numbers_and_one_that_is_none_is_named(caplog):
    database = column("Price", "£10,000", "45k", "£900", "POA")
    assert found(database, "price", "at_most", "10000") == ["Alder", "Cedar"]
    assert found(database, sort=Order("price", descending=True)) == ["Birch", "Alder", "Cedar", "Damson"]
    assert "Row 4 of the plots table has 'POA' for Price" in caplog.text


def test_a_decimal_comma_and_mixed_units_are_understood():
    assert found(column("Size", "1.234,50", "9,5", "12", "100,25"), "size", "more_than", "100") == ["Alder", "Damson"]
    assert found(column("Walk", "45 min", "2 h", "90 min", "5 min"), "walk", "at_least", "90") == ["Birch", "Cedar"]


def test_dates_with_two_readings_are_not_guessed(caplog):
    database = column("Sown", "03/04/2027", "01/02/2027", "05/06/2027", "07/07/2027")
    assert (database.is_ordered("plot", "sown"), "dates: day_first" in caplog.text) == (False, True)
    assert column("Sown", "03/04/2027", "01/22/2027", "", "").rows("plot")[0]["sown"] == "2027-03-04"


def test_a_list_matches_by_each_item_and_prose_by_its_words():
    crops = column("Crops", "runner beans; peas", "peas", "kale; beans", "")
    assert (found(crops, "crops", "in", "beans"), found(crops, "crops", "not_in", "peas")) == (["Cedar"], ["Cedar"])
    notes = column("Notes", "Two sheds and a pond", "A shed (.*)", "Pond, no sun", "")
    assert found(notes, "notes", "has_words", "pond and shed") == ["Alder"]
    assert found(notes, "notes", "lacks_words", "shed") == ["Cedar", "Damson"]
    assert found(notes, "notes", "has_words", ".*") == []


def test_signs_that_tell_cells_apart_are_kept():
    assert found(column("Skill", "C", "C++", "C#", "c++"), "skill", "in", "C++") == ["Birch", "Damson"]


def test_rows_are_named_by_the_best_column_or_pair():
    cars = [{"Stock no": f"S{n}0", "Make": "Kia", "Model": model} for n, model in enumerate(["Rio", "Rio", "Ceed"])]
    assert Database({"cars": cars}).schema.domains["car"].name_of({"make": "Kia", "model": "Rio"}) == "Kia Rio"
    trips = [{"ID": f"R{n}0", "From": "Ely", "Fare": n} for n in range(3)]
    assert Database({"trips": trips}).schema.domains["trip"].key == "id"


def test_a_name_does_not_force_a_trained_domain_on_a_table_that_does_not_fit(opened):
    spec = opened({"hotels.csv": "ID,Place,Town,Beds\nH1,Weir House,Ely,4\nH2,Mill,Ely,9\n"}).schema.domains["hotel"]
    assert (list(spec.slots), spec.booking) == (["id", "place", "town", "beds"], None)


def test_a_trained_domains_other_spellings_and_extra_columns_are_searched(opened):
    text = "name,food,price,area,vegan\nAlder,thai,££,City Centre,yes\nBirch,thai,£,North Quay,no\n"
    text += "Cedar,greek,£££,north,y\n"
    database = opened({"restaurants (1).csv": text})
    assert found(database, "pricerange", "in", "moderate") == found(database, "area", "in", "centre") == ["Alder"]
    assert found(database, "area", "in", "north") == ["Birch", "Cedar"]
    assert found(database, "vegan", "in", "yes", sort=Order("pricerange", descending=True)) == ["Cedar", "Alder"]


def test_short_weekdays_are_the_trained_ones(opened):
    database = opened({"train.csv": "trainid,departure,destination,day\nT1,Ely,Diss,Mon\nT2,Ely,Diss,Tues\n"})
    assert database.count("train", {"day": "monday"}) == 1


def test_a_row_without_its_name_is_given_one_and_a_warning(opened, caplog):
    database = opened({"plots.csv": "Name,Soil,Size\nAlder,clay,4\n,loam,5\nCedar,clay,6\n"})
    assert [row["name"] for row in database.rows("plot")] == ["Alder", "unnamed plot 2", "Cedar"]
    assert "plots.csv, line 3, has no name" in caplog.text


@pytest.mark.parametrize(
    ("header", "label", "unit"),
    [
        ("Size (sq m)", "size", "sq m"),
        ("floor_area_sq_ft", "floor area", "sq ft"),
        ("Area m²", "area", "m²"),
        ("Top speed (km/h)", "top speed", "km/h"),
        ("Shed (y/n)", "shed", ""),
        ("Length (m)", "length", "m"),
    ],
)
def test_a_compound_unit_is_not_taken_for_its_part(header, label, unit):
    assert read_header(header) == (label, unit)
