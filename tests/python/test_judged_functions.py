"""`judge` with a Python function in the place of a command."""

from fractions import Fraction

import hullproof
import numpy as np
import pytest


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "apart.csv").write_text("0,0,-1\n0,1,-1\n2,0.5,1\n3,1,1\n")
    (tmp_path / "meet.csv").write_text("0,0,-1\n2,0,-1\n1,0,1\n1,5,1\n7,7,1\n")
    return tmp_path


def results(*arguments, **options):
    return [trial.result for trial in hullproof.judge(*arguments, **options).trials]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (True, ["right", "wrong"]),
        (np.False_, ["wrong", "right"]),
        (None, ["unanswered", "unanswered"]),
        ("overlapping", ["wrong", "right"]),
        ((np.array([[1, 0]], np.float32), np.array([-1.5])), ["right", "wrong"]),
        (([1, 0], -2), ["wrong", "wrong"]),
        (([1, float("nan")], 0), ["wrong", "wrong"]),
        (3, ["wrong", "wrong"]),
    ],
)
def test_what_a_solver_may_return(folder, answer, expected):
    assert results(folder, solver=lambda points, labels: answer, shrink=0) == expected


def test_a_solver_gets_the_very_points(folder):
    (folder / "tenth.csv").write_text("0.1,cat\n1,dog\n")
    seen = []
    hullproof.judge(folder, solver=lambda *given: seen.append(given))
    assert seen[0][0].dtype == float and seen[0][1].tolist() == [-1, -1, 1, 1]
    assert seen[0][0].tolist() == [[0, 0], [0, 1], [2, 0.5], [3, 1]]
    assert [part.tolist() for part in seen[2]] == [[[Fraction(1, 10)], [1]], ["cat", "dog"]]


def test_a_solver_may_call_hullproof_and_its_failure_is_shrunk(folder):
    assert hullproof.judge(folder, solver=lambda *given: bool(hullproof.separate(*given)))
    found = hullproof.judge(folder, solver=lambda points, labels: True)
    assert len(found.shrunk["meet"].split()) <= 3


def test_an_exception_is_a_wrong_answer(folder):
    (trial, _) = hullproof.judge(folder, solver=lambda points, labels: 1 // 0).trials
    assert trial.result == "wrong" and "ZeroDivisionError" in trial.reason
    for options in {"solver": 3}, {"solver": print, "solver_time_limit": 1}:
        with pytest.raises(hullproof.InputError, match="a function"):
            hullproof.judge(folder, **options)


def test_a_verifier(tmp_path):
    verdicts = hullproof.suite(tmp_path, tool="verifier", count=1).verdicts

    def ours(network, property, seconds):
        found = hullproof.verify(network, property, time_limit=seconds)
        return ("sat", found.counterexample.input) if found.counterexample else "unsat"

    assert hullproof.judge(tmp_path, solver=ours)
    expected = ["right" if verdict == "unsat" else "wrong" for verdict in verdicts.values()]
    assert results(tmp_path, solver=lambda *given: "unsat") == expected
    assert set(results(tmp_path, solver=lambda *given: ("sat", [99, 99]))) == {"wrong"}
