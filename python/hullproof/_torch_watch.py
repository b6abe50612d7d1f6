"""Finds what a trace of a module cannot see, by watching one run.

A trace follows tensors as objects. It keeps only the path that its example takes, and it misses a
write that reaches a tensor through another one that shares its memory.
"""

from collections.abc import Iterator
from typing import Any

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode

from hullproof._core import InputError

#: How a path comes to depend on the input. Sizes are no tensors here, as they are during a trace,
#: so a test of a shape is allowed.
WAYS_OUT = {
    *("__array__", "__bool__", "__complex__", "__contains__", "__dlpack__", "__float__"),
    *("__index__", "__int__", "allclose", "equal", "is_nonzero", "item", "numpy", "tolist"),
}
#: A trace takes what these make for a constant.
CONSTRUCTORS = {"as_tensor", "asarray", "new_tensor", "tensor"}


def _tensors(value: Any) -> Iterator[Any]:
    if isinstance(value, torch.Tensor):
        yield value
    elif isinstance(value, list | tuple | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _tensors(part)


def _memory(tensor: Any) -> int:
    """Where its storage starts; 0 if it has no values there."""
    if tensor.layout != torch.strided or tensor.numel() == 0:
        return 0
    return int(tensor.data_ptr() - tensor.storage_offset() * tensor.element_size())


def _overlap(first: Any, second: Any) -> bool:
    """Of two tensors in one storage."""
    layouts = [(one.shape, one.stride(), one.storage_offset()) for one in (first, second)]
    ends = [
        start + sum((length - 1) * step for length, step in zip(shape, steps, strict=True))
        for shape, steps, start in layouts
    ]
    places = torch.arange(max(ends) + 1)
    shared = torch.isin(*(places.as_strided(*layout).flatten().contiguous() for layout in layouts))
    return first.dtype != second.dtype or bool(shared.any())


def _values_among(name: str, arguments: Any) -> Any:
    """Without the tensor that only lends its shape or its type."""
    if name.startswith("new_") or name.endswith("_like"):
        return arguments[1:]
    return arguments[:1] if name.endswith("_as") else arguments


class _Watch:
    """Tensors go by their ids, which stay theirs since it holds them."""

    def __init__(self, example: Any, name: str) -> None:
        self.name = name
        self.made = {id(example): example}
        self.varying = {id(example): example}
        #: The tensors that a trace has wrong, each with the reason.
        self.lost: dict[int, str] = {}
        #: Whether Python is within a function of torch.
        self.is_inside = False

    def refuse(self, reason: str) -> InputError:
        return InputError(f"the {self.name} cannot be read: {reason}")

    def varies(self, values: Any) -> bool:
        return any(id(tensor) in self.varying for tensor in _tensors(values))

    def read(self, values: Any) -> None:
        for tensor in _tensors(values):
            if id(tensor) in self.lost:
                raise self.refuse(self.lost[id(tensor)])

    def pass_on(self, arguments: Any, results: list[Any]) -> None:
        if self.varies(arguments):
            self.varying.update({id(result): result for result in results})

    def step(self, name: str, arguments: Any, results: list[Any], writes: bool) -> None:
        self.read(arguments)
        for result in results:
            for other in self.made.values() if writes and _memory(result) else ():
                if other is result or _memory(other) != _memory(result):
                    continue
                if _overlap(result, other):
                    self.lost[id(other)] = (
                        f"with {name} it changes a tensor through a view, .data or detach(), "
                        "which a trace misses; compute a new tensor instead"
                    )
            self.made[id(result)] = result
        self.pass_on(arguments, results)


class _PythonCalls(TorchFunctionMode):
    def __init__(self, watch: _Watch) -> None:
        super().__init__()
        self.watch = watch

    def __torch_function__(self, call: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        watch, kwargs = self.watch, kwargs or {}
        if watch.is_inside:
            return call(*args, **kwargs)
        watch.is_inside = True
        try:
            return self._watched(call, args, kwargs)
        finally:
            watch.is_inside = False

    def _watched(self, call: Any, args: Any, kwargs: Any) -> Any:
        watch, name = self.watch, getattr(call, "__name__", "")
        if name == "__repr__":  # Printing counts a tensor's values, but changes nothing.
            return "a tensor"
        arguments = [*_tensors((_values_among(name, args), kwargs))]
        is_data = getattr(getattr(call, "__self__", None), "__name__", "") == "data"
        if name in WAYS_OUT and watch.varies(arguments):
            raise watch.refuse(
                f"it turns a value that depends on its input into a Python value, with {name}"
            )
        versions = [tensor._version for tensor in arguments]
        result = call(*args, **kwargs)
        results = [args[0]] if name == "__setitem__" else [*_tensors(result)]
        if results:
            writes = versions != [tensor._version for tensor in arguments]
            watch.step(name, arguments, results, writes)
        is_constant = name in CONSTRUCTORS and all(result is not one for one in arguments)
        if (is_data or is_constant) and watch.varies(arguments):
            watch.lost[id(args[0] if name == "__set__" else result)] = (
                f"a value that depends on its input passes through {'.data' if is_data else name}, "
                "which a trace does not follow"
            )
        return result


class _Operators(TorchDispatchMode):
    """It sees what a function of torch does within, and the steps of TorchScript."""

    def __init__(self, watch: _Watch) -> None:
        super().__init__()
        self.watch = watch

    def __torch_dispatch__(self, call: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        watch, was_inside = self.watch, self.watch.is_inside
        watch.is_inside = True
        try:
            schema, arguments = call._schema, (args, kwargs)
            if schema.name == "aten::index":
                counts = watch.varies([one for one in _tensors(args[1]) if one.element_size() == 1])
            else:
                counts = torch.Tag.dynamic_output_shape in call.tags and watch.varies(arguments)
            if counts:
                raise watch.refuse(f"with {schema.name} a tensor's shape depends on its input")
            result = call(*args, **kwargs or {})
            if was_inside:
                watch.pass_on(arguments, [*_tensors(result)])
            else:
                watch.step(schema.name, arguments, [*_tensors(result)], schema.is_mutable)
            return result
        finally:
            watch.is_inside = was_inside


def require_traceable(module: Any, example: Any, name: str) -> None:
    """Raises InputError if a trace of this run would not be the module's function."""
    watch = _Watch(example.clone(), name)
    (own,) = watch.made.values()
    with _Operators(watch), _PythonCalls(watch):
        outputs = module(own)
    watch.read(outputs)
