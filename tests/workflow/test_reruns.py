"""What runs again after each kind of change."""

import os
import shutil

METHOD = """
    import numpy as np
    from sklearn.base import BaseEstimator, ClassifierMixin
    from helper import distance

    class Nearest(ClassifierMixin, BaseEstimator):
        def __init__(self, power=2):
            self.power = power

        def fit(self, X, y):
            self.classes_ = np.unique(y)
            self.means_ = np.array([X[y == c].mean(axis=0) for c in self.classes_])
            return self

        def predict(self, X):
            return self.classes_[distance(X[:, None] - self.means_, self.power).argmin(axis=1)]
"""
HELPER = "def distance(gaps, power):\n    return (abs(gaps) ** power).sum(axis=2)\n"
REPORTS = {"merge_scores", "write_tables", "draw_figures", "write_page"}


def set_up(project):
    project.add_table("one")
    project.add_table("two", seed=1)
    project.write("mine.py", METHOD)
    project.write("helper.py", HELPER)
    project.config["methods"]["mine"] = {"estimator": "mine.Nearest"}
    split = {"kind": "kfold", "folds": 4, "repeats": 3}
    study = {"datasets": ["one", "two"], "methods": ["mine", "fld4"], "split": split}
    project.config["studies"]["s"] = study | {"splits_per_job": 10}
    return project.config["studies"]["s"]


def fitted(ran):
    """(dataset, method, first split) of each block."""
    parts = [log.removesuffix(".log").split("/") for log in ran.get("fit_block", [])]
    return {(dataset, method, int(name.split("-")[-2])) for *_, dataset, method, name in parts}


def blocks(datasets, methods, starts=(0, 10)):
    return {(d, m, start) for d in datasets for m in methods for start in starts}


def test_changes_without_effect_refit_nothing_and_style_redraws_only(project):
    study = set_up(project)
    assert fitted(project.run()) == blocks(["one", "two"], ["mine", "fld4"])
    scores = project.scores_file("s").read_bytes()
    assert project.run() == {}
    assert "s: 48 fits ok, 0 failed" in project.output

    for file in sorted(project.folder.rglob("*"), reverse=True):
        file.touch()
    project.write("helper.py", f'"""A docstring."""\n# A comment.\n{HELPER}')
    shutil.rmtree(project.folder / ".snakemake")
    project.folder = project.folder.rename(project.folder.with_name("moved"))
    assert project.run() == {}

    project.write("mine.mplstyle", "font.size: 11")
    project.config["style"] = "mine.mplstyle"
    assert set(project.run()) == {"draw_figures", "write_page"}

    study["methods"].reverse()
    assert set(project.run()) == REPORTS
    assert project.scores_file("s").read_bytes() == scores


def test_a_methods_settings_and_code_refit_that_method(project):
    set_up(project)
    project.run_to_scores("s")
    first = project.scores_file("s").read_bytes()
    its_blocks = blocks(["one", "two"], ["mine"])

    project.config["methods"]["mine"]["params"] = {"power": 0.1}
    assert fitted(project.run_to_scores("s")) == its_blocks
    assert project.scores_file("s").read_bytes() != first

    # Going back needs no fits, but must not leave the other setting's scores.
    del project.config["methods"]["mine"]["params"]
    assert set(project.run_to_scores("s")) == {"merge_scores"}
    assert project.scores_file("s").read_bytes() == first

    project.write("mine.py", METHOD.replace("argmin", "argmax"))
    assert fitted(project.run_to_scores("s")) == its_blocks

    project.write("helper.py", HELPER.replace("sum", "max"))
    ran = project.run()
    assert fitted(ran) == its_blocks
    assert set(ran) == {"fit_block", *REPORTS}


def test_data_methods_and_repeats_refit_only_what_is_new(project):
    study = set_up(project)
    project.run_to_scores("s")

    file = project.folder / "one.csv"
    before, text = file.stat(), file.read_text()
    file.write_text(text.replace("0.1257", "0.9257", 1))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert file.stat().st_size == before.st_size
    assert fitted(project.run_to_scores("s")) == blocks(["one"], ["mine", "fld4"])

    study["methods"].append("fld1")
    assert fitted(project.run_to_scores("s")) == blocks(["one", "two"], ["fld1"])

    earlier = project.scores("s")
    study["split"]["repeats"] = 6
    assert fitted(project.run_to_scores("s")) == blocks(["one", "two"], study["methods"], (10, 20))
    assert [row for row in project.scores("s") if int(row["repeat"]) < 3] == earlier


def test_damaged_files_are_rebuilt(project):
    set_up(project)
    project.run_to_scores("s")
    scores = project.scores_file("s").read_bytes()
    prepared = next(project.folder.glob("data/prepared/one-*.h5"))
    block = next(project.folder.glob("results/s/fits/one/mine/*-0-10.h5"))
    prepared.write_bytes(prepared.read_bytes()[:100])
    block.write_bytes(block.read_bytes()[:-1] + b"?")
    project.scores_file("s").write_text("dataset\n")
    ran = project.run()
    assert fitted(ran) == {("one", "mine", 0)}
    assert len(ran["prepare_dataset"]) == 1
    assert project.scores_file("s").read_bytes() == scores


def test_scores_do_not_depend_on_jobs_or_block_size(project):
    project.add_table("one", classes="abc")
    project.write(
        "guess.py",
        """
        import numpy as np
        from threadpoolctl import threadpool_info

        class Guess:
            def fit(self, X, y):
                assert {pool["num_threads"] for pool in threadpool_info()} == {1}

            def predict(self, X):
                return np.random.randint(3, size=len(X))
        """,
    )
    project.config["methods"] = {
        "guess": "guess.Guess",
        "trees": {
            "estimator": "sklearn.tree.ExtraTreeClassifier",
            "grid": {"max_depth": [1, 2, 4]},
        },
    }
    project.config["studies"]["s"] = {
        "datasets": ["one"],
        "methods": ["guess", "trees"],
        "split": {"kind": "holdout", "train": 0.5, "repeats": 3},
        "noise": [{"kind": "none"}, {"kind": "gaussian", "level": 1}],
    }
    outcomes = []
    for options in (["-j", "1"], ["-j", "16"], ["--config", "splits_per_job=1"]):
        ran = project.run_to_scores("s", *options)
        outcomes.append(project.scores_file("s").read_bytes())
        assert {row["status"] for row in project.scores("s")} == {"ok"}
        shutil.rmtree(project.folder / "results")
    assert len(ran["fit_block"]) == 12
    assert outcomes[0] == outcomes[1] == outcomes[2]
