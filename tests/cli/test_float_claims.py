"""A claim about float runs covers the whole file, and a float counterexample is a run of it."""

import json
from fractions import Fraction

import pytest
from conftest import LEAN, RELEASED, ROOT, VERDICTS
from networks import model, node, onnxruntime_outputs, pair_of_files, save, vnnlib
from sample_certificates import changed, verdicts

CHECKERS = ["hullproof-check", *filter(None, [LEAN])]


def document(name):
    return json.loads((VERDICTS / name).read_text())


@pytest.mark.parametrize(
    ("name", "precision"), [("cast16", "float32"), ("all_half", "float32"), ("cast32", "float64")]
)
def test_narrower_types_are_covered_or_nothing_is_said(hullproof, name, precision):
    files = pair_of_files(name)
    assert hullproof.certified("verify", *files)["verdict"] == "holds"
    result = hullproof.run("verify", *files, "--precision", precision, status=3)
    assert "holds:" not in result.stdout


def test_a_narrower_float32_is_covered(hullproof):
    files = (VERDICTS / "cast32.onnx", vnnlib(hullproof, [(0, 1)], 1, "(>= Y_0 1.001)"))
    answer = hullproof.certified("verify", *files, "--precision", "float64")
    assert (answer["verdict"], answer["precision"]) == ("holds", "float32")
    tie = ("--network", files[0], "--property", files[1])
    assert "in every float32 run." in hullproof.run("check", "certificate.json", *tie).stdout
    wider = json.loads((hullproof.folder / "certificate.json").read_text())
    hullproof.write("wider.json", json.dumps(changed(wider, ["claims", 0, "precision"], "float64")))
    assert "narrower type" in hullproof.run("check", "wider.json", *tie, status=1).stdout


def test_compare_does_not_blame_a_run_for_the_files_cast(hullproof):
    points, outputs = hullproof.write("x.csv", "2048.5\n"), hullproof.write("y.csv", "2048\n")
    arguments = (VERDICTS / "cast16.onnx", points, outputs, "--precision", "float32")
    assert "float16" in hullproof.run("compare", *arguments, status=2).stderr


@pytest.mark.parametrize("name", ["leaky", "div"])
def test_a_run_of_another_formula_is_no_counterexample(hullproof, name):
    answer = hullproof.answer("verify", *pair_of_files(name), "--precision", "float32", status=3)
    assert answer["verdict"] == "undecided"


def test_an_older_counterexample_of_another_formula_is_not_about_the_file(hullproof):
    certificate = RELEASED / "version-2" / "verify-run.json"
    result = hullproof.run("check", certificate, "--network", VERDICTS / "leaky.onnx", status=1)
    assert "rounds otherwise" in result.stdout


@pytest.mark.parametrize("first", [node("Div", "x c", "t"), node("LeakyRelu", "x", "t", alpha=0.1)])
def test_a_float_counterexample_replays(hullproof, first):
    nodes = [first, node("Relu", "t", "s"), node("Add", "s big", "a"), node("Relu", "a", "r")]
    constants = {"c": [3], "big": [2**24]}
    network = save(hullproof, model([*nodes, node("Sub", "r big", "y")], constants, [1, 1]))
    files = (network, vnnlib(hullproof, [(0.6, 0.9)], 1, "(<= Y_0 0.125)"))
    found = hullproof.certified("verify", *files, "--precision", "float32")["counterexample"]
    assert found["float_run"] and found["output"] == ["0"]
    assert onnxruntime_outputs(hullproof, network, [[float(Fraction(found["input"][0]))]]) == 0
    tie = ("check", "certificate.json", "--network", network, "--property", files[1])
    assert "is violated by a float32 run" in hullproof.run(*tie).stdout


def test_the_network_is_compared_node_by_node(hullproof):
    network, conditions = pair_of_files("maxadd")
    tie = ("--network", network, "--property", conditions)
    result = hullproof.run("check", VERDICTS / "maxadd-forged.json", *tie, status=1)
    assert "rounds otherwise at node 7" in result.stdout


@pytest.mark.parametrize("program", CHECKERS)
def test_a_statement_shows_which_nodes_it_takes_to_be_exact(hullproof, program):
    text = hullproof.run(VERDICTS / "roundings0.json", program=program).stdout
    assert "takes nodes 1, 3 to be exact" in text and "TF32" in text and "Winograd" in text


def test_a_run_rounds_its_input(hullproof):
    both = document("both-ways.json")
    alone = [both | {"claims": [claim]} for claim in both["claims"]]
    together, *each = verdicts(hullproof, [both, *alone])
    assert "rounds its input" in together and each == ["VERIFIED"] * 2
    network = save(hullproof, model([node("Relu", "x", "y")], {}, [1, 1]))
    files = (network, vnnlib(hullproof, [(0.1, 0.1)], 1, "(> Y_0 0.1)"))
    answer = hullproof.certified("verify", *files, "--precision", "float32")
    assert answer["verdict"] == "violated" and answer["counterexample"]["float_run"]


def test_the_answer_names_the_runs_that_are_left_out(hullproof):
    folder = ROOT / "cases" / "whole-regions"
    network, points = folder / "network.json", folder / "points.csv"
    outputs = hullproof.write("y.csv", "0.5,0\n0.5,1\n0.5,1\n0.5,0.001\n")
    for *arguments, status in (
        ("verify", network, folder / "corner.vnnlib", 0),
        ("robust", network, points, "--eps", 0.1, 0),
        ("compare", network, points, outputs, 1),
    ):
        text = hullproof.run(*arguments, "--precision", "float32", status=status).stdout
        assert "TF32" in text and "Winograd" in text


def test_a_declared_type_is_the_arithmetic(hullproof):
    files = (VERDICTS / "absorb.onnx", VERDICTS / "absorb_v2.vnnlib")
    answer = hullproof.certified("verify", *files, "--result", "result.txt")
    assert answer["verdict"] == "violated" and answer["counterexample"]["float_run"]
    assert (hullproof.folder / "result.txt").read_text().startswith("sat\nX float32 [1,1]\n")
    tie = ("check", "certificate.json", "--network", files[0], "--property", files[1])
    hullproof.run(*tie)
    assert hullproof.certified("verify", *files, "--precision", "real")["verdict"] == "holds"
    assert "about float32 runs" in hullproof.run(*tie, status=1).stdout
    hullproof.run(*tie, "--precision", "real")


def test_a_typed_property_is_not_violated_in_real_arithmetic_alone(hullproof):
    text = (VERDICTS / "absorb_v2.vnnlib").read_text().replace("(<= Y[0,0]", "(>= Y[0,0]")
    files = (VERDICTS / "absorb.onnx", hullproof.write("p.vnnlib", text))
    assert hullproof.answer("verify", *files, status=3)["verdict"] == "undecided"
    assert hullproof.certified("verify", *files, "--precision", "real")["verdict"] == "violated"


def test_declared_shapes_and_types_are_the_files(hullproof):
    result = hullproof.run("verify", VERDICTS / "nchw.onnx", VERDICTS / "nhwc_v2.vnnlib", status=2)
    assert "the shapes differ" in result.stderr
    result = hullproof.run("verify", VERDICTS / "cast32.onnx", VERDICTS / "sat_v2.vnnlib", status=2)
    assert "the types differ" in result.stderr
