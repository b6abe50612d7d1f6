"""A copy of a module that can be run, and changed, without touching the user's."""

import contextlib
import copy
import functools
import types
from collections.abc import Iterator
from typing import Any

import torch
from torch.nn.utils import parametrize
from torch.nn.utils.prune import BasePruningMethod
from torch.nn.utils.spectral_norm import SpectralNorm
from torch.nn.utils.weight_norm import WeightNorm

from hullproof._core import InputError

HALVES = torch.float16, torch.bfloat16


class Copy:
    """On the CPU, with whatever leads back to the module: lists, methods and closures too.

    deepcopy will not do. It refuses a pruned module, and shares closures, as torch.compile makes.
    """

    def __init__(self, module: Any, *, widen: bool) -> None:
        """With `widen`, floats of 16 bits become float32."""
        self._widen = widen
        #: By the original's id. It holds the original too, so that the id stays its own.
        self._made: dict[int, tuple[Any, Any]] = {}
        self.name = type(getattr(module, "_orig_mod", module)).__name__
        self.module = self._copied(module)

    def freeze(self) -> None:
        """As after eval(), with each parametrized weight as the floats that it comes to."""
        self.module.eval()
        for own in list(self.module.modules()):
            if isinstance(own, torch.jit.ScriptModule):
                continue
            if parametrize.is_parametrized(own):
                # The class of a parametrized module is made for it, and shared with the original.
                own.__class__ = type(own).__bases__[0]
                for name, compute in own._modules.pop("parametrizations").items():
                    own.register_buffer(name, compute())
            for key, hook in list(own._forward_pre_hooks.items()):
                if isinstance(hook, BasePruningMethod | SpectralNorm | WeightNorm):
                    hook(own, None)
                    del own._forward_pre_hooks[key]

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        """Keeps the random numbers, and the statistics of a module that the copy only refers to."""
        ours = {id(own) for _, own in self._made.values()}

        def guard(module: Any, _inputs: Any) -> None:
            is_foreign = id(module) not in ours and not isinstance(module, torch.jit.ScriptModule)
            if is_foreign and module.training and [*module.buffers(recurse=False)]:
                raise InputError(
                    f"the {self.name} cannot be read: it calls a {type(module).__name__} that is "
                    "in training mode and not among its own; call eval() on that"
                )

        hook = torch.nn.modules.module.register_module_forward_pre_hook(guard)
        with hook, torch.inference_mode(False), torch.no_grad(), torch.random.fork_rng(devices=[]):
            yield

    def _copied(self, value: Any) -> Any:
        if id(value) not in self._made:
            self._keep(value, self._new(value))
        return self._made[id(value)][1]

    def _keep(self, value: Any, own: Any) -> Any:
        """Before its parts are copied, since they may refer to it."""
        self._made[id(value)] = value, own
        return own

    def _new(self, value: Any) -> Any:
        if isinstance(value, torch.Tensor):
            own = value.detach().to("cpu", copy=True)
            own = own.float() if self._widen and own.dtype in HALVES else own
            return torch.nn.Parameter(own, False) if isinstance(value, torch.nn.Parameter) else own
        if isinstance(value, torch.jit.ScriptModule):
            with torch.no_grad():
                own = copy.deepcopy(value).cpu()
            is_half = any(one.dtype in HALVES for one in own.state_dict().values())
            return own.float() if self._widen and is_half else own
        if isinstance(value, torch.nn.Module):
            return self._new_module(value)
        if isinstance(value, types.FunctionType):
            return self._new_function(value)
        if isinstance(value, types.MethodType):
            return types.MethodType(self._copied(value.__func__), self._copied(value.__self__))
        if type(value) is functools.partial:
            parts = self._copied(value.func), *self._copied(value.args)
            return functools.partial(*parts, **self._copied(value.keywords))
        if type(value) in (tuple, set):
            return type(value)(map(self._copied, value))
        if isinstance(value, list | dict | types.SimpleNamespace):
            own = self._keep(value, copy.copy(value))
            items = vars(own) if isinstance(own, types.SimpleNamespace) else own
            for key in range(len(items)) if isinstance(items, list) else list(items):
                items[key] = self._copied(items[key])
            return own
        return value

    def _new_module(self, module: Any) -> Any:
        state, kind = dict(vars(module)), type(module)
        # The first is the wrapper of torch.compile.
        if "_orig_mod" in module._modules or kind is torch.nn.DataParallel:
            if not module._forward_hooks and not module._forward_pre_hooks:
                return self._copied(module._modules.get("_orig_mod", module._modules.get("module")))
            kind = torch.nn.Sequential
            state = {key: state[key] for key in vars(kind())}
        own = self._keep(module, object.__new__(kind))
        vars(own).update({key: self._copied(value) for key, value in state.items()})
        return own

    def _new_function(self, function: Any) -> Any:
        if hasattr(function, "_torchdynamo_orig_callable"):
            return self._copied(function._torchdynamo_orig_callable)
        cells = tuple(types.CellType() for _ in function.__closure__ or ())
        own = self._keep(
            function, types.FunctionType(function.__code__, function.__globals__, closure=cells)
        )
        own.__defaults__ = self._copied(function.__defaults__)
        own.__kwdefaults__ = self._copied(function.__kwdefaults__)
        vars(own).update(vars(function))
        for cell, original in zip(cells, function.__closure__ or (), strict=True):
            with contextlib.suppress(ValueError):  # The variable has no value.
                cell.cell_contents = self._copied(original.cell_contents)
        return own
