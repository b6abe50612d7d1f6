"""The hunter refutes the shipped conjectures, and says what it covered where it finds nothing."""

import json
from fractions import Fraction

import pytest
from conftest import ROOT

SQUARE = {"dimensions": 2, "points": [2, 4], "grid": [0, 1]}
LAYER = {**SQUARE, "classes": 1, "layer": {"units": 2, "weights": [0, 1]}}
ORIGIN = {"dimensions": 1, "points": 1, "classes": 1, "grid": 0}


def two_layers(first, second, base=ORIGIN, units=(1, 2), weights=(-1, 1)):
    layer = {"units": units, "weights": weights}
    layers = {"layer": {**layer, "activation": first}}
    return {**base, **layers, "second_layer": {**layer, "activation": second}}


def conjecture(hullproof, claim, family=SQUARE, **others):
    return hullproof.write(
        "conjecture.json", json.dumps({"family": family, "claim": claim, **others})
    )


@pytest.mark.parametrize(
    ("name", "most_points", "refuted"),
    [
        (
            "sequential-is-minimal",
            7,
            lambda q: q["sequential_parts"] > q["minimal_parts"],
        ),
        (
            "margin-at-most-doubles",
            3,
            lambda q: q["input_margin_squared"] > 4 * q["output_margin_squared"],
        ),
        (
            "pairwise-is-separable",
            3,
            lambda q: q["pairwise_separable"] > q["separable"],
        ),
        ("orthonormal-units-keep-distances", 2, lambda q: 2 * q["smallest_ratio"] < 1),
        ("plain-layer-is-injective", 2, lambda q: q["smallest_ratio"] == 0),
    ],
)
def test_shipped_conjectures(hullproof, name, most_points, refuted):
    answer = hullproof.certified("hunt", ROOT / "conjectures" / f"{name}.json")
    assert refuted({key: Fraction(value["lower"]) for key, value in answer["quantities"].items()})
    assert answer["points"] <= most_points


def test_the_instance_is_written(hullproof):
    hullproof.certified("hunt", conjecture(hullproof, "Category = 1"), "--instance", "found.csv")
    hullproof.run("check", "certificate.json", "--data", "found.csv")
    assert hullproof.certified("decompose", "found.csv")["category"] == "convexly-separable"


@pytest.mark.parametrize(
    ("claim", "family"),
    [
        ("hidden_units + hidden_layers < 3", SQUARE),
        ("margin_squared == class_distance_squared", SQUARE),
        ("points < 3", SQUARE),
        ("injective", LAYER),
        ("largest_ratio <= (units - 1)^2", LAYER),
    ],
)
def test_each_kind_of_quantity_is_certified(hullproof, claim, family):
    assert (
        hullproof.certified("hunt", conjecture(hullproof, claim, family))["verdict"]
        == "counterexample"
    )


def test_a_wrong_rank_is_rejected(hullproof):
    hullproof.certified("hunt", conjecture(hullproof, "rank != 1", LAYER))
    text = (hullproof.folder / "certificate.json").read_text()
    assert '"rank": 1' in text
    for rank in 0, 2:
        hullproof.run(
            "check",
            hullproof.write("wrong.json", text.replace('"rank": 1', f'"rank": {rank}')),
            status=1,
        )


def proved_stretch(certificate, start, end):
    """The bounds on a squared Lipschitz constant that follow from the claims."""
    lower, upper = [0], []
    for claim in certificate["claims"]:
        is_about = (claim.get("from"), claim.get("to")) == (start, end)
        if claim["kind"] == "ratio" and is_about:
            lower.append(Fraction(claim["ratio"]))
        if claim["kind"] == "distance" and is_about:
            upper.append(Fraction(claim["upper"]))
        if claim["kind"] == "lipschitz" and end - start == len(certificate["network"]["layers"]):
            upper.append(Fraction(claim["bound"]) ** 2)
    return max(lower), min(upper)


def constant_on_a_line(answer, first, second):
    """The squared Lipschitz constant of layers without biases, which is reached at 1 or at -1."""
    squares = []
    for values in [1], [-1]:
        for units, activation in (answer["layer"], first), (answer["second_layer"], second):
            values = [
                sum(Fraction(w) * v for w, v in zip(unit["weights"], values, strict=True))
                for unit in units
            ]
            values += [-v for v in values] if activation == "bidirectional" else []
            values = values if activation == "linear" else [max(0, v) for v in values]
        squares.append(sum(v * v for v in values))
    return max(squares)


@pytest.mark.parametrize(
    ("first", "second"),
    [("relu", "relu"), ("bidirectional", "linear"), ("linear", "bidirectional")],
)
@pytest.mark.parametrize("margin", ["", " + input_margin_squared"])
def test_lipschitz_bounds_are_true_and_in_the_certificate(hullproof, first, second, margin):
    line = {"dimensions": 1, "points": 2, "grid": [-1, 1]}
    family = two_layers(first, second, line, units=2, weights=[-3, 3, 2])
    spans = {"lipschitz": (0, 2), "first_lipschitz": (0, 1), "second_lipschitz": (1, 2)}
    # The read-out of the margin joins the network after the hypothesis is measured.
    claim = " + ".join(f"{name} + {name}_squared" for name in spans) + margin + " < 0"
    path = conjecture(hullproof, claim, family, assume="lipschitz_squared > 17")
    answer = hullproof.certified("hunt", path, "--samples", 100)
    certificate = json.loads((hullproof.folder / "certificate.json").read_text())
    found = {
        name: (Fraction(own["lower"]), Fraction(own["upper"]))
        for name, own in answer["quantities"].items()
    }
    for name, span in spans.items():
        lower, upper = found[f"{name}_squared"]
        assert (lower, upper) == proved_stretch(certificate, *span)
        assert found[name][0] ** 2 <= lower <= upper <= found[name][1] ** 2
    lower, upper = found["lipschitz_squared"]
    assert 17 < lower <= constant_on_a_line(answer, first, second) <= upper


@pytest.mark.parametrize(
    ("claim", "is_open"),
    [("<= 2", 1), ("== 2", 1), ("!= 2", 1), ("> 2", 1), (">= 2", 0), ("< 3", 0)],
)
def test_a_claim_that_some_value_between_the_bounds_meets_stands(hullproof, claim, is_open):
    # The constant of (max(0, x), max(0, -2x)) is 2, and the norm of its weights is the root of 5.
    family = {**ORIGIN, "layer": {"units": 2, "weights": [-2, 1, 3]}}
    path = conjecture(hullproof, f"lipschitz {claim}", family, assume="penalty == 16")
    answer = hullproof.answer("hunt", path, status=3)
    assert (answer["relevant"], answer["open"]) == (2, 2 * is_open)


def test_two_orthogonal_layers_keep_a_quarter_and_no_more(hullproof):
    pairs = {"dimensions": 1, "points": 2, "classes": 1, "grid": [-2, 2, 4]}
    family = two_layers("bidirectional", "bidirectional", pairs)
    family["layer"]["units"] = 1
    family["second_layer"]["bias"] = [-1, 0]
    assume = ["penalty == 0", "second_penalty == 0"]
    path = conjecture(hullproof, "smallest_ratio >= 1/4", family, assume=assume)
    answer = hullproof.answer("hunt", path, status=3)
    assert answer["exhaustive"] and answer["relevant"] == 2 * 8 * 4 and answer["open"] == 0
    path = conjecture(hullproof, "smallest_ratio > 1/4", family, assume=assume)
    assert hullproof.certified("hunt", path)["quantities"]["smallest_ratio"]["upper"] == "1/4"
    assert "Layer 1 has |W W^T - I|^2 = 0" in hullproof.verify()


def test_only_two_inputs_of_the_first_layer_refute_injectivity(hullproof):
    # The second layer always has a kernel. With max(0, x) - max(0, -x), no input meets it.
    family = two_layers("bidirectional", "linear", units=1, weights=[-1, 1, 2])
    answer = hullproof.certified("hunt", conjecture(hullproof, "injective", family))
    assert len(set(answer["second_layer"][0]["weights"])) == 1
    assert "have one image under layers 0 to 1" in hullproof.verify()
    answer = hullproof.answer("hunt", conjecture(hullproof, "injective == 0", family), status=3)
    assert (answer["tried"], answer["open"]) == (8, 4)


@pytest.mark.parametrize(
    ("claim", "statement"),
    [
        ("second_rank < second_units + second_transposed_penalty", "and W has rank 1"),
        ("injective == 0", "inputs of layers 0 to 1"),
        ("output_separable <= separable", "After layers 0 to 1"),
    ],
)
def test_quantities_of_two_layers_are_certified(hullproof, claim, statement):
    line = {"dimensions": 1, "points": 3, "grid": [-1, 1]}
    family = two_layers("bidirectional", "linear", line)
    family["layer"]["units"] = 1
    hullproof.certified("hunt", conjecture(hullproof, claim, family))
    assert statement in hullproof.verify()
    hullproof.run("report", "certificate.json", "-o", "page.html")


def test_finding_nothing_is_no_proof(hullproof):
    path = conjecture(hullproof, "minimal_parts == 2", assume="separable")
    whole = hullproof.run("hunt", path, status=3).stdout
    assert "all 50 instances" in whole
    assert "48 met the hypotheses" in whole
    assert "not a proof" in whole
    assert (
        "20 samples with seed 5"
        in hullproof.run("hunt", path, "--samples", 20, "--seed", 5, status=3).stdout
    )


@pytest.mark.parametrize(
    ("claim", "family", "message"),
    [
        ("parts > 1", SQUARE, "there is no quantity 'parts'"),
        ("points >", SQUARE, "cannot read"),
        ("1 < points < 3", SQUARE, "one comparison"),
        ("points => 1", SQUARE, "'=>' is none of"),
        ("margin_squared > 0.5", SQUARE, "write 1/2"),
        ("1 / points > 0", SQUARE, "a divisor must be"),
        ("points / 0 > 0", SQUARE, "a divisor must be"),
        ("(points^8)^8 > 0", SQUARE, "exponents"),
        ("rank > 0", SQUARE, "rank needs a family with a layer"),
        ("lipschitz > 0", SQUARE, "lipschitz needs a family with a layer"),
        ("second_rank > 0", LAYER, "second_rank needs a family with a second layer"),
        ("lipschitz^2 > 0", LAYER, "cannot be raised to a power"),
        ("separable", {**SQUARE, "second_layer": LAYER["layer"]}, "needs a layer too"),
        ("rank", {**LAYER, "second_layer": {"units": 1}}, 'the second_layer needs "weights"'),
        ("rank", {**LAYER, "second_layer": {"units": 17, "weights": 1}}, "second layer's units"),
        ("rank", two_layers("relu", "leaky"), "relu, bidirectional or linear"),
        ("category > 0", {**SQUARE, "classes": [2, 3]}, "exactly two classes"),
        ("separable", {**SQUARE, "points": 5}, "the family is empty"),
        ("separable", {**SQUARE, "grid": [0, 10**9]}, "at most 10000 values"),
        ("separable", {**SQUARE, "size": 3}, 'no key "size"'),
        ("separable", {**SQUARE, "points": "many"}, "takes a whole number"),
        (
            "separable",
            {**SQUARE, "points": 20, "grid": [0, 9]},
            "too many to enumerate",
        ),
    ],
)
def test_bad_conjectures(hullproof, claim, family, message):
    assert (
        message
        in hullproof.run(
            "hunt", conjecture(hullproof, claim, family), "--exhaustive", status=2
        ).stderr
    )


@pytest.mark.parametrize("claim", ["2^1^3 == 2", "2^2^1^5 == 4", "2^2^3 == 256", "(2^1)^3 == 8"])
def test_a_tower_of_powers_is_read_from_its_top(hullproof, claim):
    family = {"dimensions": 1, "points": 2, "grid": [0, 1]}
    hullproof.write("c.json", json.dumps({"family": family, "claim": claim}))
    assert "no counterexample" in hullproof.run("hunt", "c.json", status=3).stdout
