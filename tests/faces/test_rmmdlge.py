import numpy as np
import pytest
import skops.io
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator

from samefold import RMMDLGE
from samefold.errors import InputError
from samefold.features.blocks import block_geometry, cut_blocks
from samefold.features.noise import add_noise
from samefold.methods.faces import denoising, manifolds, matching, rmmdlge

SHAPE = (16, 20)
CLASS_SIZES = [[3] * 7, [1] * 6, [1, 8, 2, 3]]


@pytest.fixture(scope="module")
def split(make_faces):
    X, y = make_faces([6] * 8)
    return X[::2], y[::2], X[1::2], y[1::2]


@pytest.mark.parametrize("sizes", CLASS_SIZES)
def test_scatters_equal_sums_over_links(sizes, make_faces, direct):
    X, y = make_faces(sizes)
    images, geometry = X.reshape(-1, *SHAPE), block_geometry(SHAPE)
    blocks = cut_blocks(images, geometry["query_pixels"])
    windows = geometry["query_windows"] if max(sizes) == 1 else np.arange(len(blocks))[:, None]
    links = manifolds.link_blocks(blocks, y, windows, 15, 5)
    width = manifolds.mean_squared_length(links[0])
    found = [manifolds.link_scatters(blocks, y, kind, width) for kind in links]
    np.testing.assert_allclose(found, direct.scatters(images, y), atol=1e-12)


@pytest.mark.parametrize("sizes", CLASS_SIZES)
@pytest.mark.parametrize(("denoise", "n_matches"), [(True, 1), (False, 1), (False, 3)])
def test_distances_equal_the_direct_loop(sizes, denoise, n_matches, make_faces, direct):
    (X, y), (X_test, _) = make_faces(sizes), make_faces([1, 1], seed=1)
    train, test = X.reshape(-1, *SHAPE), X_test.reshape(-1, *SHAPE)
    patches = denoising.sample_patches(train, np.random.RandomState(0)) if denoise else None
    model = RMMDLGE(SHAPE, denoise=denoise, n_matches=n_matches).fit(X, y)
    expected = direct.manifold_distances(train, y, test, patches, n_matches)
    advantages = model.scales_ / np.sqrt(model.spreads_.sum(axis=1))
    assert np.array_equal(advantages == 1, np.equal(sizes, min(sizes)))
    np.testing.assert_allclose(model.manifold_distances(X_test) * advantages, expected, rtol=1e-4)


def test_more_images_do_not_attract_strangers():
    rng = np.random.default_rng(0)
    y = np.repeat(range(10), [1, 12] * 5)
    model = RMMDLGE(SHAPE, shared=True).fit(rng.random((len(y), 320)), y)
    assert 0.25 < np.mean(model.predict(rng.random((200, 320))) % 2) < 0.75


def test_the_logarithm_lessens_the_effect_of_dim_light(split):
    X, y, X_test, _ = split

    def growth(log_offset):
        model = RMMDLGE(SHAPE, log_offset=log_offset).fit(X, y)
        bright, dim = (model.manifold_distances(Z).min(axis=1) for Z in (X_test, X_test / 2))
        return dim.mean() / bright.mean() - 1

    assert growth(0.1) < growth(None) / 2


def test_batches_and_row_order_change_nothing(split, monkeypatch):
    X, y, X_test, _ = split
    expected = RMMDLGE(SHAPE).fit(X, y).manifold_distances(X_test)
    for module, name in [
        (manifolds, "BATCH_VALUES"),
        (manifolds, "LEAST_BATCH"),
        (matching, "BATCH_VALUES"),
        (denoising, "BATCH_PIXELS"),
        (rmmdlge, "QUERY_BLOCKS_PER_BATCH"),
    ]:
        monkeypatch.setattr(module, name, 5)
    found = RMMDLGE(SHAPE).fit(X[::-1], y[::-1]).manifold_distances(X_test[::-1])[::-1]
    np.testing.assert_allclose(found, expected, rtol=1e-3)


@pytest.mark.parametrize("shape", [(16, 20), (33, 31), (64, 64), (243, 320)])
@pytest.mark.parametrize("n_train", [1, 2])
def test_recognises_noisy_images_of_any_size(shape, n_train, make_faces):
    X, y = make_faces([3] * 4, shape)
    X = add_noise(X, "salt_pepper", 0.1, random_state=0, images=True)
    train = np.arange(len(y)) % 3 < n_train
    assert RMMDLGE(shape).fit(X[train], y[train]).score(X[~train], y[~train]) == 1


@pytest.mark.parametrize(
    "convert", [lambda X: X / 255, lambda X: X / np.float32(255), lambda X: X * 257.0 - 1e6]
)
def test_pixel_units_do_not_matter(split, convert):
    X, y, X_test, _ = split
    X, X_test = ((255 * Z).astype(np.uint8) for Z in (X, X_test))
    expected = RMMDLGE(SHAPE).fit(X, y).manifold_distances(X_test)
    found = RMMDLGE(SHAPE).fit(convert(X), y).manifold_distances(convert(X_test))
    np.testing.assert_allclose(found, expected, rtol=1e-3)
    assert np.array_equal(found.argmin(axis=1), expected.argmin(axis=1))


def test_colour_is_averaged_to_grey(split):
    X, y, X_test, _ = split
    X = (X - X.min()) / np.ptp(X)  # so that every channel and their mean span [0, 1]
    colour, colour_test = (np.dstack([Z, Z**2, Z**3]).reshape(len(Z), -1) for Z in (X, X_test))
    X, X_test = ((Z + Z**2 + Z**3) / 3 for Z in (X, X_test))
    found = RMMDLGE((*SHAPE, 3)).fit(colour, y).manifold_distances(colour_test)
    np.testing.assert_allclose(found, RMMDLGE(SHAPE).fit(X, y).manifold_distances(X_test), 1e-3)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("settings", [{}, {"n_matches": 4, "overlap": False, "window": None}])
@pytest.mark.parametrize("shape", [(8, 8), (9, 30)])
def test_blank_images_give_finite_distances(shape, settings):
    X = np.ones((2, shape[0] * shape[1]))
    assert np.isfinite(RMMDLGE(shape, **settings).fit(X, [0, 1]).manifold_distances(X)).all()


def test_given_blocks_are_used_unless_the_estimator_sets_its_own(split):
    X, y, X_test, _ = split

    def distances(blocks=None, **settings):
        return RMMDLGE(SHAPE, **settings).fit(X, y, blocks=blocks).manifold_distances(X_test)

    small = block_geometry(SHAPE, block_size=4)
    assert np.array_equal(distances(small), distances(block_size=4))
    assert np.array_equal(distances(small, block_size=6), distances(block_size=6))
    assert not np.allclose(distances(small), distances())
    with pytest.raises(InputError, match="not cut for"):
        distances(block_geometry((20, 16)))


def test_shared_projection_is_one_for_all(split):
    components = RMMDLGE(SHAPE, shared=True).fit(*split[:2]).components_
    assert (components == components[0]).all()
    np.testing.assert_allclose(components[0] @ components[0].T, np.eye(10), atol=1e-6)


def test_grid_equals_refitting(split):
    X, y = split[0][2:], split[1][2:]  # unequal classes
    X_test = np.random.default_rng(0).random((40, X.shape[1]))  # so that settings disagree
    settings = [{"n_components": d, "denoise": on} for d in (1, 100, 4) for on in (True, False)]
    settings += [{}, {"block_size": 4}]
    model = RMMDLGE(SHAPE)
    expected = [clone(model).set_params(**s).fit(X, y).predict(X_test) for s in settings]
    assert np.array_equal(model.predict_grid(X, y, X_test, settings), expected)
    assert len(np.unique(expected, axis=0)) > 5


def test_survives_saving(split):
    X, y, X_test, _ = split
    model = RMMDLGE(SHAPE).fit(X, y.astype(str))
    trusted = ["samefold.methods.faces.rmmdlge.RMMDLGE"]
    loaded = skops.io.loads(skops.io.dumps(model), trusted=trusted)
    assert np.array_equal(loaded.decision_function(X_test), model.decision_function(X_test))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"image_shape": None}, "set image_shape"),
        ({"image_shape": (4, 4)}, "4×4 makes 16 values, and X has 320 columns"),
        ({"image_shape": (4, 80)}, "smaller than a block"),
        ({"n_components": 0}, "n_components"),
        ({"alpha": -1}, "alpha"),
        ({"log_offset": 0}, "log_offset"),
    ],
)
def test_bad_settings_are_refused(split, settings, message):
    with pytest.raises(ValueError, match=message):
        RMMDLGE(SHAPE).set_params(**settings).fit(*split[:2])


class AnyWidth(RMMDLGE):
    """Paints rows into 8×8 images: a fixed width rules out every check that fits its own data."""

    def _geometry(self, given):
        return block_geometry((8, 8))

    def _grey_images(self, X):
        brushes = np.random.default_rng(0).normal(size=(X.shape[1], 64))
        return (X @ brushes).reshape(-1, 8, 8).astype(np.float32)


def test_estimator_checks():
    reason = "distances are computed in single precision, and the check allows 1e-7"
    too_strict = ["check_methods_sample_order_invariance", "check_methods_subset_invariance"]
    check_estimator(
        AnyWidth(), expected_failed_checks=dict.fromkeys(too_strict, reason), on_skip=None
    )
