"""Chooses the runtime of a network, once, when it is loaded. A runtime is imported only if it is chosen."""

import logging
from pathlib import Path
from typing import Any

from uniconv_hf.errors import UniConvError
from uniconv_hf.models.folder import UNICONV_PARSER, hub_options, model_folder, model_type, reader_folder
from uniconv_hf.runtime.network import Network, NoGraph, ReaderNetwork

logger = logging.getLogger(__name__)

RUNTIMES = ("auto", "torch", "onnx")


def load_network(name: str | Path, runtime: str, device: Any = "cpu", **options: Any) -> Network:
    """`options` are those of `from_pretrained`."""
    if runtime not in RUNTIMES:
        raise UniConvError(f"runtime cannot be {runtime!r}; use {', '.join(RUNTIMES)}.")
    for_torch = sorted(options.keys() - hub_options(options).keys() - {"token"}) + [f"device {device}"] * (
        str(device) != "cpu"
    )
    if runtime == "onnx" and for_torch:
        raise UniConvError(f"ONNX Runtime runs on a CPU, and takes no {for_torch[0]}; use runtime torch for that.")
    if runtime != "torch" and not for_torch:
        from uniconv_hf.runtime.dialogue import OnnxNetwork

        folder = model_folder(name, "config.json", "model*.safetensors", **hub_options(options))
        try:
            return OnnxNetwork(folder)
        except NoGraph as error:
            if runtime == "onnx":
                raise
            logger.info("PyTorch runs this model. %s", error)
    from uniconv_hf.runtime.pytorch import TorchNetwork

    return TorchNetwork.load(name, device, **options)


def as_network(model: Any, processor: Any = None) -> Network:
    """`model` is one already, or a `UniConvForDialogue`, whose processor defaults to that of its folder."""
    if not callable(model):  # A PyTorch module is.
        return model
    from uniconv_hf.runtime.pytorch import TorchNetwork

    return TorchNetwork(model, processor)


def load_reader_network(name: str | Path, runtime: str) -> ReaderNetwork:
    folder = reader_folder(name)
    if model_type(folder) != UNICONV_PARSER:
        raise UniConvError(f"The reader in {folder} has no parser; train one on it with scripts/train_parser.py.")
    if runtime == "onnx":
        from uniconv_hf.runtime.reader import OnnxReader

        return OnnxReader(folder)
    from uniconv_hf.runtime.pytorch import TorchReader

    return TorchReader(folder)
