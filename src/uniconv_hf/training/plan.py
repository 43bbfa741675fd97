"""What a run was asked to do: a preset, with the user's changes, on some data."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from uniconv_hf.errors import UniConvError
from uniconv_hf.models.architectures import ARCHITECTURES, CSG, UNICONV
from uniconv_hf.models.folder import model_folder
from uniconv_hf.training.settings import FINE_TUNE, Settings, model_fields, parse_assignments, read_preset

FORMAT_VERSION = 1
_FREE_ON_RESUME = {
    "epochs",
    "max_steps",
    "validate_steps",
    "checkpoint_steps",
    "mixed_precision",
    "loader_workers",
    "patience",
    "report_to",
}


class Plan(BaseModel):
    format_version: int = FORMAT_VERSION
    preset: str
    model_type: str = UNICONV
    init: str | None
    data_config: str | None = None
    data_fingerprint: str = ""
    data_name: str = ""
    dialogues: int = 0
    validation_dialogues: int = 0
    model: dict[str, Any]
    settings: Settings


def new_plan(preset: str | None, default: str, assignments: Sequence[str], init: str | Path | None) -> Plan:
    """With `init` and no preset, the model keeps its design. With both, the preset's fields change it."""
    chosen = read_preset(preset or default)
    config_class, fields = ARCHITECTURES[chosen["model_type"]].config, chosen["model"]
    model, training = parse_assignments(assignments, config_class)
    if init is None and preset == FINE_TUNE:
        raise UniConvError(f"The preset {FINE_TUNE} starts from a trained model; add --init packaged, or another.")
    if init is None and training.get("own_state_rate"):
        raise UniConvError("own_state_rate takes the states of a trained model; add --init.")
    if init is not None and chosen["model_type"] == CSG:
        raise UniConvError(
            f"The preset {preset} trains from scratch, as in its paper; leave out --init, or use --resume."
        )
    if init is not None:
        init = model_folder(init, "config.json").resolve()
        config = config_class.from_pretrained(init)
        fields = {name: getattr(config, name) for name in model_fields()} | (fields if preset else {})
    config_class(**fields | model)  # Refuses a bad combination before the data is read.
    return Plan(
        preset=preset or default,
        model_type=chosen["model_type"],
        init=None if init is None else str(init),
        model=fields | model,
        settings=Settings(**chosen["training"] | training),
    )


def resumed_plan(plan: Plan, preset: str | None, assignments: Sequence[str], data_config: str | None) -> Plan:
    config_class = ARCHITECTURES[plan.model_type].config
    model, training = parse_assignments(assignments, config_class)
    stored = config_class(**plan.model).to_dict() | plan.settings.model_dump() | plan.model_dump()
    asked = {"preset": preset or plan.preset, "data_config": data_config or plan.data_config}
    for key, value in (model | training | asked).items():
        if value != stored[key] and key not in _FREE_ON_RESUME:
            raise UniConvError(f"The run has {key}={stored[key]}, not {value}; keep it, or start anew with --init.")
    return plan.model_copy(update={"settings": plan.settings.model_copy(update=training)})
