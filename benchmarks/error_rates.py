"""How often the test calls equal methods different, and how often it finds a true gap.

Each trial draws new data and fits real learners on Samefold's splits; simulation/ has both. The
peer is the test that takes its variance from the splits alone.

Run: python benchmarks/error_rates.py [trials]
"""

import sys
from collections.abc import Iterator

import numpy as np
from common import print_table
from simulation.learners import LEARNERS
from simulation.problems import FOR_POWER, REPORTED, SCHEMES, Problem
from simulation.trials import METRICS, Outcome, simulate

from samefold.report.statistics.estimates import ALPHA, holm

FAMILY_SIZES = (2, 8, 15)
ALIKE = [1.0] * max(FAMILY_SIZES)
MIXES = (*LEARNERS, "mixed")
LIMIT = 0.06
POWER_SCHEMES = ["5 folds", "5 folds × 2", "half × 4", "10 folds × 10"]
POWER_STRENGTHS = [1.0, 1.0, 1.5]  # of each learner's two equal methods, and its better one


def line_ups(mix: str, size: int, per_learner: int) -> np.ndarray:
    """Sets of methods to compare. Averaging over several lowers the Monte Carlo error."""
    methods = np.arange(len(LEARNERS) * per_learner).reshape(len(LEARNERS), per_learner)
    rng = np.random.default_rng(0)
    if mix != "mixed":
        return np.array([rng.permutation(methods[MIXES.index(mix)])[:size] for _ in range(30)])
    return np.array(
        [rng.permutation(rng.permuted(methods, axis=1)).T.flat[:size] for _ in range(30)]
    )


def false_alarms(outcome: Outcome) -> np.ndarray:
    """By test, trial, metric, mix and size: the share of line-ups with any pair called different.

    Holm's procedure rejects something exactly when its first step does.
    """
    per_learner = outcome.means.shape[-1] // len(LEARNERS)
    p = np.array(outcome.p_values(np.zeros(1)))
    rates = np.empty((*p.shape[:3], len(MIXES), len(FAMILY_SIZES)))
    for row, mix in enumerate(MIXES):
        for column, size in enumerate(FAMILY_SIZES):
            sets = line_ups(mix, size, per_learner)
            first, second = np.triu_indices(sets.shape[1], 1)
            least = p[..., sets[:, first], sets[:, second]].min(axis=-1)
            rates[..., row, column] = np.mean(least < ALPHA / len(first), axis=-1)
    return rates


def gaps_found(outcome: Outcome) -> tuple[np.ndarray, np.ndarray]:
    """By test, trial and metric, the share of seven equal rivals told from a better method.

    The rivals mix all learners, and each learner gives the better method in turn. The second array
    has each metric's mean gap.
    """
    true = outcome.means.mean(axis=0).reshape(len(METRICS), len(LEARNERS), -1)
    gaps = np.zeros_like(true)
    gaps[..., -1] = true[..., -1] - true[..., :-1].mean(axis=-1)
    p = np.array(outcome.p_values(gaps.reshape(len(METRICS), -1)))
    methods = np.arange(true[0].size).reshape(len(LEARNERS), -1)
    first, second = np.triu_indices(8, 1)
    found = np.zeros(p.shape[:3])
    for own in methods:
        line_up = np.append(own[-1], np.setdiff1d(methods[:, :-1], own[0]))
        for index in np.ndindex(found.shape):
            adjusted, _ = holm(p[index][line_up[first], line_up[second]])
            found[index] += np.mean(adjusted[first == 0] < ALPHA) / len(methods)
    return found, gaps[..., -1].mean(axis=-1)


def print_false_alarms(title: str, alarms: dict[str, np.ndarray]) -> None:
    """`alarms` has `false_alarms` for each scheme, stacked by problem."""
    print(f"{title}: false alarms in per cent, in the worst cell of each kind\n")
    rows, n_over, n_cells = [], 0, 0
    for scheme, outcomes in alarms.items():
        ours, peer = np.moveaxis(outcomes.mean(axis=2), 1, 0)
        error = outcomes[:, 0].std(axis=1).flat[ours.argmax()] / np.sqrt(outcomes.shape[2])
        worst = [*ours.max(axis=(0, 1, 3)), *ours.max(axis=(0, 1, 2)), error, peer.max()]
        rows.append([scheme, *(f"{100 * rate:.1f}" for rate in worst)])
        n_over, n_cells = n_over + np.sum(ours > LIMIT), n_cells + ours.size
    sizes = [f"{size} methods" for size in FAMILY_SIZES]
    print_table(["Splits", *MIXES, *sizes, "Its error", "Peer"], rows)
    print(f"{n_over} of {n_cells} cells are above {LIMIT:.0%}.\n")


def power_rows(name: str, outcomes: dict[str, Outcome]) -> Iterator[list[str]]:
    for scheme, outcome in outcomes.items():
        found, gaps = gaps_found(outcome)
        errors = found[0].std(axis=0) / np.sqrt(found.shape[1])
        row = [scheme, name]
        for gap, ours, peer, error in zip(gaps, *found.mean(axis=1), errors, strict=True):
            shares = f"{100 * ours:.0f} ± {100 * error:.0f} / {100 * peer:.1f}"
            row += [f"{100 * gap:.1f}", shares, f"{ours / peer:.1f}×"]
        yield row


def print_power(rows: list[list[str]]) -> None:
    print("True gaps found among eight methods, in per cent, as Samefold / peer\n")
    headings = [text for metric in METRICS for text in (f"Gap in {metric}", "Found", "Ratio")]
    print_table(["Splits", "Data", *headings], rows)


def alarms_of(problems: list[Problem], trials: int) -> dict[str, np.ndarray]:
    by_problem = []
    for problem in problems:
        outcomes = simulate(problem, list(SCHEMES), ALIKE, range(trials))
        by_problem.append({name: false_alarms(outcome) for name, outcome in outcomes.items()})
    return {name: np.array([alarms[name] for alarms in by_problem]) for name in SCHEMES}


def main(trials: int = 500) -> None:
    print_false_alarms("Held-out generators", alarms_of(list(REPORTED.values()), trials))
    rows: list[list[str]] = []
    for name, problem in FOR_POWER.items():
        outcomes = simulate(problem, POWER_SCHEMES, POWER_STRENGTHS, range(trials // 2))
        rows += power_rows(name, outcomes)
    print_power(rows)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
