"""The paper's cascade as a classifier of scikit-learn."""

import warnings
from typing import Any, Literal

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import validation
from sklearn.utils.multiclass import check_classification_targets

from hullproof._core import InputError, OutOfTime
from hullproof._exact import ArrayLike
from hullproof._limits import Checker
from hullproof._points import prove


def _validated(estimator: Any, *data: Any, **options: Any) -> Any:
    # scikit-learn 1.6 has turned the method into a function.
    validate = getattr(validation, "validate_data", None) or type(estimator)._validate_data
    return validate(estimator, *data, **options)


def _outvoted(points: Any, labels: Any) -> Any:
    """The rows whose label is not the commonest at their point. Of equal ones, the first wins."""
    place = np.unique(points + 0, axis=0, return_inverse=True)[1].ravel()  # -0.0 + 0 is 0.0.
    votes = np.zeros((place.max() + 1, labels.max() + 1), dtype=np.int32)
    np.add.at(votes, (place, labels), 1)
    return np.flatnonzero(votes.argmax(axis=1)[place] != labels)


class CascadeClassifier(ClassifierMixin, BaseEstimator):
    """Two rectifier layers that are certified to classify every training point (docs/python.md).

    No classifier is right on a point that carries two labels. With `conflicts="majority"` such a
    point keeps its commonest label, or of equally common ones the first in `classes_`; its other
    rows are left out, with a warning. With "error", `fit` raises a ValueError. The other parameters
    are those of `prove`.

    After `fit`, `certificate_` is the checked Proof, `network_` its exact network, and
    `dropped_rows_` the rows that were left out. Nothing is certified about new points.
    """

    def __init__(
        self,
        *,
        orthogonal: bool = True,
        wide: bool = True,
        conflicts: Literal["majority", "error"] = "majority",
        effort: float = 1,
        time_limit: float | None = None,
        threads: int | None = None,
        checker: Checker = "cpp",
        seed: int = 0,
    ) -> None:
        self.orthogonal = orthogonal
        self.wide = wide
        self.conflicts = conflicts
        self.effort = effort
        self.time_limit = time_limit
        self.threads = threads
        self.checker = checker
        self.seed = seed

    def fit(self, X: ArrayLike, y: ArrayLike) -> "CascadeClassifier":
        if self.conflicts not in ("majority", "error"):
            raise InputError(f'conflicts is "majority" or "error", not {self.conflicts!r}')
        points, labels = _validated(self, X, y)
        check_classification_targets(labels)
        classes, indices = np.unique(labels, return_inverse=True)
        dropped = _outvoted(points, indices)
        if len(dropped) > 0:
            fault = f"row {dropped[0]} has the point of a row with another label"
            if self.conflicts == "error":
                raise InputError(f"{fault}, so no classifier is right on both")
            warnings.warn(
                f"{fault}; each such point keeps its commonest label, and the {len(dropped)} rows "
                "of dropped_rows_ are left out",
                stacklevel=2,
            )
        points, indices = np.delete(points, dropped, axis=0), np.delete(indices, dropped)
        if len(set(indices)) < 2:
            raise InputError("the points are of one class, and two classes are needed")
        names = classes.tolist()
        options = {key: value for key, value in self.get_params().items() if key != "conflicts"}
        proof = prove(points, [names[k] for k in indices], **options)
        if not proof:
            raise OutOfTime("the time limit ran out before there was a network")
        self.classes_, self.dropped_rows_ = classes, dropped
        self.certificate_, self.network_ = proof, proof.network
        return self

    def _scores(self, X: ArrayLike) -> Any:
        """Exact, by class. A class whose rows were all left out is below all others."""
        validation.check_is_fitted(self)
        assert self.network_ is not None
        outputs = np.array(self.network_(_validated(self, X, reset=False)), dtype=object)
        scores = np.repeat(outputs.min(axis=1, keepdims=True) - 1, len(self.classes_), axis=1)
        names = self.classes_.tolist()
        scores[:, [names.index(label) for label in self.certificate_.classes]] = outputs
        return scores

    def decision_function(self, X: ArrayLike) -> Any:
        """The outputs, rounded to floats; for two classes, the second less the first."""
        scores = self._scores(X)
        return (scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores).astype(float)

    def predict(self, X: ArrayLike) -> Any:
        """The class of the largest output, in exact arithmetic."""
        winners = self._scores(X).argmax(axis=1)
        return self.classes_[winners]
