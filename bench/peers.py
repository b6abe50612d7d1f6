"""The other solvers, each with the formulations and settings that it is given."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from measure import BIN, Command, Run, run

CONDA = Path(os.environ.get("HULLPROOF_PEERS", BIN.parents[1] / "build-peers")) / "bin"


@dataclass(frozen=True)
class Peer:
    name: str
    exact: bool
    #: The kind of file (programs.WRITERS) and the command, in which {} is that file.
    variants: list[tuple[str, Command]]
    feasible: str
    infeasible: str


_GLPK = ["glpsol", "--xcheck", "--nopresol"]
_SOPLEX: Command = [
    CONDA / "soplex",
    "--readmode=1",
    "--solvemode=2",
    "-f0",
    "-o0",
    "--int:syncmode=1",
]
_HIGHS = CONDA / "highs"

PEERS = [
    Peer(
        "QSopt_ex",
        True,
        [("mps", ["esolver", "{}"]), ("lp", ["esolver", "-L", "-d", "7", "{}"])],
        "Problem Solved Exactly",
        "Problem Is Infeasible",
    ),
    Peer(
        "SoPlex",
        True,
        [("mps", [*_SOPLEX, "{}"]), ("lp", [*_SOPLEX, "{}"])],
        r"problem is solved \[optimal\]",
        r"problem is solved \[infeasible\]",
    ),
    Peer(
        "CGAL",
        True,
        [
            ("txt", [BIN / "cgal-peer", "{}", "filtered"]),
            ("txt", [BIN / "cgal-peer", "{}", "dantzig"]),
        ],
        "optimal",
        "infeasible",
    ),
    Peer(
        "GLPK",
        True,
        [("mps", [*_GLPK, "--freemps", "{}"]), ("lp", [*_GLPK, "--dual", "--lp", "{}"])],
        "OPTIMAL SOLUTION FOUND",
        "PROBLEM HAS NO FEASIBLE SOLUTION",
    ),
    Peer(
        "HiGHS",
        False,
        [
            ("mps", [_HIGHS, "--presolve", "off", "{}"]),
            ("lp", [_HIGHS, "--presolve", "off", "{}"]),
            ("mps", [_HIGHS, "--solver", "ipm", "--run_crossover", "off", "{}"]),
        ],
        r"Model status +: Optimal",
        r"Model status +: Infeasible",
    ),
]


@dataclass
class Attempt:
    """A variant on all the questions of an instance."""

    total: Run
    #: "right", "wrong", "no verdict" or "timeout".
    verdict: str


def attempt(
    peer: Peer, variant: tuple[str, Command], folder: Path, answers: list[bool], limit: float
) -> Attempt:
    """`answers` says for each question whether it is separable."""
    kind, command = variant
    total = Run()
    for index, separable in enumerate(answers):
        path = folder / f"{index}.{kind}"
        each = run(
            [path if word == "{}" else word for word in command],
            limit - total.wall,
            repeat=len(answers) == 1,
        )
        total = Run(
            total.wall + each.wall, total.cpu + each.cpu, max(total.megabytes, each.megabytes)
        )
        if each.timed_out:
            return Attempt(total, "timeout")
        feasible = re.search(peer.feasible, each.output) is not None
        if not feasible and not re.search(peer.infeasible, each.output):
            return Attempt(total, "no verdict")
        if (feasible == (kind == "lp")) != separable:
            return Attempt(total, "wrong")
    return Attempt(total, "right")
