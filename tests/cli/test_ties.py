"""hullproof check --data --network: all that lies between a file and a statement is said."""

import json

import pytest
from conftest import FAULTS
from networks import layer, typed_network


def check(hullproof, *arguments, status=0):
    """The lines of check, on files of the test's folder or else of tests/inputs/faults."""
    paths = [FAULTS / name if (FAULTS / str(name)).is_file() else name for name in arguments]
    return hullproof.run("check", *paths, status=status).stdout.splitlines()


def tie(lines):
    assert lines[-1] == "VERIFIED"
    return lines[-2]


@pytest.mark.parametrize("data", [[], ["--data", "swap.csv"]])
@pytest.mark.parametrize(
    ("names", "status"),
    [({"classes": ["cat", "dog"]}, 1), ({}, 1), ({"classes": ["x", "y"]}, 1)]
    + [({"classes": ["dog", "cat"]}, 0)],
)
def test_outputs_stand_for_the_same_classes(hullproof, data, names, status):
    network = typed_network(hullproof, layer([[1], [-1]], "linear"), **names)
    last = check(hullproof, "swap.json", *data, "--network", network, status=status)[-1]
    assert "classes" in last if status else last == "VERIFIED"


def test_a_network_that_gets_every_point_wrong_is_rejected(hullproof):
    files = ["--data", "swap.csv", "--network", "swap-net.json"]
    assert (
        '"dog" is output 0 in the certificate and 1 in the file'
        in (check(hullproof, "swap.json", *files, status=1)[-1])
    )


def test_clipping_is_said(hullproof):
    lines = check(hullproof, "clip.json", "--data", "clip.csv", "--network", "clip.nnet")
    assert "the points are clipped" in tie(lines) and "within the ranges" in lines[-3]
    assert not any("the same" in line for line in lines[-3:])
    check(hullproof, "clip.json", "--data", "clip.csv", status=1)
    made = hullproof.run("eval", FAULTS / "clip.nnet", FAULTS / "clip.csv", "-o", "made").stdout
    assert "note: the points are clipped" in made and "are clipped" in hullproof.verify("made")


def test_a_dropped_softmax_is_said(hullproof):
    said = tie(check(hullproof, "softmax.json", "--network", "softmax.onnx"))
    assert "Softmax" in said and "the same network" not in said
    hullproof.certified("eval", FAULTS / "softmax.onnx", hullproof.write("x.csv", "5,7\n"))
    assert "the one before its last Softmax" in hullproof.verify()


@pytest.mark.parametrize("copies", [1, 2])
def test_an_omitted_class_is_named(hullproof, copies):
    lines = check(hullproof, *["omit.json"] * copies, "--data", "omit.csv")
    assert sum('the class "c" is left out' in line for line in lines) == copies


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--as", "float32", "--drop-incomplete"], "rounded to float32"),
        (["--divide", 255, "--drop-incomplete"], "divided by 255"),
        (["--drop-incomplete"], "1 incomplete row is left out"),
        (["--ignore", "y"], 'column 2 ("y") is left out'),
    ],
)
def test_the_options_of_reading_are_said(hullproof, options, words):
    hullproof.write("p.csv", "x,y,class\n0.1,0,a\n2,?,a\n1,1,b\n")
    assert any(words in n for n in hullproof.certified("separate", "p.csv", *options)["notices"])
    assert words in tie(check(hullproof, "certificate.json", "--data", "p.csv", *options))


@pytest.mark.parametrize("header", ["x,y,class\n", ""])
def test_a_certificate_cannot_make_the_label_a_coordinate(hullproof, header):
    hullproof.write("p.csv", header + "0,0,0\n1,1,0\n0,1,1\n1,0,1\n")
    hullproof.certified("separate", "p.csv")
    pair = ["certificate.json", FAULTS / "label-as-coordinate.json"]
    for order in 1, -1:
        result = hullproof.run("check", *pair[::order], "--data", "p.csv", "--json", status=1)
        verdicts = [entry["verified"] for entry in json.loads(result.stdout)["certificates"]]
        assert verdicts == [True, False][::order]
    assert "no column is a label" in tie(
        check(hullproof, pair[1], "--data", "p.csv", "--no-labels")
    )


def test_inputs_are_tied_to_all_columns_only_if_none_is_named_as_the_label(hullproof):
    hullproof.write("bare.csv", "0,0,0\n1,1,0\n0,1,1\n1,0,1\n")
    hullproof.certified("eval", FAULTS / "three-inputs.json", "bare.csv")
    assert "no column is a label" in tie(check(hullproof, "certificate.json", "--data", "bare.csv"))
    check(hullproof, "certificate.json", "--data", "xor01.csv", status=1)
    check(hullproof, "certificate.json", "--data", "bare.csv", "--label", 3, status=1)
    check(hullproof, "label-as-coordinate.json", "--data", "xor01.csv", status=1)
