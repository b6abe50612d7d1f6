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
from hullproof._network import NetworkLike, Precision
from hullproof._outputs import Comparison, compare
from hullproof._points import Separation, separate
from hullproof._property import PropertyLike
from hullproof._regions import Counterexample, Robustness, Verification, robust, verify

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


def assert_lipschitz(
    network: NetworkLike, constant: Fraction | float | str, **options: Any
) -> Audit:
    """In real arithmetic, no Euclidean distance grows by more than this factor."""
    limit = _exact.number(constant)
    if limit < 0:
        raise ValueError("a Lipschitz constant cannot be negative")
    found = audit(network, **options)
    if found.steepest and found.steepest.ratio > limit**2:
        raise AssertionError(
            f"not {constant}-Lipschitz: the squared distance of {_inputs(found.steepest)} "
            f"grows by the factor {_shown(found.steepest.ratio)}"
        )
    if not found.lipschitz_squared or found.lipschitz_squared.upper > limit**2:
        known = "; ".join(["has no upper bound", *found.notices])
        if found.lipschitz:
            lower = _bound(found.lipschitz.lower, decimal.ROUND_FLOOR)
            known = f"lies in [{lower}, {_bound(found.lipschitz.upper, decimal.ROUND_CEILING)}]"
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


def assert_injective(network: NetworkLike, **options: Any) -> Audit:
    """The hidden layers map no two inputs to one image."""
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
    labels: Labels,
    eps: Number,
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
