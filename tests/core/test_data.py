"""The Dataset's store, and preprocessing against scikit-learn's."""

from dataclasses import fields

import h5py
import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from samefold.datasets.dataset import Dataset
from samefold.datasets.store import load_dataset, save_dataset
from samefold.errors import InputError
from samefold.evaluation.preprocessing import Preprocessor
from samefold.limits import require_memory

COUNTS = np.random.default_rng(0).poisson(0.7, size=(12, 6)).astype(float)
LABELS = np.array(["01", "1", "甲"] * 4)


def dense(X):
    return X.toarray() if sparse.issparse(X) else X


@pytest.mark.parametrize("X", [COUNTS, COUNTS * 1j, sparse.csr_array(COUNTS)])
def test_the_store_keeps_every_field(tmp_path, X):
    saved = Dataset(
        X,
        LABELS,
        views={"z": 2, "a": 4},
        columns=tuple("abcdef"),
        categories={1: ("x", "y")},
        image_shape=(2, 3),
        column_major=True,
        groups=LABELS[::-1],
        extras={"a/b": LABELS},
        label_name="label",
        notes=("read",),
        is_test=LABELS == "1",
        order=np.arange(12) // 2,
        unordered=True,
        vouched=(1, 3),
    )
    save_dataset(tmp_path / "d.h5", saved)
    loaded = load_dataset(tmp_path / "d.h5")
    assert (loaded.widths, loaded.is_sparse) == ([2, 4], saved.is_sparse)
    for name in (field.name for field in fields(Dataset)):
        np.testing.assert_equal(dense(getattr(loaded, name)), dense(getattr(saved, name)))


def test_the_store_needs_no_file_locks(tmp_path, monkeypatch):
    opener = h5py.File

    def without_locks(name, mode, locking=True):
        if locking and not hasattr(name, "write"):
            raise OSError(37, "No locks available")
        return opener(name, mode)

    monkeypatch.setattr(h5py, "File", without_locks)
    save_dataset(tmp_path / "d.h5", Dataset(COUNTS, LABELS))
    assert load_dataset(tmp_path / "d.h5").y.tolist() == LABELS.tolist()


def test_a_newer_format_is_refused(tmp_path):
    save_dataset(tmp_path / "d.h5", Dataset(COUNTS, LABELS))
    with h5py.File(tmp_path / "d.h5", "r+") as file:
        file.attrs["format_version"] += 1
    with pytest.raises(InputError, match="newer Samefold"):
        load_dataset(tmp_path / "d.h5")


@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
@pytest.mark.parametrize("scale", ["standard", "views", "tfidf"])
def test_scaling(container, scale):
    X = np.column_stack([COUNTS, np.full(12, 0.1)])
    expected = []
    for view in np.hsplit(X, [2]):
        centred = container is np.array
        oracle = TfidfTransformer() if scale == "tfidf" else StandardScaler(with_mean=centred)
        weight = view.shape[1] ** -0.5 if scale == "views" else 1
        expected.append(weight * dense(oracle.fit(view[:8]).transform(view[8:])))
    preprocessor = Preprocessor(scale)
    preprocessor.fit_transform(Dataset(container(X[:8]), LABELS[:8], views={"a": 2, "b": 5}))
    found = preprocessor.transform(container(X[8:]))
    assert sparse.issparse(found) == (not centred)
    np.testing.assert_allclose(dense(found), np.hstack(expected), atol=1e-12)


def test_imputation_and_encoding():
    numbers = np.where(COUNTS == 0, np.nan, COUNTS)
    imputed = Preprocessor("none").fit_transform(Dataset(numbers, LABELS))
    np.testing.assert_array_equal(imputed, SimpleImputer(strategy="median").fit_transform(numbers))

    X = np.array([[0, 5], [2, 6], [np.nan, 7]])
    preprocessor = Preprocessor("none")
    data = Dataset(X, LABELS[:3], views={"a": 1, "b": 1}, categories={0: tuple("xyz")})
    assert preprocessor.fit_transform(data).tolist() == [[0, 1, 0, 5], [0, 0, 1, 6], [1, 0, 0, 7]]
    assert preprocessor.views_ == [3, 1]
    assert preprocessor.transform(np.array([[1.0, 8]])).tolist() == [[0, 0, 0, 8]]


def test_a_huge_matrix_is_refused_before_it_is_made():
    with pytest.raises(MemoryError, match="a kernel needs"):
        require_memory(8 * 10**14, "a kernel")


@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
def test_many_categories_are_encoded_sparsely(container):
    codes = np.arange(1500.0)
    X = np.column_stack([codes % 3, codes + 2000, codes, codes % 2])
    X[0, 2] = np.nan
    categories = {0: tuple("abc"), 2: tuple(map(str, range(1500)))}
    data = Dataset(container(X[:1400]), codes[:1400] % 2, categories=categories)
    preprocessor = Preprocessor("none")
    assert sparse.issparse(preprocessor.fit_transform(data))
    X[0, 2] = -1
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    first, third = (encoder.fit(X[:1400, [c]]).transform(X[:, [c]]) for c in (0, 2))
    X[0, 2] = np.nan
    expected = np.column_stack([first, X[:, 1], third, X[:, 3]])
    np.testing.assert_array_equal(preprocessor.transform(container(X)).toarray(), expected)
