"""Pictures of the denoiser's work and of the blocks."""

from collections.abc import Iterator
from textwrap import fill

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from samefold.features.blocks import OUTSIDE
from samefold.files import slug
from samefold.report.items import Plot
from samefold.report.results import StudyResults
from samefold.report.style import new_figure

VARIANT = "rmmdlge"  # the printed method's blocks have no windows to show
TITLE_LETTERS = 11


def denoised_faces(results: StudyResults) -> Iterator[Plot]:
    """For each dataset, a row for each condition and a column for each method that denoises."""
    for dataset in results.datasets:
        rows = {c: _denoised(results, dataset, c) for c in results.conditions}
        titles = list(dict.fromkeys(title for row in rows.values() for title in row))
        if not titles:
            continue
        figure = new_figure(height=0.85 * len(rows) + 0.45)
        grid = figure.subplots(len(rows), len(titles), squeeze=False)
        for panels, (condition, row) in zip(grid, rows.items(), strict=True):
            noise = condition.partition(",")[0]
            noise = noise.replace("salt_pepper", "salt & pepper").replace("gauss", "Gauss")
            panels[0].set_ylabel(fill(noise, TITLE_LETTERS), fontsize="small")
            for axes, title in zip(panels, titles, strict=True):
                if title in row:
                    axes.imshow(row[title], cmap="gray", vmin=0, vmax=1, interpolation="nearest")
                axes.set(xticks=[], yticks=[], frame_on=False)
        for axes, title in zip(grid[0], titles, strict=True):
            axes.set_title(fill(title, TITLE_LETTERS), fontsize="small", loc="center")
        caption = f"A test image of {dataset} under each noise, and what each denoiser makes of it."
        yield Plot(f"denoised_faces_{slug(dataset)}", figure, caption)


def block_grid(results: StudyResults) -> Iterator[Plot]:
    """The variant's blocks on the first dataset."""
    dataset = results.datasets[0]
    if VARIANT not in results.methods or not (geometry := results.kept(dataset, VARIANT)):
        return
    height, width = geometry["working_shape"]
    queries, gallery = geometry["query_pixels"], geometry["gallery_pixels"]
    middle = np.argmin(np.abs(_centres(queries, width) - [[width / 2], [height / 2]]).sum(axis=0))
    window = geometry["gallery_windows"][middle]
    near = gallery[window[window != OUTSIDE]]

    figure = new_figure(columns=2, height=3.3)
    left, right = figure.subplots(1, 2, sharey=True)
    _draw_blocks(left, queries, queries[[middle]], width, "C0", "one block")
    _draw_blocks(right, gallery, near, width, "C1", f"the {len(near)} it is compared with")
    left.set(title=f"Query: {len(queries)} blocks", ylabel="Pixel row")
    right.set(title=f"Gallery: {len(gallery)} blocks per image")
    for axes in (left, right):
        axes.set(xlim=(0, width), ylim=(height, 0), aspect="equal", xlabel="Pixel column")
        axes.grid(False)
        axes.spines[:].set_visible(True)
    figure.legend(loc="outside lower center", ncols=2)
    caption = (
        f"The blocks that {results.label(VARIANT)} cuts from {dataset}, at {height}×{width} "
        "pixels; dots mark their centres. "
        "A query block is matched with the nearest gallery block in a window around its position."
    )
    yield Plot("block_grid", figure, caption)


def _denoised(results: StudyResults, dataset: str, condition: str) -> dict[str, np.ndarray]:
    """Return one image as given and from each denoiser, by title."""
    images = {}
    for method in results.methods:
        if kept := results.kept(dataset, method, condition):
            images["Given"] = kept["given"]
            images[results.label(method)] = kept["denoised"]
    return images


def _centres(pixels: np.ndarray, width: int) -> np.ndarray:
    """x and y of each block."""
    return np.mean(np.divmod(pixels, width)[::-1], axis=2) + 0.5


def _draw_blocks(
    axes: Axes, pixels: np.ndarray, marked: np.ndarray, width: int, colour: str, label: str
) -> None:
    axes.plot(*_centres(pixels, width), "o", markersize=1.2, color="0.6")
    axes.plot(*_centres(marked, width), "o", markersize=3, color=colour, label=label)
    top, left = divmod(marked.min(), width)
    bottom, right = divmod(marked.max(), width)
    size = (right + 1 - left, bottom + 1 - top)
    axes.add_patch(Rectangle((left, top), *size, facecolor=(colour, 0.12), edgecolor=colour))
