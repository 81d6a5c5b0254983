"""How loud the input is, and what is wrong with that."""

import math
import sys
from collections import deque

import numpy as np

from hnbapp.arrays import Floats

SILENCE_DB = -90.0
_QUIET_DB = -42.0
_CLIPPING = 0.985
_CLIPPING_MEMORY_SECONDS, _ZERO_SECONDS, _QUIET_SECONDS = 1.5, 1.5, 4.0

PERMISSION = {
    "darwin": "allow the microphone in System Settings > Privacy & Security",
    "win32": "allow the microphone in Settings > Privacy & security",
}.get(sys.platform, "check the input in the sound settings")
ALL_ZERO = f"The microphone gives only silence. Unmute it, choose another, or {PERMISSION}."
CLIPPING = "Too loud: the sound is clipping, which distorts it. Move back, or lower the input volume."
TOO_QUIET = "Too quiet. Move closer, or raise the input volume."


class Level:
    def __init__(self) -> None:
        self.decibels = SILENCE_DB
        """The latest block's peak, against full scale."""
        self._seconds = 0.0
        self._ever_heard = False
        self._peaks: deque[tuple[float, float]] = deque()

    def add(self, block: Floats, rate: float) -> None:
        peak = float(np.abs(block).max(initial=0))
        self._seconds += len(block) / rate
        self._peaks.append((self._seconds, peak))
        while self._peaks[0][0] < self._seconds - _QUIET_SECONDS:
            self._peaks.popleft()
        self.decibels = _decibels(peak)
        self._ever_heard |= peak > 0

    @property
    def warning(self) -> str:
        if self._peak(_CLIPPING_MEMORY_SECONDS) >= _CLIPPING:
            return CLIPPING
        # A noise gate gives exact zeros in pauses too, so only silence from the start is a fault.
        if self._seconds >= _ZERO_SECONDS and not self._ever_heard:
            return ALL_ZERO
        if self._seconds >= _QUIET_SECONDS and _decibels(self._peak(_QUIET_SECONDS)) < _QUIET_DB:
            return TOO_QUIET
        return ""

    def _peak(self, seconds: float) -> float:
        return max((peak for time, peak in self._peaks if time >= self._seconds - seconds), default=0.0)


def _decibels(peak: float) -> float:
    return max(SILENCE_DB, 20 * math.log10(peak)) if peak > 0 else SILENCE_DB
