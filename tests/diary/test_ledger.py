import csv
import io
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import date

import pytest

from uniconv_hf import BookingRefused, BookingRequest, CancelRequest, Database, Ledger, UniConvError
from uniconv_hf.cli import main

REQUEST = BookingRequest(
    "ann", "key", "restaurant", {"name": "Alba"}, {"bookpeople": "2"}, date(2027, 1, 8), {"name": "=1+1"}, name="Alba"
)


@pytest.fixture
def ledger(tmp_path):
    return Ledger(tmp_path / "ledger.db")


def test_retries_with_one_key_book_once_also_at_the_same_time(ledger):
    with ThreadPoolExecutor(8) as pool:
        references = set(pool.map(lambda _: Ledger(ledger.path).book(REQUEST).reference, range(16)))
    assert (
        references
        == {entry.reference for entry in ledger.entries()}
        != {ledger.book(replace(REQUEST, idempotency_key="2")).reference}
    )
    assert len(references) == 1


def test_only_its_own_conversation_cancels_a_booking(ledger):
    reference = ledger.book(REQUEST).reference
    with pytest.raises(BookingRefused):
        ledger.cancel(CancelRequest(reference, "bob", "key"))
    assert ledger.entries()[0].cancelled is None
    for _ in range(2):
        ledger.cancel(CancelRequest(reference, "ann", "key"))
    assert ledger.entries()[0].cancelled


def test_in_its_csv_a_name_stays_text(ledger, capsys):
    ledger.book(REQUEST)
    with pytest.raises(SystemExit):
        main(["bookings", str(ledger.path), "--csv"])
    [row] = csv.DictReader(io.StringIO(capsys.readouterr().out))
    assert (row["contact name"], row["what"], row["date"], row["status"]) == ("'=1+1", "Alba", "2027-01-08", "booked")


@pytest.mark.parametrize(
    ("script", "named"), [("PRAGMA user_version = 3", "version 3"), ("PRAGMA application_id = 0", "another")]
)
def test_a_file_that_is_not_ours_to_use_is_refused(ledger, script, named):
    with closing(sqlite3.connect(ledger.path)) as connection:
        connection.execute(script)
    with pytest.raises(UniConvError, match=named):
        Ledger(ledger.path)


def test_a_ledger_beside_the_tables_is_never_one_of_them(ledger, tmp_path):
    ledger.book(REQUEST)
    (tmp_path / "cars.csv").write_text("Model,Price\nRio,4500\n")
    assert Database.open(tmp_path).domains == ["car"]
