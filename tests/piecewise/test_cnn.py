import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from samefold import SmallCNN
from samefold.methods.piecewise.cnn import vary_images

needs_keras = pytest.mark.skipif(not find_spec("keras"), reason="the extra `cnn` is not installed")

# JAX's threads do not survive a fork, which other tests need: so Keras gets its own process.
TRAINING = """
import pickle
import numpy as np
from sklearn.preprocessing import scale
from samefold import HybridLinearSVC, SmallCNN
from samefold.methods.piecewise.network import build_network

rng = np.random.default_rng(0)
y = np.array(["across", "down"] * 64)
images = rng.normal(size=(128, 9, 10, 3))
images[::2, ::2] += 2
images[1::2, :, ::2] += 2
X = 100 + 40 * images.reshape(128, -1)
settings = {"epochs": 8, "batch_size": 16, "mirror": True, "keep_epochs": True, "random_state": 0}
first, second = (SmallCNN((9, 10, 3), **settings).fit(X[:96], y[:96]) for _ in range(2))
assert first.history_["loss"][-1] < first.history_["loss"][0] / 2
assert first.score(X[96:], y[96:]) > 0.9
np.testing.assert_array_equal(first.transform(X), pickle.loads(pickle.dumps(second)).transform(X))
stages = list(first.staged_predict(X))
assert len(stages) == 8 and (stages[-1] == first.predict(X)).all()

network = build_network((9, 10, 3), 2, 1e-3, 1, rng)
network.set_weights(first.weights_)
logits = network.predict_on_batch(scale(X, axis=1).reshape(images.shape))
ours = np.diff(np.log(first.predict_proba(X)))
np.testing.assert_allclose(ours, np.diff(logits), atol=1e-3)

fused = HybridLinearSVC(4, alpha=1e-3, random_state=0).fit(first.transform(X[:96]), y[:96])
assert fused.score(first.transform(X[96:]), y[96:]) > 0.9
"""
WITHOUT_KERAS = """
import sys
sys.modules["keras"] = sys.modules["jax"] = None
from samefold import SmallCNN
SmallCNN().fit([[0.0], [1.0]], [0, 1])
"""


def run(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


@needs_keras
def test_it_learns_repeatably_and_predicts_as_keras_does():
    finished = run(TRAINING)
    assert finished.returncode == 0, finished.stderr


def test_without_the_extra_it_says_how_to_install_it():
    assert 'pip install ".[cnn]"' in run(WITHOUT_KERAS).stderr.splitlines()[-1]


class Untrained:
    """Stands in for Keras in the interface checks, which would compile a network for each fit."""

    history = {"loss": [1.0], "accuracy": [0.5]}  # noqa: RUF012

    def __init__(self, image_shape, n_classes, learning_rate, n_steps, rng):
        height, width, channels = image_shape
        flat = 4 * -(-height // 2) * -(-width // 2)
        shapes = [(3, 3, channels, 4), 4, 4, 4, 4, (flat, 8), 8, (8, n_classes), n_classes]
        self.weights = [rng.random(shape) for shape in shapes]

    def fit(self, *arguments, **keywords):
        return self

    def get_weights(self):
        return self.weights


NEED_TRAINING = {"check_classifiers_train": "the stand-in does not learn"}


@parametrize_with_checks([SmallCNN(epochs=1)], expected_failed_checks=lambda _: NEED_TRAINING)
def test_interface_checks(estimator, check, monkeypatch):
    monkeypatch.setattr("samefold.methods.piecewise.cnn.build_network", Untrained)
    check(estimator)


def test_images_are_varied_only_as_asked():
    rng = np.random.default_rng(0)
    images = np.zeros((200, 8, 8, 1))
    images[:, 3, 1] = 1

    def places(shift, mirror):
        return set(map(tuple, np.argwhere(vary_images(images, shift, mirror, rng))[:, 1:3]))

    assert places(0, False) == {(3, 1)}
    assert places(0, True) == {(3, 1), (3, 6)}
    assert places(1 / 8, False) == {(row, column) for row in (2, 3, 4) for column in (0, 1, 2)}


def test_a_wrong_image_shape_is_refused():
    with pytest.raises(ValueError, match="does not fit rows of 10"):
        SmallCNN((3, 3)).fit(np.eye(10), np.arange(10) % 2)
