"""Five kinds of business on a diary, judged by the ledger and by what is offered."""

from datetime import datetime

import pytest
from businesses import NOW, Business
from desk import Desk, wish

from uniconv_hf.agent.acts import Openings, Propose, Unavailable
from uniconv_hf.agent.moves import (
    Affirm,
    Ask,
    Book,
    Cancel,
    Change,
    Deny,
    Free,
    Narrow,
    Search,
    Select,
    Suppose,
    TakeUp,
    Window,
)
from uniconv_hf.agent.settling import settle_unknown
from uniconv_hf.query.tree import Condition, Where

THURSDAY, FRIDAY, SATURDAY = "2027-01-07", "2027-01-08", "2027-01-09"
OWEN = wish(service="clipper cut", stylists="owen", date=THURSDAY, time="15:00")


@pytest.fixture
def salon(tmp_path):
    return Business(tmp_path, "salon")


def offered(desk):
    return [(one.person, f"{one.start:%d %H:%M}") for one in desk.act(Openings).openings]


def test_the_second_customer_is_offered_another_person_and_the_nearest_times(salon):
    first, second = salon.customer(), salon.customer()
    first.say(OWEN, Book())
    turn = second.turn(OWEN, Book())
    assert "Owen is not free at 15:00 on Thursday 7 January 2027" in turn.reply
    assert offered(second) == [("Bea", "07 15:00"), ("Owen", "07 14:00"), ("Owen", "07 14:30"), ("Owen", "07 15:30")]
    assert (turn.awaiting, turn.choices[0]) == ("choice", "15:00 on Thursday 7 January with Bea")
    assert salon.ledger.entries()[0].reference not in second.record.to_json()
    assert "Shall I book Clipper Cut with Bea at 15:00" in second.turn(TakeUp(0)).reply
    second.turn(Affirm())
    assert salon.live == [("Owen", "07 15:00", "07 15:30"), ("Bea", "07 15:00", "07 15:30")]


@pytest.mark.parametrize(
    ("service", "person", "day", "time", "why"),
    [
        ("blow dry", "bea", "2027-01-10", "11:00", "we are closed on Sunday 10 January"),
        ("blow dry", "bea", "2027-01-20", "11:00", "we are closed on Wednesday 20 January"),
        ("blow dry", "bea", THURSDAY, "09:00", "our hours that day are 10:00 to 20:00"),
        ("highlights", "imogen", SATURDAY, "15:30", "would run past closing"),
        ("clipper cut", "owen", FRIDAY, "11:00", "Owen is not available on Friday"),
        (
            "balayage",
            "owen",
            SATURDAY,
            "10:00",
            "Owen does not do Balayage. I can offer 10:00 on Saturday 9 January with",
        ),
        ("clipper cut", "owen", "2027-01-05", "09:00", "09:00 on Tuesday 5 January 2027 has passed"),
    ],
)
def test_a_refusal_says_why_and_its_first_offer_can_be_booked(salon, service, person, day, time, why):
    desk = salon.customer(datetime(2027, 1, 5, 11, 2))
    assert why in desk.turn(wish(service=service, stylists=person, date=day, time=time), Book()).reply
    assert salon.live == []
    first = offered(desk)[0]
    desk.turn(TakeUp(0))
    desk.turn(Affirm())
    assert [one[:2] for one in salon.live] == [first]


def test_a_wish_put_to_the_staff_table_picks_the_person(salon):
    barber = Narrow(Where("staff_member", Condition("role", "in", ("barber",))))
    salon.customer().say(wish(service="clipper cut", date=THURSDAY, time="15:00"), barber, Book())
    assert salon.live == [("Owen", "07 15:00", "07 15:30")]


def test_a_slot_that_goes_before_the_yes_is_not_given_to_another_person_unseen(salon):
    desk = salon.customer()
    assert "with Owen" in desk.say(wish(service="clipper cut", date=THURSDAY, time="15:00"), Book(is_plain=False))
    salon.customer().say(OWEN, Book())
    assert "Shall I book Clipper Cut with Bea" in desk.say(Affirm())
    assert len(salon.live) == 1


def test_losing_the_race_in_the_ledger_brings_other_offers(salon):
    desk = salon.customer()
    desk.book = lambda request: salon.customer().say(OWEN, Book()) and salon.ledger.book(request)
    desk.say(OWEN, Book())
    assert (len(salon.live), desk.record.bookings, offered(desk)[0]) == (1, [], ("Bea", "07 15:00"))


def test_a_move_may_overlap_itself_or_change_only_the_person(salon):
    desk = salon.customer()
    desk.say(OWEN, Book())
    for change, person in ((wish(time="15:15"), "Owen"), (wish(stylists="bea"), "Bea")):
        desk.turn(change, Change())
        desk.turn(Affirm())
        assert salon.live == [(person, "07 15:15", "07 15:45")]


def test_a_move_that_cannot_be_had_leaves_the_booking(salon):
    desk = salon.customer()
    desk.say(OWEN, Book())
    assert "not available" in desk.say(wish(date=FRIDAY), Change())
    assert "stands as it was" in desk.say(Deny())
    assert salon.live == [("Owen", "07 15:00", "07 15:30")]


@pytest.mark.parametrize("asking", [Suppose(), Free(), Book()], ids=repr)
def test_asking_about_another_day_changes_no_booking(salon, asking):
    desk = salon.customer()
    desk.say(OWEN, Book())
    desk.say(wish(date=SATURDAY, time="10:00"), asking)
    assert desk.act(Propose).replaces is None


def test_questions_about_what_is_free(salon):
    assert "Yes, that is free" in salon.customer().say(OWEN, Free())
    desk = salon.customer()
    desk.say(wish(date=FRIDAY), Window(latest="12:00"), Free())
    assert [start for _, start in offered(desk)] == [f"08 {h:02}:{m}" for h in (9, 10, 11) for m in ("00", "30")]
    desk = salon.customer()
    desk.say(Free())
    assert (offered(desk)[0][1], salon.live) == ("05 09:00", [])


def test_a_part_of_the_day_is_kept_while_the_service_is_asked_for(salon):
    desk = salon.customer()
    assert desk.turn(wish(date=FRIDAY), Window(earliest="16:00"), Book()).awaiting == "service"
    desk.turn(wish(service="root colour"), Book(is_answer=True))
    assert [start for _, start in offered(desk)] == ["08 16:00", "08 16:30"]


def test_a_gap_between_the_half_hours_is_found(salon):
    for service, time in (("beard trim", "15:30"), ("clipper cut", "15:00")):
        salon.customer().say(wish(service=service, stylists="owen", date=SATURDAY, time=time), Book())
    desk = salon.customer()
    desk.say(wish(service="beard trim", date=SATURDAY), Window(earliest="15:00"), Free())
    assert offered(desk) == [("Owen", "09 15:45")]


def test_a_day_that_goes_by_before_the_yes_is_not_booked(salon):
    desk = salon.customer()
    desk.say(OWEN, Book(is_plain=False))
    desk.now = datetime(2027, 1, 8, 0, 5)
    desk.today = desk.now.date()
    desk.say(Affirm())
    assert (desk.act(Unavailable).obstacle, salon.live) == ("passed", [])


def test_a_venue_of_the_town_takes_no_time_that_has_passed():
    desk = Desk()
    desk.now, desk.today = NOW, NOW.date()
    turn = desk.turn(wish(name="alba", bookpeople="2", bookday="monday", booktime="11:30"), Book())
    assert (turn.reply.startswith("11:30 on Monday 4 January 2027 has passed"), turn.awaiting) == (True, "booktime")
    desk.say(wish(booktime="19:00"), Book())
    assert [(request.start, request.resource) for request in desk.requests] == [(datetime(2027, 1, 4, 19), None)]


def test_rooms_are_held_for_the_hours_that_were_asked(tmp_path):
    rooms = Business(tmp_path, "rooms")
    rooms.customer().say(wish(room="oak", date=FRIDAY, time="09:00", hours="3"), Book())
    turn = rooms.customer().turn(wish(date=FRIDAY, time="11:00"), Free())
    assert (rooms.live, turn.choices) == ([("Oak", "08 09:00", "08 12:00")], ["Elm at 11:00 on Friday 8 January"])


def test_a_party_gets_the_smallest_free_table_that_fits(tmp_path):
    bistro = Business(tmp_path, "bistro")
    for _ in range(3):
        desk = bistro.customer()
        desk.say(Book())
        desk.say(wish(people="3", date=FRIDAY, time="23:30"), Book(is_answer=True))
        desk.say(Affirm())
    assert bistro.live == [("Corner table", "08 23:30", "09 01:00"), ("Long table", "08 23:30", "09 01:00")]
    reply = bistro.customer().say(wish(table="window table", people="3", date=FRIDAY, time="12:00"), Book())
    assert "Window table takes no more than 2. I can offer: (1) Corner table at 12:00" in reply


def test_one_guest_arrives_as_another_leaves(tmp_path):
    house = Business(tmp_path, "guesthouse")
    for day, nights in ((FRIDAY, "2"), (SATURDAY, "1"), ("2027-01-10", "1"), ("2027-01-13", "3"), ("2027-01-04", "1")):
        house.customer().say(wish(room="attic", date=day, nights=nights), Book())
    assert [(start[:2], end[:2]) for _, start, end in house.live] == [("08", "10"), ("10", "11"), ("04", "05")]


def test_a_class_sells_the_places_that_are_left_and_none_that_is_past(tmp_path):
    school = Business(tmp_path, "classes")
    desk = school.customer()
    desk.say(wish(people="3", **{"class": "pottery"}), Book())
    assert [start for _, start in offered(desk)] == ["06 18:00", "13 18:00"]
    desk.say(TakeUp(0))
    desk.say(Affirm())
    desk.say(Book())
    assert "only 2 places left" in school.customer().say(
        wish(people="3", date="2027-01-06", **{"class": "pottery"}), Book()
    )
    for wished in ({"class": "printing"}, {"date": "2026-11-03"}, {"date": "2027-01-04"}):
        desk = school.customer()
        desk.say(wish(people="1", **wished), Book())
        desk.say(Affirm())
    assert school.live == [("Pottery", "06 18:00", "06 19:00")]


def test_a_weekly_class_is_booked_for_its_next_sitting(tmp_path):
    gym = Business(tmp_path, "gym")
    for name in ("spin", "yoga", "yoga"):
        desk = gym.customer()
        desk.say(wish(**{"class": name}), Book())
    assert gym.live == [("Spin", "11 07:00", "11 07:45"), ("Yoga", "06 19:00", "06 20:30")]
    assert offered(desk)[0][1] == "13 19:00"
    desk.say(TakeUp(0))
    desk.say(Affirm())
    assert gym.live[2:] == [("Yoga", "13 19:00", "13 20:30")]


def test_namesakes_are_told_apart_and_an_edit_frees_no_booking(tmp_path):
    dealer, when = Business(tmp_path, "cars"), wish(model="fiesta", date=FRIDAY, time="10:00")
    desk = dealer.customer()
    assert "colour Red" in desk.say(when, wish(colour="red"), Book())
    dealer.write({"cars.csv": "Model,Colour,Price\nFiesta,Blue,£9950\nFiesta,Red,£6900\n"})
    for colour in ("red", "blue"):
        dealer.customer().say(when, wish(colour=colour), Book())
    assert [entry.row_id for entry in dealer.ledger.entries()] == ["Red", "Blue"]


@pytest.mark.parametrize(("left", "told"), [("Fiesta,Blue,£9950", "Blue"), ("Fiesta,Red,£6900", "£6900")])
def test_a_row_that_changed_under_its_name_is_stated_anew(tmp_path, left, told):
    dealer = Business(tmp_path, "cars")
    desk = dealer.customer()
    desk.say(wish(model="fiesta", date=FRIDAY, time="10:00"), Book(is_plain=False))
    dealer.write({"cars.csv": f"Model,Colour,Price\n{left}\nGolf,Black,£8000\n"})
    desk.database, desk.plans = dealer.database, dealer.plans
    assert told in desk.say(Affirm()).partition("Shall I book")[2]
    assert dealer.live == []


@pytest.mark.parametrize(("left", "is_told"), [("Fiesta,Red,£6900,4 m", True), ("Fiesta,Blue,£6900,4 m", False)])
def test_a_listed_row_is_still_asked_about_after_an_edit(tmp_path, left, is_told):
    dealer = Business(tmp_path, "cars")
    desk = dealer.customer()
    desk.say(Search())
    dealer.write({"cars.csv": f"Model,Colour,Price,Length\n{left}\nGolf,Black,£8000,5 m\n"})
    desk.database, desk.plans = dealer.database, dealer.plans
    reply = desk.say(Select(0), Ask("price"))
    assert ("has changed" in reply, "£6900" in reply) == (True, is_told)


def test_a_builders_own_diary_is_asked_and_nothing_is_called_free_without_one(salon):
    desk = salon.customer()
    desk.look, desk.free = None, lambda request: request.start.hour >= 16
    desk.say(OWEN, Book())
    assert (salon.live, offered(desk)[0]) == ([], ("Owen", "07 16:00"))
    for free in (None, lambda _: 1 / 0):
        desk = salon.customer()
        desk.look, desk.free = None, free
        assert "can't see" in desk.say(OWEN, Free())
        assert "can't see" in desk.say(wish(date=SATURDAY), Free())


def test_a_result_that_was_lost_is_settled_from_the_ledger(salon):
    desk = salon.customer()
    desk.book = lambda request: salon.ledger.book(request) and 1 / 0
    desk.say(OWEN, Book())
    settle_unknown(desk.record, salon.ledger)
    desk.say(wish(time="16:00"), Change())
    desk.say(Affirm())
    settle_unknown(desk.record, salon.ledger)
    assert [booked.status for booked in desk.record.bookings] == ["cancelled", "booked"]
    desk.say(Cancel())
    desk.say(Affirm())
    assert salon.live == []


def test_a_retry_is_not_in_its_own_way(salon):
    desk = salon.customer()
    desk.book = lambda request: salon.ledger.book(request) and 1 / 0
    desk.say(OWEN, Book())
    desk.book = salon.ledger.book
    assert "I have booked" in desk.say(Affirm())
    assert len(salon.live) == 1
