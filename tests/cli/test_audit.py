"""The audit command. The checker proves every bound, so these test that the bounds are good."""

import json
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pytest
from networks import TRICKY, bounds, layer, typed_network


def audited_layer(hullproof, *arguments, **options):
    return hullproof.certified("audit", typed_network(hullproof, layer(*arguments, **options)))[
        "layers"
    ][0]


def test_tricky_answers(hullproof):
    expected = json.loads((TRICKY / "expected.json").read_text())
    for name in ("two-relus.onnx", "close-singular-values.onnx"):
        constant = Fraction(expected[name]["lipschitz"])
        assert bounds(hullproof.certified("audit", TRICKY / name)["lipschitz"]) == (
            constant,
            constant,
        )
    for name in ("rounded-rotation.onnx", "hadamard.onnx", "collapsed.onnx"):
        (answer,) = hullproof.certified("audit", TRICKY / name)["layers"]
        assert {key: answer[key] for key in expected[name]} == expected[name]


@pytest.mark.parametrize("shape", [(1, 1), (3, 7), (7, 3), (12, 12), (40, 25)])
@pytest.mark.parametrize("scale", [1, 1e-150, 1e150])
def test_singular_values_are_enclosed_tightly(hullproof, shape, scale):
    weights = np.random.default_rng(sum(shape)).normal(size=shape)
    answer = audited_layer(hullproof, weights * scale, "linear")
    singular = np.linalg.svd(weights, compute_uv=False)
    least = singular[-1] if shape[0] >= shape[1] else 0
    assert [float(v) / scale for v in bounds(answer["singular_values"])] == pytest.approx(
        [least, singular[0]], rel=1e-7
    )
    assert answer["injective"] == (shape[0] >= shape[1])
    # The checker proves the squares; their roots must be rounded outwards.
    roots, squares = bounds(answer["singular_values"]), bounds(answer["eigenvalues"])
    assert roots[0] ** 2 <= squares[0] <= squares[1] <= roots[1] ** 2


def test_rank_is_decided_beyond_doubles(hullproof):
    nearly = audited_layer(hullproof, [[1, 1], [1, "1." + "0" * 39 + "1"]], "bidirectional")
    assert nearly["injective"] is True
    weights = np.random.default_rng(0).integers(-9, 10, (30, 19)) @ np.random.default_rng(
        1
    ).integers(-9, 10, (19, 20))
    assert audited_layer(hullproof, weights, "bidirectional")["injective"] is False


@pytest.mark.parametrize(
    ("weights", "options", "orthogonal", "injective"),
    [
        ([[1, 0], [0, 1]], {}, False, False),
        ([["3/5"], ["-4/5"], ["4/5"], ["-3/5"]], {"bias": [1, 2, -2, -1]}, True, True),
        ([[1], [-1]], {"bias": [0, -1]}, False, False),
        ([[1], [-1]], {"bias": [0, 1]}, False, None),
        ([[1, 0], [0, 1], [-1, -1]], {}, False, False),
        ([[0, 0]], {}, False, False),
        ([[2, 1], [1, 1]], {"activation": "leaky", "slope": 0.1}, False, True),
        ([[1]], {"activation": "leaky", "slope": -1}, False, None),
    ],
)
def test_kinds_of_layer(hullproof, weights, options, orthogonal, injective):
    answer = audited_layer(hullproof, weights, **options)
    assert (answer["orthogonal"], answer["injective"]) == (orthogonal, injective)


def test_penalty_and_projector(hullproof):
    answer = audited_layer(hullproof, [["3/5", "4/5", 0], [0, 0, 1]], "bidirectional")
    assert (answer["penalty"], answer["projector_rank"]) == ("1", 2)
    answer = audited_layer(hullproof, np.diag([2, 1, 1]), "linear")
    assert (answer["penalty"], answer["projector_rank"]) == ("9", None)


@pytest.mark.parametrize("seed", range(12))
def test_random_networks_are_bounded_closely(hullproof, seed):
    rng = np.random.default_rng(seed)
    kinds = [
        {},
        {"activation": "leaky", "slope": [0.2, -0.5, 3][seed % 3]},
        {"activation": "bidirectional"},
        {"activation": "linear"},
    ]
    layers, width = [], int(rng.integers(1, 6))
    for depth in range(3):
        kind = kinds[rng.integers(4)] if depth < 2 or seed % 2 else kinds[3]
        units = int(rng.integers(3, 7))
        weights = rng.normal(size=(units, width)) * 10.0 ** rng.integers(-3, 4)
        weights[0] *= seed % 4 != 0  # A dead unit.
        layers.append(
            layer(
                weights,
                bias=(rng.normal(size=units) * np.abs(weights).max()).tolist(),
                **kind,
            )
        )
        width = units * (2 if kind is kinds[2] else 1)
    answer = hullproof.certified("audit", typed_network(hullproof, *layers))["lipschitz"]
    lower, upper = bounds(answer)
    assert 0 < lower <= upper <= Fraction(answer["product_of_norms"])
    if all(each["activation"] != "bidirectional" for each in layers):
        assert upper < Fraction(answer["product_of_norms"])


def test_one_hidden_layer_reaches_its_constant(hullproof):
    # With independent units every pattern occurs, and with positive weights the best is all on.
    first, second = np.array([[3, 1, 0], [1, 2, 1]]), np.array([[1, 5]])
    network = typed_network(hullproof, layer(first), layer(second, "linear"))
    lower, upper = bounds(hullproof.certified("audit", network)["lipschitz"])
    assert lower**2 <= 210 <= upper**2 and upper / lower < 1 + 1e-6


def test_a_constant_network(hullproof):
    network = typed_network(hullproof, layer([[1]]), layer([[0], [0]], "linear", bias=[1, 2]))
    assert bounds(
        hullproof.certified("audit", network, hullproof.write("p.csv", "1\n"))["lipschitz"]
    ) == (0, 0)


def test_expectations_set_the_exit_status(hullproof):
    # The constant is 1, as the two hinges never rise together, but no multipliers prove that.
    loose = hullproof.write(
        "loose.json",
        json.dumps({"layers": [layer([[1], [-1]], bias=[-1, -1]), layer([[1, -1]], "linear")]}),
    )
    for network, options, status in [
        (TRICKY / "two-relus.onnx", ["--max-lipschitz", "5"], 0),
        (TRICKY / "two-relus.onnx", ["--max-lipschitz", "4.999999999999"], 1),
        (loose, ["--max-lipschitz", "1.5"], 3),
        (
            TRICKY / "hadamard.onnx",
            ["--expect", "orthogonal,injective", "--max-lipschitz", "1"],
            0,
        ),
        (TRICKY / "rounded-rotation.onnx", ["--expect", "injective"], 0),
        (TRICKY / "rounded-rotation.onnx", ["--expect", "orthogonal"], 1),
        (TRICKY / "collapsed.onnx", ["--expect", "injective"], 1),
        (loose, ["--expect", "orthogonal"], 1),
    ]:
        hullproof.certified("audit", network, *options, "--junit", "report.xml", status=status)
        report = ElementTree.parse(hullproof.folder / "report.xml")
        assert len(report.findall(".//failure")) == (status == 1)
        assert len(report.findall(".//error")) == (status == 3)
    for options in (
        ["--max-lipschitz", "big"],
        ["--max-lipschitz", "-1"],
        ["--expect", "round"],
    ):
        assert options[0] in hullproof.run("audit", loose, *options, status=2).stderr


def test_no_time_gives_no_guess(hullproof):
    answer = hullproof.certified(
        "audit", TRICKY / "gemm-attributes.onnx", "--time-limit", 0, status=3
    )
    assert answer["lipschitz"]["upper"] is None


def test_a_misclassified_point_gets_no_radius(hullproof):
    network = typed_network(hullproof, layer([[1], [-1]], "linear"), classes=["up", "down"])
    points = hullproof.write("p.csv", "3,up\n-3,up\n-3,down\n")
    radii = hullproof.certified("audit", network, points)["radii"]
    assert [Fraction(radius) > 0 for radius in radii] == [True, False, True]


def test_a_printed_radius_is_rounded_down(hullproof):
    network = typed_network(hullproof, layer([[1], [-1]], "linear"))
    points = hullproof.write("p.csv", "0.99999996\n")
    printed = hullproof.run("audit", network, points).stdout.partition("least ")[2].split()[0]
    assert Fraction("0.99") < Fraction(printed) <= Fraction("0.99999996")


def test_radii_and_the_separating_layer(hullproof):
    # The outputs are 1 − |x| and |x| − 1, so the class changes at distance ||x| − 1|.
    network = typed_network(
        hullproof,
        layer([[1]], "bidirectional"),
        layer([[-1, -1], [1, 1]], "linear", bias=[1, -1]),
        classes=["in", "out"],
    )
    points = hullproof.write("p.csv", "-3,out\n0,in\n1,out\n5,out\n")
    answer = hullproof.certified("audit", network, "--data", points)
    assert answer["correct"] == 3
    for radius, true in zip(answer["radii"], [2, 1, 0, 4], strict=True):
        assert true * 0.7 <= Fraction(radius) <= true
    assert answer["separability"] == [
        {"first": "in", "second": "out", "verdict": "separable", "layer": 1}
    ]
    hullproof.run("check", "certificate.json", "--data", points, "--network", network)
    answer = hullproof.certified("audit", network, hullproof.write("q.csv", "1,in\n1,out\n"))
    assert answer["separability"][0]["verdict"] == "overlapping"


def test_the_certificate_does_not_depend_on_threads(hullproof):
    for threads in (1, 2):
        hullproof.run(
            "audit",
            TRICKY / "constant-first.onnx",
            "--threads",
            threads,
            "-o",
            f"{threads}.json",
        )
    assert (hullproof.folder / "1.json").read_bytes() == (hullproof.folder / "2.json").read_bytes()


def test_real_networks(hullproof, real_data):
    known = {
        "acasxu_1_1": (91, 88300),
        "acasxu_2_9": (85.8, 249100),
        "mnist2x10": (332.2, 433.4),
        "mnist2x5_sigmoid": (200, 320.7),
    }
    for path in sorted((real_data / "networks").iterdir()):
        lower, upper = bounds(
            json.loads(hullproof.run("audit", path, "--json").stdout)["lipschitz"]
        )
        sampled, optimum = known.get(path.name.removesuffix(".onnx"), (0, 1e7))
        assert sampled < lower <= upper < optimum, path.name
