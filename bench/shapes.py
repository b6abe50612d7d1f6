"""Sparse text, regression tables and other shapes of data, beside the tools that people use."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import shaped_data
from measure import BIN, Command, Run, figure, run
from ours import answered, checked
from peers import CONDA
from programs import questions, write_points

HEADER = ["Job", "Wall s", "CPU s", "MB", "`hullproof-check` s", "Result", "Peer", "Peer ÷ ours"]
#: What a peer did with a file, and its CPU seconds. Each runs on one core.
Peer = Callable[[Path], tuple[str, float]]

# LinearSVC gets the least C with which it fits every point, and only that fit is timed.
LINEAR_SVC = """
import sys, time, warnings
from sklearn.datasets import load_svmlight_file
from sklearn.svm import LinearSVC
warnings.simplefilter("ignore")
start = time.process_time()
x, y = load_svmlight_file(sys.argv[1])
reading = time.process_time() - start
for c in 1, 10, 100, 1000, 10000:
    start = time.process_time()
    model = LinearSVC(C=c, dual=True, random_state=0).fit(x, y)
    seconds = time.process_time() - start
    wrong = (model.predict(x) != y).sum()
    if not wrong:
        break
times = f"{reading:.2g} s to read, {seconds:.2g} to fit"
print(reading + seconds, f"LinearSVC, C = {c}: {wrong} wrong; {times}")
"""
DETECT = """
suppressMessages(library(detectseparation))
table <- read.csv(commandArgs(TRUE), header = FALSE)
model <- reformulate(".", tail(names(table), 1))
time <- system.time(fit <- glm(model, binomial, table, method = "detect_separation"))
seconds <- time[1] + time[2]
cat(seconds, sprintf("detectseparation: %d infinite; %.0f s", sum(is.infinite(coef(fit))), seconds))
"""


def _self_timed(command: Command) -> tuple[str, float]:
    seconds, words = run(command, 1800, repeat=False).output.splitlines()[0].split(" ", 1)
    return words, float(seconds)


def _linear_svc(path: Path) -> tuple[str, float]:
    return _self_timed([sys.executable, "-c", LINEAR_SVC, path])


def _detectseparation(path: Path) -> tuple[str, float]:
    table, script = path.with_suffix(".csv"), path.with_suffix(".R")
    np.savetxt(table, np.load(path), "%g", ",")
    script.write_text(DETECT)
    return _self_timed([os.environ.get("HULLPROOF_RSCRIPT", CONDA / "Rscript"), script, table])


def _cgal(path: Path) -> tuple[str, float]:
    (question,) = questions(path.with_name("certificate.json"))
    with path.with_suffix(".txt").open("w") as file:
        write_points(question, file)
    theirs = run([BIN / "cgal-peer", file.name, "filtered"], 600)
    right = ("infeasible" in theirs.output) == question.separable
    return f"CGAL: {'right' if right else '**wrong**'}; {figure(theirs.cpu)} s", theirs.cpu


#: The command, the shape, and a peer. After "×10" the first size is ten times the one above.
JOBS: list[tuple[str, str, Peer | None]] = [
    ("logistic", "rare 20000 50", _detectseparation),
    ("logistic", "rare 100000 50", None),
    ("logistic", "rare 1000000 50 ×10", None),
    ("logistic", "sites 5000 999", None),
    ("logistic", "sites 20000 999", None),
    ("logistic", "choices 5000 19 50", None),
    ("logistic", "classes 50 40 19", None),
    ("logistic", "mixed 750 500", None),
    ("separate", "tiny 20000 50 4", None),
    ("separate", "tiny 20000 50 300", None),
    ("separate", "text 20000 50000", _linear_svc),
    ("separate", "text 20000 1000000", _linear_svc),
    ("separate", "text 200000 1000000 ×10", None),
    ("separate", "text 20000 16777216", None),
    ("separate", "text 20000 10000", None),
    ("separate", "text 20000 2000", None),
    ("separate", "text 20000 1000", None),
    ("separate", "posts 50000 50000", None),
    ("separate", "posts 500000 50000 ×10", None),
    ("separate --errors", "posts 50000 50000", None),
    ("separate", "planted 200000 10", None),
    ("separate", "planted 2000000 10 ×10", _cgal),
    ("separate", "noise 200000 10", None),
    ("separate", "noise 2000000 10 ×10", _cgal),
    ("separate", "classes 1000 5 64", None),
    ("separate --errors", "mixed 20000 10", None),
    ("prove", "mixed 20000 10", None),
    ("decompose --effort 0", "onehot 5000 20 10", None),
    ("decompose", "onehot 5000 20 10", None),
    ("decompose", "softmax 500 100", None),
]


def _result(answer: dict[str, Any]) -> str:
    if "coefficients" in answer:
        diverging = sum(own["estimate"] != "finite" for own in answer["coefficients"])
        return f"{answer['verdict']}; {diverging} infinite"
    if "parts" in answer:
        return f"{answer['parts']} parts"
    if errors := answer["results"][0].get("errors"):
        return f"{errors['lower']:,} to {errors['upper']:,} errors"
    verdicts = Counter(result["verdict"] for result in answer["results"])
    return ", ".join(f"{count:,} {verdict}" for verdict, count in sorted(verdicts.items()))


def _measure(command: str, path: Path) -> tuple[Run, list[str]]:
    certificate = path.with_name("certificate.json")
    answer, ours = answered([*command.split(), path, "-o", certificate])
    figures = map(figure, [ours.wall, ours.cpu, ours.megabytes, checked(certificate).wall])
    return ours, [*figures, _result(answer)]


def rows(folder: Path, pattern: str) -> Iterator[list[str]]:
    above = None
    for command, shape, peer in JOBS:
        kind, *sizes = shape.removesuffix(" ×10").split()
        name = f"`{command}`, {kind} {' '.join(sizes)}"
        if pattern not in name:
            above = None
            continue
        path = getattr(shaped_data, kind)(folder, *map(int, sizes))
        ours, cells = _measure(command, path)
        if above and shape.endswith("×10"):
            time, memory = ours.wall / above.wall, ours.megabytes / above.megabytes
            cells[-1] += f"; {time:.1f} × the time and {memory:.1f} × the memory of the row above"
        above = ours
        words, seconds = peer(path) if peer else ("", None)
        yield [name, *cells, words, "" if seconds is None else figure(seconds / ours.wall)]
