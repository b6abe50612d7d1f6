"""Checking a certificate again, and tying it to the user's files."""

import os

from hullproof import _core, _exact
from hullproof._certified import Certified
from hullproof._networks import Network, NetworkLike


def check(
    certificate: Certified | str | os.PathLike[str],
    *,
    data: str | os.PathLike[str] | None = None,
    network: NetworkLike | None = None,
    divide: _exact.Divisor = None,
) -> list[str]:
    """The statements that a result or a certificate file proves. Raises Rejected.

    With `data`, the path of a file of points, or with `network`, a certificate file must be about
    those. The last statements then say so, with all that lies between.
    """
    if not isinstance(certificate, Certified):
        return _core.check_file(
            os.fspath(certificate),
            None if data is None else _exact.data(os.fspath(data), True, divide),
            None if network is None else Network(network)._core,
        )
    if data is not None or network is not None:
        raise _core.InputError("save the result first, and give its path with data or network")
    return certificate._certificate.check()
