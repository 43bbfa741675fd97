"""`uniconv bookings`"""

import codecs
import csv
import io
import sys
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from uniconv_hf.diary.ledger import Entry

_FORMULA = ("=", "+", "-", "@", "\t", "\r")
_FIRST = ("reference", "status", "domain", "what", "date")


def bookings(
    file: Annotated[str, typer.Argument(envvar="UNICONV_LEDGER", help="A ledger's file or PostgreSQL URL.")],
    as_csv: Annotated[bool, typer.Option("--csv", help="Print CSV, for a spreadsheet.")] = False,
) -> None:
    """List a ledger's bookings, oldest first."""
    from uniconv_hf.diary.ledger import Ledger

    rows = [_cells(entry) for entry in Ledger(file, must_exist=True).entries()]
    if isinstance(sys.stdout, io.TextIOWrapper) and codecs.lookup(sys.stdout.encoding).name != "utf-8":
        # Windows gives a file its old code page, which lacks many names' letters. Excel knows UTF-8 by its mark.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
        sys.stdout.write("\ufeff" * as_csv)
    if as_csv:
        columns = list(dict.fromkeys([*_FIRST, *(column for row in rows for column in row)]))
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


def _cells(entry: "Entry") -> dict[str, str]:
    status = "cancelled" if entry.cancelled else "booked"
    cells = dict(zip(_FIRST, (entry.reference, status, entry.domain, entry.what, entry.date or ""), strict=True))
    cells |= {f"contact {field}": value for field, value in entry.contact.items()}
    cells |= {slot: value for slot, value in entry.slots.items() if slot not in cells and value != entry.what.lower()}
    times = {"replaces": entry.replaces, "made": entry.made, "cancelled": entry.cancelled}
    return cells | {name: value or "" for name, value in times.items()} | {"conversation": entry.conversation_id}


def _as_text(cell: str) -> str:
    """A spreadsheet takes a cell that starts like a formula for text if an apostrophe leads it."""
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA) or cell.startswith(_FORMULA) else cell
