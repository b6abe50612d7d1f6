"""hullproof-check-lean as a program. `verdicts` runs it on each mutation."""

import gzip
import json
import re

import pytest
from conftest import LEAN, ROOT
from sample_certificates import SAMPLES, changed
from test_checker import GOOD, HOSTILE
from test_checker_mutations import EVERY_SAMPLE
from test_released_certificates import KEPT

SOURCE = ROOT / "checkers" / "lean" / "Hullproof"
#: Only the C++ checker has limits on time and memory.
TOO_COSTLY = {"sparse product", "long bound", "many outputs"}
needs_lean = pytest.mark.skipif(not LEAN, reason="HULLPROOF_LEAN does not name the Lean checker")


def lines(hullproof, document):
    hullproof.write("certificate.json", json.dumps(document))
    return hullproof.run("certificate.json", program=LEAN).stdout.splitlines()


def test_the_meaning_is_short_and_stands_alone():
    text = (SOURCE / "Meaning.lean").read_text()
    assert len(text.splitlines()) <= 500
    assert not re.search(r"^import", text, re.MULTILINE)


def test_both_checkers_know_the_same_kinds_and_each_has_a_sample():
    lean = re.findall(r'\("(\w+)", (\d), \w+\)', (SOURCE / "Checker.lean").read_text())
    cpp = re.findall(r'\{"(\w+)", \{\w+, (\d)\}\}', (ROOT / "checkers/src/check.cpp").read_text())
    sampled = {claim["kind"] for sample in EVERY_SAMPLE.values() for claim in sample["claims"]}
    assert sorted(lean) == sorted(cpp)
    assert sampled == {kind for kind, _ in lean}


def test_the_manual_names_theorems_that_exist():
    proofs = "".join(path.read_text() for path in (SOURCE / "Paper").glob("*.lean"))
    pattern = r"((?:theorem|proposition|equation)_\w+)"
    named = re.findall(f"`{pattern}`", (ROOT / "docs" / "statements.md").read_text())
    assert named and set(named) == set(re.findall(f"theorem {pattern}", proofs))


@needs_lean
def test_a_statement_is_worded_from_its_values(hullproof):
    assert lines(hullproof, SAMPLES["margin"]) == [
        'Given: 4 points in 2 dimensions, of class "a", class "b".',
        'The hulls of class "a" and of class "b" are disjoint, at a squared distance from 4 to 4.',
        "VERIFIED",
    ]


@needs_lean
def test_how_the_files_were_read_is_marked_as_not_checked(hullproof):
    document = changed(SAMPLES["margin"], ["points", "omitted"], ["c"])
    document |= {"version": 2, "reading": {"divided_by": "255"}}
    assert lines(hullproof, document)[1] == (
        'Not checked, on how the files were read: divided_by 255, class "c" left out.'
    )


@needs_lean
def test_a_long_bound_is_rounded_outwards(hullproof):
    document = changed(SAMPLES["margin"], ["claims", 0, "lower"], f"{4 * 10**20 - 1}/{10**20}")
    document = changed(document, ["claims", 0, "upper"], f"{10**21 - 1}/{10**20}")
    assert "from about 3.99999e0 to about 1.000000e1." in lines(hullproof, document)[1]


@needs_lean
def test_released_certificates_and_samples_are_verified(hullproof):
    samples = [
        hullproof.write(f"{k}.json", json.dumps(document))
        for k, document in enumerate(EVERY_SAMPLE.values())
    ]
    output = hullproof.run(*KEPT, *samples, program=LEAN).stdout
    assert output.endswith(f"== all {len(KEPT) + len(samples)} certificates\nVERIFIED\n")


@needs_lean
@pytest.mark.parametrize("name", sorted(HOSTILE.keys() - TOO_COSTLY))
def test_a_malformed_file_is_rejected(hullproof, name):
    content, _ = HOSTILE[name]
    (hullproof.folder / "file").write_bytes(
        content.encode() if isinstance(content, str) else content
    )
    [line] = hullproof.run("file", program=LEAN, status=1).stdout.splitlines()
    assert line.startswith("REJECTED: ")


@needs_lean
def test_gzip_is_known_by_its_bytes(hullproof):
    (hullproof.folder / "packed").write_bytes(gzip.compress((GOOD + " " * 2**20).encode(), 0))
    assert hullproof.run("packed", program=LEAN).stdout.endswith("VERIFIED\n")


@needs_lean
def test_a_missing_file_or_no_file_is_no_success(hullproof):
    assert "cannot read" in hullproof.run("absent", program=LEAN, status=1).stdout
    assert "Usage" in hullproof.run(program=LEAN, status=2).stderr
    assert "Usage" in hullproof.run("--help", program=LEAN).stdout


@needs_lean
def test_an_unknown_kind_is_not_supported(hullproof):
    hullproof.write("file", GOOD.replace('"separation"', '"later"'))
    assert "not supported" in hullproof.run("file", program=LEAN, status=1).stdout


@needs_lean
def test_a_hashing_width_is_checked_up_to_its_limit(hullproof):
    def of_width(width):
        return changed(EVERY_SAMPLE["sparse points"], ["points", "dimensions"], width)

    assert lines(hullproof, of_width(2**20))[-1] == "VERIFIED"
    hullproof.write("file", json.dumps(of_width(2**24 + 1)))
    assert "not supported" in hullproof.run("file", program=LEAN, status=1).stdout


@needs_lean
def test_a_class_name_cannot_pass_for_a_verdict(hullproof):
    document = changed(SAMPLES["separation"], ["points", "classes", 0], "\nVERIFIED\n\x1b[2J")
    given, _, _ = lines(hullproof, document)
    assert r'"\u{a}VERIFIED\u{a}\u{1b}[2J"' in given


def test_no_line_is_longer_than_those_of_the_other_sources():
    sources = (ROOT / "checkers" / "lean").rglob("*.lean")
    lengths = {path.name: max(map(len, path.read_text().splitlines())) for path in sources}
    assert [name for name, length in lengths.items() if length > 100] == []
