import errno
import fcntl
import time

import numpy as np
from numba.core import event

from samefold.evaluation.fitting import empty_record
from samefold.evaluation.splits import Split
from samefold.evaluation.supervision import Limits, supervise
from samefold.planning.job import RUN_STAMP
from samefold.planning.run import start_run
from samefold.settings.loading import workflow_folder


def test_a_timeout_counts_neither_imports_nor_compilation():
    def fit(split):
        with event.trigger_event("numba:compile"):
            time.sleep(1.2 * (split.fold == 0))
        time.sleep(60 * (split.fold == 1))
        return empty_record(split)

    def start():
        time.sleep(1.2)
        return fit

    splits = [Split(0, fold, np.arange(2), np.arange(2)) for fold in range(3)]
    records = supervise(start, splits, Limits(timeout=1))
    assert [record.status for record in records] == ["ok", "timeout", "ok"]


def test_a_run_starts_where_the_file_system_has_no_locks(tmp_path, monkeypatch, capsys):
    def refuse(*arguments):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(fcntl, "flock", refuse)
    start_run([workflow_folder() / "config" / "test.yaml"], {}, conda=None)
    assert RUN_STAMP.exists()
    assert "Cannot lock" in capsys.readouterr().err
