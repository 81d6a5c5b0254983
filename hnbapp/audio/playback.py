"""Playing samples aloud, and feeding them on at the pace of a microphone."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np
import soxr

from hnbapp.arrays import Floats
from hnbapp.audio import RATE, portaudio
from hnbapp.audio.convert import peak
from hnbapp.audio.level import Level

_PEAK = 0.7
_PIECE_SAMPLES = RATE // 10


class Loudspeaker:
    """Plays in the background where there is an output, and is silent where there is none."""

    def __init__(self, samples: Floats) -> None:
        self._samples = samples
        self._ready = np.zeros(0, np.float32)
        self._pieces: Iterator[Floats] = iter(())
        self._stream = portaudio.Stream(self._fill)
        self._opening = portaudio.submit(self._open)

    def close(self) -> None:
        self._opening.cancel()
        self._stream.close()
        # soxr complains at exit of any resampler that is still held.
        self._pieces = iter(())

    def _open(self, sounddevice: Any) -> None:
        portaudio.refresh_if_idle(sounddevice)
        rate = sounddevice.query_devices(kind="output")["default_samplerate"]
        self._pieces = _resampled(self._samples, _PEAK / peak(self._samples), rate)
        self._stream.start(sounddevice, sounddevice.OutputStream, samplerate=rate, channels=1, latency=0.1)

    def _fill(self, out: Floats, status: Any) -> bool:
        while len(self._ready) < len(out) and (piece := next(self._pieces, None)) is not None:
            self._ready = np.concatenate([self._ready, piece])
        played, self._ready = self._ready[: len(out)], self._ready[len(out) :]
        out.fill(0)
        out[: len(played), 0] = played
        return len(played) == len(out)


class Playback:
    """A source like ``Microphone``, paced by the clock so that it works with no sound device."""

    def __init__(self, samples: Floats) -> None:
        self.level = Level()
        self._samples, self._position = samples, 0
        self._loudspeaker = Loudspeaker(samples)
        self._started = time.monotonic()

    @property
    def finished(self) -> bool:
        return self._position >= len(self._samples)

    @property
    def rest(self) -> Floats:
        return self._samples[self._position :]

    def read(self) -> Floats:
        block = self._samples[self._position : round((time.monotonic() - self._started) * RATE)]
        self._position += len(block)
        self.level.add(block, RATE)
        return block

    def close(self) -> None:
        self._loudspeaker.close()


def _resampled(samples: Floats, gain: float, rate: float) -> Iterator[Floats]:
    resampler = soxr.ResampleStream(RATE, rate, 1, dtype="float32")
    for start in range(0, len(samples), _PIECE_SAMPLES):
        end = start + _PIECE_SAMPLES
        yield resampler.resample_chunk((samples[start:end] * gain).astype(np.float32), end >= len(samples))
