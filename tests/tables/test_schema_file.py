"""A builder's schema.yaml, and `uniconv init`."""

import pytest

from uniconv_hf import Condition, Database, UniConvError
from uniconv_hf.cli import main

CARS = """Make,Model,Price (GBP),Cost price,Fuel,Listed,Band
Kia,Rio,"4,500",3111,Petrol,03/04/2027,1
Kia,Ceed,"9,600",7222,Diesel,01/02/2027,2
"""
ODD = 'Name,"no: #1",Yes,Ref,Size\n"a: [b] # c",x\u2028y,"{z}",R100,small\nnull,*,&,R200,large\n'
RESTAURANTS = "Restaurant,Cuisine,Price,Area,Outside Seats\nAlba,thai,££,City Centre,yes\nBasil,greek,£,north,no\n"


def schema(text):
    return {"cars.csv": CARS, "schema.yaml": f"domains:\n  car:\n    {text}"}


@pytest.mark.parametrize(
    "files", [{"cars.csv": CARS}, {"on.csv": ODD}, {"restaurants.csv": RESTAURANTS, "cars.csv": CARS}]
)
def test_the_written_schema_opens_as_the_inferred_one(opened, tmp_path, files):
    before = opened(files)
    main_quietly(["init", str(tmp_path)])
    after = Database.open(tmp_path)
    assert after.schema.domains == before.schema.domains
    assert list(map(after.rows, after.domains)) == list(map(before.rows, before.domains))


def main_quietly(arguments):
    with pytest.raises(SystemExit) as stop:
        main(arguments)
    return stop.value.code


def test_init_copies_the_table_to_another_folder_and_overwrites_nothing(tmp_path, capsys):
    (tmp_path / "cars.csv").write_text(CARS)
    arguments = ["init", str(tmp_path / "cars.csv"), "--output", str(tmp_path / "bot")]
    assert (main_quietly(arguments), Database.open(tmp_path / "bot").count("car", {})) == (0, 2)
    (tmp_path / "bot" / "schema.yaml").write_text("mine")
    assert (main_quietly(arguments), (tmp_path / "bot" / "schema.yaml").read_text()) == (2, "mine")
    assert "exists already" in capsys.readouterr().err


def test_kinds_and_words_are_corrected(opened):
    slots = "{band: {kind: category}, listed: {kind: date, dates: day_first}, fuel: {synonyms: {Diesel: [derv]}}}"
    database = opened(schema(f"slots: {slots}"))
    assert (database.is_ordered("car", "band"), database.rows("car")[0]["listed"]) == (False, "2027-04-03")
    assert database.count("car", [Condition("fuel", "in", ("derv",))]) == 1


@pytest.mark.parametrize("file", ["cars.csv", "forecourt march.csv"])
def test_a_hidden_column_is_in_no_row_even_if_the_file_is_renamed(opened, file):
    files = schema("slots: {Cost price: {hidden: true}}")
    database = opened({"schema.yaml": files["schema.yaml"], file: CARS})
    assert "3111" not in str(database.rows("car"))
    database.add("car", {"Model": "Soul", "Cost price": 3111})
    assert "3111" not in str(database.rows("car"))


def test_a_table_can_be_booked_only_once_the_schema_says_with_what(opened):
    assert opened({"cars.csv": CARS}).schema.domains["car"].booking is None
    slots = opened(schema("booking: [date, time, people]")).schema.domains["car"].slots
    assert [(slots[name].kind, slots[name].filter) for name in ("date", "time", "people")] == [
        ("date", "none"),
        ("time", "none"),
        ("count", "none"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("slots: {cost: {hidden: true}}", "hides 'cost', which .* lacks"),
        ("slots: {cost_price: {hiden: true}}", "cost_price.hiden"),
        ("slots: {cost_price: {hidden: perhaps}}", "cost_price.hidden"),
        ("slots: {fuel: {kind: colour}}", "fuel.kind"),
        ("slots: {fuel: {kind: boolean}}", "line 2, has 'Petrol' for fuel"),
        ("key: plate", "'plate' is not among"),
        ("booking: [licence]", "a booking needs 'licence'"),
        ("booking: [fuel]", "'fuel' is a column"),
        ("slots: [fuel]", "slots"),
    ],
)
def test_a_mistake_is_named(opened, text, message):
    with pytest.raises(UniConvError, match=message):
        opened(schema(text))
