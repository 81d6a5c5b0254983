"""How the cursor moves through a run. A position counts speech frames, and may lie between two."""

from dataclasses import dataclass


@dataclass(frozen=True)
class AtFront:
    """It stays with the latest frame."""


@dataclass
class Slowed:
    """Slow start: it follows the live sound from behind, at a pace that doubles every second."""

    position: float = 0.0
    slow_seconds: float = 0.0
    """How long it has had frames to show."""


@dataclass
class Held:
    position: float
    slow_seconds: float | None = None
    """That of the slow start which it interrupted, if any."""


@dataclass
class Replaying:
    position: float
    origin: int
    """Where it began among all the frames, silent ones included."""
    began: float
    slow_seconds: float | None = None
    """None unless it replays with a slow start."""


Motion = AtFront | Slowed | Held | Replaying
