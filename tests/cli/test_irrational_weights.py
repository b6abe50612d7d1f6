"""BatchNormalization's factor and other roots are enclosed, so verdicts are about the true ones."""

import json
from fractions import Fraction
from math import isqrt

import numpy as np
import pytest
from conftest import VERDICTS
from networks import bounds, model, node, onnxruntime_outputs, pair_of_files, save, vnnlib

#: 1/√2 lies between these two decimals of 14 digits.
BELOW, ABOVE = "0.70710678118654", "0.70710678118655"
HALF_ROOT = Fraction(isqrt(2 * 10**120), 2 * 10**60)
SPELLINGS = {
    "BatchNormalization": lambda: None,
    "a division by a root": lambda: model(
        [node("Sqrt", "two", "r"), node("Div", "x r", "y")], {"two": [2]}, [1, 1]
    ),
    "a computed weight": lambda: model(
        [node("Sqrt", "half", "r"), node("MatMul", "one r", "w"), node("MatMul", "x w", "y")],
        {"half": [[0.5]], "one": [[1]]},
        [1, 1],
    ),
    "a computed bias": lambda: model(
        [node("Sqrt", "half", "r"), node("Add", "x r", "t"), node("Sub", "t one", "y")],
        {"half": [0.5], "one": [1]},
        [1, 1],
    ),
}


def normalised(source, result, name, width, **more):
    """A node, and its constants: each value over √2, unless others are given."""
    given = {"scale": 1, "bias": 0, "mean": 0, "variance": 1} | more
    constants = {
        f"{name}.{key}": np.broadcast_to(value, width).tolist() for key, value in given.items()
    }
    inputs = " ".join([source, *constants])
    return node("BatchNormalization", inputs, result, epsilon=1.0), constants


def small_classifier(hullproof, seed, inputs=2, widths=(6, 5)):
    random = np.random.default_rng(seed)
    nodes, constants, value = [], {}, "x"
    for k, width in enumerate(widths):
        norm, own = normalised(
            f"t{k}",
            f"n{k}",
            f"norm{k}",
            width,
            variance=random.uniform(0.1, 2, width),
            mean=random.normal(size=width),
            bias=random.normal(size=width),
        )
        nodes += [node("MatMul", f"{value} w{k}", f"t{k}"), norm, node("Relu", f"n{k}", f"r{k}")]
        constants |= own | {f"w{k}": random.normal(size=(inputs, width)).tolist()}
        inputs, value = width, f"r{k}"
    constants["last"] = random.normal(size=(inputs, 2)).tolist()
    return save(
        hullproof, model([*nodes, node("MatMul", f"{value} last", "y")], constants, ["n", 2])
    )


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_threshold_on_either_side_of_the_true_value(hullproof, spelling):
    proto = SPELLINGS[spelling]()
    network = save(hullproof, proto) if proto else VERDICTS / "bn.onnx"
    for threshold, verdict in ((BELOW, "violated"), (ABOVE, "holds")):
        conditions = vnnlib(hullproof, [(0, 1)], 1, f"(>= Y_0 {threshold})")
        assert hullproof.certified("verify", network, conditions)["verdict"] == verdict
        hullproof.run("check", "certificate.json", "--network", network, "--property", conditions)


def test_a_threshold_within_the_doubt_is_undecided(hullproof):
    for step in (0, 1):
        digits = HALF_ROOT * 10**60 // 1 + step
        conditions = vnnlib(hullproof, [(0, 1)], 1, f"(>= Y_0 0.{digits})")
        result = hullproof.run("verify", VERDICTS / "bn.onnx", conditions, status=3)
        assert "irrational weights" in result.stdout


def test_a_certificate_for_rounded_factors_is_not_about_the_file(hullproof):
    network, conditions = pair_of_files("bn")
    assert hullproof.certified("verify", network, conditions, "--precision", "float64")[
        "counterexample"
    ]
    forged = VERDICTS / "bn-float64-forged.json"
    result = hullproof.run(
        "check", forged, "--network", network, "--property", conditions, status=1
    )
    assert "rounded factors" in result.stdout
    assert (
        "needs --network"
        in hullproof.run("check", forged, "--property", conditions, status=2).stderr
    )


def test_the_doubt_cannot_be_dropped(hullproof):
    network, conditions = pair_of_files("bn")
    hullproof.certified("verify", network, conditions)
    document = json.loads((hullproof.folder / "certificate.json").read_text())
    del document["graph"]["nodes"][0]["doubt"]
    hullproof.write("sure.json", json.dumps(document))
    assert "doubt" in hullproof.run("check", "sure.json", "--network", network, status=1).stdout


def test_eval_says_within_what(hullproof):
    answer = hullproof.certified("eval", VERDICTS / "bn.onnx", hullproof.write("x.csv", "3\n"))
    assert (
        abs(Fraction(answer["outputs"][0][0]) - 3 * HALF_ROOT) < Fraction(answer["within"]) < 1e-20
    )
    assert "each value of the true network is within" in hullproof.verify()


def test_the_lipschitz_bounds_enclose_the_true_constant(hullproof):
    network = VERDICTS / "bn.onnx"
    lower, upper = bounds(hullproof.certified("audit", network)["lipschitz"])
    assert lower < HALF_ROOT < upper
    hullproof.run("audit", network, "--max-lipschitz", "0.70710678", status=1)
    hullproof.run("audit", network, "--max-lipschitz", "0.7071068")


def test_an_orthogonal_layer_of_irrational_weights_is_not_refuted(hullproof):
    norm, constants = normalised("t", "n", "norm", 4)
    nodes = [node("MatMul", "x w", "t"), norm, node("Relu", "n", "y")]
    weights = {"w": [[1, 1, -1, -1], [1, -1, -1, 1]]}
    network = save(hullproof, model(nodes, constants | weights, [1, 2]))
    hullproof.run("audit", network, "--expect", "orthogonal", status=3)
    hullproof.run("audit", network, "--expect", "orthogonal", "--tolerance", "1e-20")
    hullproof.run("audit", network, "--expect", "injective")


def test_an_exact_tie_is_not_decided_by_the_rounding(hullproof):
    # Both outputs are √6 · x: once as √2 · √3, and once as a root of its own.
    nodes = [node("Sqrt", name, f"r{name}") for name in "abc"]
    nodes += [node("Mul", "x ra", "t"), node("Mul", "t rb", "u"), node("Mul", "x rc", "v")]
    nodes.append(node("Concat", "u v", "y", axis=1))
    network = save(hullproof, model(nodes, {"a": [2], "b": [3], "c": [6]}, [1, 1]))
    points = hullproof.write("x.csv", "x,label\n1,0\n2,1\n")
    assert hullproof.answer("robust", network, points, "--eps", 0, status=3)["undecided"] == 2


def test_hulls_that_touch_only_with_the_true_weights_are_not_separable(hullproof):
    # The hidden value is |x| · √6 on both sides of 0, by two routes.
    nodes = [node("Sqrt", name, f"r{name}") for name in "abc"]
    nodes += [node("Mul", "x ra", "t"), node("Mul", "t rb", "u"), node("Mul", "x rc", "v")]
    nodes += [node("Neg", "v", "m"), node("Max", "u m", "s"), node("Add", "s one", "l")]
    constants = {"a": [2], "b": [3], "c": [6], "one": [1]}
    network = save(hullproof, model([*nodes, node("Relu", "l", "y")], constants, [1, 1]))
    points = hullproof.write("x.csv", "x,label\n1,a\n-1,b\n")
    answer = hullproof.certified("probe", network, points, status=3)
    assert answer["layers"][-1]["results"][0]["verdict"] == "undecided"


@pytest.mark.parametrize("seed", range(6))
def test_ordinary_networks_keep_their_answers(hullproof, seed):
    network = small_classifier(hullproof, seed)
    inputs = np.random.default_rng(seed).normal(size=(40, 2)).round(2)
    rows = [f"{a},{b},{k % 2}" for k, (a, b) in enumerate(inputs)]
    points = hullproof.write("x.csv", "\n".join(["a,b,label", *rows]))
    outputs = hullproof.certified("eval", network, points)["outputs"]
    expected = onnxruntime_outputs(hullproof, network, inputs)
    assert np.allclose([[float(Fraction(y)) for y in row] for row in outputs], expected, atol=1e-4)
    for layer in hullproof.certified("probe", network, points)["layers"]:
        assert layer["results"][0]["verdict"] == "overlapping"
    assert hullproof.certified("robust", network, points, "--eps", 0.1)["undecided"] == 0
    assert hullproof.certified("audit", network, points)["radii"]
    hullproof.run("check", "certificate.json", "--network", network, "--data", points)


def test_a_deep_network_gets_the_bits_that_it_needs(hullproof):
    network = small_classifier(hullproof, 0, widths=[8] * 40)
    answer = hullproof.certified("eval", network, hullproof.write("x.csv", "1,-1\n"))
    assert Fraction(answer["within"]) < 1e-12
