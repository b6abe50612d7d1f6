"""A network's exact outputs, and whether a float run can have given others. Rows count from 0."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from hullproof import _core, _exact
from hullproof._certified import Certified, Fields, rows_of
from hullproof._data import Data, Labels
from hullproof._display import Table
from hullproof._exact import ArrayLike, Divisor
from hullproof._limits import Checker, Limits
from hullproof._network import (
    NetworkLike,
    Precision,
    class_names,
    core_for,
    matching_of,
    network_for,
)


@dataclass(frozen=True, repr=False)
class Evaluation(Certified):
    """The result of `evaluate`: a network's outputs at each point."""

    #: A row for each point: the model's outputs, or its scores if those were asked for. After a
    #: Softmax or a Sigmoid they are cut to 20 digits, and only the scores are certified.
    outputs: list[list[Fraction]]
    #: With labels: the points at which the label's output is the largest. Not certified.
    correct: int | None
    #: With labels: the output that stands for each.
    outputs_of_classes: dict[Hashable, int]
    #: How far a true score can be from the certified one; 0 unless it, or a weight, is irrational.
    within: Fraction

    def _headline(self) -> str:
        return f"{len(self.outputs[0])} outputs at {len(self.outputs)} points"

    def _table(self) -> Table:
        return [{f"Y_{k}": value for k, value in enumerate(row)} for row in self.outputs]


class Deviation(NamedTuple):
    """One output of a float run, beside the exact one and the bound on its error."""

    row: int
    output: int
    given: Fraction
    exact: Fraction
    #: How much rounding can explain.
    bound: Fraction


def _deviation(fields: Fields) -> Deviation:
    return Deviation(**fields)._replace(row=fields["row"] - 1)


@dataclass(frozen=True, repr=False)
class Comparison(Certified):
    """The result of `compare`. It is true if rounding explains every output."""

    #: None if no row fails but some have no bound.
    passed: bool | None
    worst: Deviation | None
    #: The worst output of each row that is outside its bound.
    outside: list[Deviation]
    changed_rows: list[int]
    #: Only for probabilities: the error that is assumed of the last Softmax or Sigmoid itself.
    tolerance: Fraction | None

    def __bool__(self) -> bool:
        return self.passed is True

    def _headline(self) -> str:
        if self.outside:
            return f"failed in {len(self.outside)} of the rows"
        return "passed" if self else "undecided"

    def __str__(self) -> str:
        """After a failure, the notices say which runs the bound leaves out."""
        notes = [f"note: {notice}" for notice in self.notices] if self.outside else []
        return "\n".join([repr(self), *notes])

    def _table(self) -> Table:
        return [deviation._asdict() for deviation in self.outside]


def evaluate(
    network: NetworkLike,
    points: ArrayLike,
    labels: Labels | None = None,
    *,
    scores: bool = False,
    output_classes: Iterable[Hashable] | None = None,
    divide: Divisor = None,
    time_limit: float | None = None,
    threads: int | None = None,
    checker: Checker = "cpp",
) -> Evaluation:
    """The exact outputs, with a certificate. Calling a Network gives them without one."""
    limits = Limits(time_limit, threads, checker=checker)
    data = Data(points, labels, divide, limits)
    found = limits.run(
        "evaluate",
        network=core_for(network, data),
        data=data.source,
        scores=scores,
        output_classes=class_names(output_classes),
    )
    return Evaluation._of(
        found,
        found["outputs"],
        found["correct"],
        outputs_of_classes=matching_of(found, data),
        within=found["unrounded_within"],
    )


def compare(
    network: NetworkLike,
    inputs: ArrayLike,
    outputs: ArrayLike,
    precision: Precision,
    *,
    probabilities: bool | None = None,
    ulps: int | None = None,
    divide: Divisor = None,
    time_limit: float | None = None,
    threads: int | None = None,
    checker: Checker = "cpp",
) -> Comparison:
    """Could a correct run in this precision, in any order of summation, give these outputs?

    `probabilities` says whether they come after the model's last Softmax or Sigmoid. By default
    they are taken for whichever they are nearer to. A model with curves needs `ulps`, as in
    `verify`.
    """
    limits = Limits(time_limit, threads, checker=checker)
    data = Data(inputs, None, divide, limits)
    own = network_for(network, data)
    has_ending = own._ending != _core.LastActivation.none
    found = limits.run(
        "compare",
        network=_core.with_ending(own._core, own._ending) if has_ending else own._core,
        data=data.source,
        outputs=_exact.coordinates(_exact.made_finite(outputs), limits),
        precision=str(precision),
        probabilities=probabilities,
        ulps=ulps,
    )
    return Comparison._of(
        found,
        None if found["verdict"] == "undecided" else found["verdict"] == "passed",
        _deviation(found["worst"]["unrounded"]) if found["worst"] else None,
        list(map(_deviation, found["outside"])),
        rows_of(change["row"] for change in found["changed_classes"]),
        found["tolerance"],
    )
