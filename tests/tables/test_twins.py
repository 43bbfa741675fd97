"""No copy or export of a table tells visitors what is hidden in another, and honest look-alikes stay public."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from workbooks import workbook

from uniconv_hf import Database, UniConvError
from uniconv_hf.tables import source

BIKES = "Model,Price,Lowest,Colour\nMarlin,650,581,red\nAllez,1100,982,blue\nEscape,480,433,black\nTalon,560,506,red\n"
SALE = "Item,Price\nSaddle,7\nPedal,3\n"
DEALS = "Deal,Discount\nWheelers,31%\nPolice,27%\n"


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(source, "QUIET_SECONDS", 0)


def latest(database):
    return database.source.latest()


def public(folder):
    return Database.open(folder, audience="public")


def told(database):
    return str([database.rows(domain) for domain in database.domains])


def assert_hides(database, *cells):
    assert [cell for cell in cells if cell in told(database)] == []
    assert told(database).count("Marlin") == 1


@pytest.mark.parametrize("has_init", [False, True])
@pytest.mark.parametrize("copy", ["stock - Copy", "a spare"])
def test_a_copy_of_several_sheets_does_not_take_over(tmp_path, uniconv, has_init, copy):
    workbook(file := tmp_path / "stock.xlsx", Bikes=BIKES, Clearance=SALE)
    if has_init:
        uniconv("init", tmp_path)
    running = public(tmp_path)
    shutil.copy(file, tmp_path / f"{copy}.xlsx")
    assert_hides(latest(running))
    workbook(file, ["Clearance", "C", 3], Bikes=BIKES, Clearance=SALE)
    for database in (latest(running), public(tmp_path)):
        assert_hides(database, "Saddle", "Allez", "581")


@pytest.mark.parametrize("has_init", [False, True])
@pytest.mark.parametrize("hidden", [["C"], [3]])
@pytest.mark.parametrize(("original", "copy"), [("bikes 2027", "stock - Copy"), ("stock", "backup"), ("new", "stock")])
def test_an_earlier_copy_is_known_under_any_name(tmp_path, uniconv, has_init, hidden, original, copy):
    workbook(file := tmp_path / "stock.xlsx", Bikes=BIKES)
    if has_init:
        uniconv("init", tmp_path)
    file.rename(tmp_path / f"{copy}.xlsx")
    workbook(tmp_path / f"{original}.xlsx", hidden, Bikes=BIKES.replace("650", "699"))
    assert_hides(database := public(tmp_path), "650", "581" if hidden == ["C"] else "Allez")
    assert f"hidden in a table with the same rows: {original}.xlsx" in str(database.withheld[0])


@pytest.mark.parametrize("name", ["stock", "price list"])
@pytest.mark.parametrize(("hidden", "cell"), [(["C"], "581"), ([3], "Allez"), ([3, 4, 5], "Talon")])
def test_an_export_is_known_after_the_workbook_has_changed(tmp_path, name, hidden, cell):
    (tmp_path / f"{name}.csv").write_text(BIKES)
    changed = (
        BIKES.replace("650", "699").replace("Lowest", "Floor").replace("\n", ",9\n").replace(",9\n", ",Gears\n", 1)
    )
    workbook(tmp_path / "stock.xlsx", hidden, Bikes=changed)
    assert_hides(public(tmp_path), cell, "650")


def test_a_copy_of_what_the_schema_hides_is_withheld(tmp_path):
    for name, text in {"bikes": BIKES, "flyer": BIKES, "deals": DEALS, "club rates": DEALS}.items():
        (tmp_path / f"{name}.csv").write_text(text)
    schema = "domains: {deal: {hidden: true}, bike: {slots: {lowest: {hidden: true}}}, flyer: {key: model}}"
    (tmp_path / "schema.yaml").write_text(schema)
    assert_hides(public(tmp_path), "Police", "581")
    (tmp_path / "deals.csv").unlink()
    with pytest.raises(UniConvError, match=r'there is none.*add `table: "club rates"` to deal'):
        public(tmp_path)


def test_an_export_of_a_databases_hidden_table_is_withheld(tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as connection:
        connection.executescript("CREATE TABLE deals (deal, discount); INSERT INTO deals VALUES ('Police', '27%');")
    (tmp_path / "bikes.csv").write_text(BIKES)
    (tmp_path / "rates.csv").write_text(DEALS)
    (tmp_path / "schema.yaml").write_text("domains: {deal: {hidden: true}}")
    assert_hides(public(tmp_path), "Police")


@pytest.mark.parametrize("audience", ["owner", "public"])
def test_an_ordinary_copy_does_not_stop_a_start(tmp_path, audience):
    workbook(tmp_path / "stock - Copy.xlsx", Bikes=BIKES, Clearance=SALE)
    workbook(tmp_path / "stock.xlsx", Bikes=BIKES.replace("650", "699"), Clearance=SALE)
    (tmp_path / "bikes.csv").write_text(BIKES)
    assert_hides(Database.open(tmp_path, audience=audience), "650")


def test_the_printed_line_publishes_a_twin_of_the_same_name(tmp_path):
    workbook(tmp_path / "stock.xlsx", [3], Bikes=BIKES)
    (tmp_path / "stock.csv").write_text(BIKES)
    [twin] = (running := public(tmp_path)).withheld
    (tmp_path / "schema.yaml").write_text(twin.remedy.partition("schema.yaml: ")[2])
    for database in (latest(running), public(tmp_path)):
        assert (told(database).count("Marlin"), told(database).count("Allez")) == (2, 1)


@pytest.mark.parametrize(("title", "is_told"), [("Bikes old", True), ("Trade", False)])
def test_a_hidden_sheet_withholds_its_twin_unless_it_is_called_its_copy(tmp_path, title, is_told):
    workbook(tmp_path / "stock (1).xlsx", [title], Clearance=SALE, **{title: BIKES})
    (tmp_path / "bikes.csv").write_text(BIKES)
    assert ("Marlin" in told(public(tmp_path))) == is_told


def test_honest_tables_with_the_same_headers_stay_public(tmp_path):
    for name in ("york", "leeds", "range_2025", "range_2026"):
        (tmp_path / f"{name}.csv").write_text(BIKES)
    workbook(tmp_path / "hull.xlsx", ["C", 3], Bikes="Model,Price,Lowest,Colour\nFuel,1,2,red\nSlash,3,4,blue\n")
    database = public(tmp_path)
    assert (len(database.domains), [own.slot for own in database.withheld]) == (5, ["lowest"])


def test_a_view_that_was_withheld_from_the_start_is_not_called_new(tmp_path):
    with closing(sqlite3.connect(file := tmp_path / "shop.db")) as connection:
        connection.executescript("""
            CREATE TABLE caps (name, price, unit_cost); INSERT INTO caps VALUES ('Flat', 9, 4);
            CREATE VIEW bargains AS SELECT name, price - unit_cost AS gap FROM caps;
        """)
        running = public(file)
        connection.executescript("UPDATE caps SET price = 10")
    assert (latest(running).rows("cap")[0]["price"], latest(running).withheld) == ("10", running.withheld)


def test_init_does_not_replace_a_schema_that_was_moved_away(tmp_path, uniconv):
    (tmp_path / "bikes.csv").write_text(BIKES)
    (schema := tmp_path / "schema.yaml").write_text("domains: {bike: {slots: {lowest: {hidden: true}}}}")
    assert_hides(public(tmp_path), "581")
    schema.unlink()
    code, _, error = uniconv("init", tmp_path)
    assert (bool(code), "put it back" in error, schema.exists()) == (True, True, False)
