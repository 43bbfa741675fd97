"""The generator's sentences under the grounding checks, with candidates that are written out here."""

import pytest
from desk import CHEAP, DETAILS, JOURNEY, LINNET, MARLOW, NOTHING, TABLE, TAXI, WORDS, Desk, wish

from uniconv_hf.agent.booking import Booking, BookingRefused
from uniconv_hf.agent.moves import Affirm, Ask, Book, Close, Deny, Drop, Search, Select, Status, Unclear
from uniconv_hf.respond.grounding import Grounding
from uniconv_hf.schema import multiwoz_schema
from uniconv_hf.tables import Database

OFFER, BOOKED = "how about [name] ?", "booking was successful . your reference is [ref] ."
MONDAY, ANOTHER, BYE = wish("train", day="monday"), Select(is_other=True), Close(is_final=True)
BOOK = [*wish("restaurant", name="amber spoon"), *DETAILS, Book()]


@pytest.mark.parametrize(
    ("moves", "template", "reply"),
    [
        (CHEAP, "[name] is a [food] place on [address] .", "Amber Spoon is an Italian place on 11 Heron Street."),
        (CHEAP, "how about [name] ? it's [pricerange] -ly priced", "How about Amber Spoon? It's cheaply priced."),
        (LINNET, "[name] has free parking and wi - fi .", "Linnet Lodge has parking and wi-fi."),
        (MARLOW, "[name] does not have parking .", "Marlow Court does not have parking."),
        (JOURNEY, "[trainid] leaves at [leaveat] on [day] .", "TR1001 leaves at 09:15 on Monday."),
        (
            [*JOURNEY, *wish(arriveby="12:00")],
            "[trainid] arrives by [arriveby] .",
            "TR1001 arrives by 09:55.",
        ),
        (
            NOTHING,
            "sorry , there are no [food] restaurants in the [area] . would you like another area ?",
            "Sorry, there are no Italian restaurants in the north. Would you like another area?",
        ),
    ],
)
def test_a_true_candidate_is_filled_and_reads_well(desk, moves, template, reply):
    assert desk.say(moves, template) == reply
    assert desk.wording.source == "generated"


@pytest.mark.parametrize(
    ("moves", "template"),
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
        (NOTHING, OFFER),
        (NOTHING, "there are no [food] restaurants ."),
        (NOTHING, "i have several others ."),
        (NOTHING, "would you like me to book it ?"),
        (MARLOW, "[name] has parking ."),
        (LINNET, "[name] does not have parking ."),
        (Search(domain="hotel"), "all of them have parking ."),
        (wish("attraction", type="park"), "shall i book it for you ?"),
        (MONDAY, "[trainid] leaves at [leaveat] ."),
        (wish("taxi", leaveat="17:15"), "a [car] will pick you up ."),
    ],
)
def test_a_false_or_useless_sentence_is_dropped(desk, moves, template):
    assert Grounding(desk.decide(moves), desk.database).sentences(template) == [None]


@pytest.mark.parametrize(
    ("moves", "template", "count"),
    [
        (CHEAP, "there are [choice] [pricerange] restaurants .", "There are 2 cheap restaurants."),
        (JOURNEY, "i have [choice] train after [leaveat] .", "I have 1 train after 09:00."),
    ],
)
def test_a_count_of_few_rows_is_completed_with_an_offer(desk, moves, template, count):
    assert count in desk.say(moves, template)
    assert (desk.offer.lower() in desk.reply.lower(), desk.wording.source) == (True, "completed")


def test_a_less_likely_candidate_wins_over_a_false_one(desk):
    assert desk.say(CHEAP, "there are no such restaurants .", OFFER) == "How about Amber Spoon?"


@pytest.mark.parametrize(
    ("moves", "reply"),
    [
        (CHEAP, "There are 2 matches. I suggest Amber Spoon. Would you like me to book it?"),
        (
            NOTHING,
            "Sorry, I found no restaurant serving Italian food in the north. "
            "Would you like to try a different food type or area?",
        ),
        (MONDAY, "Where are you leaving from?"),
    ],
)
def test_with_no_true_candidate_the_schema_speaks(desk, moves, reply):
    assert desk.say(moves, "your reference is [ref] .") == reply
    assert desk.wording.source == "fallback"


def test_a_request_is_answered_or_said_to_be_unknown(desk):
    asks = [*wish("attraction", name="bramble meadow"), Ask("phone"), Ask("openhours")]
    assert desk.say(asks, "[name] is in the [area] . anything else ?") == (
        "Bramble Meadow is in the south. The phone number is 01632960032. "
        "I don't know the opening hours. Anything else?"
    )
    assert desk.wording.source == "completed"


def test_the_offer_stays_until_it_is_excluded_or_another_is_wanted(desk):
    assert desk.say(CHEAP, OFFER) == "How about Amber Spoon?"
    assert desk.say(ANOTHER, OFFER) == "How about Otter Pantry?"
    assert desk.say(Drop("pricerange", is_indifferent=True), OFFER) == "How about Otter Pantry?"
    assert desk.say(wish(area="north"), OFFER) == "How about Paper Crane?"
    assert desk.say(ANOTHER, OFFER).startswith("Paper Crane is the only restaurant")


def test_a_newly_named_row_wins_over_an_earlier_wish_and_the_reply_says_so(desk):
    desk.say(CHEAP)
    assert desk.say(wish(name="saffron loft"), "it is in the [area] .") == (
        "Saffron Loft differs in price range from what you asked for. It is in the south."
    )


@pytest.mark.parametrize(("moves", "wishes"), [(wish(area="west"), {"area": "west"}), (ANOTHER, {})])
def test_a_name_that_the_user_has_moved_on_from_leaves_the_state(desk, moves, wishes):
    desk.say(CHEAP, wish(name="amber spoon"), OFFER)
    assert desk.say(moves, OFFER) == "How about Otter Pantry?"
    assert desk.record.state == {"restaurant": {"pricerange": "cheap"} | wishes}


def test_a_yes_no_question_is_answered_by_the_table_and_rules_no_row_out(desk):
    desk.say(wish("hotel", area="centre"), OFFER)
    assert desk.say(Ask("parking"), "yes , it does .").startswith("No, Marlow Court does not have parking.")
    assert desk.record.state == {"hotel": {"area": "centre"}}


def test_a_yes_no_question_about_a_named_row_is_answered(desk):
    assert "does not have parking." in desk.say(MARLOW, Ask("parking"), "they do .")


@pytest.mark.parametrize("candidate", ["they do .", "it is .", "yes , it sure does !"])
@pytest.mark.parametrize("move", [Ask(topic="romantic"), Ask("phone"), Search()], ids=repr)
def test_a_bare_yes_that_nothing_has_checked_is_dropped(desk, move, candidate):
    desk.say(CHEAP, OFFER)
    desk.say(move, candidate)
    assert desk.wording.source == "fallback"


@pytest.mark.parametrize(
    "opening",
    ["yes ,", "yes", "no ,", "sure !", "sure thing ,", "yes , certainly .", "of course .", "ok . yes ,", "yes we do ."],
)
def test_no_generated_yes_or_no_opens_a_reply(desk, opening):
    reply = desk.say(CHEAP, f"{opening} [name] is in the [area] .")
    assert "Amber Spoon" in reply
    assert not reply.startswith(("Yes", "No", "Sure", "Certainly", "Of course"))


@pytest.mark.parametrize(
    "candidate",
    ["yes we have [choice] of them .", "sure how about [name] ?", "it is nearby . yes , [name] is in the [area] ."],
)
def test_no_yes_opens_a_reply_without_a_comma_or_after_a_dropped_sentence(desk, candidate):
    assert not desk.say(CHEAP, candidate).startswith(("Yes", "Sure"))


def test_what_the_agent_cannot_do_is_not_agreed_to(desk):
    reply = desk.say(Unclear("set a reminder", "off_topic"), "sure , i can help with that .")
    assert (reply[:5], desk.wording.source) == ("Sorry", "fallback")


def test_the_generator_can_spell_out_no_fact(desk):
    bias = desk.policy.token_bias(desk.decide(LINNET, Ask("phone")))
    by_word = dict(zip(WORDS.words, bias.tolist(), strict=True))
    assert [word for word in by_word if by_word[word] > 0] == ["[name]", "[phone]"]
    assert [word for word in by_word if by_word[word] == 0] == ["the", "one", "hotel", "[choice]"]


def test_a_cell_is_never_read_as_a_template():
    desk = Desk(Database({"restaurant": [{"name": r"The [phone] \1 -s Bar", "pricerange": "cheap", "phone": "1"}]}))
    assert desk.say(CHEAP, "try the [name] .") == r"Try The [phone] \1 -s Bar."


def test_a_goodbye_gets_no_further_question(desk):
    desk.say(CHEAP)
    assert desk.say(BYE, "is there anything else ?") == "Goodbye."
    assert desk.say(Close(), "is there anything else ?") == "Is there anything else?"


def test_a_goodbye_ends_a_booking_that_lacks_details(desk):
    desk.say(TAXI[0], Book(), "where to ?")
    assert desk.say(BYE, "where are you going ?") == "Goodbye."
    assert "?" not in desk.say(BYE, "where are you going ?", "goodbye .")


def test_a_known_place_is_not_asked_for_again(desk):
    assert "departing" not in desk.say(TAXI[0], "where will you be departing from ?")


def test_a_no_that_goes_on_to_say_yes_is_no_denial(desk):
    assert desk.say(wish(name="jaws"), "no , we have [name] .").startswith("Sorry, I found no")


@pytest.mark.parametrize(("area", "words"), [("north", "in the north of town."), ("Soho", "in the Soho area.")])
def test_a_users_own_area_is_not_a_side_of_town(area, words):
    desk = Desk(Database({"restaurant": [{"name": "Mo's", "area": area, "pricerange": "cheap"}]}, multiwoz_schema()))
    assert words in desk.say(CHEAP, "[name] is in the [area] of town .")


@pytest.mark.parametrize(
    ("question", "is_kept"),
    [
        ("what day and time would you like to travel ?", True),
        ("where are you leaving from and what day would you like to travel ?", True),
        ("where would you like to go and what day ?", False),
    ],
)
def test_a_question_about_time_does_not_ask_for_a_known_place(desk, question, is_kept):
    situation = desk.decide(wish("train", destination="oxbury"))
    assert (Grounding(situation, desk.database).sentences(question) != [None]) == is_kept


@pytest.mark.parametrize(
    "candidate",
    ["reference number is : [phone] .", "your confirmation code is [postcode] .", "the reference is [phone] ."],
)
def test_a_domain_without_bookings_gives_no_reference(desk, candidate):
    reply = desk.say(
        wish("attraction", name="clockwork gallery"), f"i suggest [name] . {candidate}", "i suggest [name] ."
    )
    assert reply == "I suggest Clockwork Gallery."


def test_a_reference_needs_no_cue_in_the_schema(small_corpus):
    fields = small_corpus.schema.model_dump()
    fields["domains"]["restaurant"]["slots"]["ref"]["cue"] = None
    desk = Desk(Database(small_corpus.tables, type(small_corpus.schema).model_validate(fields)))
    [sentence] = Grounding(desk.decide(BOOK), desk.database).sentences("your reference is [ref] .")
    assert sentence.values == {"ref": "REF1"}


def test_a_preference_is_no_booking_reference(desk):
    assert desk.say(CHEAP, "do you have a food preference ?").endswith("Do you have a food preference?")


def test_no_booking_is_proposed_before_there_is_a_row(desk):
    assert desk.say(MONDAY, "shall i book it ?") == "Where are you leaving from?"


@pytest.mark.parametrize(
    ("offer", "answer", "requested"),
    [
        ("Would you like the address?", Affirm(), ["address"]),
        ("Would you like more information?", Affirm(), ["address", "phone", "postcode"]),
        ("Would you like more information?", Deny(), []),
        ("Do you need information on anything else?", Affirm(), []),
        ("The address is on file. Would you like a map?", Affirm(), []),
    ],
)
def test_a_yes_to_an_offer_of_facts_asks_for_them(desk, offer, answer, requested):
    desk.observe(offer, LINNET)
    assert desk.decide(answer).requested == requested


def test_a_generated_question_is_kept_as_an_act(desk):
    desk.say(LINNET, "i have [name] . would you like more information ?")
    assert "21 Heron Street" in desk.say(Affirm())


def test_what_most_candidates_say_beats_a_slightly_likelier_quirk(desk):
    usual = ["how about [name] in the [area] ?", "how about [name] in the [area] area ?", OFFER]
    assert desk.say(CHEAP, "[name] it is .", *usual) == "How about Amber Spoon in the centre?"


@pytest.mark.parametrize(
    ("candidate", "reply"),
    [
        (
            BOOKED,
            "Booking was successful. I have booked Amber Spoon for 2 people at 19:00 on Friday. "
            "Your reference is REF1.",
        ),
        (
            "i have booked [name] . [booktime] , correct ? would you like ? your reference is [ref] .",
            "I have booked Amber Spoon for 2 people at 19:00 on Friday. Your reference is REF1.",
        ),
        (
            "[name] is booked for [bookpeople] on [bookday] at [booktime] . your reference is [ref] .",
            "Amber Spoon is booked for 2 on Friday at 19:00. Your reference is REF1.",
        ),
    ],
)
def test_a_confirmation_gives_the_details_once_and_puts_none_in_question(desk, candidate, reply):
    assert desk.say(BOOK, candidate) == reply


@pytest.mark.parametrize("candidate", [BOOKED, "is there anything else i can help with ?"])
def test_complete_details_without_a_request_lead_to_a_proposal(desk, candidate):
    assert desk.say(TABLE, candidate).endswith("Shall I book Amber Spoon for 2 people at 19:00 on Friday?")
    assert ("successful" in desk.reply, desk.requests) == (False, [])


def test_a_missing_detail_is_asked_for_whatever_the_generator_claims(desk):
    assert desk.say(wish(name="amber spoon"), DETAILS[::2], Book(), BOOKED).endswith("Which day would you like?")
    assert "successful" not in desk.reply


@pytest.mark.parametrize(("result", "reason"), [(BookingRefused("Full"), "Full. "), (None, "")])
def test_a_failed_booking_is_told_as_one(desk, result, reason):
    desk.result = result
    reply = f"Sorry, I could not book Amber Spoon. {reason}Would you like to try different details?"
    assert desk.say(BOOK, BOOKED) == reply


def test_a_second_booking_says_that_the_first_stands(desk):
    desk.say(BOOK, BOOKED)
    assert desk.say(wish(bookday="saturday"), Book(), BOOKED).endswith(
        "any earlier one would still stand. Shall I book Amber Spoon for 2 people at 19:00 on Saturday?"
    )
    assert desk.say(Affirm(), BOOKED).endswith("Your earlier booking still stands.")


@pytest.mark.parametrize(("moves", "words"), [(BOOK, "for 2 people at 19:00"), ([*TAXI, Book()], "leaving at 17:15")])
def test_a_user_who_asks_about_a_booking_hears_what_it_holds(desk, moves, words):
    desk.say(moves, BOOKED)
    assert words in desk.say(Status(), "anything else ?")
    assert words not in desk.say(Close(), "anything else ?")


def test_an_observed_booking_without_a_reference_is_not_confirmed(desk):
    desk.observe("I have reserved your table.", BOOK)
    assert desk.say(Status(), "your booking was successful .").startswith("I don't know the booking reference")
    assert desk.requests == []


def test_a_bookings_own_fields_reach_the_reply(desk):
    desk.result = Booking("T1", {"car": "orange van", "phone": "07700 900001"})
    reply = desk.say(TAXI, Book(), "a [car] will pick you up at [departure] .")
    assert reply == (
        "An orange van will pick you up at Amber Spoon. I have booked your taxi from Amber Spoon to Linnet Lodge "
        "leaving at 17:15. The phone number is 07700 900001. Your reference number is T1."
    )


def test_a_confirmation_does_not_give_the_arrival_as_the_pick_up(desk):
    muddled = "it will pick you up at [departure] and [destination] at [arriveby] ."
    clear = "it will take you from [departure] to [destination] by [arriveby] ."
    reply = desk.say(TAXI[:2], wish("taxi", arriveby="08:15"), Book(), muddled, clear)
    assert reply == "It will take you from Amber Spoon to Linnet Lodge by 08:15. Your reference number is REF1."
