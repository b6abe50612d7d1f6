"""The user's own model, against which the network that was read from it is tested."""

import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from hullproof import _core, _exact
from hullproof._core import InputError, LastActivation
from hullproof._limits import Limits

#: A clamp at 6 shows only at large inputs, and a small bias only at small ones.
SCALES = 1, 1e-3, 30, 1e3, 1e6
#: A difference below this share of a row's largest output needs no bound to explain it.
NEAR = {"float32": 1e-5, "float64": 1e-13}
#: The same where nothing bounds the errors of a run, as after a curve. An export rounds the
#: constants of a float64 module to float32.
LOOSELY_NEAR = 1e-4


def _floats(rows: Iterable[Sequence[Fraction]]) -> Any:
    most = Fraction(sys.float_info.max)
    return np.array([[float(max(-most, min(value, most))) for value in row] for row in rows])


def _activated(ending: LastActivation, scores: Any) -> Any:
    if ending == LastActivation.none:
        return scores
    is_sigmoid = ending in (LastActivation.sigmoid, LastActivation.normalised_sigmoids)
    logarithms = -np.logaddexp(0, -scores) if is_sigmoid else scores
    if ending != LastActivation.sigmoid:
        logarithms = logarithms - np.logaddexp.reduce(logarithms, axis=1, keepdims=True)
    return np.exp(logarithms)


@dataclass(frozen=True)
class Original:
    name: str
    #: It takes and gives arrays with a flat row for each input. It runs a copy of the model.
    run: Callable[[Any], Any]
    #: Its outputs are those of `run`.
    network: _core.Network
    inputs: int
    precision: str
    #: Whether `run` gives what follows a last Softmax or Sigmoid; None if that is not known.
    probabilities: bool | None = None
    #: How many times as long as floats the network's exact numbers are.
    length: int = 1
    #: What `run` applies to the outputs of a network that has no ending of its own.
    ending: LastActivation = LastActivation.none
    #: Whether `run` gives only the place of the largest output.
    gives_label: bool = False
    #: Moves rows to inputs that the model takes, such as the categories of an encoder.
    admit: Callable[[Any], Any] = np.asarray
    #: Whether the model holds floats of 16 bits, which `run` widens.
    has_halves: bool = False

    @property
    def most_rows(self) -> int:
        """For one test, so that a large network's takes about as long as a small one's."""
        units = self.inputs + sum(self.network.hidden_units())
        return min(max(20_000 // (units * self.length), 2), 64)

    def test_at_scales(self) -> None:
        draws = np.random.default_rng(0).standard_normal((self.most_rows // 4 + 1, self.inputs))
        self._test(np.concatenate([scale * draws for scale in SCALES]))

    def test_at(self, rows: Sequence[Sequence[Fraction]]) -> None:
        """Rows of another width are left for the job to refuse."""
        if rows and len(rows[0]) == self.inputs:
            self._test(_floats(rows[: self.most_rows]))

    def test_within(self, boxes: Sequence[tuple[Sequence[Fraction], Sequence[Fraction]]]) -> None:
        """At the two ends of each box, at other corners, and inside."""
        # A property may be about several rows at once.
        boxes = [
            (least[k : k + self.inputs], most[k : k + self.inputs])
            for least, most in boxes
            for k in range(0, len(least), self.inputs)
        ]
        draw = np.random.default_rng(0)
        count = max(self.most_rows // 4 // len(boxes), 1)
        rows = []
        for least, most in map(_floats, boxes[: max(self.most_rows // 4, 1)]):
            inside = draw.random((count, self.inputs))
            ends = np.repeat([[0], [1]], self.inputs, axis=1)
            shares = np.concatenate([ends, inside.round(), inside])
            rows.append(least * (1 - shares) + most * shares)
        self._test(np.concatenate(rows))

    def test_around(
        self, rows: Sequence[Sequence[Fraction]], reach: Fraction, ends: Sequence[Fraction] | None
    ) -> None:
        """Within that distance of each row, and between those ends."""
        self.test_within(
            [
                (
                    [max(value - reach, ends[0]) if ends else value - reach for value in row],
                    [min(value + reach, ends[1]) if ends else value + reach for value in row],
                )
                for row in rows
            ]
        )

    def _test(self, rows: Any) -> None:
        """Raises InputError where the model gives what no float run of the network can."""
        rows = rows[abs(rows).max(axis=1) < np.finfo(self.precision).max ** 0.5]
        if len(rows) == 0:
            return
        rows = self.admit(rows.astype(self.precision))
        # Rows may interact, and a module may fail on a single one.
        rows = np.concatenate([rows, rows]) if len(rows) == 1 else rows
        if self.gives_label or not self.network.has_rounding_bound():
            self._test_loosely(rows)
            return
        given = self.run(rows.copy())
        exact = _floats(self._run("evaluate", rows, certify=False, scores=True)["outputs"])
        near = NEAR[self.precision] * abs(exact).max(axis=1)
        if exact.shape == given.shape and not self.probabilities:
            differ = ~(abs(given - exact).max(axis=1) <= near)
            rows, given, near = rows[differ], given[differ], near[differ]
        if len(rows) == 0:
            return
        found = self._run(
            "compare",
            rows,
            outputs=_exact.coordinates(_exact.made_finite(given)),
            precision=self.precision,
            probabilities=self.probabilities,
        )
        for one in found["outside"]:
            row, output, theirs, ours = one["row"] - 1, one["output"], one["given"], one["exact"]
            if abs(theirs - ours) > near[row]:
                raise self._refusal(rows[row], output, theirs, ours)

    def _test_loosely(self, rows: Any) -> None:
        """How far the model's outputs move with the last bits of its inputs stands for a bound."""
        given = self.run(rows.copy())
        steps = np.random.default_rng(0).choice([-64, 64], (2, *rows.shape))
        shakes = 1 + np.concatenate([steps, -steps]) * np.finfo(self.precision).eps
        with np.errstate(invalid="ignore", over="ignore"):
            moved = [self.run(self.admit((rows * own).astype(self.precision))) for own in shakes]
            spreads = abs(np.array(moved) - given).max(axis=(0, 2))
        for row, theirs, spread in zip(rows, given, spreads, strict=True):
            if not np.isfinite(spread) or (ours := self._outputs_at(row)) is None:
                continue
            near = LOOSELY_NEAR * (1 + abs(ours).max())
            if self.gives_label and len(theirs) == 1:
                if spread == 0 and ours[int(theirs[0])] < ours.max() - near:
                    raise self._refusal(row, 0, theirs[0], ours.argmax())
            elif abs(theirs - ours).max() > near + 16 * spread:
                output = int(abs(theirs - ours).argmax())
                raise self._refusal(row, output, theirs[output], ours[output])

    def _outputs_at(self, row: Any) -> Any:
        """None where the network has no value, as for a root of a negative number."""
        try:
            found = self._run("evaluate", row[None], certify=False, scores=False)
        except InputError:
            return None
        return _activated(self.ending, _floats(found["outputs"]))[0]

    def _refusal(self, row: Any, output: int, theirs: Any, ours: Any) -> InputError:
        place = np.array2string(row, separator=", ", threshold=8, precision=6)
        return InputError(
            f"the {self.name} cannot be read: at the input {place} its output {output} is "
            f"{float(theirs)!r}, and the steps that were read give {float(ours)!r}"
        )

    def _run(self, job: str, rows: Any, **options: Any) -> _core.Answer:
        data = _core.Points(_exact.coordinates(rows)), False, None
        return Limits().run(job, network=self.network, data=data, **options)
