"""An `and` of more `or`s than can be multiplied out."""

import random
import subprocess
from fractions import Fraction
from itertools import product
from operator import ge, gt, le, lt

import pytest
from conftest import BIN
from networks import layer, model, node, save, typed_network, vnnlib

RELATIONS = {"<=": le, ">=": ge, "<": lt, ">": gt}


def identity(hullproof):
    return typed_network(hullproof, layer([[1, 0], [0, 1]]), layer([[1, 0], [0, 1]], "linear"))


def random_formula(draw, relations, shape):
    """Its levels alternate between `and` and `or`, with so many parts each."""
    if not shape:
        relation, variable = draw.choice(relations), draw.choice(["X_0", "Y_0", "Y_1", "Y_1"])
        return relation, variable, draw.randrange(1, 8) + (0.5 if "<" in relation else 0)
    (head, count), *rest = shape
    return head, *(random_formula(draw, relations, rest) for _ in range(count))


def text_of(formula):
    return (
        f"({' '.join(text_of(part) if isinstance(part, tuple) else str(part) for part in formula)})"
    )


def is_met(formula, x):
    head, *parts = formula
    if head in RELATIONS:
        return RELATIONS[head](x[int(parts[0][-1])], parts[1])
    return (all if head == "and" else any)(is_met(part, x) for part in parts)


@pytest.mark.parametrize("relations", [["<=", ">="], ["<", ">"], [*RELATIONS]], ids=" ".join)
@pytest.mark.parametrize(
    "shape",
    [
        [("and", 20), ("or", 3)],
        [("and", 12), ("or", 4), ("and", 2)],
        [("and", 14), ("or", 2), ("and", 3), ("or", 2)],
    ],
    ids=["clauses", "of conjunctions", "four levels"],
)
def test_verdicts_are_those_of_a_grid(hullproof, relations, shape):
    """Each piece of the plane holds a point of the grid, and no two only touch."""
    network, seen = identity(hullproof), set()
    grid = list(product([k / 2 + 0.25 for k in range(16)], repeat=2))
    for seed in range(100):
        formula = random_formula(random.Random(seed), relations, shape)
        wanted = "violated" if any(is_met(formula, x) for x in grid) else "holds"
        if wanted in seen:
            continue
        seen.add(wanted)
        path = vnnlib(hullproof, [(0.1, 7.83)] * 2, 2, text_of(formula))
        answer = hullproof.certified("verify", network, path, "--time-limit", 20)
        assert answer["verdict"] == wanted, seed
        if found := answer.get("counterexample"):
            assert found["output"] == found["input"]
            assert is_met(formula, [*map(Fraction, found["input"])])
    assert len(seen) == 2


def gaps(variable, relations, count=30):
    """The variable lies in none of the intervals from k to k + 1."""
    return [
        f"(or ({relations[0]} {variable} {k}) ({relations[1]} {variable} {k + 1}))"
        for k in range(count)
    ]


@pytest.mark.parametrize("variable", ["Y_0", "X_0"])
@pytest.mark.parametrize(
    ("relations", "wanted"), [(("<=", ">="), "violated"), (("<", ">"), "holds")]
)
def test_a_tie_is_decided(hullproof, variable, relations, wanted):
    network = identity(hullproof)
    path = vnnlib(hullproof, [(0.5, 29.5), (0, 1)], 2, *gaps(variable, relations))
    assert hullproof.certified("verify", network, path)["verdict"] == wanted
    tie = hullproof.run("check", "certificate.json", "--network", network, "--property", path)
    assert "not multiplied out" in tie.stdout


def test_an_or_keeps_which_of_its_sides_is_strict(hullproof):
    network, ors = identity(hullproof), gaps("Y_0", ("<=", ">"))
    path = vnnlib(hullproof, [(0, 0), (0, 1)], 2, *ors)
    assert hullproof.certified("verify", network, path)["verdict"] == "violated"
    # At 30 the last `or` just fails, which is a tie.
    command = [BIN / "hullproof", "verify", network, vnnlib(hullproof, [(30, 30), (0, 1)], 2, *ors)]
    answer = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    assert answer.startswith(("holds", "undecided"))


def test_a_certificate_is_about_its_own_ors(hullproof):
    network, box = identity(hullproof), [(0.5, 29.5), (0, 1)]
    ors = gaps("Y_0", "<>")
    hullproof.certified("verify", network, vnnlib(hullproof, box, 2, *ors))
    other = vnnlib(hullproof, box, 2, *ors[:-1], "(or (< Y_0 29.25) (> Y_0 30))")
    hullproof.run("check", "certificate.json", "--network", network, "--property", other, status=1)
    hullproof.run("check", "certificate.json", "--property", other, status=2)


@pytest.mark.parametrize(("most", "wanted"), [(0, "holds"), (2, "violated")])
def test_ors_within_ors_on_probabilities(hullproof, most, wanted):
    network = save(hullproof, model([node("Softmax", "x", "y")], {}, [1, 2]))
    inner = " ".join(f"(or (>= Y_0 0.{70 + k}) (>= Y_0 Y_1))" for k in range(11))
    outer = [f"(or (and {inner}) (<= Y_0 0.0{k}))" for k in range(1, 12)]
    path = vnnlib(hullproof, [(-0.5, most), (0.5, 0.5)], 2, *outer)
    assert hullproof.certified("verify", network, path)["verdict"] == wanted
