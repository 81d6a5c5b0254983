"""Whether some sound has lost its high frequencies, as over a telephone, when an enrolment has not."""

from collections.abc import Iterable, Iterator

import numpy as np

from hnbapp.arrays import Floats
from hnbapp.speech.features.voice import Voice
from hnbapp.speech.signal.windowing import FRAME, FREQUENCIES, HOP, Framer, emphasised_power

_MIDDLE = (FREQUENCIES >= 2000) & (FREQUENCIES < 3400)
_TREBLE = (FREQUENCIES >= 6000) & (FREQUENCIES < 7000)
# The treble of a full-band voice lies up to 28 dB below its middle. Over a telephone it is 40 dB or more.
_NARROW_DB = 30
_CLEARLY_NARROWER_DB = 10


class BandMeter:
    """Sums the spectrum of the sound that passes through it."""

    def __init__(self) -> None:
        self._framer = Framer()
        self._power: Floats = np.zeros(len(FREQUENCIES))

    def through(self, blocks: Iterable[Floats]) -> Iterator[Floats]:
        for block in blocks:
            side_by_side = self._framer.windows(block)[:: FRAME // HOP]
            self._power += emphasised_power(side_by_side).sum(axis=0)
            yield block

    def is_narrower_than(self, voices: Iterable[Voice]) -> bool:
        """Whether the sound is narrow-band, and the middle one of these voices is not."""
        loss = _treble_loss(self._power)
        usual = float(np.median([_treble_loss(voice.total_power) for voice in voices]))
        return usual < _NARROW_DB < loss and loss - usual > _CLEARLY_NARROWER_DB


def _treble_loss(power: Floats) -> float:
    """In dB, from a pre-emphasised spectrum."""
    return float(10 * np.log10((power[_MIDDLE].mean() + 1e-20) / (power[_TREBLE].mean() + 1e-20)))
