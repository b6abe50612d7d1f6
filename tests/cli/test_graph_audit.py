"""audit and report on networks that are no chains. The checker proves every bound, so these test
that the bounds are good."""

import json
from fractions import Fraction

import numpy as np
import pytest
from networks import bounds, exact_outputs, model, node, save
from test_operators import peer_models
from test_report import figures_of, page_of, paths


def largest_singular_value(kernel, side, stride, pad):
    """Of a square convolution on a square image, by power iteration."""
    taps = kernel.shape[2]
    out = (side + 2 * pad - taps) // stride + 1
    places = [
        (p, q, np.s_[:, p : p + stride * out : stride, q : q + stride * out : stride])
        for p in range(taps)
        for q in range(taps)
    ]
    x = np.random.default_rng(0).normal(size=(kernel.shape[1], side, side))
    for _ in range(300):
        x = np.pad(x / np.linalg.norm(x), [(0, 0), (pad, pad), (pad, pad)])
        y = sum(np.tensordot(kernel[:, :, p, q], x[at], 1) for p, q, at in places)
        x = np.zeros_like(x)
        for p, q, at in places:
            x[at] += np.tensordot(kernel[:, :, p, q].T, y, 1)
        x = x[:, pad : pad + side, pad : pad + side]
    return np.linalg.norm(y)


@pytest.mark.parametrize(
    ("shape", "side", "stride", "room"),
    [
        ((4, 3, 3, 3), 24, 1, 1.1),
        ((6, 2, 4, 4), 32, 2, 1.1),
        ((8, 8, 1, 1), 16, 1, 1.02),
        # On a small grid the border matters, and the bound is the norm itself.
        ((4, 4, 3, 3), 3, 1, 1.00001),
    ],
)
def test_a_convolution_is_bounded_near_its_norm(hullproof, shape, side, stride, room):
    kernel = np.random.default_rng(side).normal(0.1, 1, shape).astype("f4")
    pad = (shape[2] - 1) // 2
    nodes = [node("Conv", "x w", "y", strides=[stride] * 2, pads=[pad] * 4)]
    save(hullproof, model(nodes, {"w": kernel}, [1, shape[1], side, side]))
    answer = hullproof.certified("audit", "net.onnx")
    (layer,) = answer["layers"]
    norm = largest_singular_value(kernel.astype("f8"), side, stride, pad)
    assert layer["kind"] == "convolution"
    assert norm <= bounds(layer["singular_values"])[1] <= room * norm
    assert 0.99 * norm <= bounds(answer["lipschitz"])[0]
    hullproof.run("check", "certificate.json", "--network", "net.onnx")


POOL = {"kernel_shape": [2, 2], "strides": [2, 2]}
EXACT = {
    "max pool": ([node("MaxPool", "x", "y", **POOL)], {}, 1),
    "overlapping pool": ([node("MaxPool", "x", "y", kernel_shape=[2, 2])], {}, 2),
    "global max pool": ([node("GlobalMaxPool", "x", "y")], {}, 1),
    "average pool": ([node("AveragePool", "x", "y", **POOL)], {}, Fraction(1, 2)),
    "global average pool": ([node("GlobalAveragePool", "x", "y")], {}, Fraction(1, 6)),
    "clip": ([node("Clip", "x a b", "y")], {"a": -1, "b": 6}, 1),
    "prelu": ([node("PRelu", "x a", "y")], {"a": [[[0.25]], [[-3]]]}, 3),
    "residual": ([node("Relu", "x", "z"), node("Add", "x z", "y")], {}, 2),
    "orthogonal kernel": (
        [node("Conv", "x w", "t", strides=[2, 2]), node("Abs", "t", "y")],
        {"w": [[[[0.25, -0.25]] * 2] * 2, [[[0.25, 0.25]] * 2] * 2]},
        None,
    ),
}


@pytest.mark.parametrize("name", EXACT)
def test_known_constants_are_found(hullproof, name):
    nodes, constants, constant = EXACT[name]
    save(hullproof, model(nodes, constants, [1, 2, 6, 6]))
    lower, upper = bounds(hullproof.certified("audit", "net.onnx")["lipschitz"])
    assert upper == (constant or pytest.approx(0.5**0.5, rel=1e-8))
    assert lower >= 0.99 * upper


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_weights_beyond_doubles_get_both_bounds(hullproof, scale):
    nodes = [node("Conv", "x w", "t"), node("Abs", "t", "z"), node("Conv", "z w", "y")]
    save(hullproof, model(nodes, {"w": [[[scale, scale]]]}, [1, 1, 5], "f8"))
    lower, upper = bounds(hullproof.certified("audit", "net.onnx")["lipschitz"])
    assert 0 < lower < upper < 4 * Fraction(scale) ** 2


def test_random_graphs_get_bounds_on_both_sides(hullproof):
    for name in peer_models(hullproof, "random", 38):
        answer = hullproof.certified("audit", f"{name}.onnx")
        lower, upper = bounds(answer["lipschitz"])
        x, y = (np.load(hullproof.folder / f"{name}.{side}.npy") for side in "xy")
        seen = np.linalg.norm(y[0] - y[1]) / np.linalg.norm(x[0] - x[1])
        assert 0.999 * seen - 1e-6 <= lower <= upper, name


@pytest.fixture
def small_cnn(hullproof):
    rng = np.random.default_rng(3)
    nodes = [
        node("Conv", "x w b", "t", name="conv", pads=[1] * 4),
        node("Relu", "t", "z", name="relu"),
        node("MaxPool", "z", "p", **POOL),
        node("Flatten", "p", "f"),
        node("Gemm", "f v", "y", name="dense"),
    ]
    shapes = {"w": (2, 1, 3, 3), "b": 2, "v": (8, 2)}
    constants = {name: rng.normal(size=shape).astype("f4") for name, shape in shapes.items()}
    return save(hullproof, model(nodes, constants, [1, 1, 4, 4]))


def test_expectations(hullproof, small_cnn):
    answer = hullproof.certified("audit", small_cnn)
    assert [(e["name"], e["kind"]) for e in answer["layers"]] == [
        ("conv", "convolution"),
        ("dense", "matrix"),
    ]
    lower, upper = bounds(answer["lipschitz"])
    norms = [bounds(entry["singular_values"])[1] for entry in answer["layers"]]
    assert upper == pytest.approx(norms[0] * norms[1], rel=1e-8)
    for limit, status in (upper, 0), (lower * Fraction(99, 100), 1), ((lower + upper) / 2, 3):
        hullproof.run("audit", small_cnn, "--max-lipschitz", limit, status=status)
    pair = [[float(Fraction(v)) for v in row] for row in answer["collision"].values()]
    first, second = np.array(exact_outputs(hullproof, small_cnn, pair), float)
    assert pair[0] != pair[1] and first == pytest.approx(second)
    for name in "injective", "orthogonal":
        text = hullproof.run("audit", small_cnn, "--expect", name, status=1).stdout
        assert text.splitlines()[-1].startswith("FAILED") and "3x3 convolution" in text


def test_a_branch_that_collides_is_no_collision_of_the_network(hullproof):
    save(hullproof, model(*EXACT["residual"][:2], [1, 3]))
    answer = hullproof.certified("audit", "net.onnx", "--expect", "injective", status=3)
    assert answer["injective"] is None


def test_no_time_still_gives_a_bound(hullproof, small_cnn):
    whole = bounds(hullproof.certified("audit", small_cnn)["lipschitz"])
    hurried = bounds(hullproof.certified("audit", small_cnn, "--time-limit", "1e-9")["lipschitz"])
    assert hurried[0] == 0 and hurried[1] > whole[1]


def test_points_and_their_page(hullproof):
    """|x| + x/4 is a residual network that folds the line, so the middle class comes free."""
    nodes = [node("Abs", "x", "z", name="fold"), node("Mul", "x q", "s"), node("Add", "z s", "t")]
    nodes.append(node("Gemm", "t w b", "y"))
    save(hullproof, model(nodes, {"q": 0.25, "w": [[1, -1]], "b": [-1, 1]}, [1, 1]))
    hullproof.write("p.csv", "-4,0\n0,1\n4,0\n")
    answer = hullproof.certified("audit", "net.onnx", "p.csv")
    assert answer["correct"] == 3
    # The slope is 5/4 on each of two outputs, and the leads are 4, 2 and 8.
    assert [float(r) for r in answer["radii"]] == pytest.approx([1.6, 0.8, 3.2], rel=1e-4)
    (pair,) = answer["separability"]
    assert (pair["verdict"], pair["layer"]) == ("separable", 1)
    assert "after layer 1 (fold)" in hullproof.run("audit", "net.onnx", "p.csv").stdout
    hullproof.run("check", "certificate.json", "--network", "net.onnx", "--data", "p.csv")

    figures = figures_of(hullproof, "certificate.json")
    assert {"regions", "distances", f"node-{pair['node']}"} <= set(figures)
    assert paths(figures["regions"], "cells")[0].count("M") == 2
    assert "(norm at most " in page_of(hullproof) and "upper bound: slope 1.76" in page_of(
        hullproof
    )


def test_a_trained_residual_network(hullproof, real_data):
    path = real_data / "properties" / "resnet" / "resnet_2b.onnx.gz"
    answer = hullproof.certified("audit", path)
    graph = json.loads((hullproof.folder / "certificate.json").read_text())["graph"]
    convolutions = [entry for entry in answer["layers"] if entry["kind"] == "convolution"]
    assert len(convolutions) == 6
    for entry in convolutions:
        operand = graph["nodes"][entry["node"] - 1]["operands"][entry["operand"]]
        side, _, taps, stride, _, pad = map(int, operand["convolution"]["vertical"].split())
        rows = [row.partition(" /") for row in operand["weights"]]
        kernel = np.array([[int(w) / int(d) for w in row.split()] for row, _, d in rows])
        norm = largest_singular_value(kernel.reshape(len(rows), -1, taps, taps), side, stride, pad)
        assert norm <= bounds(entry["singular_values"])[1] <= 1.15 * norm
