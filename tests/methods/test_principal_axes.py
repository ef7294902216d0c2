import numpy as np
import pytest
from scipy import sparse

from samefold.features.principal_axes import PrincipalAxes


@pytest.mark.parametrize("shape", [(30, 6), (6, 30)])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_axes_are_the_singular_vectors_that_matter(shape, form):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(shape[0], 4)) @ rng.normal(size=(4, shape[1]))
    _, lengths, directions = np.linalg.svd(X)
    found = PrincipalAxes(form(X))
    np.testing.assert_allclose(found.sums_of_squares, lengths[:4] ** 2)
    np.testing.assert_allclose(abs(directions[:4] @ found.axes), np.eye(4), atol=1e-9)
    np.testing.assert_allclose(found.scores, X @ found.axes, atol=1e-9)
    assert PrincipalAxes(form(0 * X)).scores.shape == (shape[0], 0)
