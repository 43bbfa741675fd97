"""The networks as PyTorch modules: on any device, in batches, with attention maps and sampling."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from accelerate.utils import send_to_device

from uniconv_hf.errors import UniConvError
from uniconv_hf.models.modeling import UniConvForDialogue
from uniconv_hf.models.processor import UniConvProcessor
from uniconv_hf.models.reader.modeling import ReaderForUnderstanding
from uniconv_hf.models.search import Search
from uniconv_hf.models.tracked import EncodingCache, Tracked
from uniconv_hf.models.transcript import Example
from uniconv_hf.runtime.network import Logits, Replies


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
        found, logits = self.model.respond(tracked, counts, search, torch.tensor(focus, device=self.model.device))
        return [Replies(own, None if logits is None else logits[row]) for row, own in enumerate(found)]


class TorchReader:
    def __init__(self, model: ReaderForUnderstanding) -> None:
        self.model, self.config = model, model.config.to_dict()

    @torch.inference_mode()
    def embed(self, ids: np.ndarray) -> np.ndarray:
        return self.model.embed(ids).cpu().numpy()

    @torch.inference_mode()
    def label(self, inputs: dict[str, Any]) -> list[Logits]:
        output = self.model(**inputs)
        return [Logits(*own) for own in zip(*(output[name].cpu().numpy() for name in Logits._fields), strict=True)]
