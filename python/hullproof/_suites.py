"""Tests of other people's solvers and verifiers (docs/testing-solvers.md, testing-verifiers.md)."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from hullproof import _core
from hullproof._certified import Result
from hullproof._display import Table, tally
from hullproof._limits import Checker, Limits
from hullproof._network import Precision
from hullproof._tested import as_solver, as_verifier


@dataclass(frozen=True, repr=False)
class Suite(Result):
    """The result of `suite`: the instances that were written."""

    #: The certified answer to each instance, by its name.
    verdicts: dict[str, str]

    def _headline(self) -> str:
        return tally(self.verdicts.values())

    def _table(self) -> Table:
        return [{"name": name, "verdict": verdict} for name, verdict in self.verdicts.items()]


class Trial(NamedTuple):
    """How a solver or a verifier did on one instance."""

    name: str
    #: "right", "wrong" or "unanswered".
    result: str
    reason: str


@dataclass(frozen=True, repr=False)
class Judgement(Result):
    """The result of `judge`. It is true if every answer is right."""

    trials: list[Trial]
    #: As CSV, by the trial's name: few points on which the solver fails in the same way.
    shrunk: dict[str, str]

    def __bool__(self) -> bool:
        return all(trial.result == "right" for trial in self.trials)

    def _headline(self) -> str:
        return tally(trial.result for trial in self.trials)

    def _table(self) -> Table:
        return [trial._asdict() for trial in self.trials]


def suite(
    folder: str | os.PathLike[str],
    *,
    tool: Literal["solver", "verifier"] = "solver",
    precision: Precision | None = None,
    count: int = 3,
    threads: int | None = None,
    checker: Checker = "cpp",
    seed: int = 0,
) -> Suite:
    """Write hard instances, with certified answers, into a new or empty folder."""
    if tool not in ("solver", "verifier") or not 1 <= count <= 1000:
        raise _core.InputError('tool is "solver" or "verifier", and count is from 1 to 1000')
    place = Path(folder)
    place.mkdir(parents=True, exist_ok=True)
    if any(place.iterdir()):
        raise _core.InputError(f"{place} is not empty; name a new folder")
    found = Limits(None, threads, seed, checker=checker).run(
        f"{tool}_suite", precision=precision, count=count
    )
    for name, contents in found["files"].items():
        (place / name).write_bytes(contents)
    return Suite({one["name"]: one["verdict"] for one in found["instances"]})


def judge(
    folder: str | os.PathLike[str],
    answers: str | os.PathLike[str] | None = None,
    *,
    solver: str | Callable[..., Any] | None = None,
    precision: Precision | None = None,
    solver_time_limit: float | None = None,
    shrink: int = 1,
    time_limit: float | None = None,
    threads: int | None = None,
    checker: Checker = "cpp",
) -> Judgement:
    """Test the answers at a path, or those of `solver`, against the exact ones.

    `solver` is a shell command or a function. On points, the function gets the points and their
    labels as arrays, and returns True or False for "separable", `(weights, bias)`, or None. On
    properties it gets the paths of a network and of a property and the seconds allowed, and returns
    "sat", "unsat", `("sat", input)`, or None. An exception counts as a wrong answer.
    """
    if shrink < 0 or not (solver_time_limit is None or 0 <= solver_time_limit <= 1e9):
        raise _core.InputError("shrink is at least 0, and solver_time_limit is from 0 to 1e9")
    if (answers is None) == (solver is None):
        raise _core.InputError("give either the path of the answers or a solver")
    is_for_verifier = _core.holds_properties(os.fspath(folder))
    if callable(solver):
        if solver_time_limit is not None and not is_for_verifier:
            raise _core.InputError(
                "solver_time_limit is for a command: nothing can stop a function"
            )
        solver = as_verifier(solver) if is_for_verifier else as_solver(solver)
    elif not isinstance(solver, str | None):
        raise _core.InputError(f"solver is a shell command or a function, not {solver!r}")
    found = Limits(time_limit, threads, checker=checker).run(
        "verifier_judge" if is_for_verifier else "solver_judge",
        folder=os.fspath(folder),
        answers=None if answers is None else os.fspath(answers),
        solver=solver,
        precision=precision,
        seconds=solver_time_limit,
        **({} if is_for_verifier else {"shrink": shrink}),
    )
    trials = [Trial(one["name"], one["result"], one["reason"]) for one in found["instances"]]
    return Judgement(trials, {one["name"]: one["csv"] for one in found["shrunk"] or ()})
