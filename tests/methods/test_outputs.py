"""What the evaluation asks of every built-in estimator: scores, grids and validation."""

from importlib.util import find_spec
from inspect import signature
from pkgutil import resolve_name

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import recall_score, roc_auc_score

import samefold
from samefold.methods.baselines.majority import Majority
from samefold.methods.outputs import Criterion, output_of
from samefold.settings.loading import load_configuration

METHODS = load_configuration().settings.methods.values()
PATHS = sorted({method.estimator.path for method in METHODS} - {"sklearn.svm.SVC"})
QUICK = {"random_state": 0, "n_chains": 2, "burn_in": 4, "n_steps": 60, "image_shape": (8, 8)}
GRIDS = {"C": [10, 0.1], "n_components": [2, 5], "n_neighbors": [7, 3]}


def make(path):
    model = resolve_name(path)()
    return model.set_params(**{k: v for k, v in QUICK.items() if k in model.get_params()})


def each(wanted=lambda model: True):
    paths = [path for path in PATHS if wanted(make(path))]
    assert paths
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.rpartition(".")[2])


def images(n_classes, noise=1.0, n=72):
    """Noisy copies of a pattern for each class: rows and codes to train, then to test."""
    rng = np.random.default_rng(0)
    patterns = np.kron(rng.normal(size=(n_classes, 4, 4)), np.ones((2, 2))).reshape(n_classes, -1)
    codes = rng.permutation(2 * n) % n_classes
    X = patterns[codes] + noise * rng.normal(size=(2 * n, 64))
    return X[:n], codes[:n], X[n:], codes[n:]


def validates(model):
    return "groups" in signature(model.fit).parameters


@each(lambda model: not isinstance(model, Majority))
@pytest.mark.parametrize("n_classes", [2, 4])
def test_scores_rank_rows_and_agree_with_labels(path, n_classes):
    if path.endswith("CNN") and (n_classes == 2 or not find_spec("keras")):
        pytest.skip("the network is slow to build, and needs Keras")
    X, codes, X_test, truth = images(n_classes)
    model = make(path).fit(X, np.array(list("abcd"))[codes])
    labels, scores = model.predict(X_test), output_of(model, X_test, "scores")
    assert scores.shape == (len(X_test), n_classes)
    assert (model.classes_[scores.argmax(axis=1)] == labels).all()
    assert roc_auc_score(np.eye(n_classes)[truth], scores) > 0.85
    if hasattr(model, "predict_proba"):
        probabilities = model.predict_proba(X_test)
        assert (model.classes_[probabilities.argmax(axis=1)] == labels).all()
        np.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-6)
    else:
        assert model.decision_function(X_test).ndim == (1 if n_classes == 2 else 2)
        assert len(np.unique(scores[:, 0])) > 0.9 * len(X_test)
    assert (model.predict(X_test) == labels).all()
    np.testing.assert_array_equal(output_of(model, X_test, "scores"), scores)


@each(lambda model: hasattr(model, "predict_grid"))
@pytest.mark.parametrize("n_classes", [2, 4])
def test_a_grid_gives_the_outputs_of_separate_fits(path, n_classes):
    X, y, X_test, _ = images(n_classes)
    model = make(path)
    name = next(name for name in GRIDS if name in model.get_params())
    settings = [{name: value} for value in GRIDS[name]]
    alone = [clone(model).set_params(**setting).fit(X, y) for setting in settings]
    kinds = ["labels", "scores"] + (["probabilities"] if hasattr(model, "predict_proba") else [])
    for needs in kinds:
        outputs = model.predict_grid(X, y, X_test, settings, needs=needs)
        for output, fitted in zip(outputs, alone, strict=True):
            np.testing.assert_allclose(output, output_of(fitted, X_test, needs), atol=0.02)
    for bad in (-1, "many"):
        with pytest.raises(ValueError, match=name):
            model.predict_grid(X, y, X_test, [*settings, {name: bad}])


@each(validates)
@pytest.mark.parametrize("needs", ["labels", "scores"])
def test_validation_asks_the_criterion_about_the_latest_rows(path, needs):
    X, y, *_ = images(3)
    asked = []

    def merit(codes, output):
        assert output.shape == ((len(codes),) if needs == "labels" else (len(codes), 3))
        asked.append(codes)
        return 0.0

    model = make(path).fit(X, y, order=-np.arange(len(y)), criterion=Criterion(needs, merit))
    assert max(asked, key=len)[:10].tolist() == y[:10].tolist()
    assert not any(isinstance(value, Criterion) for value in vars(model).values())


@pytest.mark.parametrize("name", ["HybridLinearSVC", "LinearSVMTree", "UMGLSRM", "InfiniteSVM"])
def test_the_criterion_decides(name):
    rng = np.random.default_rng(0)
    X = rng.uniform(-1, 1, (900, 2))
    y = (X[:, 0] * X[:, 1] > 0).astype(int)

    def accuracy(sign):
        criterion = Criterion("labels", lambda codes, labels: sign * np.mean(codes == labels))
        model = make(f"samefold.{name}").fit(X[:300], y[:300], criterion=criterion)
        return model.score(X[300:], y[300:])

    assert accuracy(1) > accuracy(-1)


def test_pruning_by_accuracy_as_a_criterion_is_the_usual_pruning():
    X, y, X_test, _ = images(4, noise=3, n=400)
    criterion = Criterion("labels", lambda *pair: recall_score(*pair, average="micro"))
    tree = samefold.LinearSVMTree(random_state=0)
    usual, judged = clone(tree).fit(X[:, :9], y), tree.fit(X[:, :9], y, criterion=criterion)
    assert len(usual.labels_) > 3
    assert (usual.predict(X_test[:, :9]) == judged.predict(X_test[:, :9])).all()


def test_equally_near_rows_go_to_the_first_in_scores_too():
    model = samefold.GraphEmbedding().fit([[0.0], [0.0], [4.0], [-4.0]], [2, 0, 1, 1])
    assert model.predict([[0.5]]) == model.decision_function([[0.5]]).argmax() == 2


def test_a_discriminant_that_always_gives_one_class_still_ranks():
    rng = np.random.default_rng(0)
    y = (np.arange(2000) < 100).astype(int)
    X = np.where(y, rng.normal(0.6, 0.6, 2000), rng.normal(0, 1, 2000))[:, None]
    model = samefold.FisherDiscriminant("bayes").fit(X, y)
    assert not model.predict(X).any()
    assert roc_auc_score(y, model.decision_function(X)) == pytest.approx(roc_auc_score(y, X))
