"""Curves, staircases and products: accepted certificates, and why their neighbours fail."""

import pytest
from reference_checker import holds
from sample_certificates import CLASSES, REMOVED, affine, claim, verdicts
from sample_enclosed import ENCLOSED_SAMPLES, NEAREST, SIDES, curve, product, staircase
from sample_largest import about, never
from sample_regions import UNIT, cases
from test_checker import require_side_by_side

PROOF, BIAS = "claims 0 proof 0", "claims 0 cases bias"
NEGATIVE, NOT_EXACT = "is negative", "needs exact values"
# A sample, words of its statement, and changes: the place, the value, and words of the rejection.
RULES = {
    "curve by splits": (
        "1 node with 1 curve",
        ("version", 2, "curve is of a later version"),
        ("graph nodes 0 function", "Gelu", "no curve has the name"),
        ("graph nodes 0 function", "floor", "no curve has the name"),
        ("graph nodes 0 function", REMOVED, "function"),
        ("graph nodes 0 curve", 1, "curve is not an integer from 0 to 0"),
        ("graph nodes 0 roundings", 0, "unknown key"),
        (BIAS, "17 /101", NEGATIVE),
        (PROOF, "i1 c0", NEGATIVE),
        (PROOF, "i1 m1:0", "node 1 has no windows"),
    ),
    "curve with choices": (
        "y0 - 37/100 x0 <= 71/101",
        (BIAS, "-74 /101", NEGATIVE),
        (PROOF, "i1 l1:0 c0", NEGATIVE),
        (PROOF, "i1 l1:0 c0;~!", NEGATIVE),
        (PROOF, "i1 l1:1", "not an index below 1"),
        ("claims 1 proof 0", f"i1 e0;=1:0:{UNIT}", NEGATIVE),
        ("claims 0 box 1", "4097", "the exp may leave its domain"),
    ),
    "curves within their domains": (
        "3 curves",
        ("claims 0 box 0", "-1 /1000", "the sqrt may leave its domain"),
        ("claims 0 box 0", "0", "the reciprocal may leave its domain"),
        ("graph nodes 1 function", "log", "the log may leave its domain"),
        (BIAS, "62 /101", NEGATIVE),
        # First bounds are rejected in an empty branch too.
        (PROOF, "v0:0:-1 i3 c0 i3 c0", "the sqrt may leave its domain"),
    ),
    "waves": ("y0 <= -103/101", (BIAS, "1", "lower bound"), ("claims 1 cases bias", "1", NEGATIVE)),
    "curve with bounds of its own": (
        "1 curve and 1 rectified unit",
        (PROOF, "i4 w1 c0", NEGATIVE),
        (PROOF, "i4 w2 c0", NEGATIVE),
        ("claims 1 proof 0", "i4 s2:0 A2:0 c0", '"A2:0"'),
        ("claims 1 proof 0", "i4 a1:0 s2:0 B2:0 c0", '"B2:0"'),
    ),
    "staircase by levels": (
        "1 staircase",
        ("version", 2, "staircase is of a later version"),
        ("graph nodes 0 function", "ceil", "no staircase has the name"),
        ("graph nodes 0 function", "exp", "no staircase has the name"),
        ("graph nodes 0 function", "step", NEGATIVE),
        # A tread has both its ends, so a proof cannot reach this true claim.
        (BIAS, "1", "lower bound"),
    ),
    "staircase with choices": (
        "y0 - x0 <= -223/101",
        (PROOF, "i1 l1:0 c0", NEGATIVE),
        (BIAS, "100 /101", NEGATIVE),
        ("claims 1 proof 0", f"i1 c0;+1:0:{UNIT}", NEGATIVE),
    ),
    "product by splits": (
        "1 product",
        ("version", 2, "product is of a later version"),
        ("graph nodes 0 sizes", "1 3", "a size is odd"),
        ("graph nodes 0", product(0, "3", "0 1 1"), "a size is odd"),
        ("graph nodes 0 sizes", "2", "sizes do not fit"),
        ("graph nodes 0 sizes", "0 4", "sizes do not fit"),
        ("graph nodes 0 members", "0 1 1 2", "not an index below 2"),
        ("graph nodes 0 function", "square", "unknown key"),
        (BIAS, "214 /101", NEGATIVE),
        (PROOF, "i1 m1:0", "node 1 has no windows"),
    ),
    "product with choices": (
        "y0 <= 199/101",
        (BIAS, "-203 /101", NEGATIVE),
        # A pair takes the position of its first member.
        (PROOF, "i1 l1:1 c0;~0", NEGATIVE),
        (PROOF, "i1 l1:2", "not an index below 2"),
        ("claims 1 proof 0", f"i1 l1:0 c0;~!;+1:1:{-3 * UNIT}", NEGATIVE),
    ),
    "robust through a gate": (
        "It takes each curve, staircase, product and difference to be exact.",
        ("claims 0 regions 0 radius", "9/7", NEGATIVE),
        ("graph nodes 2 doubt", "1/7", NEGATIVE),
        ("graph nodes 2 roundings", 2**22, NEGATIVE),
    ),
    "values within": (
        "gives the listed outputs to within 1/211",
        ("claims 0 within", "1/229", "how far output 1"),
        ("claims 0 outputs 0", "30 60 /100", "how far output 0"),
        ("claims 0 within", REMOVED, NOT_EXACT),
        ("graph nodes 1", curve(1, "log"), "how far output 0"),
        ("graph nodes 0 bias", "0 -1", "how far output 1"),
    ),
    "values within a doubt": (
        "to within 7/100",
        ("claims 0 within", "59/1000", "how far output 0"),
    ),
    "exact values": (
        "maps (1, -3/2) to (-3, 1)",
        ("claims 0 outputs 0", "-4 1", "the output at row 0"),
        ("claims 1 ratio", "819", "the ratio"),
        ("graph nodes 0", curve(0, "log"), "the log may leave its domain"),
        ("graph nodes 2", curve(2, "erf"), NOT_EXACT),
    ),
    "counterexample within enclosures": (
        "gives outputs y with y0 <= 87/101",
        ("claims 0 input", "131 /100", "inequality 0"),
        ("claims 0 input", "126 /100", "inequality 1"),
        ("claims 0 precision", "float32", "a curve has no exact values or runs"),
    ),
    "broken within enclosures": (
        "another output is at least as large",
        ("claims 0 inputs 0 input", "51 /100", "the best other output"),
        # The outputs are equal, but their enclosures do not show it.
        ("claims 0 inputs 0 input", "1 /2", "the best other output"),
        ("graph nodes 0 doubt", "1/20", "the best other output"),
    ),
    "least ratio": (
        "|dz|^2/|dx|^2 >= 53/101",
        ("claims 0 least", "5374/10000", "the squared gap"),
        ("claims 0 second", "13 /10", "the inputs' squared distance"),
        ("claims 0 ratio", "53/101", "in place of ratio"),
    ),
    "separation of enclosures": (
        "a hyperplane separates them strictly",
        ("claims 0 bias", "-8618/10000", "at row 0"),
        ("claims 0 bias", "6044/10000", "at row 1"),
    ),
    "margin of enclosures": (
        "at a squared distance of 201/100 to 23/10",
        ("claims 0 lower", "202/100", "the squared width of the band"),
        ("claims 0 upper", "228/100", "the squared distance between the two points"),
    ),
    "radius after a curve": (
        "The least of these radii is 27/50",
        ("claims 3 radii", "55 72 /100", "at row 0"),
        ("claims 2 bound", "149/100", "the steepest slope times"),
        ("claims 2", REMOVED, "no earlier claim bounds the whole network"),
        ("graph nodes 1 function", "gelu", "the steepest slope times"),
        ("graph nodes 1 function", "exp", "the exp has no steepest slope"),
        ("graph nodes 1", staircase(1, "step"), "has no stretch"),
        ("graph nodes 1", product(1, "2 2", "0 0 1 1"), "has no stretch"),
    ),
    "hulls of single numbers": (
        "overlap: no hyperplane separates them",
        ("claims 0 depth", 3, NOT_EXACT),
        ("claims 1 depth", 3, NOT_EXACT),
        ("graph nodes 0 function", "round", "coordinate 0"),
    ),
}


@pytest.mark.parametrize("name", ENCLOSED_SAMPLES)
def test_accepted_and_rejected_side_by_side(hullproof, name):
    require_side_by_side(hullproof, ENCLOSED_SAMPLES[name], *RULES[name.removesuffix(" on a grid")])


def require_in_turn(hullproof, documents, words):
    """The documents come in pairs: one is accepted, and the next rejected with these words."""
    found = verdicts(hullproof, documents)
    assert set(found[0::2]) == {"VERIFIED"}
    assert all(words in verdict for verdict in found[1::2]), found
    assert list(map(holds, documents)) == [True, False] * (len(documents) // 2)


@pytest.mark.parametrize("grid", [{}, {"grid": 20}])
def test_the_edges_of_each_domain(hullproof, grid):
    step = f"/{2**20}"
    edges = [
        ("log", [f"1 {step}", "1"], ["0", "1"]),
        ("sqrt", ["0", "1"], [f"-1 {step}", "1"]),
        ("reciprocal", [f"1 {step}", "1"], ["0", "1"]),
        ("reciprocal", ["-1", f"-1 {step}"], ["-1", "0"]),
        ("reciprocal", ["1", "1"], ["-1", "1"]),
        ("exp", ["0", "9" if grid else "4096"], ["0", f"{2**32 + 1} {step}"]),
    ]
    documents = [
        about(1, [curve(0, name)], never(box, "0", "1", "i1 c0", **grid))
        for name, *boxes in edges
        for box in boxes
    ]
    require_in_turn(hullproof, documents, "may leave its domain")


def test_within_and_least_need_version_3(hullproof):
    pair = {"first": "0", "second": "1", "from_": 0, "to": 1}
    claims = [claim("values", inputs=["1"], outputs=["2"], within="0")]
    claims.append(claim("ratio", **pair, least="4"))
    documents = [
        about(1, [affine(1, (0, ["2"]))], one) | {"version": version}
        for one in claims
        for version in (3, 2)
    ]
    require_in_turn(hullproof, documents, "is of a later version")


def test_least_needs_a_graph(hullproof):
    claims = [claim("ratio", first="0", second="1", from_=0, to=1, least="1")]
    layers = ENCLOSED_SAMPLES["values within a doubt"] | {"claims": claims}
    graph = about(1, [affine(1, (0, ["2"]))], *claims)
    require_in_turn(hullproof, [graph, layers], "least is for a graph")


@pytest.mark.parametrize("node", [curve(1, "cube"), staircase(1, "sign"), product(1, "2", "0 0")])
def test_no_claim_about_drift_or_runs_at_points_holds_with_an_enclosed_node(hullproof, node):
    """Not even if no output reads it."""
    runs = [{"errors": "1 1", "tightened": []}]
    claims = [
        claim("drift", size="1", bound="1"),
        claim("rounding", precision="float32", rows="0", runs=runs),
        claim("float_classification", precision="float32"),
    ]
    first, last = affine(1, (0, ["1"]), roundings=0), affine(2, (1, ["1", "-1"]), roundings=0)
    documents = [
        about(1, [first, between, last], one, points=SIDES)
        for one in claims
        for between in ({"rectifies": 1}, node)
    ]
    require_in_turn(hullproof, documents, "the network has an enclosed node")


def test_each_claim_at_points_holds_on_the_whole_enclosure(hullproof):
    """The sign is 1 or −1 at the points, and a doubt of 1/8 widens the later node by 1/4."""
    sets = CLASSES | {"weights": "2", "depth": 2}
    margin = claim("margin", **sets, **NEAREST, lower="0", upper="9")
    met = claim("counterexample", box=["1", "1"], case=0, input="1")
    met_within = [cases("1", ["-1"], f"{bias} /1000") for bias in (750, 751)]
    claims = [
        one | {key: value}
        for one, key, *values in [
            (claim("values", inputs=["1"], outputs=["9 /8"]), "within", "3/8", "374/1000"),
            (claim("ratio", first="1", second="-1", from_=0, to=2), "least", "9/16", "563/1000"),
            (met, "cases", *met_within),
            (claim("separation", **sets), "bias", "-1499/1000", "-3/2"),
            (claim("separation", **sets), "bias", "1499/1000", "3/2"),
            (margin, "lower", "9/4", "2251/1000"),
            (margin, "upper", "25/4", "6249/1000"),
        ]
        for value in values
    ]
    nodes = [staircase(0, "sign"), affine(1, (1, ["1"]), doubt="1/8")]
    documents = [about(1, nodes, one, points=("ab", ["1", "-1"])) for one in claims]
    require_in_turn(hullproof, documents, "REJECTED")


STEEPEST = {"sigmoid": 25, "erf": 113, "silu": 110, "gelu": 113}
STEEPEST |= dict.fromkeys(["sin", "cos", "tanh", "softplus", "elu"], 100)


def test_the_steepest_slope_of_each_curve(hullproof):
    documents = [
        about(1, [curve(0, name)], claim("stretch", node=1, bound=bound))
        for name, slope in STEEPEST.items()
        for bound in (f"{slope}/100", f"{100 * slope - 1}/10000")
    ]
    require_in_turn(hullproof, documents, "the steepest slope times")
