"""Exact answers about all inputs of a region (docs/regions.md). Rows count from 0."""

import os
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from hullproof import _core, _exact
from hullproof._certified import Bounds, Certified, Fields, as_file, rows_of
from hullproof._data import Data, Labels
from hullproof._display import Table, tally
from hullproof._exact import ArrayLike, Divisor, Number
from hullproof._limits import Checker, Executor, Limits
from hullproof._nearness import Eps, Norm, Range, nearness
from hullproof._network import NetworkLike, Precision, class_names, matching_of, network_for
from hullproof._property import PropertyLike, property_file


class Counterexample(NamedTuple):
    """An input that breaks a claim, with the network's outputs there."""

    input: list[Fraction]
    #: The model's outputs, or its scores if those were asked for. After a Softmax or a Sigmoid
    #: they are cut to 20 digits.
    output: list[Fraction]
    #: Whether `output` is that of the float run that adds in order, and not the real one.
    in_floats: bool


@dataclass(frozen=True, repr=False)
class Verification(Certified):
    """The result of `verify`. It is true if the property holds."""

    #: "holds", "violated" or "undecided".
    verdict: str
    counterexample: Counterexample | None
    #: The runs that a proof covers besides real arithmetic, or "real".
    precision: str
    #: Why it is undecided, if it is.
    cause: str
    #: How much of a proof the search has found. Nothing has checked an unfinished one.
    share_proved: Fraction

    def __bool__(self) -> bool:
        return self.verdict == "holds"

    def _headline(self) -> str:
        return self.verdict

    def _table(self) -> Table:
        if self.counterexample is None:
            return []
        sides = ("X", self.counterexample.input), ("Y", self.counterexample.output)
        return [
            {"variable": f"{letter}_{k}", "value": value}
            for letter, values in sides
            for k, value in enumerate(values)
        ]


class RobustFinding(NamedTuple):
    """Whether one point, or the hull of one class, keeps its class nearby."""

    label: Hashable
    #: One point, or with `hulls` a whole class.
    rows: list[int]
    #: "robust", "broken", "misclassified" or "undecided".
    verdict: str
    #: The class is kept at every input within this distance.
    safe_within: Fraction | None
    #: The counterexample is within this one.
    broken_within: Fraction | None
    counterexample: Counterexample | None


@dataclass(frozen=True, repr=False)
class Robustness(Certified):
    """The result of `robust`. It is true if every point is robust."""

    results: list[RobustFinding]
    #: The share that is robust. The undecided ones lie between the bounds.
    accuracy: Bounds
    #: The output that stands for each label.
    outputs_of_classes: dict[Hashable, int]
    #: For each undecided entry of `results`, by its position: as in Verification.
    shares_proved: dict[int, Fraction]

    @property
    def counts(self) -> Counter[str]:
        """By verdict."""
        return Counter(finding.verdict for finding in self.results)

    def __bool__(self) -> bool:
        return all(finding.verdict == "robust" for finding in self.results)

    def _headline(self) -> str:
        return tally(finding.verdict for finding in self.results)

    def _table(self) -> Table:
        shown = "label", "verdict", "safe_within", "broken_within"
        return [{key: getattr(finding, key) for key in shown} for finding in self.results]


def _counterexample(fields: Fields | None) -> Counterexample | None:
    return (
        Counterexample(fields["input"], fields["output"], fields["float_run"]) if fields else None
    )


def _robust_finding(fields: Fields, data: Data) -> RobustFinding:
    return RobustFinding(
        data.by_name.get(fields["class"]),
        rows_of(fields["lines"]),
        fields["verdict"],
        fields["safe_within"],
        fields["broken_within"],
        _counterexample(fields.get("counterexample", fields.get("nearest"))),
    )


def _worth_resuming(
    earlier: Certified | str | os.PathLike[str] | None,
) -> Certified | str | os.PathLike[str] | None:
    """A run that was stopped before its first split leaves nothing, and starts again."""
    return None if isinstance(earlier, Certified) and earlier._is_empty() else earlier


def verify(
    network: NetworkLike,
    property: PropertyLike,
    *,
    others: Iterable[NetworkLike] = (),
    precision: Precision | Literal["real"] | None = None,
    scores: bool = False,
    ulps: int | None = None,
    resume: Certified | str | os.PathLike[str] | None = None,
    time_limit: float | None = None,
    threads: int | None = None,
    checker: Checker = "cpp",
    seed: int = 0,
    executor: Executor = None,
    tasks: int = 16,
) -> Verification:
    """Prove or refute a Property, or that of a VNN-LIB file. A precision covers float runs too.

    The default is the precision that the property declares. With `scores`, it is about the values
    before the model's last Softmax, Sigmoid or label. `ulps` is the error that a float run's
    Tanh, Softmax and the like may have. `resume` is an undecided result or its saved certificate,
    from which the search goes on. `others` are the further networks of a query about several.
    """
    limits = Limits(time_limit, threads, seed, executor, tasks, checker=checker)
    own, *further = map(network_for, [network, *others])
    with property_file(property) as path, as_file(_worth_resuming(resume)) as earlier:
        found = limits.run(
            "verify",
            network=own._core,
            others=[other._core for other in further],
            property=path,
            precision=None if precision == "real" else precision,
            real=precision == "real",
            scores=scores,
            ulps=ulps,
            resume=earlier,
        )
    counterexample = _counterexample(found["counterexample"])
    for original in filter(None, (one._original for one in (own, *further))):
        original.test_within(found["some_boxes"])
        original.test_at([counterexample.input] if counterexample else [])
    return Verification._of(
        found,
        found["verdict"],
        counterexample,
        precision=found["precision"],
        cause=found["cause"],
        share_proved=found["share_proved"],
    )


def robust(
    network: NetworkLike,
    points: ArrayLike,
    labels: Labels | None = None,
    eps: Eps | None = None,
    *,
    norm: Norm = "inf",
    range: Range | None = None,
    tolerance: Number | None = None,
    radius: bool = False,
    hulls: bool = False,
    precision: Precision | Literal["real"] | None = None,
    scores: bool = False,
    ulps: int | None = None,
    output_classes: Iterable[Hashable] | None = None,
    divide: Divisor = None,
    resume: Certified | str | os.PathLike[str] | None = None,
    time_limit: float | None = None,
    threads: int | None = None,
    checker: Checker = "cpp",
    seed: int = 0,
    executor: Executor = None,
    tasks: int = 16,
) -> Robustness:
    """Does the network keep each point's class at every input within `eps` of it, and in `range`?

    `radius` also encloses the distance to the nearest input of another class. `hulls` asks about
    the whole hull of each class. `output_classes` gives the label of each output. `resume` is as in
    `verify`. With `tolerance`, each output of a regression must stay that near to its value at the
    point, and there need be no labels.
    """
    if eps is None and not radius and not hulls:
        raise _core.InputError("give the distance as eps, or ask for it with radius=True")
    near = nearness(eps, norm, range, hulls)
    limits = Limits(time_limit, threads, seed, executor, tasks, checker=checker)
    data = Data(points, labels, divide, limits)
    own = network_for(network, data)
    with as_file(_worth_resuming(resume)) as earlier:
        found = limits.run(
            "robust",
            network=own._core,
            data=data.source,
            near=near,
            tolerance=_exact.optional_number(tolerance),
            radius=radius,
            precision=None if precision == "real" else precision,
            scores=scores,
            ulps=ulps,
            resume=earlier,
            output_classes=class_names(output_classes),
        )
    results = [_robust_finding(fields, data) for fields in found["results"]]
    if own._original:
        safe = max([Fraction(0), *(one.safe_within for one in results if one.safe_within)])
        distances: list[Fraction] = [distance for _, distance in near["eps"]]
        reach = (
            min(distances) * max(safe, Fraction(1))
            if len(distances) > 1
            else max([safe, *distances])
        )
        lows, highs = (
            zip(*(ends for _, ends in near["range"]), strict=True) if near["range"] else ((), ())
        )
        sample = data.sample(own._original.most_rows // 4 + 1)
        own._original.test_around(sample, reach, (min(lows), max(highs)) if lows else None)
        own._original.test_at([one.counterexample.input for one in results if one.counterexample])
    accuracy = Bounds(**found["certified_accuracy"])
    shares = {
        k: own["share_proved"] for k, own in enumerate(found["results"]) if "share_proved" in own
    }
    return Robustness._of(
        found, results, accuracy, outputs_of_classes=matching_of(found, data), shares_proved=shares
    )
