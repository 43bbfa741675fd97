"""Writes each preset's loadable config to hub_configs/. A test checks that they are current."""

from pathlib import Path

from uniconv_hf import UniConvConfig
from uniconv_hf.training.settings import preset_names, read_preset

for name in preset_names():
    UniConvConfig(**read_preset(name)["model"]).save_pretrained(Path(__file__).parents[1] / "hub_configs" / name)
