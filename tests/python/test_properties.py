"""Properties that are written in Python mean what Python's own operators mean on numbers."""

import itertools
import json
import operator
import os
import pickle
import random
import subprocess
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import hullproof
import numpy as np
import pandas as pd
import pytest
from hullproof import InputError, Property, all_of, any_of

ROOT = Path(__file__).parents[2]
BIN = Path(os.environ.get("HULLPROOF_BIN", ROOT / "build" / "bin"))
CASE = ROOT / "cases" / "whole-regions"
XOR = CASE / "network.json"
IDENTITY = [[[1, 0], [0, 1]]]
RELATIONS = operator.lt, operator.le, operator.eq, operator.ne, operator.ge, operator.gt
x, y = hullproof.variables(2, 2)
SQUARE = x.between(0, 1)


def verdict(region, requirement):
    return hullproof.verify(IDENTITY, Property(region, requirement)).verdict


def random_term(draw, depth):
    """A pair: an expression, and the same as a function of the inputs and the outputs."""
    if depth == 0:
        weights = [draw.choice([-2, -1, 1, Fraction(1, 3)]), draw.randint(-1, 1)]
        draw.shuffle(weights)
        bias = draw.randint(-1, 1)
        return y @ weights + bias, lambda at: weights[0] * at[0] + weights[1] * at[1] + bias
    (a, f), (b, g) = random_term(draw, depth - 1), random_term(draw, draw.randrange(depth))
    both = a * [1, 0] + b * [0, 1]
    return draw.choice(
        [
            (abs(a), lambda at: abs(f(at))),
            (1 - a / 2, lambda at: 1 - Fraction(f(at)) / 2),
            (both.max(), lambda at: max(f(at), g(at))),
            (both.min(), lambda at: min(f(at), g(at))),
            (abs(a) - abs(b), lambda at: abs(f(at)) - abs(g(at))),
        ]
    )


def random_condition(draw, depth):
    if depth == 0:
        term, value = random_term(draw, draw.randrange(3))
        relation, bound = draw.choice(RELATIONS), draw.randint(-1, 1)
        return relation(term, bound), lambda at: relation(value(at), bound)
    (a, f), (b, g) = random_condition(draw, depth - 1), random_condition(draw, 0)
    return draw.choice(
        [
            (a & b, lambda at: f(at) and g(at)),
            (a | b, lambda at: f(at) or g(at)),
            (~a, lambda at: not f(at)),
            (a.implies(b), lambda at: g(at) or not f(at)),
        ]
    )


@pytest.mark.filterwarnings("ignore:.*disjuncts is empty")
@pytest.mark.parametrize("seed", range(40))
def test_a_random_requirement_means_what_it_does_on_numbers(seed):
    draw = random.Random(seed)
    requirement, is_met = random_condition(draw, seed % 3)
    # Whole numbers make many ties. The last part keeps an output in a requirement that cancels.
    requirement &= y[0] <= 5
    grid = list(itertools.product([-1, 0, 1], repeat=2))
    for point in grid:
        assert (verdict(x == point, requirement) == "holds") == is_met(point), (requirement, point)
    found = hullproof.verify(IDENTITY, Property(x.between(-1, 1), requirement))
    if found.counterexample:
        assert not is_met(found.counterexample.output)
    else:
        assert found.verdict == "holds" and all(map(is_met, grid))


@pytest.mark.parametrize(
    ("region", "requirement", "holds"),
    [
        (SQUARE, y <= 1, True),
        (SQUARE, y < 1, False),
        ((x >= 0) & (x < 1), y < 1, True),
        (SQUARE, ~(y[0] > 1), True),
        (SQUARE, ~(y[0] >= 1), False),
        (SQUARE, y == x, True),
        (SQUARE, y != x + [1, 0], False),
        (SQUARE, (y != x + [1, 0]).any(), True),
        (SQUARE & (x.sum() <= 1), (y <= 0.5).any(), True),
        (SQUARE & (x.sum() <= 1), (y < 0.5).any(), False),
        (SQUARE & (x[0] >= x[1]), y.is_largest(0), False),
        (SQUARE & (x[0] > x[1]), y.is_largest(0) & y.is_smallest(-1), True),
        (SQUARE | x.between(2, 3), abs(y[0] - y[1]) <= 1, True),
        (SQUARE | x.between(2, 3), any_of([(y <= 1).all(), (y > 2).all()]), False),
        (x.between(-1, 1) & (abs(x).sum() <= 1), abs(y.sum()) <= 1, True),
        (SQUARE, (x[0] >= 0.5).implies(y >= [0.5, 0]), True),
        (SQUARE, all_of(entry <= k for k, entry in enumerate(y)), False),
    ],
)
def test_ties_and_negations(region, requirement, holds):
    assert verdict(region, requirement) == ("holds" if holds else "violated")


@pytest.mark.parametrize(
    "value",
    [0.1, np.float32(0.1), "0.1", Decimal("-1e-30"), Fraction(-1, 3), 5e-324, 1e22, 2**70 + 1],
)
def test_a_number_is_exact(value):
    exact = Fraction(value if isinstance(value, str) else Fraction(*value.as_integer_ratio()))
    found = hullproof.verify(IDENTITY, Property(x == value, y[0] < value))
    assert found.counterexample.input == [exact, exact]


def test_a_float_tenth_is_more_than_a_tenth():
    assert verdict(x.between(0, "0.1"), y < 0.1) == "holds"
    assert verdict(x.between(0, 0.1), y <= "0.1") == "violated"


def test_arrays_on_either_side():
    lower, matrix = np.array([[0.5], [0.25]]), np.array([[1, 2], [3, 4], [5, 6]])
    box = "(x[0] >= 0.5) & (x[1] >= 0.25)"
    assert repr(lower <= x) == repr(x >= pd.Series([0.5, 0.25])) == box
    assert repr(lower - x) == "[-x[0] + 0.5, -x[1] + 0.25]"
    assert repr(np.float64(2) * x[0] >= np.int8(1)) == "2 * x[0] >= 1"
    assert repr(matrix @ y) == repr(y @ matrix.T)
    assert repr((matrix @ y)[2]) == "5 * y[0] + 6 * y[1]"
    assert repr(y <= [x[1], 3]) == "(y[0] <= x[1]) & (y[1] <= 3)"


@pytest.mark.parametrize(
    "key", [slice(1, None, 2), slice(None, None, -1), [4, -6], range(2), np.arange(6) % 3 == 0]
)
def test_entries_are_selected_as_by_numpy(key):
    inputs, _ = hullproof.variables(6, 1)
    assert list(map(repr, inputs[key])) == [f"x[{k}]" for k in np.arange(6)[key]]


def test_how_it_prints():
    assert repr(y[0] - y[1] <= 0.1) == "y[0] - y[1] <= 0.1"
    assert repr(sum(y) / 3 > "0.1") == "1/3 * y[0] + 1/3 * y[1] > 1/10"
    assert repr(~(abs(y[0] - 1) <= 2)) == "(y[0] > 3) | (y[0] < -1)"
    assert (
        repr(Property(x[0] >= 0, y.is_largest(1))) == "<Property: y[1] > y[0] wherever x[0] >= 0>"
    )
    pixels, _ = hullproof.variables(784, 10)
    assert repr(pixels) == "[x[0], x[1], x[2], ... 780 more ..., x[783]]"
    assert len(repr(pixels.between(0, 1))) < 100


def test_the_file_states_the_violation():
    own = Property(x.between([0, "1/3"], 0.5), (y[0] - 2 * y[1] <= "0.1") & y.is_largest(1))
    assert own.to_vnnlib().splitlines()[4:] == [
        "",
        "; The region.",
        "(assert (>= X_0 0))",
        "(assert (>= X_1 (/ 1 3)))",
        "(assert (<= X_0 0.5))",
        "(assert (<= X_1 0.5))",
        "",
        "; What must not happen.",
        "(assert (or",
        "  (and (> (+ Y_0 (* -2 Y_1)) 0.1))",
        "  (and (<= Y_1 Y_0))))",
    ]
    assert pickle.loads(pickle.dumps(own)).to_vnnlib() == own.to_vnnlib()


@pytest.mark.parametrize(
    ("reach", "name", "expected"),
    [("0.2", "corner.vnnlib", "holds"), ("0.3", "corner.vnnlib.gz", "violated")],
)
def test_the_command_reads_a_saved_property(tmp_path, reach, name, expected):
    own = Property(x.between([0, "0.8"], [reach, 1]), y.is_largest(1))
    own.save(path := tmp_path / name)
    assert path.read_bytes().startswith(b"\x1f\x8b") == name.endswith(".gz")
    command = [BIN / "hullproof", "verify", XOR, path, "--json"]
    answer = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    found = hullproof.verify(XOR, own)
    assert answer["verdict"] == found.verdict == expected
    found.save(proof := tmp_path / "proof.json")
    assert expected in hullproof.check(proof, network=XOR, property=path)[-1]


def test_it_is_the_property_of_the_file_with_all_options():
    corner = Property(x.between([0, "0.8"], ["0.2", 1]), y.is_largest(1))
    with ThreadPoolExecutor(1) as executor:
        found = hullproof.assert_property(XOR, corner, precision="float32", executor=executor)
    assert found == hullproof.verify(XOR, CASE / "corner.vnnlib", precision="float32")
    with pytest.raises(AssertionError, match=r"violated: the input \[1, 0\] gives \[1/2, 1\]"):
        hullproof.assert_property(XOR, Property(SQUARE & (x[0] >= x[1]), y[1] < 1))


def test_a_notice_names_no_file():
    with pytest.warns(UserWarning, match="empty") as caught:
        found = hullproof.verify(IDENTITY, Property(SQUARE | x.between(3, 2), y[0] <= 1))
    assert [str(own.message) for own in caught] == found.notices
    assert found.notices == [
        "the property: the region of 1 of the disjuncts is empty: "
        "x[0] must be at least 3 and at most 2"
    ]


def test_a_check_names_no_file():
    asked = Property(SQUARE, y[0] <= 1)
    found = hullproof.verify(IDENTITY, asked)
    assert hullproof.check(found, property=asked)[-1] == "So the property holds."
    with pytest.raises(hullproof.Rejected, match="^it is not about the property: "):
        hullproof.check(found, property=Property(x.between(0, 2), y[0] <= 1))


def test_other_temporary_files_have_no_names_either():
    with pytest.raises(InputError, match="^the conjecture"):
        hullproof.hunt({"family": 3})
    other = hullproof.separate([[0], [1]], "ab")
    with pytest.raises(InputError, match="the result") as refusal:
        hullproof.verify(IDENTITY, Property(SQUARE, y[0] <= 1), resume=other)
    assert ".json" not in str(refusal.value)


MISTAKES = {
    "for and, or": [lambda: SQUARE and y[0] <= 1, lambda: SQUARE or y[0] <= 1, lambda: not SQUARE],
    r"between\(0, 1\)": [lambda: 0 <= x[0] <= 1, lambda: 0 <= x <= 1],
    "all_of": [lambda: all(entry <= 1 for entry in y), lambda: max(y)],
    "each in brackets": [
        lambda: x[0] >= 0 & x[1] <= 1,
        lambda: x[0] >= 0.5 | (x[1] <= 1),
        lambda: SQUARE & y[0] <= 1,
        lambda: ~y[0] <= 1,
        lambda: SQUARE & True,
        lambda: y[0] <= SQUARE,
    ],
    "nonlinear": [lambda: x[0] * y[0], lambda: 1 / y, lambda: y**2, lambda: x @ y, lambda: y % 2],
    "divided by 0": [lambda: y / [1, 0]],
    "ambiguous": [lambda: ~(y <= 1), lambda: (y <= 0) | SQUARE, lambda: (y <= 0).implies(SQUARE)],
    "not a finite number": [lambda: y <= np.inf, lambda: y <= [0, np.nan], lambda: y + "one"],
    "2 entries meets one of [13]": [lambda: y <= [1, 2, 3], lambda: y + [1]],
    "does not fit a matrix": [lambda: np.ones((2, 3)) @ y, lambda: y @ [[1, 2], [3]]],
    "selects none": [lambda: y[2:], lambda: y[[]], lambda: y[[False, False]]],
    "a mask of 1": [lambda: y[[True]]],
    "is empty": [lambda: y[0] <= []],
    "one index": [lambda: x[0, 1]],
    "an index is": [lambda: x[0.5], lambda: y.is_largest("setosa")],
    "no other entry": [lambda: y[:1].is_largest(0)],
    "a list of conditions": [lambda: any_of(y <= 1)],
    "no conditions": [lambda: all_of([]), lambda: any_of([])],
    "linear pieces": [lambda: abs(hullproof.variables(13, 1)[0]).sum()],
    "two networks": [
        lambda: x + hullproof.variables(2, 3)[0],
        lambda: Property(SQUARE, hullproof.variables(2, 3)[1] <= 0),
    ],
    "numbers of inputs": [lambda: hullproof.variables(0, 1), lambda: hullproof.variables((2,), 1)],
    "comes first": [lambda: Property(y <= 1, SQUARE)],
    "depends on no output": [lambda: Property(SQUARE, y[0] - y[0] <= 1)],
    "not a bool": [lambda: Property(SQUARE, True)],
    "needs its region": [lambda: hullproof.verify(IDENTITY, y <= 1)],
    r"^the property: the input x\[1\] is unbounded": [lambda: verdict(x[0] == 0, y <= 1)],
    "^the property: the region is empty": [
        lambda: verdict(x.between(1, 0), y <= 1),
        lambda: verdict(SQUARE, (x[0] > 2).implies(y <= 1)),
    ],
    "^the property: .* match the network": [
        lambda: hullproof.verify([[[1, 1]]], Property(SQUARE, y <= 1))
    ],
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_named(message):
    for mistake in MISTAKES[message]:
        with pytest.raises(InputError, match=message):
            mistake()


def test_an_index_past_the_end():
    with pytest.raises(IndexError, match="the index 2 is outside a vector of 2"):
        y.is_largest(2)
