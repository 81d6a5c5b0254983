"""A user's scikit-learn classifier in the cross-validation, on the same folds and sets as ours."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.compose import ColumnTransformer
from sklearn.preprocessing import FunctionTransformer

from hnbapp.arrays import Floats, Ints
from hnbapp.bayes.classifier_model import seeded_copy
from hnbapp.bayes.data_frames import take_rows
from hnbapp.bayes.estimator import HomologousNB
from hnbapp.bayes.fitting import check_classifier, parameters_of
from hnbapp.bayes.set_classifier import SetClassifier
from hnbapp.bayes.set_estimator import SetEstimator
from hnbapp.errors import InputError
from hnbapp.limits import MAX_TABLE_CELLS, require_within
from hnbapp.tables.preparing.dataset import Dataset

_SEEDS = 2**32


class OwnModel:
    """A plain classifier's answers are combined by HNB's product. Our estimators keep their own rule."""

    def __init__(
        self, name: str, model: Any, data: Dataset, frame: Any, labels: NDArray[Any], seed: int
    ) -> None:
        """``frame`` and ``labels`` are the user's own, with a row for each of ``data``'s."""
        self._name = name
        self._class_of_row = data.labels
        # Each class goes by the user's own label, to which a model's class_weight may refer.
        firsts = np.unique(data.labels, return_index=True)[1]
        self._classes = np.array(labels[firsts].tolist())
        try:
            self._estimator = _for_sets(model, data, seed % _SEEDS)
        except InputError as error:
            raise InputError(f"The model {name!r}: {error}") from error
        self._features: Any
        if isinstance(model, HomologousNB):
            self._estimator.set_params(discrete=np.flatnonzero(data.discrete).tolist())
            self._features = data.values.T
        elif _picks_columns(model):
            self._features = frame
        else:
            self._features = _as_numbers(data)

    def __call__(self, train: Ints, test: Ints, starts: Ints, sizes: Ints) -> Floats:
        try:
            self._estimator.fit(take_rows(self._features, train), self._classes[self._class_of_row[train]])
            found = self._estimator.score_runs(take_rows(self._features, test), starts, sizes)
        except ValueError as error:
            raise InputError(f"The model {self._name!r}: {error}") from error
        # A class that training never saw cannot be chosen.
        scores = np.full((len(starts), len(self._classes)), -np.inf)
        known = self._classes.tolist()
        scores[:, [known.index(label) for label in self._estimator.classes_.tolist()]] = found
        return scores


def _for_sets(model: Any, data: Dataset, seed: int) -> SetEstimator:
    if not isinstance(model, SetEstimator):
        check_classifier(model)
        model = SetClassifier(model)
    elif model.group_column is not None and data.groups is None:
        raise InputError(f"It has a group_column. Give evaluate groups={model.group_column!r} too.")
    copy: SetEstimator = seeded_copy(model, seed).set_params(group_column=None)
    return copy


def _picks_columns(model: Any) -> bool:
    parts = parameters_of(model).values()
    return any(isinstance(part, ColumnTransformer | FunctionTransformer) for part in parts)


def _as_numbers(data: Dataset) -> Floats:
    """``[row, input]``. A feature of words gives a 0-or-1 input for each of its categories."""
    width = sum(1 if feature.categories is None else len(feature.categories) for feature in data.features)
    remedy = "Each category of a column is one input. Ignore the columns with the most categories."
    require_within(width * len(data.labels), MAX_TABLE_CELLS, "inputs times rows for a model", remedy)
    columns = []
    for feature, values in zip(data.features, data.values, strict=True):
        if feature.categories is None:
            columns.append(values)
        else:
            columns.append(values[:, None] == np.arange(len(feature.categories)))
    return np.column_stack(columns).astype(float)
