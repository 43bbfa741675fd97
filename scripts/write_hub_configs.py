"""Writes each preset's loadable config to hub_configs/. A test checks that they are current."""

from pathlib import Path

from uniconv_hf.models.architectures import ARCHITECTURES
from uniconv_hf.training.settings import FINE_TUNE, preset_names, read_preset

for name in set(preset_names()) - {FINE_TUNE}:
    preset = read_preset(name)
    config = ARCHITECTURES[preset["model_type"]].config(**preset["model"])
    config.save_pretrained(Path(__file__).parents[1] / "hub_configs" / name)
