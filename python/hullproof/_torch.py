"""A module of PyTorch as a network: traced to ONNX in memory, and then tested against itself."""

import copy
import inspect
import io
import warnings
from collections.abc import Callable
from typing import Any

import torch
from torch.nn.utils import parametrize
from torch.nn.utils.prune import BasePruningMethod
from torch.nn.utils.spectral_norm import SpectralNorm
from torch.nn.utils.weight_norm import WeightNorm

from hullproof import _core, _exact
from hullproof._core import InputError
from hullproof._limits import Limits


def _copied(tensor: Any) -> Any:
    own = tensor.detach().to("cpu", copy=True)
    return own.float() if own.dtype in (torch.float16, torch.bfloat16) else own


def _frozen(module: Any, keep_mode: bool = False) -> Any:
    """A copy in evaluation mode, whose parametrized weights are the floats that they come to.

    deepcopy will not do: it refuses a pruned module, and shares a parametrized one's class.
    """
    if isinstance(module, torch.jit.ScriptModule):
        return copy.deepcopy(module).cpu().train(keep_mode and module.training)
    is_parametrized = parametrize.is_parametrized(module)
    own: Any = object.__new__(type(module).__bases__[0] if is_parametrized else type(module))
    for key, value in vars(module).items():
        vars(own)[key] = copy.copy(value) if isinstance(value, dict | set) else value
    own.training = keep_mode and module.training
    converters: list[tuple[dict[str, Any], Callable[[Any], Any]]] = [
        (own._parameters, lambda tensor: torch.nn.Parameter(_copied(tensor), False)),
        (own._buffers, _copied),
        (own._modules, lambda child: _frozen(child, keep_mode)),
    ]
    for table, convert in converters:
        table.update({name: convert(value) for name, value in table.items() if value is not None})
    if is_parametrized:
        for name, compute in own._modules.pop("parametrizations").items():
            own.register_buffer(name, compute())
    for key, hook in list(own._forward_pre_hooks.items()):
        if isinstance(hook, BasePruningMethod | SpectralNorm | WeightNorm):
            hook(own, None)
            del own._forward_pre_hooks[key]
    return own


def _shape_of(module: Any, name: str) -> tuple[int, ...]:
    first = next((one for one in module.modules() if [*one.parameters(recurse=False)]), None)
    if not isinstance(first, torch.nn.Linear):
        raise InputError(
            f"the {name} does not say what shape its input has; "
            "give it as in Network(model, input_shape=(1, 28, 28))"
        )
    return (first.in_features,)


def _outputs(module: Any, inputs: Any, name: str) -> Any:
    try:
        outputs = module(inputs.clone())
    except (IndexError, RuntimeError, TypeError, ValueError) as error:
        shape = tuple(inputs.shape[1:])
        raise InputError(f"the {name} does not run on inputs of shape {shape}: {error}") from error
    if not isinstance(outputs, torch.Tensor):
        raise InputError(f"the {name} returns a {type(outputs).__name__}, and not one tensor")
    return outputs


def _traced(module: Any, example: Any, name: str) -> bytes:
    options: dict[str, Any] = {}
    if "dynamo" in inspect.signature(torch.onnx.export).parameters:
        options["dynamo"] = False
    saved: Any = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            # Folding would round a BatchNorm into the weights before it.
            torch.onnx.export(
                module,
                (example,),
                saved,
                input_names=["input"],
                dynamic_axes={"input": {0: "batch"}},
                do_constant_folding=False,
                opset_version=14,
                **options,
            )
        except RuntimeError as error:
            raise InputError(f"the {name} cannot be read: {str(error).splitlines()[0]}") from error
    return bytes(saved.getvalue())


def _require_no_branch(module: Any, example: Any, name: str) -> None:
    """A trace keeps only the path that its example takes.

    Turning a tensor into a Python value is how a path comes to depend on the input. Sizes are no
    tensors here, as they are during a trace, so a test of a shape is allowed.
    """
    ways_out = {"__bool__", "__float__", "__index__", "__int__", "item", "numpy", "tolist"}
    ways_out |= {"__array__", "__contains__", "allclose", "equal", "is_nonzero"}

    class Watched(torch.Tensor):
        @classmethod
        def __torch_function__(
            cls, call: Any, types: Any, args: Any = (), kwargs: Any = None
        ) -> Any:
            if getattr(call, "__name__", "") in ways_out:
                raise InputError(
                    f"the {name} cannot be read: it turns a value that depends on its input into "
                    f"a Python value, with {call.__name__}"
                )
            return super().__torch_function__(call, types, args, kwargs or {})

    module(example.clone().as_subclass(Watched))


def network_of(module: Any, shape: tuple[int, ...] | None) -> _core.Network:
    name = type(module).__name__
    with torch.no_grad(), torch.random.fork_rng(devices=[]):
        own = _frozen(module)
        is_double = any(one.dtype == torch.float64 for one in own.state_dict().values())
        example, trial = torch.randn(
            (2, 2, *(shape or _shape_of(own, name))),
            dtype=torch.float64 if is_double else torch.float32,
            generator=torch.Generator().manual_seed(0),
        )
        outputs = _outputs(own, trial, name)
        notices = []
        if any(one.training for one in module.modules()) and not torch.equal(
            outputs, _outputs(_frozen(module, keep_mode=True), trial, name)
        ):
            notices.append(f"the {name} is in training mode, and is taken as after eval()")
        _require_no_branch(own, example, name)
        network = _core.Network.from_bytes(_traced(own, example, name), f"the {name}", notices)
    found = _core.compare(
        network,
        (_core.Points(_exact.coordinates(trial)), False, None),
        _exact.coordinates(_exact.with_stand_ins(outputs.reshape(2, -1))),
        "float64" if is_double else "float32",
        None,
        Limits().left(),
    )
    if found["outside"]:
        raise InputError(f"the {name} cannot be read: its trace gives other outputs than it does")
    return network
