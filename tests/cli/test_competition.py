"""The competition's scripts, VNN-LIB's interface, and whole benchmarks."""

import csv
import gzip
import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from conftest import BIN, ROOT
from networks import peer_python

SCRIPTS = ROOT / "vnncomp"
ONE = "(declare-network f (declare-input A real [1]) (declare-output Y real [1]))"
SECOND = "(declare-network g {} (declare-input B real [1]) (declare-output Z real [1]))"
BOX = "(assert (<= 0 A[0])) (assert (<= A[0] 1))"
#: Is the second network ever above the first?
PAIR = f"{ONE} {SECOND} {BOX} (assert (== A[0] B[0])) (assert (> Z[0] Y[0]))"


def scaling(factor):
    return json.dumps({"layers": [{"weights": [[factor]], "bias": [0], "activation": "linear"}]})


@pytest.fixture
def files(hullproof):
    """Networks that multiply by 1 and by 2, on inputs from 0 to 1."""
    hullproof.write("once.json", scaling(1))
    hullproof.write("twice.json", scaling(2))
    hullproof.write("two.vnnlib", f"{ONE} {BOX} (assert (>= Y[0] 2))")
    hullproof.write("pair.vnnlib", PAIR.format(""))
    hullproof.write("same.vnnlib", PAIR.format("(equal-to f)"))
    hullproof.write("instances.csv", "once.json,two.vnnlib,30\ntwice.json,two.vnnlib,30\n")
    return hullproof


def rows(hullproof, name="results.csv"):
    return list(csv.reader((hullproof.folder / name).read_text().splitlines()))


def verdicts(hullproof):
    return [row[4] for row in rows(hullproof)]


def script(hullproof, name, *arguments, status=0):
    environment = os.environ | {"HULLPROOF_BIN": str(BIN)}
    return hullproof.run(*arguments, program=SCRIPTS / name, status=status, env=environment)


def test_the_name_and_the_capabilities(hullproof):
    assert hullproof.run("--name").stdout == "hullproof\n"
    assert hullproof.run("--version").stdout.count(".") == 2
    assert hullproof.run("supports", "--vnnlib-versions").stdout == "1.0\n2.0\n"
    assert "POLY" not in hullproof.run("supports", "--arithmetic-complexity-theories").stdout
    operators = hullproof.run("supports", "--onnx-operators").stdout.split("\n")
    assert {"Gemm", "If", "Scaler"} <= set(operators) and "LSTM" not in operators
    assert "one capability" in hullproof.run("supports", status=2).stderr


def test_the_answers_of_the_standard(files):
    def printed(*arguments):
        return files.run("verify", *arguments).stdout

    assert printed("two.vnnlib", "--network", "f=once.json", "--timeout", 9) == "unsat\n"
    assert printed("two.vnnlib", "--network=f=twice.json") == "sat\nA real [1]\n1\nY real [1]\n2\n"
    assert printed("two.vnnlib", "--network", "f=once.json", "--timeout", 0) in (
        "timed-out\n",
        "unsat\n",
    )
    assert (
        printed("pair.vnnlib", "--network", "g=once.json", "--network", "f=twice.json") == "unsat\n"
    )
    assert (
        printed("pair.vnnlib", "--network", "[('g', 'twice.json'), ('f', 'once.json')]")[:4]
        == "sat\n"
    )
    assert printed("same.vnnlib", "--network", "f=once.json", "-o", "proof.json") == "unsat\n"
    files.run("check", "proof.json", "--network", "once.json", "--property", "same.vnnlib")


def test_what_is_undecided_is_still_an_answer(hullproof):
    cases = ROOT / "cases" / "whole-regions"
    query = cases / "from-zero.vnnlib", "--network", f"any={cases / 'logarithm.onnx'}"
    found = hullproof.run("verify", *query)
    assert found.stdout == "unknown\n" and "the log of 0" in found.stderr
    os.mkfifo(hullproof.folder / "never.json")
    late = hullproof.run("verify", query[0], "--network", "never.json", "--timeout", 0)
    assert late.stdout == "timed-out\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("pair.vnnlib --network f=once.json", 'no file is given for the network "g"'),
        ("two.vnnlib --network f=once.json --network h=once.json", 'declares no network "h"'),
        ("two.vnnlib --network f=once.json --network f=twice.json", "two files are given"),
        ("same.vnnlib --network f=once.json --network g=once.json", "takes no file"),
        ("pair.vnnlib --network f=once.json --network twice.json", "or of none"),
        ("once.json two.vnnlib --network f=once.json", "the only other file"),
        ("two.vnnlib --network f=once.json -o once.json", "would replace"),
        ("two.vnnlib --network f=once.json --json", "does not go with"),
        ("two.vnnlib", "alone is neither"),
        ("once.json two.vnnlib --certificates kept", "is for a benchmark"),
        (". -o proof.json", "takes --certificates"),
        (". --expect holds", "is for one property"),
        (". --result instances.csv", "would replace"),
        (". --result once.json", "would replace"),
    ],
)
def test_what_is_refused(files, arguments, message):
    refused = files.run("verify", *arguments.split(), status=2)
    assert message in refused.stderr and not refused.stdout


def test_serialised_assignments(files):
    files.write("typed.vnnlib", f"{ONE} {BOX} (assert (>= Y[0] 2))".replace("real", "float32"))
    read = """import onnx, sys
print(*(repr(onnx.numpy_helper.to_array(onnx.load_tensor(path))) for path in sys.argv[1:]))"""
    for query, ending in ("two", ")"), ("typed", ", dtype=float32)"):
        options = "--network", "f=twice.json", "--serialise-assignments", query
        assert files.run("verify", f"{query}.vnnlib", *options).stdout == "sat\n"
        printed = files.run("-c", read, f"{query}/A.pb", f"{query}/Y.pb", program=peer_python())
        assert printed.stdout == f"array([1.]{ending} array([2.]{ending}\n"


def test_the_scripts(files):
    (files.folder / "twice.json").rename(files.folder / "a=b c.json")
    script(files, "prepare_instance.sh", "v1", "mine", "once.json", "two.vnnlib")
    for network, query, verdict in [
        ("once.json", "two.vnnlib", "unsat"),
        ("a=b c.json", "two.vnnlib", "sat"),
        ("[('f', 'once.json'), ('g', 'once.json')]", "same.vnnlib", "unsat"),
    ]:
        script(files, "run_instance.sh", "v1", "mine", network, query, "out.txt", "30.5")
        assert (files.folder / "out.txt").read_text().split("\n")[0] == verdict
    os.mkfifo(files.folder / "never.json")
    script(files, "run_instance.sh", "v1", "mine", "never.json", "two.vnnlib", "out.txt", 0)
    assert (files.folder / "out.txt").read_text() == "timeout\n"
    script(files, "run_instance.sh", "v1", "mine", "absent.onnx", "two.vnnlib", "o", 9, status=2)
    for name in "install_tool.sh", "prepare_instance.sh", "run_instance.sh":
        assert "must be v1" in script(files, name, "v2", status=2).stderr


def test_a_benchmark_goes_to_a_table_that_the_judge_accepts(files):
    answer = files.answer("verify", ".", "--certificates", "kept")
    assert (answer["unsat"], answer["sat"], answer["resumed"]) == (1, 1, 0)
    folder = files.folder.resolve()
    first = [folder.name, f"{folder}/once.json", f"{folder}/two.vnnlib", "0", "unsat"]
    assert rows(files)[0][:5] == first
    values = files.folder / "twice_two.counterexample.gz"
    assert gzip.decompress(values.read_bytes()) == b"A real [1]\n1\nY real [1]\n2\n"
    files.run(
        "check", "kept/once-two.json.gz", "--network", "once.json", "--property", "two.vnnlib"
    )
    assert files.answer("judge", ".", "results.csv")["right"] == 2
    solver = f"HULLPROOF_BIN='{BIN}' '{SCRIPTS}/run_instance.sh' v1 mine"
    assert files.answer("judge", ".", "--solver", solver)["right"] == 2


def test_a_row_is_taken_over_only_while_it_is_true(files):
    def resumed(*options):
        return files.answer("verify", "instances.csv", *options)["resumed"]

    table = files.folder / "results.csv"
    assert [resumed(), resumed(), resumed("--threads", 1, "--timeout", 20)] == [0, 2, 2]
    table.write_text(table.read_text().replace(",", ";").replace("\n", "\r\n"))
    assert resumed() == 2
    table.write_text(table.read_text().replace("unsat", "sat"))
    assert resumed() == 1 and verdicts(files) == ["unsat", "sat"]
    (files.folder / "twice_two.counterexample.gz").unlink()
    assert resumed() == 1
    files.write("twice.json", scaling(1.5))
    assert resumed() == 1 and verdicts(files) == ["unsat", "unsat"]
    assert rows(files, "results.csv.old")[1][4] == "sat"
    assert not list(files.folder.glob("*.counterexample.gz"))
    assert resumed("--precision", "float32") == 0


def test_other_results_are_not_lost(files):
    files.write("results.csv", "mine,a.onnx,p.vnnlib,0,sat,1\n")
    assert "results.csv exists" in files.run("verify", ".", status=2).stderr
    (files.folder / "results.csv").unlink()
    files.run("verify", ".")
    other = files.folder / "other" / "2.0"
    other.mkdir(parents=True)
    (other / "instances.csv").write_text(
        "network,property,verdict,timeout\n"
        "../../twice.json;../../once.json,../../pair.vnnlib,open,30\n"
        """"[('g', '../../twice.json'), ('f', '../../once.json')]",../../pair.vnnlib,30\n"""
    )
    files.run("verify", other)
    assert [(row[0], row[4]) for row in rows(files)[2:]] == [("other", "unsat"), ("other", "sat")]
    assert (files.folder / "g_f_pair.counterexample.gz").exists()
    assert files.answer("verify", ".")["resumed"] == 2 and len(rows(files)) == 4


def test_a_refused_instance_costs_only_its_own_answer(files):
    files.write("once.json", "no network")
    refused = files.run("verify", ".", status=2)
    assert "once.json" in refused.stderr and verdicts(files) == ["error_exit_code_2", "sat"]
    files.write("instances.csv", "twice.json,two.vnnlib\nabsent.onnx,two.vnnlib\n")
    assert "absent.onnx does not exist" in files.run("verify", ".", status=2).stderr


def test_namesakes_keep_their_own_counterexamples(files):
    for name in "ab":
        (files.folder / name).mkdir()
        shutil.copy(files.folder / "twice.json", files.folder / name / "net.json")
    files.write("instances.csv", "a/net.json,two.vnnlib\nb/net.json,two.vnnlib\n")
    files.run("verify", ".")
    kept = sorted(path.name for path in files.folder.glob("*.gz"))
    assert kept == ["a_net_two.counterexample.gz", "b_net_two.counterexample.gz"]


def test_a_stopped_benchmark_goes_on(hullproof, real_data):
    folder = real_data / "properties" / "acasxu"
    easy, hard = (
        f"{folder}/ACASXU_run2a_{n}_batch_2000.onnx,{folder}/prop_2.vnnlib" for n in ("2_2", "3_3")
    )
    hullproof.write("instances.csv", f"{easy},60\n{hard},0.01\n{hard},600\n")
    with subprocess.Popen(
        [BIN / "hullproof", "verify", "."], cwd=hullproof.folder, stdout=subprocess.PIPE, text=True
    ) as running:
        assert "sat" in running.stdout.readline() and "timeout" in running.stdout.readline()
        running.send_signal(signal.SIGINT)
        assert "1 instance left" in running.stdout.read()
    assert running.returncode == 3 and verdicts(hullproof) == ["sat", "timeout"]
    assert hullproof.answer("verify", ".", "--timeout", 0.02, status=3)["resumed"] == 1


def scores(hullproof):
    scorer = Path(__file__).with_name("peer_scorer.py")
    return json.loads(hullproof.run(scorer, "results.csv", program=peer_python()).stdout)


@pytest.mark.parametrize("name", ["properties/control", "properties/linearize"])
def test_the_scorer_accepts_our_results(hullproof, real_data, name):
    hullproof.run("verify", real_data / name, "--timeout", 100)
    expected = [row[2] for row in rows(hullproof, real_data / name / "expected.csv")[1:]]
    assert scores(hullproof) == expected and "sat" in expected


def test_the_scorer_reads_tensors_and_rejects_a_moved_input(hullproof, real_data):
    network = real_data / "properties" / "acasxu" / "ACASXU_run2a_1_1_batch_2000.onnx"
    bounds = "".join(f"(assert (and (<= 0 X[0,0,0,{j}]) (<= X[0,0,0,{j}] 0.1)))" for j in range(5))
    tensors = "(declare-input X float32 [1,1,1,5]) (declare-output Y float32 [1,5])"
    hullproof.write("q.vnnlib", f"(declare-network f {tensors}) {bounds} (assert (< Y[0,0] 9))")
    hullproof.write("instances.csv", f""""[('f', '{network}')]",q.vnnlib,60\n""")
    hullproof.run("verify", ".")
    assert scores(hullproof) == ["sat"]
    hullproof.write("q.vnnlib", f"(declare-network f {tensors}) (assert (> X[0,0,0,0] 0.1002))")
    assert scores(hullproof) == ["a run does not break the property"]
