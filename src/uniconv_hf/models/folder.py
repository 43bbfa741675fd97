"""Where a model's files are, on disk and on the Hub."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from uniconv_hf.errors import UniConvError

FORMAT_VERSION, READER_FORMAT_VERSION = 1, 2
"""A reader of version 2 has the parser's layers too."""
UNICONV, UNICONV_READER, UNICONV_PARSER = "uniconv", "uniconv_reader", "uniconv_parser"
PACKAGED = "packaged"
"""A name for the packaged model, wherever a folder or a Hub id is taken."""
TABLES, CARD, CURVES, SCHEMA, REMOTE_CODE = "tables", "README.md", "curves.png", "schema.yaml", "modeling_uniconv.py"
READER, WEIGHTS = "reader", "model.safetensors"
ROW_SCALES = ".row_scales"
"""What is added to a weight's name for its scales, if it is stored in eight bits."""
PROCESSOR_FILES = ("tokenizer.json", "processor_config.json")
READER_FILES = tuple(f"{READER}/{name}" for name in ("config.json", "model.safetensors", "tokenizer.json"))
MODEL_FILES = (
    "config.json",
    "generation_config.json",
    "model*.safetensors*",
    REMOTE_CODE,
    *PROCESSOR_FILES,
    SCHEMA,
    CARD,
    CURVES,
)
"""With the reader and any tables, all that is uploaded: a folder may also hold checkpoints and conversations."""
_HUB_OPTIONS = ("revision", "token", "cache_dir", "force_download", "local_files_only")


def pretrained_path() -> Path:
    """The folder of the packaged model."""
    return Path(__file__).parents[1] / "pretrained"


def hub_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """Of the many keywords that `transformers` passes along, those that say which files are meant."""
    return {name: options[name] for name in (*_HUB_OPTIONS, "subfolder") if options.get(name) is not None}


def model_folder(name: str | Path, *needed: str, subfolder: str = "", **hub: Any) -> Path:
    """A local folder, or a Hub repository's files, checked to hold the needed ones."""
    folder = Path(name).expanduser()
    if name == PACKAGED and not (folder / "config.json").is_file():
        folder = pretrained_path()
    if not folder.is_dir():
        from uniconv_hf.hub import download  # The Hub's client is slow to import, and a folder needs none.

        problem = f"No model at {str(name)!r}; give a model's folder, or its Hub id as owner/name"
        folder = download(str(name), problem, **hub)
    folder = folder / subfolder
    for file in needed:
        if not any(folder.glob(file)):
            raise UniConvError(f"{folder} has no {file.replace('*', '')}; give the folder of a whole trained model.")
    return folder


def reader_folder(name: str | Path, **hub: Any) -> Path:
    folder = model_folder(name, "config.json", WEIGHTS, **hub)
    if (found := model_type(folder)) not in (UNICONV_READER, UNICONV_PARSER):
        raise UniConvError(f"{folder} holds a model of type {found!r}; give a reader's folder.")
    if (version := read_config(folder).get("format_version", 1)) > READER_FORMAT_VERSION:
        raise UniConvError(f"The reader in {folder} has format_version {version}; upgrade uniconv-hf.")
    return folder


def read_config(folder: Path) -> dict[str, Any]:
    try:
        return {**json.loads((folder / "config.json").read_bytes())}
    except (ValueError, TypeError) as error:
        raise UniConvError(f"The config.json in {folder} is damaged ({error}); copy the model again.") from None


def model_type(folder: Path) -> str | None:
    return read_config(folder).get("model_type")


def check_type(found: str | None, needed: str) -> None:
    if found not in (None, needed):
        advice = {
            UNICONV: "load it with AutoModel",
            "uniconv_csg": "a CSG tracker cannot reply, so use it with `uniconv evaluate` or AutoModel",
        }.get(found, "give one that uniconv-hf trained")
        raise UniConvError(f"The model is of type {found!r}, and this needs {needed!r}; {advice}.")


def check_version(found: int) -> None:
    if found > FORMAT_VERSION:
        raise UniConvError(
            f"The model has format_version {found}, and this release reads up to {FORMAT_VERSION}; upgrade uniconv-hf."
        )
