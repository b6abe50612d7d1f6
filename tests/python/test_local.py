"""The functions and assertions about ranges, distances within a region, and two runs."""

from fractions import Fraction

import hullproof
import numpy as np
import pandas
import pytest

# y = 3 max(0, x0) − 4 max(0, x1) + 1.
NETWORK = [(np.eye(2), [0, 0]), ([[3, -4]], [1])]
SHIFTED = [(np.eye(2), [0.25, 0]), ([[3, -4]], [1])]
TABLE = pandas.DataFrame({"age": [30, 50], "income": [2000, 4000]})


def test_a_range_has_its_inputs():
    found = hullproof.output_range(NETWORK, range=(-1, 2))
    least, greatest = found.outputs[0]
    assert found and least.lower <= -7 <= least.upper < least.lower + Fraction(15, 100)
    assert hullproof.Network(NETWORK)([greatest.input])[0][0] >= greatest.lower > 6.8
    assert list(found.to_frame()["output"]) == [0] and "greatest_upper" in found._repr_html_()


@pytest.mark.parametrize(
    "eps",
    [
        [1, 100],
        np.array([1, 100]),
        {"income": 100, None: 1},
        pandas.Series({"income": 100, "age": 1}),
    ],
)
def test_each_column_has_its_own_distance(eps):
    found = hullproof.output_range(NETWORK, TABLE, eps=eps, range={"age": (30, 60)}, gap=1e-6)
    least, greatest = found.results[0][0]
    assert (float(least.lower), float(greatest.upper)) == pytest.approx((-8309, -7506))


def test_a_box_may_be_a_property():
    x, y = hullproof.variables(2, 1)
    box = hullproof.Property((x >= 0) & (x <= 1), y[0] <= 0)
    assert float(
        hullproof.output_range(NETWORK, box=box).outputs[0].greatest.lower
    ) == pytest.approx(4)


def test_distances_within_a_region():
    found = hullproof.audit_region(NETWORK, range=(1, 2))
    assert 4.999 < found.lipschitz.lower <= 5 <= found.lipschitz.upper < 5.001
    assert found.injective and 0.999 < found.distance_squared.lower <= 1
    assert float(
        hullproof.audit_region(NETWORK, range=(1, 2), norm="inf").lipschitz.upper
    ) == pytest.approx(7, 1e-5)
    assert hullproof.audit_region(NETWORK, range=(-1, 2)).injective is False
    assert len(hullproof.audit_region(NETWORK, TABLE, eps=1).to_frame()) == 2


def test_two_runs():
    assert hullproof.equivalent(NETWORK, SHIFTED, range=(-1, 1), tolerance=0.76)
    runs = hullproof.equivalent(NETWORK, SHIFTED, range=(-1, 1), tolerance=0.74).counterexample
    assert runs.other_output[0] - runs.output[0] > 0.74
    assert hullproof.monotone(NETWORK, TABLE, eps=1, input="income", decreasing=True)
    falling = hullproof.monotone(NETWORK, range=(-1, 1), input=1)
    assert falling.verdict == "violated" and "X_1" in falling._repr_html_()


def test_a_regression_within_a_tolerance():
    assert hullproof.robust(NETWORK, TABLE, None, {"age": 1}, tolerance=3)
    assert hullproof.robust(NETWORK, TABLE, None, 1, tolerance=3).counts == {"broken": 2}


def test_probe_near_the_points():
    network = [(2 * np.eye(2), [0, 0]), (np.eye(2), [0, 0])]
    bounds = hullproof.probe(network, TABLE, [0, 1], eps=1).layers[1].distance_squared
    assert 3.99 < bounds.lower <= 4 <= bounds.upper < 4.01


@pytest.mark.parametrize(
    ("assertion", "passing", "failing", "words"),
    [
        (
            hullproof.assert_output_range,
            {"least": -4, "most": 5},
            {"most": 3.5},
            "output 0 reaches",
        ),
        (hullproof.assert_lipschitz, {"constant": 5.01}, {"constant": 4.9}, "not 4.9-Lipschitz"),
        (hullproof.assert_injective, {"range": (1, 2)}, {}, "to one image"),
        (hullproof.assert_monotone, {"input": 0}, {"input": 1}, "violated: the input"),
        (
            hullproof.assert_equivalent,
            {"other": SHIFTED, "tolerance": 1},
            {"other": SHIFTED, "tolerance": 0.5},
            "violated: the input",
        ),
    ],
)
def test_assertions(assertion, passing, failing, words):
    assert assertion(NETWORK, **{"range": (-1, 1)} | passing).statements
    with pytest.raises(AssertionError, match=words):
        assertion(NETWORK, range=(-1, 1), **failing)


def test_a_misspelt_keyword_is_refused():
    with pytest.raises(TypeError, match="rnage"):
        hullproof.output_range(NETWORK, rnage=(0, 1))
