"""PostgreSQL's own kinds of cell, and what of a database cannot be read."""

import secrets

from postgres_server import execute

from uniconv_hf import Database

CONCERTS = """
CREATE TABLE concerts (
    name text, starts timestamptz, until date, fee numeric(20, 10), acts text[], rows int[], hall jsonb, poster bytea
);
INSERT INTO concerts VALUES
    ('Alder', '2027-07-01 19:30+02', '2027-08-01', 0, '{Ann, Bo}', '{1, 2}', '{"town": "Ely", "seats": 90}', 'x'),
    ('Birch', '2027-01-05 20:00+01', 'infinity', 12.125, '{}', NULL, NULL, NULL);
"""


def test_each_kind_of_cell_is_read_and_what_is_left_out_is_said(url, caplog, in_berlin):
    execute(url, CONCERTS)
    database = Database.open(url)
    alder, birch = database.rows("concert")
    assert list(alder.values()) == ["Alder", "2027-07-01 19:30", "2027-08-01", "0.00", "Ann; Bo", "1; 2", "Ely", "90"]
    assert birch == {"name": "Birch", "starts": "2027-01-05 20:00", "until": "infinity", "fee": "12.125"}
    assert database.schema.slot("concert", "until").kind == "date"
    assert "cells in poster, which are left out" in caplog.text
    assert "'infinity' for until" in caplog.text


def test_a_broken_view_is_left_out_and_the_rest_stays_live(url, caplog):
    execute(url, CONCERTS + "CREATE VIEW averages AS SELECT name, 1 / fee AS share FROM concerts")
    database = Database.open(url)
    assert database.domains == ["concert"]
    assert "'averages', cannot be read (DivisionByZero)" in caplog.text
    execute(url, "UPDATE concerts SET name = 'Cedar' WHERE name = 'Birch'")
    assert database.source.latest().rows("concert")[1]["name"] == "Cedar"


def test_only_the_columns_that_are_granted_are_read(url, caplog):
    role = f"reader_{secrets.token_hex(4)}"
    execute(url, CONCERTS + f"CREATE ROLE {role}; GRANT SELECT (name, fee) ON concerts TO {role}")
    database = Database.open(f"{url}{'&' if '?' in url else '?'}options=-crole%3D{role}")
    assert database.rows("concert")[1] == {"name": "Birch", "fee": "12.125"}
    assert "read without starts, until" in caplog.text
