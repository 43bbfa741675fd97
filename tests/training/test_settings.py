from pathlib import Path

import pytest
from transformers import AutoConfig

from uniconv_hf import CSGConfig, UniConvError
from uniconv_hf.models.architectures import ARCHITECTURES
from uniconv_hf.training.progress import Progress
from uniconv_hf.training.settings import Settings, model_fields, parse_assignments, preset_names, read_preset

ROOT = Path(__file__).parents[2]


def test_assignments_are_typed():
    given = ["slot_gate=false", "dropout=0.2", "pretrained_encoder=null", "learning_rate=1e-3", "mixed_precision=no"]
    assert parse_assignments(given) == (
        {"slot_gate": False, "dropout": 0.2, "pretrained_encoder": None},
        {"learning_rate": 0.001, "mixed_precision": "no"},
    )


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("hiden_size=3", "Unknown key 'hiden_size'.*hidden_size"),
        ("vocab_size=3", "Unknown key"),
        ("epochs", "KEY=VALUE"),
        ("epochs=0", "greater than 0"),
        ("hidden_size=big", "valid integer"),
        ("learning_rate=nan", "finite"),
    ],
)
def test_a_bad_assignment_is_named(assignment, message):
    with pytest.raises(UniConvError, match=message):
        parse_assignments([assignment])


@pytest.mark.parametrize("name", preset_names())
def test_each_preset_is_valid_and_agrees_with_its_hub_config(name):
    preset = read_preset(name)
    Settings(**preset["training"])
    kind = ARCHITECTURES[preset["model_type"]].config
    assert preset["model"].keys() <= model_fields(kind).keys()
    if name == "fine_tune":  # Its config is that of the model it starts from.
        return
    ours, stored = kind(**preset["model"]), AutoConfig.from_pretrained(ROOT / "hub_configs" / name)
    for field in (*model_fields(kind), "schema"):
        assert getattr(stored, field) == getattr(ours, field), "run scripts/write_hub_configs.py"


def test_every_key_is_documented():
    docs = "".join((ROOT / "docs" / page).read_text(encoding="utf-8") for page in ("model.md", "training.md", "csg.md"))
    assert [
        key for key in (*model_fields(), *model_fields(CSGConfig), *Settings.model_fields) if f"`{key}`" not in docs
    ] == []


def test_the_linear_schedule_fits_the_time_budget():
    settings, progress = Settings(schedule="linear", warmup_steps=1000), Progress()
    progress.set_budget(10, settings)
    factors = []
    for progress.step, progress.seconds in ((0, 0), (10, 30), (20, 60), (100, 300), (200, 600)):
        factors.append(progress.rate_factor(settings))
    assert factors == pytest.approx([0.001, 0.475, 0.9, 0.5, 0])


def test_an_interrupted_budget_goes_on_and_a_new_one_stretches_the_rest():
    settings, progress = Settings(schedule="linear"), Progress()
    progress.set_budget(10, settings)
    progress.seconds = 300
    progress.set_budget(10, settings)
    assert (progress.share(settings), progress.budget_start) == (0.5, 0)
    progress.set_budget(20, settings)
    progress.seconds += 600
    assert progress.share(settings) == 0.75


def test_the_papers_schedule_peaks_at_the_end_of_its_warm_up():
    settings = Settings(warmup_steps=100)
    assert [Progress(step=step).rate_factor(settings) for step in (49, 99, 399)] == [0.5, 1, 0.5]
