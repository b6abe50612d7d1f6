"""Certificates that a released version wrote still check, whole."""

import json

import pytest
from conftest import ROOT
from reference_checker import Reference, holds

KEPT = sorted((ROOT / "tests" / "inputs" / "released").glob("*/*.json"))


@pytest.mark.parametrize("path", KEPT, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_it_is_verified(hullproof, path):
    document = json.loads(path.read_text())
    given = sum(key in document for key in ("points", "network"))
    assert len(hullproof.verify(path).splitlines()) == given + len(document["claims"])
    assert hullproof.run("check", path).stdout.endswith("VERIFIED\n")
    assert holds(document)


def test_every_kind_of_version_1_is_kept():
    kept = {claim["kind"] for path in KEPT for claim in json.loads(path.read_text())["claims"]}
    assert kept == {name[6:] for name in vars(Reference) if name.startswith("claim_")}
