"""Results as a notebook shows and keeps them."""

import doctest
import json
import pickle
from fractions import Fraction
from pathlib import Path

import hullproof
import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parents[2]
CASE = ROOT / "cases" / "whole-regions"
NETWORK = CASE / "network.json"
CONJECTURE = ROOT / "conjectures" / "pairwise-is-separable.json"
SQUARE = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
RESULTS = {
    "<Separation: 1 overlapping>": (1, lambda: hullproof.separate(*SQUARE)),
    "<Decomposition: 3 parts>": (3, lambda: hullproof.decompose(*SQUARE)),
    "<Proof: separated by Theorem 2, with hidden units [2]>": (3, lambda: hullproof.prove(*SQUARE)),
    "<Logistic: overlap; estimates: 3 finite>": (3, lambda: hullproof.logistic(*SQUARE)),
    "<Probe: after the last activation, 1 separable>": (
        2,
        lambda: hullproof.probe(NETWORK, *SQUARE),
    ),
    "<Audit: Lipschitz constant from 3 to 3>": (1, lambda: hullproof.audit([[[3]]])),
    "<Comparison: failed in 1 of the rows>": (
        1,
        lambda: hullproof.compare([[[3]]], [[1]], [[4]], "float32"),
    ),
    "<Verification: holds>": (0, lambda: hullproof.verify(NETWORK, CASE / "corner.vnnlib")),
    "<Robustness: 2 robust, 2 broken>": (
        4,
        lambda: hullproof.robust(NETWORK, *SQUARE, "1/4", range=(0, 1)),
    ),
    "<Hunt: counterexample>": (3, lambda: hullproof.hunt(CONJECTURE)),
}


@pytest.mark.parametrize("line", RESULTS)
def test_a_result_is_one_line_a_table_and_a_pickle(line):
    rows, make = RESULTS[line]
    result = make()
    copy = pickle.loads(pickle.dumps(result))
    assert repr(result) == repr(copy) == line
    assert hullproof.check(copy) == result.statements
    assert len(copy.to_frame()) == rows
    assert copy._repr_html_().count("<tr>") == (rows and rows + 1)


def test_a_pickled_cascade_keeps_its_function_and_its_classes():
    points, labels = SQUARE[0], ["odd", "even", "even", "odd"]
    network = hullproof.prove(points, labels).network
    copy = pickle.loads(pickle.dumps(network))
    assert copy(points) == network(points)
    assert hullproof.robust(copy, points, labels, 0)


def test_a_label_stays_text_and_a_bound_stays_a_bound():
    found = hullproof.separate([[0], ["1/3"]], ["<script>", "b"], margin=True)
    page = found._repr_html_()
    assert "<script>" not in page and "&lt;script&gt;" in page and "<img" in page
    assert "<td>0.111111</td><td>0.111112</td>" in page
    assert found.to_frame()["margin_squared_lower"][0] == Fraction(1, 9)


def test_a_long_table_is_cut():
    found = hullproof.separate([[k] for k in range(8)], range(8))
    assert "and 8 more" in found._repr_html_() and len(found.to_frame()) == 28


def test_the_report_of_a_result_or_of_its_file(tmp_path):
    proof = hullproof.prove(*SQUARE)
    proof.save(path := tmp_path / "proof.json")
    page = hullproof.report(proof, title="proof.json")
    assert page == hullproof.report(path) and "hulls" in [figure.name for figure in page.figures]
    page.save(tmp_path / "page.html")
    assert (tmp_path / "page.html").read_text(encoding="utf-8") == page.html


def test_a_conjecture_may_be_a_dict():
    conjecture = json.loads(CONJECTURE.read_text())
    points, labels, _, _ = hullproof.hunt(conjecture).counterexample
    assert hullproof.separate(points, labels)
    assert not hullproof.separate(points, labels, one_vs_rest=True)


def test_the_example_notebook(tmp_path):
    notebook = nbformat.read(ROOT / "examples" / "notebook.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    shown = [output.data for output in outputs if "data" in output]
    for name, has_figure in ("Probe", True), ("Robustness", True), ("Logistic", False):
        (result,) = [one for one in shown if one["text/plain"].startswith(f"<{name}: ")]
        assert "<table>" in result["text/html"] and "undecided" not in result["text/plain"]
        assert "<img" in result["text/html"] or not has_figure


def test_the_manual_shows_real_output(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, tried = doctest.testfile(str(ROOT / "docs" / "python.md"), module_relative=False)
    assert tried and not failed
