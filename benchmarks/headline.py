"""A tuned RBF SVM on several tables: Samefold from no results to its page, against three peers.

All get the same splits, inner folds, preprocessing, grid and cores. Needs Linux.
"""

import argparse
import json
import os
import pickle
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pandas as pd
import psutil
from common import downloaded, keel_table, print_table

from samefold.evaluation.splits import make_inner_folds, make_splits, seed_of
from samefold.settings.conditions import Seeds
from samefold.settings.loading import load_configuration

GROUPS = {
    "wide": ["splice", "optdigits", "spambase"],
    "narrow": ["vowel", "penbased", "segment", "led7digit"],  # with many classes
    "small": ["wine", "sonar", "bupa", "saheart", "hayes-roth"],
}
PEERS = {
    "sklearn": "GridSearchCV",
    "intelex": "GridSearchCV with scikit-learn-intelex",
    "benchopt": "benchopt",
}
PEERS_FOLDER = Path(__file__).resolve().parent / "peers"
SAMPLING_SECONDS = 0.2


class Outcome(NamedTuple):
    seconds: float
    megabytes: float
    scores: pd.DataFrame  # `dataset` and `accuracy` for each split


def measure(command: list, folder: Path, **environment: object) -> tuple[float, float]:
    """Wall time, and the peak of the process tree's proportional set size."""
    log, peak, start = folder / "log.txt", 0, time.perf_counter()
    environment = os.environ | {name: str(value) for name, value in environment.items()}
    with log.open("w") as output:
        job = subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=output)
        root = psutil.Process(job.pid)
        while job.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(map(_memory, [root, *root.children(recursive=True)])))
            with suppress(subprocess.TimeoutExpired):
                job.wait(SAMPLING_SECONDS)
    if job.returncode:
        sys.exit(f"{command[0]} failed:\n{log.read_text()[-3000:]}")
    return time.perf_counter() - start, peak / 2**20


def _memory(process: psutil.Process) -> int:
    with suppress(psutil.Error):  # it may have just ended
        return process.memory_full_info().pss
    return 0


def write_study(file: Path, names: list[str], n_splits: int) -> None:
    source = {"download": "keel", "loader": "samefold.datasets.sources.keel.load"}
    split = {"kind": "holdout", "train": 0.5, "repeats": n_splits}
    study = {"datasets": names, "methods": ["rbf_svm"], "split": split}
    study["duplicates"] = "apart"  # the peers' folds ignore copies
    datasets = {name: source | {"params": {"name": name}} for name in names}
    file.write_text(
        json.dumps({"run": ["speed"], "datasets": datasets, "studies": {"speed": study}})
    )


def export_tasks(study_file: Path, folder: Path) -> list[str]:
    """Write the study's tables, folds and grid for the peers, whose clock starts after this."""
    settings = load_configuration([study_file]).settings
    study = settings.studies["speed"]
    for name in study.datasets:
        data, seed = keel_table(name), Seeds(settings.seed, name).split
        splits = [
            (s.train, s.test, make_inner_folds(data.take(s.train), study.inner, seed_of(seed, s)))
            for s in make_splits(data, study.split, seed)
        ]
        task = {"X": data.X, "y": data.class_codes(), "categorical": list(data.categories)}
        task |= {"splits": splits, "grid": settings.methods["rbf_svm"].grid}
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(task))
    return study.datasets


def run_samefold(study_file: Path, folder: Path, jobs: str, numba_cache: Path) -> Outcome:
    command = [sys.executable, "-m", "samefold", "run", study_file, "-j", jobs]
    mirror = downloaded("keel").parent
    cost = measure(command, folder, NUMBA_CACHE_DIR=numba_cache, SAMEFOLD_MIRROR=mirror)
    scores = pd.read_csv(folder / "results" / "speed" / "scores.csv")
    if not (scores.status.eq("ok").all() and (folder / "results" / "index.html").exists()):
        sys.exit(f"Samefold did not finish:\n{scores.message.dropna().to_string()}")
    return Outcome(*cost, scores)


def run_peer(peer: str, study_file: Path, folder: Path, jobs: str, python: Path) -> Outcome:
    names = export_tasks(study_file, folder)
    if peer != "benchopt":
        command = [python, PEERS_FOLDER / "grid_search.py", folder, "--jobs", jobs]
        cost = measure(command + ["--intelex"] * (peer == "intelex"), folder)
        return Outcome(*cost, pd.read_csv(folder / "scores.csv"))

    shutil.copytree(PEERS_FOLDER, folder / "peers")
    command = [
        python.with_name("benchopt"),
        "run",
        "peers",
        "-j",
        jobs,
        "--output",
        "./run.parquet",
    ]
    command += ["-d", f"table[{','.join(names)}]", "--no-plot", "--no-cache", "--no-timeout"]
    cost = measure(command, folder, PYTHONPATH=PEERS_FOLDER)
    to_csv = "import pandas; pandas.read_parquet('run.parquet').to_csv('scores.csv')"
    subprocess.run([python, "-c", to_csv], cwd=folder, check=True)
    columns = {"p_dataset_table": "dataset", "objective_value": "accuracy"}
    return Outcome(*cost, pd.read_csv(folder / "scores.csv").rename(columns=columns))


def compare(names: list[str], options: argparse.Namespace, scratch: Path) -> dict[str, Outcome]:
    def new_folder(name: str) -> Path:
        (scratch / name).mkdir()
        return scratch / name

    study_file, jobs, outcomes = scratch / "study.yaml", str(options.cores), {}
    write_study(study_file, names, options.splits)
    # The first run fills an empty numba cache, which the second finds.
    for label in ("Samefold, first run", "Samefold"):
        outcomes[label] = run_samefold(study_file, new_folder(label), jobs, scratch / "numba")
    python = options.peer_python.absolute()
    for peer in options.peers:
        outcomes[PEERS[peer]] = run_peer(peer, study_file, new_folder(peer), jobs, python)
    return outcomes


def report(names: list[str], outcomes: dict[str, Outcome]) -> None:
    rows = []
    for label, (seconds, megabytes, scores) in outcomes.items():
        means = 100 * scores.groupby("dataset").accuracy.mean()[names]
        cost = [
            f"{seconds:.1f}",
            f"{seconds / outcomes['Samefold'].seconds:.1f}×",
            f"{megabytes:.0f}",
        ]
        rows.append([label, *cost, *(f"{mean:.2f}" for mean in [means.mean(), *means])])
    print_table(["", "Seconds", "Ratio", "Peak MB", "Accuracy (%)", *names], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--peer-python", type=Path, default=Path(sys.executable), help="has envs/benchmark.txt")
    add("--peers", nargs="*", choices=list(PEERS), default=list(PEERS))
    add(
        "--sets",
        nargs="+",
        default=list(GROUPS),
        help="wide, narrow, small, or KEEL tables as a,b,c",
    )
    add("--splits", type=int, default=10)
    add("--cores", type=int, default=2)
    options = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: options.cores])
    for group in options.sets:
        names = GROUPS.get(group, group.split(","))
        print(f"{group}: {options.splits} half splits on {options.cores} cores\n", flush=True)
        with TemporaryDirectory() as scratch:
            report(names, compare(names, options, Path(scratch)))


if __name__ == "__main__":
    main()
