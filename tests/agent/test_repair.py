import pytest

from uniconv_hf.agent.repair import StateRepair


@pytest.mark.parametrize(
    ("message", "decoded", "state"),
    [
        ("Ambr Spoon", {"restaurant": {"name": "ambr spoon"}}, {"restaurant": {"name": "amber spoon"}}),
        ("The Linnet", {"hotel": {"name": "linnet"}}, {"hotel": {"name": "linnet lodge"}}),
        ("Amber Hall", {"restaurant": {"name": "amber hall"}}, {"restaurant": {"name": "amber hall"}}),
        ("Marlow Court", {"restaurant": {"name": "marlow court"}}, {"hotel": {"name": "marlow court"}}),
        ("Tell me about Marlow Court", {}, {"hotel": {"name": "marlow court"}}),
        ("Anything but not Marlow Court", {}, {}),
        ("To the marlow", {"taxi": {"destination": "marlow"}}, {"taxi": {"destination": "marlow court"}}),
        (
            "To Oxbury",
            {"train": {"departure": "cambridge", "destination": "oxbury"}},
            {"train": {"destination": "oxbury"}},
        ),
        (
            "To Oxbury",
            {"train": {"departure": "oxbury", "destination": "oxbury"}},
            {"train": {"destination": "oxbury"}},
        ),
        (
            "From Oxbury",
            {"train": {"departure": "oxbury", "destination": "oxbury"}},
            {"train": {"departure": "oxbury"}},
        ),
        ("Today", {"hotel": {"bookday": "today"}}, {}),
        ("Eastern", {"hotel": {"area": "eastern"}}, {"hotel": {"area": "east"}}),
        ("After lunch", {"train": {"leaveat": "lunch", "bookpeople": "lunch"}}, {}),
    ],
)
def test_a_decoded_state_is_brought_into_line(small_database, message, decoded, state):
    assert StateRepair(small_database)({}, decoded, ["", message]) == state


def test_the_end_just_named_takes_the_place_from_the_other(small_database):
    before, decoded = {"train": {"destination": "oxbury"}}, {"train": {"destination": "oxbury", "departure": "oxbury"}}
    assert StateRepair(small_database)(before, decoded, ["", "No, from Oxbury"]) == {"train": {"departure": "oxbury"}}
