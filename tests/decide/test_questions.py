"""Filters, computed questions and doubt, from moves to replies and answers."""

import json
from dataclasses import asdict
from types import SimpleNamespace

import pytest
from desk import DETAILS, ROUTE, Desk, where, wish

from uniconv_hf import Database, UniConvError
from uniconv_hf.agent.acts import Choose, Propose
from uniconv_hf.agent.moves import (
    Affirm,
    Ask,
    Book,
    Close,
    Compute,
    Deny,
    Doubt,
    Drop,
    List,
    Narrow,
    Search,
    Select,
    Sort,
    Summarise,
    Unclear,
    Undo,
)
from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.cli.chat import _shown
from uniconv_hf.errors import QueryTooLarge
from uniconv_hf.query import (
    Aggregate,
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
from uniconv_hf.serve.conversations import StoredConversation
from uniconv_hf.serve.view import removal, view

CARS = """Model,Make,Year,Price,Fuel,Sold,Owner,Extras
Rio,Kia,2016,"£4,500",Petrol,2025-03-01,Ann,alarm; radio
Rio,Kia,2020,"£9,000",Diesel,2026-01-10,Bo,alarm; tow bar
Ka,Ford,2015,"£2,100",Petrol,2025-07-04,Ann,radio
Focus,Ford,2019,"£9,000",Diesel,2026-02-11,Cy,alarm; radio
Panda,Fiat,2018,,Petrol,2026-05-30,Cy,tow bar; radio
Leon,Seat,2021,"£12,400",Diesel,2026-06-02,Ann,alarm
"""
OWNERS = "Name,Town\nAnn,Ripon\nBo,[town] {0}\nCy,Leeds\nDi,Ripon\n"
SCHEMA = """domains:
  car:
    {key: model, title: [], booking: [date], shown: [year, price],
     slots: {owner: {refers_to: owner.name}, extras: {kind: list}}}
"""
MODEL, MAKE, YEAR, PRICE, SOLD = (Field("car", column) for column in ("model", "make", "year", "price", "sold"))
TOWN, CARS_COUNTED, MEAN = Field("owner", "town"), Count("car"), Aggregate("mean", PRICE)
DIESEL, DAY = where("fuel", "in", "diesel"), where("date", "in", "2027-01-08")


def of(table, column, operator, *values):
    return Where(table, Condition(column, operator, values))


def shape(*select, **fields):
    return Compute(Query("car", select=select, **fields))


EITHER = AnyOf((of("car", "fuel", "in", "diesel"), of("car", "make", "in", "fiat")))
RIPON = of("owner", "town", "in", "ripon")
BOTH = [DIESEL, where("make", "in", "fiat")]
DOUBT = Doubt(
    ((Narrow(EITHER),), tuple(BOTH)),
    (Query("car", filters=(EITHER,)), Query("car", tuple(move.condition for move in BOTH))),
)


@pytest.fixture
def desk(tmp_path):
    for name, text in (("cars.csv", CARS), ("owners.csv", OWNERS), ("schema.yaml", SCHEMA)):
        (tmp_path / name).write_text(text, encoding="utf-8")
    desk = Desk(Database.open(tmp_path), untrained=True)
    desk.domain = "car"
    return desk


def first_cells(turn):
    return [row[0] for row in turn.answer.rows]


def test_a_filter_lasts_until_it_is_replaced_dropped_or_undone(desk):
    assert "4 cars with fuel Diesel or make Fiat:" in desk.turn(Narrow(EITHER)).reply
    assert first_cells(desk.turn(Narrow(RIPON))) == ["Leon"]
    assert first_cells(desk.turn(Narrow(of("owner", "town", "in", "leeds")))) == ["Focus", "Panda"]
    assert first_cells(desk.turn(where("year", "at_least", "2019"))) == ["Focus"]
    assert first_cells(desk.turn(Undo())) == ["Focus", "Panda"]
    assert first_cells(desk.turn(Drop("owner.town"))) == ["Rio", "Focus", "Panda", "Leon"]
    assert desk.turn(Drop("fuel")).match_count == 6
    assert desk.turn(Undo()).match_count == 4


def test_filters_of_one_message_all_hold(desk):
    towns = [
        Narrow(Linked(Query("car", (Condition("make", "in", (make,)),))), domain="owner") for make in ("kia", "ford")
    ]
    assert first_cells(desk.turn(towns)) == ["Ann"]
    assert first_cells(desk.turn(Search("whole"), Narrow(Not(Linked(Query("car")))))) == ["Di"]


def test_a_row_under_a_filter_is_picked_and_booked(desk):
    desk.turn(Narrow(RIPON))
    assert desk.turn(Select(1), Ask("year")).answer.rows == [(2015,)]
    desk.turn(Book(), DAY)
    assert desk.booked == ["Ka"]


def test_the_terminal_and_the_page_show_a_filter_and_the_page_removes_it(desk):
    turn = desk.turn(Narrow(EITHER), Narrow(RIPON))
    assert "car: fuel diesel or make fiat, owner's town ripon" in _shown(turn, desk.database.schema).plain
    assert json.loads(json.dumps(asdict(turn)))["answer"]["rows"] == [["Leon", 2021, 12400]]
    page = view(StoredConversation("ann", {}, 0, []), desk.record, SimpleNamespace(database=desk.database, domains=[]))
    assert [own.text for own in page.wishes] == ["fuel Diesel or make Fiat", "owner's town Ripon"]
    assert page.matches.count == 1
    message, move = removal("car", page.wishes[1].column, desk.record, desk.database)
    assert (message, desk.turn(move).query.filters) == ("Forget owner's town Ripon.", (EITHER,))


def test_no_match_states_the_filter_and_has_no_rows(desk):
    turn = desk.turn(Narrow(RIPON), where("make", "in", "fiat"))
    assert turn.reply.startswith("Sorry, I found no car with make Fiat and with owner's town Ripon.")
    assert turn.answer.rows == desk.turn(shape(MEAN)).answer.rows == []
    assert desk.turn(List(only_count=True)).answer.rows == desk.turn(shape(CARS_COUNTED)).answer.rows == [(0,)]


@pytest.mark.parametrize(
    ("moves", "models"),
    [
        ([where("price", "is_empty")], ["Panda"]),
        ([where("price", "is_filled"), where("fuel", "in", "petrol")], ["Rio", "Ka"]),
        ([where("model", "contains", "a"), where("model", "contains", "n")], ["Panda"]),
        ([where("model", "starts_with", "r"), where("model", "ends_with", "o")], ["Rio", "Rio"]),
        ([Sort(Order("model"))], ["Focus"]),
        ([Sort(Order("model", True)), List(limit=3)], ["Rio", "Rio", "Panda"]),
        ([Narrow(Compared(PRICE, "more_than", Query("car", select=(MEAN,))))], ["Rio", "Focus", "Leon"]),
    ],
)
def test_a_search_is_answered_with_its_rows(desk, moves, models):
    turn = desk.turn(moves)
    assert first_cells(turn) == models
    assert len(turn.answer.columns) <= 4 and turn.sql.startswith(("SELECT", "WITH"))


def test_the_answer_has_every_match_and_only_the_asked_columns(desk):
    desk.database.add("car", *({"Model": f"M{at}", "Year": "1999"} for at in range(1100)))
    turn = desk.turn(where("year", "in", "1999"), Ask("year"))
    assert (turn.answer.columns, turn.answer.rows) == (["year"], [(1999,)] * 1000)
    assert "and 1,095 more" in turn.reply
    assert "and 1,080 more" in desk.turn(shape(MODEL, Arithmetic("+", YEAR, 1.0))).reply
    assert desk.turn(Select(2), Ask("model")).answer.rows == [("M2",)]


def test_the_record_keeps_the_whole_question_through_asides(desk):
    assert desk.turn(DIESEL, Sort(Order("price", True)), Ask("year")).answer.rows == [(2021,)]
    question = Query("car", (DIESEL.condition,), Order("price", True), select=(YEAR,), limit=1)
    assert desk.record.question == question
    assert desk.turn(Close()).answer is desk.turn(Unclear("rain", "off_topic")).answer is None
    assert desk.record.question == question


def test_a_question_to_the_whole_table_forgets_the_row_in_hand(desk):
    desk.turn(Sort(Order("year")))
    assert desk.turn(Ask("year")).answer.rows == [(2015,)]
    assert len(desk.turn(Search("whole"), Ask("year")).answer.rows) == 6


def test_a_new_search_does_not_ask_again_what_was_asked_of_a_named_row(desk):
    desk.turn(where("model", "in", "panda"), Ask("year"))
    assert first_cells(desk.turn(Narrow(RIPON))) == ["Rio", "Ka", "Leon"]


def test_a_narrowed_question_keeps_the_named_row(desk):
    desk.turn(where("model", "in", "leon"))
    assert desk.turn(Search(), Narrow(RIPON), Ask("year")).answer.rows == [(2021,)]


def test_columns_are_asked_of_just_the_first_few(desk):
    desk.turn(Sort(Order("year")), List(limit=2))
    assert desk.turn(Ask("make")).answer.rows == [("Ford",), ("Kia",)]


@pytest.mark.parametrize(
    ("moves", "rows", "reply"),
    [
        (
            [shape(Aggregate("median", PRICE))],
            [(9000,)],
            "The median price of the 5 cars is £9,000, leaving out 1 without one.",
        ),
        (
            [DIESEL, shape(Aggregate("lowest", YEAR), CARS_COUNTED)],
            [(2019, 3)],
            "The lowest year is 2019 and the number of cars is 3, for the 3 cars with fuel Diesel.",
        ),
        (
            [shape(Share(of("car", "fuel", "in", "diesel")))],
            [(50,)],
            "Of the 6 cars, 50% have fuel Diesel.",
        ),
        (
            [shape(DatePart("year", SOLD), CARS_COUNTED, groups=(DatePart("year", SOLD),))],
            [(2025, 2), (2026, 4)],
            "2025 (2) and 2026 (4).",
        ),
        (
            [DIESEL, Summarise("price", "mean", "make")],
            [("Seat", 12400), ("Ford", 9000), ("Kia", 9000)],
            "the average price by make is Seat (£12,400)",
        ),
        (
            [Summarise("extras", "kinds")],
            [("alarm",), ("radio",), ("tow bar",)],
            "alarm (4), radio (4) and tow bar (2).",
        ),
        (
            [shape(MAKE, groups=(MAKE,), ranks=(Rank(CARS_COUNTED, True),), limit=1)],
            [("Ford",)],
            "Among the 6 cars, Ford has the highest number of cars, 2. One more is tied with it.",
        ),
        (
            [DIESEL, shape(MODEL, TOWN)],
            [("Rio", "[town] {0}"), ("Focus", "Leeds"), ("Leon", "Ripon")],
            "(1) Rio (owner's town [town] {0}); (2)",
        ),
        (
            [shape(MAKE, groups=(MAKE,), having=(Compared(CARS_COUNTED, "more_than", 2.0),))],
            [],
            "I found nothing for each make of cars",
        ),
    ],
)
def test_a_computed_question_is_answered_and_worded(desk, moves, rows, reply):
    turn = desk.turn(moves)
    assert turn.answer.rows == rows
    assert reply in turn.reply


def test_a_figure_is_of_exactly_what_was_asked(desk):
    assert desk.turn(where("model", "in", "ka"), DIESEL, List(only_count=True)).answer.rows == [(0,)]


def test_a_computed_row_is_in_hand_and_is_proposed_among_namesakes(desk):
    assert first_cells(desk.turn(shape(ranks=(Rank(YEAR, True),), limit=1, offset=1))) == ["Rio"]
    desk.turn(Book(is_plain=False), DAY)
    desk.turn(Affirm())
    assert [request.row["year"] for request in desk.requests] == ["2020"]


def test_the_best_of_each_group_can_be_counted_through(desk):
    models = first_cells(desk.turn(shape(ranks=(Rank(YEAR),), limit=1, per=MAKE)))
    assert sorted(models) == ["Ka", "Leon", "Panda", "Rio"]
    assert desk.turn(Select(2), Ask("model")).answer.rows == [(models[2],)]


def test_doubt_offers_its_readings_and_changes_nothing(desk):
    desk.turn(Sort(Order("price")))
    before = desk.record.model_dump(exclude={"acts", "question", "turns", "ages"})
    turn = desk.turn(Search("whole"), DOUBT)
    assert turn.choices == ["cars with fuel Diesel or make Fiat", "cars with fuel Diesel and make Fiat"]
    assert turn.reply == f"Which of these do you mean: (1) {turn.choices[0]}; (2) {turn.choices[1]}?"
    assert (turn.awaiting, turn.answer, desk.record.question) == ("choice", None, DOUBT.queries[0])
    assert desk.record.model_dump(exclude={"acts", "question", "turns", "ages"}) == before
    [stored] = ConversationRecord.from_json(desk.record.to_json()).acts
    assert stored == desk.act(Choose)
    assert desk.turn(list(stored.readings[0])).match_count == 4


def test_a_no_to_one_reading_is_asked_to_rephrase(desk):
    doubt = Doubt(DOUBT.readings[:1], DOUBT.queries[:1])
    assert desk.turn(doubt).reply == "Did you mean cars with fuel Diesel or make Fiat?"
    assert desk.turn(Deny()).reply == "All right, could you put it another way?"


@pytest.mark.parametrize("aside", [DOUBT, Unclear("why", "beyond")])
def test_a_yes_after_a_question_back_books_nothing(desk, aside):
    desk.turn(where("model", "in", "leon"), Book(is_plain=False), DAY)
    desk.turn(aside)
    desk.turn(Affirm())
    assert desk.act(Propose) and not desk.requests


def test_a_chosen_reading_is_no_consent(desk):
    leon = where("model", "in", "leon")
    desk.turn(Doubt(((leon, DAY, Book()),), (Query("car", (leon.condition,)),)))
    desk.turn(list(desk.act(Choose).readings[0]))
    assert desk.act(Propose) and not desk.requests


def test_a_question_beyond_any_query_is_told_what_can_be_done(desk):
    turn = desk.turn(Search("whole"), Unclear("why", "beyond"))
    assert turn.reply.startswith("Sorry, I cannot work that out. I can search") and turn.answer is None


@pytest.mark.parametrize(("error", "words"), [(QueryTooLarge, "too much time"), (UniConvError, "could not work that")])
def test_a_query_that_fails_leaves_the_search_as_it_was(desk, monkeypatch, error, words):
    desk.turn(DIESEL, Sort(Order("price")))
    before = desk.record.model_dump(exclude={"acts", "turns", "ages"})

    def fail(*_):
        raise error("It failed.")

    monkeypatch.setattr(Database, "run", fail)
    turn = desk.turn(Search("whole"), Narrow(RIPON), shape(MEAN))
    assert words in turn.reply and turn.answer is None
    assert desk.record.model_dump(exclude={"acts", "turns", "ages"}) == before


def test_a_trained_domain_has_answers_and_filters_too():
    desk = Desk()
    assert first_cells(desk.turn(wish(pricerange="cheap"))) == ["Alba", "Ember"]
    assert desk.turn(Ask("phone")).answer.rows == [("101",)]
    either = AnyOf((of("restaurant", "food", "in", "thai"), of("restaurant", "area", "in", "west")))
    assert desk.turn(Narrow(either)).offered["name"] == "Ember"
    assert desk.turn(DETAILS, Book()).booking and desk.booked == ["Ember"]
    assert desk.turn(ROUTE[:1]).answer is None
    assert "is 9.82 pounds" in desk.turn(ROUTE, Summarise("price", "mean")).reply
