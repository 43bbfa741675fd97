"""The packaged model, in English, on a table that it has never seen and through the life of a booking."""

import runpy
from datetime import date

import pytest
from pages import ROOT

from uniconv_hf import Agent, Database, Ledger

pytestmark = pytest.mark.packaged
CARS, MONDAY = ROOT / "examples" / "cars.csv", date(2027, 1, 4)
BOOK = "Book Casa Lucia for 2 people on Friday at 7pm"


@pytest.fixture
def talk(agent, tmp_path):
    """Gives the last turn and the live bookings. With `agrees`, each proposal gets a yes."""

    def talk(*messages, database=None, agrees=True, **options):
        ledger = Ledger(tmp_path / "ledger")
        parts = agent.network, None, Database.open(database) if database else agent.database, ledger.book
        chat = Agent(*parts, today=MONDAY, cancel=ledger.cancel, **options).conversation()
        for message in messages:
            turn = chat.say(message)
            if agrees and turn.awaiting == "confirmation":
                turn = chat.say("Yes please")
        return turn, [entry for entry in ledger.entries() if not entry.cancelled]

    return talk


@pytest.mark.parametrize(
    ("messages", "models"),
    [
        (["an automatic from after 2019"], {"Ceed", "Yaris", "Golf"}),
        (["something with sat nav and a tow bar"], {"Octavia"}),
        (["red or yellow, under 10k"], {"Ceed", "Jazz"}),
        (["anything with a sunroof?"], {"Golf"}),
        (["a cheap petrol car"], {"Golf", "Jazz"}),
        (["a Volkswagon", "only diesel"], {"Golf"}),
    ],
)
def test_a_table_is_searched(talk, messages, models):
    assert {row["model"] for row in talk(*messages, database=CARS)[0].matches} == models


def test_a_wish_that_no_column_holds_is_told_and_flagged(talk):
    turn, _ = talk("a diesel with four wheel steering", database=CARS)
    assert (turn.match_count, bool(turn.unclear), "four wheel" in turn.reply) == (7, True, True)


@pytest.mark.parametrize(
    ("message", "dishes"),
    [
        ("gluten free mains", {"Risotto"}),
        ("anything dairy-free?", {"Satay", "Bruschetta"}),
        ("I'm allergic to egg and soy", {"Bruschetta", "Risotto"}),
    ],
)
def test_an_item_of_a_list_is_done_without(talk, tmp_path, message, dishes):
    (tmp_path / "menu.csv").write_text(
        'Dish,Course,Allergens\nSatay,Starter,"peanuts, soy"\nBruschetta,Starter,gluten\n'
        'Risotto,Main,"dairy, celery"\nLasagne,Main,"gluten, dairy, egg"\nBrownie,Dessert,"dairy, egg"\n'
    )
    turn, _ = talk(message, database=tmp_path / "menu.csv")
    assert ({row["dish"] for row in turn.matches}, "dish" in turn.reply) == (dishes, True)


def test_a_note_is_quoted_and_not_taken_for_a_yes(talk, tmp_path):
    (tmp_path / "dogs.csv").write_text(
        "Name,Age,Notes\nPip,2,Chases cats whenever he is given the chance\nLuna,5,Retired and fine in a small flat\n"
    )
    reply = talk("Is Pip ok with cats?", database=tmp_path / "dogs.csv")[0].reply
    assert ("Chases cats" in reply, reply.startswith("Yes")) == (True, False)


def test_a_party_is_not_lost_beside_a_date(talk):
    [entry] = talk("Book Casa Lucia for 4 tomorrow at 8pm")[1]
    assert (entry.slots["bookpeople"], entry.date) == ("4", "2027-01-05")


def test_the_other_one_replaces_the_booking(talk):
    messages = (
        "compare Casa Lucia and Da Pietro",
        "book Da Pietro for 2 on Friday at 7pm",
        "actually, book the other one",
    )
    assert [entry.what for entry in talk(*messages)[1]] == ["Casa Lucia"]


@pytest.mark.parametrize("messages", [["cancel my table"], ["cancel it", "the dinner"]])
def test_a_booking_is_known_by_what_it_is_called(talk, messages):
    stay = "Book Holmstow Court for 2 people for 3 nights from Friday"
    assert [entry.domain for entry in talk(BOOK, stay, *messages)[1]] == ["hotel"]


def test_a_day_in_small_talk_is_no_answer(talk):
    turn, _ = talk("Book Casa Lucia for six", "lovely weather today isn't it")
    assert "bookday" not in turn.state["restaurant"]


def test_another_word_for_a_row_is_no_part_of_a_place(talk, tmp_path):
    (tmp_path / "sailings.csv").write_text("ID,From,To\nS1,Old Boat Quay,Skerry\nS2,Marram,Skerry\nS3,Skerry,Marram\n")
    turn, _ = talk("I need a boat to Skerry", database=tmp_path / "sailings.csv")
    assert [row["id"] for row in turn.matches] == ["S1", "S2"]


def test_a_sum_is_not_sought_in_a_domain_without_a_table(talk):
    turn, booked = talk("What is the average taxi from the station to the museum for 2 at 5?", agrees=False)
    assert (bool(turn.reply), booked) == (True, [])


def test_each_message_goes_to_the_table_that_is_meant(talk, tmp_path):
    (tmp_path / "shop").mkdir()
    (tmp_path / "shop" / "cars.csv").write_bytes(CARS.read_bytes())
    (tmp_path / "shop" / "bikes.csv").write_text(
        "Name,Colour,Price\nTrail,Red,£400\nGlide,Blue,£650\n", encoding="utf-8"
    )
    (tmp_path / "shop" / "hotel.csv").write_text("name,area,pool\nWeir House,west,yes\nMill,west,no\n")
    messages = ["a red bike", "any hybrid?", "a hotel with a pool"]
    turns = [talk(*messages[: count + 1], database=tmp_path / "shop")[0] for count in range(3)]
    assert [(turn.domain, turn.match_count) for turn in turns] == [("bike", 1), ("car", 1), ("hotel", 1)]


def test_a_saved_agent_keeps_its_own_table(agent, tmp_path):
    Agent(agent.network, None, Database.open(CARS)).save_pretrained(tmp_path / "saved")
    assert Agent.from_pretrained(tmp_path / "saved").conversation().say("under £5,000").match_count == 1


@pytest.mark.parametrize(
    ("messages", "day", "details"),
    [
        (["Book Casa Lucia for 4, sorry, 6 people on friday, I mean saturday at 7.30"], "01-09", "6 19:30"),
        (["Book Casa Lucia for me and my wife the Friday after next at half past seven"], "01-15", "2 19:30"),
        (["Book Casa Lucia for 2 people on Friday 9 January at noon", "the Saturday"], "01-09", "2 12:00"),
        (["Book Casa Lucia for 2 people in March at 7pm", "the 5th"], "03-05", "2 19:00"),
        (["Book Casa Lucia for 2 people on 12 February", "8pm"], "02-12", "2 20:00"),
        (["Book Holmstow Court for 2 adults and 3 children from the 3rd to the 6th"], "02-03", "5 3"),
        (["Book Holmstow Court for a couple for 3 nights from Friday", "Can we stay one more night?"], "01-08", "2 4"),
        ([BOOK, "Make it 8pm instead"], "01-08", "2 20:00"),
        ([BOOK, "Move it to the 22nd"], "01-22", "2 19:00"),
        ([BOOK, "Book Holmstow Court for 2 people for 2 nights from Friday", "Cancel the hotel"], "01-08", "2 19:00"),
        ([BOOK, "Cancel booking AB12CD"], "01-08", "2 19:00"),
    ],
)
def test_the_ledger_ends_with_what_was_wanted(talk, messages, day, details):
    [entry] = talk(*messages)[1]
    told = f"{entry.slots['bookpeople']} {entry.slots.get('booktime') or entry.slots['bookstay']}"
    assert (entry.date, told) == (f"2027-{day}", details)


@pytest.mark.parametrize(
    "details",
    [
        "2 people on Friday at 25:00",
        "-2 people on Friday at 7pm",
        "500 people on Friday at 7pm",
        "2 people last friday at 7pm",
    ],
)
def test_an_impossible_detail_is_asked_for_again(talk, details):
    turn, live = talk(f"Book Casa Lucia for {details}")
    assert (live, turn.awaiting.startswith("book")) == ([], True)


def test_a_date_with_two_readings_is_shown_in_full_first(talk):
    turn, live = talk("Book Casa Lucia for 2 people on 3/4 at 7pm", agrees=False)
    assert (live, "Saturday 3 April 2027" in turn.reply) == ([], True)


def test_contact_details_that_come_all_at_once_keep_their_spelling(talk):
    given = "I'm Siân McKay, 07700 900123, Sian.M@example.com"
    [entry] = talk(BOOK, given, contact=["name", "phone", "email"])[1]
    assert entry.contact == {"name": "Siân McKay", "phone": "07700 900123", "email": "Sian.M@example.com"}


def test_a_train_that_was_asked_for_beside_a_hotel_is_not_dropped(talk):
    first = "I need a train from Wrenmouth to Tolvey Airport on Monday by 9am"
    turn, live = talk(
        first, "Fine, book one ticket. I'll also need a cheap hotel the night before", "And is my train booked?"
    )
    assert ([entry.domain for entry in live], live[0].reference in turn.reply) == (["train"], True)


def test_simulated_customers_get_what_they_want(agent):
    figures = runpy.run_path(str(ROOT / "benchmarks" / "customers.py"))["simulate"](agent, 12, "validation")
    assert (figures["served"] >= 11, figures["unshown"]) == (True, 0)
