"""`audit` on a region, `range`, `equivalent` and `monotone`, against the linear regions."""

import json
import random
from fractions import Fraction
from itertools import product

import pytest
from linear_pieces import as_json, outputs_at, pieces, random_layers, rectangle, value
from test_report import answer_of, figures_of

SEEDS = range(12)
LOW, HIGH = (Fraction(-3, 2), Fraction(-1)), (Fraction(2), Fraction(5, 4))
REGION = ["--range=-1.5,2,-1,1.25"]


def save(hullproof, layers, name="net.json"):
    return hullproof.write(name, json.dumps({"layers": as_json(layers)})).name


def tiny(hullproof, seed, outputs=2):
    layers = random_layers(random.Random(seed), [2, 3, 3, outputs] if seed % 2 else [2, 4, outputs])
    return layers, save(hullproof, layers)


def area(polygon):
    sides = zip(polygon, polygon[1:] + polygon[:1], strict=True)
    return abs(sum(p[0] * q[1] - p[1] * q[0] for p, q in sides))


def whole_pieces(layers):
    return [(own, forms) for own, forms in pieces(layers, rectangle(LOW, HIGH)) if area(own)]


def numbers(texts):
    return list(map(Fraction, texts))


def is_inside(x):
    return all(low <= own <= high for low, own, high in zip(LOW, x, HIGH, strict=True))


def moved(layers, pair):
    inputs = numbers(pair["first"]), numbers(pair["second"])
    assert all(map(is_inside, inputs))
    runs = inputs, [outputs_at(layers, x) for x in inputs]
    return [[b - a for a, b in zip(*own, strict=True)] for own in runs]


def squared_norm(forms):
    """Of a Jacobian with two columns, in floats."""
    a, b, c = (sum(f[i] * f[j] for f in forms) for i, j in ((0, 0), (0, 1), (1, 1)))
    return (a + c + ((a - c) ** 2 + 4 * b * b) ** 0.5) / 2


@pytest.mark.parametrize(("seed", "norm"), product(SEEDS, ["2", "inf"]))
def test_the_lipschitz_constant_is_that_of_the_steepest_piece(hullproof, seed, norm):
    layers, net = tiny(hullproof, seed)
    truth = max(
        squared_norm(forms) ** 0.5 if norm == "2" else max(abs(a) + abs(b) for a, b, _ in forms)
        for _, forms in whole_pieces(layers)
    )
    found = hullproof.certified("audit", net, *REGION, "--norm", norm)["lipschitz"]
    lower, upper = Fraction(found["lower"]), Fraction(found["upper"])
    assert 0.95 * truth <= lower <= truth * (1 + 1e-12) and truth * (1 - 1e-12) <= upper
    # Whole weights let two units switch on one line, which no split of the inputs can part.
    assert upper <= 3 * truth + 1e-6
    if truth:
        dx, dy = moved(layers, found["pair"])
        size = (
            (lambda d: sum(t * t for t in d)) if norm == "2" else (lambda d: max(t * t for t in d))
        )
        assert size(dy) >= lower**2 * size(dx) > 0


@pytest.mark.parametrize("seed", SEEDS)
def test_the_least_stretch_is_below_that_of_every_pair(hullproof, seed):
    seeded = random.Random(seed)
    layers = random_layers(seeded, [2, 6, 1])
    hidden = [layers[0], ([[int(i == j) for j in range(6)] for i in range(6)], [0] * 6)]
    answer = hullproof.certified("audit", save(hullproof, layers), *REGION)
    lower, upper = (Fraction(answer["distance_squared"][side]) for side in ("lower", "upper"))
    corners = {corner for own, _ in whole_pieces(hidden) for corner in own}
    for first, second in product(corners, repeat=2):
        dx, dz = (sum(t * t for t in d) for d in moved(hidden, {"first": first, "second": second}))
        assert lower * dx <= dz <= upper * dx
    assert (answer["injective"] is True) == (lower > 0)
    if answer["injective"] is False:
        dx, dz = moved(hidden, answer["collision"])
        assert any(dx) and not any(dz)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_range_holds_the_extremes_at_the_corners_of_the_pieces(hullproof, seed):
    layers, net = tiny(hullproof, seed)
    answer = hullproof.certified("range", net, *REGION, "--gap", "0.001")
    for k, output in enumerate(answer["outputs"]):
        levels = [value(forms[k], x) for own, forms in whole_pieces(layers) for x in own]
        for end, truth, inner in (
            ("least", min(levels), "upper"),
            ("greatest", max(levels), "lower"),
        ):
            lower, upper = Fraction(output[end]["lower"]), Fraction(output[end]["upper"])
            assert lower <= truth <= upper <= lower + (max(levels) - min(levels)) / 999 + 1e-9
            x = numbers(output[end]["input"])
            assert (
                is_inside(x) and abs(outputs_at(layers, x)[k] - Fraction(output[end][inner])) < 1e-6
            )


def side_by_side(first, second):
    """The network of their difference."""
    layers = [(first[0][0] + second[0][0], first[0][1] + second[0][1])]
    for (a, s), (b, t) in zip(first[1:-1], second[1:-1], strict=True):
        weights = [row + [0] * len(b[0]) for row in a] + [[0] * len(a[0]) + row for row in b]
        layers.append((weights, s + t))
    (a, s), (b, t) = first[-1], second[-1]
    rows = [row + [-w for w in other] for row, other in zip(a, b, strict=True)]
    return [*layers, (rows, [p - q for p, q in zip(s, t, strict=True)])]


@pytest.mark.parametrize("seed", SEEDS)
def test_two_networks_agree_to_just_their_greatest_difference(hullproof, seed):
    layers, net = tiny(hullproof, seed)
    seeded = random.Random(seed)
    near = [
        ([[w + seeded.randint(-1, 1) / 64 for w in row] for row in weights], bias)
        for weights, bias in layers
    ]
    exact = [([list(map(Fraction, row)) for row in weights], bias) for weights, bias in near]
    apart = side_by_side(layers, exact)
    truth = max(abs(value(f, x)) for own, forms in whole_pieces(apart) for f in forms for x in own)
    ask = ["equivalent", net, save(hullproof, near, "near.json"), *REGION, "--tolerance"]
    assert hullproof.certified(*ask, truth * Fraction(101, 100))["verdict"] == "holds"
    if truth:
        found = hullproof.certified(*ask, truth * Fraction(99, 100))["counterexample"]
        x = numbers(found["input"])
        assert is_inside(x) and max(map(abs, outputs_at(apart, x))) > truth * Fraction(99, 100)
        assert numbers(found["other_output"]) == outputs_at(exact, x)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_network_equals_itself(hullproof, seed):
    _, net = tiny(hullproof, seed)
    for question in ["--tolerance", "0"], ["--same-class"]:
        assert hullproof.certified("equivalent", net, net, *REGION, *question)["verdict"] == "holds"


@pytest.mark.parametrize(("seed", "decreasing"), product(range(24), [False, True]))
def test_monotony_is_the_sign_of_the_slope_on_every_piece(hullproof, seed, decreasing):
    layers, net = tiny(hullproof, seed, outputs=1)
    sign = -1 if decreasing else 1
    least = min(sign * forms[0][0] for _, forms in whole_pieces(layers))
    ask = ["monotone", net, *REGION, "--input", "0", *["--decreasing"] * decreasing]
    result = hullproof.run(*ask, "--json", "--time-limit", "1", status=None)
    answer = json.loads(result.stdout)
    if least < 0:
        runs = answer["counterexample"]
        dx, dy = moved(layers, {"first": runs["input"], "second": runs["other_input"]})
        assert dx[0] > 0 == dx[1] and sign * dy[0] < 0
    else:
        # A slope of exactly 0 that comes from two terms which cancel is too close to call.
        assert answer["verdict"] == "holds" or (answer["verdict"] == "undecided" and least == 0)


PLANE = [([[3, -4]], [1])]
TABLE = "age,income,y\n30,2000,a\n50,4000,b\n"


@pytest.mark.parametrize(
    ("options", "least", "greatest"),
    [
        (["--eps", "1"], -7916, -7902),
        (["--eps", "1,100"], -8312, -7506),
        (["--eps", "income=100"], -8309, -7509),
        (["--eps", "Income=100,1"], -8312, -7506),
        (["--eps", "income=100", "--eps", "age=1"], -8312, -7506),
        (["--eps", "1,100", "--range", "income=2000,9999"], -8312, -7906),
        (["--eps", "1,100", "--range", "30,50,0,9999"], -8309, -7506),
        (["--eps", "4,3", "--norm", "2"], -7909 - 12 * 2**0.5, -7909 + 12 * 2**0.5),
    ],
)
def test_each_column_has_its_own_distance_and_range(hullproof, options, least, greatest):
    table = hullproof.write("table.csv", TABLE)
    answer = hullproof.certified("range", save(hullproof, PLANE), table, *options, "--gap", "1e-5")
    (output,) = answer["results"][0]["outputs"]
    assert float(Fraction(output["least"]["lower"])) == pytest.approx(least, abs=0.02)
    assert float(Fraction(output["greatest"]["upper"])) == pytest.approx(greatest, abs=0.02)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "give one region"),
        (["--eps", "1"], "needs points"),
        (["table.csv"], "give the distance"),
        (["table.csv", "--eps", "1,2,3"], "there are 3 values"),
        (["table.csv", "--eps", "height=1"], 'no column is named "height"'),
        (["table.csv", "--eps", "age=1,age=2"], "has two values"),
        (["table.csv", "--eps", "1", "--range", "0,1"], "lies outside the range"),
        (["--range", "1,0"], "the range is empty"),
        (["--range", "0,1,2"], "give LOW,HIGH"),
    ],
)
def test_a_region_that_makes_no_sense_is_refused(hullproof, options, cause):
    hullproof.write("table.csv", TABLE)
    assert cause in hullproof.run("range", save(hullproof, PLANE), *options, status=2).stderr


@pytest.mark.parametrize(("tolerance", "verdict"), [("7", "robust"), ("6.99", "broken")])
def test_a_regression_is_robust_within_a_tolerance(hullproof, tolerance, verdict):
    table = hullproof.write("table.csv", TABLE)
    ask = ["robust", save(hullproof, PLANE), table, "--eps", "1", "--tolerance", tolerance]
    assert hullproof.certified(*ask)[verdict] == 2


def test_a_lipschitz_bound_settles_the_points_that_it_can(hullproof):
    """The outputs are max(0, x) and max(0, −x), so the class changes at the distance |x|."""
    net = save(hullproof, [([[1], [-1]], [0, 0]), ([[1, 0], [0, 1]], [0, 0])])
    table = hullproof.write("t.csv", "9,0\n-9,1\n9,1\n1.1,0\n0.9,0\n")
    answer = hullproof.certified("robust", net, table, "--norm", "2", "--eps", "1")
    verdicts = [own["verdict"] for own in answer["results"]]
    assert verdicts == ["robust", "robust", "misclassified", "robust", "broken"]
    claims = json.loads((hullproof.folder / "certificate.json").read_text())["claims"]
    assert [len(own["regions"]) for own in claims if own["kind"] == "robust"] == [1]
    figures_of(hullproof, "certificate.json")
    assert "3 of the 5 points" in answer_of(hullproof)
    hullproof.run("check", "certificate.json", "--network", net, "--data", table)


def test_probe_bounds_the_distances_near_the_points(hullproof):
    net = save(hullproof, [([[3, 0], [0, 4]], [0, 0]), ([[1, 0], [0, 1]], [0, 0])])
    layers = hullproof.certified("probe", net, hullproof.write("t.csv", TABLE), "--eps", "1")[
        "layers"
    ]
    lower, upper = numbers(layers[1]["distance_squared"].values())
    assert 8.99 < lower <= 9 and 16 <= upper < 16.01


def two_networks(relation, assertions):
    declared = (
        "(declare-network {0} {1} (declare-input X{0} real [1,2]) (declare-output Y{0} real [1,1]))"
    )
    bounds = (
        f"(assert (and (<= -1 X{n}[0,{j}]) (<= X{n}[0,{j}] 1)))" for n in "fg" for j in (0, 1)
    )
    networks = declared.format("f", ""), declared.format("g", f"({relation} f)")
    return "\n".join(["(vnnlib-version <2.0>)", *networks, *bounds, *assertions])


@pytest.mark.parametrize(("gap", "verdict"), [("2.01", "holds"), ("1.99", "violated")])
def test_a_query_on_two_runs_of_one_network(hullproof, gap, verdict):
    """Is it fair to the second input? That moves the output by 2 at most."""
    net = save(hullproof, [([[1, 1], [1, 0]], [0, 0]), ([[1, 5]], [0])])
    same = "(assert (== Xf[0,0] Xg[0,0]))"
    query = two_networks("equal-to", [same, f"(assert (>= (- Yf[0,0] Yg[0,0]) {gap}))"])
    assert (
        hullproof.certified("verify", net, hullproof.write("q.vnnlib", query))["verdict"] == verdict
    )
    ties = hullproof.run("check", "certificate.json", "--network", net, "--property", "q.vnnlib")
    assert (
        f"the property of q.vnnlib {'holds' if verdict == 'holds' else 'is violated'}"
        in ties.stdout
    )


@pytest.mark.parametrize(("bias", "verdict"), [(0.25, "holds"), (0.75, "violated")])
def test_a_query_on_two_networks_of_one_shape(hullproof, bias, verdict):
    nets = [
        save(hullproof, [([[1, 1], [1, 0]], [own, 0]), ([[1, 5]], [0])], f"{own}.json")
        for own in (0, bias)
    ]
    same = [f"(assert (== Xf[0,{j}] Xg[0,{j}]))" for j in (0, 1)]
    query = two_networks("isomorphic-to", [*same, "(assert (>= (- Yg[0,0] Yf[0,0]) 0.5))"])
    assert (
        hullproof.certified("verify", *nets, hullproof.write("q.vnnlib", query))["verdict"]
        == verdict
    )
    check = ["check", "certificate.json", "--property", "q.vnnlib", "--network", nets[0], "--other"]
    hullproof.run(*check, nets[1])
    assert "REJECTED" in hullproof.run(*check, nets[0], status=1).stdout


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("range net.json --range 0,1", "The least Y_0 is"),
        ("audit net.json --range 0,1", "the greatest factor on a distance"),
        ("monotone net.json --range 0,1 --input 0", "Y_0 never falls as X_0 rises"),
        ("monotone net.json --range 0,1 --input 1", "Y_0 falls somewhere as X_1 rises"),
        ("equivalent net.json net.json --range 0,1 --tolerance 0", "no output of the two differs"),
        ("robust net.json table.csv --eps 1 --tolerance 6", "0 are proved and 2 violated"),
    ],
)
def test_the_report_gives_the_answer(hullproof, command, words):
    save(hullproof, PLANE)
    hullproof.write("table.csv", TABLE)
    hullproof.certified(*command.split())
    figures_of(hullproof, "certificate.json")
    assert words in answer_of(hullproof)


def test_a_wide_region_has_no_worse_bound_than_the_product_of_the_norms(hullproof):
    net = save(hullproof, random_layers(random.Random(1), [60, 30, 30, 30, 30, 2]))
    product = hullproof.certified("audit", net)["lipschitz"]["product_of_norms"]
    upper = hullproof.certified("audit", net, "--range=-100,100")["lipschitz"]["upper"]
    assert Fraction(upper) <= Fraction(product) * Fraction(101, 100)
