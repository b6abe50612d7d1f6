"""Nearly orthogonal layers: --tolerance, in orthogonalize and in audit."""

from fractions import Fraction

import numpy as np
import pytest
from exact_networks import decoded
from networks import TRICKY, layer, onnxruntime_outputs, typed_network
from reference_values import identity, squared_distance, times, transpose


def nearly_orthogonal(units, inputs, seed=0):
    """As a framework keeps it: orthonormal rows or columns, rounded to float32."""
    normal = np.random.default_rng(seed).normal(size=(max(units, inputs), min(units, inputs)))
    columns = np.linalg.qr(normal)[0].astype(np.float32)
    return [
        [Fraction(w) for w in unit] for unit in (columns.T if units < inputs else columns).tolist()
    ]


def require_repaired(hullproof, answer, index, original):
    """The layer is orthogonal by plain algebra, and as near to the file's as the answer says."""
    repaired = decoded(hullproof).layers[index]
    a = repaired.gram_factor()
    assert times(transpose(a), a) == identity(repaired.inputs)
    (fields,) = (one for one in answer["layers"] if one["layer"] == index + 1)
    padded = [unit + [0] * (repaired.inputs - len(unit)) for unit in original]
    assert 0 < sum(map(squared_distance, padded, repaired.given)) <= Fraction(fields["change"]) ** 2
    return fields


@pytest.mark.parametrize("activation", ["relu", "bidirectional", "linear"])
@pytest.mark.parametrize(("units", "inputs"), [(2, 2), (6, 6), (7, 3), (3, 1)])
def test_the_width_stays(hullproof, units, inputs, activation):
    weights = nearly_orthogonal(units, inputs)
    network = typed_network(hullproof, layer(weights, activation))
    answer = hullproof.certified("orthogonalize", network, "--tolerance", "1e-10")
    fields = require_repaired(hullproof, answer, 0, weights)
    assert fields["added_units"] == 0 and Fraction(fields["change"]) < 1e-6


@pytest.mark.parametrize("signs", [(1, -1), (-1, -1), (-1, 1)])
def test_reflections_and_half_turns(hullproof, signs):
    weights = [[signs[0] * Fraction("1.0000001"), 0], [Fraction("1e-9"), signs[1]]]
    network = typed_network(hullproof, layer(weights))
    answer = hullproof.certified("orthogonalize", network, "--tolerance", "1e-10")
    assert Fraction(require_repaired(hullproof, answer, 0, weights)["change"]) < 2e-7


def test_too_few_units_gain_some(hullproof):
    weights = nearly_orthogonal(2, 5)
    network = typed_network(hullproof, layer(weights), layer([[1, 2]], "linear"))
    answer = hullproof.certified("orthogonalize", network, "--tolerance", "1e-10")
    fields = require_repaired(hullproof, answer, 0, weights)
    assert fields["added_units"] >= 3 and Fraction(fields["change"]) < 1e-6


def test_the_export_computes_nearly_the_same(hullproof):
    first, second = nearly_orthogonal(4, 3), nearly_orthogonal(8, 8, seed=1)
    read_out = layer([list(range(16))], "linear")
    hidden = layer(first, "bidirectional", bias=[1, 0, -1, 0.5]), layer(second, "bidirectional")
    network = typed_network(hullproof, *hidden, read_out)
    answer = hullproof.certified(
        "orthogonalize", network, "--tolerance", "1e-10", "--export", "exact.onnx"
    )
    assert answer["export"]["precision"] == "float32" and len(answer["layers"]) == 2
    hullproof.run("check", "certificate.json", "--network", "exact.onnx")
    hullproof.run("audit", "exact.onnx", "--expect", "orthogonal")
    inputs = z = np.random.default_rng(2).normal(size=(5, 3))
    for weights, bias in (first, [1, 0, -1, 0.5]), (second, 0):
        t = z @ np.array(weights, dtype=float).T + bias
        z = np.maximum(np.hstack([t, -t]), 0)
    outputs = onnxruntime_outputs(hullproof, "exact.onnx", inputs)
    assert np.allclose(outputs[:, 0], z @ np.arange(16), rtol=1e-4)


@pytest.mark.parametrize(
    ("tolerance", "message"),
    [("1e-3", "the nearest has the penalty 9"), ("1", "below 1"), ("-1", "at least 0")],
)
def test_no_repair(hullproof, tolerance, message):
    network = typed_network(hullproof, layer([[2]]))
    result = hullproof.run("orthogonalize", network, f"--tolerance={tolerance}", status=2)
    assert message in result.stderr


def test_audit_decides_a_tolerance_exactly(hullproof):
    network = typed_network(hullproof, layer([["1.5"]], "bidirectional"), layer([[1, 1]], "linear"))
    audit = ["audit", network, "--expect", "orthogonal", "--tolerance"]
    assert "PASSED" in hullproof.run(*audit, "25/16").stdout
    assert (
        "has the penalty 25/16" in hullproof.run(*audit, "1.5624999999999999999", status=1).stdout
    )
    assert "needs --expect" in hullproof.run("audit", network, "--tolerance", 1, status=2).stderr
    typed_network(hullproof, layer([[1]]), layer([[1]], "linear"))
    assert "not bidirectional" in hullproof.run(*audit, 1, status=1).stdout


def test_a_rounded_rotation(hullproof):
    audit = ["audit", TRICKY / "rounded-rotation.onnx", "--expect", "orthogonal"]
    hullproof.run(*audit, status=1)
    hullproof.run(*audit, "--tolerance", "1e-12")
    hullproof.certified("orthogonalize", audit[1], "--tolerance", "1e-12")
    hullproof.run("audit", "certificate.json", "--expect", "orthogonal")
