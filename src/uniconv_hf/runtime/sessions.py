"""Joins a model's graphs with the weights in its folder, as sessions of ONNX Runtime."""

import os
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import onnxruntime
from safetensors import SafetensorError, safe_open

from uniconv_hf.errors import UniConvError
from uniconv_hf.models.folder import ROW_SCALES, WEIGHTS
from uniconv_hf.runtime.bundle import CODES, SCALES, TURNED, ZERO, Traced
from uniconv_hf.runtime.finding import graphs_of
from uniconv_hf.runtime.network import NoGraph

Arrays = dict[str, np.ndarray]
Result = TypeVar("Result")
_MAX_THREADS = 4
_WIDE = ("encode", "track", "begin_reply", "read", "begin_program")
"""The steps that work on whole texts, and gain from a second thread. The others' operators are too small."""
_threads_a_step = 2


def favour_batches() -> None:
    """Graphs that are opened from now on keep to one thread, so that conversations can have a core each."""
    global _threads_a_step
    _threads_a_step = 1


class Graph:
    def __init__(self, traced: Traced, weights: Arrays, threads: int = 1) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = threads, 3
        options.add_session_config_entry("session.force_spinning_stop", "1")  # An idle thread leaves its core.
        options.enable_mem_pattern = False  # It would keep a plan for each shape seen.
        own = [name for name in traced.weights if name not in traced.inputs]
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(weights[name]) for name in own]
        options.add_external_initializers(own, values)
        self._session = onnxruntime.InferenceSession(traced.graph, options, ["CPUExecutionProvider"])
        self._tables = {name: weights[name] for name in traced.weights if name in traced.inputs}
        self._inputs = [name for name in traced.inputs if name not in self._tables]
        self._outputs, self._written = traced.outputs, [f"new.{name}" for name in traced.outputs]

    def __call__(self, given: Mapping[str, np.ndarray]) -> Arrays:
        """What the step does not read is ignored."""
        found = self._session.run(self._written, {name: given[name] for name in self._inputs} | self._tables)
        return dict(zip(self._outputs, found, strict=True))


def open_graphs(folder: Path) -> dict[str, Graph]:
    if not (folder / WEIGHTS).is_file():
        raise NoGraph(f"The weights of {folder} are in several files, and ONNX Runtime reads one.")
    graphs, tables = {}, dict[str, np.ndarray]()
    for name, traced in graphs_of(folder).items():
        weights = _weights(folder, {name: shape for name, shape in traced.weights.items() if name not in tables})
        tables |= {name: weight for name, weight in weights.items() if name in traced.inputs}
        graphs[name] = Graph(traced, weights | tables, min(_threads(), _threads_a_step) if name in _WIDE else 1)
    return graphs


def for_each(work: Callable[..., Result], *arguments: Iterable[Any]) -> list[Result]:
    """Conversations run side by side and never as one batch, so that none's rounding depends on another."""
    rows = list(zip(*arguments, strict=True))
    threads = min(len(rows), _threads())
    if threads < 2:
        return [work(*row) for row in rows]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(lambda row: work(*row), rows))


def _threads() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return max(int(asked), 1) if asked.isdecimal() else min(cores, _MAX_THREADS)


def _weights(folder: Path, shapes: dict[str, list[int]]) -> Arrays:
    """The file is opened for each graph, as the pages that were read count as memory for as long as it is open."""
    found: Arrays = {}
    try:
        with safe_open(folder / WEIGHTS, "numpy") as file:
            stored = set(file.keys())
            for name, shape in shapes.items():
                owner, _, form = name.rpartition(".")
                key = (f"{owner}.weight" if form in (CODES, SCALES, TURNED) else name).removeprefix("model.")
                if name not in found and key in stored:
                    scales = file.get_tensor(key + ROW_SCALES) if key + ROW_SCALES in stored else None
                    found |= {
                        f"{owner}.{own}": array for own, array in _forms(form, file.get_tensor(key), scales).items()
                    }
                if name not in found or list(found[name].shape) != shape:
                    raise UniConvError(f"The weights of {folder} lack {key}; they do not fit its config.")
    except SafetensorError as error:
        raise UniConvError(f"The weights of {folder} are damaged ({error}); copy the model again.") from None
    except TypeError as error:
        raise NoGraph(f"The weights of {folder} are of a type that NumPy lacks ({error}).") from None
    return found


def _forms(form: str, weight: np.ndarray, scales: np.ndarray | None) -> Arrays:
    """`scales` are those of a matrix that is stored in eight bits already."""
    if form in (CODES, SCALES):
        if scales is None:
            weight = weight.astype(np.float32)
            scales = np.maximum(np.abs(weight).max(1, keepdims=True) / 127, 1e-8)
            weight = np.rint(weight / scales).astype(np.int8)
        return {CODES: np.ascontiguousarray(weight.T).view(np.uint8) + ZERO, SCALES: scales.ravel()}
    if scales is not None:
        weight = weight * scales
    return {form: np.ascontiguousarray(weight.T if form == TURNED else weight, None if form == "codes" else np.float32)}
