import json
import sys
from pathlib import Path

import numpy as np
import pytest

from samefold.cli.app import main
from samefold.datasets.store import load_dataset
from samefold.evaluation.division import load_division
from samefold.evaluation.predictions import Predictions
from samefold.evaluation.records import empty_record, save_block
from samefold.planning.build import build_plan
from samefold.settings.loading import load_configuration
from samefold.tasks.runner import JOB, _call_task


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
    """Run a study's jobs in this process, as if its methods had scored in their order."""

    def save_leader(dataset, methods=("knn",), own=None, failed=(), **study):
        study |= {"datasets": "d", "methods": list(methods), "split": {"folds": 2}}
        content = {"datasets": {"d": dataset}, "studies": {"s": {"save_model": True} | study}}
        Path("s.yaml").write_text(json.dumps(content | {"methods": own or {}}))
        plan = build_plan(load_configuration([Path("s.yaml")]))
        [merge] = plan.of_rule("merge_scores")
        method_of = {str(b): fits.method for fits in merge.arguments["fits"] for b in fits.blocks}
        for job in plan.jobs.values():
            if job.rule == "fit_block":
                method = method_of[job.outputs[0]]
                store_fits(job, n_wrong=methods.index(method), fails=method in failed)
            elif job.rule not in ("draw_figures", "write_page"):
                _call_task(JOB.validate_json(job.as_json()), None)
        [entry] = json.loads(Path("results/s/models/models.json").read_bytes())
        return entry | {"file": entry["file"] and Path("results/s/models", entry["file"])}

    return save_leader


def store_fits(job, n_wrong, fails):
    given, records = job.arguments, []
    codes = load_dataset(Path(given["data"])).class_codes()
    for split in load_division(Path(given["splits"]), given["start"], given["stop"]).splits:
        record = empty_record(split, status="failed" if fails else "ok")
        truth = codes[split.test]
        predicted = np.where(np.arange(len(truth)) < n_wrong, truth == 0, truth)
        if not fails:
            record.seconds = {"tune": 0, "fit": 0, "predict": 0}
            record.predictions = Predictions(
                repeat=np.full(len(truth), split.repeat),
                fold=np.full(len(truth), split.fold),
                row=split.test,
                truth=truth,
                predicted=predicted,
            )
        records.append(record)
    save_block(Path(job.outputs[0]), records)
