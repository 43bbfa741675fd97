import os
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from uniconv_hf import Database, UniConvError
from uniconv_hf.tables.sqlite_file import read_sqlite


@pytest.fixture
def file(tmp_path):
    with closing(sqlite3.connect(tmp_path / "my #1?.db")) as connection:
        connection.executescript(
            """
            CREATE TABLE "Hotels" ("Hotel Name", "Price Range", stars REAL, parking, Tel, "x""; DROP TABLE t; --");
            INSERT INTO Hotels VALUES ('Weir''s [name]', 'Cheap', 3, 1, '01632 960001', x'00ff');
            INSERT INTO Hotels VALUES ('Mill', NULL, NULL, 0, '', 'odd');
            CREATE TABLE passwords (secret);
            """
        )
    return tmp_path / "my #1?.db"


def test_a_sqlite_file_is_read_by_its_column_names_and_left_unchanged(file):
    before, database = file.read_bytes(), Database.open(file)
    assert database.domains == ["hotel"]
    assert database.rows("hotel") == [
        {"name": "Weir's [name]", "pricerange": "Cheap", "stars": "3", "parking": "yes", "phone": "01632 960001"},
        {"name": "Mill", "parking": "no", "xdroptablet": "odd"},
    ]
    database.add("hotel", {"name": "New", "pricerange": "cheap"})
    assert database.count("hotel", {"pricerange": "cheap"}) == 2
    assert (file.read_bytes(), list(file.parent.iterdir())) == (before, [file])


def test_another_kind_of_file_is_named(tmp_path):
    (tmp_path / "hotel.xlsx").write_bytes(b"PK\x03\x04" + bytes(200))
    with pytest.raises(UniConvError, match=r"hotel\.xlsx cannot be read as a workbook"):
        Database.open(tmp_path / "hotel.xlsx")


def test_a_search_index_and_a_broken_view_are_left_out_and_said(tmp_path, caplog):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as connection:
        connection.executescript(
            """
            CREATE TABLE books (title); INSERT INTO books VALUES ('Emma');
            CREATE VIRTUAL TABLE finder USING fts5(title); INSERT INTO finder VALUES ('Emma');
            CREATE TABLE gone (x); CREATE VIEW hotels AS SELECT x FROM gone; DROP TABLE gone;
            """
        )
    assert Database.open(tmp_path / "shop.db").domains == ["book"]
    assert "search index finder" in caplog.text
    assert "'hotels', cannot be read (no such table" in caplog.text


def test_a_file_in_wal_mode_is_read_in_a_read_only_folder():
    with TemporaryDirectory() as name:
        file, user = Path(name) / "shop.db", os.geteuid()
        with closing(sqlite3.connect(file)) as connection:
            connection.executescript("PRAGMA journal_mode = WAL; CREATE TABLE books (a); INSERT INTO books VALUES (1)")
        file.parent.chmod(0o555)
        os.seteuid(user or 65534)  # No folder is read-only for root.
        try:
            assert read_sqlite(file, bool) == {"books": [{"a": 1}]}
        finally:
            os.seteuid(user)
