import json
import re

import pytest

from uniconv_hf.training.settings import preset_names


def test_chat_prints_one_object_a_turn_and_none_for_a_reset(uniconv):
    lines = f"A cheap restaurant, please.\n{'x' * 2000}\nIn the north.\n/reset\nA museum, please.\n"
    code, output, _ = uniconv("chat", "--json", lines=lines)
    turns = [json.loads(line) for line in output.splitlines()]
    assert code == 0
    assert [turn["state"] for turn in turns] == [
        {"restaurant": {"pricerange": "cheap"}},
        {"restaurant": {"pricerange": "cheap"}},
        {"restaurant": {"pricerange": "cheap", "area": "north"}},
        {"attraction": {"type": "museum"}},
    ]
    assert "too long" in turns[1]["reply"]


def test_chat_shows_the_state_and_the_matches_as_plain_text(uniconv, tmp_path):
    (tmp_path / "restaurant.csv").write_text("name,food,pricerange,area\n[bold]Mo's,thai,cheap,north\n")
    _, output, _ = uniconv("chat", "--database", tmp_path, lines="A cheap restaurant, please.\n")
    assert [line.strip() for line in output.splitlines()[1:]] == ["restaurant: pricerange=cheap", "1 match: [bold]Mo's"]


def test_the_help_names_every_preset(uniconv):
    assert set(preset_names()) <= set(re.findall(r"\w+", uniconv("train", "--help")[1]))


def test_a_trained_folder_can_be_chatted_with(uniconv, small_archive, tmp_path):
    code, output, _ = uniconv("train", "--data", small_archive, "--output", tmp_path, "--preset=tiny", "--set=epochs=1")
    assert (code, output.strip()) == (0, f"Trained for 2 steps (1.00 epochs). The model is in {tmp_path}.")
    assert json.loads(uniconv("chat", "--model", tmp_path, "--json", lines="Hello\n")[1])["reply"]


@pytest.mark.parametrize(
    ("command", "named"),
    [
        ("chat --model {tmp}/none", "No model at"),
        ("chat --model {tmp}", "has no config.json"),
        ("chat --database {tmp}/none", "No folder of tables"),
        ("train --data {data} --output {tmp}/o --preset huge", "Unknown preset 'huge'"),
        ("train --data {data} --output {tmp}/o --set epoch=3", "did you mean epochs?"),
        ("train --data {data} --output {tmp}/o --set value_head=span --set csg_scheme=pws", "'pws'"),
        ("train --data {data} --output {tmp}/o --max-minutes 0", "--max-minutes"),
        ("train --data {data} --output {data}", "exists"),
        ("train --data multiwoz99 --output {tmp}/o", "multiwoz21"),
        ("evaluate --data {data} --split dev", "'dev'"),
        ("evaluate --data {data} --predictions {tmp}", "Cannot write"),
        ("score {tmp}/none.json --data {data}", "none.json"),
    ],
)
def test_a_mistake_is_one_line_and_exit_code_2(uniconv, small_archive, tmp_path, command, named):
    code, output, error = uniconv(*(word.format(tmp=tmp_path, data=small_archive) for word in command.split()))
    assert (code, output) == (2, "")
    assert named in error.splitlines()[-1]
    assert error.splitlines()[-1].startswith("Error: ")
    assert list(tmp_path.iterdir()) == []
