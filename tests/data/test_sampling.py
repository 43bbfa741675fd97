import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from uniconv_hf.data.parsing.notation import tokens_of
from uniconv_hf.data.parsing.sampling.databases import described
from uniconv_hf.data.parsing.sampling.examples import sampled_examples
from uniconv_hf.query.program import KEYWORDS
from uniconv_hf.query.tree import Field, Link
from uniconv_hf.reading import Kind

PHRASINGS = Path(__file__).parents[2] / "phrasings"
LEFT_TO_OTHER_SOURCES = {"policy", "free", "hours", "via", "pick", "in", "notin"}


@pytest.fixture(scope="module")
def examples():
    return list(sampled_examples(PHRASINGS, [], 10_000, Random(0)))


def test_every_sample_is_a_program_about_its_own_words(examples):
    for example in examples:
        example.check()
        assert not set(example.message) & set("⟦⟧[]|"), example.message
        assert example.previous or example.program.split()[0] in ("new", "cannot", "none")


def test_the_samples_cover_the_keywords(examples):
    used = {token for example in examples for token in tokens_of(example.program, example.message)}
    assert set(KEYWORDS) - used <= LEFT_TO_OTHER_SOURCES


def test_a_third_follow_a_question_and_many_of_those_stand_alone(examples):
    scopes = [example.program.split()[0] for example in examples if example.previous]
    assert 0.3 < len(scopes) / len(examples) < 0.4
    assert scopes.count("new") > len(scopes) / 4


def test_a_database_is_described_with_its_kinds_and_links(tmp_path):
    with closing(sqlite3.connect(tmp_path / "club.sqlite")) as connection:
        connection.executescript("""
            CREATE TABLE Members (id INTEGER PRIMARY KEY, FullName TEXT, joined TEXT);
            CREATE TABLE payments (member_id INTEGER REFERENCES Members(id), amount REAL);
            INSERT INTO Members VALUES (1, 'Ada Obi', '2020-03-01 10:00:00'), (2, 'Tom Reed', '2021-07-09');
            INSERT INTO payments VALUES (1, 20), (1, 45.5);
        """)
    database = described(tmp_path / "club.sqlite")
    members = database.tables["members"]
    assert members.nouns == ["member"]
    assert (members.fields["fullname"].kind, members.fields["fullname"].labels) == (Kind.NAME, ["full name"])
    assert members.fields["joined"].cells == ["2020-03-01", "2021-07-09"]
    assert database.tables["payments"].fields["amount"].cells == ["20", "45.5"]
    assert database.links == [Link(Field("payments", "member_id"), Field("members", "id"))]
