"""A quotient, a root or a logarithm whose argument can leave its domain."""

import re
from fractions import Fraction

import pytest
from networks import model, node, save, vnnlib

STEPS = {
    "log": node("Log", "t", "h", name="risky"),
    "root": node("Sqrt", "t", "h", name="risky"),
    "power": node("Pow", "t third", "h", name="risky"),
    "quotient": node("Div", "third t", "h", name="risky"),
}
EACH = pytest.mark.parametrize("step", STEPS)


def network_of(hullproof, step):
    """The step reads x₀ − x₁. Wherever it has a value, the outputs are 1 and less than 1/2."""
    nodes = [
        node("MatMul", "x w", "t"),
        STEPS[step],
        node("Tanh", "h", "bounded"),
        node("Gemm", "bounded v b", "y"),
    ]
    constants = {"w": [[1], [-1]], "third": [0.3], "v": [[0, 0.25]], "b": [1, 0]}
    return save(hullproof, model(nodes, constants, [1, 2]))


def assert_explained(printed, step):
    """No input that is tried makes a divisor exactly 0, so there the node alone is named."""
    reason = printed.splitlines()[-1]
    assert reason.startswith("UNDECIDED") and "(risky)" in reason
    if step != "quotient":
        first, second = map(Fraction, re.search(r"the input \((.*?), (.*?)\)", reason).groups())
        assert first < second


@EACH
def test_verify_proves_only_within_the_domain(hullproof, step):
    network = network_of(hullproof, step)
    path = vnnlib(hullproof, [(0.4, 1), (0, 0.3)], 2, "(>= Y_1 Y_0)")
    assert hullproof.certified("verify", network, path)["verdict"] == "holds"
    path = vnnlib(hullproof, [(0.1, 1), (0, 0.3)], 2, "(>= Y_1 Y_0)")
    assert_explained(hullproof.run("verify", network, path, status=3).stdout, step)


@EACH
@pytest.mark.parametrize("norm", ["inf", "2"])
def test_robust_proves_only_within_the_domain(hullproof, step, norm):
    command = "robust", network_of(hullproof, step), hullproof.write("points.csv", "2,1,0\n")
    assert hullproof.certified(*command, "--norm", norm, "--eps", 0.3)["robust"] == 1
    printed = hullproof.run(*command, "--norm", norm, "--eps", 0.9, status=3).stdout
    assert "0 robust" in printed and "(risky)" in printed.splitlines()[-1]


@pytest.mark.parametrize("command", ["eval", "probe", "audit", "distances", "robust --eps 0.1"])
def test_a_point_without_a_value_is_named(hullproof, command):
    files = network_of(hullproof, "quotient"), hullproof.write("points.csv", "2,1,0\n1,1,1\n")
    message = hullproof.run(*command.split(), *files, status=2).stderr
    assert re.search(r"at point 2, node \d+ \(risky\) takes the reciprocal of 0", message)


@EACH
def test_audit_finds_a_steep_pair_within_the_domain(hullproof, step):
    lipschitz = hullproof.certified("audit", network_of(hullproof, step))["lipschitz"]
    assert Fraction(lipschitz["lower"]) > 0.3 and lipschitz["upper"] is None
