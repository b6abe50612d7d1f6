"""Pieces of a job on an executor, and one certificate from them."""

import concurrent.futures
import os
import pickle
import signal
import threading
import time

import hullproof
import numpy as np
import pytest
from distributed import Client
from scipy import sparse
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression

POINTS, LABELS = load_digits(return_X_y=True)


class Counting(concurrent.futures.ThreadPoolExecutor):
    submitted = 0

    def submit(self, *arguments):
        self.submitted += 1
        return super().submit(*arguments)


@pytest.fixture
def executor():
    with Counting(2) as pool:
        yield pool


def verdicts(result):
    return [finding.verdict for finding in result.results]


def random_network(*widths):
    draw = np.random.default_rng(1).normal
    return [
        (draw(size=(units, inputs)) / inputs**0.5, draw(size=units) / 4)
        for inputs, units in zip(widths, widths[1:], strict=False)
    ]


def below(path, inputs, limit):
    """The one output is below the limit on the cube [-1, 1]^inputs."""
    names = [f"X_{j}" for j in range(inputs)]
    lines = [f"(declare-const {name} Real)" for name in [*names, "Y_0"]]
    lines += [f"(assert (>= {name} -1)) (assert (<= {name} 1))" for name in names]
    path.write_text("\n".join([*lines, f"(assert (>= Y_0 {limit}))"]))
    return path


@pytest.mark.parametrize("table", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("options", [{"margin": True}, {"one_vs_rest": True, "errors": True}])
def test_pairs_of_classes(executor, table, options):
    data = table(POINTS[:300, 20:30]), LABELS[:300] % 4
    if "margin" in options:
        data = table(POINTS[:300]), LABELS[:300] % 4
    found = hullproof.separate(*data, **options, executor=executor, tasks=3)
    assert executor.submitted == 3
    assert verdicts(found) == verdicts(hullproof.separate(*data, **options))
    assert all(finding.margin_squared or finding.errors for finding in found.results)
    assert hullproof.check(found) == found.statements


@pytest.mark.parametrize("options", [{"eps": 1, "range": (0, 16)}, {"radius": True, "norm": 2}])
def test_points_of_robust(executor, options):
    model = LogisticRegression(solver="newton-cg").fit(POINTS, LABELS)
    data = POINTS[:40], LABELS[:40]
    found = hullproof.robust(model, *data, **options, executor=executor)
    assert executor.submitted >= 16
    assert found.results == hullproof.robust(model, *data, **options).results


@pytest.mark.parametrize(
    ("widths", "holds", "fails"),
    [((5, 40, 40, 40, 1), 0.6, 0.4), ((40, 30, 30, 1), 2.1, 1.4)],
    ids=["inputs are split", "units are split"],
)
def test_subtrees_of_verify(executor, tmp_path, widths, holds, fails):
    network, path = random_network(*widths), tmp_path / "below.vnnlib"
    found = hullproof.verify(network, below(path, widths[0], holds), executor=executor)
    assert executor.submitted > 1 and found.verdict == "holds"
    found.save(tmp_path / "proof.json")
    assert hullproof.check(tmp_path / "proof.json", network=network, property=path)
    found = hullproof.verify(network, below(path, widths[0], fails), executor=executor)
    assert found.verdict == "violated"


def test_a_pool_of_processes():
    with concurrent.futures.ProcessPoolExecutor(2) as pool:
        assert hullproof.separate(POINTS, LABELS, executor=pool)


def test_a_broken_executor_costs_only_time(executor):
    executor.shutdown()
    with pytest.warns(UserWarning, match="the executor has failed"):
        assert hullproof.separate(POINTS, LABELS, executor=executor)
    with pytest.raises(hullproof.InputError, match="a int is no executor"):
        hullproof.separate(POINTS, LABELS, executor=4)


def test_a_closed_dask_client_costs_only_time(tmp_path):
    options = {"dashboard_address": None, "local_directory": tmp_path, "host": "127.0.0.1"}
    with Client(
        protocol="tcp://", processes=False, n_workers=1, threads_per_worker=1, **options
    ) as client:
        pass
    with pytest.warns(UserWarning, match="the executor has failed"):
        assert hullproof.separate(POINTS[:100], LABELS[:100], executor=client)


def test_an_executor_that_never_answers_meets_the_time_limit():
    class Silent:
        def submit(self, *_):
            return concurrent.futures.Future()

    found = hullproof.separate(POINTS[:50], LABELS[:50], executor=Silent(), time_limit=0.2)
    assert set(verdicts(found)) == {"undecided"}


def test_workers_are_not_trusted(executor):
    """They answer about other points, with the classes the other way round."""
    tasks = []

    class Misled:
        def submit(self, run, task):
            tasks.append(task)
            return executor.submit(run, tasks[0])

    assert hullproof.separate([[0], [1]], "ab", executor=Misled())
    with pytest.raises(hullproof.Rejected):
        hullproof.separate([[1], [0]], "ab", executor=Misled())


def test_a_dask_worker_is_killed_midway(tmp_path):
    def die_in_the_third_task(run, task):
        with (tmp_path / "started").open("a") as log:
            log.write(".")
            is_third = log.tell() >= 3
        if is_third and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            threading.Timer(0.001, os.kill, (os.getpid(), signal.SIGKILL)).start()
            time.sleep(1)
        return run(task)

    options = {"dashboard_address": None, "local_directory": tmp_path, "host": "127.0.0.1"}
    with Client(n_workers=2, threads_per_worker=1, **options) as client:
        assert hullproof.separate(POINTS[:100], LABELS[:100], executor=client)

        class Fatal:
            def submit(self, run, task):
                return client.get_executor(pure=False).submit(die_in_the_third_task, run, task)

        found = hullproof.separate(POINTS, LABELS, executor=Fatal())
    assert (tmp_path / "killed").exists() and len((tmp_path / "started").read_text()) > 16
    assert verdicts(found) == ["separable"] * 45 and hullproof.check(found) == found.statements


@pytest.mark.parametrize("on_executor", [False, True])
@pytest.mark.parametrize("job", ["verify", "robust"])
def test_a_search_goes_on_from_an_undecided_result(executor, tmp_path, job, on_executor):
    """The outputs are 1/20 and a difference of equal units, which only many splits show to be 0."""
    pairs = np.tile(np.random.default_rng(0).integers(-9, 10, (8, 40)), (2, 1))
    # With these dead units it is too large for linear programs.
    hidden = np.vstack([pairs, np.ones((8, 40))]), np.repeat([0, 0, -1000], 8)
    difference = np.repeat([1, -1, 1], 8)
    options = {"executor": executor if on_executor else None, "tasks": 2}

    def run(**more):
        if job == "verify":
            network = [hidden, ([difference], [0])]
            return hullproof.verify(network, below(tmp_path / "p.vnnlib", 40, 0.05), **more)
        network = [hidden, ([0 * difference, difference], [0.05, 0])]
        return hullproof.robust(network, [[0] * 40], [0], 1, output_classes=[0, 1], **more)

    found, shares = None, []
    while not found and len(shares) < 40:
        earlier = pickle.loads(pickle.dumps(found))
        found = run(resume=earlier, time_limit=0.2 * 1.1 ** len(shares), **options)
        shares.append(found.share_proved if job == "verify" else found.shares_proved.get(0, 1))
    assert 0 < max(shares[:-1]) < shares[-1] == 1
    assert hullproof.check(found) == found.statements
