"""hullproof suite and hullproof judge."""

import json
import shlex
import sys
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import BIN, ROOT
from networks import peer_python


def judged(hullproof, *arguments, status):
    return json.loads(hullproof.run("judge", "suite", *arguments, "--json", status=status).stdout)


@pytest.fixture
def small(hullproof):
    (hullproof.folder / "suite").mkdir()
    hullproof.write("suite/apart.csv", "0,0,-1\n0,1,-1\n0.2,5,1\n3,3,1\n4,1,1\n")
    hullproof.write("suite/meet.csv", "0,0,-1\n2,2,-1\n7,0,-1\n1,1,1\n0,5,1\n")
    return hullproof


@pytest.mark.parametrize("precision", ["float32", "float64"])
def test_instances_are_floats_with_the_verdict_of_their_family(hullproof, precision):
    answer = json.loads(
        hullproof.run("suite", "suite", "--precision", precision, "--count", 5, "--json").stdout
    )
    assert len(answer["instances"]) > 90
    for instance in answer["instances"]:
        name = instance["name"]
        assert (instance["verdict"] == "separable") == (name.startswith("gap") or "apart" in name)
        for text in (
            (hullproof.folder / "suite" / f"{name}.csv").read_text().replace(",", " ").split()
        ):
            assert Fraction(text) == float(np.dtype(precision).type(text))
    hullproof.run("check", *(hullproof.folder / "suite").glob("*.json"))
    hullproof.run("check", "suite/touching-2.json", "--data", "suite/touching-2.csv")
    assert judged(hullproof, "suite/answers.txt", status=0)["right"] == len(answer["instances"])


def test_the_smallest_gap_is_one_unit_in_the_last_place(hullproof):
    hullproof.run("suite", "suite", "--precision", "float32", "--count", 1)
    table = np.loadtxt(hullproof.folder / "suite" / "gap-1ulp-1.csv", delimiter=",", dtype="f4")
    below = table[:, -1] < 0
    table[below, -2] = np.nextafter(table[below, -2], np.float32(9))
    np.save(hullproof.folder / "raised.npy", table)
    hullproof.run("separate", "raised.npy", "--expect", "overlapping")


def test_the_seed_decides_the_suite(hullproof):
    for folder, seed in [("a", 1), ("b", 1), ("c", 2)]:
        hullproof.run("suite", folder, "--seed", seed, "--count", 1)
    a, b, c = ((hullproof.folder / folder / "touching-1.csv").read_text() for folder in "abc")
    assert a == b != c
    assert "not empty" in hullproof.run("suite", "a", status=2).stderr


@pytest.mark.parametrize(
    ("text", "status", "reason"),
    [
        ("apart separable\nmeet overlapping\n", 0, ""),
        (
            "# mine\r\nName,Verdict\r\nsuite/apart.csv,Separable,-10,0,1\r\n"
            "\r\nmeet.csv;OVERLAPPING\r\n",
            0,
            "",
        ),
        ("apart separable 1 0 -1/10\nmeet overlapping\n", 0, ""),
        (
            "apart separable 1 0 0\nmeet overlapping\n",
            1,
            "misplaces 2 of the 5 points, first the one on line 1",
        ),
        ("apart separable 0 0 0\nmeet overlapping\n", 1, "misplaces 5"),
        ("apart separable 1 0\nmeet overlapping\n", 1, "2 weights and a bias"),
        ("apart separable nan 0 1\nmeet overlapping\n", 1, "nan"),
        ("apart overlapping\nmeet overlapping\n", 1, "said overlapping"),
        ("apart undecided\nmeet separable\n", 1, "said separable"),
        ("apart separable\n", 3, "no answer"),
    ],
)
def test_listed_answers(small, text, status, reason):
    answer = judged(small, small.write("answers.txt", text), "--junit", "report.xml", status=status)
    assert reason in " ".join(instance["reason"] for instance in answer["instances"])
    report = ElementTree.parse(small.folder / "report.xml")
    assert (len(report.findall(".//testcase")), len(report.findall(".//failure"))) == (
        2,
        status == 1,
    )


def test_bad_answers(small):
    for text, message in [
        ("apart yes\n", "line 1"),
        ("other separable\n", "no instance"),
        ("meet separable\n" * 2, "twice"),
    ]:
        assert (
            message
            in small.run("judge", "suite", small.write("answers.txt", text), status=2).stderr
        )
    assert "--solver" in small.run("judge", "suite", status=2).stderr
    assert "cannot be run" in small.run("judge", "suite", "--solver", "./absent", status=2).stderr


def test_a_failure_is_shrunk(small):
    answer = judged(
        small,
        "--solver",
        "echo working on {}; echo separable",
        "--failures",
        "kept",
        status=1,
    )
    (shrunk,) = answer["shrunk"]
    assert (shrunk["name"], shrunk["verdict"]) == ("meet", "overlapping")
    assert len(shrunk["csv"].split()) <= 3 and all(
        row.count(",") == 1 for row in shrunk["csv"].split()
    )
    small.run("check", "kept/meet.json", "--data", "kept/meet.csv")


def test_broken_solvers(small):
    for solver, reason in [
        ("echo oops >&2; exit 4 #", 'exited with 4: "oops"'),
        ("sleep 30 #", "did not finish"),
        ("echo hello #", "no answer"),
    ]:
        answer = judged(
            small,
            "--solver",
            solver,
            "--solver-time-limit",
            0.3 if "sleep" in solver else 30,
            "--shrink",
            0,
            status=1,
        )
        assert all(reason in instance["reason"] for instance in answer["instances"])


@pytest.mark.parametrize("form", ["@ {}", "@ '{}'", 'sh -c "@ {}"', "sh -c '@ {}'", "eval @"])
@pytest.mark.parametrize("part", ["file", "folder"])
def test_a_file_name_is_not_shell_code(small, form, part):
    folder, name = small.folder / "suite", "a; touch $(echo x)`touch x`'\""
    if part == "file":
        (folder / "meet.csv").rename(folder / f"{name}.csv")
    else:
        folder = folder.rename(small.folder / name)
    script = small.write(
        "solve", f"'{BIN}/hullproof' separate $1 | grep -oE 'separable|overlapping'"
    )
    answer = small.answer("judge", folder, "--solver", form.replace("@", f"sh {script.name}"))
    assert answer["right"] == 2 and not list(small.folder.glob("x*"))


@pytest.mark.parametrize("solver", ["", "true;", "{}", "NAME=1", "env"])
def test_an_instance_is_never_run(small, solver):
    (small.folder / "one").mkdir()
    small.write("one/a.csv", "x;touch ran\n0;a\n1;b\n").chmod(0o755)
    assert "cannot be run" in small.run("judge", "one", "--solver", solver, status=2).stderr
    assert not (small.folder / "ran").exists()


def test_the_examples_run(small):
    examples = ROOT / "examples" / "solvers"
    answers = small.run(examples / "linear_svm.py", "suite", program=sys.executable).stdout
    assert judged(small, small.write("answers.txt", answers), status=0)["right"] == 2
    solver = shlex.join([str(peer_python()), str(examples / "highs_lp.py")])
    assert judged(small, "--solver", solver, status=0)["right"] == 2
