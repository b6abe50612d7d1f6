"""--export: the file is the certified network, and a float run of it classifies the points."""

import json
from fractions import Fraction

import onnx
import pytest
from conftest import ROOT
from networks import bounds, onnxruntime_outputs
from onnx import numpy_helper

SPIRALS = ROOT / "cases" / "two-spirals" / "points.csv"
XOR = '0,0,"<a> & é"\n1,1,"<a> & é"\n0,1,b\n1,0,b\n'


def export(hullproof, *arguments):
    """The answer, once the file is known to hold the certificate's network."""
    answer = hullproof.certified("prove", *arguments, "--export", "net.onnx")
    hullproof.run("check", "certificate.json", "--network", "net.onnx")
    onnx.checker.check_model(onnx.load(hullproof.folder / "net.onnx"), full_check=True)
    return answer


def assert_onnxruntime_classifies(hullproof):
    points = json.loads((hullproof.folder / "certificate.json").read_text())["points"]
    rows = []
    for row in points["rows"]:
        numerators, _, denominator = row.partition("/")
        rows.append([int(n) / int(denominator or 1) for n in numerators.split()])
    (entry,) = onnx.load(hullproof.folder / "net.onnx").metadata_props
    assert json.loads(entry.value) == points["classes"]
    winners = onnxruntime_outputs(hullproof, "net.onnx", rows).argmax(axis=1)
    assert winners.tolist() == [int(label) for label in points["labels"].split()]


def assert_exactly_orthogonal(weights):
    fractions = [[Fraction(value) for value in column] for column in weights.T.tolist()]
    scale = max(value.denominator for column in fractions for value in column)
    columns = [
        {k: int(value * scale) for k, value in enumerate(column) if value} for column in fractions
    ]
    for i, first in enumerate(columns):
        for j, second in enumerate(columns[: i + 1]):
            assert (
                sum(first[k] * second[k] for k in first.keys() & second.keys())
                == (i == j) * scale**2
            )


@pytest.mark.parametrize("name", ["two spirals", "iris.data", "ionosphere.data", "banknote.csv"])
def test_orthogonal_cascades(hullproof, request, name):
    path = (
        SPIRALS if name == "two spirals" else request.getfixturevalue("real_data") / "points" / name
    )
    answer = export(hullproof, path, "--orthogonal")
    assert answer["export"]["unsafe_points"] == 0
    depth = len(answer["hidden_units"])
    assert depth == 2 or name != "two spirals"
    stored = {
        t.name: numpy_helper.to_array(t)
        for t in onnx.load(hullproof.folder / "net.onnx").graph.initializer
    }
    for k in range(depth):
        assert_exactly_orthogonal(stored[f"layer{k + 1}.weight"])
    audit = json.loads(
        hullproof.run("audit", "net.onnx", "--expect", "orthogonal", "--json").stdout
    )
    assert bounds(audit["distance_squared"]) == (Fraction(1, 2**depth), 1)
    assert_onnxruntime_classifies(hullproof)


def test_class_names_stay_text(hullproof):
    answer = export(hullproof, hullproof.write("xor.csv", XOR))
    assert answer["export"] == {
        "file": "net.onnx",
        "precision": "float32",
        "unsafe_points": 0,
    }
    assert (
        "line 1: " in (text := hullproof.run("eval", "net.onnx", "xor.csv").stdout)
        and "-> <a> & é" in text
    )
    assert_onnxruntime_classifies(hullproof)


def test_a_gap_below_float32_is_exported_as_float64(hullproof):
    path = hullproof.write("thin.csv", "1048576,a\n1048576.125,b\n")
    assert export(hullproof, path)["export"] == {
        "file": "net.onnx",
        "precision": "float64",
        "unsafe_points": 0,
    }
    assert_onnxruntime_classifies(hullproof)


def test_an_unsafe_run_is_reported(hullproof):
    path = hullproof.write("thin.csv", "1125899906842624,a\n1125899906842625,b\n0,a\n")
    assert export(hullproof, path)["export"]["unsafe_points"] == 2


def test_weights_that_no_float_holds_are_not_exported(hullproof):
    path = hullproof.write("thin.csv", "1,a\n1.0000000000000000000000001,b\n")
    result = hullproof.run(
        "prove", path, "--export", "net.onnx", "-o", "certificate.json", status=2
    )
    assert "net.onnx is not written" in result.stderr
    assert not (hullproof.folder / "net.onnx").exists()
    assert "classifies" in hullproof.verify()


@pytest.mark.parametrize("arguments", [["sonar.csv"], ["wdbc.data", "--label", 2, "--ignore", 1]])
def test_thin_margins(hullproof, real_data, arguments):
    assert (
        export(hullproof, real_data / "points" / arguments[0], *arguments[1:])["export"][
            "unsafe_points"
        ]
        == 0
    )
    assert_onnxruntime_classifies(hullproof)


def test_float_runs_are_certified_only_with_an_export(hullproof):
    path = hullproof.write("xor.csv", XOR)
    export(hullproof, path)
    assert "In every float32 run, the output of its class is the one largest" in hullproof.verify()
    hullproof.certified("prove", path)
    assert "float32" not in hullproof.verify()
