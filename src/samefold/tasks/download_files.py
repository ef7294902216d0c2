from pathlib import Path

from samefold.datasets.download import download


def download_files(
    folder: str, listing: list[list[str]], url: str | None, wheel: str | None
) -> None:
    download(Path(folder), listing, url, wheel)
