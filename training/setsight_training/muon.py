"""The optimiser for a network that starts from nothing. It needs fewer steps than AdamW for the same loss."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

_MOMENTUM, _SQUARES = 0.95, 0.99
# The heads have fewer rows than this, and their outputs should not be made to learn at one pace.
_FEWEST_ROWS = 16
# The root mean square of AdamW's usual step, so that the same rate suits both.
_STEP_SIZE = 0.2
_QUINTIC, _ITERATIONS = (3.4445, -4.775, 2.0315), 5


class Muon(torch.optim.Optimizer):
    """Steps each layer along its orthogonalised momentum, and the biases and heads as AdamW does.

    PyTorch's own takes no convolutions, and computes in bfloat16, which is slow on most processors.
    """

    def __init__(self, parameters: Iterable[Tensor], weight_decay: float) -> None:
        super().__init__(parameters, {"lr": 0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for weights in group["params"]:
            state, gradient = self.state[weights], weights.grad
            if not state:
                state.update(steps=0, momentum=torch.zeros_like(weights), squares=torch.zeros_like(weights))
            state["steps"] += 1
            momentum = state["momentum"].lerp_(gradient, 1 - _MOMENTUM)
            if weights.ndim > 1 and len(weights) >= _FEWEST_ROWS:
                direction = _orthogonal(gradient.lerp(momentum, _MOMENTUM).flatten(1))
                step = direction.reshape(weights.shape) * _STEP_SIZE * max(direction.shape) ** 0.5
            else:
                squares = state["squares"].lerp_(gradient**2, 1 - _SQUARES) / (1 - _SQUARES ** state["steps"])
                step = momentum / (squares.sqrt() + 1e-8)
            weights.mul_(1 - group["lr"] * group["weight_decay"]).sub_(step, alpha=group["lr"])


def _orthogonal(matrix: Tensor) -> Tensor:
    """With every singular value brought near 1, by Newton-Schulz iteration."""
    first, third, fifth = _QUINTIC
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(_ITERATIONS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=third, alpha=fifth), matrix, beta=first)
    return matrix
