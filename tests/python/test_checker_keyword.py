"""checker="lean"."""

import inspect
import os
import pickle
from pathlib import Path

import hullproof
import pytest
from hullproof import construct

CASE = Path(__file__).parents[2] / "cases" / "whole-regions"
NETWORK = CASE / "network.json"
SQUARE = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
needs_lean = pytest.mark.skipif(not os.environ.get("HULLPROOF_LEAN"), reason="no Lean checker")


def test_whatever_takes_threads_takes_a_checker():
    functions = [getattr(hullproof, name) for name in hullproof.__all__]
    functions += [construct.tree, construct.ray, construct.adversarial]
    keywords = [inspect.signature(f).parameters for f in functions if inspect.isfunction(f)]
    assert all("checker" in own for own in keywords if "threads" in own)


@needs_lean
def test_the_statements_are_those_of_the_proved_program():
    usual, proved = hullproof.prove(*SQUARE), hullproof.prove(*SQUARE, checker="lean")
    assert (usual.checker, proved.checker) == ("cpp", "lean")
    assert 'The hull of class "0" meets that of class "1".' in proved.statements
    assert hullproof.check(usual, checker="lean") == proved.statements != usual.statements
    assert pickle.loads(pickle.dumps(proved)).checker == "lean"
    assert "<figcaption>" in proved._repr_html_()
    assert "lines of hullproof-check-lean" in hullproof.report(usual, checker="lean").html
    assert hullproof.output_range(NETWORK, range=(0, 1), checker="lean").checker == "lean"
    assert hullproof.CascadeClassifier(checker="lean").fit(*SQUARE).certificate_.checker == "lean"


@needs_lean
def test_it_reads_a_property_that_is_written_in_python():
    x, y = hullproof.variables(2, 2)
    own = hullproof.Property(x.between([0, "0.8"], ["0.2", 1]), y[1] > y[0])
    found = hullproof.verify(NETWORK, own, checker="lean")
    assert found.statements[-1].startswith("The property holds")


def test_a_wrong_name_or_a_missing_program_is_bad_input(monkeypatch):
    with pytest.raises(hullproof.InputError, match='"cpp" or "lean"'):
        hullproof.prove(*SQUARE, checker="coq")
    monkeypatch.setenv("HULLPROOF_LEAN", "absent")
    with pytest.raises(hullproof.InputError, match='checker="lean" needs the program absent'):
        hullproof.prove(*SQUARE, checker="lean")
