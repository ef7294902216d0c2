"""`samefold inspect` against a process that only reads the same CSV file with pandas.

python benchmarks/reading_speed.py [TABLE ...]
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
from common import print_table
from pyarrow import csv

# Rows, columns, and what the cells hold.
TABLES = {
    "tall": (1_000_000, 20, "decimals"),
    "tall_mixed": (1_000_000, 20, "mixed"),
    "tall_counts": (1_000_000, 20, "counts"),
    "wide": (100, 50_000, "decimals"),
    "wide_counts": (100, 50_000, "counts"),
}
RUNS = 3


def write_table(path: Path, n: int, width: int, kind: str) -> None:
    rng = np.random.default_rng(0)
    columns = {}
    for position in range(width):
        values = rng.normal(size=n).round(6)
        if kind == "counts":
            values = rng.poisson(50, n)
        elif kind == "mixed" and position % 4 == 0:
            values = rng.choice(["north", "south", "east", "west"], n)
        elif kind == "mixed":
            values = pa.array(values, mask=rng.random(n) < 0.05)
        columns[f"x{position}"] = values
    columns["class"] = rng.choice(["case", "control"], n)
    csv.write_csv(pa.table(columns), path, csv.WriteOptions(quoting_style="none"))


def measure(code: str, *arguments: str) -> tuple[float, float]:
    """The least wall time of a Python process, and its peak memory in MB."""
    # A forked child would start with this process's peak as its own.
    report = "import atexit, sys; atexit.register(lambda: print(open('/proc/self/status').read()))"
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        command = [sys.executable, "-c", f"{report}; {code}", *arguments]
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        times.append(time.perf_counter() - start)
    return min(times), int(output.partition("VmHWM:")[2].split()[0]) / 1024


def compare(name: str) -> list[str]:
    n, width, kind = TABLES[name]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        write_table(path, n, width, kind)
        ours = measure("from samefold.cli.app import main; main()", "inspect", str(path))
        theirs = measure("import pandas; pandas.read_csv(sys.argv[1])", str(path))
    figures = [f"{seconds:.2f} s, {megabytes:.0f} MB" for seconds, megabytes in (ours, theirs)]
    ratios = [f"{one / other:.2f}" for one, other in zip(ours, theirs, strict=True)]
    return [f"{n:,} × {width:,}, {kind}", *figures, *ratios]


if __name__ == "__main__":
    header = ["Table", "`inspect`", "pandas", "Time ratio", "Memory ratio"]
    print_table(header, map(compare, sys.argv[1:] or TABLES))
