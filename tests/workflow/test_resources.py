"""`-j 16` keeps to the machine's cores and memory."""

import os

import pytest

from samefold.limits import Limits
from samefold.planning.resources import Cost, Size, memory_mb, runtime_minutes

COUNTING = """
    import os, pathlib, time

    class Counting:
        def fit(self, X, y):
            mark = pathlib.Path(f"working-{os.getpid()}")
            mark.touch()
            time.sleep(0.3)
            pathlib.Path(f"seen-{len(list(pathlib.Path().glob('working-*')))}").touch()
            mark.unlink()

        def predict(self, X):
            return [0] * len(X)
"""


@pytest.mark.parametrize(("memory_gb", "most"), [(None, os.cpu_count()), (10**6, 1)])
def test_jobs_at_once(project, memory_gb, most):
    project.add_table("one")
    project.write("counting.py", COUNTING)
    project.config["methods"]["m"] = {"estimator": "counting.Counting", "memory_gb": memory_gb}
    study = {"datasets": ["one"], "methods": ["m"], "split": {"folds": 6}, "splits_per_job": 1}
    project.config["studies"]["s"] = study
    project.run_to_scores("s", "-j", "16")
    assert max(int(file.name[5:]) for file in project.folder.glob("seen-*")) <= most


def test_requests_grow_with_data_method_and_attempt():
    def ask(request, rows, attempt=1, **cost):
        return request(
            Cost(splits=10, settings=12, **cost), Limits(), Size(rows, 100 * rows), attempt
        )

    for request in (memory_mb, runtime_minutes):
        assert ask(request, 100) < ask(request, 20_000) < ask(request, 20_000, pairwise=True)
        assert ask(request, 100, attempt=3) == 4 * ask(request, 100)
