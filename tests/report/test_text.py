"""Users' names stay text in every format."""

import html
import shutil
import subprocess

import pandas as pd
import pytest

from samefold.report.figures import fonts
from samefold.report.items import Table
from samefold.report.spreadsheet import csv_text
from samefold.report.tables.saving import save_table

METHOD, CLASS = "my_svm & <b>50%</b> $x", "=1+1"
OWN_FIGURE = """
from samefold.report.items import Plot
from samefold.report.style import new_figure

def draw(results):
    figure = new_figure()
    axes = figure.subplots()
    axes.loglog([1, 1000], [2, 7], label="$5 or $6_^ 100%")
    axes.legend()
    yield Plot("own", figure, "A caption with <i>tags</i>")
"""
needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")


def text_of(pdf):
    return subprocess.run(["pdftotext", pdf, "-"], capture_output=True, text=True).stdout


def compiled(folder, files):
    inputs = "\n".join(rf"\input{{{file.name}}}" for file in files)
    preamble = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (folder / "paper.tex").write_text(preamble + inputs + r"\end{document}")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-1500:]
    assert "Overfull" not in run.stdout
    assert "too large" not in run.stdout
    return folder / "paper.pdf"


@pytest.fixture
def awkward(make_study):
    return make_study(
        {METHOD: 0.9, "@sum": 0.7},
        classes=[CLASS, "$a$"],
        datasets=["-2+3"],
        title="<script>",
        claims=[{"method": METHOD, "beats": "@sum", "text": "=A1 <u>"}],
    )


@needs_poppler
def test_names_stay_text_on_the_page_in_figures_and_in_csv(awkward):
    (awkward.folder.parent / "text_figure.py").write_text(OWN_FIGURE)
    page = awkward.page("text_figure.draw")
    assert html.escape(METHOD) in page
    assert not any(tag in page for tag in ("<b>50%", "<script>", "<u>", "<i>", "stopped with"))

    figures = awkward.folder / "figures"
    assert METHOD in text_of(figures / "scores.pdf")
    assert {CLASS, "$a$"} <= set(text_of(figures / "confusion.pdf").split())
    own = text_of(figures / "own.pdf")
    assert "$5 or $6_^ 100%" in own
    assert {"1000", "3"} <= set(own.split())
    assert "mathdefault" not in own

    assert {row["true"] for row in awkward.rows("figures/confusion.csv")} == {"'=1+1", "$a$"}
    assert [row["Method"] for row in awkward.rows("tables/overview.csv")] == [METHOD, "'@sum"]
    assert awkward.rows("tables/times.csv")[0]["Dataset"] == "'-2+3"
    assert awkward.rows("../claims.csv")[0]["claim"] == "'=A1 <u>"
    assert r"my\_svm \& \<b\>50%\</b\> \$x" in awkward.read("tables/overview.md")


def test_numbers_stay_numbers_in_csv():
    assert csv_text([[-1.5, "−2.50", "-1e-3", " =x", "+1+1"]]) == "-1.5,-2.50,-1e-3,' =x,'+1+1\n"


@needs_latex
@needs_poppler
def test_every_table_compiles(awkward):
    awkward.tables()
    tables = awkward.folder / "tables"
    names = [
        "[1]",
        "*star",
        r"\input{x} ~^#|",
        'a--b "q"',
        "Šťastný ñ ą",
        "支持向量机",
        "α ≤ λ",
        "a\nb",
    ]
    odd = Table("odd", pd.DataFrame({"Name": names, "n": -1.5}), "100% & more")
    save_table(odd, tables, "odd", awkward.analysis().results.study)
    text = text_of(compiled(tables, sorted(tables.glob("*.tex"))))
    for expected in ("svm & <b>50%</b> $x", "[1]", "*star", "input{x}", "a--b", "100% & more"):
        assert expected in text
    assert r"\unicodetext{支持向量机}" in awkward.read("tables/odd.tex")


@needs_poppler
@pytest.mark.filterwarnings("error:Glyph")
def test_chinese_uses_an_installed_font(make_study):
    if not fonts._family_with("猫"):
        pytest.skip("needs a Chinese font")
    study = make_study({"a": 0.9}, classes=["猫", "狗"])
    page = study.page()
    assert "stopped with" not in page
    assert "No installed font" not in page
    assert {"猫", "狗"} <= set(text_of(study.folder / "figures" / "confusion.pdf"))


@needs_poppler
@pytest.mark.filterwarnings("error:Glyph")
def test_chinese_without_a_font_is_numbered_with_a_key(make_study, monkeypatch):
    monkeypatch.setattr(fonts, "_family_with", lambda character: None)
    study = make_study({"支持 SVM": 0.9}, classes=["猫", "狗"])
    page = study.page()
    assert "stopped with" not in page
    assert page.count("No installed font") == 1
    assert "] 猫" in page
    assert {"[1]", "[2]", "[3]"} <= set(text_of(study.folder / "figures" / "confusion.pdf").split())
