"""Runs the built programs as a user would."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
FAULTS = ROOT / "tests" / "inputs" / "faults"
VERDICTS = ROOT / "tests" / "inputs" / "verdicts"
RELEASED = ROOT / "tests" / "inputs" / "released"
BIN = Path(os.environ.get("HULLPROOF_BIN", ROOT / "build" / "bin"))
#: The checker that `make lean` builds. With it, the tests check small certificates twice.
LEAN = os.environ.get("HULLPROOF_LEAN")
needs_lean = pytest.mark.skipif(not LEAN, reason="HULLPROOF_LEAN does not name the Lean checker")


def is_small(certificate):
    """Under 200 kB, not of sparse points in 100,000 dimensions or more, and with few passes."""
    if certificate.stat().st_size >= 200_000:
        return False
    text = certificate.read_bytes()
    values = sum(map(int, re.findall(rb'"width":\s*(\d+)', text)))
    tightenings = len(re.findall(rb" [tuwx]\d*[ :]", text))
    return tightenings * values**2 < 10_000_000 and not re.search(rb'"dimensions":\s*\d{6}', text)


class Programs:
    def __init__(self, folder):
        self.folder = folder

    def run(self, *arguments, status=0, program="hullproof", **options):
        """Run a program in the test's folder and require an exit status, unless that is None."""
        result = subprocess.run(
            [BIN / program, *map(str, arguments)],
            cwd=self.folder,
            capture_output=True,
            text=True,
            check=False,
            **options,
        )
        assert status in (None, result.returncode), result.stdout + result.stderr
        return result

    def verify(self, certificate="certificate.json"):
        """The statements that the stand-alone checker proves from a certificate."""
        lines = self.run(certificate, program="hullproof-check").stdout.splitlines()
        assert lines[-1] == "VERIFIED"
        if LEAN and is_small(self.folder / certificate):
            assert self.run(certificate, program=LEAN).stdout.endswith("\nVERIFIED\n")
        return "\n".join(lines[:-1])

    def certified(self, *arguments, status=0):
        """The --json answer of a command whose certificate.json the checker has verified."""
        (self.folder / "certificate.json").unlink(missing_ok=True)
        result = self.run(*arguments, "--json", "-o", "certificate.json", status=status)
        self.verify()
        return json.loads(result.stdout)

    def answer(self, *arguments, status=0):
        """The --json answer of a command that may have nothing to certify."""
        return json.loads(self.run(*arguments, "--json", status=status).stdout)

    def write(self, name, text):
        path = self.folder / name
        path.write_text(text)
        return path


@pytest.fixture
def hullproof(tmp_path):
    return Programs(tmp_path)


@pytest.fixture
def real_data():
    """The folder of real data sets and networks, which is not part of the project."""
    folder = Path(os.environ.get("HULLPROOF_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"no real data in {folder}")
    return folder
