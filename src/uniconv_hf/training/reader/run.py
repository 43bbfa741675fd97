"""One resumable run. The reader learns its labels and, with the same encoder, which phrases mean the same."""

import logging
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional as F
from transformers import AutoModel, AutoTokenizer

from uniconv_hf.data.reading.lesson import Lesson
from uniconv_hf.models.reader.config import ReaderConfig
from uniconv_hf.models.reader.modeling import ReaderForUnderstanding
from uniconv_hf.models.reader.processor import ReaderProcessor
from uniconv_hf.reading import Role
from uniconv_hf.training.building import copy_bert
from uniconv_hf.training.reader.batches import losses, present

logger = logging.getLogger(__name__)

_CHECKPOINT = "checkpoint.safetensors"
_REFRESH_STEPS = 250
"""How often the run saves, and the columns' embeddings catch up with the encoder."""
_PULL = 2.5
"""How much more a synonym's target is its cell's embedding than its own."""


@dataclass(frozen=True)
class ReaderSettings:
    steps: int = 3000
    batch_size: int = 32
    phrases: int = 35
    learning_rate: float = 2e-4
    head_learning_rate: float = 1e-3
    warmup_steps: int = 100
    phrase_weight: float = 8.0
    seed: int = 0


def new_reader(encoder: str) -> tuple[ReaderForUnderstanding, ReaderProcessor]:
    """`encoder` is a BERT that was trained to embed sentences by their mean."""
    bert = AutoModel.from_pretrained(encoder)
    sizes = ("vocab_size", "hidden_size", "intermediate_size", "num_attention_heads", "num_hidden_layers")
    model = ReaderForUnderstanding(
        ReaderConfig(pretrained_encoder=encoder, num_roles=len(Role), **{s: getattr(bert.config, s) for s in sizes})
    )
    copy_bert(bert.state_dict(), model.encoder)
    torch.nn.init.zeros_(model.encoder.hints.weight)
    tokenizer = Tokenizer.from_str(AutoTokenizer.from_pretrained(encoder).backend_tokenizer.to_str())
    return model.eval(), ReaderProcessor(tokenizer)


@torch.no_grad()
def _embed(model: ReaderForUnderstanding, processor: ReaderProcessor, texts: Iterable[str]) -> dict[str, Tensor]:
    listed, was_training = sorted(set(texts), key=lambda text: (len(text), text)), model.training
    model.eval()
    vectors = [model.embed(processor.phrases(listed[at : at + 256])) for at in range(0, len(listed), 256)]
    model.train(was_training)
    return dict(zip(listed, torch.cat(vectors) if listed else (), strict=True))


def phrase_targets(
    teacher: ReaderForUnderstanding, processor: ReaderProcessor, synonyms: dict[str, list[str]], others: Iterable[str]
) -> tuple[dict[str, Tensor], dict[str, Tensor]]:
    """Where synonyms should lie, and where their cells and `others` should stay."""
    kept = {*synonyms, *others}
    own = _embed(teacher, processor, [*kept, *(word for words in synonyms.values() for word in words)])
    moved = {
        word: F.normalize(own[word] + _PULL * own[cell], dim=0)
        for cell, words in synonyms.items()
        for word in words
        if word not in synonyms
    }
    return moved, {text: own[text] for text in sorted(kept - moved.keys())}


def train_reader(
    model: ReaderForUnderstanding,
    processor: ReaderProcessor,
    draw: Callable[[], Lesson],
    phrases: Sequence[dict[str, Tensor]],
    output: Path,
    settings: ReaderSettings,
    rng: Random,
) -> None:
    """Each step takes as many phrases from each of `phrases`. A checkpoint in `output` is gone on from."""
    body = [p for name, p in model.named_parameters() if name.startswith("encoder.") and "hints" not in name]
    heads = [p for name, p in model.named_parameters() if not name.startswith("encoder.") or "hints" in name]
    rates = settings.learning_rate, settings.head_learning_rate
    optimizer = torch.optim.AdamW([{"params": body}, {"params": heads}], betas=(0.9, 0.98), fused=True)
    output.mkdir(parents=True, exist_ok=True)
    first = _resume(model, optimizer, output / _CHECKPOINT)
    pools = [list(pool.items()) for pool in phrases]
    vectors: dict[str, Tensor] = {}

    def embed(texts: Sequence[str]) -> np.ndarray:
        vectors.update(_embed(model, processor, set(texts) - vectors.keys()))
        return torch.stack([vectors[text] for text in texts]).cpu().numpy()

    model.train()
    totals: Counter[str] = Counter()
    started = time.perf_counter()
    for step in range(first, settings.steps):
        rng.seed(f"{settings.seed} {step}")
        torch.manual_seed(rng.getrandbits(32))
        share = min((step + 1) / settings.warmup_steps, (settings.steps - step) / (0.8 * settings.steps), 1)
        for group, rate in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * share
        shown = sorted((present(draw(), rng) for _ in range(settings.batch_size)), key=lambda pair: len(pair[0].words))
        middle = 2 * len(shown) // 3  # The long messages go apart, so that the short ones are not padded to them.
        for part in filter(None, (shown[:middle], shown[middle:])):
            questions, targets = zip(*part, strict=True)
            parts = losses(model(**processor(questions, embed)), targets)
            (torch.stack(list(parts.values())).sum() * len(part) / len(shown)).backward()
            totals.update({name: loss.item() * len(part) / len(shown) for name, loss in parts.items()})
        texts, wanted = zip(
            *(pair for pool in pools for pair in rng.choices(pool, k=settings.phrases // len(pools))), strict=True
        )
        distance = (1 - (model.embed(processor.phrases(texts)) * torch.stack(wanted)).sum(1)).mean()
        (settings.phrase_weight * distance).backward()
        totals.update({"phrase": distance.item(), "steps": 1})
        torch.nn.utils.clip_grad_norm_(model.parameters(), 2.0)
        optimizer.step()
        optimizer.zero_grad()
        if (step + 1) % _REFRESH_STEPS == 0 or step + 1 in (20, 60, settings.steps):
            means = ", ".join(f"{name} {totals[name] / totals['steps']:.3f}" for name in totals if name != "steps")
            logger.info("Step %d, %.1f minutes: %s", step + 1, (time.perf_counter() - started) / 60, means)
            totals.clear()
            vectors.clear()
            _save(model, processor, optimizer, step + 1, output)
    model.eval()


def _save(
    model: ReaderForUnderstanding, processor: ReaderProcessor, optimizer: torch.optim.Optimizer, step: int, output: Path
) -> None:
    moments = optimizer.state_dict()["state"]
    tensors = {f"optimizer.{n}.{name}": value for n, state in moments.items() for name, value in state.items()}
    save_file(model.state_dict() | tensors | {"step": torch.tensor(step)}, output / "partial")
    (output / "partial").replace(output / _CHECKPOINT)
    model.save_pretrained(output / "reader")
    processor.save_pretrained(output / "reader")


def _resume(model: ReaderForUnderstanding, optimizer: torch.optim.Optimizer, file: Path) -> int:
    if not file.exists():
        return 0
    tensors, state = load_file(file), optimizer.state_dict()
    model.load_state_dict({name: tensors[name] for name in model.state_dict()})
    for key in (key for key in tensors if key.startswith("optimizer.")):
        _, number, name = key.split(".")
        state["state"].setdefault(int(number), {})[name] = tensors[key]
    optimizer.load_state_dict(state)
    return int(tensors["step"])
