"""One-against-one classification with probabilities, as a scikit-learn estimator."""

from collections.abc import Iterator
from itertools import combinations, islice, starmap
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin, MetaEstimatorMixin
from sklearn.utils import check_consistent_length, gen_batches, get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.parallel import Parallel, delayed
from sklearn.utils.validation import check_is_fitted, validate_data

from hnbapp.arrays import Floats, Ints
from hnbapp.bayes.classifier_model import ClassifierModel
from hnbapp.bayes.data_frames import as_array, is_data_frame, take_rows
from hnbapp.bayes.fitting import (
    check_classifier,
    checked_weights,
    fit_classifier,
    parameters_of,
    unchanged_on_error,
    with_input_of,
)
from hnbapp.coupling.checks import USUAL_CLIP, check_clip, checked_priors
from hnbapp.coupling.class_weights import for_pair, weight_parameters
from hnbapp.coupling.covariant import covariant, residuals
from hnbapp.coupling.labels import Priors, in_class_order
from hnbapp.coupling.logits import clipped, logit, normalised, probabilities, reweighted
from hnbapp.coupling.methods import method_named
from hnbapp.coupling.own_method import OwnMethod
from hnbapp.errors import InputError

# A classifier that says exactly 0 or 1 has only run out of digits.
_CERTAIN = float(-logit(1e-16))
_NEEDS_EXACT_LOGS = 1e-12
_CELLS_AT_ONCE = 4_000_000


class PairwiseClassifier(ClassifierMixin, MetaEstimatorMixin, BaseEstimator):
    """Trains one classifier for each pair of classes, and combines their probabilities into a posterior.

    Parameters
    ----------
    estimator : a scikit-learn classifier that has ``predict_proba``
    method : "covariant", "covariant_robust", "bradley_terry", "wu_lin_weng_1", "wu_lin_weng_2", "price",
        "row_average", "voting", or a function of your own, as for ``hnbapp.couple``
        The default comes from benchmarks/pairwise_defaults.py.
    clip : float or None
        Keep each pair's probability between ``clip`` and ``1 - clip``. A pair's classifier is often sure
        about a row that is of neither of its classes, which misleads the covariant methods.
    trained_priors : ``[class]``, a mapping from class to prior, or None
        The priors that the pairs' probabilities assume. None takes those that the classifiers state, or else
        each class's share of the training rows, with any ``class_weight`` and ``sample_weight``.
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
        method: str | OwnMethod = "wu_lin_weng_2",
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

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Train each pair's classifier on its two classes' rows, and pass their weights on to it."""
        method_named(self.method)
        check_clip(self.clip)
        check_classifier(self.estimator)
        with unchanged_on_error(self):
            labels = validate_data(self, y=y)
            rows = self._validate(X, first=True)
            check_consistent_length(rows, labels)
            check_classification_targets(labels)
            self._fit_pairs(rows, labels, checked_weights(sample_weight, labels))
            self._settle_priors()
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
        new_priors = self.class_prior_ if priors is None else self._checked(priors)
        log_q = np.log(new_priors / self.class_prior_)
        if log_q.ndim > 1:
            check_consistent_length(X, log_q)
        found = []
        for batch, logits in self._logits(X):
            shift = log_q[batch] if log_q.ndim > 1 else log_q
            if order == "before":
                found.append(combine(reweighted(logits, shift)))
            else:
                found.append(combine(logits) + shift)
        return np.ascontiguousarray(normalised(np.concatenate(found)))

    def predict(
        self, X: ArrayLike, priors: Priors | None = None, *, order: Literal["before", "after"] = "before"
    ) -> NDArray[Any]:
        """The most probable class of each row."""
        best = self.predict_proba(X, priors, order=order).argmax(axis=1)
        labels: NDArray[Any] = self.classes_[best]
        return labels

    def __sklearn_tags__(self) -> Any:
        return with_input_of(self.estimator, super().__sklearn_tags__())

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "estimators_")

    def _validate(self, X: ArrayLike, *, first: bool) -> Any:
        """A data frame stays one, so that a pipeline inside can pick its columns by name."""
        return validate_data(
            self,
            X if hasattr(X, "shape") else as_array(X),
            reset=first,
            skip_check_array=is_data_frame(X),
            accept_sparse="csr",
            dtype=None,
            ensure_all_finite=False,
        )

    def _fit_pairs(self, rows: Any, labels: NDArray[Any], weights: Floats | None) -> None:
        counted = np.arange(len(labels)) if weights is None else np.flatnonzero(weights)
        self.classes_, codes = np.unique(labels[counted], return_inverse=True)
        classes = self.classes_.tolist()
        if len(classes) < 2:
            raise InputError("y holds only one class, and pairs need two or more.")
        self._takes_kernel: bool = get_tags(self).input_tags.pairwise
        self._members: list[Ints] = []
        by_label = weight_parameters(parameters_of(self.estimator))

        def job(first: int, second: int) -> Any:
            in_pair = np.flatnonzero((codes == first) | (codes == second))
            members = counted[in_pair]
            # Only a precomputed kernel needs to remember which rows they were.
            self._members.append(members if self._takes_kernel else members[:0].copy())
            return delayed(fit_classifier)(
                for_pair(self.estimator, by_label, classes, (first, second)),
                self._seen_by(members, take_rows(rows, members)),
                (codes[in_pair] == second).astype(int),
                None if weights is None else weights[members],
            )

        jobs = starmap(job, combinations(range(len(classes)), 2))
        trained = Parallel()(islice(jobs, 1))
        # The first pair has checked the estimator's parameters, and the others have the same ones.
        with config_context(skip_parameter_validation=True):
            trained += Parallel(self.n_jobs)(jobs)
        self._pairs: list[ClassifierModel] = [pair for pair, _ in trained]
        self.estimators_ = [pair.fitted for pair in self._pairs]

    def _settle_priors(self) -> None:
        """Find the one set of priors that the pairs' classifiers assume, unless the user has stated it."""
        self._corrections: Floats | float = 0.0
        if self.trained_priors is not None:
            self.class_prior_ = self._checked(self.trained_priors, "trained prior")
            return
        own = np.array([pair.prior for pair in self._pairs])
        if not own.all():
            raise InputError("The estimator gives a class no weight at all. Leave that class's rows out.")
        prior_logits = self._matrices(np.log(own[:, 0] / own[:, 1])[None])[0]
        self.class_prior_ = normalised(covariant(prior_logits))
        # A grid search may balance some pairs and not others. Each is then moved to the common priors.
        self._corrections = -residuals(prior_logits)

    def _checked(self, priors: Priors | None, what: str = "prior") -> Floats:
        classes = self.classes_.tolist()
        ordered = in_class_order(priors, classes, what)
        return checked_priors(ordered, [str(label) for label in classes], what)

    def _seen_by(self, members: Ints, rows: Any) -> Any:
        """Of a precomputed kernel, a pair's classifier sees only the columns of its own training rows."""
        return np.asarray(rows)[:, members] if self._takes_kernel else rows

    def _logits(self, X: ArrayLike) -> Iterator[tuple[slice, Floats]]:
        """``[row, class, class]``, a batch of rows at a time so that memory stays bounded."""
        check_is_fitted(self)
        rows = self._validate(X, first=False)
        classes = len(self.classes_)
        clip = self.clip or 0
        for batch in gen_batches(max(1, rows.shape[0]), max(1, _CELLS_AT_ONCE // classes**2)):
            some = take_rows(rows, batch)
            sides = np.array(
                [
                    pair.log_posterior(self._seen_by(members, some), exact=clip < _NEEDS_EXACT_LOGS)
                    for pair, members in zip(self._pairs, self._members, strict=True)
                ]
            )
            with np.errstate(invalid="ignore"):
                upper = (sides[..., 0] - sides[..., 1]).T
            if not np.isfinite(upper).all():
                upper = np.nan_to_num(upper, posinf=_CERTAIN, neginf=-_CERTAIN)
            yield batch, clipped(self._matrices(upper) + self._corrections, self.clip)

    def _matrices(self, upper: Floats) -> Floats:
        """From each pair's logit, ``[row, pair]``, to ``[row, class, class]``."""
        classes = len(self.classes_)
        first, second = np.triu_indices(classes, 1)
        logits = np.zeros((len(upper), classes, classes))
        logits[:, first, second] = upper
        logits[:, second, first] = -upper
        return logits
