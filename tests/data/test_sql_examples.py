import json
import sqlite3
from contextlib import closing

import pytest

from uniconv_hf.data.parsing.gold import Corpus
from uniconv_hf.data.parsing.locating import places_of
from uniconv_hf.data.parsing.pointing import written
from uniconv_hf.data.parsing.sets import Unconvertible
from uniconv_hf.data.parsing.spider import cosql_examples, spider_examples
from uniconv_hf.data.parsing.wikisql import wikisql_examples
from uniconv_hf.query.tree import Field, Query
from uniconv_hf.reading import Context, Kind

GARDEN = """
CREATE TABLE Growers (grower_id INTEGER PRIMARY KEY, name TEXT, town TEXT, age INTEGER, organic TEXT, joined TEXT);
INSERT INTO Growers VALUES (11, 'Ada', 'Ripon', 36, 'Y', '2019-03-04 10:15:30'), (12, 'Ben', 'Ripon', 41, 'N',
    '2020-05-06 11:00:05'), (13, 'Cy', 'Otley', 58, 'Y', '2020-07-08 09:30:10'), (14, 'Di', 'Ilkley', 23, 'N',
    '2021-01-02 08:00:20');
CREATE TABLE Crops (crop_id INTEGER PRIMARY KEY, grower_id INTEGER REFERENCES Growers, plant TEXT, weight INTEGER);
INSERT INTO Crops VALUES (1, 11, 'leek', 5), (2, 11, 'kale', 9), (3, 12, 'leek', 7), (4, 13, 'kale', 4),
    (5, 11, 'bean', 4);
"""
JOIN = "FROM growers AS T1 JOIN crops AS T2 ON T1.grower_id = T2.grower_id"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    (folder / "databases").mkdir()
    with closing(sqlite3.connect(folder / "databases" / "garden.sqlite")) as connection:
        connection.executescript(GARDEN)
    return folder


@pytest.fixture(scope="module")
def corpus(folder):
    return Corpus(folder / "databases" / "garden.sqlite")


def write_lines(file, lines):
    file.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return file


@pytest.mark.parametrize(
    ("message", "sql", "program"),
    [
        ("all about Ada", 'SELECT * FROM growers WHERE name = "Ada"', "@grower select all where .name is [Ada]"),
        ("how many towns", "SELECT count(DISTINCT town) FROM growers", "@grower select kinds .town"),
        (
            "how many crops come from ripon",
            f"SELECT count(*) {JOIN} WHERE town = 'Ripon'",
            "@crop select count @crop where grower.town is [ripon]",
        ),
        ("who has a crop", f"SELECT T1.name {JOIN}", "@grower select .name where has ( @crop )"),
        (
            "who has none",
            "SELECT name FROM growers WHERE grower_id NOT IN (SELECT grower_id FROM crops)",
            "@grower select .name where lacks ( @crop )",
        ),
        (
            "who has no leeks",
            f"SELECT name FROM growers EXCEPT SELECT T1.name {JOIN} WHERE plant = 'leek'",
            "@grower select .name where lacks ( @crop where .plant is [leeks] )",
        ),
        (
            "who has both kale and leek",
            f"SELECT name {JOIN} WHERE plant = 'leek' INTERSECT SELECT name {JOIN} WHERE plant = 'kale'",
            "@grower select .name where has ( @crop where .plant is [kale] ) has ( @crop where .plant is [leek] )",
        ),
        (
            "towns with people under 40 and over 40",
            "SELECT town FROM growers WHERE age < 40 INTERSECT SELECT town FROM growers WHERE age > 40",
            "@grower select .town where .age < [40] .town in ( @grower select .town where .age > [40]#2 )",
        ),
        (
            "who is from Otley or Ilkley",
            "SELECT name FROM growers WHERE town = 'Ilkley' UNION SELECT name FROM growers WHERE town = 'Otley'",
            "@grower select .name where .town is [Otley] [Ilkley]",
        ),
        (
            "organic ones between 30 and 40 years",
            "SELECT name FROM growers WHERE age BETWEEN 30 AND 40 AND organic = 'Y'",
            "@grower select .name where .organic yes .age >= [30] .age <= [40 years]",
        ),
        (
            "when did those of 2020 join",
            "SELECT joined FROM growers WHERE joined LIKE '2020%'",
            "@grower select .joined where .joined is [2020]",
        ),
        (
            "who is older than average",
            "SELECT name FROM growers WHERE age > (SELECT avg(age) FROM growers)",
            "@grower select .name where .age > mean .age",
        ),
        (
            "who has at least two crops",
            f"SELECT T1.name {JOIN} GROUP BY T1.name HAVING count(*) > 1",
            "@grower select .name group .grower_id having count @crop >= [two]",
        ),
        (
            "the oldest of each town",
            "SELECT name, town, max(age) FROM growers GROUP BY town",
            "@grower select .name .town .age order desc .age limit one per .town",
        ),
    ],
)
def test_sql_becomes_a_program_that_gives_its_rows(corpus, message, sql, program):
    gold = corpus.gold(sql)
    assert (written(gold.query, message, dates=corpus.dates), gold.verdict) == (program, "verified")


@pytest.mark.parametrize(
    ("message", "sql"),
    [
        ("who is from here", "SELECT name FROM growers WHERE town = 'Otley'"),
        ("who is over 40", "SELECT name FROM growers WHERE age < 40"),
        ("the growers' total age", f"SELECT sum(age) {JOIN}"),
        ("neighbours", "SELECT a.name FROM growers AS a JOIN growers AS b ON a.town = b.town"),
        ("nonsense", "SELECT FROM"),
    ],
)
def test_sql_that_the_words_or_the_rows_do_not_bear_out_is_refused(corpus, message, sql):
    with pytest.raises(Unconvertible):
        written(corpus.gold(sql).query, message)


def test_an_answer_can_be_given_the_source_s_own_spelling(corpus):
    terms = (Field("grower", "organic"), Field("grower", "joined"), Field("grower", "age"))
    found = corpus.database.run(Query("grower", select=terms, limit=1))
    assert found.rows == [("yes", "2019-03-04 10:15", 36)]
    assert corpus.database.as_spelt(found, terms).rows == [("Y", "2019-03-04 10:15:30", 36)]


@pytest.mark.parametrize(
    ("value", "message", "words"),
    [
        ("f", "how many female staff", ["female"]),
        ("canada", "Canadian growers", ["Canadian"]),
        ("3", "the top three of 30 or 3.5", ["three"]),
        ("2000000", "over 2 million", ["2 million"]),
        ("1987-03-01", "born on March 1st, 1987", ["March 1st, 1987"]),
        ("harrogate", "in Harogate", ["Harogate"]),
        ("ada", "Ada's crops", ["Ada"]),
        ("plot 12", "plot 13", []),
        ("leeds", "in Glasgow", []),
    ],
)
def test_a_value_is_found_in_the_form_in_which_it_is_said(value, message, words):
    assert [message[start:end] for start, end in places_of(value, message)] == words


def test_a_question_gives_an_example_for_each_of_its_wordings(folder):
    line = {"database": "garden", "question": "list the towns", "sql": "SELECT town FROM growers"}
    lines = [line | {"other_words": "list the places"}, line | {"other_words": line["question"]}]
    write_lines(folder / "spider-train.jsonl", lines)
    assert [one.message for one in spider_examples(folder)] == ["list the towns", "list the places", "list the towns"]


def test_a_follow_up_states_only_what_is_new(folder):
    turns = [
        ("who is from Ripon?", "SELECT name FROM growers WHERE town = 'Ripon'"),
        ("which of them are over 40?", "SELECT name FROM growers WHERE town = 'Ripon' AND age > 40"),
        ("in all towns?", "SELECT name FROM growers WHERE age > 40"),
        ("who is the youngest of all?", "SELECT name FROM growers ORDER BY age LIMIT 1"),
        ("where is she from?", "SELECT town FROM growers WHERE name = 'Di'"),
    ]
    lines = [
        {"database": "garden", "before": [said for said, _ in turns[:at]], "question": question, "sql": sql}
        for at, (question, sql) in enumerate(turns)
    ]
    write_lines(folder / "cosql-train.jsonl", lines)
    examples = list(cosql_examples(folder))
    assert [one.program for one in examples] == [
        "new @grower select .name where .town is [Ripon]",
        "same @grower select .name where .age > [40]",
        "same @grower select .name drop .town",
        "new @grower select .name order asc .age limit one",
        "same @grower select .town order asc .age limit one",
    ]
    assert [one.previous for one in examples[1:]] == [one.query for one in examples[:-1]]
    assert [one.context for one in examples] == [Context.START, *[Context.LIST] * 3, Context.OFFER]


def test_wikisql_keeps_an_aggregate_only_where_the_words_are_clear(tmp_path):
    asked = [
        ("What is the highest crowd at Elm Park?", "crowd", [["home ground", "=", "elm park"]]),
        ("How many points when the crowd is over 900?", "points", [["crowd", ">", "900"]]),
        ("What is the total number of points on 3 May?", "points", [["date", "=", "3 may"]]),
        ("Which date had 12 points?", "date", [["points", "=", "12"]]),
    ]
    lines = [{"table": "1", "question": said, "asked": column, "conditions": met} for said, column, met in asked]
    examples = list(wikisql_examples(write_lines(tmp_path / "wikisql.jsonl", lines)))
    assert [one.program.split(" ", 2)[2] for one in examples] == [
        "select max .crowd where .home_ground is [Elm Park]",
        "select .points where .crowd > [900]",
        "select .date where .points is [12]",
    ]
    [table] = examples[0].tables.tables.values()
    assert (table.fields["date"].kind, table.fields["crowd"].kind) == (Kind.DAY, Kind.NUMBER)
