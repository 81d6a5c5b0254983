"""The one path from samples to speech frames. Its result does not depend on how the samples are cut."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from hnbapp.arrays import Floats, Ints
from hnbapp.speech.signal.gate import SPEECH_BAND, Gate
from hnbapp.speech.signal.history import History
from hnbapp.speech.signal.pitch import pitch_and_voicing
from hnbapp.speech.signal.windowing import (
    FRAME,
    FRAMES_PER_SECOND,
    FREQUENCIES,
    HOP,
    Framer,
    emphasised_power,
)

CHANGE_FRAMES = 2
"""A frame's change is measured against the frame this many before it."""

_LEAD_IN_FRAMES = 50
# Small enough for the processor's cache.
_PIECE_SAMPLES = 420 * HOP


@dataclass(frozen=True)
class Frames:
    """A stretch of frames. ``power`` covers them all; the other fields, only those that are speech."""

    power: Floats
    """``[frame, bin]``, pre-emphasised."""
    positions: Ints
    """Where each speech frame stands among all the frames since the stream began."""
    waveforms: Floats
    spectra: Floats
    """``[speech frame, 2, bin]``: its power, and that of ``CHANGE_FRAMES`` before."""
    energy: Floats
    loudness: Floats
    """In dB against the loudest frame of the last second, so that the gain does not matter."""
    log_pitch: Floats
    voicing: Floats

    @property
    def source(self) -> Floats:
        """``[speech frame, 2]``: log pitch and voicing."""
        return np.column_stack([self.log_pitch, self.voicing])

    @classmethod
    def joined(cls, pieces: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(piece, each.name) for piece in pieces]) for each in fields(cls)))


class FrameStream:
    def __init__(self) -> None:
        self._framer = Framer()
        self._gate = Gate()
        self._earlier: Floats = np.zeros((CHANGE_FRAMES, len(FREQUENCIES)))
        self._energies = History(FRAMES_PER_SECOND)
        self._count = 0

    def feed(self, samples: Floats) -> Iterator[Frames]:
        """The frames that these 16 kHz samples complete."""
        for start in range(0, len(samples), _PIECE_SAMPLES):
            if len(windows := self._framer.windows(samples[start : start + _PIECE_SAMPLES])):
                yield self._analyse(windows)

    def _analyse(self, windows: Floats) -> Frames:
        power = emphasised_power(windows)
        log_pitch, voicing = pitch_and_voicing(windows)
        kept = np.flatnonzero(self._gate.keep(power, log_pitch, voicing))
        delayed = np.concatenate([self._earlier, power])
        self._earlier = delayed[-CHANGE_FRAMES:]
        first = self._count
        self._count += len(windows)
        energy = power @ SPEECH_BAND
        loudest = self._energies.ending_at(energy)[kept].max(axis=1)
        return Frames(
            power=power,
            positions=first + kept,
            waveforms=windows[kept, -FRAME:],
            spectra=delayed[kept[:, None] + (CHANGE_FRAMES, 0)],
            energy=energy[kept],
            loudness=10 * np.log10(energy[kept] / loudest),
            log_pitch=log_pitch[kept],
            voicing=voicing[kept],
        )


def silence_before_speech(samples: Floats) -> int:
    """How many samples at the start can go unplayed. A short pause is left before the first word."""
    for frames in FrameStream().feed(samples):
        if len(frames.positions):
            return max(0, int(frames.positions[0]) - _LEAD_IN_FRAMES) * HOP
    return 0
