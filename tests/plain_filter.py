"""What a query means over the tables of `desk.TOWN`, in plain Python that shares no code with the database."""

import operator

from desk import TOWN
from hypothesis import strategies as st

from uniconv_hf.query.tree import Condition, Order

BOUNDS = {"at_least": operator.ge, "more_than": operator.gt, "at_most": operator.le, "less_than": operator.lt}
PRICES = ["cheap", "moderate", "expensive"]
ORDERED = ("pricerange", "stars", "entrancefee", "price", "duration", "leaveat", "arriveby")
ABSENT = {"food": "welsh", "stars": "1", "entrancefee": "5", "price": "9.5", "duration": "45", "leaveat": "14:00"}


def key(column, value):
    if column == "pricerange":
        return PRICES.index(value)
    if column in ("stars", "entrancefee", "price", "duration"):
        return 0 if value == "free" else float(value.split()[0])
    return value.lower()


def meets(row, condition):
    if condition.column not in row:
        return False
    cell, *values = (key(condition.column, value) for value in (row[condition.column], *condition.values))
    if condition.operator in BOUNDS:
        return BOUNDS[condition.operator](cell, values[0])
    return (cell in values) == (condition.operator == "in")


def matching(query):
    return [row for row in TOWN[query.domain] if all(meets(row, condition) for condition in query.conditions)]


def columns(domain):
    return [column for column in TOWN[domain][0] if column != "phone"]


@st.composite
def conditions(draw, domain):
    column = draw(st.sampled_from(columns(domain)))
    cells = {row[column].lower() for row in TOWN[domain] if column in row} | {ABSENT.get(column)}
    values, how = st.sampled_from(sorted(cells - {None})), draw(st.sampled_from(["in", "not_in", *BOUNDS]))
    if how in BOUNDS and column in ORDERED:
        return Condition(column, how, (draw(values),))
    chosen = draw(st.lists(values, min_size=1, max_size=2, unique=True))
    return Condition(column, "in" if how in BOUNDS else how, tuple(chosen))


def orders(domain):
    return st.builds(Order, st.sampled_from([c for c in columns(domain) if c in ORDERED]), st.booleans())
