"""How moves change a search."""

import pytest
from desk import DETAILS, ROUTE, where, wish

from uniconv_hf.agent.acts import NoMatch, Notice, NotUnderstood, Request
from uniconv_hf.agent.moves import Affirm, Deny, Drop, Search, Select, Sort, Unclear, Undo
from uniconv_hf.agent.record import MAX_UNDO
from uniconv_hf.decide.wishes import MAX_VALUES
from uniconv_hf.query.tree import Condition, Order

THAI, NO_ITALIAN = where("food", "in", "thai"), where("food", "not_in", "italian")
FOUR_UP = where("stars", "at_least", "4")


@pytest.mark.parametrize(
    ("domain", "turns", "names"),
    [
        ("restaurant", [wish(food="italian"), wish(area="south")], "Dune"),
        ("restaurant", [wish(food="italian"), THAI], "Basil"),
        ("restaurant", [wish(food="italian", area="south"), Drop("area")], "Alba Dune"),
        # Either
        ("restaurant", [where("food", "in", "thai", "korean")], "Basil Cedar"),
        ("restaurant", [THAI, where("food", "in", "spanish", adds=True)], "Basil Ember"),
        ("restaurant", [where("food", "in", "thai", "korean"), where("food", "not_in", "thai")], "Cedar"),
        # Negation, which an unknown cell does not meet
        ("restaurant", [NO_ITALIAN], "Basil Cedar Ember"),
        ("restaurant", [NO_ITALIAN, where("food", "not_in", "thai")], "Cedar Ember"),
        ("restaurant", [wish(food="italian"), NO_ITALIAN], "Basil Cedar Ember"),
        ("restaurant", [NO_ITALIAN, wish(food="italian")], "Alba Dune"),
        ("restaurant", [NO_ITALIAN, where("food", "in", "italian", adds=True)], "Alba Basil Cedar Dune Ember Fig"),
        ("restaurant", [wish(pricerange="cheap"), where("name", "not_in", "alba")], "Ember"),
        # Ranges
        ("hotel", [FOUR_UP], "Haven Ivy"),
        ("hotel", [where("stars", "more_than", "4")], "Haven"),
        ("hotel", [FOUR_UP, where("stars", "less_than", "5")], "Ivy"),
        ("hotel", [FOUR_UP, where("stars", "at_most", "4")], "Ivy"),
        ("hotel", [FOUR_UP, where("stars", "at_most", "3")], "Gable Juniper"),
        ("hotel", [FOUR_UP, where("stars", "at_least", "3")], "Haven Ivy Juniper"),
        ("hotel", [FOUR_UP, where("stars", "not_in", "5")], "Ivy"),
        ("hotel", [FOUR_UP, wish(stars="2")], "Gable"),
        ("hotel", [wish(stars="2"), FOUR_UP], "Haven Ivy"),
        ("attraction", [where("entrancefee", "less_than", "5")], "Meadow Nook"),
        ("train", [ROUTE, [where("leaveat", "at_least", "14:00"), where("leaveat", "at_most", "16:00")]], "TR2 TR3"),
        ("train", [ROUTE, wish(leaveat="14:00"), where("leaveat", "less_than", "09:30")], "TR1"),
        # Steps of a scale, and bounds that are measured against the row in hand
        ("restaurant", [where("pricerange", "at_most", "moderate")], "Alba Basil Dune Ember"),
        ("restaurant", [wish(area="north"), where("pricerange", "more_than")], "Fig"),
        ("restaurant", [wish(pricerange="moderate"), where("pricerange", "less_than")], "Alba Ember"),
        ("train", [ROUTE, wish(leaveat="14:00"), where("leaveat", "more_than")], "TR3 TR4"),
    ],
)
def test_wishes_merge_into_one_query(desk, domain, turns, names):
    desk.domain = domain
    for moves in turns:
        desk.say(moves)
    assert desk.matches == names.split()


@pytest.mark.parametrize(
    ("move", "state"),
    [
        (THAI, {"food": "thai"}),
        (where("food", "in", "thai", "korean"), {"food": "thai|korean"}),
        (where("pricerange", "less_than", "moderate"), {"pricerange": "cheap"}),
        (Drop("area", is_indifferent=True), {"area": "dontcare"}),
        (NO_ITALIAN, None),
    ],
)
def test_the_state_holds_what_it_can_express(desk, move, state):
    desk.say(move)
    assert desk.record.state.get("restaurant") == state


def test_a_bound_with_nothing_to_measure_against_sorts(desk):
    desk.say(where("entrancefee", "less_than", domain="attraction"))
    assert (desk.focus.query.sort, desk.offer) == (Order("entrancefee"), "Meadow")


def test_a_step_past_the_end_leaves_the_search_as_it_was(desk):
    desk.say(wish(pricerange="cheap"))
    desk.say(where("pricerange", "less_than"))
    assert (desk.act(Notice).reason, desk.matches) == ("no_further", ["Alba", "Ember"])


def test_after_a_step_past_the_end_an_invitation_names_its_row(desk):
    desk.say(wish(pricerange="cheap"))
    assert desk.say(where("pricerange", "less_than")).endswith("other wishes. Would you like me to book Alba?")


def test_details_do_not_narrow_the_search(desk):
    desk.say(THAI, DETAILS)
    assert desk.focus.query.conditions == (THAI.condition,)


def test_each_domain_keeps_its_own_wishes(desk):
    desk.say(wish("hotel", area="east"), wish("restaurant", area="south"))
    assert desk.record.state == {"hotel": {"area": "east"}, "restaurant": {"area": "south"}}
    assert desk.reply.index("Ivy") < desk.reply.index("Dune")


@pytest.mark.parametrize(
    "change", [THAI, NO_ITALIAN, Sort(Order("pricerange", True)), Select(is_other=True), Drop("food"), Drop()], ids=repr
)
def test_undo_brings_back_the_query_and_its_row(desk, change):
    desk.say(wish(food="italian"))
    query = desk.focus.query
    desk.say(change)
    desk.say(Undo())
    assert (desk.focus.query, desk.offer, "Alba" in desk.reply) == (query, "Alba", True)


def test_undo_goes_back_one_step_at_a_time_in_its_own_domain(desk):
    for moves in (wish(food="italian"), THAI, wish(food="korean"), wish("hotel", area="east")):
        desk.say(moves)
    for food in ("thai", "italian"):
        desk.say(Undo(domain="restaurant"))
        assert desk.record.state == {"restaurant": {"food": food}, "hotel": {"area": "east"}}


def test_undo_with_nothing_before_says_so(desk):
    desk.say(Undo())
    assert desk.act(Notice).reason == "no_undo"


def test_clearing_forgets_one_domains_search(desk):
    desk.say(wish("hotel", area="east"))
    desk.say(wish("restaurant", area="centre"), NO_ITALIAN, Sort(Order("pricerange")))
    desk.say(Drop())
    record = desk.record
    assert (record.state, record.conditions, record.sorts) == ({"hotel": {"area": "east"}}, {}, {})
    assert (desk.act(Notice).reason, desk.offer) == ("cleared", None)


def test_no_match_names_the_wishes_that_are_in_the_way(desk):
    desk.say(wish(food="thai", area="north", pricerange="cheap"))
    assert (desk.act(NoMatch).loosen, desk.offer) == (["pricerange"], None)


def test_a_part_that_was_left_out_is_named(desk):
    desk.say(THAI, Unclear("with a terrace"))
    assert (desk.act(NotUnderstood).text, desk.offer) == ("with a terrace", "Basil")


def test_an_aside_changes_nothing(desk):
    desk.say(THAI)
    desk.say(Unclear("will it rain", "off_topic"))
    assert (desk.record.state, desk.offer) == ({"restaurant": {"food": "thai"}}, "Basil")


@pytest.mark.parametrize(("answer", "food"), [(Affirm(), "thai"), (Deny(), None), (wish(food="korean"), "korean")])
def test_a_guess_counts_only_after_a_yes(desk, answer, food):
    desk.say(Search(), Unclear("tie", "value", "food", Condition("food", "in", ("thai",))))
    assert (desk.act(Request).column, desk.record.state) == ("food", {})
    desk.say(answer)
    assert desk.focus.values.get("food") == food


def test_a_long_conversation_keeps_only_the_latest_wishes(desk):
    for number in range(MAX_VALUES + 5):
        desk.say(where("food", "not_in", f"food {number}"))
    [condition] = desk.record.conditions["restaurant"]
    assert (len(condition.values), len(desk.record.earlier)) == (MAX_VALUES, MAX_UNDO)
