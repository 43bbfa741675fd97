"""A booking's whole life, judged by the ledger."""

from dataclasses import replace
from datetime import date

import pytest
from desk import DETAILS, TAXI, Desk, wish

from uniconv_hf import Booking, BookingRefused, Ledger
from uniconv_hf.agent.acts import AskContact, Notice, Prompt, Propose, ProposeCancel, Request, Which
from uniconv_hf.agent.moves import Affirm, Book, Cancel, Change, Contact, Deny, HandOff, Select, Status, Unclear, When
from uniconv_hf.agent.record import ConversationRecord

MONDAY, EIGHT = date(2027, 1, 4), wish(booktime="20:00")
STAY = wish("hotel", name="ivy", bookpeople="2", bookday="friday", bookstay="3")


class Office(Desk):
    """`faults` has what the next call of a callback raises: before it acts, or as `(error,)` after."""

    def __init__(self, file):
        super().__init__()
        self.ledger, self.today, self.faults = Ledger(file), MONDAY, {}
        self.is_atomic = False
        self.cancel = lambda request: self._call("cancel", request)

    def book(self, request):
        self.requests.append(request)
        return self._call("book", request if self.is_atomic else replace(request, replaces=None))

    def _call(self, name, request):
        fault = self.faults.pop(name, None)
        if isinstance(fault, Exception):
            raise fault
        result = getattr(self.ledger, name)(request)
        if fault:
            raise fault[0]
        return result

    @property
    def live(self):
        return [(e.what, e.date, e.slots.get("booktime")) for e in self.ledger.entries() if not e.cancelled]

    def key(self, at):
        return (self.record.bookings[at].key,)


ALBA = ("Alba", "2027-01-08", "19:00")


@pytest.fixture
def office(tmp_path):
    return Office(tmp_path / "ledger")


@pytest.fixture
def booked(office):
    office.say(wish(name="alba"), DETAILS, Book())
    return office


def test_a_confirmation_has_the_full_date_and_the_reference(booked):
    [entry] = booked.ledger.entries()
    assert booked.reply.startswith("I have booked Alba for 2 people at 19:00 on Friday 8 January 2027.")
    assert entry.reference in booked.reply
    assert (booked.requests[0].date, entry.slots["bookday"]) == (date(2027, 1, 8), "friday")


def test_two_fridays_are_two_bookings(booked):
    booked.say(wish(bookday="friday"), When("2027-01-15"), Book())
    booked.say(Affirm())
    assert booked.live == [ALBA, ("Alba", "2027-01-15", "19:00")]


def test_a_date_with_two_readings_is_shown_first(office):
    office.say(wish(name="alba"), DETAILS, When("2027-01-15", is_sure=False), Book())
    assert ("Friday 15 January 2027" in office.reply, office.live) == (True, [])


def test_a_taxi_has_its_day(office):
    assert "on Monday 11 January 2027" in office.say(TAXI, When("2027-01-11", domain="taxi"), Book())
    assert office.requests[0].date == date(2027, 1, 11)


@pytest.mark.parametrize(
    ("moves", "column", "words"),
    [
        (wish(bookpeople="500"), "bookpeople", "from 1 to 50"),
        (wish(booktime="24:30"), "booktime", "from 00:00 to 24:00"),
        ([When("2027-01-01")], "bookday", "Friday 1 January 2027 is in the past"),
        ([When("2029-01-05")], "bookday", "365 days ahead"),
    ],
)
def test_a_detail_out_of_bounds_is_asked_for_again_with_the_reason(office, moves, column, words):
    office.say(wish(name="alba"), DETAILS)
    assert words in office.say(moves, Book())
    assert office.act(Request).column == column
    office.say(Affirm())
    assert office.live == []


def test_contact_details_are_asked_for_shown_and_passed_on_as_typed(office):
    office.contact = ("name", "phone")
    office.say(wish(name="alba"), DETAILS, Contact("phone", "07700 900123"), Book())
    assert office.act(AskContact).field == "name"
    assert "in the name of jo van Dijk and phone 07700 900123?" in office.say(Contact("name", "jo van Dijk"), Book())
    office.say(Affirm(), Contact("name", "Jo van Dyke"))
    assert office.live == []
    office.say(Affirm())
    assert office.ledger.entries()[0].contact == {"name": "Jo van Dyke", "phone": "07700 900123"}


@pytest.mark.parametrize("moves", [[Change()], []], ids=repr)
def test_a_change_is_stated_then_booked_and_then_cancels_the_old(booked, moves):
    booked.say(EIGHT, moves)
    assert (booked.act(Propose).replaces.key, booked.live) == (booked.key(0)[0], [ALBA])
    booked.say(Affirm())
    assert booked.live == [("Alba", "2027-01-08", "20:00")]
    assert booked.requests[1].replaces == booked.ledger.entries()[0].reference


def test_a_change_starts_from_the_booking_and_not_from_a_later_search(booked):
    booked.say(wish(food="thai"))
    booked.say(EIGHT, Change(booked.key(0)))
    booked.say(Affirm())
    assert booked.live == [("Alba", "2027-01-08", "20:00")]


def test_the_other_one_takes_the_first_ones_place(office):
    office.say(wish(food="italian"))
    office.say(DETAILS, Book())
    office.say(Select(is_other=True), Book())
    office.say(Affirm())
    assert office.live == [("Dune", "2027-01-08", "19:00")]


def test_a_change_in_the_ledger_is_whole_even_if_the_cancel_callback_fails(booked):
    booked.is_atomic, booked.faults = True, {"cancel": OSError()}
    booked.say(EIGHT, Change())
    assert "I have cancelled" in booked.say(Affirm())
    assert (booked.live, len(booked.record.standing)) == ([("Alba", "2027-01-08", "20:00")], 1)


def test_a_change_back_is_a_new_booking(booked):
    for time in ("20:00", "19:00"):
        booked.say(wish(booktime=time), Change())
        booked.say(Affirm())
    assert (booked.live, len(booked.ledger.entries())) == ([ALBA], 3)


def test_a_change_that_is_declined_leaves_nothing_behind(booked):
    booked.say(EIGHT, Change())
    assert "stands as it was" in booked.say(Deny())
    booked.say(Affirm())
    assert (booked.live, booked.record.state["restaurant"]["booktime"]) == ([ALBA], "19:00")


@pytest.mark.parametrize("moves", [[Change(), *EIGHT], EIGHT, [Cancel()]], ids=repr)
def test_without_a_cancel_callback_nothing_is_changed_or_added(booked, moves):
    booked.cancel = None
    assert "cannot" in booked.say(moves)
    booked.say(Affirm())
    assert booked.live == [ALBA]


@pytest.mark.parametrize(("answer", "live"), [([Affirm()], []), ([Deny()], [ALBA]), ([Affirm(is_plain=False)], [ALBA])])
def test_a_cancellation_needs_a_plain_yes(booked, answer, live):
    booked.say(Cancel())
    assert (bool(booked.act(ProposeCancel)), booked.live) == (True, [ALBA])
    booked.say(answer)
    assert booked.live == live


def test_of_two_bookings_the_user_is_asked_which(booked):
    booked.say(STAY, Book())
    for move in (Change(), Cancel()):
        booked.say(move)
        assert len(booked.act(Which).bookings) == 2
    booked.say(Cancel(booked.key(1)))
    booked.say(Affirm())
    assert booked.live == [ALBA]
    assert ("Alba" in booked.say(Status()), "Ivy" in booked.reply) == (True, False)
    assert "is cancelled" in booked.say(Status(booked.key(1)))


def test_a_reference_that_is_not_its_own_cancels_nothing(booked):
    booked.say(Cancel(()))
    assert booked.act(Notice).reason == "no_such_booking"
    booked.say(Affirm())
    assert booked.live == [ALBA]


@pytest.mark.parametrize("fault", [TimeoutError("secret"), (TimeoutError("secret"),)], ids=["before", "after"])
def test_a_booking_that_fails_is_unknown_until_a_retry_makes_it_once(office, fault):
    office.faults["book"] = fault
    office.say(wish(name="alba"), DETAILS, Book())
    assert ("don't know whether it was made" in office.reply, "secret" in office.reply) == (True, False)
    assert "don't know whether" in office.say(Status())
    office.say(Affirm())
    assert (office.live, [booked.status for booked in office.record.bookings]) == ([ALBA], ["booked"])


@pytest.mark.parametrize(
    ("name", "fault", "words", "count"),
    [
        ("book", BookingRefused("Full."), "Full. Your booking stands as it was", 1),
        ("cancel", BookingRefused("Too late."), "still stands", 2),
        ("cancel", OSError(), "may still stand", 2),
    ],
)
def test_a_change_that_fails_halfway_says_what_stands(booked, name, fault, words, count):
    booked.say(EIGHT, Change())
    booked.faults[name] = fault
    assert words in booked.say(Affirm())
    assert len(booked.live) == len(booked.record.standing) == count


@pytest.mark.parametrize("result", [Booking("R1", note=None), Booking("R1", fields=None), Booking(7)])
def test_a_careless_result_is_still_a_booking(desk, result):
    desk.result = result
    assert str(result.reference) in desk.say(wish(name="alba"), DETAILS, Book())
    assert ConversationRecord.from_json(desk.record.to_json()).standing


def test_a_person_is_called_on_request_or_after_a_yes_to_the_third_miss(desk):
    asked = []
    desk.handoff = lambda request: asked.append(request) or "Kim will ring you."
    desk.say(HandOff())
    assert (len(asked), desk.wording.notes) == (1, ["Kim will ring you."])
    for _ in range(3):
        assert desk.act(Prompt) is None or desk.act(Prompt).how != "person"
        desk.say(Unclear("blah", "off_topic"))
    assert (desk.act(Prompt).how, len(asked)) == ("person", 1)
    desk.say(Affirm())
    assert len(asked) == 2


def test_without_a_callback_it_says_that_there_is_no_person(desk):
    replies = [desk.say(Unclear("blah", "off_topic")) for _ in range(3)] + [desk.say(HandOff())]
    assert ["person" in reply for reply in replies] == [False, False, True, True]
