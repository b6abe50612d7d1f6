"""The manual's commands print what it shows, and all that it names or links to exists."""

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


def code_in(page):
    """Each span of code, and each line of a block of it that is no output."""
    text = page.read_text().replace("\\\n", " ")
    for language, block in re.findall(r"```(\w*)\n(.*?)```", text, re.DOTALL):
        yield from re.findall(r"^\$ (.*)" if language != "sh" else "(.+)", block, re.MULTILINE)
    prose = re.sub(r"```.*?```", "", text, flags=re.DOTALL)
    yield from re.findall(r"`([^`]+)`", prose) + re.findall(r"^ {4}(\S.*)", prose, re.MULTILINE)


def options_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][\w-]*", text))


def accepted_options(hullproof):
    """By command. Those of `construct` are all of its own commands' options."""

    def below(*words):
        printed = hullproof.run(*words, "--help").stdout
        names = re.findall(r"^  ([\w-]+)", printed.partition("Subcommands:")[2], re.MULTILINE)
        return options_in(printed), names

    own, commands = below()
    accepted = {"": own}
    for command in commands:
        options, names = below(command)
        accepted[command] = options.union(*(below(command, name)[0] for name in names))
    return accepted


#: Other programs that the manual runs, and options of theirs that it names alone.
OTHERS = r"\b(cmake|pip|rattler-build|make|python3|glpsol|venv|ctest)\b"
THEIRS = {"--prefix", "--variant", "--table", "--nnenum", "--lirpa", "--python", "--no-limits"}


def test_each_command_and_option_exists(hullproof):
    accepted = accepted_options(hullproof)
    anywhere = THEIRS.union(*accepted.values())
    for page in PAGES:
        for code in code_in(page):
            if re.search(OTHERS, code):
                continue
            called = re.match(r"[a-z]+(?= |$)", code.removeprefix("hullproof "))
            if called and code.startswith("hullproof "):
                assert called[0] in accepted, f"{page.name}: {code}"
            known = accepted.get(called[0], anywhere) if called else anywhere
            assert options_in(code) <= known, f"{page.name}: {code}"


def test_each_source_file_and_target_exists():
    folders = [path for path in ROOT.iterdir() if not re.match(r"build|dist|\.git", path.name)]
    files = "".join(f"{own}\n" for path in folders for own in path.rglob("*"))
    targets = re.findall(r"^(\w+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    for page in PAGES:
        for code in code_in(page):
            for name in re.findall(
                r"(?<![\w*./-])[\w./-]+\.(?:sh|[ch]pp|lean)\b(?!\.)|tests/\S+\.py", code
            ):
                assert f"/{name}\n" in files, f"{page.name}: {name}"
            for target in re.findall(r"\bmake (\w+)", code):
                assert target in targets, f"{page.name}: {code}"


def test_the_contents_list_each_page():
    listed = re.findall(r"\]\(([\w-]+\.md)\)", (ROOT / "docs" / "README.md").read_text())
    assert sorted([*listed, "README.md"]) == sorted(page.name for page in PAGES[1:])


def test_the_man_page_has_every_command(hullproof):
    listing = hullproof.run("--help").stdout.partition("Subcommands:")[2]
    documented = re.findall(
        r"^\.BI (\w+) ", (ROOT / "docs" / "hullproof.1").read_text(), re.MULTILINE
    )
    assert sorted(documented) == sorted(re.findall(r"^  (\w+)", listing, re.MULTILINE))
