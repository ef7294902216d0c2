"""The examples of the README and the manual run as written.

A block that starts with a comment naming a file is saved as that file. Other Python blocks are
executed, YAML is checked as settings, and `sh` blocks are run. `console` blocks are not.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.io import savemat
from scipy.ndimage import gaussian_filter

from samefold.settings.data import DatasetSettings, Download, ReadSettings
from samefold.settings.loading import load_configuration
from samefold.settings.methods import MethodSettings
from samefold.settings.schema import Settings
from samefold.settings.studies import StudySettings

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^```(python|yaml|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def read(page):
    return page.read_text(encoding="utf-8")


def write_users_files(folder):
    rng = np.random.default_rng(0)
    rows = [
        f"{i},P{i // 3},{','.join(map(str, rng.normal(i // 3 % 2, size=5)))},{'bm'[i // 3 % 2]}"
        for i in range(90)
    ]
    (folder / "cells.csv").write_text("\n".join(["id,patient,a,b,c,d,e,diagnosis", *rows]))
    people = gaussian_filter(rng.normal(size=(4, 24, 24)), (0, 2, 2))
    faces = 128 + 150 * np.repeat(people, 6, axis=0) + rng.normal(0, 2, size=(24, 24, 24))
    fea = faces.clip(0, 255).astype(np.uint8).reshape(24, -1)
    savemat(folder / "my_faces.mat", {"fea": fea, "gnd": np.repeat([1, 2, 3, 4], 6)[:, None]})
    savemat(folder / "new_faces.mat", {"fea": fea[:3]})


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(read(page))], ids=lambda page: page.stem
)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    write_users_files(tmp_path)
    names = {"__name__": "example"}
    for language, code in BLOCK.findall(read(page)):
        file = re.match(r"# (\w+\.\w+|Snakefile)\n", code)
        if file or language == "yaml":
            saved = Path(file[1] if file else "example.yaml")
            saved.write_text(code, encoding="utf-8")
            if language == "yaml":
                load_configuration([saved])
        elif language == "python":
            exec(code, names)
        else:
            shell = subprocess.run(["bash", "-ec", code], capture_output=True, text=True)
            assert shell.returncode == 0, shell.stderr
    for scores in tmp_path.glob("results/*/scores.csv"):
        assert ",failed," not in read(scores)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read(page)):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)", read(linked), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t.lower()).replace(" ", "-") for t in titles]


def test_every_setting_is_documented():
    manual = read(ROOT / "docs/studies.md") + read(ROOT / "docs/your-data.md")
    sections = (Settings, Download, ReadSettings, DatasetSettings, MethodSettings, StudySettings)
    keys = {key for section in sections for key in section.model_fields}
    assert {key for key in keys if f"`{key}`" not in manual} == set()
