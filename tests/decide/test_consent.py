"""When the callback runs."""

import pytest
from desk import DETAILS, ROUTE, TAXI, Desk, where, wish

from uniconv_hf.agent.acts import Confirm, Failure, Invite, Notice, Propose, Request
from uniconv_hf.agent.booking import Booking, BookingRefused
from uniconv_hf.agent.moves import (
    Affirm,
    Ask,
    Book,
    Cancel,
    Change,
    Close,
    Deny,
    Drop,
    Greet,
    List,
    Select,
    Status,
    Suppose,
    Unclear,
    Undo,
)
from uniconv_hf.agent.record import ConversationRecord

ITALIAN, ANSWER, EIGHT = wish(food="italian"), Book(is_answer=True), wish(booktime="20:00")


@pytest.fixture
def offered(desk):
    desk.say(ITALIAN)
    return desk


@pytest.fixture
def proposed(offered):
    offered.say(DETAILS)
    assert offered.act(Propose)
    return offered


@pytest.fixture
def booked(offered):
    offered.say(DETAILS, Book())
    offered.result = Booking("REF2")
    return offered


def test_a_plain_request_books_in_one_turn(booked):
    [request] = booked.requests
    assert (request.conversation_id, request.domain, request.row["name"]) == (booked.record.id, "restaurant", "Alba")
    assert request.slots == {"food": "italian", "bookpeople": "2", "bookday": "friday", "booktime": "19:00"}
    assert booked.act(Confirm).values == {"ref": "REF1"}


@pytest.mark.parametrize(("moves", "name"), [([*wish(name="cedar"), *DETAILS], "Cedar"), (TAXI, None)])
def test_a_named_row_or_a_domain_without_rows_needs_no_offer(desk, moves, name):
    desk.say(moves, Book())
    assert desk.booked == [name]


@pytest.mark.parametrize(
    "moves",
    [
        [],
        [Suppose()],
        [Book(), Suppose()],
        [Book(is_plain=False)],
        [Book(is_plain=False, is_hedged=True)],
        [Book(), Unclear("if it has a terrace")],
        [Book(), where("booktime", "in", "19:00", is_sure=False)],
        [Status()],
    ],
    ids=repr,
)
def test_doubt_asks_and_one_yes_books(offered, moves):
    offered.say(DETAILS, moves)
    assert offered.requests == []
    assert offered.act(Propose).details == {"bookpeople": "2", "bookday": "friday", "booktime": "19:00"}
    offered.say(Affirm())
    assert offered.booked == ["Alba"]


@pytest.mark.parametrize(
    "first", [[Book(is_plain=False, is_hedged=True)], [Book(), where("bookday", "in", "friday", is_sure=False)]]
)
def test_a_doubt_outlasts_the_question_for_a_detail(offered, first):
    offered.say(DETAILS[:2], first)
    offered.say(DETAILS[2], ANSWER)
    assert (offered.requests, bool(offered.act(Propose))) == ([], True)


@pytest.mark.parametrize("doubt", [Book(is_plain=False), Unclear("if it has a room", domain="hotel")], ids=repr)
def test_a_doubt_anywhere_in_the_message_stops_a_plain_request(offered, doubt):
    offered.say(DETAILS, doubt, Book(domain="restaurant"))
    assert offered.requests == []


def test_a_booking_waits_for_each_detail(offered):
    offered.say(Affirm())
    for detail in DETAILS:
        assert (offered.act(Request).column, offered.requests) == (detail.condition.column, [])
        offered.say(detail, ANSWER)
    assert offered.booked == ["Alba"]


def test_a_detail_that_was_not_understood_is_asked_for_again(proposed):
    proposed.say(Book(), Unclear("teatime", "value", "booktime"))
    assert (proposed.act(Request).column, proposed.requests) == ("booktime", [])


@pytest.mark.parametrize(
    "moves",
    [
        [Deny()],
        [Close()],
        [Ask("phone")],
        [Affirm(is_plain=False)],
        [Affirm(), *EIGHT],
        [Affirm(), *wish(food="thai")],
        [Affirm(), Deny(of_booking=True)],
        [Affirm(), Cancel()],
        [Affirm(), Select(is_other=True)],
        [Affirm(), Unclear("for the dog too")],
        [Affirm(), Undo()],
        [Affirm(domain="hotel")],
    ],
    ids=repr,
)
def test_only_a_plain_yes_to_the_same_booking_is_consent(proposed, moves):
    proposed.say(moves)
    assert proposed.requests == []


def test_a_yes_to_another_question_books_nothing(proposed):
    proposed.say(Deny())
    assert not (proposed.act(Propose) or proposed.act(Invite))
    proposed.say(Affirm())
    assert proposed.requests == []


@pytest.mark.parametrize("moves", [[*wish(name="alba"), *DETAILS], TAXI])
def test_confirm_always_states_every_booking_first(moves):
    desk = Desk(confirm="always")
    desk.say(moves, Book())
    assert (desk.requests, bool(desk.act(Propose))) == ([], True)
    desk.say(Affirm())
    assert len(desk.requests) == 1


def test_confirm_always_states_changed_details_again():
    desk = Desk(confirm="always")
    desk.say(wish(name="alba"), DETAILS, Book())
    desk.say(EIGHT, Book())
    assert (desk.requests, desk.act(Propose).details["booktime"]) == ([], "20:00")


@pytest.mark.parametrize("moves", [DETAILS, [*DETAILS, *wish(food="thai")], [*ROUTE, *wish(bookpeople="2")]])
def test_an_unseen_row_is_shown_before_it_is_booked(desk, moves):
    desk.say(moves, Book())
    assert desk.requests == []
    [name] = desk.names([desk.act(Propose).row])
    assert name in desk.reply
    desk.say(Affirm())
    assert desk.booked == [name]


@pytest.mark.parametrize("move", [*wish(food="thai"), Select(1), Select(is_other=True)], ids=repr)
def test_a_request_that_moves_to_an_unseen_row_books_nothing(offered, move):
    offered.say(move, DETAILS, Book())
    assert offered.requests == []


@pytest.mark.parametrize(("pick", "names"), [([Select(1)], ["Dune"]), ([Select(5)], []), ([], [])])
def test_of_a_list_only_a_row_that_is_picked_is_booked(desk, pick, names):
    desk.say(ITALIAN, List())
    desk.say(pick, DETAILS, Book())
    assert desk.booked == names


def test_the_user_can_go_back_to_the_row_before(offered):
    offered.say(Select(is_other=True))
    offered.say(Select(0), DETAILS, Book())
    assert offered.booked == ["Alba"]


@pytest.mark.parametrize("id", ["tr5", "tr9999"])
def test_an_id_that_does_not_match_books_no_other_row(desk, id):
    desk.say(ROUTE)
    desk.say(Select(name=id), wish(bookpeople="2"), Book())
    assert (desk.act(Notice).reason, desk.requests) == ("no_such_row", [])


def test_a_domain_without_bookings_says_so(desk):
    desk.say(wish("attraction", type="park"))
    desk.say(Book())
    assert (desk.act(Notice).reason, desk.requests) == ("no_booking", [])


@pytest.mark.parametrize("moves", [[Book()], [Status()], [*DETAILS, Book()], [Change()]], ids=repr)
def test_the_same_booking_is_recalled_and_not_made_again(booked, moves):
    booked.say(moves)
    assert (booked.act(Confirm).values, booked.act(Confirm).is_new) == ({"ref": "REF1"}, False)
    assert len(booked.requests) == 1


def test_a_second_booking_needs_a_yes_and_has_its_own_key(booked):
    booked.say(EIGHT, Book())
    assert (len(booked.requests), booked.act(Propose).has_earlier) == (1, True)
    booked.say(Affirm())
    assert (booked.act(Confirm).values, booked.act(Confirm).has_earlier) == ({"ref": "REF2"}, True)
    assert len({request.idempotency_key for request in booked.requests}) == 2


def test_asking_for_the_reference_books_nothing(booked):
    booked.say(wish(food="thai"))
    assert "REF1" in booked.say(Status())
    assert len(booked.requests) == 1


@pytest.mark.parametrize("result", [BookingRefused("Full"), None])
def test_a_failure_is_told_and_retried_only_on_request(offered, result):
    offered.result = result
    offered.say(DETAILS, Book())
    assert offered.act(Failure).reason == ("Full" if isinstance(result, BookingRefused) else "")
    assert (offered.act(Confirm), offered.record.bookings) == (None, [])
    offered.result = Booking("REF2")
    offered.say(Greet())
    assert len(offered.requests) == 1
    assert "REF2" in offered.say(Book())
    assert offered.requests[0] == offered.requests[1]


@pytest.mark.parametrize("withdrawal", [Deny(), Deny(of_booking=True), Cancel(), Drop(), Close(True)], ids=repr)
def test_a_withdrawn_wish_stays_withdrawn(offered, withdrawal):
    offered.say(DETAILS[:2], Book())
    offered.say(withdrawal)
    assert offered.record.wants_booking == []
    offered.say(DETAILS[2])
    assert offered.requests == []


@pytest.mark.parametrize(("moves", "names"), [([Book(), Deny(True)], []), ([Deny(True), Book()], ["Alba"])])
def test_the_last_word_of_a_message_counts(offered, moves, names):
    offered.say(DETAILS, moves)
    assert offered.booked == names


def test_a_turn_that_is_run_again_after_a_crash_has_the_same_key(proposed):
    saved = proposed.record.to_json()
    for change in ({}, {}, {"id": "other"}, {"salt": "other"}):
        proposed.record = ConversationRecord.from_json(saved).model_copy(update=change)
        proposed.say(Affirm())
    first, again, *others = (request.idempotency_key for request in proposed.requests)
    assert (again, len({first, *others})) == (first, 3)


@pytest.mark.parametrize(
    "reply", ["Done: your reference is R0001.", "Your reference number is DEMOABCDEF.", "I have booked it."]
)
def test_an_observed_booking_is_not_made_again(offered, reply):
    offered.observe(reply, DETAILS, Book())
    offered.say(Book())
    assert offered.requests == []
