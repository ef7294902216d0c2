"""The methods as printed, against the four stages of the text written as loops."""

import numpy as np
import pytest

from samefold import RMMDLGE
from samefold.methods.faces import denoising
from samefold.settings.loading import load_configuration

SHAPE = (16, 24)


def disjoint_blocks(image):
    return np.array(
        [image[top : top + 8, left : left + 8].ravel() for top in (0, 8) for left in (0, 8, 16)]
    )


def margin_projection(blocks, owners):
    links = []
    for number, block in enumerate(blocks):
        differences = blocks - block
        ranked = [i for i in np.argsort((differences**2).sum(axis=1)) if i != number]
        links += [(1, differences[i]) for i in ranked if owners[i] != owners[number]][:15]
        links += [(-1, differences[i]) for i in ranked if owners[i] == owners[number]][:5]
    width = np.mean([d @ d for sign, d in links if sign == 1])
    margin = sum(sign * np.exp(-d @ d / width) * np.outer(d, d) for sign, d in links)
    return np.linalg.eigh(margin)[1][:, -10:]


@pytest.mark.parametrize("method", ["rmmdlge_paper", "mlge_paper"])
def test_distances_equal_the_four_stages(method, make_faces, direct):
    (X, y), (X_test, _) = make_faces([2, 4, 3, 2], SHAPE), make_faces([1] * 3, SHAPE, seed=1)
    train, test = X.reshape(-1, *SHAPE), X_test.reshape(-1, *SHAPE)
    if method == "rmmdlge_paper":
        P = direct.learn_projection(denoising.sample_patches(train, np.random.RandomState(0)))
        train = [direct.project_patches(image, P) for image in train]
        test = [direct.project_patches(image, P) for image in test]
    blocks, owners = np.vstack([disjoint_blocks(image) for image in train]), np.repeat(y, 6)
    W = margin_projection(blocks, owners)
    expected = np.zeros((len(test), 4))
    for row, person in np.ndindex(expected.shape):
        for query in disjoint_blocks(test[row]):
            lengths = np.linalg.norm((blocks[owners == person] - query) @ W, axis=1)
            expected[row, person] += lengths.min()

    model = RMMDLGE(SHAPE, **load_configuration().settings.methods[method].params).fit(X, y)
    np.testing.assert_allclose(model.manifold_distances(X_test), expected, rtol=1e-3)
