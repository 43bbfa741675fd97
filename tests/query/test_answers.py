"""What queries give on a small club, worked out by hand."""

import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import duckdb
import pytest
from desk import table

from uniconv_hf import Database, UniConvError
from uniconv_hf.errors import QueryTooLarge
from uniconv_hf.query.tree import (
    Aggregate,
    AnyOf,
    Arithmetic,
    Compared,
    Condition,
    Count,
    DatePart,
    Field,
    Linked,
    Not,
    Order,
    Query,
    Rank,
    Share,
    Where,
)
from uniconv_hf.tables import connection

NAME, TOWN, AGE, SPORTS, JOINED = (Field("member", column) for column in ("name", "town", "age", "sports", "joined"))
AMOUNT, METHOD = Field("payment", "amount"), Field("payment", "method")
CASH = Where("payment", Condition("method", "in", ("CASH",)))
MEMBERS, PAYMENTS = Count("member"), Count("payment")


@pytest.fixture(scope="module")
def club():
    members = table(
        "member_id name town age sports joined",
        "M1,Ada,Ripon,30,Golf; Polo,2026-03-01",
        "M2,ben,Selby,40,Golf,2026-03-21",
        "M3,Cleo,RIPON,,Polo; Judo,2027-01-05",
        "M4,Dev,,20,,",
    )
    payments = table("member_id amount method", "M1,£30,Card", "M2,£45,Cash", "M1,£25,Cash", "M1,£25,Cash")
    return Database({"members": members, "payments": payments, "notices": table("title", "Closed")})


def members(*select, **fields):
    return Query("member", select=select or (NAME,), **fields)


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        (members(filters=(CASH,)), ["Ada", "ben"]),
        (members(filters=(Not(Linked(Query("payment"))),)), ["Cleo", "Dev"]),
        (members(filters=(Linked(Query("payment", having=(Compared(PAYMENTS, "more_than", 1.0),))),)), ["Ada"]),
        (members(filters=(Linked(Query("payment", sort=Order("amount", True), limit=1)),)), ["ben"]),
        (members(filters=(Not(Compared(AGE, "at_least", members(Aggregate("mean", AGE)))),)), ["Cleo", "Dev"]),
        (members(filters=(Where("member", Condition("name", "ends_with", ("O", "N"))),)), ["ben", "Cleo"]),
        (members(filters=(Compared(SPORTS, "in", members(SPORTS, offset=1, limit=1)),)), ["Ada", "Cleo"]),
        (members(ranks=(Rank(NAME, True),), limit=2, offset=1), ["Cleo", "ben"]),
        (members(ranks=(Rank(AGE, True),), limit=1, per=TOWN), ["ben", "Ada", "Dev"]),
        (members(limit=10**30, offset=3), ["Dev"]),
        (members(TOWN, distinct=True), ["Ripon", "Selby", None]),
        (members(Aggregate("sum", AGE), Aggregate("sum", AMOUNT), MEMBERS, PAYMENTS), [(70, 125, 2, 4)]),
        (members(Aggregate("mean", AGE), ranks=(Rank(AGE),), limit=2), [25]),
        (members(MEMBERS, having=(Compared(PAYMENTS, "more_than", 1.0),)), [1]),
        (members(Aggregate("lowest", JOINED), Aggregate("highest", NAME)), [("2026-03-01", "Dev")]),
        (members(Share(CASH)), [50]),
        (members(NAME, PAYMENTS), [("Ada", 3), ("ben", 1)]),
        (members(SPORTS, MEMBERS, groups=(SPORTS,)), [("Golf", 2), ("Judo", 1), ("Polo", 2), (None, 1)]),
        (members(TOWN, groups=(TOWN,), ranks=(Rank(MEMBERS),)), ["Selby", "Ripon", None]),
        (members(month := DatePart("month", JOINED), groups=(month,), limit=2), ["2026-03", "2027-01"]),
        (members(Arithmetic("-", JOINED, members(JOINED))), [0, 20, 310, None]),
        (members(Arithmetic("/", 1.0, Arithmetic("-", AGE, 30.0))), [None, 0.1, None, -0.1]),
        (Query("payment", select=(NAME, AMOUNT), sort=Order("amount"), limit=3), [("Ada", 25)] * 2 + [("Ada", 30)]),
    ],
)
def test_a_query_gives_its_rows(club, query, rows):
    assert club.run(query).rows == [row if isinstance(row, tuple) else (row,) for row in rows]
    assert (club.size(query), club.run(query, limit=1).rows) == (len(rows), club.run(query).rows[:1])
    assert duckdb.extract_statements(club.sql(query))


def test_an_answer_has_headings_in_english(club):
    query = members(TOWN, PAYMENTS, Aggregate("mean", AMOUNT), Aggregate("highest", JOINED), groups=(TOWN,))
    assert club.run(query).columns == ["town", "number of payments", "average payment amount", "latest joined"]
    assert club.run(Query("payment"), 1).columns == ["member id", "amount", "method"]


def test_the_sql_names_the_columns_and_shows_the_values(club):
    conditions = (Condition("town", "in", ("Ripon", "St Bee's")), Condition("age", "less_than", ("35",)))
    assert club.sql(Query("member", conditions, Order("age", True), limit=3)) == (
        "SELECT * FROM member WHERE town IN ('Ripon', 'St Bee''s') AND age < 35 ORDER BY age DESC LIMIT 3"
    )
    assert club.sql(members(TOWN, Aggregate("sum", AMOUNT), groups=(TOWN,))) == (
        "SELECT member.town, SUM(payment.amount) FROM member JOIN payment ON payment.member_id = member.member_id "
        "GROUP BY member.town"
    )


def test_the_searches_take_filters(club):
    either = AnyOf((CASH, Where("member", Condition("town", "in", ("Selby",)))))
    found = club.search(members(AGE, filters=(either,), ranks=(Rank(AMOUNT, True),), limit=1))
    assert [row["name"] for row in found.rows] == ["ben", "Ada"]
    constraints = [Condition("age", "at_least", ("35",)), CASH]
    assert (club.count("member", constraints), club.numbers("member", [CASH], "age").tolist()) == (1, [30, 40])
    assert [club.holds("member", constraints, row) for row in found.rows] == [True, False]
    assert (club.find("member", [CASH], "cleo"), club.shared("member", constraints, "town")) == (None, True)
    assert club.tally("member", [CASH], "sports") == (2, [("Golf", 2), ("Polo", 1)])


def test_codes_that_are_numbers_compare_and_add_up():
    database = Database({"rooms": table("room_number wing", "9,East", "10,East", "101,West")})
    total = Aggregate("sum", Field("room", "room_number"))
    assert database.run(Query("room", (Condition("room_number", "more_than", ("9",)),), select=(total,))).rows == [
        (111,)
    ]


def test_units_are_converted_between_columns():
    database = Database({"walks": table("name out_km back_miles", "Fell,3,2", "Moor,4,2")})
    longer = Compared(Field("walk", "out_km"), "more_than", Field("walk", "back_miles"))
    assert [row["name"] for row in database.search(Query("walk", filters=(longer,))).rows] == ["Moor"]


@pytest.mark.parametrize(
    "query",
    [
        members(Aggregate("mean", TOWN)),
        members(Aggregate("sum", JOINED)),
        members(Aggregate("sum", MEMBERS)),
        members(Field("notice", "title")),
        members(Field("member", "height")),
        members(Count("boat")),
        members(NAME, Aggregate("highest", AGE)),
        members(DatePart("year", AGE)),
        members(Arithmetic("+", NAME, 1.0)),
        members(filters=(Compared(MEMBERS, "at_least", 2.0),)),
        members(filters=(Compared(TOWN, "at_least", 2.0),)),
        members(filters=(CASH,), via=(TOWN,)),
        members(limit=-1),
    ],
)
def test_a_query_that_makes_no_sense_is_refused(club, query):
    for call in (club.run, club.size, club.sql):
        with pytest.raises(UniConvError):
            call(query)


@pytest.fixture
def ferries(tmp_path):
    with sqlite3.connect(tmp_path / "ferries.db") as stored:
        stored.executescript("""
            CREATE TABLE ports (id INTEGER PRIMARY KEY, name TEXT, hub REFERENCES ports);
            CREATE TABLE crossings (name TEXT, start REFERENCES ports, finish REFERENCES ports (id));
            INSERT INTO ports VALUES (1, 'Oban', NULL), (2, 'Mull', 1), (3, 'Iona', 2);
            INSERT INTO crossings VALUES ('Early', 1, 2), ('Late', 2, 1), ('Short', 2, 3);
        """)
    return Database.open(tmp_path / "ferries.db")


@pytest.mark.parametrize("wrap", [lambda where: where, lambda where: Linked(Query("port", (where.condition,)))])
def test_two_paths_are_two_readings(ferries, wrap):
    query = Query("crossing", select=(Field("crossing", "name"),))
    assert ferries.readings(query) == [query]
    query = Query("crossing", select=query.select, filters=(wrap(Where("port", Condition("name", "in", ("Oban",)))),))
    readings = ferries.readings(query)
    assert [ferries.run(own).rows for own in (query, *readings)] == [[("Early",)], [("Early",)], [("Late",)]]
    assert ferries.readings(readings[1]) == readings[1:]
    settled = replace(query, via=(Field("crossing", "finish"),))
    assert (ferries.readings(settled), ferries.run(settled).rows) == ([settled], [("Late",)])


def test_a_table_is_linked_to_itself_by_the_column_that_via_names(ferries):
    hub = Query("port", (Condition("name", "in", ("Mull",)),), via=(Field("port", "hub"),))
    assert ferries.search(Query("port", filters=(Linked(hub),))).rows == ferries.rows("port")[2:]


@pytest.mark.parametrize(
    ("limit", "value", "word"), [("MAX_SECONDS", 0.05, "seconds"), ("MAX_MEMORY", "20MB", "memory")]
)
def test_a_query_past_a_limit_is_stopped(monkeypatch, tmp_path, limit, value, word):
    monkeypatch.chdir(tmp_path)
    schema = Database({"kites": [{"name": "a", "colour": "red"}], "reels": [{"name": "a", "colour": "red"}]}).schema
    fields = schema.model_dump()
    fields["domains"]["kite"]["slots"]["name"]["refers_to"] = None
    fields["domains"]["reel"]["slots"]["name"]["refers_to"] = None
    fields["domains"]["kite"]["slots"]["colour"]["refers_to"] = "reel.colour"
    rows = [{"name": f"n{at}", "colour": "red"} for at in range(20_000)]
    database = Database({"kite": rows, "reel": rows}, schema.model_validate(fields))
    monkeypatch.setattr(connection, limit, value)
    with pytest.raises(QueryTooLarge, match=word):
        database.size(Query("kite", select=(Field("kite", "name"), Field("reel", "name")), distinct=True))
    monkeypatch.undo()
    assert (database.size(Query("kite")), list(tmp_path.iterdir())) == (20_000, [])


def test_duckdb_is_closed_to_files_and_extensions():
    names = ("enable_external_access", "autoinstall_known_extensions", "autoload_known_extensions")
    settings = connection.execute("SELECT " + ", ".join(f"current_setting('{name}')" for name in names), {}, {}, True)
    assert not any(setting[0] for setting in settings)


def test_threads_ask_different_databases_at_once():
    databases = [Database({"pots": [{"name": f"Pot {at}", "size": at + 2} for at in range(n)]}) for n in range(2, 8)]
    query = Query("pot", select=(Aggregate("highest", Field("pot", "size")),))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda own: own.run(query).rows[0][0], databases * 5)) == list(range(3, 9)) * 5


def test_libraries_are_imported_only_for_a_query():
    program = """
import sys
from uniconv_hf import Condition, Database
database = Database({"pots": [{"name": "Urn", "size": 4}]})
for conditions in ([], [Condition("size", "in", ("4",))]):
    print(database.count("pot", conditions), *sorted({"duckdb", "sqlglot", "pandas", "pyarrow"} & sys.modules.keys()))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "1\n1 duckdb sqlglot\n"
