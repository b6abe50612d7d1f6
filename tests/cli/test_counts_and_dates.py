"""Tables for `logistic` that hold counts, dates or ids, and files of other programs."""

import json
import random

import numpy as np
import pytest
from test_logistic import ask, estimates_of, summary

DOSES = "dose,dead,alive\n1,0,10\n2,2,8\n3,5,5\n4,9,1\n5,10,0\n"
OUTCOMES = "--successes", "dead", "--failures", "alive"
FREQUENCIES = (
    '"","smoker","ill","Freq"\n"1","no","no",14\n"2","yes","no",0\n'
    '"3","no","yes",6\n"4","yes","yes",9\n'
)
DATES = "seen,y\n1969-12-31,0\n2024-02-28,0\n2024-02-29,0\n2024-02-29,1\n2024-03-01,1\n"


def refusal(hullproof, text, *options):
    return hullproof.run("logistic", hullproof.write("t.csv", text), *options, status=2).stderr


def rows_read(hullproof):
    return json.loads((hullproof.folder / "certificate.json").read_text())["points"]["rows"]


def test_successes_and_failures(hullproof):
    assert ask(hullproof, DOSES, *OUTCOMES)["verdict"] == "overlap"
    steep = "dose,dead,alive\n1,0,10\n2,0,0\n3,5,5\n4,9,0\n"
    signs = {"(Intercept)": "-inf", "dose": "+inf"}
    assert summary(ask(hullproof, steep, *OUTCOMES)) == ("quasi-complete", [2, 5], signs)
    assert "2 of 3 rows, on lines 2, 5" in hullproof.run("logistic", "table.csv", *OUTCOMES).stdout


def test_weights(hullproof):
    answer = ask(hullproof, FREQUENCIES, "--weights", "Freq")
    signs = {"(Intercept)": "finite", "smokeryes": "+inf"}
    assert summary(answer) == ("quasi-complete", [5], signs)
    answer = ask(hullproof, FREQUENCIES.replace(",0\n", ",0.001\n"), "--weights", "Freq")
    assert answer["verdict"] == "overlap"


def test_counts_in_an_array_and_in_arff(hullproof):
    np.save(hullproof.folder / "t.npy", [[0, 0, 2], [1, 0, 1], [1, 1, 0.5], [2, 0, 0], [2, 1, 3]])
    header = "@relation r\n@attribute x numeric\n@attribute y {0,1}\n@attribute w numeric\n@data\n"
    hullproof.write("t.arff", header + "0,0,2\n1,0,1\n1,1,0.5\n2,0,0\n2,1,3\n")
    hullproof.write("s.arff", header + "{2 2}\n{0 1,2 1}\n{0 1,1 1,2 0.5}\n{0 2}\n{0 2,1 1,2 3}\n")
    for name in "t.npy", "t.arff", "s.arff":
        answer = hullproof.certified("logistic", name, "--weights", 3)
        assert list(estimates_of(answer).values()) == ["-inf", "+inf"], name
        assert (answer["verdict"], answer["points"]) == ("quasi-complete", 4)


@pytest.mark.parametrize("seed", range(10))
def test_counts_give_the_answer_of_the_rows_written_out(hullproof, seed):
    draw = random.Random(seed)
    rows = [[draw.randint(0, 1), draw.choice("abc"), *draw.choices(range(3), k=3)] for _ in "1234"]
    rows += [[1, "a", 0, 1, 0], [1, "a", 1, 0, 1]]
    long = "".join(f"{f},{x},1\n" * w * s + f"{f},{x},0\n" * w * n for w, f, s, n, x in rows)
    short = "".join(",".join(map(str, row)) + "\n" for row in rows)
    counted = ask(hullproof, "w,f,dead,alive,x\n" + short, *OUTCOMES, "--weights", "w")
    written = ask(hullproof, "f,x,y\n" + long)
    assert counted["verdict"] == written["verdict"]
    assert estimates_of(counted) == estimates_of(written)


@pytest.mark.parametrize(
    ("text", "options", "change"),
    [(DOSES, OUTCOMES, ("1,0,10", "1,1,10")), (FREQUENCIES, ("--weights", "Freq"), (",0", ",1"))],
)
def test_the_certificate_is_tied_to_the_counts(hullproof, text, options, change):
    ask(hullproof, text, *options)
    tie = "certificate.json", "--data", "table.csv", *options
    assert "as read here" in hullproof.run("check", *tie).stdout
    hullproof.run("report", *tie, "-o", "page.html")
    hullproof.run("check", *tie[:3], status=1)
    hullproof.write("table.csv", text.replace(*change))
    assert "not about table.csv" in hullproof.run("check", *tie, status=1).stdout


@pytest.mark.parametrize(
    ("text", "options", "column"),
    [(DOSES, (), "alive"), (FREQUENCIES, (), "Freq"), (FREQUENCIES, ("--label", "ill"), "Freq")],
)
def test_counts_without_their_options_are_remarked_on(hullproof, text, options, column):
    said = hullproof.run("logistic", hullproof.write("t.csv", text), *options).stderr
    assert f'("{column}") is taken as' in said and "--weights" in said and "--successes" in said


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        (DOSES, OUTCOMES[:2], "give both --successes and --failures"),
        (DOSES, (*OUTCOMES, "--label", "dose"), "there is no label to name"),
        (DOSES, (*OUTCOMES, "--weights", "dead"), "has another use"),
        (DOSES, (*OUTCOMES, "--weights", "dose"), "no column is left"),
        (DOSES + "6,-1,3\n", OUTCOMES, "line 7: successes cannot be negative"),
        (DOSES + "6,few,3\n", OUTCOMES, '"few" is not a count'),
        ("x,y,w\n1,a,0\n2,b,0\n", ("--weights", "w"), "nothing was observed"),
        ("0 1:1 2:3\n1 1:2 2:1\n", ("--weights", "2"), "tables and arrays only"),
    ],
)
def test_bad_counts(hullproof, text, options, words):
    assert words in refusal(hullproof, text, *options)


def test_dates_are_days(hullproof):
    signs = {"(Intercept)": "-inf", "seen": "+inf"}
    assert summary(ask(hullproof, DATES)) == ("quasi-complete", [2, 3, 6], signs)
    assert rows_read(hullproof) == ["-1", "19781", "19782", "19782", "19783"]
    tie = hullproof.run("check", "certificate.json", "--data", "table.csv").stdout
    assert "days since 1970-01-01" in tie
    assert ask(hullproof, DATES + "NA,0\n", "--drop-incomplete")["points"] == 5
    assert "seen2024-02-29" in estimates_of(ask(hullproof, DATES, "--categorical", "seen"))


@pytest.mark.parametrize(
    "text",
    [
        DATES + "2023-02-29,1\n",
        DATES + "soon,1\n",
        "seen,y\n01/02/2024,0\n03/02/2024,1\n01/02/2024,1\n",
        'seen,y\n"Jan 5, 2024",0\n5 March 2024,1\n05-Feb-24,1\n',
        "seen,y\n2024-01-02 10:00,0\n2024-01-02 11:00,1\n",
    ],
)
def test_a_date_in_doubt_is_refused(hullproof, text):
    said = refusal(hullproof, text)
    assert 'column 1 ("seen")' in said and "is not a date of the form 2024-12-31" in said


def test_a_column_of_ids_is_named(hullproof):
    text = "x,patient,y\n" + "".join(f"{k % 7},p{k},{k % 2}\n" for k in range(30000))
    said = refusal(hullproof, text)
    assert 'column 2 ("patient") has 30000 different values' in said and "--ignore 2" in said


def test_a_report_reads_words_as_logistic_does(hullproof):
    ask(hullproof, "dose,site,cured\n1,n,no\n2,n,yes\n3,n,no\n2,s,yes\n")
    hullproof.run("report", "certificate.json", "--data", "table.csv", "-o", "page.html")
    assert "site=s" in (hullproof.folder / "page.html").read_text()


@pytest.mark.parametrize(
    ("start", "name", "reader"),
    [
        (b"PAR1\x15\x04", "a Parquet file", "parquet"),
        (b"ARROW1", "an Arrow or Feather file", "feather"),
        (b"<stata_dta><header><release>118", "a Stata file", "stata"),
        (b"\x72\x02\x01", "a Stata file", "stata"),
        (b"$FL2@(#)", "an SPSS file", "spss"),
        (b"PK\x03\x04\x14\x00xl/workbook.xml", "an Excel workbook", "excel"),
        (b"\xd0\xcf\x11\xe0", "an Excel workbook", "excel"),
    ],
)
def test_a_binary_table_is_named(hullproof, start, name, reader):
    (hullproof.folder / "table").write_bytes(start + bytes(8))
    said = hullproof.run("logistic", "table", status=2).stderr
    assert f"is {name}" in said and f"pandas.read_{reader}(" in said
