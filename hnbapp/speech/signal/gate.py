"""Which frames are speech: those above the room's floor and near a moving, voiced sound.

Every test is relative, so gain does not matter, and looks only backward, so the gate adds no delay.
Claps and keys hold no pitch. A pitch that is dead steady, at a multiple of the mains, or a pure tone does not
count as voiced.
"""

import numpy as np

from hnbapp.arrays import Bools, Floats
from hnbapp.speech.signal.history import History
from hnbapp.speech.signal.windowing import EMPHASIS_GAIN, FREQUENCIES

SPEECH_BAND = ((FREQUENCIES >= 150) & (FREQUENCIES <= 3800)) / EMPHASIS_GAIN
"""Weights that turn a pre-emphasised spectrum into the energy that the gate judges."""

_MEMORY_FRAMES = 200
_ABOVE_FLOOR_DB = 5.0
_BELOW_PEAK_DB = 40.0
_LEAST_VOICING = 0.45
_LARGEST_PITCH_STEP = 0.12
_VOICED_RUN_FRAMES = 4
_HANGOVER_FRAMES = 25
_STEADY_PITCH = 0.004
_STEADY_DB = 1.0
_LOG_MAINS_HZ = np.log([100, 120, 150, 180])
_MAINS_TOLERANCE = 0.02
_TONE_BINS = 3
_PURE_TONE_SHARE = 0.9
# The speech band, with room for the bins around a peak at its upper edge.
_BAND_BINS = int(np.flatnonzero(SPEECH_BAND)[-1]) + 1 + _TONE_BINS


class Gate:
    def __init__(self) -> None:
        self._last_levels = History(3)
        self._long_levels = History(_MEMORY_FRAMES)
        self._floors = History(_MEMORY_FRAMES)
        self._pitches = History(2)
        self._tones = History(2)
        self._pitched = History(_VOICED_RUN_FRAMES)
        self._openings = History(_HANGOVER_FRAMES)

    def keep(self, power: Floats, log_pitch: Floats, voicing: Floats) -> Bools:
        """Judge the next frames, of which there is at least one."""
        in_band = power[:, :_BAND_BINS] * SPEECH_BAND[:_BAND_BINS]
        energy = in_band.sum(axis=1)
        level = 10 * np.log10(energy + 1e-20)
        last_levels = self._last_levels.ending_at(level)
        # The floor is the quietest three frames in a row, so one dropout does not lower it.
        floor = self._floors.ending_at(last_levels.max(axis=1)).min(axis=1)
        peak = self._long_levels.ending_at(level).max(axis=1)
        loud = (level > floor + _ABOVE_FLOOR_DB) & (level > peak - _BELOW_PEAK_DB)

        # Claps and keys are loud, but hold no pitch for long.
        pitch_step = np.abs(log_pitch - self._pitches.ending_at(log_pitch)[:, -2])
        pitched = loud & (pitch_step < _LARGEST_PITCH_STEP) & (voicing > _LEAST_VOICING)
        voiced = self._pitched.ending_at(pitched).all(axis=1)

        # Hum and beeps have a pitch, but neither it nor their level moves.
        steady = (pitch_step < _STEADY_PITCH) & (np.abs(level - last_levels[:, -2]) < _STEADY_DB)
        at_mains = np.abs(log_pitch[:, None] - _LOG_MAINS_HZ).min(axis=1) < _MAINS_TOLERANCE
        # A cup or a bell rings at one frequency; a voice has harmonics.
        rings = self._tones.ending_at(_energy_at_peak(in_band) > _PURE_TONE_SHARE * energy).any(axis=1)

        opens = voiced & ~(steady | at_mains | rings)
        speech: Bools = loud & self._openings.ending_at(opens).any(axis=1)
        return speech


def _energy_at_peak(power: Floats) -> Floats:
    """Of each frame's strongest bin, with its neighbours."""
    around_peak = power.argmax(axis=1, keepdims=True) + np.arange(-_TONE_BINS, _TONE_BINS + 1)
    energy: Floats = power[np.arange(len(power))[:, None], around_peak].sum(axis=1)
    return energy
