"""`samefold clean`."""

from contextlib import chdir
from pathlib import Path

from samefold.errors import InputError
from samefold.planning.cleaning import unused_files
from samefold.planning.run import lock_folder


def clean_folder(folder: Path, dry_run: bool) -> None:
    if not (folder / "results").is_dir() and not (folder / "data").is_dir():
        raise InputError(f"There are no results in {folder.absolute()}. Give --out DIR.")
    with chdir(folder):
        if not dry_run:
            lock_folder()
        files = unused_files()
        megabytes = sum(file.stat().st_size for file in files) / 1e6
        for file in files:
            if dry_run:
                print(folder / file)
            else:
                file.unlink()
    verb = "Would remove" if dry_run else "Removed"
    print(f"{verb} {len(files)} files ({megabytes:.1f} MB) that no study here uses.")
