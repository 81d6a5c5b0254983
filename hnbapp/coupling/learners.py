"""One linear classifier for each pair of classes, each trained on its own two classes alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.coupling.logits import mirrored
from hnbapp.progress import Progress, silent, steps

LEARNERS = {"logistic": "Logistic regression", "lda": "Linear discriminant"}
USUAL_LEARNER = "lda"
# A row's weight against the penalty, which must keep a separable pair finite and leave the others alone.
# It does the work of scikit-learn's C, an argument that is on its way out.
_ROW_WEIGHT = 10.0
_LDA_SHRINKAGE = 1e-3


@dataclass(frozen=True)
class PairClassifiers:
    centre: Floats
    weights: Floats
    """``[feature, class, class]``"""
    offsets: Floats

    def logits(self, rows: Floats) -> Floats:
        """From ``[..., feature]`` to ``[..., class, class]``. A missing value counts as an average one."""
        return np.asarray(np.tensordot(np.nan_to_num(rows - self.centre), self.weights, 1) + self.offsets)


def train_pairs(
    examples: Sequence[Floats], learner: str, progress: Progress = silent, *, balanced: bool = True
) -> PairClassifiers:
    """Train on one ``[row, feature]`` array for each class.

    The trained priors are equal if ``balanced``, and otherwise in proportion to the classes' sizes.
    """
    pooled = np.ma.masked_invalid(np.concatenate(examples).astype(float))
    centre = pooled.mean(axis=0).filled(0)
    spread = pooled.std(axis=0).filled(0)
    spread[spread == 0] = 1
    scaled = [np.nan_to_num((rows - centre) / spread) for rows in examples]
    classes = len(examples)
    weights = np.zeros((len(centre), classes, classes))
    offsets = np.zeros((classes, classes))
    for (i, j), _ in steps(list(combinations(range(classes), 2)), progress):
        coefficients, intercept = _train_pair(scaled[i], scaled[j], learner, balanced=balanced)
        weights[:, i, j] = coefficients / spread
        offsets[i, j] = intercept
    return PairClassifiers(centre, mirrored(weights), mirrored(offsets))


def _train_pair(first: Floats, second: Floats, learner: str, *, balanced: bool) -> tuple[Floats, float]:
    """The coefficients ``[feature]`` and the intercept of the first class's log-odds against the second."""
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.linear_model import LogisticRegression

    rows = np.concatenate([first, second])
    labels = np.repeat([1, 0], [len(first), len(second)])
    shares = np.bincount(labels) / len(labels)
    priors = np.full(2, 0.5) if balanced else shares
    shrinkage = _LDA_SHRINKAGE
    basis = None
    row_count, feature_count = rows.shape
    if row_count < feature_count:
        # The coefficients lie in the space that the rows span. With many features, fitting there is quicker.
        basis = np.linalg.qr(rows.T)[0]
        rows = rows @ basis
        shrinkage = shrinkage * row_count / feature_count
    if learner == "logistic":
        row_weights = dict(enumerate(_ROW_WEIGHT * priors / shares))
        model = LogisticRegression(class_weight=row_weights, solver="newton-cholesky")
    else:
        model = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=shrinkage, priors=priors)
    model.fit(rows, labels)
    coefficients = model.coef_[0] if basis is None else basis @ model.coef_[0]
    return coefficients, model.intercept_[0]
