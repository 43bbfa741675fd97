"""Bookings as an iCalendar file (RFC 5545). Times have no zone, as they are on the business's own clock."""

from collections.abc import Iterable, Iterator
from datetime import time

from uniconv_hf.diary.ledger import Entry

_LINE_BYTES = 75
_ESCAPES = str.maketrans({"\\": "\\\\", ";": "\\;", ",": "\\,", "\n": "\\n"})


def calendar_text(entries: Iterable[Entry]) -> str:
    """A cancelled booking is marked so, which takes it out of a calendar that imported it before."""
    events = [line for entry in entries for line in _event(entry)]
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//uniconv-hf//bookings//EN", *events, "END:VCALENDAR"]
    return "".join(f"{_folded(line)}\r\n" for line in lines)


def _event(entry: Entry) -> Iterator[str]:
    if not (entry.start and entry.end):
        return
    form = ";VALUE=DATE:%Y%m%d" if entry.start.time() == entry.end.time() == time() else ":%Y%m%dT%H%M%S"
    what = (entry.what or entry.domain) + (f" ({entry.row_id})" if entry.row_id not in ("", entry.what) else "")
    what += f" with {entry.resource}" if entry.resource not in (None, entry.what) else ""
    details = {"reference": entry.reference} | entry.contact | entry.slots
    yield "BEGIN:VEVENT"
    yield f"UID:{entry.reference}@uniconv-hf"
    yield f"DTSTAMP:{(entry.cancelled or entry.made).replace('-', '').replace(':', '')}"
    yield f"DTSTART{entry.start.strftime(form)}"
    yield f"DTEND{entry.end.strftime(form)}"
    yield f"SUMMARY:{_text(': '.join(filter(None, [entry.contact.get('name'), what])))}"
    yield "DESCRIPTION:" + _text("\n".join(f"{name}: {value}" for name, value in details.items()))
    yield f"STATUS:{'CANCELLED' if entry.cancelled else 'CONFIRMED'}"
    yield f"SEQUENCE:{int(bool(entry.cancelled))}"
    yield "END:VEVENT"


def _text(text: str) -> str:
    return "".join(filter(str.isprintable, text.translate(_ESCAPES)))


def _folded(line: str) -> str:
    """No character is split between two lines."""
    lines = [""]
    for character in line:
        if len((lines[-1] + character).encode()) > _LINE_BYTES:
            lines.append(" ")
        lines[-1] += character
    return "\r\n".join(lines)
