"""What `compare` decides where the user has not: the methods, metric, scaling and folds."""

from typing import Any

import numpy as np

from samefold.datasets.dataset import Dataset
from samefold.datasets.readers.messages import listed
from samefold.errors import InputError

USUAL_FOLDS, USUAL_SPLITS = 5, 10
MANY_ROWS = 5_000  # from here on, one repeat is enough
LEAST_WORDS = 1_000
MOST_ROWS_FOR_KERNELS = 20_000
MOST_IMAGES_FOR_SUBSPACES = 10_000
MOST_ROWS_FOR_NEIGHBOURS = 100_000
MOST_COLUMNS_FOR_FISHER = 500
MOST_VALUES_FOR_VIEWS = 2_000_000
MOST_IMAGES_FOR_GRAPHS = 3_000
MOST_WORK_FOR_BLOCKS = 2e9  # pairs of images times pixels
LEAST_SIDE_FOR_BLOCKS = 24
MOST_VALUES_MADE_DENSE = 100_000_000
MOST_CLASSES_FOR_KERNELS = 1_000  # there is a machine for each pair
MOST_CLASSES_FOR_SLOW_PAIRS = 100
MOST_ROWS_FOR_FOREST, MOST_ROWS_BY_CLASSES_FOR_FOREST = 50_000, 1e6  # a node counts each class
MOST_CLASSES_FOR_BOOSTING, MOST_ROWS_BY_TREES_FOR_BOOSTING = 30, 2e6  # trees of one round
MOST_ROWS_FOR_NETWORK, MOST_COLUMNS_FOR_NETWORK = 200_000, 5_000
DOMINANT_SHARE = 0.8


def suitable_methods(dataset: Dataset, features: str | None) -> list[str]:
    """List the built-in methods that suit the data and finish in reasonable time."""
    n, n_classes = len(dataset.y), len(dataset.classes)
    width = dataset.X.shape[1] + sum(len(levels) - 1 for levels in dataset.categories.values())
    has_views = len(dataset.views) > 1 or features == "image_views"
    has_images = dataset.image_shape is not None and not features
    shape = dataset.image_shape or ()
    has_blocks = len(shape) == 2 and min(shape) >= LEAST_SIDE_FOR_BLOCKS
    may_be_sparse = dataset.is_sparse or bool(dataset.categories)
    dense_enough = not may_be_sparse or n * width <= MOST_VALUES_MADE_DENSE
    is_plain = dense_enough and not has_images and n_classes <= MOST_CLASSES_FOR_SLOW_PAIRS
    trees_per_round = n_classes if n_classes > 2 else 1
    suits = {
        "lda": dense_enough and min(n, width) <= MANY_ROWS,
        "logistic": not has_images,
        "knn": n <= MOST_ROWS_FOR_NEIGHBOURS,
        "linear_svm": True,
        "rbf_svm": n <= MOST_ROWS_FOR_KERNELS and n_classes <= MOST_CLASSES_FOR_KERNELS,
        # It takes the place of a kernel machine where that would be too slow.
        "hybrid_svm": n > MOST_ROWS_FOR_KERNELS and is_plain and not dataset.is_sparse,
        "random_forest": n <= MOST_ROWS_FOR_FOREST
        and n * n_classes <= MOST_ROWS_BY_CLASSES_FOR_FOREST,
        "boosting": not has_images
        and n_classes <= MOST_CLASSES_FOR_BOOSTING
        and n * trees_per_round <= MOST_ROWS_BY_TREES_FOR_BOOSTING,
        "mlp": n <= MOST_ROWS_FOR_NETWORK and width <= MOST_COLUMNS_FOR_NETWORK,
        "fld4": is_plain and not has_views and width <= MOST_COLUMNS_FOR_FISHER,
        "mvml": has_views and n <= MANY_ROWS,
        "umglsrm": has_views and n <= MANY_ROWS and dataset.X.size <= MOST_VALUES_FOR_VIEWS,
        "eigenfaces": has_images and n <= MOST_IMAGES_FOR_SUBSPACES,
        "fisherfaces": has_images and n <= MOST_IMAGES_FOR_SUBSPACES,
        "lpp": has_images and n <= MOST_IMAGES_FOR_GRAPHS,
        "rmmdlge": has_images and has_blocks and n * n * width <= MOST_WORK_FOR_BLOCKS,
        "majority": True,
    }
    return [method for method, suitable in suits.items() if suitable]


def choose_metric(dataset: Dataset) -> str:
    """Where one class dominates, accuracy would reward a method for ignoring the others."""
    largest_share = max(dataset.class_counts.values()) / len(dataset.y)
    return "balanced_accuracy" if largest_share >= DOMINANT_SHARE else "accuracy"


def looks_like_documents(dataset: Dataset) -> bool:
    """Standardising such columns would make the rarest words weigh most."""
    X = dataset.X
    return dataset.is_sparse and X.shape[1] >= LEAST_WORDS and bool((X.data >= 0).all())


def choose_split(
    dataset: Dataset, folds: int | None, repeats: int | None
) -> tuple[dict[str, Any], list[str]]:
    """Return the `split` setting, and notes on it."""
    if dataset.is_test is not None and folds is None:
        return {"kind": "fixed", "repeats": repeats or 1}, []
    counts, notes = dataset.class_counts, []
    smallest = min(counts, key=counts.__getitem__)
    needed = folds or 2
    if counts[smallest] < needed:
        small = [label for label, count in counts.items() if count < needed]
        fewer = f"use --folds {counts[smallest]}, or " if counts[smallest] > 1 else ""
        raise InputError(
            f"too few rows for {needed} folds in class {listed(small)} of the label "
            f"'{dataset.label_name}' (class '{smallest}' has {counts[smallest]}). "
            f"Check `label`, or {fewer}leave such classes out with `min_class_size: {needed}`."
        )
    if folds is None:
        n_groups = USUAL_FOLDS if dataset.groups is None else len(np.unique(dataset.groups))
        folds = max(2, min(USUAL_FOLDS, counts[smallest], n_groups))
        if folds == counts[smallest] < USUAL_FOLDS:
            notes.append(
                f"Class '{smallest}' has {folds} rows, so there are {folds} folds "
                f"(`min_class_size: {USUAL_FOLDS}` leaves out such classes)."
            )
        elif folds < USUAL_FOLDS:
            notes.append(f"There are {n_groups} groups, so there are {folds} folds.")
    if dataset.order is not None:
        if repeats and repeats > 1:
            raise InputError("ordered rows are cut into contiguous folds, which have no repeats.")
        return {"kind": "blocked", "folds": folds}, notes
    usual = 1 if len(dataset.y) > MANY_ROWS else max(1, USUAL_SPLITS // folds)
    return {"kind": "kfold", "folds": folds, "repeats": repeats or usual}, notes


def describe_split(split: dict[str, Any]) -> str:
    """Put a setting from `choose_split` into words."""
    if split["kind"] == "fixed":
        return "the given test set"
    if split["kind"] == "blocked":
        return f"{split.get('folds', USUAL_FOLDS)} contiguous folds"
    if split.keys() >= {"folds", "repeats"}:
        return f"{split['repeats']} × {split['folds']} folds"
    return f"{split['kind'].replace('_', '-')} splits"
