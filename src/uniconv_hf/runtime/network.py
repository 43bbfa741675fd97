"""What an agent needs of its networks, and the choice of a runtime for them."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np

from uniconv_hf.errors import UniConvError
from uniconv_hf.models.design import Design
from uniconv_hf.models.folder import hub_options, model_folder, reader_folder
from uniconv_hf.models.inputs import Inputs
from uniconv_hf.models.search import Hypothesis, Search
from uniconv_hf.models.tracked import EncodingCache, Tracked
from uniconv_hf.models.transcript import Example

if TYPE_CHECKING:
    from uniconv_hf.runtime.pytorch import TorchNetwork

logger = logging.getLogger(__name__)

RUNTIMES = ("auto", "torch", "onnx")


class Replies(NamedTuple):
    hypotheses: list[Hypothesis]
    act_logits: Any


class Network(Protocol):
    """UniConv."""

    runtime: str

    @property
    def folder(self) -> Path | None: ...

    @property
    def design(self) -> Design: ...

    @property
    def inputs(self) -> Inputs: ...

    def in_torch(self, is_handed_out: bool = False) -> "TorchNetwork":
        """The same model as PyTorch modules. Whoever they are handed out to may change them."""

    def track(
        self, examples: Sequence[Example], caches: list[EncodingCache], maps: dict[str, Any] | None
    ) -> Tracked: ...

    def respond(
        self, tracked: Tracked, counts: Sequence[dict[str, int]], search: Search, focus: list[int], wanted: list[bool]
    ) -> list[Replies]:
        """A dialogue whose replies are not `wanted` may get none."""


class Logits(NamedTuple):
    """The fields of `ReaderOutput`, for one message."""

    intent_logits: np.ndarray
    role_logits: np.ndarray
    start_logits: np.ndarray
    column_logits: np.ndarray
    consent_logits: np.ndarray


class ReaderNetwork(Protocol):
    """The reader."""

    config: dict[str, Any]

    @property
    def model(self) -> Any: ...

    def embed(self, ids: np.ndarray) -> np.ndarray: ...

    def label(self, inputs: dict[str, Any]) -> list[Logits]: ...


class NoGraph(UniConvError):
    """ONNX Runtime cannot run this model, though PyTorch may."""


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
            return OnnxNetwork(folder, gives_way=runtime == "auto")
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


def load_reader_network(folder: str | Path, runtime: str) -> ReaderNetwork:
    if runtime == "onnx":
        from uniconv_hf.runtime.reader import OnnxReader

        return OnnxReader(reader_folder(folder))
    from uniconv_hf.models.reader.modeling import ReaderForUnderstanding

    return as_reader_network(ReaderForUnderstanding.from_pretrained(folder))


def as_reader_network(model: Any) -> ReaderNetwork:
    if not callable(model):
        return model
    from uniconv_hf.runtime.pytorch import TorchReader

    return TorchReader(model)
