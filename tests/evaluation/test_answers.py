import json
import runpy
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from uniconv_hf import AgentTurn, UniConvError
from uniconv_hf.evaluation.answers import Question, is_sure, replayed, sql_questions, wtq_questions
from uniconv_hf.metrics.answers import is_right
from uniconv_hf.query.tree import Answer

GOLD = [("Ada", 36), ("Ben", 41)]


def answer(*rows):
    return Answer([f"column {at}" for at in range(len(rows[0]) if rows else 0)], list(rows))


def write_lines(file, lines):
    file.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return file


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (answer(("Ben", 41), ("Ada", 36), ("Ada", 36)), True),
        (answer((36.0, "ADA"), ("41", "ben")), True),
        (answer(("Ada", 36.000004), ("Ben", 41)), True),
        (answer(("Ada", 36.01), ("Ben", 41)), False),
        (answer(("Ada", 1, 2, 3, 36), ("Ben", 1, 2, 3, 41)), True),
        (answer(("Ada", 1, 2, 3, 4, 36), ("Ben", 1, 2, 3, 4, 41)), False),
        (answer(("Ada", 41), ("Ben", 36)), False),
        (answer(("Ada", 36)), False),
        (answer(("Ada", 36), ("Ben", 41), ("Cy", 50)), False),
        (answer(("Ada",), ("Ben",)), False),
        (answer(), False),
        (None, False),
    ],
)
def test_an_answer_is_right_if_some_of_its_columns_hold_just_the_rows(given, expected):
    assert is_right(GOLD, given) is expected


def test_the_last_bits_of_a_mean_do_not_count():
    assert is_right([(2.9387499999999998,)], answer((2.93875,)))


def test_an_answer_is_sure_if_nothing_is_unclear_or_awaited():
    given = answer((1,))
    assert is_sure(AgentTurn("", {}, answer=given))
    assert not is_sure(AgentTurn("", {}, answer=given, unclear=["blue"]))
    assert not is_sure(AgentTurn("", {}, answer=given, awaiting="choice"))
    assert not is_sure(AgentTurn("", {}))
    assert not is_sure(None)


def test_a_question_counts_if_its_sql_gives_some_rows_and_parts_are_whole_conversations(tmp_path):
    (tmp_path / "databases").mkdir()
    with closing(sqlite3.connect(tmp_path / "databases" / "d.sqlite")) as connection, connection:
        connection.execute("CREATE TABLE t (n)")
        connection.executemany("INSERT INTO t VALUES (?)", [(n,) for n in range(101)])
    turns = [
        ([], "zero", "SELECT min(n) FROM t"),
        (["zero"], "all", "SELECT n FROM t"),
        (["zero", "all"], "hundred", "SELECT n FROM t WHERE n > 0"),
        ([], "empty", "SELECT max(n) FROM t WHERE n < 0"),
        (["empty"], "broken", "SELECT m FROM t"),
        (["empty", "broken"], "one", "SELECT 1"),
    ]
    lines = [{"database": "d", "before": before, "question": said, "sql": sql} for before, said, sql in turns]
    file = write_lines(tmp_path / "set.jsonl", lines)
    assert [one.question for one in sql_questions(file)] == ["zero", "hundred", "one"]
    assert [one.before for one in sql_questions(file, every=2)] == [(), ("zero", "all")]
    assert list(sql_questions(file, databases=["other"])) == []


def test_the_reported_tables_are_apart_from_those_to_tune_on(tmp_path):
    lines = [{"table": f"tables/{n % 100}.csv", "question": str(n), "answer": ["1,200"]} for n in range(200)]
    write_lines(tmp_path / "wtq-train.jsonl", lines)
    reported, rest = list(wtq_questions(tmp_path)), list(wtq_questions(tmp_path, reported=False))
    assert {one.database for one in reported}.isdisjoint(one.database for one in rest)
    assert 20 < len(reported) < 60 and len(reported) + len(rest) == 200
    assert is_right(reported[0].gold_rows, answer((1200,)))


def test_a_conversation_is_said_once_and_tables_that_do_not_open_are_unanswered():
    chats = []

    class Chat(list):
        def say(self, message):
            self.append(message)
            return message

    class Opened:
        def __init__(self, file):
            if file.name == "bad":
                raise UniConvError("no rows")

        def conversation(self):
            chats.append(Chat())
            return chats[-1]

    asked = [("good", (), "a"), ("good", ("a", "b"), "c"), ("good", (), "d"), ("bad", (), "e")]
    questions = [Question(Path(file), before, said, GOLD) for file, before, said in asked]
    assert [turn for _, turn in replayed(questions, Opened)] == ["a", "c", "d", None]
    assert chats == [["a", "b", "c"], ["d"]]


def test_the_benchmark_gives_its_figures_and_keeps_reported_questions_to_itself():
    script = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "questions.py"))
    right, wrong = AgentTurn("", {}, answer=answer(*GOLD)), AgentTurn("", {}, answer=answer((1,)))
    unsure = AgentTurn("", {}, answer=answer(*GOLD), unclear=["x"])
    question = Question(Path("d"), (), "who?", GOLD)
    outcomes = [script["outcome"](question, turn, False) for turn in (right, wrong, unsure, None)]
    assert script["figures"](outcomes) == {"questions": 4, "right_and_sure": 25, "precision": 50, "wrong_and_sure": 25}
    assert "who?" not in str(outcomes) and script["outcome"](question, right, True)["question"] == "who?"
