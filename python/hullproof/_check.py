"""Checking a certificate again, and tying it to the user's files."""

import os
from collections.abc import Hashable, Iterable
from typing import Literal

from hullproof import _core, _exact
from hullproof._certified import Certified
from hullproof._limits import Limits
from hullproof._network import NetworkLike, class_names, core_for


def check(
    certificate: Certified | str | os.PathLike[str],
    *,
    data: str | os.PathLike[str] | None = None,
    network: NetworkLike | None = None,
    property: str | os.PathLike[str] | None = None,
    divide: _exact.Divisor = None,
    scores: bool = False,
    precision: Literal["real"] | None = None,
    output_classes: Iterable[Hashable] | None = None,
) -> list[str]:
    """The statements that a result or a certificate file proves. Raises Rejected.

    With `data`, the path of a file of points, `network`, or `property`, the path of a VNN-LIB file,
    a certificate file must be about those.
    The last statements then say so, with all that lies between. `scores`, `precision` and
    `output_classes` say how the question was put, as for `verify` and `robust`.
    """
    if not isinstance(certificate, Certified):
        [found] = Limits().run(
            "check",
            certificates=[os.fspath(certificate)],
            data=None if data is None else (os.fspath(data), True, _exact.optional_number(divide)),
            network=None if network is None else core_for(network),
            property=None if property is None else os.fspath(property),
            scores=scores,
            real=precision == "real",
            output_classes=class_names(output_classes),
        )["certificates"]
        if not found["verified"]:
            raise _core.Rejected(found["rejection"])
        return list(found["statements"])
    if any(given is not None for given in (data, network, property)):
        raise _core.InputError(
            "save the result first, and give its path with data, network or property"
        )
    return certificate._certificate.check()
