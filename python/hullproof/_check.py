"""Checking a certificate again, and tying it to the user's files."""

import os
from collections.abc import Hashable, Iterable
from typing import Any, Literal

from hullproof import _core, _exact
from hullproof._certified import Certified, as_file
from hullproof._limits import Checker, Limits
from hullproof._messages import in_own_terms
from hullproof._network import NetworkLike, class_names, core_for
from hullproof._property import PropertyLike, property_file


def _reading_option(key: str, value: Any) -> Any:
    """A column may be given by its number, and one column in place of a list."""
    if key in ("ignore", "categorical"):
        return [str(column) for column in ([value] if isinstance(value, str | int) else value)]
    return (
        str(value)
        if key in ("label", "labels", "weights", "successes", "failures") and value is not None
        else value
    )


def check(
    certificate: Certified | str | os.PathLike[str],
    *,
    data: str | os.PathLike[str] | None = None,
    network: NetworkLike | None = None,
    property: PropertyLike | None = None,
    others: Iterable[NetworkLike] = (),
    divide: _exact.Divisor = None,
    scores: bool = False,
    precision: Literal["real"] | None = None,
    ulps: int | None = None,
    output_classes: Iterable[Hashable] | None = None,
    threads: int | None = None,
    checker: Checker = "cpp",
    **reading: Any,
) -> list[str]:
    """The statements that a result or a certificate file proves. Raises Rejected.

    With `data`, the path of a file of points, `network` or `property`, the certificate must be
    about those. `others` are its further networks, if it has several.
    The last statements then say so, with all that lies between. `scores`, `precision`, `ulps` and
    `output_classes` say how the question was put, as for `verify` and `robust`. `reading` is the
    command's options for `data`, such as `label="species"`, `ignore=[1, 2]` or `as_="float32"`.
    """
    limits = Limits(None, threads, checker=checker)
    with as_file(certificate) as saved, property_file(property) as path:
        [found] = limits.run(
            "check",
            certificates=[saved],
            data=None if data is None else (os.fspath(data), True, _exact.optional_number(divide)),
            network=None if network is None else core_for(network),
            property=path,
            others=[core_for(other) for other in others],
            scores=scores,
            real=precision == "real",
            ulps=ulps,
            output_classes=class_names(output_classes),
            **{key: _reading_option(key, value) for key, value in reading.items()},
        )["certificates"]
    if not found["verified"]:
        raise _core.Rejected(in_own_terms(found["rejection"]))
    return [in_own_terms(statement) for statement in found["statements"]]
