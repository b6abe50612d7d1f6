"""Separability as "a nearly hard-margin SVM fits every point", with scikit-learn.

It answers a whole folder in one run, since the import takes longer than the fits:

python linear_svm.py suite > answers.txt && hullproof judge suite answers.txt
"""

import sys
import warnings
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC


def answer(path: Path, standardise: bool) -> str:
    table = np.loadtxt(path, delimiter=",", ndmin=2)
    points, labels = table[:, :-1], table[:, -1]
    svm = SVC(kernel="linear", C=1e10, max_iter=1_000_000)
    model = make_pipeline(StandardScaler(), svm) if standardise else svm
    with warnings.catch_warnings():
        warnings.simplefilter("error", ConvergenceWarning)
        try:
            model.fit(points, labels)
        except (ConvergenceWarning, ValueError):
            return "undecided"
    return "separable" if (model.predict(points) == labels).all() else "overlapping"


if __name__ == "__main__":
    for instance in sorted(Path(sys.argv[1]).glob("*.csv")):
        print(instance.stem, answer(instance, "--standardise" in sys.argv))
