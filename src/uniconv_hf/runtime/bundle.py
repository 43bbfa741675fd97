"""A model's graphs in one zip file, named after all that they depend on, so that a stale one is never found."""

import hashlib
import json
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from uniconv_hf.models.folder import read_config
from uniconv_hf.runtime.fingerprint import fingerprint

FORMAT_VERSION = 1
CODES, SCALES, TURNED = "weight_codes", "weight_scales", "weight_turned"
"""The forms in which a graph takes a linear layer's weight."""
ZERO = 128
"""The code for 0. With signed codes, sums overflow on a CPU without VNNI."""
_INDEX = "index.json"
_DEFINITION = (
    "runtime/export", "runtime/steps", "models/batch", "models/encoder", "models/generator", "models/layers",
    "models/modeling", "models/tracker", "models/value_head", "models/reader/modeling",
    "runtime/parser_steps", "models/parser/inputs", "models/parser/modeling",
)  # fmt: skip
_NOT_OF_THE_GRAPH = (
    "transformers_version", "auto_map", "architectures", "dtype", "storage_dtype", "num_beams", "length_penalty",
    "length_bonus", "max_search_length", "max_reply_length", "yes_words", "answer_words",
    "confidence_weights", "sure_from",
)  # fmt: skip


class Traced(NamedTuple):
    graph: bytes
    weights: dict[str, list[int]]
    """The shape of each, by its name."""
    inputs: list[str]
    outputs: list[str]


def bundle_name(folder: Path) -> str:
    """It changes with the model's design, and with the code that defines the model."""
    design = {name: value for name, value in read_config(folder).items() if name not in _NOT_OF_THE_GRAPH}
    parts = json.dumps([FORMAT_VERSION, _definition(), design], sort_keys=True)
    return f"{hashlib.sha256(parts.encode()).hexdigest()[:24]}.zip"


def write_bundle(file: Path, folder: Path, graphs: dict[str, Traced]) -> None:
    index = {"name": bundle_name(folder), "graphs": {name: traced[1:] for name, traced in graphs.items()}}
    with ZipFile(file, "w") as bundle:
        for name, content in [
            (_INDEX, json.dumps(index).encode()),
            *((f"{n}.onnx", t.graph) for n, t in graphs.items()),
        ]:
            bundle.writestr(ZipInfo(name), content, ZIP_DEFLATED)


def read_bundle(file: Path) -> dict[str, Traced]:
    """Nothing, if it is missing, damaged or another design's."""
    with (
        suppress(OSError, BadZipFile, zlib.error, KeyError, ValueError, EOFError, RuntimeError),
        ZipFile(file) as bundle,
    ):
        if (index := json.loads(bundle.read(_INDEX)))["name"] == file.name:
            return {name: Traced(bundle.read(f"{name}.onnx"), *rest) for name, rest in index["graphs"].items()}
    return {}


@cache
def _definition() -> str:
    return fingerprint((Path(__file__).parents[1] / f"{name}.py").read_text(encoding="utf-8") for name in _DEFINITION)
