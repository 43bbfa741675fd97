"""The scorer as `evaluate` modules, which load from the package and so work offline."""

from pathlib import Path

from uniconv_hf.errors import UniConvError

METRICS = ("joint_goal_accuracy", "inform_success_bleu")


def metric_path(name: str) -> str:
    """What to give to `evaluate.load`."""
    if name not in METRICS:
        raise UniConvError(f"Unknown metric {name!r}; use one of {', '.join(METRICS)}.")
    return str(Path(__file__).with_name(f"{name}.py"))
