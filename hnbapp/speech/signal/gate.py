"""Which frames are speech: those above the room's floor and near a moving, voiced sound.

Every test is relative, so gain does not matter, and looks only backward, so the gate adds no delay.
Claps and keys hold no pitch. A pitch that is dead steady, at a multiple of the mains, or a pure tone does not
count as voiced.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hnbapp.arrays import Bools, Floats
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
_STEADY_PITCH, _STEADY_DB = 0.004, 1.0
_MAINS_HZ, _MAINS_TOLERANCE = (100, 120, 150, 180), 0.02
_TONE_BINS, _PURE_TONE_SHARE = 3, 0.9
# The speech band, with room for the bins around a peak at its upper edge.
_BAND_BINS = int(np.flatnonzero(SPEECH_BAND)[-1]) + 1 + _TONE_BINS
_CONTEXT_FRAMES = _MEMORY_FRAMES + _HANGOVER_FRAMES + 2 * _VOICED_RUN_FRAMES


class Gate:
    def __init__(self) -> None:
        self._context: Floats = np.zeros((0, 4))

    def keep(self, power: Floats, log_pitch: Floats, voicing: Floats) -> Bools:
        """Judge the next frames, of which there is at least one."""
        in_band = power[:, :_BAND_BINS] * SPEECH_BAND[:_BAND_BINS]
        around_peak = in_band.argmax(axis=1, keepdims=True) + np.arange(-_TONE_BINS, _TONE_BINS + 1)
        peak_energy = np.take_along_axis(in_band, around_peak, axis=1).sum(axis=1)
        latest = np.column_stack([in_band.sum(axis=1), peak_energy, log_pitch, voicing])
        measures = np.concatenate([self._context, latest])
        self._context = measures[-_CONTEXT_FRAMES:]
        return _is_speech(*measures.T)[-len(power) :]


def _is_speech(energy: Floats, peak_energy: Floats, log_pitch: Floats, voicing: Floats) -> Bools:
    level = 10 * np.log10(energy + 1e-20)
    # The floor is the quietest three frames in a row, so one dropout does not lower it.
    floor = recent(recent(level, 3).max(axis=1), _MEMORY_FRAMES).min(axis=1)
    peak = recent(level, _MEMORY_FRAMES).max(axis=1)
    loud = (level > floor + _ABOVE_FLOOR_DB) & (level > peak - _BELOW_PEAK_DB)
    # Claps and keys are loud, but hold no pitch for long.
    smooth = np.ptp(recent(log_pitch, 2), axis=1) < _LARGEST_PITCH_STEP
    voiced = recent(loud & smooth & (voicing > _LEAST_VOICING), _VOICED_RUN_FRAMES).all(axis=1)
    # Hum and beeps have a pitch, but neither it nor their level moves.
    steady = (np.ptp(recent(log_pitch, 2), axis=1) < _STEADY_PITCH) & (
        np.ptp(recent(level, 2), axis=1) < _STEADY_DB
    )
    at_mains = np.abs(log_pitch[:, None] - np.log(_MAINS_HZ)).min(axis=1) < _MAINS_TOLERANCE
    # A cup or a bell rings at one frequency; a voice has harmonics.
    rings = recent(peak_energy > _PURE_TONE_SHARE * energy, 2).any(axis=1)
    opens = voiced & ~(steady | at_mains | rings)
    speech: Bools = loud & recent(opens, _HANGOVER_FRAMES).any(axis=1)
    return speech


def recent(values: Floats | Bools, count: int) -> Floats:
    """``[frame, count]``: each value with those before it, the first standing in for the unseen past."""
    return sliding_window_view(np.concatenate([np.repeat(values[:1], count - 1), values]), count)
