"""A vote of classifiers that each see one random patch, so that a hidden patch costs one vote."""

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis


class PatchVotes(ClassifierMixin, BaseEstimator):
    """Samefold supplies `image_shape` and `random_state`. `size` is a share of each side."""

    def __init__(self, size=0.4, n_patches=40, image_shape=None, random_state=None):
        self.size = size
        self.n_patches = n_patches
        self.image_shape = image_shape
        self.random_state = random_state

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        rng, shape = np.random.default_rng(self.random_state), np.array(self.image_shape)
        height, width = (self.size * shape).astype(int)
        pixels = np.arange(X.shape[1]).reshape(shape)
        corners = rng.integers(0, shape - (height, width), (self.n_patches, 2), endpoint=True)
        self.patches_ = [pixels[i : i + height, j : j + width].ravel() for i, j in corners]
        self.voters_ = [
            LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.3).fit(X[:, patch], y)
            for patch in self.patches_
        ]
        return self

    def predict_proba(self, X):
        voters = zip(self.voters_, self.patches_, strict=True)
        return np.mean([voter.predict_proba(X[:, patch]) for voter, patch in voters], axis=0)

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]
