"""What the commands do before a workflow starts."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse import csr_array

from samefold.cli.flags import FLAGS
from samefold.cli.study_file import write_study_file
from samefold.datasets.dataset import Dataset
from samefold.evaluation.choices import choose_split, looks_like_documents, suitable_methods
from samefold.settings.data import ReadSettings
from samefold.settings.loading import load_configuration

TABLE = "id;a;b;class\n1;1,5;x;p\n2;1,5;x;p\n3;1,5;x;q\n4;;y;q\n5;2;y;rare\n"


def test_inspect(samefold):
    Path("t.csv").write_text(TABLE)
    facts = json.loads(samefold("inspect", "t.csv", "--json")[1])
    assert (facts["n_samples"], facts["n_features"], facts["missing"]) == (5, [2], 1)
    assert facts["class_counts"] == {"p": 2, "q": 2, "rare": 1}
    assert (facts["duplicate_rows"], facts["conflicting_duplicates"]) == (2, 1)
    _, output = samefold("inspect", "t.csv", "--label", "2", "--drop", "class")
    assert "2 (x: 3, y: 2)" in output
    assert "Left out column 'id', which only numbers the rows (--keep)." in output


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("inspect absent.csv", "There is no file absent.csv"),
        ("inspect t.csv --label clas", "--label names 'clas', which is not a column"),
        ("inspect t.csv --decimal dot", "--decimal: 'dot' is not one of"),
        ("inspect t.csv --resize big", "--resize: "),
        ("compare t.csv", "class 'rare' has 1). Check --label, or leave such classes out with"),
        ("compare t.csv --min-class-size 2 --folds 3", "use --folds 2"),
        ("compare t.csv --methods rbf", "unknown method 'rbf'"),
        ("compare .", "Give --out"),
        ("run absent.yaml", "There is no study file"),
        ("predict t.csv t.csv", "not a saved model"),
    ],
)
def test_mistakes_get_a_message_and_write_nothing(arguments, expected, samefold):
    Path("t.csv").write_text(TABLE)
    assert expected in samefold(*arguments.split())[0]
    assert [path.name for path in Path().iterdir()] == ["t.csv"]


def test_list(samefold):
    assert {"rbf_svm", "fld4", "fisher"} <= set(samefold("list")[1].split())


def test_every_reading_setting_has_an_option():
    assert set(ReadSettings.model_fields) <= set(FLAGS)


def test_help_imports_no_numerical_library():
    command = [sys.executable, "-X", "importtime", "-m", "samefold", "--help"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "typer" in imported
    assert not {"numpy", "pydantic", "snakemake"} & set(imported)


def test_methods_suit_the_kind_and_size_of_data():
    def methods(n, **facts):
        return set(suitable_methods(Dataset(csr_array((n, 16)), np.arange(n) % 2, **facts), None))

    table, views, images = (
        methods(99),
        methods(99, views={"a": 8, "b": 8}),
        methods(99, image_shape=(4, 4)),
    )
    assert "mvml" in views - table - images
    assert "fisherfaces" in images - table - views
    assert "rbf_svm" in table - methods(50_000)
    assert table | views | images <= set(load_configuration().settings.methods)


def test_folds_shrink_to_the_smallest_class():
    split, [note] = choose_split(Dataset(np.zeros((23, 1)), ["a"] * 20 + ["b"] * 3), None, None)
    assert split["folds"] == 3
    assert "'b' has 3 rows" in note


def test_a_study_file_is_replaced_only_if_unedited_and_for_the_same_data(tmp_path):
    def write(path, seed):
        study, datasets = {"datasets": ["t"]}, {"t": {"path": path}}
        return write_study_file(tmp_path, "t", study, seed=seed, datasets=datasets, methods={})

    file = tmp_path / "t.yaml"
    assert write("t.csv", 1) == write("t.csv", 2) == file
    assert "seed: 2" in file.read_text()
    assert write("other/t.csv", 2).name == "t-2.yaml"
    file.write_text(edited := file.read_text() + "# mine\n")
    assert write("t.csv", 3).name == write("t.csv", 4).name == "t-3.yaml"
    assert file.read_text() == edited
    (tmp_path / "results" / "t-4").mkdir(parents=True)  # of a study in some other file
    assert write("third/t.csv", 1).name == "t-5.yaml"


@pytest.mark.parametrize(
    ("content", "cause"),
    [("# 研究".encode("gbk"), "not in UTF-8"), (b"run:\n\t- a", "line 2"), (b"", "expected keys")],
)
def test_run_names_what_is_wrong_with_a_study_file(samefold, content, cause):
    Path("s.yaml").write_bytes(content)
    message = samefold("run", "s.yaml")[0]
    assert message.startswith("s.yaml")
    assert cause in message


@pytest.mark.parametrize(("width", "value", "expected"), [(1000, 1, 1), (1000, -1, 0), (20, 1, 0)])
def test_wide_sparse_counts_are_documents(width, value, expected):
    assert looks_like_documents(Dataset(csr_array(value * np.eye(2, width)), [0, 1])) == expected
