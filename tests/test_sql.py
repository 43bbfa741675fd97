"""SQLite's files and their exports, on systems other than the tests' own."""

import io
import sqlite3
from contextlib import closing
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from uniconv_hf import BookingRequest, Ledger, UniConvError
from uniconv_hf.cli.bookings import bookings
from uniconv_hf.serve.store import open_store
from uniconv_hf.sql import sqlite_uri


@pytest.mark.parametrize("opened", [Ledger, open_store])
def test_an_old_sqlite_is_refused_before_a_file_is_made(tmp_path, monkeypatch, opened):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(UniConvError, match=r"need 3\.35"):
        opened(tmp_path / "own.sqlite")
    assert list(tmp_path.iterdir()) == []


def test_a_network_share_has_no_host_in_its_uri(tmp_path):
    assert sqlite_uri(PureWindowsPath(r"\\nas\shop\my #1.db"), "ro") == "file:////nas/shop/my%20%231.db?mode=ro"
    assert sqlite_uri(PureWindowsPath(r"C:\shop\a.db"), "rw") == "file:///C:/shop/a.db?mode=rw"
    with closing(sqlite3.connect(sqlite_uri(PurePosixPath(f"/{tmp_path}/a.db"), "rwc"), uri=True)) as connection:
        connection.execute("CREATE TABLE t (a)")
    assert (tmp_path / "a.db").exists()


@pytest.mark.parametrize(("encoding", "start"), [("cp1252", "\ufeffreference,"), ("utf-8", "reference,")])
def test_bookings_are_exported_as_utf8_whatever_the_code_page(tmp_path, monkeypatch, encoding, start):
    Ledger(file := tmp_path / "ledger").book(BookingRequest("a", "key", "room", None, {}, contact={"name": "Łukasz"}))
    monkeypatch.setattr("sys.stdout", output := io.TextIOWrapper(io.BytesIO(), encoding, "replace"))
    bookings(str(file), as_csv=True)
    output.flush()
    text = output.buffer.getvalue().decode()
    assert (text.startswith(start), "Łukasz" in text) == (True, True)
