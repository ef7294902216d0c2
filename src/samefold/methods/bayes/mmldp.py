"""Max-margin linear discriminant projection: global, per K-means cluster, and infinite.

The parameters are described in `mixture.SampledClassifier` and in `families`.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from samefold.methods.bayes import priors
from samefold.methods.bayes.engine import Draw, Expert, Gate
from samefold.methods.bayes.experts import ProjectionExpert
from samefold.methods.bayes.families import GaussianGated, LatentClassifier
from samefold.methods.bayes.gates import FixedGate
from samefold.methods.bayes.hinge import class_signs
from samefold.methods.bayes.partition import Partition
from samefold.methods.bayes.priors import Candidate, Prior, k_means
from samefold.methods.bayes.split_merge import MovableExpert

SHRINKAGES = (0.1, 1.0, 0.01, 10.0, 0.001)  # of one global expert; the first wins a tie
CLUSTER_COUNTS = (5, 3, 2, 10)  # of one K-means, up to the paper's truncation


@dataclass(kw_only=True, repr=False, eq=False)
class _Projecting(LatentClassifier):
    def _parts(
        self, X: np.ndarray, codes: np.ndarray, prior: Prior, rng: np.random.Generator
    ) -> tuple[Gate, Expert]:
        signs, width = class_signs(codes), self._latent_width()
        expert = ProjectionExpert(X, signs, width, prior.precision, self.C, rng)
        return self._gate(X, codes, expert, prior, rng), expert

    def _gate(
        self,
        X: np.ndarray,
        codes: np.ndarray,
        expert: MovableExpert,
        prior: Prior,
        rng: np.random.Generator,
    ) -> Gate:
        return FixedGate(X)

    def _log_gates(self, draw: Draw, X: np.ndarray) -> np.ndarray:
        return FixedGate.log_predictive(draw, X)


@dataclass(kw_only=True, repr=False, eq=False)
class MMLDP(_Projecting):
    """One linear projection, learned together with a Bayesian SVM on its output.

    With no partitions to explore, it runs fewer and longer chains than the mixtures. Its ensemble
    blends two shrinkages; without `ensemble`, inner folds choose one of five.
    """

    n_chains: int = 4
    burn_in: int | str = 80

    def _candidates(self, n_rows: int) -> list[Candidate]:
        if self.ensemble or not isinstance(self.shrinkage, str):
            return super()._candidates(n_rows)
        return [Candidate(1, shrinkage) for shrinkage in SHRINKAGES]


@dataclass(kw_only=True, repr=False, eq=False)
class KMeansMMLDP(_Projecting):
    """K-means without labels, then one MMLDP for each cluster.

    In an ensemble each chain clusters anew; otherwise all share one clustering.

    n_clusters : "auto" tries four counts.
    """

    n_clusters: int | str = "auto"

    def _n_clusters(self) -> int | str:
        return self.n_clusters

    def _candidates(self, n_rows: int) -> list[Candidate]:
        if self.ensemble or not isinstance(self.n_clusters, str):
            return super()._candidates(n_rows)
        return [
            priors.list_candidates(n_rows, len(self.classes_), count, self.shrinkage)[0]
            for count in CLUSTER_COUNTS
        ]

    def _starts(
        self, X: np.ndarray, codes: np.ndarray, n_clusters: int, rng: np.random.Generator
    ) -> Iterator[Partition]:
        start = k_means(X, n_clusters, 30, rng)
        while True:
            yield start
            if self.ensemble:
                start = k_means(X, n_clusters, 30, rng)


@dataclass(kw_only=True, repr=False, eq=False)
class InfiniteMMLDP(GaussianGated, _Projecting):
    """iMMLDP: a Dirichlet-process mixture of MMLDPs, in which labels help to shape the clusters.

    >>> X = [[0, 0], [0, 1], [1, 0], [1, 1]] * 20
    >>> model = InfiniteMMLDP(random_state=0).fit(X, list("abba") * 20)
    >>> model.predict([[0, 1], [1, 1]]).tolist()
    ['b', 'a']
    """
