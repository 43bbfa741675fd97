import re
import runpy
from itertools import combinations, pairwise, permutations, product
from pathlib import Path

import pytest
from rapidfuzz import fuzz

import uniconv_hf
from uniconv_hf.schema import multiwoz_schema
from uniconv_hf.tables import Database
from uniconv_hf.tables.database import SNAP_SIMILARITY

FOLDER = Path(uniconv_hf.__file__).parent / "pretrained" / "tables"
SCHEMA = multiwoz_schema()
AREAS, PRICES = SCHEMA.slot("hotel", "area").values, SCHEMA.slot("hotel", "pricerange").values
VENUES = ("restaurant", "hotel", "attraction")


@pytest.fixture(scope="module")
def town():
    return Database.open(FOLDER)


@pytest.fixture(scope="module")
def venues(town):
    return [row for domain in VENUES for row in town.rows(domain)]


def test_the_script_writes_the_packaged_files(tmp_path):
    runpy.run_path(str(Path(__file__).parents[2] / "scripts" / "make_town.py"))["write_town"](tmp_path)
    written, packaged = ({file.name: file.read_text("utf-8") for file in f.iterdir()} for f in (tmp_path, FOLDER))
    assert written == packaged


def test_every_row_fills_every_slot_as_the_schema_spells_it(town):
    for domain in (*VENUES, "train"):
        slots = {name: s for name, s in SCHEMA.domains[domain].slots.items() if s.filter != "none" and name != "ref"}
        for row in town.rows(domain):
            assert row.keys() == slots.keys()
            assert all(row[name] in slot.values for name, slot in slots.items() if slot.values)


def test_common_cuisines_are_everywhere_and_the_others_in_the_centre(town):
    for area, price, food in product(AREAS, PRICES, ("italian", "chinese", "indian", "british")):
        assert town.count("restaurant", {"area": area, "pricerange": price, "food": food})
    foods = town.values("restaurant", "food").values()
    assert len(foods) == 16
    for food, price in product(foods, PRICES):
        assert town.count("restaurant", {"area": "centre", "pricerange": price, "food": food})


def test_ordinary_hotel_wishes_are_met_everywhere(town):
    for area, price, kind, stars in product(AREAS, PRICES, ("hotel", "guesthouse"), "34"):
        wish = {"area": area, "pricerange": price, "type": kind, "stars": stars, "parking": "yes", "internet": "yes"}
        assert town.count("hotel", wish)
    assert set(town.values("hotel", "stars")) == set("012345")
    assert set(town.values("hotel", "parking")) == set(town.values("hotel", "internet")) == {"yes", "no"}


def test_every_attraction_is_in_the_centre_and_common_ones_everywhere(town):
    in_centre = product(["centre"], SCHEMA.slot("attraction", "type").values)
    for area, kind in [*in_centre, *product(AREAS, ("museum", "park", "college", "theatre"))]:
        assert town.count("attraction", {"area": area, "type": kind})


def test_trains_link_all_stations_all_day(town):
    stations = town.values("train", "departure").values()
    assert len(stations) == 6
    for (start, end), day in product(permutations(stations, 2), SCHEMA.slot("train", "day").values):
        rows = town.query("train", {"departure": start, "destination": end, "day": day}).rows
        hours = [int(row["leaveat"][:2]) for row in rows]
        assert (hours[0], hours[-1]) == (5, 23)
        assert {b - a for a, b in pairwise(hours)} == {1 if "Wrenmouth" in (start, end) else 2}


def test_codes_are_fictional_and_unique(town, venues):
    assert all(re.fullmatch(r"01632 960\d{3}", row["phone"]) for row in venues)
    assert all(re.fullmatch(r"ZZ\d \d[A-Z]{2}", row["postcode"]) for row in venues)
    assert len({row["phone"] for row in venues}) == len({row["address"] for row in venues}) == len(venues)
    assert len(town.values("train", "trainid")) == town.count("train", {})


def test_no_name_can_be_taken_for_another_or_for_a_value(town, venues):
    names = [row["name"] for row in venues] + list(town.values("train", "departure").values())
    assert max(fuzz.ratio(a, b) for a, b in combinations(map(SCHEMA.spelling, names), 2)) < SNAP_SIMILARITY - 5
    values = {value for pair in SCHEMA.pairs for value in SCHEMA.slot(*pair).values}
    values |= set(town.values("restaurant", "food"))
    assert not [name for name in names for value in values if f" {value} " in f" {name.lower()} "]


def test_no_name_is_one_of_the_corpus(venues, multiwoz):
    known = {SCHEMA.spelling(row["name"]) for domain in VENUES for row in multiwoz.tables[domain]}
    assert not known & {SCHEMA.spelling(row["name"]) for row in venues}
