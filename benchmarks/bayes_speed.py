"""iMMLDP against a textbook sampler of the same model, and its growth with the rows."""

import tracemalloc
from functools import partial

import numpy as np
from bayes_textbook import TextbookSampler
from common import cpu_seconds, print_table
from threadpoolctl import threadpool_limits

from samefold import InfiniteMMLDP
from samefold.datasets.sources import aircraft
from samefold.features.hrrp import power_spectra
from samefold.features.noise import add_noise

SCHEDULE = {"n_components": 5, "n_chains": 6, "burn_in": 20, "n_draws": 3, "thin": 3}
ours = partial(InfiniteMMLDP, max_clusters=10, random_state=0, **SCHEDULE)


def against_textbook():
    data = aircraft.load()
    train, y = data.extras["split"] == "train", data.class_codes()
    for noise, echoes in {
        "none": data.X,
        "5 dB": add_noise(data.X, "snr", 5, random_state=0),
    }.items():
        X, seconds = power_spectra(echoes), []
        for name, model in {
            "Textbook, clusters every sweep": TextbookSampler(10, **SCHEDULE, seed=0),
            "Samefold, clusters every sweep": ours(reassign_every=1),
            "Samefold, clusters every third sweep (default)": ours(),
        }.items():
            seconds.append(cpu_seconds(partial(model.fit, X[train], y[train]), 3 if seconds else 1))
            accuracy = 100 * np.mean(model.predict(X[~train]) == y[~train])
            speed_up = f"{seconds[0] / seconds[-1]:.1f}×"
            yield noise, name, f"{accuracy:.1f}", f"{seconds[-1]:.2f}", speed_up


def growth():
    rng = np.random.default_rng(0)
    for n in (2_000, 5_000, 10_000, 20_000):
        y, X = np.arange(n) % 3, np.empty((n, aircraft.CELLS // 2 + 1))
        for code, target in enumerate(aircraft.TARGETS):
            aspects, elevations = rng.uniform([0, 3], [90, 12], (np.sum(y == code), 2)).T
            X[y == code] = power_spectra(aircraft.echoes(target, aspects, elevations, rng))
        fit = partial(ours(n_chains=2).fit, X, y)
        seconds = cpu_seconds(fit)
        tracemalloc.start()
        fit()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        yield (
            n,
            f"{seconds:.2f}",
            f"{1e6 * seconds / n:.0f}",
            f"{peak / 1e6:.0f}",
            f"{peak / n:.0f}",
        )


if __name__ == "__main__":
    ours().fit(np.eye(40), np.arange(40) % 3)  # compiles, or loads compiled code
    with threadpool_limits(1):
        print(f"A whole fit to 600 simulated profiles; 10 clusters, {SCHEDULE}.\n")
        print_table(["Noise", "Sampler", "Accuracy (%)", "CPU s", "Speed-up"], against_textbook())
        print("The same model with two chains, on more profiles.\n")
        print_table(["Rows", "CPU s", "µs per row", "Peak MB", "Bytes per row"], growth())
