"""The samplers against posteriors found by enumeration.

Four rows and three clusters give 81 assignments. Each is weighted by its stick-breaking
probability, its clusters' Student densities, and its experts' likelihood averaged over the prior.
"""

from functools import cache
from itertools import combinations, product

import numpy as np
import pytest
from scipy import special, stats

from samefold.methods.bayes import engine, experts, gates, hinge, immbpfa, split_merge
from samefold.methods.bayes.collapsed import CollapsedGaussians
from samefold.methods.bayes.dpmnl import SoftmaxExpert
from samefold.methods.bayes.partition import Partition
from samefold.methods.bayes.priors import Prior

X = np.array([[-1.0, 0.3], [-0.4, -0.8], [0.6, 0.9], [1.2, -0.2]])
CODES = np.array([0, 1, 2, 0])
SIGNS = 2 * np.eye(3)[CODES] - 1
COVARIANCE = np.array([[1.0, 0.3], [0.3, 0.6]])
CLUSTERS, LATENT, C, PRECISION, STRENGTH, CONCENTRATION = 3, 3, 0.5, 0.7, 4.0, 1.5
INTERCEPT_VARIANCE, WEIGHT_PRECISION = 1.0, 2.0
VARIANCE = 5.0  # sets the priors of the factor analysers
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
    if model == "immbpfa":
        return 1.0  # it has no closed form, and is averaged with the expert's
    if model != "dpmnl":
        return student_evidence(rows, COVARIANCE)
    return np.prod([student_evidence(rows[:, [j]], COVARIANCE[j, [[j]]]) for j in range(2)])


def factor_analysers(rng, draws):
    """Draws from the prior: each row's log density, and its factors given the row."""
    used = rng.random((draws, LATENT, 1)) < 1 / LATENT
    H = used * rng.normal(0, np.sqrt(immbpfa.LOADING_SHARE * VARIANCE), (draws, LATENT, 2))
    centred = X - rng.normal(0, np.sqrt(X.var(axis=0).mean() + VARIANCE), (draws, 1, 2))
    shape = 1 + immbpfa.NOISE_STRENGTH
    noise = shape * immbpfa.NOISE_SHARE * VARIANCE / rng.gamma(shape, size=(draws, 1, 1))
    inverse = np.linalg.inv(H.mT @ H + noise * np.eye(2))
    squares = (centred @ inverse * centred).sum(axis=2)
    latent = rng.normal(size=(draws, 4, LATENT))
    errors = centred - latent @ H - np.sqrt(noise) * rng.normal(size=centred.shape)
    return (np.linalg.slogdet(inverse)[1][:, None] - squares) / 2, latent + errors @ inverse @ H.mT


def prior_draws(model, draws=300_000):
    """For each draw and row, the label's log-likelihood and any sampled part of the gate's."""
    rng = np.random.default_rng(0)
    normal, densities = rng.standard_normal, np.zeros((draws, 4))
    if model == "immbpfa":
        densities, latent = factor_analysers(rng, draws)
        scores = latent @ normal((draws, LATENT, 3)) * np.sqrt(2 * VARIANCE / (PRECISION * LATENT))
    elif model == "immldp":
        latent = X @ normal((draws, 2, LATENT)) / np.sqrt(PRECISION) + normal((draws, 4, LATENT))
        scores = latent @ normal((draws, LATENT, 3)) / np.sqrt(WEIGHT_PRECISION)
    else:
        scores = X @ normal((draws, 2, 3)) / np.sqrt(PRECISION)
    scores += np.sqrt(INTERCEPT_VARIANCE) * normal((draws, 1, 3))
    if model == "dpmnl":
        return special.log_softmax(scores, axis=2)[:, range(4), CODES], densities
    return -2 * C * np.maximum(1 - SIGNS * scores, 0).sum(axis=2), densities


@cache
def enumerated(model):
    """The posterior means of what `statistics` computes."""
    (fits, densities), evidence, mean_fits = prior_draws(model), {(): 1.0}, {(): 0.0}
    for members in (m for size in range(1, 5) for m in combinations(range(4), size)):
        fit = fits[:, members].sum(axis=1)
        joint = np.exp(fit + densities[:, members].sum(axis=1))
        evidence[members] = joint.mean() * gate_evidence(model, X[list(members)])
        mean_fits[members] = np.average(fit, weights=joint)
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


def sampler(model, rng):
    if model == "immbpfa":
        prior = Prior(PRECISION, COVARIANCE, VARIANCE)
        return [immbpfa.FactorAnalyser(X, SIGNS, LATENT, prior, C, CONCENTRATION, rng)] * 2
    kind = gates.DiagonalGate if model == "dpmnl" else gates.WishartGate
    gate = kind(X, COVARIANCE, STRENGTH, CONCENTRATION, rng)
    if model == "dpmnl":
        return gate, SoftmaxExpert(X, CODES, PRECISION, rng)
    if model == "isvm":
        return gate, experts.MarginExpert(X, SIGNS, PRECISION, C, rng)
    return gate, experts.ProjectionExpert(X, SIGNS, LATENT, PRECISION, C, rng)


def largest_error(model, sweeps, splits=False):
    """In standard errors, which come from the means of 25 batches."""
    rng, visited = np.random.default_rng(1), []
    gate, expert = sampler(model, rng)
    if splits:
        gaussians = CollapsedGaussians(X, COVARIANCE, STRENGTH, diagonal=model == "dpmnl")
        gate = split_merge.SplitMergeGate(gate, gaussians, expert, CODES, CONCENTRATION, rng)
    reassign = gate.reassign
    gate.reassign = lambda now, expert: visited.append(now.labels) or reassign(now, expert)
    schedule = engine.Schedule(burn_in=0, n_draws=1, thin=sweeps + 51, reassign_every=1)
    chain = engine.run_chain(gate, expert, Partition(np.zeros(4, int), CLUSTERS), schedule, rng)
    values = list(map(statistics, visited, chain.trace["log_likelihood"]))[50:]
    batches = np.reshape(values, (25, sweeps // 25, -1)).mean(axis=1)
    errors = (batches.mean(axis=0) - enumerated(model)) / (batches.std(axis=0, ddof=1) / 5 + 1e-9)
    return np.abs(errors).max()


@pytest.mark.parametrize(
    ("model", "sweeps"), [("immldp", 8000), ("isvm", 8000), ("dpmnl", 3000), ("immbpfa", 6000)]
)
def test_sampler_matches_enumeration(model, sweeps):
    assert largest_error(model, sweeps) < LIMIT


@pytest.mark.parametrize("model", ["immldp", "isvm"])
@pytest.mark.parametrize(
    ("module", "name", "spoil"),
    [
        (hinge, "log_likelihoods", lambda f: lambda *given: 2 * f(*given)),
        (hinge, "draw_scales", lambda f: lambda gaps, rng: f(gaps, rng) / 4),
        (engine, "draw_log_shares", lambda f: lambda *given: f(*given)[::-1]),
    ],
    ids=["assignments", "scales", "sticks"],
)
def test_a_broken_conditional_is_noticed(model, module, name, spoil, monkeypatch):
    monkeypatch.setattr(module, name, spoil(getattr(module, name)))
    assert largest_error(model, 1500) > LIMIT


@pytest.fixture
def few_tries(monkeypatch):
    monkeypatch.setattr(split_merge, "TRIED_NUMBERS", 0)


@pytest.fixture
def only_splits_and_merges(few_tries, monkeypatch):
    """Moves of single rows would hide a fault in the moves of whole clusters."""
    monkeypatch.setattr(split_merge.SplitMergeGate, "move_rows", lambda *given: None)


@pytest.mark.parametrize("model", ["immldp", "dpmnl"])
def test_collapsed_sampler_matches_enumeration(model, few_tries):
    assert largest_error(model, 1500, splits=True) < LIMIT


def test_splits_and_merges_alone_match_enumeration(only_splits_and_merges):
    assert largest_error("isvm", 4000, splits=True) < LIMIT


def test_a_split_that_ignores_its_proposal_is_noticed(only_splits_and_merges, monkeypatch):
    allocate = CollapsedGaussians.allocate
    monkeypatch.setattr(CollapsedGaussians, "allocate", lambda *given: 0 * allocate(*given))
    assert largest_error("isvm", 1000, splits=True) > LIMIT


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
