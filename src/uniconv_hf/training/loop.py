"""The one training loop, on Accelerate."""

import logging
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import nullcontext
from datetime import timedelta

import torch
from accelerate import Accelerator
from accelerate.utils import broadcast_object_list

from uniconv_hf.errors import UniConvError
from uniconv_hf.models.base import BaseModel
from uniconv_hf.training.progress import Progress
from uniconv_hf.training.run_folder import RunFolder
from uniconv_hf.training.settings import Settings
from uniconv_hf.training.steps import BatchSource, Step, Steps

logger = logging.getLogger(__name__)

_REPORT_SECONDS = 30


class Loop:
    def __init__(
        self,
        model: BaseModel,
        batches: BatchSource,
        validate: Callable[[], dict[str, float]],
        settings: Settings,
        folder: RunFolder,
        accelerator: Accelerator,
    ) -> None:
        self.model, self.batches, self.validate = model, batches, validate
        self.settings, self.folder, self.accelerator = settings, folder, accelerator
        self.optimizer = _optimizer(model.to(accelerator.device).train(), settings)
        self.progress = folder.read_checkpoint(model, self.optimizer) if folder.has_checkpoint else Progress()
        self._wrapped, self._stepper = accelerator.prepare(model, self.optimizer)
        self._recent: dict[str, float] = defaultdict(float)

    def run(self, max_minutes: float | None) -> Progress:
        progress, settings = self.progress, self.settings
        if progress.work_share(settings) >= 1:
            if progress.best is None:  # Its limit was lowered before the first validation wrote a model.
                self._validate()
            logger.info("The run is complete; to train on, --set a larger epochs, max_steps or patience.")
            return progress
        progress.set_budget(max_minutes, settings)
        self._checkpoint()
        clock_zero = time.monotonic() - progress.seconds
        first = reported = progress.model_copy()
        steps = Steps(self.batches, settings, progress, self.accelerator.process_index, self.accelerator.num_processes)
        loaded = steps.load()
        while not progress.finished:
            self._step(step := next(loaded))
            progress.batch += steps.batches_per_step
            progress.epochs_done = progress.epoch + min(1, progress.batch / step.epoch_batches)
            if ends_epoch := progress.batch >= step.epoch_batches:
                progress.epoch, progress.batch = progress.epoch + 1, 0
            # Every process follows the first one's clock, so that all stop, and set their rate, alike.
            progress.seconds = broadcast_object_list([time.monotonic() - clock_zero])[0]
            progress.finished = progress.share(settings) >= 1
            if progress.finished or progress.seconds - reported.seconds >= _REPORT_SECONDS or reported is first:
                self._report(first, reported)
                reported = progress.model_copy()
            is_due = progress.step % settings.validate_steps == 0 if settings.validate_steps else ends_epoch
            validates = progress.finished or is_due
            if validates:
                self._validate()
            if validates or progress.step % settings.checkpoint_steps == 0:
                self._checkpoint()
        return progress

    def _step(self, step: Step) -> None:
        """One update from all processes' batches, each weighted by its turns, as if they were one batch."""
        accelerator, progress, settings = self.accelerator, self.progress, self.settings
        for part in step.parts:
            with nullcontext() if part is step.parts[-1] else accelerator.no_sync(self._wrapped):
                loss = self._wrapped(**part.begin(accelerator.device)).loss
                accelerator.backward(loss * part.weight * accelerator.num_processes)
            self._recent["loss"] += loss.item()
            self._recent["batches"] += 1
        norm = accelerator.clip_grad_norm_(self.model.parameters(), settings.max_grad_norm)
        if accelerator.scaler is None and not norm.isfinite():
            raise UniConvError(f"Training diverged at step {progress.step}; lower learning_rate and start again.")
        for group in self.optimizer.param_groups:
            group["lr"] = group["peak"] * progress.rate_factor(settings)
        self._stepper.step()
        self._stepper.zero_grad()
        progress.step += 1
        progress.turns += step.turns

    def _report(self, first: Progress, last: Progress) -> None:
        progress = self.progress
        share = progress.share(self.settings)
        left = (1 - share) * (progress.seconds - first.seconds) / max(share - first.share(self.settings), 1e-9)
        loss = self._recent["loss"] / self._recent["batches"]
        speed = (progress.turns - last.turns) / (progress.seconds - last.seconds)
        self._recent.clear()
        progress.history.append({"step": progress.step, "epoch": progress.epochs_done, "training_loss": loss})
        rate = self.settings.learning_rate * progress.rate_factor(self.settings)
        self.accelerator.log(
            {"train/loss": loss, "train/learning_rate": rate, "train/turns_a_second": speed}, progress.step
        )
        if self.accelerator.is_main_process:
            logger.info(
                "%3.0f%%  step %d  epoch %.2f  loss %.3f  %.0f turns/s  ETA %s",
                *(100 * share, progress.step, progress.epochs_done, loss, speed, timedelta(seconds=round(left))),
            )

    def _validate(self) -> None:
        progress, scores = self.progress, self.validate()
        is_best = progress.note_validation(scores, self.settings)
        self.accelerator.log({f"validation/{name}": score for name, score in scores.items()}, progress.step)
        if self.accelerator.is_main_process:
            if is_best:
                self.folder.write_model(self.model)
            self.folder.write_card(self.model, progress)
            figures = "  ".join(f"{name} {score:.3f}" for name, score in scores.items()) or "no validation split"
            logger.info("validation of the network at step %d: %s%s", progress.step, figures, "  (saved)" * is_best)

    def _checkpoint(self) -> None:
        if self.accelerator.is_main_process:
            self.folder.write_checkpoint(self.model, self.optimizer, self.progress)
        self.accelerator.wait_for_everyone()


def _optimizer(model: BaseModel, settings: Settings) -> torch.optim.AdamW:
    """The encoder has a rate of its own, but for its projections, which are never pretrained."""
    encoder_rate = settings.learning_rate if settings.encoder_learning_rate is None else settings.encoder_learning_rate
    groups: dict[tuple[float, float], list[torch.nn.Parameter]] = {}
    for name, parameter in model.named_parameters():
        in_encoder = name.startswith("encoder.") and "to_hidden" not in name
        decays = parameter.dim() > 1 and "age_bias" not in name
        key = encoder_rate if in_encoder else settings.learning_rate, settings.weight_decay * decays
        groups.setdefault(key, []).append(parameter)
    return torch.optim.AdamW(
        [{"params": members, "peak": rate, "weight_decay": decay} for (rate, decay), members in groups.items()],
        betas=(0.9, settings.adam_beta2),
        fused=True,
    )
