"""Max-margin linear discriminant projection: global, per K-means cluster, and infinite.

The parameters are described in `mixture.SampledClassifier` and in `families`.
"""

from dataclasses import dataclass

import numpy as np

from samefold.methods.bayes.engine import Draw, Expert, Gate
from samefold.methods.bayes.experts import ProjectionExpert
from samefold.methods.bayes.families import GaussianGated, LatentClassifier
from samefold.methods.bayes.gates import FixedGate
from samefold.methods.bayes.hinge import class_signs
from samefold.methods.bayes.partition import Partition
from samefold.methods.bayes.priors import Prior, k_means


@dataclass(kw_only=True, repr=False, eq=False)
class _Projecting(LatentClassifier):
    def _parts(
        self, X: np.ndarray, codes: np.ndarray, prior: Prior, rng: np.random.Generator
    ) -> tuple[Gate, Expert]:
        signs, width = class_signs(codes), self._latent_width()
        expert = ProjectionExpert(X, signs, width, prior.precision, self.C, rng)
        return self._gate(X, prior, rng), expert

    def _gate(self, X: np.ndarray, prior: Prior, rng: np.random.Generator) -> Gate:
        return FixedGate(X)

    def _log_gates(self, draw: Draw, X: np.ndarray) -> np.ndarray:
        return FixedGate.log_predictive(draw, X)


@dataclass(kw_only=True, repr=False, eq=False)
class MMLDP(_Projecting):
    """One linear projection, learned together with a Bayesian SVM on its output.

    With no partitions to explore, it runs fewer and longer chains than the mixtures.
    """

    n_chains: int = 4
    burn_in: int | str = 80


@dataclass(kw_only=True, repr=False, eq=False)
class KMeansMMLDP(_Projecting):
    """K-means without labels, then one MMLDP for each cluster. Each chain clusters anew.

    n_clusters : "auto" blends four counts.
    """

    n_clusters: int | str = "auto"

    def _n_clusters(self) -> int | str:
        return self.n_clusters

    def _start(
        self, X: np.ndarray, codes: np.ndarray, n_clusters: int, rng: np.random.Generator
    ) -> Partition:
        return k_means(X, n_clusters, 30, rng)


@dataclass(kw_only=True, repr=False, eq=False)
class InfiniteMMLDP(GaussianGated, _Projecting):
    """iMMLDP: a Dirichlet-process mixture of MMLDPs, in which labels help to shape the clusters.

    >>> X = [[0, 0], [0, 1], [1, 0], [1, 1]] * 20
    >>> model = InfiniteMMLDP(random_state=0).fit(X, list("abba") * 20)
    >>> model.predict([[0, 1], [1, 1]]).tolist()
    ['b', 'a']
    """
