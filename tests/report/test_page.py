import html
import json
import os
import re
import shutil
import subprocess
import sys
from urllib.parse import unquote

import pytest

from samefold.report.figures import writing
from samefold.report.page import write_top_page

OWN = """
import pandas as pd
from samefold.report.items import Plot, Table
from samefold.report.style import new_figure

def breaks(results):
    del results.scores["accuracy"]
    yield Table("../before", pd.DataFrame({"Name": ["kept"], "n": [1]}), "Made before the error")
    raise KeyError("no such array")

def works(results):
    figure = new_figure()
    figure.subplots().plot(results.scores["accuracy"])
    yield Plot("scores", figure, "My own scores")

def gives_text(results):
    yield "a figure"
"""


@pytest.fixture
def few_figures(monkeypatch):
    monkeypatch.setattr(writing, "STANDARD_FIGURES", {("scores",): writing.score_plots})


def links(file):
    found = re.findall(r'(?:href|src)="([^"#]+)', file.read_text(encoding="utf-8"))
    return [file.parent / unquote(html.unescape(link)) for link in found]


@pytest.mark.usefixtures("few_figures")
def test_pages_link_only_to_files_in_the_moved_folder(make_study, tmp_path):
    names = ["one", "two #2"]
    for name in names:
        study = make_study({"a": 0.9, "b": 0.6}, name=name, claims=[{"method": "a", "beats": "b"}])
        study.page()
    claims = study.rows("../claims.csv")
    assert list(claims[0])[:5] == ["study", "claim", "paper", "measured", "verdict"]
    assert [(row["study"], row["verdict"]) for row in claims] == [(n, "reproduced") for n in names]
    moved = (tmp_path / "results").rename(tmp_path / "moved")
    for page in [moved / "index.html", *(moved / name / "index.html" for name in names)]:
        assert len(links(page)) > 20
        assert all(file.is_file() and file.resolve().is_relative_to(moved) for file in links(page))
        text = page.read_text(encoding="utf-8")
        places = [text.index(part) for part in ("a leads", ">Claims<", ">Tables<", ">Figures<")]
        assert places == sorted(places)


@pytest.mark.usefixtures("few_figures")
def test_an_error_in_a_studys_own_figure_loses_nothing_else(make_study):
    study = make_study({"a": 0.9})
    (study.folder.parent / "page_figures.py").write_text(OWN)
    page = study.page("page_figures.breaks", "page_figures.works", "page_figures.gives_text")
    for expected in ("no such array", "Made before the error", "My own scores", "not str"):
        assert expected in page
    files = {file.name for file in (study.folder / "figures").iterdir()}
    assert {"before.csv", "before.md", "before.tex", "scores.pdf", "scores_2.pdf"} <= files


@pytest.mark.parametrize("status", ["failed", "timeout"])
def test_a_study_in_which_every_fit_failed(make_study, status):
    def fail(record, *cell):
        record.status, record.message, record.retryable = status, "the reason", status == "timeout"

    noise = [{"kind": "none"}, {"kind": "gaussian", "level": 1}]
    study = make_study(
        {"a": 0.9, "b": 0.8},
        datasets=["d", "e", "f"],
        noise=noise,
        change=fail,
        method_settings={"a": {"sweep": {"k": [1, 2]}, "grid": {"C": [1, 2]}}},
    )
    page = study.page()
    assert "none is ranked" in page
    assert "stopped with" not in page
    assert page.count("the reason") == 6
    assert 'href="s/fits/block.log"' in page
    assert ("--config retry=true" in page) == (status == "timeout")


@pytest.mark.usefixtures("few_figures")
def test_saved_models_are_listed(make_study):
    study = make_study({"a": 0.9}, datasets=["d", "e"], save_model=True)
    models = [
        {"dataset": "d", "method": "a", "file": "d.skops", "error": None, "trust": ["mine.A"]},
        {"dataset": "e", "method": None, "file": None, "error": "no candidate", "trust": []},
    ]
    (study.folder / "models").mkdir()
    (study.folder / "models" / "models.json").write_text(json.dumps(models))
    page = study.page()
    for expected in ('href="s/models/d.skops"', "--trust mine.A", "Not saved: no candidate"):
        assert expected in page


@pytest.fixture
def no_figures(monkeypatch):
    monkeypatch.setattr(writing, "STANDARD_FIGURES", {})


@pytest.mark.usefixtures("no_figures")
def test_studies_are_grouped_by_paper_and_each_has_a_picture(make_study):
    skills = {method: 0.99 - i / 8 for i, method in enumerate("abcdef")}
    for name, paper in {"s1": "First paper", "s2": "Second paper", "s3": "First paper"}.items():
        study = make_study(skills, name=name, paper=paper, reference="f", split={"folds": 2})
        page = study.page()
    opening = page[page.index("<h1>") : page.index('id="details"')]
    found = re.findall(r'class="paper">(.*?)<|href="(s\d)/index', opening)
    assert ["".join(pair) for pair in found] == ["First paper", "s1", "s3", "Second paper", "s2"]
    assert re.findall(r'class="name.*?>(.*?)<', opening) == [*"abcf"] * 3
    ids = re.findall(r' id="(.*?)"', page)
    assert len(ids) == len(set(ids))
    for text in (page, study.read("index.html")):
        assert all(f'id="{anchor}"' in text for anchor in re.findall(r'href="#(.*?)"', text))


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
@pytest.mark.usefixtures("no_figures")
def test_a_heading_sorts_its_table(make_study, tmp_path):
    def fail(record, dataset, condition, method):
        record.status = "failed" if method == "broken" else "ok"

    study = make_study({"broken": 0.9, "low": 0.08, "all": 1, "most": 0.9}, change=fail)
    study.page()
    clicks = """<script type="module">
    const table = document.querySelector("table.numbers"), orders = [];
    for (const column of [1, 1, 0]) {
      table.querySelectorAll("th button")[column].click();
      orders.push([...table.tBodies[0].rows].map((row) => row.cells[0].textContent).join(" "));
    }
    document.title = orders.join("; ");
    </script>"""
    (page := tmp_path / "page.html").write_text(study.read("index.html") + clicks)
    flags = ["--headless", "--disable-gpu", "--disable-background-networking", "--no-first-run"]
    flags += ["--disable-component-update", f"--user-data-dir={tmp_path / 'browser'}"]
    flags += ["--no-sandbox"] if os.geteuid() == 0 else []
    command = ["chromium", *flags, "--dump-dom", page.as_uri()]
    shown = subprocess.run(command, capture_output=True, text=True, timeout=120).stdout
    assert "<title>all most low broken; low most all broken; all broken low most<" in shown


def test_unfinished_studies_alone(tmp_path):
    write_top_page(tmp_path, tmp_path, [], {"first": "the <disk> is full", "second": ""})
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert "the &lt;disk&gt; is full" in page
    assert "<b>second</b>: the run stopped" in page


@pytest.mark.parametrize(
    ("task", "slow"),
    [
        ("page", "numpy pandas matplotlib"),
        ("tables.writing", "matplotlib scipy.stats sklearn"),
        ("figures.writing", "matplotlib.pyplot scipy.stats sklearn"),
    ],
)
def test_jobs_leave_out_slow_imports(task, slow):
    script = f"import sys, samefold.report.{task}; print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert not set(slow.split()) & set(run.stdout.split())
