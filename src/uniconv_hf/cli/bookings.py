"""`uniconv bookings`"""

import codecs
import csv
import io
import sys
from datetime import date
from typing import TYPE_CHECKING, Annotated

import typer

from uniconv_hf.errors import UniConvError

if TYPE_CHECKING:
    from uniconv_hf.diary.ledger import Entry

_FORMULA = ("=", "+", "-", "@", "\t", "\r")
_FIRST = ("reference", "status", "domain", "what", "date")
_SLOT = ("start", "end", "resource", "row id")


def bookings(
    file: Annotated[str, typer.Argument(envvar="UNICONV_LEDGER", help="A ledger's file or PostgreSQL URL.")],
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV, for a spreadsheet.")] = False,
    on: Annotated[
        str | None, typer.Option(metavar="DATE", help="Only that day's, by their start: 2027-01-08, today or friday.")
    ] = None,
    ics: Annotated[bool, typer.Option("--ics", help="Print an iCalendar file, for a calendar app.")] = False,
) -> None:
    """List a ledger's bookings, oldest first."""
    from uniconv_hf.diary.calendar_file import calendar_text
    from uniconv_hf.diary.ledger import Ledger

    if ics and as_csv:
        raise UniConvError("--ics and --csv are two formats; give one of them.")
    entries = Ledger(file, must_exist=True).entries(None if on is None else _day(on))
    if ics:
        sys.stdout.buffer.write(calendar_text(entries).encode())
        return
    rows = [_cells(entry) for entry in entries]
    if isinstance(sys.stdout, io.TextIOWrapper) and codecs.lookup(sys.stdout.encoding).name != "utf-8":
        # Windows gives a file its old code page, which lacks many names' letters. Excel knows UTF-8 by its mark.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
        sys.stdout.write("\ufeff" * as_csv)
    if as_csv:
        columns = list(dict.fromkeys([*_FIRST, *_SLOT, *(column for row in rows for column in row)]))
        lines = [columns, *([row.get(column, "") for column in columns] for row in rows)]
        csv.writer(sys.stdout, lineterminator="\n").writerows([list(map(_as_text, line)) for line in lines])
        return
    for row in rows:
        rest = ", ".join(
            f"{name}={cell}" for name, cell in row.items() if cell and name not in (*_FIRST, "conversation")
        )
        line = "  ".join([*(row[name] for name in _FIRST if row[name]), rest])
        print("".join(filter(str.isprintable, line)))
    print(f"{len(rows)} booking(s), {sum(row['status'] == 'cancelled' for row in rows)} of them cancelled")


def _day(text: str) -> date:
    from uniconv_hf.language.dates import said_period

    period = said_period(text, date.today())
    if period is None or period.first != period.last:
        raise UniConvError(f"--on {text!r} is not one day; write it as 2027-01-08, or as today, tomorrow or friday.")
    return period.first


def _cells(entry: "Entry") -> dict[str, str]:
    day = entry.date or (str(entry.start.date()) if entry.start else "")
    status = "cancelled" if entry.cancelled else "booked"
    cells = dict(zip(_FIRST, (entry.reference, status, entry.domain, entry.what, day), strict=True))
    start, end = (f"{moment:%Y-%m-%d %H:%M}" if moment else "" for moment in (entry.start, entry.end))
    cells |= dict(zip(_SLOT, (start, end, entry.resource or "", entry.row_id), strict=True))
    cells |= {f"contact {field}": value for field, value in entry.contact.items()}
    cells |= {slot: value for slot, value in entry.slots.items() if slot not in cells and value != entry.what.lower()}
    times = {"replaces": entry.replaces, "made": entry.made, "cancelled": entry.cancelled}
    return cells | {name: value or "" for name, value in times.items()} | {"conversation": entry.conversation_id}


def _as_text(cell: str) -> str:
    """A spreadsheet takes a cell that starts like a formula for text if an apostrophe leads it."""
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA) or cell.startswith(_FORMULA) else cell
