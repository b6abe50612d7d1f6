"""The largest of some values: its claims in each checker, and its rule against brute force."""

import random
from fractions import Fraction
from itertools import product

import pytest
from conftest import ROOT
from reference_bounds import Bounds, Form
from reference_checker import holds
from reference_operations import OPERATIONS, Affine, Input, Largest
from reference_values import dot
from sample_certificates import REMOVED, affine, changed, claim, largest, verdicts
from sample_largest import LARGEST_SAMPLES, POOL, about, never
from sample_regions import REGION_SAMPLES, UNIT
from test_checker import require_side_by_side
from test_checker_mutations import EVERY_SAMPLE

PROOF = "claims 0 proof 0"
# A sample, words of its statement, and changes: the place, the value, and words of the rejection.
RULES = {
    "largest values": (
        "a graph of 1 node with 0 rectified units and 2 windows.",
        ("version", 2, "largest is of a later version"),
        ("graph nodes 0 largest", 1, "largest is not an integer from 0 to 0"),
        ("graph nodes 0 largest", REMOVED, "the key of no operation"),
        ("graph nodes 0 sizes", "2 2", "sizes do not fit"),
        ("graph nodes 0 sizes", "2 4", "sizes do not fit"),
        ("graph nodes 0 sizes", "2 0 3", "sizes do not fit"),
        ("graph nodes 0", largest(0, "", ""), "windows"),
        ("graph nodes 0 members", "0 1 1 2 3", "not an index below 3"),
        ("graph nodes 0 roundings", 0, "unknown key"),
        ("claims 0 outputs 1", "", "the output at row 1"),
    ),
    "largest by winners": (
        "no input x with",
        (PROOF, "i2 c0", "is negative"),
        (PROOF, "i2 l1:0,1,2 m1:3 c0;~00! m1:4 p1", "ends before all cases are closed"),
        # What one branch has dropped is kept in the other.
        (PROOF, "i2 l1:0,1,2 m1:3 c0;~00! c0;~00!", "is negative"),
        (PROOF, "i2 l1:0,1,2 m1:3 c0;~00! m1:4 c0;~!00 p1", "is negative"),
        (PROOF, "i2 m1:3 m1:3", "no other member of the window is kept"),
        (PROOF, "i2 m1:3 m1:4", "the member is dropped"),
        (PROOF, "i2 m1:6", "not an index below 6"),
        (PROOF, "m1:3", "not an index below 1"),
        (PROOF, "i2 m2:0", "node 2 leaves no choice"),
        (PROOF, "i2 l1:6", "not an index below 6"),
        (PROOF, "i2 h1:2", "not an index below 2"),
    ),
    "largest with choices": (
        "no input x with",
        (PROOF, "i2 c0", "is negative"),
        (PROOF, f"i2 c0;=2:0:{UNIT};=2:1:{UNIT}", "is negative"),
        (PROOF, "i2 c0;+2:2:1", "not an index below 2"),
        ("claims 1 cases bias", "2", "is negative"),
    ),
    "largest with bounds of its own": (
        "no input x with",
        (PROOF, "i4 t c0", "is negative"),
        (PROOF, "i4 w c0", "it names no node"),
        (PROOF, "i4 w3 c0", "node 3 has no bounds of its own"),
        (PROOF, "i4 m3:0", "node 3 has no windows"),
    ),
    "robust through a largest node": (
        "the output of their class is larger",
        ("claims 0 regions 0 radius", "1", "lower bound of the form is"),
    ),
    "largest stretch": (
        "|dz|/|dx| is at most 3/2",
        ("claims 0 bound", "7/5", "the repeats times"),
        ("claims 0", REMOVED, "no earlier claim bounds the stretch of node 1"),
        ("graph nodes 1", largest(1, "2", "1 1"), "no earlier claim bounds the stretch of node 2"),
    ),
    "largest as a base": (
        "|dz|/|dx| is at most 1",
        ("graph nodes 2", largest(2, "1", "0"), "the node is not affine"),
        ("claims 0 through rectifier", 1, "that is no rectifier"),
    ),
    "largest drift": ("1/32", ("claims 0 bound", "1/33", "the drift")),
    "largest rounding": (
        "stays within the listed bounds",
        ("claims 0 runs 0 errors", "19 /33554432", "the error of output 0"),
    ),
    "largest float classification": (
        "In every float32 run",
        ("points rows 2", f"{-1 - 2**24} /{2**24}", "at row 2"),
    ),
    "largest in one run": ("In a float32 run", ("claims 0 precision", REMOVED, "inequality 0")),
}


@pytest.mark.parametrize("name", LARGEST_SAMPLES)
def test_accepted_and_rejected_side_by_side(hullproof, name):
    require_side_by_side(hullproof, LARGEST_SAMPLES[name], *RULES[name.removesuffix(" on a grid")])


def test_each_operation_has_a_file_in_each_checker_and_a_sample():
    nodes = [
        node for one in EVERY_SAMPLE.values() for node in one.get("graph", {}).get("nodes", [])
    ]
    assert all(any(one.key in node for node in nodes) for one in OPERATIONS if one.key)
    names = {one.__name__.lower() for one in OPERATIONS}
    sources = (ROOT / "checkers/src/operations").glob("*.cpp")
    assert {path.stem for path in sources} == names | {"windows"}
    modules = (ROOT / "checkers/lean/Hullproof/Operations").glob("*.lean")
    assert {path.stem.lower() for path in modules} == names | {"laws"}


def test_tightening_every_value_needs_version_3(hullproof):
    sample = changed(
        REGION_SAMPLES["region by halves"], ["claims", 0, "proof", 0], "i3 h0:0 w1 c0 c1 w1 c0 c1"
    )
    documents = [sample, sample | {"version": 3}]
    earlier, later = verdicts(hullproof, documents)
    assert "of a later version" in earlier and later == "VERIFIED"
    assert list(map(holds, documents)) == [False, True]


@pytest.mark.parametrize("count", [3, 40])
def test_values_in_machine_integers_and_in_long_ones(hullproof, count):
    """Many short points take the checker's shortcut."""
    pick, documents = random.Random(count), []
    for size in (9, 2**60, 2**130):
        inputs = [[pick.randint(-size, size) for _ in range(3)] for _ in range(count)]
        outputs = [max(x[:2]) - 2 * max(x[1:]) for x in inputs]
        for error in (0, 1):
            texts = [*map(str, outputs[:-1]), str(outputs[-1] + error)]
            made = claim("values", inputs=[" ".join(map(str, x)) for x in inputs], outputs=texts)
            documents.append(about(3, [*POOL, affine(1, (1, ["1 -2"]))], made))
    assert [line == "VERIFIED" for line in verdicts(hullproof, documents)] == [True, False] * 3


def test_many_repeats_with_large_changes_do_not_overflow_the_grid(hullproof):
    """y = x, at the edge of the grid. The changes add up to far more than one coefficient holds."""
    size, documents = 300, []
    changes = "".join(f";+1:{j}:{UNIT - 1}" for j in range(size))
    node = largest(0, str(size), " ".join("0" * size))
    for lower in (2**60, -(2**60)):
        made = never([str(lower)] * 2, "1", "0", f"i1 c0{changes}", grid=0)
        documents.append(about(1, [node], made))
    assert [line == "VERIFIED" for line in verdicts(hullproof, documents)] == [True, False]
    assert list(map(holds, documents)) == [True, False]


def excesses(seed):
    """How far a random form lies above the rule's bound, at the whole points of a branch."""
    pick = random.Random(seed)
    box = [sorted(pick.choices(range(-3, 4), k=2)) for _ in range(pick.randint(1, 3))]
    members = pick.choices(range(len(box)), k=pick.randint(1, 5))
    places = range(len(members))
    kept = pick.sample(places, pick.randint(1, len(members)))
    c, slant = pick.randint(-3, 3), [pick.randint(-2, 2) for _ in box]
    nodes = [
        Input(len(box)),
        Largest(0, [places], members),
        Affine(1, [(1, [[c]]), (0, [slant])], [0]),
    ]
    bounds = Bounds(nodes, box, None, None)
    bounds.bound_next()
    bounds.dropped = {(1, j) for j in places if j not in kept}
    slopes = {(1, j): Fraction(pick.randint(0, 64), 64) for j in places if pick.random() < 0.3}
    changes = {
        (1, j): (pick.choice("+="), pick.randint(-4, 4)) for j in places if pick.random() < 0.3
    }
    least, _ = bounds.pull_back(Form(2, {0: 1}, slopes, changes))
    for t in product(*(range(lower, upper + 1) for lower, upper in box)):
        z = max(t[j] for j in members)
        if any(t[members[j]] == z for j in kept):
            yield c * z + dot(slant, t) - least


def test_the_rule_against_brute_force():
    least = {seed: min(excesses(seed), default=None) for seed in range(1000)}
    assert [seed for seed, excess in least.items() if excess is not None and excess < 0] == []
    assert list(least.values()).count(0) > len(least) / 4
