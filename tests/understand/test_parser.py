"""The packaged parser, on tables that it has never seen."""

import pytest

from uniconv_hf import Agent, Database
from uniconv_hf.evaluation.answers import is_sure
from uniconv_hf.metrics.answers import is_right
from uniconv_hf.understand.candidates import MAX_NODES


@pytest.mark.parametrize(
    ("messages", "rows"),
    [
        (["gardeners who are unpaid or in Much Wenlock"], ["Tom Reed", "Raj Nair", "Una Boyd"]),
        (["the bottom two gardeners by fee"], ["Ivy Lam", "Una Boyd"]),
        (["Which gardener has the second highest fee?"], ["Raj Nair"]),
        (["median fee"], [47.5]),
        (["Which gardeners have an above average plot size?"], ["Tom Reed", "Raj Nair", "Leo Marsh"]),
        (["plot size between 100 and 200"], ["Ada Obi", "Leo Marsh"]),
        (["Add up the fees of Ada Obi and Tom Reed"], [95]),
        (["Who joined most recently?"], ["Leo Marsh"]),
        (["How many gardeners joined each year?"], [(2024, 1), (2025, 2), (2026, 3)]),
        (["which town has the lowest average fee?"], ["Bridgnorth"]),
        (["What is the total weight of harvests by gardeners from Ludlow?"], [33]),
        (["Which gardeners have no harvests?"], ["Una Boyd"]),
        (["how many gardeners joined in 2026?", "and in 2025?"], [2]),
        (["what is the average fee?", "only in Bridgnorth"], [42.5]),
    ],
)
def test_a_question_is_answered(allotments, messages, rows):
    chat = allotments.conversation()
    turn = [chat.say(message) for message in messages][-1]
    assert is_sure(turn), turn.reply
    assert is_right([row if isinstance(row, tuple) else (row,) for row in rows], turn.answer), turn.sql


def test_a_town_that_is_not_there_is_not_taken_for_another(allotments):
    turn = allotments.conversation().say("how many gardeners are in Glasgow?")
    assert (turn.match_count, "Ludlow" in turn.sql) == (0, False)


@pytest.mark.parametrize("message", ["is the fee correlated with the plot size?", "forecast next year's fees"])
def test_it_says_what_it_cannot_work_out(allotments, message):
    turn = allotments.conversation().say(message)
    assert (turn.answer, bool(turn.unclear)) == (None, True)


def test_a_column_is_found_among_more_than_the_parser_is_shown(agent):
    rows = [{"name": name} | {f"sensor {at}": str(at) for at in range(2 * MAX_NODES)} for name in ("Ash", "Elm")]
    rows = [row | {"girth": girth} for row, girth in zip(rows, ("30", "50"), strict=True)]
    turn = Agent(agent.network, None, Database({"tree": rows})).conversation().say("what is the average girth?")
    assert is_right([(40,)], turn.answer)


def test_pytorch_writes_the_same_programs(allotments):
    other = Agent(Agent.from_pretrained(runtime="torch").network, None, allotments.database)
    chats = allotments.conversation(), other.conversation()
    for message in ("gardeners in Ludlow", "how many harvests are there of each crop?", "what is the total fee?"):
        ours, theirs = (chat.say(message) for chat in chats)
        assert (ours.sql, ours.confidence) == (theirs.sql, pytest.approx(theirs.confidence, abs=0.05))
