"""Files as researchers have published them. They are not in the repository."""

import json
import shutil
from pathlib import Path

import pytest
from PIL import Image

SAMPLES = Path(__file__).parents[3] / "shared" / "samples"
MANIFEST = SAMPLES / "manifest.json"
ENTRIES = json.loads(MANIFEST.read_bytes()) if MANIFEST.exists() else []


@pytest.mark.parametrize("entry", ENTRIES, ids=[entry["file"] for entry in ENTRIES])
def test_a_sample_reads_as_its_manifest_says(entry, read, refusal, tmp_path):
    if "n_samples" in entry:
        summary = read(SAMPLES / entry["file"]).summary()
        for key in {"n_samples", "n_features", "class_counts", "missing"} & set(entry):
            assert summary[key] == entry[key]
        assert summary["image_shape"] == entry.get("image_shape")
        return
    for name in "ab":
        (tmp_path / name).mkdir()
        shutil.copy(SAMPLES / entry["file"], tmp_path / name)
    if "damaged" in entry["notes"]:
        assert "is damaged" in refusal(tmp_path)
        return
    dataset = read(tmp_path)
    assert dataset.image_shape == (entry["height"], entry["width"])
    with Image.open(SAMPLES / entry["file"]) as image:
        assert (255 * dataset.X[0]).round().astype("u1").tobytes() == image.tobytes()
