import h5py
import numpy as np
import pandas as pd
import pytest
from matio import save_to_mat
from scipy.io import savemat
from scipy.ndimage import gaussian_filter
from scipy.sparse import csc_array

RANDOM = np.random.default_rng(0)
X, OTHER = RANDOM.normal(size=(6, 3)), RANDOM.normal(size=(6, 4))
Y = np.array([[1.0], [1], [2], [2], [10], [10]])
LABELS = ["1", "1", "2", "2", "10", "10"]
WORDS = ["cat", "cat", "猫", "猫", "NA", "NA"]


def cell(*items):
    array = np.empty((1, len(items)), object)
    for position, item in enumerate(items):
        array[0, position] = item
    return array


def pictures(n=6, height=16, width=16):
    smooth = gaussian_filter(RANDOM.random((n, height, width)), (0, 2, 2))
    return (255 * (smooth - smooth.min()) / np.ptp(smooth)).astype(np.uint8)


@pytest.fixture(params=["v5", "v7.3"])
def mat(request, tmp_path):
    def save(**variables):
        path = tmp_path / "data.mat"
        if request.param == "v5":
            savemat(path, variables)
        else:
            save_to_mat(str(path), variables, version="v7.3")
        return path

    return save


@pytest.mark.parametrize("names", [("fea", "gnd"), ("X", "Y"), ("data", "label"), ("A", "who")])
@pytest.mark.parametrize("turned", [False, True])
def test_usual_names_in_either_orientation(names, turned, mat, read):
    dataset = read(mat(**{names[0]: X.T if turned else X, names[1]: Y.T, "k": np.array([[3.0]])}))
    np.testing.assert_array_equal(dataset.X, X)
    assert dataset.y.tolist() == LABELS
    assert any("last axis" in note for note in dataset.notes) == turned


def test_each_view_is_oriented_by_the_labels(mat, read):
    for variables in ({"X": cell(X, OTHER.T)}, {"x2": OTHER.T, "x1": X}):
        dataset = read(mat(**variables, Y=Y))
        assert dataset.widths == [3, 4]
        np.testing.assert_array_equal(dataset.X, np.hstack([X, OTHER]))


def test_sparse_views_stay_sparse(mat, read):
    dataset = read(mat(X=cell(csc_array(X.T), OTHER), truelabel=cell(Y, Y)))
    np.testing.assert_array_equal(dataset.X.toarray(), np.hstack([X, OTHER]))


def test_imaginary_parts_are_kept(mat, read):
    np.testing.assert_array_equal(read(mat(X=(X + 2j * X).T, Y=Y)).X, X + 2j * X)


def test_ambiguity_names_the_setting(mat, read, refusal):
    square = RANDOM.normal(size=(6, 6))
    path = mat(X=square, Y=Y)
    assert "`samples_in: rows`" in refusal(path)
    np.testing.assert_array_equal(read(path, samples_in="columns").X, square.T)
    path = mat(hog=X, lbp=OTHER, Y=Y)
    assert "`variables`" in refusal(path)
    assert read(path, variables=["lbp", "hog"]).views == {"lbp": 4, "hog": 3}
    path = mat(X=X, gnd=Y, Y=Y[::-1])
    assert "`label`" in refusal(path)
    assert read(path, label="gnd", groups="Y").groups.tolist() == LABELS[::-1]


def test_bad_variables_are_refused_with_the_place(mat, refusal):
    assert "features for 5 labels ('X', 6×3)" in refusal(mat(X=X, Y=Y[:5]))
    assert "sample 3 has no label" in refusal(mat(X=X, Y=np.where(Y == 2, np.nan, Y)))
    assert "sample 3, column '0'" in refusal(mat(X=np.where(Y == 2, np.inf, X), Y=Y))
    assert "'Y' is continuous" in refusal(mat(X=X, Y=OTHER[:, :1]))
    path = mat(X=X, Y=Y)
    path.write_bytes(path.read_bytes()[:-40])
    assert "damaged or truncated" in refusal(path)


@pytest.mark.parametrize("version", ["v7", "v7.3"])
@pytest.mark.parametrize(
    "labels",
    [
        np.array(WORDS, dtype=np.dtypes.StringDType()).reshape(6, 1),
        cell(*(np.array([word]) for word in WORDS)),
        np.array(WORDS),
    ],
    ids=["string", "cellstr", "char"],
)
def test_text_labels(labels, version, read, tmp_path):
    save_to_mat(str(path := tmp_path / "text.mat"), {"X": X, "Y": labels}, version=version)
    assert read(path).y.tolist() == WORDS


def test_matlab_tables_and_categoricals(read, tmp_path):
    kinds = pd.Categorical(WORDS)
    for variables in (
        {"T": pd.DataFrame(X, columns=[*"pqr"]).assign(kind=kinds)},
        {"X": X, "Y": kinds},
    ):
        save_to_mat(str(path := tmp_path / "table.mat"), variables)
        np.testing.assert_array_equal(read(path).X, X)
        assert read(path).y.tolist() == WORDS


def test_structs_one_hot_labels_and_a_lone_matrix(read, tmp_path):
    one_hot = np.repeat(np.eye(3), 2, axis=0)
    for variables in ({"s": {"X": X, "Y": one_hot.T}}, {"m": np.c_[X, [1, 1, 2, 2, 3, 3]]}):
        savemat(path := tmp_path / "s.mat", variables)
        np.testing.assert_array_equal(read(path).X, X)
        assert "".join(read(path).y) == "112233"


def test_a_counter_in_a_matrix_is_left_out(mat, read):
    doubled = np.vstack([X, X])
    dataset = read(mat(X=np.c_[np.arange(12) + 1, doubled], Y=np.vstack([Y, Y])))
    np.testing.assert_array_equal(dataset.X, doubled)
    assert any("only numbers the rows" in note for note in dataset.notes)


def test_stacks_and_cells_of_images(mat, read):
    images = pictures(height=10, width=8)
    for stack in (images.transpose(1, 2, 0), images.astype(float), cell(*images)):
        dataset = read(mat(x=stack, label=Y))
        assert (dataset.image_shape, dataset.X.dtype) == ((10, 8), np.float32)
        np.testing.assert_allclose(dataset.X.reshape(images.shape), images / 255, atol=1e-6)


def test_a_colour_stack(mat, read):
    images = np.stack([pictures() for _ in "rgb"], axis=-1)
    path = mat(x=images.transpose(1, 2, 3, 0), label=Y)
    np.testing.assert_allclose(read(path, colour=True).X, images.reshape(6, -1) / 255, atol=1e-6)
    assert read(path).image_shape == (16, 16)


def test_column_major_faces_come_out_upright(mat, read):
    images = pictures()
    rows = np.stack([image.ravel(order="F") for image in images])
    path = mat(fea=rows, gnd=Y)
    np.testing.assert_allclose(read(path).X.reshape(images.shape), images / 255, atol=1e-6)
    as_table = read(path, image_shape=False)
    np.testing.assert_array_equal(as_table.as_square_images().X, rows)

    tall = pictures(height=10, width=8)
    path = mat(fea=np.stack([image.ravel(order="F") for image in tall]), gnd=Y)
    np.testing.assert_allclose(read(path, image_shape=(10, 8)).X, tall.reshape(6, -1) / 255, 1e-6)


@pytest.mark.parametrize("smoothing", [0, 2, 30])
def test_signals_of_square_length_are_not_taken_for_images(smoothing, mat, read):
    signals = gaussian_filter(RANDOM.random((6, 256)), (0, smoothing))
    dataset = read(mat(X=signals, Y=Y))
    assert dataset.image_shape is None
    assert dataset.column_major  # an image method may still ask


def test_npz_and_hdf5(read, tmp_path):
    np.savez(tmp_path / "a.npz", X=X, y=np.array(WORDS))
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["set/features"], file["set/labels"] = X, WORDS
    for name in ("a.npz", "a.h5"):
        np.testing.assert_array_equal(read(tmp_path / name).X, X)
        assert read(tmp_path / name).y.tolist() == WORDS
