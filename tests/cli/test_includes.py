"""The layers of the library, and the line around its public headers."""

import subprocess
import sys

import pytest
from conftest import ROOT


def faults(root):
    script = ROOT / ".ci" / "includes.py"
    result = subprocess.run([sys.executable, script, root], capture_output=True, text=True)
    assert result.returncode == (1 if result.stderr else 0)
    return result.stderr


def test_the_sources_keep_to_their_layers():
    assert faults(ROOT) == ""


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        ("lib/hullproof/model/a.cpp", '"hullproof/exact/b.hpp"', None),
        ("lib/hullproof/exact/a.cpp", '"hullproof/model/b.hpp"', "of a later layer"),
        ("lib/hullproof/jobs/a.cpp", "<hullproof/hullproof.hpp>", "of a later layer"),
        ("lib/hullproof/exact/a.cpp", '"../model/b.hpp"', "start the path"),
        ("lib/hullproof/new/a.cpp", '"hullproof/run/b.hpp"', "new has no place"),
        ("lib/hullproof/model/public.hpp", '"hullproof/run/b.hpp"', "public-headers.txt lacks"),
        ("cmake/public-headers.txt", "gone.hpp", "gone.hpp is public, and must stay"),
        ("include/hullproof/hullproof.hpp", "<vector>", "model/public.hpp is installed, but"),
        ("checkers/src/a.cpp", '"hullproof/run/b.hpp"', "shares no source"),
    ],
)
def test_a_stray_include_is_found(tmp_path, source, target, message):
    files = {
        "cmake/public-headers.txt": "model/public.hpp",
        "include/hullproof/hullproof.hpp": '#include "hullproof/model/public.hpp"',
        "lib/hullproof/model/public.hpp": "",
    }
    for name, text in (files | {source: f"#include {target}\n"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert message in faults(tmp_path) if message else faults(tmp_path) == ""
