import pytest
from desk import JOURNEY, TABLE, TAXI, Desk

from uniconv_hf import Booking, BookingRefused, Database
from uniconv_hf.agent.observation import follow_reply
from uniconv_hf.agent.situation import assess

BOOKED = "booking was successful . your reference is [ref] ."


def test_a_booking_runs_once_for_the_same_details(desk):
    desk.reply(TABLE, "how about [name] ?")
    first, second = (desk.reply(TABLE, BOOKED, message="Book it", requested=["ref"]) for _ in range(2))
    assert first == (
        "Booking was successful. I have booked Amber Spoon for 2 people at 19:00 on Friday. Your reference is REF1."
    )
    assert second == "Booking was successful. Your reference is REF1."
    [request] = desk.requests
    assert (request.domain, request.row["name"], request.slots) == ("restaurant", "amber spoon", TABLE["restaurant"])
    assert request.conversation_id == desk.record.id

    later = {"restaurant": TABLE["restaurant"] | {"booktime": "20:00"}}
    assert desk.reply(later, BOOKED, message="Book it at 8", requested=["ref"]).endswith(
        "earlier booking still stands."
    )
    assert len({request.idempotency_key for request in desk.requests}) == 2


@pytest.mark.parametrize(
    ("message", "last_reply", "requested", "books"),
    [
        ("Yes please", "Shall I book it?", ["ref"], True),
        ("Two of us", "For how many people?", ["ref"], True),
        ("Italian for two on Friday at seven", "", ["ref"], False),
        ("Sure", "Shall I book it?", [], True),
        ("I dont mind just book one for my wife and myself", "", ["ref"], True),
        ("Thanks", "Shall I book it?", [], False),
        ("Do I need to book?", "", ["ref"], False),
        ("I’ll book later", "Shall I book it?", ["ref"], False),
        ("We'll book online", "Shall I book it?", ["ref"], False),
        ("No thanks", "Shall I book it?", ["ref"], False),
        ("Don't book it yet", "Shall I book it?", ["ref"], False),
        ("What is the address?", "Shall I book it?", ["address"], False),
    ],
)
def test_a_booking_needs_the_users_word(desk, message, last_reply, requested, books):
    reply = desk.reply(TABLE, BOOKED, message=message, last_reply=last_reply, requested=requested)
    assert (len(desk.requests), "REF1" in reply) == (books, books)


def test_a_booking_waits_for_its_last_detail(desk):
    partial = {"restaurant": {"name": "amber spoon", "bookpeople": "2", "booktime": "19:00"}}
    assert desk.reply(partial, BOOKED, message="Book Amber Spoon").endswith("Which day would you like?")
    assert desk.requests == []
    assert "REF1" in desk.reply({"restaurant": partial["restaurant"] | {"bookday": "friday"}}, BOOKED, message="Friday")


@pytest.mark.parametrize("result", [BookingRefused("Full"), RuntimeError("secret"), None, "REF1", Booking("")])
def test_a_failed_booking_is_told_as_one_and_can_be_retried(desk, result):
    desk.result = result
    reply = desk.reply(TABLE, BOOKED, message="Book one", requested=["ref"])
    assert reply == "Sorry, I could not book Amber Spoon. Would you like to try different details?"
    desk.result = Booking("REF2")
    assert "REF2" in desk.reply(TABLE, BOOKED, message="Try to book again", requested=["ref"])
    assert desk.requests[0] == desk.requests[1]


def test_a_bookings_own_fields_reach_the_reply(desk):
    desk.result = Booking("T1", {"car": "orange van", "phone": "07700 900001"})
    assert desk.reply(TAXI, "a [car] will pick you up at [departure] .") == (
        "An orange van will pick you up at Amber Spoon. I have booked your taxi from Amber Spoon to Linnet Lodge "
        "leaving at 17:15. The phone number is 07700 900001. Your reference number is T1."
    )
    assert desk.requests[0].row is None


def booked(desk):
    desk.reply(TABLE, "how about [name] ?")
    desk.reply(TABLE, BOOKED, message="Book it", requested=["ref"])
    desk.result = Booking("REF2")


def test_changed_details_are_booked_only_after_a_yes(desk):
    booked(desk)
    saturday = {"restaurant": TABLE["restaurant"] | {"bookday": "saturday"}}
    question = desk.reply(saturday, BOOKED, message="What about Saturday?", requested=["ref"], last_reply="Booked.")
    assert question.endswith("the earlier one would still stand. Shall I book it for 2 people at 19:00 on Saturday?")
    for requested in ([], ["ref"]):
        again = desk.reply(saturday, BOOKED, message="Can't you move it?", requested=requested, last_reply=question)
        assert ("book it" in again, len(desk.requests)) == (True, 1)
    assert "REF2" in desk.reply(saturday, BOOKED, message="Yes please", last_reply=question)


def test_asking_for_the_reference_books_nothing(desk):
    booked(desk)
    other = {"restaurant": TABLE["restaurant"] | {"food": "chinese"}}
    desk.reply(other, "how about [name] ?")
    asked = {"message": "What was my reference?", "requested": ["ref"], "last_reply": "Shall I book it?"}
    assert desk.reply(other, BOOKED, **asked).startswith("Your reference number is REF1.")
    assert len(desk.requests) == 1


@pytest.mark.parametrize(
    "reply", ["Done: your reference is R0001.", "Your reference number is DEMOABCDEF.", "I have booked it."]
)
def test_an_observed_booking_is_not_made_again(desk, reply):
    desk.reply(TABLE, "how about [name] ?")
    follow_reply(
        assess(desk.record, "restaurant", "Book it", ["ref"], desk.database), desk.record, reply, desk.database
    )
    desk.reply(TABLE, BOOKED, message="Book it", requested=["ref"])
    assert desk.requests == []


def test_a_withdrawn_wish_stays_withdrawn(desk):
    partial = {"restaurant": {"name": "amber spoon", "bookpeople": "2", "bookday": "friday"}}
    desk.reply(partial, message="Book Amber Spoon")
    desk.reply(partial, message="No, forget it")
    desk.reply({"restaurant": partial["restaurant"] | {"booktime": "21:00"}}, message="Perhaps at 9pm")
    assert desk.requests == []


def test_the_row_that_is_booked_is_the_one_that_was_offered_last():
    rows = [{"name": "Pizza Co", "food": "italian", "address": address} for address in ("1 A St", "2 B St")]
    desk = Desk(Database({"restaurant": rows}))
    desk.reply(TABLE, "how about [name] ?")
    desk.reply(TABLE, "how about [name] ?", message="Not that one. Book somewhere else", requested=["ref"])
    assert desk.requests == []
    desk.reply(TABLE, BOOKED, message="Book it", requested=["ref"])
    assert [request.row["address"] for request in desk.requests] == ["2 B St"]


def test_the_user_can_go_back_to_the_row_before(desk):
    cheap = {"restaurant": {"pricerange": "cheap", "bookpeople": "2", "bookday": "friday", "booktime": "19:00"}}
    for message in ("A cheap one", "Another, please"):
        desk.reply(cheap, "how about [name] ?", message=message)
    assert "Amber Spoon" in desk.reply(cheap, BOOKED, message="The previous one was better, book that")


def test_no_row_is_booked_unseen_unless_the_user_has_described_it(desk):
    details = {"restaurant": {slot: value for slot, value in TABLE["restaurant"].items() if slot != "food"}}
    reply = desk.reply(details, BOOKED, message="Book a table", requested=["ref"])
    assert (reply, desk.requests) == ("I suggest Amber Spoon. Shall I book it for 2 people at 19:00 on Friday?", [])


@pytest.mark.parametrize("id", ["TR1002", "TR9999"])
def test_an_id_that_does_not_match_books_no_other_row(desk, id):
    reply = desk.reply({"train": JOURNEY["train"] | {"bookpeople": "2"}}, message=f"Book {id}", requested=["ref"])
    assert reply.startswith("That train is not among those that match. I suggest TR1001")
    assert desk.requests == []


def test_a_new_wish_books_no_row_unseen(desk):
    desk.reply(TABLE, "how about [name] ?")
    chinese = {"restaurant": TABLE["restaurant"] | {"food": "chinese"}}
    desk.reply(chinese, BOOKED, message="And Chinese?", requested=["ref"], last_reply="Shall I book it?")
    assert desk.requests == []


def test_a_confirmation_names_the_route_and_the_day(desk):
    reply = desk.reply({"train": JOURNEY["train"] | {"bookpeople": "2"}}, message="Book one", requested=["ref"])
    assert "TR1001 at 09:15 from Wrenmouth to Oxbury for 2 people on Monday." in reply


def test_a_user_who_disputes_a_booking_hears_what_it_holds(desk):
    booked(desk)
    assert "for 2 people at 19:00" in desk.reply(TABLE, BOOKED, message="No, we are three", requested=["ref"])


def test_one_of_several_rows_of_a_name_is_chosen_before_it_is_booked():
    desk = Desk(Database({"restaurant": [{"name": "Pizza Co", "area": area} for area in ("north", "south")]}))
    table = {"name": "pizza co", "bookpeople": "2", "bookday": "friday", "booktime": "19:00"}
    question = desk.reply({"restaurant": table}, BOOKED, message="Book Pizza Co")
    assert (question[-1], desk.requests) == ("?", [])
    reply = desk.reply({"restaurant": table | {"area": "south"}}, BOOKED, message="South", last_reply=question)
    assert [request.row["area"] for request in desk.requests] == ["south"]
    assert "in the south" in reply


def test_a_confirmation_does_not_give_the_arrival_as_the_pick_up(desk):
    state = {"taxi": {"departure": "amber spoon", "destination": "linnet lodge", "arriveby": "08:15"}}
    muddled = "it will pick you up at [departure] and [destination] at [arriveby] ."
    clear = "it will take you from [departure] to [destination] by [arriveby] ."
    reply = desk.reply(state, muddled, clear, message="A taxi, please")
    assert reply == "It will take you from Amber Spoon to Linnet Lodge by 08:15. Your reference number is REF1."


@pytest.mark.parametrize(
    ("message", "restates"),
    [("Is 17:15 the pickup?", True), ("When does it come?", True), ("Great", False), ("Thanks for your time?", False)],
)
def test_a_question_about_a_bookings_time_gets_its_details(desk, message, restates):
    desk.reply(TAXI, BOOKED, message="A taxi, please")
    assert ("leaving at 17:15" in desk.reply(TAXI, "anything else ?", message=message)) == restates
    assert len(desk.requests) == 1


def test_a_booking_that_the_user_thinks_is_made_is_proposed(desk):
    desk.reply(TABLE, "how about [name] ?")
    reply = desk.reply(TABLE, "anything else ?", message="Did you book the table?")
    assert (reply, desk.requests) == ("Shall I book it for 2 people at 19:00 on Friday?", [])
