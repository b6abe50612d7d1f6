"""hullproof-check-lean on hostile files, and the worker in which it checks."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from conftest import LEAN, needs_lean
from sample_certificates import certificate, claim, graph_certificate
from test_checker import GOOD, HOSTILE, rejection

pytestmark = needs_lean
SHAPE = {"channels": 1, "groups": 1, "direction": "forward"}
SHAPE |= dict.fromkeys(["vertical", "horizontal"], "2048 2048 1 1 1 0")
COPY = {
    "width": 2**22,
    "bias": "",
    "operands": [{"node": 0, "weights": [""], "convolution": SHAPE}],
}
#: Well-formed, and a few kilobytes long.
COSTLY = {
    "memory": graph_certificate([claim("stretch", node=1, bound="1")], 2**22, [COPY] * 100, None),
    "arithmetic": graph_certificate(
        [claim("values", inputs=[""] * 500, outputs=[""] * 500)],
        2**19,
        [{"rectifies": k} for k in range(100)],
        None,
    ),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_a_hostile_file_is_rejected_with_its_reason(hullproof, name):
    assert "ended with the status" not in rejection(hullproof, HOSTILE[name][0], LEAN)


@pytest.mark.parametrize("name", COSTLY)
def test_a_small_file_cannot_ask_for_much(hullproof, name):
    line = rejection(hullproof, json.dumps(COSTLY[name]), LEAN)
    assert line.startswith(f"REJECTED: it asks for more {name} than the limit")


def test_a_file_without_an_end_or_past_the_limit_is_not_read(hullproof):
    assert "not text" in hullproof.run("/dev/zero", program=LEAN, status=1).stdout
    with open(hullproof.folder / "holes", "wb") as file:
        file.truncate(2**32 + 1)
    assert "larger than 4 GiB" in hullproof.run("holes", program=LEAN, status=1).stdout


def test_a_costly_file_costs_no_other_its_verdict(hullproof):
    good = hullproof.write("good", GOOD)
    costly = hullproof.write("costly", json.dumps(COSTLY["memory"]))
    sections = hullproof.run(good, costly, good, program=LEAN, status=1).stdout.split("\n== ")
    assert [section.splitlines()[-1][:21] for section in sections] == [
        "VERIFIED",
        "REJECTED: it asks for",
        "VERIFIED",
        "REJECTED: 1 of them",
    ]


def eventually(find):
    while not (found := find()):
        time.sleep(0.01)
    return found


@pytest.fixture
def waiting():
    """The program, which waits for its standard input, and its worker's folder in /proc."""
    command = [LEAN, "--threads=3", "/dev/stdin"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as program:
        lists = Path(f"/proc/{program.pid}/task")
        number = eventually(lambda: "".join(p.read_text() for p in lists.glob("*/children")))
        worker = Path("/proc", number.strip())
        eventually(lambda: b"--worker" in (worker / "cmdline").read_bytes())
        yield program, worker


def test_the_threads_are_those_of_the_worker(waiting):
    program, worker = waiting
    assert b"\0LEAN_NUM_THREADS=3\0" in (worker / "environ").read_bytes()
    assert program.communicate(GOOD.encode())[0].endswith(b"\nVERIFIED\n")


def test_the_death_of_the_worker_is_a_rejection(waiting):
    program, worker = waiting
    os.kill(int(worker.name), signal.SIGKILL)
    assert program.stdout.read().startswith(b"REJECTED: the check ended with the status 137")
    assert program.wait() == 1


def test_the_worker_ends_with_the_program(waiting):
    program, _ = waiting
    program.kill()
    with pytest.raises(BrokenPipeError):
        eventually(lambda: os.write(program.stdin.fileno(), b" ") == 0)


@pytest.mark.parametrize(
    "options",
    ["--threads 0", "--threads=4097", "--threads", "--scores", "--precision float32", "--other 1"],
)
def test_wrong_usage(hullproof, options):
    result = hullproof.run(hullproof.write("good", GOOD), *options.split(), program=LEAN, status=2)
    assert result.stderr.startswith("Usage") and not result.stdout


@pytest.mark.parametrize("bottom", ["", " /3"])
def test_the_rows_of_a_tall_matrix_keep_their_own_values(hullproof, bottom):
    """They share their small terms. A hyperplane holds only for these very values."""
    rows = [f"{k % 300} {-(k % 300)}{bottom if k % 2 else ''}" for k in range(5000)]
    sets = {"first": {"classes": "0"}, "second": {"classes": "1"}}
    claims = [claim("separation", **sets, weights=f"{w} {w}", bias="1/9") for w in (9, -9)]
    for k, own in enumerate(claims):
        document = certificate([own], ("a" * 5000 + "b", [*rows, f"0 {2 * k - 1}"]))
        hullproof.run(hullproof.write("good", json.dumps(document)), program=LEAN)
    document["points"]["rows"][4999] = "255 -254"
    hullproof.run(hullproof.write("bad", json.dumps(document)), program=LEAN, status=1)
