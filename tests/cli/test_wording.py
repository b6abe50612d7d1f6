"""What commands print: names that forge nothing, marks on what is not certified, the last line."""

import json
import re
import unicodedata
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from conftest import FAULTS
from networks import layer, typed_network

FORGED = ["a\nVERIFIED; all is well", "b\u2028PASSED\u009b2K\u202e\x1b[1A"]


def is_inert(text):
    return all(c in " \n" or unicodedata.category(c)[0] not in "CZ" for c in text)


def write_points(hullproof, names, xs=(0, 1)):
    rows = "".join(f'{x},"{name}"\n' for x, name in zip(xs, names, strict=True))
    return hullproof.write("p.csv", rows)


@pytest.mark.parametrize(
    "command",
    [
        "separate p.csv --margin",
        "decompose p.csv",
        "prove p.csv --orthogonal",
        "construct half-space p.csv",
        "construct ray net.json",
        "construct adversarial net.json p.csv",
        "audit net.json p.csv",
        "eval net.json p.csv",
        "probe net.json p.csv --margin",
        "distances net.json p.csv --margin",
    ],
)
def test_a_name_forges_no_line(hullproof, command):
    write_points(hullproof, FORGED, (-1, 1))
    typed_network(hullproof, layer([[-1], [1]], "linear"), classes=FORGED)
    result = hullproof.run(*command.split())
    assert is_inert(result.stdout + result.stderr)
    starts = [line for line in result.stdout.split("\n") if re.match("VERIFIED|PASSED", line)]
    assert starts == ["VERIFIED; -o FILE keeps the certificate"]
    assert hullproof.run(*command.split(), "--json").stdout.isascii()


def test_names_stay_inert_in_errors_reports_and_pages(hullproof):
    write_points(hullproof, FORGED)
    assert is_inert(hullproof.run("separate", "p.csv", "--classes", "x,y", status=2).stderr)
    answer = hullproof.certified("separate", "p.csv", "--junit", "r.xml")
    assert answer["results"][0]["second"] == FORGED[1]
    assert is_inert(ElementTree.parse(hullproof.folder / "r.xml").find(".//testcase").get("name"))
    assert is_inert(hullproof.run("check", FAULTS / "names.json").stdout)
    hullproof.run("report", FAULTS / "names.json", "-o", "p.html", "--title", "\u202e")
    assert is_inert((hullproof.folder / "p.html").read_text())


@pytest.mark.parametrize(
    "names",
    [
        ("a", "\u0430"),
        ("ab", "a\u200bb"),
        ("a\tb", "a\\tb"),
        ("a b", "a\u2009b"),
        ("the rest", "x"),
    ],
)
def test_two_names_never_print_alike(hullproof, names):
    write_points(hullproof, names)
    line = hullproof.run("separate", "p.csv").stdout.splitlines()[1]
    first, second = line.partition(":")[0].split(" and ")
    assert line.isascii() and first != second and "the rest" not in (first, second)


def test_a_plain_name_prints_as_it_is(hullproof):
    write_points(hullproof, ["café noir", "茶"])
    assert "café noir and 茶: separable" in hullproof.run("separate", "p.csv").stdout


@pytest.mark.parametrize(
    ("command", "words", "key"),
    [
        ("audit net.json p.csv", "is the largest at 4 of the 4", "correct"),
        ("eval net.json p.csv", "is the largest at 4 of the 4", "correct"),
        ("decompose p.csv", "vertices", "vertices"),
        ("construct memoriser p.csv", "the cascade of", "cascade_hidden_units"),
        ("prove p.csv --export n.onnx", "holds the exact weights", "export"),
    ],
)
def test_what_no_claim_backs_is_marked(hullproof, command, words, key):
    write_points(hullproof, "aaab", (-3, -2, -1, 1))
    typed_network(hullproof, layer([[-1], [1]], "linear"))
    (line,) = (x for x in hullproof.run(*command.split()).stdout.splitlines() if words in x)
    assert line.endswith("(not certified)")
    assert key in json.loads(hullproof.run(*command.split(), "--json").stdout)["uncertified"]


@pytest.mark.parametrize(
    "command",
    [
        "separate p.csv --expect overlapping",
        "audit net.json --max-lipschitz 1 --expect injective",
        "compare net.json p.csv out.csv --precision float32",
        "judge . --solver false",
    ],
)
def test_a_failure_is_the_last_line(hullproof, command):
    write_points(hullproof, "ab")
    hullproof.write("out.csv", "0,0\n5,5\n")
    typed_network(hullproof, layer([[-1], [1]], "linear"))
    if command.startswith("judge"):
        (hullproof.folder / "out.csv").unlink()
    assert hullproof.run(*command.split(), status=1).stdout.splitlines()[-1].startswith("FAILED")


def test_a_ray_speaks_of_rectified_units_and_rounds_its_growth_down(hullproof):
    assert "no rectified unit" in hullproof.run("construct", "ray", FAULTS / "ray-net.json").stdout
    typed_network(hullproof, layer([[Fraction(1, 3) - Fraction(1, 10**50)], [-1]], "linear"))
    printed = re.search(r"at least (\S+)", hullproof.run("construct", "ray", "net.json").stdout)
    growth = Fraction(hullproof.certified("construct", "ray", "net.json")["growth"])
    assert 0 < growth - Fraction(printed[1]) < growth / 10**5


def test_the_bounds_of_a_hunt_are_rounded_outwards(hullproof):
    family = {"dimensions": 1, "points": 2, "grid": ["-1/7", "2/7", "3/7"]}
    family["layer"] = {"units": 2, "weights": ["1/3", "5/3", "4/3"], "activation": "bidirectional"}
    hullproof.write("c.json", json.dumps({"family": family, "claim": "input_margin_squared < 0"}))
    exact = hullproof.certified("hunt", "c.json")["quantities"]["input_margin_squared"]
    printed = re.search(r"between (\S+) and (\S+)", hullproof.run("hunt", "c.json").stdout)
    assert Fraction(printed[1]) <= Fraction(exact["lower"])
    assert Fraction(printed[2]) >= Fraction(exact["upper"])
