import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from uniconv_hf.language.text import bulk_keys, identifier, split_template, split_words, value_keys, word_key


@pytest.mark.parametrize(
    ("word", "key"),
    [("Café", "cafe"), ("Finch’s", "finchs"), ("Seven", "7"), ("&", "and"), ("9:05", "09:05"), ("?", "")],
)
def test_a_key_ignores_how_a_word_is_written(word, key):
    assert word_key(word) == key


def test_times_and_apostrophes_stay_inside_their_words():
    assert [word.text for word in split_words("Zoë's, at 9:30!")] == ["Zoë's", ",", "at", "9:30", "!"]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.text())
def test_words_cover_the_text_and_point_back_into_it(text):
    words = split_words(text)
    assert all(text[word.start : word.end] == word.text for word in words)
    assert "".join(word.text for word in words) == "".join(text.split())


def test_a_value_loses_punctuation_and_a_leading_article():
    assert value_keys("The Fox & the Hound!") == ["fox", "and", "the", "hound"]
    assert value_keys("The") == ["the"]


def test_a_placeholder_and_its_ending_are_single_tokens():
    assert split_template("It’s [choice] [type] -s.") == ["it's", "[choice]", "[type]", "-s", "."]


def test_an_identifier_ignores_case_spaces_and_punctuation():
    assert {identifier(name) for name in ("Price Range", "price_range", "priceRange:")} == {"pricerange"}


@settings(max_examples=300, derandomize=True, database=None)
@given(
    st.lists(st.lists(st.sampled_from([*"aB1'&-_.: é\n", "the", "The ", "Seven", " one "]), max_size=8).map("".join))
)
def test_keys_in_bulk_are_those_of_each_value(values):
    assert bulk_keys(values) == [" ".join(value_keys(value)) for value in values]
