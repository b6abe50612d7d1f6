"""Proofs about distances that span several nodes, in each checker."""

import random
from fractions import Fraction

import pytest
from reference_checker import Reference, holds
from reference_graph import run_graph
from reference_spans import slopes_of_pieces
from reference_values import squared_distance, times, transpose
from sample_certificates import REMOVED, affine, claim, largest, verdicts
from sample_spans import SPAN_SAMPLES, kept, proof, spanning
from test_checker import require_side_by_side

PIECES = "claims 0 pieces"
# A sample, words of its statement, and changes: the place, the value, and words of the rejection.
RULES = {
    "pieces of a sort": (
        "|dz|/|dx| is at most 1.",
        (f"{PIECES} factor", "99/100", "a row sum of |J^T J|"),
        (f"{PIECES} factor", "101/100", "and bound^2"),
        (f"{PIECES} inputs", "0 0 1 2", "in another group"),
        (f"{PIECES} outputs", "0 0 0 1", "in another group"),
        (f"{PIECES} outputs", "0 0 0", "does not have 4 entries"),
        (f"{PIECES} from", 2, "not an index below 2"),
        (f"{PIECES} from", 3, "from is not an integer from 0 to 2"),
        ("graph nodes 1 members", "0 1 2 0 4 5", "a row sum of |J^T J|"),
        ("claims 0 linear", proof(0, "1"), "more than one proof"),
    ),
    "pieces of a rectifier": (
        "|dz|/|dx| is at most 1.",
        ("version", 2, "of a later version"),
        ("graph nodes 2 operands 1 weights", ["1", "1"], "a row sum of |J^T J|"),
        ("graph nodes 1", {"curve": 1, "function": "tanh"}, "not linear piece by piece"),
        (PIECES, proof(1, "2", inputs="0", outputs="0 0"), "which is before node 1"),
    ),
    "circular convolution": (
        "lies between 1 and 1, so the map is injective.",
        ("version", 2, "of a later version"),
        ("claims 0 linear factor", "99/100", "its diagonal entry less the rest"),
        ("claims 1 linear factor", "101/100", "its diagonal entry less the rest"),
        ("claims 1 lower", "101/100", "lower, and the factor"),
        ("claims 1 upper", "99/100", "upper, and the squared stretch"),
        ("claims 1 from", 1, "from is not an integer from 0 to 0"),
        ("claims 0", REMOVED, "no earlier claim bounds the stretch"),
        # With a zero in its place, the padding halves the last value's share.
        ("graph nodes 0 operands 0 weights 0", "", "row 3 of the Gram matrix"),
    ),
    "linear with fewer rows": (
        "|dz|/|dx| is at most 5.",
        ("claims 0 linear factor", "24", "its diagonal entry less the rest"),
        ("claims 0 linear from", 1, "no earlier claim bounds the stretch of node 1"),
        ("graph nodes 0", {"rectifies": 0}, "not affine with one operand"),
    ),
    "both signs": (
        "lies between 25/2 and 25, so the map is injective.",
        ("claims 3 pieces factor", "51/100", "factor times |w|^2"),
        ("claims 3 pieces weights", "1 1 -1 0", "on a piece of group 1"),
        ("claims 3 pieces outputs", "0 1 1 0", "in another group"),
        ("claims 3 lower", "13", "lower, and the factor"),
        ("claims 2", REMOVED, "no earlier claim has a lower bound at node 1"),
        # A gap between the two signs is a stretch of inputs with one image.
        ("graph nodes 1 bias", "-1 0 0 0", "on a piece of group 0"),
    ),
    "border of a convolution": (
        "lies between 14/25 and 4",
        ("claims 0 linear rows", REMOVED, "row 1 of the Gram matrix"),
        ("claims 0 linear factor", "17/5", "its diagonal entry less the rest"),
        ("claims 1 linear rows", REMOVED, "row 1 of the Gram matrix"),
        ("claims 1 linear factor", "57/100", "its diagonal entry less the rest"),
        ("claims 1 linear rows 1", "0 7 12 /10", "row 2 of the Gram matrix"),
    ),
    "pooled lengths": (
        "|dz|/|dx| is at most 2.",
        ("claims 0 bound", "199/100", "and bound^2"),
        ("graph nodes 1 bias", "0 -1", "a negative bias"),
        ("graph nodes 1 operands 0 weights", ["1 -1 /2"], "a negative weight"),
        ("graph nodes 0 function", "exp", "not affine with one operand"),
        ("graph nodes 4 function", "log", "no steepest slope"),
    ),
}


@pytest.mark.parametrize("name", SPAN_SAMPLES)
def test_accepted_and_rejected_side_by_side(hullproof, name):
    require_side_by_side(hullproof, SPAN_SAMPLES[name], *RULES[name])


def test_a_lower_bound_is_not_pieced_together_over_a_fold(hullproof):
    """|x| keeps every distance on each of its pieces. Its twin has the slopes 1 and 3."""

    def document(slopes, weight):
        nodes = [{"rectifies": 0}, affine(1, (0, [slopes]), (1, ["2"]))]
        upper = claim("stretch", node=2, bound="3", pieces=proof(0, "9", inputs="0", outputs="0"))
        lower = kept(2, "1", "9", pieces=proof(0, "1", outputs="0", weights=weight))
        return spanning([upper, lower], 1, nodes)

    documents = [document("1", "1"), *(document("-1", w) for w in ("1", "-1", "0"))]
    found = verdicts(hullproof, documents)
    assert found[0] == "VERIFIED" and all("the slope of w . z" in own for own in found[1:])
    assert list(map(holds, documents)) == [True, False, False, False]


def random_block(rng, n):
    def mixed(width, *sources):
        def numbers(count):
            return " ".join(str(rng.choice((-2, -1, 0, 0, 1, 1))) for _ in range(count))

        operands = ((v, [numbers(size) for _ in range(width)]) for v, size in sources)
        return affine(width, *operands, bias=numbers(width))

    members = " ".join(str(rng.randrange(3)) for _ in range(5))
    first = [mixed(2, (0, n)), {"rectifies": 1}, mixed(3, (0, n), (2, 2))]
    return [*first, largest(3, "2 3", members), mixed(2, (2, 2), (4, 2))]


def test_the_checkers_find_the_same_pieces_of_random_blocks(hullproof):
    rng, documents = random.Random(24), []
    for n in [1, 2, 3] * 12:
        nodes = random_block(rng, n)
        graph = Reference(spanning([claim("drift", size="0", bound="0")], n, nodes)).nodes
        pieces = slopes_of_pieces(graph, 0, list(range(n)), 5, [0, 1])
        factor = max(sum(map(abs, line)) for j in pieces for line in times(transpose(j), j))
        for _ in range(20):
            x, y = ([Fraction(rng.randint(-12, 12), 4) for _ in range(n)] for _ in "xy")
            moved = squared_distance(run_graph(graph, x)[-1], run_graph(graph, y)[-1])
            assert moved <= factor * squared_distance(x, y)
        for own in factor, factor - Fraction(1, 1000):
            way = proof(0, str(own), inputs=" ".join("0" * n), outputs="0 0")
            documents.append(
                spanning([claim("stretch", node=5, bound="999", pieces=way)], n, nodes)
            )
    assert [own == "VERIFIED" for own in verdicts(hullproof, documents)] == [True, False] * 36
