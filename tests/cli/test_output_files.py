"""No output replaces an input or another output, and a bad path is found before the search."""

import json
import os
import subprocess

import pytest
from conftest import BIN, ROOT
from networks import layer, typed_network

POINTS = "0,a\n1,b\n"


@pytest.fixture
def files(hullproof):
    """A folder with an input of each kind."""
    hullproof.write("p.csv", POINTS)
    hullproof.write("y.txt", "a\nb\n")
    hullproof.write("out.csv", "0\n1\n")
    hullproof.write("c.json", (ROOT / "conjectures" / "pairwise-is-separable.json").read_text())
    typed_network(hullproof, layer([[1]]))
    hullproof.run("prove", "p.csv", "-o", "hulls.svg")
    (hullproof.folder / "suite").mkdir()
    hullproof.write("suite/one.csv", POINTS)
    (hullproof.folder / "soft").symlink_to("p.csv")
    (hullproof.folder / "dangling").symlink_to("new")
    (hullproof.folder / "here").symlink_to(".")
    os.link(hullproof.folder / "p.csv", hullproof.folder / "hard")
    return hullproof


def contents(folder):
    paths = [*folder.iterdir(), *(folder / "suite").iterdir()]
    return {path: path.is_file() and path.read_bytes() for path in paths}


@pytest.mark.parametrize(
    "command",
    [
        "separate p.csv -o p.csv",
        "separate p.csv -o soft",
        "separate soft -o hard",
        "separate p.csv --junit here/suite/../p.csv",
        "separate out.csv --labels y.txt -o y.txt",
        "separate p.csv -o new --junit here/new",
        "separate p.csv -o new --junit dangling",
        "separate p.csv -o - --junit -",
        "separate p.csv -o - --json",
        "prove p.csv --export p.csv",
        "prove p.csv -o new --export new",
        "construct ray net.json --export net.json",
        "audit net.json --data p.csv --junit p.csv",
        "eval net.json p.csv -o net.json",
        "compare net.json p.csv out.csv --precision float32 -o out.csv",
        "orthogonalize hulls.svg -o hulls.svg",
        "check hulls.svg --junit hulls.svg",
        "check hulls.svg --network net.json --junit net.json",
        "hunt c.json --instance c.json",
        "report hulls.svg --figures here",
        "report hulls.svg --figures new -o new/hulls.svg",
        "report hulls.svg --figures new -o new",
        "judge suite --solver false --failures here/suite",
        "judge suite --solver false --junit suite/one.csv",
    ],
)
def test_a_path_that_is_taken_is_refused(files, command):
    before = contents(files.folder)
    message = files.run(*command.split(), status=2).stderr
    assert any(words in message for words in ("would replace", "same file", "standard output"))
    assert contents(files.folder) == before


def test_the_file_on_standard_input_is_an_input(files):
    with (files.folder / "p.csv").open() as stream:
        files.run("separate", "-", "-o", "p.csv", stdin=stream, status=2)
    assert (files.folder / "p.csv").read_text() == POINTS


@pytest.mark.parametrize("path", ["p.csv/x", "/proc/x"])
@pytest.mark.parametrize(
    "start",
    [
        "separate absent -o",
        "separate absent --junit",
        "prove absent --export",
        "hunt absent --instance",
        "report absent --figures",
        "judge absent --solver false --failures",
    ],
)
def test_an_unwritable_path_is_found_before_anything_is_read(files, start, path):
    message = files.run(*start.split(), path, status=2).stderr
    assert path in message and "absent" not in message


@pytest.mark.parametrize("path", ["suite", "nowhere/x", ""])
def test_a_folder_is_no_file(files, path):
    assert "cannot write" in files.run("separate", "absent", "-o", path, status=2).stderr


def test_a_page_may_go_into_the_new_folder_of_its_figures(files):
    files.run("report", "hulls.svg", "--figures", "a/b", "-o", "a/b/page.html")
    assert {"page.html", "hulls.svg"} <= set(os.listdir(files.folder / "a" / "b"))


def test_a_dash_is_standard_output(files):
    result = files.run("separate", "p.csv", "-o", "-")
    assert json.loads(result.stdout)["claims"] and "VERIFIED" in result.stderr
    assert files.run("check", "-", input=result.stdout).stdout.endswith("VERIFIED\n")
    assert not (files.folder / "-").exists()


@pytest.mark.parametrize("ending", ["/dev/stderr 2>>log", "/dev/fd/5 5>>log", "log 2>>log"])
def test_a_log_is_added_to(files, ending):
    log = files.write("log", "earlier\n")
    command = f"'{BIN}/hullproof' separate p.csv --junit {ending}"
    subprocess.run(command, shell=True, cwd=files.folder, check=True, capture_output=True)
    assert log.read_text().startswith("earlier\n<?xml")


def test_a_write_follows_a_link_keeps_the_mode_and_leaves_no_draft(files):
    files.write("new", "older").chmod(0o600)
    before = set(os.listdir(files.folder))
    files.run("separate", "p.csv", "-o", "dangling")
    files.verify("new")
    assert (files.folder / "new").stat().st_mode & 0o777 == 0o600
    assert set(os.listdir(files.folder)) == before
