"""separate, decompose and prove on data sets whose answers are known."""

import json
from fractions import Fraction
from pathlib import Path

import pytest
from conftest import ROOT

FASHION = Path("/usr/share/datasets/fashion-mnist")
MOST_PARTS = {
    "iris.data": 4,
    "ionosphere.data": 3,
    "banknote.csv": 4,
    "glass.data": 11,
    "seeds_dataset.txt": 4,
}


def files(real_data):
    for name, facts in json.loads((real_data / "points" / "expected.json").read_text()).items():
        yield name, [real_data / "points" / name, *facts["options"]], facts


@pytest.mark.parametrize("options", [["--margin"], ["--as", "float64"]])
def test_every_pair(hullproof, real_data, options):
    for name, data, facts in files(real_data):
        answer = hullproof.certified("separate", *data, *options)
        for key in "points", "dimensions", "classes":
            assert answer[key] == facts[key], name
        overlapping = {frozenset(pair) for pair in facts["overlapping"]}
        assert len(answer["results"]) == facts["classes"] * (facts["classes"] - 1) // 2
        for result in answer["results"]:
            meets = frozenset((result["first"], result["second"])) in overlapping
            assert result["verdict"] == ("overlapping" if meets else "separable"), name
            if "--margin" in options and not meets:
                assert result["margin_squared"]["lower"] == result["margin_squared"]["upper"]


def test_tricky_files(hullproof, real_data):
    folder = real_data / "tricky"
    expected = json.loads((folder / "expected.json").read_text())
    for name in (name for name in expected if name.endswith(".csv")):
        (typed,) = hullproof.certified("separate", folder / name, "--margin")["results"]
        (rounded,) = hullproof.certified("separate", folder / name, "--as", "float64")["results"]
        assert typed["verdict"] == expected[name]["verdict"], name
        assert rounded["verdict"] == expected[name]["verdict_as_float64"], name
        if "margin_squared" in expected[name]:
            margin = Fraction(typed["margin_squared"]["upper"])
            assert margin == Fraction(expected[name]["margin_squared"])


def test_every_file_is_proved(hullproof, real_data):
    for name, data, facts in files(real_data):
        effort = 0 if facts["points"] > 2000 else 1
        answer = hullproof.certified("prove", *data, "--effort", effort)
        assert answer["verdict"] == ("separated" if facts["disjoint"] else "not-disjoint"), name
        if name in MOST_PARTS:
            assert answer["parts"] <= MOST_PARTS[name], name
        hullproof.run("check", "certificate.json", "--data", *data)


def test_few_parts_for_the_training_rows_of_pendigits(hullproof, real_data):
    lines = (real_data / "points" / "pendigits.csv").read_text().splitlines(keepends=True)
    assert (
        hullproof.certified("prove", hullproof.write("train.csv", "".join(lines[:7495])))["parts"]
        <= 17
    )


def test_few_parts_for_two_spirals(hullproof):
    assert (
        hullproof.certified("decompose", ROOT / "cases" / "two-spirals" / "points.csv")["parts"]
        <= 26
    )


def test_iris_is_settled(hullproof, real_data):
    answer = hullproof.certified("decompose", real_data / "points" / "iris.data", "--minimal")
    assert (answer["parts"], answer["lower_bound"]) == (4, 4)


@pytest.mark.skipif(not FASHION.is_dir(), reason="dataset-fashion-mnist is not installed")
@pytest.mark.parametrize(
    ("classes", "verdict"),
    [
        ("1,8", "separable"),
        ("0,6", "overlapping"),
        ("0,3", "overlapping"),
        ("7,9", "overlapping"),
    ],
)
def test_fashion(hullproof, classes, verdict):
    images, labels = (
        FASHION / "train-images-idx3-ubyte.gz",
        FASHION / "train-labels-idx1-ubyte.gz",
    )
    answer = hullproof.certified("separate", images, "--labels", labels, "--classes", classes)
    assert [result["verdict"] for result in answer["results"]] == [verdict]
