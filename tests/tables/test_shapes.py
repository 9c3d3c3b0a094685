"""However a table was saved, it reads as its clean file does."""

import json
import re
from csv import QUOTE_ALL, QUOTE_NONNUMERIC

import numpy as np
import pandas as pd
import pytest

from pima_models import load_table
from pima_models.tables.summary import summary
from tests.tables.saving import INPUTS, PIMA, clinic, csv, read, xlsx

EXPECTED = json.loads((INPUTS / "expected.json").read_text())


def sampled(frame):
    """With the index that a random sample of a larger table has."""
    return frame.set_axis(np.random.default_rng(0).permutation(900)[: len(frame)])


def below_header(frame, *cells):
    row = [*cells, *[""] * frame.shape[1]][: frame.shape[1]]
    return csv(frame).replace("\n", f"\n{','.join(row)}\n", 1)


def with_last_row(frame, numbers):
    return csv(pd.concat([frame, numbers.round(2).to_frame().T]))


def as_markdown(frame):
    header, *rows = (f"| {line} |\n" for line in csv(frame, sep="|").splitlines())
    return "".join([header, "|" + "---|" * frame.shape[1] + "\n", *rows])


SHAPES = {
    "German Excel": lambda f: csv(f, sep=";", decimal=",", lineterminator="\r\n"),
    "Excel's Unicode text": lambda f: csv(f, sep="\t", decimal=",").encode("utf-16"),
    "Excel's sep line": lambda f: "sep=;\n" + csv(f, sep=";"),
    "old Mac line ends": lambda f: csv(f, lineterminator="\r"),
    "quoted decimal commas": lambda f: csv(f, decimal=",", quoting=QUOTE_ALL),
    "each line in one cell": lambda f: re.sub("(.+)", r'"\1"', csv(f)),
    "bars": lambda f: csv(f, sep="|"),
    "Markdown": as_markdown,
    "spaces after commas": lambda f: csv(f).replace(",", ", "),
    "final commas": lambda f: csv(f).replace("\n", ",\n"),
    "exponents": lambda f: csv(f, float_format="%.18e"),
    "R's write.csv2": lambda f: csv(sampled(f), index=True, sep=";", decimal=","),
    "R's write.table": lambda f: csv(
        sampled(f), index=True, index_label=False, sep=" ", quoting=QUOTE_NONNUMERIC
    ),
    "pandas' index": lambda f: csv(sampled(f), index=True),
    "pandas' index twice": lambda f: csv(sampled(f).reset_index(names="Unnamed: 0"), index=True),
    "numpy's savetxt": lambda f: "# " + csv(f),
    "Weka's CSV": lambda f: re.sub("([A-Za-z]+ [a-z]+)", r"'\1'", csv(f)),
    "titles": lambda f: "A study, wave 2\nRows,120\n\n# exported today\n" + csv(f),
    "group names": lambda f: "Inputs" + "," * (f.shape[1] - 1) + "Result\n" + csv(f),
    "units": lambda f: below_header(f, *["mg/dL"] * 5),
    "a few units": lambda f: below_header(f, "years", "", "mg/dL"),
    "dashes for units": lambda f: below_header(f, *"-" * 9),
    "questions": lambda f: below_header(f, *(f"What is your {name}?" for name in f)),
    "empty rows": lambda f: below_header(f).replace("\n", "\n\n"),
    "two files joined": lambda f: csv(f[:30]) + csv(f[30:]),
    "a named total": lambda f: csv(f) + "Summe" + ",12" * (f.shape[1] - 1),
    "a bare total": lambda f: with_last_row(f, f.sum(numeric_only=True)),
    "footnotes": lambda f: csv(f) + "\nNote:,made up" + "," * (f.shape[1] - 2) + "\n* estimated",
    "remarks": lambda f: csv(f.assign(Remarks="checked")),
    "a workbook's middle": lambda f: xlsx({"a": sampled(f)}, index=True, startrow=3, startcol=2),
    "a second sheet": lambda f: xlsx({"About": f[:2], "Rows": f}),
    "a sheet never split": lambda f: xlsx({"a": pd.Series(csv(f).splitlines())}, header=False),
}


@pytest.mark.parametrize("name", EXPECTED)
def test_the_shapes_of_public_copies(name):
    found = summary(load_table(INPUTS / name))
    found["features"] = len(found["features"])
    expected = {key: value for key, value in EXPECTED[name].items() if value is not None}
    assert {key: found[key] for key in expected} == expected


@pytest.mark.parametrize("frame", [PIMA, clinic()], ids=["numbers", "words"])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_shape_changes_nothing(frame, shape):
    table, clean = read(SHAPES[shape](frame)), read(frame)
    pd.testing.assert_frame_equal(table.frame, clean.frame)
    assert table == clean
    drops_rows = shape in ("a named total", "a bare total", "footnotes")
    assert [note.startswith("Left out") for note in table.reading.warnings] == [True] * drops_rows


def test_a_clean_file_reads_as_pandas_reads_it():
    frame = clinic()
    table = read(frame)
    pd.testing.assert_frame_equal(table.frame, frame.iloc[:, :-1], check_dtype=False)
    assert list(table.labels) == list(frame["Heart disease"] == "yes")


def test_names_with_spaces_do_not_make_the_space_a_separator():
    named = PIMA.iloc[:, [1, 5, 8]].set_axis([f"Person {row}" for row in range(120)])
    assert read(csv(named, index=True).replace(",", ", ")) == read(named)


def test_a_last_row_of_means_is_no_patient():
    assert read(with_last_row(PIMA, PIMA.mean())) == read(PIMA)


def test_a_uci_file_keeps_its_first_row_and_loses_its_identifiers():
    frame = clinic()
    table = read(csv(sampled(frame), index=True, header=False).replace("\n", ".\n"))
    assert (table.frame.to_numpy() == frame.iloc[:, :-1].to_numpy()).all()


@pytest.mark.parametrize(
    ("name", "word", "encoding"),
    [
        ("Insulin (µU/mL)", "élevé", "cp1252"),
        ("Años", "Sí", "cp1252"),
        ("kg/m²", "não", "latin-1"),
        ("吸烟", "偶尔吸烟", "gbk"),
        ("≥ 1", "−✓−", "utf-8"),
        ("性別", "女性", "utf-16-le"),
    ],
)
def test_encodings(name, word, encoding):
    frame = clinic().rename(columns={"Smoker": name}).replace({name: {"yes": word}})
    assert read(csv(frame).encode(encoding)) == read(frame)


@pytest.mark.parametrize(
    ("written", "value"),
    [
        *[(cell, 1234.5) for cell in ("1,234.5", "1 234.5", "1'234.5", "1’234.5", "$1,234.50")],
        ("1,23,456", 123456),
        ("−2.5", -2.5),
        ("１２", 12),
        *[(cell, np.nan) for cell in ("?", "NA", " ", ".", "-", "#DIV/0!", "#NV", "NULL")],
    ],
)
def test_numbers_as_people_write_them(written, value):
    frame = clinic().astype({"Ratio": str})
    frame.loc[5, "Ratio"] = written
    table = read(frame)
    np.testing.assert_equal(table.frame["Ratio"][5], value)
    assert table.reading.warnings == []


def test_points_group_thousands_beside_decimal_commas():
    frame = clinic()
    grouped = frame.assign(Cells=frame["Cells"].map(lambda cells: f"{cells:,}".replace(",", ".")))
    assert read(csv(grouped, sep=";", decimal=",")) == read(frame)


def test_spellings_of_one_word_are_merged():
    frame = clinic()
    typed = frame.copy()
    typed.loc[::7, "Heart disease"] = frame["Heart disease"].map({"yes": " YES", "no": "N"})
    assert read(typed) == read(frame)


def test_arff_keeps_its_declared_levels_and_unpacks_sparse_rows():
    header = "@relation r\n@attribute 'a b' {z, 'y, x', unused}\n@attribute n real\n"
    header += "@attribute class {no,yes}\n@data\n% a comment\n"
    dense = read(header + "z,0,no\n'y, x',2.5,yes\n?,1,no\nz,3,yes\n" * 3)
    sparse = read(header + "{}\n{0 'y, x', 1 2.5, 2 yes}\n{0 ?, 1 1}\n{1 3, 2 yes}\n" * 3)
    assert dense == sparse
    assert list(dense.frame["a b"].cat.categories) == ["z", "y, x", "unused"]
    assert list(dense.frame["a b"].cat.codes[:4]) == [0, 1, -1, 0]
    assert list(dense.labels[:4]) == [0, 1, 0, 1]


def test_a_sheet_can_be_chosen_and_the_others_are_mentioned():
    book = xlsx({"First": PIMA, "Second": PIMA[:100]})
    assert "'Second'" in read(book).reading.warnings[0]
    assert read(book, sheet="Second") == read(PIMA[:100])
