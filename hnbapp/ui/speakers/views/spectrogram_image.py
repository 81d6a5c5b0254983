"""A stretch of a spectrogram as a picture. As it scrolls, only the new frames are shaded."""

import weakref
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from hnbapp.arrays import Floats
from hnbapp.speech.evidence.stream_buffer import StreamBuffer
from hnbapp.ui import theme

_RANGE_DB = 55
# A level is one byte: so many steps above the quietest sound.
_QUIETEST_DB = -120
_STEP_DB = 0.75
_LEVELS = 256
# The shades run from the background through the accent, which stands here, to the colour of text.
_ACCENT_AT = 0.6


class SpectrogramImage:
    def __init__(self) -> None:
        self._levels: NDArray[np.uint8] = np.zeros((0, 0), np.uint8)
        """``[band, frame]``, with the highest band first."""
        self._start = 0
        self._source: weakref.ref[StreamBuffer] | None = None

    def show(self, decibels: StreamBuffer, start: int, end: int) -> None:
        """The frames from ``start`` up to ``end``."""
        known_end = self._start + self._levels.shape[1]
        is_same_sound = self._source is not None and self._source() is decibels
        if is_same_sound and self._start <= start < known_end <= end:
            known = self._levels[:, start - self._start :]
            self._levels = np.concatenate([known, _levels(decibels.between(known_end, end))], axis=1)
        elif end > start:
            self._levels = _levels(decibels.between(start, end))
        else:
            self._levels = np.zeros((0, 0), np.uint8)
        self._start = start
        self._source = weakref.ref(decibels)

    def picture(self, least_top: float) -> QImage:
        """The darkest shade is that of the loudest sound in view, or of ``least_top`` dB if that is more."""
        top = max(least_top, _QUIETEST_DB + _STEP_DB * int(self._levels.max()))
        bands, frames = self._levels.shape
        image = QImage(self._levels.data, frames, bands, frames, QImage.Format.Format_Indexed8)
        image.setColorTable(_shades(theme.current(), top))
        return image.convertToFormat(QImage.Format.Format_RGB32)


def _levels(decibels: Floats) -> NDArray[np.uint8]:
    """From ``[frame, band]``. The strip is low, so each pair of bands becomes one row."""
    bands = np.maximum(decibels[:, -1::-2], decibels[:, -2::-2]).T
    steps = (bands - _QUIETEST_DB) / _STEP_DB
    return np.ascontiguousarray(steps.clip(0, _LEVELS - 1), np.uint8)


@lru_cache(maxsize=_LEVELS)
def _shades(colours: theme.Theme, top: float) -> list[int]:
    """The colour of each level."""
    decibels = _QUIETEST_DB + _STEP_DB * np.arange(_LEVELS)
    depths = np.clip(1 - (top - decibels) / _RANGE_DB, 0, 1)
    ramp = _ramp(colours)
    return [ramp[place] for place in np.rint(depths * (len(ramp) - 1)).astype(int).tolist()]


@lru_cache
def _ramp(colours: theme.Theme) -> list[int]:
    shades = []
    for depth in np.linspace(0, 1, _LEVELS).tolist():
        if depth <= _ACCENT_AT:
            shade = theme.blend(colours.well, colours.accent, depth / _ACCENT_AT)
        else:
            shade = theme.blend(colours.accent, colours.text, (depth - _ACCENT_AT) / (1 - _ACCENT_AT))
        shades.append(shade.rgb())
    return shades
