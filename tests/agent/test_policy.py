"""The policy, against candidates that are written out here instead of generated."""

import pytest
from desk import CHEAP, JOURNEY, LINNET, MARLOW, NOTHING, TABLE, WORDS, Desk

from uniconv_hf import Database
from uniconv_hf.agent.grounding import Grounding
from uniconv_hf.agent.observation import follow_reply
from uniconv_hf.agent.policy import Policy


@pytest.mark.parametrize(
    ("state", "template", "reply"),
    [
        (CHEAP, "there are [choice] [pricerange] restaurants .", "There are 2 cheap restaurants."),
        (CHEAP, "[name] is a [food] place on [address] .", "Amber Spoon is an Italian place on 11 Heron Street."),
        (CHEAP, "how about [name] ? it's [pricerange] -ly priced", "How about Amber Spoon? It's cheaply priced."),
        (LINNET, "[name] has free parking and wi - fi .", "Linnet Lodge has parking and wi-fi."),
        (MARLOW, "[name] does not have parking .", "Marlow Court does not have parking."),
        (JOURNEY, "[trainid] leaves at [leaveat] on [day] .", "TR1001 leaves at 09:15 on Monday."),
        (
            {"train": JOURNEY["train"] | {"arriveby": "12:00"}},
            "[trainid] arrives by [arriveby] .",
            "TR1001 arrives by 09:55.",
        ),
        (JOURNEY, "i have [choice] train after [leaveat] .", "I have 1 train after 09:00."),
        (
            NOTHING,
            "sorry , there are no [food] restaurants in the [area] . would you like another area ?",
            "Sorry, there are no Italian restaurants in the north. Would you like another area?",
        ),
    ],
)
def test_a_true_candidate_is_filled_and_reads_well(desk, state, template, reply):
    assert desk.reply(state, template) == reply
    assert desk.source == "generated"


@pytest.mark.parametrize(
    ("state", "template"),
    [
        (CHEAP, "there are [choice] [food] restaurants ."),
        (CHEAP, "they are all in the [area] ."),
        (CHEAP, "there is [choice] restaurant ."),
        (CHEAP, "there are over [choice] restaurants ."),
        (CHEAP, "[name] is the only one ."),
        (CHEAP, "i'm sorry , there are no [pricerange] restaurants ."),
        (CHEAP, "[name] is near the station ."),
        (CHEAP, "one is [name] and the other is [food] ."),
        (CHEAP, "[name] has [stars] stars ."),
        (CHEAP, "the postcode is [phone] ."),
        (CHEAP, "what price range would you like ?"),
        (CHEAP, "would you like to narrow it down by price range ?"),
        (CHEAP, "i have booked [name] for you ."),
        (CHEAP, "booking was successful ."),
        (CHEAP, "i will book that now ."),
        (CHEAP, "[name] is a hotel ."),
        (TABLE, "there are [choice] restaurants ."),
        (TABLE, "i have a table for [bookpeople] at [name] ."),
        (TABLE, "i am booking [name] for [bookday] ."),
        (TABLE, "reference number is : is : and what day ?"),
        (NOTHING, "how about [name] ?"),
        (NOTHING, "there are no [food] restaurants ."),
        (NOTHING, "i have several others ."),
        (NOTHING, "would you like me to book it ?"),
        (MARLOW, "[name] has parking ."),
        (LINNET, "[name] does not have parking ."),
        ({"hotel": {}}, "all of them have parking ."),
        ({"attraction": {"type": "park"}}, "shall i book it for you ?"),
        ({"train": {"day": "monday"}}, "[trainid] leaves at [leaveat] ."),
        ({"taxi": {"leaveat": "17:15"}}, "a [car] will pick you up ."),
    ],
)
def test_a_false_or_useless_sentence_is_dropped(desk, state, template):
    assert Grounding(desk.situation(state), desk.database).sentences(template) == [None]


def test_a_less_likely_candidate_wins_over_a_false_one(desk):
    assert desk.reply(CHEAP, "there are no such restaurants .", "how about [name] ?") == "How about Amber Spoon?"


@pytest.mark.parametrize(
    ("state", "reply"),
    [
        (CHEAP, "There are 2 matches. I suggest Amber Spoon. Would you like me to book it?"),
        (
            NOTHING,
            "Sorry, I found no restaurant serving Italian food in the north. "
            "Would you like to try a different food type or area?",
        ),
        ({"train": {"day": "monday"}}, "Where are you leaving from?"),
    ],
)
def test_with_no_true_candidate_the_schema_speaks(desk, state, reply):
    assert desk.reply(state, "your reference is [ref] .") == reply
    assert desk.source == "fallback"


def test_a_request_is_answered_or_said_to_be_unknown(desk):
    park = {"attraction": {"name": "bramble meadow"}}
    reply = desk.reply(park, "[name] is in the [area] . anything else ?", requested=["phone", "openhours"])
    assert reply == (
        "Bramble Meadow is in the south. The phone number is 01632960032. "
        "I don't know the opening hours. Anything else?"
    )
    assert desk.source == "completed"
    assert desk.reply(MARLOW, "yes , it does .", requested=["parking"]).startswith(
        "I suggest Marlow Court. It does not"
    )


def test_the_offer_stays_until_it_is_excluded_or_another_is_wanted(desk):
    def offer(state, message="Fine"):
        return desk.reply(state, "how about [name] ?", message=message)

    assert offer(CHEAP) == "How about Amber Spoon?"
    assert offer(CHEAP, "Is there another one?") == "How about Otter Pantry?"
    assert offer({"restaurant": {"pricerange": "dontcare"}}) == "How about Otter Pantry?"
    assert offer({"restaurant": {"area": "north"}}) == "How about Paper Crane?"
    assert offer({"restaurant": {"area": "north"}}, "Another, please").startswith("Paper Crane is the only restaurant")


def test_a_newly_named_row_wins_over_an_earlier_wish_and_the_reply_says_so(desk):
    desk.reply(CHEAP)
    named = {"restaurant": {"pricerange": "cheap", "name": "saffron loft"}}
    assert desk.reply(named, "it is in the [area] .") == (
        "Saffron Loft differs in price range from what you asked for. It is in the south."
    )


@pytest.mark.parametrize(
    ("wishes", "message"), [({"area": "west"}, "In the west"), ({}, "Is there another one?")], ids=["wish", "another"]
)
def test_a_name_that_the_user_has_moved_on_from_leaves_the_state(desk, wishes, message):
    named = {"pricerange": "cheap", "name": "amber spoon"}
    desk.reply({"restaurant": named}, "how about [name] ?")
    assert (
        desk.reply({"restaurant": named | wishes}, "how about [name] ?", message=message) == "How about Otter Pantry?"
    )
    assert desk.record.state == {"restaurant": {"pricerange": "cheap"} | wishes}


def test_a_yes_no_question_does_not_rule_out_the_row_that_it_is_about(desk):
    centre = {"hotel": {"area": "centre"}}
    desk.reply(centre, "how about [name] ?")
    reply = desk.reply({"hotel": {"area": "centre", "parking": "yes"}}, message="Does it have parking?")
    assert reply.startswith("Marlow Court does not have parking.")
    assert desk.record.state == centre


def test_the_generator_can_spell_out_no_fact(desk):
    bias = Policy(desk.database, WORDS).token_bias(desk.situation(LINNET, requested=["phone"]))
    by_word = dict(zip(WORDS.words, bias.tolist(), strict=True))
    assert [word for word in by_word if by_word[word] > 0] == ["[name]", "[phone]"]
    assert [word for word in by_word if by_word[word] == 0] == ["the", "one", "hotel", "[choice]"]


def test_a_cell_is_never_read_as_a_template():
    desk = Desk(Database({"restaurant": [{"name": r"The [phone] \1 -s Bar", "pricerange": "cheap", "phone": "1"}]}))
    assert desk.reply(CHEAP, "try the [name] .") == r"Try The [phone] \1 -s Bar."


def test_a_cell_that_is_not_known_is_not_called_a_difference():
    desk = Desk(Database({"hotel": [{"name": "Elm House"}, {"name": "Oak House", "parking": "yes"}]}))
    reply = desk.reply({"hotel": {"name": "elm house", "parking": "yes"}}, message="Elm House with parking")
    assert reply.startswith("I don't know the parking for Elm House.")


def test_any_day_will_do_for_a_search(desk):
    reply = desk.reply({"train": JOURNEY["train"] | {"day": "dontcare"}})
    assert "TR1001, with departure time 09:15, arrival time 09:55 and day Monday." in reply


def test_a_goodbye_gets_no_further_question(desk):
    for _ in range(2):  # The second time, the state holds nothing new.
        reply = desk.reply(CHEAP, "is there anything else ?", message="Bye!")
    assert reply == "Goodbye."
    assert desk.reply(CHEAP, "is there anything else ?", message="Thanks!") == "Is there anything else?"


def test_a_goodbye_ends_a_booking_that_lacks_details(desk):
    state = {"taxi": {"departure": "amber spoon"}}
    desk.reply(state, "where to ?", message="A taxi from Amber Spoon")
    assert desk.reply(state, "where are you going ?", message="Thanks, bye!", requested=[]) == "Goodbye."
    assert "?" not in desk.reply(state, "where are you going ?", "goodbye .", message="Bye!", requested=["ref"])


def test_a_known_place_is_not_asked_for_again(desk):
    state = {"taxi": {"departure": "amber spoon"}}
    assert "departing" not in desk.reply(state, "where will you be departing from ?", message="From Amber Spoon")


def test_a_booking_is_not_put_in_question_as_it_is_confirmed(desk):
    candidate = "i have booked [name] . [booktime] , correct ? would you like ? your reference is [ref] ."
    reply = desk.reply(TABLE, candidate, message="Please book a table", requested=["ref"])
    assert reply == "I have booked Amber Spoon for 2 people at 19:00 on Friday. Your reference is REF1."


def test_a_yes_no_question_about_a_named_row_is_answered():
    desk = Desk(Database({"hotel": [{"name": "Elm House", "parking": "no"}]}))
    state = {"hotel": {"name": "elm house", "parking": "yes"}}
    reply = desk.reply(state, "they do .", message="Does Elm House have parking?")
    assert "It does not have parking." in reply
    assert desk.record.state == {"hotel": {"name": "elm house"}}


@pytest.mark.parametrize("candidate", ["they do .", "it is .", "yes , it sure does !"])
def test_a_bare_yes_that_nothing_has_checked_is_dropped(desk, candidate):
    desk.reply(CHEAP, "how about [name] ?")
    desk.reply(CHEAP, candidate, message="Is it romantic?")
    assert desk.source == "fallback"


def test_a_no_that_goes_on_to_say_yes_is_no_denial(desk):
    assert desk.reply({"restaurant": {"name": "jaws"}}, "no , we have [name] .").startswith("Sorry, I found no")


@pytest.mark.parametrize(("area", "words"), [("north", "in the north of town."), ("Soho", "in the Soho area.")])
def test_a_users_own_area_is_not_a_side_of_town(area, words):
    desk = Desk(Database({"restaurant": [{"name": "Mo's", "area": area, "pricerange": "cheap"}]}))
    assert words in desk.reply(CHEAP, "[name] is in the [area] of town .")


@pytest.mark.parametrize(
    ("question", "is_kept"),
    [
        ("what day and time would you like to travel ?", True),
        ("where are you leaving from and what day would you like to travel ?", True),
        ("where would you like to go and what day ?", False),
    ],
)
def test_a_question_about_time_does_not_ask_for_a_known_place(desk, question, is_kept):
    situation = desk.situation({"train": {"destination": "oxbury"}})
    assert (Grounding(situation, desk.database).sentences(question) != [None]) == is_kept


@pytest.mark.parametrize(
    "candidate",
    ["reference number is : [phone] .", "your confirmation code is [postcode] .", "the reference is [phone] ."],
)
def test_a_domain_without_bookings_gives_no_reference(desk, candidate):
    state = {"attraction": {"name": "clockwork gallery"}}
    reply = desk.reply(state, f"i suggest [name] . {candidate}", "i suggest [name] .")
    assert reply == "I suggest Clockwork Gallery."


def test_a_reference_needs_no_cue_in_the_schema(small_corpus):
    fields = small_corpus.schema.model_dump()
    fields["domains"]["restaurant"]["slots"]["ref"]["cue"] = None
    desk = Desk(Database(small_corpus.tables, type(small_corpus.schema).model_validate(fields)))
    situation = desk.situation(TABLE, message="Please book a table", requested=["ref"])
    [sentence] = Grounding(situation, desk.database).sentences("your reference is [ref] .")
    assert sentence.values == {"ref": "REF1"}


def test_a_preference_is_no_booking_reference(desk):
    assert desk.reply(CHEAP, "do you have a food preference ?") == "Do you have a food preference?"


def test_no_booking_is_proposed_before_there_is_a_row(desk):
    assert desk.reply({"train": {"day": "monday"}}, "shall i book it ?") == "Where are you leaving from?"


def test_a_confirmation_that_gives_the_details_needs_no_second(desk):
    candidate = "[name] is booked for [bookpeople] on [bookday] at [booktime] . your reference is [ref] ."
    reply = desk.reply(TABLE, candidate, message="Please book a table", requested=["ref"])
    assert reply == "Amber Spoon is booked for 2 on Friday at 19:00. Your reference is REF1."


def test_complete_details_without_a_request_lead_to_a_proposal(desk):
    reply = desk.reply(TABLE, "is there anything else i can help with ?", message="Try 2 of us at 7pm on Friday")
    assert reply == "I suggest Amber Spoon. Shall I book it for 2 people at 19:00 on Friday?"
    assert desk.requests == []


@pytest.mark.parametrize(
    ("offer", "message", "requested"),
    [
        ("Would you like the address?", "Yes please", ["address"]),
        ("Would you like more information?", "Sure", ["address", "phone", "postcode"]),
        ("Would you like more information?", "No thanks", []),
        ("Do you need information on anything else?", "Yes", []),
        ("The address is on file. Would you like a map?", "Yes", []),
    ],
)
def test_a_yes_to_an_offer_of_facts_asks_for_them(desk, offer, message, requested):
    assert desk.situation(LINNET, message, last_reply=offer).requested == requested


def test_an_observed_booking_without_a_reference_is_not_confirmed(desk):
    follow_reply(desk.situation(TABLE), desk.record, "I have reserved your table at Amber Spoon.", desk.database)
    reply = desk.reply(TABLE, "your booking was successful .", message="My reference, please?", requested=["ref"])
    assert reply.startswith("I don't know the booking reference")
    assert desk.requests == []


def test_what_most_candidates_say_beats_a_slightly_likelier_quirk(desk):
    usual = ["how about [name] in the [area] ?", "how about [name] in the [area] area ?", "how about [name] ?"]
    assert desk.reply(CHEAP, "[name] it is .", *usual) == "How about Amber Spoon in the centre?"
