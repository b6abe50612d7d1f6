from fractions import Fraction
from typing import Any, overload

_Limits = tuple[float | None, int]
_Data = tuple[str | Points, bool, Fraction | None]

version: str

class InputError(ValueError): ...
class Rejected(Exception): ...
class OutOfTime(TimeoutError): ...

class Certificate:
    def save(self, path: str, /) -> None: ...
    def check(self) -> list[str]: ...

class Coordinates:
    def __init__(self, rows: list[list[Fraction]], /) -> None: ...
    @staticmethod
    def from_npy(data: bytes, /) -> Coordinates: ...
    @staticmethod
    def from_csr(
        dimensions: int, starts: list[int], columns: list[int], stored: Coordinates, /
    ) -> Coordinates: ...

class Points:
    @overload
    def __init__(self, coordinates: Coordinates, /) -> None: ...
    @overload
    def __init__(
        self, coordinates: Coordinates, labels: list[int], names: list[str], /
    ) -> None: ...
    def name_columns(self, names: list[str], /) -> None: ...
    def class_names(self) -> list[str]: ...

class Network:
    def __init__(
        self, layers: list[tuple[Coordinates, list[Fraction], str, Fraction]], /
    ) -> None: ...
    @staticmethod
    def read(path: str, /) -> Network: ...
    @property
    def notices(self) -> list[str]: ...
    def hidden_units(self) -> list[int]: ...
    def layers(self) -> list[tuple[list[list[Fraction]], list[Fraction], str, Fraction]]: ...
    def evaluate(self, inputs: _Data, /) -> list[list[Fraction]]: ...
    def export(self, path: str, precision: str, /) -> None: ...

def check_file(path: str, data: _Data | None, network: Network | None, /) -> list[str]: ...
def separate(
    data: _Data,
    classes: list[str],
    one_vs_rest: bool,
    margin: bool,
    errors: bool,
    limits: _Limits,
    /,
) -> dict[str, Any]: ...
def logistic(
    data: _Data, intercept: bool, baseline: str | None, limits: _Limits, /
) -> dict[str, Any]: ...
def decompose(
    data: _Data, sequential: bool, minimal: bool, effort: float, limits: _Limits, /
) -> dict[str, Any]: ...
def prove(
    data: _Data,
    theorem: int | None,
    one_layer: bool,
    orthogonal: bool,
    hulls: bool,
    wide: bool,
    radius: Fraction | None,
    test: _Data | None,
    effort: float,
    limits: _Limits,
    /,
) -> dict[str, Any]: ...
def audit(network: Network, data: _Data | None, limits: _Limits, /) -> dict[str, Any]: ...
def compare(
    network: Network,
    inputs: _Data,
    outputs: Coordinates,
    precision: str,
    probabilities: bool | None,
    limits: _Limits,
    /,
) -> dict[str, Any]: ...
def probe(
    network: Network, data: _Data, margin: bool, errors: bool, limits: _Limits, /
) -> dict[str, Any]: ...
