"""`verify` against enumeration, and the tie of its certificates to a property."""

import json
import random
from fractions import Fraction

import numpy as np
import pytest
from linear_pieces import as_json, clip, mix, outputs_at, pieces, random_layers, rectangle, value
from networks import layer, model, node, onnxruntime_outputs, save, typed_network


def number(x):
    x = Fraction(x)
    return f"(/ {x.numerator} {x.denominator})"


def vnnlib(low, high, outputs, *assertions):
    lines = [f"(declare-const X_{j} Real)" for j in range(len(low))]
    lines += [f"(declare-const Y_{k} Real)" for k in range(outputs)]
    for j, ends in enumerate(zip(low, high, strict=True)):
        lines.append(f"(assert (<= {number(ends[0])} X_{j} {number(ends[1])}))")
    return "\n".join(lines + [f"(assert {each})" for each in assertions]) + "\n"


def verify(hullproof, text, *options, network="net.json", status=0):
    hullproof.write("p.vnnlib", text)
    answer = hullproof.certified("verify", network, "p.vnnlib", *options, status=status)
    tie = hullproof.run("check", "certificate.json", "--network", network, "--property", "p.vnnlib")
    verdict = "holds" if answer["verdict"] == "holds" else "is violated"
    assert f"So the property of p.vnnlib {verdict}" in tie.stdout
    return answer


def absolute(hullproof):
    """y0 = |x0| + x1 and y1 = 1."""
    hidden = layer([[1, 0], [-1, 0], [0, 1], [0, -1]])
    typed_network(hullproof, hidden, layer([[1, 1, 1, -1], [0] * 4], "linear", bias=[0, 1]))


@pytest.mark.parametrize("seed", range(24))
@pytest.mark.parametrize("copies", [1, 13], ids=["few inputs", "many inputs"])
def test_tiny_networks_agree_with_their_linear_regions(hullproof, seed, copies):
    """With copies, each input is the sum of that many, so that the search splits on units."""
    rng = random.Random(seed)
    layers = random_layers(rng, [2, 4, *[3] * (seed % 3), 2])
    low = [Fraction(rng.randint(-9, 0), rng.choice([1, 3, 10])) for _ in range(2)]
    high = [end + rng.choice([0, 1, 2, 2, 5, 5]) for end in low]
    # Odd seeds ask only about the part where y1 is at most its value in the middle.
    middle = outputs_at(layers, [(a + b) / 2 for a, b in zip(low, high, strict=True)])[1]
    side = [f"(<= Y_1 {number(middle)})"] if seed % 2 else []
    largest = max(
        value(forms[0], point)
        for polygon, forms in pieces(layers, rectangle(low, high))
        for point in (clip(polygon, mix([1], [forms[1]], -middle)) if side else polygon)
    )
    weights, bias = layers[0]
    layers[0] = [row * copies for row in weights], bias
    typed_network(hullproof, *as_json(layers))
    low, high = ([end / copies for end in ends] * copies for ends in (low, high))
    tiny = Fraction(1, 10**30)
    for relation, shift, holds in [
        (">=", 0, False),
        (">", 0, True),
        (">=", tiny, True),
        (">", -tiny, False),
        (">=", Fraction(1, 100), True),
        (">=", -1, False),
    ]:
        condition = f"({relation} Y_0 {number(largest + shift)})"
        answer = verify(hullproof, vnnlib(low, high, 2, condition, *side), "--time-limit", 30)
        assert answer["verdict"] == ("holds" if holds else "violated"), condition
        if not holds:
            x = list(map(Fraction, answer["counterexample"]["input"]))
            y = outputs_at(layers, x)
            assert all(a <= t <= b for a, t, b in zip(low, x, high, strict=True))
            assert y == list(map(Fraction, answer["counterexample"]["output"]))
            assert y[0] >= largest + shift
            assert not side or y[1] <= middle


def test_a_counterexample_is_a_float32_inside_the_box_as_typed(hullproof):
    absolute(hullproof)
    text = vnnlib(["0.1", "0.1"], ["0.3", "0.3"], 2, "(>= Y_0 0.5999)")
    found = verify(hullproof, text, "--result", "result.txt")["counterexample"]
    x = list(map(Fraction, found["input"]))
    assert found["float32"]
    assert all(Fraction(float(np.float32(t))) == t <= Fraction("0.3") for t in x)
    words = (
        (hullproof.folder / "result.txt").read_text().replace("(", " ").replace(")", " ").split()
    )
    assert words[0] == "sat"
    assert words[1::2] == ["X_0", "X_1", "Y_0", "Y_1"]
    assert list(map(Fraction, words[2:6:2])) == x


def test_expectations_and_the_result_file(hullproof):
    absolute(hullproof)
    hullproof.write("p.vnnlib", vnnlib([-1, 0], [1, 1], 2, "(> Y_0 2)"))
    arguments = ["verify", "net.json", "p.vnnlib", "--result", "r.txt", "--expect"]
    assert hullproof.run(*arguments, "holds").stdout.splitlines()[-1].startswith("VERIFIED")
    assert (hullproof.folder / "r.txt").read_text() == "unsat\n"
    failed = hullproof.run(*arguments, "violated", status=1)
    assert failed.stdout.splitlines()[-1] == "FAILED: it holds"
    refused = hullproof.run("verify", "net.json", "p.vnnlib", "--result", "p.vnnlib", status=2)
    assert "--result" in refused.stderr


def test_a_time_limit_gives_undecided(hullproof):
    """The two halves are one function, which no bound sees until every sign is fixed."""
    rng = np.random.default_rng(0)
    weights, last = rng.integers(-9, 9, (150, 40)), rng.integers(1, 9, 150)
    twice = layer(np.vstack([weights, 3 * weights]))
    typed_network(hullproof, twice, layer([[*(3 * last).tolist(), *(-last).tolist()]], "linear"))
    hullproof.write("p.vnnlib", vnnlib([-1] * 40, [1] * 40, 1, "(>= Y_0 0.001)"))
    options = ["--time-limit", 0.3, "--result", "r.txt", "--json", "-o", "c.json"]
    result = hullproof.run("verify", "net.json", "p.vnnlib", *options, status=3)
    assert json.loads(result.stdout)["verdict"] == "undecided"
    assert (hullproof.folder / "r.txt").read_text() == "timeout\n"
    if (hullproof.folder / "c.json").exists():
        hullproof.run("check", "c.json", status=1)


def test_a_certificate_is_tied_to_the_whole_property(hullproof):
    absolute(hullproof)
    boxes, outputs = "(or (<= X_0 -0.5) (>= X_0 0.5))", "(or (< Y_0 0.5) (> Y_0 2))"
    text = vnnlib([-1, 0], [1, 1], 2, boxes, outputs)
    assert verify(hullproof, text)["regions"] == 2
    for other in text.replace("-0.5", "-0.4"), text.replace("(> Y_0 2)", "(> Y_0 2) (> Y_1 0)"):
        hullproof.write("other.vnnlib", other)
        result = hullproof.run("check", "certificate.json", "--property", "other.vnnlib", status=1)
        assert "REJECTED: it is not about other.vnnlib" in result.stdout
    document = json.loads((hullproof.folder / "certificate.json").read_text())
    del document["claims"][1]
    hullproof.write("half.json", json.dumps(document))
    result = hullproof.run("check", "half.json", "--property", "p.vnnlib", status=1)
    assert "region 2 of 2" in result.stdout
    assert verify(hullproof, text.replace("(> Y_0 2)", "(>= Y_0 2)"))["verdict"] == "violated"
    hullproof.write("p.vnnlib", text)
    hullproof.run("check", "certificate.json", "--property", "p.vnnlib", status=1)


def test_the_proof_does_not_depend_on_the_threads(hullproof):
    layers = random_layers(random.Random(1), [2, 24, 24, 1])
    typed_network(hullproof, *as_json(layers))
    square = rectangle([-1, -1], [1, 1])
    largest = max(value(forms[0], p) for polygon, forms in pieces(layers, square) for p in polygon)
    text = vnnlib([-1, -1], [1, 1], 1, f"(>= Y_0 {number(largest + Fraction(1, 100))})")
    certificates = []
    for threads in 1, 2:
        assert verify(hullproof, text, "--threads", threads)["leaves"] > 1
        certificates.append((hullproof.folder / "certificate.json").read_text())
    assert certificates[0] == certificates[1]


def cancelling(large, dtype="f4"):
    """(x + large) - large, as two steps."""
    nodes = [node("Add", "x c", "s"), node("Relu", "s", "r"), node("Sub", "r c", "y")]
    return model(nodes, {"c": [large]}, [1, 1], dtype)


def test_safe_over_the_reals_and_unsafe_in_float32(hullproof):
    network = save(hullproof, cancelling(2**24, "f8"))
    text = vnnlib(["0.25"], ["0.75"], 1, "(<= Y_0 0.125)")
    assert verify(hullproof, text, network=network)["verdict"] == "holds"
    assert verify(hullproof, text, "--precision", "float64", network=network)["verdict"] == "holds"
    assert "float64" in hullproof.verify()
    network = save(hullproof, cancelling(2**24))
    assert verify(hullproof, text, "--precision", "float64", network=network)["counterexample"]
    found = verify(hullproof, text, "--precision", "float32", network=network)["counterexample"]
    assert found["float_run"]
    assert onnxruntime_outputs(hullproof, network, [[float(found["input"][0])]]).item() == 0


@pytest.mark.parametrize(
    ("weight", "x", "fault"), [("1e-30", "1e39", "an input"), ("1e39", "1e-30", "a weight")]
)
def test_numbers_that_float32_cannot_hold(hullproof, weight, x, fault):
    layers = [{"weights": [[weight]], "bias": [0], "activation": "linear"}]
    network = hullproof.write("network.json", json.dumps({"layers": layers})).name
    text = vnnlib(["0"], [x], 1, "(>= Y_0 1e12)")
    assert verify(hullproof, text, network=network)["verdict"] == "holds"
    hullproof.write("p.vnnlib", text)
    result = hullproof.run("verify", network, "p.vnnlib", "--precision", "float32", status=2)
    assert fault in result.stderr and "too large for float32" in result.stderr


def test_a_lead_within_rounding_is_undecided(hullproof):
    network = save(hullproof, cancelling(1))
    hullproof.write("p.vnnlib", vnnlib(["0.25"], ["0.75"], 1, "(< Y_0 0.25)"))
    options = ["--precision", "float32", "--result", "r.txt"]
    result = hullproof.run("verify", network, "p.vnnlib", *options, status=3)
    assert "less than the bound on a float run's errors" in result.stdout
    assert (hullproof.folder / "r.txt").read_text() == "unknown\n"


@pytest.mark.parametrize(
    ("last", "scores", "condition", "verdict"),
    [
        ("Softmax", [1, 2, 3], "(>= Y_0 Y_2)", "holds"),
        ("Softmax", [1, 2, 3], "(>= Y_2 1.5)", "holds"),
        ("Softmax", [1, 2, 3], "(<= Y_2 1)", "violated"),
        ("Softmax", [1, 2, 3], "(>= Y_2 0.86)", "violated"),
        ("Softmax", [1, 2, 3], "(>= Y_2 0.87)", "holds"),
        ("Softmax", [1, 2, 3], "(or (>= Y_2 0.87) (>= Y_0 Y_1))", "holds"),
        ("Softmax", [1, 2, 3], "(>= Y_2 (+ Y_0 0.1))", "violated"),
        ("Softmax", [1, 2], "(>= Y_0 0.5)", "holds"),
        ("Softmax", [1, 2], "(>= Y_1 0.5)", "violated"),
        ("LogSoftmax", [1, 2, 3], "(> (- Y_2 Y_0) 4)", "holds"),
        ("LogSoftmax", [1, 2, 3], "(> Y_2 0)", "holds"),
        ("Sigmoid", [0.125], "(<= Y_0 0.5)", "holds"),
        ("Sigmoid", [-0.125], "(<= Y_0 0.5)", "violated"),
        ("Sigmoid", [0.125], "(<= Y_0 0.53)", "holds"),
        ("Sigmoid", [0.125], "(<= Y_0 0.54)", "violated"),
        ("Sigmoid", [-1, 1], "(or (>= Y_0 0.5) (<= Y_1 0.5))", "holds"),
    ],
)
def test_conditions_speak_of_the_files_own_outputs(hullproof, last, scores, condition, verdict):
    nodes = [node("MatMul", "x w", "t"), node(last, "t", "y")]
    network = save(hullproof, model(nodes, {"w": [scores]}, [1, 1]))
    text = vnnlib([1], [2], len(scores), condition)
    assert verify(hullproof, text, network=network)["verdict"] == verdict


@pytest.mark.parametrize(
    ("folder", "rows"),
    [
        ("acasxu", slice(0, None, 9)),
        ("control", slice(0, None, 30)),
        ("linearize", slice(0, None, 10)),
        ("collins", slice(0, 2)),
        ("safenlp", slice(0, 2)),
        ("mnist", slice(38, 41)),
        ("oval", slice(0, 2)),
        ("resnet", slice(3, 4)),
    ],
)
def test_published_verdicts(hullproof, real_data, folder, rows):
    source = real_data / "properties" / folder
    for row in (source / "expected.csv").read_text().splitlines()[1:][rows]:
        network, text, published = row.split(",")
        expected = {"unsat": "holds", "sat": "violated"}[published]
        hullproof.run("verify", source / network, source / text, "--expect", expected)
