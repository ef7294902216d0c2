"""A throwaway project in which tests run the real workflow."""

import csv
import json
import os
import re
import signal
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest
from hypothesis import settings

REPOSITORY = Path(__file__).parents[1]

# Some tests fork from this process, and a fork hangs in OpenMP once that has started threads.
os.environ["OMP_NUM_THREADS"] = "1"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.config = {"datasets": {}, "methods": {}, "studies": {}}
        self.variables = {}
        self.output = ""

    def write(self, name, text):
        (self.folder / name).write_text(textwrap.dedent(text), encoding="utf-8")

    def add_table(self, name, rows=60, classes="ab", seed=0):
        """Four overlapping Gaussian features and a label."""
        codes = np.arange(rows) % len(classes)
        X = np.random.default_rng(seed).normal(size=(rows, 4)) + codes[:, None]
        lines = [
            ",".join([*(f"{value:.4f}" for value in row), classes[code]])
            for row, code in zip(X, codes, strict=True)
        ]
        self.write(f"{name}.csv", "\n".join(["p,q,r,s,label", *lines, ""]))
        self.config["datasets"][name] = {"path": f"{name}.csv", "label": "label"}

    def environment(self):
        """The workflow has to limit threads by itself."""
        unlimited = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
        return unlimited | self.variables

    def command(self, *options):
        self.write("study.yaml", json.dumps(self.config))
        snakemake = [sys.executable, "-m", "snakemake", "-s", str(REPOSITORY / "Snakefile")]
        return [*snakemake, "--configfile", "study.yaml", "-j", "2", *options]

    def start(self, *options):
        return subprocess.Popen(
            self.command(*options),
            cwd=self.folder,
            env=self.environment(),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
            # Tests that run as a shell's background job would pass on that it ignores Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def run(self, *options, succeeds=True):
        """Return the rules that ran, each with the jobs' log files."""
        process = self.start(*options)
        self.output, _ = process.communicate()
        assert (process.returncode == 0) == succeeds, self.output[-4000:]
        assert "Traceback" not in self.output
        ran = {}
        for rule, log in re.findall(r"rule (\w+):\n(?:    .*\n)*?    log: (.*)", self.output):
            ran.setdefault(rule, []).append(log)
        return ran

    def samefold(self, *arguments, status=0):
        command = [sys.executable, "-P", "-m", "samefold", *arguments]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        done = subprocess.run(command, cwd=self.folder, env=self.environment(), **options)
        assert done.returncode == status, done.stdout
        assert "Traceback" not in done.stdout and "Building DAG" not in done.stdout
        return done.stdout

    def contents(self):
        files = [file for file in self.folder.rglob("*") if file.is_file()]
        ours = [file for file in files if ".snakemake" not in file.parts]  # its logs and cache
        return {file.relative_to(self.folder): file.read_bytes() for file in ours}

    def run_to_scores(self, study, *options):
        """Stop at scores.csv, for tests that need no figures."""
        return self.run(*options, "--", f"results/{study}/scores.csv")

    def scores_file(self, study):
        return self.folder / "results" / study / "scores.csv"

    def scores(self, study):
        with self.scores_file(study).open(encoding="utf-8") as stream:
            return list(csv.DictReader(stream))


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "my 研究"
    folder.mkdir()
    return Project(folder)
