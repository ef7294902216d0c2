"""Each format as its specification has it."""

import bz2
import gzip
import lzma
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from matio import save_to_mat
from PIL import Image
from scipy.io import savemat

from samefold.datasets import sharing
from samefold.datasets.readers.read import read_dataset

RNG = np.random.default_rng(0)
X = RNG.normal(size=(12, 4)).round(3)
Y = ["u", "v"] * 6
FRAME = pd.DataFrame(X, columns=list("abcd")).assign(label=Y)
CSV = FRAME.to_csv(index=False).encode()


def assert_is_the_table(dataset):
    np.testing.assert_array_equal(dataset.X, X)
    assert dataset.y.tolist() == Y


@pytest.mark.parametrize("library", [gzip, bz2, lzma])
def test_a_compressed_table(library, read, refusal, write):
    name = "t.csv." + {gzip: "gz", bz2: "bz2", lzma: "xz"}[library]
    assert_is_the_table(read(write(library.compress(CSV), name)))
    assert "damaged or truncated" in refusal(write(library.compress(CSV)[:-20], name))


def test_a_zip_must_hold_one_file(read, refusal, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "t.zip", "w") as archive:
        archive.writestr("data/t.csv", CSV)
        for name in ("__MACOSX/data/._t.csv", "README.txt", "t.names"):
            archive.writestr(name, "")
    assert_is_the_table(read(path))
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("data/u.csv", CSV)
    assert "'data/u.csv'. Unpack it first" in refusal(path)


def test_parquet(read, tmp_path):
    FRAME.set_axis(RNG.permutation(99)[:12]).to_parquet(tmp_path / "t.parquet")
    assert_is_the_table(read(tmp_path / "t.parquet"))
    pd.DataFrame({"embedding": list(X), "label": Y}).to_parquet(tmp_path / "t.parquet")
    assert_is_the_table(read(tmp_path / "t.parquet"))


def test_samples_in_columns(read, refusal, write):
    path = write(FRAME[["label", *"abcd"]].rename(index="S{}".format).T.to_csv())
    assert "`samples_in: columns`" in refusal(path)
    assert_is_the_table(read(path, samples_in="columns"))


def test_a_tab_beats_spaces_and_decimal_commas(read, write):
    named = FRAME.rename(index="Sample {}".format).rename_axis("full name")
    assert_is_the_table(read(write(named.to_csv(sep="\t"))))
    assert_is_the_table(read(write(FRAME.to_csv(sep="\t", decimal=",", index=False, header=False))))


def test_arff_with_tabs_comments_trailing_commas_and_weights(read, write):
    head = "".join(f"@attribute\t{name}\tnumeric % a unit\n" for name in "abcd")
    ends = [" % checked", ",", ", {0.5}"] * 4
    rows = ["\t".join(map(str, [*x, y])) + end for x, y, end in zip(X, Y, ends, strict=True)]
    content = f"@relation r\n{head}@attribute class {{u,v}}\n@data\n" + "\n".join(rows)
    assert_is_the_table(dataset := read(write(content)))
    assert "The instance weights are not used." in dataset.notes


def test_keel_declares_its_label(read, write):
    head = "@relation r\n@attribute kind {x, y}\n@attribute a real [0.0, 9.0]\n@attribute b {p, q}"
    content = f"{head}\n@inputs a, b\n@outputs kind\n@data\nx, 1.5, p\ny, <null>, q\n"
    dataset = read(write(content))
    assert (dataset.label_name, dataset.n_missing) == ("kind", 1)


def test_sparse_arff_stays_sparse(read, write):
    head = "".join(f"@attribute w{i} numeric\n" for i in range(3))
    rows = "{0 2}\n{1 ?, 3 b}\n{2 0.5}\n"
    dataset = read(write(f"@relation r\n{head}@attribute class {{a,b}}\n@data\n{rows}"))
    np.testing.assert_array_equal(dataset.X.toarray(), np.diag([2, np.nan, 0.5]))
    assert dataset.y.tolist() == ["a", "b", "a"]


def test_a_sparse_arff_asks_for_a_label_that_may_be_first(read, refusal, write):
    head = "@relation r\n@attribute spam {0,1}\n@attribute u numeric\n@attribute v numeric\n"
    path = write(f"{head}@data\n" + "{0 1, 1 2}\n{2 1}\n" * 3)
    assert "'spam' with" in refusal(path)
    assert read(path, label="spam").is_sparse


def test_libsvm_labels_are_numbers_and_queries_are_groups(read, refusal, write):
    dataset = read(write("+1 qid:1 1:2\n1.0 qid:1 2:1\n-1 qid:2 1:3\n"))
    assert dataset.y.tolist() == ["1", "1", "-1"]
    assert dataset.groups.tolist() == ["1", "1", "2"]
    assert "multi-label" in refusal(write("1 1:2\n1,3 2:1\n"))


def test_each_channel_of_a_series_is_a_view(read, refusal, write):
    rows = [f"{x[0]},{x[1]}:{x[2]},{x[3]}:{y}\n" for x, y in zip(X, Y, strict=True)]
    content = "#a note\n@problemName toy\n@classLabel true u v\n@data\n" + "".join(rows)
    assert_is_the_table(dataset := read(write(content, "toy.ts")))
    assert dataset.widths == [2, 2]
    assert "line 17 differs in length" in refusal(write(content + "1,2,3:1,2,3:u\n", "toy.ts"))


def test_idx_images_find_their_labels(read, write):
    images = RNG.integers(0, 256, (12, 3, 2), "u1")
    head = bytes([0, 0, 8, 3]) + np.array(images.shape, ">u4").tobytes()
    write(gzip.compress(bytes([0, 0, 8, 1, 0, 0, 0, 12, *[3, 7] * 6])), "a-labels-idx1-ubyte.gz")
    dataset = read(write(gzip.compress(head + images.tobytes()), "a-images-idx3-ubyte.gz"))
    np.testing.assert_allclose(dataset.X * 255, images.reshape(12, 6), atol=1e-4)
    assert (dataset.image_shape, dataset.y.tolist()) == ((3, 2), ["3", "7"] * 6)


@pytest.mark.parametrize("map_file", ["scene.mat", "scene_gt.mat", "other.mat"])
def test_a_cube_gives_its_labelled_pixels(map_file, read, tmp_path):
    cube, labels = RNG.random((7, 8, 5)), RNG.integers(0, 4, (7, 8))
    savemat(tmp_path / "scene.mat", {"scene": cube})
    together = {"scene": cube} if map_file == "scene.mat" else {}
    savemat(tmp_path / map_file, {"truth": labels, **together})
    settings = {"label_file": tmp_path / map_file} if map_file == "other.mat" else {}
    dataset = read(tmp_path / "scene.mat", **settings)
    np.testing.assert_array_equal(dataset.X, cube[labels > 0])
    assert dataset.y.tolist() == labels[labels > 0].astype(str).tolist()


def test_a_file_beside_does_not_replace_a_files_own_labels(read, tmp_path):
    savemat(tmp_path / "t.mat", {"X": X, "labels": Y})
    savemat(tmp_path / "t_gt.mat", {"other": Y[::-1]})
    assert_is_the_table(read(tmp_path / "t.mat"))


def test_a_matlab_table_with_vectors(read, tmp_path):
    frame = pd.DataFrame({"spectrum": [row[None] for row in X], "label": pd.Categorical(Y)})
    save_to_mat(str(tmp_path / "t.mat"), {"T": frame})
    assert_is_the_table(read(tmp_path / "t.mat"))


def test_text_beyond_ascii_as_scipy_saves_it(read, tmp_path):
    savemat(tmp_path / "t.mat", {"X": X, "y": np.array(["正常", "größer"] * 6, object)})
    assert read(tmp_path / "t.mat").class_counts == {"größer": 6, "正常": 6}


def test_a_formatted_empty_cell_does_not_count(read, tmp_path):
    book = openpyxl.Workbook()
    for row in [list(FRAME), *FRAME.to_numpy().tolist()]:
        book.active.append(row)
    book.active["XFD1048576"].number_format = "0.0"
    book.save(tmp_path / "t.xlsx")
    assert_is_the_table(read(tmp_path / "t.xlsx"))


def save_in_two_classes(folder, image, name, **options):
    for label in "ab":
        (folder / label).mkdir()
        image.save(folder / label / name, **options)


@pytest.mark.parametrize("ink", [0, 255])
def test_strokes_on_a_transparent_ground_are_kept(ink, read, tmp_path):
    pixels = np.full((4, 4, 4), ink, "u1")
    pixels[..., 3] = 255 * np.eye(4)
    save_in_two_classes(tmp_path, Image.fromarray(pixels), "1.png")
    expected = np.eye(4) if ink else 1 - np.eye(4)
    np.testing.assert_allclose(read(tmp_path).X[0], expected.ravel(), atol=1e-6)


def test_a_tiff_is_turned_as_it_says(read, tmp_path):
    pixels = RNG.integers(0, 256, (3, 5), "u1")
    save_in_two_classes(tmp_path, Image.fromarray(pixels), "1.tif", tiffinfo={0x0112: 6})
    dataset = read(tmp_path)
    assert dataset.image_shape == (5, 3)
    np.testing.assert_allclose(dataset.X[0] * 255, np.rot90(pixels, -1).ravel(), atol=1e-4)


def test_further_pages_are_not_passed_over(refusal, tmp_path):
    page = Image.new("L", (3, 3))
    save_in_two_classes(tmp_path, page, "1.tif", save_all=True, append_images=[page])
    assert "has 2 pages" in refusal(tmp_path)


def test_shared_reads_parse_each_content_once(write, monkeypatch):
    calls = []

    def counted(path, **settings):
        calls.append(path)
        return read_dataset(path, **settings)

    monkeypatch.setattr(sharing, "read_dataset", counted)
    path = write(CSV)
    with sharing.sharing_reads():
        for _ in range(2):
            assert_is_the_table(sharing.read_once(path))
        assert len(calls) == 1
        assert sharing.read_once(path, drop=["a"]).columns == ("b", "c", "d")
        assert sharing.read_once(write(CSV.replace(b",u", b",w"))).classes == ["v", "w"]


def test_a_tab_beats_the_commas_of_a_list(read, write):
    dataset = read(write(FRAME.assign(tags="1,2,3,4,5,6").to_csv(sep="\t", index=False)))
    assert dataset.columns == ("a", "b", "c", "d", "tags")


def test_a_quote_between_tabs_need_not_be_closed(read, write):
    rows = zip(['"Ok then', '"a ""b"""', '"so" so'] * 4, Y, strict=True)
    dataset = read(write("said\tclass\n" + "".join(f"{said}\t{y}\n" for said, y in rows)))
    assert dataset.categories == {0: ('"Ok then', '"so" so', 'a "b"')}


def test_a_row_of_totals_is_no_sample(read, write):
    content = FRAME.assign(label=[1, 2] * 6).to_csv() + "Total,1.5,2.5,3.5,4.5,18\n"
    assert read(write(content)).class_counts == {"1": 6, "2": 6}


def test_a_ucr_series_has_its_label_first(read, write):
    padded = [
        [y, *x, "NaN" if row else 0.5]
        for row, (x, y) in enumerate(zip(X, [-1, 1] * 6, strict=True))
    ]
    dataset = read(write("".join("\t".join(map(str, row)) + "\n" for row in padded), "a_TRAIN.tsv"))
    np.testing.assert_array_equal(dataset.X[:, :4], X)
    assert dataset.class_counts == {"-1": 6, "1": 6}


def test_many_categories_take_one_column(read, write):
    dataset = read(write("town,class\n" + "".join(f"t{i // 3},{i % 2}\n" for i in range(15_000))))
    assert (dataset.X.shape, len(dataset.categories[0])) == ((15_000, 1), 5000)
