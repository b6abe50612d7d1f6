"""Starts the programs, which pip installs in this folder.

They cannot go on the PATH themselves, since they find a wheel's libraries by a relative path. This
is a package of its own so that starting one imports nothing of hullproof.
"""

import os
import signal
import sys
from typing import NoReturn


def _become(name: str) -> NoReturn:
    # Python ignores these two signals, and the program would inherit that.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    os.execv(os.path.join(os.path.dirname(__file__), name), [name, *sys.argv[1:]])


def hullproof() -> NoReturn:
    _become("hullproof")


def hullproof_check() -> NoReturn:
    _become("hullproof-check")


def hullproof_check_lean() -> NoReturn:
    try:
        _become("hullproof-check-lean")
    except FileNotFoundError:
        print(
            "hullproof was installed without hullproof-check-lean. "
            "In its sources, run `make lean` before pip",
            file=sys.stderr,
        )
        sys.exit(2)
