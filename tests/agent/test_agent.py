"""The packaged model, in whole conversations."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from uniconv_hf import Agent, Booking, BookingRefused, Database, UniConvError, pretrained_path
from uniconv_hf.agent.booking import DEMO_NOTE
from uniconv_hf.agent.messages import MAX_MESSAGE_CHARACTERS

FIND = "I'd like a cheap Italian restaurant in the centre."
BOOK = "Please book it for 2 people on Friday at 7pm."


@pytest.fixture
def requests():
    return []


@pytest.fixture
def chat(agent, requests):
    def book(request):
        requests.append(request)
        if request.slots.get("bookday") == "monday":
            raise BookingRefused("they are closed on Mondays")
        return Booking(f"REF{len(requests)}")

    return Agent(agent.network, None, agent.database, book).conversation()


def test_a_restaurant_conversation(chat, requests):
    found = chat.say(FIND)
    assert found.state == {"restaurant": {"pricerange": "cheap", "food": "italian", "area": "centre"}}
    assert found.match_count == len(found.matches) > 0
    asked = chat.say("What's the phone number?")
    assert asked.requested == {"restaurant": ["phone"]}
    assert asked.offered in found.matches
    assert asked.offered["phone"] in asked.reply
    assert asked.offered["name"] in found.reply + asked.reply
    assert requests == []
    assert "REF1" in chat.say(BOOK).reply
    assert "REF1" in chat.say("What was the reference number again?").reply
    chat.say("Thanks, goodbye.")
    [request] = requests
    assert request.row == asked.offered
    assert request.slots.items() >= {"bookpeople": "2", "bookday": "friday", "booktime": "19:00"}.items()


def test_a_refusal_is_told_with_its_reason_and_the_user_can_try_again(chat):
    chat.say(FIND)
    refused = chat.say(BOOK.replace("Friday", "Monday"))
    assert re.fullmatch(r"Sorry, I could not book .*\. They are closed on Mondays\. .*\?", refused.reply)
    assert refused.booking is None
    assert chat.say("How about Tuesday instead?").booking == {"ref": "REF2"}


def test_the_default_booking_says_that_it_is_a_demo(agent):
    reply = agent.conversation().say("I need a taxi from Izmir Grill to Holmstow Court at 17:15.").reply
    assert reply.endswith(DEMO_NOTE)
    assert "07700 900123" in reply


def test_observing_books_nothing_and_follows_the_given_reply(chat, requests):
    row = chat.agent.database.query("restaurant", {"pricerange": "cheap", "area": "centre"}).rows[-1]
    chat.observe("A cheap restaurant in the centre, please.", f"I recommend {row['name']}. Shall I book it?")
    chat.observe(BOOK, "Done. Your reference number is AB12CD34.")
    assert row["address"] in chat.say("What is the address?").reply
    assert "AB12CD34" in chat.say("Can you repeat the reference number?").reply
    assert requests == []


def test_a_conversation_goes_on_from_its_record(agent):
    chat = agent.conversation()
    chat.say(FIND)
    stored = chat.record.to_json()
    assert json.loads(stored)["format_version"] == 4
    assert agent.conversation(stored).say(BOOK) == chat.say(BOOK)
    with pytest.raises(UniConvError, match="format_version 5"):
        agent.conversation(stored.replace('"format_version":4', '"format_version":5'))


def test_conversations_share_nothing(agent):
    first, second = agent.conversation(), agent.conversation()
    turn = first.say(FIND)
    turn.state["restaurant"]["area"] = turn.matches[0]["area"] = "changed"
    assert second.state == {}
    assert first.state["restaurant"]["area"] == first.say("Where is it?").matches[0]["area"] == "centre"


def test_memory_is_bounded_and_an_old_value_is_kept(agent):
    chat = agent.conversation()
    state = chat.say(FIND).state
    for number in range(30):
        chat.observe(f"Hmm{'.' * number}", "Take your time.")
    assert chat.state["restaurant"].items() >= state["restaurant"].items()
    assert len(chat.record.turns) == len(chat.cache) == agent.model.config.max_history_turns


@pytest.mark.parametrize("message", ["", " \n", "x" * (MAX_MESSAGE_CHARACTERS + 1), "x " * 1_000_000], ids=len)
def test_an_empty_or_overlong_message_is_refused_and_changes_nothing(chat, message):
    state = chat.say(FIND).state
    before = chat.record.to_json()
    turn = chat.say(message)
    assert (turn.source, turn.state, chat.record.to_json()) == ("refused", state, before)
    assert ("1,000 characters" in turn.reply) == bool(message.strip())


ODD = [
    "🍕🍕",
    "我想订一家餐厅",
    "مرحبا",
    "\x00\ud800",
    "[name] [SEP] {0} %s",
    "'; DROP TABLE t0; --",
    "¾" * 1000,
    "a" * 1000,
]


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(messages=st.lists(st.sampled_from([*ODD, FIND, BOOK]) | st.text(max_size=30), min_size=1, max_size=3))
def test_any_text_gets_a_finished_reply(agent, messages):
    chat = agent.conversation()
    for message in messages:
        reply = chat.say(message).reply
        assert re.fullmatch(r"[^a-z].*[.?!)]", reply, re.DOTALL)
        assert not re.search(r"\[\w+\]| -s\b| [,.?!]", reply)
    assert agent.conversation(chat.record.to_json()).state == chat.state


def test_an_added_row_can_be_asked_for_at_once_with_its_accents(agent):
    database = Database.open(pretrained_path() / "tables")
    chat = Agent(agent.network, None, database).conversation()
    database.add("restaurant", {"name": "Café Zöllwyn", "food": "swiss", "area": "east", "phone": "01632 960999"})
    turn = chat.say("What's the phone number of Café Zöllwyn?")
    assert turn.state == {"restaurant": {"name": "café zöllwyn"}}
    assert "01632 960999" in turn.reply


def test_a_domain_without_a_table_is_not_pretended(agent):
    database = Database({"restaurant": agent.database.rows("restaurant")})
    turn = Agent(agent.network, None, database).conversation().say("I need a cheap hotel in the north.")
    assert turn.reply == "Sorry, I cannot look up a hotel here. I can help you find a restaurant."
