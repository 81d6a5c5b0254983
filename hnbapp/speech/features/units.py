"""Features in the units that people know. The models keep their own."""

import numpy as np
from numpy.typing import ArrayLike

from hnbapp.arrays import Floats

PITCH = "pitch"
_UNITS = {PITCH: "Hz", "loudness": "dB"}


def in_units(feature: str, values: ArrayLike) -> Floats:
    """The models see the logarithm of the pitch, and a person sees hertz."""
    return np.exp(values) if feature == PITCH else np.asarray(values, float)


def axis_title(feature: str) -> str:
    if feature in _UNITS:
        return f"{feature.capitalize()} ({_UNITS[feature]})"
    return f"{feature} (no unit)"


def model_axis_title(feature: str) -> str:
    """For an axis that has to keep the models' own values."""
    return "ln of the pitch in Hz (5 is 148 Hz)" if feature == PITCH else axis_title(feature)


def number_text(feature: str, value: float) -> str:
    """One of the model's values as a person reads it, without the unit."""
    decimals = 0 if feature in _UNITS else 2
    return f"{float(in_units(feature, value)):z.{decimals}f}".replace("-", "−")


def value_text(feature: str, value: float) -> str:
    return f"{number_text(feature, value)} {_UNITS.get(feature, '')}".strip()
