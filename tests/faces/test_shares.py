import numpy as np

from samefold import GraphEmbedding


def test_a_share_of_the_span_is_a_count_of_dimensions():
    rng = np.random.default_rng(0)
    X, y, X_test = rng.normal(size=(21, 50)), np.arange(21) % 3, rng.normal(size=(30, 50))
    settings = [{"n_components": size} for size in (0.25, 1.0, 1)]
    fitted = [GraphEmbedding("eigenfaces", **setting).fit(X, y) for setting in settings]
    assert [len(model.components_) for model in fitted] == [5, 20, 1]
    shared = GraphEmbedding("eigenfaces").predict_grid(X, y, X_test, settings)
    np.testing.assert_array_equal(shared, [model.predict(X_test) for model in fitted])
