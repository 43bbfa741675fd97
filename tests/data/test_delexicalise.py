import pytest
from invented_corpus import corpus_files, write_corpus

from uniconv_hf.data.delexicalise import Delexicaliser
from uniconv_hf.data.loading import load_corpus, with_targets


@pytest.mark.parametrize(
    ("domain", "reply", "template"),
    [
        ("restaurant", "Amber Spoon is a CHEAP Italian place.", "[name] is a [pricerange] [food] place ."),
        ("restaurant", "It is moderately priced, in the center.", "it is [pricerange] -ly priced , in the [area] ."),
        ("restaurant", "Call 01632 960 011, postcode ZZ1 1AB.", "call [phone] , postcode [postcode] ."),
        ("restaurant", "A table for four at 7pm on Monday.", "a table for [bookpeople] at [booktime] on [bookday] ."),
        ("restaurant", "Your reference is AB12CD34.", "your reference is [ref] ."),
        ("restaurant", "No Welsh food, sorry.", "no [food] food , sorry ."),
        ("hotel", "I have two 4-star guest houses.", "i have [choice] [stars] star [type] -s ."),
        ("hotel", "That hotel has free parking.", "that hotel has free parking ."),
        ("hotel", "Marlow Court is a hotel.", "[name] is a [type] ."),
        ("hotel", "For 3 nights and 2 people?", "for [bookstay] nights and [bookpeople] people ?"),
        ("attraction", "Several museums are free.", "[choice] [type] -s are [entrancefee] ."),
        (
            "train",
            "TR1001 arrives at 9:55, leaving at 09:15.",
            "[trainid] arrives at [arriveby] , leaving at [leaveat] .",
        ),
        ("train", "To Oxbury from Wrenmouth on Friday?", "to [destination] from [departure] on [day] ?"),
        ("train", "It takes 40 minutes and costs 16.40 GBP.", "it takes [duration] and costs [price] ."),
        ("taxi", "A red Tesla will go to Amber Spoon.", "a [car] will go to [destination] ."),
        ("taxi", "How many would you like?", "how many would you like ?"),
    ],
)
def test_values_become_placeholders(small_database, domain, reply, template):
    assert Delexicaliser(small_database).template(reply, domain, {"restaurant": {"food": "welsh"}}, []) == template


def test_a_bookings_own_values_are_found_whatever_they_look_like(small_database):
    template = Delexicaliser(small_database).template("Quote ABCDEFGH.", "hotel", {}, [{"ref": "ABCDEFGH"}])
    assert template == "quote [ref] ."


def test_the_cache_follows_the_content_and_survives_damage(tmp_path, monkeypatch):
    monkeypatch.setenv("UNICONV_CACHE", str(tmp_path / "cache"))

    def first_turn(files):
        return with_targets(load_corpus(write_corpus(tmp_path / "same.zip", files=files)), "train")[0].turns[0]

    files = corpus_files()
    fresh = first_turn(files)
    assert (fresh.template, fresh.counts["restaurant"]) == ("you could try [name] , which cooks [food] food .", 1)
    assert first_turn(files) == fresh
    [cached] = (tmp_path / "cache").iterdir()
    cached.write_bytes(cached.read_bytes()[:100])
    assert first_turn(files) == fresh
    changed = first_turn(files | {"data.json": files["data.json"].replace("which cooks", "which makes")})
    assert changed.template == "you could try [name] , which makes [food] food ."
