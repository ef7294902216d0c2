import subprocess
import sys

import pytest

from samefold.planning.fingerprint import fingerprint


@pytest.mark.parametrize(
    "statement",
    [
        "import tools.deep",
        "from tools import deep",
        "from tools.deep import VALUE",
        "from .deep import VALUE",
        "from . import deep",
        "def later():\n    import tools.deep as d",
        "import importlib\nimportlib.import_module('tools.deep')",
    ],
)
def test_every_form_of_import_is_followed(tmp_path, statement):
    prints = []
    for version, source in enumerate(["VALUE = 1", "'''Doc.'''\nVALUE = (1)  # why", "VALUE = 2"]):
        package = tmp_path / str(version) / "tools"
        package.mkdir(parents=True)
        (package / "method.py").write_text(statement)
        (package / "deep.py").write_text(source)
        (package / "unused.py").write_text(f"OTHER = {version}")
        prints.append(fingerprint("tools.method.Mine", str(package.parent)).parts)
    assert prints[0] == prints[1] != prints[2]


def test_a_public_name_leads_to_its_own_module_and_libraries(tmp_path):
    (tmp_path / "mine.py").write_text("from samefold import FisherDiscriminant")
    parts = fingerprint("mine.FisherDiscriminant", str(tmp_path)).parts
    assert {"samefold.methods.fisher", "numpy", "scipy", "sklearn"} <= set(parts)
    assert not any("bayes" in module for module in parts)


def test_fits_do_not_depend_on_readers_reports_or_methods():
    modules = " ".join(fingerprint("samefold.tasks.fit_block").parts)
    assert "samefold.evaluation.tuning" in modules
    for other in ("readers", "samefold.report", "methods.fisher", "samefold.studies"):
        assert other not in modules


def test_planning_imports_no_numerical_library():
    code = "import sys, samefold.planning.lookup, samefold.planning.closing; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pandas", "sklearn"} & set(loaded)
