"""A run's settings: a preset, with `--set` on top."""

import dataclasses
import difflib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    TypeAdapter,
    ValidationError,
)
from transformers import PretrainedConfig

from uniconv_hf.errors import UniConvError, first_problem
from uniconv_hf.models.config import UniConvConfig

DEFAULT_PRESET, FINE_TUNE = "packaged", "fine_tune"
_PRESETS = Path(__file__).parents[1] / "presets"
_FROM_DATA = {"format_version", "schema", "vocab_size", "value_vocab_size", "reply_vocab_size", "pad_token_id"}

Share = Annotated[float, Field(ge=0, le=1)]


class Settings(BaseModel):
    """How to train. The defaults are the UniConv paper's; docs/training.md describes each."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    seed: int = Field(default=0, ge=0, lt=2**32)
    epochs: PositiveInt = 30
    max_steps: PositiveInt | None = None
    train_dialogues: PositiveInt | None = None
    batch_turns: PositiveInt = 32
    shuffle_turns: bool = False
    gradient_accumulation: PositiveInt = 1
    mixed_precision: Literal["auto", "no", "bf16", "fp16"] = "auto"
    loader_workers: int = Field(default=0, ge=0, le=64)

    schedule: Literal["inverse_sqrt", "linear", "plateau"] = "inverse_sqrt"
    learning_rate: PositiveFloat = 5.5e-4  # The peak of Vaswani et al.'s schedule at this size and warm-up.
    encoder_learning_rate: NonNegativeFloat | None = None
    warmup_steps: PositiveInt = 13_000
    weight_decay: NonNegativeFloat = 0.0
    adam_beta2: float = Field(default=0.98, ge=0, lt=1)
    max_grad_norm: PositiveFloat = 5.0

    validate_steps: PositiveInt | None = 1000
    validation_dialogues: PositiveInt | None = 200
    select_by: Literal["loss", "joint_goal_accuracy", "last"] = "loss"
    patience: PositiveInt | None = None
    checkpoint_steps: PositiveInt = 200
    report_to: Literal["none", "tensorboard"] = "none"

    min_word_count: PositiveInt = 3
    min_value_count: PositiveInt = 2
    min_reply_count: PositiveInt = 3

    word_dropout: Share = 0.0
    rename_rate: Share = 0.0
    title_rate: Share = 0.0
    typing_rate: Share = 0.0
    simulation_rate: NonNegativeFloat = 0.0
    truncation_rate: Share = 0.0
    drop_value_rate: Share = 0.0
    plant_value_rate: Share = 0.0
    own_state_rate: Share = 0.0


def preset_names() -> list[str]:
    return sorted(file.stem for file in _PRESETS.glob("[!_]*.yaml"))


def read_preset(name: str) -> dict[str, Any]:
    """Its `model_type`, its `model` fields and its `training` settings. It may take parts from a `base`."""
    if name not in preset_names():
        raise UniConvError(f"Unknown preset {name!r}; use one of {', '.join(preset_names())}.")
    preset = yaml.safe_load((_PRESETS / f"{name}.yaml").read_bytes())
    base = yaml.safe_load((_PRESETS / f"{preset.pop('base')}.yaml").read_bytes()) if "base" in preset else {}
    return {"model_type": UniConvConfig.model_type, "model": {}, "training": {}} | base | preset


def model_fields(config_class: Any = UniConvConfig) -> dict[str, Any]:
    """The config fields that a user may set, with their types."""
    inherited = {field.name for field in dataclasses.fields(PretrainedConfig)}
    return {f.name: f.type for f in dataclasses.fields(config_class) if f.name not in inherited | _FROM_DATA}


def parse_assignments(
    assignments: Sequence[str], config_class: Any = UniConvConfig
) -> tuple[dict[str, Any], dict[str, Any]]:
    """`KEY=VALUE` texts as typed values: the model's, and the training settings'."""
    fields = model_fields(config_class)
    model: dict[str, Any] = {}
    training: dict[str, Any] = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise UniConvError(f"--set {assignment!r} has no value; write KEY=VALUE.")
        if key not in fields and key not in Settings.model_fields:
            close = difflib.get_close_matches(key, [*fields, *Settings.model_fields], 1)
            fix = f"did you mean {close[0]}?" if close else "docs/training.md lists them."
            raise UniConvError(f"Unknown key {key!r} in --set; {fix}")
        value = None if text == "null" else text
        try:
            if key in fields:
                model[key] = TypeAdapter(fields[key]).validate_python(value)
            else:
                training[key] = getattr(Settings.model_validate({key: value}), key)
        except ValidationError as error:
            raise UniConvError(f"--set {assignment}: {first_problem(error).removeprefix(f'{key}: ')}.") from None
    return model, training
