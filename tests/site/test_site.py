"""The site that `make manual` has built."""

import json
import re
from pathlib import Path
from urllib.parse import unquote

ROOT = Path(__file__).resolve().parents[2]
SITE = ROOT / "build" / "manual"


def test_the_menu_has_the_contents_in_their_order():
    listed = re.findall(r"^- \[(.*?)\]", (ROOT / "docs" / "README.md").read_text(), re.MULTILINE)
    listed.insert(listed.index("Python") + 1, "Python reference")
    menu = re.findall(r'toctree-l1"><a [^>]*>(.*?)</a>', (SITE / "index.html").read_text())
    assert menu == listed


def test_each_link_leads_somewhere_and_nothing_is_fetched():
    pages = {page: page.read_text() for page in SITE.rglob("*.html")}
    for page, text in pages.items():
        assert not re.search(r'<(script|link|img) [^>]*"https?:', text), page
        for path, anchor in re.findall(
            r'(?:href|src)="([^"#:?]*)(?:\?[^"#]*)?(?:#([^"]*))?"', text
        ):
            target = (page.parent / unquote(path)).resolve() if path else page
            assert target.exists(), f"{page}: {path}"
            assert not anchor or f'id="{anchor}"' in pages[target], f"{page}: {path}#{anchor}"


def test_the_search_finds_pages_and_each_public_name():
    script = (SITE / "searchindex.js").read_text()
    index = json.loads(script[script.index("{") : script.rindex("}") + 1])
    assert "docs/logistic" in {index["docnames"][k] for k in index["terms"]["quasi"]}
    package = (ROOT / "python" / "hullproof" / "__init__.py").read_text()
    public = re.findall(r'"(\w+)"', package.partition("__all__")[2].partition("]")[0])
    found = {entry[-1] for entry in index["objects"]["hullproof"]}
    assert {*public, "CascadeClassifier"} - found <= {"construct"}
