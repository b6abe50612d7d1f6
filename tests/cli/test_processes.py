"""Signals, limits and the processes of a judged solver."""

import json
import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import BIN
from networks import layer, typed_network


def start(hullproof, *arguments, **options):
    return subprocess.Popen(
        [BIN / "hullproof", *arguments],
        cwd=hullproof.folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_running(number):
    status = Path(f"/proc/{number}/stat")
    try:
        return status.read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.fixture
def two(hullproof):
    """Two separable instances, in a folder whose name needs quotes."""
    (hullproof.folder / "it's $x").mkdir()
    for name in "first", "second":
        hullproof.write(f"it's $x/{name}.csv", "0,1\n1,-1\n")
    return hullproof


def judge(hullproof, solver, status=0, **options):
    arguments = ["judge", "it's $x", "--solver", solver, "--shrink", 0, "--json"]
    return json.loads(hullproof.run(*arguments, status=status, **options).stdout)


@pytest.mark.parametrize(
    "use", ["{}", "'{}'", '"{}"', "'./{}'", '"$(echo {})"', '"$(f() { echo {}; }; f)"']
)
def test_the_path_arrives_in_any_quotes(two, use):
    assert judge(two, f"test -f {use} && echo separable")["right"] == 2


def test_a_child_left_behind_cannot_answer_the_next_instance(two):
    # It leaves the process group, and writes once the second call has started.
    late = (
        "touch left; until [ -e go ]; do sleep 0.01; done; echo; echo; echo overlapping; touch done"
    )
    solver = f"""case {{}} in
      *first.csv) setsid sh -c '{late}' & until [ -e left ]; do sleep 0.01; done; echo separable;;
      *) echo separable; touch go; until [ -e done ]; do sleep 0.01; done;;
    esac"""
    assert judge(two, solver)["right"] == 2


def test_a_solvers_children_end_with_it(two):
    judge(two, "sleep 600 & echo $! >child; echo separable; : {}")
    wait_until(lambda: not is_running(int((two.folder / "child").read_text())))


def test_an_exit_status_counts_though_sigchld_is_ignored(two):
    def ignore():
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)

    answer = judge(two, "echo separable; exit 7; : {}", status=1, preexec_fn=ignore)
    assert "exited with 7" in answer["instances"][0]["reason"]


def test_a_hang_up_ends_the_solver(two):
    scratch = two.folder / "scratch"
    scratch.mkdir()
    process = start(
        two,
        *["judge", "it's $x", "--solver", "echo $$ >n; mv n number; exec sleep 600; : {}"],
        env=os.environ | {"TMPDIR": str(scratch)},
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    )
    wait_until((two.folder / "number").exists)
    process.send_signal(signal.SIGHUP)
    process.communicate(timeout=60)
    assert process.returncode == 3 and not os.listdir(scratch)
    assert not is_running(int((two.folder / "number").read_text()))


@pytest.mark.parametrize(
    "command", ["eval net.json -", "construct tree -", "report - -o page.html", "prove -"]
)
def test_a_run_with_nothing_to_give_is_not_waited_for(hullproof, command):
    # Standard input stays open, so the job itself never returns.
    typed_network(hullproof, layer([[1]]))
    arguments = [*command.split(), "--time-limit", "0", "--json"]
    with start(hullproof, *arguments, stdin=subprocess.PIPE) as process:
        assert process.wait(timeout=60) == 3
        assert json.load(process.stdout) == {"verdict": "undecided"}
    assert os.listdir(hullproof.folder) == ["net.json"]


@pytest.mark.skipif("sanitize" in str(BIN), reason="a sanitizer needs terabytes of address space")
@pytest.mark.parametrize("threads", [1, 2])
def test_any_limit_on_memory_gives_an_answer_or_a_message(hullproof, threads):
    rng = np.random.default_rng(0)
    np.save(hullproof.folder / "p.npy", np.c_[rng.integers(256, size=(600, 100)), [0, 1] * 300])
    statuses = set()
    for megabytes in [*range(60, 300, 8), 2000]:
        process = start(
            hullproof,
            *["separate", "p.npy", "--threads", str(threads)],
            preexec_fn=lambda m=megabytes: resource.setrlimit(resource.RLIMIT_AS, (m << 20,) * 2),
        )
        message = process.communicate(timeout=60)[1]
        # Below some limit the loader cannot map the libraries, and the program never starts.
        if process.returncode != 127:
            assert process.returncode == 0 or "memory" in message, (megabytes, message)
            statuses.add(process.returncode)
    assert statuses == {0, 2}
