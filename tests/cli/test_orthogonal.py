"""prove --orthogonal, orthogonalize and distances."""

import json
import math
from fractions import Fraction

import numpy as np
import pytest
from conftest import ROOT
from exact_networks import ALTERNATING, XOR, decoded, document_of, random_table
from networks import TRICKY, bounds, layer, typed_network
from reference_checker import identity, row, times, transpose
from sample_certificates import changed, verdicts

FOLD = {
    "layers": [
        {"activation": "relu", "weights": [[1, -1], [-1, 1]]},
        {"activation": "linear", "weights": [[2, 2], [-2, -2]], "bias": [-1, 1]},
    ],
    "classes": ["odd", "even"],
}


def require_orthogonal(hullproof, answer):
    """The reference accepts every claim, and each hidden layer is orthogonal by plain algebra."""
    hidden = decoded(hullproof).layers[:-1]
    assert answer["verdict"] == "separated" and answer["theorem"] == 11
    assert answer["hidden_units"] == [len(one.weights) for one in hidden]
    assert answer["distance_squared"] == {
        "lower": f"1/{2 ** len(hidden)}",
        "upper": "1",
    }
    for one in hidden:
        assert one.activation == "bidirectional"
        assert times(transpose(one.given), one.given) == identity(one.inputs)
    return hidden


@pytest.mark.parametrize(
    ("table", "depth"),
    [("0,a\n1,b\n", 1), (XOR, 1), ("0,a\n1,b\n2,c\n", 1), (ALTERNATING, 2)],
    ids=["separable", "convex", "pairwise", "disjoint"],
)
def test_each_part_of_theorem_11_in_float32(hullproof, table, depth):
    answer = hullproof.certified("prove", hullproof.write("p.csv", table), "--orthogonal")
    hidden = require_orthogonal(hullproof, answer)
    assert len(hidden) == depth and answer["weight_bits"] == 24
    numbers = [v for one in hidden for unit in [*one.given, one.bias] for v in unit]
    assert all(Fraction(float(np.float32(v))) == v for v in numbers)
    smallest, largest = (
        Fraction(answer["distortion"][end]["ratio"]) for end in ("smallest", "largest")
    )
    assert Fraction(1, 2**depth) <= smallest <= largest <= 1
    for margin in answer["margins"]:
        assert margin["margin_squared"]["lower"] == margin["margin_squared"]["upper"]
        assert margin["input_margin_squared"]["lower"] == margin["margin_squared"]["lower"]
    assert "Any two inputs whose images the band" in hullproof.verify()


@pytest.mark.parametrize("seed", range(8))
def test_random_degenerate_points(hullproof, seed):
    points = hullproof.write("p.txt", random_table(seed, classes=2 + seed % 2))
    assert hullproof.certified("prove", points, "--orthogonal")["theorem"] == 11


def test_one_unit_in_the_last_place_of_any_weight_is_rejected(hullproof):
    hullproof.certified("prove", hullproof.write("p.csv", ALTERNATING), "--orthogonal")
    document = document_of(hullproof)
    document["claims"] = [claim for claim in document["claims"] if claim["kind"] == "gram"]
    documents = [document]
    for k, one in enumerate(decoded(hullproof).layers[:-1]):
        for u, text in enumerate(document["network"]["layers"][k]["weights"]):
            for j, weight in enumerate(row(text, one.inputs)):
                for direction in (-2, 2):
                    weights = row(text, one.inputs)
                    weights[j] = Fraction(
                        float(np.nextafter(np.float32(weight), np.float32(direction)))
                    )
                    scale = math.lcm(*(w.denominator for w in weights))
                    moved = " ".join(str(w * scale) for w in weights) + f" /{scale}"
                    documents.append(
                        changed(document, ["network", "layers", k, "weights", u], moved)
                    )
    unchanged, *others = verdicts(hullproof, documents)
    assert unchanged == "VERIFIED"
    assert len(others) > 100 and all("(gram): |Q - I|^2" in line for line in others)


@pytest.mark.parametrize(
    ("values", "bits"),
    [
        (["0", "1e-30", "2e-30", "3e-30"], 24),
        (["1e400", "2e400", "3e400", "4e400"], 24),
        ([10**9 + k for k in range(4)], 53),
        ([10**20 + k for k in range(4)], 106),
    ],
)
def test_units_cost_no_bits_but_offsets_do(hullproof, values, bits):
    table = "".join(f"{value},{label}\n" for value, label in zip(values, "abab", strict=True))
    answer = hullproof.certified("prove", hullproof.write("p.csv", table), "--orthogonal")
    assert answer["weight_bits"] == bits


def test_no_cascade_for_a_shared_point_or_without_time(hullproof):
    shared = hullproof.write("p.csv", "0,a\n0,b\n")
    assert hullproof.certified("prove", shared, "--orthogonal")["verdict"] == "not-disjoint"
    xor = hullproof.write("xor.csv", XOR)
    assert (
        "undecided"
        in hullproof.run("prove", xor, "--orthogonal", "--time-limit", 0, status=3).stdout
    )
    assert (
        "read-out" in hullproof.run("prove", xor, "--orthogonal", "--theorem", 3, status=2).stderr
    )


def test_spirals_give_the_same_bytes_on_any_number_of_threads(hullproof):
    spirals = ROOT / "cases" / "two-spirals" / "points.csv"
    hullproof.run("prove", spirals, "--effort", 0, "-o", "plain.json")
    for threads in (1, 2):
        hullproof.run("orthogonalize", "plain.json", "--threads", threads, "-o", f"{threads}.json")
    assert document_of(hullproof, "1.json") == document_of(hullproof, "2.json")
    assert "Theorem 11 holds here: after 2" in hullproof.verify("1.json")


@pytest.mark.parametrize(
    ("name", "options"), [("wdbc.data", "--label 2 --ignore 1"), ("sonar.csv", "")]
)
def test_thin_margins_survive_float32(hullproof, real_data, name, options):
    path = real_data / "points" / name
    answer = hullproof.certified(
        "prove", path, *options.split(), "--orthogonal", "--export", "n.onnx"
    )
    assert answer["weight_bits"] == 24 and answer["export"]["unsafe_points"] == 0


def test_lemma_12_on_any_separating_cascade(hullproof):
    xor = hullproof.write("xor.csv", XOR)
    hullproof.write("fold.json", json.dumps(FOLD))
    require_orthogonal(hullproof, hullproof.certified("orthogonalize", "fold.json", "--data", xor))
    (hullproof.folder / "certificate.json").rename(hullproof.folder / "first.json")
    require_orthogonal(hullproof, hullproof.certified("orthogonalize", "first.json"))
    for alone in "fold.json", TRICKY / "hadamard.onnx":
        assert "--data FILE" in hullproof.run("orthogonalize", alone, status=2).stderr
    hullproof.run("construct", "tree", xor, "-o", "tree.json")
    assert (
        len(require_orthogonal(hullproof, hullproof.certified("orthogonalize", "tree.json"))) == 2
    )


@pytest.mark.parametrize(
    ("table", "layers", "depth"),
    [
        (XOR, [FOLD["layers"][0], layer([[0, 0], [2, 2]], "linear", bias=[8, 7])], 1),
        (XOR, [FOLD["layers"][0], layer([[2, 2]], "linear", bias=[-1])], 1),
        ("0,a\n1,b\n2,c\n", [layer([[0], [2], [4]], "linear", bias=[9, 8, 5])], 1),
        ("0,a\n1,b\n2,c\n", [layer([[1]]), layer([[0], [2], [4]], "linear", bias=[0, -1, -4])], 2),
    ],
    ids=["two logits", "one logit", "no hidden layer", "three logits"],
)
def test_lemma_12_on_a_classifier_that_is_right_by_its_largest_output(
    hullproof, table, layers, depth
):
    network, points = typed_network(hullproof, *layers), hullproof.write("p.csv", table)
    answer = hullproof.certified("orthogonalize", network, "--data", points)
    assert len(require_orthogonal(hullproof, answer)) == depth


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        (
            ["layers", 1, "bias"],
            [0, 0],
            "does not separate the classes: at the point on line 1",
        ),
        (["layers", 0, "weights"], [[0, 0], [0, 0]], "does not separate"),
        (["layers", 1, "weights"], [[0, 0], [0, 0]], "does not separate"),
        (["layers", 0, "activation"], "linear", "no plain rectifier"),
        (["layers", 1, "activation"], "relu", "does not end in a linear layer"),
        (["classes", 0], "other", "do not name the network's outputs"),
        (["classes", 0], "even", "two outputs have the name"),
    ],
)
def test_lemma_12_refuses_other_networks(hullproof, place, value, message):
    hullproof.write("net.json", json.dumps(changed(FOLD, place, value)))
    result = hullproof.run(
        "orthogonalize", "net.json", "--data", hullproof.write("xor.csv", XOR), status=2
    )
    assert message in result.stderr


def test_distances_name_the_extreme_pairs(hullproof):
    hullproof.write("fold.json", json.dumps(FOLD))
    answer = hullproof.certified(
        "distances",
        "fold.json",
        hullproof.write("p.csv", XOR + "0,0,even\n"),
        "--margin",
    )
    decoded(hullproof)
    assert answer["distortion"]["smallest"] == {"ratio": "0", "lines": [1, 2]}
    assert answer["margins"][0]["margin_squared"] == {"lower": "1/2", "upper": "1/2"}
    assert "input_margin_squared" not in answer["margins"][0]
    assert (
        "at most 2"
        in hullproof.run("distances", "fold.json", "p.csv", "--depth", 3, status=2).stderr
    )
    same = hullproof.write("same.csv", "1,2\n1,2\n")
    assert "two different points" in hullproof.run("distances", "fold.json", same, status=2).stderr


def test_a_large_file_is_sampled_and_says_so(hullproof):
    hullproof.write("fold.json", json.dumps(FOLD))
    points = hullproof.write("p.csv", "0,0\n" * 9000 + "1,0\n")
    answer = hullproof.certified("distances", "fold.json", points)["distortion"]
    assert answer["sampled"] and answer["points"] == 2000 and answer["largest"]["ratio"] == "1"
    assert "pairs of 2000 of the 9001 points" in hullproof.verify()


def test_the_margin_of_wide_images_is_enclosed_within_a_percent(hullproof):
    seeded = np.random.default_rng(1)
    extra = {
        "activation": "relu",
        "weights": [[1, -1], [-1, 1], *seeded.integers(-9, 9, (1500, 2)).tolist()],
    }
    read_out = {"activation": "linear", "weights": [[1, 1] + [0] * 1500]}
    hullproof.write("wide.json", json.dumps({"layers": [extra, read_out]}))
    rows = "".join(f"{k},{k},even\n{k},{k + 1},odd\n{k + 1},{k},odd\n" for k in range(300))
    answer = hullproof.certified(
        "distances", "wide.json", hullproof.write("p.csv", rows), "--margin"
    )
    lower, upper = bounds(answer["margins"][0]["margin_squared"])
    assert Fraction(1, 2) < lower <= upper <= lower * Fraction(101, 100)


def test_a_band_too_thin_for_products_of_doubles_is_enclosed_too(hullproof):
    seeded = np.random.default_rng(2)
    weights = [[0, 0, 1], *seeded.integers(-9, 9, (1500, 3)).tolist()]
    layers = [
        {"activation": "linear", "weights": weights},
        {"activation": "linear", "weights": [[1] + [0] * 1500]},
    ]
    hullproof.write("wide.json", json.dumps({"layers": layers}))
    places = seeded.integers(0, 100, (900, 2))
    rows = "".join(f"{x},{y},{k % 2}e-6,{k % 2}\n" for k, (x, y) in enumerate(places))
    answer = hullproof.certified(
        "distances", "wide.json", hullproof.write("p.csv", rows), "--margin"
    )
    lower, upper = bounds(answer["margins"][0]["margin_squared"])
    assert 0 < lower <= upper <= lower * Fraction(101, 100) ** 2


def test_lemma_12_takes_the_class_of_each_output(hullproof):
    hullproof.write("net.json", json.dumps(changed(FOLD, ["classes", 0], "other")))
    arguments = "orthogonalize", "net.json", "--data", hullproof.write("xor.csv", XOR)
    hullproof.certified(*arguments, "--output-classes", "odd,even")
    swapped = hullproof.run(*arguments, "--output-classes", "even,odd", status=2)
    assert "does not separate" in swapped.stderr
