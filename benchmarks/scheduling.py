"""What a job costs, as their number grows. Each holds one fit of the majority guess."""

import argparse
import json
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from common import print_table

from samefold import SNAKEFILE

COMMAND = [sys.executable, "-m", "snakemake", "-s", SNAKEFILE, "--configfile", "study.yaml"]


def run(folder: Path) -> tuple[float, float]:
    """Return the wall time, and the CPU time of Snakemake's own process."""
    start, own = time.perf_counter(), 0.0
    run = psutil.Popen(COMMAND, cwd=folder, stderr=subprocess.DEVNULL)
    while run.poll() is None:
        with suppress(psutil.Error):
            own = sum(run.cpu_times()[:2])
        time.sleep(0.05)
    assert run.returncode == 0
    return time.perf_counter() - start, own


def measure(n_jobs: int) -> tuple[str, ...]:
    split = {"folds": 10, "repeats": n_jobs // 10}
    study = {"datasets": "iris_sepals", "methods": "majority", "split": split, "splits_per_job": 1}
    with TemporaryDirectory() as folder:
        Path(folder, "study.yaml").write_text(json.dumps({"studies": {"s": study}}))
        wall, own = run(Path(folder))
        again, _ = run(Path(folder))
    return f"{n_jobs:,}", f"{own / n_jobs:.3f}", f"{wall / n_jobs:.3f}", f"{again:.1f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, nargs="+", default=[300, 3_000])
    header = ["Jobs", "Scheduling, CPU s a job", "All, wall s a job", "Nothing to do, s"]
    print_table(header, map(measure, parser.parse_args().jobs))
