"""probe, and distances on networks that are no chain."""

import json
from fractions import Fraction
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import onnx
import pytest
from networks import layer, model, node, save, typed_network

# The first layer folds the line so that b lies apart, and the second makes all but c one point.
LINE = "-2,a\n0,b\n2,a\n5,c\n"
FOLD = [layer([[1], [-1]]), layer([[1, 1]], bias=[-3]), layer([[1], [-1]], "linear")]


def verdicts(answer):
    return [
        "".join(result["verdict"][0] for result in entry["results"]) for entry in answer["layers"]
    ]


def ratios(distortion):
    return [Fraction(distortion[key]["ratio"]) for key in ("smallest", "largest")]


def test_every_rectifier_is_probed_though_an_earlier_one_separates(hullproof):
    files = typed_network(hullproof, *FOLD), hullproof.write("p.csv", LINE)
    answer = hullproof.certified("probe", *files, "--margin")
    assert verdicts(answer) == ["oss", "sss", "oss"]
    first, folded, flat = answer["layers"]
    assert [entry["dimensions"] for entry in answer["layers"]] == [1, 2, 1]
    assert first["name"] == "input" and first["distortion"] is None
    assert first["results"] == hullproof.certified("separate", files[1], "--margin")["results"]
    assert folded["results"][0]["margin_squared"] == {"lower": "2", "upper": "2"}
    assert ratios(folded["distortion"]) == [Fraction(1, 2), 1]
    assert ratios(flat["distortion"]) == [0, Fraction(4, 9)]
    table = [line.split() for line in hullproof.run("probe", *files).stdout.splitlines()]
    assert table[2] == ["0", "input", "1", "2", "1"]
    assert table[-2] == ["a", "and", "b", "overlapping", "separable", "overlapping"]


def test_a_depth_counts_linear_layers_too(hullproof):
    network = typed_network(hullproof, layer([[2]], "linear"), layer([[1]], "bidirectional"))
    answer = hullproof.certified(
        "probe", network, hullproof.write("p.csv", LINE), "--classes", "a,b"
    )
    assert verdicts(answer) == ["o", "s"] and answer["layers"][1]["depth"] == 2


@pytest.fixture
def convolutional(hullproof):
    """net.onnx and p.npy, and the points' images after each rectifier and after the pool."""
    rng = np.random.default_rng(3)
    nodes = [
        node("Conv", "x kernel", "t"),
        node("Relu", "t", "z"),
        node("MaxPool", "z", "pooled", kernel_shape=[2], strides=[2]),
        node("Flatten", "pooled", "flat"),
        node("MatMul", "flat w", "u"),
        node("Add", "u flat", "joined"),
        node("Relu", "joined", "h"),
        node("MatMul", "h w", "y"),
    ]
    w = np.array([[1, -2], [0, 1]])
    save(hullproof, model(nodes, {"kernel": [[[2, -1]]], "w": w.tolist()}, [1, 1, 5]))
    x = rng.integers(-9, 10, size=(12, 5))
    np.save(hullproof.folder / "p.npy", np.c_[x, np.arange(12) % 3])
    z = np.maximum(2 * x[:, :-1] - x[:, 1:], 0)
    pooled = z.reshape(-1, 2, 2).max(axis=2)
    return x, z, pooled, np.maximum(pooled @ w + pooled, 0)


def extremes(x, z):
    found = [
        Fraction(int(np.sum((z[i] - z[j]) ** 2)), int(np.sum((x[i] - x[j]) ** 2)))
        for i, j in combinations(range(len(x)), 2)
    ]
    return [min(found), max(found)]


def separated(hullproof, images, *options):
    np.save(hullproof.folder / "images.npy", np.c_[images, np.arange(12) % 3])
    return json.loads(
        hullproof.run("separate", "images.npy", "--margin", "--json", *options).stdout
    )


def margins(results):
    return [(result["verdict"], result.get("margin_squared")) for result in results]


def test_a_graph_is_probed_at_its_rectifiers(hullproof, convolutional):
    x, z, _, h = convolutional
    layers = hullproof.certified("probe", "net.onnx", "p.npy", "--margin")["layers"]
    hullproof.run("check", "certificate.json", "--network", "net.onnx", "--data", "p.npy")
    assert {"separable", "overlapping"} == {r["verdict"] for e in layers for r in e["results"]}
    for entry, images in zip(layers, (x, z, h), strict=True):
        assert margins(entry["results"]) == margins(separated(hullproof, images)["results"])
        assert images is x or ratios(entry["distortion"]) == extremes(x, images)


def test_distances_in_a_graph(hullproof, convolutional):
    x, *stages = convolutional
    for depth, images in enumerate(stages, 1):
        answer = hullproof.certified("distances", "net.onnx", "p.npy", "--depth", depth, "--margin")
        assert answer["depth"] == depth and ratios(answer["distortion"]) == extremes(x, images)
        expected = separated(hullproof, images, "--one-vs-rest")["results"]
        assert margins(answer["margins"]) == margins(expected)
    assert hullproof.certified("distances", "net.onnx", "p.npy")["depth"] == 3
    assert (
        "at most 4"
        in hullproof.run("distances", "net.onnx", "p.npy", "--depth", 5, status=2).stderr
    )


@pytest.mark.parametrize("graph", [False, True])
def test_the_report_has_a_bar_for_each_layer(hullproof, convolutional, graph):
    chain = typed_network(hullproof, *FOLD), hullproof.write("p.csv", LINE)
    answer = hullproof.certified("probe", *(("net.onnx", "p.npy") if graph else chain))
    hullproof.run("report", "certificate.json", "--figures", "f", "-o", "page.html")
    counts = ", ".join(str(text.count("o")) for text in verdicts(answer))
    assert (
        f"from left to right: {counts} of 3 pairs" in (hullproof.folder / "page.html").read_text()
    )
    for name, bars in [
        ("separability", sum(len(set(text)) for text in verdicts(answer))),
        ("distances", 2),
    ]:
        figure = ElementTree.parse(hullproof.folder / "f" / f"{name}-by-layer.svg")
        assert len(figure.findall(".//{*}svg/{*}path[@class='bar']")) == bars


def test_no_time_leaves_every_layer_undecided(hullproof):
    files = typed_network(hullproof, *FOLD), hullproof.write("p.csv", LINE)
    result = hullproof.run("probe", *files, "--time-limit", 0, "--json", status=3)
    assert verdicts(json.loads(result.stdout)) == ["uuu"] * 3


def test_what_probe_refuses(hullproof):
    network = typed_network(hullproof, *FOLD)
    bare = hullproof.write("x.csv", "1\n2\n")
    assert "--labels FILE" in hullproof.run("probe", network, bare, status=2).stderr
    wide = typed_network(hullproof, layer([[1]] * 5000))
    many = hullproof.write("p.csv", "1,a\n2,b\n" * 4001)
    assert "take 8000 points" in hullproof.run("probe", wide, many, status=2).stderr


def test_external_weights_are_an_input(hullproof):
    proto = model([node("MatMul", "x w", "y")], {"w": [[1, 2]]}, [1, 1])
    path = str(hullproof.folder / "net.onnx")
    onnx.save(proto, path, save_as_external_data=True, location="weights", size_threshold=0)
    message = hullproof.run(
        "probe", path, hullproof.write("p.csv", LINE), "-o", "weights", status=2
    )
    assert "would replace" in message.stderr and (hullproof.folder / "weights").stat().st_size == 8


def test_a_trained_network_loses_separability(hullproof, real_data):
    start = Path("/usr/share/datasets/fashion-mnist/t10k")
    if not start.parent.is_dir():
        pytest.skip("dataset-fashion-mnist is not installed")
    data = [f"{start}-images-idx3-ubyte.gz", "--labels", f"{start}-labels-idx1-ubyte.gz"]
    network = real_data / "exports" / "fashion-mlp.onnx"
    answer = hullproof.certified("probe", network, *data, "--divide", 255, "--classes", "0,1,6")
    assert verdicts(answer) == ["sss", "soo", "ooo"]


def test_a_graph_with_too_many_images_gets_enclosed_margins_or_an_overlap(hullproof):
    rng = np.random.default_rng(0)
    constants = {"wide": rng.integers(1, 4, (8, 1, 1, 1)), "one": np.ones((1, 8, 1, 1))}
    nodes = [node("Conv", "x wide", "t"), node("Relu", "t", "z")]
    nodes.append(node("Conv", "z one", "y", strides=[2, 2]))
    network = save(hullproof, model(nodes, constants, [1, 1, 32, 32]))
    x = np.zeros((260, 1024), int)
    x[:, :3] = rng.integers(0, 9, (260, 3))
    labels = np.arange(260) % 2
    x[:2, :3], x[:, 1] = 0, 5 * labels
    np.save(hullproof.folder / "p.npy", np.column_stack([x, labels]))
    (found,) = hullproof.certified("distances", network, "p.npy", "--margin")["margins"]
    lower, upper = (Fraction(found["margin_squared"][end]) for end in ("lower", "upper"))
    true = 25 * int((constants["wide"] ** 2).sum())
    assert lower <= true <= upper and lower < upper <= lower * Fraction(101, 100)
    x[1] = x[0]
    np.save(hullproof.folder / "p.npy", np.column_stack([x, labels]))
    (found,) = hullproof.certified("distances", network, "p.npy", "--margin")["margins"]
    assert found["verdict"] == "overlapping"
