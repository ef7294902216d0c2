import io

import numpy as np
import pytest
from PIL import Image

GREY = np.random.default_rng(0).integers(0, 256, (6, 4), dtype=np.uint8)
GREY[2, 1] = ord("\n")


@pytest.fixture
def folder(tmp_path):
    """Two classes with Chinese names, and an image in each."""
    for name in ("猫", "狗"):
        (tmp_path / name).mkdir()
        Image.fromarray(GREY).save(tmp_path / name / "1.png")
    return tmp_path


@pytest.mark.parametrize("kind", ["PNG", "BMP", "GIF", "TIFF", "PPM"])
def test_formats_are_known_by_content(kind, folder, read):
    Image.fromarray(GREY).save(folder / "猫" / "subject01.happy", kind)
    dataset = read(folder)
    assert (dataset.y.tolist(), dataset.image_shape) == (["狗", "猫", "猫"], (6, 4))
    np.testing.assert_allclose(dataset.X[2], GREY.ravel() / 255, atol=1e-6)


@pytest.mark.parametrize("suffix", ["png", "tif", "pgm"])
def test_sixteen_bits_are_scaled_by_depth(suffix, tmp_path, read):
    ramp = np.linspace(0, 65535, 256).astype(np.uint16).reshape(16, 16)
    for name, pixels in (("bright", ramp), ("dim", ramp // 300)):
        (tmp_path / name).mkdir()
        Image.fromarray(pixels).save(tmp_path / name / f"1.{suffix}")
    expected = [ramp.ravel() / 65535, ramp.ravel() // 300 / 65535]
    np.testing.assert_allclose(read(tmp_path).X, expected, rtol=1e-6)


def test_colour_is_grey_unless_asked_for(folder, read):
    Image.new("RGB", (4, 6), (255, 0, 0)).save(folder / "猫" / "red.png")
    np.testing.assert_allclose(read(folder).X[2], 0.299, rtol=1e-6)
    assert read(folder, colour=True).X[2].reshape(6, 4, 3)[0, 0].tolist() == [1, 0, 0]


def test_an_odd_size_is_named_and_other_files_are_reported(folder, read, refusal):
    Image.new("L", (9, 9), 51).save(folder / "狗" / "大.png")
    (folder / "猫" / "Thumbs.db").write_bytes(b"\xd0\xcf\x11\xe0")
    assert "'狗/大.png'" in refusal(folder)
    assert "`resize: [6, 4]`" in refusal(folder)
    dataset = read(folder, resize=[6, 4])
    np.testing.assert_allclose(dataset.X[1], 0.2, rtol=1e-5)
    assert any("Thumbs.db" in note for note in dataset.notes)


def test_a_photograph_is_turned_as_its_camera_says(folder, read):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(GREY)).save(folder / "猫" / "2.png", exif=exif)
    np.testing.assert_array_equal(read(folder).X[2], read(folder).X[0])


def test_damaged_images_are_reported(folder, refusal):
    Image.fromarray(GREY).save(buffer := io.BytesIO(), "PPM")
    (folder / "猫" / "2.pgm").write_bytes(buffer.getvalue().replace(b"\n", b"\r\n"))
    assert "'猫/2.pgm' is damaged" in refusal(folder)
    for length in (0, len(buffer.getvalue()) - 5):
        (folder / "猫" / "2.pgm").write_bytes(buffer.getvalue()[:length])
        assert "'猫/2.pgm' is damaged" in refusal(folder)


def test_train_and_test_folders_are_not_classes(tmp_path, read):
    for name in ("train/a", "train/b", "test/a"):
        (tmp_path / name).mkdir(parents=True)
        Image.fromarray(GREY).save(tmp_path / name / "1.png")
    dataset = read(tmp_path, extras=["folder"])
    assert dataset.y.tolist() == ["a", "a", "b"]
    assert dataset.extras["folder"].tolist() == ["test", "train", "train"]


def test_images_need_class_folders(folder, refusal):
    assert "class folders" in refusal(folder / "猫")
