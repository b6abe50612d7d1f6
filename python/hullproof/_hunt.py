"""Small counterexamples to conjectures (docs/hunting.md)."""

import json
import os
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from hullproof import _core
from hullproof._certified import Bounds, Certified
from hullproof._display import Table
from hullproof._limits import Checker, Limits
from hullproof._messages import temporary_file
from hullproof._network import Network, network_of


class Instance(NamedTuple):
    """The points, and perhaps the layers, on which a conjecture fails."""

    points: list[list[Fraction]]
    labels: list[str]
    quantities: dict[str, Bounds]
    #: The family's layers. `input_margin_squared` adds the read-out of the widest band.
    network: Network | None


@dataclass(frozen=True, repr=False)
class Hunt(Certified):
    """Without a counterexample, nothing is certified."""

    counterexample: Instance | None
    family_size: int
    #: Whether the family was enumerated, and not sampled or cut short.
    exhaustive: bool
    tried: int
    #: Of those tried, the instances that met the hypotheses; and of those, the undecided ones.
    relevant: int
    open: int

    def __bool__(self) -> bool:
        """Whether there is a counterexample."""
        return self.counterexample is not None

    def _headline(self) -> str:
        return "counterexample" if self else f"none found in {self.tried} instances"

    def _table(self) -> Table:
        if self.counterexample is None:
            return []
        return [
            {f"x{j + 1}": value for j, value in enumerate(point)} | {"label": label}
            for point, label in zip(*self.counterexample[:2], strict=True)
        ]


def hunt(
    conjecture: dict[str, Any] | str | os.PathLike[str],
    *,
    samples: int = 1_000_000,
    exhaustive: bool = False,
    time_limit: float | None = None,
    threads: int | None = None,
    checker: Checker = "cpp",
    seed: int = 0,
) -> Hunt:
    """Look for a counterexample to a conjecture: the path of its JSON file, or what that holds."""
    if not 1 <= samples <= 10**12:
        raise _core.InputError("samples is from 1 to 10**12")
    limits = Limits(time_limit, threads, seed, checker=checker)
    with temporary_file("conjecture.json") as own:
        if isinstance(conjecture, dict):
            Path(own).write_text(json.dumps(conjecture))
        path = own if isinstance(conjecture, dict) else os.fspath(conjecture)
        found = limits.run("hunt", conjecture=path, samples=samples, exhaustive=exhaustive)
    instance = None
    if (values := found["quantities"]) is not None:
        quantities = {name: Bounds(**values[name]) for name in found["quantity_names"]}
        instance = Instance(found["coordinates"], found["labels"], quantities, network_of(found))
    coverage = (found[key] for key in ("family_size", "exhaustive", "tried", "relevant", "open"))
    return Hunt._of(found, instance, *coverage)
