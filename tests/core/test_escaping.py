import csv
import io
from xml.etree import ElementTree

import pandas as pd
import pytest

from pima_models.rendering.document import diagram_svg
from pima_models.rendering.escaping import csv_bytes
from pima_models.rendering.graphs import Graph


@pytest.mark.parametrize("text", ["![](x)", "<b>x</b>", "a_b$", '"', "a\\", "\\N", "&amp;", "{é|}"])
def test_graphviz_draws_text_as_it_is(text):
    graph = Graph()
    graph.box("a", text)
    drawn = ElementTree.fromstring(diagram_svg(graph.source))
    assert [node.text for node in drawn.iterfind(".//{*}text")] == [text]


def test_a_spreadsheet_finds_no_formula():
    frame = pd.DataFrame({"=1+1": ["@x", " -a", "-2", None], "n": [-1.5, 2, 3, 4]})
    lines = list(csv.reader(io.StringIO(csv_bytes(frame).decode("utf-8-sig"))))
    assert [line[0] for line in lines] == ["'=1+1", "'@x", "' -a", "-2", ""]
    assert lines[1][1] == "-1.5"


@pytest.mark.parametrize("cell", ["x;=4+4", 'x;"=4+4', "x\t@SUM(1)", "x\n=4+4", "a;b; +1"])
@pytest.mark.parametrize("separator", ",;\t")
def test_no_separator_makes_a_formula_of_a_cell(cell, separator):
    text = csv_bytes(pd.DataFrame({"first": ["a"], cell: [cell]})).decode("utf-8-sig")
    parts = [part for row in csv.reader(text.splitlines(), delimiter=separator) for part in row]
    assert not [part for part in parts if part.strip(' "')[:1] in list("=+-@")]


def test_characters_that_xml_forbids_stay_out_of_an_svg():
    label = Graph()
    label.box("a", "a\ufffeb\uffff\x01")
    drawing = ElementTree.fromstring(diagram_svg(label.source))
    assert "a b" in "".join(drawing.itertext())
