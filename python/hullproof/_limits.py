"""How long a call may take, where it may run, and which checker has the last word."""

import concurrent.futures
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from hullproof import _core
from hullproof._core import InputError
from hullproof._messages import warn

#: A concurrent.futures.Executor, or a client of Dask.
Executor = Any
Checker = Literal["cpp", "lean"]
#: Where pip puts the programs.
_PROGRAMS = Path(__file__).parents[1] / "hullproof_programs"


def run_task(task: bytes) -> bytes:
    """What an executor's worker does. Unlike the core's function, it can be pickled."""
    return _core.run_task(task)


class Limits:
    """The time counts from its making, so that converting the inputs counts too."""

    def __init__(
        self,
        time_limit: float | None = None,
        threads: int | None = None,
        seed: int = 0,
        executor: Executor = None,
        tasks: int = 16,
        *,
        checker: Checker = "cpp",
    ) -> None:
        if time_limit is not None and not 0 <= time_limit <= 1e9:
            raise InputError("time_limit is a number of seconds from 0 to 1e9")
        if threads is not None and not 1 <= threads <= 4096:
            raise InputError("threads is from 1 to 4096")
        if not 0 <= seed < 2**64:
            raise InputError("seed is from 0 to 2**64 - 1")
        if not 1 <= tasks <= 10**6:
            raise InputError("tasks is from 1 to 10**6")
        if executor is not None and not hasattr(executor, "submit"):
            raise InputError(f"a {type(executor).__name__} is no executor: it has no submit")
        if checker not in ("cpp", "lean"):
            raise InputError(f'checker is "cpp" or "lean", not {checker!r}')
        self._lean = _core.LeanChecker(str(_PROGRAMS)) if checker == "lean" else None
        self._deadline = None if time_limit is None else time.monotonic() + time_limit
        self._threads, self._seed = threads, seed
        self._executor, self._tasks = executor, tasks

    def poll(self) -> None:
        """Small inputs are converted whatever the limit, so that a result can say "undecided"."""
        if self._deadline is not None and time.monotonic() > self._deadline + 0.5:
            raise _core.OutOfTime("the time limit ran out while the inputs were being converted")

    def run(self, job: str, /, **options: Any) -> _core.Answer:
        """The job's answer, in the time that is left. Its remarks become warnings."""
        seconds = None if self._deadline is None else max(0, self._deadline - time.monotonic())
        cluster = None if self._executor is None else (self._spread, self._tasks)
        limits = seconds, self._threads, self._seed, cluster, self._lean, warn
        answer: _core.Answer = getattr(_core.jobs, job)(limits, **options)
        return answer

    def _spread(self, tasks: list[bytes], is_over: Callable[[], bool]) -> list[bytes | None]:
        """The job itself does a task that has no answer."""
        futures = []
        try:
            is_client = hasattr(self._executor, "get_executor")
            executor = self._executor.get_executor(pure=False) if is_client else self._executor
            for task in tasks:
                futures.append(executor.submit(run_task, task))
        except Exception as error:  # A closed client of Dask raises no narrower one.
            _warn_of(error)
        while not all(future.done() for future in futures) and not is_over():
            if getattr(self._executor, "status", None) == "closed":
                _warn_of(RuntimeError("the client was closed"))
                break
            concurrent.futures.wait(futures, timeout=0.05)
        answers: list[bytes | None] = [None] * len(tasks)
        for k, future in enumerate(futures):
            if future.cancel() or not future.done():
                continue
            if failure := future.exception():
                _warn_of(failure)
            else:
                answers[k] = future.result()
        return answers


def _warn_of(error: BaseException) -> None:
    cause = f"{type(error).__name__}: {error}"
    warn(f"the executor has failed, so this process does its tasks: {cause}")
