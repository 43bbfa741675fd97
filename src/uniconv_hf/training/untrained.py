"""A new model and its processor from a config alone, for a training loop other than `uniconv train`'s."""

from pathlib import Path
from typing import Any

from uniconv_hf.data.corpus import Corpus
from uniconv_hf.data.loading import with_targets
from uniconv_hf.errors import UniConvError
from uniconv_hf.models.architectures import ARCHITECTURES, CSG
from uniconv_hf.models.base import BaseConfig
from uniconv_hf.models.folder import model_folder, model_type
from uniconv_hf.training.building import build
from uniconv_hf.training.csg import build_tracker
from uniconv_hf.training.settings import Settings, model_fields


def from_config(config: str | Path | BaseConfig, corpus: Corpus, settings: Settings | None = None) -> tuple[Any, Any]:
    """The config gives the design, and the corpus's training split gives the schema and the vocabularies.

    Of `settings`, only the counts that a word needs to enter a vocabulary are read.
    """
    if not isinstance(config, BaseConfig):
        folder = model_folder(config, "config.json")
        if (found := model_type(folder)) not in ARCHITECTURES:
            raise UniConvError(f"{folder} holds a config of type {found!r}; give one of uniconv-hf's.")
        return from_config(ARCHITECTURES[found].config.from_pretrained(folder), corpus, settings)
    fields, settings = {name: getattr(config, name) for name in model_fields(type(config))}, settings or Settings()
    if config.model_type == CSG:
        return build_tracker(fields, corpus.schema, corpus.split("train"), settings, corpus.withheld)
    return build(fields, corpus.schema, with_targets(corpus, "train"), settings, withheld=corpus.withheld)
