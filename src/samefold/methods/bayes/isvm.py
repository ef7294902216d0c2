"""The infinite SVM, sampled as iMMLDP is."""

from dataclasses import dataclass

import numpy as np

from samefold.methods.bayes.engine import Expert, Gate
from samefold.methods.bayes.experts import MarginExpert
from samefold.methods.bayes.families import GaussianGated, MaxMarginClassifier
from samefold.methods.bayes.hinge import class_signs
from samefold.methods.bayes.priors import Prior


@dataclass(kw_only=True, repr=False, eq=False)
class InfiniteSVM(GaussianGated, MaxMarginClassifier):
    """A Dirichlet-process mixture of linear Bayesian SVMs: iMMLDP without its projection.

    The parameters are described in `mixture.SampledClassifier` and in `families`.
    """

    def _parts(
        self, X: np.ndarray, codes: np.ndarray, prior: Prior, rng: np.random.Generator
    ) -> tuple[Gate, Expert]:
        expert = MarginExpert(X, class_signs(codes), prior.precision, self.C, rng)
        return self._gate(X, codes, expert, prior, rng), expert
