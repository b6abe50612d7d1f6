"""Sparse points give the answers of the same points in full, at the cost of what they store."""

import json
import random
from fractions import Fraction

import pytest
from conftest import BIN
from limits import capped


def seeded_rows(seed, count, columns, length, classes=2):
    """A label and some numbers by column. Low columns are common, as words are."""
    draw = random.Random(seed)
    return [
        (
            k % classes,
            {int(columns ** draw.random()): draw.choice([1, 2, 7, -3]) for _ in range(length)},
        )
        for k in range(count)
    ]


def libsvm(rows, stride=1):
    return "".join(
        f"{label} {' '.join(f'{j * stride}:{v}' for j, v in sorted(row.items()))}\n"
        for label, row in rows
    )


def document(hullproof):
    return json.loads((hullproof.folder / "certificate.json").read_text())


def in_little_memory(hullproof, *arguments, status=0):
    result = hullproof.run(
        *arguments, "--json", "-o", "certificate.json", status=status, **capped(BIN)
    )
    hullproof.run("certificate.json", program="hullproof-check", **capped(BIN))
    return json.loads(result.stdout)


def test_verdicts_and_margins_are_those_of_the_dense_points(hullproof):
    seen = set()
    for seed in range(24):
        rows = seeded_rows(seed, 6 + 3 * seed, 30, 2 + seed % 5, 3)
        dense, sparse = (
            hullproof.certified("separate", hullproof.write("t", libsvm(rows, stride)), "--margin")
            for stride in (1, 2**20)
        )
        for one, other in zip(dense["results"], sparse["results"], strict=True):
            assert one["verdict"] == other["verdict"], seed
            assert one.get("margin_squared") == other.get("margin_squared"), seed
            seen.add(one["verdict"])
    assert seen == {"separable", "overlapping"} and document(hullproof)["version"] == 3


@pytest.mark.parametrize(
    ("columns", "length", "verdict"),
    [(100_000, 30, "separable"), (1200, 60, "separable"), (150, 20, "overlapping")],
    ids=["peeled off", "by conjugate gradients", "more rows than columns"],
)
def test_each_route(hullproof, columns, length, verdict):
    rows = seeded_rows(1, 1500, columns, length)
    stride = (2**31 - 1) // columns
    table = hullproof.write("t.svm", libsvm(rows, stride))
    (result,) = in_little_memory(hullproof, "separate", table)["results"]
    assert result["verdict"] == verdict
    assert (hullproof.folder / "certificate.json").stat().st_size < 3 * table.stat().st_size
    hullproof.run("check", "certificate.json", "--data", table, **capped(BIN))
    if plane := result.get("hyperplane"):
        weights = dict(zip(plane["columns"], map(int, plane["weights"]), strict=True))
        for label, row in rows:
            value = sum(weights.get(j * stride - 1, 0) * v for j, v in row.items())
            assert (value + int(plane["bias"])) * (1 - 2 * label) > 0


def test_a_thin_margin_among_thousands_of_columns(hullproof):
    draw = random.Random(3)
    hidden = [draw.gauss(0, 1) for _ in range(3001)]
    rows = [
        (int(sum(hidden[j] * v for j, v in row.items()) > 0), row)
        for _, row in seeded_rows(3, 20000, 3000, 20)
    ]
    answer = in_little_memory(hullproof, "separate", hullproof.write("t.svm", libsvm(rows, 1000)))
    assert answer["results"][0]["verdict"] == "separable"


def test_a_margin_on_very_many_rows_is_enclosed(hullproof):
    # Each row is its own unit vector, so the nearest points are the two means.
    table = hullproof.write("t.svm", libsvm([(k % 3 // 2, {k + 1: 1}) for k in range(30000)]))
    unequal = hullproof.write("u.svm", libsvm(seeded_rows(5, 3000, 100_000, 30)))
    bounds, other = (
        in_little_memory(hullproof, "separate", path, "--margin", status=status)["results"][0]
        for path, status in [(table, 0), (unequal, 3)]
    )
    assert set(bounds["margin_squared"].values()) == {"3/20000"}
    lower, upper = (Fraction(other["margin_squared"][key]) for key in ("lower", "upper"))
    assert lower < upper < lower * Fraction("1.000001")


def test_a_margin_on_few_of_many_rows_is_exact(hullproof):
    near = [(k, row | {200_000: 1 - 2 * k}) for k, row in seeded_rows(6, 40, 100_000, 30)]
    far = [(k, row | {200_000: 99 - 198 * k}) for k, row in seeded_rows(7, 3000, 100_000, 9)]
    few, many = (
        hullproof.certified("separate", hullproof.write("t.svm", libsvm(rows)), "--margin")
        for rows in (near, far + near)
    )
    assert few["results"][0]["margin_squared"] == many["results"][0]["margin_squared"]


def test_a_small_overlap_among_many_separable_rows(hullproof):
    rows = seeded_rows(2, 1500, 1200, 60)
    one, other = rows[10][1], rows[700][1]
    rows.append((1, {j: (one.get(j, 0) + other.get(j, 0)) / 2 for j in one | other}))
    rows.append((0, rows[33][1]))
    table = hullproof.write("t.svm", libsvm(rows[:-1], 1000))
    point = hullproof.certified("separate", table)["results"][0]["common_point"]
    assert (sorted(point["first"]["lines"]), point["second"]["lines"]) == ([11, 701], [1501])
    table = hullproof.write("t.svm", libsvm(rows, 1000))
    found = hullproof.certified("separate", table, "--errors")["results"][0]["errors"]
    assert found["lower"] == found["upper"] == 2


def test_errors_stay_near_the_labels_that_were_flipped(hullproof):
    draw = random.Random(4)
    hidden = [draw.gauss(0, 1) for _ in range(1501)]
    rows = [
        (int(sum(hidden[j] * v for j, v in row.items()) > 0) ^ (k % 50 == 0), row)
        for k, (_, row) in enumerate(seeded_rows(4, 8000, 1500, 5))
    ]
    table = hullproof.write("t.svm", libsvm(rows, 1000))
    found = hullproof.certified("separate", table, "--errors")["results"][0]["errors"]
    assert 5 <= found["lower"] <= found["upper"] <= 160


def test_the_tie_names_the_number_that_differs(hullproof):
    table = hullproof.write("t.svm", "1 3:1 16777216:0.5\n2 5:1\n2\n")
    assert "1 and 2: separable by x3 > 0" in hullproof.run("separate", table, "-o", "c.json").stdout
    other = hullproof.write("u.svm", "1 3:1 16777216:0.5\n2 5:1 900:2\n2\n")
    refusal = hullproof.run("check", "c.json", "--data", other, status=1).stdout
    assert "on line 2 coordinate 900 is 0 in the certificate and 2 in the file" in refusal
    hullproof.run("report", "c.json", "-o", "page.html", **capped(BIN))


def test_options_for_reading(hullproof):
    table = hullproof.write("t.svm", "1 2:x 3:1 9000000:3\n2 3:0 5:1/3\n2 7:?\n")
    hullproof.certified("separate", table, "--ignore", "2,4", "--drop-incomplete", "--divide", 2)
    points = document(hullproof)["points"]
    assert (points["dimensions"], points["rows"]) == (8999998, ["1:3 8999997:9 /6", "2:1 /6"])
    assert 'line 1: index 2: "x" is not' in hullproof.run("separate", table, status=2).stderr
    refused = hullproof.run("separate", table, "--ignore", 9000001, status=2)
    assert "from 1 to 9000000" in refused.stderr


def test_weights_are_listed_in_full_where_the_points_could_be(hullproof):
    table = hullproof.write("t.svm", "1 3:1 900000:1\n2 5:1\n")
    plane = hullproof.certified("separate", table)["results"][0]["hyperplane"]
    assert "columns" not in plane and len(plane["weights"]) == 900000
    assert int(plane["weights"][2]) + int(plane["weights"][-1]) + int(plane["bias"]) > 0


def test_decompose_and_prove(hullproof):
    xor = [(0, {}), (0, {1: 2, 2: 2}), (1, {1: 2}), (1, {2: 2})]
    rows = xor + [(k % 2, {1: k % 3, 3 + k: 1}) for k in range(300)]
    table = hullproof.write("t.svm", libsvm(rows, 3000))
    assert in_little_memory(hullproof, "decompose", table)["category"] == "convexly-separable"
    assert in_little_memory(hullproof, "prove", table)["verdict"] == "separated"


def test_logistic_refuses_a_wide_model_at_once(hullproof):
    table = hullproof.write("t.svm", "1 3:1 2000000000:1\n2 5:1\n")
    refused = hullproof.run("logistic", table, status=2, **capped(BIN))
    assert "2000000001 coefficients, and the limit is 1000" in refused.stderr


def arff(width, rows):
    words = "".join(f"@attribute w{j} numeric\n" for j in range(width))
    head = "@attribute y {no,yes}\n@attribute kind {u,v,w}\n@attribute size {2,3}\n"
    return f"@relation r\n{head}{words}@data\n{rows}"


def test_sparse_arff_is_read_as_its_table(hullproof):
    rows = "{0 yes, 1 w, 4 '0.5'}, {2}\n% remark\n{2 3, 3 1e1}\n{1 v, 5 ?}\n"
    options = "--label", "y", "--ignore", "w2"
    hullproof.certified("separate", hullproof.write("t.arff", arff(3, rows)), *options)
    dense = [row.split()[:-1] for row in document(hullproof)["points"]["rows"]]
    wide = hullproof.write("t.arff", arff(100_000, rows))
    answer = hullproof.certified("separate", wide, *options)
    assert answer["names"][:5] == ["kind=u", "kind=v", "kind=w", "size", "w0"]
    assert [row.split()[:-1] for row in document(hullproof)["points"]["rows"]] == [
        [f"{j}:{value}" for j, value in enumerate(row) if value != "0"] for row in dense
    ]
    refused = hullproof.run("separate", wide, "--label", "y", status=2)
    assert 'line 100009: column 6 ("w2"): the value is missing' in refused.stderr
    assert hullproof.certified("separate", wide, "--label", 1, "--drop-incomplete")["points"] == 2
