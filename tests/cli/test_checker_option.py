"""--checker lean on the commands."""

import json
import os
import re
import signal
import subprocess

import pytest
from conftest import BIN, LEAN, ROOT, needs_lean
from networks import model, node, save, vnnlib
from test_lean_limits import eventually
from test_many_ors import identity

CASE = ROOT / "cases" / "whole-regions"
NET, POINTS, CORNER = CASE / "network.json", CASE / "points.csv", CASE / "corner.vnnlib"
IN_LEAN = "--checker", "lean"
READ = "the Lean checker has read the property itself, and proved the verdict of it"
JOBS = [
    *([name, POINTS] for name in ("separate", "decompose", "prove", "logistic")),
    *([name, NET, POINTS] for name in ("eval", "probe", "distances")),
    ["audit", NET],
    ["audit", NET, "--range", "0,1"],
    ["range", NET, "--range", "0,1"],
    ["robust", NET, POINTS, "--eps", "0.1"],
    ["verify", NET, CORNER],
    ["equivalent", NET, CASE / "changed.json", "--range", "0,1", "--tolerance", "1"],
    ["monotone", NET, "--range", "0,1", "--input", "0"],
    ["construct", "tree", POINTS],
    ["suite", "solver", "--count", "1"],
]


def standing_in(hullproof, script):
    """Options for a run in which this shell script stands for the Lean checker."""
    path = hullproof.write("stand-in", "#!/bin/sh\n" + script)
    path.chmod(0o755)
    return {"env": os.environ | {"HULLPROOF_LEAN": str(path)}}


def test_every_command_with_a_verdict_has_the_option(hullproof):
    listing = hullproof.run("--help").stdout.partition("Subcommands:")[2]
    for name in sorted(set(re.findall(r"^  (\w+)", listing, re.MULTILINE)) - {"supports"}):
        words = [name, "tree"] if name == "construct" else [name]
        assert "--checker" in hullproof.run(*words, "--help").stdout, name


@needs_lean
@pytest.mark.parametrize("job", JOBS, ids=lambda job: job[0])
def test_the_answer_is_the_same_and_names_its_checker(hullproof, job):
    assert "\nVERIFIED by hullproof-check-lean; " in hullproof.run(*job, *IN_LEAN).stdout
    usual, proved = (
        hullproof.answer(*(word if word != "solver" else name for word in job), "--checker", name)
        for name in ("cpp", "lean")
    )
    assert (usual.pop("checker"), proved.pop("checker")) == ("cpp", "lean")
    if job[0] == "verify":
        proved["notices"].remove(READ)
    assert usual == proved


@pytest.mark.parametrize("job", JOBS, ids=lambda job: job[0])
def test_its_rejection_is_final(hullproof, job):
    refusing = standing_in(hullproof, "echo REJECTED: no; exit 1")
    result = hullproof.run(*job, *IN_LEAN, status=1, **refusing)
    assert "REJECTED: hullproof-check-lean: no" in result.stderr and not result.stdout


@pytest.mark.parametrize("script", ["", "echo VERIFIED; exit 1", "echo VERIFIED; kill -9 $$"])
def test_no_verdict_is_no_success(hullproof, script):
    result = hullproof.run("prove", POINTS, *IN_LEAN, status=2, **standing_in(hullproof, script))
    assert "gave no verdict" in result.stderr and not result.stdout


def test_a_missing_program_is_named_before_any_file_is_read(hullproof):
    hullproof.write("empty.csv", "")
    missing = os.environ | {"HULLPROOF_LEAN": "absent"}
    result = hullproof.run("prove", "empty.csv", *IN_LEAN, status=2, env=missing)
    assert "--checker lean needs the program absent" in result.stderr


def test_it_gets_the_threads_and_has_limits_only_for_a_file(hullproof):
    echo = standing_in(hullproof, 'echo "$@" >> arguments; echo VERIFIED')
    hullproof.run("prove", POINTS, *IN_LEAN, "--threads", 1, "-o", "c.json", **echo)
    hullproof.run("check", "c.json", *IN_LEAN, "--threads", 1, **echo)
    assert (hullproof.folder / "arguments").read_text().splitlines() == [
        "/dev/stdin --threads 1 --no-limits",
        "/dev/stdin --threads 1",
    ]


def test_a_job_with_nothing_to_give_does_not_wait_for_it(hullproof):
    endless = standing_in(hullproof, "exec sleep 1000")
    hullproof.run("eval", NET, POINTS, *IN_LEAN, "--time-limit", 1, status=3, **endless)


def test_a_search_waits_for_it_after_a_stop_and_takes_it_along_at_a_kill(hullproof):
    os.mkfifo(hullproof.folder / "go")
    waiting = standing_in(hullproof, "read -r word < go; echo VERIFIED")
    command = [BIN / "hullproof", "prove", POINTS, *IN_LEAN]
    options = {"cwd": hullproof.folder, "stdout": subprocess.PIPE, "process_group": 0, **waiting}
    with subprocess.Popen(command, **options) as job:
        with open(hullproof.folder / "go", "w"):
            os.killpg(job.pid, signal.SIGINT)
        assert b"VERIFIED by" in job.stdout.read()
    with subprocess.Popen(command, **options) as job, open(hullproof.folder / "go", "wb", 0) as go:
        job.kill()
        with pytest.raises(BrokenPipeError):
            eventually(lambda: go.write(b" ") == 0)


@needs_lean
def test_check_and_report_give_its_statements(hullproof):
    hullproof.run("verify", NET, CORNER, "-o", "c.json")
    *proved, _ = hullproof.run("c.json", "--property", CORNER, program=LEAN).stdout.splitlines()
    piped = {"input": (hullproof.folder / "c.json").read_text()}
    assert hullproof.run("check", "-", "--property", CORNER, *IN_LEAN, **piped).stdout.split(
        "\n"
    ) == [
        *proved,
        f"So the property of {CORNER} holds.",
        "VERIFIED by hullproof-check-lean",
        "",
    ]
    assert hullproof.answer("check", "c.json", "--threads", 2)["checker"] == "cpp"
    assert hullproof.answer("report", "c.json", "-o", "c.html", *IN_LEAN)["checker"] == "lean"
    page = (hullproof.folder / "c.html").read_text()
    assert "lines of hullproof-check-lean" in page and "<li>No input x from (0, 4/5)" in page


@pytest.mark.parametrize("tool", ["solver", "verifier"])
def test_the_judge_trusts_no_answer_that_it_rejects(hullproof, tool):
    hullproof.run("suite", "suite", "--for", tool, "--count", 1)
    answers = "suite/answers.txt" if tool == "solver" else "suite"
    refusing = standing_in(hullproof, "echo REJECTED: no; exit 1")
    result = hullproof.run("judge", "suite", answers, *IN_LEAN, status=1, **refusing)
    assert "REJECTED: hullproof-check-lean: no" in result.stderr


@needs_lean
def test_verify_says_where_it_cannot_pass_the_property_on(hullproof):
    def notice(network, path, **options):
        result = hullproof.run("verify", network, path, *IN_LEAN, "--json", **options)
        [own] = [each for each in json.loads(result.stdout)["notices"] if "Lean" in each]
        return own

    assert "no file that can be read twice" in notice(NET, "-", input=CORNER.read_text())
    clauses = [f"(or (>= Y_0 {k}) (>= Y_1 {k}))" for k in range(11)]
    path = vnnlib(hullproof, [(0, 8)] * 2, 2, *clauses)
    assert "are not multiplied out" in notice(identity(hullproof), path)
    label = save(hullproof, model([node("ArgMax", "x", "y", axis=1)], {}, [1, 2]))
    assert "are restated" in notice(label, vnnlib(hullproof, [(2, 3), (0, 1)], 1, "(> Y_0 0)"))
    softmax = save(hullproof, model([node("Softmax", "x", "y")], {}, [1, 2]))
    path = vnnlib(hullproof, [(2, 3), (0, 1)], 2, "(or (>= Y_1 0.4) (>= Y_1 Y_0))")
    assert "are restated" in notice(softmax, path)
    assert notice(softmax, vnnlib(hullproof, [(2, 3), (0, 1)], 2, "(>= Y_1 0.4)")) == READ
