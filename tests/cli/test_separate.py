"""The options, exit codes and limits of separate, decompose and prove."""

import json
import random
import resource
import signal
import subprocess

import numpy as np
import pytest
from conftest import BIN

LINE = "0,a\n1,b\n2,c\n"
XOR = "0,0,a\n1,1,a\n0,1,b\n1,0,b\n"
ALTERNATING = "0,a\n1,b\n2,a\n3,b\n"


def scattered(count, seed, dimensions=2):
    source = random.Random(seed)
    rows = (
        [source.randrange(10**4) for _ in range(dimensions)] + ["ab"[k % 2]] for k in range(count)
    )
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def verdicts(answer):
    return [(result["first"], result["second"], result["verdict"]) for result in answer["results"]]


def test_which_questions_are_asked(hullproof):
    data = hullproof.write("line.csv", LINE)
    assert len(verdicts(hullproof.certified("separate", data))) == 3
    assert verdicts(hullproof.certified("separate", data, "--classes", "c,a")) == [
        ("c", "a", "separable")
    ]
    hullproof.run("check", "certificate.json", "--data", data)
    assert verdicts(hullproof.certified("separate", data, "--one-vs-rest")) == [
        ("a", None, "separable"),
        ("b", None, "overlapping"),
        ("c", None, "separable"),
    ]
    answer = hullproof.certified("separate", data, "--one-vs-rest", "--classes", "b")
    assert verdicts(answer) == [("b", None, "overlapping")]
    assert answer["results"][0]["common_point"]["second"] == {
        "lines": [1, 3],
        "weights": ["1", "1"],
        "total": "2",
    }


@pytest.mark.parametrize(
    ("count", "flat", "verdict"),
    [(400, 400, "overlapping"), (70, 70, "separable"), (600, 250, "overlapping")],
)
def test_points_that_rounding_alone_lifts_off_a_hyperplane(hullproof, count, flat, verdict):
    source = np.random.default_rng(0)
    points, normal = source.normal(size=(count, 80)), source.normal(size=80)
    levels = points @ normal
    points[:flat] -= np.outer(levels[:flat] / (normal @ normal), normal)
    np.save(hullproof.folder / "points.npy", np.column_stack([points, levels > 0]))
    assert hullproof.certified("separate", "points.npy")["results"][0]["verdict"] == verdict


@pytest.mark.parametrize("name", ["table.csv", "table.svm"])
def test_a_tiny_number_lengthens_only_its_own_row(hullproof, name):
    # Only that number tells the classes apart.
    rows = [(k / 8, 0, "0") for k in range(1, 200)] + [(3, "1e-300", "1")]
    line = "{},{},{}\n" if name.endswith("csv") else "{2} 1:{0} 900000:{1}\n"
    path = hullproof.write(name, "".join(line.format(*row) for row in rows))
    assert hullproof.certified("separate", path)["results"][0]["verdict"] == "separable"
    *plain, tiny = json.loads((hullproof.folder / "certificate.json").read_text())["points"]["rows"]
    assert max(map(len, plain)) < 12 and tiny.endswith(f"1 /{10**300}")
    hullproof.run("check", "certificate.json", "--data", path)
    other = hullproof.write("other-" + name, path.read_text().replace("1e-300", "2e-300"))
    hullproof.run("check", "certificate.json", "--data", other, status=1)


def test_rows_stay_long_enough_for_the_checkers_memory(hullproof):
    path = hullproof.write("table.csv", scattered(8000, 1, 10) + "1e-5000," * 10 + "a\n")
    assert hullproof.certified("separate", path)["results"][0]["verdict"] == "overlapping"
    rows = json.loads((hullproof.folder / "certificate.json").read_text())["points"]["rows"]
    assert 1 < sum(len(row) > 5000 for row in rows) < 30


def test_a_failed_expectation_keeps_its_certificate(hullproof):
    data = hullproof.write("xor.csv", XOR)
    hullproof.certified("separate", data, "--expect", "overlapping")
    hullproof.certified("separate", data, "--expect", "separable", status=1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("separate --classes a,z", "there is no class 'z'"),
        ("separate --classes a", "two different classes"),
        ("separate --classes a,b,a", "names a class twice"),
        ("decompose --classes a", "two different classes"),
        ("decompose --minimal --sequential", "excludes"),
        ("prove --theorem 4", "is about two classes"),
        ("prove --theorem 7", "from 2 to 6"),
        ("prove --time-limit soon", "is not a number"),
        ("prove -o missing/proof.json", "missing/proof.json"),
    ],
)
def test_wrong_usage(hullproof, arguments, message):
    assert (
        message
        in hullproof.run(*arguments.split(), hullproof.write("line.csv", LINE), status=2).stderr
    )


@pytest.mark.parametrize(
    ("text", "theorem", "layers"),
    [
        ("0,a\n1,b\n", None, 0),
        (XOR, 2, 1),
        (LINE, 5, 1),
        (ALTERNATING, 4, 2),
        (LINE + "3,a\n", 6, 2),
    ],
)
def test_the_simplest_statement_is_proved(hullproof, text, theorem, layers):
    answer = hullproof.certified("prove", hullproof.write("points.csv", text))
    assert (answer["verdict"], answer["theorem"]) == ("separated", theorem)
    assert len(answer["hidden_units"]) == layers


@pytest.mark.parametrize("theorem", [2, 5])
def test_a_false_hypothesis_is_certified(hullproof, theorem):
    answer = hullproof.certified(
        "prove", hullproof.write("points.csv", ALTERNATING), "--theorem", theorem
    )
    assert answer["verdict"] == "hypothesis-fails"


@pytest.mark.parametrize("command", ["prove", "decompose", "decompose --minimal"])
def test_shared_points_are_named_by_line(hullproof, command):
    data = hullproof.write("points.csv", "x,label\n0.50,a\n\n2,a\n1/2,b\n")
    answer = hullproof.certified(*command.split(), data)
    assert (answer["verdict"], answer["shared_points"]) == ("not-disjoint", [[2, 5]])


def test_the_bytes_do_not_depend_on_threads(hullproof):
    data = hullproof.write("points.csv", scattered(60, 1, dimensions=3))
    for threads in 1, 4:
        hullproof.run("prove", data, "--threads", threads, "-o", f"{threads}.json.gz")
    assert (hullproof.folder / "1.json.gz").read_bytes() == (
        hullproof.folder / "4.json.gz"
    ).read_bytes()


def test_a_lower_bound_needs_every_branch_and_conflict(hullproof):
    answer = hullproof.certified(
        "decompose", hullproof.write("points.csv", scattered(16, 3)), "--minimal"
    )
    assert answer["lower_bound"] == answer["parts"]
    document = json.loads((hullproof.folder / "certificate.json").read_text())
    claim = max((c for c in document["claims"] if "split" in c), key=lambda c: len(c["split"]))
    for key, items, join in (
        ("split", claim["split"].split(), " ".join),
        ("conflicts", claim["conflicts"], list),
    ):
        assert len(items) > 1
        for k in range(0, len(items), 1 + len(items) // 20):
            claim[key] = join(items[:k] + items[k + 1 :])
            hullproof.run("check", hullproof.write("cut.json", json.dumps(document)), status=1)
        claim[key] = join(items)


@pytest.mark.parametrize("command", ["separate", "decompose", "prove"])
def test_no_time_means_undecided(hullproof, command):
    result = hullproof.run(command, hullproof.write("xor.csv", XOR), "--time-limit", 0, status=3)
    assert "undecided" in result.stdout


def test_a_time_limit_keeps_both_bounds(hullproof):
    data = hullproof.write("points.csv", scattered(200, 2))
    answer = hullproof.certified(
        "decompose", data, "--minimal", "--effort", 0, "--time-limit", 2, status=3
    )
    assert 2 < answer["lower_bound"] < answer["parts"]


def test_an_interrupt_keeps_what_is_proved(hullproof):
    data = hullproof.write("points.csv", scattered(200, 2))
    command = [
        BIN / "hullproof",
        "decompose",
        data,
        "--minimal",
        "--effort",
        "0",
        "-o",
        "certificate.json",
    ]
    with subprocess.Popen(
        command, cwd=hullproof.folder, stdout=subprocess.PIPE, text=True
    ) as process:
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(2)
        process.send_signal(signal.SIGINT)
        assert "undecided" in process.communicate()[0]
    assert process.returncode == 3
    assert "at least" in hullproof.verify()


def test_a_failed_write_spares_the_older_certificate(hullproof):
    older = hullproof.write("certificate.json", "older")
    data = hullproof.write("points.csv", scattered(100, 4))
    result = hullproof.run(
        "separate",
        data,
        "-o",
        older,
        status=2,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert "certificate.json" in result.stderr
    assert older.read_text() == "older"
    assert sorted(path.name for path in hullproof.folder.iterdir()) == [
        "certificate.json",
        "points.csv",
    ]
