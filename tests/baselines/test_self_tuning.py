"""The forest, boosting and the network, which choose their own settings."""

import numpy as np
import pytest
from lightgbm import Booster
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.tree import DecisionTreeClassifier

from samefold.methods.baselines import forest, mlp, trees
from samefold.methods.baselines.boosting import Boosting
from samefold.methods.baselines.forest import RandomForest
from samefold.methods.baselines.majority import Majority
from samefold.methods.baselines.mlp import Perceptron
from samefold.methods.baselines.validation import Judge
from samefold.methods.outputs import Criterion

pytestmark = pytest.mark.filterwarnings("ignore:.* still improving")
each_model = pytest.mark.parametrize(
    "model",
    [RandomForest(30), Boosting(), Perceptron((20,), max_epochs=200)],
    ids=["forest", "boosting", "mlp"],
)


def test_a_tree_cut_short_votes_as_one_grown_so(problem):
    X, y, X_test = problem(n_classes=4)
    X, X_test, limits = X[:, :1], X_test[:, :1], [40, 10, 2]  # one feature leaves no tied splits
    full = trees.as_arrays(DecisionTreeClassifier().fit(X, y))
    for limit, votes in zip(limits, trees.vote(full, X_test, 4, limits), strict=True):
        expected = DecisionTreeClassifier(min_samples_split=limit).fit(X, y).predict_proba(X_test)
        np.testing.assert_allclose(votes, expected, atol=1e-6)


def test_out_of_bag_votes_do_not_know_the_labels(monkeypatch):
    monkeypatch.setattr(trees, "BATCH_VALUES", 500)
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(300, 4)), rng.integers(2, size=300)
    grown, unseen = trees.grow(X, y, 30, 2, seed=0)
    assert np.mean(trees.vote(grown, X, 2, [2])[0].argmax(axis=1) == y) > 0.98
    assert np.mean(trees.vote(grown, X, 2, [2], unseen)[0].argmax(axis=1) == y) < 0.6


@each_model
@pytest.mark.parametrize("keyword", ["groups", "order"])
def test_copies_of_a_row_do_not_flatter_the_validation(model, keyword):
    rng = np.random.default_rng(0)
    copies = np.repeat(np.arange(80), 4)
    X, y = rng.normal(size=(80, 30))[copies], rng.integers(2, size=80)[copies]
    seen = []

    def accuracy(codes, labels):
        seen.append(np.mean(codes == labels))
        return seen[-1]

    clone(model).fit(X, y, criterion=Criterion("labels", accuracy), **{keyword: copies})
    assert max(seen) < 0.75
    clone(model).fit(X, y, criterion=Criterion("labels", accuracy))
    assert max(seen) > 0.9


@each_model
def test_the_criterion_chooses_and_the_seed_repeats(problem, model):
    X, y, X_test = problem()

    def probabilities(sign):
        criterion = Criterion("probabilities", lambda codes, found: sign * found.max(axis=1).mean())
        return clone(model).fit(X, y, criterion=criterion).predict_proba(X_test)

    bold, timid = probabilities(1), probabilities(-1)
    assert bold.max(axis=1).mean() > timid.max(axis=1).mean() + 0.05
    np.testing.assert_array_equal(probabilities(-1), timid)


@each_model
@pytest.mark.parametrize("smallest", [1, 2])
def test_many_classes_and_a_tiny_one(model, smallest, monkeypatch):
    monkeypatch.setattr(forest, "PILOT_ROWS", 100)
    rng = np.random.default_rng(0)
    y = np.repeat(np.arange(25), [smallest] + [8] * 24)
    seen, unseen = rng.normal(size=(25, 10))[y] + 0.1 * rng.normal(size=(2, len(y), 10))
    assert clone(model).fit(seen, y).score(unseen, y) > 0.93


def test_early_stopping_takes_the_best_stage_and_waits_no_longer():
    truth = np.array([0, 1])
    run = iter(np.array([[p, 1 - p], [1 - p, p]]) for p in [0.4, 0.6, 0.9, 0.8, 0.7, 0.99])
    outcome = Judge(truth, None).stop_early([run], patience=2)
    assert (outcome.n_stages, outcome.was_cut_short, len(list(run))) == (3, False, 1)


@pytest.mark.parametrize("n_classes", [2, 3])
def test_boostings_stages_and_probabilities_are_lightgbms(problem, n_classes):
    X, y, X_test = problem(n_classes=n_classes)
    model = Boosting().fit(X, y)
    expected = Booster(model_str=model.model_).predict(X_test).reshape(len(X_test), -1)
    np.testing.assert_allclose(model.predict_proba(X_test)[:, -1], expected[:, -1])

    booster = model._start(X[:100], y[:100], 4, 0)
    stages = model._stages(X, y, (np.arange(100), np.arange(100, 150)), 4, 0)
    for _ in range(20):
        booster.update()
    next(stages)
    np.testing.assert_allclose(next(stages)[:, -1], booster.predict(X[100:]).reshape(50, -1)[:, -1])


@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_networks_probabilities_are_scikit_learns(problem, n_classes):
    X, y, X_test = problem(n_classes=n_classes)
    network = MLPClassifier((9, 5), random_state=0)
    layers = next(mlp._stages(network, X, y, passes=3))
    np.testing.assert_allclose(mlp._probabilities(layers, X_test), network.predict_proba(X_test))


@pytest.mark.parametrize(
    "model", [Boosting(learning_rate=0.01, max_rounds=20), Perceptron(max_epochs=3)], ids=repr
)
def test_too_few_steps_are_reported(problem, model):
    with pytest.warns(ConvergenceWarning):
        model.fit(*problem()[:2])


def test_the_loss_curve_falls_over_the_epochs(problem):
    model = Perceptron((20,)).fit(*problem()[:2])
    assert model.loss_curve_[-1] < 0.8 * model.loss_curve_[0]


def test_majority_is_scikit_learns_dummy(problem):
    X, y, X_test = problem()
    expected = DummyClassifier().fit(X, y).predict_proba(X_test)
    np.testing.assert_allclose(Majority().fit(X, y).predict_proba(X_test), expected)
