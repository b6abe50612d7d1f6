"""Float runs through curves and jumps, with and without --ulps."""

import math

import pytest
from networks import model, node, save, vnnlib

FLOATS = "--precision", "float32"


def curved(hullproof, kind):
    nodes = [node("MatMul", "x w", "t"), node(kind, "t", "h", name="bend"), node("Neg", "h", "y")]
    return save(hullproof, model(nodes, {"w": [[1, -1]]}, [1, 1]))


def test_a_curve_needs_a_tolerance(hullproof):
    network = curved(hullproof, "Tanh")
    path = vnnlib(hullproof, [(0, 1)], 2, f"(>= Y_1 {math.tanh(1) + 1e-4})")
    unstated = hullproof.run("verify", network, path, *FLOATS, status=3).stdout
    assert 'node "bend" of type "Tanh"' in unstated and "--ulps N" in unstated
    answer = hullproof.certified("verify", network, path, *FLOATS, "--ulps", 8)
    assert (answer["verdict"], answer["precision"]) == ("holds", "float32")
    assert any("within 8 u" in notice for notice in answer["notices"])
    check = "check", "certificate.json", "--network", network, "--property", path
    tie = hullproof.run(*check, "--ulps", 8).stdout
    assert "in every float32 run" in tie and "within 8 u" in tie
    assert "--ulps N" in hullproof.run(*check, status=1).stdout
    assert "rounds otherwise" in hullproof.run(*check, "--ulps", 9, status=1).stdout
    # An error of 10,000 roundings closes the gap.
    hullproof.run("verify", network, path, *FLOATS, "--ulps", 10_000, "--time-limit", 1, status=3)


def test_a_real_counterexample_is_tied_to_the_file(hullproof):
    network = curved(hullproof, "Tanh")
    path = vnnlib(hullproof, [(0, 1)], 2, "(>= Y_1 0.5)")
    for options in [], ["--ulps", 8]:
        assert (
            hullproof.certified("verify", network, path, *FLOATS, *options)["verdict"] == "violated"
        )
        hullproof.run(
            "check", "certificate.json", "--network", network, "--property", path, *options
        )


def test_a_jump_sees_the_rounded_input(hullproof):
    """A run rounds 0.99999999 to 1."""
    network = save(hullproof, model([node("Floor", "x", "y")], {}, [1, 1]))
    path = vnnlib(hullproof, [(0, 0.99999999)], 1, "(>= Y_0 0.5)")
    assert hullproof.certified("verify", network, path)["verdict"] == "holds"
    hullproof.run("verify", network, path, *FLOATS, "--time-limit", 1, status=3)
    path = vnnlib(hullproof, [(0, 0.999)], 1, "(>= Y_0 0.5)")
    assert hullproof.certified("verify", network, path, *FLOATS)["verdict"] == "holds"
    tie = hullproof.run("check", "certificate.json", "--network", network, "--property", path)
    assert "in every float32 run" in tie.stdout


def test_a_product_is_rounded(hullproof):
    """The square of 1 + 2⁻¹² is 1 + 2⁻¹¹ + 2⁻²⁴, and a run loses the last term."""
    network = save(hullproof, model([node("Mul", "x x", "y")], {}, [1, 1]))
    path = vnnlib(hullproof, [(1 + 2**-12,) * 2], 1, f"(<= Y_0 {1 + 2**-11})")
    assert hullproof.certified("verify", network, path)["verdict"] == "holds"
    hullproof.run("verify", network, path, *FLOATS, "--time-limit", 1, status=3)


@pytest.mark.parametrize(("scores", "robust"), [("0,3", 1), ("30,33", 0)])
def test_a_last_sigmoid_can_saturate(hullproof, scores, robust):
    network = save(hullproof, model([node("Sigmoid", "x", "y")], {}, [1, 2]))
    hullproof.write("points.csv", f"a,b,class\n{scores},1\n")
    options = "--eps", 0.5, *FLOATS, "--ulps", 4, "--time-limit", 2, "-o", "c.json"
    answer = hullproof.answer("robust", network, "points.csv", *options, status=0 if robust else 3)
    assert (answer["robust"], answer["broken"]) == (robust, 0)
    if robust:
        hullproof.run("check", "c.json", "--network", network, "--ulps", 4)
        hullproof.run("check", "c.json", "--network", network, status=1)


@pytest.mark.parametrize(("ulps", "status"), [(8, 0), (10_000, 3), (None, 3)])
def test_a_property_of_floats_is_violated_only_by_every_run(hullproof, ulps, status):
    tensors = "(declare-input X float32 [1,1]) (declare-output Y float32 [1,2])"
    conditions = f"(assert (<= 0 X[0,0] 1)) (assert (>= Y[0,1] {math.tanh(1) - 1e-4}))"
    path = hullproof.write("p.vnnlib", f"(declare-network f {tensors}) {conditions}")
    options = [] if ulps is None else ["--ulps", ulps]
    answer = hullproof.answer("verify", curved(hullproof, "Tanh"), path, *options, status=status)
    assert answer["verdict"] == ("undecided" if status else "violated")


def test_the_tolerance_has_a_limit(hullproof):
    arguments = curved(hullproof, "Tanh"), vnnlib(hullproof, [(0, 1)], 2, "(>= Y_1 2)"), *FLOATS
    assert "to 1000000" in hullproof.run("verify", *arguments, "--ulps", 10**7, status=2).stderr
