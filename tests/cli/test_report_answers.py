"""What the report says: the answer in plain words, and captions that claim only what is proved."""

import json
import re
from fractions import Fraction

import pytest
from conftest import ROOT
from exact_networks import XOR
from report_samples import COMMANDS, CORNERS, certify
from test_report import (
    SVG,
    answer_of,
    caption_of,
    figures_of,
    page_of,
    paths,
    rows_of,
    words,
)

#: Some words of the field, by the term that explains them.
JARGON = {
    "Hull": "hull",
    "Margin": "margin",
    "Linearly separable": "separable",
    "Hyperplane": "hyperplane",
    "Lipschitz constant": "lipschitz",
    "Part": "dchd",
    "Rectifier": "relu|rectifier",
    "Robust": "robust",
    "Injective": "injective",
    "Real arithmetic": "real arithmetic",
}


def report_of(hullproof, command, *options):
    certify(hullproof, command)
    return figures_of(hullproof, "certificate.json", *options)


def network_file(hullproof, *layers):
    """Each layer is its weights, its bias and its activation."""
    keys = "weights", "bias", "activation"
    document = {"layers": [dict(zip(keys, layer, strict=True)) for layer in layers]}
    return hullproof.write("net.json", json.dumps(document)).name


@pytest.mark.parametrize("command", COMMANDS)
def test_the_page_opens_with_the_answer_and_explains_its_terms(hullproof, command):
    report_of(hullproof, command)
    sentence = re.escape(COMMANDS[command]).replace(r"\#", r"[\d.]+")
    assert re.match(sentence, answer_of(hullproof)), answer_of(hullproof)
    page = page_of(hullproof).split("</header>")[1]
    assert not re.search(r"\d/\d|\^2", words(page.split('<section id="statements">')[0]))
    blocks = re.split("(?=<figure|<section)", page)
    for term, forms in JARGON.items():
        uses = [block for block in blocks if re.search(rf"\b({forms})s?\b", words(block).lower())]
        assert page.count(f"<dt>{term}</dt>") <= 1
        assert not uses or f"<dt>{term}</dt>" in uses[0], term


def test_a_name_is_not_taken_for_a_term(hullproof):
    hullproof.write("p.csv", "box,leaf,kind\n0,0,broken\n1,1,robust\n")
    report_of(hullproof, "separate p.csv", "--data", "p.csv")
    assert "“broken” and “robust”" in answer_of(hullproof)
    assert not re.search("<dt>(Box|Leaf|Broken|Robust)<", page_of(hullproof))


def test_an_audit_has_both_bounds_in_decimals(hullproof):
    hidden = [[1000.5, 3], [-7, 2000], [900, 800]], [1, -2, 3], "relu"
    net = network_file(hullproof, hidden, ([[1617.3, -1000, -700]], [0], "linear"))
    answer = hullproof.certified("audit", net)
    figures = figures_of(hullproof, "certificate.json")
    found = re.match(
        r"The network's Lipschitz constant is between ([\d.]+) and ([\d.]+)\. ",
        answer_of(hullproof),
    )
    lower, upper = (Fraction(answer["lipschitz"][key]) for key in ("lower", "upper"))
    assert float(found[1]) == pytest.approx(lower, rel=1e-4)
    assert upper <= Fraction(found[2]) < upper * Fraction("1.0001")
    assert next(iter(figures)) == "stretch-by-layer"


def test_a_ring_is_said_to_lie_where_it_does(hullproof):
    hullproof.write("p.csv", "0,0,a\n4,0,b\n0,4,c\n1,1,d\n")
    figures = report_of(hullproof, "separate p.csv --one-vs-rest")
    assert "in the hull of “d” and in that of the rest." in caption_of(hullproof, "hulls")
    assert paths(figures["hulls"], "joint")[0].count("L") == 2
    hullproof.write("p.csv", "0,0,a\n4,0,b\n0,4,c\n1,1,d\n2,1,e\n")
    report_of(hullproof, "separate p.csv --one-vs-rest")
    assert "in the hull of one class and in that of the rest." in caption_of(hullproof, "hulls")


@pytest.mark.parametrize(
    ("point", "cell", "phrase"),
    [
        ("1004.9,0", "1004.9", "1004.9"),
        ("123456789,0", "123456789", "123456789"),
        ("0.000125,0", "0.000125", "0.000125"),
        ("2,2", "2.82842", "about 2.82842"),
    ],
)
def test_a_margin_keeps_its_digits(hullproof, point, cell, phrase):
    hullproof.write("p.csv", f"0,0,a\n{point},b\n")
    report_of(hullproof, "separate p.csv --margin")
    assert f"Their margin is {phrase}." in answer_of(hullproof)
    assert ["“a” and “b”", "separable", cell] in rows_of(hullproof)


def drawn_gap(figure):
    """The space between the two hulls, in the units of the ticks."""
    (first, second) = (
        [float(x) for x in re.findall(r"[ML]([-\d.]+)", path)] for path in paths(figure, "hull")
    )
    ticks = [
        (float(t.get("x")), t.text) for t in figure.iter(f"{SVG}text") if t.get("y") == "310.0"
    ]
    (left, low), (right, high) = ticks[0], ticks[-1]
    return (min(first) - max(second)) * (float(high) - float(low)) / (right - left)


@pytest.mark.parametrize("command", ["separate p.csv", "separate p.csv --margin", "prove p.csv"])
def test_the_widest_separator_is_drawn(hullproof, command):
    # The first coordinate separates the classes by 0.01, and their distance is over 5.
    hullproof.write("p.csv", "0,0,0,a\n-9,0,1,a\n0,-1,0,a\n0.01,3,4,b\n9,3,5,b\n0.01,4,4,b\n")
    figures = report_of(hullproof, command)
    (margin,) = (float(row[2].rstrip("*")) for row in rows_of(hullproof) if "separable" in row[1])
    assert 4.9 < margin < 5.1
    assert drawn_gap(figures["separator-0"]) == pytest.approx(margin, rel=0.01)
    assert f"the margin, about {margin} wide" in caption_of(hullproof, "separator-0")


def test_the_figures_of_glass_show_the_margins_of_its_table(hullproof, real_data):
    hullproof.certified("separate", real_data / "points" / "glass.data", "--ignore", 1)
    figures = figures_of(hullproof, "certificate.json")
    (_, *columns), *rows = rows_of(hullproof)
    cells = {
        frozenset((row[0], column)): cell.rstrip("*")
        for row in rows
        for column, cell in zip(columns, row[1:], strict=False)
    }
    for k in range(6):
        pair = frozenset(re.findall("“(.)”", caption_of(hullproof, f"separator-{k}")))
        assert drawn_gap(figures[f"separator-{k}"]) == pytest.approx(float(cells[pair]), abs=0.02)


def test_a_network_without_points_gets_no_blank_square(hullproof):
    # Nothing switches near 0, and the first two inputs do not matter.
    hidden = [[0, 0, 1, 0], [0, 0, 0, 1]], [-30, -30], "relu"
    net = network_file(hullproof, hidden, ([[1, 1]], [-5], "linear"))
    regions = report_of(hullproof, f"audit {net}")["regions"]
    assert paths(regions, "cells")[0].count("M") == 4 and paths(regions, "boundary")
    assert {"x3", "x4"} <= set(regions.itertext())
    net = network_file(hullproof, ([[1, 0], [1, 0]], [0, 1], "linear"))
    assert "regions" not in report_of(hullproof, f"audit {net}")
    assert "linear regions are not drawn" in page_of(hullproof)


def test_rows_are_numbered_as_the_commands_number_them(hullproof):
    hullproof.write("p.csv", "x,y,kind\n0,0,a\n1,0,a\n1,0,b\n")
    report_of(hullproof, "prove p.csv")
    assert "row 2 with row 3" in answer_of(hullproof)
    figures_of(hullproof, "certificate.json", "--data", "p.csv")
    assert "row 2 (line 3) with row 3 (line 4)" in answer_of(hullproof)
    assert "line 3 (a) and line 4 (b)" in hullproof.run("prove", "p.csv").stdout


def test_layers_are_numbered_as_the_commands_number_them(hullproof):
    report_of(hullproof, f"audit {CORNERS}")
    printed = hullproof.run("audit", ROOT / "cases" / "whole-regions" / "network.json").stdout
    layers = re.findall(r"^layer (\d+): .* (\d+) -> (\d+)$", printed, re.MULTILINE)
    table = [row for row in rows_of(hullproof) if re.fullmatch(r"Layer \d+", row[0])]
    assert [(row[0].split()[1], row[2], row[3]) for row in table] == layers != []
    assert caption_of(hullproof, "layer-0").startswith("After layer 1")


def test_layers_are_numbered_as_probe_numbers_them(hullproof):
    # `probe` counts activations, and the certificate all dense layers.
    layers = ([[1, -1]], [0], "linear"), ([[1], [-1]], [0, 0], "relu")
    hullproof.write("p.csv", XOR)
    command = f"probe {network_file(hullproof, *layers)} p.csv"
    figures = report_of(hullproof, command)
    assert re.search("layer 0 +layer 1$", hullproof.run(*command.split()).stdout, re.MULTILINE)
    assert "are linearly separable after layer 1 (dense layer 2)." in answer_of(hullproof)
    assert "2" not in figures["separability-by-layer"].itertext()


#: Of one input t: max(0, t) and max(0, −t), twice; and then the first of them alone.
FOLDING = [
    ([[1], [-1]], [0, 0], "relu"),
    ([[1, 0], [0, 1]], [0, 0], "relu"),
    ([[1, 0]], [0], "relu"),
    ([[1]], [0], "linear"),
]


@pytest.mark.parametrize(
    ("layers", "points", "words"),
    [
        (
            FOLDING[:2] + [([[1, 1]], [0], "linear")],
            "-1,a\n0,b\n1,a\n",
            "“a” and “b” overlap at the input, and are linearly separable after layer 1. "
            "That is still so after layer 2.",
        ),
        (
            FOLDING,
            "-1,a\n0,b\n1,a\n",
            "“a” and “b” overlap at the input, are linearly separable after layer 1, "
            "and overlap after layer 3.",
        ),
        (
            FOLDING,
            "-1,a\n0,b\n1,a\n5,c\n",
            "Of the 3 pairs of classes, 2 are linearly separable at the input, 3 after layer 1, "
            "and 2 after layer 3.",
        ),
    ],
)
def test_the_headline_of_a_probe_names_the_layers_that_change_it(hullproof, layers, points, words):
    hullproof.write("p.csv", points)
    report_of(hullproof, f"probe {network_file(hullproof, *layers)} p.csv")
    assert answer_of(hullproof).startswith(words)


def test_points_that_a_layer_merges_are_counted(hullproof):
    hullproof.write("p.csv", "-3,a\n-2,a\n-1,a\n1,b\n")
    report_of(
        hullproof, f"probe {network_file(hullproof, *FOLDING[3:], ([[1]], [0], 'relu'))} p.csv"
    )
    assert "The 4 points fall on 2 spots." in caption_of(hullproof, "layer-1")


def test_beside_a_network_an_overlap_is_said_to_be_at_the_input(hullproof):
    report_of(hullproof, "prove @xor/points.csv")
    assert "At the input, “even” and “odd” overlap" in answer_of(hullproof)
    assert "These verdicts are about the points at the input." in page_of(hullproof)


@pytest.mark.parametrize(
    ("table", "sentences"),
    [
        ("NV,HG\n0,0\n0,1\n1,1\n1,1\n", "Both rows with “NV” = 1 have “HG” = “1”."),
        ("site,y\nn,a\nn,b\ns,a\n", "The one row with “site=s” has “y” = “a”."),
        ("site,y\nn,a\ns,b\ns,a\n", "The one row without “site=s” has “y” = “a”."),
        (
            "age,y\n1,b\n2,b\n2.5,b\n7,a\n9,a\n",
            "All 3 rows with “age” ≤ 2.5 have “y” = “b”. Both rows with “age” ≥ 7 have “y” = “a”.",
        ),
        (
            "u,v,y\n1,0,a\n1,0,b\n3,1,a\n3,1,b\n0,1,a\n9,1,b\n9,2,b\n",
            "Both rows with “u” − 2 · “v” > 1 have “y” = “b”. "
            "The one row with “u” − 2 · “v” < 1 has “y” = “a”.",
        ),
    ],
)
def test_a_regression_says_what_separates(hullproof, table, sentences):
    hullproof.write("p.csv", table)
    report_of(hullproof, "logistic p.csv", "--data", "p.csv")
    assert sentences in answer_of(hullproof)
    figures_of(hullproof, "certificate.json")
    assert re.sub("“(y|HG)” =", "the outcome", sentences) in answer_of(hullproof)


def test_a_long_combination_is_in_the_table(hullproof):
    # Both outcomes occur at each unit vector, so only the sum of the eight separates.
    rows = [[int(j == k) for j in range(8)] + [y] for k in range(8) for y in "ab"] + [
        [1] * 8 + ["b"]
    ]
    hullproof.write("p.csv", "".join(",".join(map(str, row)) + "\n" for row in rows))
    report_of(hullproof, "logistic p.csv")
    assert "The one row where the combination in the table is positive" in answer_of(hullproof)
    assert [row[2] for row in rows_of(hullproof)] == ["Combination", "−1", *"1" * 8]
