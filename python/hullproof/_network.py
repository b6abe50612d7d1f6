"""A network whose weights are exact, from wherever users have one."""

import os
import sys
from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from hullproof import _core, _exact
from hullproof._certified import rows_of
from hullproof._data import Data
from hullproof._exact import ArrayLike, Divisor
from hullproof._limits import Limits
from hullproof._messages import warn

if TYPE_CHECKING:
    from hullproof._original import Original

Precision = Literal["float32", "float64"]
#: Whatever a Network is made from.
NetworkLike = Any


class Layer(NamedTuple):
    """`weights` has a row for each unit, as in PyTorch."""

    weights: ArrayLike
    bias: ArrayLike = None
    #: "relu", "linear", "leaky" or "bidirectional".
    activation: str = "relu"
    slope: Fraction | float = 0


def _layer(
    entry: ArrayLike, is_last: bool
) -> tuple[_core.Coordinates, list[Fraction], str, Fraction]:
    if not isinstance(entry, Layer):
        has_bias = isinstance(entry, tuple) and len(entry) == 2 and _exact.is_matrix(entry[0])
        weights, bias = entry if has_bias else (entry, None)
        entry = Layer(weights, bias, "linear" if is_last else "relu")
    offsets = [] if entry.bias is None else [_exact.number(b) for b in _exact.plain(entry.bias)]
    return _exact.coordinates(entry.weights), offsets, entry.activation, _exact.number(entry.slope)


def _chain(layers: Sequence[ArrayLike]) -> _core.Network:
    # A framework's model may be iterable too, and its steps are not all weights.
    if not isinstance(layers, Iterable) or hasattr(layers, "forward") or hasattr(layers, "fit"):
        raise _core.InputError(f"a {type(layers).__name__} is not read; give its ONNX export")
    entries = list(layers)
    if not entries:
        raise _core.InputError("a network needs a layer")
    return _core.Network([_layer(entry, k + 1 == len(entries)) for k, entry in enumerate(entries)])


def _is_a(source: Any, module: str, name: str) -> bool:
    """Without importing a package that the caller does not use."""
    return module in sys.modules and isinstance(source, getattr(sys.modules[module], name))


def _fitted_cascade(source: Any) -> "Network":
    from hullproof._classifier import CascadeClassifier

    for name in "decision_function", "predict", "_scores":
        if getattr(getattr(source, name), "__func__", None) is not getattr(CascadeClassifier, name):
            raise _core.InputError(f"a {type(source).__name__} with its own {name} is not read")
    if not isinstance(network := getattr(source, "network_", None), Network):
        raise _core.InputError(f"a {type(source).__name__} is not read: it is not fitted")
    return network


def _read(source: NetworkLike) -> _core.Network:
    if isinstance(source, str | os.PathLike):
        return _core.Network.read(os.fspath(source))
    if isinstance(source, bytes) or hasattr(source, "SerializeToString"):
        contents = source if isinstance(source, bytes) else source.SerializeToString()
        return _core.Network.from_bytes(contents, "the model", [])
    return _chain(source)


class Network:
    """A network whose weights are exact.

    It is made from a torch.nn.Module, a fitted model or pipeline of scikit-learn, an ONNX model in
    memory or its bytes, the path of an ONNX, .nnet or JSON file or of a certificate, or a list of
    layers. A layer is a Layer, a weight matrix, or a tuple of a weight matrix and a bias; in the
    last two forms every layer but the last has a ReLU.

    `input_shape` is that of one input of a torch.nn.Module that does not start with a Linear.
    """

    #: A module or a model of scikit-learn, as it was when it was read.
    _original: "Original | None" = None
    #: What predict_proba applies to the outputs.
    _ending = _core.LastActivation.none

    def __init__(self, source: NetworkLike, *, input_shape: Sequence[int] | None = None) -> None:
        self._core: _core.Network
        #: The columns on which a model of scikit-learn was fitted, if they had names.
        self._columns: list[str] = [str(name) for name in getattr(source, "feature_names_in_", [])]
        if isinstance(source, Network):
            vars(self).update(vars(source))
        elif isinstance(source, _core.Network):
            self._core = source
        elif _is_a(source, "hullproof._classifier", "CascadeClassifier"):
            self._core = _fitted_cascade(source)._core
        else:
            self._read(source, None if input_shape is None else tuple(input_shape))
            for notice in self._core.notices:
                warn(notice)

    def _read(self, source: NetworkLike, input_shape: tuple[int, ...] | None) -> None:
        if _is_a(source, "torch.nn", "Module"):
            from hullproof import _torch

            self._core, self._original = _torch.network_of(source, input_shape)
        elif _is_a(source, "sklearn.base", "BaseEstimator"):
            from hullproof import _sklearn

            self._core, self._original, self._ending = _sklearn.network_of(source)
        else:
            self._core = _read(source)
        if self._original:
            self._original.test_at_scales()

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the exact network alone, and needs no framework."""
        return vars(self) | {"_original": None}

    @property
    def hidden_units(self) -> list[int]:
        """The width after each activation or pool."""
        return self._core.hidden_units()

    @property
    def layers(self) -> list[Layer]:
        """Raises InputError unless the network is a chain of dense layers."""
        return [Layer(*layer) for layer in self._core.layers()]

    def __call__(
        self, inputs: ArrayLike, *, divide: Divisor = None, scores: bool = False
    ) -> list[list[Fraction]]:
        """A row of outputs for each row of inputs, or of the `scores` before a last Softmax."""
        limits = Limits()
        data = Data(inputs, None, divide, limits)
        own = core_for(self, data)
        found = limits.run("evaluate", network=own, data=data.source, certify=False, scores=scores)
        return list(found["outputs"])

    def __repr__(self) -> str:
        return f"<Network with hidden units {self.hidden_units}>"

    def export(
        self,
        path: str | os.PathLike[str],
        precision: Precision = "float64",
        *,
        layers_alone: bool = False,
    ) -> None:
        """Write ONNX with these very weights. Raises InputError if one is no such float.

        `layers_alone` allows it to leave out a clipping of the inputs, and a last Softmax.
        """
        self._core.export(os.fspath(path), precision, layers_alone)


def network_for(source: NetworkLike, data: Data | None = None) -> Network:
    """The network that is to receive these points. A model is tested at some of them."""
    network = Network(source, input_shape=data.shape if data else None)
    if data:
        data.require_columns(network._columns)
    if data and network._original:
        network._original.test_at(data.sample(network._original.most_rows))
    return network


def core_for(source: NetworkLike, data: Data | None = None) -> _core.Network:
    return network_for(source, data)._core


def class_names(output_classes: Iterable[Hashable] | None) -> list[str]:
    return [] if output_classes is None else [str(label) for label in output_classes]


def matching_of(found: _core.Answer, data: Data | None) -> dict[Hashable, int]:
    """The output of each label."""
    outputs = found["outputs_of_classes"]
    return {label: outputs[str(label)] for label in data.classes} if data and outputs else {}


def network_of(found: _core.Answer) -> Network | None:
    """The one that the job has built, if any."""
    return Network(found["network"]) if found["network"] else None


class Onnx(NamedTuple):
    """A network with its very weights, as the contents of an ONNX file."""

    precision: Precision
    model: bytes
    #: For a classifier: every float run is certified to classify all points but these rows.
    unsafe: list[int] | None

    def __repr__(self) -> str:
        return f"<Onnx in {self.precision}, {len(self.model)} bytes>"


def onnx_of(found: _core.Answer) -> Onnx | None:
    if not (file := found["exported"]):
        return None
    unsafe = rows_of(file["unsafe"]) if "unsafe" in file else None
    return Onnx(file["precision"], found["onnx"], unsafe)
