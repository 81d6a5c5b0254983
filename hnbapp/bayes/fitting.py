"""Training a user's classifier for one of our scikit-learn estimators."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn import get_config
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags
from sklearn.utils.validation import _check_sample_weight

from hnbapp.arrays import Floats
from hnbapp.bayes.classifier_model import ClassifierModel
from hnbapp.bayes.users_code import UsersCode, has_method, name_of
from hnbapp.errors import InputError

_EXPECTED = (
    "A classifier must take these rows in fit, and its predict_proba must then return probabilities, "
    "[row, class]."
)


@contextmanager
def unchanged_on_error(estimator: object) -> Iterator[None]:
    """A ``fit`` that is refused must not leave a mixture of the old model and the new one."""
    before = dict(vars(estimator))
    try:
        yield
    except BaseException:
        vars(estimator).clear()
        vars(estimator).update(before)
        raise


def check_classifier(model: Any, *, needs_probabilities: bool = True) -> None:
    name = name_of(model)
    if isinstance(model, type):
        raise InputError(f"{name} is a class, and not yet a model. Write it with brackets: {name}().")
    can_predict = has_method(model, "predict") or has_method(model, "predict_proba")
    if not has_method(model, "fit") or not can_predict:
        raise InputError(f"{name} is not a classifier. Give one that has the methods fit and predict_proba.")
    if needs_probabilities and not has_method(model, "predict_proba"):
        raise InputError(
            f"{name} gives no probabilities. Wrap it in sklearn.calibration.CalibratedClassifierCV."
        )


def checked_weights(sample_weight: ArrayLike | None, labels: NDArray[Any]) -> Floats | None:
    if sample_weight is None:
        return None
    weights: Floats = _check_sample_weight(sample_weight, labels, dtype=float, ensure_non_negative=True)
    if not weights.any():
        raise InputError("Every sample weight is zero. Give at least one row a weight above zero.")
    return weights


def parameters_of(model: Any) -> dict[str, Any]:
    """A model's parameters, with those of the models inside it."""
    return dict(model.get_params()) if isinstance(model, BaseEstimator) else {}


def with_input_of(model: Any, tags: Any) -> Any:
    """Our ``tags``, changed to say that we take the kinds of input that ``model`` takes."""
    if isinstance(model, BaseEstimator):
        inner = get_tags(model).input_tags
        for name in ("sparse", "allow_nan", "pairwise", "positive_only"):
            setattr(tags.input_tags, name, getattr(inner, name))
    return tags


def fit_classifier(
    model: Any, rows: Any, labels: NDArray[Any], weights: Floats | None = None
) -> tuple[ClassifierModel, NDArray[Any]]:
    """A trained copy of ``model``, and its classes."""
    code = UsersCode(name_of(model), _EXPECTED)
    fitted = code.call(clone, model, safe=False)
    keywords = {} if weights is None else {_weight_keyword(fitted): weights}
    code.call(fitted.fit, rows, labels, **keywords)
    classes = np.asarray(fitted.classes_) if hasattr(fitted, "classes_") else np.unique(labels)
    order = np.argsort(classes)
    counts = np.empty(len(classes))
    counts[order] = np.bincount(np.searchsorted(classes[order], labels), weights, len(classes))
    return ClassifierModel(fitted, counts, code), classes


def _weight_keyword(model: Any) -> str:
    """Without metadata routing, a pipeline must be told which of its steps takes the weights."""
    if get_config()["enable_metadata_routing"]:
        return "sample_weight"
    if isinstance(model, Pipeline):
        step, last = model.steps[-1]
        return f"{step}__{_weight_keyword(last)}"
    is_search = hasattr(model, "refit") and hasattr(model, "estimator")
    return _weight_keyword(model.estimator) if is_search else "sample_weight"
