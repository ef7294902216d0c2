"""The samplers against posteriors found by enumeration.

Four rows and three clusters give 81 assignments. Each is weighted by its stick-breaking
probability, its clusters' Student densities, and its experts' likelihood averaged over the prior.
"""

from functools import cache
from itertools import combinations, product

import numpy as np
import pytest
from scipy import special, stats

from samefold.methods.bayes import engine, experts, gates, hinge
from samefold.methods.bayes.dpmnl import SoftmaxExpert
from samefold.methods.bayes.partition import Partition

X = np.array([[-1.0, 0.3], [-0.4, -0.8], [0.6, 0.9], [1.2, -0.2]])
CODES = np.array([0, 1, 2, 0])
SIGNS = 2 * np.eye(3)[CODES] - 1
COVARIANCE = np.array([[1.0, 0.3], [0.3, 0.6]])
CLUSTERS, LATENT, C, PRECISION, STRENGTH, CONCENTRATION = 3, 3, 0.5, 0.7, 4.0, 1.5
INTERCEPT_VARIANCE, WEIGHT_PRECISION = 1.0, 2.0
PAIRS = list(combinations(range(4), 2))
LIMIT = 4.0  # standard errors


@pytest.fixture(autouse=True)
def narrow_priors(monkeypatch):
    """So that draws from the prior cover the posterior."""
    monkeypatch.setattr(hinge, "INTERCEPT_VARIANCE", INTERCEPT_VARIANCE)
    monkeypatch.setattr("samefold.methods.bayes.dpmnl.INTERCEPT_VARIANCE", INTERCEPT_VARIANCE)
    monkeypatch.setattr(experts, "LATENT_WEIGHT_PRECISION", WEIGHT_PRECISION)


def student_evidence(rows, covariance):
    width = rows.shape[1]
    weight, freedom, mean, scatter = 0.1, 2 + STRENGTH, np.zeros(width), STRENGTH * covariance
    evidence = 1.0
    for row in rows:
        shape = scatter * (weight + 1) / (weight * freedom)
        evidence *= stats.multivariate_t(mean, shape, freedom).pdf(row)
        scatter = scatter + weight / (weight + 1) * np.outer(row - mean, row - mean)
        mean, weight, freedom = (weight * mean + row) / (weight + 1), weight + 1, freedom + 1
    return evidence


def gate_evidence(model, rows):
    if model != "dpmnl":
        return student_evidence(rows, COVARIANCE)
    return np.prod([student_evidence(rows[:, [j]], COVARIANCE[j, [[j]]]) for j in range(2)])


def prior_log_likelihoods(model, draws=300_000):
    normal = np.random.default_rng(0).standard_normal
    if model == "immldp":
        latent = X @ normal((draws, 2, LATENT)) / np.sqrt(PRECISION) + normal((draws, 4, LATENT))
        scores = latent @ normal((draws, LATENT, 3)) / np.sqrt(WEIGHT_PRECISION)
    else:
        scores = X @ normal((draws, 2, 3)) / np.sqrt(PRECISION)
    scores += np.sqrt(INTERCEPT_VARIANCE) * normal((draws, 1, 3))
    if model == "dpmnl":
        return special.log_softmax(scores, axis=2)[:, range(4), CODES]
    return -2 * C * np.maximum(1 - SIGNS * scores, 0).sum(axis=2)


@cache
def enumerated(model):
    """The posterior means of what `statistics` computes."""
    fits, evidence, mean_fits = prior_log_likelihoods(model), {(): 1.0}, {(): 0.0}
    for members in (m for size in range(1, 5) for m in combinations(range(4), size)):
        fit = fits[:, members].sum(axis=1)
        evidence[members] = np.exp(fit).mean() * gate_evidence(model, X[list(members)])
        mean_fits[members] = np.average(fit, weights=np.exp(fit))
    weights, values = [], []
    for labels in map(np.array, product(range(CLUSTERS), repeat=4)):
        parts = [tuple(np.flatnonzero(labels == t)) for t in range(CLUSTERS)]
        sticks = [
            special.beta(1 + sum(labels == t), CONCENTRATION + sum(labels > t))
            for t in range(CLUSTERS - 1)
        ]
        weights.append(np.prod(sticks) * np.prod([evidence[part] for part in parts]))
        values.append(statistics(labels, sum(mean_fits[part] for part in parts) / 4))
    return np.average(values, axis=0, weights=weights)


def statistics(labels, log_likelihood):
    return [*(labels[i] == labels[j] for i, j in PAIRS), np.mean(labels == 0), log_likelihood]


def largest_error(model, sweeps):
    """In standard errors, which come from the means of 25 batches."""
    rng, visited = np.random.default_rng(1), []
    kind = gates.DiagonalGate if model == "dpmnl" else gates.WishartGate

    class Watched(kind):
        def reassign(self, partition, expert):
            visited.append(partition.labels)
            return super().reassign(partition, expert)

    expert = {
        "immldp": lambda: experts.ProjectionExpert(X, SIGNS, LATENT, PRECISION, C, rng),
        "isvm": lambda: experts.MarginExpert(X, SIGNS, PRECISION, C, rng),
        "dpmnl": lambda: SoftmaxExpert(X, CODES, PRECISION, rng),
    }[model]()
    gate = Watched(X, COVARIANCE, STRENGTH, CONCENTRATION, rng)
    schedule = engine.Schedule(burn_in=0, n_draws=1, thin=sweeps + 51, reassign_every=1)
    chain = engine.run_chain(gate, expert, Partition(np.zeros(4, int), CLUSTERS), schedule, rng)
    values = list(map(statistics, visited, chain.trace["log_likelihood"]))[50:]
    batches = np.reshape(values, (25, sweeps // 25, -1)).mean(axis=1)
    errors = (batches.mean(axis=0) - enumerated(model)) / (batches.std(axis=0, ddof=1) / 5 + 1e-9)
    return np.abs(errors).max()


@pytest.mark.parametrize(("model", "sweeps"), [("immldp", 8000), ("isvm", 8000), ("dpmnl", 3000)])
def test_sampler_matches_enumeration(model, sweeps):
    assert largest_error(model, sweeps) < LIMIT


@pytest.mark.parametrize("model", ["immldp", "isvm"])
@pytest.mark.parametrize(
    ("module", "name", "spoil"),
    [
        (hinge, "log_likelihoods", lambda f: lambda *given: 2 * f(*given)),
        (hinge, "draw_scales", lambda f: lambda gaps, rng: f(gaps / 2, rng)),
        (engine, "draw_log_shares", lambda f: lambda sizes, *rest: f(0 * sizes, *rest)),
    ],
    ids=["assignments", "scales", "sticks"],
)
def test_a_broken_conditional_is_noticed(model, module, name, spoil, monkeypatch):
    monkeypatch.setattr(module, name, spoil(getattr(module, name)))
    assert largest_error(model, 1500) > LIMIT


@pytest.mark.parametrize("gap", [0.0, 1e-17, 0.3, 20.0])
def test_scales_have_their_distribution(gap):
    scales = hinge.draw_scales(np.full(4000, gap), np.random.default_rng(0))
    exact = stats.chi2(1) if gap < 1e-9 else stats.recipinvgauss(1 / gap)
    assert stats.kstest(scales, exact.cdf).pvalue > 0.01


@pytest.mark.parametrize("model", ["immldp", "dpmnl"])
def test_gates_place_new_rows_by_the_ratio_of_evidences(model):
    kind = gates.DiagonalGate if model == "dpmnl" else gates.WishartGate
    partition, new = Partition(np.array([0, 1, 0, 0]), 2), np.array([[0.5, 2.0], [-3.0, 0.1]])
    draw = kind(X, COVARIANCE, STRENGTH, 1.0, None).summary(partition) | {"size": partition.sizes}
    expected = [
        [gate_evidence(model, np.vstack([own, row])) / gate_evidence(model, own) for row in new]
        for own in (X[[0, 2, 3]], X[[1]])
    ]
    assert np.ptp(kind.log_predictive(draw, new) - np.log(expected)) < 1e-9
