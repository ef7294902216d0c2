"""Simulated radar echoes of three aircraft-like targets, each a set of scattering centres.

The settings follow from a C-band radar and from the sizes of common aircraft. As the aspect turns,
centres cross range cells (migration), and those that share a cell interfere (speckle).
"""

from typing import NamedTuple

import numpy as np

from samefold.datasets.dataset import Dataset

LIGHT_SPEED = 299_792_458.0
CARRIER, BANDWIDTH, CELLS = 5.5e9, 400e6, 256  # in hertz; a cell is 0.375 m
CELL_METRES = LIGHT_SPEED / (2 * BANDWIDTH)
VIBRATION = 0.002  # metres
LARGEST_SHIFT = 12.0  # metres
RECEIVER_SNR = 40.0  # decibels


class Airframe(NamedTuple):
    length: float  # metres
    span: float
    sweep: float  # of the wings, in degrees
    engines: tuple[tuple[float, float], ...]  # forward and sideways, as shares of length and span


class Segment(NamedTuple):
    """A stretch of flight. Angles are in degrees; at aspect 0 the nose points at the radar."""

    role: str
    first_aspect: float
    last_aspect: float
    elevation: float
    n_profiles: int


TARGETS = {
    "airliner": Airframe(36, 35, 25, ((-0.3, 0.07), (-0.3, -0.07), (-0.38, 0))),
    "business jet": Airframe(14.5, 16, 3, ((-0.17, 0.09), (-0.17, -0.09))),
    "turboprop": Airframe(24, 29, 7, ((0.17, 0.135), (0.17, -0.135))),
}
SEGMENTS = (
    Segment("train", 0, 45, 5, 100),
    Segment("train", 45, 90, 9, 100),
    Segment("test", 0, 30, 8, 200),
    Segment("test", 20, 50, 3, 200),
    Segment("test", 40, 70, 12, 200),
    Segment("test", 60, 90, 6, 200),
)


def load(seed: int = 0) -> Dataset:
    """600 training and 2,400 test echoes, complex, from different segments.

    Each seed gives other flights, and other scattering centres on airframes of the same sizes.
    """
    rng = np.random.default_rng(seed)
    parts, labels, roles = [], [], []
    for target in TARGETS:
        for role, first, last, elevation, count in SEGMENTS:
            aspects = np.sort(rng.uniform(first, last, count))
            elevations = elevation + rng.normal(0, 0.5, count)
            parts.append(echoes(target, aspects, elevations, rng, design=seed))
            labels += [target] * count
            roles += [role] * count
    return Dataset(np.vstack(parts), np.array(labels), extras={"split": np.array(roles)})


def echoes(
    target: str,
    aspects: np.ndarray,
    elevations: np.ndarray,
    rng: np.random.Generator,
    design: int = 0,
) -> np.ndarray:
    """(profiles, cells), each at a random range and with a random gain."""
    positions, strengths, facings, widths = _scattering_centres(target, design)
    aspect, elevation = np.radians(aspects), np.radians(elevations)
    level = np.cos(elevation)
    towards_radar = np.array([level * np.cos(aspect), level * np.sin(aspect), -np.sin(elevation)])
    ranges = -(positions @ towards_radar).T
    ranges += rng.normal(0, VIBRATION, ranges.shape)
    ranges += CELLS * CELL_METRES / 2 + rng.uniform(-1, 1, (len(ranges), 1)) * LARGEST_SHIFT
    visible = 0.2 + 0.8 * np.exp((np.cos(aspect[:, None] - facings) - 1) / widths**2)

    returns = strengths * visible * np.exp(-4j * np.pi * CARRIER * ranges / LIGHT_SPEED)
    step = np.exp(-2j * np.pi * ranges / (CELLS * CELL_METRES))  # from one frequency to the next
    spectrum = np.empty((len(ranges), CELLS), complex)
    for frequency in range(CELLS):
        spectrum[:, frequency] = returns.sum(axis=1)
        returns *= step
    clean = np.fft.ifft(spectrum * np.hamming(CELLS))
    power = np.mean(np.abs(clean) ** 2, axis=1, keepdims=True) / 10 ** (RECEIVER_SNR / 10)
    noise = np.sqrt(power / 2) * (rng.standard_normal((*clean.shape, 2)) @ [1, 1j])
    return (clean + noise) * rng.lognormal(0, 0.5, (len(clean), 1))


def _scattering_centres(target: str, design: int) -> tuple[np.ndarray, ...]:
    """Positions, amplitudes, and the direction and width in radians of each centre's lobe."""
    length, span, sweep, engines = TARGETS[target]
    rng = np.random.default_rng(len(TARGETS) * design + list(TARGETS).index(target))
    along = np.append([0.5, -0.5], rng.uniform(-0.5, 0.5, 10)) * length
    fuselage = np.column_stack([along, rng.uniform(-0.04, 0.04, (12, 2)) * length])
    out = np.append(0.5, rng.uniform(0.08, 0.5, 4)) * span
    wing = np.column_stack([0.05 * length - out * np.tan(np.radians(sweep)), out, 0.05 * out])
    tail = np.array([[-0.46 * length, 0.16 * span, 0.08 * length]])
    fin = np.array([[-0.48 * length, 0, 0.17 * length]])
    inlets = np.array([[forward * length, side * span, 0] for forward, side in engines])
    half = np.vstack([wing, tail])
    positions = np.vstack([inlets, fuselage, half, half * [1, -1, 1], fin])

    strengths = rng.lognormal(0, 0.5, len(positions))
    facings = rng.uniform(-np.pi / 4, 3 * np.pi / 4, len(positions))
    widths = rng.uniform(0.3, 1.0, len(positions))
    strengths[: len(inlets)], facings[: len(inlets)] = 3, 0  # inlets are bright from the front
    return positions, strengths, facings, widths
