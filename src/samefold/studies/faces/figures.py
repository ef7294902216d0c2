"""Pictures of the denoiser's work and of the blocks."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from samefold.features.blocks import OUTSIDE
from samefold.files import slug
from samefold.report.items import Plot
from samefold.report.results import StudyResults
from samefold.report.style import new_figure

Example = dict[str, np.ndarray]


def denoised_faces(results: StudyResults) -> Iterator[Plot]:
    for dataset in results.datasets:
        if not (examples := _examples(results, dataset)):
            continue
        columns = [
            (title, example[key])
            for noise, example in examples.items()
            for title, key in ((noise, "given"), ("denoised", "denoised"))
        ]
        n_faces, height, width = columns[0][1].shape[:3]
        figure = new_figure(columns=2)
        inches = min(figure.get_figwidth() / len(columns) * height / width, 1.2)
        figure.set_figheight(n_faces * inches + 0.2)
        grid = figure.subplots(n_faces, len(columns), squeeze=False)
        for column, (title, faces) in zip(grid.T, columns, strict=True):
            column[0].set_title(title, fontsize="medium", loc="center")
            for axes, face in zip(column, faces, strict=True):
                axes.imshow(face, cmap="gray", vmin=0, vmax=1, interpolation="nearest")
                axes.set_axis_off()
        caption = f"Test images of {dataset}, each beside what the learnt denoiser makes of it."
        yield Plot(f"denoised_faces_{slug(dataset)}", figure, caption)


def block_grid(results: StudyResults) -> Iterator[Plot]:
    """The blocks of the first dataset that has any."""
    found = (
        (dataset, example)
        for dataset in results.datasets
        for example in _examples(results, dataset).values()
    )
    dataset, geometry = next(found, ("", {}))
    if not geometry:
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
        f"The blocks of {dataset}, at {height}×{width} pixels; dots mark their centres. "
        "A query block is matched with the nearest gallery block in a window around its position."
    )
    yield Plot("block_grid", figure, caption)


def _examples(results: StudyResults, dataset: str) -> dict[str, Example]:
    """For each noise, what was kept under the first condition that has it."""
    first_conditions: dict[str, str] = {}
    for condition in results.conditions:
        first_conditions.setdefault(condition.partition(",")[0], condition)
    return {
        noise.replace("salt_pepper", "salt & pepper").replace("gaussian", "Gaussian"): kept
        for noise, condition in first_conditions.items()
        for method in reversed(results.methods)  # so that the first method's example stays
        if "denoised" in (kept := results.kept(dataset, method, condition))
    }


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
