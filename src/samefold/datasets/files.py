"""Which files a dataset is read from."""

from pathlib import Path


def labels_beside(path: Path) -> Path | None:
    """The file of labels that custom puts beside MNIST's images or a hyperspectral cube."""
    if "idx3" in path.name:
        name = path.name.replace("images", "labels").replace("idx3", "idx1")
    elif path.suffix.lower() == ".mat":
        name = f"{path.stem.removesuffix('_corrected')}_gt{path.suffix}"
    else:
        return None
    return path.with_name(name) if path.with_name(name).is_file() else None


def files_read(path: Path, test: Path | None = None, label_file: Path | None = None) -> list[Path]:
    """Every file or folder whose content decides the dataset, `path` first."""
    files = [path, label_file or labels_beside(path), test, test and labels_beside(test)]
    return [file for file in files if file]
