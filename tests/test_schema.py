import pytest

from uniconv_hf.errors import UniConvError
from uniconv_hf.schema import Schema, multiwoz_schema

SCHEMA = multiwoz_schema()


def load(tmp_path, text):
    (tmp_path / "schema.yaml").write_text(text, encoding="utf-8")
    return Schema.load(tmp_path / "schema.yaml")


def test_multiwoz_tracks_thirty_slots_in_five_domains():
    assert list(SCHEMA.domains) == ["restaurant", "hotel", "attraction", "train", "taxi"]
    assert len(SCHEMA.tracked_pairs) == 30
    assert ("hotel", "phone") in set(SCHEMA.pairs) - set(SCHEMA.tracked_pairs)


@pytest.mark.parametrize(
    ("domain", "slot", "typed", "value"),
    [
        ("hotel", "area", "Center", "centre"),
        ("hotel", "type", "guest house", "guesthouse"),
        ("hotel", "parking", "free", "yes"),
        ("hotel", "bookstay", "Three", "3"),
        ("hotel", "area", "don't care", "dontcare"),
        ("hotel", "name", " Café  Zoë ", "café zoë"),
        ("attraction", "type", "swimmingpool", "swimming pool"),
        ("restaurant", "booktime", "7:30", "19:30"),
        ("train", "leaveat", "7:30", "07:30"),
    ],
)
def test_values_are_normalised_for_the_state(domain, slot, typed, value):
    assert SCHEMA.normalise(domain, slot, typed) == value


def test_spellings_of_one_name_compare_equal():
    names = ["The Finch's Café", "finchs cafe", "FINCH’S  CAFE."]
    assert {SCHEMA.canonical("hotel", "name", name) for name in names} == {"finchscafe"}


def test_unknown_names_are_refused_with_the_known_ones():
    with pytest.raises(UniConvError, match=r"'spa'.*restaurant, hotel"):
        SCHEMA.slot("spa", "area")
    with pytest.raises(UniConvError, match=r"'colour' for hotel.*pricerange"):
        SCHEMA.slot("hotel", "colour")


def test_labels_and_nouns_default_to_names(tmp_path):
    schema = load(tmp_path, "domains: {bike_shop: {slots: {frame_size: {}}}}")
    assert (schema.noun("bike_shop"), schema.label("bike_shop", "frame_size")) == ("bike shop", "frame size")
    assert (SCHEMA.noun("taxi"), SCHEMA.label("train", "duration")) == ("taxi", "travel time")


def test_yaml_values_stay_text(tmp_path):
    schema = load(tmp_path, "domains: {film: {slots: {seat: {values: [no, 10:00, 07], tracked: false}}}}")
    assert schema.slot("film", "seat").values == ["no", "10:00", "07"]
    assert not schema.slot("film", "seat").filters


def test_a_schema_survives_json():
    assert Schema.model_validate_json(SCHEMA.model_dump_json()).model_dump() == SCHEMA.model_dump()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("domains: [", "not valid YAML"),
        ("domains: {}", "domains"),
        ("{format_version: 4, domains: {film: {slots: {}}}}", "version 4 is newer"),
        ("domains: {film: {key: title, slots: {}}}", "'title' is not among"),
        ("domains: {film: {key: , slots: {}}}", "'' is not among"),
        ("domains: {film: {booking: [], slots: {}}}", "'ref' is not among"),
        ("domains: {film: {slots: {title: {kind: colour}}}}", "film.slots.title.kind"),
        ("domains: {film: {slots: {title: {knid: name}}}}", "knid"),
        ("domains: {film: {slots: {title: {cue: '('}}}}", "not a regular expression"),
    ],
)
def test_a_faulty_file_is_refused_on_one_line(tmp_path, text, message):
    with pytest.raises(UniConvError, match=message) as error:
        load(tmp_path, text)
    assert "schema.yaml" in str(error.value)
    assert "\n" not in str(error.value)
