"""The choices that make a model of a table's rows."""

import json
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Self

from hnbapp.errors import InputError
from hnbapp.limits import MAX_BINS, MAX_SMOOTHING
from hnbapp.resources import ASSETS

MODELS = {"naive": "Naive Bayes", "aode": "AODE"}
BINNINGS = {
    "width": "Equal width",
    "frequency": "Equal frequency",
    "mdl": "Entropy (MDL)",
    "gaussian": "Gaussian",
}

AODE_DEFAULTS_FILE = ASSETS / "fitted" / "aode.json"
"""Written by scripts/fit_aode.py. Naive Bayes has the paper's defaults, which are those of ``Recipe``."""
_AODE_DEFAULTS = json.loads(AODE_DEFAULTS_FILE.read_bytes())


@dataclass(frozen=True)
class Recipe:
    model: str = "naive"
    binning: str = "width"
    bins: int = 10
    smoothing: float = 1.0
    """Added to every count: 1 is Laplace's, and 0 is none."""
    neighbour_share: float = _AODE_DEFAULTS["neighbour_share"]
    """In AODE, the weight with which a count also goes to each of the two neighbouring bins."""

    def __post_init__(self) -> None:
        for name, value, known in (("model", self.model, MODELS), ("binning", self.binning, BINNINGS)):
            if value not in list(known):
                raise InputError(f"There is no {name} {value!r}. Choose from {', '.join(known)}.")
        if not isinstance(self.bins, Integral) or not 2 <= self.bins <= MAX_BINS:
            raise InputError(f"The number of bins must be a whole number from 2 to {MAX_BINS}.")
        if not isinstance(self.smoothing, Real) or not 0 <= self.smoothing <= MAX_SMOOTHING:
            raise InputError(f"Smoothing must be a number from 0 to {MAX_SMOOTHING}.")
        if self.model == "aode" and self.binning == "gaussian":
            raise InputError("AODE counts pairs of bins, so it cannot be Gaussian. Choose another binning.")

    @classmethod
    def of(
        cls, model: str, binning: str | None = None, bins: int | None = None, smoothing: float | None = None
    ) -> Self:
        """A model with its own defaults wherever None is given."""
        given = {"binning": binning, "bins": bins, "smoothing": smoothing}
        usual = _AODE_DEFAULTS if model == "aode" else {}
        chosen = {key: value for key, value in given.items() if value is not None}
        return cls(model, **(usual | chosen))

    @property
    def counts_bins(self) -> bool:
        """Whether ``bins`` has any effect."""
        return self.binning in ("width", "frequency")

    @property
    def blur(self) -> float:
        """AODE's smoothing across neighbouring bins. MDL bins get none, as their neighbours differ most."""
        return self.neighbour_share if self.smoothing and self.counts_bins else 0.0

    def describe(self) -> str:
        bins = f"{self.bins} {BINNINGS[self.binning].lower().replace(' ', '-')} bins"
        shape = {"mdl": "entropy (MDL) bins", "gaussian": "Gaussian densities"}.get(self.binning, bins)
        smoothing = f"smoothing {self.smoothing:g}" if self.smoothing else "no smoothing"
        return f"{MODELS[self.model]}, {shape}, {smoothing}"
