import json
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from samefold.cli.app import main
from samefold.evaluation.records import Record, save_block
from samefold.planning.build import build_plan
from samefold.settings.loading import load_configuration


@pytest.fixture
def samefold(capsys, monkeypatch, tmp_path):
    """Run a command in this process, in an empty folder. Returns its status and its output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def run(*arguments):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["samefold", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, capsys.readouterr().out

    return run


@pytest.fixture
def save(samefold):
    """Run a study's data jobs and `save_models`, as if its methods had ranked in their order."""

    def save_leader(dataset, methods=("knn",), own=None, failed=(), **study):
        study |= {"datasets": "d", "methods": list(methods), "split": {"folds": 2}}
        content = {"datasets": {"d": dataset}, "studies": {"s": {"save_model": True} | study}}
        Path("s.yaml").write_text(json.dumps(content | {"methods": own or {}}))
        for job in build_plan(load_configuration([Path("s.yaml")])).jobs.values():
            if job.rule == "fit_block":
                rows = dict.fromkeys(("row", "truth", "predicted"), np.zeros(1))
                record = Record(0, 0, 12, 1, seconds={"fit": 0}, samples=rows)
                save_block(Path(job.outputs[0]), [record])
            elif job.rule == "save_models":
                rows = [{"method": name, "complete": name not in failed} for name in methods]
                ranking = {"dataset": "d", "condition": job.task["condition"], "rows": rows}
                Path("results/s/tables").mkdir(exist_ok=True)
                Path("results/s/tables/summary.json").write_text(
                    json.dumps({"rankings": [ranking]})
                )
            if job.rule.startswith(("prepare", "extract", "save")):
                getattr(import_module(f"samefold.tasks.{job.rule}"), job.rule)(**job.task)
        [entry] = json.loads(Path("results/s/models/models.json").read_bytes())
        return entry | {"file": entry["file"] and Path("results/s/models", entry["file"])}

    return save_leader
