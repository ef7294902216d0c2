"""Tables in the classes of three publishers."""

import re
import shutil
import subprocess

import pandas as pd
import pytest

from samefold.report.claims import judge
from samefold.report.items import Table
from samefold.report.rankings import Rankings
from samefold.report.results import StudyResults
from samefold.report.tables.saving import save_table
from samefold.report.tables.writing import arrange_tables, claim_table

pytestmark = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")

CLASSES = {
    "ieee": ["[journal]{IEEEtran}"],
    "elsevier": ["[review]{elsarticle}", "[3p,twocolumn]{elsarticle}"],
    "lncs": ["{llncs}"],
}
NAMES = ["Ours", "k-NN", "RBF SVM", "Random forest", "MLP", "WMMW-QDA", "iMMLDP (ensemble)"]
NAMES += ["my_kernel_method_without_the_second_term", *(f"method{i}" for i in range(7))]
DATASETS = ["kr-vs-k-zero-one_vs_draw", "iris", "movement_libras"]
DATASETS += [f"dataset{i}" for i in range(37)]
NOISE = [{"kind": "none"}, {"kind": "salt_pepper", "level": 0.05}]
GRID = {"grid": {"C": [1, 2], "gamma_factor": [1, 2]}}


def choose(record, dataset, condition, method):
    record.params = {"C": 1000, "gamma_factor": 0.03125}
    if (dataset, method) == ("iris", "MLP"):
        record.status = "failed"


def skills(n_methods):
    return {name: [0.9, 1, 0.55][i % 3] - i / 200 for i, name in enumerate(NAMES[:n_methods])}


def compile_paper(folder, document_class, body):
    source = rf"\documentclass{document_class}\usepackage{{booktabs}}\begin{{document}}"
    (folder / "paper.tex").write_text(source + body + r"\end{document}")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")


def text_of(pdf):
    run = subprocess.run(["pdftotext", "-layout", pdf, "-"], capture_output=True, text=True)
    return " ".join(run.stdout.split())


def all_tables(study):
    analysis = study.analysis()
    shown, folded = arrange_tables(Rankings(analysis))
    claims = [judge(analysis, claim) for claim in analysis.results.study.settings.claims]
    return [*shown, *folded, *([claim_table(claims)] if claims else [])]


def test_every_table_fits_its_layout(make_study, tmp_path):
    claim = {"method": "Ours", "beats": "k-NN", "text": "A claim of many words " * 6}
    shapes = [
        (2, 1, {"metrics": ["mcc", "kappa", "g_mean", "f1", "sensitivity", "specificity"]}),
        (4, 3, {"noise": NOISE, "claims": [claim] * 12}),
        (9, 9, {}),
        (15, 2, {"noise": NOISE}),
        (15, 40, {}),
    ]
    studies = [
        make_study(
            skills(n_methods),
            name=f"s{n_methods}x{n_datasets}",
            datasets=DATASETS[:n_datasets],
            reference="Ours",
            n_rows=40,
            split={"folds": 2},
            method_settings={"Ours": GRID},
            change=choose,
            **options,
        )
        for n_methods, n_datasets, options in shapes
    ]
    tables = {study.folder.name: all_tables(study) for study in studies}
    description = StudyResults(studies[0].folder).study
    for layout, classes in CLASSES.items():
        settings = description.settings.model_copy(update={"layout": layout})
        laid_out, body = description.model_copy(update={"settings": settings}), ""
        for name, some in tables.items():
            (tmp_path / layout / name).mkdir(parents=True)
            for table in some:
                save_table(table, tmp_path / layout / name, table.name, laid_out)
                body += rf"\input{{{name}/{table.name}}}\clearpage "
        for document_class in classes:
            run = compile_paper(tmp_path / layout, document_class, body)
            assert run.returncode == 0, run.stdout[-1500:]
            assert not re.findall(r"Overfull.*|Float too large.*", run.stdout), document_class

        largest = (tmp_path / layout / "s15x40" / "accuracy.tex").read_text()
        parts = re.findall(r"\\fill\}\}l(c+)@", largest)
        assert len(parts) > 1
        assert sum(map(len, parts)) % 15 == 0
        assert min(map(len, parts)) > 1
    assert "table*" in (tmp_path / "ieee" / "s9x9" / "accuracy.tex").read_text()
    assert "table*" not in (tmp_path / "ieee" / "s9x9" / "datasets.tex").read_text()


def test_no_column_is_left_alone_whatever_their_number(make_study, tmp_path):
    results = StudyResults(make_study({"a": 0.9}).folder)
    for n_columns in range(2, 16):
        cells = {f"method{i}": ["100.00 ± 10.00 •"] for i in range(n_columns)}
        table = Table("t", pd.DataFrame({"Dataset": [DATASETS[0]], **cells}), "")
        save_table(table, tmp_path, "t", results.study)
        sizes = [len(c) for c in re.findall(r"\}l(c+)@", (tmp_path / "t.tex").read_text())]
        assert sum(sizes) == n_columns
        assert min(sizes) >= max(2, max(sizes) - 1)


def test_macros_print_the_tables_numbers(make_study):
    skills = {"my_svm": 0.9, "k NN": 0.7}
    study = make_study(skills, datasets=["d", "e"], reference="my_svm", n_rows=330)
    study.tables()
    keys = ["mean/accuracy/my_svm/e", "gain/accuracy/k-NN/e", "rank/accuracy/k-NN", "best/accuracy"]
    body = r"\input{numbers}" + "; ".join(rf"\samefold{{s/{key}}}" for key in keys)
    folder = study.folder / "tables"
    assert compile_paper(folder, "{article}", body).returncode == 0
    scores = pd.read_csv(study.folder / "scores.csv").query("dataset == 'e'")
    means = 100 * scores.groupby("method")["accuracy"].mean()
    expected = f"{means['my_svm']:.2f}; {means['my_svm'] - means['k NN']:.2f}; 2.00; my"
    assert text_of(folder / "paper.pdf").startswith(expected)

    unknown = compile_paper(folder, "{article}", r"\input{numbers}\samefold{s/mean/typo}")
    assert "No number has the key s/mean/typo" in unknown.stdout
