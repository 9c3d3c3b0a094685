import numpy as np
import pandas as pd
import pytest

from pima_models import InputError
from pima_models.glycemic.cohort import simulated_cohort
from pima_models.glycemic.published import INPUTS, KINDS, ranges
from pima_models.glycemic.reading import read_cohort, template
from pima_models.glycemic.study import recipe_of, run_study
from pima_models.rendering.escaping import csv_bytes

FRAME = simulated_cohort().frame
OWN = FRAME.assign(Age=FRAME["Age"] + 1)


@pytest.mark.parametrize(("group", "size"), [("intervention", 38), ("usual", 39)])
def test_the_simulated_groups_span_the_published_ranges(group, size):
    inputs, changes = simulated_cohort().patients(group)
    assert len(changes) == size
    np.testing.assert_allclose(np.column_stack([inputs.min(0), inputs.max(0)]), ranges(group))


def test_the_download_reads_back_and_fits_the_template():
    cohort = read_cohort(csv_bytes(FRAME), "own.csv")
    assert (cohort.digest, cohort.simulated) == (simulated_cohort().digest, True)
    assert "Triglycerides (mg/dL)" in template()
    assert read_cohort(csv_bytes(FRAME.set_axis(list(template()), axis=1)), "own.csv").simulated


def test_the_papers_names_and_group_numbers_are_understood():
    frame = FRAME.rename(columns={name: each.in_paper.upper() for name, each in INPUTS.items()})
    frame = frame.assign(Group=np.where(FRAME["Group"] == "Intervention", 1, 2), id=range(77))
    text = frame.iloc[:, ::-1].to_csv(index=False, sep=";", decimal=",")
    assert read_cohort(text.encode("utf-16"), "own.csv").digest == simulated_cohort().digest


def test_units_in_headings_and_longer_group_names_are_understood():
    units = {"Age": "Age (years)", "BMI": "BMI [kg/m2]", "Waist": "Waist, cm"}
    frame = FRAME.assign(Group=FRAME["Group"] + " group ").rename(columns=units)
    assert read_cohort(csv_bytes(frame), "own.csv").digest == simulated_cohort().digest


@pytest.mark.parametrize(
    ("frame", "warning"),
    [
        (OWN.assign(BMI=[-999, 0, *OWN["BMI"][2:]]), "2 impossible values became missing"),
        (OWN.assign(Change=OWN["Change"] + 12), "For 77 patients, the change lies outside"),
        (pd.concat([FRAME[:5], OWN]), "holds 5 patients of the simulated cohort"),
    ],
)
def test_likely_slips_get_a_warning(frame, warning):
    cohort = read_cohort(csv_bytes(frame), "own.csv")
    assert warning in cohort.warnings[0]
    assert not cohort.simulated


def test_the_templates_patients_are_left_out():
    frame = pd.concat([template().set_axis(list(OWN), axis=1), OWN])
    cohort = read_cohort(csv_bytes(frame), "own.csv")
    assert cohort.digest == read_cohort(csv_bytes(OWN), "own.csv").digest
    assert cohort.warnings == ("Left out 2 simulated patients, from the template.",)


@pytest.mark.parametrize(
    ("name", "unit", "size"),
    [("Triglycerides", "mmol/L", 88.57), ("Waist", "inches", 2.54), ("Age", "months", 1 / 12)],
)
def test_a_stated_unit_is_converted(name, unit, size):
    frame = OWN.assign(**{name: OWN[name] / size}).rename(columns={name: f"{name} ({unit})"})
    cohort = read_cohort(csv_bytes(frame), "own.csv")
    assert list(cohort.frame[name]) == pytest.approx(list(OWN[name]))


def test_incomplete_patients_are_left_out_and_counted():
    frame = FRAME.copy()
    frame.loc[2, "BMI"] = frame.loc[50, "Group"] = np.nan
    cohort = read_cohort(csv_bytes(frame), "own.csv")
    assert len(cohort.frame) == 75
    assert cohort.warnings == ("Left out 2 patients with a missing value, the first on row 3.",)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (csv_bytes(template()), "has 0 distinct, complete patients; it needs .* template"),
        (csv_bytes(FRAME.head(38)), "usual care group has 0"),
        (csv_bytes(FRAME.drop(columns=["Waist", "Change"])), "no column for Waist, Change"),
        (csv_bytes(FRAME.replace("Usual care", "placebo")), "or usual care .* 'placebo'"),
        (csv_bytes(FRAME.assign(Income="low")), "'Income' should hold numbers"),
        (csv_bytes(FRAME.assign(Age=np.inf)), "'Age' holds an infinite"),
        (csv_bytes(FRAME.assign(body_mass_index=20)), "Both 'BMI' and 'body_mass_index'"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(content, message):
    with pytest.raises(InputError, match=message):
        read_cohort(content, "own.csv")


@pytest.mark.parametrize("preset", ["paper", "tuned"])
def test_a_small_flat_cohort_still_gives_four_scores(preset):
    frame = FRAME.groupby("Group").head(10).assign(Age=50, Change=0.0, Income=[0, 1] * 10)
    study = run_study(read_cohort(csv_bytes(frame), "own.csv"), recipe_of(preset), folds=20)
    assert [arm.score(kind).rows for arm in study.arms.values() for kind in KINDS] == [10] * 4
    assert study.arms["usual"].score("automatic").accuracy == 1


@pytest.mark.parametrize(("name", "factor"), [("Income", 60), ("Triglycerides", 1 / 88.57)])
def test_another_unit_gets_a_warning(name, factor):
    assert not read_cohort(csv_bytes(OWN), "own.csv").warnings
    (warning,) = read_cohort(csv_bytes(OWN.assign(**{name: OWN[name] * factor})), "x").warnings
    assert warning.startswith(f"{name} runs from")
