"""Verdicts on random models with every ending, Cast and layout, judged by onnxruntime."""

import json
import os
import subprocess
from pathlib import Path

from conftest import BIN
from networks import peer_python


def test_onnxruntime_contradicts_no_verdict(tmp_path):
    count = int(os.environ.get("HULLPROOF_MODELS", "147"))
    script = Path(__file__).with_name("peer_verdicts.py")
    command = [peer_python(), script, BIN / "hullproof", str(count)]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    counts = json.loads(result.stdout)
    assert counts.get("undecided in reals", 0) < count / 50
    for verdict in ("holds in reals", "violated in reals", "holds in floats", "violated in floats"):
        assert counts[verdict] > count / 20, counts


def test_onnxruntime_contradicts_no_verdict_through_curves(tmp_path):
    count = int(os.environ.get("HULLPROOF_MODELS", "124"))
    script = Path(__file__).with_name("peer_curves.py")
    command = [peer_python(), script, tmp_path, "verdicts", str(count), BIN / "hullproof"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    counts = json.loads(result.stdout)
    for verdict in ("holds in reals", "violated in reals", "holds in floats"):
        assert counts[verdict] > 0.8 * count, (counts, result.stderr)
