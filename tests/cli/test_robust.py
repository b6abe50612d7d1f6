"""`robust` against enumeration of a tiny network's linear regions."""

import json
import random
from fractions import Fraction

import pytest
from linear_pieces import (
    as_json,
    outputs_at,
    random_layers,
    rectangle,
    squared_distance,
    wrong_parts,
)
from networks import layer, save, typed_network
from test_verify import cancelling

VERDICTS = ["robust", "broken", "misclassified", "undecided"]


def instance(hullproof, seed):
    """Points of [-2, 2]², of which most have the label that the network gives them."""
    rng = random.Random(seed)
    layers = random_layers(rng, [2, 5, 4, 3])
    typed_network(hullproof, *as_json(layers))
    points = [tuple(Fraction(rng.randint(-8, 8), 4) for _ in range(2)) for _ in range(12)]
    labels = [max(range(3), key=outputs_at(layers, point).__getitem__) for point in points]
    labels[0] = (labels[0] + 1) % 3
    write_points(hullproof, points, labels)
    return layers, points, labels


def write_points(hullproof, points, labels):
    rows = [f"{x},{y},{label}\n" for (x, y), label in zip(points, labels, strict=True)]
    hullproof.write("points.csv", "".join(rows))


def robust(hullproof, *options, status=0):
    answer = hullproof.certified("robust", "net.json", "points.csv", *options, status=status)
    hullproof.run("check", "certificate.json", "--network", "net.json", "--data", "points.csv")
    verdicts = [result["verdict"] for result in answer["results"]]
    assert [answer[verdict] for verdict in VERDICTS] == list(map(verdicts.count, VERDICTS))
    return answer


def is_wrong_within(layers, point, label, radius, norm, limit=10**9):
    low = [max(x - radius, -limit) for x in point]
    high = [min(x + radius, limit) for x in point]
    parts = list(wrong_parts(layers, rectangle(low, high), label))
    if norm == "inf" or any(wrong_parts(layers, [point], label)):
        return bool(parts)
    return any(squared_distance(point, part) <= radius**2 for part in parts)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("norm", ["inf", "2"])
def test_points(hullproof, seed, norm):
    layers, points, labels = instance(hullproof, seed)
    eps = Fraction(1 + seed % 4, 4)
    answer = robust(hullproof, "--eps", eps, "--norm", norm, "--range", "-2,2", "--time-limit", 30)
    for point, label, result in zip(points, labels, answer["results"], strict=True):
        wrong = [is_wrong_within(layers, point, label, r, norm, 2) for r in (0, eps)]
        assert result["verdict"] == VERDICTS[sum(wrong)], point
        if result["verdict"] == "broken":
            x = tuple(map(Fraction, result["counterexample"]["input"]))
            steps = [abs(a - b) for a, b in zip(x, point, strict=True)]
            assert max(steps) <= eps
            assert norm == "inf" or sum(step**2 for step in steps) <= eps**2
            assert max(map(abs, x)) <= 2
            assert any(wrong_parts(layers, [x], label))
    share = Fraction(answer["robust"], len(points))
    assert set(map(Fraction, answer["certified_accuracy"].values())) == {share}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("norm", ["inf", "2"])
def test_the_radius_is_enclosed(hullproof, seed, norm):
    layers, points, labels = instance(hullproof, seed)
    answer = robust(hullproof, "--radius", "--norm", norm, "--range", "-2,2", "--time-limit", 30)
    for point, label, result in zip(points, labels, answer["results"], strict=True):
        lower, upper = Fraction(result["radius"]["lower"]), result["radius"]["upper"]
        if result["verdict"] == "misclassified":
            assert lower == Fraction(upper) == 0
        elif upper is None:
            assert not is_wrong_within(layers, point, label, 9, norm, 2)
        else:
            assert not is_wrong_within(layers, point, label, lower, norm, 2)
            assert is_wrong_within(layers, point, label, Fraction(upper), norm, 2)
            assert Fraction(upper) <= lower * Fraction("1.01")


@pytest.mark.parametrize("seed", range(12))
def test_hulls(hullproof, seed):
    layers, points, labels = instance(hullproof, seed)
    classes = {label: [] for label in sorted(set(labels[1:]))}
    for point, label in zip(points[1:], labels[1:], strict=True):
        classes[label] = [*classes[label][:2], point]
    rows = [(point, label) for label, own in classes.items() for point in own]
    write_points(hullproof, *zip(*rows, strict=True))
    answer = robust(hullproof, "--hulls", "--time-limit", 30)
    for (label, own), result in zip(classes.items(), answer["results"], strict=True):
        on_points = any(any(wrong_parts(layers, [point], label)) for point in own)
        assert result["class"] == str(label)
        assert result["verdict"] == VERDICTS[on_points + any(wrong_parts(layers, own, label))]


def halves(hullproof):
    """Class 1 wins where x > 0."""
    typed_network(hullproof, layer([[1, 0], [-1, 0]]), layer([[0, 1], [1, 0]], "linear"))
    write_points(hullproof, [(-1, 0), (-2, 5), (3, 0), (3, 4)], [0, 0, 1, 1])


@pytest.mark.parametrize("norm", ["inf", "2"])
def test_widened_hulls_and_a_tie(hullproof, norm):
    halves(hullproof)
    for eps, verdicts in ("0.999", ["robust"] * 2), (1, ["broken", "robust"]), (4, ["broken"] * 2):
        answer = robust(hullproof, "--hulls", "--eps", eps, "--norm", norm)
        assert [result["verdict"] for result in answer["results"]] == verdicts


def test_the_text_and_an_expectation(hullproof):
    halves(hullproof)
    arguments = ["robust", "net.json", "points.csv", "--expect", "robust", "--eps"]
    assert "certified accuracy: from 100% to 100%" in hullproof.run(*arguments, "1/2").stdout
    lines = hullproof.run(*arguments, 1.5, status=1).stdout.splitlines()
    assert lines[2].startswith("line 1: broken; at the input ")
    assert "certified accuracy: from 75% to 75%" in lines
    assert lines[-1] == "FAILED: every point is robust; 1 of 4 not, 0 undecided"


def test_the_tie_compares_the_outputs_of_the_classes(hullproof):
    halves(hullproof)
    robust(hullproof, "--eps", 0.5)
    document = json.loads((hullproof.folder / "net.json").read_text())
    hullproof.write("other.json", json.dumps(document | {"classes": ["1", "0"]}))
    result = hullproof.run("check", "certificate.json", "--network", "other.json", status=1)
    assert "another order" in result.stdout


def test_float_runs(hullproof):
    hidden = layer([[1, 0], [0, 0]], bias=[2**24, 2**24])
    typed_network(hullproof, hidden, layer([[0, 1], [1, 0]], "linear"))
    write_points(hullproof, [(0.5, 0), (100, 0)], [1, 1])
    assert robust(hullproof, "--eps", 0.25)["robust"] == 2
    answer = robust(hullproof, "--eps", 0.25, "--precision", "float32")
    assert [result["verdict"] for result in answer["results"]] == ["broken", "robust"]
    assert answer["results"][0]["counterexample"]["float_run"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "--eps"),
        (["--eps", "-1"], "negative"),
        (["--eps", "wide"], "--eps"),
        (["--eps", 1, "--range", "0"], "LOW,HIGH"),
        (["--eps", 1, "--range", "1,0"], "empty"),
        (["--eps", 1, "--range", "-2,4"], "line 2: the coordinate 5 lies outside"),
    ],
)
def test_bad_options(hullproof, options, message):
    halves(hullproof)
    assert message in hullproof.run("robust", "net.json", "points.csv", *options, status=2).stderr


def test_classes_need_outputs(hullproof):
    halves(hullproof)
    for rows, message in ("1,2\n3,4\n", "no labels"), ("1,2,a\n1,3,b\n1,4,c\n", "do not name"):
        hullproof.write("points.csv", rows)
        result = hullproof.run("robust", "net.json", "points.csv", "--eps", 1, status=2)
        assert message in result.stderr
    hullproof.write("points.csv", "1,0\n2,1\n")
    network = save(hullproof, cancelling(1))
    assert (
        "one output" in hullproof.run("robust", network, "points.csv", "--eps", 1, status=2).stderr
    )
