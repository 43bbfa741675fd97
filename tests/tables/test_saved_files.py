"""Text files as spreadsheets and shops' programs save them: the right result, or a message that names the cause."""

import pytest

from uniconv_hf import Condition, Database, Order, Query, UniConvError
from uniconv_hf.language.measures import written
from uniconv_hf.query.tree import Field
from uniconv_hf.tables.headers import read_header
from uniconv_hf.tables.sheets import read_sheets


@pytest.fixture
def plots(opened):
    """Opens a table of these columns, after one of names."""

    def open(separator=",", **columns):
        names = ["Alder", "Birch", "Cedar", "Damson", "Elder"]
        rows = [["Name", *columns], *zip(names, *columns.values(), strict=False)]
        return opened({"plots.csv": "".join(separator.join(f'"{cell}"' for cell in row) + "\n" for row in rows)})

    return open


def told(database, column):
    domain = database.domains[0]
    return [cell for (cell,) in database.run(Query(domain, select=(Field(domain, column),))).rows]


def found(database, column, operator, value):
    return [row["name"] for row in database.search(Query("plot", (Condition(column, operator, (value,)),))).rows]


def slot(database, column):
    return database.schema.slot(database.domains[0], column)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["cakes.csv", "cakes.txt"])
def test_excels_encodings_are_read_and_notes_beside_them_are_no_table(tmp_path, encoding, name):
    text = "Cake\tTin (cm²)\tPrice\r\nCrème brûlée\t20\t£4.20\r\nÉclair\t12\t£3.40\r\n"
    (tmp_path / name).write_bytes(text.encode(encoding))
    (tmp_path / "read me.txt").write_text("Prices change on Mondays, mostly.\nAsk Ann.\nThe key is under the mat.\n")
    database = Database.open(tmp_path)
    assert database.domains == ["cake"]
    assert database.rows("cake")[0] == {"cake": "Crème brûlée", "tin_cm²": "20", "price": "£4.20"}


@pytest.mark.parametrize(
    "cells",
    [
        ["2009 MLS SuperDraft", "2010 MLS SuperDraft", "2009 MLS SuperDraft", "2011 MLS SuperDraft"],
        ["5 May", "6 May", "7 May", "9 May"],
        ["12A", "12B", "14", "15C"],
        ["1980s", "1990s", "1980s", "1970s"],
    ],
)
def test_text_that_starts_with_a_number_is_no_number(plots, cells):
    database = plots(Intake=cells)
    assert (slot(database, "intake").kind, told(database, "intake")) == ("category", cells)


def test_an_answer_keeps_what_a_cell_says_beside_its_number(plots):
    database = plots(Room=["224", "219", "224B", "7", "8"], Fee=["£40", "from £50", "£200 pw", "£9+", "45k"])
    assert (slot(database, "room").unit, told(database, "room")) == ("", [224, 219, "224B", 7, 8])
    assert (found(database, "room", "in", "224"), found(database, "room", "in", "224b")) == (["Alder"], ["Cedar"])
    assert told(database, "fee") == [40, "from £50", "£200 pw", "£9+", 45000]
    assert told(plots(Length=["3:47", "0:11"]), "length") == ["3:47", "0:11"]
    assert told(plots(Time=["10:45", "00:11"]), "time") == ["10:45", "00:11"]


@pytest.mark.parametrize(
    ("header", "label", "unit"),
    [
        ("Damage_millions_USD", "damage", "million $"),
        ("Sales (£000)", "sales", "thousand £"),
        ("Sales (£'000s)", "sales", "thousand £"),
        ("Fee (€m)", "fee", "million €"),
        ("Budget_in_Billions", "budget in billions", "billion"),
        ("Price (R$)", "price", "R$"),
        ("Price (CHF)", "price", "CHF"),
        ("Rent (£/m)", "rent per m", "£"),
        ("Cases per million", "cases per million", ""),
        ("Cost per 1,000 ($)", "cost per 1 000", "$"),
        ("Year(s)", "year", ""),
    ],
)
def test_a_header_may_put_its_numbers_in_thousands_or_millions(header, label, unit):
    assert read_header(header) == (label, unit)


def test_millions_are_told_and_compared_as_millions(plots):
    database = plots(Damage_millions_USD=["11.06", "$4.05"])
    column = "damage_millions_usd"
    assert [written(cell, slot(database, column).unit) for cell in told(database, column)] == [
        "$11.06 million",
        "$4.05 million",
    ]
    for bound in ("10", "10 million", "$10,000,000"):
        assert found(database, column, "more_than", bound) == ["Alder"]


def test_money_keeps_its_digits_and_its_currency():
    amounts = [(0.004, "£"), (1.459, "£"), (10 / 3, "£"), (-9.5, "R$"), (1250, "CHF"), (0, "€")]
    assert [written(*amount) for amount in amounts] == ["£0.004", "£1.459", "£3.33", "-R$9.50", "CHF 1,250", "€0"]


def test_whole_numbers_lose_the_point_that_a_program_gave_them(plots):
    rows = plots(Year=["2009.0", "2011.0"], Rating=["4.0", "4.5"]).rows("plot")
    assert (rows[0]["year"], rows[0]["rating"]) == ("2009", "4.0")


def test_other_columns_settle_a_decimal_mark(plots):
    assert told(plots(";", Weight=["3,125", "1,250"], Price=["1,20", "0,80"]), "weight") == [3.125, 1.25]
    assert told(plots(";", Rent=["1.200", "750"], Size=["45,5", "30"]), "rent") == [1200, 750]
    assert told(plots(Speed=["1.200", "750"], Size=["45.5", "30"]), "speed") == [1.2, 750]
    assert told(plots(Rent=["1,200", "750"]), "rent") == [1200, 750]


@pytest.mark.parametrize(("separator", "cell"), [(",", "1.200"), (";", "1.200"), (";", "1,200")])
def test_a_mark_that_nothing_settles_is_refused_until_the_schema_does(plots, tmp_path, separator, cell):
    with pytest.raises(UniConvError, match=f"line 2, has '{cell}' for Rent, where the '.' may mark thousands"):
        plots(separator, Rent=[cell, "750"])
    decimal = "comma" if "." in cell else "point"
    (tmp_path / "schema.yaml").write_text(f"domains: {{plot: {{slots: {{rent: {{decimal: {decimal}}}}}}}}}")
    assert told(Database.open(tmp_path), "rent") == [1200, 750]


@pytest.mark.parametrize(
    ("fields", "cells"),
    [
        ("kind: number", ["1.200", "750"]),
        ("kind: date", ["14/03/67", "30/01/01"]),
        ("kind: date, dates: day_first", ["14/03/67", "30/01/01"]),
        ("kind: date", ["03/04/2027", "07/07/2027"]),
    ],
)
def test_a_stated_kind_still_opens_and_its_doubtful_cells_are_told_as_written(plots, tmp_path, caplog, fields, cells):
    (tmp_path / "schema.yaml").write_text(f"domains: {{plot: {{slots: {{term: {{{fields}}}}}}}}}")
    database = plots(Term=cells)
    assert (told(database, "term"), database.is_ordered("plot", "term")) == (cells, False)
    assert f"line 2, has '{cells[0]}' for Term" in caplog.text


def test_a_year_of_two_digits_gets_its_century_from_the_header_or_is_refused(plots):
    assert told(plots(Born=["14/03/67", "30/01/01"]), "born") == ["1967-03-14", "2001-01-30"]
    assert told(plots(Expires=["14/03/67", "30/01/31"]), "expires") == ["2067-03-14", "2031-01-30"]
    with pytest.raises(UniConvError, match="'14/03/67' for Date, which may be in 1967 or 2067"):
        plots(Date=["14/03/67", "30/01/01"])


def test_a_time_with_a_zone_is_in_this_machines(plots, in_berlin):
    database = plots(Made=["2026-12-01 09:14:07 +0000", "2027-07-01T23:30:00Z"], Due=["2027-03-14T00:00:00Z"] * 2)
    assert told(database, "made") == ["2026-12-01 10:14", "2027-07-02 01:30"]
    assert told(database, "due") == ["2027-03-14"] * 2


def test_hours_and_minutes_are_searched_as_a_length_of_time(plots):
    assert found(plots(Duration=["1:30", "0:45", "2:15"]), "duration", "less_than", "100 min") == ["Alder", "Birch"]


def test_a_name_with_a_comma_is_no_list(opened):
    names = ["Japan", "Congo, Dem. Rep.", "Congo, Rep.", "Korea, Rep.", "Korea, Dem. Rep."]
    text = "country,continent,year\n" + "".join(f'"{name}",Asia,{year}\n' for name in names for year in (2002, 2007))
    assert slot(opened({"figures.csv": text}), "country").kind != "list"


@pytest.mark.parametrize(("header", "is_added"), [("Unnamed: 0", True), ("rownames", True), ("No.", False)])
def test_a_column_that_only_numbers_the_rows_is_marked(tmp_path, header, is_added):
    (tmp_path / "plots.csv").write_text(f"{header},Name\n1,Alder\n2,Birch\n")
    assert read_sheets(tmp_path / "plots.csv")[0].hidden == ({header} if is_added else set())


@pytest.mark.parametrize(
    "header",
    [
        "Cottage,Summer,,Winter,\n,Price,Nights,Price,Nights\n",
        ",Summer,,Winter,\nCottage,Price,Nights,Price,Nights\n",
        "Our prices\n\nCottage,Summer,Summer,Winter,Winter\nCottage,Price,Nights,Price,Nights\n",
    ],
)
def test_two_header_rows_are_one(opened, header):
    database = opened({"cottages.csv": header + "Holt,140,7,80,2\nNest,95,3,70,2\nCroft,180,5,65,2\n"})
    rows = database.search(Query("cottage", sort=Order("winter_price"))).rows
    assert rows[0] == {
        "cottage": "Croft",
        "summer_price": "180",
        "summer_nights": "5",
        "winter_price": "65",
        "winter_nights": "2",
    }
    assert len(rows) == 3


def test_a_row_of_units_gives_the_columns_theirs(opened):
    database = opened({"pumps.csv": "Name,Weight,Power,Price\n,(kg),kW,£\nAlder,12,3,400\nBirch,9,2,350\n"})
    assert [slot(database, column).unit for column in ("weight", "power", "price")] == ["kg", "kW", "£"]
    assert told(database, "name") == ["Alder", "Birch"]


def test_a_footnote_is_left_out_and_said(opened, caplog):
    database = opened({"cakes.csv": "Cake,Price\nScone,2.60\nTart*,4.20\n* Contains nuts and eggs,\n"})
    assert told(database, "cake") == ["Scone", "Tart*"]
    assert "line 4, looks like a note" in caplog.text


def test_one_row_without_a_name_does_not_change_what_names_the_others(opened):
    text = "SKU,Item,Stock\n" + "".join(f"AB{n}0,{'Bolt ' + 'x' * n if n else ''},{n}\n" for n in range(12))
    assert opened({"parts.csv": text}).schema.domains["part"].key == "item"


def test_a_products_variants_get_its_words_but_not_its_numbers(opened):
    text = "Handle,Title,Vendor,Sold,Size,Price,Image Src\nshell,Shell,Fell,40,S,129,a.jpg\nshell,,,,M,139,\n"
    rows = opened({"products.csv": text + "shell,,,,,,b.jpg\ntee,Tee,Peak,9,S,22,c.jpg\n"}).rows("product")
    assert [row["title"] for row in rows] == ["Shell", "Shell", "Tee"]
    assert rows[1] == {"handle": "shell", "title": "Shell", "vendor": "Fell", "size": "M", "price": "139"}


def test_a_spreadsheets_count_of_days_is_a_date_under_a_header_that_says_so(plots):
    database = plots(Built=["44269", "44867"], Sold=["44269", "44867"])
    assert (told(database, "built"), told(database, "sold")) == (["2021-03-14", "2022-11-02"], [44269, 44867])


def test_json_lines_may_end_in_any_way_and_a_fault_is_given_its_line(tmp_path):
    (file := tmp_path / "plots.jsonl").write_bytes(b'{"name": "Alder"}\r{"name": "Birch"}\r')
    assert told(Database.open(file), "name") == ["Alder", "Birch"]
    file.write_text('{"name": "Alder"}\n{"name": }\n')
    with pytest.raises(UniConvError, match="line 2"):
        Database.open(file)


def test_a_change_to_a_utf_16_file_is_seen(tmp_path):
    (file := tmp_path / "plots.txt").write_text("Name\tSize\nAlder\t4\n", "utf-16")
    database = Database.open(file)
    file.write_text("Name\tSize\nAlder\t4\nBirch\t5\n", "utf-16")
    assert told(database.source.latest(), "name") == ["Alder", "Birch"]


def test_a_schema_may_know_a_column_by_one_of_its_two_header_rows(opened):
    text = "Cottage,Sleeps,Summer,,Winter,\n,,Price,Nights,Price,Nights\nHolt,4,140,7,80,2\nNest,2,95,3,70,2\n"
    database = opened({"cottages.csv": text, "schema.yaml": "domains: {cottage: {slots: {summer: {kind: number}}}}"})
    assert (told(database, "summer"), told(database, "winter_price")) == ([140, 95], [80, 70])
