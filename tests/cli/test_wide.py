"""prove --wide, with and without --orthogonal, and --test."""

import json
import math
import random
from fractions import Fraction

import numpy as np
import pytest
from conftest import ROOT
from exact_networks import ALTERNATING, XOR, decoded, document_of, random_table
from reference_checker import Reference, run
from reference_values import squared_distance
from test_export import SPIRALS, assert_onnxruntime_classifies, export

TRICKY = ROOT / "tests" / "inputs" / "tricky"
QUICK = ["--orthogonal", "--wide", "--effort", 0]
# The classes a and b are 5 apart, and c is 13 from the nearest of them.
TRIANGLES = "0,0,a\n-9,1,a\n3,4,b\n3,9,b\n-2,21,c\n9,30,c\n"


def smallest_margin(answer):
    return min(Fraction(margin["margin_squared"]["lower"]) for margin in answer["margins"]) ** 0.5


def share_of_the_limit(answer):
    return smallest_margin(answer) / Fraction(answer["class_distance_squared"]) ** 0.5


def given(hullproof):
    """The points and layers of certificate.json, without the slow second check of its claims."""
    document = document_of(hullproof)
    claims = [claim for claim in document["claims"] if claim["kind"] == "class_distance"]
    return Reference(document | {"claims": claims})


def test_each_margin_stands_beside_its_limit(hullproof):
    points = hullproof.write("p.csv", TRIANGLES)
    answer = hullproof.certified("prove", points, *QUICK)
    assert answer["theorem"] == 11 and answer["weight_bits"] == 24
    assert [m["class_distance_squared"] for m in answer["margins"]] == ["25", "25", "169"]
    assert answer["class_distance_squared"] == "25" and answer["nearest_lines"] == [1, 3]
    assert 0.8 < share_of_the_limit(answer) <= 1
    assert '25 for "a" (rows 0, 2)' in hullproof.verify()
    assert "% of 13\n" in hullproof.run("prove", points, *QUICK).stdout


@pytest.mark.parametrize("seed", range(4))
def test_never_narrower_than_the_construction(hullproof, seed):
    points = hullproof.write("p.txt", random_table(seed, classes=2 + seed % 2))
    plain = hullproof.certified("prove", points, "--orthogonal", "--effort", 0)
    wide = hullproof.certified("prove", points, *QUICK)
    assert smallest_margin(plain) <= smallest_margin(wide)


@pytest.mark.parametrize("options", [QUICK, ["--wide"]], ids=["orthogonal", "radius"])
@pytest.mark.parametrize("name", ["far-offset", "sliver", "thin-gap", "tiny-units"])
def test_scales_and_gaps_that_floats_cannot_hold(hullproof, name, options):
    answer = hullproof.certified("prove", TRICKY / f"{name}.csv", *options)
    assert answer["verdict"] == "separated"
    reference = given(hullproof)
    labelled = list(zip(reference.points, reference.labels, strict=True))
    least = min(squared_distance(p, q) for p, j in labelled for q, k in labelled if j != k)
    assert Fraction(answer["class_distance_squared"]) == least


def test_two_spirals_in_onnxruntime(hullproof):
    answer = export(hullproof, SPIRALS, "--orthogonal", "--wide")
    assert smallest_margin(answer) >= 0.08
    assert answer["export"] == {"file": "net.onnx", "precision": "float32", "unsafe_points": 0}
    assert_onnxruntime_classifies(hullproof)


def test_the_same_bytes_on_any_number_of_threads(hullproof):
    points = hullproof.write("p.csv", TRIANGLES)
    for threads in (1, 2):
        hullproof.run("prove", points, *QUICK, "--threads", threads, "-o", f"{threads}.json")
    assert document_of(hullproof, "1.json") == document_of(hullproof, "2.json")


def test_a_time_limit_keeps_the_best_so_far(hullproof):
    options = ["--orthogonal", "--wide", "--effort", 1000, "--time-limit", 3]
    assert hullproof.certified("prove", hullproof.write("p.csv", ALTERNATING), *options)["theorem"]
    for mode in (QUICK, ["--wide"]):
        stopped = hullproof.run("prove", SPIRALS, *mode, "--time-limit", 0, status=3)
        assert "undecided" in stopped.stdout


@pytest.mark.parametrize("name", ["iris.data", "sonar.csv", "ionosphere.data"])
def test_real_margins_near_the_limit(hullproof, real_data, name):
    answer = export(hullproof, real_data / "points" / name, "--orthogonal", "--wide")
    assert share_of_the_limit(answer) >= 0.8 and answer["export"]["unsafe_points"] == 0


def require_right_around(hullproof, radius):
    """At inputs a little within the radius of each point, by the reference's own evaluation."""
    reference, seeded = decoded(hullproof), random.Random(0)
    for x, label in zip(reference.points, reference.labels, strict=True):
        way = [seeded.gauss(0, 1) for _ in x]
        steps = [Fraction(0.999 * step / math.hypot(*way)) * radius for step in way]
        outputs = run(reference.layers, [a + b for a, b in zip(x, steps, strict=True)])
        assert outputs.index(max(outputs)) == label


@pytest.mark.parametrize("table", [XOR, ALTERNATING, TRIANGLES, *map(random_table, range(4))])
def test_the_hulls_are_widened(hullproof, table):
    answer = hullproof.certified("prove", hullproof.write("p.txt", table), "--wide")
    radius, limit = Fraction(answer["radius"]), Fraction(answer["class_distance_squared"])
    assert Fraction(9, 100) * limit <= radius**2 < limit / 4
    assert answer["hulls"] == {"parts": answer["parts"], "proved": answer["parts"]}
    assert f"Theorem {answer['theorem']} holds" in hullproof.verify()
    claims = [claim for claim in document_of(hullproof)["claims"] if claim["kind"] == "robust"]
    assert {claim["norm"] for claim in claims} == {"2"}
    require_right_around(hullproof, radius)


@pytest.mark.parametrize("radius", ["0", "1", "2.49", "2.4999999"])
def test_a_named_radius(hullproof, radius):
    points = hullproof.write("p.csv", TRIANGLES + "7,-3,a\n")
    answer = hullproof.certified("prove", points, "--wide", "--radius", radius)
    assert Fraction(answer["radius"]) == Fraction(radius)
    require_right_around(hullproof, Fraction(radius))


@pytest.mark.parametrize("radius", ["2.5", "1e9"])
def test_half_of_the_distance_is_refuted(hullproof, radius):
    points = hullproof.write("p.csv", TRIANGLES)
    answer = hullproof.certified("prove", points, "--wide", "--radius", radius)
    assert answer["verdict"] == "hypothesis-fails" and answer["radius"] is None
    assert answer["nearest_lines"] == [1, 3]
    assert "No classifier is right" in hullproof.verify()


def test_widened_spirals_in_onnxruntime(hullproof):
    answer = export(hullproof, SPIRALS, "--wide")
    assert Fraction(answer["radius"]) > 0.27
    assert answer["export"] == {"file": "net.onnx", "precision": "float32", "unsafe_points": 0}
    assert_onnxruntime_classifies(hullproof)


@pytest.mark.parametrize("options", [QUICK, ["--wide"]], ids=["orthogonal", "radius"])
def test_a_shared_point(hullproof, options):
    answer = hullproof.certified("prove", hullproof.write("p.csv", "1,a\n1,b\n2,b\n"), *options)
    assert answer["verdict"] == "not-disjoint"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--radius 1", "needs --wide"),
        ("--wide --orthogonal --radius 1", "without --orthogonal"),
        ("--wide --radius=-1", "negative"),
        ("--wide --radius far", "--radius"),
        ("--wide --theorem 4", "chooses the theorem"),
        ("--wide --layers 1", "chooses the theorem"),
        ("--wide --orthogonal --hulls", "needs parts"),
        ("--test p.csv --theorem 3", "needs a read-out"),
        ("--test-labels p.csv", "needs --test"),
        ("--test bare.csv", "no labels"),
        ("--test long.csv", "long.csv"),
        ("--test others.csv", "no test point is of a class of the data"),
        ("--test others.csv -o others.csv", "others.csv"),
    ],
)
def test_bad_usage(hullproof, options, message):
    hullproof.write("bare.csv", "0,0\n1,1\n")
    hullproof.write("long.csv", "0,0,0,0,even\n")
    hullproof.write("others.csv", "0,0,x\n")
    result = hullproof.run("prove", hullproof.write("p.csv", XOR), *options.split(), status=2)
    assert message in result.stderr


@pytest.mark.parametrize("options", [[], ["--wide"], QUICK])
def test_accuracy_on_new_points(hullproof, options):
    points = hullproof.write("p.csv", TRIANGLES)
    # Two are right, in another order of classes; one has a wrong label, and one an unknown class.
    new = hullproof.write("new.csv", "9,30,c\n0,0,a\n3,9,a\n0,0,d\n")
    result = hullproof.run("prove", points, *options, "--test", new, "--json")
    answer = json.loads(result.stdout)
    assert answer["test"] == {"points": 4, "correct": 2} and "test" in answer["uncertified"]
    assert '"d", count as wrong' in result.stderr


def test_new_points_are_read_as_the_data_is(hullproof):
    points = hullproof.write("p.csv", "a,0,7\nb,10,7\nc,20,7\n")
    new = hullproof.write("new.csv", "a,1,8\nb,9,8\nc,19,8\n")
    options = ["--label", 1, "--ignore", 3, "--divide", 100, "--classes", "a,b", "--wide"]
    printed = hullproof.run("prove", points, *options, "--test", new).stdout
    assert "2 of 2 test points" in printed and "does not cover" not in printed
    assert (
        "does not cover accuracy on new points" in hullproof.run("prove", points, *options).stdout
    )
    np.save(hullproof.folder / "x.npy", [[0.0], [1.0]])
    hullproof.write("y.txt", "a\nb\n")
    hullproof.write("z.txt", "a\na\n")
    arrays = ["prove", "x.npy", "--labels", "y.txt", "--test", "x.npy"]
    assert "--test-labels" in hullproof.run(*arrays, status=2).stderr
    assert hullproof.certified(*arrays, "--test-labels", "z.txt")["test"]["correct"] == 1
