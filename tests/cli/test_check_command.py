"""hullproof check: many certificates, and the user's own files."""

import json
from xml.etree import ElementTree

import pytest
from networks import TRICKY, layer, typed_network

POINTS = "0,0,a\n1,0.5,a\n3,3,b\n9,9,c\n"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("x;y;kind\n0;0;a\n1;1/2;a\n3;3;b\n9;9;c\n", None),
        (POINTS.replace("9,9", "7.125,8"), None),
        (
            POINTS.replace("0.5", "0.5000000000000000000001"),
            "on line 2 coordinate 2 is 1/2 in the certificate",
        ),
        (
            POINTS.replace("0.5,a", "0.5,b"),
            'on line 2 the label is "a" in the certificate and "b" in the file',
        ),
        (
            POINTS + "4,4,b\n",
            "the number of points is 3 in the certificate and 4 in the file",
        ),
        (POINTS + "4,4,d\n", "the number of points"),
        (POINTS.replace("9,9,c\n", ""), 'the file has no class "c"'),
        (
            POINTS.replace("\n", ",k\n")
            .replace(",a,k", ",0,a")
            .replace(",b,k", ",0,b")
            .replace(",c,k", ",0,c"),
            "dimensions",
        ),
    ],
)
def test_the_points_must_be_the_files(hullproof, text, reason):
    hullproof.certified("separate", hullproof.write("p.csv", POINTS), "--classes", "a,b")
    result = hullproof.run(
        "check",
        "certificate.json",
        "--data",
        hullproof.write("q.csv", text),
        status=1 if reason else 0,
    )
    last = result.stdout.splitlines()[-1]
    assert last.startswith("REJECTED") and reason in last if reason else last == "VERIFIED"


@pytest.mark.parametrize(
    ("layers", "reason"),
    [
        ([layer([[1, 2], [-1, -2]], bias=[3, -3])], None),
        (
            [layer([[1, 2], [-1, -2]], bias=[3, 3])],
            "unit 2's bias is -3 in the certificate and 3 in the file",
        ),
        ([layer([[1, 0]], "bidirectional", bias=[3])], "unit 1's weight 2 is 2"),
        ([layer([[1, 2], [-1, -2]], "linear", bias=[3, -3])], "activation"),
        ([layer([[1, 2], [-1, -2]], "leaky", bias=[3, -3], slope=0.5)], "slope"),
        ([layer([[1, 2]], bias=[3])], "outputs"),
        ([layer([[1, 2]], "bidirectional", bias=[3]), layer([[1, 1]])], "layers"),
    ],
)
def test_the_network_must_be_the_files(hullproof, layers, reason):
    hullproof.certified(
        "audit", typed_network(hullproof, layer([[1, 2]], "bidirectional", bias=[3]))
    )
    network = typed_network(hullproof, *layers)
    result = hullproof.run(
        "check", "certificate.json", "--network", network, status=1 if reason else 0
    )
    assert (reason or "VERIFIED") in result.stdout.splitlines()[-1]


def test_a_certificate_without_the_part_is_not_about_the_file(hullproof):
    points = hullproof.write("p.csv", POINTS)
    hullproof.certified("separate", points)
    assert (
        "holds no network"
        in hullproof.run(
            "check", "certificate.json", "--network", TRICKY / "hadamard.onnx", status=1
        ).stdout
    )
    hullproof.certified("audit", TRICKY / "hadamard.onnx")
    assert (
        "holds no points"
        in hullproof.run("check", "certificate.json", "--data", points, status=1).stdout
    )


def test_inputs_without_labels(hullproof):
    inputs = hullproof.write("x.csv", "1,2\n3,4\n")
    assert hullproof.certified("eval", TRICKY / "two-relus.onnx", inputs)["outputs"] == [
        ["11"],
        ["25"],
    ]
    hullproof.run("check", "certificate.json", "--data", inputs)
    hullproof.run(
        "check",
        "certificate.json",
        "--data",
        hullproof.write("y.csv", "1,2\n3,5\n"),
        status=1,
    )


def test_many_certificates_and_their_report(hullproof):
    hullproof.run("separate", hullproof.write("p.csv", POINTS), "-o", "good.json.gz")
    odd = hullproof.write('<b> & "\x01".json', "{")
    hullproof.run("check", "good.json.gz", "good.json.gz")
    result = hullproof.run(
        "check", odd.name, "good.json.gz", "--junit", "report.xml", "--json", status=1
    )
    assert [entry["verified"] for entry in json.loads(result.stdout)["certificates"]] == [
        False,
        True,
    ]
    cases = ElementTree.parse(hullproof.folder / "report.xml").findall(".//testcase")
    assert [(case.get("name"), len(case)) for case in cases] == [
        ('<b> & "?".json', 1),
        ("good.json.gz", 0),
    ]
    assert "absent.json" in hullproof.run("check", "absent.json", status=2).stderr
