"""The HTML report: its figures as XML, and the page as a browser builds it."""

import html
import json
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import ROOT
from exact_networks import XOR
from sample_certificates import SAMPLES, changed

SVG = "{http://www.w3.org/2000/svg}"
NAMES = [
    '</svg><img src=x onerror="document.title=1">',
    "a&amp;b ]]> {0} \x07 é",
    "plain",
]

# Runs inside the page, presses each button, and leaves what it saw in a last element.
PROBE = """<script>
const blobs = [];
const downloads = [];
URL.createObjectURL = (blob) => { blobs.push(blob); return "blob:saved"; };
HTMLAnchorElement.prototype.click = function () { downloads.push(this.download); };
document.querySelectorAll("button").forEach((button) => button.click());
Promise.all(blobs.map((blob) => blob.text())).then((saved) => {
  const outside = (text) => {
    const [box, frame] = [text, text.closest("svg")].map((e) => e.getBoundingClientRect());
    return box.width > 0 && (box.left < frame.left || box.bottom > frame.bottom);
  };
  const seen = {
    title: document.title,
    text: document.body.innerText,
    foreign: document.querySelectorAll("img, link, iframe, [src], [href]").length,
    fetched: performance.getEntriesByType("resource").length,
    sizes: [...document.querySelectorAll("figure > svg")].map((e) => e.clientWidth),
    cut: [...document.querySelectorAll("svg text")].filter(outside).length,
    overflow: document.documentElement.scrollWidth > innerWidth,
    downloads,
    saved,
  };
  document.body.appendChild(document.createElement("output")).textContent = JSON.stringify(seen);
});
</script>"""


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


def test_the_page_in_a_browser(hullproof):
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("no chromium on PATH")
    name = "<b>it's & co.json"
    hullproof.run("prove", three_classes(hullproof), "--orthogonal", "-o", name)
    figures = figures_of(hullproof, name)
    assert {
        "hulls",
        "separator-2",
        "regions",
        "layer-0",
        "read-out-2",
        "distances",
    } <= set(figures)
    probed = hullproof.write("probed.html", page_of(hullproof) + PROBE)
    flags = (
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync --window-size=1200,900 "
        "--virtual-time-budget=5000 --dump-dom"
    )
    command = [
        chromium,
        *flags.split(),
        f"--user-data-dir={hullproof.folder / 'profile'}",
        *["--no-sandbox"] * (os.geteuid() == 0),
        probed.as_uri(),
    ]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    seen = json.loads(html.unescape(re.search("<output>(.*)</output>", dom, re.DOTALL)[1]))

    assert seen["title"] == name and name in seen["text"]
    assert NAMES[0] in seen["text"] and "a&amp;b ]]> {0} ␇ é" in seen["text"]
    assert "Theorem 11 holds here" in seen["text"]
    assert seen["foreign"] == seen["fetched"] == seen["cut"] == 0 and not seen["overflow"]
    assert len(seen["sizes"]) == len(figures) and min(seen["sizes"]) > 300
    assert seen["downloads"] == [f"{name}.svg" for name in figures]
    for saved, figure in zip(seen["saved"], figures.values(), strict=True):
        assert paths(ElementTree.fromstring(saved), "points") == paths(figure, "points") != []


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
        assert f">separable{mark}</td><td>5</td><td>25</td>" in page_of(hullproof)
        assert ("Not in the certificate" in page_of(hullproof)) == bool(mark)


def test_many_classes_get_a_matrix(hullproof):
    hullproof.certified(
        "separate",
        hullproof.write("p.csv", "".join(f"{k * k},c{k}\n" for k in range(5))),
        "--margin",
    )
    figures_of(hullproof, "certificate.json")
    assert re.findall(r'title="squared: \d+">(\d+)<', page_of(hullproof)) == [
        str(j * j - i * i) for j in range(5) for i in range(j)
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
    assert second[0] - first[0] > 400 and first[1] - second[1] > 400


def test_every_kind_of_claim_has_a_page(hullproof):
    for sample in SAMPLES.values():
        hullproof.write("certificate.json", json.dumps(sample))
        assert figures_of(hullproof, "certificate.json")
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


def test_a_chosen_slice(hullproof):
    hullproof.certified("prove", hullproof.write("p.csv", "0,0,0,a\n1,1,1,a\n2,2,2,a\n0,1,0,b\n"))
    figures_of(hullproof, "certificate.json", "--slice", "2,3,0")
    assert "plane through rows 2, 3 and 0, in 3 dimensions" in page_of(hullproof)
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


def test_names_that_start_alike_are_told_apart(hullproof):
    hullproof.certified("separate", hullproof.write("p.csv", f"0,{'x' * 70}a\n1,{'x' * 70}b\n"))
    hullproof.run("report", "certificate.json", "--figures", "figures")
    legend = (hullproof.folder / "figures" / "hulls.svg").read_text()
    assert "0: xxx" in legend and "1: xxx" in legend
