"""Verdicts are about a file as it stands: its clipping, its batch, its pools and its layers."""

from fractions import Fraction

import numpy as np
import pytest
from conftest import RELEASED, VERDICTS
from networks import layer, model, node, onnxruntime_outputs, save, typed_network, vnnlib

CLIP = VERDICTS / "clip.nnet"


@pytest.mark.parametrize("precision", ["real", "float32"])
@pytest.mark.parametrize(("name", "verdict"), [("holds", "violated"), ("violated", "holds")])
def test_verify_clips(hullproof, name, verdict, precision):
    conditions = VERDICTS / f"clip-{name}.vnnlib"
    answer = hullproof.certified("verify", CLIP, conditions, "--precision", precision)
    assert answer["verdict"] == verdict
    tie = hullproof.run("check", "certificate.json", "--network", CLIP, "--property", conditions)
    assert verdict in tie.stdout.splitlines()[-2]


def test_a_region_within_the_ranges_needs_no_clipping(hullproof):
    hullproof.certified("verify", CLIP, vnnlib(hullproof, [(0, 1)], 1, "(>= Y_0 1.5)"))
    assert "0 rectified units" in hullproof.verify()
    assert (
        "within the ranges" in hullproof.run("check", "certificate.json", "--network", CLIP).stdout
    )


def test_an_older_claim_past_the_ranges_is_not_about_the_file(hullproof):
    folder = RELEASED / "version-2"
    result = hullproof.run("check", folder / "verify-violated.json", "--network", CLIP, status=1)
    assert "the file clips inputs" in result.stdout
    points = hullproof.write("x.csv", "x\n-1\n3\n")
    hullproof.run("check", folder / "eval-clipped.json", "--network", CLIP, "--data", points)


def test_robust_clips(hullproof):
    files = (VERDICTS / "clip2.nnet", VERDICTS / "clip2.csv")
    assert hullproof.certified("robust", *files, "--eps", 0.1)["robust"] == 2
    hullproof.run("check", "certificate.json", "--network", files[0], "--data", files[1])
    for result in hullproof.certified("robust", *files, "--radius")["results"]:
        assert result["radius"]["upper"] is None


def test_clipping_is_not_injective_and_has_no_ray(hullproof):
    hullproof.certified("audit", CLIP, "--expect", "injective", status=1)
    assert hullproof.certified("audit", CLIP)["distance_squared"]["lower"] == "0"
    assert "clips" in hullproof.run("construct", "ray", VERDICTS / "clip2.nnet", status=2).stderr


def test_points_past_the_ranges_keep_their_own_distances(hullproof):
    points = hullproof.write("x.csv", "x,label\n2,a\n3,b\n")
    assert (
        hullproof.certified("probe", CLIP, points)["layers"][0]["results"][0]["verdict"]
        == "separable"
    )
    assert hullproof.certified("distances", CLIP, points)["distortion"]["largest"]["ratio"] == "0"


def whole(*values):
    return np.array(values, dtype="i8")


#: Each gives a row what it gives it alone while all values are small.
MIXING = {
    "a sum above 1e30": (
        [node("ReduceSum", "x zero", "s"), node("Sub", "s c", "t"), node("Relu", "t", "z")],
        {"zero": whole(0), "c": [1e30]},
    ),
    "the largest above 1e6": (
        [node("ReduceMax", "x", "s", axes=[0]), node("Sub", "s c", "t"), node("Relu", "t", "z")],
        {"c": [1e6]},
    ),
}


@pytest.mark.parametrize("name", MIXING)
def test_rows_that_interact_are_no_batch(hullproof, name):
    nodes, constants = MIXING[name]
    nodes = [*nodes, node("Add", "x z", "y")]
    fixed = save(hullproof, model(nodes, constants, [3, 2]))
    assert len(hullproof.certified("audit", fixed)["lipschitz"]["pair"]["first"]) == 6
    open_axis = save(hullproof, model(nodes, constants, ["n", 2]))
    assert "is no batch" in hullproof.run("audit", open_axis, status=2).stderr


def test_the_batch_rows_of_the_examples(hullproof):
    result = hullproof.run("audit", VERDICTS / "batch.onnx", "--max-lipschitz", 2, status=1)
    assert "FAILED" in result.stdout
    result = hullproof.run("audit", VERDICTS / "open-axis.onnx", "--max-lipschitz", 1, status=2)
    assert "axis 1" in result.stderr


def test_an_ending_across_rows_and_a_divisor_from_the_length_are_no_batch(hullproof):
    across = model([node("Neg", "x", "t"), node("Softmax", "t", "y", axis=0)], {}, ["n", 1])
    nodes = [node("Size", "x", "s"), node("Cast", "s", "f", to=1), node("Div", "x f", "y")]
    for proto in (across, model(nodes, {}, ["n", 1])):
        assert "is no batch" in hullproof.run("audit", save(hullproof, proto), status=2).stderr


@pytest.mark.parametrize("shape", [["n", 2], [5, 2], [2, "n"]])
def test_a_batch_behind_shape_arithmetic_is_one(hullproof, shape):
    nodes = [node("Transpose", "x", "t"), node("Shape", "t", "s"), node("Reshape", "t s", "r")]
    nodes += [node("Relu", "r", "z"), node("Transpose", "z", "y")]
    network = save(hullproof, model(nodes, {}, shape))
    points = hullproof.write("x.csv", "1,-2\n")
    assert hullproof.certified("eval", network, points)["outputs"] == [["1", "0"]]


def windows():
    for pad in ("SAME_UPPER", "SAME_LOWER"):
        for kernel, stride in ((1, 2), (1, 3), (1, 4), (1, 6), (2, 4), (2, 6), (3, 2)):
            attributes = {"auto_pad": pad, "kernel_shape": [kernel], "strides": [stride]}
            yield from ((kind, 17, attributes) for kind in ("MaxPool", "AveragePool", "Conv"))
        yield "MaxPool", 17, {"auto_pad": pad, "kernel_shape": [2], "dilations": [3]}
    for opset in (17, 19):
        for counted in (0, 1):
            pool = {"kernel_shape": [3], "strides": [2], "pads": [1, 1], "ceil_mode": 1}
            yield "AveragePool", opset, pool | {"count_include_pad": counted}


def test_a_window_agrees_with_onnxruntime_or_is_refused(hullproof):
    inputs = np.arange(1.0, 13)[None]
    np.save(hullproof.folder / "x.npy", inputs)
    refused = 0
    for kind, opset, attributes in windows():
        weights = {"w": [[[1] * attributes["kernel_shape"][0]]]} if kind == "Conv" else {}
        only = node(kind, " ".join(["x", *weights]), "y", **attributes)
        network = save(hullproof, model([only], weights, [1, 1, 12], opset=opset))
        try:
            (outputs,) = hullproof.answer("eval", network, "x.npy")["outputs"]
        except AssertionError as error:
            assert "runtimes differ" in str(error)
            refused += 1
            continue
        (expected,) = onnxruntime_outputs(hullproof, network, inputs)
        assert np.allclose([float(Fraction(y)) for y in outputs], expected), (kind, attributes)
    assert 10 < refused < 30


def test_a_collision_must_be_of_inputs(hullproof):
    hullproof.certified("audit", VERDICTS / "identity.json", "--expect", "injective", status=3)
    for second in ([[1, 1]], [[1, 0], [2, 0]], [[1, 0], [0, -1]]):
        network = typed_network(hullproof, layer([[1], [-1]]), layer(second))
        pair = hullproof.certified("audit", network, "--expect", "injective", status=1)["collision"]
        first, other = (Fraction(pair[side][0]) for side in ("first", "second"))
        images = [np.maximum(np.dot(second, [max(x, 0), max(-x, 0)]), 0) for x in (first, other)]
        assert first != other and list(images[0]) == list(images[1])


def test_parallel_rectifiers_are_probed_each_by_its_name(hullproof):
    files = (VERDICTS / "parallel.onnx", VERDICTS / "parallel.csv")
    layers = hullproof.certified("probe", *files)["layers"]
    assert {one["name"]: one["results"][0]["verdict"] for one in layers} == {
        "input": "separable",
        "dead": "overlapping",
        "live": "separable",
    }
    hullproof.run("check", "certificate.json", "--network", files[0], "--data", files[1])


def test_the_report_of_a_part_is_undecided(hullproof):
    lines = ["(declare-const X_0 Real)", "(declare-const Y_0 Real)", "(assert (> Y_0 7))"]
    lines.append("(assert (or (and (>= X_0 0) (<= X_0 1)) (and (>= X_0 6) (<= X_0 7))))")
    files = (VERDICTS / "leaky.onnx", hullproof.write("p.vnnlib", "\n".join(lines)))
    answer = hullproof.certified("verify", *files, "--precision", "float32", status=3)
    assert (answer["regions_proved"], answer["regions"]) == (1, 2)
    hullproof.run("report", "certificate.json", "-o", "page.html")
    page = (hullproof.folder / "page.html").read_text()
    assert "Undecided: 1 of 2 boxes" in page and "property holds" not in page
