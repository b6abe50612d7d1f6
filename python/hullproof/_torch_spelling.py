"""Other spellings of the calls that PyTorch's exporter refuses, rounds or gets wrong.

Each takes the arguments of its function, and gives None where the call may stay as it is.
"""

import functools
from collections.abc import Callable
from typing import Any

import torch
from torch.nn import functional
from torch.overrides import TorchFunctionMode


class _Gelu(torch.autograd.Function):
    """The exporter's own has √2 as a float32."""

    @staticmethod
    def forward(_context: Any, x: Any, form: str) -> Any:
        return functional.gelu(x, approximate=form)

    @staticmethod
    def symbolic(graph: Any, x: Any, form: str) -> Any:
        kind = "FastGelu" if form == "tanh" else "Gelu"
        return graph.op(f"com.microsoft::{kind}", x).setType(x.type())


def _gelu(input: Any, approximate: str = "none") -> Any:
    return _Gelu.apply(input, approximate)


def _leaky_relu(input: Any, negative_slope: float = 0.01, inplace: bool = False) -> Any:
    """An attribute of a node is a float32, so this and the norms write their doubles as tensors."""
    if input.dtype != torch.float64:
        return None
    result = torch.prelu(input, torch.tensor([negative_slope], dtype=input.dtype))
    return input.copy_(result) if inplace else result


def _scaled(centred: Any, variance: Any, eps: float, weight: Any, bias: Any) -> Any:
    result = centred / torch.sqrt(variance + torch.tensor(eps, dtype=centred.dtype))
    result = result if weight is None else result * weight
    return result if bias is None else result + bias


def _batch_norm(
    input: Any,
    running_mean: Any,
    running_var: Any,
    weight: Any = None,
    bias: Any = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Any:
    if input.dtype != torch.float64 or training:
        return None
    mean, variance, weight, bias = (
        None if own is None else own.reshape(-1, *[1] * (input.dim() - 2))
        for own in (running_mean, running_var, weight, bias)
    )
    return _scaled(input - mean, variance, eps, weight, bias)


def _layer_norm(
    input: Any, normalized_shape: Any, weight: Any = None, bias: Any = None, eps: float = 1e-5
) -> Any:
    if input.dtype != torch.float64:
        return None
    axes = list(range(-len(normalized_shape), 0))
    centred = input - input.mean(axes, keepdim=True)
    return _scaled(centred, (centred * centred).mean(axes, keepdim=True), eps, weight, bias)


def _pad(input: Any, pad: Any, mode: str = "constant", value: Any = None) -> Any:
    if mode != "circular" or min(pad) < 0:
        return None
    for k in range(len(pad) // 2):
        length = int(input.shape[-1 - k])
        places = [j % length for j in range(-pad[2 * k], length + pad[2 * k + 1])]
        input = input.index_select(input.dim() - 1 - k, torch.tensor(places))
    return input


def _each_axis(value: Any, count: int) -> list[Any]:
    values = list(value) if isinstance(value, list | tuple) else [value]
    return values * count if len(values) == 1 else values


def _convolution(
    call: Any,
    input: Any,
    weight: Any,
    bias: Any = None,
    stride: Any = 1,
    padding: Any = 0,
    dilation: Any = 1,
    groups: int = 1,
) -> Any:
    if not isinstance(padding, str):
        return None
    steps = zip(weight.shape[2:], _each_axis(dilation, weight.dim() - 2), strict=True)
    totals = [(int(length) - 1) * step * (padding == "same") for length, step in steps]
    if any(total % 2 for total in totals):
        input = functional.pad(input, [end for total in totals[::-1] for end in (0, total % 2)])
    return call(input, weight, bias, stride, [total // 2 for total in totals], dilation, groups)


def _adaptive_pool(
    reduce: Any, axes: int, input: Any, output_size: Any, return_indices: bool = False
) -> Any:
    lengths = [int(length) for length in input.shape[-axes:]]
    sizes = [n or m for n, m in zip(_each_axis(output_size, axes), lengths, strict=True)]
    if return_indices or all(m % n == 0 for m, n in zip(lengths, sizes, strict=True)):
        return None
    for axis, m, n in zip(range(input.dim() - axes, input.dim()), lengths, sizes, strict=True):
        ends = [(k * m // n, -(-(k + 1) * m // n)) for k in range(n)]
        windows = [input.narrow(axis, first, last - first) for first, last in ends]
        input = torch.cat([reduce(window, axis, keepdim=True) for window in windows], axis)
    return input


def _unflatten(input: Any, dim: Any, sizes: Any) -> Any:
    if not isinstance(dim, int):
        return None
    shape = input.shape
    return input.reshape(*shape[: dim % len(shape)], *sizes, *shape[dim % len(shape) + 1 :])


SPELLINGS: dict[Any, Callable[..., Any]] = {
    functional.batch_norm: _batch_norm,
    functional.gelu: _gelu,
    functional.layer_norm: _layer_norm,
    functional.leaky_relu: _leaky_relu,
    functional.pad: _pad,
    torch.Tensor.unflatten: _unflatten,
    torch.unflatten: _unflatten,
    **{
        call: functools.partial(_convolution, call)
        for call in (functional.conv1d, functional.conv2d, functional.conv3d)
    },
    **{
        getattr(functional, f"adaptive_{kind}_pool{axes}d"): functools.partial(
            _adaptive_pool, reduce, axes
        )
        for kind, reduce in (("avg", torch.mean), ("max", torch.amax))
        for axes in (1, 2, 3)
    },
}


class Respelling(TorchFunctionMode):
    """Any such mode also keeps attention from its fused kernels, which are not exported."""

    def __torch_function__(self, call: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        spelling = SPELLINGS.get(call) if torch.jit.is_tracing() else None
        result = spelling(*args, **kwargs or {}) if spelling else None
        return call(*args, **kwargs or {}) if result is None else result
