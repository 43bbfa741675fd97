"""The reader and the parser in ONNX Runtime."""

from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from uniconv_hf.models.batch import PAD
from uniconv_hf.models.folder import read_config
from uniconv_hf.runtime.sessions import Arrays, Result, for_each, open_graphs


class OnnxReader:
    def __init__(self, folder: Path) -> None:
        self._folder, self.config, self._graphs = folder.absolute(), read_config(folder), open_graphs(folder)

    @cached_property
    def model(self) -> Any:
        from uniconv_hf.models.parser.modeling import ParserForQueries

        return ParserForQueries.from_pretrained(self._folder)

    def embed(self, ids: np.ndarray) -> np.ndarray:
        def vector(own: np.ndarray) -> np.ndarray:
            zeros = np.zeros_like(own)
            return self._graphs["read"]({"input_ids": own, "token_type_ids": zeros, "hints": zeros})["vector"]

        return np.concatenate(for_each(vector, [own[own != PAD] for own in ids]))

    def step(self, name: str, given: Arrays) -> Arrays:
        return self._graphs[name](given)

    def for_each(self, work: Callable[..., Result], *arguments: Iterable[Any]) -> list[Result]:
        return for_each(work, *arguments)
