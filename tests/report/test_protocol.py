"""The methods paragraph says what was done, and its references exist."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier

import samefold
from samefold.report import citations
from samefold.report.protocol.paragraph import protocol
from samefold.report.rankings import Rankings
from samefold.report.statistics.analysis import Analysis


def paragraph(results):
    return citations.plain_text(protocol(Rankings(Analysis(results)).overall))


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    y = np.repeat(["a", "b"], [80, 40])[rng.permutation(120)]
    X = pd.DataFrame(rng.normal(size=(120, 3)) + (y == "b")[:, None], columns=[*"uvw"])
    return X, y


def test_it_names_what_the_data_needed_and_nothing_else(frame):
    X, y = frame
    plain = paragraph(samefold.compare(X, y, ["majority"], split=2, jobs=1))
    assert "standardised" in plain
    assert "No search was run for Majority." in plain
    assert not re.search("imputed|one-hot|duplicates|resampled|group|t-test", plain)

    X = X.assign(u=X["u"].mask(X["u"] > 1.5), colour=np.where(X["v"] > 0, "red", "blue"))
    results = samefold.compare(
        pd.concat([X, X[:40]]),
        np.r_[y, y[:40]],
        {"mine": KNeighborsClassifier(), "majority": "majority"},
        grids={"mine": {"n_neighbors": [1, 3, 5, 7, 9]}},
        search={"kind": "random", "settings": 2},
        noise=[{"kind": "none"}, {"kind": "label", "level": 0.1}],
        metric="pr_auc",
        reference="mine",
        split=2,
        jobs=1,
    )
    text = paragraph(results)
    for expected in [
        "imputed by the median",
        "one-hot encoded",
        "(duplicates) were kept on one side",
        "label noise (fraction 0.1, changed to another class at random) to training samples",
        "random search, with 2 settings",
        "optimised PR AUC",
        "5 values of n_neighbors from 1 to 9",
        "positive class is 'b'",
        "compared with mine by a paired t-test",
        f"NumPy {np.__version__}",
    ]:
        assert expected in text


def test_it_owns_up_to_tuning_by_another_metric(make_study):
    def fall_back(record, dataset, condition, method):
        record.message = "tuned by accuracy, as it gave no scores" if record.fold == 0 else ""

    grid = {"a": {"grid": {"C": [1, 10]}, "search": "racing"}}
    study = make_study({"a": 0.9}, metric="mcc", change=fall_back, method_settings=grid)
    text = study.tables()["protocol"]
    assert "chosen by racing" in text
    assert "a could not be scored by that metric in 2 fits" in text


@pytest.mark.skipif(not shutil.which("bibtex"), reason="needs BibTeX")
def test_the_paragraph_and_every_reference_compile(make_study):
    datasets = [f"set_{i} & 100%" for i in range(7)]
    study = make_study({"a_1": 0.9, "b": 0.6}, datasets=datasets, split={"folds": 2}, n_rows=40)
    study.tables()
    folder, library = study.folder / "tables", Path(citations.__file__).with_name("references.bib")
    written = set(re.findall(r"@\w+\{(.*),", study.read("tables/references.bib")))
    cited = re.findall(r"\\cite\{(.*?)\}", study.read("tables/methods.tex"))
    assert {"wilcoxon1945individual", "holm1979simple", "data-set_0-100-"} <= written
    assert {key for key in written if not key.startswith("data-")} == {*",".join(cited).split(",")}

    tables = [citations.OF_DATA, citations.OF_CLASSES, citations.OF_METHODS, citations.OF_LIBRARIES]
    every = citations.cite(*re.findall(r"@\w+\{(.*),", library.read_text()))
    every += citations.cite(*(key for table in tables for key in table.values()))
    description = study.analysis().results.study
    (folder / "all.bib").write_text(citations.bibliography(every, description))
    (folder / "paper.tex").write_text(
        r"\documentclass{IEEEtran}\begin{document}\input{methods}\nocite{*}"
        r"\bibliographystyle{IEEEtran}\bibliography{all}\end{document}"
    )
    latex = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper"]
    for command in (latex, ["bibtex", "paper"], latex):
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        assert run.returncode == 0, run.stdout[-1500:]
        assert "Warning--" not in run.stdout
        assert "Overfull" not in run.stdout
