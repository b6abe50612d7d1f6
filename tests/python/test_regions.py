"""verify, robust and their assertions, on a network that gives class 1 where |x - y| > 1/2."""

from fractions import Fraction
from pathlib import Path

import hullproof
import pytest
from sklearn.datasets import load_digits

CASE = Path(__file__).parents[2] / "cases" / "whole-regions"
NETWORK, CORNER = CASE / "network.json", CASE / "corner.vnnlib"
SQUARE = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]


@pytest.fixture
def wider(tmp_path):
    path = tmp_path / "wider.vnnlib"
    path.write_text(CORNER.read_text().replace("0.2", "0.3"))
    return path


def test_a_property_holds_and_is_tied_to_its_file(tmp_path, wider):
    found = hullproof.assert_property(NETWORK, CORNER, precision="float32")
    assert found.verdict == "holds" and "float32" in found.statements[-1]
    found.save(path := tmp_path / "proof.json")
    assert len(hullproof.check(path, network=NETWORK, property=CORNER)) > len(found.statements)
    with pytest.raises(hullproof.Rejected):
        hullproof.check(path, network=NETWORK, property=wider)


def test_a_violation_has_its_exact_input(wider):
    found = hullproof.verify(NETWORK, wider)
    assert not found and found.verdict == "violated"
    assert found.counterexample == ([Fraction(3, 10), Fraction(4, 5)], [0.5, 0.5], False)
    with pytest.raises(AssertionError, match=r"violated: the input \[3/10, 4/5\] gives"):
        hullproof.assert_property(NETWORK, wider)


def test_robustness_ends_at_a_quarter():
    assert hullproof.assert_robust(NETWORK, *SQUARE, "0.249", range=(0, 1))
    found = hullproof.robust(NETWORK, *SQUARE, "1/4", range=(0, 1))
    assert [one.verdict for one in found.results] == ["robust", "broken", "broken", "robust"]
    assert not found and found.accuracy == (0.5, 0.5)
    assert found.results[1].counterexample.input == [0.25, 0.75]
    assert hullproof.assert_robust(NETWORK, *SQUARE, "1/4", range=(0, 1), accuracy=0.5) == found
    with pytest.raises(AssertionError, match="2 robust, 2 broken; row 1 is broken: the input"):
        hullproof.assert_robust(NETWORK, *SQUARE, "1/4", range=(0, 1), accuracy=0.51)


def test_the_norm_the_radius_and_the_hulls():
    nearest = hullproof.robust(NETWORK, *SQUARE, norm=2, radius=True).results[1]
    assert nearest.safe_within**2 <= Fraction(1, 8) <= nearest.broken_within**2 < Fraction(1, 7)
    hulls = hullproof.robust(NETWORK, *SQUARE, hulls=True).results
    assert [one[:3] for one in hulls] == [(0, [0, 3], "robust"), (1, [1, 2], "broken")]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "give the distance"),
        ({"eps": -1}, "negative"),
        ({"eps": 1, "norm": 1}, "the norm"),
        ({"eps": 1, "range": (0,)}, "two numbers"),
        ({"eps": 1, "range": (0, 0.5)}, "outside the range"),
        ({"eps": 1, "precision": "float16"}, "float32"),
        ({"eps": 1, "threads": 0}, "threads"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(hullproof.InputError, match=cause):
        hullproof.robust(NETWORK, *SQUARE, **options)


def test_an_onnx_model_in_memory_is_a_network(tmp_path):
    hullproof.Network(NETWORK).export(path := tmp_path / "net.onnx")
    assert hullproof.Network(path.read_bytes())([[1, 0]]) == [[0.5, 1]]
    assert hullproof.Network(pytest.importorskip("onnx").load(path))([[1, 0]]) == [[0.5, 1]]


def test_one_thread_gives_the_same_answer():
    digits = load_digits(return_X_y=True)
    alone = hullproof.separate(*digits, one_vs_rest=True, threads=1)
    assert alone == hullproof.separate(*digits, one_vs_rest=True)
