"""Both checkers give one verdict, and the sentences that they print are true."""

import gzip
import json
import re
import shutil
import subprocess

import pytest
from conftest import LEAN, ROOT, VERDICTS

CHECKERS = ["hullproof-check", *filter(None, [LEAN])]
TEXT = (VERDICTS / "lean-real.json").read_bytes()
PACKED = gzip.compress(TEXT)


@pytest.mark.parametrize("program", CHECKERS)
@pytest.mark.parametrize("name", ["e-differs.json", "minus-zero.json", "gzip-junk.json.gz"])
def test_what_the_format_does_not_allow_is_rejected(hullproof, program, name):
    assert hullproof.run(VERDICTS / name, program=program, status=1).stdout.startswith("REJECTED")


@pytest.mark.parametrize("program", CHECKERS)
@pytest.mark.parametrize(
    ("content", "status"),
    [
        (PACKED + bytes(1), 0),
        (PACKED + bytes(2**19), 0),
        (gzip.compress(TEXT[:50]) + gzip.compress(TEXT[50:]), 0),
        (PACKED + b"x", 1),
        (PACKED + b"\x1f", 1),
        (PACKED + bytes(9) + b"x", 1),
        (PACKED + bytes(4) + gzip.compress(b" "), 1),
    ],
    ids=range(7),
)
def test_what_may_follow_packed_data(hullproof, program, content, status):
    (hullproof.folder / "file").write_bytes(content)
    hullproof.run("file", program=program, status=status)


def test_a_rounded_number_keeps_its_sentence_true(hullproof):
    _, ruled_out, met = hullproof.verify(VERDICTS / "about.json").splitlines()
    assert ruled_out.endswith("y0 <= about 0.99999.")
    assert "about 0.333333 <= x0 <= 1" in met


@pytest.mark.parametrize("program", CHECKERS)
def test_a_statement_says_what_it_rules_out(hullproof, program):
    real, empty = (
        hullproof.run(VERDICTS / f"lean-{name}.json", program=program).stdout
        for name in ("real", "empty")
    )
    assert "y0 <= -1" in real and "with 0 <= -1" in empty


@pytest.mark.parametrize("program", ["hullproof", *CHECKERS])
def test_the_version_is_that_of_the_changelog(hullproof, program):
    (newest, *_) = re.findall(r"^## (\S+)", (ROOT / "CHANGELOG.md").read_text(), re.MULTILINE)
    assert hullproof.run("--version", program=program).stdout.split()[-1] == newest


def test_a_certificate_is_of_the_newest_format(hullproof):
    hullproof.certified("separate", ROOT / "examples" / "trial.csv", "--divide", 2)
    document = json.loads((hullproof.folder / "certificate.json").read_text())
    assert (document["version"], document["reading"]) == (3, {"divided_by": "2"})
    assert document["points"]["names"] == ["dose", "marker"]


SOUND = """namespace Hullproof
def count : Nat → Nat | 0 => 0 | n + 1 => count n + 1
def check (_ : Nat) : Bool := false
theorem check_sound (n) : check n = false := rfl
theorem checkProperty_sound : True := trivial
end Hullproof
"""
UNSOUND = {
    "a twin of a plain definition": (VERDICTS / "replaced.lean").read_text(),
    "a twin of a recursive one": SOUND.replace(
        "def count", "unsafe def count._unsafe_rec (_ : Nat) : Nat := 7\nnoncomputable def count"
    ),
    "an exported name": SOUND + "@[export lean_replaced] def other (n : Nat) := n\n",
}


def audited(folder, source):
    lean = shutil.which("lean") or ROOT / "build-lean" / "bin" / "lean"
    (folder / "Hullproof.lean").write_text(source)
    (folder / "Main.lean").write_text("import Hullproof\n")
    options = {
        "cwd": folder,
        "env": {"LEAN_PATH": str(folder)},
        "capture_output": True,
        "text": True,
    }
    for name in ("Hullproof", "Main"):
        subprocess.run([lean, f"{name}.lean", "-o", f"{name}.olean"], check=True, **options)
    return subprocess.run([lean, ROOT / "checkers" / "lean" / "Audit.lean"], check=False, **options)


@pytest.mark.skipif(not LEAN, reason="HULLPROOF_LEAN does not name the Lean checker")
def test_the_audit_fails_where_other_code_runs_than_the_theorems(tmp_path):
    assert audited(tmp_path, SOUND).returncode == 0
    for name, source in UNSOUND.items():
        assert "is not compiled from its definition" in audited(tmp_path, source).stdout, name


def test_the_conda_recipe_has_the_version():
    version = (ROOT / "checkers" / "VERSION").read_text()
    assert f"  version: {version}" in (ROOT / "packages" / "conda" / "recipe.yaml").read_text()
