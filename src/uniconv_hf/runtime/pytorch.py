"""The networks as PyTorch modules: on any device, in batches, with attention maps and sampling."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np
import torch
from accelerate.utils import send_to_device

from uniconv_hf.errors import UniConvError
from uniconv_hf.models.modeling import UniConvForDialogue
from uniconv_hf.models.parser.modeling import ParserForQueries
from uniconv_hf.models.processor import UniConvProcessor
from uniconv_hf.models.search import Search
from uniconv_hf.models.tracked import EncodingCache, Tracked, Tracking
from uniconv_hf.models.transcript import Example
from uniconv_hf.runtime.network import Replies
from uniconv_hf.runtime.parser_steps import parser_steps

_Result = TypeVar("_Result")


class TorchNetwork:
    runtime = "torch"

    def __init__(self, model: UniConvForDialogue, processor: UniConvProcessor | None = None) -> None:
        self.model, self.design, self.folder = model.eval(), model.config, model.source_folder
        if processor is None and self.folder is None:
            raise UniConvError("The model was not loaded from a folder; pass its processor and a database as well.")
        self.inputs = processor or UniConvProcessor.from_pretrained(str(self.folder))

    @classmethod
    def load(cls, name: str | Path, device: Any = "cpu", **options: Any) -> Self:
        return cls(UniConvForDialogue.from_pretrained(name, **options).to(device))

    @property
    def processor(self) -> UniConvProcessor:
        return self.inputs

    def save_pretrained(self, folder: Path) -> None:
        self.model.save_pretrained(folder)
        self.processor.save_pretrained(folder)

    def digest(self) -> str:
        """It changes with the config and with any weight."""
        digest = hashlib.sha256(self.model.config.to_json_string().encode())
        for weight in self.model.state_dict().values():
            digest.update(weight.cpu().flatten().view(torch.uint8).numpy().data)
        return digest.hexdigest()

    @torch.inference_mode()
    def track(self, examples: Sequence[Example], caches: list[EncodingCache], maps: dict[str, Any] | None) -> Tracked:
        inputs = send_to_device(self.inputs.collate(examples), self.model.device)
        return self.model.track(**inputs, caches=caches, maps=maps)

    @torch.inference_mode()
    def respond(
        self, tracked: Tracked, counts: Sequence[dict[str, int]], search: Search, focus: list[int], wanted: list[bool]
    ) -> list[Replies]:
        rows = [row for row, is_wanted in enumerate(wanted) if is_wanted]
        if len(rows) < len(wanted):
            biases = search.bias(len(wanted), len(self.inputs.replies))
            tracked, search = _only(tracked, rows), replace(search, token_bias=biases[rows])
        domains = torch.tensor(focus, device=self.model.device)[rows]
        found, logits = self.model.respond(tracked, [counts[row] for row in rows], search, domains)
        replies = {row: Replies(found[at], None if logits is None else logits[at]) for at, row in enumerate(rows)}
        return [replies.get(row, Replies([], None)) for row in range(len(wanted))]


def _only(tracked: Tracked, rows: list[int]) -> Tracked:
    """What the generator reads, for some of the dialogues. The embeddings of the schema's names are shared by all."""

    def chosen(tensors: Any, *names: str) -> Any:
        return replace(tensors, **{name: own[rows] for name in names if (own := getattr(tensors, name)) is not None})

    return replace(
        tracked,
        batch=chosen(tracked.batch, "state_ids"),
        encoding=chosen(tracked.encoding, "tokens", "types", "ages", "visible"),
        tracking=tracked.tracking and chosen(tracked.tracking, *Tracking.__annotations__),
        previous=[tracked.previous[row] for row in rows],
        states=[tracked.states[row] for row in rows],
    )


class TorchReader:
    @torch.no_grad()
    def __init__(self, folder: Path) -> None:
        self.model = ParserForQueries.from_pretrained(folder)
        self.config, self._steps = self.model.config.to_dict(), {step.name: step for step in parser_steps(self.model)}

    @torch.inference_mode()
    def embed(self, ids: np.ndarray) -> np.ndarray:
        return self.model.embed(ids).cpu().numpy()

    @torch.inference_mode()
    def step(self, name: str, given: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        tensors = {key: torch.as_tensor(array, device=self.model.device) for key, array in given.items()}
        return {key: tensor.cpu().numpy() for key, tensor in self._steps[name].run(self.model, tensors).items()}

    def for_each(self, work: Callable[..., _Result], *arguments: Iterable[Any]) -> list[_Result]:
        """One after another, as PyTorch has threads of its own."""
        return list(map(work, *arguments))
