"""A property that is written in Python. It reaches the library as a VNN-LIB file."""

import gzip
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from hullproof._conditions import Condition, common_sizes
from hullproof._core import InputError
from hullproof._formulas import negation, speaks_of_outputs
from hullproof._messages import temporary_file
from hullproof._vnnlib import vnnlib_text


@dataclass(frozen=True, eq=False, repr=False)
class Property:
    """At every input of the `region`, the `requirement` should hold. See `variables`."""

    #: On the inputs alone. It gives each of them a lower and an upper bound.
    region: Condition
    requirement: Condition

    def __post_init__(self) -> None:
        for name, part in vars(self).items():
            if not isinstance(part, Condition):
                raise InputError(
                    f"the {name} is a condition on hullproof.variables, not a {type(part).__name__}"
                )
        common_sizes([self.region._sizes, self.requirement._sizes])
        if speaks_of_outputs(self.region._formula):
            raise InputError(
                "the region, which comes first, speaks of outputs; to assume something of them, "
                "require assumption.implies(conclusion)"
            )
        if not speaks_of_outputs(self.requirement._formula):
            raise InputError(f"the requirement {self.requirement} depends on no output")

    def to_vnnlib(self) -> str:
        """The text of its VNN-LIB file, which asserts the opposite of the requirement."""
        violation = negation(self.requirement._formula)
        return vnnlib_text(self.region._sizes, self.region._formula, violation)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it as VNN-LIB, gzipped if the name ends in .gz."""
        text = self.to_vnnlib().encode()
        is_packed = os.fspath(path).endswith(".gz")
        Path(path).write_bytes(gzip.compress(text, mtime=0) if is_packed else text)

    def __repr__(self) -> str:
        return f"<Property: {self.requirement} wherever {self.region}>"


#: A Property, or the path of a VNN-LIB file.
PropertyLike = Property | str | os.PathLike[str]


@contextmanager
def property_file(property: PropertyLike | None) -> Iterator[str | None]:
    """The path of a VNN-LIB file, which a Property is saved to for so long."""
    if isinstance(property, Condition):
        raise InputError("a condition needs its region: give Property(region, requirement)")
    if not isinstance(property, Property):
        yield None if property is None else os.fspath(property)
        return
    with temporary_file("property.vnnlib") as path:
        property.save(path)
        yield path
