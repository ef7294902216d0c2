import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samefold.errors import InputError
from samefold.planning.build import build_plan
from samefold.planning.code_check import check_code
from samefold.planning.run import require_sources
from samefold.settings.loading import load_configuration, workflow_folder

STUDY = "studies: {s: {datasets: [pima], methods: [%s]%s}}\n"
GOOD = """\
seed: 3
datasets:
  cells: {path: study.yaml, label: diagnosis, drop: [id]}
methods:
  mine: {estimator: sklearn.svm.SVC, params: {tol: 1e-3, kernel: no}, grid: {C: [0.1, 1]}}
studies:
  cells:
    datasets: [cells]
    methods: [mine, fld4]
    split: {kind: kfold, folds: 5, repeats: 2}
    noise: [{kind: none}, {kind: gaussian, level: 0.1}]
"""


def load(folder, text):
    file = folder / "study.yaml"
    file.write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_configuration([file])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sede: 1", ["'sede'", "'seed'"]),
        ("seed: 1\nseed: 2", ["line 2", "duplicate key", "seed"]),
        ("run: [fishr]", ["run", "'fisher'"]),
        (STUDY % ("fld5x", ""), ["studies.s.methods", "'fld5x'", "'fld"]),
        (STUDY.replace("pima", "Pima") % ("lda", ""), ["studies.s.datasets", "'pima'"]),
        (STUDY % ("lda, lda", ""), ["studies.s.methods", "twice"]),
        (STUDY % ("lda", ", split: {kind: kfold, fold: 3}"), ["studies.s.split", "'folds'"]),
        (STUDY % ("lda", ", split: {kind: kfolds}"), ["studies.s.split", "name is 'kfold'"]),
        (STUDY % ("lda", ", split: {folds: 1}"), ["studies.s.split.folds", "2"]),
        (STUDY % ("lda", ", split: {repeats: 99999999}"), ["studies.s", "limit"]),
        (STUDY % ("lda", ", scale: standart"), ["studies.s.scale", "name is 'standard'"]),
        (STUDY % ("lda", ", full: {metod: 1}"), ["studies.s.full", "'methods'"]),
        (STUDY.replace("{s:", "{../s:") % ("lda", ""), ["cannot name a folder"]),
        ("methods: {m: {estimator: rbf_smv}}", ["methods.m.estimator", "'rbf_svm'"]),
        ("methods: {m: {estimator: knn, stepz: []}}", ["methods.m", "'steps'"]),
        ("downloads: {d: {url: 'http://127.0.0.1/', files: {../a: '0'}}}", ["leads outside"]),
        ("datasets: {d: {download: keel, path: ../../a}}", ["datasets.d.path", "leads outside"]),
        ("methods: {m: {params: {}}}", ["methods.m", "'estimator' is missing"]),
    ],
)
def test_errors_name_the_file_the_key_and_the_nearest_name(tmp_path, text, expected):
    with pytest.raises(InputError) as caught:
        build_plan(load(tmp_path, text))
    for part in ["study.yaml", *expected]:
        assert part in str(caught.value)


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("my_methd.Mine", "No module named 'my_methd'.*'my_method'"),
        ("my_method.Mien", "has no 'Mien'.*'Mine'"),
        ({"estimator": "my_method.Mine", "grid": {"dept": [1]}}, "parameter 'dept'.*'depth'"),
        ("my_method.Half", "no `predict` method"),
        ("crashing.Mine", "crashed Python"),
    ],
)
def test_code_that_cannot_be_used_is_named(tmp_path, method, expected):
    (tmp_path / "crashing.py").write_text("import os\nos._exit(3)\n")
    (tmp_path / "my_method.py").write_text(
        "class Half:\n    fit = None\n"
        "class Mine(Half):\n    predict = None\n    def __init__(self, depth=1): pass\n"
    )
    text = f"methods: {{m: {json.dumps(method)}}}\n" + STUDY % ("m", "")
    with pytest.raises(InputError, match=f"study.yaml: methods.m.estimator: .*{expected}"):
        check_code(load(tmp_path, text), ["s"])


def test_a_missing_data_file_is_named(tmp_path):
    plan = build_plan(load(tmp_path, "datasets: {pima: {path: study.yml}}\n" + STUDY % ("lda", "")))
    with pytest.raises(
        InputError, match=r"study.yaml: datasets.pima: there is no file.*study.yaml"
    ):
        require_sources(plan, list(plan.sources), has_rule=lambda file: False)


def test_a_method_may_build_on_another(tmp_path):
    text = """
    methods:
      smote: {estimator: rbf_svm, steps: [imblearn.over_sampling.SMOTE]}
      fixed: {estimator: smote, steps: [sklearn.decomposition.PCA], params: {C: 3}, label: Mine}
    """
    configuration = load(tmp_path, text)
    svm, smote, fixed = map(configuration.settings.methods.get, ("rbf_svm", "smote", "fixed"))
    assert (smote.estimator, smote.grid, smote.label) == (svm.estimator, svm.grid, "smote")
    assert [step.estimator.name for step in fixed.steps] == ["PCA", "SMOTE"]
    assert (fixed.params, list(fixed.grid), fixed.label) == ({"C": 3}, ["gamma_factor"], "Mine")


def test_a_parameter_that_a_study_fixes_is_not_tuned(tmp_path):
    configuration = load(
        tmp_path, STUDY % ("knn", ", overrides: {knn: {params: {n_neighbors: 2}}}")
    )
    assert list(configuration.method("knn", configuration.study("s")).grid) == ["weights"]


def test_values_are_read_as_typed_and_paths_beside_their_file(tmp_path):
    configuration = load(tmp_path, GOOD)
    assert configuration.settings.methods["mine"].params == {"tol": 0.001, "kernel": "no"}
    assert configuration.settings.datasets["cells"].path == tmp_path / "study.yaml"
    assert configuration.selected_studies() == ["cells"]


def test_a_users_entry_replaces_a_built_in_whole(tmp_path):
    method = load(tmp_path, "methods: {rbf_svm: sklearn.svm.SVC}").settings.methods["rbf_svm"]
    assert (method.estimator.path, method.grid) == ("sklearn.svm.SVC", {})


@pytest.mark.parametrize("overlay", ["config.yaml", "full.yaml", "test.yaml"])
def test_the_shipped_configurations_plan(overlay):
    plan = build_plan(load_configuration([workflow_folder() / "config" / overlay]))
    studies = {job.key for job in plan.of_rule("merge_scores")}
    assert {
        "fisher",
        "bayes",
        "multiview",
        "faces",
        "piecewise",
    } <= studies or overlay == "test.yaml"
    assert plan.of_rule("fit_block")


@settings(max_examples=60)
@given(
    st.integers(0, len(GOOD)),
    st.integers(0, 12),
    st.binary(max_size=3)
    | st.sampled_from([b"[", b"{", b": ", b"*a", b"-1", b"~", b"!!x ", b"\t"]),
)
def test_damaged_settings_give_a_plan_or_a_clear_error(tmp_path_factory, start, length, inserted):
    damaged = GOOD.encode()[:start] + inserted + GOOD.encode()[start + length :]
    try:
        configuration = load(tmp_path_factory.mktemp("settings"), damaged)
        # A file that has lost its studies leaves the built-in ones, which take long to plan.
        if configuration.is_users("studies." + configuration.selected_studies()[0]):
            assert build_plan(configuration).jobs
    except InputError as error:
        assert "study.yaml" in str(error)


def test_a_method_has_one_style_and_shares_it_with_no_rival():
    plan = build_plan(load_configuration([workflow_folder() / "config" / "full.yaml"]))
    for job in plan.of_rule("merge_scores"):
        styles = job.arguments["description"].styles
        assert styles.items() <= plan.styles.items()
        assert len({style % 20 for style in styles.values()}) == len(styles)
