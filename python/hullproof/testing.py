"""Assertions for pytest. Each passes only with a proof, and a failure shows the counterexample."""

import decimal
import unicodedata
from collections.abc import Hashable, Iterable
from fractions import Fraction
from typing import Any

from hullproof import _exact
from hullproof._audit import Audit, InputPair, audit
from hullproof._data import Labels
from hullproof._display import decimal_of
from hullproof._exact import ArrayLike, Number
from hullproof._findings import Finding
from hullproof._local_audit import RegionAudit, Stretch, audit_region
from hullproof._nearness import Eps
from hullproof._network import NetworkLike, Precision
from hullproof._outputs import Comparison, compare
from hullproof._points import Separation, separate
from hullproof._property import PropertyLike
from hullproof._ranges import OutputRange, output_range
from hullproof._regions import Counterexample, Robustness, Verification, robust, verify
from hullproof._two_runs import Verdicts, equivalent, monotone

__tracebackhide__ = True


def _shown(value: Fraction) -> str:
    if max(abs(value.numerator), value.denominator) < 10**12:
        return str(value)
    return f"~{float(value)!r}" if abs(value) < 10**300 else "~inf"


def _bound(value: Fraction, rounding: str) -> str:
    """Twelve digits, rounded so that the bound is still one."""
    return decimal_of(value, rounding, 12)


def _label(label: Hashable) -> str:
    """An accent that is typed apart is escaped, or two labels would print alike."""
    return repr(label) if unicodedata.is_normalized("NFC", repr(label)) else ascii(label)


def _vector(values: Iterable[Fraction]) -> str:
    return "[" + ", ".join(map(_shown, values)) + "]"


def _inputs(pair: InputPair) -> str:
    return f"the inputs {_vector(pair.first)} and {_vector(pair.second)}"


def _evidence(finding: Finding) -> str:
    if finding.common_point:
        first, second = (
            " + ".join(f"{_shown(weight)} * row {row}" for row, weight in side.items())
            for side in finding.common_point
        )
        return f"overlap: {first} == {second}"
    return f"are separated by {finding.hyperplane}" if finding.hyperplane else "are undecided"


def _require(verdict: str, separation: Separation) -> Separation:
    for finding in separation.results:
        if finding.verdict != verdict:
            second = "the rest" if finding.second is None else _label(finding.second)
            raise AssertionError(f"{_label(finding.first)} and {second} {_evidence(finding)}")
    return separation


def assert_separable(points: ArrayLike, labels: Labels, **options: Any) -> Separation:
    """Every pair of classes is linearly separable. The options are those of `separate`."""
    return _require("separable", separate(points, labels, **options))


def assert_overlapping(points: ArrayLike, labels: Labels, **options: Any) -> Separation:
    """No pair of classes is linearly separable. The options are those of `separate`."""
    return _require("overlapping", separate(points, labels, **options))


def _names_region(options: dict[str, Any]) -> bool:
    return any(options.get(key) is not None for key in ("box", "range", "eps", "hulls"))


def assert_lipschitz(
    network: NetworkLike, constant: Fraction | float | str, **options: Any
) -> Audit | RegionAudit:
    """In real arithmetic, no distance grows by more than this factor.

    The options are those of `audit_region` if they name a region, and else those of `audit`.
    """
    limit = _exact.number(constant)
    if limit < 0:
        raise ValueError("a Lipschitz constant cannot be negative")
    found: Audit | RegionAudit
    if _names_region(options):
        found = audit_region(network, max_lipschitz=limit, **options)
    else:
        found = audit(network, **options)
    own: Audit | Stretch = found.overall if isinstance(found, RegionAudit) else found
    if own.steepest and own.steepest.ratio > limit**2:
        raise AssertionError(
            f"not {constant}-Lipschitz: the squared distance of {_inputs(own.steepest)} "
            f"grows by the factor {_shown(own.steepest.ratio)}"
        )
    square = own.lipschitz_squared.upper if own.lipschitz_squared else None
    if square is None or square > limit**2:
        known = "; ".join(["has no upper bound", *found.notices])
        if own.lipschitz and own.lipschitz.upper is not None:
            lower = _bound(own.lipschitz.lower, decimal.ROUND_FLOOR)
            known = f"lies in [{lower}, {_bound(own.lipschitz.upper, decimal.ROUND_CEILING)}]"
        raise AssertionError(f"undecided: the Lipschitz constant {known}")
    return found


def _require_decided(decided: tuple[bool | None, str], found: Audit) -> Audit:
    holds, reason = decided
    if holds is None:
        raise AssertionError(f"undecided: {reason}")
    if not holds and found.collision:
        raise AssertionError(f"the hidden layers map {_inputs(found.collision)} to one image")
    if not holds:
        raise AssertionError(f"{reason}, if layers count from 1" if "layer" in reason else reason)
    return found


def assert_orthogonal(network: NetworkLike, **options: Any) -> Audit:
    """Every hidden layer is exactly orthogonal and bidirectional."""
    found = audit(network, **options)
    for index, layer in enumerate(found.layers[: found.hidden_layers]):
        if found._orthogonal[0] is False and not layer.orthogonal:
            fault = (
                f"has |WW^T - I|^2 = {_shown(layer.penalty)}"
                if layer.penalty
                else "is not bidirectional"
            )
            raise AssertionError(f"layer {index} {fault}")
    return _require_decided(found._orthogonal, found)


def assert_injective(network: NetworkLike, **options: Any) -> Audit | RegionAudit:
    """The hidden layers map no two inputs to one image. The options are as in assert_lipschitz."""
    if _names_region(options):
        local = audit_region(network, **options)
        if local.overall.injective is False and (pair := local.overall.flattest):
            raise AssertionError(f"the hidden layers map {_inputs(pair)} to one image")
        if not local.overall.injective:
            raise AssertionError("undecided: no share of a distance is proved to be kept")
        return local
    found = audit(network, **options)
    return _require_decided(found._injective, found)


def assert_outputs(
    network: NetworkLike,
    inputs: ArrayLike,
    outputs: ArrayLike,
    precision: Precision,
    **options: Any,
) -> Comparison:
    """The outputs are within the rounding bound of a run in this precision."""
    found = compare(network, inputs, outputs, precision, **options)
    if found.outside and found.worst:
        row, output, given, exact, bound = found.worst
        raise AssertionError(
            f"output {output} of row {row} is {_shown(given)}, not {_shown(exact)}; "
            f"{precision} explains an error of {_bound(bound, decimal.ROUND_CEILING)} at most"
            + "".join(f"\nnote: {notice}" for notice in found.notices)
        )
    if not found.passed:
        raise AssertionError(f"undecided: {precision} may overflow, or the time ran out")
    return found


def _witness(found: Counterexample) -> str:
    more = f" and {len(found.input) - 20} more values" if len(found.input) > 20 else ""
    run = " in floats" if found.in_floats else ""
    return f"the input {_vector(found.input[:20])}{more} gives {_vector(found.output)}{run}"


def assert_property(network: NetworkLike, property: PropertyLike, **options: Any) -> Verification:
    """The Property, or that of a VNN-LIB file, holds. The options are those of `verify`."""
    found = verify(network, property, **options)
    if found.counterexample:
        raise AssertionError(f"violated: {_witness(found.counterexample)}")
    if not found:
        raise AssertionError(f"undecided: {found.cause}")
    return found


def assert_robust(
    network: NetworkLike,
    points: ArrayLike,
    labels: Labels | None,
    eps: Eps,
    *,
    accuracy: Number = 1,
    **options: Any,
) -> Robustness:
    """At least the share `accuracy` of the points is robust. The options are those of `robust`."""
    share = _exact.number(str(accuracy))
    if not 0 <= share <= 1:
        raise ValueError("accuracy is a share, from 0 to 1")
    found = robust(network, points, labels, eps, **options)
    if found.accuracy.upper < share:
        first = next(one for one in found.results if one.verdict in ("broken", "misclassified"))
        where = f"row {first.rows[0]}" if len(first.rows) == 1 else _label(first.label)
        evidence = f": {_witness(first.counterexample)}" if first.counterexample else ""
        raise AssertionError(f"{found._headline()}; {where} is {first.verdict}{evidence}")
    if found.accuracy.lower < share:
        raise AssertionError(f"undecided: {found._headline()}")
    return found


def assert_output_range(
    network: NetworkLike, least: Number | None = None, most: Number | None = None, **options: Any
) -> OutputRange:
    """Every output stays from `least` to `most`. The options are those of `output_range`."""
    if least is None and most is None:
        raise ValueError("give least, most or both")
    found = output_range(network, **options)
    ends = [
        (k, sign, sign * _exact.number(limit), end)
        for k, own in enumerate(found.outputs)
        for sign, limit, end in ((-1, least, own.least), (1, most, own.greatest))
        if limit is not None
    ]
    for k, sign, limit, end in ends:
        reached = end.lower if sign > 0 else end.upper
        if reached is not None and sign * reached > limit:
            where = _vector((end.input or [])[:20])
            raise AssertionError(f"output {k} reaches {_shown(reached)} at the input {where}")
    for k, sign, limit, end in ends:
        bound = end.upper if sign > 0 else end.lower
        if bound is None or sign * bound > limit:
            raise AssertionError(f"undecided: output {k} may pass the limit; try a smaller gap")
    return found


def _require_holding(found: Verdicts) -> Verdicts:
    if runs := found.counterexample:
        first = _witness(Counterexample(runs.input, runs.output, False))
        second = _witness(Counterexample(runs.other_input, runs.other_output, False))
        if runs.other_input == runs.input:
            second = f"it gives {_vector(runs.other_output)}"
        raise AssertionError(f"violated: {first}, and in the other run {second}")
    if not found:
        raise AssertionError(f"undecided: {found.cause}")
    return found


def assert_equivalent(
    network: NetworkLike,
    other: NetworkLike,
    points: ArrayLike = None,
    labels: Labels | None = None,
    **options: Any,
) -> Verdicts:
    """The two agree on a region. The options are those of `equivalent`."""
    return _require_holding(equivalent(network, other, points, labels, **options))


def assert_monotone(
    network: NetworkLike, points: ArrayLike = None, labels: Labels | None = None, **options: Any
) -> Verdicts:
    """No output falls as `input` rises. The options are those of `monotone`."""
    return _require_holding(monotone(network, points, labels, **options))
