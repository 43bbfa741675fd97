"""The packaged model on a diary, in plain English."""

from datetime import datetime

import pytest
from businesses import NOW, Business
from fastapi.testclient import TestClient

from uniconv_hf import Agent, UniConvError
from uniconv_hf.serve.api import create_app

pytestmark = pytest.mark.packaged
CUT = "Book a clipper cut with Owen on Thursday at 3pm"


@pytest.fixture
def salon(tmp_path):
    return Business(tmp_path, "salon")


def on(business, agent, **options):
    options = options if "book" in options else {"ledger": business.ledger} | options
    return Agent(agent.network, None, business.database, reader=agent.reader, now=NOW, confirm="always", **options)


def talk(agent, *messages):
    chat = agent.conversation()
    return [chat.say(message) for message in messages][-1]


def test_the_second_customer_picks_another_time(salon, agent):
    own = on(salon, agent)
    talk(own, CUT, "yes")
    assert len(talk(own, CUT).choices) == 4
    talk(own, CUT, "2", "yes")
    talk(own, CUT, "3:30pm", "yes")
    assert [start for _, start, _ in salon.live] == ["07 15:00", "07 14:00", "07 15:30"]


def test_a_program_that_wraps_the_ledgers_callback_is_protected(salon, agent):
    requests = []
    own = on(salon, agent, book=lambda request: requests.append(request) or salon.ledger.book(request))
    assert ["no longer free" in talk(own, CUT, "yes").reply for _ in range(2)] == [False, True]
    assert (len(salon.live), requests[0].end, requests[0].resource) == (1, datetime(2027, 1, 7, 15, 30), "Owen")
    with pytest.raises(UniConvError, match="by itself"):
        on(salon, agent, book=salon.ledger.book, ledger=salon.ledger)


def test_hours_are_not_read_as_minutes(tmp_path, agent):
    rooms = Business(tmp_path, "rooms")
    talk(on(rooms, agent), "Book the Oak room on Wednesday at 9am for 3 hours", "yes")
    assert rooms.live == [("Oak", "06 09:00", "06 12:00")]


def test_a_weekday_that_a_row_lists_is_the_bookings_day(tmp_path, agent):
    sheet = "Name,Subject,Days\nMara,Maths,Monday; Wednesday\nJoe,Physics,Tuesday; Friday\nKim,Art,Wednesday; Friday\n"
    tutors = Business(tmp_path, "tutors", tutors_csv=sheet, schema_yaml="domains: {tutor: {booking: [date, time]}}")
    for day in ("Wednesday", "Friday"):
        talk(on(tutors, agent), f"Book Mara on {day} at 11am", "yes")
    assert tutors.live == [("Mara", "06 11:00", "06 12:00")]


def test_a_year_of_two_digits_is_not_this_one(salon, agent):
    assert "5 March 2028" in talk(on(salon, agent), "Book a clipper cut on 5 March 28 at 3pm").reply


@pytest.mark.parametrize("answer", ["Yes", "Sure", "Tom, 7 Mill Lane"])
def test_what_is_no_name_is_not_stored_as_one(salon, agent, answer):
    chat = on(salon, agent, contact=["name"]).conversation()
    assert chat.say(CUT).awaiting == "name"
    chat.say(answer)
    assert chat.record.contact.get("name") in (None, "Tom")


def test_a_message_without_words_leaves_the_proposal_standing(salon, agent):
    assert talk(on(salon, agent), CUT, "👍").awaiting == "confirmation"


@pytest.fixture
def client(salon, agent, tmp_path):
    app = create_app(on(salon, agent, contact=["phone"]), tmp_path / "store")
    with TestClient(app, headers={"Visitor": "a" * 32}) as client:
        yield client


def post(client, *messages, **more):
    for text in messages:
        count = client.get("/chat/conversation").json()["turn_count"]
        response = client.post("/chat/messages", json={"id": f"{count} {text[:20]}", "text": text} | more)
    return response


def test_a_typed_yes_answers_only_a_question_that_its_page_showed(client, salon):
    post(client, CUT, "07700 900123", seen=0)
    assert (post(client, "yes", seen=1).status_code, salon.live) == (409, [])
    assert (post(client, "yes", seen=2).status_code, len(salon.live)) == (200, 1)


def test_a_change_after_starting_again_keeps_the_contact(client, salon):
    post(client, CUT, "07700 900123", "yes", "/restart", "Please change my booking to 4pm", "yes")
    assert (salon.live[0][1], salon.ledger.entries()[-1].contact) == ("07 16:00", {"phone": "07700 900123"})


def test_health_fails_while_the_ledger_cannot_be_written(client, salon):
    assert client.get("/health").status_code == 200
    salon.ledger.path.unlink()
    assert client.get("/health").status_code == 503
