"""The packaged model on a builder's tables, with no training."""

from datetime import date

import pytest

from uniconv_hf import Agent, Booking, Database, UniConvError

ROWS = [
    {"Restaurant": "Café Zbur", "Cuisine": "Georgian", "Price": "Cheap", "Location": "Soho", "Tel": "020 7946 0001"},
    {"Restaurant": "Old Kiln", "Cuisine": "Italian", "Price": "Expensive", "Location": "Bell Quay", "Tel": ""},
    {"Restaurant": "Nonna Pia", "Cuisine": "Italian", "Price": "Cheap", "Location": "Soho", "Tel": "020 7946 0003"},
]


@pytest.fixture
def own(agent):
    def make(tables=None, **options):
        return Agent(agent.network, None, Database(tables or {"restaurant": ROWS}), **options)

    return make


def test_only_domains_that_have_what_they_need_are_offered(own, agent):
    assert agent.domains == ["attraction", "hotel", "restaurant", "taxi", "train"]
    assert own({"restaurant": ROWS, "hotel": [], "train": [{"trainid": "T1"}]}).domains == ["restaurant"]
    assert own(book=lambda _: Booking("R")).domains == ["restaurant"]
    assert own(book=lambda _: Booking("R"), domains=["restaurant", "taxi"]).domains == ["restaurant", "taxi"]
    assert own(book=lambda _: Booking("R"), domains=["restaurant"]).greeting == "I can help you find a restaurant."
    with pytest.raises(UniConvError, match="'hotel'"):
        own(domains=["hotel"])
    for message in ("I need a cheap hotel.", "Book me a taxi from Old Kiln to Nonna Pia at 17:15."):
        turn = own().conversation().say(message)
        assert ("cannot" in turn.reply, turn.booking, turn.matches) == (True, None, [])


@pytest.mark.parametrize(
    ("message", "state", "names"),
    [
        ("I'd like Georgian food.", {"food": "georgian"}, ["Café Zbur"]),
        ("An Italian restaurant in Soho.", {"food": "italian", "area": "soho"}, ["Nonna Pia"]),
        ("Is there a restaurant in Bell Quay?", {"area": "bell quay"}, ["Old Kiln"]),
        ("I need somewhere expensive.", {"pricerange": "expensive"}, ["Old Kiln"]),
        ("Tell me about cafe zbur", {"name": "café zbur"}, ["Café Zbur"]),
    ],
)
def test_its_own_values_are_heard(own, message, state, names):
    turn = own().conversation().say(message)
    assert (turn.state, [row["name"] for row in turn.matches]) == ({"restaurant": state}, names)


@pytest.mark.parametrize("message", ["Is there a later one?", "Anything later?"])
def test_a_comparative_goes_on_from_the_offer_beside_a_column_that_the_tracker_lacks(own, message):
    route = {"departure": "ely", "destination": "cambridge", "day": "monday", "catering": "trolley"}
    rows = [
        route | {"trainid": "TR1000", "leaveat": "09:00", "arriveby": "09:20"},
        route | {"trainid": "TR2000", "leaveat": "11:00", "arriveby": "11:20"},
    ]
    chat = own({"train": rows}).conversation()
    assert chat.say("A train from Ely to Cambridge on Monday, after 8am.").offered["trainid"] == "TR1000"
    assert [row["trainid"] for row in chat.say(message).matches] == ["TR2000"]


def test_leading_zeros_survive_and_an_empty_cell_is_not_known(own):
    assert "020 7946 0001" in own().conversation().say("What is the phone number of Café Zbur?").reply
    reply = own().conversation().say("What is the phone number of the restaurant Old Kiln?").reply
    assert not any(map(str.isdigit, reply))
    assert any(words in reply for words in ("n't", "not "))


def test_a_wish_with_no_column_is_said_to_be_unchecked(own):
    turn = (
        own({"restaurant": [{"name": "Old Kiln", "food": "italian"}]}).conversation().say("Italian food in the north.")
    )
    assert (turn.reply.startswith("I have no information on area."), turn.match_count) == (True, 1)
    assert "north" not in turn.reply


@pytest.mark.parametrize(
    ("messages", "day"),
    [
        (["Book Old Kiln for 2 people tomorrow at 7pm."], "saturday"),
        (["Book a table at Old Kiln for two tonight at 8."], "friday"),
        (["Can you help me find an Italian restaurant today?", "Thanks, that's all for today."], None),
    ],
)
def test_tomorrow_is_a_day_of_the_week(own, messages, day):
    chat = own(today=lambda: date(2027, 1, 1)).conversation()
    assert [chat.say(message) for message in messages][-1].state["restaurant"].get("bookday") == day


def test_an_unknown_station_gets_the_known_ones(agent):
    reply = agent.conversation().say("I need a train from Wrenmouth to Norwich on Monday.").reply
    assert all(station in reply for station in ("Kestrel Bay", "Tolvey Airport"))


def test_a_booking_carries_no_earlier_wish_that_its_row_does_not_meet(agent, tmp_path):
    (tmp_path / "boats.csv").write_text("Name,Type\nKingfisher,launch\nOtter,canoe\nHeron,canoe\n")
    (tmp_path / "schema.yaml").write_text("format_version: 2\ndomains:\n  boat:\n    booking: [booking_date]\n")
    requests = []
    chat = Agent.from_model(agent.network, None, tmp_path, requests.append, contact=["name"]).conversation()
    for message in ("A canoe, please.", "Book the Kingfisher tomorrow, I am Oz Li", "Yes"):
        chat.say(message)
    assert [(list(r.slots), r.contact) for r in requests] == [(["name", "booking_date"], {"name": "Oz Li"})]


@pytest.mark.parametrize("said", ["guesthouses", "guest houses"])
def test_a_variant_of_a_listed_value_is_kept_as_that_value(agent, said):
    turn = agent.conversation().say(f"average stars of {said}")
    assert (turn.state, "type guesthouse is" in turn.reply) == ({"hotel": {"type": "guesthouse"}}, True)
