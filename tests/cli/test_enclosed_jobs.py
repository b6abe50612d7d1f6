"""eval, compare, audit, probe, distances and robust on networks with curves, jumps and products."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from enclosed_models import (
    FIRST,
    HIDDEN,
    LAST,
    POINTS,
    classifier,
    hidden_values,
    labelled,
    scores,
    table,
)
from networks import bounds, model, node, onnxruntime_outputs, save
from test_report import answer_of, figures_of, page_of

KINDS = pytest.mark.parametrize("kind", HIDDEN)
FLOATS = "--precision", "float32", "--ulps", 8


def floats(rows):
    return np.array([[float(Fraction(value)) for value in row] for row in rows])


def tied(hullproof, network, *options):
    """The certificate is about the files. It returns the answer on its page."""
    files = "--network", network, "--data", "points.csv"
    hullproof.run("check", "certificate.json", *files, *options)
    figures_of(hullproof, "certificate.json")
    return answer_of(hullproof)


@KINDS
def test_eval_encloses_the_outputs(hullproof, kind):
    network = classifier(hullproof, kind)
    answer = hullproof.certified("eval", network, labelled(hullproof, kind))
    assert floats(answer["outputs"]) == pytest.approx(scores(kind, POINTS), abs=1e-12)
    assert answer["correct"] == len(POINTS)
    is_exact = kind == "int8"
    assert "within" not in answer if is_exact else 0 < Fraction(answer["within"]) < 1e-20
    assert ("exact outputs" if is_exact else "known to within") in tied(hullproof, network)
    assert "Linear regions are not drawn for a network with curves" in page_of(hullproof)


@KINDS
@pytest.mark.parametrize("softmax", [False, True])
def test_compare_passes_onnxruntime(hullproof, kind, softmax):
    network = classifier(hullproof, kind, softmax)
    outputs = table(hullproof, "outputs.csv", onnxruntime_outputs(hullproof, network, POINTS))
    answer = hullproof.certified("compare", network, labelled(hullproof, kind), outputs, *FLOATS)
    assert answer["verdict"] == "passed"
    assert answer["outputs_are"] == ("probabilities" if softmax else "scores")


@KINDS
def test_compare_tells_rounding_from_a_fault(hullproof, kind):
    network, points = classifier(hullproof, kind), labelled(hullproof, kind)
    run = scores(kind, POINTS.astype("f4"))
    command = "compare", network, points, "outputs.csv", *FLOATS
    table(hullproof, "outputs.csv", run)
    answer = hullproof.certified(*command)
    assert answer["verdict"] == "passed" and "verdict" in answer["uncertified"]
    assert len(set(answer["notices"])) == len(answer["notices"])
    page = tied(hullproof, network, "--ulps", 8)
    assert "At 9 inputs, the certificate bounds the outputs of every float32 run" in page
    assert "property" not in page
    run[4, 1] += 0.01
    table(hullproof, "outputs.csv", run)
    answer = hullproof.certified(*command, status=1)
    assert (answer["rows_outside"], answer["worst"]["row"], answer["worst"]["output"]) == (1, 5, 1)


def test_compare_holds_a_run_to_the_precision_that_is_asked(hullproof):
    """The file's weights are float32, which a run in float64 may well use."""
    network, points = classifier(hullproof, "tanh"), labelled(hullproof, "tanh")
    command = "compare", network, points, "outputs.csv", "--precision", "float64", "--ulps", 8
    table(hullproof, "outputs.csv", scores("tanh", POINTS.astype("f4")))
    assert hullproof.certified(*command, status=1)["rows_outside"] == len(POINTS)
    table(hullproof, "outputs.csv", scores("tanh", POINTS))
    assert hullproof.certified(*command)["verdict"] == "passed"
    assert "every float64 run" in tied(hullproof, network, "--ulps", 8)


def test_compare_names_the_curve_that_needs_a_tolerance(hullproof):
    outputs = table(hullproof, "outputs.csv", scores("tanh", POINTS))
    files = classifier(hullproof, "tanh"), labelled(hullproof, "tanh"), outputs
    message = hullproof.run("compare", *files, "--precision", "float32", status=2).stderr
    assert '"bend" of type "Tanh"' in message and "--ulps N" in message


def test_compare_is_tight_through_a_dynamic_quantiser(hullproof):
    """Its product has one factor near 10⁵ and one near 10⁻⁵."""
    nodes = [
        node("DynamicQuantizeLinear", "x", "q step zero"),
        node("MatMulInteger", "q levels zero", "sums"),
        node("Cast", "sums", "floats", to=1),
        node("Mul", "step scale", "both"),
        node("Mul", "floats both", "y"),
    ]
    levels = np.round(FIRST * 20).astype("i1")
    network = save(hullproof, model(nodes, {"levels": levels, "scale": 0.001}, [1, 4]))
    outputs = table(hullproof, "outputs.csv", onnxruntime_outputs(hullproof, network, POINTS))
    points = table(hullproof, "points.csv", POINTS)
    answer = hullproof.certified("compare", network, points, outputs, "--precision", "float32")
    assert answer["verdict"] == "passed" and Fraction(answer["worst"]["bound"]) < 1e-4
    assert "every float32 run" in tied(hullproof, network)


@KINDS
def test_audit_bounds_the_stretch_or_names_the_node(hullproof, kind):
    network = classifier(hullproof, kind)
    answer = hullproof.certified("audit", network, labelled(hullproof, kind))
    lipschitz = answer["lipschitz"]
    pair = floats(lipschitz["pair"].values())
    reached = np.linalg.norm(np.subtract(*scores(kind, pair))) / np.linalg.norm(np.subtract(*pair))
    assert float(Fraction(lipschitz["lower"])) == pytest.approx(reached, rel=1e-4) and reached > 1
    page = tied(hullproof, network)
    if kind == "tanh":
        product = np.linalg.norm(FIRST, 2) * np.linalg.norm(LAST, 2)
        assert float(Fraction(lipschitz["upper"])) == pytest.approx(product)
        assert min(map(Fraction, answer["radii"])) > 0 and "Lipschitz constant is between" in page
        return
    assert lipschitz["upper"] is None and "radii" not in answer and "at least" in page
    assert any("(bend)" in notice and "no upper bound" in notice for notice in answer["notices"])
    hullproof.run("audit", network, "--max-lipschitz", 10**30, status=3)
    hullproof.run("audit", network, "--max-lipschitz", 1, status=1)


def test_audit_finds_a_collision_before_a_curve(hullproof):
    nodes = [node("MatMul", "x w", "t"), node("Tanh", "t", "y")]
    network = save(hullproof, model(nodes, {"w": [[1], [2]]}, [1, 2]))
    answer = hullproof.certified("audit", network, "--expect", "injective", status=1)
    first, second = floats(answer["collision"].values())
    assert first @ [1, 2] == second @ [1, 2] and list(first) != list(second)


def test_a_huge_collision_does_not_end_an_audit(hullproof):
    """The kernel of a wide matrix has long integers, which swamp an irrational factor's doubt."""
    nodes = [
        node("MatMul", "x w", "t"),
        node("BatchNormalization", "t ones ones ones ones", "n"),
        node("MatMul", "n v", "s"),
        node("Mul", "s t", "y"),
    ]
    random = np.random.default_rng(0)
    constants = {"w": random.normal(size=(41, 40)), "v": random.normal(size=(40, 40))}
    proto = model(nodes, constants | {"ones": np.ones(40)}, [1, 41], "f8")
    answer = hullproof.certified("audit", save(hullproof, proto))
    assert Fraction(answer["lipschitz"]["lower"]) > 1


def squared_ratios(kind):
    hidden = hidden_values(kind, POINTS)
    return [
        np.sum((hidden[i] - hidden[j]) ** 2) / np.sum((POINTS[i] - POINTS[j]) ** 2)
        for i, j in combinations(range(len(POINTS)), 2)
    ]


def extremes(distortion):
    return [float(Fraction(distortion[key]["ratio"])) for key in ("smallest", "largest")]


@KINDS
def test_probe_separates_the_classes_that_the_network_gives(hullproof, kind):
    network = classifier(hullproof, kind)
    last = hullproof.certified("probe", network, labelled(hullproof, kind), "--margin")["layers"][
        -1
    ]
    assert {one["verdict"] for one in last["results"]} == {"separable"}
    for lower, upper in (bounds(one["margin_squared"]) for one in last["results"]):
        assert 0 < lower <= upper < lower * Fraction("1.000001")
    assert last.get("uncertified") == (None if kind == "int8" else ["distortion"])
    if kind != "int8":
        ratios = squared_ratios(kind)
        assert extremes(last["distortion"]) == pytest.approx([min(ratios), max(ratios)])
    assert "linearly separable" in tied(hullproof, network)


@pytest.mark.parametrize(("step", "verdict"), [("Tanh", "undecided"), ("Floor", "overlapping")])
def test_an_overlap_is_proved_only_among_exact_values(hullproof, step, verdict):
    network = save(hullproof, model([node(step, "x", "y")], {}, [1, 1]))
    hullproof.write("points.csv", "0.5,a\n1.5,b\n2.5,a\n")
    status = 3 if verdict == "undecided" else 0
    layers = hullproof.certified("probe", network, "points.csv", status=status)["layers"]
    assert [layer["results"][0]["verdict"] for layer in layers] == ["overlapping", verdict]
    for command in ["probe", "--errors"], ["audit"], ["distances", "--margin"]:
        printed = hullproof.run(*command, network, "points.csv", status=status).stdout
        assert ("seem to overlap after a curve" in printed) == (verdict == "undecided")


@pytest.mark.parametrize("kind", ["tanh", "layer-norm", "attention"])
def test_distances_certifies_the_largest_ratio_from_below(hullproof, kind):
    files = classifier(hullproof, kind), labelled(hullproof, kind)
    answer = hullproof.certified("distances", *files)
    ratios = squared_ratios(kind)
    assert extremes(answer["distortion"]) == pytest.approx([min(ratios), max(ratios)])
    assert answer["uncertified"] == ["distortion"]
    assert "by a factor of at least" in tied(hullproof, files[0])
    assert hullproof.run("distances", *files).stdout.count("(not certified)") == 2


@pytest.mark.parametrize("kind", ["tanh", "layer-norm"])
@pytest.mark.parametrize("norm", ["inf", "2"])
def test_a_radius_ends_near_another_class(hullproof, kind, norm):
    network, point = classifier(hullproof, kind), POINTS[0]
    label = scores(kind, POINTS).argmax(1)[0]
    points = table(hullproof, "points.csv", [point], [label])
    options = "--eps", 0.001, "--norm", norm, "--radius", "--time-limit", 60
    (result,) = hullproof.certified("robust", network, points, *options)["results"]
    lower, upper = bounds(result["radius"])
    assert result["verdict"] == "robust" and lower < upper <= lower * Fraction("1.02")
    nearest = floats([result["nearest"]["input"]])
    assert np.linalg.norm(nearest[0] - point, float(norm)) <= upper * 1.000001
    (there,) = scores(kind, nearest)
    assert np.delete(there, label).max() >= there[label] - 1e-12
    assert "robust" in tied(hullproof, network)


@pytest.mark.parametrize(
    ("kind", "reason"),
    [("tanh", "a curve"), ("attention", "a product of two values"), ("int8", "jumps")],
)
def test_a_job_on_chains_names_the_layer_that_it_cannot_take(hullproof, kind, reason):
    network, points = classifier(hullproof, kind), labelled(hullproof, kind)
    for command in (
        ["orthogonalize", network, "--tolerance", 0.1],
        ["orthogonalize", network, "--data", points],
        ["construct", "ray", network],
    ):
        assert f'layer "bend" has {reason}' in hullproof.run(*command, status=2).stderr
