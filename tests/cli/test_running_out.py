"""What is proved is printed, whether the disk, the memory or the time runs out."""

import json
import os
import resource

import numpy as np
import pytest
from conftest import BIN, ROOT
from networks import layer, typed_network
from test_verify import vnnlib

SEARCH = ROOT / "tests" / "inputs" / "search"
needs_a_cap = pytest.mark.skipif(
    "sanitize" in str(BIN), reason="a sanitizer needs terabytes of address space"
)


def limited(kind, most):
    return {"preexec_fn": lambda: resource.setrlimit(kind, (most, most)), "timeout": 300}


@pytest.fixture
def small(hullproof):
    hullproof.write("p.csv", "0,0\n1,1\n")
    hullproof.write("p.vnnlib", vnnlib([0], [1], 2, "(>= Y_0 5)"))
    typed_network(hullproof, layer([[-2], [2]], "linear", bias=[1, -1]))
    hullproof.run("separate", "p.csv", "-o", "c.json")
    return hullproof


@pytest.mark.parametrize("full_disk", [True, False], ids=["full disk", "size limit"])
@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("separate p.csv -o", "separable"),
        ("separate p.csv --junit", "separable"),
        ("robust net.json p.csv --eps 0.1 -o", "2 robust"),
        ("verify net.json p.vnnlib --result", "holds"),
        ("prove p.csv --export", "separated"),
        ("report c.json -o", "VERIFIED"),
    ],
)
def test_a_file_that_cannot_be_written_does_not_cost_the_answer(small, command, words, full_disk):
    older = small.write("older", "kept")
    before = set(os.listdir(small.folder))
    path, options = ("/dev/full", {}) if full_disk else ("older", limited(resource.RLIMIT_FSIZE, 2))
    result = small.run(*command.split(), path, status=2, **options)
    assert words in result.stdout and "VERIFIED" in result.stdout and path not in result.stdout
    assert f"cannot write {path}" in result.stderr and "is not written" in result.stderr
    assert older.read_text() == "kept" and set(os.listdir(small.folder)) == before


def test_the_other_files_are_still_written(small):
    files = ["--result", "/dev/full", "-o", "certificate.json", "--junit", "j.xml"]
    result = small.run("verify", "net.json", "p.vnnlib", *files, "--json", status=2)
    assert json.loads(result.stdout)["verdict"] == "holds"
    assert small.verify() and 'failures="0"' in (small.folder / "j.xml").read_text()


@needs_a_cap
@pytest.mark.parametrize("threads", [1, 2])
def test_a_point_that_takes_all_memory_leaves_the_others_proved(hullproof, threads):
    result = hullproof.run(
        *["robust", SEARCH / "h31.json", SEARCH / "h31.csv", "--eps", 1, "--threads", threads],
        *["--json", "-o", "certificate.json"],
        status=3,
        **limited(resource.RLIMIT_AS, 170 << 20),
    )
    answer = json.loads(result.stdout)
    assert (answer["robust"], answer["undecided"]) == (20, 1)
    assert "ran out of memory" in result.stderr and "20 of the 21 points" in hullproof.verify()


@needs_a_cap
def test_more_counterexamples_than_the_memory_holds(hullproof):
    # Each takes 40 kB, and all of them twice the limit.
    points = np.zeros((12_000, 401), "u1")
    points[:, 0] = 1
    points[100:, -1] = 1
    np.save(hullproof.folder / "p.npy", points)
    typed_network(hullproof, layer([[1] + [0] * 399, [0] * 400], "linear"))
    arguments = ["robust", "net.json", "p.npy", "--eps", "0.1", "--threads", 1]
    result = hullproof.run(*arguments, status=3, **limited(resource.RLIMIT_AS, 280 << 20))
    assert " 100 robust, 0 broken, " in result.stdout and "VERIFIED" in result.stdout


def test_the_points_of_a_long_file_are_proved_as_they_are_reached(hullproof):
    """All of them would take minutes to evaluate, in numbers of thousands of bits."""
    rng = np.random.default_rng(0)
    weights = [["1/3" if i == j else f"1/{3**300}" for j in range(60)] for i in range(60)]
    typed_network(hullproof, *[layer(weights)] * 6, layer([[1] * 60, [0] * 60], "linear"))
    points = np.c_[rng.integers(1, 9, size=(20_000, 60)), np.zeros(20_000)].astype("u1")
    np.save(hullproof.folder / "p.npy", points)
    np.save(hullproof.folder / "o.npy", np.c_[points.sum(axis=1) / 3**6, np.zeros(20_000)])
    limit = ["--time-limit", 3, "--json"]
    answer = hullproof.run("robust", "net.json", "p.npy", "--eps", "0.1", *limit, status=3)
    assert 0 < json.loads(answer.stdout)["robust"] < 20_000
    files = ["net.json", "p.npy", "o.npy"]
    hullproof.certified("compare", *files, "--precision", "float32", *limit[:2], status=3)
    assert "listed inputs" in hullproof.verify()
