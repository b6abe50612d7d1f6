"""What every result has: a certificate that the checker has accepted."""

import os
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from hullproof import _core


class Bounds(NamedTuple):
    lower: Fraction
    upper: Fraction


def bounds(pair: tuple[Fraction, Fraction] | None) -> Bounds | None:
    return Bounds(*pair) if pair else None


@dataclass(frozen=True)
class Certified:
    _certificate: _core.Certificate = field(repr=False, compare=False)
    #: What the checker proved, in its own words. Empty if a time limit left nothing proved.
    statements: list[str] = field(repr=False)
    #: What lies between the inputs and those statements, such as clipping or a dropped Softmax.
    notices: list[str] = field(default_factory=list, repr=False, kw_only=True)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the certificate, gzipped if the name ends in .gz."""
        if not self.statements:
            raise _core.InputError("nothing was proved, so there is no certificate")
        self._certificate.save(os.fspath(path))
