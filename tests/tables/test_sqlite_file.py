import sqlite3
from contextlib import closing

import pytest

from uniconv_hf import Database, UniConvError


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
