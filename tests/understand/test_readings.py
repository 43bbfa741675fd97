"""From programs to a turn. The tests supply the programs, so nothing here depends on the parser's weights."""

import math

import pytest
from pages import ROOT

from uniconv_hf import Agent, Database
from uniconv_hf.data.parsing.notation import tokens_of
from uniconv_hf.query.program import read_program
from uniconv_hf.understand.beams import Written
from uniconv_hf.understand.quantities import Said

LOWEST, HIGHEST = (f"new @gardener order {way} .fee limit one" for way in ("asc", "desc"))


@pytest.fixture
def say(allotments, monkeypatch):
    """Says a message, for which the parser writes one program, or several with their chances."""
    usual = allotments.conversation()
    monkeypatch.setitem(allotments.reader.network.config, "confidence_weights", {"support": 1.0})
    monkeypatch.setitem(allotments.reader.network.config, "sure_from", 0.9)

    def say(message, programs, chat=usual):
        def search(network, begun, relations, layout, values):
            chances = {programs: 0.99} if isinstance(programs, str) else programs
            written = {tuple(tokens_of(program, message)): chance for program, chance in chances.items()}
            return [Written(read_program(own, values), own, math.log(chance)) for own, chance in written.items()]

        monkeypatch.setattr("uniconv_hf.understand.parser.search", search)
        return chat.say(message)

    return say


def ids(turn):
    return " ".join(row["id"] for row in turn.matches)


@pytest.mark.parametrize(
    ("words", "filters", "found"),
    [
        ("in ludlw", ".town is [ludlw]", "G1 G3 G6"),
        ("in Wenlock", ".town is [Wenlock]", "G4"),
        ("in Glasgow", ".town is [Glasgow]", ""),
        ("who are unpaid", ".status is [unpaid]", "G2 G5"),
        ("with leek and beans", ".grows is [leek] .grows is [beans]", "G1"),
        ("who keep bees", ".notes is [bees]", "G1"),
        ("with no notes", ".notes empty", "G2 G4 G6"),
        ("paying between 30 and £55", ".fee >= [30] .fee <= [£55]", "G1 G2 G5"),
        ("born in the sixties", ".born is [sixties]", "G1 G4"),
        ("born 1970-89", ".born >= [1970] .born <= [89]", "G2 G3"),
        ("older than 55", ".born > [55]", "G1 G4"),
        ("under 30 years old", ".born < [30 years]", "G5"),
        ("who joined in March 2025", ".joined is [March 2025]", "G2"),
        ("who joined last month", ".joined is [last month]", "G6"),
        ("who joined after 2025", ".joined > [2025]", "G4 G5 G6"),
        ("with a low fee", ".fee little", "G3 G5"),
        ("with no harvest", "lacks ( @harvest )", "G5"),
        ("who harvested over 20 kg", "harvest.weight_kg > [20 kg]", "G2 G6"),
    ],
)
def test_words_are_read_by_their_columns_kind(say, words, filters, found):
    assert ids(say(f"gardeners {words}", f"new @gardener where {filters}")) == found


@pytest.mark.parametrize("text", ["12", "12 million", "$12 million", "12000k"])
def test_an_amount_is_put_in_a_columns_multiple(text):
    assert Said(text, "over ", "", None).amount("million $") == 12


@pytest.mark.parametrize(
    ("allergen", "dishes"),
    [
        ("nuts", "Pie Bisque"),
        ("peanuts", "Salad Pie Bisque"),
        ("shellfish", "Satay Salad Tart Pie"),
        ("dairy", "Satay Tart"),
    ],
)
def test_an_allergen_is_excluded_under_any_of_its_names(agent, say, allergen, dishes):
    menu = {"Satay": "peanuts, soy", "Salad": "almonds, cheese", "Tart": "nuts, gluten", "Pie": "fish, milk"}
    menu |= {"Bisque": "prawns, milk", "Soup": ""}
    rows = [{"name": name, "allergens": cell} for name, cell in menu.items()]
    chat = Agent(agent.network, None, Database({"dish": rows})).conversation()
    turn = say(f"dishes without {allergen}", f"new @dish where .allergens isnt [{allergen}]", chat)
    assert " ".join(row["name"] for row in turn.matches) == dishes


def test_a_place_past_the_first_page_counts_on(agent, say):
    chat = Agent(agent.network, None, Database.open(ROOT / "examples" / "cars.csv")).conversation()
    listed = say("any cars?", "new @car", chat)
    assert say("the 11th one", "same @car pick [11th]", chat).offered == listed.matches[10]


def test_an_opposite_is_not_taken_for_a_synonym(say):
    turn = say("garlic-free plots", "new @gardener where .grows is [garlic-free]")
    assert turn.unclear or not turn.matches


def test_readings_with_one_answer_are_sure_together(say):
    turn = say("who pays least?", {LOWEST: 0.5, "new @gardener order asc .plot_size_m2 limit one": 0.45})
    assert (turn.awaiting, turn.offered["id"], turn.confidence) == (None, "G3", pytest.approx(0.95))


def test_a_list_and_its_first_row_agree_where_the_order_was_given_before(say):
    say("who pays least?", LOWEST)
    listed = "same @gardener where .town is [Bridgnorth] order asc .fee"
    assert ids(say("any in Bridgnorth?", {listed: 0.5, f"{listed} limit one": 0.45})) == "G5 G2"


def test_readings_that_both_find_nothing_do_not_agree(say):
    programs = {f"new @gardener where .{column} > [900]": 0.5 for column in ("fee", "plot_size_m2")}
    assert say("gardeners over 900", programs).awaiting == "choice"


@pytest.mark.parametrize("picking", ["2", "the second", "highest"])
def test_a_doubt_is_put_as_a_choice_and_nothing_is_told(say, picking):
    turn = say("which gardener is last by fee?", {LOWEST: 0.5, HIGHEST: 0.45})
    assert (turn.awaiting, len(turn.choices), turn.answer, "Ivy" in turn.reply) == ("choice", 2, None, False)
    assert say(picking, "none").offered["id"] == "G6"


def test_a_figure_needs_more_confidence_than_a_search(say):
    assert ids(say("gardeners in Ludlow", {"new @gardener where .town is [Ludlow]": 0.7})) == "G1 G3 G6"
    assert say("what is the average fee?", {"new @gardener select mean .fee": 0.7}).awaiting == "choice"


def test_a_choice_can_be_passed_over(say):
    say("which gardener is last by fee?", {LOWEST: 0.5, HIGHEST: 0.45})
    assert ids(say("gardeners in Bridgnorth", "new @gardener where .town is [Bridgnorth]")) == "G2 G5"


def test_a_follow_up_carries_filters_to_a_linked_table(say):
    say("gardeners in Ludlow", "new @gardener where .town is [Ludlow]")
    turn = say("what is the total weight of their harvests?", "same @harvest select sum .weight_kg")
    assert [row[-1] for row in turn.answer.rows] == [33]


@pytest.mark.parametrize("programs", ["cannot", {}])
def test_what_no_query_gives_is_not_answered(say, programs):
    turn = say("is the fee correlated with the plot size?", programs)
    assert (turn.answer, bool(turn.unclear)) == (None, True)


@pytest.mark.parametrize("message", ["Hello", "Thanks.", "what's my reference number?"])
def test_a_program_that_states_nothing_leaves_the_message_to_the_reader(say, message):
    turn = say(message, {"new @gardener": 0.5, "none": 0.45})
    assert (turn.awaiting, "Ada" in turn.reply, turn.unclear) == (None, False, [])


def test_a_wish_without_a_column_is_flagged(say):
    turn = say("Ludlow gardeners with a pond", "new @gardener where .town is [Ludlow] unknown [pond]")
    assert (ids(turn), bool(turn.unclear), '"pond"' in turn.reply) == ("G1 G3 G6", True, True)
