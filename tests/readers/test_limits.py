"""Files that are too large, or that would run code or reach other files."""

import pickle
from pathlib import Path

import h5py
import numpy as np
import openpyxl
import pytest
from matio import save_to_mat
from PIL import Image
from scipy.io import savemat

from samefold import limits

VARIABLES = {"X": np.zeros((400, 500)), "y": np.arange(400.0)[:, None] % 2}


class Toucher:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_nothing_is_unpickled(refusal, write, tmp_path):
    trap = Toucher(tmp_path / "touched")
    np.savez(tmp_path / "a.npz", X=np.eye(2), y=np.array([trap, trap]))
    assert "'y' is a pickle" in refusal(tmp_path / "a.npz")
    assert "pickle" in refusal(write(pickle.dumps(trap), "a.pkl"))
    for name in ("b.npz", "b.npy", "b.mat", "b.csv"):
        refusal(write(pickle.dumps(trap), name))
    assert not trap.path.exists()


@pytest.mark.parametrize("name", ["a.h5", "a.mat"])
@pytest.mark.parametrize("way", ["link", "storage", "virtual"])
def test_hdf5_leads_to_no_other_file(way, name, refusal, tmp_path):
    other, path = str(tmp_path / "other.h5"), tmp_path / name
    with h5py.File(other, "w") as file:
        file["X"] = VARIABLES["X"]
    save_to_mat(str(path), {"y": VARIABLES["y"]}, version="v7.3")
    with h5py.File(path, "a") as file:
        if way == "link":
            file["X"] = h5py.ExternalLink(other, "X")
        elif way == "storage":
            file.create_dataset("X", (400, 2), "u1", external=[(other, 0, 800)])
        else:
            layout = h5py.VirtualLayout((400, 500), float)
            layout[:] = h5py.VirtualSource(other, "X", (400, 500))
            file.create_virtual_dataset("X", layout)
    assert "'X' points into another file" in refusal(path)


def test_unpacked_size(monkeypatch, read, refusal, tmp_path):
    np.savez_compressed(tmp_path / "a.npz", **VARIABLES)
    savemat(tmp_path / "a.mat", VARIABLES, do_compression=True)
    save_to_mat(str(tmp_path / "b.mat"), VARIABLES, version="v7.3")
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file.create_dataset("X", (400, 500), float, chunks=True)
        file["y"] = VARIABLES["y"]
    for path in tmp_path.iterdir():
        assert path.stat().st_size < 10**5
        monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 2 * 10**6)
        assert read(path).X.shape == (400, 500)
        monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 10**6)
        assert "it unpacks to" in refusal(path)


def test_a_sheet_with_one_far_cell(refusal, tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "a.xlsx")
    assert "the limit is 32 GB" in refusal(tmp_path / "a.xlsx")


def test_file_size(monkeypatch, refusal, write):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 5)
    assert "the limit for a file" in refusal(write("a,y\n1,p\n2,q\n"))


@pytest.mark.parametrize("side", [9_000, 100_000])
def test_image_pixels(side, refusal, tmp_path):
    (tmp_path / "a").mkdir()
    Image.new("L", (2, 2)).save(tmp_path / "a" / "1.png")
    (tmp_path / "a" / "2.pgm").write_text(f"P5 {side} {side} 255\n")
    assert "'a/2.pgm' is beyond the limit" in refusal(tmp_path)


def test_columns(refusal, write):
    assert "line 2" in refusal(write("a 1:1\nb 99999999999:1\n"))
    assert "too large" in refusal(write("a 1:1\nb 999999999:1\n"))
