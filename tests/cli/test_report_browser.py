"""The report as Chromium and Firefox lay it out, and its saved figures as librsvg draws them."""

import base64
import itertools
import json
import math
import re
import shutil
import string
import subprocess
from xml.etree import ElementTree

import pytest
from browser import DESKTOP, HEIGHT, PHONE
from chromium_tab import chromium_tab
from conftest import Programs
from firefox_tab import firefox_tab
from report_samples import CORNERS, XOR, certify
from test_report import NAMES, figures_of, paths, three_classes

RIGHT_TO_LEFT = ["שלום", "مرحبا (2)", "עולם"]
LONG = "a name that goes on and on, with its only difference at the very end: "
HARD_NAMES = [
    *RIGHT_TO_LEFT,
    LONG + "one",
    LONG + "two",
    "WWWMMM" * 8,
    "线性可分的第一类样本" * 4,
    "线性可分的第二类样本" * 4,
    "שם ארוך מאוד " * 6 + "סוף",
]
COMMANDS = {
    "audit": f"audit {CORNERS}",
    "probe": f"probe {CORNERS} --margin",
    "robust": f"robust {CORNERS} --eps 1/4 --range 0,1",
    "verify": f"verify {XOR} middle.vnnlib",
    "logistic": "logistic @../examples/trial.csv",
    "names": "separate names.csv --one-vs-rest",
    "name pairs": "separate names.csv",
    "letters": "separate letters.csv",
    "stages": "separate stages.csv",
    "outputs": "audit outputs.json",
}
#: Each output is the largest in one direction.
EIGHT_DIRECTIONS = {
    "weights": [[3, 0], [2, 2], [0, 3], [-2, 2], [-3, 0], [-2, -2], [0, -3], [2, -2]],
    "bias": [0] * 8,
    "activation": "linear",
}
TITLE = "<b>it's & co.json"


class Pages:
    """A folder for each page, with its figures in svg/."""

    def __init__(self, folders):
        self.programs = {}
        self.figures = {}
        for name in [*COMMANDS, "markup"]:
            hullproof = self.programs[name] = Programs(folders.mktemp("page"))
            # The first three classes overlap one another, and the others lie apart on a parabola.
            places = [0, 0, 0, *range(1, len(HARD_NAMES) - 2)]
            rows = [
                f'{9 * x + dx},{9 * x * x + dy},{dx * dy},"{label}"\n'
                for x, label in zip(places, HARD_NAMES, strict=True)
                for dx, dy in ((0, 0), (1, 0), (1, 1))
            ]
            hullproof.write("names.csv", "".join(rows))
            letters = enumerate(string.ascii_uppercase)
            hullproof.write("letters.csv", "".join(f"{k},{k * k},{c}\n" for k, c in letters))
            stages = [
                f"{k % 4},{k // 4},Obstructive pulmonary disease at stage {k}\n" for k in range(12)
            ]
            hullproof.write("stages.csv", "".join(stages))
            hullproof.write("outputs.json", json.dumps({"layers": [EIGHT_DIRECTIONS]}))
            if name == "markup":
                hullproof.run("prove", three_classes(hullproof), "--orthogonal", "-o", TITLE)
            else:
                certify(hullproof, COMMANDS[name], TITLE)
            self.figures[name] = figures_of(hullproof, TITLE)

    def __getitem__(self, name):
        return self.programs[name].folder / "page.html"


@pytest.fixture(scope="module", params=[chromium_tab, firefox_tab], ids=["chromium", "firefox"])
def tab(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("profile")) as opened:
        yield opened


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    return Pages(tmp_path_factory)


every_page = pytest.mark.parametrize("name", [*COMMANDS, "markup"])

#: Gives the texts that leave their figure, that run into one another, or that are under 10 px.
SPOILT_LETTERING = """
    const spoilt = [];
    for (const svg of all("figure > svg")) {
        const frame = svg.getBoundingClientRect();
        const size = parseFloat(getComputedStyle(svg).fontSize) * svg.getScreenCTM().a;
        if (size < 10 || frame.right > width) spoilt.push(["small or cut", svg.parentNode.id]);
        const texts = all("text", svg).map((e) => [e.textContent, e.getBoundingClientRect()]);
        texts.forEach(([text, a], k) => {
            if (a.left < frame.left || a.right > frame.right || a.top < frame.top
                || a.bottom > frame.bottom) spoilt.push(["outside", text]);
            for (const [other, b] of texts.slice(0, k)) {
                if (Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2
                    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2)
                    spoilt.push(["collide", text, other]);
            }
        });
    }
    return spoilt;
"""

#: Gives the luminance of the page, and the least contrast of any text, as WCAG 2 defines them.
CONTRAST = """
    const luminance = (colour) => colour.match(/[\\d.]+/g).slice(0, 3)
        .map((v) => v / 255)
        .map((v) => v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4)
        .reduce((sum, v, k) => sum + v * [0.2126, 0.7152, 0.0722][k], 0);
    const behind = (e) => {
        if (e.matches("figure > svg")) return getComputedStyle(e.querySelector(".paper")).fill;
        const colour = getComputedStyle(e).backgroundColor;
        return colour == "rgba(0, 0, 0, 0)" ? behind(e.parentElement) : colour;
    };
    const contrasts = all("body :is(h1, h2, p, li, span, b, dt, dd, th, td, button, summary, text)")
        .map((e) => {
            const ink = getComputedStyle(e)[e.matches("text") ? "fill" : "color"];
            const [a, b] = [ink, behind(e)].map((colour) => luminance(colour) + 0.05);
            return Math.max(a / b, b / a);
        });
    return [[document.body, ...all("figure > svg")].map((e) => luminance(behind(e))),
            Math.min(...contrasts)];
"""

#: Presses each button, and gives the name and the text of what it saves.
SAVE = """
    const saved = [];
    let blob;
    URL.createObjectURL = (made) => { blob = made; return "blob:saved"; };
    HTMLAnchorElement.prototype.click = function () { saved.push([this.download, blob]); };
    all("button").forEach((button) => button.click());
    return Promise.all(saved.map(async ([name, made]) => [name, await made.text()]));
"""

#: Gives the size of two pictures, and their largest difference in the mean of a square of pixels.
COMPARE = """
    const [a, b] = await Promise.all(pictures.map(async (src) => {
        const image = Object.assign(new Image(), {src});
        await image.decode();
        const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
        canvas.drawImage(image, 0, 0);
        // Firefox reads the page's own arrays slowly from a test's script.
        const {data, width, height} = canvas.getImageData(0, 0, image.width, image.height);
        return {data: new Uint8Array(data), width, height};
    }));
    const sums = new Map();
    for (let k = 0; k < a.data.length; ++k) {
        const [x, y] = [(k >> 2) % a.width, (k >> 2) / a.width];
        const square = ((y / side | 0) * a.width + (x / side | 0)) * 4 + k % 4;
        sums.set(square, (sums.get(square) ?? 0) + a.data[k] - b.data[k]);
    }
    return [[a.width, a.height], [b.width, b.height], [...a.data.slice(0, 4)],
            Math.max(...[...sums.values()].map(Math.abs)) / side ** 2];
"""


def test_markup_in_names_stays_text(tab, pages):
    tab.open(pages["markup"])
    title, text, foreign = tab.run("""return [document.title, document.body.innerText,
        all("img, link, iframe, [src], [href]").length
            + performance.getEntriesByType("resource").length]""")
    assert title == TITLE and TITLE in text and foreign == 0
    assert NAMES[0] in text and "a&amp;b ]]> {0} ␇ é" in text


@every_page
@pytest.mark.parametrize("width", [PHONE, DESKTOP])
def test_the_answer_is_on_the_first_screen_and_figures_can_be_read(tab, pages, name, width):
    tab.open(pages[name], width=width)
    assert tab.run("return document.documentElement.scrollWidth") <= width
    assert tab.run("return all('.headline')[0].getBoundingClientRect().bottom") < HEIGHT / 2
    assert tab.run("return all('figure > svg').length") == len(pages.figures[name]) > 0
    assert tab.run(SPOILT_LETTERING, width=width) == []


@every_page
@pytest.mark.parametrize(("width", "media"), [(PHONE, "screen"), (700, "print")])
def test_no_cell_is_out_of_sight_on_a_phone_or_on_paper(tab, pages, name, width, media):
    tab.open(pages[name], width=width, media=media)
    edges = tab.run("return all('td:not(:empty)').map((e) => e.getBoundingClientRect().right)")
    assert min(edges) > 0 and max(edges) <= width
    assert tab.run("return all('.scroll').every((e) => e.scrollHeight <= e.clientHeight)")


@every_page
def test_every_column_is_in_view_on_a_wide_screen(tab, pages, name):
    tab.open(pages[name])
    assert tab.run("return all('.scroll').filter((e) => e.scrollWidth > e.clientWidth).length") == 0


def test_a_table_that_is_cut_off_says_so(tab, pages):
    def notes():
        return tab.run("""await new Promise(requestAnimationFrame);
            await new Promise(requestAnimationFrame);
            return all(".more").filter((e) => e.offsetHeight > 0).map((e) => e.textContent)""")

    tab.open(pages["stages"])
    assert notes() == []
    tab.view(width=720)
    assert notes()[0] == "Scroll the table for more columns."
    tab.open(pages["letters"])
    assert notes() == ["Scroll the table for more rows."]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_swatches_of_a_legend_differ(tab, pages, scheme):
    tab.open(pages["outputs"], scheme=scheme)
    paper, *swatches = tab.run("""
        const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
        return all("#regions .paper, #regions .entry .answer").map((e) => getComputedStyle(e))
            .map((s) => [channels(s.fill), Number(s.fillOpacity), s.stroke]);""")
    assert len({stroke for _, _, stroke in swatches}) == len(swatches) == 8
    if scheme == "dark":
        seen = [
            [share * c + (1 - share) * p for c, p in zip(fill, paper[0], strict=True)]
            for fill, share, _ in swatches
        ]
        assert min(math.dist(*pair) for pair in itertools.combinations([paper[0], *seen], 2)) > 25


def test_names_stay_whole(tab, pages):
    tab.open(pages["name pairs"], width=PHONE)
    legend, headings = tab.run("""return ["#hulls .entry", "tbody th"].map((selector) =>
        all(selector).map((e) => e.textContent.replace(/[\\u2068\\u2069]/g, "")))""")
    assert sorted(legend) == sorted(HARD_NAMES)
    assert len(set(headings)) == len(HARD_NAMES) - 1 and set(headings) < set(HARD_NAMES)
    for width in (PHONE, DESKTOP):
        tab.view(width=width)
        assert tab.run("return all('th div').every((e) => e.scrollWidth <= e.clientWidth)")


def test_right_to_left_names_keep_their_places_in_a_list(tab, pages):
    def in_order():
        places = tab.run(
            """const text = all("#answer p")[1].firstChild;
            return names.map((name) => {
                const range = new Range();
                const start = text.data.indexOf(name);
                range.setStart(text, start);
                range.setEnd(text, start + name.length);
                const {left, right} = range.getBoundingClientRect();
                return [start, left, right];
            })""",
            names=RIGHT_TO_LEFT,
        )
        edges = [edge for _, *sides in sorted(places) for edge in sides]
        return edges == sorted(edges)

    tab.open(pages["names"])
    assert in_order()
    # Without the isolates around the names, the browser would reverse the list.
    tab.run("""const line = all("#answer p")[1];
        line.textContent = line.textContent.replace(/[\\u2068\\u2069]/g, "")""")
    assert not in_order()


def test_a_table_of_26_classes_keeps_its_headings_in_view(tab, pages):
    tab.open(pages["letters"])
    scrolled, seen = tab.run("""
        const box = all(".scroll")[0];
        box.scrollIntoView();
        box.scrollTo(1e4, 1e4);
        const cell = all("td", box).at(-1).getBoundingClientRect();
        const frame = box.getBoundingClientRect();
        const at = (x, y) => document.elementFromPoint(x, y).closest("th")?.textContent;
        return [box.scrollTop,
                [at(cell.x + 5, frame.top + 5), at(frame.left + 5, cell.y + 5)]];""")
    assert scrolled > 0 and seen == ["G", "Z"]
    tab.open(pages["letters"], width=PHONE)
    row, columns = tab.run("""
        const row = all("tbody tr").find((e) => e.firstChild.textContent == "T");
        row.scrollIntoView();
        scrollBy(0, 30);
        return [document.elementFromPoint(20, 5).closest("th")?.textContent,
                all("td", row).map((e) => getComputedStyle(e, "::before").content
                    .replace("attr(data-column)", `"${e.dataset.column}"`))];""")
    assert row == "T" and columns == [f'"{letter}"' for letter in "ABCDEFG"]


def test_folded_statements_open_and_print(tab, pages):
    statements = pages.programs["audit"].verify(TITLE).splitlines()

    def shown():
        text = tab.run("return document.body.innerText")
        return sum(line in text for line in statements)

    tab.open(pages["audit"])
    assert shown() == 0
    tab.view(media="print")
    assert shown() == len(statements)
    tab.view()
    tab.run("all('summary')[0].click()")
    assert shown() == len(statements)


@pytest.mark.parametrize("name", ["names", "verify", "probe"])
def test_the_page_follows_dark_mode_but_not_on_paper(tab, pages, name):
    tab.open(pages[name])
    for scheme, media in (("light", "screen"), ("dark", "screen"), ("dark", "print")):
        tab.view(scheme=scheme, media=media)
        papers, contrast = tab.run(CONTRAST)
        assert max(papers) < 0.02 if (scheme, media) == ("dark", "screen") else min(papers) == 1
        assert contrast >= 4.5


def compared(tab, for_librsvg, for_browser):
    png = subprocess.check_output(["rsvg-convert"], input=for_librsvg.encode())
    pictures = [
        f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
        for kind, data in (("png", png), ("svg+xml", for_browser))
    ]
    return tab.run(COMPARE, pictures=pictures, side=24)


@pytest.mark.parametrize("name", ["names", "verify", "audit", "letters"])
def test_a_saved_figure_looks_the_same_in_a_second_renderer(tab, pages, tmp_path, name):
    if not shutil.which("rsvg-convert"):
        pytest.skip("no rsvg-convert on PATH")
    tab.open(pages[name], scheme="dark")
    saved = tab.run(SAVE)
    assert [file for file, _ in saved] == [f"{figure}.svg" for figure in pages.figures[name]]
    # The report's own policy lets it load no picture.
    (tmp_path / "blank.html").touch()
    tab.open(tmp_path / "blank.html")
    for (file, text), figure in zip(saved, pages.figures[name].values(), strict=True):
        assert paths(ElementTree.fromstring(text), "points") == paths(figure, "points")
        written = (pages[name].parent / "svg" / file).read_bytes()
        size, other_size, corner, difference = compared(tab, text, written)
        assert size == other_size and corner == [255] * 4 and difference < 10, file
        # The comparison would notice a figure that has lost its lettering.
        assert compared(tab, re.sub("<text.*?</text>", "", text), written)[-1] > 10
