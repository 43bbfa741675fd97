"""One resumable run of the parser's training, over a reader that stays as it is."""

import logging
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import nn

from uniconv_hf.data.parsing.example import Example
from uniconv_hf.models.folder import READER
from uniconv_hf.models.parser.config import ParserConfig
from uniconv_hf.models.parser.inputs import FROM_WORD, TO_WORD, Candidate, Relation
from uniconv_hf.models.parser.modeling import LinkingBlock, ParserForQueries, spell
from uniconv_hf.models.reader.modeling import ReaderForUnderstanding
from uniconv_hf.models.reader.processor import ReaderProcessor
from uniconv_hf.training.parser.batches import Shown, collate, losses, present
from uniconv_hf.training.parser.muon import Muon
from uniconv_hf.understand.layout import Descriptions

logger = logging.getLogger(__name__)

CHECKPOINT = "checkpoint.safetensors"
_PARTS_A_DRAW = 48
"""So many parts of batches are drawn at once and sorted by length, so that each needs little padding."""


@dataclass(frozen=True)
class ParserSettings:
    steps: int = 3700
    batch_size: int = 48
    part_size: int = 12
    learning_rate: float = 2e-3
    encoder_learning_rate: float = 2e-4
    weight_decay: float = 0.05
    warmup_steps: int = 60
    decay_share: float = 0.74
    """The rate falls to nothing over this last share of the steps."""
    save_steps: int = 100
    validation_steps: int = 400
    seed: int = 0


@torch.no_grad()
def new_parser(reader: ReaderForUnderstanding) -> ParserForQueries:
    """Half of the heads begin by following the candidates and the tables' structure, and some by likeness."""
    outdated = "model_type", "format_version", "confidence_weights"
    fields = {name: value for name, value in reader.config.to_dict().items() if name not in outdated}
    model = ParserForQueries(ParserConfig(**fields))
    model.load_state_dict({k: v for k, v in reader.state_dict().items() if not k.startswith("parser.")}, strict=False)
    linker, decoder = model.parser.linker, model.parser.decoder
    for module in model.parser.modules():
        if isinstance(module, nn.Linear):
            nn.init.normal_(module.weight, std=0.6 * module.in_features**-0.5)
    for own, original in zip(linker.layers, model.encoder.layers[-len(linker.layers) :], strict=True):
        own.load_state_dict(original.state_dict())
    linker.to_label.load_state_dict(model.linker.to_label.state_dict())
    for weight in (linker.features.weight, linker.keywords.weight, decoder.steps.weight, decoder.ending):
        nn.init.normal_(weight, std=0.3)
    nn.init.normal_(decoder.keywords.weight, std=0.7)
    found = [side + candidate for side in (FROM_WORD, TO_WORD) for candidate in list(Candidate)[1:]]
    tied = [Relation[name] for name in "OF_TABLE HAS_COLUMN REFERS REFERRED MENTIONS MENTIONED VALUE_OF".split()]
    near = [Relation[name] for name in "BEFORE AFTER LAST_TOKEN NEXT_TOKEN HAS_VALUE".split()]
    for block in (block for block in linker.blocks if isinstance(block, LinkingBlock)):
        nn.init.normal_(block.relation_keys, std=0.5)
        nn.init.normal_(block.relation_values, std=0.5)
        block.relation_bias[: block.heads // 2, 0, found + tied] = 3.0
        block.relation_bias[block.heads // 2, 0, near] = 3.0
        block.likeness_bias.copy_(torch.linspace(0, 3, block.heads)[:, None] * torch.tensor([1, 0.3, 1, 0.5]))
    return model


class Trainer:
    def __init__(self, model: ParserForQueries, processor: ReaderProcessor, settings: ParserSettings) -> None:
        self.model, self.processor, self.settings = model.eval().requires_grad_(False), processor, settings
        self._vectors: dict[str, np.ndarray] = {}
        self._describe = Descriptions(self._embed, self._spell)
        named = dict(model.parser.requires_grad_().named_parameters())
        pretrained = [p for name, p in named.items() if name.startswith(("linker.layers.", "linker.to_label."))]
        matrices = [p for name, p in named.items() if ".blocks." in name and name.endswith("weight") and p.dim() == 2]
        rest = [p for p in named.values() if not any(p is other for other in pretrained + matrices)]
        groups = [{"params": pretrained}, {"params": rest}]
        self._optimizers = {
            "adam": torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True),
            "muon": Muon(matrices, settings.weight_decay),
        }

    def run(
        self,
        sources: Mapping[str, tuple[float, Sequence[Example]]],
        validation: Mapping[str, Sequence[Example]],
        output: Path,
    ) -> None:
        """`sources` have each a share and examples. A checkpoint in `output` is gone on from."""
        settings, first, started = self.settings, self._resume(output / CHECKPOINT), time.perf_counter()
        rng, totals = Random(f"{settings.seed} {first}"), defaultdict[str, list[float]](list)
        torch.manual_seed(rng.getrandbits(32))
        parts = self._parts(sources, rng)
        for step in range(first + 1, settings.steps + 1):
            self._set_rates(step)
            self.model.parser.train()
            for _ in range(settings.batch_size // settings.part_size):
                names, batch = zip(*next(parts), strict=True)
                of_program, of_tags, _ = self._losses(batch)
                ((of_program + of_tags).sum() / settings.batch_size).backward()
                for name, loss in zip(names, of_program.tolist(), strict=True):
                    totals[name].append(loss)
            nn.utils.clip_grad_norm_(self.model.parser.parameters(), 5.0)
            for optimizer in self._optimizers.values():
                optimizer.step()
                optimizer.zero_grad()
            if step % settings.save_steps == 0 or step in (first + 10, settings.steps):
                means = ", ".join(f"{name} {fmean(own):.2f}" for name, own in sorted(totals.items()))
                logger.info("Step %d, %.1f minutes: %s", step, (time.perf_counter() - started) / 60, means)
                totals.clear()
                self._save(step, output)
            if step % settings.validation_steps == 0 or step == settings.steps:
                logger.info("Exact programs: %s", {name: self.accuracy(own) for name, own in validation.items()})

    @torch.no_grad()
    def accuracy(self, examples: Sequence[Example]) -> float:
        """The percentage whose very program is the likeliest at every token."""
        self.model.eval()
        rng = Random(0)
        shown = sorted(filter(None, (present(e, self.processor, rng) for e in examples)), key=lambda s: len(s.layout))
        right = [self._losses(shown[at : at + 16])[2] for at in range(0, len(shown), 16)]
        return round(100 * torch.cat(right).float().mean().item(), 1)

    def _losses(self, batch: Sequence[Shown]) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        inputs, tags = collate(batch, self.processor, self._describe)
        return losses(self.model.parse(**inputs), inputs["program"], tags)

    def _parts(
        self, sources: Mapping[str, tuple[float, Sequence[Example]]], rng: Random
    ) -> Iterator[list[tuple[str, Shown]]]:
        size, queues = self.settings.part_size, {name: list[Example]() for name in sources}
        while True:
            drawn: list[tuple[str, Shown]] = []
            while len(drawn) < size * _PARTS_A_DRAW:
                [name] = rng.choices(list(sources), [share for share, _ in sources.values()])
                queues[name] = queues[name] or rng.sample(sources[name][1], len(sources[name][1]))
                if shown := present(queues[name].pop(), self.processor, rng):
                    drawn.append((name, shown))
            self._describe(list({node: None for _, shown in drawn for node in shown.layout.catalogue.nodes}))
            drawn.sort(key=lambda pair: len(pair[1].layout) + len(pair[1].program))
            yield from rng.sample([drawn[at : at + size] for at in range(0, len(drawn), size)], _PARTS_A_DRAW)

    def _set_rates(self, step: int) -> None:
        settings = self.settings
        left = (settings.steps + 1 - step) / (settings.decay_share * settings.steps)
        rates = settings.encoder_learning_rate, settings.learning_rate / 2, settings.learning_rate
        groups = [group for optimizer in self._optimizers.values() for group in optimizer.param_groups]
        for group, rate in zip(groups, rates, strict=True):
            group["lr"] = rate * min(step / settings.warmup_steps, left, 1)

    @torch.no_grad()
    def _embed(self, texts: Sequence[str]) -> np.ndarray:
        if new := list(set(texts) - self._vectors.keys()):
            self._vectors.update(zip(new, self.model.embed(self.processor.phrases(new)).cpu().numpy(), strict=True))
        return np.stack([self._vectors[text] for text in texts])

    def _spell(self, lists: Sequence[Sequence[str]]) -> np.ndarray:
        ids = torch.as_tensor(self.processor.pieces(lists), device=self.model.device)
        return spell(self.model.encoder.words, ids).cpu().numpy()

    def _save(self, step: int, output: Path) -> None:
        tensors = self.model.parser.state_dict() | {"step": torch.tensor(step)}
        for name, optimizer in self._optimizers.items():
            moments = optimizer.state_dict()["state"].items()
            tensors |= {f"{name}.{n}.{part}": value for n, state in moments for part, value in state.items()}
        output.mkdir(parents=True, exist_ok=True)
        save_file(tensors, output / "partial")
        (output / "partial").replace(output / CHECKPOINT)
        self.model.save_pretrained(output / READER)
        self.processor.save_pretrained(output / READER)

    def _resume(self, file: Path) -> int:
        if not file.exists():
            return 0
        tensors = load_file(file)
        self.model.parser.load_state_dict({name: tensors[name] for name in self.model.parser.state_dict()})
        for name, optimizer in self._optimizers.items():
            state = optimizer.state_dict()
            for key in (key for key in tensors if key.startswith(f"{name}.")):
                _, number, part = key.split(".")
                state["state"].setdefault(int(number), {})[part] = tensors[key]
            optimizer.load_state_dict(state)
        return int(tensors["step"])
