"""The paper's layers and penalty, for training in PyTorch (docs/python.md).

`import hullproof` leaves this module out, and so does not load PyTorch.
"""

from typing import Any

import torch

from hullproof._core import InputError

__all__ = ["Bidirectional", "BidirectionalReLU", "orthogonality_penalty"]


class BidirectionalReLU(torch.nn.Module):
    """Definition 7: max(0, t) and then max(0, -t), which doubles the axis `dim`."""

    def __init__(self, dim: int = -1) -> None:
        super().__init__()
        self.dim = dim

    def forward(self, values: torch.Tensor) -> torch.Tensor:
        return torch.relu(torch.cat([values, -values], self.dim))

    def extra_repr(self) -> str:
        return f"dim={self.dim}"


class Bidirectional(torch.nn.Module):
    """Definition 9: a dense layer of so many units, and both signs of each as its outputs.

    Its weights are those of `linear`. They start orthogonal, up to rounding, which takes at least
    as many units as inputs. `options` are those of torch.nn.Linear, such as `bias` and `dtype`.
    """

    def __init__(self, in_features: int, units: int, **options: Any) -> None:
        super().__init__()
        if in_features < 1 or units < 1:
            raise InputError(f"a layer needs an input and a unit, not {in_features} and {units}")
        self.in_features, self.out_features = in_features, 2 * units
        self.linear = torch.nn.Linear(in_features, units, **options)
        self.rectifier = BidirectionalReLU()
        # The factorisation behind orthogonal_ does not take floats of 16 bits.
        start = torch.nn.init.orthogonal_(torch.empty(units, in_features, dtype=torch.float64))
        with torch.no_grad():
            self.linear.weight.copy_(start)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return self.rectifier(self.linear(inputs))


def _penalty(weight: torch.Tensor) -> torch.Tensor:
    """WWᵀ and WᵀW have the same trace and the same norm, so the smaller one serves."""
    units, inputs = weight.shape
    gram = weight.T @ weight if inputs <= units else weight @ weight.T
    identity = torch.eye(len(gram), dtype=gram.dtype, device=gram.device)
    return (gram - identity).square().sum() + (inputs - len(gram))


def orthogonality_penalty(model: torch.nn.Module) -> torch.Tensor:
    """The sum of |W W^T - I|^2 over the model's Bidirectional layers, to add to a loss.

    W has a row for each input. `hullproof.audit` gives each layer's term exactly, as `penalty`.
    """
    modules = model.modules() if isinstance(model, torch.nn.Module) else []
    layers = [own for own in modules if isinstance(own, Bidirectional)]
    if not layers:
        raise InputError(f"the {type(model).__name__} has no hullproof.nn.Bidirectional layer")
    return sum(_penalty(layer.linear.weight) for layer in layers)
