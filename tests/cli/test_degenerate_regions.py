"""`verify` and `robust` on dead units, ties, and numbers that doubles cannot hold."""

import json
import random
from fractions import Fraction
from math import isqrt

import pytest
from conftest import ROOT
from degenerate_regions import Robustness, Verification
from networks import layer, typed_network

SEARCH = ROOT / "tests" / "inputs" / "search"


@pytest.mark.parametrize("seed", range(120))
@pytest.mark.parametrize("kind", [Verification, Robustness])
def test_the_verdict_is_that_of_the_enumeration(hullproof, kind, seed):
    question = kind(seed)
    # With a precision an answer may be undecided, after a second of trying float runs.
    question.options = []
    for name, text in question.files().items():
        hullproof.write(name, text)
    question.judge(hullproof.certified(*question.arguments(), "--time-limit", 60))


@pytest.mark.parametrize(("network", "name"), [("dead", "dead"), ("id", "huge")])
def test_a_tie_that_doubles_miss_is_violated(hullproof, network, name):
    answer = hullproof.certified("verify", SEARCH / f"{network}.json", SEARCH / f"{name}.vnnlib")
    assert answer["verdict"] == "violated"


def test_a_ball_that_touches_one_piece_is_broken_in_another(hullproof):
    files = SEARCH / "ridge.json", SEARCH / "ridge.csv"
    answer = hullproof.certified("robust", *files, "--eps", "2.0125", "--norm", 2, "--range=-2,2")
    assert answer["broken"] == 1


@pytest.mark.parametrize("digits", [4, 12, 50])
@pytest.mark.parametrize("in_range", [False, True])
def test_a_ball_a_hair_from_a_hyperplane_in_many_dimensions(hullproof, digits, in_range):
    rng = random.Random(digits)
    weights = [rng.randint(-9, 9) for _ in range(40)]
    point = [rng.choice([0, 1]) for _ in weights]
    pairs = list(zip(weights, point, strict=True))
    bias = [10 - sum(w * x for w, x in pairs), 0]
    typed_network(hullproof, layer([weights, [0] * 40], "linear", bias=bias))
    hullproof.write("p.csv", ",".join(map(str, point)) + ",0\n")
    # The range keeps a coordinate at 0 from falling.
    square = sum(w * w for w, x in pairs if x or w < 0 or not in_range)
    distance = Fraction(isqrt(10**202 // square), 10**100)
    for sign, verdict in (-1, "robust"), (1, "broken"):
        options = ["--norm", 2, "--eps", distance * (1 + Fraction(sign, 10**digits))]
        options += ["--range", "0,9"] * in_range
        assert hullproof.certified("robust", "net.json", "p.csv", *options)[verdict] == 1


@pytest.mark.parametrize("norm", ["inf", "2"])
def test_a_huge_eps_does_not_keep_a_wide_network_from_the_attack(hullproof, norm):
    files = SEARCH / "h31.json", SEARCH / "h31.csv"
    answer = hullproof.run(
        "robust", *files, "--eps", "1e4000", "--norm", norm, "--json", timeout=120
    )
    assert json.loads(answer.stdout)["broken"] == 21
