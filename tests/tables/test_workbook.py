"""What a workbook says beside its values."""

import zipfile
from datetime import time

import openpyxl
import pytest

from uniconv_hf import Condition, Database, Query
from uniconv_hf.tables.sheets import read_sheets

STOCK = [["Model", "Cost", "Margin", "Price"], ["Rio", 3000, 1, 4500], ["Ceed", 7000, 2, 9600], ["Ka", 900, 3, 2100]]


def xlsx(file, rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(file)
    return read_sheets(file)[0]


def hidden_xlsx(file):
    def hide(sheet):
        sheet.column_dimensions.group("B", "C", hidden=True)
        sheet.row_dimensions[3].hidden = True

    xlsx(file, STOCK, hide)


def hidden_xls(file):
    book = pytest.importorskip("xlwt").Workbook()
    sheet = book.add_sheet("Sheet1")
    for row, cells in enumerate(STOCK):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    sheet.col(1).hidden = sheet.col(2).hidden = sheet.row(2).hidden = True
    book.save(file)


def hidden_ods(file):
    def cell(value):
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        return f"<table:table-cell office:value-type={kind}><text:p>{value}</text:p></table:table-cell>"

    shut = ' table:visibility="collapse"'
    rows = [f"<table:table-row{shut * (row[0] == 'Ceed')}>{''.join(map(cell, row))}</table:table-row>" for row in STOCK]
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="Sheet1">'
            f'<table:table-column/><table:table-column table:number-columns-repeated="2"{shut}/>{"".join(rows)}'
            "</table:table></office:spreadsheet></office:body></office:document-content>",
        )


@pytest.mark.parametrize(("suffix", "save"), [("xlsx", hidden_xlsx), ("xls", hidden_xls), ("ods", hidden_ods)])
def test_hidden_rows_are_left_out_and_hidden_columns_marked(tmp_path, caplog, suffix, save):
    save(tmp_path / f"cars.{suffix}")
    (sheet,) = read_sheets(tmp_path / f"cars.{suffix}")
    assert [row["model"] for row in sheet.rows] == ["Rio", "Ka"]
    assert (sheet.hidden, list(sheet.lines)) == ({"Cost", "Margin"}, [2, 4])
    assert "row 3 hidden" in caplog.text


def test_a_cell_that_its_format_hides_is_unknown(tmp_path):
    sheet = xlsx(tmp_path / "cars.xlsx", STOCK, lambda sheet: setattr(sheet["B2"], "number_format", ";;;"))
    assert [row.get("cost") for row in sheet.rows] == [None, "7000", "900"]


@pytest.mark.parametrize(
    ("value", "form", "text"),
    [
        (1.459, '"£"0.000', "£1.459"),
        (0.004, '"£"#,##0.00;[Red]\\-"£"#,##0.00', "£0.004"),
        (10 / 3, "[$€-407]0.00", "€3.33"),
        (-1250.5, '#,##0.00\\ "€"', "-€1,250.50"),
        (40, "[$R$-416] #,##0.00", "R$40"),
        (40, "[$CHF-807] #,##0.00", "CHF 40"),
        (40, '_ "CHF"\\ * #,##0.00_ ', "CHF 40"),
        (40, "[$KES] #,##0", "40 KES"),
        (40, '"$"#,##0_);("$"#,##0)', "$40"),
        (20, "0\\%", "20%"),
        (20, '0"%"', "20%"),
        (0.07, "0.0%", "7%"),
        (2.5, '0.0 "kg"', "2.5 kg"),
        (2.5, "0.0\\ \\k\\g", "2.5 kg"),
        (2_500_000, '0.0,,"M"', "2500000"),
        (1632960001, "00000\\ 000000", "01632960001"),
        (42, '"INV-"0000', "INV-0042"),
        (0.5, "# ?/?", "0.5"),
    ],
)
def test_a_number_is_its_value_with_its_formats_unit(tmp_path, value, form, text):
    rows = [["Name", "Amount"], ["Alder", value]]
    sheet = xlsx(tmp_path / "plots.xlsx", rows, lambda sheet: setattr(sheet["B2"], "number_format", form))
    assert sheet.rows[0]["amount"] == text


def test_each_cell_has_its_own_format_however_far_down(tmp_path):
    def change(sheet):
        sheet["B2"].number_format, sheet["B1101"].number_format = '"£"0', '"€"0'

    rows = xlsx(tmp_path / "plots.xlsx", [["Name", "Price"], *([f"P{n}", 5] for n in range(1100))], change).rows
    assert [rows[at]["price"] for at in (0, -2, -1)] == ["£5", "5", "€5"]


def test_a_coloured_cell_far_away_changes_nothing(tmp_path):
    fill = openpyxl.styles.PatternFill("solid", fgColor="FF0000")
    assert len(xlsx(tmp_path / "cars.xlsx", STOCK, lambda sheet: setattr(sheet["XFD90000"], "fill", fill))) == 3


def test_merged_cells_hold_for_each_column_in_the_header_and_below(tmp_path):
    def merge(sheet):
        for cells in ("A1:A2", "B1:C1", "B4:C4", "A5:C5"):
            sheet.merge_cells(cells)

    rows = [["Room", "Price"], [None, "Weekday", "Weekend"], ["Blue", 80, 100], ["Red", 90], ["Annexe"], ["Ivy", 7, 9]]
    sheet = xlsx(tmp_path / "rooms.xlsx", rows, merge)
    assert sheet.columns == ["Room", "Price Weekday", "Price Weekend"]
    assert [list(row.values()) for row in sheet.rows] == [["Blue", "80", "100"], ["Red", "90", "90"], ["Ivy", "7", "9"]]


def test_hours_and_minutes_are_a_length_or_a_time_of_day_by_their_header(tmp_path):
    rows = [["Name", "Starts", "Duration"], ["Ridge", time(9), time(1, 32)], ["Mere", time(10), time(2, 47)]]
    xlsx(tmp_path / "walks.xlsx", rows)
    database = Database.open(tmp_path)
    conditions = (Condition("duration", "less_than", ("120 min",)), Condition("starts", "at_most", ("10:00",)))
    assert [row["name"] for row in database.search(Query("walk", conditions)).rows] == ["Ridge"]
