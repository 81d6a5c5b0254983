"""Watch Bayesian evidence add up. The names in ``__all__`` are the whole Python interface."""

from importlib import import_module
from typing import Any

__version__ = "1.3.0"
__all__ = [
    "HnbError",
    "HomologousNB",
    "PairwiseClassifier",
    "SetClassifier",
    "Speakers",
    "__version__",
    "couple",
    "evaluate",
    "features",
    "make_preset",
    "rank",
    "study",
]

# Loaded on use, so that ``import hnbapp`` costs nothing.
_HOMES = {
    "HnbError": "hnbapp.errors",
    "HomologousNB": "hnbapp.bayes.estimator",
    "PairwiseClassifier": "hnbapp.coupling.estimator",
    "SetClassifier": "hnbapp.bayes.set_classifier",
    "Speakers": "hnbapp.speech.speakers",
    "couple": "hnbapp.coupling.interface",
    "evaluate": "hnbapp.tables.interface",
    "features": "hnbapp.speech.extraction",
    "make_preset": "hnbapp.speech.own_preset",
    "rank": "hnbapp.tables.matrix.interface",
    "study": "hnbapp.speech.study.interface",
}


def __dir__() -> list[str]:
    """For a notebook's completion."""
    return list(__all__)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'hnbapp' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
