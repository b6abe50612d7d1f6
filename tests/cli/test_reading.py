"""Files of points: tests/inputs/points all hold the same three, and bad-points each one fault."""

import gzip
import io
import json
import random
import struct
from collections import Counter
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from conftest import BIN, FAULTS, ROOT
from limits import capped

INPUTS = ROOT / "tests" / "inputs"
ROWS = [[Fraction(3, 2), -2], [Fraction(1, 4), 1000], [3, 0]]
THE_POINTS = (ROWS, ["a", "b", "a"])
MESSAGES = {
    "ambiguous-comma.csv": 'line 1: the comma in "1,500" may be a decimal mark (--decimal ,)',
    "blank.csv": "is empty",
    "empty.csv": "is empty",
    "falling-index.arff": 'line 5: "0" is not a rising index',
    "header-only.csv": "has no row of numbers",
    "huge-exponent.csv": "line 2, column 2: the exponent of 1e999999999 is past the limit",
    "huge-index.libsvm": "line 2: index 1099511627776 is past the limit",
    "infinity.csv": 'line 2, column 2: "-inf" is not finite',
    "latin-1-label.csv": "is not UTF-8",
    "long-row.csv": "line 2: 4 cells where the table has 3 columns",
    "missing-cell.csv": 'line 2, column 2 ("y"): the value is missing; --drop-incomplete',
    "missing-label.csv": "line 2, column 3: the label is missing",
    "mixed-decimal-marks.csv": 'line 2, column 1: "3,5" is not a number with the decimal mark',
    "nan.csv": 'line 2, column 2: the value is missing ("NaN")',
    "multi-label.libsvm": 'line 1: "3,5" lists labels, as a multi-label file does',
    "appended.csv.gz": "trailing bytes follow the gzip stream",
    "date.arff": 'column 1 ("day") is of the type date',
    "long-row.arff": "line 6: 3 values where there are 2 attributes",
    "missing-value.arff": 'line 6, column 1 ("x"): the value is missing',
    "open-quote.arff": "line 5: a quote is not closed",
    "packed.csv.xz": "only gzip is read",
    "no-colon.libsvm": 'line 2: "4" is not of the form index:value',
    "no-data.arff": "has no @data line",
    "one-class.csv": "two classes are needed",
    "one-column.csv": "no column is left for coordinates",
    "open-quote.csv": "line 2: a quote is not closed",
    "repeated-index.libsvm": "line 1: index 1 comes twice",
    "short-first-row.csv": "line 1: 2 cells where the table has 3 columns",
    "short-row.csv": "line 2: 2 cells where the table has 3 columns",
    "spreadsheet-error-first.csv": 'line 1, column 1: "#DIV/0!" is not a number',
    "utf-16.csv": "save the file as UTF-8",
    "word.csv": 'line 2, column 2: "four" is not a number; --label 2',
    "workbook.xlsx": "is a zip archive",
    "zero-denominator.csv": 'line 2, column 2: "4/0" is not a number',
}


def read(hullproof, *arguments, **options):
    """The rows and labels that the program read, from its certificate."""
    hullproof.run("separate", *arguments, "-o", "read.json", **options)
    points = json.loads((hullproof.folder / "read.json").read_text())["points"]
    rows = []
    for row in points["rows"]:
        numerators, _, denominator = row.partition("/")
        rows.append([Fraction(int(n), int(denominator or 1)) for n in numerators.split()])
    return rows, [points["classes"][int(k)] for k in points["labels"].split()]


def refusal(hullproof, *arguments):
    return hullproof.run("separate", *arguments, status=2, **capped(BIN)).stderr


def by_name(folder):
    return pytest.mark.parametrize("path", sorted(folder.iterdir()), ids=lambda path: path.name)


def idx_bytes(code, array):
    return (
        bytes([0, 0, code, array.ndim])
        + struct.pack(f">{array.ndim}I", *array.shape)
        + array.tobytes()
    )


@by_name(INPUTS / "points")
def test_every_form_gives_the_same_points(hullproof, path):
    assert read(hullproof, path) == THE_POINTS


@by_name(INPUTS / "bad-points")
def test_a_fault_is_named_with_its_place(hullproof, path):
    message = refusal(hullproof, path)
    assert path.name in message and MESSAGES[path.name] in message


@pytest.mark.parametrize("separator", ["\t", ", ", ";"])
@pytest.mark.parametrize("names", [("type 1", "type 2"), ("1 star", "5 stars"), ("-", "None")])
def test_labels_stay_whole(hullproof, separator, names):
    text = "".join(separator.join([str(k), "7", name]) + "\n" for k, name in enumerate(names))
    assert read(hullproof, hullproof.write("p.txt", text)) == (
        [[0, 7], [1, 7]],
        list(names),
    )


def test_a_no_break_space_makes_no_new_class(hullproof):
    path = hullproof.write("p.csv", "1,red fox\n2,red\u00a0fox\n3,wolf\n")
    assert read(hullproof, path)[1] == ["red fox", "red fox", "wolf"]


@pytest.mark.parametrize(
    ("name", "rows", "labels"),
    [
        ("plus.libsvm", [[1, 0, 0, 2], [0, 1, 0, 1], [2, 0, 0, 0]], ["1", "1", "-1"]),
        ("zero-based.libsvm", [[0, 3, 0], [0, 0, 3]], ["0", "1"]),
        ("comment_brace.arff", [[0, 1], [3, 1]], ["p", "q"]),
        ("tabs.arff", [[1, 2], [3, 4]], ["p", "q"]),
        ("weights_dense.arff", [[1, 2], [3, 4]], ["p", "q"]),
        ("sparse_comment.arff", [[1, 0], [0, 4]], ["q", "p"]),
        ("na_class.arff", [[1, 2], [3, 4], [5, 5]], ["NA", "EU", "EU"]),
        ("two-spellings.csv", [[1], [2], [3]], ["caf\u00e9", "caf\u00e9", "tea"]),
        ("bool.csv", [[1, 1.5], [0, 2], [1, 3]], ["p", "q", "q"]),
    ],
)
def test_what_the_formats_allow(hullproof, name, rows, labels):
    assert read(hullproof, FAULTS / name) == (rows, labels)


def test_where_libsvm_indices_start(hullproof):
    def evaluated(*arguments):
        result = hullproof.run("eval", FAULTS / "three-inputs.json", *arguments, "--json")
        return json.loads(result.stdout)["correct"]

    assert evaluated(FAULTS / "zero-based.libsvm") == 2
    unsaid = hullproof.write("p.libsvm", "0 1:3\n1 2:3\n")
    refused = hullproof.run("eval", FAULTS / "three-inputs.json", unsaid, status=2)
    assert "--first-index says which" in refused.stderr
    assert [evaluated(unsaid, "--first-index", first) for first in (0, 1)] == [2, 0]
    assert evaluated(hullproof.write("q.libsvm", "0 2:3\n1 3:3\n")) == 2
    assert "index 0" in refusal(hullproof, INPUTS / "points/from-zero.libsvm", "--first-index", 1)


def test_a_file_is_named_though_the_message_starts_with_its_name(hullproof):
    hullproof.write("the", "1e99999 1:3\n1 2:3\n")
    assert "the: the exponent of 1e99999" in refusal(hullproof, "the")


def test_numbers_as_labels_keep_a_spelling_of_the_file(hullproof):
    assert read(hullproof, hullproof.write("p", "+1 1:1\n-1.0 1:2\n-1 1:3\n"))[1] == [
        "+1",
        "-1",
        "-1",
    ]
    arff = "@relation r\n@attribute x real\n@attribute y real\n@data\n1,0.0\n{0 2}\n3,1\n"
    assert read(hullproof, hullproof.write("q", arff))[1] == ["0", "0", "1"]


def test_truth_values_beside_words(hullproof):
    assert read(hullproof, hullproof.write("p.csv", "true,False\nfalse,True\n")) == (
        [[1], [0]],
        ["False", "True"],
    )
    assert read(hullproof, hullproof.write("q.csv", "true,y\n3,a\n4,b\n"))[0] == [[3], [4]]


def test_spellings_of_a_class(hullproof):
    for pair in ("\u00c9", "\u00e9"), ("a", "\u0430"), ("ab", "a\u200bb"):
        path = hullproof.write("p.csv", "1,{}\n2,{}\n".format(*pair))
        assert "are two classes" in hullproof.run("separate", path).stderr
    path = hullproof.write("p.csv", "1,e\u0301\n2,x\n3,y\n")
    assert read(hullproof, path, "--classes", "\u00e9,x")[1] == ["e\u0301", "x"]


@pytest.mark.parametrize("divisor", ["255", "0.3", "1/7"])
def test_division_is_exact(hullproof, divisor):
    rows, labels = read(hullproof, INPUTS / "points" / "plain.csv", "--divide", divisor)
    assert (rows, labels) == ([[x / Fraction(divisor) for x in row] for row in ROWS], list("aba"))


@pytest.mark.parametrize("dtype", ["u1", "f8"])
def test_division_rounds_as_a_float_program_does(hullproof, dtype):
    values = (np.arange(256) * (1 if dtype == "u1" else 1.1)).astype(dtype).reshape(2, -1)
    np.save(hullproof.folder / "x.npy", values)
    options = ["--labels", hullproof.write("y", "a\nb\n"), "--divide", 255, "--as", "float32"]
    assert read(hullproof, "x.npy", *options)[0] == (values.astype("f4") / np.float32(255)).tolist()


@pytest.mark.parametrize("divisor", ["0", "-1", "many"])
def test_a_divisor_is_a_positive_number(hullproof, divisor):
    assert "--divide" in refusal(hullproof, INPUTS / "points" / "plain.csv", f"--divide={divisor}")


def test_gzip_and_standard_input(hullproof):
    plain = (INPUTS / "points" / "plain.csv").read_bytes()
    (hullproof.folder / "whole").write_bytes(gzip.compress(plain))
    (hullproof.folder / "cut").write_bytes(gzip.compress(plain)[:-6])
    assert read(hullproof, "whole") == THE_POINTS
    assert read(hullproof, "-", input=plain.decode()) == THE_POINTS
    assert "truncated" in refusal(hullproof, "cut")
    members = gzip.compress(plain[:9]) + gzip.compress(b"") + gzip.compress(plain[9:])
    (hullproof.folder / "members").write_bytes(members + bytes(512))
    assert read(hullproof, "members") == THE_POINTS
    (hullproof.folder / "members").write_bytes(members + bytes(512) + b"x")
    assert "513 trailing bytes" in refusal(hullproof, "members")
    assert "No such file" in refusal(hullproof, "absent")


def test_columns_by_name_and_number(hullproof):
    text = "Kind,note,x,Body Mass\na,p,1.5,-2\nb,q,0.25,1000\nb,r,?,1\na,s,3,0\n"
    path = hullproof.write("p.csv", text)
    for options in (
        ["--label", "kind", "--ignore", "2"],
        ["--label", "1", "--ignore", "NOTE"],
    ):
        assert read(hullproof, path, *options, "--drop-incomplete") == THE_POINTS
    assert 'there is no column "mass"' in refusal(hullproof, path, "--label", "mass")


def test_labels_from_a_file_follow_dropped_rows(hullproof):
    hullproof.write("x.csv", "1.5,-2\nNA,1\n0.25,1000\n3,0\n")
    hullproof.write("y.txt", "kind\na\nc\nb\na\n")
    hullproof.write("short.txt", "a\nb\n")
    assert read(hullproof, "x.csv", "--labels", "y.txt", "--drop-incomplete") == THE_POINTS
    assert "has 2 labels" in refusal(
        hullproof, "x.csv", "--labels", "short.txt", "--drop-incomplete"
    )


def test_ids_and_measurements_are_pointed_out(hullproof):
    path = hullproof.write("p.csv", "".join(f"{k},{k % 2},{k * k % 37}.5\n" for k in range(1, 31)))
    assert "column 3 is taken as the label, but looks like a measurement" in (
        refusal(hullproof, path)
    )
    assert (
        "column 1 looks like a row counter" in hullproof.run("separate", path, "--label", 2).stderr
    )
    assert hullproof.run("separate", path, "--label", 2, "--ignore", 1).stderr == ""


def test_random_numerals_are_exact_and_round_as_floats_do(hullproof):
    rng = random.Random(1)
    for digits, power in [(3, 0), (9, 4), (19, 3), (25, 30)]:
        texts = [
            f"{rng.choice('+-')}{rng.randrange(10**digits)}.{rng.randrange(100):02}"
            f"e{rng.randint(-power, 0)}"
            for _ in range(60)
        ] + ["9007199254740993", "4.9e-324" if power == 30 else "0"]
        path = hullproof.write(
            "p.csv", "".join(f"{t},{'ab'[k % 2]}\n" for k, t in enumerate(texts))
        )
        assert read(hullproof, path)[0] == [[Fraction(t)] for t in texts]
        assert read(hullproof, path, "--as", "float64")[0] == [[Fraction(float(t))] for t in texts]


def test_float32_is_rounded_once(hullproof):
    # Through a double, the first would fall on the tie and then down to 1.
    path = hullproof.write("p.csv", "1.00000005960464477539062500001,a\n16777217,b\n1e-60,b\n")
    assert read(hullproof, path, "--as", "float32")[0] == [
        [1 + Fraction(1, 2**23)],
        [2**24],
        [0],
    ]
    assert "overflows float32" in refusal(
        hullproof, hullproof.write("q.csv", "1e39,a\n1,b\n"), "--as", "float32"
    )


def test_a_large_table_keeps_its_order_and_line_numbers(hullproof):
    lines = [f'{k * 7 % 1000}.25,"{"a" if k % 1000 else "b, or c"}"\n' for k in range(120_000)]
    rows, labels = read(hullproof, hullproof.write("p.csv", "".join(lines)))
    assert rows[-1] == [Fraction("993.25")] and Counter(labels)["b, or c"] == 120
    lines[110_000] = lines[119_000] = "x,a\n"
    assert "line 110001," in refusal(hullproof, hullproof.write("p.csv", "".join(lines)))


@pytest.mark.parametrize("dtype", ["<f2", "<f4", ">f8"])
@pytest.mark.parametrize("order", "CF")
def test_npy_floats(hullproof, dtype, order):
    np.save(hullproof.folder / "x.npy", np.array(ROWS, dtype=dtype, order=order))
    np.save(hullproof.folder / "y.npy", np.array(["a", "b", "a"]))
    assert read(hullproof, "x.npy", "--labels", "y.npy") == THE_POINTS


@pytest.mark.parametrize("dtype", ["i1", "u1", ">i2", "<u4", "<i8", "<u8"])
def test_npy_integers_at_their_limits(hullproof, dtype):
    least, most = int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)
    np.save(hullproof.folder / "x.npy", np.array([[least, 0], [most, 1]], dtype=dtype))
    assert read(hullproof, "x.npy") == ([[least], [most]], ["0", "1"])


def test_images_are_flattened_row_by_row(hullproof):
    images = np.arange(12, dtype="u1").reshape(2, 2, 3)
    np.save(hullproof.folder / "x.npy", np.asfortranarray(images))
    (hullproof.folder / "x.idx").write_bytes(idx_bytes(0x08, images))
    (hullproof.folder / "wide.idx").write_bytes(idx_bytes(0x0E, images.astype(">f8")))
    (hullproof.folder / "y.idx").write_bytes(idx_bytes(0x08, np.array([7, 3], dtype="u1")))
    for name in ("x.npy", "x.idx", "wide.idx"):
        assert read(hullproof, name, "--labels", "y.idx") == (
            images.reshape(2, 6).tolist(),
            ["7", "3"],
        )
    assert "--labels FILE" in refusal(hullproof, "x.idx")


def test_bad_arrays(hullproof):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": "<f8", "fortran_order": False, "shape": (2**40, 3)}
    )
    (hullproof.folder / "promise.npy").write_bytes(header.getvalue() + bytes(24))
    (hullproof.folder / "promise.idx").write_bytes(b"\0\0\x08\x02" + b"\xff" * 9)
    np.save(hullproof.folder / "nan.npy", np.array([[1, 0], [np.nan, 1], [2, 1]]))
    np.save(hullproof.folder / "pickle.npy", np.array([[1, "a"]], dtype=object))
    assert "the header promises 1099511627776 x 3" in refusal(hullproof, "promise.npy")
    assert "the header promises" in refusal(hullproof, "promise.idx")
    assert "row 2, column 1" in refusal(hullproof, "nan.npy")
    assert read(hullproof, "nan.npy", "--drop-incomplete") == ([[1], [2]], ["0", "1"])
    assert "is not read" in refusal(hullproof, "pickle.npy")


def test_real_files(hullproof, real_data):
    for name, expected in json.loads((real_data / "points" / "expected.json").read_text()).items():
        pair = ["--classes", "A,B"] if name == "letter.csv" else []
        result = hullproof.run(
            "separate",
            real_data / "points" / name,
            *expected["options"],
            *pair,
            "--json",
        )
        answer = json.loads(result.stdout)
        for key in ("points", "dimensions", "classes"):
            assert answer[key] == expected[key], name


def test_fashion_mnist(hullproof):
    folder = Path("/usr/share/datasets/fashion-mnist")
    if not folder.is_dir():
        pytest.skip("dataset-fashion-mnist is not installed")
    images, labels = (
        folder / "t10k-images-idx3-ubyte.gz",
        folder / "t10k-labels-idx1-ubyte.gz",
    )
    hullproof.run("separate", images, "--labels", labels, "--classes", "1,7", "-o", "c.json")
    pixels = np.frombuffer(gzip.decompress(images.read_bytes()), "u1", offset=16).reshape(-1, 784)
    kept = np.isin(np.frombuffer(gzip.decompress(labels.read_bytes()), "u1", offset=8), [1, 7])
    rows = json.loads((hullproof.folder / "c.json").read_text())["points"]["rows"]
    assert np.array_equal(np.array([row.split() for row in rows], dtype=int), pixels[kept])
