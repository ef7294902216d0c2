from pathlib import Path

from samefold.datasets.download import download
from samefold.files import write_text
from samefold.planning.job import Outcome


def download_files(
    folder: Path, listing: list[list[str]], url: str | None, wheel: str | None, output: Path
) -> Outcome:
    """The output lists the files, as `sha256sum --check` takes them."""
    download(folder, listing, url, wheel)
    hashes = {str(folder / name): sha256 for name, sha256, _ in listing}
    write_text(output, "".join(f"{sha256}  {file}\n" for file, sha256 in hashes.items()))
    return Outcome(files=list(hashes))
