"""The grammar of programs, and what a follow-up keeps."""

from pathlib import Path

import pytest

from uniconv_hf.data.parsing.notation import _AsWritten, as_written, tokens_of
from uniconv_hf.data.parsing.written import written_examples
from uniconv_hf.query import tree
from uniconv_hf.query.following import followed
from uniconv_hf.query.program import Invalid, Unfinished, read_program
from uniconv_hf.query.tree import Condition, Field, Query, Where

PRICE, MAKE = Field("car", "price"), Field("car", "make")
DIESEL, RED = Condition("fuel", "in", ("diesel",)), Condition("colour", "in", ("red",))
MEAN = tree.Aggregate("mean", PRICE)


@pytest.mark.parametrize(
    ("program", "fields"),
    [
        ("where .fuel is [diesel] .colour is [red]", {"conditions": (DIESEL, RED)}),
        (
            "where or ( .fuel is [diesel] .colour is [red] )",
            {"filters": (tree.AnyOf((Where("car", DIESEL), Where("car", RED))),)},
        ),
        ("where .price > mean .price", {"filters": (tree.Compared(PRICE, "more_than", Query("car", select=(MEAN,))),)}),
        ("where lacks ( @sale )", {"filters": (tree.Not(tree.Linked(Query("sale"))),)}),
        ("order desc .price place [second]", {"ranks": (tree.Rank(PRICE, True),), "offset": 1, "limit": 1}),
        ("order asc .price limit [two] per .make", {"ranks": (tree.Rank(PRICE, False),), "limit": 2, "per": MAKE}),
        ("select .make mean .price group .make", {"select": (MAKE, MEAN), "groups": (MAKE,)}),
    ],
)
def test_a_program_states_its_query(program, fields):
    assert as_written(f"new @car {program}").query == Query("car", **fields)


@pytest.mark.parametrize(
    "program",
    [
        "none @car",
        "new @car where",
        "new @car limit [0]",
        "new @car limit [2.5]",
        "new @car select .price .price",
        "new @car order asc .price where .fuel is [diesel]",
        "new @car where mean .price > [5]",
        "new @car where .price < ( @car select .price .year )",
        "new @car where or ( .price lower .fuel is [diesel] )",
    ],
)
def test_what_breaks_the_grammar_is_refused(program):
    with pytest.raises(Invalid):
        as_written(program)


def test_the_search_can_reach_every_written_program():
    examples = list(written_examples(Path(__file__).parents[2] / "phrasings" / "programs" / "linked.txt"))
    assert len(examples) > 500
    for example in examples:
        tokens = tokens_of(example.program, example.message)
        for length in range(len(tokens)):
            with pytest.raises(Unfinished):
                read_program(tokens[:length], _AsWritten())


@pytest.mark.parametrize(
    ("program", "whole"),
    [
        ("same @car where .colour is [red]", "@car where .fuel is [diesel] .price < [9] .colour is [red]"),
        ("same @car where .fuel is [petrol]", "@car where .price < [9] .fuel is [petrol]"),
        ("same @car where .price < [5]", "@car where .fuel is [diesel] .price < [5]"),
        ("same @car where .price > [5]", "@car where .fuel is [diesel] .price < [9] .price > [5]"),
        ("same @car select mean .price drop .price", "@car select mean .price where .fuel is [diesel]"),
        ("same @sale select count @sale", "@sale select count @sale where car.fuel is [diesel] car.price < [9]"),
        ("new @car where .colour is [red]", "@car where .colour is [red]"),
        ("none", "@car where .fuel is [diesel] .price < [9] order asc .year"),
    ],
)
def test_a_follow_up_keeps_the_filters_that_it_does_not_restate(program, whole):
    previous = as_written("new @car where .fuel is [diesel] .price < [9] order asc .year").query
    assert followed(previous, as_written(program)) == as_written(f"new {whole}").query
