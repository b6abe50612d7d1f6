"""A module of PyTorch as a network: watched as it runs, and traced to ONNX in memory."""

import contextlib
import functools
import importlib
import inspect
import io
import math
import re
import warnings
from typing import Any
from unittest import mock

import torch

from hullproof import _core
from hullproof._core import InputError
from hullproof._original import Original
from hullproof._torch_copy import HALVES, Copy
from hullproof._torch_spelling import Respelling
from hullproof._torch_watch import require_traceable

#: The tracer says these of sizes and of constants too. The watch has refused them of other values.
HARMLESS = re.compile(
    "Converting a tensor to|Using len to get|Iterating over a tensor|are registered as constants"
)


def _shape_of(module: Any, name: str) -> tuple[int, ...]:
    first = next((one for one in module.modules() if [*one.parameters(recurse=False)]), None)
    if not isinstance(first, torch.nn.Linear):
        raise InputError(
            f"the {name} does not say what shape its input has; "
            "give it as in Network(model, input_shape=(1, 28, 28))"
        )
    return (first.in_features,)


def _input_type(module: Any) -> Any:
    types = [one.dtype for one in module.state_dict().values() if one.is_floating_point()]
    return torch.float64 if torch.float64 in types else next(iter(types), torch.float32)


def _outputs(own: Copy, inputs: Any) -> Any:
    try:
        with own.running():
            outputs = own.module(inputs.clone())
    except InputError:
        raise
    except (IndexError, RuntimeError, TypeError, ValueError) as error:
        shape = tuple(inputs.shape[1:])
        raise InputError(
            f"the {own.name} does not run on inputs of shape {shape}: {error}"
        ) from error
    if not isinstance(outputs, torch.Tensor):
        raise InputError(f"the {own.name} returns a {type(outputs).__name__}, and not one tensor")
    return outputs


def _flat_outputs(own: Copy, shape: tuple[int, ...], rows: Any) -> Any:
    outputs = _outputs(own, torch.from_numpy(rows).reshape(-1, *shape))
    if outputs.numel() % len(rows) != 0:
        raise InputError(f"the {own.name} cannot be read: it has no outputs for each input alone")
    return outputs.detach().double().reshape(len(rows), -1).numpy()


class _InHalves(torch.nn.Module):
    """A CPU may lack operators for 16 bits. So the tensors hold float32 while the module runs,
    through .data, of which a trace sees nothing: it keeps their types."""

    def __init__(self, module: Any) -> None:
        super().__init__()
        self.module, self.training = module, False

    def forward(self, inputs: Any) -> Any:
        tensors = [inputs, *self.parameters(), *self.buffers()]
        halves = [(one, one.data) for one in tensors if one.dtype in HALVES]
        for tensor, values in halves:
            tensor.data = values.float()
        outputs = self.module(inputs)
        for tensor, values in halves:
            tensor.data = values
        return outputs


def _has_halves(module: Any) -> bool:
    return any(one.dtype in HALVES for one in [*module.parameters(), *module.buffers()])


def _without_onnx_package() -> contextlib.AbstractContextManager[Any]:
    """PyTorch 2 asks for the package onnx only to append functions that no reader here takes."""
    for place in "torch.onnx._internal.torchscript_exporter", "torch.onnx._internal":
        with contextlib.suppress(ImportError):
            steps = importlib.import_module(f"{place}.onnx_proto_utils")
            return mock.patch.object(
                steps, "_add_onnxscript_fn", lambda model, _opsets: model, create=True
            )
    return contextlib.nullcontext()


def _with_defaults_unseen(module: Any) -> contextlib.AbstractContextManager[Any]:
    """The exporter would make a tensor of each default in the signature of `forward`."""
    if isinstance(module, torch.jit.ScriptModule):
        return contextlib.nullcontext()
    forward = module.forward
    return mock.patch.object(module, "forward", lambda *given, **named: forward(*given, **named))


def _exported(module: Any, example: Any, name: str, notices: list[str]) -> _core.Network:
    """The first axis is open, unless the example has one row."""
    options: dict[str, Any] = {}
    if "dynamo" in inspect.signature(torch.onnx.export).parameters:
        options["dynamo"] = False
    saved: Any = io.BytesIO()
    if _has_halves(module) and not isinstance(module, torch.jit.ScriptModule):
        module = _InHalves(module)
    with (
        warnings.catch_warnings(record=True) as remarks,
        Respelling(),
        _without_onnx_package(),
        _with_defaults_unseen(module),
    ):
        warnings.simplefilter("always")
        try:
            # Folding would round a BatchNorm into the weights before it, as would the mode EVAL.
            torch.onnx.export(
                module,
                (example.clone(),),
                saved,
                input_names=["input"],
                dynamic_axes={"input": {0: "batch"}} if len(example) > 1 else None,
                do_constant_folding=False,
                training=torch.onnx.TrainingMode.PRESERVE,
                opset_version=14,
                **options,
            )
        except RuntimeError as error:
            cause = str(error).splitlines()[0].partition(". Please feel free")[0]
            raise InputError(f"the {name} cannot be read: {cause}") from error
    for remark in remarks:
        text = str(remark.message)
        if issubclass(remark.category, torch.jit.TracerWarning) and not HARMLESS.search(text):
            raise InputError(f"the {name} cannot be read: PyTorch's exporter warns: {text}")
    return _core.Network.from_bytes(saved.getvalue(), f"the {name}", notices)


def _cause(error: InputError) -> str:
    """Without the names of the module and of the node."""
    return re.sub(r'node "[^"]*"', "a node", str(error).partition(": ")[2])


def _layer_at_fault(module: Any, example: Any, error: InputError) -> str | None:
    """The first of the innermost layers that is refused alone, for the same cause."""
    calls: list[tuple[str, Any, Any]] = []

    def record(name: str, layer: Any, inputs: Any, _outputs: Any) -> None:
        if len(inputs) == 1 and isinstance(inputs[0], torch.Tensor) and inputs[0].dim() > 0:
            calls.append((name, layer, inputs[0].clone()))

    with contextlib.ExitStack() as hooks:
        for name, layer in module.named_modules():
            if name and not isinstance(layer, torch.jit.ScriptModule):
                hooks.enter_context(layer.register_forward_hook(functools.partial(record, name)))
        module(example.clone())
    for name, layer, inputs in calls:
        try:
            _exported(layer, inputs, "layer", [])
        except InputError as own:
            if _cause(own) == _cause(error):
                return f"{name} ({type(layer).__name__})"
    return None


def _traced(own: Copy, example: Any, notices: list[str]) -> _core.Network:
    with own.running():
        try:
            return _exported(own.module, example, own.name, notices)
        except InputError as error:
            # A trace keeps len(x) as a number, and squeeze() also drops a batch of one.
            if re.search("the shapes? \\[", str(error)):
                with contextlib.suppress(InputError):
                    notice = f"the {own.name} is taken as it runs on one input at a time"
                    return _exported(own.module, example[:1], own.name, [*notices, notice])
            if _has_halves(own.module) or not (
                layer := _layer_at_fault(own.module, example, error)
            ):
                raise
            raise InputError(
                f"the {own.name} cannot be read: in its layer {layer}: {_cause(error)}"
            ) from error


def _frozen(module: Any, *, widen: bool) -> Copy:
    own = Copy(module, widen=widen)
    with own.running():
        own.freeze()
    return own


def network_of(module: Any, shape: tuple[int, ...] | None) -> tuple[_core.Network, Original]:
    """A module of 16 bits is tested in float32, since nothing bounds the errors of its own runs."""
    with torch.inference_mode(False):
        own = _frozen(module, widen=True)
        shape = shape or _shape_of(own.module, own.name)
        dtype = _input_type(own.module)
        example = torch.randn((2, *shape), dtype=dtype, generator=torch.Generator().manual_seed(0))
        outputs = _outputs(own, example)
        notices = []
        if any(one.training for one in module.modules()) and not torch.equal(
            outputs, _outputs(Copy(module, widen=True), example)
        ):
            notices.append(f"the {own.name} is in training mode, and is taken as after eval()")
        with own.running():
            require_traceable(own.module, example, own.name)
        network = _traced(own, example, notices)
        run = functools.partial(_flat_outputs, own, shape)
        precision = "float64" if dtype == torch.float64 else "float32"
        original = Original(
            own.name,
            run,
            network,
            math.prod(shape),
            precision,
            gives_label=network.gives_label(),
            has_halves=_has_halves(module),
        )
        if original.has_halves:
            narrow = _frozen(module, widen=False)
            network = _traced(narrow, example.to(_input_type(narrow.module)), notices)
    return network, original
