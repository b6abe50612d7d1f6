"""The essay's constructions, each evaluated again by the plain reference."""

import json
import random
from fractions import Fraction

import onnx
import pytest
from exact_networks import ALTERNATING, XOR, decoded, random_table
from reference_checker import run, squared_distance


def require_indicator(hullproof, label):
    reference = decoded(hullproof)
    outputs = [run(reference.layers, x) for x in reference.points]
    assert outputs == [[own == label] for own in reference.labels]


def test_half_space_across_a_thin_gap(hullproof):
    points = hullproof.write("p.csv", "0,0,a\n1,1,a\n0.5,0.5000000001,b\n-3,9,b\n-9,-8,b\n")
    for label, options in enumerate([["--class", "a"], []]):
        assert hullproof.certified("construct", "half-space", points, *options)["hidden_units"] == [
            2
        ]
        require_indicator(hullproof, label)


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("half-space", XOR),
        ("polytope", ALTERNATING),
        ("polytope", "0,a\n1,b\n1,a\n"),
        ("memoriser", "0,b\n0,a\n"),
        ("tree", "0,a\n0,b\n"),
    ],
)
def test_an_impossible_shape_is_certified_too(hullproof, name, table):
    answer = hullproof.certified(
        "construct", name, hullproof.write("p.csv", table), "--export", "n.onnx"
    )
    assert answer["verdict"] == "impossible" and "overlap" in hullproof.verify()
    assert not (hullproof.folder / "n.onnx").exists()


@pytest.mark.parametrize("seed", range(8))
def test_random_degenerate_points(hullproof, seed):
    table = random_table(seed)
    points = hullproof.write("p.txt", table + table.splitlines()[0])
    inside = table.count("c0")
    answer = hullproof.certified("construct", "memoriser", points, "--class", "c0")
    assert answer["hidden_units"] == [2 * answer["dimensions"] * inside, inside, 1]
    assert sum(answer["cascade_hidden_units"]) < sum(answer["hidden_units"])
    require_indicator(hullproof, 0)

    if (
        hullproof.certified("construct", "polytope", points, "--class", "c1")["verdict"]
        == "constructed"
    ):
        require_indicator(hullproof, 1)

    assert hullproof.certified("construct", "tree", points)["parts"] >= 3
    tree = decoded(hullproof)
    assert tree.classifies and all(sum(map(bool, unit)) == 1 for unit in tree.layers[0].weights)

    assert len(hullproof.certified("prove", points, "--layers", 1)["hidden_units"]) == 1
    assert decoded(hullproof).classifies


def test_polytope_around_a_square(hullproof):
    grid = [(x, y) for x in range(-2, 3) for y in range(-2, 3)]
    table = "".join(f"{x},{y},{'in' if max(abs(x), abs(y)) < 2 else 'out'}\n" for x, y in grid)
    answer = hullproof.certified(
        "construct",
        "polytope",
        hullproof.write("p.csv", table),
        "--class",
        "in",
        "--export",
        "n.onnx",
    )
    assert answer["hidden_units"] == [4, 1] and answer["export"]["precision"] == "float32"
    onnx.checker.check_model(str(hullproof.folder / "n.onnx"))
    require_indicator(hullproof, 0)
    assert '(1) on class "in", (0) on class "out"' in hullproof.verify()


def test_one_layer_takes_a_theorem_where_one_applies(hullproof):
    assert (
        hullproof.certified("prove", hullproof.write("p.csv", XOR), "--layers", 1)["theorem"] == 2
    )
    points = hullproof.write("p.csv", ALTERNATING)
    answer = hullproof.certified("prove", points, "--layers", 1)
    assert answer["theorem"] is None and answer["hidden_units"] == [6]
    answer = hullproof.certified("prove", points, "--layers", 1, "--orthogonal")
    assert answer["distance_squared"]["lower"] == "1/2"


def test_too_large_a_construction_is_refused(hullproof):
    points = hullproof.write("p.csv", "".join(f"{k / 8},{'ab'[k % 2]}\n" for k in range(20_000)))
    assert (
        "the limit for 20000 points"
        in hullproof.run("construct", "memoriser", points, status=2).stderr
    )
    assert (
        "the limit for 20000 points"
        in hullproof.run("prove", points, "--layers", 1, status=2).stderr
    )


@pytest.mark.parametrize(
    "digits",
    [
        "00",
        "11",
        "10",
        "0110",
        "0, 0, 0, 1",
        f"{random.Random(1).getrandbits(64):064b}",
    ],
)
def test_truth_table(hullproof, digits):
    hullproof.certified("construct", "truth-table", digits)
    reference = decoded(hullproof)
    outputs = [int(digit) for digit in digits if digit.isdigit()]
    inputs = [
        [s >> i & 1 for i in range(len(outputs).bit_length() - 1)] for s in range(len(outputs))
    ]
    assert reference.points == inputs
    assert [run(reference.layers, x) for x in inputs] == [[output] for output in outputs]


@pytest.mark.parametrize(
    ("digits", "message"),
    [
        ("011", "has 3"),
        ("1", "has 1"),
        ("", "has 0"),
        ("0120", "character 3"),
        ("0" * 8192, "has 8192"),
    ],
    ids=range(5),
)
def test_bad_truth_table(hullproof, digits, message):
    assert message in hullproof.run("construct", "truth-table", digits, status=2).stderr


def random_network(hullproof, seed):
    seeded = random.Random(seed)
    layers, inputs = [], 2
    for units, activation in [
        (4, seeded.choice(["relu", "bidirectional"])),
        (5, "leaky"),
        (3, "linear"),
    ]:
        weights = [[seeded.randint(-9, 9) / 4 for _ in range(inputs)] for _ in range(units)]
        layers.append(
            {
                "activation": activation,
                "weights": weights,
                "bias": [seeded.randint(-3, 3) for _ in range(units)],
            }
        )
        inputs = units * (2 if activation == "bidirectional" else 1)
    layers[1]["slope"] = 0.5
    return hullproof.write("net.json", json.dumps({"layers": layers}))


def largest(outputs):
    return outputs.index(max(outputs))


@pytest.mark.parametrize("seed", range(5))
def test_ray_and_adversarial_pair(hullproof, seed):
    network = random_network(hullproof, seed)
    ray = hullproof.certified("construct", "ray", network)
    layers, t = decoded(hullproof).layers, 10**9
    far = [
        Fraction(o) + t * Fraction(d) for o, d in zip(ray["origin"], ray["direction"], strict=True)
    ]
    *_, second, first = sorted(run(layers, far))
    assert largest(run(layers, far)) == ray["winner"]
    assert first - second > t * Fraction(ray["growth"]) > 0

    grid = [(x, y) for x in range(-9, 10, 3) for y in range(-9, 10, 3)]
    points = hullproof.write("p.csv", "".join(f"{x},{y}\n" for x, y in grid))
    pair = hullproof.certified("construct", "adversarial", network, points)
    point, moved = ([Fraction(v) for v in pair[key]] for key in ("point", "moved"))
    assert tuple(point) == grid[pair["line"] - 1]
    assert largest(run(layers, point)) == pair["winner"] != largest(run(layers, moved))
    assert squared_distance(point, moved) == Fraction(pair["distance_squared"])
    answers = {x: largest(run(layers, x)) for x in grid}
    apart = [squared_distance(x, y) for x in grid for y in grid if answers[x] != answers[y]]
    assert all(Fraction(pair["distance_squared"]) < distance for distance in apart)


def test_an_adversarial_input_keeps_to_a_range(hullproof):
    """The lead of output 0 is 1 + 100 x0 - x1 / 100, so the short way down leaves the range."""
    layer = {"activation": "linear", "weights": [[100, -0.01], [0, 0]], "bias": [1, 0]}
    network = hullproof.write("net.json", json.dumps({"layers": [layer]}))

    def moved(table, *options):
        points = hullproof.write("p.csv", table)
        pair = hullproof.certified("construct", "adversarial", network, points, *options)
        return [Fraction(v) for v in pair["moved"]], pair["range"]

    (x0, x1), kept = moved("0,0\n255,255\n")
    assert x0 == 0 and 100 < x1 < 101 and kept == ["0", "255"]
    (x0, x1), kept = moved("0,0\n255,255\n", "--range=-1/200,255")
    assert x0 == Fraction(-1, 200) and 50 < x1 <= 255 and kept == ["-0.005", "255"]
    (x0, x1), kept = moved("0,0\n1,1\n")
    assert x0 < 0 and kept is None
    command = "construct", "adversarial", network, "p.csv"
    assert "none within the range of the data" in hullproof.run(*command).stdout
    assert "undecided" in hullproof.run(*command, "--range", "0,1", status=3).stdout
    assert "outside the range" in hullproof.run(*command, "--range", "0,1/2", status=2).stderr


def test_a_constant_network_leaves_both_undecided(hullproof):
    constant = {"activation": "linear", "weights": [[0], [0]], "bias": [1, 0]}
    network = hullproof.write("net.json", json.dumps({"layers": [constant]}))
    points = hullproof.write("p.csv", "0\n1\n")
    assert "undecided" in hullproof.run("construct", "ray", network, status=3).stdout
    assert (
        "undecided" in hullproof.run("construct", "adversarial", network, points, status=3).stdout
    )
    hullproof.run("construct", "truth-table", "01", "-o", "single.json")
    assert "one output" in hullproof.run("construct", "ray", "single.json", status=2).stderr
