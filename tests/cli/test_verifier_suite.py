"""suite and judge for verifiers: certified instances, and answers in the competition's format."""

import gzip
import json
import re
import shlex
import shutil
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from conftest import BIN, Programs

OURS = (
    f"{shlex.quote(str(BIN / 'hullproof'))} verify {{network}} '{{property}}' --result {{result}}"
)


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    folder = tmp_path_factory.mktemp("verifiers")
    Programs(folder).run("suite", "the suite", "--for", "verifier", "--count", 1)
    return folder / "the suite"


def some_of(hullproof, suite, *names):
    """A folder with these instances alone."""
    folder = hullproof.folder / "few $(instances)"
    folder.mkdir()
    for name in names:
        for ending in ("onnx", "vnnlib"):
            shutil.copy(suite / f"{name}.{ending}", folder)
    (folder / "instances.csv").write_text("".join(f"{n}.onnx,{n}.vnnlib,60\n" for n in names))
    return folder


def judged(hullproof, *arguments, status):
    answer = json.loads(hullproof.run("judge", *arguments, "--json", status=status).stdout)
    return {one["name"]: (one["result"], one["reason"]) for one in answer["instances"]}


@pytest.mark.parametrize(("precision", "count"), [("float32", 5), ("float64", 2)])
def test_every_instance_has_the_answer_that_it_is_built_for(hullproof, precision, count):
    options = "--for", "verifier", "--count", count, "--precision", precision, "--seed", 3, "--json"
    instances = json.loads(hullproof.run("suite", "all", *options).stdout)["instances"]
    assert len(instances) == 14 * count * 2
    assert all(one["name"].split("-")[-2] == one["verdict"] for one in instances)
    assert {result for result, _ in judged(hullproof, "all", "all", status=0).values()} == {"right"}


def test_each_certificate_is_about_its_files(hullproof, suite):
    for line in (suite / "expected.csv").read_text().splitlines()[1:]:
        network, prop, verdict = line.split(",")
        files = "--network", suite / network, "--property", suite / prop
        printed = hullproof.run("check", (suite / prop).with_suffix(".json"), *files).stdout
        assert ("no input x with" in printed) == (verdict == "unsat")


def test_the_seed_decides_the_instances(hullproof, suite):
    for seed in (0, 1):
        hullproof.run("suite", seed, "--for", "verifier", "--count", 1, "--seed", seed)
        name = "plain-sat-1.onnx"
        same = (hullproof.folder / str(seed) / name).read_bytes() == (suite / name).read_bytes()
        assert same == (seed == 0)


def test_our_own_verifier_passes(hullproof, suite):
    found = judged(hullproof, suite, "--solver", OURS, "--junit", "report.xml", status=0)
    cases = ElementTree.parse(hullproof.folder / "report.xml").findall(".//testcase")
    assert [case.get("name") for case in cases] == list(found) and len(found) == 28


def test_a_verifier_that_always_says_unsat(hullproof, suite):
    options = "--solver", "echo proving {network}; echo unsat", "--junit", "report.xml"
    found = judged(hullproof, suite, *options, status=1)
    for name, (result, reason) in found.items():
        assert (result == "wrong") == ("-sat-" in name) == ("there is a counterexample" in reason)
    assert len(ElementTree.parse(hullproof.folder / "report.xml").findall(".//failure")) == 14


def test_counterexamples_are_tested_exactly(hullproof, suite):
    sat, unsat = "met-exactly-sat-1", "met-exactly-unsat-1"
    folder = some_of(hullproof, suite, sat, unsat)
    peak = (suite / f"{sat}.result").read_text()
    x0, x1 = re.findall(r"X_\d ([.\d]+)", peak)
    results = hullproof.folder / "results"
    results.mkdir()

    def moved(by):
        return f"sat\n((X_0 {Fraction(x0) + by})\n (X_1 {x1})\n (Y_0 1.0))"

    for name, text, result, reason in [
        (sat, peak, "right", ""),
        (sat, "violated", "right", ""),
        (sat, f"\ufeffSAT\r\n((X_1 {x1})\r\n(X_0 {float(x0):.8e}))\r\n", "right", ""),
        (sat, moved(Fraction(1, 2**24)), "wrong", "X_0 outside the region by 5.96046e-08"),
        (sat, moved(Fraction(-1, 2**24)), "wrong", "rightly, but its counterexample misses the"),
        (sat, f"sat\n((X_0 {x0}))", "wrong", "has 1 values for 2 inputs"),
        (sat, f"sat\n((X_1 {x1}))", "wrong", "X_0 is missing"),
        (sat, f"sat\n((X_0 nan) (X_1 {x1}))", "wrong", "malformed"),
        (sat, "", "wrong", "wrote no result"),
        (sat, "sat is a word", "wrong", "has no line sat"),
        (sat, "timeout", "unanswered", "gave no answer"),
        (unsat, peak, "wrong", "outside the region by 5.96046e-08, and the property holds"),
        (unsat, "sat", "wrong", "said sat, but the property holds"),
    ]:
        (results / f"{sat}.result").write_text("sat")
        (results / f"{unsat}.result").write_text("holds\n")
        (results / f"{name}.result").write_text(text)
        status = {"right": 0, "wrong": 1, "unanswered": 3}[result]
        found = judged(hullproof, folder, results, status=status)[name]
        assert found[0] == result and reason in found[1], text


def test_a_table_of_verdicts(hullproof, suite):
    assert len(judged(hullproof, suite, suite / "expected.csv", status=0)) == 28
    line = "mine,./b/plain-sat-1.onnx,./b/plain-sat-1.vnnlib,0.1,unsat,2.5\n"
    found = judged(hullproof, suite, hullproof.write("results.csv", line), status=1)
    assert found["plain-sat-1"][0] == "wrong" and found["plain-unsat-1"][0] == "unanswered"
    turned = hullproof.write("turned.csv", "sat;plain-sat-1.vnnlib;plain-sat-1.onnx\n")
    assert judged(hullproof, suite, turned, status=3)["plain-sat-1"][0] == "right"
    for text, message in [
        (line * 2, "line 2: .* answered twice"),
        (line.replace("plain", "other"), "line 1: .* no instance"),
        (line.replace("unsat", "maybe"), "line 1: a line holds"),
        ("plain-sat-1 sat\n", "no line names"),
    ]:
        refused = hullproof.run("judge", suite, hullproof.write("results.csv", text), status=2)
        assert re.search(message, refused.stderr)


def test_how_a_verifier_is_run(hullproof, suite):
    folder = some_of(hullproof, suite, "plain-unsat-1")
    script = hullproof.write("run.sh", 'test -f "$1" -a -f "$2" -a "$4" = 60 && echo unsat >"$3"')
    for command, status, reason in [
        (f"sh {script}", 0, ""),
        ("echo unsat > {result}; exit 20", 0, ""),
        ("echo no licence for {network} >&2; exit 4", 1, "exited with 4"),
        ("true {result}", 1, "wrote no result"),
    ]:
        assert (
            reason
            in judged(hullproof, folder, "--solver", command, status=status)["plain-unsat-1"][1]
        )
    slow = "--solver", "sleep 30 # {result}", "--solver-time-limit", 0.1
    assert "did not finish" in judged(hullproof, folder, *slow, status=3)["plain-unsat-1"][1]


def test_a_folder_of_the_competition(hullproof, suite):
    """Packed files in subfolders, and one property for two networks."""
    (hullproof.folder / "onnx").mkdir()
    for name, source in [("onnx/a.onnx", "plain-sat-1.onnx"), ("p.vnnlib", "plain-sat-1.vnnlib")]:
        (hullproof.folder / f"{name}.gz").write_bytes(gzip.compress((suite / source).read_bytes()))
    shutil.copy(suite / "large-weights-sat-1.onnx", hullproof.folder / "onnx" / "b.onnx")
    hullproof.write("instances.csv", "onnx/a.onnx,p.vnnlib,20\r\n./onnx/b.onnx, p.vnnlib\r\n")
    assert list(judged(hullproof, ".", "--solver", OURS, status=0)) == ["a-p", "b-p"]
    for text, message in [
        ("onnx/c.onnx,p.vnnlib,20\n", "onnx/c.onnx.* does not exist"),
        ("onnx/a.onnx,p.vnnlib,soon\n", "line 1: .* no time limit"),
        ("p.vnnlib,onnx/a.onnx\n", "line 1: a line is a network"),
    ]:
        hullproof.write("instances.csv", text)
        assert re.search(message, hullproof.run("judge", ".", "--solver", OURS, status=2).stderr)


def test_points_in_a_file_named_instances_are_still_points(hullproof):
    hullproof.write("instances.csv", "0,1\n1,-1\n")
    found = judged(hullproof, ".", "--solver", "echo separable #", status=0)
    assert found == {"instances": ("right", "")}


def test_what_is_refused(hullproof, suite):
    for arguments, message in [
        ([], "give --answers"),
        ([hullproof.folder], "holds no result"),
        ([suite, "--shrink", 2], "are for points"),
        ([suite, "--junit", suite / "plain-sat-1.result"], "would replace"),
    ]:
        assert message in hullproof.run("judge", suite, *arguments, status=2).stderr
