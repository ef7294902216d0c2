import numpy as np
import pytest
from scipy import linalg, stats
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from samefold import BSDR
from samefold.methods.bayes import hinge, immbpfa, priors
from samefold.methods.bayes.bsdr import truncate
from samefold.methods.bayes.dpmnl import SoftmaxExpert
from samefold.methods.bayes.engine import Schedule, run_chain, split_rhat
from samefold.methods.bayes.lda_axes import DiscriminantAxes
from samefold.methods.bayes.partition import Partition


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def partition():
    """With six columns: a tall cluster, an empty one and a wide one."""
    return Partition(np.repeat([0, 2], [20, 3]), 3)


def test_weights_are_centred_on_weighted_least_squares(rng, partition):
    X, targets, variances = rng.normal(size=(23, 6)), rng.normal(size=(23, 2)), rng.random((23, 2))
    _, means = hinge.draw_weights(X, 2.0, hinge.Observations(targets, variances, 0), partition, rng)
    prior = np.diag([2.0] * 6 + [1 / hinge.INTERCEPT_VARIANCE])
    for cluster, output in np.ndindex(3, 2):
        own = partition.labels == cluster
        F = np.column_stack([X, np.ones(23)])[own]
        weighted = F.T / variances[own, output]
        expected = np.linalg.solve(prior + weighted @ F, weighted @ targets[own, output])
        np.testing.assert_allclose(means[cluster, :, output], expected, atol=1e-9)


def test_ridge_gains(rng, partition):
    X = rng.normal(size=(23, 6))
    gains = partition.ridge_gains(X, 0.3)
    for own in partition.slices():
        expected = X[own] @ np.linalg.inv(X[own].T @ X[own] + 0.3 * np.eye(6))
        np.testing.assert_allclose(gains[own], expected, atol=1e-10)


def test_dpmnl_gradient_matches_finite_differences(rng, partition):
    expert = SoftmaxExpert(rng.normal(size=(23, 6)), np.arange(23) % 3, 0.4, rng)
    expert.assign(partition)
    weights = rng.normal(size=(3, 7, 3)) / 3
    differences = np.empty_like(weights)
    for index in np.ndindex(weights.shape):
        step = np.zeros_like(weights)
        step[index] = 1e-6
        rise = expert.evaluate(weights + step)[1] - expert.evaluate(weights - step)[1]
        differences[index] = rise.sum() / 2e-6
    np.testing.assert_allclose(expert.evaluate(weights)[2], differences, atol=1e-5)


@pytest.mark.parametrize("load", [load_wine, load_breast_cancer])
@pytest.mark.parametrize(("n_components", "sigma"), [(1, 0.1), (5, 0.1), (2, 1.0)])
def test_bsdr_bound_never_falls(load, n_components, sigma):
    model = BSDR(n_components=n_components, sigma=sigma, tol=1e-15, random_state=0)
    bounds = model.fit(*load(return_X_y=True)).bounds_
    assert len(bounds) > 20
    assert np.diff(bounds).min() > -1e-7
    assert bounds[-1] > bounds[0] + 1


def test_truncated_scores_match_rejection_sampling(rng):
    scores = np.array([[0.3, 1.0, -0.5, 0.8]])
    draws = scores + rng.standard_normal((200_000, 4))
    wins = draws.argmax(axis=1) == 0
    mass, mean = truncate(scores, np.array([0]))
    assert mass[0] == pytest.approx(wins.mean(), abs=0.003)
    np.testing.assert_allclose(mean[0], draws[wins].mean(axis=0), atol=0.02)


def test_immbpfa_recovers_a_planted_model(rng):
    """Two clusters of two and three factors, from a start with a fifth of the rows misplaced."""
    truth, latent = np.repeat([0, 1], 250), rng.normal(size=(500, 3))
    loadings, centres = rng.normal(size=(2, 3, 20)), rng.normal(size=(2, 20))
    loadings[0, 2] = 0
    X = centres[truth] + np.einsum("nk,nkd->nd", latent, loadings[truth])
    X += 0.3 * rng.normal(size=X.shape)
    codes = (latent[np.arange(500), truth] > 0).astype(int)
    start = Partition(np.where(rng.random(500) < 0.2, 1 - truth, truth), 2)
    prior = priors.derive_prior(X, start, 0.01, 20)
    model = immbpfa.FactorAnalyser(X, hinge.class_signs(codes), 6, prior, 1.0, 1.0, rng)
    chain = run_chain(model, model, start, Schedule(400, 1, 1, 1), rng)

    assert np.mean(chain.labels == truth) > 0.99
    np.testing.assert_allclose(model.psi**-0.5, 0.3, rtol=0.15)
    for found, planted, count in zip(model.loadings[:, :-1], loadings, (2, 3), strict=True):
        _, strengths, axes = np.linalg.svd(found)
        assert (strengths > 0.5).sum() == count
        assert linalg.subspace_angles(axes[:count].T, planted[:count].T).max() < 0.1
    lines = chain.draws[0]["coefficients"][truth, :, 0]
    assert np.mean(((lines[:, :-1] * X).sum(axis=1) + lines[:, -1] > 0) == codes) > 0.93

    exact = [
        stats.multivariate_normal(own[-1], own[:-1].T @ own[:-1] + np.eye(20) / psi).logpdf(X)
        for own, psi in zip(model.loadings, model.psi, strict=True)
    ]
    assert np.ptp(immbpfa.log_marginals(chain.draws[0], X) - exact) < 1e-6


@pytest.mark.parametrize("n_classes", [2, 4])
def test_discriminant_axes_span_those_of_lda(rng, n_classes):
    y = np.arange(2000) % n_classes
    X = rng.normal(size=(2000, 6)) @ rng.normal(size=(6, 6)) + rng.normal(size=(4, 6))[y]
    projected = DiscriminantAxes().fit_transform(np.column_stack([X, np.ones(2000)]), y)
    np.testing.assert_allclose(projected.T @ projected / 2000, np.eye(n_classes - 1), atol=1e-8)
    expected = LinearDiscriminantAnalysis().fit_transform(X, y)
    assert linalg.subspace_angles(projected, expected).max() < 0.05


def test_rhat_tells_agreeing_chains_from_others(rng):
    chains = rng.normal(size=(4, 400))
    assert split_rhat(chains) == pytest.approx(1, abs=0.02)
    assert split_rhat(chains + np.arange(4)[:, None]) > 1.4
    assert split_rhat(chains + np.linspace(0, 5, 400)) > 1.3


def test_stacking_drops_a_useless_candidate(rng):
    codes = rng.integers(2, size=300)
    good, guess = 0.05 + 0.9 * np.eye(2)[codes], rng.dirichlet([1, 1], 300)
    assert priors.stacking_weights(np.array([guess, good]), codes).tolist() == [0, 1]
