"""Counts, dates, incomplete rows and the names of a hyperplane's weights."""

import datetime
import json
import pickle

import hullproof
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

DOSES = pd.DataFrame({"dose": [1, 2, 3, 4], "dead": [0, 0, 5, 9], "alive": [10, 0, 5, 0]})
DAYS = ["1969-12-31", "2024-02-29", "2024-02-29", "2024-03-01"]


def estimates_of(found):
    return [one.estimate for one in found.coefficients]


def rows_of(found, folder):
    found.save(folder / "certificate.json")
    return json.loads((folder / "certificate.json").read_text())["points"]["rows"]


def test_successes_and_failures_by_name_or_by_value(tmp_path):
    by_name = hullproof.logistic(DOSES, successes="dead", failures="alive")
    by_value = hullproof.logistic([[1], [2], [3], [4]], successes=DOSES.dead, failures=DOSES.alive)
    for found in by_name, by_value:
        assert (found.baseline, found.perfectly_predicted) == ("failure", [0, 3])
        assert estimates_of(found) == ["-inf", "+inf"]
    turned = hullproof.logistic(DOSES, successes="dead", failures="alive", baseline="success")
    assert estimates_of(turned) == ["+inf", "-inf"]
    by_name.save(certificate := tmp_path / "certificate.json")
    DOSES.to_csv(data := tmp_path / "doses.csv", index=False)
    assert "doses.csv" in hullproof.check(certificate, data=data, successes=2, failures="alive")[-1]


def test_weights():
    frame = pd.DataFrame({"smoker": list("nyny"), "ill": [0, 0, 1, 1], "Freq": [14, 0, 6, 9]})
    found = hullproof.logistic(frame, "ill", weights="Freq")
    assert (estimates_of(found), found.perfectly_predicted) == (["finite", "+inf"], [3])
    assert hullproof.logistic(frame[["smoker"]], frame.ill, weights=[1, 1e-300, 1, 1])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "give either labels, or successes and failures"),
        ({"labels": "dose", "successes": "dead", "failures": "alive"}, "give either labels"),
        ({"successes": "dead"}, "give both successes and failures"),
        ({"labels": "dead", "weights": "size"}, "there is no column 'size'"),
        ({"labels": "dead", "weights": [1, 1]}, "there are 4 rows but 2 weights"),
        ({"labels": "dead", "weights": [1, -1, 1, 1]}, "row 1: weights cannot be negative"),
        ({"labels": "dead", "weights": [1, 1, np.nan, 1]}, "row 2, weights: nan"),
        ({"labels": "dead", "weights": 2}, "weights is a number for each row"),
    ],
)
def test_bad_counts(options, words):
    with pytest.raises(hullproof.InputError, match=words):
        hullproof.logistic(DOSES, **options)


@pytest.mark.parametrize("form", [list, np.array, pd.DataFrame, sparse.coo_matrix])
def test_incomplete_rows_are_dropped_and_the_others_keep_their_numbers(form):
    points, labels = form([[np.nan], [0], [5], [1], [1], [2]]), ["c", "a", None, "a", "b", "b"]
    found = hullproof.logistic(points, labels, drop_incomplete=True)
    assert found.perfectly_predicted == [1, 5]
    assert found.notices == ["incomplete rows are left out: 2"]
    (finding,) = hullproof.separate(points, labels, drop_incomplete=True).results
    assert finding.common_point == ({3: 1}, {4: 1})
    for job in hullproof.decompose, hullproof.prove:
        assert job(points, labels, drop_incomplete=True).shared_points == [(3, 4)]


@pytest.mark.parametrize(
    ("index", "column", "cells", "message"),
    [
        (None, "x", [0, np.inf, 2, 3], "row 1, column 'x': inf is not a finite"),
        ([*"pqrs"], "x", [0, "one", 2, 3], r"row 1 \(index q\), column 'x': 'one' is not"),
        (
            None,
            "x",
            ["2024-01-01", "soon", "2024-01-03", "2024-01-04"],
            "row 1, column 'x': 'soon'",
        ),
        (None, "w", [1, "many", 1, 1], "row 1, weights: 'many'"),
        (None, "y", [None, [0], 1, 0], r"row 1: \[0\] cannot be a label"),
    ],
)
def test_a_bad_cell_keeps_its_row_after_a_dropped_one(index, column, cells, message):
    frame = pd.DataFrame({"x": range(4), "y": [None, 0, 1, 0], "w": 1, column: cells}, index)
    with pytest.raises(hullproof.InputError, match=f"^{message}"):
        hullproof.logistic(frame, "y", weights="w", drop_incomplete=True)


def test_a_bad_row_of_a_list_keeps_its_number_after_a_dropped_one():
    with pytest.raises(hullproof.InputError, match="^row 2 has 2 numbers, and row 1 has 1"):
        hullproof.separate([[None], [0], [1, 2]], "aab", drop_incomplete=True)
    with pytest.raises(hullproof.InputError, match="^row 1"):
        hullproof.logistic(
            [[None], [0], [1]], successes=[1, -1, 1], failures=[1] * 3, drop_incomplete=True
        )


def test_a_level_or_a_count_may_be_what_is_missing():
    frame = pd.DataFrame(
        {"arm": ["a", "a", None, "b", "b", "c"], "y": [0, 1, 0, 1, 0, 0], "w": [1] * 4 + [None] * 2}
    )
    found = hullproof.logistic(frame, "y", weights="w", drop_incomplete=True)
    assert (estimates_of(found), found.perfectly_predicted) == (["finite", "+inf"], [3])
    with pytest.raises(hullproof.InputError, match="no row is complete"):
        hullproof.logistic(frame[4:], "y", drop_incomplete=True)


@pytest.mark.parametrize(
    "seen",
    [
        DAYS,
        pd.to_datetime(DAYS),
        pd.to_datetime(DAYS, utc=True).tz_convert("Asia/Tokyo"),
        pd.to_datetime(DAYS) - pd.Timestamp(0),
        [datetime.date.fromisoformat(day) for day in DAYS],
    ],
    ids=["text", "datetime64", "zone", "duration", "date"],
)
def test_dates_are_days(seen, tmp_path):
    found = hullproof.logistic(pd.DataFrame({"seen": seen}), [0, 0, 1, 1])
    assert rows_of(found, tmp_path) == ["-1", "19782", "19782", "19783"]
    assert estimates_of(found) == ["-inf", "+inf"] and "days since" in found.notices[0]


def test_a_nanosecond_counts():
    frame = pd.DataFrame({"seen": pd.to_datetime([2 * 10**18, 2 * 10**18 + 1])})
    assert hullproof.logistic(frame, [0, 1]).verdict == "complete"


def test_dates_that_are_missing_in_doubt_or_categories():
    frame = pd.DataFrame({"seen": pd.to_datetime([*DAYS, None]), "y": [0, 0, 1, 1, 0]})
    with pytest.raises(hullproof.InputError, match="row 4, column 'seen': has no value"):
        hullproof.logistic(frame, "y")
    assert hullproof.logistic(frame, "y", drop_incomplete=True).perfectly_predicted == [0, 3]
    frame = pd.DataFrame({"seen": ["01/02/2024", "03/02/2024"], "y": [0, 1]})
    with pytest.raises(hullproof.InputError, match="column 'seen': '01/02/2024' is not a date"):
        hullproof.logistic(frame, "y")
    assert hullproof.logistic(frame, "y", categorical="seen").verdict == "complete"


def test_a_column_of_ids_is_named():
    frame = pd.DataFrame({"patient": [f"p{k}" for k in range(30000)], "y": [0, 1] * 15000})
    with pytest.raises(hullproof.InputError, match="'patient' has 30000 different values"):
        hullproof.logistic(frame, "y")


def test_a_hyperplane_has_the_names_of_the_columns():
    frame = pd.DataFrame({"age": [2**70, 2**70 + 1, 2**70], "arm": "u", "y": list("abc")})
    found = pickle.loads(pickle.dumps(hullproof.separate(frame, "y", categorical="arm")))
    weights, bias = plane = found.results[0].hyperplane
    assert plane.names == ["age", "arm=u"]
    assert repr(plane).startswith(f"Hyperplane(weights={{'age': {weights[0]}, 'arm=u': ")
    table = found.to_frame()[["weight_age", "weight_arm=u", "bias"]]
    assert list(table.iloc[0]) == [*weights, bias] and table.iloc[1].isna().all()
    assert "bias" not in hullproof.separate([[0], [1]], "ab").to_frame()
