"""Stored results of made-up classifiers, written as the workflow writes them."""

import csv
import json
import re
from pathlib import Path

import numpy as np
import pytest

from samefold.datasets.dataset import Dataset
from samefold.evaluation.own_metrics import function_key
from samefold.evaluation.predictions import Predictions
from samefold.evaluation.records import empty_record
from samefold.evaluation.scoring import DataSummary, Series, score_study
from samefold.evaluation.splits import make_splits
from samefold.hashing import derive_seed
from samefold.report.figures.writing import write_figures
from samefold.report.page import write_study_page, write_top_page
from samefold.report.results import StudyResults
from samefold.report.statistics.analysis import Analysis
from samefold.report.tables.writing import write_tables
from samefold.settings.base import Code
from samefold.settings.conditions import conditions_of
from samefold.settings.data import DatasetSettings
from samefold.settings.description import describe_study
from samefold.settings.methods import MethodSettings
from samefold.settings.studies import StudySettings

STYLE = Path(__file__).parents[2] / "config" / "style.mplstyle"


class Study:
    """`skills` gives each method's chance of being right, or one chance per dataset.

    `change(record, dataset, condition, method)` may alter each record before it is stored.
    What it returns stands for the values of the function `own.measure`.
    """

    def __init__(
        self,
        root,
        skills,
        *,
        name="s",
        datasets=("d",),
        classes=("a", "b"),
        n_rows=400,
        group_size=1,
        change=None,
        method_settings=None,
        reduced=False,
        **settings,
    ):
        self.folder = root / name
        settings.setdefault("metrics", ["own.measure"])
        study = StudySettings(datasets=list(datasets), methods=list(skills), **settings)
        conditions = conditions_of(study)
        units = np.arange(n_rows) // group_size
        groups = units.astype(str) if group_size > 1 else None
        data = Dataset(
            np.zeros((n_rows, 1)), np.array(classes)[units % len(classes)], groups=groups
        )
        cells = {}
        for position, dataset in enumerate(datasets):
            for level, condition in enumerate(conditions):
                splits = make_splits(data, condition.split(study), position)
                for method, skill in skills.items():
                    chance = np.broadcast_to(skill, len(datasets))[position] - 0.01 * level
                    # Seeded by skill, so that swapping two methods' skills swaps their scores.
                    rng = np.random.default_rng(derive_seed(dataset, float(chance)))
                    luck = rng.random(n_rows)[units]
                    cell = Series(dataset, condition.name, method)
                    cells[cell] = [self._fit(data, made, chance, luck, rng) for made in splits]
                    for record in cells[cell] if change else ():
                        if measured := change(record, *cell):
                            record.model_scores[function_key(study.metrics[0])] = measured
                        if record.status != "ok":
                            record.predictions, record.log = None, "fits/block.log"
        source = DatasetSettings(path="d.csv", credit="Made up")
        description = describe_study(
            name,
            study,
            seed=0,
            reduced=reduced,
            datasets=dict.fromkeys(datasets, source),
            hashes=dict.fromkeys(datasets, "ab12"),
            methods={
                method: MethodSettings(estimator="a.B", **(method_settings or {}).get(method, {}))
                for method in skills
            },
        )
        self.folder.mkdir(parents=True, exist_ok=True)
        summaries = dict.fromkeys(datasets, DataSummary.of(data))
        score_study(description, study, summaries, cells).write(self.folder)

    @staticmethod
    def _fit(data, split, chance, luck, rng):
        truth, n_classes = data.class_codes()[split.test], len(data.classes)
        draws = np.where(rng.random(len(truth)) < 0.9, luck[split.test], rng.random(len(truth)))
        wrong = (truth + rng.integers(1, n_classes, len(truth))) % n_classes
        predicted = np.where(draws < chance, truth, wrong)
        seconds = 10 ** (4 * chance - 5) * rng.uniform(0.9, 1.1)
        predictions = Predictions(
            repeat=np.full(len(truth), split.repeat),
            fold=np.full(len(truth), split.fold),
            row=split.test,
            truth=truth,
            predicted=predicted,
        )
        seconds = {"tune": 0, "fit": seconds, "predict": seconds / 10}
        return empty_record(split, seconds=seconds, predictions=predictions)

    def analysis(self):
        return Analysis(StudyResults(self.folder))

    def tables(self):
        """Write them, and return the summary."""
        write_tables(StudyResults(self.folder), self.folder / "tables")
        return json.loads(self.read("tables/summary.json"))

    def figures(self, *own, styles=()):
        functions = {path: Code(path=path, folder=str(self.folder.parent)).load() for path in own}
        out = self.folder / "figures"
        write_figures(StudyResults(self.folder), out, functions, [STYLE, *styles])

    def page(self, *own):
        self.tables()
        self.figures(*own)
        write_study_page(self.folder, self.folder)
        write_top_page(self.folder.parent, self.folder.parent)
        return self.read("../index.html")

    def read(self, file):
        return (self.folder / file).read_text(encoding="utf-8-sig")

    def cells(self, name):
        """Return a table's rows as the page shows them."""
        page = json.loads(self.read("tables/.page.json"))
        [table] = [table for table in page["shown"] + page["folded"] if table["name"] == name]
        texts = [[text for text, _ in row] for row in table["rows"]]
        return [dict(zip(table["header"], row, strict=True)) for row in texts]

    def rows(self, file):
        return list(csv.DictReader(re.findall(r".*\n", self.read(file))))


@pytest.fixture
def make_study(tmp_path):
    return lambda skills, **options: Study(tmp_path / "results", skills, **options)
