"""Methods that hang, crash, exhaust memory or return nonsense cost only their own rows."""

BAD_METHODS = """
    import ctypes, pathlib, time
    import numpy as np

    class Base:
        def fit(self, X, y): pass
        def predict(self, X): return np.zeros(len(X), int)

    class Hangs(Base):
        def fit(self, X, y):
            while not pathlib.Path("released").exists():
                time.sleep(0.1)

    class Crashes(Base):
        def fit(self, X, y): ctypes.string_at(0)

    class Hungry(Base):
        def fit(self, X, y):
            held = []
            for _ in range(100):
                held.append(np.ones(2**22))
                time.sleep(0.02)

    class Raises(Base):
        def fit(self, X, y): raise RuntimeError(f"no weights in {__file__}")

    class Short(Base):
        def predict(self, X): return [0]

    class Invents(Base):
        def predict(self, X): return ["zebra"] * len(X)
"""


def test_each_failure_is_a_row_with_its_reason(project):
    project.add_table("one")
    project.write("bad.py", BAD_METHODS)
    names = ["Hangs", "Crashes", "Hungry", "Raises", "Short", "Invents"]
    methods = project.config["methods"] = {name: {"estimator": f"bad.{name}"} for name in names}
    methods["Hangs"]["timeout"] = 1.5
    methods["Hungry"]["memory_gb"] = 0.5
    study = {"datasets": ["one"], "methods": [*names, "fld4"], "split": {"folds": 2}}
    project.config["studies"]["s"] = study
    project.run()

    expected = {
        "fld4": ("ok", ""),
        "Hangs": ("timeout", "exceeded the timeout of 1.5 s"),
        "Crashes": ("failed", "the fit crashed the interpreter (SIGSEGV)"),
        "Hungry": ("failed", "out of memory: exceeded memory_gb: 0.5"),
        "Raises": ("failed", "RuntimeError: no weights in bad.py"),
        "Short": ("failed", "wrong length"),
        "Invents": ("failed", "unknown label"),
    }
    rows = project.scores("s")
    page = (project.folder / "results/s/index.html").read_text(encoding="utf-8")
    assert len(rows) == 14
    for row in rows:
        status, reason = expected[row["method"]]
        assert row["status"] == status
        assert reason in row["message"]
        assert reason in page
        assert (row["accuracy"] == "") == (status != "ok")
    assert "retry=true" in page
    assert "2 fits ok, 10 failed, 2 timed out" in project.output.splitlines()[-2]
    log = next(project.folder.glob("results/s/fits/one/Raises/*.log"))
    assert "bad.py" in log.read_text(encoding="utf-8")

    project.write("released", "")
    raised = {"Crashes", "Raises", "Short", "Invents"}
    assert {log.split("/")[-2] for log in project.run_to_scores("s")["fit_block"]} == raised
    retried = project.run_to_scores("s", "--config", "retry=true")["fit_block"]
    assert {log.split("/")[-2] for log in retried} == {"Hangs", "Hungry", *raised}
    assert [row["status"] for row in project.scores("s") if row["method"] == "Hangs"] == ["ok"] * 2


def test_a_small_class_is_named_before_any_fit(project):
    project.add_table("fine")
    project.add_table("small", rows=21, classes=["a", "b"] * 10 + ["lonely"])
    project.config["studies"]["s"] = {"datasets": ["fine", "small"], "methods": ["fld4"]}
    assert "fit_block" not in project.run(succeeds=False)
    assert "class 'lonely' has 1 row" in project.output.splitlines()[-2]

    project.config["datasets"]["small"]["min_class_size"] = 5
    project.run_to_scores("s")
    assert {row["status"] for row in project.scores("s")} == {"ok"}


def test_a_settings_error_is_the_whole_output(project):
    project.add_table("one")
    project.config["methods"]["mine"] = "sklearn.svm.SVCC"
    project.config["studies"]["s"] = {"datasets": ["one"], "methods": ["mine"]}
    assert project.run(succeeds=False) == {}
    message = project.output.splitlines()[-1]
    assert "study.yaml: methods.mine.estimator" in message
    assert "'SVC'" in message
