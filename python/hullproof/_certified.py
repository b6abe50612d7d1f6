"""What every result has: a certificate that the checker has accepted, and its report."""

import abc
import html
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from hullproof import _core
from hullproof._display import Figure, Table, table_html
from hullproof._latex import table_latex
from hullproof._limits import Checker, Limits
from hullproof._messages import in_own_terms, temporary_file

#: The seconds that a notebook may wait for a result's figure.
FIGURE_TIME = 3
#: A part of an answer. Its keys are those of the command's JSON, and some details besides.
Fields = dict[str, Any]


class Bounds(NamedTuple):
    """A certified lower and upper bound on one number."""

    lower: Fraction
    upper: Fraction


def bounds(fields: Fields | None) -> Bounds | None:
    return Bounds(**fields) if fields else None


def rows_of(lines: Iterable[int]) -> list[int]:
    """An answer counts the points from 1, as the lines of a file."""
    return [line - 1 for line in lines]


def columns_of(name: str, pair: tuple[Any, ...] | None) -> dict[str, Any]:
    lower, upper = pair[:2] if pair else (None, None)
    return {f"{name}_lower": lower, f"{name}_upper": upper}


class Result(abc.ABC):
    @abc.abstractmethod
    def _headline(self) -> str: ...

    @abc.abstractmethod
    def _table(self) -> Table: ...

    def to_frame(self) -> Any:
        """The result's table, as a DataFrame of pandas. Its numbers stay exact."""
        import pandas

        return pandas.DataFrame(self._table())

    def to_latex(self, digits: int = 4) -> str:
        """The result's table as a tabular, with fractions to so many significant digits.

        A lower bound is rounded down and an upper one up, so that each is still a bound.
        """
        if digits < 1:
            raise _core.InputError("digits must be 1 or more")
        return table_latex(self._table(), digits)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._headline()}>"

    def _repr_html_(self) -> str:
        headline = f"<p><b>{type(self).__name__}</b>: {html.escape(self._headline())}</p>"
        return headline + table_html(self._table())


_Own = TypeVar("_Own", bound="Certified")


@dataclass(frozen=True, repr=False)
class Certified(Result):
    """A result that a checked certificate backs."""

    _certificate: _core.Certificate = field(compare=False)
    #: What the checker proved, in its own words. Empty if a time limit left nothing proved.
    statements: list[str]
    #: What lies between the inputs and those statements, such as clipping or a dropped Softmax.
    notices: list[str]
    #: The checker whose statements they are. None if there was nothing to check.
    checker: Checker | None

    @classmethod
    def _of(cls: type[_Own], found: _core.Answer, /, *fields: Any, **more: Any) -> _Own:
        """From the core's answer, and the subclass's own fields."""
        notices = [in_own_terms(notice) for notice in found["notices"]]
        shared = found["certificate"], found["statements"], notices, found["checker"]
        return cls(*shared, *fields, **more)

    def _is_empty(self) -> bool:
        return not self.statements and not self._certificate.is_unfinished()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the certificate, gzipped if the name ends in .gz."""
        if self._is_empty():
            raise _core.InputError("nothing was proved, so there is no certificate")
        self._certificate.save(os.fspath(path))

    def _headline(self) -> str:
        return f"{len(self.statements)} statements"

    def _table(self) -> Table:
        return [{"statement": statement} for statement in self.statements]

    def _repr_html_(self) -> str:
        parts = [super()._repr_html_()]
        parts += [f"<p>{html.escape(notice)}</p>" for notice in self.notices]
        if self.statements and (figure := self._certificate.figure(self.statements, FIGURE_TIME)):
            parts.append(Figure(*figure)._repr_html_())
        return "".join(parts)


@contextmanager
def as_file(certificate: Certified | str | os.PathLike[str] | None) -> Iterator[str | None]:
    """The path of a certificate, which a result is saved to for so long."""
    if not isinstance(certificate, Certified):
        yield None if certificate is None else os.fspath(certificate)
        return
    with temporary_file("result.json") as path:
        certificate.save(path)
        yield path


@dataclass(frozen=True, repr=False)
class Report:
    """A certificate as one HTML page, with its figures."""

    #: One page that works offline.
    html: str
    figures: list[Figure]

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_text(self.html, encoding="utf-8")

    def __repr__(self) -> str:
        return f"<Report with {len(self.figures)} figures>"

    def _repr_html_(self) -> str:
        return f'<iframe width="100%" height="600" srcdoc="{html.escape(self.html)}"></iframe>'


def report(
    certificate: Certified | str | os.PathLike[str],
    *,
    title: str | None = None,
    slice: Iterable[int] = (),
    image: str = "",
    time_limit: float | None = None,
    threads: int | None = None,
    checker: Checker = "cpp",
) -> Report:
    """Check a result or a certificate file, and draw it (docs/report.md). Raises Rejected."""
    rows = list(slice)
    if any(not 0 <= row < 2**32 for row in rows):
        raise _core.InputError("slice is three rows, counted from 0")
    limits = Limits(time_limit, threads, checker=checker)
    if isinstance(certificate, Certified):
        title = title or type(certificate).__name__
    with as_file(certificate) as path:
        found = limits.run("report", certificate=path, title=title, slice=rows, image=image)
    return Report(found["html"], [Figure(**fields) for fields in found["drawings"]])
