"""The choices that decide how speech is weighed."""

from dataclasses import dataclass

import numpy as np

DEFAULT_SENSITIVITY = 0.5


@dataclass(frozen=True)
class EvidenceOptions:
    rival: str = "voting"
    """The set rule shown beside the first model."""
    follow: bool = False
    """Weigh only the last ``FOLLOW_FRAMES`` frames."""
    priors: tuple[float, ...] | None = None
    someone_new: float = 0.5
    """The prior probability that the voice is not enrolled, from 0 (never) to below 1."""
    discount: float | None = None
    """k, for a discounted preset: so many frames count as one. None takes the fitted k."""
    feature: str | None = None
    """The name of the only feature to weigh, for a preset that is not calibrated."""
    watch: bool = True
    """Whether the preset's watch, if it has one, may withhold a name."""


def prior_from_sensitivity(sensitivity: float) -> float:
    """The prior probability of someone new for a sensitivity from 0 (never) through 0.5 (even odds) to 1."""
    return float(1 / (1 + np.exp(10 * (DEFAULT_SENSITIVITY - sensitivity)))) if sensitivity else 0.0
