"""Whatever is done to a file, reading it gives a dataset or an InputError that names it."""

import h5py
import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matio import save_to_mat
from PIL import Image
from scipy.io import savemat
from scipy.sparse import csc_array

from samefold.datasets.prepare import finish_dataset
from samefold.datasets.readers.read import read_dataset
from samefold.errors import InputError

X = np.random.default_rng(0).normal(size=(12, 3)).round(2)
Y = np.arange(12.0)[:, None] % 2
BODY = "".join(f"{a},{b},{c},{'pq'[row % 2]}\n" for row, (a, b, c) in enumerate(X))
IMAGES = ["png", "pgm", "jpg", "tif"]
FILES = ["a.csv", "a.arff", "a.svm", "a.xlsx", "a.npz", "a.h5", "v5.mat", "v7.mat", "v73.mat"]


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("originals")
    (folder / "a.csv").write_text("a,b,c,y\n" + BODY)
    attributes = "".join(f"@attribute {name} real\n" for name in "abc")
    (folder / "a.arff").write_text(f"@relation r\n{attributes}@attribute y {{p,q}}\n@data\n{BODY}")
    (folder / "a.svm").write_text("".join(f"{i % 2} 1:{x[0]} 9:{x[1]}\n" for i, x in enumerate(X)))
    book = openpyxl.Workbook()
    for row in np.c_[X, Y].tolist():
        book.active.append(row)
    book.save(folder / "a.xlsx")
    np.savez(folder / "a.npz", X=X, y=Y)
    with h5py.File(folder / "a.h5", "w") as file:
        file["X"], file["y"] = X, Y
    views = np.empty((1, 2), object)
    views[0, 0], views[0, 1] = X, csc_array(X.T)
    variables = {"X": views, "Y": Y, "about": np.array(["text"])}
    savemat(folder / "v5.mat", variables)
    savemat(folder / "v7.mat", variables, do_compression=True)
    save_to_mat(str(folder / "v73.mat"), variables, version="v7.3")
    for suffix in IMAGES:
        for name in "ab":
            (folder / suffix / name).mkdir(parents=True)
            Image.linear_gradient("L").resize((8, 8)).save(folder / suffix / name / f"1.{suffix}")
    return folder


def read_or_refuse(path):
    """Whether it was read."""
    try:
        dataset = finish_dataset(read_dataset(path), path)
    except InputError as error:
        assert str(path) in str(error)
        return False
    assert dataset.X.shape[0] == len(dataset.y) and len(dataset.classes) > 1
    assert "" not in dataset.classes and dataset.X.dtype.kind in "fc"
    return True


def damage(content, random):
    start = random.integers(len(content))
    noise = random.bytes(random.integers(1, 5))
    return [
        content[:start],
        content[:start] + noise + content[start + len(noise) :],
        content[:start] + bytes([content[start] ^ 1 << random.integers(8)]) + content[start + 1 :],
        content[:start] + content[start + len(noise) :],
        content[:start] + bytes(8) + content[start + 8 :],
    ][random.integers(5)]


@pytest.mark.parametrize("name", FILES + IMAGES)
def test_damaged_bytes(name, originals):
    path = originals / name
    file = path / "a" / f"1.{name}" if path.is_dir() else path
    content, random = file.read_bytes(), np.random.default_rng(0)
    assert read_or_refuse(path)
    outcomes = []
    for _ in range(ROUNDS := 100):
        file.write_bytes(damage(content, random))
        outcomes.append(read_or_refuse(path))
    assert sum(outcomes) < ROUNDS


def test_a_sparse_matrix_whose_last_pointer_is_lost(refusal, tmp_path):
    savemat(path := tmp_path / "a.mat", {"X": csc_array(X), "Y": Y})
    pointers = np.array([12, 24, 36], np.int32).tobytes()
    path.write_bytes(path.read_bytes().replace(pointers, pointers[:8] + bytes(4)))
    assert "damaged" in refusal(path)


CELLS = st.sampled_from(
    [*'012ab#?;"é', "", " ", "1.5", "1,5", "1,234", "NA", "inf", "1:2", "id", "label", "\n", "\t"]
)


@settings(max_examples=200)
@given(st.lists(st.lists(CELLS, max_size=4), max_size=7), st.sampled_from(",; \t"))
def test_any_grid_of_cells(originals, rows, separator):
    path = originals / "grid.txt"
    path.write_text("\n".join(separator.join(row) for row in rows), encoding="utf-8")
    read_or_refuse(path)


SHAPES = st.lists(st.sampled_from([0, 1, 3, 4, 4]), max_size=5)
KINDS = st.sampled_from(["f8", "u1", "c16", "U2", "?", "M8[s]"])


@settings(max_examples=200)
@given(st.dictionaries(st.sampled_from(["X", "y", "x1", "x2"]), st.tuples(SHAPES, KINDS)))
def test_any_set_of_arrays(originals, described):
    arrays = {
        name: np.resize([0, 1, 1], shape).astype(kind) for name, (shape, kind) in described.items()
    }
    np.savez(originals / "any.npz", **arrays)
    read_or_refuse(originals / "any.npz")
