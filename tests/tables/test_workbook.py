"""What a workbook says beside its values."""

import zipfile

import openpyxl
import pytest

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
