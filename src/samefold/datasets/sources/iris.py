"""Fisher's irises, as scikit-learn bundles them."""

from sklearn.datasets import load_iris

from samefold.datasets.dataset import Dataset


def load_sepals() -> Dataset:
    """Only the first two features: the sepals' length and width."""
    iris = load_iris()
    columns = tuple(iris.feature_names[:2])
    return Dataset(iris.data[:, :2], iris.target_names[iris.target], columns=columns)
