"""Trained models that look at one feature and ignore the others."""

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.bayes.discrete import DiscreteNaiveBayes
from hnbapp.bayes.mixture import Mixture, MixtureBank


class OneHistogram:
    """p(x_l | speaker): one factor of naive Bayes's product."""

    def __init__(self, model: DiscreteNaiveBayes, column: int) -> None:
        self._model = model
        self._column = column

    def log_likelihood(self, rows: Floats) -> Floats:
        return np.nan_to_num(self._model.feature_log_likelihood(rows)[:, self._column])


class MarginalMixtures:
    """p(x_l | speaker) = Σ_k w_k N(x_l; mean_kl, variance_kl): the other features are integrated out."""

    def __init__(self, model: MixtureBank, column: int) -> None:
        self._column = column
        self._bank = MixtureBank(
            [
                Mixture(each.weights, each.means[:, [column]], each.variances[:, [column]])
                for each in model.mixtures
            ]
        )

    def log_likelihood(self, rows: Floats) -> Floats:
        return self._bank.log_likelihood(rows[:, [self._column]])
