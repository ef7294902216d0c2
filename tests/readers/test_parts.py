"""Test sets that come with the data, and the order of rows in time."""

import h5py
import numpy as np
import pytest
from PIL import Image
from scipy.io import savemat

from samefold.datasets.prepare import finish_dataset
from samefold.datasets.readers.read import read_dataset
from samefold.datasets.store import save_dataset

X = np.random.default_rng(0).normal(size=(12, 3))
Y = np.arange(12) % 2
IS_TEST = [False] * 8 + [True] * 4
TRAIN = "t,site,hue,x,class\n5,a,red,1.5,p\n3,a,blue,2.5,q\n5,b,red,3.5,p\n"
TEST = "class,x,hue,site,t\nq,4.5,amber,c,10\np,5.5,red,c,4\n"


def test_a_second_file_is_read_like_the_first(read, write):
    dataset = read(write(TRAIN), test=write(TEST, "test.csv"), groups=1, order="t")
    assert dataset.is_test.tolist() == [False, False, False, True, True]
    assert dataset.categories == {0: ("blue", "red", "amber")}
    assert dataset.X.tolist() == [[1, 1.5], [0, 2.5], [1, 3.5], [2, 4.5], [1, 5.5]]
    assert "".join(dataset.y) + "".join(dataset.groups) == "pqpqpaabcc"
    assert dataset.order.tolist() == [2, 0, 2, 3, 1]


def test_the_stored_bytes_do_not_depend_on_the_folder(read, write, tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        dataset = read(write(TRAIN, f"{folder}/1.csv"), test=str(write(TEST, f"{folder}/2.csv")))
        save_dataset(tmp_path / f"{folder}.h5", dataset)
    assert (tmp_path / "a.h5").read_bytes() == (tmp_path / "b.h5").read_bytes()


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (TEST.replace("\np,", "\np.,"), "the labels 'p.', and the training rows 'p', 'q'"),
        (TEST.replace("hue", "tint"), "'hue', which this file lacks"),
        (TEST.replace("class", "other"), "sample 1 has no label"),
    ],
)
def test_a_test_file_must_match(content, expected, read, write):
    with pytest.raises(ValueError, match=expected):
        read(write(TRAIN), test=write(content, "test.csv"))


@pytest.mark.parametrize(
    "names",
    [
        "Xtr Ytr Xte Yte",
        "x_train y_train x_test y_test",
        "TrainData TrainLabel TestData TestLabel",
        "fea_Train gnd_Train fea_Test gnd_Test",
        "tr_dat trls tt_dat ttls",
    ],
)
def test_both_parts_in_one_file(names, read, tmp_path):
    variables = dict(zip(names.split(), [X[:8].T, Y[:8], X[8:].T, Y[8:]], strict=True))
    savemat(tmp_path / "a.mat", variables)
    np.savez(tmp_path / "a.npz", **variables)
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file.update({"train/X": X[:8], "train/y": Y[:8], "test/X": X[8:], "test/y": Y[8:]})
    for path in tmp_path.iterdir():
        dataset = read(path)
        np.testing.assert_array_equal(dataset.X, X)
        assert (dataset.y.astype(int).tolist(), dataset.is_test.tolist()) == (Y.tolist(), IS_TEST)
    alone = read(tmp_path / "a.npz", variables=names.split()[2:3], label=names.split()[3])
    assert (len(alone.y), alone.is_test) == (4, None)


def test_test_pixels_do_not_set_the_scale(read, tmp_path):
    images = np.full((12, 5, 5), 15.0)
    images[8:] = 200
    np.savez(tmp_path / "a.npz", Xtr=images[:8], Ytr=Y[:8], Xte=images[8:], Yte=Y[8:])
    assert (read(tmp_path / "a.npz").X[:8] == 1).all()


def test_a_column_of_parts(read, write):
    words = ["Train"] * 6 + ["val"] * 2 + ["Test"] * 4
    rows = [f"{x},{y},{word}\n" for x, y, word in zip(X[:, 0], Y, words, strict=True)]
    path = write("x,kind,set\n" + "".join(rows))
    for dataset in (read(path), read(path, extras=["set"])):
        assert (dataset.columns, dataset.is_test.tolist()) == (("x",), IS_TEST)
    assert read(path, keep=["set"], label="kind").is_test is None


def test_image_folders(read, tmp_path):
    for name in ("train/a", "train/b", "test/a"):
        (tmp_path / name).mkdir(parents=True)
        Image.new("L", (3, 2)).save(tmp_path / name / "1.png")
    assert read(tmp_path).is_test.tolist() == [True, False, False]
    dataset = read(tmp_path / "train", test=tmp_path / "test")
    assert ("".join(dataset.y), dataset.is_test.tolist()) == ("aba", [False, False, True])


def test_test_labels_do_not_choose_training_rows(tmp_path):
    def finished(test_labels, **settings):
        labels = np.array([*"aaaabbbc"]), np.array([*test_labels])
        np.savez(path := tmp_path / "a.npz", Xtr=X[:8], Ytr=labels[0], Xte=X[8:], Yte=labels[1])
        return finish_dataset(read_dataset(path), path, **settings)

    assert finished("accc", min_class_size=2).classes == ["a", "b"]
    one, other = finished("aabb", max_rows=6), finished("bbba", max_rows=6)
    assert one.is_test.tolist() == [False] * 4 + [True] * 2
    np.testing.assert_array_equal(one.X[:4], other.X[:4])


def timed(*times):
    return "when;x;class\n" + "".join(f"{t};0.5;{i % 2}\n" for i, t in enumerate(times))


@pytest.mark.parametrize(
    "times",
    [
        ["10", "9,5", "10", "100"],
        ["2024-02-01", "2024-01-31 23:00", "2024-02-01", "2025-01-01"],
        ["01/02/2024", "31/01/2024", "01/02/2024", "01/01/2025"],
        ["2/1/2024", "1/31/2024", "2/1/2024", "1/1/2025"],
        ["2024/2/1", "2024/1/3", "2024/2/1", "2025/1/1"],
    ],
)
def test_times_become_ranks(times, read, write):
    dataset = read(write(timed(*times)), order="when")
    assert (dataset.order.tolist(), dataset.columns) == ([1, 0, 1, 2], ("x",))


def test_doubtful_times_are_refused(refusal, write):
    assert "two ways" in refusal(write(timed("01/02/2024", "02/01/2024")), order="when")
    assert "sample 2 has 'soon'" in refusal(write(timed("2024-01-01", "soon")), order="when")
    assert "sample 2 has no time" in refusal(write(timed("1", "", "3")), order="when")


def test_the_order_of_the_file_or_none(read, write):
    assert read(write(TRAIN), order="rows").order.tolist() == [0, 1, 2]
    dataset = read(write(TRAIN), order="none", keep=["x"])
    assert (dataset.order, dataset.unordered, dataset.vouched) == (None, True, (3,))
