"""A model's graphs in one zip file, named after all that they depend on, so that a stale one is never found."""

import hashlib
import json
import logging
import subprocess
import sys
import tempfile
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

from uniconv_hf.cache import cache_folder
from uniconv_hf.errors import UniConvError
from uniconv_hf.models.folder import read_config
from uniconv_hf.runtime.network import NoGraph

logger = logging.getLogger(__name__)

FORMAT_VERSION = 1
PACKAGED_GRAPHS = Path(__file__).parent / "graphs"
CODES, SCALES, TURNED = "weight_codes", "weight_scales", "weight_turned"
"""The forms in which a graph takes a linear layer's weight."""
ZERO = 128
"""The code for 0. With signed codes, sums overflow on a CPU without VNNI."""
_INDEX = "index.json"
_DEFINITION = (
    "runtime/export", "runtime/steps", "models/batch", "models/encoder", "models/generator", "models/layers",
    "models/modeling", "models/tracker", "models/value_head", "models/reader/modeling",
)  # fmt: skip
_NOT_OF_THE_GRAPH = (
    "transformers_version", "auto_map", "architectures", "dtype", "storage_dtype", "num_beams", "length_penalty",
    "length_bonus", "max_search_length", "max_reply_length", "yes_words", "answer_words",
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


def graphs_of(folder: Path) -> dict[str, Traced]:
    """The package's, or the cache's, or else new ones, which are kept if the cache can be written."""
    name = bundle_name(folder)
    if found := _read(PACKAGED_GRAPHS / name):
        return found
    kept = None
    with suppress(UniConvError):
        kept = cache_folder() / "graphs" / name
    if kept and (found := _read(kept)):
        return found
    logger.info("Preparing %s for ONNX Runtime. This is done once for each design.", folder)
    with tempfile.TemporaryDirectory() as scratch:
        _export(folder, new := Path(scratch) / name)
        if kept:
            with suppress(OSError):  # A file that is read while half written fails its checksums.
                kept.parent.mkdir(exist_ok=True)
                kept.write_bytes(new.read_bytes())
        return _read(new)


def write_bundle(file: Path, folder: Path, graphs: dict[str, Traced]) -> None:
    index = {"name": bundle_name(folder), "graphs": {name: traced[1:] for name, traced in graphs.items()}}
    with ZipFile(file, "w") as bundle:
        for name, content in [
            (_INDEX, json.dumps(index).encode()),
            *((f"{n}.onnx", t.graph) for n, t in graphs.items()),
        ]:
            bundle.writestr(ZipInfo(name), content, ZIP_DEFLATED)


@cache
def _definition() -> str:
    texts = ((Path(__file__).parents[1] / f"{name}.py").read_text(encoding="utf-8") for name in _DEFINITION)
    return hashlib.sha256("".join(texts).encode()).hexdigest()


def _read(file: Path) -> dict[str, Traced]:
    """Nothing, if it is missing, damaged or another design's."""
    with (
        suppress(OSError, BadZipFile, zlib.error, KeyError, ValueError, EOFError, RuntimeError),
        ZipFile(file) as bundle,
    ):
        if (index := json.loads(bundle.read(_INDEX)))["name"] == file.name:
            return {name: Traced(bundle.read(f"{name}.onnx"), *rest) for name, rest in index["graphs"].items()}
    return {}


def _export(folder: Path, file: Path) -> None:
    """In another process unless this one has torch already, so that this one stays small."""
    problem = None
    if "torch" in sys.modules:
        from uniconv_hf.runtime.export import export

        try:
            export(folder, file)
        except Exception as error:
            problem = str(error)
    else:
        command = [sys.executable, "-P", "-m", "uniconv_hf.runtime.export", str(folder), str(file)]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
        problem = done.stderr if done.returncode else None
    if problem is not None:
        raise NoGraph(f"{folder} could not be exported to ONNX ({problem.strip().rpartition(chr(10))[2][:300]}).")
