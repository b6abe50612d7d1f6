"""hullproof-check-lean as a program. `verdicts` runs it on each mutation."""

import gzip
import json
import math
import re
from fractions import Fraction

import pytest
from conftest import LEAN, ROOT, needs_lean
from sample_certificates import SAMPLES, changed, graph_certificate
from test_checker import GOOD
from test_checker_mutations import EVERY_SAMPLE
from test_released_certificates import KEPT

SOURCE = ROOT / "checkers" / "lean" / "Hullproof"


def lines(hullproof, document):
    hullproof.write("certificate.json", json.dumps(document))
    return hullproof.run("certificate.json", program=LEAN).stdout.splitlines()


def test_the_meaning_is_short_and_stands_alone():
    files = [SOURCE / "Functions.lean", SOURCE / "Meaning.lean", *SOURCE.glob("Meaning/*.lean")]
    modules = {".".join(path.relative_to(SOURCE.parent).with_suffix("").parts) for path in files}
    words = {}
    for path in files:
        text = path.read_text()
        words[path.stem] = len(text.split())
        assert set(re.findall(r"^import (.*)", text, re.MULTILINE)) <= modules
        assert max(map(len, text.splitlines())) <= 100
    assert sum(words.values()) <= 11_000
    assert words.pop("Core") <= 2_100
    assert max(words.values()) <= 1_400


def test_the_trust_page_names_each_law_of_the_functions():
    laws = (SOURCE / "Functions.lean").read_text().split("class Lawful")[1].split("\n\n")[0]
    names = re.findall(r"^  (\w+) ", laws, re.MULTILINE)
    page = (ROOT / "docs" / "trust.md").read_text()
    assert names and [name for name in names if f"`{name}`" not in page] == []


def test_both_checkers_know_the_same_kinds_and_each_has_a_sample():
    lean = re.findall(r'\("(\w+)", (\d), \.\w+, \w+\)', (SOURCE / "Checker.lean").read_text())
    cpp = re.findall(r'\{"(\w+)", \{\w+, (\d)\}\}', (ROOT / "checkers/src/check.cpp").read_text())
    sampled = {claim["kind"] for sample in EVERY_SAMPLE.values() for claim in sample["claims"]}
    assert sorted(lean) == sorted(cpp)
    assert sampled == {kind for kind, _ in lean}


def test_the_manual_names_theorems_that_exist():
    proofs = "".join(path.read_text() for path in (SOURCE / "Paper").glob("*.lean"))
    pattern = r"(separability|(?:definition|theorem|proposition|lemma|equation)_\w+)"
    named = re.findall(f"`{pattern}`", (ROOT / "docs" / "statements.md").read_text())
    assert named and set(named) == set(re.findall(f"theorem {pattern}", proofs))


@needs_lean
def test_a_statement_is_worded_from_its_values(hullproof):
    assert lines(hullproof, SAMPLES["margin"]) == [
        'Given: 4 points in 2 dimensions, of class "a", class "b".',
        'The hulls of class "a" and of class "b" are disjoint, at a squared distance from 4 to 4.',
        "VERIFIED",
    ]


@needs_lean
def test_how_the_files_were_read_is_marked_as_not_checked(hullproof):
    document = changed(SAMPLES["margin"], ["points", "omitted"], ["c"])
    document |= {"version": 2, "reading": {"divided_by": "255"}}
    assert lines(hullproof, document)[1] == (
        'Not checked, on how the files were read: divided_by 255, class "c" left out.'
    )


@needs_lean
def test_a_long_bound_is_rounded_outwards(hullproof):
    document = changed(SAMPLES["margin"], ["claims", 0, "lower"], f"{4 * 10**20 - 1}/{10**20}")
    document = changed(document, ["claims", 0, "upper"], f"{10**21 - 1}/{10**20}")
    assert "from about 3.99999e0 to about 1.000000e1." in lines(hullproof, document)[1]


@needs_lean
def test_released_certificates_and_samples_are_verified(hullproof):
    samples = [
        hullproof.write(f"{k}.json", json.dumps(document))
        for k, document in enumerate(EVERY_SAMPLE.values())
    ]
    output = hullproof.run(*KEPT, *samples, program=LEAN).stdout
    assert output.endswith(f"== all {len(KEPT) + len(samples)} certificates\nVERIFIED\n")


@needs_lean
def test_gzip_is_known_by_its_bytes(hullproof):
    (hullproof.folder / "packed").write_bytes(gzip.compress((GOOD + " " * 2**20).encode(), 0))
    assert hullproof.run("packed", program=LEAN).stdout.endswith("VERIFIED\n")


@needs_lean
def test_a_missing_file_or_no_file_is_no_success(hullproof):
    assert "cannot read" in hullproof.run("absent", program=LEAN, status=1).stdout
    assert "Usage" in hullproof.run(program=LEAN, status=2).stderr
    assert "Usage" in hullproof.run("--help", program=LEAN).stdout


@needs_lean
def test_an_unknown_kind_is_not_supported(hullproof):
    hullproof.write("file", GOOD.replace('"separation"', '"later"'))
    assert "not supported" in hullproof.run("file", program=LEAN, status=1).stdout


@needs_lean
def test_a_hashing_width_is_checked_up_to_its_limit(hullproof):
    def of_width(width):
        return changed(EVERY_SAMPLE["sparse points"], ["points", "dimensions"], width)

    assert lines(hullproof, of_width(2**20))[-1] == "VERIFIED"
    hullproof.write("file", json.dumps(of_width(2**24 + 1)))
    assert "not supported" in hullproof.run("file", program=LEAN, status=1).stdout


@needs_lean
def test_a_class_name_cannot_pass_for_a_verdict(hullproof):
    document = changed(SAMPLES["separation"], ["points", "classes", 0], "\nVERIFIED\n\x1b[2J")
    given, _, _ = lines(hullproof, document)
    assert r'"\u{a}VERIFIED\u{a}\u{1b}[2J"' in given


def sigmoid(t):
    return (1 + math.tanh(t / 2)) / 2


CURVES = {
    "exp": math.exp,
    "log": math.log,
    "sqrt": math.sqrt,
    "reciprocal": lambda t: 1 / t,
    "square": lambda t: t * t,
    "cube": lambda t: t * t * t,
    "sin": math.sin,
    "cos": math.cos,
    "sigmoid": sigmoid,
    "tanh": math.tanh,
    "erf": math.erf,
    "softplus": lambda t: max(t, 0) + math.log1p(math.exp(-abs(t))),
    "elu": lambda t: t if t > 0 else math.expm1(t),
    "silu": lambda t: t * sigmoid(t),
    "gelu": lambda t: t * math.erfc(-t / math.sqrt(2)) / 2,
}
ARGUMENTS = [sign * t for t in (1e-100, 0.3, 1.5, 2.4, 9.0, 40.0, 700.0, 1e100) for sign in (1, -1)]


def row(number):
    return "{} /{}".format(*Fraction(number).as_integer_ratio())


def with_nodes(nodes, *claims, inputs=1, points=None):
    return graph_certificate(list(claims), inputs, nodes, points, version=3)


def of_curve(name, *claims, points=None):
    return with_nodes([{"curve": 0, "function": name}], *claims, points=points)


def accepted(hullproof, documents):
    """For each document, whether the Lean checker accepts it."""
    names = [hullproof.write(f"{k}.json", json.dumps(d)) for k, d in enumerate([*documents, {}])]
    sections = hullproof.run(*names, program=LEAN, status=1).stdout.split("\n== ")
    return [section.endswith("\nVERIFIED") for section in sections[: len(documents)]]


def stays_above(lower, upper, sign, level, proof="i1 c0", slope=0, **more):
    """The claim that sign · y − slope · x > level, from `lower` to `upper`."""
    cases = {"sizes": "1", "outputs": [row(sign)], "inputs": [row(-slope)], "bias": row(-level)}
    box = [row(lower), row(upper)]
    return {"kind": "region", "box": box, "cases": cases, "proof": [proof], **more}


@needs_lean
@pytest.mark.parametrize("name", CURVES)
def test_a_curve_is_enclosed_at_huge_and_tiny_arguments(hullproof, name):
    documents = []
    for t in ARGUMENTS:
        if (name in ("log", "sqrt") and t < 0) or (name == "exp" and t > 4096):
            continue
        y = CURVES[name](t)
        room = 1e-13 * (1 + abs(y) + (abs(t) if name in ("silu", "gelu") else 0))
        claim = {"kind": "values", "inputs": [row(t)], "within": str(Fraction(room))}
        documents += [of_curve(name, claim | {"outputs": [row(y + k * room)]}) for k in (-2, 0, 2)]
    assert accepted(hullproof, documents) == [False, True, False] * (len(documents) // 3)


@needs_lean
@pytest.mark.parametrize("grid", [{}, {"grid": 40}])
@pytest.mark.parametrize("name", CURVES)
def test_a_region_is_proved_up_to_a_curve_and_not_beyond(hullproof, name, grid):
    lower, upper = (0.5, 6.5) if name in ("log", "sqrt", "reciprocal") else (-3, 3)
    heights = [CURVES[name](lower + k / 1000) for k in range(6001)]

    def halved(depth):
        return f"h0:0 {halved(depth - 1)} {halved(depth - 1)}" if depth else "c0"

    documents = [
        of_curve(name, stays_above(lower, upper, sign, least + off, f"i1 {halved(7)}", **grid))
        for sign, least in [(1, min(heights)), (-1, -max(heights))]
        for off in (-0.1, 1e-9)
    ]
    assert accepted(hullproof, documents) == [True, False] * 2


@needs_lean
def test_no_proof_covers_an_argument_outside_its_domain(hullproof):
    outside = [("log", 0, 1), ("sqrt", -1e-30, 1), ("reciprocal", -1, 0), ("exp", 0, 4097)]
    inside = [("log", 1e-30, 1), ("sqrt", 0, 1), ("reciprocal", -1, -1e-30), ("exp", 0, 4096)]
    documents = [of_curve(f, stays_above(*box, 0, -1)) for f, *box in outside + inside]
    assert accepted(hullproof, documents) == [False] * 4 + [True] * 4


@needs_lean
@pytest.mark.parametrize("grid", [{}, {"grid": 30}])
def test_the_lines_of_a_staircase_and_the_planes_of_a_product(hullproof, grid):
    floor = [{"staircase": 0, "function": "floor"}]
    square = [{"product": 0, "sizes": "2", "members": "0 0"}]
    documents = [
        with_nodes(nodes, stays_above(0, 10, 1, least + off, proof, slope, **grid))
        for nodes, proof, slope, least in [
            (floor, "i1 c0", 1, -1),
            (floor, "i1 v1:0:7/2 c0 c0", 1, -1),
            (square, "i1 c0", 10, -50),
            (square, "i1 l1:0 c0;~!", 20, -100),
        ]
        for off in (-1e-3, 1e-3)
    ]
    assert accepted(hullproof, documents) == [True, False] * 4


@needs_lean
def test_claims_at_points_read_enclosures(hullproof):
    sets = {"first": {"classes": "1"}, "second": {"classes": "0"}, "weights": "1"}
    ends = {f"{k}_point": {"rows": i, "weights": "1"} for k, i in [("first", "1"), ("second", "0")]}
    pair = {"kind": "ratio", "first": "0", "second": "1", "from": 0, "to": 1}
    cases = {"sizes": "1", "outputs": ["1"]}
    met = {"kind": "counterexample", "box": ["0", "1"], "case": 0, "input": "1"}
    margin = {"kind": "margin", "depth": 1, **sets, **ends}
    true_and_false = [
        ({"kind": "separation", "depth": 1, **sets}, "bias", "-76/100", "-77/100"),
        (margin | {"upper": "59/100"}, "lower", "58/100", "581/1000"),
        (margin | {"lower": "0"}, "upper", "581/1000", "58/100"),
        (pair, "least", "58/100", "581/1000"),
        (met, "cases", cases | {"bias": "-77 /100"}, cases | {"bias": "-76 /100"}),
        ({"kind": "stretch", "node": 1}, "bound", "1", "99/100"),
    ]
    claims = [claim | {key: value} for claim, key, *values in true_and_false for value in values]
    claims += [{"kind": "drift", "size": "1", "bound": "1"}, pair | {"ratio": "58/100"}]
    documents = [of_curve("tanh", claim, points=("ab", ["0", "1"])) for claim in claims]
    assert accepted(hullproof, documents) == [True, False] * len(true_and_false) + [False] * 2


@needs_lean
def test_a_statement_about_float_runs_says_that_curves_count_as_exact(hullproof):
    document = of_curve("sigmoid", stays_above(-1, 2, -1, -1, precision="float32"))
    given, statement, _ = lines(hullproof, document)
    assert given.endswith("with 1 curve and 0 rectifiers.")
    assert "each curve, staircase, product and difference to be exact" in statement


def test_no_line_is_longer_than_those_of_the_other_sources():
    sources = (ROOT / "checkers" / "lean").rglob("*.lean")
    lengths = {path.name: max(map(len, path.read_text().splitlines())) for path in sources}
    assert [name for name, length in lengths.items() if length > 100] == []
