"""Statistics packages' files, archives, data frames, code pages and wide surveys."""

import gzip
import io

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from pima_models import InputError, load_table
from pima_models.tables.limits import MOST_BYTES
from tests.tables.saving import CLINIC, PIMA, archive, clinic, csv, read

FRAME = clinic().rename(columns={"Heart disease": "Outcome"})
FRAME.loc[3, ["Pain", "Ratio"]] = None
WRITERS = {
    "xpt": pyreadstat.write_xport,
    "sav": pyreadstat.write_sav,
    "zsav": lambda frame, path: pyreadstat.write_sav(frame, path, compress=True),
    "dta": lambda frame, path: frame.to_stata(path, write_index=False),
    "new.dta": lambda frame, path: frame.to_stata(path, write_index=False, version=118),
    "parquet": pd.DataFrame.to_parquet,
    "csv.gz": lambda frame, path: frame.to_csv(path, index=False),
    "csv.zip": lambda frame, path: frame.to_csv(path, index=False),
}


@pytest.mark.parametrize("ending", WRITERS)
def test_a_format_changes_nothing(ending, tmp_path):
    WRITERS[ending](FRAME, path := tmp_path / f"own.{ending}")
    table = read(path.read_bytes())
    assert table == read(FRAME) and table.reading.warnings == []
    with pytest.raises(InputError):
        read(path.read_bytes()[:300])


@pytest.mark.parametrize(
    "name", ["survey.xpt", "survey.sav", "survey.csv.gz", "hidden_sheet.xlsx", "three_headers.tab"]
)
def test_the_clinics_files(name):
    table = load_table(CLINIC / name)
    assert table.frame.shape == (120, 2)
    assert table.target == "readmitted" if name.endswith("tab") else table.labels.sum() == 34


def test_orange_declares_the_roles_and_kinds():
    heading = "Ill\tWard\tSeen by\tYears\nd\td\ts\tc\nclass\t\tmeta\t\n"
    table = read(heading + "".join(f"{n % 2}\t{n % 3}\tDr {n % 4}\t{n * 3}\n" for n in range(30)))
    assert (table.target, list(table.frame)) == ("Ill", ["Ward", "Years"])
    assert list(table.frame["Ward"][:2]) == ["0", "1"]


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_value_labels_stand_for_their_codes(write, tmp_path):
    coded = pd.DataFrame({"Age": [*range(30, 89), 999], "Sex": [1, 2] * 30, "Ill": [1, 2, 2] * 20})
    labels = {"Age": {999: "Refused"}, "Sex": {1: "Man", 2: "Woman"}, "Ill": {1: "Yes", 2: "No"}}
    write(coded, tmp_path / "survey", variable_value_labels=labels)
    table = load_table(tmp_path / "survey", inputs=["Age", "Sex"])
    assert table.classes == ("No", "Yes") and list(table.labels[:3]) == [1, 0, 0]
    assert list(table.frame["Sex"][:2]) == ["Man", "Woman"]
    assert "999: Refused" in table.reading.warnings[0].replace(".0", "")


def test_a_data_frame_reads_as_its_file_does():
    assert load_table(FRAME).digest == read(FRAME).digest
    assert load_table(PIMA.astype({"BMI": "float32", "Age": "Int64"})).digest == read(PIMA).digest
    visits = FRAME.set_axis(pd.Index(np.arange(60) // 3, name="patient_id"))
    assert load_table(visits).reading.group == "patient_id"


def test_the_size_limit_holds_after_unpacking():
    long_text = io.BytesIO()
    pd.DataFrame({"a": pd.Categorical(["x" * 2**20] * 60), "b": 1}).to_parquet(long_text)
    for content in (gzip.compress(bytes(MOST_BYTES + 1), 1), long_text.getvalue()):
        with pytest.raises(InputError, match="Unpacked, the file is larger"):
            read(content)


def test_the_other_files_of_an_archive_are_named():
    table = read(archive({"read me.txt": "Made up.", "own.csv": csv(PIMA), "__MACOSX/._own": "x"}))
    assert table == read(PIMA)
    assert table.reading.warnings == ["Read 'own.csv', and not 'read me.txt'."]


@pytest.mark.parametrize(
    ("name", "word", "encoding"),
    [("Курение", "да", "cp1251"), ("φύλο", "ναι", "cp1253"), ("Płeć", "mężczyzna", "cp1250")],
)
def test_a_code_page_is_named_with_a_decoded_line(name, word, encoding):
    frame = FRAME.rename(columns={"Smoker": name}).replace({name: {"yes": word}})
    table = read(csv(frame).encode(encoding))
    (warning,) = table.reading.warnings
    assert table == read(frame) and encoding in warning and name in warning


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *((name, "cp1252") for name in ("Größe", "Füße", "Años", "Højde", "età")),
        *[("Výška", "cp1250"), ("ηλικία", "cp1253"), ("年齢", "cp932"), ("나이", "cp949")],
    ],
)
def test_one_heading_is_enough_to_tell_the_code_page(name, encoding):
    text = (CLINIC / "german.csv").read_text("cp1252").replace("Größe", name)
    assert name in read(text.encode(encoding)).frame


def test_the_encoding_can_be_given():
    table = load_table(CLINIC / "german.csv", encoding="cp1252")
    assert "Größe" in table.frame and table.reading.warnings == []
    assert "utf-8" in load_table(CLINIC / "german.csv", encoding="utf-8").reading.warnings[0]


def test_arff_is_taken_as_declared_and_its_weights_are_refused():
    header = "@relation r\n@attribute a {Yes,yes,NA}\n@attribute class {no,yes}\n@data\n"
    table = read(header + "Yes,no\nyes,yes, {1}\nNA,no\n?,yes\n" * 3)
    assert list(table.frame["a"].cat.codes[:4]) == [0, 1, 2, -1]
    for row in ("Yes,no, {2.5}\n", "{0 yes}, {2}\n"):
        with pytest.raises(InputError, match="weights"):
            read(header + row * 12)


def test_inputs_are_chosen_from_a_wide_survey():
    survey = pd.DataFrame(np.random.default_rng(0).integers(5, size=(40, 300))).add_prefix("Q")
    survey = survey.assign(Q7=["Yes", "yes"] * 20, Outcome=[0, 1] * 20)
    table = read(survey, inputs=["Q3", "Q299"])
    assert (table.frame == survey[["Q3", "Q299"]]).all(axis=None)
    assert table.reading.warnings == []
