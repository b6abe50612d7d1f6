"""Undecided runs keep their unfinished proofs, and later runs go on with them."""

import json
import subprocess
from fractions import Fraction

import numpy as np
import pytest
from conftest import BIN, LEAN
from networks import layer, typed_network, vnnlib
from reference_checker import holds


def twins(hullproof, inputs, pairs, seed=0):
    """Its outputs are 1/20, and a difference of equal units that no bound shows to be 0."""
    draw = np.random.default_rng(seed)
    weights, bias = draw.integers(-9, 10, (pairs, inputs)), draw.integers(-3, 4, pairs)
    # Under twenty units, linear programs would take over.
    rows = np.vstack([weights, weights, np.ones((20, inputs), int)])
    hidden = layer(rows, bias=[*bias.tolist()] * 2 + [-1000] * 20)
    difference = [1] * pairs + [-1] * pairs + [1] * 20
    last = layer([[0] * len(difference), difference], "linear", bias=["1/20", 0])
    return typed_network(hullproof, hidden, last)


def question(hullproof, inputs, pairs):
    return twins(hullproof, inputs, pairs), vnnlib(hullproof, [(-1, 1)] * inputs, 2, "(<= Y_0 Y_1)")


def centres(hullproof, inputs, count=3):
    rows = [",".join([str(k / 64)] * inputs + ["0"]) for k in range(count)]
    return hullproof.write("points.csv", "\n".join(rows)), "--output-classes", "0,1"


def in_short_runs(hullproof, *arguments):
    """The answers of runs that each go on from the last, up to one that decides."""
    kept, answers = hullproof.folder / "certificate.json", []
    for k in range(40):
        options = ["--time-limit", 0.1 * 1.1**k, "--json", "-o", kept]
        options += ["--resume", kept] * kept.exists()
        command = map(str, [BIN / "hullproof", *arguments, *options])
        result = subprocess.run([*command], cwd=hullproof.folder, capture_output=True, check=False)
        assert result.returncode in (0, 3), result.stderr
        answers.append(json.loads(result.stdout))
        if result.returncode == 0:
            return answers
    raise AssertionError(answers[-1])


@pytest.mark.parametrize(("inputs", "pairs"), [(2, 40), (40, 8)], ids=["inputs", "units"])
def test_short_runs_add_up_to_one_proof(hullproof, inputs, pairs):
    network, path = question(hullproof, inputs, pairs)
    *before, last = in_short_runs(hullproof, "verify", network, path)
    shares = [Fraction(answer.get("share_proved", 0)) for answer in before]
    assert 0 < max(shares) < 1
    assert (last["verdict"], last["share_proved"]) == ("holds", "1")
    assert "unfinished" not in json.loads((hullproof.folder / "certificate.json").read_text())
    hullproof.run("check", "certificate.json", "--network", network, "--property", path)


def test_points_go_on_where_they_were(hullproof):
    arguments = twins(hullproof, 40, 8), *centres(hullproof, 40), "--eps", 1
    *before, last = in_short_runs(hullproof, "robust", *arguments)
    found = [one for answer in before for one in answer.get("results", [])]
    assert any(0 < Fraction(one.get("share_proved", 0)) < 1 for one in found)
    assert last["robust"] == 3
    hullproof.run("check", "certificate.json", "--network", arguments[0])


@pytest.fixture
def unfinished(hullproof):
    """The arguments of a run that has left its certificate, and would need years."""
    arguments = "verify", *question(hullproof, 40, 40), "--time-limit", 1
    text = hullproof.run(*arguments, "-o", "certificate.json", status=3).stdout
    assert "--resume certificate.json goes on" in text
    assert "VERIFIED" not in text
    return arguments


def test_an_unfinished_proof_is_none(hullproof, unfinished):
    rejection = hullproof.run("certificate.json", program="hullproof-check", status=1)
    assert "only an unfinished proof" in rejection.stdout + rejection.stderr
    _, network, path, *_ = unfinished
    hullproof.run("check", "certificate.json", "--network", network, "--property", path, status=1)
    assert not holds(json.loads((hullproof.folder / "certificate.json").read_text()))
    if LEAN:
        hullproof.run("certificate.json", program=LEAN, status=1)


def test_the_regions_that_are_proved_stay_claims(hullproof):
    network = twins(hullproof, 40, 40)
    sides = [f"(and (>= X_0 {k}) (<= X_0 {k + 1}) (<= Y_0 Y_1))" for k in (-1, -(10**4))]
    path = vnnlib(hullproof, [(-(10**4), 1)] + [(-1, 1)] * 39, 2, f"(or {' '.join(sides)})")
    for earlier in [], ["--resume", "certificate.json"]:
        options = "--time-limit", 1.5, "-o", "certificate.json", *earlier
        answer = hullproof.answer("verify", network, path, *options, status=3)
        assert (answer["regions_proved"], Fraction(answer["share_proved"]) >= 0.5) == (1, True)
        assert "-10000 <= x0" in hullproof.verify()
    hullproof.run("check", "certificate.json", "--network", network, "--property", path, status=1)


def refusal(hullproof, *arguments):
    before = (hullproof.folder / "certificate.json").read_bytes()
    options = "--resume", "certificate.json", "-o", "certificate.json"
    message = hullproof.run(*arguments, *options, status=2).stderr
    assert (hullproof.folder / "certificate.json").read_bytes() == before
    return message


def test_another_question_is_refused(hullproof, unfinished):
    _, network, *_ = unfinished
    robust = "robust", network, *centres(hullproof, 40), "--eps", 1
    assert "about other points" in refusal(hullproof, *robust)
    vnnlib(hullproof, [(-1, 2)] * 40, 2, "(<= Y_0 Y_1)")
    assert "about another property" in refusal(hullproof, *unfinished)
    twins(hullproof, 40, 40, seed=1)
    assert "about another network" in refusal(hullproof, *unfinished)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda own: {"state": [own["state"][0][:-8]]}, "is damaged"),
        (lambda own: {"subtrees": [*own["subtrees"], " c0"]}, "is damaged"),
        (lambda _: {"release": "0.1.0"}, "only release 0.1.0"),
        (lambda _: {"state": [None]}, "not a certificate that a search has left"),
    ],
)
def test_a_changed_file_is_refused(hullproof, unfinished, change, words):
    document = json.loads((hullproof.folder / "certificate.json").read_text())
    document["unfinished"][0] |= change(document["unfinished"][0])
    hullproof.write("certificate.json", json.dumps(document))
    assert words in refusal(hullproof, *unfinished)


def test_a_finished_run_is_taken_over(hullproof):
    network = typed_network(hullproof, layer([[0], [1]], "linear", bias=[1, 0]))
    points = hullproof.write("points.csv", "0,0\n0.9,0\n2,0\n3,1\n")
    arguments = "robust", network, points, "--eps", 0.5
    first = hullproof.answer(*arguments, "-o", "certificate.json")
    assert [first[key] for key in ("robust", "broken", "misclassified")] == [2, 1, 1]
    assert hullproof.answer(*arguments, "--resume", "certificate.json") == first
    wider = hullproof.answer(*arguments[:-1], 1.5, "--resume", "certificate.json")
    assert [wider[key] for key in ("robust", "broken", "misclassified")] == [1, 2, 1]
    assert "another norm" in refusal(hullproof, *arguments, "--norm", 2)
