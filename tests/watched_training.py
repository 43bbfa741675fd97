"""Runs `examples/train.py`, and leaves in the current folder what this process saw in each step and validation."""

import os
import runpy
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import torch
from accelerate import Accelerator
from torch.nn.utils import parameters_to_vector

from uniconv_hf.training import validation
from uniconv_hf.training.loop import Loop
from uniconv_hf.training.run import train


@contextmanager
def watched():
    seen = {"steps": [], "parts": [], "gradients": [], "weights": [], "validated": []}
    step, clip, to_example = Loop._step, Accelerator.clip_grad_norm_, validation.to_example

    def watch_step(loop, batches):
        seen["steps"].append(loop.progress.step)
        seen["parts"].append([(part.weight, len(part.arrays["value_rows"])) for part in batches.parts])
        step(loop, batches)
        seen["weights"].append(parameters_to_vector(loop.model.parameters()).detach())

    def watch_clip(accelerator, parameters, limit):
        parameters = list(parameters)
        gradients = (torch.zeros_like(p) if p.grad is None else p.grad for p in parameters)
        seen["gradients"].append(parameters_to_vector(gradients))
        return clip(accelerator, parameters, limit)

    def watch_validation(dialogue):
        seen["validated"].append(dialogue.id)
        return to_example(dialogue)

    with (
        patch.object(Loop, "_step", watch_step),
        patch.object(Accelerator, "clip_grad_norm_", watch_clip),
        patch.object(validation, "to_example", watch_validation),
    ):
        yield seen


if __name__ == "__main__":
    with watched() as seen:
        try:
            runpy.run_path(str(Path(__file__).parents[1] / "examples" / "train.py"), run_name="__main__")
        finally:
            torch.save(seen, f"rank{os.environ['RANK']}.pt")
            if "--resume" in sys.argv:  # A program may train more than once.
                train("data", "again", "tiny", ["max_steps=1"], init="two")
