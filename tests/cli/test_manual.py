"""The manual's commands print what it shows, and its links lead somewhere."""

import re
import shutil

import pytest
from conftest import BIN, LEAN, ROOT
from transcripts import matches, replay

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```console" in page.read_text()], ids=lambda page: page.name
)
def test_the_output_is_real(page, tmp_path):
    if page.name == "lean.md" and not LEAN:
        pytest.skip("HULLPROOF_LEAN is not set")
    for name in "cases", "conjectures", "examples":
        shutil.copytree(ROOT / name, tmp_path / name)
    (tmp_path / "build").mkdir()
    (tmp_path / "build" / "bin").symlink_to(BIN)
    replay(page, tmp_path, with_scripts=page.name == "tutorials.md")


def test_only_the_marked_text_may_differ():
    assert matches("... parts\n", "24 parts\n")
    assert not matches("... parts\n", "more\n24 parts\n")
    assert not matches("24 parts\n", "25 parts\n")
    assert matches("lines 2, 3: 1/2 (0.5)\n", "line 4: about 0.7\n", numbers_vary=True)
    assert not matches("exit 1\n", "exit 0\n", numbers_vary=True)
    assert not matches("2 robust\n", "2 broken\n", numbers_vary=True)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links():
    for page in [*PAGES, *ROOT.glob("cases/**/README.md")]:
        for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page}: {path}"
            assert not anchor or anchor in anchors(target), f"{page}: {path}#{anchor}"


def test_the_man_page_has_every_command(hullproof):
    listing = hullproof.run("--help").stdout.partition("Subcommands:")[2]
    documented = re.findall(
        r"^\.BI (\w+) ", (ROOT / "docs" / "hullproof.1").read_text(), re.MULTILINE
    )
    assert sorted(documented) == sorted(re.findall(r"^  (\w+)", listing, re.MULTILINE))
