"""For each kind of claim: what an accepted certificate proves, and why its neighbours fail."""

import gzip
import json

import pytest
from conftest import LEAN, needs_lean
from reference_checker import holds
from sample_certificates import (
    CLASSES,
    REMOVED,
    SAMPLES,
    certificate,
    changed,
    claim,
    dominant,
    layer,
    mean,
    verdicts,
)

# A sample, words of its statement, and changes to it: the place, the value, words of the rejection.
RULES = {
    "rounding": (
        "every float32 run stays within the listed bounds of the exact outputs. No such run gives "
        "the given outputs at row 1.",
        ("claims 0 runs 0 errors", "16 /16777216", "row 0: the error of output 0"),
        ("claims 0 runs 1 errors", "2 /16777216", "row 1: the error of output 0"),
        ("claims 0 runs 0 tightened", [], "row 0: the error of output 0"),
        ("claims 0 runs 0 tightened 0 from", 2, "row 0: the error of output 0"),
        ("claims 0 runs 0 tightened 0 from", 4, "from is not an integer from 0 to 3"),
        ("claims 0 runs 0 tightened 0 units", "1", "not an index below 1"),
        ("claims 0 runs 0 given", "16777233 /16777216", "outside their bounds at rows 0, 1"),
        ("claims 0 runs 1 given", REMOVED, "given"),
        ("claims 0 runs 1", REMOVED, "1 runs for 2 rows"),
        ("claims 0 outside", "", "outside their bounds at row 1"),
        ("claims 0 outside", REMOVED, "given"),
        ("claims 0 rows", "", "is empty"),
        ("claims 0 precision", "float16", "unknown precision"),
        ("graph nodes 1 roundings", REMOVED, "node 2 has no roundings"),
        ("graph nodes 1 roundings", 1, "row 0: the error of output 0"),
        ("points rows 0", str(2**126), "row 0: a run may overflow"),
    ),
    "float classification with an unread unit": (
        "at each of the 3 points.",
        ("network layers 0 weights 1", str(2**100), "at row 1, rounding may close"),
        ("points rows 2", "4194305 /4194304", "at row 2, rounding may close"),
    ),
    "float classification with units that are off": (
        "at each of the 2 points.",
        ("network layers 1 bias", "8 -8 -8 -8388609 /8", "at row 0, rounding may close"),
        ("network layers 0 weights 1", str(2**110), "at row 0, rounding may close"),
        ("points rows 1", "9", "at row 1, rounding may close"),
    ),
    "float classification": (
        "In every float32 run, the output of its class is the one largest at each of the 4 points "
        "but row 3.",
        ("claims 0 except", REMOVED, "at row 3, rounding may close the lead of output 1"),
        ("claims 0 except", "0 1 2 3", "no point is left"),
        ("points rows 0", "2097151 /2", "at row 0, rounding may close"),
        ("points rows 2", str(2**127), "at row 2, rounding may close"),
        ("points labels", "0 1 1 1", "at row 1, rounding may close"),
        ("network layers 0 activation", "bidirectional", "one output for each"),
        ("version", 1, "later version"),
    ),
    "class_distance": (
        'is 25/4 for "a" (rows 0, 2); 25/4 for "b" (rows 2, 0); 9 to 10 for "c" (rows 4, 3).',
        ("claims 0 lower", "25 26 36 /4", "rows 0 and 2, and lower"),
        ("claims 0 lower", "25 25 41 /4", "rows 3 and 4, and lower"),
        ("claims 0 upper", "25 25 39 /4", "rows 4 and 3, and upper"),
        ("points rows 1", "0 2", "rows 1 and 2, and lower"),
        ("claims 0 pairs", "0 2 2 0", "two rows for each class"),
        ("claims 0 pairs", "0 0 2 0 4 3", "are not one of class"),
        ("claims 0 pairs", "2 0 2 0 4 3", "are not one of class"),
        ("version", 1, "later version"),
    ),
    "change": (
        "the first 2 units are within 1/2 of those in the claim",
        ("claims 0 bound", "499/1000", "the sum of the squared changes"),
        ("claims 0 bound", "-1/2", "-1/2 >= 0 is false"),
        ("claims 0 weights", [], "weights"),
        ("claims 0 weights", ["0 0", "0 1", "1 0", "0 0"], "the layer has 3 units"),
        ("claims 0 layer", 2, "layer is not an integer from 0 to 1"),
    ),
    "graph values": (
        "the network is the one before its last Softmax",
        ("version", 1, 'unknown key "graph"'),
        ("claims 0 outputs 0", "1 12 -28 -32", "coordinate 3: -33 = -32 is false"),
        ("graph nodes 0 operands 0 convolution groups", 3, "groups do not divide"),
        ("graph nodes 0 operands 0 convolution horizontal", "3 2 2 0 1 1", "five positive"),
        ("graph nodes 0 operands 0 convolution horizontal", "4 2 2 2 1 1", "reads 8 values, not 6"),
        ("graph nodes 0 operands 0 convolution horizontal", "3 3 2 2 1 1", "gives 6 values, not 4"),
        ("graph nodes 1 rectifies", 2, "rectifies is not an integer from 0 to 1"),
        ("graph nodes 2 operands 0 node", 3, "node is not an integer from 0 to 2"),
        ("graph nodes", [], "no nodes"),
        ("network", {}, "both a network and a graph"),
        ("reading before", "x\nVERIFIED", "unknown value"),
        ("claims 0", claim("gram", layer=0, penalty="0"), "about layers, not a graph"),
    ),
    "transposed convolution": (
        "maps (1, 2) to (5, 13, 10)",
        ("graph nodes 0 operands 0 convolution direction", "forward", "coordinate 0"),
    ),
    "hulls at a node": (
        "After nodes 1 to 3, the hulls of rows 1, 2 and of row 0 are disjoint",
        ("claims 1 depth", 2, "at row 1: -1 > 0 is false"),
        ("claims 1 depth", 4, "depth is not an integer from 0 to 3"),
        ("claims 2 from", 1, "starts from the input"),
    ),
    "norm": (
        "convolution from node 0 to node 1 has a norm of at most 3",
        ("claims 0 bound", "299/100", "the power of the Gram kernel"),
        ("claims 0 bound", "-3", "-3 >= 0 is false"),
        ("claims 1 bound", "199/100", "the largest row sum"),
        ("claims 1 squarings", 0, "no convolution"),
        ("claims 2 bound", "499/100", "row 0 of M - L D L^T"),
        ("claims 1", REMOVED, "no earlier claim bounds the norm of operand 1"),
        ("claims 3", REMOVED, "no earlier claim bounds the stretch of node 1"),
        ("claims 4 bound", "24", "25 <= 24 is false"),
    ),
    "rounded kernel": ("at most 125", ("claims 0 bound", "122", "the power of the Gram kernel")),
    "stretch through a maximum": (
        "|dz|/|dx| is at most 1",
        ("claims 0 bound", "99/100", "factor times"),
        ("claims 0 through factor", "99/100", "its diagonal entry less the rest"),
        ("claims 0 through multipliers", "-2", "-2 >= 0 is false"),
        ("claims 0 through rectifier", 1, "no rectifier"),
        ("claims 0 through", REMOVED, "no earlier claim bounds the norm"),
    ),
    "separation": (
        'hulls of class "a" and of class "b" are disjoint',
        (
            "claims 0 bias",
            "2",
            "claim 0 (separation): weights . x + bias at row 2: 0 < 0 is false",
        ),
        ("claims 0 bias", "0", "at row 0: 0 > 0 is false"),
        ("claims 0 weights", "", "3/2 < 0 is false"),
        ("claims 0 weights", "0 -1 0", "has length 3, not 2"),
        ("claims 0 bias", "-3/-2", "not positive"),
        ("claims 0 bias", "1.5", "malformed"),
        ("claims 0 first classes", "", "is empty"),
        ("claims 0 first classes", "0 0", "names 0 twice"),
        ("claims 0 second classes", "2", "not an index below 2"),
        ("claims 0 second", {"rows": "4"}, "not an index below 4"),
        ("claims 0 second", {"rows": "3", "classes": "1"}, "either classes or rows"),
        ("claims 0 depth", 1, "depth is not an integer from 0 to 0"),
        ("claims 0 note", "proved", 'unknown key "note"'),
        ("claims 0 kind", "trust", "unknown kind"),
        ("claims", [], "no claims"),
        ("version", 4, "version"),
        ("points", REMOVED, "no points"),
        ("points rows 3", "3 1", "at row 3: 1/2 < 0 is false"),
        ("points rows 3", "0:3 1:3", "row 3 is sparse"),
        ("points labels", "0 0 0 0", 'the class "b" has no point'),
        ("points labels", "0 0 1", "3 labels for 4 rows"),
        ("points omitted", ["a"], "named twice"),
    ),
    "separation at depth": (
        "After layer 0, the hulls of rows 0, 2 and of row 1",
        ("claims 0 weights", "0 1", "at row 2: -1/2 > 0 is false"),
        ("claims 0 depth", REMOVED, "has length 2, not 1"),
        ("network inputs", 2, "has length 1, not 2"),
    ),
    "overlap": (
        "overlap: no hyperplane separates them",
        ("claims 0 first_point", mean("", ""), "has no rows"),
        (
            "claims 0 first_point weights",
            "1 1",
            "the sum of the weights: 2 = 1 is false",
        ),
        (
            "claims 0 first_point weights",
            "2 -1",
            "the weight of row 1: -1 >= 0 is false",
        ),
        ("claims 0 first_point rows", "2 3", "row 2 is not in its set"),
        ("claims 0 second", {"classes": "0 1"}, "both sets hold row 0"),
        ("points rows 3", "2 1", "coordinate 1: 1 = 3/2 is false"),
    ),
    "overlap at depth": (
        "After layer 0",
        ("claims 0 depth", 0, "coordinate 0: -2 = 0 is false"),
    ),
    "margin": (
        "at a squared distance of 4.",
        ("claims 0 lower", "401/100", "401/100 <= 4 is false"),
        ("claims 0 upper", "399/100", "4 <= 399/100 is false"),
        ("claims 0 weights", "0 3", "0 > 9 is false"),
        ("claims 0 weights", "", "0 > 0 is false"),
    ),
    "decomposition": (
        'into 4 parts: 2 of "a", 2 of "b"',
        ("claims 0 parts 3", REMOVED, "row 3 is in no part"),
        ("claims 0 parts 3", "3 1", "row 1 is in the parts twice"),
        ("claims 0 parts 3", "", "empty list"),
        ("claims 0 parts", ["0 1", "2 3"], "rows 0 and 1 differ in class"),
        (
            "claims 0",
            SAMPLES["decomposition"]["claims"][0] | {"parts": ["0 2", "1", "3"], "pairs": "0 1"},
            "-1 <= 0 at row 0 and 3 >= 0 at row 2 of part 0",
        ),
        ("claims 0 pairs", "0 0 1", "parts 1 and 3 have no hyperplane"),
        ("claims 0 pairs", "0 0 1 2 2", "5 entries, not 4"),
        ("claims 0 pairs", "0 0 1 1", "> 0 on both part 1 and part 3"),
        ("claims 0 pairs", "0 0 1 3", "not an index below 3"),
        ("claims 0 hyperplanes 2 bias", "6", "0 >= 0 at row 3"),
    ),
    "lower_bound": (
        'Every DCHD has at least 4 parts in classes "a", "b"',
        ("claims 0", REMOVED, "3 >= 4 is false"),
        ("claims 0 together", ["1"], "claim 1 (lower_bound)"),
        ("claims 0 split", "", "ends before"),
        ("claims 0 split", "r0 r2 c0", "ends before"),
        ("claims 0 split", "r0 r2 c0 n n", "goes on after"),
        ("claims 0 split", "r0 r2 n n", "token 2 of the split"),
        ("claims 0 split", "r0 r2 c0 c0", "in different parts"),
        ("claims 0 split", "r0 c0", "row 2 of the conflict is not assigned"),
        ("claims 0 split", "r0 r0 c0 n", "already assigned"),
        ("claims 0 split", "r0 r1 c0 n", "not of the claim's classes"),
        ("claims 0 conflicts", [], "not an index below 0"),
        ("claims 0 conflicts 0 second_point", mean("0 2", "1 1 /2"), "of one class"),
        ("claims 0 conflicts 0 second_point", mean("3"), "2 = 6 is false"),
    ),
    "lower_bound together": (
        "Every DCHD with rows 0, 1 in one part has at least 2 parts",
        ("claims 0 together", [], "row 0 of the conflict is not assigned"),
        ("claims 0 together", ["0", "1"], "row 0 of the conflict is not assigned"),
        ("claims 0 together", ["0 1", "2"], "of the claim's classes"),
    ),
    "lower_bound of three": (
        "at least 3 parts",
        (
            "claims 0 split",
            "r0 r2 c0 r4 c1 c1 n",
            "rows 0 and 4 of the conflict are in different",
        ),
        ("claims 0 split", "r0 r2 c0 r4 c1 c2", "ends before"),
    ),
    "classification": (
        "classifies all 4 points",
        ("points rows 3", "11 /2", 'output 0 at row 3 of class "b": 0 < 0 is false'),
        (
            "network layers 2 bias",
            "-1 2",
            'output 1 at row 0 of class "a": 0 < 0 is false',
        ),
        ("network layers 2 activation", "relu", "not linear"),
        ("network", REMOVED, "no network"),
    ),
    "values": (
        "maps (-1/2) to (-1/6, 0)",
        ("claims 0 outputs 2", "2 1", "row 2: coordinate 1: 0 = 1 is false"),
        ("claims 0 outputs 2", REMOVED, "2 rows, not 3"),
        ("claims 1 inputs", [], "no rows"),
        ("network layers 0 slope", REMOVED, "has a slope"),
    ),
    "ratio": (
        "|dz|^2/|dx|^2 = 1/4 under layers 0 to 1",
        ("claims 0 to", 1, "1/2 = 1/4 is false"),
        ("claims 0 to", 0, "to is not an integer from 1 to 2"),
        ("claims 0 second", "2 /2", "are one point"),
    ),
    "distortion": (
        "all 4 points, |dz|^2/|dx|^2 under layer 0 runs from 1/2 (rows 0, 1) to 1 (rows 3, 1)",
        (
            "claims 0 smallest",
            {"rows": "0 3", "ratio": "5/8"},
            "rows 0 and 1: 1/2 >= 5/8 is false",
        ),
        (
            "claims 0 largest",
            {"rows": "0 3", "ratio": "5/8"},
            "rows 1 and 3: 1 <= 5/8 is false",
        ),
        ("claims 0 smallest ratio", "1/3", "1/2 = 1/3 is false"),
        ("claims 0 largest rows", "1 2", "are one point"),
        ("claims 0 points", {"classes": "1"}, "row 0 is not in the set"),
    ),
    "ray": (
        "output 0 leads all others by more than t times 4",
        ("claims 0 direction", "-1 /100", "unit 0 changes sign"),
        ("claims 0 origin", "3 /2", "0 > 0 is false"),
        ("claims 0 growth", "5", "4 >= 5 is false"),
        ("claims 0 growth", "0", "growth: 0 > 0 is false"),
    ),
    "theorem 2": (
        '(at most L2 = 2), the two classes are linearly separable, and class "b" maps to 0',
        ("claims 1", REMOVED, "no earlier claim is a classification"),
        ("claims 0", REMOVED, "no earlier claim is a decomposition"),
        ("network layers 0 bias", "1 0 /10", "maps to 0"),
        ("claims 2 number", 5, "more than one part"),
        ("claims 2 number", 4, "needs 2 hidden layers"),
        ("claims 2 number", 7, "no rule"),
    ),
    "theorem 3": (
        "at most L1 L2 = 2",
        ("claims 1", REMOVED, "decomposition at depth 1"),
    ),
    "theorems 4 and 6": (
        "two ReLU layers of 5 units (at most L1 (L2 + 1) = 6)",
        (
            "network layers 0",
            layer("relu", ["1", "-1", "1", "1", "1"], "-1 3 -5 0 0"),
            "7 <= 6 is false",
        ),
    ),
    "theorem 5": ("m (m - 1) = 6", ("claims 2 number", 2, "about two classes")),
    "theorem 11": (
        "keep between 1/2 and 1 of their squared distance",
        ("claims 0", REMOVED, "shows layer 0 to be orthogonal"),
        ("network layers 0 bias", "1:1 /8", "|Q - I|^2: 1 = 0 is false"),
        (
            "network layers 0 weights",
            ["3 /5", "-4 /5"],
            "shows layer 0 to be orthogonal",
        ),
    ),
    "gram": (
        "it is orthogonal and bidirectional, and W W^T is a projector of rank 2",
        ("network layers 0 weights 1", "4 3 /5", "= 0 is false"),
        ("claims 1 projector_rank", 2, "the trace of Q: 1 = 2 is false"),
        ("claims 1 layer", 2, "layer is not an integer from 0 to 1"),
    ),
    "spectrum": (
        "lie between 1/6 and 6; the layer is bidirectional",
        ("claims 0 lower", "1/5", "lower_witness: row 0"),
        ("claims 0 upper", "29/5", "upper_witness: row 0"),
        ("claims 0 lower_witness", REMOVED, "lower_witness is missing"),
        ("claims 0 upper_witness", dominant(2), "1 >= 2 is false"),
        ("claims 0 lower_witness diagonal", "-1", "-1 >= 0 is false"),
        ("claims 0 lower_witness factor 1", REMOVED, "1 rows, not 2"),
        ("claims 2 lower", "1/6", "1/6 <= 1/12 is false"),
        ("claims 3 upper", "23", "23 >= 24 is false"),
        ("claims 1", REMOVED, "no earlier claim bounds"),
    ),
    "distance": (
        "lies between 1/9 and 4, so the map is injective",
        ("claims 5 lower", "1/100", "1/100 <= 0 is false"),
        ("network layers 0 slope", "-1/3", "1/9 <= 0 is false"),
        ("claims 4 upper", "2", "2 >= 4 is false"),
    ),
    "lipschitz": (
        "At 2 of the 3 points, the largest output stays the largest",
        ("claims 0 bound", "9/10", "step 0: witness: row 0"),
        ("claims 0 bound", "-2", "-2 >= 0 is false"),
        ("claims 0 steps 1", REMOVED, "1 step for 2 layers"),
        ("claims 0 steps 0 metric 1", "1 1", "not symmetric"),
        ("claims 0 steps 0 metric 1", "0 0", "step 1: witness: row 1"),
        ("claims 0 steps 0 multipliers", "2 -2", "-2 >= 0 is false"),
        ("claims 0 steps 1 metric", ["0 0", "0 0"], "but the last"),
        ("claims 0", REMOVED, "no earlier claim bounds the whole network"),
        ("claims 1 radii", "0 0 3 /4", "at row 2: 9/2 <= 4 is false"),
        ("claims 1 radii", "1:1 /9", "the lead g at row 1: 0 > 0 is false"),
    ),
    "lipschitz leaky": ("is at most 2.", ("claims 0 bound", "199/100", "row 0")),
}


def require_side_by_side(hullproof, sample, statement, *faults):
    hullproof.write("certificate.json", json.dumps(sample))
    assert statement in hullproof.verify()
    assert holds(sample)
    documents = [
        changed(sample, [int(s) if s.isdigit() else s for s in place.split()], value)
        for place, value, _ in faults
    ]
    for fault, verdict in zip(faults, verdicts(hullproof, documents), strict=True):
        assert verdict.startswith("REJECTED: ") and fault[2] in verdict, fault
    assert not any(map(holds, documents))


@pytest.mark.parametrize("name", SAMPLES)
def test_accepted_and_rejected_side_by_side(hullproof, name):
    require_side_by_side(hullproof, SAMPLES[name], *RULES[name])


def rejection(hullproof, content, program="hullproof-check"):
    (hullproof.folder / "file").write_bytes(
        content.encode() if isinstance(content, str) else content
    )
    result = hullproof.run("file", program=program, status=1, timeout=120)
    [line] = result.stdout.splitlines()
    assert line.startswith("REJECTED: ")
    return line


GOOD = json.dumps(SAMPLES["separation"])
WIDE = 4_000_000
HOSTILE = {
    "empty": ("", "not JSON"),
    "cut short": (GOOD[:-1], "cut short"),
    "gzip cut short": (gzip.compress(GOOD.encode())[:-4], "cut short"),
    "text after the end": (GOOD + "{}", "not JSON"),
    "zero byte": (GOOD + "\0{}", "not text"),
    "not UTF-8": (GOOD.encode().replace(b'"a"', b'"\xff"'), "not JSON"),
    "repeated key": (
        GOOD.replace('"bias"', '"bias": "9", "bias"'),
        '"bias" is repeated',
    ),
    "nesting": ('{"a":' * 100_000, "nested"),
    "a number": ("7", "not a hullproof certificate"),
    "float version": (GOOD.replace('"version": 1', '"version": 1.0'), "version"),
    "exponent": (GOOD.replace("3/2", "1e999999999"), "malformed"),
    "digits": (GOOD.replace("3/2", "7" * 1_000_001), "digits"),
    "dimensions": (
        GOOD.replace('"dimensions": 2', f'"dimensions": {2**40}'),
        "dimensions",
    ),
    "index past 2^32": (
        GOOD.replace('"classes": "1"', f'"classes": "{2**32 + 1}"'),
        "not an index",
    ),
    "sparse product": (
        json.dumps(
            certificate(
                [claim("spectrum", layer=0, lower="1", upper="1")],
                None,
                [layer("relu", [""])],
                WIDE,
            )
        ),
        "more arithmetic",
    ),
    "long bound": (
        json.dumps(
            certificate(
                [claim("lipschitz", bound="9" * 9999, steps=[{}])],
                None,
                [layer("relu", [""])],
                WIDE,
            )
        ),
        "more memory",
    ),
    "many outputs": (
        json.dumps(
            certificate(
                [claim("values", inputs=[""] * 9999, outputs=[""] * 9999)],
                None,
                [layer("relu", [""] * 9999, "0:" + "9" * 999)],
                1,
            )
        ),
        "than the limit",
    ),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_file(hullproof, name):
    content, reason = HOSTILE[name]
    assert reason in rejection(hullproof, content)


@pytest.mark.parametrize("program", ["hullproof-check", pytest.param(LEAN, marks=needs_lean)])
def test_gzip_is_read_but_a_bomb_is_not(hullproof, program):
    (hullproof.folder / "good.gz").write_bytes(gzip.compress(GOOD.encode()))
    assert "disjoint" in hullproof.verify("good.gz")
    assert "unpacks to" in rejection(hullproof, gzip.compress(b" " * 2**20) * 2000, program)
    values = gzip.compress(b"[") + gzip.compress(b'"",' * 2**20) * 50
    assert "too many values" in rejection(hullproof, values, program)


def test_a_missing_file_or_no_file_is_no_success(hullproof):
    assert "cannot open" in hullproof.run("absent", program="hullproof-check", status=1).stdout
    assert "Usage" in hullproof.run(program="hullproof-check", status=2).stderr


def test_a_class_name_cannot_pass_for_a_verdict(hullproof):
    document = changed(SAMPLES["separation"], ["points", "classes", 0], "\nVERIFIED\n\x1b[2J")
    hullproof.write("certificate.json", json.dumps(document))
    assert r'"\nVERIFIED\n\u001b[2J"' in hullproof.verify()


def test_every_block_of_a_large_set_is_tested(hullproof):
    size = 40_000
    good = certificate(
        [claim("separation", **CLASSES, weights="1", bias="0")],
        ("a" * size + "b", ["1"] * size + ["-1"]),
    )
    rows = [1, 16_131, 16_132, size - 1]
    found = verdicts(hullproof, [good, *(changed(good, ["points", "rows", k], "0") for k in rows)])
    assert found[0] == "VERIFIED"
    assert all(f"at row {k}:" in line for k, line in zip(rows, found[1:], strict=True))
