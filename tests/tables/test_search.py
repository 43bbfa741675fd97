import pytest
from desk import TOWN, table, town
from hypothesis import given, settings
from hypothesis import strategies as st
from plain_filter import conditions, key, matching, orders

from uniconv_hf.errors import UniConvError
from uniconv_hf.query.tree import Condition, Order, Query
from uniconv_hf.tables import Database

QUERIES = st.one_of(
    st.builds(Query, st.just(domain), st.lists(conditions(domain), max_size=3).map(tuple), st.none() | orders(domain))
    for domain in TOWN
)


def names(query, database=None, **page):
    return " ".join(next(iter(row.values())) for row in (database or town()).search(query, **page).rows)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(QUERIES)
def test_a_search_agrees_with_a_plain_filter(query):
    found, expected = town().search(query), matching(query)
    assert (found.count, sorted(found.rows, key=TOWN[query.domain].index)) == (len(expected), expected)
    if order := query.sort:
        known = sorted(
            (key(order.column, r[order.column]) for r in expected if order.column in r), reverse=order.descending
        )
        assert [key(order.column, row[order.column]) for row in found.rows[: len(known)]] == known


@pytest.mark.parametrize(
    ("domain", "column", "operator", "value", "found"),
    [
        ("attraction", "entrancefee", "less_than", "£5", "Meadow Nook"),
        ("attraction", "entrancefee", "at_least", "eight pounds", "Loom Orrery"),
        ("attraction", "entrancefee", "in", "4.5", "Nook"),
        ("attraction", "entrancefee", "in", "0", "Meadow"),
        ("attraction", "entrancefee", "not_in", "free", "Loom Nook Orrery"),
        ("attraction", "entrancefee", "at_most", "lots", ""),
        ("train", "duration", "more_than", "an hour", "TR2"),
        ("hotel", "stars", "at_least", "four", "Haven Ivy"),
        ("hotel", "stars", "more_than", "3.5", "Haven Ivy"),
        ("hotel", "stars", "not_in", "lots", "Gable Haven Ivy Juniper"),
        ("restaurant", "area", "in", "Center", "Alba Cedar"),
        ("restaurant", "food", "at_least", "thai", ""),
        ("restaurant", "name", "in", "x') OR ('1'='1", ""),
        # The nearest to a bound comes first.
        ("train", "leaveat", "at_least", "13:00", "TR5 TR2 TR3 TR4"),
        ("train", "leaveat", "less_than", "15:00", "TR2 TR5 TR1"),
        ("train", "arriveby", "at_most", "15:40", "TR2 TR5 TR1"),
    ],
)
def test_a_condition_reads_values_as_people_write_them(domain, column, operator, value, found):
    assert names(Query(domain, (Condition(column, operator, (value,)),))) == found


def test_pages_follow_the_order_and_keep_the_whole_count():
    query = Query("attraction", sort=Order("entrancefee", descending=True))
    assert [names(query, limit=2, offset=at) for at in (0, 2, 4, 6)] == ["Orrery Loom", "Nook Meadow", "Pier", ""]
    assert town().search(query, 1).count == 5


@pytest.mark.parametrize(
    ("domain", "ordered"),
    [
        ("restaurant", {"pricerange"}),
        ("hotel", {"pricerange", "stars"}),
        ("attraction", {"entrancefee"}),
        ("train", {"leaveat", "arriveby", "price", "duration"}),
    ],
)
def test_times_numbers_amounts_and_scales_are_ordered(domain, ordered):
    assert {slot for slot in town().schema.domains[domain].slots if town().is_ordered(domain, slot)} == ordered


def test_added_rows_can_give_a_column_an_order():
    database = Database({"attraction": table("name entrancefee address", "Ark,varies,88 Minster Row")})
    assert not database.is_ordered("attraction", "entrancefee")
    database.add("attraction", *table("name entrancefee", "Bay,£10", "Cove,£9"))
    assert [database.is_ordered("attraction", slot) for slot in ("entrancefee", "address")] == [True, False]
    assert names(Query("attraction", sort=Order("entrancefee")), database) == "Cove Bay Ark"


@pytest.mark.parametrize(
    ("domain", "slot", "value", "rank"),
    [
        ("hotel", "stars", "four", 4),
        ("hotel", "pricerange", "Expensive", 2),
        ("hotel", "pricerange", "3", None),
        ("hotel", "area", "north", None),
        ("hotel", "name", "7", None),
        ("train", "leaveat", "2pm", 840),
        ("train", "leaveat", "soon", None),
        ("train", "price", "£1,250.50", 1250.5),
        ("attraction", "entrancefee", "free", 0),
    ],
)
def test_a_rank_is_a_values_place_in_its_column(domain, slot, value, rank):
    assert town().rank(domain, slot, value) == rank


@pytest.mark.parametrize(
    "query",
    [
        Query("spa"),
        Query("hotel", (Condition("colour", "in", ("red",)),)),
        Query("hotel", (Condition("bookstay", "in", ("2",)),)),
        Query("hotel", (Condition("stars", "at_least", ("2", "3")),)),
        Query("hotel", (Condition("stars", "like", ("2",)),)),
        Query("hotel", sort=Order("colour")),
    ],
    ids=repr,
)
def test_a_query_that_makes_no_sense_is_refused(query):
    with pytest.raises(UniConvError):
        town().search(query)
