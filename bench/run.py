"""Runs hullproof and its peers on the same instances, and prints the tables of docs/speed.md."""

import argparse
import sys
import tempfile
from pathlib import Path

import margins
import networks
import scale
import shapes
from instances import instances
from measure import table
from peers import PEERS
from race import Race, race

HEADER = [
    "Instance",
    "Separable",
    "Wall s",
    "CPU s",
    "MB",
    *(peer.name for peer in PEERS),
    "Best exact ÷ ours",
    "HiGHS ÷ ours",
]


def log(name: str, result: Race) -> None:
    """Every attempt in full, as the run goes on."""
    print(name, file=sys.stderr)
    entries = [("hullproof", result.ours, "verified")] + [
        (peer, each.total, each.verdict)
        for peer, tried in result.attempts.items()
        for each in tried
    ]
    for solver, cost, verdict in entries:
        print(
            f"  {solver:10}{cost.wall:9.3f} s wall{cost.cpu:8.2f} s CPU"
            f"{cost.megabytes:7.0f} MB  {verdict:11}{cost.wall / result.ours.wall:9.1f} × ours",
            file=sys.stderr,
        )


def peer_row(name: str, result: Race) -> list[str]:
    answers, ours = result.answers, result.ours
    separable = (
        f"{sum(answers)} of {len(answers)}" if answers[1:] else "yes" if answers[0] else "no"
    )
    costs = ours.cells()
    return [
        name,
        separable,
        *costs,
        *map(result.cell, PEERS),
        result.ratio(True),
        result.ratio(False),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only names that contain this")
    parser.add_argument(
        "--table",
        choices=["peers", "scale", "shapes", "networks", "margins", "accuracy"],
        help="only this table",
    )
    parser.add_argument("--time-limit", type=float, default=120, help="seconds for a peer at most")
    parser.add_argument("--jobs", type=int, default=1, help="peers that run at the same time")
    options = parser.parse_args()
    rows = []
    for name, instance in instances() if options.table in (None, "peers") else ():
        if options.pattern in name:
            with tempfile.TemporaryDirectory() as folder:
                result = race(
                    instance(Path(folder)), Path(folder), options.time_limit, options.jobs
                )
            log(name, result)
            rows.append(peer_row(name, result))
    if rows:
        print(table(HEADER, rows), flush=True)
    for name, header, rows_of in [
        ("scale", scale.HEADER, scale.rows),
        ("shapes", shapes.HEADER, shapes.rows),
        ("networks", networks.HEADER, networks.rows),
        ("margins", margins.MARGINS, margins.margin_rows),
        ("accuracy", margins.ACCURACY, margins.accuracy_rows),
    ]:
        if options.table in (None, name):
            with tempfile.TemporaryDirectory() as folder:
                print(table(header, list(rows_of(Path(folder), options.pattern))))


if __name__ == "__main__":
    main()
