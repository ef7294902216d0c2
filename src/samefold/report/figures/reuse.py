"""Taking a figure over from the last run, if nothing that it shows has changed."""

import hashlib
import pickle
import shutil
from contextlib import suppress
from pathlib import Path

import matplotlib as mpl

from samefold.hashing import digest, hash_file, hash_path
from samefold.report import style
from samefold.report.contents import PAGE_FILE, FigureContents, PlotEntry
from samefold.report.figures.drawing import Drawing
from samefold.report.figures.saving import save_plot
from samefold.report.tables.saving import save_numbers

PICTURES = ("pdf", "png")


class EarlierFigures:
    """The figures in a folder, which need not exist. Make this with the style in force."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder or Path()
        self.entries: dict[str, PlotEntry] = {}
        if folder:
            with suppress(OSError, ValueError):  # a missing or damaged list costs only time
                contents = FigureContents.model_validate_json((folder / PAGE_FILE).read_bytes())
                self.entries = {entry.name: entry for entry in contents.plots}
        code = [Path(style.__file__), *sorted(Path(__file__).parent.glob("*.py"))]
        self._common = digest(
            [hash_path(file) for file in code],
            mpl.__version__,
            repr({k: v for k, v in mpl.rcParams.copy().items() if not k.startswith("backend")}),
            [style.figure_size(1), style.figure_size(2)],
        )

    def copy_or_draw(self, drawing: Drawing, out: Path, stem: str) -> PlotEntry:
        """Draw unless the earlier pictures show the same, are unedited, and lacked no font."""
        inputs = digest(self._common, hashlib.sha256(pickle.dumps(drawing.draw)).hexdigest())
        entry = self.entries.get(stem)
        if entry and not entry.key and entry.fingerprint == _fingerprint(self.folder, stem, inputs):
            for suffix in PICTURES:
                shutil.copyfile(self.folder / f"{stem}.{suffix}", out / f"{stem}.{suffix}")
            save_numbers(drawing.numbers, out / f"{stem}.csv")
            return entry.model_copy(update={"caption": drawing.caption})
        entry = save_plot(drawing.plot(), out, stem)
        return entry.model_copy(update={"fingerprint": _fingerprint(out, stem, inputs)})


def _fingerprint(folder: Path, stem: str, inputs: str) -> str:
    return digest(inputs, [hash_file(str(folder / f"{stem}.{suffix}")) for suffix in PICTURES])
