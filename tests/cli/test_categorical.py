"""Categorical columns, and the names that a header gives to coordinates."""

import json

import pytest

TABLE = "age,stage,y\n61,II,a\n55,I,b\n0.5,II,a\n70,III,b\n"
ARFF = "@relation r\n@attribute age real\n@attribute stage {I,II,III}\n@attribute y {a,b}\n@data\n"
CODED = ["610 0 10 0 /10", "550 10 0 0 /10", "5 0 10 0 /10", "700 0 0 10 /10"]


def document(hullproof):
    return json.loads((hullproof.folder / "certificate.json").read_text())


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (TABLE, ["--categorical", "stage"]),
        (TABLE.replace(",", ";").replace(".", ","), ["--categorical", "2"]),
        (TABLE + "3,NA,a\n", ["--categorical", "stage,y", "--drop-incomplete"]),
        (ARFF + TABLE.partition("\n")[2], []),
        (ARFF + "{0 61,1 II}\n{0 55,2 b}\n{0 0.5,1 II}\n{0 70,1 III,2 b}\n", []),
    ],
)
def test_a_coordinate_for_each_value(hullproof, text, options):
    answer = hullproof.certified("separate", hullproof.write("t", text), *options)
    assert answer["names"] == ["age", "stage=I", "stage=II", "stage=III"]
    assert answer["label"] == 'column 3 ("y")'
    assert document(hullproof)["points"]["rows"] == CODED
    hullproof.run("check", "certificate.json", "--data", "t", *options)


def test_numbers_as_categories_and_beside_long_numbers(hullproof):
    table = hullproof.write("t.csv", "code,x,y\n10,1/3,a\n9,1,b\n9.0,2/3,b\n")
    answer = hullproof.certified("separate", table, "--categorical", "code")
    assert answer["names"] == ["code=9", "code=10", "x"]
    assert document(hullproof)["points"]["rows"] == ["0 3 1 /3", "3 0 3 /3", "3 0 2 /3"]


def test_levels_agree_across_the_chunks_of_a_large_file(hullproof):
    rows = ["late,a\n"] * 200_000 + ["early,b\n"] * 200_000
    table = hullproof.write("t.csv", "".join(["f,y\n", *rows]))
    hullproof.certified("separate", table, "--categorical", "f")
    assert document(hullproof)["points"]["rows"] == ["0 1"] * 200_000 + ["1 0"] * 200_000


def test_a_word_is_an_error_unless_its_column_is_named(hullproof):
    table = hullproof.write("t.csv", TABLE.replace("55", "old"))
    assert "--categorical 2" in hullproof.run("separate", table, status=2).stderr
    refused = hullproof.run("separate", table, "--categorical", "stage", status=2)
    assert '"old" is not a number' in refused.stderr
    sparse = hullproof.write("t.svm", "1 1:1\n2 1:2\n")
    assert (
        "tables and ARFF" in hullproof.run("separate", sparse, "--categorical", 1, status=2).stderr
    )


def test_a_network_takes_the_indicators(hullproof):
    layers = [{"weights": [[0, 1, 2, 3]], "bias": [0], "activation": "linear"}]
    network = hullproof.write("n.json", json.dumps({"layers": layers}))
    for text in TABLE, "".join(line[:-2] + "\n" for line in TABLE.splitlines()):
        hullproof.certified(
            "eval", network, hullproof.write("t.csv", text), "--categorical", "stage"
        )
        assert document(hullproof)["claims"][0]["outputs"][1].split()[0] in ("1", "10")
    short = hullproof.write("t.csv", TABLE.replace("III", "I"))
    refused = hullproof.run("eval", network, short, "--categorical", "stage", status=2)
    assert "has 3 coordinates" in refused.stderr


def test_hyperplanes_and_reports_use_the_header(hullproof):
    table = hullproof.write("t.csv", "age <y>,y\n50,b\n51,a\n")
    text = hullproof.run("separate", table, "-o", "c.json").stdout
    assert '2 classes in column 2 ("y")\n' in text and 'separable by "age <y>" > 50.5\n' in text
    hullproof.run("report", "c.json", "--data", table, "-o", "page.html")
    page = (hullproof.folder / "page.html").read_text()
    assert "age <y>" not in page and ("age &lt;y&gt;" in page or "age &#60;y&#62;" in page)


def test_a_certificate_cannot_exchange_the_names(hullproof):
    table = hullproof.write("t.csv", "u,v,y\n0,0,a\n1,0,b\n0,1,a\n")
    hullproof.certified("logistic", table)
    forged = document(hullproof)
    forged["points"]["names"].reverse()
    hullproof.write("forged.json", json.dumps(forged))
    assert 'is named "v"' in hullproof.run("check", "forged.json", "--data", table, status=1).stdout
