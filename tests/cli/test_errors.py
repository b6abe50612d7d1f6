"""`--errors`, against the true minimum on a line and in the plane."""

import json
import random
from itertools import combinations, groupby

import pytest
from reference_checker import holds
from sample_certificates import changed, verdicts
from sample_data import DATA_SAMPLES


def fewest_on_a_line(points):
    """Each point is a position and a side, 1 or -1."""
    groups = [[s for _, s in own] for _, own in groupby(sorted(points), lambda point: point[0])]
    return min(
        sum(own.count(side if k < cut else -side) for k, own in enumerate(groups))
        for cut in range(len(groups) + 1)
        for side in (1, -1)
    )


def fewest_in_the_plane(points):
    """Some best line is a small turn of one through two points."""
    fewest = len(points)
    for (x, y), (u, v) in combinations({(x, y) for x, y, _ in points}, 2):
        for turn in 1, -1:
            a, b = 10**6 * (y - v) + turn * (u - x), 10**6 * (u - x) + turn * (v - y)
            fewest = min(fewest, fewest_on_a_line([(a * p + b * q, s) for p, q, s in points]))
    return fewest


def table_of(rows):
    return "".join(",".join(map(str, x)) + f",{'ab'[side < 0]}\n" for *x, side in rows)


def noisy_rows(seed, count, dimensions, reach, noise):
    draw = random.Random(seed)
    points = [[draw.randint(-reach, reach) for _ in range(dimensions)] for _ in range(count)]
    return [(*x, 1 if sum(x) + draw.gauss(0, noise * reach) > 0 else -1) for x in points]


def errors_of(hullproof, rows, *options, status=0):
    table = hullproof.write("t.csv", table_of(rows))
    answer = hullproof.certified("separate", table, "--errors", *options, status=status)
    return answer["results"][0]["errors"]


def test_the_bounds_enclose_the_minimum(hullproof):
    exact_above = exact_below = 0
    for seed in range(24):
        rows = noisy_rows(seed, 22, 2, [2, 50][seed % 2], [0.5, 1, 9][seed % 3])
        found, fewest = errors_of(hullproof, rows), fewest_in_the_plane(rows)
        assert holds(json.loads((hullproof.folder / "certificate.json").read_text()))
        assert found["lower"] <= fewest <= found["upper"] <= fewest + 1, seed
        assert found["lower"] >= 0.6 * fewest, seed
        exact_above += found["upper"] == fewest
        exact_below += found["lower"] == fewest
    assert exact_above >= 22 and exact_below >= 15


def test_the_hyperplane_is_wrong_on_just_the_lines_that_are_named(hullproof):
    rows = noisy_rows(1, 3000, 3, 1000, 0.1)
    found = errors_of(hullproof, rows)
    weights, bias = map(int, found["hyperplane"]["weights"]), int(found["hyperplane"]["bias"])
    a, b, c = weights
    margins = [side * (a * x + b * y + c * z + bias) for x, y, z, side in rows]
    assert found["wrong"] == [k + 1 for k, margin in enumerate(margins) if margin <= 0]
    assert found["upper"] == len(found["wrong"]) < 1.3 * found["lower"]
    assert errors_of(hullproof, rows, "--threads", 1) == found


@pytest.mark.parametrize(
    ("rows", "fewest"),
    [
        ([(0, 1), (1, -1)], 0),
        ([(0, 1), (0, -1)], 1),
        ([(0, 1), (0, -1), (0, -1), (0, 1), (1, 1), (-1, -1)], 2),
        ([(0, 1), (1, 1), (2, -1), (3, 1), (4, 1)], 1),
        ([(0, 1), (10**40, 1), (10**40 + 1, -1), (10**40 + 2, -1), (5, 1), (5, -1)], 1),
    ],
    ids=["separable", "twins", "twins on the boundary", "a constant is best", "a thin gap"],
)
def test_edge_cases(hullproof, rows, fewest):
    found = errors_of(hullproof, rows)
    assert found["lower"] == found["upper"] == fewest == fewest_on_a_line(rows)


def test_the_answer_in_words(hullproof):
    table = hullproof.write("t.csv", "age,y\n1,b\n2,b\n3,a\n4,b\n5,b\n7,a\n8,a\n9,c\n")
    text = hullproof.run("separate", table, "--errors", "--classes", "a,b").stdout
    assert "\n  the best hyperplane gets 1 of 7 points wrong; line 4 is wrong for age > 6\n" in text
    results = hullproof.certified("separate", table, "--errors", "--one-vs-rest")["results"]
    assert [own["errors"]["upper"] for own in results] == [2, 1, 0]
    assert "gets at least 1 of their 8 points wrong, and one gets at most 1" in hullproof.verify()


def test_probe_bounds_each_layer(hullproof):
    layers = [
        {"weights": [[1]], "bias": [-2], "activation": "relu"},
        {"weights": [[1]], "bias": [0], "activation": "linear"},
    ]
    network = hullproof.write("n.json", json.dumps({"layers": layers}))
    table = hullproof.write("t.csv", table_of([(-2, 1), (-1, 1), (0, -1), (1, -1), (5, -1)]))
    answer = hullproof.certified("probe", network, table, "--errors")
    found = [layer["results"][0]["errors"] for layer in answer["layers"]]
    assert [(own["lower"], own["upper"]) for own in found] == [(0, 0), (2, 2)]
    assert "separable  2 wrong" in hullproof.run("probe", network, table, "--errors").stdout


def test_a_time_limit_leaves_bounds_that_hold(hullproof):
    rows = noisy_rows(2, 20000, 30, 1000, 3)
    found = errors_of(hullproof, rows, "--time-limit", 1, status=3)
    assert 1 <= found["lower"] <= found["upper"] <= len(rows) / 2


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        ("lower", 3, "the sum of the shares"),
        ("shares", "1 1 1 1", "conflict 1: the shares on row 2 exceed 1"),
        ("shares", "1 1 2 -1 /3", "conflict 3: its share is negative"),
        ("wrong", "2", "at row 4"),
        ("bias", "0", "at row 0"),
    ],
)
def test_why_the_checker_rejects(hullproof, key, value, words):
    (verdict,) = verdicts(hullproof, [changed(DATA_SAMPLES["errors"], ["claims", 0, key], value)])
    assert words in verdict
