"""Which rows of a table are data. None is passed over as a comment, a title, a header or units."""

import pytest

ROWS = "1,no\n2,no\n3,yes\n4,yes\n"
COLOURS = "blue,yes\nblue,no\ngreen,yes\ngreen,no\n"
COUNTS = "".join(f"{k % 3},{k % 4},{k % 2}\n" for k in range(20))


def count(hullproof, text, *options, command="logistic"):
    return hullproof.certified(command, hullproof.write("t.csv", text), *options)["points"]


def refusal(hullproof, text, *options, command="logistic"):
    return hullproof.run(command, hullproof.write("t.csv", text), *options, status=2).stderr


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("colour,outcome\n#f00,yes\n" + COLOURS, 5),
        ("colour,outcome\n" + COLOURS + "#f00,maybe\n", 5),
        ("#f00,yes\n" + COLOURS, 5),
        ("#colour,outcome\n#f00,yes\n" + COLOURS, 5),
        ("colour,outcome\n#f00,yes\n#f00,yes\n#0f0,no\n", 3),
        ("colour,outcome,\n#f00,yes\n" + COLOURS.replace("\n", ",\n"), 5),
        ("sign,outcome\n#,yes\n*,no\n*,yes\n", 3),
        ("rank,x,y\n#1 seed,1,yes\nrest,2,no\nrest,3,yes\n", 3),
        ("colour x y\n#f00 1 0\nblue 2 1\n# 3 1\nblue 3 0\n", 3),
        ("smoker,outcome\nsmoker,yes\nnever,no\nnever,yes\n", 3),
        ("f,y\nu,no\nv,yes\nw,1\n", 3),
        ("f,y\nu,no\nv,1\nw,yes\nx,no\n", 4),
        ("# rows,3\nf,y\nu,no\nv,yes\nw,no\n", 3),
        ("stage,y\nI,a\nII,b\n3,a\nI,b\n", 4),
    ],
)
def test_rows_that_are_data(hullproof, text, points):
    assert count(hullproof, text) == points


def test_a_hash_in_a_label_a_name_or_a_category(hullproof):
    text = "tag,x,y\n#a,1,0\n#b,2,1\nc,3,0\n"
    for options in ["--label", 1], ["--ignore", 1], ["--categorical", 1]:
        assert count(hullproof, text, *options, command="separate") == 3
    assert '"#a" is not a number' in refusal(hullproof, text, command="separate")


@pytest.mark.parametrize(
    "text",
    [
        "# Trial of 2020, in two arms\ncolour,outcome\n# checked, twice\n#note, too\n" + COLOURS,
        "colour,outcome\n#\n#end\n# blue,yes\n" + COLOURS,
        "dose,outcome\n#5,no\n# 6,no\n#<1,yes\n#five,yes\n" + ROWS,
        "#5,no\n" * 9 + ROWS,
        "Trial of 2020\nSite,yes\n\ndose,outcome\nmg,\n" + ROWS,
        "dose,outcome\nmg,yes/no\n" + ROWS,
        "dose,outcome\n1/s,-\n" + ROWS,
        "x,y\n1,n\n2,n\n3,y\n4,y\n",
        "a,b,spam\n1,2,spam\n2,1,ham\n3,3,spam\n4,0,ham\n",
        "Trial of 2020\n" + ROWS,
    ],
)
def test_what_is_passed_over(hullproof, text):
    assert count(hullproof, text) == 4


@pytest.mark.parametrize(
    ("text", "line", "cell"),
    [
        ("dose,outcome\n<1,yes\n" + ROWS, 2, "<1"),
        ("dose,outcome\n<1,maybe\n" + ROWS, 2, "<1"),
        ("dose,outcome\nmg,\nlow,yes\n" + ROWS, 3, "low"),
        ("dose,outcome\n\nlow,yes\n" + ROWS, 3, "low"),
        ("dose,outcome\nlow,yes\n" + "1,no\n" * 400 + ROWS, 2, "low"),
        ("a,b,y\nlow,high,yes\n1,2,no\n2,1,yes\n", 2, "low"),
        ("a,b,y\n\nlow,high,yes\n1,2,no\n2,1,yes\n", 3, "low"),
        ("<1,yes\n" + ROWS, 1, "<1"),
        ("low,yes\n" + ROWS, 1, "low"),
        ("Trial of 2020\nlow,yes\n" + ROWS, 2, "low"),
        ("n.d.,n.d.,yes\n1,2,no\n2,1,yes\n", 1, "n.d."),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_first_row_with_words_for_numbers_is_an_error(hullproof, text, line, cell):
    for command in "logistic", "separate":
        message = refusal(hullproof, text, command=command)
        assert f"line {line}, column 1" in message and f'"{cell}" is not a number' in message


def test_a_short_first_row_is_no_title(hullproof):
    assert "line 1: 2 cells" in refusal(hullproof, "blue,yes\nblue,1,no\nred,2,yes\nred,3,no\n")


@pytest.mark.parametrize(
    ("text", "option", "points"),
    [
        ("colour,outcome\n#blue,yes\n" + COLOURS, "--comments", 4),
        ("colour,outcome\n# 1,yes\n" + COLOURS, "--comments", 4),
        ("colour,outcome\n#f00,yes\n#0f0,no\n#00f,no\n100,no\n100,yes\n", "--comments", 2),
        ("blue,maybe\n" + COLOURS, "--header", 4),
        ("arm,y\nu,y\nu,n\nv,y\n", "--header", 3),
        ("3,1,2,target\n1,1,1,decoy\n2,1,2,clutter\n", "--header", 2),
        ("0,1,2\n" + COUNTS, "--header", 20),
    ],
)
def test_a_row_in_doubt_is_asked_about(hullproof, text, option, points):
    assert f"{option} no" in refusal(hullproof, text)
    assert count(hullproof, text, option, "yes") == points
    assert count(hullproof, text, option, "no") > points


def test_an_unnamed_column_of_measurements_is_not_left_out(hullproof):
    text = ",x,y\n0.5,1,no\n1.5,1,yes\n"
    assert "column 1 has no name" in refusal(hullproof, text)
    assert count(hullproof, text, "--ignore", 1) == 2


@pytest.mark.parametrize("labels", ["7\n1\n2\n1\n2\n", "label\n1\n2\n\n1\n"])
def test_labels_of_a_file_are_not_shifted(hullproof, labels):
    options = "--labels", hullproof.write("labels.txt", labels)
    assert "but t.csv has 4 points" in refusal(hullproof, "1\n2\n3\n4\n", *options).replace(
        f"{hullproof.folder}/", ""
    )
