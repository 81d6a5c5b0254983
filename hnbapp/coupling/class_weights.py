"""A pair's classifier sees its classes as 0 and 1, so weights that are given by label must be translated."""

from collections.abc import Mapping
from typing import Any

from sklearn.base import clone

from hnbapp.errors import InputError

_GRIDS = ("param_grid", "param_distributions")


def weight_parameters(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Those of an estimator's parameters that may hold weights by label."""
    return {
        name: value
        for name, value in parameters.items()
        if name.endswith(("class_weight", *_GRIDS)) and isinstance(value, Mapping | list | tuple)
    }


def for_pair(estimator: Any, weights: Mapping[str, Any], classes: list[Any], pair: tuple[int, int]) -> Any:
    """``estimator``, or a copy in which its ``weight_parameters`` speak of the pair's 0 and 1."""
    if not weights:
        return estimator
    translated = {name: _translated(name, value, classes, pair) for name, value in weights.items()}
    return clone(estimator).set_params(**translated)


def _translated(name: str, value: Any, classes: list[Any], pair: tuple[int, int]) -> Any:
    if not name.endswith(("class_weight", *_GRIDS)):
        return value
    if isinstance(value, list | tuple):
        return [_translated(name, each, classes, pair) for each in value]
    if not isinstance(value, Mapping):
        return value
    if name.endswith(_GRIDS):
        return {key: _translated(key, values, classes, pair) for key, values in value.items()}
    # As in scikit-learn, a label that y lacks is no mistake if every class has its weight.
    unknown = [label for label in value if label not in classes]
    if unknown and not all(label in value for label in classes):
        raise InputError(f"class_weight names {unknown}, but the classes are {classes}. Use those labels.")
    return {side: value.get(classes[place], 1.0) for side, place in enumerate(pair)}
