"""The collated batches of each step. Worker processes can prepare them, so that a GPU does not wait for Python."""

import multiprocessing
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple, Protocol

import torch
from torch import Tensor
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from uniconv_hf.errors import UniConvError
from uniconv_hf.training.progress import Progress
from uniconv_hf.training.settings import Settings

_STEPS_AHEAD = 64
"""For each worker. They bridge the seconds in which the workers augment the next epoch."""


class BatchSource(Protocol):
    def epoch(self, number: int) -> Sequence[Any]: ...

    def turns(self, batch: Any) -> int: ...

    def collate(self, batch: Any) -> dict[str, Any]: ...


@dataclass
class Part:
    """One batch. It holds arrays, as each tensor that a worker has ready would take up a file descriptor."""

    arrays: dict[str, Any]
    weight: float
    """Its share of the step's turns."""
    seed: int
    random_state: Any

    def begin(self, device: torch.device) -> dict[str, Tensor]:
        """The model's inputs. Dropout goes on from the random state that collating left, in whichever process."""
        torch.manual_seed(self.seed)
        torch.set_rng_state(torch.from_numpy(self.random_state))
        return {name: torch.from_numpy(array).to(device, non_blocking=True) for name, array in self.arrays.items()}


class Step(NamedTuple):
    parts: list[Part]
    """This process's."""
    turns: int
    """Those of all processes."""
    epoch_batches: int


class Steps(IterableDataset[Step]):
    """Endless, from where `progress` stands."""

    def __init__(self, batches: BatchSource, settings: Settings, progress: Progress, rank: int, processes: int) -> None:
        self._batches, self._settings, self._start = batches, settings, progress.model_copy()
        self._rank, self._processes = rank, processes
        self.batches_per_step = settings.gradient_accumulation * processes

    def load(self) -> Iterator[Step]:
        if not (workers := self._settings.loader_workers):
            return iter(self)
        if "fork" not in multiprocessing.get_all_start_methods():
            raise UniConvError("loader_workers needs a system that can fork, such as Linux; set it to 0.")
        options: dict[str, Any] = {"prefetch_factor": _STEPS_AHEAD, "multiprocessing_context": "fork"}
        return iter(DataLoader(self, batch_size=None, num_workers=workers, collate_fn=lambda step: step, **options))

    def __iter__(self) -> Iterator[Step]:
        """The workers take the steps in turn, which is also the order in which a `DataLoader` asks them."""
        start, worker, step = self._start, get_worker_info(), self._start.step
        for number in count(start.epoch):
            epoch = self._batches.epoch(number)
            for first in range(start.batch if number == start.epoch else 0, len(epoch), self.batches_per_step):
                if worker is None or (step - start.step) % worker.num_workers == worker.id:
                    yield self._step(step, epoch[first : first + self.batches_per_step], len(epoch))
                step += 1

    def _step(self, step: int, batches: Sequence[Any], epoch_batches: int) -> Step:
        turns, parts = sum(map(self._batches.turns, batches)), []
        places = range(self._rank, len(batches), self._processes)
        # A process with no batch left still has to join the exchange of gradients: it adds zeros.
        for place, weight in [(place, self._batches.turns(batches[place]) / turns) for place in places] or [(0, 0.0)]:
            torch.default_generator.manual_seed(seed := hash((self._settings.seed, step, place)))
            arrays = {name: tensor.numpy() for name, tensor in self._batches.collate(batches[place]).items()}
            parts.append(Part(arrays, weight, seed, torch.get_rng_state().numpy()))
        return Step(parts, turns, epoch_batches)
