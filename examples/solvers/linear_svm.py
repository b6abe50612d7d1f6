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


def answer(path: Path) -> str:
    table = np.loadtxt(path, delimiter=",", ndmin=2)
    points, labels = table[:, :-1], table[:, -1]
    svm = SVC(kernel="linear", C=1e6, max_iter=10_000_000)
    model = make_pipeline(StandardScaler(), svm).fit(points, labels)
    if (model.predict(points) == labels).all():
        return "separable"
    return "overlapping" if svm.fit_status_ == 0 else "undecided"


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    for instance in sorted(Path(sys.argv[1]).glob("*.csv")):
        print(instance.stem, answer(instance))
