"""Writes the workbooks that tests read."""

import openpyxl


def workbook(file, hidden=(), **sheets):
    """`hidden` are letters of columns, numbers of rows, and titles of sheets."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, text in sheets.items():
        sheet = book.create_sheet(title)
        for line in text.splitlines():
            sheet.append(line.split(","))
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for part in set(hidden).difference(sheets):
            (sheet.row_dimensions if isinstance(part, int) else sheet.column_dimensions)[part].hidden = True
    book.save(file)
