"""Containers, read-only folders and other systems."""

import os
import subprocess
import sys

import pytest

from samefold import limits

# Without this capability, root too is held to a folder's permissions.
AS_USER = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
KERNEL = """
from samefold.compiled import compiled

@compiled()
def double(x):
    return 2 * x

print(double(21))
"""


def run(folder, *arguments, **variables):
    command, environment = [*AS_USER, sys.executable, *arguments], os.environ | variables
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("own", "files"),
    [
        ("0::/job/step", {"job/memory.max": "1000000", "job/step/cpu.max": "50000 100000"}),
        (
            "4:memory:/job\n3:cpu,cpuacct:/job",
            {
                "memory/job/memory.limit_in_bytes": "1000000",
                "cpu,cpuacct/job/cpu.cfs_quota_us": "50000",
                "cpu,cpuacct/job/cpu.cfs_period_us": "100000",
            },
        ),
    ],
)
def test_limits_are_those_of_the_own_control_group(own, files, tmp_path, monkeypatch):
    for name, content in (files | {"own": own, "memory.max": "max"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content + "\n")
    monkeypatch.setattr(limits, "CGROUPS", tmp_path)
    monkeypatch.setattr(limits, "OWN_CGROUPS", tmp_path / "own")
    assert (limits.machine_memory(), limits.machine_cores()) == (1_000_000, 1)


def test_numba_needs_no_writable_folder(tmp_path):
    (tmp_path / "kernel.py").write_text(KERNEL)
    tmp_path.chmod(0o555)
    home = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path), "NUMBA_CACHE_DIR": ""}
    done = run(tmp_path, "kernel.py", **home)
    assert done.stdout == "42\n", done.stderr
    assert [file.name for file in tmp_path.iterdir()] == ["kernel.py"]


def test_processors_that_share_a_cache_share_no_file(tmp_path):
    (tmp_path / "kernel.py").write_text(KERNEL)
    for processor in ({}, {"NUMBA_CPU_NAME": "generic"}):
        assert run(tmp_path, "kernel.py", NUMBA_CACHE_DIR="cache", **processor).stdout == "42\n"
    assert len(list(tmp_path.glob("cache/**/*.nbi"))) == 2


def test_a_read_only_folder_is_named(tmp_path):
    tmp_path.chmod(0o555)
    [line] = run(tmp_path, "-m", "samefold", "run").stderr.splitlines()
    assert line.startswith(f"Cannot write to {tmp_path}: Permission denied")


def test_commands_say_where_they_cannot_run(tmp_path):
    code = "import os; del os.fork; from samefold.cli.app import main; main()"
    [line] = run(tmp_path, "-c", code, "run").stderr.splitlines()
    assert "WSL" in line and "samefold.compare" in line
    assert not list(tmp_path.iterdir())
