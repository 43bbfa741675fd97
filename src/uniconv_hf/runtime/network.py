"""What an agent needs of its networks, whichever runtime runs them."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np

from uniconv_hf.errors import UniConvError
from uniconv_hf.models.design import Design
from uniconv_hf.models.inputs import Inputs
from uniconv_hf.models.search import Hypothesis, Search
from uniconv_hf.models.tracked import EncodingCache, Tracked
from uniconv_hf.models.transcript import Example

if TYPE_CHECKING:
    from uniconv_hf.models.modeling import UniConvForDialogue
    from uniconv_hf.models.processor import UniConvProcessor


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

    @property
    def model(self) -> "UniConvForDialogue":
        """The PyTorch modules that answer, or a copy of the model if another runtime does."""

    @property
    def processor(self) -> "UniConvProcessor": ...

    def save_pretrained(self, folder: Path) -> None:
        """Writes `model` and `processor`."""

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
