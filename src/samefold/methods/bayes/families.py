"""Parameters and behaviour that some of the sampled classifiers share."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from samefold.methods.bayes import hinge, priors
from samefold.methods.bayes.collapsed import CollapsedGaussians
from samefold.methods.bayes.engine import Draw, Gate, Schedule
from samefold.methods.bayes.gates import DiagonalGate, WishartGate
from samefold.methods.bayes.mixture import SampledClassifier
from samefold.methods.bayes.partition import Partition
from samefold.methods.bayes.prediction import average
from samefold.methods.bayes.priors import Prior
from samefold.methods.bayes.split_merge import MovableExpert, SplitMergeGate
from samefold.methods.outputs import Criterion


@dataclass(kw_only=True, repr=False, eq=False)
class MaxMarginClassifier(SampledClassifier):
    """C : the weight of the hinge loss."""

    C: float = 1.0

    def _probabilities(self, scores: np.ndarray) -> np.ndarray:
        return hinge.class_probabilities(scores, self.C)


@dataclass(kw_only=True, repr=False, eq=False)
class LatentClassifier(ClassNamePrefixFeaturesOutMixin, TransformerMixin, MaxMarginClassifier):
    """n_components : the latent dimension. "auto" is two more than the classes, and at least 5."""

    n_components: int | str = "auto"

    def fit(
        self,
        X: Any,
        y: Any,
        groups: Any = None,
        *,
        order: Any = None,
        criterion: Criterion | None = None,
    ) -> Self:
        super().fit(X, y, groups, order=order, criterion=criterion)
        gram = sum(
            weight * np.einsum("t,tdm,tdk->mk", draw["size"], slopes, slopes, optimize=True)
            for draw, weight in zip(self.draws_, self.draw_weights_, strict=True)
            for slopes in [draw["coefficients"][:, :-1]]
        )
        self.score_axes_ = np.linalg.eigh(gram)[1][:, ::-1][:, : self._latent_width()]
        self._n_features_out = self.score_axes_.shape[1]
        return self

    def transform(self, X: Any) -> np.ndarray:
        """The part of the projection that labels determine, on its singular axes.

        That is each expert's A·W, so there is one column for two classes, and otherwise one for
        each class or latent dimension, whichever is fewer. A row goes through its own clusters.
        """
        X = self._coordinates(X)
        return average(
            self.draws_, self.draw_weights_, X, self._log_gates, lambda f: f @ self.score_axes_
        )

    def _latent_width(self) -> int:
        if isinstance(self.n_components, str):
            return max(5, len(self.classes_) + 2)
        return self.n_components


@dataclass(kw_only=True, repr=False, eq=False)
class InfiniteMixture(SampledClassifier):
    """max_clusters : where stick-breaking is truncated. "auto" blends four truncations.
    concentration : of the Dirichlet process.
    reassign_every : sweeps between updates of the clusters. "auto" is 1 up to 12 features, else 3.
    start_clusters : the chains start in turn from K-means with these many clusters, and neither
        starts nor priors see the labels. None starts every cluster, from K-means that sees them.
    """

    max_clusters: int | str = "auto"
    concentration: float = 1.0
    reassign_every: int | str = "auto"
    start_clusters: Sequence[int] | None = None

    def _n_clusters(self) -> int | str:
        return self.max_clusters

    def _starts(
        self, X: np.ndarray, codes: np.ndarray, n_clusters: int, rng: np.random.Generator
    ) -> Iterator[Partition]:
        if self.start_clusters is None:
            yield from super()._starts(X, codes, n_clusters, rng)
        else:
            for count in cycle(self.start_clusters):
                start = priors.k_means(X, min(count, n_clusters), 6, rng)
                yield Partition(start.labels, n_clusters)

    def _prior(self, X: np.ndarray, start: Partition, shrinkage: float) -> Prior:
        if self.start_clusters is None:
            return super()._prior(X, start, shrinkage)
        return priors.blind_prior(X, shrinkage, self._gate_width())

    def _schedule(self, width: int) -> Schedule:
        schedule = super()._schedule(width)
        if isinstance(self.reassign_every, str):
            return schedule
        return replace(schedule, reassign_every=self.reassign_every)


@dataclass(kw_only=True, repr=False, eq=False)
class GaussianGated(InfiniteMixture):
    """gate_components : with more features than this, gates read that many principal components.
        None reads every feature.
    gate_strength : the rows that the gates' prior is worth, for each column that they read.
        "auto" is twice the columns, and at most 20.
    split_merge : add moves that split and merge clusters, and integrate the gates' parameters out.
    """

    gate_components: int | None = 32
    gate_strength: float | str = 1.0
    split_merge: bool = False
    _gate_type: ClassVar[type[WishartGate | DiagonalGate]] = WishartGate

    def _gate_width(self) -> int | None:
        return self.gate_components

    def _gate(
        self,
        X: np.ndarray,
        codes: np.ndarray,
        expert: MovableExpert,
        prior: Prior,
        rng: np.random.Generator,
    ) -> Gate:
        strength = self._prior_rows(len(prior.covariance))
        gate = self._gate_type(X, prior.covariance, strength, self.concentration, rng)
        if not self.split_merge:
            return gate
        diagonal = self._gate_type is DiagonalGate
        gaussians = CollapsedGaussians(X, prior.covariance, strength, diagonal)
        return SplitMergeGate(gate, gaussians, expert, codes, self.concentration, rng)

    def _prior_rows(self, width: int) -> float:
        """A weak prior freezes chains in many dimensions; a strong one blurs clusters in few."""
        if isinstance(self.gate_strength, str):
            return width * min(2.0 * width, 20.0)
        return width * self.gate_strength

    def _log_gates(self, draw: Draw, X: np.ndarray) -> np.ndarray:
        return self._gate_type.log_predictive(draw, X)
