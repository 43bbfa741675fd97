"""The reader in ONNX Runtime."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from uniconv_hf.models.batch import PAD
from uniconv_hf.models.folder import read_config
from uniconv_hf.runtime.network import Logits
from uniconv_hf.runtime.sessions import for_each, open_graphs


class OnnxReader:
    def __init__(self, folder: Path) -> None:
        self._folder, self.config, self._graphs = folder.absolute(), read_config(folder), open_graphs(folder)

    @cached_property
    def model(self) -> Any:
        from uniconv_hf.models.reader.modeling import ReaderForUnderstanding

        return ReaderForUnderstanding.from_pretrained(self._folder)

    def embed(self, ids: np.ndarray) -> np.ndarray:
        def vector(own: np.ndarray) -> np.ndarray:
            zeros = np.zeros_like(own)
            return self._graphs["read"]({"input_ids": own, "token_type_ids": zeros, "hints": zeros})["vector"]

        return np.concatenate(for_each(vector, [own[own != PAD] for own in ids]))

    def label(self, inputs: dict[str, Any]) -> list[Logits]:
        def one(row: int) -> Logits:
            real = inputs["input_ids"][row] != PAD
            message = {name: array[row, real] for name, array in inputs.items() if name != "columns"}
            given = {name: array[None] for name, array in message.items()} | self._graphs["read"](message)
            found = self._graphs["label"](given | {name: a[row, None] for name, a in vars(inputs["columns"]).items()})
            return Logits(*(found[name][0] for name in Logits._fields))

        return for_each(one, range(len(inputs["input_ids"])))
