"""Queries in plain English."""

from dataclasses import replace
from itertools import product
from typing import get_args

import pytest

from uniconv_hf.query import (
    Aggregate,
    AllOf,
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
from uniconv_hf.query.english import English
from uniconv_hf.query.tree import Operator, Statistic
from uniconv_hf.schema import Schema

CAR = {"make": {"kind": "category"}, "fuel": {}, "price": {"kind": "number", "unit": "£"}, "sold": {"kind": "date"}}
ENGLISH = English(Schema(domains={"car": {"slots": CAR}, "owner": {"slots": {"town": {"label": "home town"}}}}), "car")
MAKE, PRICE, SOLD, COUNT = Field("car", "make"), Field("car", "price"), Field("car", "sold"), Count("car")
MEAN = Aggregate("mean", PRICE)
DIESEL, KIA = Where("car", Condition("fuel", "in", ("Diesel",))), Where("car", Condition("make", "in", ("Kia",)))
RIPON = Where("owner", Condition("town", "in", ("Ripon",)))


@pytest.mark.parametrize(
    ("query", "words"),
    [
        (
            Query("car", select=(MAKE, MEAN), groups=(MAKE,), filters=(AnyOf((DIESEL, KIA)),)),
            "the average price of cars with fuel Diesel or make Kia, for each make",
        ),
        (
            Query("car", (Condition("price", "less_than", ("12000",)),), filters=(AnyOf((DIESEL, RIPON)),)),
            "cars with price below £12,000 and (fuel Diesel or owner's home town Ripon)",
        ),
        (Query("owner", filters=(Not(Linked(Query("car", filters=(KIA,)))),)), "owners with no car (make Kia)"),
        (Query("car", sort=Order("sold", True), limit=1, offset=1), "cars, taking the one with the second latest sold"),
        (
            Query("car", filters=(Compared(PRICE, "more_than", Query("car", select=(MEAN,))),)),
            "cars with price above the average price of cars",
        ),
    ],
)
def test_a_query_reads_as_a_phrase(query, words):
    assert ENGLISH.query(query) == words


def test_different_queries_read_differently():
    filters = [Where("car", Condition("fuel", op, () if op.startswith("is_") else ("a",))) for op in get_args(Operator)]
    filters += [AnyOf((AllOf((DIESEL, KIA)), RIPON)), AllOf((DIESEL, AnyOf((KIA, RIPON)))), Not(AllOf((DIESEL, KIA)))]
    filters += [AllOf((Not(DIESEL), KIA)), Linked(Query("owner")), Not(Linked(Query("owner"))), RIPON]
    filters += [
        Compared(PRICE, "at_least", right) for right in (MEAN, 3.0, Query("car", filters=(KIA,), select=(MEAN,)))
    ]
    terms = [Aggregate(statistic, PRICE) for statistic in get_args(Statistic)]
    terms += [PRICE, COUNT, Count("owner"), Share(KIA), DatePart("year", SOLD), DatePart("month", SOLD)]
    terms += [Arithmetic(sign, PRICE, MEAN) for sign in "+-*/"]
    shapes = [Query("car"), Query("car", select=(MAKE,)), Query("car", select=(MAKE,), distinct=True)]
    shapes += [Query("car", select=(term,), groups=groups) for term in terms for groups in ((), (MAKE,))]
    shapes += [
        Query("car", select=(MAKE, COUNT), groups=(MAKE,), having=h) for h in ((), (Compared(COUNT, "in", 2.0),))
    ]
    orders = [{}, {"via": (MAKE,)}, {"limit": 2}]
    orders += [
        {"ranks": (Rank(PRICE, descending),), "limit": limit, "offset": offset, "per": per}
        for descending, limit, offset, per in product((False, True), (None, 1, 2), (0, 1), (None, MAKE))
    ]
    queries = [replace(shape, **order) for shape in shapes for order in orders]
    queries += [replace(shape, filters=(one,)) for shape in shapes for one in filters]
    assert len(set(map(ENGLISH.query, queries))) == len(set(queries))
