"""The ways in which a property is written, and the messages for one that cannot be read."""

import gzip

import pytest
from test_verify import absolute, verify

HEAD = "".join(f"(declare-const {name} Real)\n" for name in ("X_0", "X_1", "Y_0", "Y_1"))
BOX = "(assert (>= X_0 -1))\n(assert (<= X_0 1))\n(assert (>= X_1 0))\n(assert (<= X_1 1))\n"
SECOND = """(vnnlib-version <2.0>)
(declare-network N
  (declare-input X float32 [1, 2])
  (declare-output Y float32 [1, 2]))
(assert (and (>= X[0, 0] -1.0) (<= X[0,0] 1.0) (>= X[0,1] 0.0) (<= X[0,1] 1.0)))
"""
READINGS = [
    (HEAD + BOX + "(assert (>= Y_0 2.0000000000000000000001))", "holds"),
    (HEAD + BOX + "(assert (>= Y_0 0.2e1)) ; met at a corner\n(check-sat)", "violated"),
    (HEAD + BOX + "(assert (> (- Y_0 X_1) (* 1 Y_1)))", "holds"),
    (HEAD + BOX + "(assert (< (+ Y_0 (* X_0 (- 1))) 0))", "holds"),
    (HEAD + BOX + "(assert (not (<= Y_0 (* 2 Y_1))))", "holds"),
    (HEAD + BOX + "(assert (= Y_0 (/ 1 3)))", "violated"),
    (HEAD + BOX + "(assert (distinct Y_1 1))", "holds"),
    (HEAD + BOX + "(assert (or (and (<= X_0 0) (> Y_0 2)) (and (>= X_0 0) (< Y_0 0))))", "holds"),
    (HEAD + BOX + "(assert (or (and (<= X_0 0) (> Y_0 2)) (<= Y_0 0)))", "violated"),
    (HEAD + BOX + "(assert (<= (+ X_0 X_1) 1))(assert (> X_0 0))(assert (> Y_0 1))", "holds"),
    (HEAD + BOX + "(assert (< X_1 1))(assert (>= Y_0 2))", "holds"),
    ("\ufeff" + (HEAD + BOX + "(assert (> Y_0 2))").replace("\n", "\r\n\r\n\t"), "holds"),
    ((HEAD + BOX + "(assert (> Y_0 2))").lower(), "holds"),
    (SECOND.replace("float32", "real") + "(assert (> Y[0,0] 2.0))", "holds"),
    (SECOND.replace("float32", "real") + "(assert (>= Y[0,0] Y[0,1]))", "violated"),
]


@pytest.mark.parametrize(("text", "verdict"), READINGS)
def test_readings(hullproof, text, verdict):
    absolute(hullproof)
    assert verify(hullproof, text)["verdict"] == verdict


def test_gzip(hullproof):
    absolute(hullproof)
    packed = gzip.compress((HEAD + BOX + "(assert (> Y_0 2))").encode())
    (hullproof.folder / "p.gz").write_bytes(packed)
    assert hullproof.certified("verify", "net.json", "p.gz")["verdict"] == "holds"


REFUSALS = [
    (HEAD + BOX + "(assert (>= (* X_0 Y_0) 1))", "line 9: a product of two variables"),
    (HEAD + BOX + "(assert (>= (/ 1 Y_0) 1))", "line 9: a division by a variable"),
    (HEAD + BOX + "(assert (>= (exp Y_0) 1))", 'line 9: "exp" starts no linear term'),
    (HEAD + BOX + "(assert (>= Y_0 1)", "line 9"),
    (HEAD + BOX + "(assert (>= Y_0 1)))", "line 9"),
    (HEAD + BOX + "(assert (>= Y_2 1))", "line 9"),
    (HEAD + BOX + "(assert (>= Y_0 1,5))", "line 9"),
    (HEAD + BOX.replace("(assert (<= X_1 1))", ""), "line 7: the input X_1 is unbounded"),
    (HEAD + "(declare-const X_2 Real)\n" + BOX, "line 5"),
    (HEAD.replace("(declare-const Y_1 Real)\n", "") + BOX, "2 outputs"),
    (HEAD, "asserts nothing"),
    (HEAD + BOX + "(assert (>= X_0 2))", "line 9: the region is empty"),
    (HEAD + BOX + "(assert (> (+ X_0 X_1) 2))(assert (> Y_0 0))", "the region is empty"),
    (HEAD + BOX + f"(assert (or {'(< Y_0 0)' * 100_001}))", "past the limit"),
    (HEAD + BOX + "(assert (and ((< Y_0 0) (> Y_1 0))))", "a pair of brackets too many"),
    (HEAD + BOX + "(assert " + "(not " * 100_000, "line 9"),
    (SECOND + "(assert (> Y[0,2] 2.0))", "line 6"),
    (SECOND.replace("[1, 2])\n  (", "[1, 3])\n  ("), "line 3"),
    (SECOND.replace("X float32", "X float"), 'line 3: "float" is no element type'),
    (SECOND.replace("X float32", "X real"), "line 4: the type real is for all"),
    (SECOND + SECOND, "line 7"),
]


@pytest.mark.parametrize(("text", "message"), REFUSALS, ids=lambda value: value[-40:])
def test_refusals(hullproof, text, message):
    absolute(hullproof)
    hullproof.write("p.vnnlib", text)
    result = hullproof.run("verify", "net.json", "p.vnnlib", status=2)
    assert "p.vnnlib" in result.stderr
    assert message in result.stderr


@pytest.mark.parametrize("empty", ["(>= X_0 2)", "(> (- X_1 X_0) 2)"])
def test_an_empty_disjunct_is_named(hullproof, empty):
    absolute(hullproof)
    text = HEAD + BOX + f"(assert (or {empty} (<= X_0 0)))(assert (> Y_0 2))"
    (notice,) = verify(hullproof, text)["notices"]
    assert "the region of 1 of the disjuncts is empty" in notice
