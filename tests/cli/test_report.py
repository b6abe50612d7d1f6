"""The HTML report: its words, and its figures as XML."""

import html
import json
import math
import re
import shutil
import string
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import ROOT, needs_lean
from exact_networks import XOR
from networks import layer, typed_network
from sample_certificates import SAMPLES, changed
from sample_data import DATA_SAMPLES
from sample_regions import REGION_SAMPLES

SVG = "{http://www.w3.org/2000/svg}"
NAMES = [
    '</svg><img src=x onerror="document.title=1">',
    "a&amp;b ]]> {0} \x07 é",
    "plain",
]

#: The side of a large figure's frame.
FRAME = 340


def figures_of(hullproof, *arguments):
    """Each figure by name, parsed as XML; the page is page.html."""
    result = hullproof.run("report", *arguments, "-o", "page.html", "--figures", "svg", "--json")
    texts = {
        name: (hullproof.folder / "svg" / f"{name}.svg").read_text()
        for name in json.loads(result.stdout)["figures"]
    }
    for path in re.findall(r' d="([^"]*)"', "".join(texts.values())):
        assert not re.search("nan|inf", path)
    return {name: ElementTree.fromstring(text) for name, text in texts.items()}


def page_of(hullproof):
    return (hullproof.folder / "page.html").read_text()


def words(markup):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def answer_of(hullproof):
    return words(re.search('<div id="answer">.*?</div>', page_of(hullproof), re.DOTALL)[0])


def caption_of(hullproof, name):
    pattern = f'<figure id="{name}">.*?<figcaption>(.*?)<button>'
    return words(re.search(pattern, page_of(hullproof), re.DOTALL)[1])


def rows_of(hullproof):
    """The texts of the cells in each row of the page's tables."""
    return [
        [words(cell) for cell in re.findall("<t[hd].*?</t[hd]>", row)]
        for row in re.findall("<tr>(.*?)</tr>", page_of(hullproof))
    ]


def paths(figure, kind):
    return [p.get("d") for p in figure.iter(f"{SVG}path") if p.get("class") == kind]


def starts(path):
    return [tuple(map(float, pair)) for pair in re.findall(r"M(\S+) ([-\d.]+)", path)]


def three_classes(hullproof):
    rows = np.random.default_rng(1).integers(0, 9, (30, 4)) + np.arange(30)[:, None] % 3 * [
        20,
        0,
        0,
        0,
    ]
    quoted = ['"' + name.replace('"', '""') + '"' for name in NAMES]
    return hullproof.write(
        "p.csv",
        "".join(f"{','.join(map(str, row))},{quoted[k % 3]}\n" for k, row in enumerate(rows)),
    )


def test_the_plane_of_the_data(hullproof):
    answer = hullproof.certified(
        "prove", ROOT / "cases" / "two-spirals" / "points.csv", "--effort", 0
    )
    figures = figures_of(hullproof, "certificate.json")
    assert len(paths(figures["hulls"], "hull")) == answer["parts"]
    assert len(paths(figures["hulls"], "separator")) > 10
    assert [len(starts(path)) for path in paths(figures["hulls"], "points")] == [97, 97]
    (cells,) = paths(figures["regions"], "cells")
    assert f"{cells.count('z')} exact cells" in page_of(hullproof)
    assert paths(figures["regions"], "boundary")


def test_a_separable_pair_is_drawn_along_its_separator(hullproof):
    hullproof.certified("separate", three_classes(hullproof))
    figures = figures_of(hullproof, "certificate.json")
    assert "projected on their first two principal components" in page_of(hullproof)
    for k in range(3):
        first, second = (
            [x for x, _ in starts(path)] for path in paths(figures[f"separator-{k}"], "points")
        )
        assert min(first) > max(second)


def test_margins_that_the_certificate_lacks_are_marked(hullproof):
    points = hullproof.write("p.csv", "0,0,a\n3,4,b\n")
    for options, mark in ((["--margin"], ""), ([], "*")):
        hullproof.certified("separate", points, *options)
        figures_of(hullproof, "certificate.json")
        assert ["“a” and “b”", "separable", f"5{mark}"] in rows_of(hullproof)
        assert ("Not in the certificate" in page_of(hullproof)) == bool(mark)


def test_many_classes_get_a_matrix(hullproof):
    hullproof.certified(
        "separate",
        hullproof.write("p.csv", "".join(f"{k * k},c{k}\n" for k in range(5))),
        "--margin",
    )
    figures_of(hullproof, "certificate.json")
    assert rows_of(hullproof) == [
        ["Class", "c0", "c1", "c2", "c3"],
        *([f"c{j}", *(str(j * j - i * i) for i in range(j))] for j in range(1, 5)),
    ]


@pytest.mark.parametrize("values", [(0, "1e-400"), (2**70, 2**70 + 1), ("1e400", "3e400")])
def test_no_unit_or_offset_spoils_a_picture(hullproof, values):
    hullproof.certified(
        "prove",
        hullproof.write("p.csv", f"{values[0]},{values[0]},a\n{values[1]},{values[1]},b\n"),
    )
    first, second = (
        starts(path)[0]
        for path in paths(figures_of(hullproof, "certificate.json")["hulls"], "points")
    )
    assert min(second[0] - first[0], first[1] - second[1]) > 0.8 * FRAME


def test_every_kind_of_claim_has_a_page(hullproof):
    for sample in (SAMPLES | DATA_SAMPLES | REGION_SAMPLES).values():
        hullproof.write("certificate.json", json.dumps(sample))
        figures_of(hullproof, "certificate.json")
        assert re.fullmatch(r"[A-Z\d“].*\.", answer_of(hullproof))
        assert all(
            line in html.unescape(page_of(hullproof)) for line in hullproof.verify().splitlines()
        )


def test_the_page_stays_light(hullproof):
    points = np.random.default_rng(1).integers(0, 256, (60_000, 5))
    np.save(hullproof.folder / "x.npy", points)
    np.save(hullproof.folder / "y.npy", (points[:, 0] > 100).astype(int))
    hullproof.run("prove", "x.npy", "--labels", "y.npy", "-o", "certificate.json")
    figures_of(hullproof, "certificate.json")
    assert len(page_of(hullproof)) < 500_000 and "all 60000 points, of which" in page_of(hullproof)


@pytest.mark.parametrize(("lines", "cells", "zoom"), [(30, 900, 1), (120, 3600, 2), (400, 2500, 8)])
def test_the_widest_view_that_has_few_enough_cells(hullproof, lines, cells, zoom):
    # The view is the square from −1 to 1, which these lines cut into lines² cells.
    steps = [f"{2 * k - lines}/{lines}" for k in range(1, lines)]
    hidden = layer([[1, 0]] * len(steps) + [[0, 1]] * len(steps), bias=steps * 2)
    total = layer([[1] * 2 * len(steps)], "linear", bias=[-1])
    hullproof.certified("audit", typed_network(hullproof, hidden, total))
    figures_of(hullproof, "certificate.json")
    caption = caption_of(hullproof, "regions")
    assert f"{cells} exact cells" in caption
    assert re.findall(r"magnified (\d+) times", caption) == [str(zoom)] * (zoom > 1)


def test_a_chosen_slice(hullproof):
    hullproof.certified("prove", hullproof.write("p.csv", "0,0,0,a\n1,1,1,a\n2,2,2,a\n0,1,0,b\n"))
    figures_of(hullproof, "certificate.json", "--slice", "2,3,0")
    caption = caption_of(hullproof, "regions")
    assert "plane through row 3, row 4 and row 1, in 3 dimensions" in caption
    assert "indices from 0 are 2, 3, 0" in caption
    for rows, message in (
        ("0,1,2", "one line"),
        ("0,1,4", "4 rows"),
        ("0,1", "three"),
        ("a,b,c", "row numbers"),
    ):
        assert (
            message
            in hullproof.run(
                "report", "certificate.json", "-o", "p.html", "--slice", rows, status=2
            ).stderr
        )


def test_nothing_is_written_for_a_false_certificate_or_over_a_true_one(hullproof):
    hullproof.write(
        "false.json",
        json.dumps(changed(SAMPLES["separation"], ["claims", 0, "bias"], "9")),
    )
    assert "REJECTED" in hullproof.run("report", "false.json", "-o", "page.html", status=1).stderr
    assert not (hullproof.folder / "page.html").exists()
    hullproof.certified("prove", hullproof.write("xor.csv", XOR))
    hullproof.run("report", "certificate.json", "-o", "./certificate.json", status=2)
    hullproof.run("report", "certificate.json", status=2)
    assert "Theorem 2" in hullproof.verify()


def legend_of(figure):
    return ["".join(g.itertext()) for g in figure.iter(f"{SVG}g") if g.get("class") == "entry"]


@pytest.mark.parametrize(
    "names",
    [
        ("x" * 70 + "a", "x" * 70 + "b"),
        ("a b", "a  b"),
        ("a", "\u0430"),
        ("a\x07", "a\u2407"),
        ("ab", "a\u2068b"),
    ],
)
def test_names_that_look_alike_are_told_apart(hullproof, names):
    document = changed(SAMPLES["separation"], ["points", "classes"], list(names))
    figures = figures_of(hullproof, hullproof.write("c.json", json.dumps(document)))
    first, second = (" ".join(name.split()) for name in legend_of(figures["hulls"])[-2:])
    assert first != second and (first + second).isprintable()
    assert len(first) >= len(names[0]) and len(second) >= len(names[1])


def statements_of(hullproof, names, *options):
    document = changed(SAMPLES["separation"], ["points", "classes"], names)
    figures_of(hullproof, hullproof.write("c.json", json.dumps(document)), *options)
    markup = page_of(hullproof).split('<section id="statements">')[1].split("<footer>")[0]
    assert "<i>" not in markup
    return words(markup)


@pytest.mark.parametrize("checker", ["cpp", pytest.param("lean", marks=needs_lean)])
@pytest.mark.parametrize(
    ("name", "shown"),
    [
        *((name, name) for name in ("猫（家养）", "≥65 ans", "µg/m³", "🐈 <i>", "l’été")),
        ("שלום", "\u2068שלום\u2069"),
        ('³"\\u00b3', r"³\"\\u00b3"),
        ("³" * 150, "³" * 100),
    ],
)
def test_statements_have_names_as_typed(hullproof, checker, name, shown):
    assert f'"{shown}' in statements_of(hullproof, [name, "b"], "--checker", checker)


@pytest.mark.parametrize(
    ("names", "shown"),
    [
        (["m", "ｍ\u200b"], r'"\uff4d\u200b"'),
        (["µ", "μ"], r'"\u00b5"'),
        (["a” and class “b", "c"], r'"a\u201d and class \u201cb"'),
        (["a\u202eb", "c"], r'"a\u202eb"'),
    ],
)
def test_a_name_that_could_mislead_keeps_its_escapes(hullproof, names, shown):
    assert shown in statements_of(hullproof, names)


def tags_of(figure):
    """Each name that is written into the plot, with its place."""
    texts = [g[0] for g in figure.iter(f"{SVG}g") if g.get("class") == "tag"]
    return {text.text: (float(text.get("x")), float(text.get("y"))) for text in texts}


@pytest.mark.parametrize("prefix", ["", "the letter "])
def test_26_classes_have_their_names_beside_them_and_few_lines(hullproof, prefix):
    rows = [f"{k % 6},{k // 6},{prefix}{c}\n" for k, c in enumerate(string.ascii_uppercase)]
    hullproof.certified("separate", hullproof.write("p.csv", "".join(rows)))
    figure = figures_of(hullproof, "certificate.json")["hulls"]
    tags, spots = (
        tags_of(figure),
        [tuple(map(float, path[1:-1].split())) for path in paths(figure, "hull")],
    )
    for k, letter in enumerate(string.ascii_uppercase):
        tag = str(k + 1) if prefix else letter
        assert min(spots, key=lambda spot: math.dist(spot, tags[tag])) == spots[k]
        assert (f"{tag}: {prefix}{letter}" if prefix else letter) in legend_of(figure)
    lines = [
        np.array(re.findall(r"[-\d.]+", d), float).reshape(2, 2) for d in paths(figure, "separator")
    ]
    assert 13 <= len(lines) <= 26 and "Of the 325 separators" in caption_of(hullproof, "hulls")
    step = math.dist(*spots[:2])
    for ends in lines:
        nearest = sorted(math.dist(spot, ends.mean(axis=0)) for spot in spots)[:2]
        assert math.dist(*ends) < step and nearest == pytest.approx([step / 2] * 2, abs=0.5)


def test_the_two_classes_of_a_pair_never_share_a_colour(hullproof):
    points = hullproof.write("p.csv", "".join(f"{k},{k * k},0,c{k:02}\n" for k in range(11)))
    hullproof.certified("separate", points)
    document = json.loads((hullproof.folder / "certificate.json").read_text())
    pair = {"first": {"classes": "0"}, "second": {"classes": "10"}}
    document["claims"] = [{"kind": "separation", "weights": "-1 0 0", "bias": "5"} | pair]
    figure = figures_of(hullproof, hullproof.write("c.json", json.dumps(document)))["separator-0"]
    hulls, points = (
        [p.get("fill") for p in figure.iter(f"{SVG}path") if p.get("class") == kind]
        for kind in ("hull", "points")
    )
    assert hulls == points and len(set(points)) == 2


def test_a_used_folder_is_left_with_one_certificates_figures(hullproof):
    hullproof.certified("prove", hullproof.write("xor.csv", XOR))
    earlier = figures_of(hullproof, "certificate.json")
    folder = hullproof.folder / "svg"
    shutil.copy(folder / "regions.svg", folder / "figure-3.svg")
    (folder / "layer-7.svg").write_text("<svg/>")
    hullproof.certified("separate", "xor.csv")
    said = hullproof.run("report", "certificate.json", "--figures", "svg").stdout
    assert sorted(path.stem for path in folder.iterdir()) == ["figure-3", "hulls", "layer-7"]
    assert f"removed {len(earlier) - 1} figures of an earlier report" in said
