"""Certificates that a released version wrote still check, whole."""

import json
import re

import pytest
from conftest import ROOT
from reference_checker import holds

KEPT = sorted((ROOT / "tests" / "inputs" / "released").glob("*/*.json"))


@pytest.mark.parametrize("path", KEPT, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_it_is_verified(hullproof, path):
    document = json.loads(path.read_text())
    given = sum(key in document for key in ("points", "network", "graph", "reading"))
    assert len(hullproof.verify(path).splitlines()) == given + len(document["claims"])
    assert hullproof.run("check", path).stdout.endswith("VERIFIED\n")
    assert holds(document)


@pytest.mark.parametrize("version", [1, 2])
def test_every_kind_of_a_released_version_is_kept(version):
    table = (ROOT / "checkers" / "src" / "check.cpp").read_text()
    kinds = set(re.findall(rf'\{{"(\w+)", \{{\w+, {version}\}}\}}', table))
    documents = [json.loads(path.read_text()) for path in KEPT]
    own = [document for document in documents if document["version"] == version]
    assert kinds and kinds <= {claim["kind"] for document in own for claim in document["claims"]}
