"""The loss at each iteration, for estimators that have `loss_curve_`."""

from collections.abc import Iterator

import numpy as np

from samefold.report.figures.drawing import Drawing, condition_note, line_looks
from samefold.report.figures.lines import Line, Panel, line_drawings, line_numbers
from samefold.report.rankings import Rankings


def convergence_plots(rankings: Rankings) -> Iterator[Drawing]:
    results, panels = rankings.results, []
    for dataset in results.datasets:
        lines = {}
        for method in results.methods:
            losses = results.loss_curve(dataset, method)
            if losses is not None and losses.ndim == 1 and np.isfinite(losses).sum() > 1:
                finite = np.where(np.isfinite(losses), losses, np.nan)
                lines[method] = np.arange(1, len(losses) + 1), finite
        if lines:
            panels.append(Panel(dataset, lines))
    if not panels:
        return
    looks = line_looks(rankings, [method for panel in panels for method in panel.lines])
    numbers = line_numbers(panels, "iteration", "loss").astype({"iteration": int})
    caption = f"Training loss in the final fit on the first split{condition_note(rankings)}."
    heading = "Loss"
    if len(looks) > 1:
        panels = [Panel(p.title, {m: _scaled(line) for m, line in p.lines.items()}) for p in panels]
        caption += " Methods differ in their losses, so each is scaled to run from 0 to 1."
        heading = "Loss (scaled)"
    yield from line_drawings("convergence", panels, looks, ("Iteration", heading), caption, numbers)


def _scaled(line: Line) -> Line:
    iterations, losses = line
    least, greatest = np.nanmin(losses), np.nanmax(losses)
    return iterations, (losses - least) / (greatest - least or 1)
