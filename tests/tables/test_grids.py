"""Tables as people really save them, with no schema to say where the header is."""

import datetime
import json
import sqlite3
import zipfile
from contextlib import closing

import openpyxl
import pytest

from uniconv_hf import Database, UniConvError
from uniconv_hf.tables import sheet

CSV = "Make,Model,Price,Fuel\nKia,Rio,4500,Petrol\nKia,Ceed,9600,Diesel\nFord,Ka,2100,Petrol\n"
ROWS = [dict(zip(["make", "model", "price", "fuel"], line.split(","), strict=True)) for line in CSV.splitlines()[1:]]


@pytest.mark.parametrize(
    "text",
    [
        "Forecourt,March\n\n" + CSV,
        "Exported,2027-03-01,by,\n" + CSV,
        CSV.replace(",", ";"),
        CSV + "Last updated,12/03/2026\n",
        CSV + "Last updated,12/03/2026,,\n",
        CSV + "\nPrices include,VAT\n",
        CSV + "Total,3,16200,all\n",
        CSV.replace("Ford", "Others,,,\nFord"),
    ],
)
def test_titles_footers_and_totals_are_no_rows(opened, text):
    assert opened({"cars.csv": text}).rows("car") == ROWS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CSV.replace("9600", "9,600"), "line 3, has more cells"),
        (CSV.replace("9600,Diesel", "9,600,"), "line 3, has more cells"),
        (CSV.replace("Ceed,", ""), "line 3, has fewer cells"),
        (CSV.replace("9600,", ""), "line 3, has fewer cells"),
        (CSV.replace("Ceed", '"Ceed'), "line 3, cannot be read"),
        (CSV.partition("\n")[2], "no header: line 1"),
        ("Kia,Petrol,Red\nKia,Diesel,Red\nFord,Petrol,Blue\n", "no header: line 1"),
        (CSV.replace("Ceed", "x" * 40_000), "line 3, has over 32,767 characters"),
        (",".join(f"c{n}x" for n in range(501)) + "\n", "limit of 500 columns"),
        (CSV.partition("\n")[0], "no rows"),
    ],
    ids=range(10),
)
def test_what_would_be_misread_is_refused_with_its_line(opened, text, message):
    with pytest.raises(UniConvError, match=message):
        opened({"cars.csv": text})


def test_a_short_row_whose_cells_are_in_place_is_kept_with_a_warning(opened, caplog):
    assert opened({"cars.csv": CSV.replace("9600,Diesel", "9600")}).rows("car")[1]["price"] == "9600"
    assert "line 3" in caplog.text


def test_too_many_rows_are_refused(opened, monkeypatch):
    monkeypatch.setattr(sheet, "MAX_ROWS", 2)
    with pytest.raises(UniConvError, match="limit of 2 rows"):
        opened({"cars.csv": CSV})


def test_json_may_be_wrapped_and_nested(opened):
    rows = [{"name": "A", "tags": ["oak", "ash"], "size": {"width": 3}}, {"name": "B", "tags": ["oak"]}]
    database = opened({"desks.json": json.dumps({"count": 2, "results": rows})})
    assert database.rows("desk")[0] == {"name": "A", "tags": "oak; ash", "size_width": "3"}


def test_each_sheet_of_a_workbook_is_a_table_as_excel_shows_it(tmp_path, caplog):
    book = openpyxl.Workbook()
    cars, notes, costs, vans = book.active, *map(book.create_sheet, ["Read me", "Costs", "Vans"])
    cars.title, costs.sheet_state = "Cars", "hidden"
    cars.append(["Our stock"])
    cars.merge_cells("A1:G1")
    cars.append(["Make", "Model", "Stock code", "Price", "Discount", "Sold on", "Viewing"])
    cars.append(["Kia", "Rio", 42, 4500, 0.1, datetime.date(2027, 3, 4), datetime.time(9, 30)])
    cars.append([None, "Ceed", 107, 9600.5, 0.25, datetime.datetime(2027, 4, 3), datetime.time(14)])
    cars.merge_cells("A3:A4")
    for row in (3, 4):
        for letter, form in {"C": "00000", "D": "[$£-809]#,##0.00", "E": "0%"}.items():
            cars[f"{letter}{row}"].number_format = form
    notes.append(["Updated on Mondays"])
    for table in (costs, vans):
        for row in (["Model", "Price", "Double"], ["Transit", 7000, "=B2*2"], ["Vito", 8000, "=B3*2"]):
            table.append(row)
    book.save(tmp_path / "stock.xlsx")
    database = Database.open(tmp_path / "stock.xlsx")
    assert database.domains == ["car", "van"]
    assert list(database.rows("car")[1].values()) == ["Kia", "Ceed", "00107", "£9,600.50", "25%", "2027-04-03", "14:00"]
    assert "'Vans', row 2, has a formula with no saved value" in caplog.text


def test_a_formula_is_its_saved_value(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Model", "Price"], ["Transit", "=3500*2"]):
        book.active.append(row)
    book.save(tmp_path / "draft")
    with zipfile.ZipFile(tmp_path / "draft") as draft, zipfile.ZipFile(tmp_path / "vans.xlsx", "w") as saved:
        for name in draft.namelist():
            saved.writestr(name, draft.read(name).replace(b"<v />", b"<v>7000</v>").replace(b"<v></v>", b"<v>7000</v>"))
    assert Database.open(tmp_path / "vans.xlsx").rows("van") == [{"model": "Transit", "price": "7000"}]


def test_every_file_of_a_folder_is_a_table(opened, tmp_path):
    book = openpyxl.Workbook()
    for row in (["name", "area"], ["Weir House", "west"]):
        book.active.append(row)
    book.save(tmp_path / "hotel.xlsx")
    assert opened({"cars.csv": CSV, "restaurants (1).csv": "name,food\nAlba,thai\n"}).domains == [
        "car",
        "hotel",
        "restaurant",
    ]


def test_every_table_of_a_sqlite_file_is_one_until_a_schema_names_some(tmp_path, caplog):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as connection:
        for table in ("cars", "customers"):
            connection.executescript(f"CREATE TABLE {table} (name, size); INSERT INTO {table} VALUES ('Rio', 4)")
    assert Database.open(tmp_path / "shop.db").domains == ["car", "customer"]
    (tmp_path / "schema.yaml").write_text("domains: {car: {}}")
    assert Database.open(tmp_path).domains == ["car"]
    assert "also has customers" in caplog.text
