"""Runs one command under a time limit, and measures it."""

import contextlib
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

BIN = Path(__file__).resolve().parents[1] / "build" / "bin"
Command = Sequence[str | Path]


@dataclass
class Run:
    wall: float = 0
    cpu: float = 0
    megabytes: float = 0
    output: str = ""
    timed_out: bool = False

    def cells(self) -> list[str]:
        """The three figures that most tables have."""
        return [figure(value) for value in (self.wall, self.cpu, self.megabytes)]


def _run_once(command: Command, limit: float) -> Run:
    # GNU time is a small parent, so the peak is the command's own and not this script's.
    # Pipes would stay open for as long as the workers of a command that was killed.
    with (
        tempfile.NamedTemporaryFile("r") as usage,
        tempfile.TemporaryFile("w+") as out,
        tempfile.TemporaryFile("w+") as err,
    ):
        timed = [
            "time",
            "-q",
            "-f",
            "%U %S %M",
            "-o",
            usage.name,
            "timeout",
            "--foreground",
            "-s",
            "KILL",
            f"{limit:.3f}",
        ]
        start = time.perf_counter()
        with subprocess.Popen([*timed, *command], stdout=out, stderr=err, process_group=0) as own:
            try:
                own.wait()
                wall = time.perf_counter() - start
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(own.pid, signal.SIGKILL)
        out.seek(0)
        err.seek(0)
        text = out.read() + err.read()
        user, system, kilobytes = map(float, usage.read().split())
    return Run(wall, user + system, kilobytes / 1024, text, wall >= limit)


def run(command: Command, limit: float, repeat: bool = True) -> Run:
    """The fastest of up to five runs, for as long as they fit into a second."""
    runs = [_run_once(command, max(limit, 0.01))]
    while repeat and len(runs) < 5 and sum(each.wall for each in runs) < 1:
        runs.append(_run_once(command, max(limit, 0.01)))
    return min(runs, key=lambda each: each.wall)


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{float(f'{value:.2g}'):g}"


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])
