"""One-against-one classification with probabilities, as a scikit-learn estimator."""

from collections.abc import Iterator
from itertools import combinations, islice
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin, clone
from sklearn.utils import check_consistent_length, gen_batches, get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.parallel import Parallel, delayed
from sklearn.utils.validation import check_is_fitted, validate_data

from hnbapp.arrays import Floats, Ints
from hnbapp.coupling.checks import USUAL_CLIP, check_clip, checked_priors
from hnbapp.coupling.labels import Priors, in_class_order
from hnbapp.coupling.logits import clipped, normalised, probabilities, reweighted
from hnbapp.coupling.methods import method_named
from hnbapp.errors import InputError

# A classifier that says exactly 0 or 1 has only run out of digits.
_LEAST_CLIP = 1e-16
_CELLS_AT_ONCE = 4_000_000


class PairwiseClassifier(ClassifierMixin, MetaEstimatorMixin, BaseEstimator):
    """Trains one classifier for each pair of classes, and combines their probabilities into a posterior.

    Parameters
    ----------
    estimator : a scikit-learn classifier that has ``predict_proba``
    method : "covariant", "covariant_robust", "bradley_terry", "wu_lin_weng_1", "wu_lin_weng_2", "price",
        "row_average" or "voting"
    clip : float or None
        Keep each pair's probability between ``clip`` and ``1 - clip``. A pair's classifier is often sure
        about a row that is of neither of its classes, which misleads the covariant methods.
    trained_priors : ``[class]``, a mapping from class to prior, or None
        The priors that the pairs' probabilities assume. None takes each class's share of the training rows,
        or equal priors if the estimator has ``class_weight="balanced"``.
    n_jobs : int or None
        How many pairs are trained at once.

    Attributes
    ----------
    classes_, class_prior_ : ``[class]``
        The labels, and the trained priors.
    estimators_ : list
        One for each pair, in the order (0, 1), (0, 2), ..., (1, 2), ...
    """

    def __init__(
        self,
        estimator: Any,
        method: str = "covariant",
        *,
        clip: float | None = USUAL_CLIP,
        trained_priors: Priors | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.method = method
        self.clip = clip
        self.trained_priors = trained_priors
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        method_named(self.method)
        check_clip(self.clip)
        if not hasattr(self.estimator, "predict_proba"):
            raise InputError(
                f"{type(self.estimator).__name__} gives no probabilities. "
                "Wrap it in sklearn.calibration.CalibratedClassifierCV."
            )
        labels = validate_data(self, y=y)
        rows = self._validate(X, first=True)
        check_consistent_length(rows, labels)
        check_classification_targets(labels)
        classes, codes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
        if len(classes) < 2:
            raise InputError("y holds only one class, and pairs need two or more.")
        self.classes_ = classes
        usual = None if self._is_balanced() else sizes
        trained = usual if self.trained_priors is None else self.trained_priors
        self.class_prior_ = self._checked(trained, "trained prior")
        self._members: list[Ints] = [
            np.flatnonzero((codes == i) | (codes == j)) for i, j in combinations(range(len(classes)), 2)
        ]
        self._takes_kernel: bool = get_tags(self.estimator).input_tags.pairwise
        fits = (
            delayed(clone(self.estimator).fit)(
                self._seen_by(members, _take(rows, members)), (codes[members] == codes[members].max()) * 1
            )
            for members in self._members
        )
        self.estimators_ = Parallel()(islice(fits, 1))
        # The first pair has checked the estimator's parameters, and the others have the same ones.
        with config_context(skip_parameter_validation=True):
            self.estimators_ += Parallel(self.n_jobs)(fits)
        if not self._takes_kernel:
            self._members = [members[:0].copy() for members in self._members]
        return self

    def pairwise_proba(self, X: ArrayLike) -> Floats:
        """The matrices that are combined, ``[row, class, class]``: ``P(i | i or j)``, after the clip."""
        return np.concatenate([probabilities(logits) for _, logits in self._logits(X)])

    def predict_proba(
        self, X: ArrayLike, priors: Priors | None = None, *, order: Literal["before", "after"] = "before"
    ) -> Floats:
        """The posterior, ``[row, class]``.

        ``priors`` says how common the classes are now, as ``[class]``, ``[row, class]`` or a mapping from
        class to prior. They are applied to each pair ``"before"`` combining or to the result ``"after"``,
        which for the covariant methods comes to the same.
        """
        check_is_fitted(self)
        if order not in ("before", "after"):
            raise InputError(f"order must be 'before' or 'after', not {order!r}.")
        combine = method_named(self.method).scores
        log_q = np.log((self.class_prior_ if priors is None else self._checked(priors)) / self.class_prior_)
        if log_q.ndim > 1:
            check_consistent_length(X, log_q)
        found = []
        for batch, logits in self._logits(X):
            shift = log_q[batch] if log_q.ndim > 1 else log_q
            found.append(combine(reweighted(logits, shift)) if order == "before" else combine(logits) + shift)
        return np.ascontiguousarray(normalised(np.concatenate(found)))

    def predict(
        self, X: ArrayLike, priors: Priors | None = None, *, order: Literal["before", "after"] = "before"
    ) -> NDArray[Any]:
        """The most probable class of each row."""
        best = self.predict_proba(X, priors, order=order).argmax(axis=1)
        labels: NDArray[Any] = self.classes_[best]
        return labels

    def __sklearn_tags__(self) -> Any:
        tags, inner = super().__sklearn_tags__(), get_tags(self.estimator)
        for name in ("sparse", "allow_nan", "pairwise", "positive_only"):
            setattr(tags.input_tags, name, getattr(inner.input_tags, name))
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "estimators_")

    def _validate(self, X: ArrayLike, *, first: bool) -> Any:
        """A data frame stays one, so that a pipeline inside can pick its columns by name."""
        return validate_data(
            self,
            X,
            reset=first,
            skip_check_array=hasattr(X, "iloc"),
            accept_sparse="csr",
            dtype=None,
            ensure_all_finite=False,
        )

    def _is_balanced(self) -> bool:
        last_step = self.estimator[-1] if hasattr(self.estimator, "steps") else self.estimator
        return getattr(last_step, "class_weight", None) in ("balanced", "balanced_subsample")

    def _checked(self, priors: Priors | None, what: str = "prior") -> Floats:
        classes = self.classes_.tolist()
        ordered = None if priors is None else in_class_order(priors, classes, what)
        return checked_priors(ordered, [str(label) for label in classes], what)

    def _seen_by(self, members: Ints, rows: Any) -> Any:
        """Of a precomputed kernel, a pair's classifier sees only the columns of its own training rows."""
        return np.asarray(rows)[:, members] if self._takes_kernel else rows

    def _logits(self, X: ArrayLike) -> Iterator[tuple[slice, Floats]]:
        """``[row, class, class]``, a batch of rows at a time so that memory stays bounded."""
        check_is_fitted(self)
        rows, classes = self._validate(X, first=False), len(self.classes_)
        first, second = np.triu_indices(classes, 1)
        for batch in gen_batches(max(1, rows.shape[0]), max(1, _CELLS_AT_ONCE // classes**2)):
            some = _take(rows, batch)
            sides = np.array(
                [
                    pair.predict_proba(self._seen_by(members, some)).T
                    for pair, members in zip(self.estimators_, self._members, strict=True)
                ],
                dtype=float,
            )
            with np.errstate(divide="ignore"):
                upper = clipped(np.log(sides[:, 0] / sides[:, 1]), self.clip or _LEAST_CLIP).T
            logits = np.zeros((len(upper), classes, classes))
            logits[:, first, second], logits[:, second, first] = upper, -upper
            yield batch, logits


def _take(rows: Any, which: Ints | slice) -> Any:
    return rows.iloc[which] if hasattr(rows, "iloc") else rows[which]
