"""The plain sentences for each act."""

from datetime import date
from typing import get_args

import pytest
from desk import DETAILS, ROUTE, TOWN, Desk, where, wish

from uniconv_hf.agent import acts as a
from uniconv_hf.agent import moves as m
from uniconv_hf.agent.booked import Booked
from uniconv_hf.agent.booking import Booking, BookingRefused
from uniconv_hf.query.tree import Condition, Count, Field, Order, Query
from uniconv_hf.respond.describing import Writer
from uniconv_hf.respond.filling import fill_all
from uniconv_hf.respond.plain import Plain
from uniconv_hf.tables import Database

ALBA, BASIL, CEDAR, DUNE = TOWN["restaurant"][:4]
TABLE = {"bookpeople": "1", "bookday": "friday", "booktime": "19:00"}
THAI, PRICE = Condition("food", "in", ("thai",)), Order("pricerange")
BOOKED = Booked(key="k", domain="restaurant", row=ALBA, details=TABLE, values={"ref": "r1"}, date=date(2027, 1, 8))
TOLD = "Alba for 1 person at 19:00 on Friday 8 January 2027 (reference r1)"
AREA = Field("restaurant", "area")
AREAS = Query("restaurant", (THAI,), select=(AREA,), distinct=True)
WORDINGS = [
    (a.Unavailable(domain="restaurant", obstacle="closed", when="on Monday"), "Sorry, we are closed on Monday."),
    (
        a.Openings(domain="restaurant", openings=[], choices=["9:00", "9:30"], why="instead"),
        "I can offer: (1) 9:00; (2) 9:30. Which would you like?",
    ),
    (a.Offer(row=ALBA), "I have found Alba."),
    (a.Offer(row=ALBA, order=PRICE), "Alba has the lowest price range (cheap)."),
    (a.Listing(count=1), "There is 1 match."),
    (a.Listing(count=5, rows=[ALBA, BASIL]), "There are 5 matches: Alba, Basil and 3 more."),
    (
        a.Listing(count=3, rows=[ALBA, BASIL], first=1, columns=["area"]),
        "Next are: Alba (area centre) and Basil (area north).",
    ),
    (a.Comparison(rows=[ALBA, DUNE], columns=["phone"]), "Alba: phone number 101. Dune: phone number unknown."),
    (
        a.Comparison(rows=[ALBA, CEDAR], columns=[], order=PRICE),
        "Alba has the lower price range: cheap, against expensive for Cedar.",
    ),
    (
        a.Comparison(rows=[BASIL, DUNE], columns=[], order=PRICE, is_tie=True),
        "Basil and Dune have the same price range: moderate.",
    ),
    (a.Inform(columns=["phone", "postcode"]), "The phone number for Alba is 101. I don't know the postcode."),
    (a.Inform(columns=["area"], holds=False), "No, the area for Alba is centre."),
    (a.Differs(row=ALBA, columns=["food", "area"]), "Alba differs in food type and area from what you asked for."),
    (a.Request(column="bookday"), "Which day would you like?"),
    (a.Request(column="food", guess=THAI), "Did you mean Thai?"),
    (
        a.Result(question=AREAS, terms=(AREA, Count("restaurant")), count=3, values=[("north", 2), ("west", 1)]),
        "For restaurants serving Thai food, area has 3 values: north (2), west (1) and 1 more.",
    ),
    (a.Choose(readings=(), queries=(), choices=["this", "that"]), "Which of these do you mean: (1) this; (2) that?"),
    (
        a.Gloss(text="near", conditions=[Condition("area", "not_in", ("west",))]),
        'I take "near" to mean area other than west.',
    ),
    (a.Invite(), "Would you like me to book it?"),
    (a.Propose(row=ALBA, details=TABLE), "Shall I book Alba for 1 person at 19:00 on Friday?"),
    (
        a.Confirm(row=ALBA, details=TABLE, values={"ref": "r1"}),
        "I have booked Alba for 1 person at 19:00 on Friday. Your reference number is r1.",
    ),
    (a.Failure(reason="We are full!"), "Sorry, I could not book Alba. We are full!"),
    (
        a.NoMatch(conditions=[THAI, Condition("area", "not_in", ("north", "west"))]),
        "Sorry, I found no restaurant serving Thai food with area other than north or west.",
    ),
    (a.NotKnown(topic="gluten free"), 'I don\'t know about "gluten free", as I have no information on it.'),
    (a.NotKnown(columns=["postcode"]), "I have no information on postcode."),
    (a.NotUnderstood(text="a view"), 'I have no information on "a view", so I left that out.'),
    (
        a.NotUnderstood(text="teatime", column="booktime"),
        'I didn\'t understand "teatime" as the booking time. The booking time must be from 00:00 to 24:00.',
    ),
    (a.AskContact(field="phone"), "What is your phone number?"),
    (a.ProposeCancel(bookings=[BOOKED]), f"Shall I cancel {TOLD}?"),
    (a.Which(bookings=[BOOKED] * 2, purpose="change"), f"Which booking would you like to change: {TOLD}, or {TOLD}?"),
    (a.Standing(booking=BOOKED.model_copy(update={"status": "cancelled"}), is_new=True), f"I have cancelled {TOLD}."),
    (a.Handed(), "I have passed you to a person."),
    (a.Notice(reason="no_other"), "Alba is the only restaurant that matches."),
    (a.Prompt(how="goodbye"), "Goodbye."),
]
HOSTILE = ["[phone]", "[name__0] [__1]", r"{noun} {} \1 \g<0>", "a apple -s , i"]


@pytest.fixture
def desk():
    return Desk()


def worded(desk, act):
    plain = Plain(desk.decide(wish(name="alba")), desk.database)
    return fill_all(plain.words(act.model_copy(update={"domain": "restaurant"})), "restaurant", desk.database)


@pytest.mark.parametrize(("act", "text"), WORDINGS, ids=[act.kind for act, _ in WORDINGS])
def test_an_act_has_plain_words(desk, act, text):
    assert worded(desk, act) == text


def test_every_act_and_every_notice_is_worded(desk):
    assert {type(act) for act, _ in WORDINGS} == set(get_args(get_args(a.Act)[0])) - {a.Summary}
    texts = {worded(desk, a.Notice(reason=reason)) for reason in get_args(a.Reason)}
    assert len(texts) == len(get_args(a.Reason))
    assert all(text[0].isupper() and text.endswith((".", "?")) for text in texts)


@pytest.mark.parametrize(
    ("moves", "words"),
    [
        ([where("stars", "at_least", "4", domain="hotel")], "I suggest Haven, with star rating 5."),
        ([where("entrancefee", "more_than", "20", domain="attraction")], "with entrance fee above 20 pounds."),
        ([*ROUTE, where("leaveat", "less_than", "09:00")], "with departure time before 09:00."),
        ([*ROUTE[:2], m.Drop("day", True)], "departure time 09:15, arrival time 09:55 and day Monday."),
        ([*ROUTE, *wish(bookpeople="3"), m.Ask("price"), m.Suppose()], "At that price each, 3 come to 30.30 pounds."),
        ([*ROUTE, *wish(bookpeople="2"), m.Book()], "TR1 at 09:15 from Wrenmouth to Oxbury for 2 people on Monday?"),
        ([*wish("hotel", name="ivy"), m.Ask("parking")], "Yes, it has parking."),
        (wish("hotel", name="kiln", parking="yes"), "I don't know the parking for Kiln."),
        ([*wish(name="alba"), *DETAILS, m.Book(), m.Ask(topic="parking")], 'REF1. I don\'t know about "parking"'),
        ([m.Unclear("soho", "value", "area")], "The area can be centre, north, south or west."),
        ([m.Greet()], "I can help you find a restaurant, a hotel, an attraction, a train or a taxi."),
    ],
)
def test_a_reply_gives_what_the_user_needs_to_check_it(desk, moves, words):
    assert words in desk.say(moves)


def test_a_summary_of_several_rows_takes_no_singular_phrase(desk):
    reply = desk.say(wish("hotel", type="guesthouse"), m.Summarise("stars", "mean"))
    assert "of the 2 hotels with type guesthouse is 3" in reply


@pytest.mark.parametrize(("label", "words"), [("seats", "try different seats?"), ("class", "try a different class?")])
def test_a_plural_label_takes_no_article(desk, monkeypatch, label, words):
    plain = Plain(desk.decide(wish(name="alba")), desk.database)
    monkeypatch.setattr(Writer, "label", lambda *_: label)
    question = plain.loosen(a.NoMatch(domain="restaurant", loosen=["area"]))
    assert fill_all([question], "restaurant", desk.database).endswith(words)


def test_a_confirmation_names_the_route_and_the_day(desk):
    desk.say(ROUTE, wish(bookpeople="2"), m.Book())
    assert "booked TR1 at 09:15 from Wrenmouth to Oxbury for 2 people on Monday." in desk.say(m.Affirm())


@pytest.mark.parametrize(
    "move", [m.Ask("parking"), m.Ask("stars", whether=Condition("stars", "in", ("4",))), m.Ask(topic="dogs")]
)
def test_what_the_table_lacks_gets_neither_yes_nor_no(desk, move):
    desk.say(wish("hotel", name="kiln"))
    assert desk.say(move).startswith("I don't know")


@pytest.mark.parametrize(
    ("operator", "value", "answer"),
    [("in", "4", "Yes"), ("in", "3", "No"), ("at_least", "3", "Yes"), ("more_than", "4", "No"), ("not_in", "4", "No")],
)
def test_a_yes_or_no_is_the_tables(desk, operator, value, answer):
    desk.say(wish("hotel", name="ivy"))
    assert desk.say(m.Ask("stars", whether=Condition("stars", operator, (value,)))).startswith(f"{answer}, ")


@pytest.mark.parametrize("text", HOSTILE)
@pytest.mark.parametrize(
    "moves",
    [[m.Select(0)], [m.List()], [m.Compare()], [m.Ask("address")], [*DETAILS, m.Book()]],
    ids=lambda own: own[-1].kind,
)
def test_a_cell_is_never_read_as_a_template(moves, text):
    rows = [{"name": f"{name} {text} Bar", "address": f"At {text}", "area": "north", "phone": "777"} for name in "XY"]
    reply = Desk(Database({"restaurant": rows})).say(wish(area="north"), moves)
    assert (f"X {text} Bar" in reply, "777" in reply) == (True, False)


@pytest.mark.parametrize("text", HOSTILE)
def test_a_users_words_are_never_read_as_a_template(desk, text):
    desk.say(wish(name="alba"))
    for move in (m.Unclear(text), m.Unclear(text, "value", "booktime"), m.Ask(topic=text)):
        assert not any(mark in desk.say(move) for mark in ("101", "[", "{", "\\"))
    assert text in desk.say(wish(food=text)).lower()


def test_a_quotation_is_kept_short(desk):
    assert len(desk.say(m.Unclear("very " * 200))) < 250


@pytest.mark.parametrize("text", HOSTILE)
def test_a_callbacks_words_are_never_read_as_a_template(desk, text):
    desk.result = BookingRefused(f"No {text}")
    assert f"No {text}." in desk.say(wish(name="alba"), DETAILS, m.Book())
    desk.result = Booking(text, note=text)
    assert f"is {text}." in desk.say(m.Book())
    assert desk.wording.notes == [text]
