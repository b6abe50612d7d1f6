"""hullproof-check-lean --property, which reads VNN-LIB for itself."""

import gzip
import random
from itertools import product

import pytest
from conftest import LEAN, VERDICTS, needs_lean
from networks import model, node, save, vnnlib
from test_declared_networks import HIDDEN, INPUTS, OUTPUTS, query, two_by_two
from test_many_ors import RELATIONS, identity, is_met, random_formula, text_of
from test_verify import absolute
from test_vnnlib import BOX, HEAD, READINGS, REFUSALS, SECOND

pytestmark = needs_lean


def said(hullproof, property, *options):
    """Its statement on the property, or its rejection."""
    arguments = "certificate.json", "--property", property, *options
    result = hullproof.run(*arguments, program=LEAN, status=None)
    lines = result.stdout.splitlines()
    assert result.returncode == (lines[-1] != "VERIFIED")
    return lines[-1] if result.returncode else lines[-2]


def settled(hullproof, network, property, *options):
    """The verdict of `verify`, which must be that of the Lean checker, and the latter's words."""
    answer = hullproof.answer("verify", network, property, *options, "-o", "certificate.json")
    words = said(hullproof, property, *options)
    start = "The property holds" if answer["verdict"] == "holds" else "The property is violated"
    assert words.startswith(start)
    return answer["verdict"], words


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        *READINGS,
        (HEAD + BOX + "(assert (=> (< X_0 2) true (> Y_0 2)))", "holds"),
        (HEAD + BOX + "(assert (or false (< 2 Y_0 3) (!= Y_1 +1.)))", "holds"),
        (HEAD + BOX + "(assert (> (/ (- Y_0 Y_1 Y_1 -2) 4 1/2) .1E+1))", "holds"),
        (HEAD + BOX + "(assert (> (+ Y_0 Y_0 (* 0 X_1)) 39e-1))", "violated"),
        (HEAD + BOX, "violated"),
        ((HEAD + BOX + "; a comment\n(assert (> Y_0 2))").replace("\n", "\r"), "holds"),
        (HEAD + BOX + "(assert (or (>= X_0 2) (> X_1 1) (<= X_0 0)))(assert (> Y_0 2))", "holds"),
        (HEAD + "(assert (and (>= X_0 0) (>= X_1 0) (<= (+ X_0 X_1) 1) (> Y_0 1)))", "holds"),
        (HEAD + "(assert (<= -1 X_0 X_1 1))(assert (> Y_0 2))", "holds"),
    ],
    ids=lambda value: value[-50:],
)
def test_it_reads_what_verify_reads(hullproof, text, verdict):
    absolute(hullproof)
    assert settled(hullproof, "net.json", hullproof.write("p.vnnlib", text))[0] == verdict


def prove(hullproof, text, verdict):
    absolute(hullproof)
    assert settled(hullproof, "net.json", hullproof.write("p.vnnlib", text))[0] == verdict


def test_the_statements_spell_out_what_is_ruled_out(hullproof):
    prove(hullproof, HEAD + BOX + "(assert (or (> Y_0 (* 2 Y_1)) (<= Y_0 (- X_1 0.5))))", "holds")
    (hullproof.folder / "p.gz").write_bytes(
        gzip.compress((hullproof.folder / "p.vnnlib").read_bytes())
    )
    lines = hullproof.run("--property=p.gz", "certificate.json", program=LEAN).stdout.splitlines()
    assert lines[1:] == [
        "No input x from (-1, 0) to (1, 1) has outputs y with -y0 + 2 y1 < 0, or with "
        "y0 - x1 <= -1/2, in real arithmetic.",
        "The property holds: no input X satisfies its assertions, where Y is the network's "
        "outputs, in real arithmetic.",
        "VERIFIED",
    ]


FIRST, LAST = "(and (<= X_0 0) (> Y_0 2))", "(and (>= X_0 0) (<= Y_0 -1) (>= Y_1 1))"
HOLDING = HEAD + BOX + f"(assert (or {FIRST} {LAST}))"
NO_BOX = "REJECTED: the property: the box of no region claim holds the inputs of disjunct "
NO_CASE = "REJECTED: the property: no region claim rules out the inequalities of disjunct "
HOLDS = "The property holds"


def test_a_proof_settles_a_changed_property_only_if_that_follows(hullproof):
    prove(hullproof, HOLDING, "holds")
    for old, new, wanted in [
        ("(<= X_1 1)", "(<= X_1 1.0000000000000000000001)", NO_BOX + "1 of 2"),
        ("(>= X_0 0)", "(>= X_0 -1e-30)", NO_BOX + "2 of 2"),
        ("(assert (>= X_1 0))", "", NO_BOX + "1 of 2"),
        ("(>= X_1 0)", "(<= X_1 0)", NO_BOX + "1 of 2"),
        ("(> Y_0 2)", "(< Y_0 2)", NO_CASE + "1 of 2"),
        ("(> Y_0 2)", "(>= Y_0 2)", NO_CASE + "1 of 2"),
        ("(> Y_0 2)", "(not (< Y_0 2))", NO_CASE + "1 of 2"),
        ("(> Y_0 2)", "(> Y_0 1.999)", NO_CASE + "1 of 2"),
        ("(> Y_0 2)", "(> Y_1 2)", NO_CASE + "1 of 2"),
        ("(> Y_0 2)", "(> (* -1 Y_0) -2)", NO_CASE + "1 of 2"),
        (" (>= Y_1 1)", "", NO_CASE + "2 of 2"),
        (LAST, LAST + "(and (>= X_0 0) (> Y_0 2))", NO_CASE + "3 of 3"),
        (LAST, LAST + "true", NO_BOX + "3 of 3"),
        ("(and (<= X_0 0)", "(or (<= X_0 0)", NO_CASE + "1 of 3"),
        ("(<= X_1 1)", "(<= X_1 0.5)", HOLDS),
        ("(<= X_1 1)", "(< X_1 1)", HOLDS),
        ("(<= Y_0 -1)", "(< Y_0 -1)", HOLDS),
        ("(> Y_0 2)", "(>= Y_0 2.5)", HOLDS),
        ("(> Y_0 2)", "(not (<= (* 3 Y_0) 6))", HOLDS),
        ("(> Y_0 2)", "(> Y_0 2) (< Y_1 Y_0)", HOLDS),
        (FIRST, "", HOLDS),
        (f"{FIRST} {LAST}", f"{LAST} {FIRST} (> X_0 1)", HOLDS),
    ]:
        assert old in HOLDING
        words = said(hullproof, hullproof.write("changed", HOLDING.replace(old, new)))
        assert words.startswith(wanted), (old, new)


def test_a_counterexample_settles_a_changed_property_only_if_it_meets_that(hullproof):
    """The only one is (1, 1)."""
    text = HEAD + BOX + "(assert (or (< Y_1 0) (and (>= X_0 0) (>= Y_0 2))))"
    prove(hullproof, text, "violated")
    for old, new, meets in [
        ("(<= X_1 1)", "(<= X_1 5)", True),
        ("(< Y_1 0)", "", True),
        ("(< Y_1 0)", "(< Y_1 0) (> Y_0 7)", True),
        ("(>= Y_0 2)", "(> Y_0 1)", True),
        ("(>= X_0 0)", "(= X_0 X_1)", True),
        ("(<= X_1 1)", "(< X_1 1)", False),
        ("(<= X_0 1)", "(<= X_0 0.999)", False),
        ("(>= X_0 0)", "(!= X_0 X_1)", False),
        ("(>= Y_0 2)", "(> Y_0 2)", False),
        ("(>= Y_0 2)", "(< Y_0 2)", False),
        ("(and (>= X_0 0) (>= Y_0 2))", "", False),
        ("(or", "(and", False),
    ]:
        assert old in text
        words = said(hullproof, hullproof.write("changed", text.replace(old, new)))
        wanted = "The property is violated: X = (1, 1)" if meets else "REJECTED: the property: "
        assert words.startswith(wanted), (old, new)


def test_thousands_of_boxes_are_each_covered(hullproof):
    boxes = [f"(and (<= {k}e-3 X_0 {k + 1}e-3) (> Y_0 {k + 1001}e-3))" for k in range(2001)]
    start = HEAD + "(assert (<= 0 X_1 1))"
    prove(hullproof, start + f"(assert (or {' '.join(boxes[:-1])}))", "holds")
    more = hullproof.write("more", start + f"(assert (or {' '.join(boxes)}))")
    assert said(hullproof, more) == NO_BOX + "2001 of 2001"


@pytest.mark.parametrize("seed", range(12))
def test_verdicts_on_random_formulas_are_those_of_a_grid(hullproof, seed):
    formula = random_formula(random.Random(seed), [*RELATIONS], [("and", 3), ("or", 2), ("and", 2)])
    grid = product([k / 2 + 0.25 for k in range(16)], repeat=2)
    wanted = "violated" if any(is_met(formula, x) for x in grid) else "holds"
    path = vnnlib(hullproof, [(0, 8)] * 2, 2, text_of(formula))
    assert settled(hullproof, identity(hullproof), path)[0] == wanted


def test_it_refuses_what_verify_refuses_and_what_it_cannot_cover(hullproof):
    prove(hullproof, HEAD + BOX + "(assert (> Y_0 2))", "holds")
    # An empty region holds no counterexample, which is all that its statement says.
    texts = [text for text, message in REFUSALS if "empty" not in message]
    for text in texts:
        assert said(hullproof, hullproof.write("p", text)).startswith("REJECTED: the property: ")
    for text, reason in [
        (HEAD + BOX + "\n(assert (>= (* X_0 Y_0) 1))", "line 10: this multiplies two variables"),
        (HEAD + BOX + "(assert (> Y_0 (/ 2 0)))", "divides by a variable or by 0"),
        (HEAD + BOX + "(assert (> Y_0 1e5001))", "an exponent is past the limit of 5000"),
        (HEAD + BOX + "(assert " + "(not " * 100_000, "nested past the limit of 200"),
        (HEAD + BOX + "(assert (or (> Y_0 2) (> Y_1 2)))" * 17, "limit of 100000 disjuncts"),
        (HEAD.replace("X_1", "x_0") + "(assert true)", "do not count from 0 one by one"),
        (SECOND + SECOND, "several networks is not supported"),
        (SECOND.replace("float32", "float16"), "all in float32 or all in float64"),
    ]:
        assert reason in said(hullproof, hullproof.write("p", text))
    assert "cannot read the property" in said(hullproof, "absent")


def test_tensors_and_hidden_values_count_in_their_order(hullproof):
    network = two_by_two(hullproof)
    path = query(hullproof, INPUTS + HIDDEN + OUTPUTS, "(> (- Y[0,0] D[0,0]) 3.1)")
    assert "every float32 run" in settled(hullproof, network, path)[1]
    path = query(hullproof, INPUTS + OUTPUTS + HIDDEN, "(> (- Y[0,0] D[0,0]) 3.1)")
    assert said(hullproof, path) == NO_CASE + "1 of 1"


def test_a_type_asks_about_its_runs_and_rounds_its_thresholds(hullproof):
    network = save(hullproof, model([node("Relu", "x", "y")], {}, [1, 1]))
    text = (VERDICTS / "sat_v2.vnnlib").read_text().replace("0.5", "0.1")
    path = hullproof.write("p.vnnlib", text)
    assert "every float32 run" in settled(hullproof, network, path)[1]
    # The float nearest to 0.1 is above it.
    assert said(hullproof, path, "--precision", "real").startswith(HOLDS)
    assert settled(hullproof, network, path, "--precision", "real")[0] == "holds"
    assert said(hullproof, path) == NO_CASE + "1 of 1"
    exact = hullproof.write("exact", text.replace("0.1", "0.0625"))
    assert "it is about float runs" in said(hullproof, exact)


@pytest.mark.parametrize(
    ("ending", "width", "condition", "verdict"),
    [
        ("Softmax", 3, "(>= Y_1 Y_0)", "holds"),
        ("Softmax", 3, "(> (* 2 Y_0) (* 2 Y_2))", "violated"),
        ("Softmax", 3, "(or (>= Y_0 1) (<= Y_1 0))", "holds"),
        ("Softmax", 2, "(or (<= Y_0 0.5) (>= Y_1 0.5))", "holds"),
        ("Softmax", 2, "(< Y_1 0.5)", "violated"),
        ("LogSoftmax", 3, "(> (- Y_0 Y_1) 3)", "holds"),
        ("Sigmoid", 2, "(or (<= Y_0 Y_1) (< Y_1 0.5))", "holds"),
        ("Sigmoid", 1, "(<= Y_0 0.5)", "holds"),
        ("Sigmoid", 1, "(< Y_0 1)", "violated"),
    ],
)
def test_conditions_that_are_restated_for_the_scores(hullproof, ending, width, condition, verdict):
    network = save(hullproof, model([node(ending, "x", "y")], {}, [1, width]))
    path = vnnlib(hullproof, [(2, 3), (0, 1), (0, 1)][:width], width, condition)
    found, words = settled(hullproof, network, path)
    assert found == verdict and "the exact " in words


def test_the_scores_are_not_the_probabilities(hullproof):
    network = save(hullproof, model([node("Softmax", "x", "y")], {}, [1, 3]))
    path = vnnlib(hullproof, [(-2, -1), (0, 1), (0, 1)], 3, "(>= Y_0 0.01)")
    assert "Y is the network's outputs" in settled(hullproof, network, path, "--scores")[1]
    assert "cannot be restated for the scores" in said(hullproof, path)
    verdict, words = settled(hullproof, network, path)
    assert verdict == "violated" and "Y is the network's outputs from y3 on" in words


def test_a_partial_proof_settles_nothing(hullproof):
    prove(hullproof, HEAD + BOX + f"(assert {FIRST})", "holds")
    assert said(hullproof, hullproof.write("whole", HOLDING)) == NO_BOX + "2 of 2"
