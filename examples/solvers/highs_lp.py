"""Separability as the textbook feasibility LP, y (w.x + b) >= 1, solved by HiGHS.

hullproof judge suite --solver 'python highs_lp.py'
"""

import sys

import highspy
import numpy as np


def answer(path: str) -> str:
    table = np.loadtxt(path, delimiter=",", ndmin=2)
    rows = table[:, -1:] * np.column_stack([table[:, :-1], np.ones(len(table))])
    count = rows.shape[1]
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    highs.addVars(count, np.full(count, -highspy.kHighsInf), np.full(count, highspy.kHighsInf))
    for row in rows:
        if (
            highs.addRow(1, highspy.kHighsInf, count, np.arange(count), row)
            == highspy.HighsStatus.kError
        ):
            return "undecided"
    highs.run()
    status = highs.getModelStatus()
    if status == highspy.HighsModelStatus.kOptimal:
        return "separable " + " ".join(map(repr, highs.getSolution().col_value))
    return "overlapping" if status == highspy.HighsModelStatus.kInfeasible else "undecided"


if __name__ == "__main__":
    print(answer(sys.argv[1]))
