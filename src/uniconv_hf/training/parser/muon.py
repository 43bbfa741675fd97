"""Muon (Jordan et al. 2024) in single precision. PyTorch's own works in bfloat16, which most CPUs only emulate."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

_MOMENTUM = 0.9
_QUINTICS = ((4.0848, -6.8946, 2.9270), (3.7418, -5.5913, 2.3037), (3.4445, -4.7750, 2.0315), (2.8366, -3.0525, 1.2012))
"""Each is a step that moves a matrix's singular values towards 1."""


class Muon(torch.optim.Optimizer):
    """Its updates have the size of AdamW's at the same learning rate."""

    def __init__(self, matrices: Iterable[Tensor], weight_decay: float) -> None:
        super().__init__(matrices, {"lr": 0.0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for matrix in group["params"]:
                mean = self.state[matrix].setdefault("mean", torch.zeros_like(matrix))
                update = _orthogonal(matrix.grad.lerp(mean.lerp_(matrix.grad, 1 - _MOMENTUM), _MOMENTUM))
                matrix.mul_(1 - group["lr"] * group["weight_decay"])
                matrix.add_(update, alpha=-group["lr"] * 0.2 * max(matrix.shape) ** 0.5)


def _orthogonal(matrix: Tensor) -> Tensor:
    is_tall = matrix.size(0) > matrix.size(1)
    wide = (matrix.T if is_tall else matrix) / (matrix.norm() + 1e-7)
    for first, third, fifth in _QUINTICS:
        gram = wide @ wide.T
        wide = torch.addmm(wide, torch.addmm(gram, gram, gram, beta=third, alpha=fifth), wide, beta=first)
    return wide.T if is_tall else wide
