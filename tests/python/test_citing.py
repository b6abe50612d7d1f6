"""What goes into a paper: tables for LaTeX, and the citation."""

from pathlib import Path

import hullproof
import pytest


def row_of(result, **options):
    return result.to_latex(**options).splitlines()[4]


def test_bounds_are_rounded_outwards():
    found = hullproof.separate([["0"], ["2/3"]], "ab", margin=True)
    assert found.to_latex(digits=3).splitlines() == [
        r"\begin{tabular}{lllrr}",
        r"\hline",
        r"first & second & verdict & margin squared lower & margin squared upper \\",
        r"\hline",
        r"a & b & separable & $0.444$ & $0.445$ \\",
        r"\hline",
        r"\end{tabular}",
    ]
    tiny = hullproof.separate([["0"], ["2/30000000"]], "ab", margin=True)
    assert row_of(tiny, digits=2).endswith(r"$4.4 \times 10^{-15}$ & $4.5 \times 10^{-15}$ \\")


def test_a_negative_bound_is_rounded_outwards():
    network = hullproof.Network([([["-1/3"]], [0])])
    found = hullproof.output_range(network, range=(1, 2))
    assert row_of(found, digits=2) == r"$0$ & $-0.67$ & $-0.66$ & $-0.34$ & $-0.33$ \\"


def test_labels_stay_text():
    found = hullproof.separate([[0], [1]], ["[5%_a]", r"\b&<c"])
    assert row_of(found).startswith(r"{[}5\%\_a] & \textbackslash{}b\&\textless{}c & ")


def test_digits_are_positive():
    with pytest.raises(hullproof.InputError, match="digits"):
        hullproof.separate([[0], [1]], "ab").to_latex(digits=0)


def test_the_citation_is_of_this_version():
    text = (Path(__file__).parents[2] / "CITATION.cff").read_text()
    assert f"\nversion: {hullproof.__version__}\n" in text
