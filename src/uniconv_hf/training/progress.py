"""Where a run stands, and the learning rate that follows from it."""

import math

from pydantic import BaseModel

from uniconv_hf.training.settings import Settings


class Progress(BaseModel):
    step: int = 0
    epoch: int = 0
    batch: int = 0
    """How many of the epoch's batches are done."""
    epochs_done: float = 0.0
    turns: int = 0
    seconds: float = 0.0
    best: float | None = None
    kept: dict[str, float] = {}
    """The validation whose model is in the folder."""
    stale: int = 0
    """How many validations in a row were no better than the best."""
    halvings: int = 0
    history: list[dict[str, float]] = []
    finished: bool = False

    budget: float | None = None
    """The seconds that `--max-minutes` allows, counted from `budget_start`."""
    budget_start: float = 0.0
    share_at_start: float = 0.0
    warmup_start: int = 0

    def work_share(self, settings: Settings) -> float:
        if self.stale >= (settings.patience or math.inf):
            return 1.0
        return max(self.epochs_done / settings.epochs, self.step / (settings.max_steps or math.inf))

    def share(self, settings: Settings) -> float:
        """How much of the run is over, from 0 to 1: by its epochs, its steps or its time, whichever is further."""
        spent = 0 if self.budget is None else (self.seconds - self.budget_start) / self.budget
        by_time = self.share_at_start + (1 - self.share_at_start) * spent
        return min(1.0, max(self.work_share(settings), by_time))

    def rate_factor(self, settings: Settings) -> float:
        if settings.schedule == "plateau":
            return 0.5**self.halvings
        step = self.step - self.warmup_start + 1
        if settings.schedule == "inverse_sqrt":
            return min(step / settings.warmup_steps, math.sqrt(settings.warmup_steps / step))
        share = self.share(settings)
        # A short run must not spend itself warming up: the warm-up takes at most a tenth of it.
        warm = max(step / settings.warmup_steps, 10 * (share - self.share_at_start) / (1 - self.share_at_start))
        return min(1.0, warm) * (1 - share)

    def note_validation(self, scores: dict[str, float], settings: Settings) -> bool:
        """Whether this is the model to keep. Every second validation in a row that is not halves a plateau's rate."""
        entry = {"step": self.step, "epoch": self.epochs_done} | scores
        merit = scores.get(settings.select_by, self.step) * (-1 if settings.select_by == "loss" and scores else 1)
        self.history.append(entry)
        self.stale = 0 if self.best is None or merit > self.best else self.stale + 1
        self.halvings += self.stale > 0 and self.stale % 2 == 0
        self.finished = self.finished or self.work_share(settings) >= 1
        if self.best is not None and merit < self.best:
            return False
        self.best, self.kept = merit, entry
        return True

    def set_budget(self, minutes: float | None, settings: Settings) -> None:
        """An interrupted run keeps the rest of its budget, unless given another. A finished one starts a new one."""
        budget = None if minutes is None else 60 * minutes
        if self.finished:
            self.share_at_start, self.finished = self.work_share(settings), False
            self.warmup_start = self.step if settings.schedule == "linear" else 0
        elif budget in (None, self.budget):
            return
        else:
            self.share_at_start = self.share(settings)
        self.budget, self.budget_start = budget, self.seconds
