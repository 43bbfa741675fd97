"""The ledger has the last word on a slot, on SQLite and on PostgreSQL."""

import csv
import io
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from postgres_server import execute

from uniconv_hf import BookingRefused, BookingRequest, CancelRequest, Ledger
from uniconv_hf.diary.holds import Limit

RELEASED = Path(__file__).parents[1] / "fixtures" / "released" / "version3" / "ledger.sql"


def request(key, hour=9, hours=1, resource="Oak", day=8, domain="room", **more):
    start = datetime(2027, 1, day) + timedelta(hours=hour)
    slot = {"start": start, "end": start + timedelta(hours=hours), "resource": resource, "name": resource}
    return BookingRequest("ann", key, domain, {"room": resource}, {}, start.date(), **slot | more)


def is_booked(ledger, wanted):
    try:
        return bool(ledger.book(wanted).reference)
    except BookingRefused:
        return False


def live(ledger):
    return [entry.start.hour for entry in ledger.entries() if not entry.cancelled]


def test_fifty_customers_on_two_servers_get_one_booking(place):
    servers = Ledger(place), Ledger(place)
    with ThreadPoolExecutor(50) as pool:
        for hour in (9, 11):
            wishes = [(servers[n % 2], request(f"{hour} {n}", hour + n % 3 / 4)) for n in range(50)]
            assert sum(pool.map(is_booked, *zip(*wishes, strict=True))) == 1
    assert live(servers[0]) == [9, 11]


def test_a_slot_is_held_from_its_start_until_its_end_or_its_cancellation(place):
    ledger = Ledger(place)
    reference = ledger.book(request("first", 9, 3)).reference
    assert ledger.book(request("first", 9, 3)).reference == reference
    others = [request("a", 11.5), request("b", 8, 9), request("c", 8), request("d", 12), request("e", resource="Elm")]
    assert [is_booked(ledger, one) for one in others] == [False, False, True, True, True]
    ledger.cancel(CancelRequest(reference, "ann", "key"))
    assert is_booked(ledger, request("f", 10))


def test_places_are_counted_at_the_busiest_moment(place):
    ledger = Ledger(place)
    wishes = [(9, 1, 3), (10, 1, 3), (9, 2, 2), (9, 2, 1), (9, 1, 1)]
    made = [is_booked(ledger, request(str(w), *w[:2], limit=Limit(4, w[2]))) for w in wishes]
    assert made == [True, True, False, True, False]


def test_a_change_may_overlap_its_own_booking_and_is_all_or_nothing(place):
    ledger = Ledger(place)
    old, _ = ledger.book(request("old", 9, 2)).reference, ledger.book(request("other", 13))
    assert (is_booked(ledger, request("clash", 12, 2, replaces=old)), live(ledger)) == (False, [9, 13])
    assert not is_booked(ledger, replace(request("theft", 10, replaces=old), conversation_id="bob"))
    moved = [ledger.book(request("move", 10, 2, replaces=old)) for _ in range(2)]
    assert (moved[0], moved[0].has_replaced, live(ledger)) == (moved[1], True, [13, 10])


@pytest.fixture
def released(place):
    script = RELEASED.read_text(encoding="utf-8")
    if "://" not in place:
        with closing(sqlite3.connect(place)) as connection:
            connection.executescript(script)
        return place
    statements = script.partition("BEGIN TRANSACTION;")[2].removesuffix("COMMIT;\n")
    formats = "CREATE TABLE formats (part TEXT PRIMARY KEY, version INTEGER); INSERT INTO formats VALUES ('ledger', 1)"
    numbered = "ALTER TABLE bookings ADD rowid BIGINT GENERATED ALWAYS AS IDENTITY"
    execute(place, f"CREATE SCHEMA uniconv_hf; SET search_path = uniconv_hf; {formats}; {statements} {numbered}")
    return place


def test_a_released_ledger_opens_whole_and_its_bookings_hold_their_slots(released):
    entries, ledger = Ledger(released).entries(), Ledger(released)
    assert [(e.what, bool(e.cancelled), e.contact["name"]) for e in entries] == [
        (what, what == "Elm", "Ann Lee") for what in ("Oak", "Elm", "Clipper Cut", "Clipper Cut", "Attic", "")
    ]
    assert (entries[4].row_id, ledger.book(request("key0")).reference) == ("R7", entries[0].reference)
    person = {"domain": "service", "limit": Limit(column="stylists")}
    taken = [
        request("a", 11),
        request("b", 15.25, resource="Bea", **person),
        request("c", 15, resource="Owen", day=7, **person),
        request("d", 0, 24, "Attic", 9),
    ]
    free = [
        request("e", 12),
        request("f", resource="Elm"),
        request("g", 15.5, resource="Bea", **person),
        request("h", 15, resource="Owen", **person),
        request("i", 0, 24, "Attic", 10),
    ]
    assert [is_booked(ledger, one) for one in taken + free] == [False] * 4 + [True] * 5


@pytest.fixture
def diary(tmp_path):
    ledger = Ledger(tmp_path / "ledger")
    ledger.book(request("late", 15, row_id="R1", contact={"name": "Zoë; " + "é" * 60 + "\r\nEND:VEVENT"}))
    ledger.book(request("stay", 0, 48, "Attic", 7))
    ledger.book(request("other day", day=9))
    return ledger.path


def test_a_days_bookings_are_listed_by_their_start(diary, uniconv):
    rows = csv.DictReader(io.StringIO(uniconv("bookings", diary, "--csv", "--on", "8 January 2027")[1]))
    assert [(row["start"], row["end"], row["resource"], row["row id"]) for row in rows] == [
        ("2027-01-07 00:00", "2027-01-09 00:00", "Attic", ""),
        ("2027-01-08 15:00", "2027-01-08 16:00", "Oak", "R1"),
    ]
    assert "is not one day" in uniconv("bookings", diary, "--on", "next week")[2]


def test_the_calendar_has_an_event_for_each_and_a_name_stays_text(diary, uniconv):
    text = uniconv("bookings", diary, "--ics")[1]
    lines = text.replace("\r\n ", "").split("\r\n")
    assert max(len(line.encode()) for line in text.split("\r\n")) <= 75
    assert (lines.count("BEGIN:VEVENT"), lines.count("END:VEVENT")) == (3, 3)
    assert {"DTSTART:20270108T150000", "DTEND;VALUE=DATE:20270109"} < set(lines)
    assert f"SUMMARY:Zoë\\; {'é' * 60}\\nEND:VEVENT: Oak (R1)" in lines
