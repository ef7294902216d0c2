import errno
import fcntl
import time

import numpy as np
from numba.core import event

from samefold.evaluation.records import empty_record
from samefold.evaluation.splits import Split
from samefold.limits import Limits
from samefold.planning.run import lock_folder
from samefold.tasks.supervision import Supervisor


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
    records = Supervisor(start, Limits(timeout=1), isolated=False).run(splits)
    assert [record.status for record in records] == ["ok", "timeout", "ok"]


def test_a_run_starts_where_the_file_system_has_no_locks(tmp_path, monkeypatch, capsys):
    def refuse(*arguments):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(fcntl, "flock", refuse)
    lock_folder()
    assert "Cannot lock" in capsys.readouterr().err
