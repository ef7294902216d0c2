"""Quadratic discriminant analysis, with each class's covariance drawn towards the pooled one."""

import numpy as np
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.base import BaseEstimator, ClassifierMixin


class ShrunkQDA(ClassifierMixin, BaseEstimator):
    def __init__(self, pooling=0.5, ridge=0.1):
        self.pooling = pooling
        self.ridge = ridge

    def fit(self, X, y):
        self.classes_, counts = np.unique(y, return_counts=True)
        self.priors_ = counts / len(y)
        self.means_ = np.array([X[y == label].mean(axis=0) for label in self.classes_])
        own = np.array([np.cov(X[y == label].T, bias=True) for label in self.classes_])
        pooled = np.average(own, axis=0, weights=counts)
        blended = (1 - self.pooling) * own + self.pooling * pooled
        self.covariances_ = blended + self.ridge * np.eye(X.shape[1])
        return self

    def predict_proba(self, X):
        classes = zip(self.means_, self.covariances_, strict=True)
        densities = [multivariate_normal.logpdf(X, mean, spread) for mean, spread in classes]
        return softmax(np.column_stack(densities) + np.log(self.priors_), axis=1)

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]
