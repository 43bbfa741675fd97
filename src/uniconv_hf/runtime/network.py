"""What an agent needs of its networks, whichever runtime runs them."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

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

_Result = TypeVar("_Result")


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


class ReaderNetwork(Protocol):
    """The reader and the parser."""

    config: dict[str, Any]

    @property
    def model(self) -> Any: ...

    def embed(self, ids: np.ndarray) -> np.ndarray: ...

    def step(self, name: str, given: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        """Runs one of those in parser_steps.py."""

    def for_each(self, work: Callable[..., _Result], *arguments: Iterable[Any]) -> list[_Result]:
        """Does each message's work, side by side where that is faster."""


class NoGraph(UniConvError):
    """ONNX Runtime cannot run this model, though PyTorch may."""
