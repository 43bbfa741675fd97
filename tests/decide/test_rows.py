"""Which rows a turn speaks of."""

import pytest
from desk import DETAILS, ROUTE, Desk, table, where, wish

from uniconv_hf.agent.acts import Comparison, Differs, Listing, Notice, Request
from uniconv_hf.agent.moves import Ask, Book, Compare, List, Search, Select, Sort
from uniconv_hf.decide.rows import MAX_LISTED
from uniconv_hf.query.tree import Order
from uniconv_hf.tables import Database

MUSEUMS, ANOTHER = wish("attraction", type="museum"), Select(is_other=True)


@pytest.fixture
def crowded():
    return Desk(Database({"restaurant": [{"name": f"No {n}", "area": "north"} for n in range(2 * MAX_LISTED + 5)]}))


@pytest.mark.parametrize(
    ("search", "order", "names"),
    [
        (Search(domain="hotel"), Order("stars", True), "Haven Ivy Juniper Gable Kiln"),
        (Search(domain="hotel"), Order("stars"), "Gable Juniper Ivy Haven Kiln"),
        (wish("restaurant", area="centre"), Order("pricerange", True), "Cedar Alba"),
        (MUSEUMS, Order("entrancefee"), "Nook Loom Orrery"),
        (ROUTE, Order("price"), "TR2 TR4 TR1 TR3"),
        (ROUTE, Order("leaveat", True), "TR4 TR3 TR2 TR1"),
    ],
)
def test_a_sort_offers_the_first_row(desk, search, order, names):
    desk.say(search)
    desk.say(Sort(order))
    assert (desk.matches, desk.offer) == (names.split(), names.split()[0])


def test_a_sort_outlasts_a_change_of_wishes(desk):
    desk.say(Sort(Order("stars", True), domain="hotel"))
    desk.say(wish(area="north"))
    assert desk.offer == "Juniper"


def test_a_list_shows_the_matches_with_what_was_asked_of_them(desk):
    desk.say(MUSEUMS, List(), Ask("entrancefee"))
    assert (desk.names(desk.act(Listing).rows), desk.act(Listing).columns) == (desk.matches, ["entrancefee"])


def test_a_count_lists_no_rows(desk):
    desk.say(MUSEUMS, List(only_count=True))
    assert (desk.act(Listing).count, desk.act(Listing).rows) == (3, [])


@pytest.mark.parametrize("more", [List(), ANOTHER])
def test_pages_show_each_row_once(crowded, more):
    seen = []
    for move in (List(), more, more):
        crowded.say(wish(area="north"), move)
        seen += crowded.act(Listing).rows
    assert seen == crowded.database.rows("restaurant")


def test_a_place_counts_through_the_page_in_view(crowded):
    for move in (List(), List(), Select(1)):
        crowded.say(move)
    assert crowded.offer == f"No {MAX_LISTED + 1}"


@pytest.mark.parametrize(
    ("pick", "name"), [(Select(0), "Loom"), (Select(1), "Nook"), (Select(-1), "Orrery"), (Select(name="nook"), "Nook")]
)
def test_a_pick_takes_a_listed_row_and_keeps_the_search(desk, pick, name):
    desk.say(MUSEUMS, List())
    desk.say(pick)
    assert (desk.offer, desk.matches) == (name, ["Loom", "Nook", "Orrery"])
    assert desk.record.state == {"attraction": {"type": "museum", "name": name.lower()}}
    desk.say(Select(0))
    assert desk.offer == "Loom"


@pytest.mark.parametrize("pick", [Select(3), Select(-4), Select(name="meadow")])
def test_a_pick_outside_the_list_is_refused(desk, pick):
    desk.say(MUSEUMS, List())
    desk.say(pick)
    assert desk.act(Notice).reason == "no_such_row"


def test_places_count_through_the_offers_where_nothing_was_listed(desk):
    for moves in (MUSEUMS, ANOTHER, Select(0)):
        desk.say(moves)
    assert desk.offer == "Loom"


def test_a_new_search_forgets_the_old_list(desk):
    for moves in ([*MUSEUMS, List()], wish(area="centre"), Select(1)):
        desk.say(moves)
    assert desk.offer == "Orrery"


@pytest.mark.parametrize(
    ("move", "names"),
    [
        (Compare(Order("entrancefee")), "Nook Loom Orrery"),
        (Compare(Order("entrancefee", True), positions=(0, 1)), "Loom Nook"),
        (Compare(Order("entrancefee"), names=("orrery", "loom")), "Loom Orrery"),
    ],
)
def test_a_comparison_puts_the_winner_first_and_in_hand(desk, move, names):
    desk.say(MUSEUMS, List())
    desk.say(move)
    assert (desk.names(desk.act(Comparison).rows), desk.offer) == (names.split(), names.split()[0])


def test_a_tie_has_no_winner(desk):
    desk.say(ROUTE, List())
    desk.say(Compare(Order("duration"), positions=(0, -1)))
    assert (desk.act(Comparison).is_tie, desk.offer) == (True, None)


def test_an_unknown_cell_neither_wins_nor_loses(desk):
    desk.say(Compare(Order("stars"), names=("ivy", "kiln"), domain="hotel"))
    assert (desk.act(Comparison).order, desk.offer) == (None, None)


def test_an_open_comparison_is_of_what_differs(desk):
    desk.say(Compare(names=("alba", "dune")))
    assert desk.act(Comparison).columns[:2] == ["pricerange", "area"]


def test_one_row_cannot_be_compared(desk):
    desk.say(wish(food="thai"), Compare())
    assert desk.act(Notice).reason == "too_few"


def test_another_goes_through_every_match(desk):
    offers = []
    for moves in (MUSEUMS, ANOTHER, ANOTHER):
        desk.say(moves)
        offers.append(desk.offer)
    assert offers == ["Loom", "Nook", "Orrery"]


def test_another_says_when_there_is_none(desk):
    desk.say(wish(food="thai"))
    desk.say(ANOTHER)
    assert (desk.act(Notice).reason, desk.offer) == ("no_other", "Basil")


def test_a_row_that_is_turned_down_by_name_is_replaced(desk):
    desk.say(wish(food="italian"))
    desk.say(where("name", "not_in", "alba"))
    assert desk.offer == "Dune"


def test_of_a_name_and_a_wish_the_newer_wins(desk):
    desk.say(wish(food="thai"))
    desk.say(wish(name="alba"))
    assert (desk.offer, desk.act(Differs).columns) == ("Alba", ["food"])
    desk.say(wish(food="korean"))
    assert (desk.offer, desk.record.state) == ("Cedar", {"restaurant": {"food": "korean"}})


@pytest.mark.parametrize(
    ("search", "moves"),
    [
        (wish(food="thai"), [*wish(name="alba"), Compare(names=("cedar", "dune"))]),
        (wish("train", day="friday"), wish(trainid="tr1")),
    ],
)
def test_a_name_that_differs_from_the_wishes_needs_no_row_in_hand(desk, search, moves):
    desk.say(search)
    assert desk.say(moves)


def test_one_of_several_rows_of_a_name_is_chosen_before_it_is_booked():
    desk = Desk(Database({"restaurant": table("name area", "Pizza Co,north", "Pizza Co,south")}))
    desk.say(wish(name="pizza co"), DETAILS, Book())
    assert (desk.act(Request).column, desk.requests) == ("area", [])
    assert "in the south" in desk.say(wish(area="south"), Book(is_answer=True))
    assert [request.row["area"] for request in desk.requests] == ["south"]


def test_the_namesake_that_is_booked_is_the_one_that_was_offered_last():
    desk = Desk(
        Database({"restaurant": table("name food address", "Pizza Co,italian,1 A St", "Pizza Co,italian,2 B St")})
    )
    desk.say(wish(food="italian"), DETAILS)
    desk.say(ANOTHER, Book())
    assert desk.requests == []
    desk.say(Book())
    assert [request.row["address"] for request in desk.requests] == ["2 B St"]
