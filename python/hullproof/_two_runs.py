"""Statements about two runs at once: of two networks, or of one (docs/comparing.md)."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

from hullproof import _core, _exact
from hullproof._certified import Certified
from hullproof._data import Labels
from hullproof._display import Table, tally
from hullproof._exact import ArrayLike, Number
from hullproof._nearness import Question
from hullproof._network import NetworkLike


class TwoRuns(NamedTuple):
    """Two runs that together break a claim: of two networks, or of one at two inputs."""

    input: list[Fraction]
    output: list[Fraction]
    #: For `equivalent` the same input, and for `monotone` the one that has risen.
    other_input: list[Fraction]
    other_output: list[Fraction]


class RegionVerdict(NamedTuple):
    """Whether a claim about two runs holds on one region."""

    #: "holds", "violated" or "undecided".
    verdict: str
    counterexample: TwoRuns | None


@dataclass(frozen=True, repr=False)
class Verdicts(Certified):
    """About real arithmetic."""

    #: These two are for all regions together.
    verdict: str
    counterexample: TwoRuns | None
    #: For each point, class or box.
    results: list[RegionVerdict]
    #: Why it is undecided, if it is.
    cause: str

    def __bool__(self) -> bool:
        return self.verdict == "holds"

    def _headline(self) -> str:
        return tally(own.verdict for own in self.results) if self.results[1:] else self.verdict

    def _table(self) -> Table:
        if self.results[1:] or not self.counterexample:
            return [{"verdict": own.verdict} for own in self.results]
        x, y, other_x, other_y = self.counterexample
        return [
            {"variable": f"{letter}_{k}", "first": first, "second": second}
            for letter, runs in (("X", (x, other_x)), ("Y", (y, other_y)))
            for k, (first, second) in enumerate(zip(*runs, strict=True))
        ]


def _verdict(fields: Any) -> RegionVerdict:
    runs = fields["counterexample"] if fields["verdict"] == "violated" else None
    return RegionVerdict(fields["verdict"], runs and TwoRuns(*map(runs.get, TwoRuns._fields)))


def _verdicts(question: Question, found: _core.Answer) -> Verdicts:
    results = list(map(_verdict, found["results"] or [found]))
    verdict, runs = _verdict(found)
    question.test_at([runs.input, runs.other_input] if runs else [])
    cause = "" if found["is_whole"] else found["cause"]
    result = Verdicts._of(found, verdict, runs, results, cause)
    if not any(own._original and own._original.has_halves for own in question.networks):
        return result
    notice = (
        "this is about real arithmetic on the weights of 16 bits, and not the rounding of a run"
    )
    return replace(result, notices=[*result.notices, notice])


def equivalent(
    network: NetworkLike,
    other: NetworkLike,
    points: ArrayLike = None,
    labels: Labels | None = None,
    *,
    tolerance: Number | None = None,
    same_class: bool = False,
    **region: Any,
) -> Verdicts:
    """Do the outputs of the two differ by `tolerance` at most, or do they give the same class?"""
    question = Question([network, other], points, labels, region)
    found = question.run(
        "equivalent",
        other=question.networks[1]._core,
        tolerance=_exact.optional_number(tolerance),
        same_class=same_class,
    )
    return _verdicts(question, found)


def monotone(
    network: NetworkLike,
    points: ArrayLike = None,
    labels: Labels | None = None,
    *,
    input: int | str,
    output: int | str | None = None,
    decreasing: bool = False,
    **region: Any,
) -> Verdicts:
    """Does the output, or every output, never fall as that input rises and the others stay?"""
    question = Question([network], points, labels, region)
    found = question.run(
        "monotone",
        input=str(input),
        output=None if output is None else str(output),
        decreasing=decreasing,
    )
    return _verdicts(question, found)
