"""Clinic and survey files mean what their makers meant, and every guess can be undone."""

import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from pima_models import load_table
from pima_models.cli.data import command
from pima_models.core.schema import Schema
from pima_models.tables.guesses import Question
from pima_models.tables.scoring import read_test_table
from tests.tables.saving import CLINIC, PIMA, clinic, csv, read

ROWS = np.arange(120)
RANDOM = np.random.default_rng(0)


def with_column(name, values):
    """Beside two measurements and an outcome. A short list of values is repeated."""
    return PIMA[["Insulin", "BMI"]].assign(**{name: np.resize(values, 120)}, Outcome=PIMA.Outcome)


def counts(table, name):
    return table.frame[name].value_counts(dropna=False).to_dict()


def warned(table, words):
    return any(words in warning for warning in table.reading.warnings)


def test_an_outcome_of_1_and_2_is_asked():
    with pytest.raises(Question, match="positive class"):
        load_table(CLINIC / "one_means_yes.csv")
    table = load_table(CLINIC / "one_means_yes.csv", positive=1)
    assert (table.labels.sum(), table.classes[1]) == (34, "diabetes = 1")


def test_refusals_are_named_and_can_be_left_out(tmp_path):
    survey = with_column("Smoker", [1, 2, 2, 1, 7, 9]).assign(Outcome=[1, 2, 2, 2, 9] * 24)
    table = read(survey, positive=1)
    assert warned(table, "'Smoker' holds 7 and 9") and warned(table, "counted '9' as negative")
    table = read(survey, positive=1, leave_out={"smoker": [7, 9], "Outcome": 9})
    assert list(table.frame.index) == [row for row in ROWS if row % 5 < 4]
    assert set(table.frame["Smoker"].dropna()) == {1, 2}
    assert table.reading.warnings == ["Left out 24 rows without a target."]
    survey.to_csv(tmp_path / "own.csv", index=False)
    options = ["--positive", "1", "--leave-out", "Smoker=7,9", "--leave-out", "Outcome=9", "--json"]
    found = CliRunner().invoke(command, [str(tmp_path / "own.csv"), *options]).output
    assert json.loads(found)["digest"] == table.digest == read(survey, **table.choices).digest


@pytest.mark.parametrize("code", [-9, -99, 99, 9999])
def test_a_code_that_no_measurement_would_give_is_missing(code):
    survey = with_column("Days ill", [0, 3, 14, 30, code])
    table = read(survey)
    assert table == read(survey, leave_out={"Days ill": code}) and warned(table, "as missing")
    assert read_test_table(table, csv(survey).encode(), "later.csv").frame.equals(table.frame)
    assert counts(read(survey, kinds={"Days ill": "number"}), "Days ill")[code] == 24


@pytest.mark.parametrize("values", [[0, 1, 2, 9], [20, 35, 50, 99], [-9, -2, 4, 12], [0, 99]])
def test_a_code_that_might_be_a_measurement_stays(values):
    assert set(read(with_column("Score", values)).frame["Score"]) == set(values)


def test_a_laboratory_limit_is_read_as_that_limit():
    table = load_table(CLINIC / "lab_limits.csv")
    written = pd.read_csv(CLINIC / "lab_limits.csv")["egfr"]
    assert list(table.frame["egfr"]) == list(written.str.strip(">").astype(float))
    assert warned(table, "68 cells with a limit")
    gaps = load_table(CLINIC / "lab_limits.csv", leave_out=["egfr=>60"]).frame["egfr"].isna()
    assert list(gaps) == list(written == ">60")


@pytest.mark.parametrize(
    ("cell", "value"), [("<5", 5), ("< 0.5", 0.5), (">=90", 90), ("≤3", 3), ("80+", 80)]
)
def test_limits_in_other_words(cell, value):
    table = read(with_column("CRP", [*[cell] * 40, *map(str, range(10, 30))]))
    assert counts(table, "CRP")[value] == 80


@pytest.mark.parametrize(
    "values",
    [
        ["AA", "Aa", "aa"],
        ["B/B", "B/b", "b/b"],
        ["CcDee", "ccDee", "CCDee"],
        ["K", "k"],
        ["250.0", "250.00", "V58.6"],
        ["250.0", "250.00", "401.9"],
        [*(f"{code}.1" for code in range(400, 430)), "V58.6", "E11.9"],
        ["<40", "40-60", ">60"],
        ["<=50", ">50"],
        ["0", "1", "2", "3+"],
        ["0", "1", "2", ">2"],
        ["0/0", "0/1", "1/1"],
    ],
)
def test_different_values_stay_apart(values):
    assert set(counts(read(with_column("Own", values)), "Own")) == set(values)


@pytest.mark.parametrize(
    "values", [["Yes", "yes", "no"], ["M", "m", "F"], ["II", "ii", "I"], ["0", "no", "yes"]]
)
def test_spellings_are_one_value_with_a_warning_unless_they_are_codes(values):
    table = read(with_column("Own", values))
    assert counts(table, "Own") == {values[0]: 80, values[2]: 40} and warned(table, "'Own'")
    assert len(counts(read(with_column("Own", values), kinds={"Own": "code"}), "Own")) == 3


@pytest.mark.parametrize(
    ("name", "column", "sizes"),
    [
        ("genotypes.csv", "genotype", 3),
        ("genotypes.csv", "smoker", 2),
        ("zero_or_yes.csv", "gestational", [9, 591]),
        ("declared.arff", "region", 3),
    ],
)
def test_the_categories_of_the_clinics_files(name, column, sizes):
    found = sorted(counts(load_table(CLINIC / name), column).values())
    assert sizes in (found, len(found)) and sum(found) in (120, 600)


def test_a_limit_is_read_where_few_values_pass_it():
    assert counts(read(with_column("Troponin", ["<14"] * 5 + ["22"])), "Troponin") == {
        14: 100,
        22: 20,
    }


def test_an_empty_cell_among_ticks_is_a_value():
    ticks = with_column("Smoker", ["✓", "", ""]).assign(Outcome=PIMA.Outcome.map({1: "x", 0: ""}))
    table = read(ticks)
    assert list(table.labels) == list(PIMA.Outcome) and warned(table, "positive class is 'x'")
    assert counts(table, "Smoker") == {"✓": 40, "(blank)": 80}
    assert read(ticks.replace("x", 1)).labels.sum() == PIMA.Outcome.sum()
    assert read(ticks, kinds=["Smoker=category"]).frame["Smoker"].isna().sum() == 80


def test_a_blood_pressure_gives_two_numbers():
    table = load_table(CLINIC / "pressure.csv", inputs=["blood_pressure"])
    written = pd.read_csv(CLINIC / "pressure.csv")["blood_pressure"].str.split("/", expand=True)
    assert list(table.frame) == ["blood_pressure systolic", "blood_pressure diastolic"]
    assert (table.frame.to_numpy() == written.to_numpy(float)).all()
    table = read(with_column("RR", ["120 / 80 mmHg", "135/85", "", "140/90", "110/70", "refused"]))
    np.testing.assert_equal(list(table.frame["RR diastolic"][:3]), [80, 85, np.nan])
    assert warned(table, "row 6 has 'refused'")


def test_patients_called_max_and_min_stay():
    assert len(load_table(CLINIC / "like_a_footer.csv").labels) == 120
    names = [*(f"Person {row}" for row in range(116)), "Sum", "Mean", "Min", "Max"]
    named = with_column("Name", names).iloc[:, [2, 0, 1, 3]]
    assert len(read(named).labels) == len(read(named.assign(Outcome=["x", ""] * 60)).labels) == 120


@pytest.mark.parametrize("statistics", [["sum"], ["mean", "std"], ["min", "median", "max"]])
def test_statistics_below_the_rows_go_with_a_warning(statistics):
    content = csv(pd.concat([PIMA.set_axis(ROWS.astype(str)), PIMA.agg(statistics)]), index=True)
    assert read(content) == read(PIMA) and warned(read(content), repr(statistics[0]))
    assert len(read(content, all_rows=True, positive=1).labels) == 120 + len(statistics)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("NHS number", RANDOM.integers(10**7, 10**8, 120)),
        ("Krankenakte", RANDOM.integers(10**5, 10**6, 120)),
        ("Dossier", 10_000 + RANDOM.permutation(90_000)[:120]),
        ("Hosp no", RANDOM.permutation(9000)[:120]),
        ("Barcode", [f"00{number}" for number in RANDOM.integers(10**6, 10**7, 120)]),
    ],
)
def test_a_record_number_is_carried_and_is_no_input(name, values):
    table = read(with_column(name, values))
    assert name not in table.frame and table.reading.group is None
    assert list(table.ids[name]) == list(map(str, values))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Platelets", RANDOM.integers(150, 450, 120) * 1000),
        ("Income", RANDOM.integers(20_000, 99_000, 120)),
        ("Einkommen", RANDOM.integers(20_000, 150_000, 120)),
        ("Viral load", np.exp(RANDOM.uniform(4, 16, 120)).astype(int)),
        ("Age", np.repeat(range(20, 80), 2)),
        ("Born", np.repeat(range(1940, 2000), 2)),
    ],
)
def test_a_large_or_sorted_measurement_stays(name, values):
    assert name in read(with_column(name, values)).frame


def test_pimas_names_bring_neither_its_units_nor_its_classes():
    table = load_table(CLINIC / "not_pima.csv")
    titles = [column.title for column in Schema.learn(table.frame, table.classes).columns]
    assert table.classes == ("Alive", "Died") and titles == list(table.frame)
    assert read(PIMA.replace({"Outcome": {0: "Alive", 1: "Died"}})).classes == table.classes
    assert read(PIMA.iloc[:, [0, 1, 2, 4, 5, 7, 8]]).classes[1] == "Outcome = 1"
    stated = read(PIMA.rename(columns={"Glucose": "Glucose (mg/dL)"}))
    column = Schema.learn(stated.frame, stated.classes).columns[1]
    assert (column.title, column.pima) == ("Glucose (mg/dL)", "Glucose")


def test_the_header_and_the_separator_can_be_given():
    frame = clinic()
    content = "Ward,Beds,Staff,Rooms,Doors,Open\n" + csv(frame)
    assert read(content, header=2) == read(frame) == read(csv(frame, sep=":"), separator=":")
    assert read(csv(frame, sep="\t"), separator="tab") == read(frame)
    assert len(read(csv(frame), header=0, target="Column 6", positive="yes").labels) == 61
