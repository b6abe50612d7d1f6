"""Runs hullproof and its checker, and refuses to time a run that fails."""

import json
from pathlib import Path
from typing import Any

from measure import BIN, Command, Run, run

LIMIT = 1200


def answered(arguments: Command, repeat: bool = True) -> tuple[dict[str, Any], Run]:
    """The JSON answer of a command, without its hyperplanes, and what it cost."""
    cost = run([BIN / "hullproof", *arguments, "--json"], LIMIT, repeat)
    if cost.timed_out or not cost.output.startswith("{"):
        raise RuntimeError(cost.output)
    # Half a million hyperplanes need not be held to count them.
    decoder = json.JSONDecoder(object_hook=lambda own: {} if "bias" in own else own)
    return decoder.raw_decode(cost.output)[0], cost


def checked(certificate: Path) -> Run:
    cost = run([BIN / "hullproof-check", certificate], LIMIT)
    if not cost.output.endswith("VERIFIED\n"):
        raise RuntimeError(cost.output)
    return cost
