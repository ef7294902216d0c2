"""Stored results of made-up classifiers, written as the workflow writes them."""

import csv
import json
import re
from pathlib import Path

import numpy as np
import pytest

from samefold.datasets.dataset import Dataset
from samefold.evaluation.merging import save_results
from samefold.evaluation.metrics import score
from samefold.evaluation.records import Record
from samefold.evaluation.splits import make_splits
from samefold.hashing import derive_seed
from samefold.planning.conditions import conditions_of
from samefold.planning.plan import portable
from samefold.report.results import StudyResults
from samefold.report.statistics.analysis import Analysis
from samefold.settings.methods import MethodSettings
from samefold.settings.studies import StudySettings
from samefold.tasks.draw_figures import draw_figures
from samefold.tasks.write_page import write_page
from samefold.tasks.write_tables import write_tables

STYLE = Path(__file__).parents[2] / "config" / "style.mplstyle"


class Study:
    """`skills` gives each method's chance of being right, or one chance per dataset.

    `change(record, dataset, condition, method)` may alter each record before it is stored.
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
        study = StudySettings(datasets=list(datasets), methods=list(skills), **settings)
        conditions = conditions_of(study)
        units = np.arange(n_rows) // group_size
        groups = units.astype(str) if group_size > 1 else None
        data = Dataset(
            np.zeros((n_rows, 1)), np.array(classes)[units % len(classes)], groups=groups
        )
        cells, failures = {}, []
        for position, dataset in enumerate(datasets):
            for level, condition in enumerate(conditions):
                split = study.split.model_dump()
                split |= {"train": condition.train_size} if condition.train_size else {}
                splits = make_splits(data, split, position)
                for method, skill in skills.items():
                    chance = np.broadcast_to(skill, len(datasets))[position] - 0.01 * level
                    # Seeded by skill, so that swapping two methods' skills swaps their scores.
                    rng = np.random.default_rng(derive_seed(dataset, float(chance)))
                    luck = rng.random(n_rows)[units]
                    cell = (dataset, condition.name, method)
                    cells[cell] = [self._fit(data, made, chance, luck, rng) for made in splits]
                    for record in cells[cell] if change else ():
                        change(record, *cell)
                        if record.status != "ok":
                            record.scores, record.samples = {}, {}
                            failures.append(
                                dict(zip(("dataset", "condition", "method"), cell, strict=True))
                                | {
                                    k: getattr(record, k)
                                    for k in ("status", "message", "retryable")
                                }
                                | {"log": "fits/block.log"}
                            )
        source = {
            "basis": "paper",
            "credit": "Made up",
            "terms": "",
            "scale": None,
            "sha256": "ab12",
        }
        methods = {
            method: MethodSettings(estimator="a.B", **(method_settings or {}).get(method, {}))
            for method in skills
        }
        description = {
            "name": name,
            "seed": 0,
            "reduced": reduced,
            "settings": study.model_dump(mode="json"),
            "datasets": {dataset: source | data.summary() for dataset in datasets},
            "conditions": {condition.name: condition.describe() for condition in conditions},
            "methods": {m: method.model_dump(mode="json") for m, method in methods.items()},
            "styles": {method: style for style, method in enumerate(methods)},
            "versions": {"samefold": "0.1.0"},
            "failures": failures,
        }
        grouped = {} if groups is None else dict.fromkeys(datasets, groups)
        save_results(self.folder, portable(description), cells, grouped)

    @staticmethod
    def _fit(data, split, chance, luck, rng):
        truth, n_classes = data.class_codes()[split.test], len(data.classes)
        draws = np.where(rng.random(len(truth)) < 0.9, luck[split.test], rng.random(len(truth)))
        wrong = (truth + rng.integers(1, n_classes, len(truth))) % n_classes
        predicted = np.where(draws < chance, truth, wrong)
        seconds = 10 ** (4 * chance - 5) * rng.uniform(0.9, 1.1)
        return Record(
            split.repeat,
            split.fold,
            len(split.train),
            len(split.test),
            scores=score(truth, predicted),
            seconds={"tune": 0, "fit": seconds, "predict": seconds / 10},
            samples={"row": split.test, "truth": truth, "predicted": predicted},
        )

    def analysis(self):
        return Analysis(StudyResults(self.folder))

    def tables(self):
        """Write them, and return the summary."""
        write_tables(str(self.folder))
        return json.loads(self.read("tables/summary.json"))

    def figures(self, *own, styles=()):
        references = [{"path": path, "folder": str(self.folder.parent)} for path in own]
        draw_figures(str(self.folder), references, [str(STYLE), *map(str, styles)])

    def page(self, *own):
        self.tables()
        self.figures(*own)
        write_page(str(self.folder.parent), [self.folder.name], {})
        return self.read("../index.html")

    def read(self, file):
        return (self.folder / file).read_text(encoding="utf-8-sig")

    def rows(self, file):
        return list(csv.DictReader(re.findall(r".*\n", self.read(file))))


@pytest.fixture
def make_study(tmp_path):
    return lambda skills, **options: Study(tmp_path / "results", skills, **options)
