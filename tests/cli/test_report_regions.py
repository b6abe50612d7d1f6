"""The report's figures for counterexamples and split trees."""

import html
import json
import re

import pytest
from conftest import ROOT
from networks import layer, typed_network
from sample_certificates import affine, changed, claim, convolution, graph_certificate, mean
from sample_regions import REGION_SAMPLES, TWINS, about, cases
from test_report import (
    FRAME,
    SVG,
    answer_of,
    caption_of,
    figures_of,
    page_of,
    paths,
    rows_of,
    words,
)


def figures_for(hullproof, document, *options):
    return figures_of(hullproof, hullproof.write("c.json", json.dumps(document)), *options)


def broken_image(original, first=None, name="a"):
    """Both outputs are 0 everywhere. The counterexample has its first input raised by 51."""
    moved = [original[0] + 51, *original[1:]]
    entry = {"near": mean("0"), "radius": "51", "input": " ".join(map(str, moved))}
    broken = claim("broken", norm="inf", range="0 255", outputs="0", inputs=[entry])
    nodes = [*([first] if first else []), affine(2, (0, ["", ""]))]
    points = [name], [" ".join(map(str, original))]
    return graph_certificate([broken], len(original), nodes, points)


def pictures(figure):
    """For each panel, the colour of each pixel by its column and row."""
    return [
        {
            (int(x), int(y)): path.get("fill")
            for path in panel
            for x, y in re.findall(r"M(\d+) (\d+)", path.get("d"))
        }
        for panel in figure.iter(f"{SVG}svg")
        if panel.get("class") == "image"
    ]


def test_a_counterexample_beside_its_original(hullproof):
    document = broken_image([255 * (j == 10) for j in range(64)], name="<b>&")
    original, moved, difference = pictures(figures_for(hullproof, document)["counterexample-0"])
    assert len(original) == 64 and (original[2, 1], original[1, 2]) == ("#ffffff", "#000000")
    assert moved == original | {(0, 0): "#333333"}
    assert (difference[0, 0], difference[2, 1]) == ("#ffffff", "#808080")
    page = page_of(hullproof)
    assert "within 51 of it in the max norm" in page and "taken for 8 by 8" in page
    assert "<b>&:" not in page and "Class “<b>&”: row 1" in html.unescape(page)


def test_the_shape_of_an_image(hullproof):
    def original(values, *options, first=None):
        figure = figures_for(hullproof, broken_image(values, first), *options)["counterexample-0"]
        return (pictures(figure) or [None])[0]

    assert set(original([0] * 128 + [255] * 64).values()) == {"#0000ff"}
    assert set(original([0, 0, 255] * 64).values()) == {"#0000ff"}
    assert set(original([0, 0, 255] * 8, "--image", "2x4x3").values()) == {"#0000ff"}
    assert max(original([0] * 64, "--image", "4x16")) == (15, 3)
    kernel = affine(6, (0, ["1"], convolution("3 3 1 1 1 0", "2 2 1 1 1 0")))
    assert max(original([0] * 6, first=kernel)) == (2, 1)
    assert original([0] * 6) is None and original([0] * 64, "--image", "none") is None
    for shape in ("8x9", "2x4x8", "64", "8x", "wide"):
        refused = hullproof.run("report", "c.json", "-o", "x.html", "--image", shape, status=2)
        assert "no shape for 64 inputs" in refused.stderr


def test_captions_say_in_which_arithmetic(hullproof):
    figures = figures_for(hullproof, REGION_SAMPLES["counterexample in floats"])
    assert "counterexample-0" in figures
    assert "In a float32 run that adds in order, it gives a forbidden" in page_of(hullproof)
    figures = figures_for(hullproof, REGION_SAMPLES["broken"])
    assert sum(name.startswith("counterexample") for name in figures) == 3
    assert "Class “b”: a point of the hull" in page_of(hullproof)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("region by halves", "2 leaves and the depth 1"),
        ("region by signs", "5 leaves and the depth 3"),
        ("region with empty branches", "3 leaves and the depth 2"),
        ("region narrowed", None),
        ("robust boxes", None),
    ],
)
def test_the_tree_has_the_leaves_of_the_proof(hullproof, name, words):
    assert ("split-tree" in figures_for(hullproof, REGION_SAMPLES[name])) == bool(words)
    assert not words or words in page_of(hullproof)


def test_the_cells_of_a_slice(hullproof):
    layers = [TWINS[0] | {"weights": ["1 0 0", "1 0 0"]}, TWINS[1]]
    # The side x2 < -1/2 does not meet the slice.
    proof = "i3 h0:0 v0:2:-1/2 t h0:1 c0 c0 t c0 t v0:1:1/2 c0 c0"
    box = ["-1 -1 -1", "1 1 1"]
    region = claim("region", box=box, cases=cases("1", ["-1"], "1 /10"), proof=[proof])
    document = about(layers, 3, region)
    data = "".join(paths(figures_for(hullproof, document)["split-slice"], "cells"))
    corners = re.findall(r"M([^ ]+) ([^L]+)L[^L]+L([^ ]+) ([^L]+)L", data)
    assert sorted(tuple(map(float, cell)) for cell in corners) == [
        (0, FRAME, FRAME / 2, 0),
        (FRAME / 2, FRAME / 4, FRAME, 0),
        (FRAME / 2, FRAME, FRAME, FRAME / 4),
    ]
    assert "not to scale" not in page_of(hullproof)
    figures_for(
        hullproof, changed(document, ["claims", 0, "proof", 0], proof.replace("i3", "i3 n0"))
    )
    assert "not to scale" in page_of(hullproof)


XOR = ROOT / "cases" / "whole-regions" / "network.json"
DECLARED = "".join(f"(declare-const {v}_{j} Real)" for v in "XY" for j in range(2))


def square(low, high):
    return " ".join(f"(>= X_{j} {low}) (<= X_{j} {high})" for j in range(2))


def test_a_page_names_the_files_and_has_every_box(hullproof):
    boxes = f"(assert (or (and {square(0, 0.1)}) (and {square(0.9, 1)})))"
    hullproof.write("<two>.vnnlib", f"{DECLARED}{boxes}(assert (>= Y_1 0.75))")
    hullproof.certified("verify", XOR, "<two>.vnnlib")
    figures_of(hullproof, "certificate.json")
    assert "A certificate names no file" in page_of(hullproof) and "other boxes" in answer_of(
        hullproof
    )
    assert rows_of(hullproof)[1:3] == [
        ["statement 1", "holds", "0 to 0.1", "0 to 0.1"],
        ["statement 2", "holds", "0.9 to 1", "0.9 to 1"],
    ]
    assert "The view spans the box of statement 1." in caption_of(hullproof, "regions")
    figures_of(hullproof, "certificate.json", "--network", XOR, "--property", "<two>.vnnlib")
    text = words(page_of(hullproof))
    assert f"{XOR} holds the same network. So the property of <two>.vnnlib holds." in text
    assert "names no file" not in text and "other boxes" not in text
    hullproof.write("all.vnnlib", f"{DECLARED}(assert (and {square(0, 1)}))(assert (>= Y_1 0.75))")
    for other in ("--network", XOR.with_name("changed.json")), ("--property", "all.vnnlib"):
        refused = hullproof.run("report", "certificate.json", "-o", "no.html", *other, status=1)
        assert "it is not about" in refused.stderr and not (hullproof.folder / "no.html").exists()


def test_a_magnified_view_keeps_the_counterexample_in_sight(hullproof):
    steps = [f"{k - 60}/60" for k in range(1, 120)]
    hidden = layer([[1, 0]] * 119 + [[0, 1]] * 119, bias=steps * 2)
    network = typed_network(hullproof, hidden, layer([[1] * 238, [0] * 238], "linear"))
    # Only the corner (1, 1) has so large an output.
    hullproof.write("p.vnnlib", f"{DECLARED}(assert (and {square(-1, 1)}))(assert (>= Y_0 238))")
    assert hullproof.certified("verify", network, "p.vnnlib")["verdict"] == "violated"
    figure = figures_of(hullproof, "certificate.json")["regions"]
    caption = caption_of(hullproof, "regions")
    assert "the part around the counterexample, magnified 2 times" in caption
    assert "spans" not in caption and "The ring marks" in caption
    (ring,) = figure.find(f"{SVG}g").findall(f"{SVG}circle")
    assert (float(ring.get("cx")), float(ring.get("cy"))) == (FRAME, 0)


@pytest.mark.parametrize("eps", ["2/255", "3/255"])
def test_a_broken_image_has_its_new_class_and_its_exact_distance(hullproof, eps):
    # The first three pixels are the outputs. Seven points are broken, and one is misclassified.
    network = typed_network(
        hullproof, layer([[int(j == k) for j in range(64)] for k in range(3)], "linear")
    )
    rows = [(9, 0, 8, "a")] * 7 + [(0, 90, 0, "b"), (90, 0, 0, "c")]
    hullproof.write("p.csv", "".join(f"{a},{b},{c},{'0,' * 61}{y}\n" for a, b, c, y in rows))
    options = "--divide", 255, "--eps", eps, "--output-classes", "a,b,c"
    hullproof.certified("robust", network, "p.csv", *options)
    figure = figures_of(hullproof, "certificate.json")["counterexample-0"]
    assert f"is robust within {eps}. 7 are broken within that distance." in answer_of(hullproof)
    assert "row 1: “a” counterexample: “c”" in words(" ".join(figure.itertext()))
    caption = caption_of(hullproof, "counterexample-0")
    assert f"within {eps} of it" in caption and "answer there is “c”" in caption
    assert "shows 6 of the certificate's 8 counterexamples" in words(page_of(hullproof))
    hullproof.certified(
        "robust", network, "p.csv", "--divide", 255, "--eps", "1/999", *options[-2:]
    )
    figure = figures_of(hullproof, "certificate.json")["counterexample-0"]
    assert len(pictures(figure)) == 1 and "misclassified as “a”" in "".join(figure.itertext())
