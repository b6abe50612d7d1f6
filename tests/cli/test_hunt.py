"""The hunter refutes the shipped conjectures, and says what it covered where it finds nothing."""

import json
from fractions import Fraction

import pytest
from conftest import ROOT

SQUARE = {"dimensions": 2, "points": [2, 4], "grid": [0, 1]}
LAYER = {**SQUARE, "classes": 1, "layer": {"units": 2, "weights": [0, 1]}}


def conjecture(hullproof, claim, family=SQUARE, **others):
    return hullproof.write(
        "conjecture.json", json.dumps({"family": family, "claim": claim, **others})
    )


@pytest.mark.parametrize(
    ("name", "most_points", "refuted"),
    [
        (
            "sequential-is-minimal",
            7,
            lambda q: q["sequential_parts"] > q["minimal_parts"],
        ),
        (
            "margin-at-most-doubles",
            3,
            lambda q: q["input_margin_squared"] > 4 * q["output_margin_squared"],
        ),
        (
            "pairwise-is-separable",
            3,
            lambda q: q["pairwise_separable"] > q["separable"],
        ),
        ("orthonormal-units-keep-distances", 2, lambda q: 2 * q["smallest_ratio"] < 1),
        ("plain-layer-is-injective", 2, lambda q: q["smallest_ratio"] == 0),
    ],
)
def test_shipped_conjectures(hullproof, name, most_points, refuted):
    answer = hullproof.certified("hunt", ROOT / "conjectures" / f"{name}.json")
    assert refuted({key: Fraction(value["lower"]) for key, value in answer["quantities"].items()})
    assert answer["points"] <= most_points


def test_the_instance_is_written(hullproof):
    hullproof.certified("hunt", conjecture(hullproof, "Category = 1"), "--instance", "found.csv")
    hullproof.run("check", "certificate.json", "--data", "found.csv")
    assert hullproof.certified("decompose", "found.csv")["category"] == "convexly-separable"


@pytest.mark.parametrize(
    ("claim", "family"),
    [
        ("hidden_units + hidden_layers < 3", SQUARE),
        ("margin_squared == class_distance_squared", SQUARE),
        ("points < 3", SQUARE),
        ("injective", LAYER),
        ("largest_ratio <= (units - 1)^2", LAYER),
    ],
)
def test_each_kind_of_quantity_is_certified(hullproof, claim, family):
    assert (
        hullproof.certified("hunt", conjecture(hullproof, claim, family))["verdict"]
        == "counterexample"
    )


def test_a_wrong_rank_is_rejected(hullproof):
    hullproof.certified("hunt", conjecture(hullproof, "rank != 1", LAYER))
    text = (hullproof.folder / "certificate.json").read_text()
    assert '"rank": 1' in text
    for rank in 0, 2:
        hullproof.run(
            "check",
            hullproof.write("wrong.json", text.replace('"rank": 1', f'"rank": {rank}')),
            status=1,
        )


def test_finding_nothing_is_no_proof(hullproof):
    path = conjecture(hullproof, "minimal_parts == 2", assume="separable")
    whole = hullproof.run("hunt", path, status=3).stdout
    assert "all 50 instances" in whole
    assert "48 met the hypotheses" in whole
    assert "not a proof" in whole
    assert (
        "20 samples with seed 5"
        in hullproof.run("hunt", path, "--samples", 20, "--seed", 5, status=3).stdout
    )


@pytest.mark.parametrize(
    ("claim", "family", "message"),
    [
        ("parts > 1", SQUARE, "there is no quantity 'parts'"),
        ("points >", SQUARE, "cannot read"),
        ("1 < points < 3", SQUARE, "one comparison"),
        ("points => 1", SQUARE, "'=>' is none of"),
        ("margin_squared > 0.5", SQUARE, "write 1/2"),
        ("1 / points > 0", SQUARE, "a divisor must be"),
        ("points / 0 > 0", SQUARE, "a divisor must be"),
        ("(points^8)^8 > 0", SQUARE, "exponents"),
        ("rank > 0", SQUARE, "rank needs a family with a layer"),
        ("category > 0", {**SQUARE, "classes": [2, 3]}, "exactly two classes"),
        ("separable", {**SQUARE, "points": 5}, "the family is empty"),
        ("separable", {**SQUARE, "grid": [0, 10**9]}, "at most 10000 values"),
        ("separable", {**SQUARE, "size": 3}, 'no key "size"'),
        ("separable", {**SQUARE, "points": "many"}, "takes a whole number"),
        (
            "separable",
            {**SQUARE, "points": 20, "grid": [0, 9]},
            "too many to enumerate",
        ),
    ],
)
def test_bad_conjectures(hullproof, claim, family, message):
    assert (
        message
        in hullproof.run(
            "hunt", conjecture(hullproof, claim, family), "--exhaustive", status=2
        ).stderr
    )


@pytest.mark.parametrize("claim", ["2^1^3 == 2", "2^2^1^5 == 4", "2^2^3 == 256", "(2^1)^3 == 8"])
def test_a_tower_of_powers_is_read_from_its_top(hullproof, claim):
    family = {"dimensions": 1, "points": 2, "grid": [0, 1]}
    hullproof.write("c.json", json.dumps({"family": family, "claim": claim}))
    assert "no counterexample" in hullproof.run("hunt", "c.json", status=3).stdout
