"""What the simulated radar data look like."""

from collections.abc import Iterator

import numpy as np

from samefold.datasets.sources import aircraft
from samefold.features.hrrp import power_spectra
from samefold.report.items import Plot
from samefold.report.results import StudyResults
from samefold.report.style import new_figure

ASPECTS = np.array([10.0, 60.0])


def example_profiles(results: StudyResults) -> Iterator[Plot]:
    figure = new_figure(columns=2, height=3.6)
    panels = figure.subplots(2, len(aircraft.TARGETS), sharex="row", sharey="row")
    rng = np.random.default_rng(0)
    metres = aircraft.CELL_METRES * np.arange(aircraft.CELLS)
    for (upper, lower), target in zip(panels.T, aircraft.TARGETS, strict=True):
        echoes = aircraft.echoes(target, ASPECTS, np.full(len(ASPECTS), 5.0), rng)
        for aspect, echo, spectrum in zip(ASPECTS, echoes, power_spectra(echoes), strict=True):
            style = {"marker": "", "linestyle": "-", "linewidth": 0.7}
            upper.plot(metres, np.abs(echo) / np.linalg.norm(echo), label=f"{aspect:.0f}°", **style)
            lower.semilogy(spectrum, **style)
        upper.set(title=target.capitalize(), xlabel="Range (m)")
        lower.set_xlabel("Frequency bin")
    panels[0, 0].set_ylabel("Amplitude at unit length")
    panels[1, 0].set(ylabel="Power", ylim=(1e-4, 1e2))
    panels[0, -1].legend(title="Aspect")
    caption = (
        "Simulated range profiles (above), and the power spectra that the methods see (below)."
    )
    yield Plot("example_profiles", figure, caption)
