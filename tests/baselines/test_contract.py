"""What holds for all baselines."""

from functools import partial

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator

from samefold.errors import InputError
from samefold.evaluation.recipe import expand
from samefold.evaluation.saved_model import load_model, save_model
from samefold.methods.baselines.boosting import Boosting
from samefold.methods.baselines.forest import RandomForest
from samefold.methods.baselines.knn import NeighbourVote
from samefold.methods.baselines.lda import ShrinkageLDA
from samefold.methods.baselines.linear import LinearSVM, Logistic
from samefold.methods.baselines.majority import Majority
from samefold.methods.baselines.mlp import Perceptron
from samefold.methods.baselines.rbf_svm import GaussianSVM
from samefold.settings.loading import load_configuration

BASELINES = {
    "lda": ShrinkageLDA,
    "knn": NeighbourVote,
    "logistic": Logistic,
    "linear_svm": LinearSVM,
    "rbf_svm": GaussianSVM,
    "random_forest": partial(RandomForest, 20, max_features=2),
    "boosting": partial(Boosting, max_rounds=40),
    "mlp": partial(Perceptron, (20,), alpha=0.01, learning_rate=0.03, max_epochs=40),
    "majority": Majority,
}
each_baseline = pytest.mark.parametrize("make", BASELINES.values(), ids=list(BASELINES))


@pytest.fixture(scope="module")
def methods():
    return load_configuration().settings.methods


@each_baseline
@pytest.mark.filterwarnings("ignore")
def test_passes_estimator_checks(make):
    check_estimator(make(), on_skip=None)


@pytest.mark.parametrize("name", ["knn", "logistic", "linear_svm", "rbf_svm"])
@pytest.mark.parametrize("shape", [(150, 8, 2), (150, 8, 4), (40, 90, 3)])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_grid_predicts_what_separate_fits_do(methods, problem, name, shape, form):
    X, y, X_test = problem(*shape, zeros=0.3)
    X, X_test, y = form(X), form(X_test), np.array(list("wxyz"))[y]
    settings, model = [*expand(methods[name].grid), {}], BASELINES[name]()
    for setting, shared in zip(settings, model.predict_grid(X, y, X_test, settings), strict=True):
        alone = clone(model).set_params(**setting).fit(X, y).predict(X_test)
        assert np.mean(shared != alone) <= (0 if name == "knn" else 0.01), setting
    assert not hasattr(model, "classes_")


@each_baseline
@pytest.mark.parametrize("shape", [(150, 8, 3), (40, 90, 3)])
def test_sparse_rows_give_what_dense_rows_do(problem, make, shape):
    X, y, X_test = problem(*shape, zeros=0.6)
    dense = make().fit(X, y).predict(X_test)
    stored = make().fit(sparse.csc_matrix(X), y).predict(sparse.coo_array(X_test))
    assert np.mean(dense != stored) <= 0.01


@each_baseline
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_is_saved_and_loaded_without_asking_for_trust(tmp_path, problem, make, form):
    X, y, X_test = problem()
    model = make().fit(form(X), y)
    assert save_model(tmp_path / "model", model, {}) == []
    loaded = load_model(tmp_path / "model").model
    assert (loaded.predict(form(X_test)) == model.predict(form(X_test))).all()


@each_baseline
@pytest.mark.filterwarnings("error", "ignore:the network was still improving")
@pytest.mark.parametrize("value", [0.0, 3.0])
@pytest.mark.parametrize("shape", [(9, 2), (9, 20)])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_constant_data_gives_the_largest_class(make, value, shape, form):
    X, y = form(np.full(shape, value)), np.array([1, 1, 1, 1, 1, 0, 0, 2, 2])
    model = make(n_neighbors=9) if make is NeighbourVote else make()
    assert (model.fit(X, y).predict(X) == 1).all()


@pytest.mark.parametrize(
    "make", [NeighbourVote, Logistic, LinearSVM, GaussianSVM, RandomForest, Perceptron]
)
@pytest.mark.filterwarnings("ignore:The number of unique classes")
def test_defaults_learn_from_one_image_per_class(make):
    rng = np.random.default_rng(0)
    faces = rng.uniform(0.3, 0.7, (30, 200))
    seen, unseen = faces + rng.normal(0, 0.05, (2, *faces.shape))
    assert make().fit(seen, np.arange(30)).score(unseen, np.arange(30)) == 1


@pytest.mark.parametrize(
    "model",
    [
        GaussianSVM(C=0),
        GaussianSVM(gamma_factor="scale"),
        Logistic(C=np.inf),
        LinearSVM(C=-1),
        NeighbourVote(n_neighbors=2.5),
        NeighbourVote(weights="near"),
        ShrinkageLDA(shrinkage=2),
        Logistic(class_weight="even"),
        LinearSVM(class_weight={7: 2}),
        GaussianSVM(class_weight={0: -1}),
        RandomForest(max_features=0.5),
        Boosting(num_leaves=1),
        Perceptron((10, 0)),
    ],
)
def test_a_bad_parameter_is_named(problem, model):
    with pytest.raises(InputError, match="must be"):
        model.fit(*problem()[:2])
