"""Each kind of message, through the real turn, with the packaged weights. The sentences are model-written."""

from datetime import date

import pytest

from uniconv_hf import Agent, Booking, Condition, Order, UniConvError

ITALIAN = "I'm looking for a cheap italian restaurant in the centre."
TRAIN = "I need a train from Wrenmouth to Tolvey Airport on Monday."
DETAILS = {"bookpeople": "4", "bookday": "friday", "booktime": "19:00"}


@pytest.fixture
def requests():
    return []


@pytest.fixture
def talk(agent, requests):
    def book(request):
        requests.append(request)
        return Booking(f"REF{len(requests)}")

    def say(*messages, **options):
        own = Agent(agent.network, None, agent.database, book, today=date(2027, 1, 4), **options)
        return list(map(own.conversation().say, messages))

    return say


@pytest.mark.parametrize(
    ("messages", "column", "conditions"),
    [
        (["a hotel with 4 stars or more"], "stars", [("at_least", "4")]),
        (["an attraction under 5 pounds"], "entrancefee", [("less_than", "5")]),
        ([TRAIN, "a train between 2pm and 4pm"], "leaveat", [("at_least", "14:00"), ("at_most", "16:00")]),
        ([TRAIN, "one that leaves before 09:30"], "leaveat", [("less_than", "09:30")]),
        (["any food except Italian"], "food", [("not_in", "italian")]),
        (["A restaurant, please", "not in the centre"], "area", [("not_in", "centre")]),
        (["Thai or Korean", "Spanish would be fine too"], "food", [("in", "thai", "korean", "spanish")]),
        (["Thai food", "Greek instead", "no, go back to what I said before"], "food", [("in", "thai")]),
        (["a veggie restaurant"], "food", [("in", "vegetarian")]),
        (["a restaurant downtown"], "area", [("in", "centre")]),
        (["I need a B&B"], "type", [("in", "guesthouse")]),
        (["a train to Tolvey Airport on Fri"], "day", [("in", "friday")]),
        (["an inexpensive guesthouse"], "pricerange", [("in", "cheap")]),
        (["A restaurant in Wrenmouth"], "area", []),
    ],
)
def test_a_wish_becomes_its_conditions(talk, messages, column, conditions):
    turn = talk(*messages)[-1]
    found = [condition for condition in turn.query.conditions if condition.column == column]
    assert found == [Condition(column, operator, tuple(values)) for operator, *values in conditions]
    assert turn.unclear == []


@pytest.mark.parametrize(
    ("message", "order", "key"),
    [
        ("the cheapest train", Order("price"), "trainid"),
        ("the hotel with the most stars", Order("stars", True), "name"),
    ],
)
def test_an_order_names_its_first_row(talk, message, order, key):
    [turn] = talk(message)
    assert turn.query.sort == order
    assert turn.matches[0][key] in turn.reply


def test_rows_are_picked_and_compared_as_they_were_listed(talk):
    _, listed, second, final, compared = talk(
        "Thai food", "list them all", "the second one", "the last one", "which of the first two is cheaper?"
    )
    rows = listed.matches
    assert sorted(rows, key=lambda row: listed.reply.index(row["name"])) == rows
    assert (second.offered, final.offered) == (rows[1], rows[-1])
    assert [row["name"] in compared.reply for row in rows[:3]] == [True, True, False]


@pytest.mark.parametrize(
    "message",
    [
        "Do they have gluten free options?",
        "does it have wifi",
        "Will it rain tomorrow?",
        "Set a reminder for ten tonight",
        "asdkjh qwpoe",
    ],
)
def test_what_the_table_cannot_answer_changes_nothing(talk, message):
    before, turn = talk(ITALIAN, message)
    assert (turn.state, turn.query) == (before.state, before.query)
    assert "don't know" in turn.reply
    assert not turn.reply.startswith(("Yes", "No", "Sure"))


def test_a_search_says_what_it_left_out(talk):
    [turn] = talk("I want a Greek restaurant with a sea view")
    assert (turn.unclear, turn.state) == (["sea view"], {"restaurant": {"food": "greek"}})
    assert '"sea view"' in turn.reply


def test_every_part_of_a_message_is_done_or_answered(talk, requests):
    turn = talk(ITALIAN, "Book it for four on friday at 7pm, is there free cancellation?")[-1]
    assert requests[0].slots.items() >= DETAILS.items()
    assert "REF1" in turn.reply
    assert "cancellation" in turn.reply


@pytest.mark.parametrize(
    "messages",
    [
        [ITALIAN, "Do they have room for 4 on friday at 7pm?"],
        [ITALIAN, "Suppose I wanted a table for 4 on friday at 7pm."],
        [ITALIAN, "Book it for 4 on friday at 7pm. No wait, don't."],
        [ITALIAN, "We'll just turn up, 4 of us, friday at 7pm."],
        [ITALIAN, "I already booked it for 4 on friday at 7pm."],
        [ITALIAN, "My sister said to book it for 4 on friday at 7pm, but I'm not sure."],
        [ITALIAN, "Book it for 4 on friday at 7pm, but only if it has parking."],
        [ITALIAN, "Book it, but only if it has parking.", "4 people on friday at 7pm"],
        [ITALIAN, "I don't need a taxi from Casa Lucia to Glencroft Lodge at 9pm."],
        [ITALIAN, "Book it for 4 on friday at 25:00"],
        [ITALIAN, "Book it for 4 at 7pm", "I can't do saturday"],
        [ITALIAN, "Book somewhere else for 4 on friday at 7pm"],
        [ITALIAN, "Do they have room for 4 on friday at 7pm?", "Yes, I'll book it myself."],
        [ITALIAN, "Do they have room for 4 on friday at 7pm?", "yes I'll do it later"],
        [TRAIN, "leaving after 9am", "What would 3 tickets cost?"],
        ["Book a cheap restaurant for 4 on friday at 7pm."],
    ],
    ids=lambda messages: messages[-1],
)
def test_nothing_is_booked_unasked_or_unseen(talk, requests, messages):
    talk(*messages)
    assert requests == []


@pytest.mark.parametrize(
    "message",
    [
        "Don't forget to book it for 4 on friday at 7pm",
        "My other plans got cancelled, so please book it for 4 on friday at 7pm",
        "Book it for 6, sorry, 4 people on friday at 7pm",
        "Book it for me and three friends on Fri at 7pm",
    ],
)
def test_a_request_books_at_once_or_after_one_yes(talk, requests, message):
    turn = talk(ITALIAN, message, "yes")[1]
    assert turn.booking or turn.awaiting == "confirmation"
    [request] = requests
    assert request.slots.items() >= DETAILS.items()


def test_confirm_always_waits_for_a_yes(talk):
    _, asked, agreed = talk(ITALIAN, "Book it for 4 on friday at 7pm", "ok", confirm="always")
    assert (asked.awaiting, asked.booking, agreed.booking) == ("confirmation", None, {"ref": "REF1"})
    with pytest.raises(UniConvError, match="doubtful or always"):
        talk(confirm="never")


@pytest.mark.parametrize(
    ("message", "ends"),
    [
        ("I need a taxi from the guesthouse to the restaurant at 9pm", ("glencroft lodge", "casa lucia")),
        ("Get me a taxi from the restaurant to the airport at 9pm", ("casa lucia", "airport")),
    ],
)
def test_a_noun_means_the_row_of_its_kind(talk, message, ends):
    taxi = talk("Tell me about Glencroft Lodge", ITALIAN, message)[-1].state["taxi"]
    assert (taxi["departure"], taxi["destination"], taxi["leaveat"]) == (*ends, "21:00")


def test_a_question_goes_to_the_row_that_it_names(talk):
    turn = talk("A museum, please", "Can I get the phone number for Izmir Grill?")[-1]
    assert (turn.domain, "01632 960008" in turn.reply) == ("restaurant", True)


def test_a_saved_agent_keeps_its_reader(agent, tmp_path):
    agent.save_pretrained(tmp_path)
    loaded = Agent.from_pretrained(tmp_path)
    assert loaded.reader is not agent.reader
    assert loaded.conversation().say("no Thai food").moves == agent.conversation().say("no Thai food").moves
    (tmp_path / "reader" / "model.safetensors").write_bytes(b"cut short")
    with pytest.raises(UniConvError, match=r"reader.* damaged"):
        Agent.from_pretrained(tmp_path)
