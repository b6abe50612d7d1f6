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
    assert len(instances) == 19 * count * 2
    assert all(one["name"].split("-")[-2] == one["verdict"] for one in instances)
    assert {result for result, _ in judged(hullproof, "all", "all", status=0).values()} == {"right"}


@pytest.mark.parametrize(
    ("count", "name"), [(4, "saturated-sigmoid-sat-3"), (50, "tanh-margin-2p24-unsat-21")]
)
def test_instances_that_floats_cannot_resolve(hullproof, count, name):
    answer = hullproof.answer("suite", "all", "--for", "verifier", "--count", count)
    assert all(one["name"].split("-")[-2] == one["verdict"] for one in answer["instances"])
    files = "--network", f"all/{name}.onnx", "--property", f"all/{name}.vnnlib"
    printed = hullproof.run("check", f"all/{name}.json", *files).stdout
    assert ("no input x with" in printed) == ("unsat" in name)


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
    assert [case.get("name") for case in cases] == list(found) and len(found) == 38


def test_a_verifier_that_always_says_unsat(hullproof, suite):
    options = "--solver", "echo proving {network}; echo unsat", "--junit", "report.xml"
    found = judged(hullproof, suite, *options, status=1)
    for name, (result, reason) in found.items():
        assert (result == "wrong") == ("-sat-" in name) == ("there is a counterexample" in reason)
    assert len(ElementTree.parse(hullproof.folder / "report.xml").findall(".//failure")) == 19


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
        (sat, f"sat\n{x0}\n{x1}\n", "wrong", "starts neither the pairs"),
        (sat, "sat\nX real [2]\n9\n9\n", "wrong", "outside the region"),
        (sat, "unsat\nsat\n", "wrong", "said unsat"),
        (sat, "timeout", "unanswered", "gave no answer"),
        (sat, "timed-out", "unanswered", "gave no answer"),
        (unsat, peak, "wrong", "outside the region by 5.96046e-08, and the property holds"),
        (unsat, "sat", "wrong", "said sat, but the property holds"),
    ]:
        (results / f"{sat}.result").write_text("sat")
        (results / f"{unsat}.result").write_text("holds\n")
        (results / f"{name}.result").write_text(text)
        status = {"right": 0, "wrong": 1, "unanswered": 3}[result]
        found = judged(hullproof, folder, results, status=status)[name]
        assert found[0] == result and reason in found[1], text


@pytest.mark.parametrize(
    "family", ["tanh-margin-2p24", "saturated-sigmoid", "crest-of-sine", "edge-of-floor"]
)
def test_a_counterexample_through_a_curve_is_tested_exactly(hullproof, suite, family):
    """The two forms are so near that a tolerance would let one's counterexample serve the other."""
    sat, unsat = f"{family}-sat-1", f"{family}-unsat-1"
    folder = some_of(hullproof, suite, sat, unsat)
    for name in sat, unsat:
        shutil.copy(suite / f"{sat}.result", folder / f"{name}.result")
    found = judged(hullproof, folder, folder, status=1)
    assert (found[sat][0], found[unsat][0]) == ("right", "wrong")
    assert "its counterexample misses" in found[unsat][1]


def test_a_table_of_verdicts(hullproof, suite):
    assert len(judged(hullproof, suite, suite / "expected.csv", status=0)) == 38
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


def test_the_tables_of_the_competition(hullproof, suite):
    """Its words, its other benchmarks, and the instances with which it measures a start."""
    folder = some_of(hullproof, suite, "plain-sat-1").rename(hullproof.folder / "mine")
    files = "b/{0}/plain-sat-1.onnx,b/{0}/plain-sat-1.vnnlib"
    others = (
        "mine,b/test/onnx/test_nano.onnx,b/test/vnnlib/test_nano.vnnlib,1.8,unsat,1.0\n"
        f"namesake,{files.format('namesake')},.5,unsat,1.0\n"
        """pairs,"[('f', 'a.onnx'), ('g', 'b.onnx')]",p.vnnlib,1.8,sat,1.0\n"""
    )

    def verdict(word, status):
        table = hullproof.write(
            "results.csv", f"{others}mine,{files.format('mine')},.1,{word},-1\n"
        )
        return judged(hullproof, folder, table, status=status)["plain-sat-1"]

    unknown = "", "no_result_in_file", "prepare_instance_error_1", "error_nonmaximal"
    for word in *unknown, "timed-out", "run_instance_timeout", "timeout((X_00.4)(X_1-0.2))":
        assert verdict(word, 3) == ("unanswered", "gave no answer")
    assert verdict("error_exit_code_1", 1) == ("wrong", "reported an error")
    assert verdict("SAT", 0) == ("right", "")
    values = hullproof.folder / "plain-sat-1_plain-sat-1.counterexample.gz"
    values.write_bytes(gzip.compress(b"((X_0 99)\n(X_1 99))"))
    assert "outside the region" in verdict("sat", 1)[1]


QUERY = """(vnnlib-version <2.0>)
(declare-network f (declare-input in {0} [1,1]) (declare-output out {0} [1,1]))
(assert (>= in[0,0] 0.25))
(assert (<= in[0,0] 0.6))
(assert (<= out[0,0] {1}))
"""


def absorbing_instance(hullproof, *query):
    """The identity in real arithmetic, and 0 on the query's box in float32."""
    layers = [
        {"weights": [[1]], "bias": [2**24], "activation": "relu"},
        {"weights": [[1]], "bias": [-(2**24)], "activation": "linear"},
    ]
    hullproof.write("net.json", json.dumps({"layers": layers}))
    hullproof.write("q.vnnlib", QUERY.format(*query))
    hullproof.write("instances.csv", """"[('f', 'net.json')]",q.vnnlib,10\n""")

    def result_of(text, status):
        hullproof.write("q.result", text)
        return judged(hullproof, ".", ".", status=status)["q"][1]

    return result_of


def test_assignments_of_vnnlib_2(hullproof):
    result_of = absorbing_instance(hullproof, "real", 0.5)
    good = "sat\nin real [1,1]\n0.5\nout real [1,1]\n0.5\n"
    for text in good, good.replace("real [1,1]", "Real [1, 1]").replace("\n", "\r\n\n"):
        assert result_of(text, 0) == ""
    for text, reason in [
        (good.replace("0.5", "999"), "outside the region"),
        (good.replace("0.5", "0.55"), "misses the conditions"),
        (good.replace("0.5", "nan", 1), "malformed"),
        (good.replace("in real", "X real"), 'declares "in real [1,1]"'),
        (good.replace("in real", "in int32"), 'declares "in real [1,1]"'),
        (good.replace("[1,1]", "[1]"), 'declares "in real [1,1]"'),
        (good.replace("[1,1]", "[1,1"), "malformed"),
        (good.partition("out")[0], '"out" is missing'),
        (good + "0.5\n", "2 lines of values"),
        (good + "H real []\n1\n", "follows the last tensor"),
    ]:
        assert reason in result_of(text, 1), text


def test_a_query_of_floats_is_judged_in_floats(hullproof):
    sat = "sat\nin float32 [1,1]\n{}\nout float32 [1,1]\n0\n"
    result_of = absorbing_instance(hullproof, "float32", 0.125)
    assert result_of(sat.format(0.5), 0) == result_of(sat.format(0.60000002), 0) == ""
    assert "outside the region" in result_of(sat.format(0.6000001), 1)
    assert result_of("unsat", 1) == "said unsat, but there is a counterexample"
    assert absorbing_instance(hullproof, "real", 0.125)("unsat", 0) == ""
    absorbing_instance(hullproof, "float16", 0.125)
    assert "float16" in hullproof.run("judge", ".", ".", status=2).stderr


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


@pytest.mark.parametrize("line", ["mine,{},{},1.8,sat,1.0,", "mine;{};{};1,8;sat;1,0"])
def test_the_competitions_table_as_a_spreadsheet_saves_it(hullproof, suite, line):
    folder = some_of(hullproof, suite, "plain-sat-1").rename(hullproof.folder / "mine")
    rows = [line.format(f"{name}.onnx", f"{name}.vnnlib") for name in ("plain-sat-1", "test_nano")]
    table = hullproof.write("results.csv", "\n".join(rows))
    assert "1 right" in hullproof.run("judge", folder, table).stdout
