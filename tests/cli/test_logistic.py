"""`logistic`, against an exact simplex method and against R's detectseparation."""

import json
import os
import random
import subprocess
from pathlib import Path

import pytest
from conftest import FAULTS
from reference_checker import holds
from regression_tables import csv_of, exact_answer, seeded_table
from sample_certificates import changed, verdicts
from sample_data import DATA_SAMPLES

SEEDS = range(80)
DETECT = """
suppressMessages(library(detectseparation))
for (path in commandArgs(TRUE)) {
  table <- read.csv(path)
  fit <- glm(reformulate(".", tail(names(table), 1)), binomial, table, method = "detect_separation")
  cat(fit$outcome, paste0(names(coef(fit)), "=", coef(fit)), "\\n")
}
"""


def estimates_of(answer):
    return {own["name"]: own["estimate"] for own in answer["coefficients"]}


def summary(answer):
    return answer["verdict"], answer["perfectly_predicted"], estimates_of(answer)


def ask(hullproof, text, *options):
    return hullproof.certified("logistic", hullproof.write("table.csv", text), *options)


@pytest.mark.parametrize(
    ("classes", "intercept", "seeds"),
    [(2, True, SEEDS), (2, False, range(20)), (3, True, range(20))],
)
def test_seeded_tables_against_the_simplex_method(hullproof, classes, intercept, seeds):
    seen = set()
    for seed in seeds:
        columns = seeded_table(seed, classes)
        answer = ask(hullproof, csv_of(columns), *["--no-intercept"] * (not intercept))
        assert summary(answer) == exact_answer(columns, intercept), seed
        assert holds(json.loads((hullproof.folder / "certificate.json").read_text()))
        seen |= {answer["verdict"], *estimates_of(answer).values()}
    assert seen >= {"complete", "quasi-complete", "overlap", "finite", "+inf", "infinite"}


def detected(hullproof, paths):
    """detectseparation's verdict and estimates for each file."""
    rscript = Path(os.environ.get("HULLPROOF_RSCRIPT", ""))
    if not rscript.is_file():
        pytest.skip("HULLPROOF_RSCRIPT names no Rscript that has detectseparation")
    script = hullproof.write("detect.R", DETECT)
    output = subprocess.run(
        [rscript, script, *paths], cwd=hullproof.folder, capture_output=True, text=True, check=True
    )
    words = {"0": "finite", "Inf": "+inf", "-Inf": "-inf", "NA": "aliased"}
    for outcome, *pairs in map(str.split, output.stdout.splitlines()):
        yield outcome == "TRUE", {p.split("=")[0]: words[p.split("=")[1]] for p in pairs}


def test_seeded_tables_against_detectseparation(hullproof):
    paths = [hullproof.write(f"{seed}.csv", csv_of(seeded_table(seed))) for seed in SEEDS]
    for path, (separated, theirs) in zip(paths, detected(hullproof, paths), strict=True):
        answer = hullproof.certified("logistic", path)
        assert (answer["verdict"] != "overlap") == separated, path
        assert list(estimates_of(answer)) == list(theirs)
        for name, estimate in estimates_of(answer).items():
            # It reads all estimates off one direction, which can be 0 in one that diverges.
            allowed = {"+inf", "-inf"} if estimate == "infinite" else {estimate}
            assert theirs[name] in allowed | ({"finite"} if "inf" in estimate else set()), path


def test_the_table_on_which_the_manual_differs_from_detectseparation(hullproof):
    assert set(estimates_of(ask(hullproof, "x,y\n-2,0\n-1,0\n0,1\n")).values()) == {"+inf"}
    assert next(detected(hullproof, ["table.csv"]))[1]["(Intercept)"] == "finite"


REAL = {"endometrial.csv": "NV", "murder-rates.csv": "southernyes"}


@pytest.mark.parametrize("name", REAL)
def test_real_files(hullproof, real_data, name):
    answer = hullproof.certified("logistic", real_data / "regression" / name)
    assert answer["verdict"] == "quasi-complete"
    assert {k: v for k, v in estimates_of(answer).items() if v != "finite"} == {REAL[name]: "+inf"}


def test_real_files_against_detectseparation(hullproof, real_data):
    paths = [real_data / "regression" / name for name in REAL]
    ours = [(True, estimates_of(hullproof.certified("logistic", path))) for path in paths]
    assert ours == list(detected(hullproof, paths))


def test_the_files_that_separate_calls_overlapping_or_refuses(hullproof):
    quasi, ties, factors = (
        hullproof.certified("logistic", FAULTS / f"{name}.csv")
        for name in ("quasi", "ties", "factors")
    )
    assert quasi["verdict"] == ties["verdict"] == "quasi-complete"
    assert estimates_of(quasi) == {"(Intercept)": "finite", "dose": "finite", "marker": "+inf"}
    assert estimates_of(ties) == {"(Intercept)": "-inf", "x": "+inf"}
    assert factors["verdict"] == "complete"
    assert list(estimates_of(factors)) == ["(Intercept)", "smokeryes", "stageII", "stageIII", "age"]
    tie = ["check", "certificate.json", "--data", FAULTS / "factors.csv"]
    assert "complete separation" in hullproof.run(*tie).stdout
    assert "are categorical" in hullproof.run(*tie, "--categorical", "smoker,stage").stdout


def test_rare_rows_that_a_sample_misses(hullproof):
    draw = random.Random(1)
    rows = [[draw.randint(-99, 99), 0, 0, draw.randint(0, 1)] for _ in range(5000)]
    rows[1234][1:] = rows[77][1:] = 1, 0, 0
    rows[3001][1:], rows[4003][1:] = (0, 1, 0), (0, 1, 1)
    answer = ask(hullproof, csv_of(dict(zip("xaby", zip(*rows, strict=True), strict=True))))
    finite = dict.fromkeys(["(Intercept)", "x", "b"], "finite")
    assert summary(answer) == ("quasi-complete", [79, 1236], finite | {"a": "-inf"})


def test_tables_that_floats_cannot_read_against_the_simplex_method(hullproof):
    for seed in range(25):
        columns = seeded_table(seed, 2 + seed % 2)
        for name in (name for name in columns if name[0] in "xd"):
            columns[name] = [10**25 + x for x in columns[name]]
        assert summary(ask(hullproof, csv_of(columns))) == exact_answer(columns), seed


@pytest.mark.parametrize("reference", [(0, 1), (0,)], ids=["mixed", "pure"])
def test_a_factor_of_999_levels(hullproof, reference):
    draw = random.Random(3)
    outcomes = [reference, *draw.choices([(0, 1), (0, 1, 1), (0,), (1, 1)], k=998)]
    rows = [f"s{level:03},{y}\n" for level, own in enumerate(outcomes) for y in own]
    answer = ask(hullproof, "".join(["site,y\n", *rows]))
    # The log odds of a level are its coefficient plus the intercept.
    fates = ["-inf", "+inf", "finite"] if len(reference) == 2 else ["infinite", "+inf", "+inf"]
    expected = {
        f"sites{k:03}": fates[own[0] if len(set(own)) == 1 else 2] for k, own in enumerate(outcomes)
    }
    del expected["sites000"]
    expected["(Intercept)"] = "finite" if len(reference) == 2 else "-inf"
    assert estimates_of(answer) == expected
    assert len(answer["perfectly_predicted"]) == sum(len(y) for y in outcomes if len(set(y)) == 1)


def test_fifty_classes_of_which_one_lies_apart(hullproof):
    draw = random.Random(4)
    rows = [[*(draw.randint(0, 999) for _ in range(3)), k % 49] for k in range(2000)]
    rows += [[2000, y, z, 49] for y in (-9000, 9000) for z in (-9000, 9000)]
    answer = ask(hullproof, csv_of(dict(zip("abcy", zip(*rows, strict=True), strict=True))))
    # Its plane may tilt either way, but must pass between the others and its four corners.
    assert {name: fate for name, fate in estimates_of(answer).items() if fate != "finite"} == {
        "49:(Intercept)": "-inf",
        "49:a": "+inf",
        "49:b": "infinite",
        "49:c": "infinite",
    }
    assert answer["perfectly_predicted"] == [2002, 2003, 2004, 2005]


def test_a_wide_table_needs_few_directions(hullproof):
    draw = random.Random(5)
    columns = {f"x{j}": [draw.randint(-999, 999) for _ in range(150)] for j in range(100)}
    columns["y"] = [k % 2 for k in range(150)]
    # Two rows that differ in x0 alone fix its sign.
    for name, values in columns.items():
        values += [0, int(name in ("x0", "y"))]
    answer = ask(hullproof, csv_of(columns))
    assert {name: fate for name, fate in estimates_of(answer).items() if fate != "infinite"} == {
        "(Intercept)": "-inf",
        "x0": "+inf",
    }
    (claim,) = json.loads((hullproof.folder / "certificate.json").read_text())["claims"]
    assert len(claim["directions"]) < 15


def test_one_tie_among_many_separated_rows_of_long_numbers(hullproof):
    far = 10**30
    rows = [f"{far + x},{int(x > 1500)}\n" for x in range(3000)]
    answer = ask(hullproof, "".join(["x,y\n", *rows, f"{far + 1500},1\n"]))
    assert estimates_of(answer) == {"(Intercept)": "-inf", "x": "+inf"}
    assert len(answer["perfectly_predicted"]) == 2999


@pytest.mark.parametrize(
    ("low", "high"), [("-1", "1"), ("no", "Yes"), ("9", "10"), ("FALSE", "TRUE")]
)
def test_the_event_is_the_second_level_as_in_r(hullproof, low, high):
    text = f"x,y\n1,{high}\n-1,{low}\n"
    assert estimates_of(ask(hullproof, text))["x"] == "+inf"
    assert estimates_of(ask(hullproof, text, f"--baseline={high}"))["x"] == "-inf"


@pytest.mark.parametrize(
    "text",
    [
        "arm,y\nlow dose,no\nlow dose,yes\nPlacebo,no\n",
        "# Trial\narm;y\nlow dose;no\nlow dose;yes\nPlacebo;no\n",
        '"","arm","y"\n"1","low dose","no"\n"2","low dose","yes"\n"3","Placebo","no"\n',
        '"arm" "y"\n"1" "low dose" "no"\n"2" "low dose" "yes"\n"3" "Placebo" "no"\n',
        "@relation r\n@attribute arm {unused,'low dose',Placebo}\n@attribute y {no,yes}\n@data\n"
        "'low dose',no\n'low dose',yes\nPlacebo,no\n",
    ],
)
def test_a_table_of_words_alone(hullproof, text):
    answer = ask(hullproof, text)
    assert estimates_of(answer) == {"(Intercept)": "finite", "armPlacebo": "-inf"}
    assert answer["reference_levels"] == [{"column": "arm", "level": "low dose"}]


def test_a_level_may_start_with_a_hash(hullproof):
    rows = "colour,outcome\n#f00,yes\n#f00,yes\nblue,yes\nblue,no\ngreen,yes\ngreen,no\n"
    assert summary(ask(hullproof, rows))[:2] == ("quasi-complete", [2, 3])


@pytest.mark.parametrize(("true", "false"), [("TRUE", "FALSE"), ("True", "False")])
def test_truth_values_are_a_factor_as_in_r(hullproof, true, false):
    table = f"flag,y\n{true},0\n{true},1\n{false},1\n{false.lower()},1\n"
    assert summary(ask(hullproof, table, "--no-intercept")) == (
        "quasi-complete",
        [4, 5],
        {f"flag{false}": "+inf", f"flag{true}": "finite"},
    )
    assert estimates_of(ask(hullproof, table)) == {"(Intercept)": "+inf", "flag": "-inf"}
    numbers = "flag,y\n1,0\n1,1\n0,1\n0,1\n"
    assert ask(hullproof, numbers, "--no-intercept")["verdict"] == "overlap"


ARFF = "@relation r\n@attribute x numeric\n@attribute cured {{{}}}\n@data\n0,yes\n0,no\n1,yes\n"


def test_the_outcomes_keep_their_declared_order(hullproof):
    for order, baseline, sign in ("yes,no", "yes", "-inf"), ("unused,no,yes", "no", "+inf"):
        answer = ask(hullproof, ARFF.format(order))
        assert (answer["baseline"], estimates_of(answer)["x"]) == (baseline, sign)
    answer = ask(hullproof, ARFF.format("partly,yes,no") + "0,partly\n")
    assert [own["class"] for own in answer["coefficients"]] == ["yes", "yes", "no", "no"]
    assert ask(hullproof, ARFF.format("yes,no"), "--baseline", "no")["baseline"] == "no"


def test_a_row_of_weight_0_is_no_part_of_the_fit(hullproof):
    assert ask(hullproof, ARFF.format("no,yes") + "1,no,{0.5}\n")["verdict"] == "overlap"
    for row in "1,no,{0}\n", "{0 1},{0.0}\n":
        table = hullproof.write("t.arff", ARFF.format("no,yes") + row)
        assert (
            "line 8: the row has the weight 0" in hullproof.run("logistic", table, status=2).stderr
        )
        answer = hullproof.certified("logistic", table, "--drop-incomplete")
        assert answer["verdict"] == "quasi-complete"
        assert hullproof.certified("separate", table)["points"] == 4


def test_spellings_of_a_number_are_one_outcome(hullproof):
    answer = ask(hullproof, "x,y\n0,0\n1,1\n2,0\n3,1.0\n")
    assert (answer["classes"], answer["verdict"]) == (2, "overlap")


@pytest.mark.parametrize("count", [11, 3000])
def test_a_total_of_floats_leads_the_answer(hullproof, count):
    draw = random.Random(2)
    parts = [(draw.randint(1, 7) / 10, draw.randint(1, 7) / 10) for _ in range(count)]
    rows = [f"{a},{b},{a + b},{draw.random()},{k % 2}\n" for k, (a, b) in enumerate(parts)]
    answer = ask(hullproof, "".join(["a,b,total,other,y\n", *rows]))
    assert answer["nearly_aliased"] == [{"name": "total", "aliased_with": ["a", "b"]}]
    first, second, *_ = hullproof.run("logistic", "table.csv").stdout.splitlines()
    assert first.startswith("total is a combination of a, b but for rounding")
    assert "--ignore 3" in second
    answer = ask(hullproof, "".join(["a,b,total,other,y\n", *rows, "0.1,0.1,0.2001,0,1\n"]))
    assert answer["nearly_aliased"] == []


def test_the_answer_in_words(hullproof):
    table = hullproof.write("t.csv", "x,twice,y\n-3,-6,no\n2,4,no\n2,4,yes\n")
    text = hullproof.run("logistic", table, "--expect", "overlap", status=1).stdout
    assert "the log odds of yes against no" in text and "1 of 3 rows, on line 2\n" in text
    assert "twice        aliased   a multiple of x" in text
    assert text.endswith("FAILED: all estimates are finite; the separation is quasi-complete\n")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("x,y\n1,a\n2,b\nthree,a\n4,b\n", '"three" is not a number'),
        ("f,y\nu,0\nNA,1\nv,1\n", "the value is missing"),
        ("id,y\n" + "".join(f"p{k},{k % 2}\n" for k in range(1100)), "the limit is 1000"),
    ],
    ids=["stray word", "missing level", "ids"],
)
def test_refusals(hullproof, text, words):
    assert words in hullproof.run("logistic", hullproof.write("t.csv", text), status=2).stderr


def test_what_the_checker_says(hullproof):
    said = {}
    for name in (name for name in DATA_SAMPLES if name.startswith("logistic")):
        hullproof.write("certificate.json", json.dumps(DATA_SAMPLES[name]))
        said[name] = hullproof.verify()
    assert "has overlap. All estimates are finite." in said["logistic overlap"]
    assert said["logistic quasi-complete"].endswith(
        'predicts rows 0, 3 perfectly. To +infinity: "x". To -infinity: the intercept. '
        'Any other estimate is finite. Aliased with earlier terms: "2x + 1".'
    )
    assert "of either sign: the intercept. To +infinity: coordinate 0." in said["logistic complete"]
    assert 'To -infinity: coordinate 0 for class "c".' in said["logistic of three classes"]


def test_rank_is_exact_where_the_first_prime_divides_a_minor(hullproof):
    prime = 2**30 + 3
    rows = [str(-prime), "0", str(2 * prime)]
    sample = changed(DATA_SAMPLES["logistic overlap"], ["points", "rows"], rows)
    constant = changed(sample, ["points", "rows"], [str(prime)] * 3)
    accepted, rejected = verdicts(hullproof, [sample, constant])
    assert accepted == "VERIFIED" and "leave more than 0 vectors free" in rejected
