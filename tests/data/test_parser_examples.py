import json
from random import Random
from zipfile import ZipFile

import pytest

from uniconv_hf.data.parsing.draft import Unsure
from uniconv_hf.data.parsing.searches import sgd_examples
from uniconv_hf.data.parsing.translation import translated
from uniconv_hf.data.reading.composing import as_written, mistyped
from uniconv_hf.data.reading.phrasings import Field, Table, parse
from uniconv_hf.reading import Context, Kind

CAR = Table(
    ["car"],
    {
        "model": Field(Kind.NAME, ["model"], ["Golf", "Polo"]),
        "fuel": Field(Kind.CATEGORY, ["fuel"], ["diesel", "petrol"]),
        "extras": Field(Kind.CATEGORY, ["extras"], ["sat nav", "tow bar"]),
        "price": Field(Kind.NUMBER, ["price"], ["£900"]),
        "owners": Field(Kind.NUMBER, ["owners"], ["0", "2"]),
        "taxed": Field(Kind.YESNO, ["taxed"], ["yes", "no"]),
    },
)


def program(line):
    lesson = as_written(parse(f"offer :: {line}", CAR))
    meaning = translated(lesson, lesson, "car", CAR)
    return "none" if meaning.is_idle else meaning.draft.program(meaning.scope)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("<yes> yes, <book> book it", "none"),
        ("<another> another one", "same @car"),
        ("<find> a [car](thing) under [£900](under price)", "either @car where .price < [£900]"),
        ("<find> [diesel](is fuel) or [petrol](is fuel)", "same @car where .fuel is [diesel] [petrol]"),
        ("<find> [diesel](is fuel) or [taxed](is taxed)", "same @car where or ( .fuel is [diesel] .taxed yes )"),
        (
            "<find> with [sat nav](is extras) and a [tow bar](is extras)",
            "same @car where .extras is [sat nav] .extras is [tow bar]",
        ),
        ("<find> no [owners](not owners), a [sunroof](is ?)", "same @car where .owners is zero unknown [sunroof]"),
        ("<find> [2](old owners), sorry, [3](is owners)", "same @car where .owners is [3]"),
        ("<find> forget the [fuel](any fuel)", "same @car drop .fuel"),
        ("<find> the [cheapest](low price) [car](thing)", "new @car order asc .price limit one"),
        ("<find> sort by [price](low price)", "same @car order asc .price"),
        (
            "<find> [cheaper](lower price) than the [Golf](is model)",
            "same @car where .price < ( @car select min .price where .model is [Golf] )",
        ),
        ("<ask> [how much](ask price) is the [Golf](is model)", "new @car select .price where .model is [Golf]"),
        ("<ask> is the [second](nth) under [£900](check price)", "same @car check .price < [£900] pick [second]"),
        (
            "<count> how many of those [cars](thing) are [taxed](is taxed)",
            "same @car select count @car where .taxed yes",
        ),
        (
            "<list> which [fuel](kinds fuel) has the most [cars](thing)",
            "new @car select .fuel group .fuel order desc count @car limit one",
        ),
    ],
)
def test_spans_become_a_program(line, expected):
    assert program(line) == expected


def test_a_value_from_earlier_is_left_out():
    with pytest.raises(Unsure):
        program("<find> the [same fuel](same fuel)")


def test_pointers_follow_the_slips_of_typing():
    lesson = as_written(parse("offer :: <find> it's got to be, well, [diesel](is fuel)!", CAR))
    for seed in range(100):
        typed = mistyped(lesson, Random(seed))
        assert translated(lesson, typed, "car", CAR).draft.where == (f".fuel is [{typed.parts[1].text}]",)


def test_a_dialogue_becomes_searches_on_the_rows_that_were_returned(tmp_path):
    def action(act, slot, *values):
        return {"act": act, "slot": slot, "values": values, "canonical_values": values}

    def turn(speaker, text, actions, state=None, **more):
        state = {"active_intent": "Find", "slot_values": state}
        frame = {"service": "Inns_1", "actions": actions, "slots": [], "state": state} | more
        return {"speaker": speaker, "utterance": text, "frames": [frame]}

    find = {"name": "Find", "is_transactional": False, "required_slots": ["city"], "optional_slots": {}}
    slots = [{"name": "city", "possible_values": []}, {"name": "star_rating", "possible_values": ["3", "4"]}]
    schema = {"service_name": "Inns_1", "intents": [find | {"result_slots": []}], "slots": slots}
    span = {"slot": "city", "start": 0, "exclusive_end": 4}
    turns = [
        turn("USER", "A 4 star inn", [action("INFORM", "star_rating", "4")], {"star_rating": ["4"]}),
        turn("SYSTEM", "Where?", [action("REQUEST", "city")]),
        turn("USER", "Bath", [action("INFORM", "city", "Bath")], {}, slots=[span]),
        turn("SYSTEM", "The Swan.", [], service_results=[{"city": "Bath", "star_rating": "4"}]),
    ]
    with ZipFile(tmp_path / "sgd.zip", "w") as archive:
        archive.writestr("train/schema.json", json.dumps([schema]))
        archive.writestr("train/dialogues_001.json", json.dumps([{"turns": turns}] * 2))  # The first is held out.
    first, second = sgd_examples(tmp_path / "sgd.zip")
    assert (first.program, first.previous) == ("new @inn where .star_rating is [4 star]", None)
    assert (second.program, second.context, second.asked.column) == (
        "same @inn where .city is [Bath]",
        Context.ASK,
        "city",
    )
    assert [condition.values for condition in second.query.conditions] == [("4",), ("bath",)]
    assert second.tables.tables["inn"].fields["city"].cells == ["Bath"]
