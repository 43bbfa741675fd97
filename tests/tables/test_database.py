import datetime
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
from invented_corpus import TABLES

from uniconv_hf.errors import UniConvError
from uniconv_hf.schema import Schema
from uniconv_hf.tables import Database

ROOM_SLOTS = {
    "number": {"kind": "count"},
    "night_rate": {"filter": "at_most"},
    "grade": {"kind": "choice", "values": ["plain", "good", "best"], "filter": "at_least"},
}
ROOMS = Schema.model_validate({"domains": {"room": {"key": "number", "slots": ROOM_SLOTS}}})


@pytest.fixture
def database():
    return Database(TABLES)


@pytest.fixture
def rooms():
    rows = [(1, "£9.50", "plain"), (2, "£120", "best"), (3, "£45.25", "good")]
    return Database({"room": [dict(zip(ROOM_SLOTS, row, strict=True)) for row in rows]}, ROOMS)


def column(matches, slot):
    return [row[slot] for row in matches.rows]


@pytest.mark.parametrize(
    ("constraints", "names"),
    [
        ({"area": "Center"}, ["marlow court"]),
        ({"type": "guest house", "internet": "no"}, ["teasel cottage"]),
        ({"stars": "three"}, ["linnet lodge"]),
        ({"area": "north|east"}, ["linnet lodge", "teasel cottage"]),
        ({"area": "dontcare", "parking": "no", "bookstay": "3"}, ["marlow court"]),
        ({"name": "The Linnet Lodge"}, ["linnet lodge"]),
        ({"area": "west"}, []),
        ({"stars": "lots"}, []),
        ({"stars": "-3"}, []),
        ({"name": "x' OR '1'='1"}, []),
    ],
)
def test_a_query_finds_the_rows_that_meet_every_constraint(database, constraints, names):
    matches = database.query("hotel", constraints)
    assert (column(matches, "name"), matches.count) == (names, len(names))


def test_a_page_of_rows_keeps_the_whole_count(database):
    matches = database.query("hotel", {}, limit=1, offset=1)
    assert (column(matches, "name"), matches.count) == (["marlow court"], 3)


def test_bounds_are_inclusive_and_the_nearest_row_is_first(database):
    assert column(database.query("train", {"leaveat": "1:30 pm"}), "leaveat") == ["13:30", "17:45", "23:40"]
    assert column(database.query("train", {"arriveby": "14:10"}), "arriveby") == ["14:10", "09:55"]


def test_an_arrival_after_midnight_is_not_an_early_one(database):
    database.add("train", {"trainid": "TR9", "leaveat": "23:50", "arriveby": "00:30"})
    assert column(database.query("train", {"arriveby": "10:00"}), "arriveby") == ["09:55"]


def test_amounts_are_bounded_as_numbers_and_choices_by_their_order(rooms):
    assert column(rooms.query("room", {"night_rate": "50 pounds"}), "night_rate") == ["£45.25", "£9.50"]
    assert column(rooms.query("room", {"grade": "good"}), "grade") == ["good", "best"]


@pytest.mark.parametrize(("slot", "cell"), [("night_rate", "1,250"), ("night_rate", "ask"), ("grade", "fair")])
def test_a_bounded_cell_without_an_order_is_refused(rooms, slot, cell):
    with pytest.raises(UniConvError, match=f"'{cell}' for {slot}"):
        rooms.add("room", {"number": 4, slot: cell})


def test_counts_cover_every_domain_with_a_table(database):
    state = {"hotel": {"parking": "yes"}, "taxi": {"leaveat": "09:00"}}
    assert database.counts(state) == {"restaurant": 4, "hotel": 2, "attraction": 3, "train": 4}


def test_find_tells_rows_of_one_name_apart_by_the_constraints(database, rooms):
    assert database.find("train", {"day": "tuesday"}, "tr1001")["leaveat"] == "23:40"
    assert database.find("train", {"day": "friday"}, "TR1001") is None
    assert rooms.find("room", {}, "2")["grade"] == "best"


def test_shared_needs_one_known_value(database):
    assert database.shared("hotel", {"type": "guesthouse"}, "parking")
    assert not database.shared("hotel", {"type": "guesthouse"}, "internet")
    assert not database.shared("hotel", {"area": "west"}, "parking")


def test_only_a_very_close_value_snaps(database):
    database.add("hotel", {"name": "Café Zoë"}, {"name": "Harbour Studio 21"})
    assert database.snap("hotel", "name", "cafe zoe") == "Café Zoë"
    assert database.snap("hotel", "name", "linet lodge") == "linnet lodge"
    assert database.snap("hotel", "name", "lime lodge") is None
    assert database.snap("hotel", "name", "harbour studio 22") is None
    assert database.snap("train", "trainid", "TR10011") is None


def test_part_of_a_name_is_completed_only_if_one_row_has_it(database):
    assert database.complete("hotel", "name", "the Marlow") == "marlow court"
    assert database.complete("hotel", "name", "marl") is None
    database.add("hotel", {"name": "Marlow Arms"})
    assert database.complete("hotel", "name", "marlow") is None


def test_an_added_row_is_found_at_once(database):
    assert database.count("hotel", {"area": "west"}) == 0
    database.add("hotel", {"Name": "Weir House", "Area": "West", "stars": 4.0, "parking": True, "phone": float("nan")})
    assert database.query("hotel", {"area": "west"}).rows == [
        {"name": "Weir House", "area": "West", "stars": "4", "parking": "yes"}
    ]
    assert database.values("hotel", "area")["west"] == "West"


def test_python_values_are_kept_as_text(database):
    database.add("train", {"trainid": "TR9", "leaveat": datetime.time(7, 5), "price": Decimal("3.10")})
    assert database.rows("train")[-1] == {"trainid": "TR9", "leaveat": "07:05", "price": "3.10"}


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"area": "west"}, "Row 2 .* no name"),
        ({"name": "B", "stars": "3.5"}, "'3.5' for stars"),
        ({"name": "B", "parking": "maybe"}, "'maybe' for parking"),
    ],
)
def test_one_bad_row_adds_nothing(database, row, message):
    with pytest.raises(UniConvError, match=message):
        database.add("hotel", {"name": "A"}, row)
    assert len(database.rows("hotel")) == 3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda database: database.query("taxi", {}), "no table 'taxi'"),
        (lambda database: database.shared("taxi", {}, "leaveat"), "no table 'taxi'"),
        (lambda database: database.counts({"hotel": {"colour": "red"}}), "Unknown slot 'colour'"),
        (lambda database: database.count("hotel", {"phone": "1"}), "cannot be filtered by 'phone'"),
        (lambda _: Database({"spa": []}, ROOMS), "no table called 'spa'"),
    ],
)
def test_a_wrong_name_is_refused(database, call, message):
    with pytest.raises(UniConvError, match=message):
        call(database)


def test_a_missing_column_is_warned_of(caplog):
    Database({"attraction": [{"name": "Weir Maze", "type": "park"}]})
    assert "attraction table has no area" in caplog.text


def test_threads_see_their_own_additions(database):
    def add_and_count(number):
        constraints = {"name": f"house {number}"}
        before = database.count("hotel", constraints)
        database.add("hotel", constraints)
        return before, database.count("hotel", constraints)

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(add_and_count, range(20))) == {(0, 1)}


def test_saved_tables_open_the_same(database, tmp_path):
    database.save(tmp_path)
    database.save(tmp_path)
    opened = Database.open(tmp_path)
    assert {name: opened.rows(name) for name in opened.domains} == {name: database.rows(name) for name in TABLES}


def test_saving_does_not_leave_two_tables_of_a_domain(database, tmp_path):
    (tmp_path / "hotel.csv").write_text("name\nWeir House\n")
    with pytest.raises(UniConvError, match=r"hotel\.csv is already"):
        database.save(tmp_path)
    assert Database.open(tmp_path).domains == ["hotel"]


@pytest.mark.parametrize("place", [".", ".."])
def test_a_schema_in_or_beside_the_folder_is_used(rooms, tmp_path, monkeypatch, place):
    rooms.save(tmp_path / "tables")
    (tmp_path / "tables" / place / "schema.yaml").write_text(ROOMS.model_dump_json(exclude_defaults=True))
    monkeypatch.chdir(tmp_path / "tables")
    assert Database.open(".").rows("room") == rooms.rows("room")
